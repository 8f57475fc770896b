use strum::EnumCount;

use crate::maths::reading;
use crate::units::MetresPerSecond;
use crate::{SpeedTerm, TargetSpeed};

/// More than a speed changes by in being kept as a pace.
const ROUNDING: MetresPerSecond = fx!(0.00001);

/// A target speed kept as its terms and their running total, so that the breakdown on screen is
/// the very sum that the runner ran on.
#[derive(Clone, Default)]
pub struct TargetSum {
    terms: [MetresPerSecond; SpeedTerm::COUNT],
    total: MetresPerSecond,
}

impl TargetSum {
    #[inline(always)]
    pub fn of<const N: usize>(terms: [(SpeedTerm, MetresPerSecond); N]) -> Self {
        let mut sum = Self::default();
        for (term, value) in terms {
            sum.set(term, value);
        }
        sum
    }

    pub fn set(&mut self, term: SpeedTerm, value: MetresPerSecond) {
        self.total += value - self.terms[term as usize];
        self.terms[term as usize] = value;
    }

    pub fn total(&self) -> MetresPerSecond {
        self.total
    }

    /// The terms, with the step from their total to the target in force put down to `reason`.
    pub fn record(&self, in_force: MetresPerSecond, reason: SpeedTerm) -> TargetSpeed {
        let mut recorded = TargetSpeed(self.terms.map(reading));
        if in_force.dist(self.total) > ROUNDING {
            recorded[reason] = reading(self.terms[reason as usize] + in_force - self.total);
        }
        recorded
    }
}
