//! The running order, places, and who is near whom.

use super::{Body, Size, Traffic, reach};
use crate::units::{Fixed, Metres};

/// Two runners near each other along the course.
#[derive(Clone, Copy)]
pub struct Pair {
    pub ahead: usize,
    pub behind: usize,
    pub gap: Metres,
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
        self[self.leader()].distance - self[runner].distance
    }

    /// Ends a tick: sorts the field, updates places and parts runners who overlap.
    pub fn settle(&mut self) {
        let reordered = self.sort();
        if reordered || self.places_changed || self.finishers != self.placed_finishers {
            self.update_places();
        }
        self.find_neighbours();
        self.resolve_overlaps();
    }

    /// An insertion sort, since the field is nearly in order already.
    fn sort(&mut self) -> bool {
        let mut reordered = false;
        let (order, distances) = (self.order.as_mut_slice(), self.sorted_distances.as_mut_slice());
        for rank in 0..order.len().min(distances.len()) {
            distances[rank] = self.bodies[order[rank]].distance;
            let mut place = rank;
            while place > 0 && distances[place - 1] < distances[place] {
                order.swap(place - 1, place);
                distances.swap(place - 1, place);
                place -= 1;
                reordered = true;
            }
        }
        reordered
    }

    pub(super) fn find_neighbours(&mut self) {
        let mut neighbours = std::mem::take(&mut self.neighbours);
        neighbours.clear();
        self.for_pairs_within(reach!(S, 2) - Fixed::DELTA, |pair| neighbours.push(pair));
        self.neighbours = neighbours;
    }

    /// Visits each pair at most `reach` apart, from the front of the field.
    pub fn for_pairs_within(&self, reach: Metres, mut visit: impl FnMut(Pair)) {
        let distances = &self.sorted_distances[..self.order.len()];
        for rank in 1..distances.len() {
            for later in rank..distances.len() {
                let gap = distances[rank - 1] - distances[later];
                if gap > reach {
                    break;
                }
                visit(Pair { ahead: self.order[rank - 1], behind: self.order[later], gap });
            }
        }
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
