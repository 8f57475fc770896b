use serde::{Deserialize, Serialize};

use super::States;
use crate::skill::{Ability, Rarity};
use crate::units::{Fixed, Tick};

/// Something that began to happen to a runner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    /// When it began.
    pub tick: Tick,
    /// Her index in gate order.
    pub runner: u8,
    /// What happened.
    pub kind: EventKind,
}

/// What can happen to a runner, besides a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "title_case")]
#[allow(missing_docs, reason = "each is a mechanic of docs/rules.md")]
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
    /// What it is called.
    pub name: String,
    /// It sets the skill's colour.
    pub rarity: Rarity,
}

/// A skill that fired. Those that fire at the gate have tick 0.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Activation {
    /// 0 in the gate.
    pub tick: Tick,
    /// Who fired it.
    pub runner: u8,
    /// Its id.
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
    /// Her index in gate order.
    pub target: u8,
    /// What it changed.
    pub ability: Ability,
    /// After level and scaling.
    pub value: Fixed,
}

impl Activation {
    /// Whether it is still acting at a tick.
    pub fn is_active_at(&self, tick: Tick) -> bool {
        self.tick <= tick && self.until.is_none_or(|until| tick < until)
    }
}

/// A skill that never fired, and why not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Miss {
    /// Her index in gate order.
    pub runner: u8,
    /// Its id.
    pub skill: u32,
    /// Why it never fired.
    pub reason: MissReason,
}

/// Terms are as the skill's condition writes them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each variant explains its fields")]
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
