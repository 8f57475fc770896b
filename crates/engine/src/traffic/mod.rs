//! Where everyone is, and how runners get in each other's way. Both rule sets use it, each at the
//! [`Size`] of its own runners.

mod blocking;
mod motion;
mod overtake;
mod set;
mod vision;

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

pub use overtake::Route;
pub use set::RunnerSet;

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
    /// Furthest along first, as of the last tick's end. Neighbours are a short scan away.
    order: Vec<u8>,
    finish_line: Metres,
    finishers: usize,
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
        let order = (0..lanes.len() as u8).collect();
        Self { bodies, order, finish_line, finishers: 0, places_changed: false, size: PhantomData }
    }

    pub fn bodies(&self) -> &[Body] {
        &self.bodies[..self.order.len()]
    }

    /// Runners from the front of the field to the back.
    pub fn order(&self) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator + Clone {
        self.order.iter().map(|&runner| runner.into())
    }

    pub fn leader(&self) -> usize {
        self.order[0].into()
    }

    /// The runner in a place, counted from 1. Past the line, places no longer follow the order.
    pub fn in_place(&self, place: u8) -> Option<usize> {
        self.order.get(usize::from(place).wrapping_sub(1)).map(|&runner| runner.into())
    }

    pub fn behind_leader(&self, runner: usize) -> Metres {
        self[self.leader()].distance - self[runner].distance
    }

    /// Everyone else, with how far ahead of `runner` and how far outside her each is.
    pub fn around(&self, runner: usize) -> impl Iterator<Item = (usize, Metres, Widths)> + Clone {
        let Body { distance, lane, .. } = self[runner];
        let others = self.bodies().iter().enumerate().filter(move |&(other, _)| other != runner);
        others.map(move |(other, body)| (other, body.distance - distance, body.lane - lane))
    }

    /// Calls `visit(ahead, behind, gap)` for each pair at most `reach` apart along the course.
    pub fn for_pairs_within(
        &mut self,
        reach: Metres,
        mut visit: impl FnMut(&mut [Body; MAX_RUNNERS], usize, usize, Metres),
    ) {
        let mut rest = self.order.as_slice();
        while let [ahead, followers @ ..] = rest {
            let distance = self.bodies[usize::from(*ahead)].distance;
            for &behind in followers {
                let gap = distance - self.bodies[usize::from(behind)].distance;
                if gap > reach {
                    break;
                }
                visit(&mut self.bodies, (*ahead).into(), behind.into(), gap);
            }
            rest = followers;
        }
    }

    pub fn all_home(&self) -> bool {
        self.finishers == self.order.len()
    }

    /// Ends a tick: sorts the field, updates places and parts runners who overlap.
    pub fn settle(&mut self) {
        let reordered = self.sort();
        if reordered || self.places_changed || self.finishers > 0 {
            self.update_places();
        }
        self.resolve_overlaps();
    }

    /// An insertion sort, since the field is nearly in order already.
    fn sort(&mut self) -> bool {
        let mut reordered = false;
        let mut last = Metres::MAX;
        for rank in 0..self.order.len() {
            let runner = self.order[rank];
            let distance = self.bodies[usize::from(runner)].distance;
            if distance <= last {
                last = distance;
                continue;
            }
            let passed = self.order[..rank].iter().rev();
            let passed =
                passed.take_while(|&&other| self.bodies[usize::from(other)].distance < distance).count();
            self.order[rank - passed..=rank].rotate_right(1);
            reordered = true;
        }
        reordered
    }

    fn update_places(&mut self) {
        self.places_changed = false;
        for (rank, &runner) in self.order.iter().enumerate() {
            let runner = usize::from(runner);
            let earlier = |time| {
                let beat_her = |&(other, body): &(usize, &Body)| {
                    body.finish_time.is_some_and(|other_time| (other_time, other) < (time, runner))
                };
                self.bodies[..self.order.len()].iter().enumerate().filter(beat_her).count()
            };
            let place = self.bodies[runner].finish_time.map_or(rank, earlier) as u8 + 1;
            let body = &mut self.bodies[runner];
            body.previous_place = std::mem::replace(&mut body.place, place);
            self.places_changed |= body.previous_place != place;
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
