//! Front blocking, side blocking, the room beside a runner, and overlapping.

use fearless_simd::prelude::*;

use super::columns::{Across, Block, Pace, Values, across, along, for_blocks, metres, narrow};
use super::{RunnerSet, Size, Traffic, lanes, reach};
use crate::maths::product;
use crate::units::Widths;

/// Nearer the rail than this, she is on it.
pub const ON_THE_RAIL: Across = across(fx!(0.0001));

impl<S: Size> Traffic<S> {
    /// Of those close ahead of each follower, the nearest who is inside her tapering box.
    #[inline(always)]
    pub(super) fn find_front_blockers(&mut self, followers: RunnerSet) {
        let taper = const { narrow(S::ZONES.front_narrowing.strict_div(S::ZONES.front_length), 16) };
        let mut blocked = RunnerSet::default();
        for runner in followers {
            let mut nearest = along(S::ZONES.front_length);
            for other in self.scan.close_ahead.set_of(runner) {
                let (gap, apart) = (
                    self.distances[other] - self.distances[runner],
                    (self.lanes[other] - self.lanes[runner]).abs(),
                );
                if apart <= across(S::ZONES.front_width) - ((gap * taper) >> 12)
                    && (1..nearest).contains(&gap)
                {
                    (nearest, self.scan.front_blockers[runner]) = (gap, other as i32);
                    blocked.insert(runner);
                }
            }
        }
        self.scan.blocked_in_front = blocked;
    }

    pub fn front_blocker(&self, runner: usize) -> Option<usize> {
        self.scan.blocked_in_front.contains(runner).then(|| self.scan.front_blockers[runner] as usize)
    }

    /// The pace that a blocker who runs at `blocker_pace` holds her to.
    pub fn pace_cap(&self, runner: usize, blocker: usize, blocker_pace: Pace) -> Pace {
        let gap = metres(self.scan.distances[blocker] - self.scan.distances[runner]);
        let share = fx!(0.988) + product(const { fx!(0.012).strict_div(S::ZONES.front_length) }, gap);
        ((share.to_bits() * i64::from(blocker_pace)) >> 32) as Pace
    }

    /// Who blocks her inside and outside.
    pub(super) fn side_blockers(&self, runner: usize) -> [Option<u8>; 2] {
        let scan = &self.scan;
        let sides = [
            (scan.blocked_inside, -scan.inner_gaps[runner]),
            (scan.blocked_outside, scan.outer_gaps[runner]),
        ];
        sides.map(|(blocked, offset)| {
            let is_there = |&other: &usize| {
                scan.lanes[other] - scan.lanes[runner] == offset
                    && (scan.distances[other] - scan.distances[runner]).abs() < along(S::ZONES.side_length)
            };
            blocked.contains(runner).then(|| self.field.into_iter().find(is_there))?.map(|other| other as u8)
        })
    }

    /// The innermost and outermost lanes that each can reach.
    #[inline(always)]
    pub fn room<V: Simd>(&self, block: Block<V>) -> [Values<V>; 2] {
        let (lane, [free_inside, free_outside]) = (block.get(&self.lanes), self.free_sides(block));
        let outermost = (lane + block.get(&self.scan.outer_gaps)).min(block.get(&self.sideways.widest));
        [
            free_inside.select((lane - block.get(&self.scan.inner_gaps)).max(0), lane),
            free_outside.select(outermost, lane),
        ]
    }

    /// Sets a runner who overlaps the one from the gate before hers just outside her.
    #[inline(always)]
    pub fn part_neighbours<V: Simd>(&mut self, simd: V) {
        let (length, width) = (along(reach!(S, 0.4)) - 1, across(lanes!(S, 0.4)) - 1);
        let overlapping = for_blocks!(simd, self.field, |block| {
            block.within(block.get_next(&self.distances) - block.get(&self.distances), -length, length)
                & block.within(block.get_next(&self.lanes) - block.get(&self.lanes), -width, width)
        });
        // Parting one pair may make the next overlap.
        for runner in overlapping.into_iter().next().map_or(0..0, |first| first + 1..self.order.len()) {
            if (self.distances[runner] - self.distances[runner - 1]).abs() <= length
                && (self.lanes[runner] - self.lanes[runner - 1]).abs() <= width
            {
                self.push_out(runner, self.lane(runner - 1) + lanes!(S, 0.4));
            }
        }
    }

    fn push_out(&mut self, runner: usize, lane: Widths) {
        self.lanes[runner] = across(lane).min(self.sideways.widest[runner]);
        self.sideways.must_choose.insert(runner);
    }

    /// Pushes out the outer runner of every pair that overlaps.
    #[inline(always)]
    pub fn part_all(&mut self) {
        for behind in self.field {
            for ahead in self.scan.close_ahead.set_of(behind) {
                let further_out = self.lanes[ahead] - self.lanes[behind];
                if (self.distances[ahead] - self.distances[behind]).abs() < along(reach!(S, 0.4))
                    && further_out.abs() < across(lanes!(S, 0.4))
                {
                    let outer = if further_out > 0 { ahead } else { behind };
                    self.push_out(outer, self.lane(outer) + lanes!(S, 0.4));
                }
            }
        }
    }
}
