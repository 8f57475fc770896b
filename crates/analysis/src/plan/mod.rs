//! Planning a cup: the best three of a roster ([`team`]) and the best skills to buy ([`shop`]).
//!
//! Each searches on seeds of its own, and then runs its answers on the caller's, which it has not seen.

mod baskets;
pub mod shop;
pub mod team;

use std::ops::ControlFlow::{self, Continue};

use furlong_engine::units::Fixed;

use crate::fixture::Fixture;
use crate::odds::{Batch, Moments, Odds, Running};
use crate::search::{Search, lengths_ahead};

/// The races behind the figures of a finished plan, unless the user asks for another number.
pub const USUAL_RACES: u64 = 2000;

/// The races behind an answer that the search may yet improve.
const EARLY_RACES: u64 = 200;

/// Nine runners over 2400 m. A costlier race gets fewer runnings, so that the wait stays the same.
const USUAL_RUNNER_METRES: u64 = 9 * 2400;

/// How much a search may spend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort {
    /// The seeds of the reported figures.
    pub fresh: Batch,
    /// The races of the search itself, as a percentage of the usual.
    pub percent: u32,
}

impl Effort {
    /// What becomes of a usual number of races, for a field of this size over this distance.
    fn scale(&self, size: usize, distance_m: u32) -> impl Fn(u64) -> u64 + use<> {
        let cost = (size as u64 * u64::from(distance_m)).max(USUAL_RUNNER_METRES);
        let percent = self.percent;
        move |races| races * u64::from(percent) * USUAL_RUNNER_METRES / (100 * cost)
    }

    /// The first races of the fresh batch: one in `parts`.
    fn part(&self, parts: u64) -> Batch {
        Batch { races: self.fresh.races.div_ceil(parts), ..self.fresh }
    }

    fn early(&self) -> Batch {
        Batch { races: self.fresh.races.min(EARLY_RACES), ..self.fresh }
    }
}

/// How a choice fared, and what it gained over another on the same seeds.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Judged {
    odds: Odds,
    /// Her own lengths gained.
    lengths: Moments,
    /// Her side's wins gained.
    wins: Moments,
}

/// Runs the fixtures for the side of the runner in row `entry`, with gains over the first of them.
fn judge<T>(
    search: &mut Search<T>,
    batch: Batch,
    fixtures: &[Fixture],
    entry: usize,
) -> ControlFlow<(), Vec<Judged>> {
    let base = &fixtures[0];
    let variants = fixtures[1..].iter().collect::<Vec<_>>();
    let blank = |fixture| Judged {
        odds: Odds::new(fixture, batch, entry),
        lengths: Moments::default(),
        wins: Moments::default(),
    };
    let (mut all, length): (Vec<Judged>, _) =
        (fixtures.iter().map(blank).collect(), base.own().rules().length());
    let won = |running: &Running| Fixed::from(running.is_won_by_side_of(entry));
    let tally = |race, runnings: &[Running]| {
        for (judged, running) in all.iter_mut().zip(runnings) {
            judged.odds.add(race, running);
            judged.lengths.add(lengths_ahead(running.result(entry), runnings[0].result(entry), length));
            judged.wins.add(won(running) - won(&runnings[0]));
        }
    };
    search.run(batch, base, &variants, |race, outcome| Running::of(race, outcome, entry), tally)?;
    Continue(all)
}

/// A win is 1 and a defeat -1, but one by `softness` lengths counts half. Counting near misses takes
/// fewer races than counting wins, and still tells choices apart when none of them ever wins.
fn soft_win(lead: Fixed, softness: f64) -> Fixed {
    lead / (lead.abs() + Fixed::from_num(softness))
}
