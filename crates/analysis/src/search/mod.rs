//! Spending races where they decide something: every variant of a race runs on the same seeds, and
//! a candidate stops as soon as it is clearly out. What is run depends on the seed alone, never on
//! the number of threads.

mod narrow;
mod sieve;

use std::ops::Range;

use furlong_engine::units::{Fixed, Metres};
use furlong_engine::{Outcome, Prepared, RunnerOutcome, Seed};
use rayon::prelude::*;

pub(crate) use self::narrow::halves;
pub use self::narrow::{Progress, Search, Standing};
pub use self::sieve::{Sifted, sift};
pub(crate) use self::sieve::{contenders, stretches};

/// Variants go to the threads in groups of this many, each of which runs the base once.
const VARIANTS_PER_GROUP: usize = 96;

/// Enough work between two reports that threads seldom wait for each other, yet under a tenth of a second.
const RUNS_PER_THREAD_AND_ROUND: u64 = 192;

/// Cuts races, each of which is run in this many forms, into rounds between which to report.
pub(crate) fn rounds_of(races: Range<u64>, forms: usize) -> impl Iterator<Item = Range<u64>> {
    let round = RUNS_PER_THREAD_AND_ROUND.div_ceil(forms.max(1) as u64) * rayon::current_num_threads() as u64;
    races.clone().step_by(round as usize).map(move |first| first..races.end.min(first + round))
}

/// A race and its variants on one seed: the base's outcome, then each variant's.
/// All work of this kind passes through here.
pub fn outcomes(base: &Prepared, variants: &[Prepared], seed: &Seed) -> Vec<Outcome> {
    in_groups(variants, |group| base.run_with_variants(group, seed))
}

/// `run` gives the base's result and then a group's. This gives the base's and then everyone's.
pub(crate) fn in_groups<V: Sync, R: Send>(variants: &[V], run: impl Fn(&[V]) -> Vec<R> + Sync) -> Vec<R> {
    if variants.len() <= VARIANTS_PER_GROUP {
        return run(variants);
    }
    let groups = variants.par_chunks(VARIANTS_PER_GROUP).enumerate();
    groups.flat_map_iter(|(index, group)| run(group).into_iter().skip(index.min(1))).collect()
}

/// How many lengths `one` finished ahead of `other`. The slower covers the gap at her finishing speed.
pub fn lengths_ahead(one: &RunnerOutcome, other: &RunnerOutcome, length: Metres) -> Fixed {
    let slower = if one.time > other.time { one } else { other };
    (other.time - one.time) * slower.finish_speed / length
}
