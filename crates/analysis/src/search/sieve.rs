//! When a candidate is clearly out.

use std::ops::{ControlFlow, Range};

use furlong_engine::Seed;
use furlong_engine::units::Fixed;
use rayon::prelude::*;

use super::rounds_of;
use crate::odds::{Batch, Estimate, Moments};

/// The numbers of races after which candidates may stop.
const LOOKS: [u64; 8] = [32, 56, 96, 150, 230, 350, 520, 750];

/// The stretches of a batch, after each of which candidates may stop.
pub(crate) fn stretches(races: u64) -> impl Iterator<Item = Range<u64>> {
    let ends = LOOKS.into_iter().filter(move |&look| look < races).chain([races]);
    ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end))
}

/// One candidate's scores.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sifted {
    /// Fewer than the batch if it stopped early.
    pub scores: Moments,
    /// Their mean, with an interval that allows for stopping early.
    pub mean: Estimate,
    /// Whether it was clearly not among the best.
    pub stopped_early: bool,
}

/// Finds which `keep` of `count` candidates have the highest mean score, whatever a score is.
///
/// `scores` gives one seed's score for each of the candidates that are still in. `surprise` is how far
/// one score can lie from the rest: 1 for a win counted as 0 or 1. It stops early if `report` breaks.
pub fn sift(
    batch: Batch,
    (count, keep): (usize, usize),
    surprise: f64,
    scores: impl Fn(&Seed, &[usize]) -> Vec<Fixed> + Sync,
    mut report: impl FnMut(&[Sifted]) -> ControlFlow<()>,
) -> Vec<Sifted> {
    let mut all = vec![Sifted::default(); count];
    for stretch in stretches(batch.races) {
        let estimates: Vec<_> = all.iter().map(|it| it.scores.estimate_if_stopped(surprise)).collect();
        for ((sifted, goes_on), mean) in all.iter_mut().zip(contenders(&estimates, keep)).zip(estimates) {
            if !goes_on {
                sifted.stopped_early = true;
                sifted.mean = mean;
            }
        }
        let live: Vec<usize> = (0..count).filter(|&index| !all[index].stopped_early).collect();
        for round in rounds_of(stretch, live.len()) {
            let rows: Vec<_> =
                round.into_par_iter().map(|race| scores(&batch.seed_of(race), &live)).collect();
            for (column, &index) in live.iter().enumerate() {
                rows.iter().for_each(|row| all[index].scores.add(row[column]));
                all[index].mean = all[index].scores.estimate();
            }
            if report(&all).is_break() {
                return all;
            }
        }
    }
    all
}

/// Which of these could still be among the best `keep`, given each one's
/// [interval for stopping](crate::odds::Moments::estimate_if_stopped).
pub(crate) fn contenders(estimates: &[Estimate], keep: usize) -> Vec<bool> {
    // The leaders lead partly by luck, so the bar is set a little under what they show.
    let mut bars: Vec<f64> = estimates.iter().map(|it| it.value - it.margin() / 4.0).collect();
    bars.sort_by(|a, b| b.total_cmp(a));
    let bar = bars.get(keep.saturating_sub(1)).copied().unwrap_or(f64::MIN);
    estimates.iter().map(|estimate| estimate.high >= bar).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Dice;

    const CANDIDATES: usize = 40;

    /// Candidate `n` gains `n / 40` on average, all of it in the one race of `1 + n % 5` in which it
    /// fires, under noise.
    fn known_gains(seed: &Seed, live: &[usize]) -> Vec<Fixed> {
        let gain = |&n: &usize| {
            let rarity = 1 + n % 5;
            let throw = Dice::new(&seed.nth(n as u64)).below(60 * 2001);
            let gain = if throw.is_multiple_of(rarity) { (n * rarity) as f64 / 40.0 } else { 0.0 };
            Fixed::from_num(gain + (throw / 60) as f64 / 1000.0 - 1.0)
        };
        live.iter().map(gain).collect()
    }

    #[test]
    fn intervals_cover_known_means_though_most_candidates_stop_early() {
        let run = |seed: u64| {
            let batch = Batch { seed: seed.into(), races: 1000 };
            sift(batch, (CANDIDATES, 4), 2.0, known_gains, |_| ControlFlow::Continue(()))
        };
        let all: Vec<_> = (0..25).flat_map(|seed| run(seed).into_iter().enumerate()).collect();
        let share = |holds: fn(usize, &Sifted) -> bool| {
            all.iter().filter(|(n, sifted)| holds(*n, sifted)).count() as f64 / all.len() as f64
        };
        let covered = share(|n, it| (it.mean.low..=it.mean.high).contains(&(n as f64 / 40.0)));
        let best_dropped = share(|n, it| n >= CANDIDATES - 2 && it.stopped_early);
        let stopped = share(|_, it| it.stopped_early && it.scores.count() < 1000);
        assert!(
            covered >= 0.95 && best_dropped <= 0.002 && stopped > 0.6,
            "{covered} {best_dropped} {stopped}"
        );
    }
}
