//! The photo finish, whose winner earns the mark "By a Nose". Both rule sets call one in the same way.

use crate::Outcome;
use crate::units::Metres;

impl Outcome {
    /// The first two are closer than this in a photo finish.
    pub const PHOTO_FINISH: Metres = fx!(0.15);

    /// The index in `runners` of a winner who needed the photograph.
    pub fn photo_finish_winner(&self) -> Option<usize> {
        let &[first, second, ..] = &self.finishing_order()[..] else { return None };
        let (winner, next) = (&self.runners[first], &self.runners[second]);
        let gap = (next.time - winner.time).saturating_mul(next.finish_speed);
        (next.finish_speed.is_positive() && gap < Self::PHOTO_FINISH).then_some(first)
    }
}
