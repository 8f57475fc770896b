//! How well the engine reproduced a recorded race.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::units::{Fixed, Tick};

/// A skill that fired, or that the engine would have fired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Firing {
    /// 0 in the gate.
    pub tick: Tick,
    /// Her index in gate order.
    pub runner: u8,
    /// Its id.
    pub skill: u32,
    /// From 0.
    pub alternative: u8,
}

/// Of some recorded frames, how many the engine predicted from the frame before, ahead of any correction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Matches {
    /// How many were compared: each runner's, up to her finish.
    pub frames: u32,
    /// Within 0.02 m/s.
    pub speed: u32,
    /// Within 0.05 m.
    pub distance: u32,
    /// Within 1.5 HP.
    pub hp: u32,
    /// Within 0.1 m.
    pub lane: u32,
}

impl Matches {
    /// One of the counts as a share of the frames, from 0 to 1.
    pub fn share(&self, count: u32) -> Fixed {
        Fixed::from_num(count) / i64::from(self.frames.max(1))
    }
}

impl std::iter::Sum for Matches {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, more| Self {
            frames: sum.frames.saturating_add(more.frames),
            speed: sum.speed.saturating_add(more.speed),
            distance: sum.distance.saturating_add(more.distance),
            hp: sum.hp.saturating_add(more.hp),
            lane: sum.lane.saturating_add(more.lane),
        })
    }
}

/// How well one runner was reproduced.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunnerAgreement {
    /// None are compared if the recording lacks her stats.
    pub matches: Matches,
    /// The ticks at which her hidden numbers may be wrong, in order.
    pub unsure: Vec<Range<Tick>>,
}

/// How well a rebuilt race agrees with its recording.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Agreement {
    /// In gate order.
    pub runners: Vec<RunnerAgreement>,
    /// How many times a skill fired in the recording.
    pub skills_fired: u32,
    /// Those firings that the engine's own conditions did not give within a second.
    pub skills_missed: Vec<Firing>,
    /// Firings that the engine's own conditions gave, and the recording lacks.
    pub skills_extra: Vec<Firing>,
    /// Sentences on what was missing, changed or chosen.
    pub notes: Vec<String>,
}

impl Agreement {
    /// Over the whole field.
    pub fn matches(&self) -> Matches {
        self.runners.iter().map(|runner| runner.matches).sum()
    }

    /// Whether a runner's hidden numbers at a tick can be relied on.
    pub fn is_sure(&self, runner: usize, tick: Tick) -> bool {
        self.runners
            .get(runner)
            .is_some_and(|runner| !runner.unsure.iter().any(|ticks| ticks.contains(&tick)))
    }
}
