use strum::EnumCount;

use crate::maths::reading;
use crate::units::MetresPerSecond;
use crate::{SpeedTerm, TargetSpeed};

/// A target speed kept as its terms and their running total, so that the breakdown on screen is
/// the very sum that the runner ran on.
#[derive(Clone, Default)]
pub struct TargetSum {
    terms: [MetresPerSecond; SpeedTerm::COUNT],
    total: MetresPerSecond,
}

impl TargetSum {
    pub fn set(&mut self, term: SpeedTerm, value: MetresPerSecond) {
        self.total += value - self.terms[term as usize];
        self.terms[term as usize] = value;
    }

    pub fn get(&self, term: SpeedTerm) -> MetresPerSecond {
        self.terms[term as usize]
    }

    pub fn total(&self) -> MetresPerSecond {
        self.total
    }

    /// The terms, with the step from their total to the target in force put down to `reason`.
    pub fn record(&self, in_force: MetresPerSecond, reason: SpeedTerm) -> TargetSpeed {
        let mut recorded = TargetSpeed(self.terms.map(reading));
        recorded[reason] = reading(self.terms[reason as usize] + in_force - self.total);
        recorded
    }
}
