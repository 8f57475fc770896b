//! What a recording of a race shows.

use serde::{Deserialize, Serialize};

use crate::units::{Hp, Metres, MetresPerSecond, Seconds, Tick, Widths};
use crate::{Firing, RaceError, Seed};

/// A race as the game recorded it. Runners are in gate order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Observed {
    /// In tick order, from the gate.
    pub frames: Vec<ObservedFrame>,
    /// One for each runner.
    pub results: Vec<ObservedResult>,
    /// In tick order.
    pub firings: Vec<Firing>,
    /// The seed of the game's own generator.
    pub game_seed: Option<i32>,
    /// The seed of one of our own races. Like the game's, it gives only the luck drawn before the gate.
    #[serde(skip)]
    pub own_seed: Option<Seed>,
}

/// The whole field at one tick.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObservedFrame {
    /// 0 in the gate.
    pub tick: Tick,
    /// One for each runner.
    pub runners: Vec<Sighting>,
}

/// One runner in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sighting {
    /// From the start.
    pub distance: Metres,
    /// Rounded down to a ten-thousandth.
    pub lane: Widths,
    /// Over the ground, rounded down to a hundredth.
    pub speed: MetresPerSecond,
    /// Rounded down to a whole point.
    pub hp: Hp,
    /// Whether she is rushed.
    pub rushed: bool,
}

/// How a runner's race ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObservedResult {
    /// From 1.
    pub place: u8,
    /// Her finish time.
    pub time: Seconds,
    /// What the scoreboard showed.
    pub shown_time: Seconds,
    /// How long she stood in the gate.
    pub start_delay: Seconds,
    /// Where her last spurt began, if it did.
    pub spurt_start: Option<Metres>,
    /// Whether her stats are made up, because the recording lacks them. She then only follows her frames.
    pub is_stand_in: bool,
}

impl Observed {
    pub(super) fn check(&self, field_size: usize) -> Result<(), RaceError> {
        let is_sound = self.results.len() == field_size
            && self.frames.iter().all(|frame| frame.runners.len() == field_size)
            && self.frames.is_sorted_by(|before, after| before.tick < after.tick)
            && self.frames.last().is_some_and(|last| last.tick > 0)
            && self.firings.is_sorted_by_key(|firing| firing.tick)
            && self.firings.iter().all(|firing| usize::from(firing.runner) < field_size);
        if is_sound { Ok(()) } else { Err(RaceError::Recording) }
    }

    /// Where she was at a tick, on the straight line between the frames around it. Past the last, nowhere.
    pub(super) fn between_frames(&self, runner: usize, tick: Tick) -> Option<Sighting> {
        let next = self.frames.partition_point(|frame| frame.tick < tick);
        let (before, after) = (&self.frames[next.saturating_sub(1)], self.frames.get(next)?);
        let (from, to) = (before.runners[runner], after.runners[runner]);
        let (done, whole) = (tick.saturating_sub(before.tick), (after.tick - before.tick).max(1));
        let blend = |from: Metres, to: Metres| from + (to - from) / i64::from(whole) * i64::from(done);
        Some(Sighting {
            distance: blend(from.distance, to.distance),
            lane: blend(from.lane, to.lane),
            speed: blend(from.speed, to.speed),
            hp: blend(from.hp, to.hp),
            rushed: from.rushed,
        })
    }
}
