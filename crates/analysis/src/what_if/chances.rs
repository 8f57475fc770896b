//! Traffic is chaotic, so one re-run of a real race proves little. These are the totals of many.

use std::ops::ControlFlow;
use std::sync::Arc;

use furlong_engine::units::Fixed;
use furlong_engine::{Outcome, Rules, Seed};
use rayon::prelude::*;

use crate::odds::{Batch, Moments, Rate};
use crate::search::{lengths_ahead, rounds_of};

/// One form of a race. It takes from the seed whatever luck is not already settled.
pub type Rerun = Arc<dyn Fn(&Seed) -> Outcome + Send + Sync>;

/// Where one runner finishes, over many re-runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Prospects {
    /// How often she takes each place, from the first.
    pub places: Vec<Rate>,
    /// Her place.
    pub place: Moments,
    /// Her [`winning_margin`].
    pub margin: Moments,
}

impl Prospects {
    /// Runs a whole batch. `runner` is her index in gate order.
    pub fn of(form: &Rerun, (runner, rules): (usize, Rules), batch: Batch) -> Self {
        let outcomes: Vec<Outcome> =
            (0..batch.races).into_par_iter().map(|race| form(&batch.seed_of(race))).collect();
        let mut prospects = Self::default();
        (0..).zip(&outcomes).for_each(|(race, outcome)| prospects.add(race, outcome, (runner, rules)));
        prospects
    }

    fn add(&mut self, race: u64, outcome: &Outcome, (runner, rules): (usize, Rules)) {
        self.margin.add(winning_margin(outcome, runner, rules));
        let place = outcome.runners[runner].place;
        self.places.resize(outcome.runners.len(), Rate::default());
        (1..).zip(&mut self.places).for_each(|(each, rate)| rate.add(race, each == place));
        self.place.add(place.into());
    }

    /// How often she wins.
    pub fn wins(&self) -> Rate {
        self.places.first().copied().unwrap_or_default()
    }
}

/// One runner's re-runs with a change and without it, on the same seeds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Chances {
    /// How many of each have been run.
    pub races: u64,
    /// With the change.
    pub changed: Prospects,
    /// Without it.
    pub unchanged: Prospects,
    /// The lengths by which the change brings her home sooner.
    pub gain: Moments,
}

/// The lengths by which a runner beat the best of the others; negative if she lost.
pub fn winning_margin(outcome: &Outcome, runner: usize, rules: Rules) -> Fixed {
    let her = &outcome.runners[runner];
    let best_other =
        outcome.runners.iter().filter(|other| other.gate != her.gate).min_by_key(|other| other.place);
    best_other.map_or(Fixed::ZERO, |other| lengths_ahead(her, other, rules.length()))
}

/// The seed of the batch's race in which her winning margin is the median.
pub fn typical_seed(form: &Rerun, (runner, rules): (usize, Rules), batch: Batch) -> Seed {
    let margin = |race| (winning_margin(&form(&batch.seed_of(race)), runner, rules), race);
    let mut margins: Vec<_> = (0..batch.races).into_par_iter().map(margin).collect();
    margins.sort();
    batch.seed_of(margins.get(margins.len() / 2).map_or(0, |&(_, race)| race))
}

impl Chances {
    /// Runs a batch, showing `report` the totals many times a second. It stops early if `report` breaks.
    /// `runner` is her index in gate order.
    pub fn stream(
        with_and_without: impl Fn(&Seed) -> [Outcome; 2] + Sync,
        (runner, rules): (usize, Rules),
        batch: Batch,
        mut report: impl FnMut(&Self) -> ControlFlow<()>,
    ) -> Self {
        let mut chances = Self::default();
        for round in rounds_of(0..batch.races, 4) {
            let run = |race| with_and_without(&batch.seed_of(race));
            let pairs: Vec<[Outcome; 2]> = round.clone().into_par_iter().map(run).collect();
            for (race, [now, was]) in round.zip(&pairs) {
                chances.races += 1;
                chances.unchanged.add(race, was, (runner, rules));
                chances.changed.add(race, now, (runner, rules));
                chances.gain.add(lengths_ahead(&now.runners[runner], &was.runners[runner], rules.length()));
            }
            if report(&chances).is_break() {
                break;
            }
        }
        chances
    }
}
