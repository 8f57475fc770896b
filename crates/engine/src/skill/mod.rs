//! The skill language: what a skill is, as data.

mod condition;
mod effect;
mod keyword;

use serde::{Deserialize, Serialize};

pub use condition::{Comparison, Condition, ConditionError, MAX_CONDITION_BYTES, Term};
pub use effect::{Ability, DurationScaling, Effect, Repeat, RepeatOn, Target, ValueScaling};
pub use keyword::Keyword;

use crate::model::word_enum;
use crate::units::TenThousandths;

word_enum!(Rarity { #[default] White = 1, Gold, LowUnique, UpgradedUnique, Unique, Evolved });

/// A skill's whole definition, as a locked race holds it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skill {
    /// The game's, or one of our own.
    pub id: u32,
    /// What it is called.
    pub name: String,
    /// Some skills count or force others by it.
    pub rarity: Rarity,
    /// Whether it must pass the wit check, once, before the race.
    pub wit_check: bool,
    /// Whether [`ValueScaling::GreenSkills`] counts it.
    pub green: bool,
    /// Whether it is tried for the whole field before any other skill is.
    #[serde(default)]
    pub priority: bool,
    /// One or two, tried in order.
    pub alternatives: Vec<Alternative>,
}

/// One form of a skill: when it fires, and what it then does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alternative {
    /// Must have held at some tick.
    pub precondition: Option<Condition>,
    /// When it fires.
    pub condition: Condition,
    /// Seconds for each 1000 m of the course. 0 is instant; [`PASSIVE`] never ends.
    pub duration: TenThousandths,
    /// What its duration grows with.
    pub duration_scaling: DurationScaling,
    /// Seconds for each 1000 m of the course; see [`ONCE_A_RACE`].
    pub cooldown: TenThousandths,
    /// Up to three.
    pub effects: Vec<Effect>,
}

/// The duration of a skill that is applied at the gate and never ends.
pub const PASSIVE: TenThousandths = -1;
/// The cooldown of a skill that fires once at most.
pub const ONCE_A_RACE: TenThousandths = 5_000_000;
