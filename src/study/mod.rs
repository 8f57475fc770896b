//! The questions that the command line and the app both ask of a race.

mod compare;
mod explain;
mod export;
mod frames;
pub mod inquiry;
mod meeting;
mod plan;
mod season;
mod what_if;
mod winning;
mod wit_checks;

pub use self::compare::{Races, Study, owned_skills};
pub use self::explain::{fresh_odds, needs_rebuilding, usual_subjects};
pub use self::export::{save_csv, save_rows};
pub use self::frames::frames_csv;
pub use self::meeting::{Format, Meeting, Opposition, USUAL_FIELD, other_build};
pub use self::plan::{Picks, Purse, SkillPlan, TeamPlan};
pub use self::season::{OwnRunner, Season};
pub use self::what_if::{WhatIf, chances_in_words, runner_in_gate};
pub use self::winning::{Suggestion, Suggestions};
