//! Figures that pool a batch's runners or places.

use crate::odds::{Estimate, Odds, Rate, RunnerOdds};

impl Odds {
    /// Wins for each start, over the runners whose rows on the card pass the test.
    pub fn wins_among(&self, is_counted: impl Fn(usize) -> bool) -> Rate {
        let counted = self.runners.iter().enumerate().filter(|(row, _)| is_counted(*row));
        counted.map(|(_, runner)| runner.wins()).sum()
    }

    /// The field's mean of a figure. Averaging the bounds as well allows for runners who rise and fall together.
    pub fn field_mean(&self, figure: impl Fn(&RunnerOdds) -> Estimate) -> Estimate {
        let share = 1.0 / self.runners.len() as f64;
        self.runners.iter().map(figure).fold(Estimate::default(), |sum, one| Estimate {
            value: sum.value + one.value * share,
            low: sum.low + one.low * share,
            high: sum.high + one.high * share,
        })
    }
}

impl RunnerOdds {
    /// The shares of races in which she placed better than this place, counted from 1, and worse.
    pub fn better_and_worse(&self, place: usize) -> (f64, f64) {
        let share = |places: &[Rate]| places.iter().fold(0.0, |sum, rate| sum + rate.share());
        (share(&self.places[..place - 1]), share(&self.places[place..]))
    }
}

impl Estimate {
    /// Whether the two intervals have nothing in common.
    pub fn is_apart_from(&self, other: &Self) -> bool {
        self.low > other.high || self.high < other.low
    }
}
