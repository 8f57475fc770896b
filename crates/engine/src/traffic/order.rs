//! The running order, and places.

use std::cmp::Reverse;

use super::{RunnerSet, Size, Traffic};
use crate::units::Metres;

impl<S: Size> Traffic<S> {
    /// Runners from the front of the field to the back.
    pub fn order(&self) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator + Clone {
        self.order.iter().copied()
    }

    pub fn leader(&self) -> usize {
        self.order[0]
    }

    /// The runner in a place, counted from 1. Past the line, places no longer follow the order.
    pub fn in_place(&self, place: u8) -> Option<usize> {
        self.order.get(usize::from(place).wrapping_sub(1)).copied()
    }

    pub fn behind_leader(&self, runner: usize) -> Metres {
        self.distance(self.leader()) - self.distance(runner)
    }

    /// Sorts the field by distance and then by gate, and gives each her place.
    #[inline(always)]
    pub fn update_places(&mut self) {
        let (mut before, mut unsure) = (i32::MAX, false);
        for &runner in &self.order {
            unsure |= self.distances[runner] >= before;
            before = self.distances[runner];
        }
        for runner in std::mem::take(&mut self.changed_places) {
            self.bodies[runner].previous_place = self.bodies[runner].place;
        }
        if unsure || self.finished != self.placed_finishers {
            self.sort();
        }
    }

    #[inline(never)]
    fn sort(&mut self) {
        self.order.sort_by_key(|&runner| (Reverse(self.distances[runner]), runner));
        let newly_home = self.finished - std::mem::replace(&mut self.placed_finishers, self.finished);
        for (rank, &runner) in self.order.iter().enumerate() {
            let result = |runner: usize| (self.bodies[runner].finish_time, runner);
            let place = if newly_home.contains(runner) {
                self.finished.filter(|&other| result(other) <= result(runner)).count() as u8
            } else if self.finished.contains(runner) {
                continue;
            } else {
                rank as u8 + 1
            };
            if place != self.bodies[runner].place {
                (self.bodies[runner].place, self.places[runner]) = (place, place.into());
                self.changed_places |= RunnerSet::of(runner);
            }
        }
    }
}
