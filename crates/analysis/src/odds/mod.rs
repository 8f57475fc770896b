//! What happens over many runnings of one race.

mod batch;
mod tally;

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use furlong_engine::units::Fixed;
use furlong_engine::{Field, LockedRace, Outcome, Prepared, RunnerOutcome};

pub use batch::{Batch, MAX_RACES};
pub use tally::{Bar, Distribution, Estimate, Moments, Rate};

/// The totals of a batch of races, so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Odds {
    pub batch: Batch,
    /// How many of its races have been run.
    pub races: u64,
    /// In the order of the card.
    pub runners: Vec<RunnerOdds>,
    /// How often each gate won, whoever was in it.
    pub gate_wins: BTreeMap<u8, Rate>,
    /// In seconds.
    pub winning_time: Distribution,
}

/// One runner's totals.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RunnerOdds {
    pub name: String,
    /// `None` if it is drawn anew for each race.
    pub gate: Option<u8>,
    /// How often she finished first, second and so on.
    pub places: Vec<Rate>,
    pub top_three: Rate,
    pub place: Moments,
    /// In raw seconds.
    pub time: Distribution,
    pub end_hp: Moments,
    pub full_spurt: Rate,
    pub out_of_hp: Rate,
    /// Each skill that she owns, once, in the order of her card.
    pub skills: Vec<SkillOdds>,
}

/// In how many races a skill fired at least once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SkillOdds {
    pub id: u32,
    pub name: String,
    pub fired: Rate,
}

impl Odds {
    /// Runs a whole batch.
    pub fn of(race: &Prepared, batch: Batch) -> Self {
        Self::stream(race, batch, |_| ControlFlow::Continue(()))
    }

    /// Runs a batch, showing `report` the totals many times a second. It stops early if `report` breaks.
    pub fn stream(race: &Prepared, batch: Batch, report: impl FnMut(&Self) -> ControlFlow<()>) -> Self {
        let tally = |odds: &mut Self, index, outcomes: &[Outcome]| odds.add(index, &outcomes[0]);
        batch.run(Self::new(race.locked(), batch), 1, |seed, _| race.run(seed), tally, report)
    }

    fn new(race: &LockedRace, batch: Batch) -> Self {
        Self {
            batch,
            races: 0,
            runners: (0..race.entries().len()).map(|entry| RunnerOdds::new(race, entry)).collect(),
            gate_wins: BTreeMap::new(),
            winning_time: Distribution::default(),
        }
    }

    fn add(&mut self, race: u64, outcome: &Outcome) {
        self.races += 1;
        for runner in &outcome.runners {
            self.runners[runner.entry].add(race, runner);
            self.gate_wins.entry(runner.gate).or_default().add(race, runner.place == 1);
            if runner.place == 1 {
                self.winning_time.add(race, runner.time);
            }
        }
    }
}

impl RunnerOdds {
    pub(crate) fn new(race: &LockedRace, entry: usize) -> Self {
        let entries = race.entries();
        let (name, gate) = entries[entry];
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
        let places = vec![Rate::default(); entries.len()];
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

    pub fn wins(&self) -> Rate {
        self.places[0]
    }
}
