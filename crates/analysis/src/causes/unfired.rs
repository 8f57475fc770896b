//! The skills that never fired, and why, in words.

use furlong_engine::{Miss, MissReason, Timeline};
use serde::Serialize;

use super::skill_name;
use crate::words::written_term;

/// Why a skill never fired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// She failed its wit check.
    Wit,
    /// The course, the day, the field or her build rules it out.
    Impossible,
    /// What unlocks it never happened.
    Precondition,
    /// Its condition never held.
    Condition,
}

/// One of her skills that never fired.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Unfired {
    /// The skill's id.
    pub id: u32,
    /// The skill's name.
    pub name: String,
    /// The kind of reason.
    pub reason: Reason,
    /// The reason as a phrase.
    pub why: String,
    /// For a failed wit check, the lengths that passing it would have gained her. Only re-runs can tell.
    pub worth: Option<f64>,
}

/// A runner's skills that never fired, those lost to a wit check first.
pub fn unfired(race: &Timeline, runner: usize) -> Vec<Unfired> {
    let worded = |miss: &Miss| {
        let (reason, why) = match &miss.reason {
            MissReason::WitCheck { chance } => {
                let percent = 100.0 * chance.to_num::<f64>();
                (Reason::Wit, format!("failed the wit check, which she passes {percent:.0} % of the time"))
            }
            MissReason::Unexplained => {
                (Reason::Condition, "unexplained: its condition seems to have held".into())
            }
            MissReason::Impossible { term } => {
                (Reason::Impossible, format!("never true in this race: {}", written_term(term)))
            }
            MissReason::Precondition { term, .. } => {
                (Reason::Precondition, format!("first needed: {}", written_term(term)))
            }
            MissReason::Condition { term, .. } => {
                (Reason::Condition, format!("needed: {}", written_term(term)))
            }
        };
        Unfired { id: miss.skill, name: skill_name(race, miss.skill), reason, why, worth: None }
    };
    let mut skills: Vec<Unfired> =
        race.misses.iter().filter(|miss| usize::from(miss.runner) == runner).map(worded).collect();
    skills.sort_by_key(|skill| skill.reason);
    skills
}
