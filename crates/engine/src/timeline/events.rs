use serde::{Deserialize, Serialize};

use super::States;
use crate::skill::{Ability, Rarity};
use crate::units::{Fixed, Tick};

/// Something that began to happen to a runner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    pub tick: Tick,
    pub runner: u8,
    pub kind: EventKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "title_case")]
pub enum EventKind {
    LateStart,
    TakesLead,
    Rushed,
    SpotStruggle,
    Spurt,
    Duel,
    PowerRelease,
    CompeteBeforeSpurt,
    StaminaKeep,
    SecureLead,
    LimitBreak,
    OutOfHp,
    Finish,
}

/// The states whose beginning is an event.
pub(super) const STATE_EVENTS: [(States, EventKind); 12] = [
    (States::LATE_START, EventKind::LateStart),
    (States::RUSHED, EventKind::Rushed),
    (States::SPOT_STRUGGLE, EventKind::SpotStruggle),
    (States::SPURT, EventKind::Spurt),
    (States::DUEL, EventKind::Duel),
    (States::POWER_RELEASE, EventKind::PowerRelease),
    (States::COMPETE_BEFORE_SPURT, EventKind::CompeteBeforeSpurt),
    (States::STAMINA_KEEP, EventKind::StaminaKeep),
    (States::SECURE_LEAD, EventKind::SecureLead),
    (States::LIMIT_BREAK, EventKind::LimitBreak),
    (States::OUT_OF_HP, EventKind::OutOfHp),
    (States::FINISHED, EventKind::Finish),
];

/// What is needed to name a skill without its definition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SkillLabel {
    pub name: String,
    pub rarity: Rarity,
}

/// A skill that fired. Those that fire at the gate have tick 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Activation {
    pub tick: Tick,
    /// Who fired it.
    pub runner: u8,
    pub skill: u32,
    /// From 0.
    pub alternative: u8,
    /// The first tick without it: `tick` if it is instant, `None` if it never ends.
    pub until: Option<Tick>,
    /// Bit `n` is set if it reached runner `n`.
    pub targets: u32,
    /// Empty in a capture.
    pub effects: Vec<AppliedEffect>,
}

/// What one effect did to one runner, after level and scaling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AppliedEffect {
    /// Later than its activation if it is an additional one.
    pub tick: Tick,
    pub target: u8,
    pub ability: Ability,
    pub value: Fixed,
}

impl Activation {
    pub fn is_active_at(&self, tick: Tick) -> bool {
        self.tick <= tick && self.until.is_none_or(|until| tick < until)
    }
}

/// A skill that never fired, and why not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Miss {
    pub runner: u8,
    pub skill: u32,
    pub reason: MissReason,
}

/// Terms are as the skill's condition writes them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MissReason {
    /// She failed the check, which she passes this often, from 0 to 1.
    WitCheck { chance: Fixed },
    /// The course, the day, the field or her own build rules this term out.
    Impossible { term: String },
    /// This term of the precondition failed when it came closest, at `tick`.
    Precondition { term: String, tick: Tick },
    /// This term failed when the condition came closest, at `tick`.
    Condition { term: String, tick: Tick },
    /// In a rebuilt race: its condition held, and yet the game did not fire it.
    Unexplained,
}
