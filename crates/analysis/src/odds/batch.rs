use std::ops::ControlFlow;

use furlong_engine::Seed;
use rayon::prelude::*;

/// The most races in a batch.
pub const MAX_RACES: u64 = 1_000_000_000;

/// Enough work between two reports that threads seldom wait for each other, yet under a tenth of a second.
const RUNS_PER_THREAD_AND_ROUND: u64 = 192;

/// A numbered series of races. It runs on the current `rayon` pool, and gives the same on any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Batch {
    pub seed: Seed,
    pub races: u64,
}

impl Batch {
    /// The seed that runs this race of the batch again, to watch it.
    pub fn seed_of(&self, race: u64) -> Seed {
        self.seed.nth(race)
    }

    /// Runs `forms` forms of each race in parallel, a round at a time, so that memory stays flat.
    /// `tally` gets each race's results in order, and `report` sees the totals after each round.
    pub(crate) fn run<Totals, Sample: Send>(
        &self,
        mut totals: Totals,
        forms: usize,
        run: impl Fn(&Seed, usize) -> Sample + Sync,
        tally: impl Fn(&mut Totals, u64, &[Sample]),
        mut report: impl FnMut(&Totals) -> ControlFlow<()>,
    ) -> Totals {
        let round = (RUNS_PER_THREAD_AND_ROUND * rayon::current_num_threads() as u64).div_ceil(forms as u64);
        let mut samples = Vec::new();
        for first in (0..self.races).step_by(round as usize) {
            let runs = round.min(self.races - first) as usize * forms;
            (0..runs)
                .into_par_iter()
                .with_max_len(2)
                .map(|index| run(&self.seed_of(first + (index / forms) as u64), index % forms))
                .collect_into_vec(&mut samples);
            for (race, results) in (first..).zip(samples.chunks(forms)) {
                tally(&mut totals, race, results);
            }
            if report(&totals).is_break() {
                break;
            }
        }
        totals
    }
}
