//! Traffic is chaotic, so one re-run of a real race proves little. These are the totals of many.

use std::ops::ControlFlow;
use std::sync::Arc;

use furlong_engine::units::Fixed;
use furlong_engine::{Outcome, Rules, Seed};
use rayon::prelude::*;

use crate::odds::{Batch, Moments, Rate};

/// Enough pairs of re-runs between two reports that threads seldom wait for each other.
const PAIRS_PER_ROUND: u64 = 32;

/// How many lengths `one` finished ahead of `other`. The slower covers the gap at her finishing speed.
fn lengths_ahead(
    one: &furlong_engine::RunnerOutcome,
    other: &furlong_engine::RunnerOutcome,
    length: Fixed,
) -> Fixed {
    let slower = if one.time > other.time { one } else { other };
    (other.time - one.time) * slower.finish_speed / length
}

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

impl Chances {
    /// Runs a batch, showing `report` the totals many times a second. It stops early if `report` breaks.
    /// `runner` is her index in gate order.
    pub fn stream(
        [unchanged, changed]: &[Rerun; 2],
        (runner, rules): (usize, Rules),
        batch: Batch,
        mut report: impl FnMut(&Self) -> ControlFlow<()>,
    ) -> Self {
        let mut chances = Self::default();
        for first in (0..batch.races).step_by(PAIRS_PER_ROUND as usize) {
            let round = first..batch.races.min(first + PAIRS_PER_ROUND);
            let run = |race| [unchanged, changed].map(|form| form(&batch.seed_of(race)));
            let pairs: Vec<[Outcome; 2]> = round.clone().into_par_iter().map(run).collect();
            for (race, [was, now]) in round.zip(&pairs) {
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
