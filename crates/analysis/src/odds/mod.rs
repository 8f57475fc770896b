//! What happens over many runnings of one race.

mod batch;
mod sides;
mod tally;

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use furlong_engine::units::Fixed;
use furlong_engine::{Field, RunnerOutcome};

pub use batch::{Batch, MAX_RACES};
pub(crate) use sides::{Running, best_of_side, lead, opponents};
pub use sides::{STYLES, SideOdds, StyleOdds};
pub use tally::{Bar, Distribution, Estimate, Moments, Rate};

use crate::fixture::Fixture;

/// The totals of a batch of races, so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Odds {
    /// The races that were asked for.
    pub batch: Batch,
    /// How many of its races have been run.
    pub races: u64,
    /// In the order of the card. Rivals who are drawn for each race are not among them.
    pub runners: Vec<RunnerOdds>,
    /// How often each team won, by its number.
    pub teams: BTreeMap<u8, Rate>,
    /// The first runner's team, or else herself, against the rest.
    pub side: SideOdds,
    /// How often each gate won, whoever was in it.
    pub gate_wins: BTreeMap<u8, Rate>,
    /// In seconds.
    pub winning_time: Distribution,
}

/// One runner's totals.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RunnerOdds {
    /// As on the card.
    pub name: String,
    /// `None` if it is drawn anew for each race.
    pub gate: Option<u8>,
    /// How often she finished first, second and so on.
    pub places: Vec<Rate>,
    /// How often she was in the first three.
    pub top_three: Rate,
    /// Her place, from 1.
    pub place: Moments,
    /// In raw seconds.
    pub time: Distribution,
    /// HP left at the line.
    pub end_hp: Moments,
    /// How often she made her whole spurt.
    pub full_spurt: Rate,
    /// How often she had nothing left before the line.
    pub out_of_hp: Rate,
    /// Each skill that she owns, once, in the order of her card.
    pub skills: Vec<SkillOdds>,
}

/// In how many races a skill fired at least once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SkillOdds {
    /// The skill's id.
    pub id: u32,
    /// The skill's name.
    pub name: String,
    /// Each race is one trial.
    pub fired: Rate,
}

impl Odds {
    /// Runs a whole batch.
    pub fn of(race: impl Into<Fixture>, batch: Batch) -> Self {
        Self::stream(race, batch, |_| ControlFlow::Continue(()))
    }

    /// Runs a batch, showing `report` the totals many times a second. It stops early if `report` breaks.
    pub fn stream(
        race: impl Into<Fixture>,
        batch: Batch,
        mut report: impl FnMut(&Self) -> ControlFlow<()>,
    ) -> Self {
        let race = race.into();
        let mut odds = Self::new(&race, batch, 0);
        for round in batch.rounds(0..batch.races, &race, &[], &|race, outcome| Running::of(race, outcome, 0))
        {
            round.iter().for_each(|(race, runnings)| odds.add(*race, &runnings[0]));
            if report(&odds).is_break() {
                break;
            }
        }
        odds
    }

    /// `entry` is the row of the runner whose side is followed.
    pub(crate) fn new(race: &Fixture, batch: Batch, entry: usize) -> Self {
        Self {
            batch,
            races: 0,
            runners: (0..race.own().entries().len()).map(|entry| RunnerOdds::new(race, entry)).collect(),
            teams: BTreeMap::new(),
            side: SideOdds { entry, ..SideOdds::default() },
            gate_wins: BTreeMap::new(),
            winning_time: Distribution::default(),
        }
    }

    pub(crate) fn add(&mut self, race: u64, running: &Running) {
        for runner in &running.outcome.runners {
            if let Some(odds) = self.runners.get_mut(runner.entry) {
                odds.add(race, runner);
            }
            self.gate_wins.entry(runner.gate).or_default().add(race, runner.place == 1);
            if runner.place == 1 {
                self.winning_time.add(race, runner.time);
            }
        }
        // A team number that is seldom drawn has still failed to win the races that it missed.
        for team in running.runners.iter().filter_map(|&(team, _)| team) {
            self.teams.entry(team).or_insert(Rate { trials: self.races, ..Rate::default() });
        }
        let winners = running.team_of(running.winner());
        self.teams.iter_mut().for_each(|(&team, wins)| wins.add(race, winners == Some(team)));
        self.side.add(race, running);
        self.races += 1;
    }
}

impl RunnerOdds {
    pub(crate) fn new(fixture: &Fixture, entry: usize) -> Self {
        let race = fixture.own();
        let (name, gate) = race.entries()[entry];
        let mut skills: Vec<SkillOdds> = Vec::new();
        if let Field::Uma(field) = &race.field {
            for owned in &field.runners[entry].skills {
                let definition = field.skills.iter().find(|skill| skill.id == owned.id);
                if let Some(skill) = definition.filter(|_| skills.iter().all(|listed| listed.id != owned.id))
                {
                    skills.push(SkillOdds { id: skill.id, name: skill.name.clone(), fired: Rate::default() });
                }
            }
        }
        let places = vec![Rate::default(); fixture.size()];
        Self { name: name.to_owned(), gate, places, skills, ..Self::default() }
    }

    pub(crate) fn add(&mut self, race: u64, result: &RunnerOutcome) {
        for (place, rate) in (1..).zip(&mut self.places) {
            rate.add(race, result.place == place);
        }
        self.top_three.add(race, result.place <= 3);
        self.place.add(Fixed::from_num(result.place));
        self.time.add(race, result.time);
        self.end_hp.add(result.end_hp);
        self.full_spurt.add(race, result.full_spurt);
        self.out_of_hp.add(race, result.ran_out_of_hp);
        for skill in &mut self.skills {
            skill.fired.add(race, result.skills.iter().any(|fired| fired.id == skill.id));
        }
    }

    /// How often she finished first.
    pub fn wins(&self) -> Rate {
        self.places[0]
    }
}
