//! What a host announces before anybody enters.

use std::sync::Arc;

use furlong_engine::skill::Skill;
use furlong_engine::{Conditions, Era, Field, MAX_RUNNERS, Rules};
use furlong_track::Track;
use serde::{Deserialize, Serialize};

use super::entry::{as_entered, check_name, is_one_line, tidy_name};
use super::{Limits, MAX_ROUNDS, MAX_TEAM};
use crate::seal::prizes;
use crate::{Card, Entry, Error, Result, SkillBook, limits};

/// The points of the first six, unless a host chooses others.
pub const USUAL_POINTS: [u32; 6] = [10, 6, 4, 3, 2, 1];
/// Small enough that no total overflows.
const MAX_PURSE: u64 = 1_000_000_000_000_000;

/// How a cup finds its winner.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Format {
    /// The best of each round go on, until one race holds them all.
    #[default]
    Heats,
    /// Everybody races on every course, and scores add up.
    League,
    /// Each entrant runs alone against the same field with the same luck, and times are ranked.
    Trial,
}

/// What a place earns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scoring {
    /// By place, the winner's first.
    Points(Vec<u32>),
    /// Split among the first six, as a sealed race's is.
    Purse(u64),
}

impl Scoring {
    /// What this place, from 1, earns.
    pub fn of_place(&self, place: usize) -> u64 {
        match self {
            Self::Points(points) => points.get(place - 1).copied().unwrap_or(0).into(),
            Self::Purse(purse) => prizes(*purse, place).get(place - 1).copied().unwrap_or(0),
        }
    }

    /// What a column of scores is headed.
    pub fn title(&self) -> &'static str {
        match self {
            Self::Points(_) => "Points",
            Self::Purse(_) => "Prize",
        }
    }
}

/// A course and its day.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fixture {
    /// The whole course, so that the cup needs no course file.
    pub track: Arc<Track>,
    /// The ground, the weather and the rest.
    pub conditions: Conditions,
}

impl Fixture {
    /// The course and the day of a card.
    pub fn of(card: &Card, book: &SkillBook) -> Result<Self> {
        Ok(Self { track: card.track(book.home())?, conditions: card.conditions() })
    }

    /// As in "Tokyo turf 2400, firm, sunny".
    pub fn words(&self) -> String {
        format!("{}, {}, {}", self.track.course.name, self.conditions.ground, self.conditions.weather)
    }
}

/// Everything about a cup but its entries and its luck. The fingerprint covers all of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Terms {
    /// What the host calls it.
    pub name: String,
    /// How it finds its winner.
    pub format: Format,
    /// The rule set of every race.
    pub rules: Rules,
    /// The server, under the uma rules.
    pub era: Era,
    /// Whether every stat gains the 400 of a career race.
    pub career: bool,
    /// Whether horses carry weight by their ratings.
    pub handicap: bool,
    /// Whether the courses have no character, as in every time trial of horses.
    #[serde(default)]
    pub plain_course: bool,
    /// A round each. Under heats the last is the final's, and the earlier rounds share the others.
    pub fixtures: Vec<Fixture>,
    /// The most runners in a heat or a league race.
    pub field_size: usize,
    /// What an entrant may bring.
    pub limits: Limits,
    /// Paid on the final, on each race of a league, or on each round's ranking in a trial.
    pub scoring: Scoring,
    /// The field of a time trial.
    pub rivals: Vec<Entry>,
    /// The definitions of that field's skills.
    pub rival_skills: Vec<Skill>,
}

impl Terms {
    /// A cup under the rules of a card, on its course and day, and for its purse if it has one.
    /// A time trial is run against its runners.
    pub fn new(name: &str, format: Format, card: &Card, book: &SkillBook) -> Result<Self> {
        let (mut rivals, mut rival_skills) = (Vec::new(), Vec::new());
        if format == Format::Trial {
            let setup = card.lock(book)?;
            rivals = setup.card.runners.iter().map(as_entered).collect();
            rival_skills = setup.skills().into();
            // Left to strength, the field's popularity would change with whoever ran against it.
            if let Field::Uma(field) = &setup.locked.field {
                let ranked = rivals.iter_mut().zip(&field.runners);
                ranked
                    .for_each(|(rival, runner): (&mut Entry, _)| rival.popularity = Some(runner.popularity));
            }
        }
        Ok(Self {
            name: tidy_name(name),
            format,
            rules: card.rules,
            era: card.era,
            career: card.career,
            handicap: card.handicap && format != Format::Trial,
            plain_course: card.plain_course || format == Format::Trial && card.rules == Rules::Classic,
            fixtures: vec![Fixture::of(card, book)?],
            field_size: 9,
            limits: Limits::default(),
            scoring: card.purse.map_or(Scoring::Points(USUAL_POINTS.into()), Scoring::Purse),
            rivals,
            rival_skills,
        })
    }

    /// Refuses terms on which no cup could be run.
    pub fn check(&self) -> Result<()> {
        check_name(&self.name, "a cup's name")?;
        let team = self.limits.team_size;
        let is_trial = self.format == Format::Trial;
        let idle_cap = self.limits.caps.keys().find(|cap| !cap.applies(self.rules));
        let mut names = (self.fixtures.iter().map(|fixture| &fixture.track.course.name))
            .chain(self.rivals.iter().map(|rival| &rival.name))
            .chain(self.limits.barred.values());
        let problem = if !(1..=MAX_TEAM).contains(&team) {
            format!("a team is 1 to {MAX_TEAM} runners")
        } else if !(1..=MAX_ROUNDS).contains(&self.fixtures.len()) {
            format!("a cup has 1 to {MAX_ROUNDS} courses")
        } else if !(2 * team..=MAX_RUNNERS).contains(&self.field_size) {
            format!("a race needs room for two entrants: make its field {} to {MAX_RUNNERS}", 2 * team)
        } else if is_trial && !(1..=MAX_RUNNERS - team).contains(&self.rivals.len()) {
            format!("a time trial is run against a field of 1 to {}: change its card", MAX_RUNNERS - team)
        } else if !is_trial && !self.rivals.is_empty() {
            "only a time trial has a field of its own".to_owned()
        } else if let Some(cap) = idle_cap {
            format!("the {} rules have no {cap} to cap: take that cap out", self.rules)
        } else if matches!(&self.scoring, Scoring::Points(points) if !(1..=100).contains(&points.len())) {
            "give points for 1 to 100 places".to_owned()
        } else if matches!(self.scoring, Scoring::Purse(purse) if purse > MAX_PURSE) {
            format!("a purse is {MAX_PURSE} at most")
        } else if !names.all(|name| is_one_line(name.trim(), 2 * limits::NAME_CHARACTERS)) {
            "the name of a course, a rival or a skill is not one line of text".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::Invalid(problem))
    }

    /// How many entrants one race holds.
    pub fn entrants_a_race(&self) -> usize {
        if self.format == Format::Trial { 1 } else { self.field_size / self.limits.team_size }
    }

    /// The card of one race.
    pub(super) fn card(&self, fixture: &Fixture, runners: Vec<Entry>) -> Card {
        let mut card = Card::new(&fixture.track.course.id, runners);
        (card.rules, card.era, card.career, card.handicap) =
            (self.rules, self.era, self.career, self.handicap);
        card.plain_course = self.plain_course;
        card.set_conditions(fixture.conditions);
        card
    }
}
