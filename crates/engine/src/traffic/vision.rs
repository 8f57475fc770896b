use super::{Body, RunnerSet, Size, Traffic, lanes};

/// The cone is a lane to each side at her feet and 6.75 at its far end, however far that is.
pub(super) fn sees<S: Size>(body: &Body, other: &Body) -> bool {
    let ahead = other.distance - body.distance;
    ahead >= 0
        && ahead <= body.vision
        && (other.lane.dist(body.lane) - S::LANE) * body.vision <= ahead * lanes!(S, 5.75)
}

impl<S: Size> Traffic<S> {
    pub fn visible(&self, runner: usize) -> RunnerSet {
        let others = self.around(runner).map(|(other, ..)| other);
        others.filter(|&other| sees::<S>(&self[runner], &self[other])).collect()
    }
}
