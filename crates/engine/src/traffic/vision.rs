use super::{RunnerSet, Size, Traffic, lanes};
use crate::units::{Metres, Widths};

/// The cone is a lane to each side at her feet and 6.75 at its far end, however far that is.
pub(super) fn in_cone<S: Size>(vision: Metres, ahead: Metres, outside: Widths) -> bool {
    ahead >= 0 && ahead <= vision && (outside.abs() - S::LANE) * vision <= ahead * lanes!(S, 5.75)
}

impl<S: Size> Traffic<S> {
    pub fn visible(&self, runner: usize) -> RunnerSet {
        let vision = self[runner].vision;
        let seen = self.around(runner).filter(|&(_, ahead, outside)| in_cone::<S>(vision, ahead, outside));
        seen.map(|(other, ..)| other).collect()
    }
}
