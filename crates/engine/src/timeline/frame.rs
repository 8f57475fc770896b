use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};
use strum::EnumCount;

use crate::Phase;
use crate::model::word_enum;
use crate::units::Reading;

/// One runner at one tick. Other runners are named by their index in gate order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    /// Metres from the start. Finishers run on past the line until the last is home.
    pub distance: Reading,
    /// Course widths from the inner rail.
    pub lane: Reading,
    /// m/s over the ground, `speed_bonus` included.
    pub speed: Reading,
    /// What she has left.
    pub hp: Reading,
    /// m/s², as it came out over the last tick.
    pub acceleration: Reading,
    /// m/s, term by term.
    pub target: TargetSpeed,
    /// m/s from skills that change the current speed.
    pub speed_bonus: Reading,
    /// The m/s that the runner in front holds her to, while she is blocked.
    pub speed_cap: Option<Reading>,
    /// In course widths.
    pub target_lane: Reading,
    /// How far ahead she sees, in metres.
    pub vision: Reading,
    /// Metres run so far that gained no course distance.
    pub ground_lost: Reading,
    /// From 1; at the gate, the gate order; past the line, the finishing place.
    pub place: u8,
    /// Hers, which changes a tick late.
    pub phase: Phase,
    /// Her position keeping.
    pub keep_mode: KeepMode,
    /// Her position-keep band, nearest and furthest, in metres behind the pacemaker, while it applies.
    pub keep_band: Option<[Reading; 2]>,
    /// How she chooses her lane.
    pub lane_mode: LaneMode,
    /// What she is in the middle of.
    pub states: States,
    /// Who blocks her in front, by index in gate order.
    pub front_blocker: Option<u8>,
    /// Who blocks her on the rail's side.
    pub inner_blocker: Option<u8>,
    /// Who blocks her on the outside.
    pub outer_blocker: Option<u8>,
}

word_enum! {
    /// The position-keep mode.
    KeepMode { #[default] Normal = 0, SpeedUp, Overtake, PaceUp, PaceDown, PaceUpEx }
}
word_enum! {
    /// How she is choosing her lane.
    LaneMode { #[default] Normal = 0, Overtake, Fixed }
}

bitflags::bitflags! {
    /// The states that a runner is in on one tick.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(transparent)]
    pub struct States: u32 {
        /// From the gate until she is up to speed.
        const START_DASH = 1 << 0;
        /// She was slow out of the gate.
        const LATE_START = 1 << 1;
        /// The others keep position by her.
        const PACEMAKER = 1 << 2;
        /// She is burning HP out of place.
        const RUSHED = 1 << 3;
        /// Downhill mode.
        const DOWNHILL = 1 << 4;
        /// She is fighting for the early lead.
        const SPOT_STRUGGLE = 1 << 5;
        /// The last spurt, or a horse's finishing run.
        const SPURT = 1 << 6;
        /// A duel, or a horse's battle to the line.
        const DUEL = 1 << 7;
        /// Conserved power is adding to her acceleration.
        const POWER_RELEASE = 1 << 8;
        /// She is closing up before the spurt.
        const COMPETE_BEFORE_SPURT = 1 << 9;
        /// She is saving HP for the spurt.
        const STAMINA_KEEP = 1 << 10;
        /// She is holding off a later style.
        const SECURE_LEAD = 1 << 11;
        /// Stamina over 1200 is adding to her speed.
        const LIMIT_BREAK = 1 << 12;
        /// She has no HP left.
        const OUT_OF_HP = 1 << 13;
        /// She has crossed the line.
        const FINISHED = 1 << 14;
    }
}

/// One term of the sum that is a target speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, strum::VariantArray, strum::Display)]
#[strum(serialize_all = "title_case")]
#[allow(missing_docs, reason = "the rest are mechanics of docs/rules.md")]
pub enum SpeedTerm {
    /// The course's base speed.
    Base,
    /// What her style or tactic adds in this phase.
    Style,
    /// What the speed stat adds.
    SpeedStat,
    /// The last spurt, or a horse's finishing run.
    Spurt,
    /// The random term of this section.
    Noise,
    PositionKeep,
    Slope,
    ForceIn,
    MoveLane,
    /// All target-speed skills; [`Timeline::effects_on`](crate::Timeline::effects_on) lists each.
    Skills,
    SpotStruggle,
    Duel,
    CompeteBeforeSpurt,
    SecureLead,
    LimitBreak,
    /// What she loses with no HP left.
    Exhaustion,
    /// What keeps the sum within its bounds.
    Bounds,
    // The classic rules alone use these.
    Going,
    Weight,
    Form,
    Ride,
    Pack,
    Battle,
}

/// A target speed as its terms, in m/s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TargetSpeed(pub [Reading; SpeedTerm::COUNT]);

impl TargetSpeed {
    /// The sum of the terms.
    pub fn total(&self) -> Reading {
        self.0.iter().fold(Reading::ZERO, |sum, term| sum.saturating_add(*term))
    }
}

impl Index<SpeedTerm> for TargetSpeed {
    type Output = Reading;

    fn index(&self, term: SpeedTerm) -> &Reading {
        &self.0[term as usize]
    }
}

impl IndexMut<SpeedTerm> for TargetSpeed {
    fn index_mut(&mut self, term: SpeedTerm) -> &mut Reading {
        &mut self.0[term as usize]
    }
}
