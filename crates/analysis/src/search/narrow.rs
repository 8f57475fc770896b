//! A search with a budget of races, which halves its candidates round by round.

use std::ops::ControlFlow::{self, Continue};

use furlong_engine::units::Fixed;
use furlong_engine::{LockedRace, Outcome};

use crate::fixture::Fixture;
use crate::odds::{Batch, Moments};

/// Fewer races than this say nothing about a candidate's spread.
const FEWEST_RACES: u64 = 4;

/// How far a search has got, and its best answer so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress<T> {
    /// What it is doing, as a phrase.
    pub stage: &'static str,
    /// Counting each variant of a race as one.
    pub races_run: u64,
    /// About how many the whole search takes.
    pub races_planned: u64,
    /// There is one after the first few seconds.
    pub answer: Option<T>,
    /// Whether it ran to its end.
    pub is_finished: bool,
}

/// What a variant scored over the base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standing {
    /// Its position among the variants.
    pub index: usize,
    /// Its score less the base's, race by race.
    pub gain: Moments,
}

/// Hands out seeds that no earlier step has used, counts the races, and reports.
/// Each step breaks if the report does.
pub struct Search<'a, T> {
    /// What the report is shown.
    pub progress: Progress<T>,
    /// The search's own seeds, and how many of them are used.
    used: Batch,
    report: &'a mut dyn FnMut(&Progress<T>) -> ControlFlow<()>,
}

impl<'a, T> Search<'a, T> {
    /// A search that sees none of the seeds of `fresh`, which are left for the figures that it reports.
    pub fn new(
        fresh: Batch,
        races_planned: u64,
        report: &'a mut dyn FnMut(&Progress<T>) -> ControlFlow<()>,
    ) -> Self {
        let progress = Progress { stage: "", races_run: 0, races_planned, answer: None, is_finished: false };
        Self { progress, used: Batch { seed: fresh.seed_of(u64::MAX), races: 0 }, report }
    }

    /// The next `races` seeds of the search.
    pub fn next_batch(&mut self, races: u64) -> Batch {
        self.used.races += 1;
        Batch { seed: self.used.seed_of(self.used.races), races: races.max(FEWEST_RACES) }
    }

    /// Runs a batch of the base and its variants. `tally` gets each race's samples, the base's first.
    pub fn run<S: Send>(
        &mut self,
        batch: Batch,
        base: &Fixture,
        variants: &[&Fixture],
        sample: impl Fn(&LockedRace, Outcome) -> S + Sync,
        mut tally: impl FnMut(u64, &[S]),
    ) -> ControlFlow<()> {
        for round in batch.rounds(0..batch.races, base, variants, &sample) {
            for (race, samples) in round {
                self.progress.races_run += samples.len() as u64;
                tally(race, &samples);
            }
            (self.report)(&self.progress)?;
        }
        Continue(())
    }

    /// Spends about `budget` races on finding the `keep` variants with the greatest gain in `score`
    /// for their `price`. Every variant comes back, those first, best first.
    pub fn narrow(
        &mut self,
        base: &Fixture,
        variants: &[Fixture],
        (keep, budget): (usize, u64),
        score: impl Fn(&LockedRace, &Outcome) -> Fixed + Sync,
        price: impl Fn(usize) -> f64,
    ) -> ControlFlow<(), Vec<Standing>> {
        let mut standings: Vec<Standing> =
            (0..variants.len()).map(|index| Standing { index, gain: Moments::default() }).collect();
        let sizes = halves(variants.len(), keep);
        for &size in &sizes {
            // A candidate whose gain varies much gets the benefit of the doubt.
            let hope = |it: &Standing| (it.gain.mean() + it.gain.standard_error()) / price(it.index);
            let ran = standings.partition_point(|it| it.gain.count() == standings[0].gain.count());
            standings[..ran].sort_by(|a, b| hope(b).total_cmp(&hope(a)));
            let live = &mut standings[..size];
            let fixtures: Vec<&Fixture> = live.iter().map(|it| &variants[it.index]).collect();
            let batch = self.next_batch(budget / (sizes.len() * (size + 1)) as u64);
            let tally = |_, scores: &[Fixed]| {
                live.iter_mut().zip(&scores[1..]).for_each(|(it, &own)| it.gain.add(own - scores[0]));
            };
            self.run(batch, base, &fixtures, |race, outcome| score(race, &outcome), tally)?;
            let merit = |it: &Standing| it.gain.mean() / price(it.index);
            live.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        }
        Continue(standings)
    }

    /// Puts choices in order, best first, by racing their fixtures against that of the first of them.
    pub fn rank<C: Clone>(
        &mut self,
        choices: Vec<C>,
        fixtures: &[Fixture],
        (keep, budget): (usize, u64),
        score: impl Fn(&LockedRace, &Outcome) -> Fixed + Sync,
    ) -> ControlFlow<(), Vec<C>> {
        let standings = self.narrow(&fixtures[0], &fixtures[1..], (keep, budget), score, |_| 1.0)?;
        let mut order: Vec<C> =
            standings.iter().map(|standing| choices[standing.index + 1].clone()).collect();
        let better = standings.iter().take(keep).take_while(|standing| standing.gain.mean() > 0.0);
        order.insert(better.count(), choices[0].clone());
        Continue(order)
    }

    /// Ends the search, which `ending` says was stopped or not.
    pub fn finish(self, ending: ControlFlow<()>) -> Progress<T> {
        Progress { is_finished: ending.is_continue(), ..self.progress }
    }
}

/// How many run in each round: all, then half as many each time, down to `keep`.
pub(crate) fn halves(all: usize, keep: usize) -> Vec<usize> {
    let keep = keep.max(1);
    let next = |&size: &usize| (size > keep).then(|| if size < 3 * keep { keep } else { size.div_ceil(2) });
    std::iter::successors(Some(all).filter(|&all| all > 0), next).collect()
}
