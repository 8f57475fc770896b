use std::ops::Range;

use furlong_engine::{LockedRace, Outcome, Seed};
use rayon::prelude::*;

use crate::fixture::Fixture;
use crate::search::{in_groups, rounds_of};

/// The most races in a batch.
pub const MAX_RACES: u64 = 1_000_000_000;

/// A numbered series of races. It runs on the current `rayon` pool, and gives the same on any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Batch {
    /// Each race's own seed is derived from it and the race's number.
    pub seed: Seed,
    /// How many there are.
    pub races: u64,
}

impl Batch {
    /// The seed that runs this race of the batch again, to watch it.
    pub fn seed_of(&self, race: u64) -> Seed {
        self.seed.nth(race)
    }

    /// Runs these races of the base and its variants in parallel, a round at a time, so that memory
    /// stays flat. A round holds each race's number and samples, the base's first.
    pub(crate) fn rounds<Sample: Send>(
        &self,
        races: Range<u64>,
        base: &Fixture,
        variants: &[&Fixture],
        sample: &(impl Fn(&LockedRace, Outcome) -> Sample + Sync),
    ) -> impl Iterator<Item = Vec<(u64, Vec<Sample>)>> {
        let run = move |race: u64| {
            let seed = self.seed_of(race);
            let base = base.race(&seed);
            let samples = in_groups(variants, |group| {
                let group: Vec<_> = group.iter().map(|variant| variant.race(&seed)).collect();
                let outcomes = base.run_with_variants(&group, &seed);
                let races = [&base].into_iter().chain(&group);
                races.zip(outcomes).map(|(race, outcome)| sample(race.locked(), outcome)).collect()
            });
            (race, samples)
        };
        rounds_of(races, variants.len() + 1).map(move |Range { start, end }| {
            let indices = (0..(end - start) as usize).into_par_iter().with_max_len(1);
            indices.map(|index| run(start + index as u64)).collect()
        })
    }
}
