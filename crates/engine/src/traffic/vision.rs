use super::{Body, RunnerSet, Size, Traffic, Zones};
use crate::maths::product;

pub(super) fn sees<S: Size>(body: &Body, other: &Body) -> bool {
    let (ahead, aside) = (other.distance - body.distance, other.lane.dist(body.lane));
    let Zones { sight_width, sight_widening, .. } = S::ZONES;
    !ahead.is_negative()
        && ahead <= body.vision
        && (aside <= sight_width
            || product(aside - sight_width, body.vision) <= product(ahead, sight_widening))
}

impl<S: Size> Traffic<S> {
    pub fn visible(&self, runner: usize) -> RunnerSet {
        let others = self.around(runner).map(|(other, ..)| other);
        others.filter(|&other| sees::<S>(&self[runner], &self[other])).collect()
    }
}
