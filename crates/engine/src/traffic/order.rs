//! The running order, and places.

use std::cmp::Reverse;

use fearless_simd::prelude::*;

use super::columns::{across, along, for_blocks};
use super::{RunnerSet, Size, Traffic};
use crate::units::{Metres, Widths};

/// Which of her two neighbours in the order.
#[derive(Clone, Copy)]
pub enum Side {
    Ahead,
    Behind,
}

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
    pub fn update_places<V: Simd>(&mut self, simd: V) {
        let caught_up = for_blocks!(simd, self.field - self.ends[Side::Behind as usize], |block| {
            block
                .look_up(&self.distances, &self.next_in_order[Side::Behind as usize])
                .simd_ge(block.get(&self.distances))
        });
        for runner in std::mem::take(&mut self.changed_places) {
            self.bodies[runner].previous_place = self.bodies[runner].place;
        }
        if !caught_up.is_empty() || self.finished != self.placed_finishers {
            self.sort();
        }
    }

    /// Those of `runners` who are at most this far from the runner one place ahead of them, or one place behind.
    #[inline(always)]
    pub fn near_in_order<V: Simd>(
        &self,
        simd: V,
        runners: RunnerSet,
        side: Side,
        length: Metres,
        width: Widths,
    ) -> RunnerSet {
        if runners.is_empty() {
            return runners;
        }
        let (others, length, width) = (&self.next_in_order[side as usize], along(length), across(width));
        for_blocks!(simd, runners - self.ends[side as usize], |block| {
            block.within(block.look_up(&self.distances, others) - block.get(&self.distances), -length, length)
                & block.within(block.look_up(&self.lanes, others) - block.get(&self.lanes), -width, width)
        })
    }

    #[inline(never)]
    pub(super) fn sort(&mut self) {
        self.order.sort_by_key(|&runner| (Reverse(self.distances[runner]), runner));
        for pair in self.order.windows(2) {
            self.next_in_order[Side::Ahead as usize].point(pair[1], pair[0]);
            self.next_in_order[Side::Behind as usize].point(pair[0], pair[1]);
        }
        self.ends = [self.order[0], self.order[self.order.len() - 1]].map(RunnerSet::of);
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
