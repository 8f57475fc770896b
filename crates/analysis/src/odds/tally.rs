//! Running totals over many races. They hold whole numbers; floats appear only when they are read.

use std::collections::BTreeMap;

use furlong_engine::units::Fixed;
use serde::Serialize;

/// Standard deviations on each side of a 95 % confidence interval.
const Z_95: f64 = 1.959_964;
/// The same for a figure that stopped when it looked settled. It had several chances to stop on a
/// run of luck, so each of them gets a tenth of the 5 %.
const Z_STOPPED: f64 = 2.807;

/// A figure with its 95 % confidence interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    /// The best guess.
    pub value: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

impl Estimate {
    /// Half the width of the interval.
    pub fn margin(&self) -> f64 {
        (self.high - self.low) / 2.0
    }

    fn about(value: f64, margin: f64) -> Self {
        Self { value, low: value - margin, high: value + margin }
    }
}

impl std::ops::Mul<f64> for Estimate {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        // Adding zero keeps a negative factor from giving -0.
        let [value, low, high] = [self.value, self.low, self.high].map(|figure| figure * factor + 0.0);
        Self { value, low: low.min(high), high: low.max(high) }
    }
}

/// How often something happened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rate {
    /// The trials in which it did.
    pub hits: u64,
    /// All the trials.
    pub trials: u64,
    /// The first race of the batch in which it did.
    pub example: Option<u64>,
}

impl Rate {
    /// Counts a trial. The first race in which it happened is kept as an example.
    pub fn add(&mut self, race: u64, happened: bool) {
        self.trials += 1;
        if happened {
            self.hits += 1;
            self.example.get_or_insert(race);
        }
    }

    /// From 0 to 1; 0 before any trial.
    pub fn share(&self) -> f64 {
        self.hits as f64 / self.trials.max(1) as f64
    }

    /// The share with Wilson's interval, which stays honest near 0 and 1.
    pub fn estimate(&self) -> Estimate {
        self.wilson(Z_95)
    }

    /// The share with the wider interval that it needs if its races stopped once it looked settled.
    pub fn estimate_if_stopped(&self) -> Estimate {
        self.wilson(Z_STOPPED)
    }

    fn wilson(&self, z: f64) -> Estimate {
        if self.trials == 0 {
            return Estimate { value: 0.0, low: 0.0, high: 1.0 };
        }
        let share = self.share();
        let trials = self.trials as f64;
        let pull = z * z / trials;
        let centre = (share + pull / 2.0) / (1.0 + pull);
        let half = z * ((share * (1.0 - share) + pull / 4.0) / trials).sqrt() / (1.0 + pull);
        Estimate {
            value: share,
            low: (centre - half).clamp(0.0, share),
            high: (centre + half).clamp(share, 1.0),
        }
    }
}

/// Pools rates, such as those of all the runners of one style.
impl std::iter::Sum for Rate {
    fn sum<I: Iterator<Item = Self>>(rates: I) -> Self {
        rates.fold(Self::default(), |all, rate| Self {
            hits: all.hits + rate.hits,
            trials: all.trials + rate.trials,
            example: all.example.or(rate.example),
        })
    }
}

/// The mean and spread of a quantity, summed exactly in steps of 1/65536.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moments {
    count: u64,
    sum: i128,
    sum_of_squares: i128,
}

const STEPS_PER_UNIT: f64 = 65_536.0;

impl Moments {
    /// Counts a value.
    pub fn add(&mut self, value: Fixed) {
        let steps = i128::from(value.to_bits() >> 16);
        self.count += 1;
        self.sum += steps;
        self.sum_of_squares += steps * steps;
    }

    /// 0 before any value.
    pub fn mean(&self) -> f64 {
        self.sum as f64 / self.count.max(1) as f64 / STEPS_PER_UNIT
    }

    /// The sample standard deviation; 0 for fewer than two values.
    pub fn deviation(&self) -> f64 {
        let count = i128::from(self.count.max(1));
        // Squares are taken about a whole number near the mean, so that nothing large cancels.
        let centre = self.sum / count;
        let rest = (self.sum % count) as f64;
        let about_centre = self.sum_of_squares - centre * (2 * self.sum - centre * count);
        let about_mean = (about_centre as f64 - rest * rest / count as f64).max(0.0);
        (about_mean / (count - 1).max(1) as f64).sqrt() / STEPS_PER_UNIT
    }

    /// The mean with its interval.
    pub fn estimate(&self) -> Estimate {
        Estimate::about(self.mean(), Z_95 * self.standard_error())
    }

    /// The mean with the wider interval that it needs if its races stopped once it looked settled.
    /// A few races can miss a rare event altogether, so the spread allows for one unseen `surprise`.
    pub fn estimate_if_stopped(&self, surprise: f64) -> Estimate {
        let unseen = surprise / self.count.max(1) as f64;
        Estimate::about(self.mean(), Z_STOPPED * (self.standard_error().powi(2) + unseen * unseen).sqrt())
    }

    /// How many values it holds.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The standard deviation of the mean.
    pub fn standard_error(&self) -> f64 {
        self.deviation() / (self.count.max(1) as f64).sqrt()
    }
}

/// Pools the values of several tallies.
impl std::iter::Sum for Moments {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            count: a.count + b.count,
            sum: a.sum + b.sum,
            sum_of_squares: a.sum_of_squares + b.sum_of_squares,
        })
    }
}

/// One bar of a histogram: the values from `from` up to, but without, `to`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bar {
    /// The lower edge.
    pub from: f64,
    /// The upper edge.
    pub to: f64,
    /// How many values fell in it.
    pub count: u64,
    /// A race of the batch that fell in this bar.
    pub example: u64,
}

/// A quantity's moments, and its values counted in hundredths.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Distribution {
    /// Its mean and spread.
    pub moments: Moments,
    /// The count and first race of each hundredth that has come up.
    hundredths: BTreeMap<i64, (u64, u64)>,
}

fn hundredth(value: Fixed) -> i64 {
    ((i128::from(value.to_bits()) * 100) >> 32) as i64
}

impl Distribution {
    /// Counts the value that came up in this race of the batch.
    pub fn add(&mut self, race: u64, value: Fixed) {
        self.moments.add(value);
        self.hundredths.entry(hundredth(value)).or_insert((0, race)).0 += 1;
    }

    /// The share of the values that lie below this one, counting half of those level with it.
    pub fn share_below(&self, value: Fixed) -> f64 {
        let level = hundredth(value);
        let halves = |(&at, &(count, _)): (&i64, &(u64, u64))| count * if at < level { 2 } else { 1 };
        self.hundredths.range(..=level).map(halves).sum::<u64>() as f64
            / (2 * self.moments.count.max(1)) as f64
    }

    /// The hundredth below which this share, 0 to 1, of the values lie.
    pub fn quantile(&self, share: f64) -> f64 {
        let wanted = (share * self.moments.count as f64).ceil() as u64;
        let mut seen = 0;
        let reached = self.hundredths.iter().find(|(_, (count, _))| {
            seen += count;
            seen >= wanted
        });
        reached.map_or(0.0, |(&at, _)| at as f64 / 100.0)
    }

    /// The least and the greatest value, each to the hundredth below.
    pub fn extremes(&self) -> [f64; 2] {
        [self.quantile(0.0), self.quantile(1.0)]
    }

    /// A race whose value was as near to this one as any.
    pub fn example_near(&self, value: f64) -> Option<u64> {
        let wanted = (value * 100.0).floor() as i64;
        let neighbours =
            [self.hundredths.range(..wanted).next_back(), self.hundredths.range(wanted..).next()];
        neighbours.into_iter().flatten().min_by_key(|(at, _)| at.abs_diff(wanted)).map(|(_, &(_, race))| race)
    }

    /// The bars that are not empty, of the narrowest round width that spans the values in `most` bars.
    pub fn bars(&self, most: usize) -> Vec<Bar> {
        let (Some((&first, _)), Some((&last, _))) =
            (self.hundredths.first_key_value(), self.hundredths.last_key_value())
        else {
            return Vec::new();
        };
        let width = (0..13)
            .flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)))
            .find(|&width| last.div_euclid(width) - first.div_euclid(width) < most.max(2) as i64)
            .expect("the widest bar holds any value");
        let mut merged = BTreeMap::new();
        for (&at, &(count, race)) in &self.hundredths {
            let bar = merged.entry(at.div_euclid(width)).or_insert((0, race));
            *bar = (bar.0 + count, bar.1.min(race));
        }
        let edge = |index: i64| (index * width) as f64 / 100.0;
        (merged.into_iter())
            .map(|(index, (count, example))| Bar { from: edge(index), to: edge(index + 1), count, example })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn distribution(values: &[f64]) -> Distribution {
        let mut distribution = Distribution::default();
        for (race, &value) in values.iter().enumerate() {
            distribution.add(race as u64, Fixed::from_num(value));
        }
        distribution
    }

    #[test]
    fn wilson_interval_matches_the_textbook() {
        let estimate = Rate { hits: 81, trials: 263, example: None }.estimate();
        assert!((estimate.low - 0.2553).abs() < 1e-4 && (estimate.high - 0.3662).abs() < 1e-4);
        let never = Rate { hits: 0, trials: 20, example: None }.estimate();
        assert!(never.low == 0.0 && (never.high - 0.1611).abs() < 1e-4);
    }

    #[test]
    fn moments_keep_a_small_spread_on_a_large_mean() {
        let moments = distribution(&[2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0].map(|v| 1e6 + v / 64.0)).moments;
        assert_eq!(moments.mean(), 1e6 + 5.0 / 64.0);
        assert!((moments.deviation() * 64.0 - (32.0_f64 / 7.0).sqrt()).abs() < 1e-9);
        assert_eq!(distribution(&[3.0]).moments.deviation(), 0.0);
    }

    #[test]
    fn bars_are_round_hold_every_value_and_remember_a_race() {
        let values = [1.25, -0.75, 0.125, 1.375, 0.25];
        let bars = distribution(&values).bars(6);
        let summary: Vec<_> = bars.iter().map(|bar| (bar.from, bar.to, bar.count, bar.example)).collect();
        assert_eq!(summary, [(-1.0, -0.5, 1, 1), (0.0, 0.5, 2, 2), (1.0, 1.5, 2, 0)]);
    }

    #[test]
    fn quantiles_and_shares_agree() {
        let distribution = distribution(&[1.0, 2.0, 3.0, 4.0, 5.0]);
        assert_eq!(distribution.quantile(0.5), 3.0);
        assert_eq!(distribution.share_below(Fixed::from_num(3)), 0.5);
        assert_eq!(distribution.share_below(Fixed::from_num(9)), 1.0);
    }
}
