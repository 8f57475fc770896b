//! Where everyone is, and how runners get in each other's way. Both rule sets use it, each at the
//! [`Size`] of its own runners.

mod blocking;
mod motion;
mod order;
mod outlook;
mod overtake;
mod set;
mod vision;
mod zones;

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

pub use order::Pair;
pub use overtake::Route;
pub use set::RunnerSet;
pub use zones::Zones;

use self::outlook::Outlook;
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
    /// The share of the extra ground of running wide that is charged.
    const WIDE_CHARGE: Fixed;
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

/// Another runner who is in the way, and how far off: ahead in metres, or sideways in widths.
#[derive(Clone, Copy)]
pub struct Blocker {
    pub runner: u8,
    pub gap: Fixed,
}

/// What the others can see of a runner.
#[derive(Clone, Copy, Default)]
pub struct Body {
    pub distance: Metres,
    pub lane: Widths,
    /// Over the ground.
    pub speed: MetresPerSecond,
    pub target_speed: MetresPerSecond,
    pub target_lane: Widths,
    /// Widths a second, in either direction.
    lane_speed: Fixed,
    /// The last tick's move; outward is positive.
    pub lane_step: Widths,
    pub vision: Metres,
    pub ground_lost: Metres,
    pub front: Option<Blocker>,
    pub inner: Option<Blocker>,
    pub outer: Option<Blocker>,
    /// Pushed aside since she last chose a lane.
    bumped: bool,
    pub place: u8,
    pub previous_place: u8,
    pub finish_time: Option<Seconds>,
    pub finish_speed: MetresPerSecond,
    pub stretch: Stretch,
    stretch_index: usize,
}

impl Body {
    pub fn has_finished(&self) -> bool {
        self.finish_time.is_some()
    }

    /// The part of a result that traffic knows.
    pub fn result(&self, stall: Stall) -> RunnerOutcome {
        let time = self.finish_time.unwrap_or_default();
        let Stall { entry, gate } = stall;
        RunnerOutcome {
            entry,
            gate,
            place: self.place,
            time,
            shown_time: time,
            finish_speed: self.finish_speed,
            ..RunnerOutcome::default()
        }
    }

    /// The part of a frame that traffic knows.
    pub fn frame(&self, mut states: States, tick: Tick) -> Frame {
        states.set(States::FINISHED, self.has_finished());
        // A late start shows once the gates are open.
        if tick == 0 {
            states.remove(States::LATE_START);
        }
        let who = |blocker: Option<Blocker>| blocker.map(|blocker| blocker.runner);
        Frame {
            distance: reading(self.distance),
            lane: reading(self.lane),
            speed: reading(self.speed),
            target_lane: reading(self.target_lane),
            vision: reading(self.vision),
            ground_lost: reading(self.ground_lost),
            place: self.place,
            states,
            front_blocker: who(self.front),
            inner_blocker: who(self.inner),
            outer_blocker: who(self.outer),
            ..Frame::default()
        }
    }
}

/// The field, indexed in gate order.
#[derive(Clone)]
pub struct Traffic<S> {
    bodies: [Body; MAX_RUNNERS],
    /// Furthest along first, as of the last tick's end.
    order: Vec<usize>,
    /// The ranks in that order whose runner is close behind the one before.
    close_behind: RunnerSet,
    /// The pairs who are near enough to block each other.
    neighbours: Vec<Pair>,
    /// Those who may have a blocker.
    blocked: RunnerSet,
    outlook: Outlook,
    finish_line: Metres,
    finishers: usize,
    placed_finishers: usize,
    /// Whether anyone's place differs from her previous one.
    pub places_changed: bool,
    size: PhantomData<S>,
}

impl<S: Size> Traffic<S> {
    pub fn new(lanes: &[Widths], speed: MetresPerSecond, stretch: Stretch, finish_line: Metres) -> Self {
        let mut bodies = [Body::default(); MAX_RUNNERS];
        for ((body, &lane), place) in bodies.iter_mut().zip(lanes).zip(1..) {
            let lane = lane.min(stretch.widest_lane);
            let (target_lane, previous_place) = (lane, place);
            *body =
                Body { lane, target_lane, speed, vision: VISION, place, previous_place, stretch, ..*body };
        }
        let mut traffic = Self {
            bodies,
            order: (0..lanes.len()).collect(),
            close_behind: RunnerSet::default(),
            neighbours: Vec::new(),
            blocked: RunnerSet::default(),
            outlook: Outlook::new(lanes.len()),
            finish_line,
            finishers: 0,
            placed_finishers: 0,
            places_changed: false,
            size: PhantomData,
        };
        (0..lanes.len()).for_each(|runner| traffic.outlook.place(runner, Metres::ZERO, speed));
        traffic.measure_gaps();
        traffic.find_neighbours();
        traffic
    }

    pub fn bodies(&self) -> &[Body] {
        &self.bodies[..self.order.len()]
    }

    /// Everyone else, with how far ahead of `runner` and how far outside her each is.
    pub fn around(&self, runner: usize) -> impl Iterator<Item = (usize, Metres, Widths)> + Clone {
        let Body { distance, lane, .. } = self[runner];
        let others = self.bodies().iter().enumerate().filter(move |&(other, _)| other != runner);
        others.map(move |(other, body)| (other, body.distance - distance, body.lane - lane))
    }

    pub fn all_home(&self) -> bool {
        self.finishers == self.order.len()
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
