//! The running order, places, and who is near whom.

use std::cmp::Reverse;

use super::{Body, RunnerSet, Size, Traffic};
use crate::units::{Fixed, Metres, Widths};

/// Two runners near each other along the course.
#[derive(Clone, Copy)]
pub struct Pair {
    pub ahead: usize,
    pub behind: usize,
    pub gap: Metres,
    /// How much further from the rail the one ahead is.
    pub outside: Widths,
}

impl<S: Size> Traffic<S> {
    /// The furthest apart that any rule looks for a pair: blocking, or the 3 m of a duel.
    const CLOSE: Metres =
        if S::ZONES.front_length.to_bits() > fx!(3).to_bits() { S::ZONES.front_length } else { fx!(3) };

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
        self[self.leader()].distance - self[runner].distance
    }

    /// Ends a tick: sorts the field, updates places and parts runners who overlap.
    pub fn settle(&mut self) {
        let reordered = !self.measure_gaps();
        if reordered {
            self.order.sort_by_key(|&runner| Reverse(self.bodies[runner].distance));
            self.measure_gaps();
        }
        if reordered || self.places_changed || self.finishers != self.placed_finishers {
            self.update_places();
        }
        if self.find_neighbours() {
            self.resolve_overlaps();
            self.find_neighbours();
        }
    }

    /// Notes who is close behind the runner before her. Returns whether the order still holds.
    pub(super) fn measure_gaps(&mut self) -> bool {
        let (mut close_behind, mut before) = (RunnerSet::default(), Metres::MAX);
        for (rank, &runner) in self.order.iter().enumerate() {
            let distance = self.bodies[runner].distance;
            let gap = std::mem::replace(&mut before, distance) - distance;
            if gap <= Self::CLOSE {
                if gap.is_negative() {
                    return false;
                }
                close_behind.insert(rank);
            }
        }
        self.close_behind = close_behind;
        true
    }

    /// Visits each pair at most `along` and `across` apart, from the front of the field.
    #[inline(always)]
    pub fn for_pairs_within(&self, along: Metres, across: Widths, mut visit: impl FnMut(Pair)) {
        debug_assert!(along <= Self::CLOSE);
        for rank in self.close_behind {
            let [ahead, followers @ ..] = &self.order[rank - 1..] else { continue };
            let Body { distance, lane, .. } = self[*ahead];
            for &behind in followers {
                let gap = distance - self[behind].distance;
                if gap > along {
                    break;
                }
                let outside = lane - self[behind].lane;
                if outside.abs() <= across {
                    visit(Pair { ahead: *ahead, behind, gap, outside });
                }
            }
        }
    }

    /// Returns whether any two overlap.
    #[inline(always)]
    pub(super) fn find_neighbours(&mut self) -> bool {
        let (mut neighbours, mut overlap) = (std::mem::take(&mut self.neighbours), false);
        neighbours.clear();
        let (length, width) = (S::ZONES.front_length, S::ZONES.side_width);
        self.for_pairs_within(length - Fixed::DELTA, width - Fixed::DELTA, |pair| {
            if Self::overlap(pair.gap, pair.outside) {
                overlap = true;
            }
            neighbours.push(pair);
        });
        self.neighbours = neighbours;
        overlap
    }

    fn update_places(&mut self) {
        (self.places_changed, self.placed_finishers) = (false, self.finishers);
        for (rank, &runner) in self.order.iter().enumerate() {
            let earlier = |time| {
                let beat_her = |&(other, body): &(usize, &Body)| {
                    body.finish_time.is_some_and(|other_time| (other_time, other) < (time, runner))
                };
                self.bodies[..self.order.len()].iter().enumerate().filter(beat_her).count()
            };
            let place = self.bodies[runner].finish_time.map_or(rank, earlier) as u8 + 1;
            let body = &mut self.bodies[runner];
            body.previous_place = std::mem::replace(&mut body.place, place);
            self.places_changed |= body.previous_place != place;
        }
    }
}
