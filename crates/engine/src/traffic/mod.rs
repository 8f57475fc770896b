//! Where everyone is, and how runners get in each other's way. Both rule sets use it, each at the
//! [`Size`] of its own runners.

mod blocking;
pub mod columns;
mod motion;
mod order;
mod overtake;
mod scan;
mod set;
mod zones;

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use fearless_simd::Level;
pub use order::Side;
pub use overtake::Routes;
pub use set::RunnerSet;
pub use zones::Zones;

use self::columns::{Along, Column, Pointers, across, along, metres, pace, speed_of, widths};
use self::motion::Sideways;
use self::overtake::Targets;
use self::scan::Scan;
use crate::maths::reading;
use crate::race::Stall;
use crate::terrain::Stretch;
use crate::units::{Fixed, Metres, MetresPerSecond, Seconds, Tick, Widths};
use crate::{Frame, MAX_RUNNERS, RunnerOutcome, States};

/// How much room a runner takes, and how often she is moved.
pub trait Size: Clone {
    const TICK: Seconds;
    const LANE: Widths;
    /// A runner alongside and nearer than this stops a move towards her.
    const SIDE_REACH: Widths;
    /// Scales every gap along the course at which runners hinder each other.
    const LENGTH: Fixed;
    /// Widths a second, each second.
    const LANE_ACCELERATION: Fixed;
    const ZONES: Zones = Zones::of::<Self>();
}

/// A count of lanes, at the runner's size.
macro_rules! lanes {
    ($size:ty, $count:literal) => {
        const { <$size as $crate::traffic::Size>::LANE.strict_mul(fx!($count)) }
    };
}
pub(crate) use lanes;

/// A gap along the course, stated in metres for the uma rules, at the runner's size.
macro_rules! reach {
    ($size:ty, $metres:literal) => {
        const { <$size as $crate::traffic::Size>::LENGTH.strict_mul(fx!($metres)) }
    };
}
use reach;

pub const VISION: Metres = fx!(20);
/// However long the last runner takes, finishers go no further.
pub const FURTHEST: Along = along(fx!(8000));

/// What is kept for each runner and seldom changes.
#[derive(Clone, Copy, Default)]
pub struct Body {
    pub place: u8,
    pub previous_place: u8,
    pub finish_time: Option<Seconds>,
    pub finish_speed: MetresPerSecond,
    pub stretch: Stretch,
    stretch_index: usize,
}

/// The field, indexed in gate order.
#[derive(Clone)]
pub struct Traffic<S> {
    /// The vector instructions that this processor has.
    pub level: Level,
    pub field: RunnerSet,
    pub finished: RunnerSet,
    pub distances: Column,
    pub lanes: Column,
    /// Over the ground.
    pub paces: Column,
    pub target_paces: Column,
    /// How far her last move took her along the course.
    pub gains: Column,
    pub ground_lost: Column,
    pub places: Column,
    pub stretch_ends: Column,
    pub sideways: Sideways,
    pub scan: Scan,
    pub targets: Targets,
    vision: Column,
    /// Widths for each metre ahead that her cone of vision widens by, in 2^-16.
    sight_widening: Column,
    bodies: [Body; MAX_RUNNERS],
    /// Furthest along first, as of the last tick's end.
    order: Vec<usize>,
    /// In that order: the runner ahead of each and the one behind, and the first and the last.
    next_in_order: [Pointers; 2],
    ends: [RunnerSet; 2],
    pub finish_line: Along,
    placed_finishers: RunnerSet,
    /// Those whose place differs from their previous one.
    pub changed_places: RunnerSet,
    size: PhantomData<S>,
}

impl<S: Size> Traffic<S> {
    pub fn new(lanes: &[Widths], speed: MetresPerSecond, stretch: Stretch, finish_line: Metres) -> Self {
        let blank = Column::default();
        let mut traffic = Self {
            level: Level::new(),
            field: RunnerSet::before(lanes.len()),
            finished: RunnerSet::default(),
            distances: blank,
            lanes: blank,
            paces: Column::filled(pace::<S>(speed)),
            target_paces: blank,
            gains: blank,
            ground_lost: blank,
            places: blank,
            stretch_ends: Column::filled(stretch.end),
            sideways: Sideways::within(stretch.widest_lane),
            scan: Scan::default(),
            targets: Targets::default(),
            vision: blank,
            sight_widening: blank,
            bodies: [Body { stretch, ..Body::default() }; MAX_RUNNERS],
            order: (0..lanes.len()).collect(),
            next_in_order: Default::default(),
            ends: Default::default(),
            finish_line: along(finish_line),
            placed_finishers: RunnerSet::default(),
            changed_places: RunnerSet::default(),
            size: PhantomData,
        };
        for (runner, &lane) in lanes.iter().enumerate() {
            traffic.lanes[runner] = across(lane.min(stretch.widest_lane));
            traffic.places[runner] = runner as i32 + 1;
            traffic[runner].place = runner as u8 + 1;
            traffic[runner].previous_place = runner as u8 + 1;
            traffic.set_vision(runner, VISION);
        }
        traffic.sideways.targets = traffic.lanes;
        traffic.sort();
        traffic
    }

    pub fn distance(&self, runner: usize) -> Metres {
        metres(self.distances[runner])
    }

    pub fn lane(&self, runner: usize) -> Widths {
        widths(self.lanes[runner])
    }

    /// Over the ground.
    pub fn speed(&self, runner: usize) -> MetresPerSecond {
        speed_of::<S>(self.paces[runner])
    }

    /// Everyone else, with how far ahead of `runner` and how far outside her each is.
    pub fn around(&self, runner: usize) -> impl Iterator<Item = (usize, Metres, Widths)> + Clone {
        let (distance, lane) = (self.distance(runner), self.lane(runner));
        let others = self.field - RunnerSet::of(runner);
        others.map(move |other| (other, self.distance(other) - distance, self.lane(other) - lane))
    }

    fn field_size(&self) -> usize {
        self.order.len().min(MAX_RUNNERS)
    }

    pub fn all_home(&self) -> bool {
        self.finished == self.field
    }

    /// The part of a result that traffic knows.
    pub fn result(&self, runner: usize, Stall { entry, gate }: Stall) -> RunnerOutcome {
        let Body { place, finish_time, finish_speed, .. } = self[runner];
        let time = finish_time.unwrap_or_default();
        RunnerOutcome { entry, gate, place, time, shown_time: time, finish_speed, ..Default::default() }
    }

    /// The part of a frame that traffic knows.
    pub fn frame(&self, runner: usize, mut states: States, tick: Tick) -> Frame {
        states.set(States::FINISHED, self.finished.contains(runner));
        // A late start shows once the gates are open.
        if tick == 0 {
            states.remove(States::LATE_START);
        }
        let [inner_blocker, outer_blocker] = self.side_blockers(runner);
        Frame {
            distance: reading(self.distance(runner)),
            lane: reading(self.lane(runner)),
            speed: reading(self.speed(runner)),
            target_lane: reading(widths(self.sideways.targets[runner])),
            vision: reading(metres(self.vision[runner])),
            ground_lost: reading(metres(self.ground_lost[runner])),
            place: self[runner].place,
            states,
            front_blocker: self.front_blocker(runner).map(|blocker| blocker as u8),
            inner_blocker,
            outer_blocker,
            ..Frame::default()
        }
    }
}

impl<S> Index<usize> for Traffic<S> {
    type Output = Body;

    fn index(&self, runner: usize) -> &Body {
        &self.bodies[runner]
    }
}

impl<S> IndexMut<usize> for Traffic<S> {
    fn index_mut(&mut self, runner: usize) -> &mut Body {
        &mut self.bodies[runner]
    }
}
