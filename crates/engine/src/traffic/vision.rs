use super::{Body, RunnerSet, Size, Traffic, lanes};
use crate::maths::product;

/// The cone is a lane to each side at her feet and 6.75 at its far end, however far that is.
pub(super) fn sees<S: Size>(body: &Body, other: &Body) -> bool {
    let (ahead, aside) = (other.distance - body.distance, other.lane.dist(body.lane));
    !ahead.is_negative()
        && ahead <= body.vision
        && (aside <= S::LANE || product(aside - S::LANE, body.vision) <= product(ahead, lanes!(S, 5.75)))
}

impl<S: Size> Traffic<S> {
    pub fn visible(&self, runner: usize) -> RunnerSet {
        let others = self.around(runner).map(|(other, ..)| other);
        others.filter(|&other| sees::<S>(&self[runner], &self[other])).collect()
    }
}
