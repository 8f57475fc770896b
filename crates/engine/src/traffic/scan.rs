//! What each runner finds around her, from where everyone stands before anyone moves.

use fearless_simd::prelude::*;

use super::columns::{Across, Column, across, along, for_blocks, narrow};
use super::{RunnerSet, Size, Traffic};
use crate::units::{Metres, Widths};

/// The gap to a side with nobody on it.
const CLEAR: Across = 1 << 29;

#[derive(Clone, Default)]
pub struct Scan {
    pub distances: Column,
    pub lanes: Column,
    /// The lane gap to the nearest runner alongside, however far off, on each side.
    pub inner_gaps: Column,
    pub outer_gaps: Column,
    /// The gap to her inner blocker in the highest gate.
    pub last_inner_gaps: Column,
    /// For each runner, those whom she sees.
    pub visible: Column,
    /// For each runner, those who may be near enough to block her in front.
    pub(super) close_ahead: Column,
    pub(super) front_blockers: Column,
    pub blocked_in_front: RunnerSet,
    pub blocked_inside: RunnerSet,
    pub blocked_outside: RunnerSet,
}

impl<S: Size> Traffic<S> {
    #[inline(always)]
    pub fn scan_field<V: Simd>(&mut self, simd: V) {
        let (field_size, scan) = (self.field_size(), &mut self.scan);
        let side_length = along(S::ZONES.side_length) - 1;
        let side_width = across(S::ZONES.side_width);
        let (mut inside, mut outside) = (RunnerSet::default(), RunnerSet::default());
        let followers = for_blocks!(simd, self.field, |block| {
            let (distance, lane) = (block.get(&self.distances), block.get(&self.lanes));
            let [mut inner_gap, mut outer_gap, mut last_inner_gap] = [block.all(CLEAR); 3];
            let [mut close_ahead, mut visible] = [block.all(0); 2];
            let (vision, sight_widening) = (block.get(&self.vision), block.get(&self.sight_widening));
            let mut bit = block.all(1);
            for other in 0..field_size {
                let ahead = block.all(self.distances[other]) - distance;
                let further_out = block.all(self.lanes[other]) - lane;
                let apart = further_out.abs();
                let beside = block.within(ahead, -side_length, side_length);
                let (inner, outer) = (beside & further_out.simd_lt(0), beside & further_out.simd_gt(0));
                inner_gap = inner.select(inner_gap.min(apart), inner_gap);
                outer_gap = outer.select(outer_gap.min(apart), outer_gap);
                last_inner_gap = (inner & apart.simd_lt(side_width)).select(apart, last_inner_gap);
                let in_box = block.within(ahead, 1, along(S::ZONES.front_length) - 1)
                    & apart.simd_lt(across(S::ZONES.front_width) + 1);
                close_ahead = in_box.select(close_ahead | bit, close_ahead);
                let cone = (((ahead >> 4) * sight_widening) >> 8) + across(S::ZONES.sight_width);
                let seen = ahead.cast_unsigned().simd_le(vision.cast_unsigned()) & apart.simd_le(cone);
                visible = seen.select(visible | bit, visible);
                bit += bit;
            }
            block.put(&mut scan.distances, distance);
            block.put(&mut scan.lanes, lane);
            block.put(&mut scan.inner_gaps, inner_gap);
            block.put(&mut scan.outer_gaps, outer_gap);
            block.put(&mut scan.last_inner_gaps, last_inner_gap);
            block.put(&mut scan.visible, visible & !block.own_bits());
            block.put(&mut scan.close_ahead, close_ahead);
            inside |= block.members(inner_gap.simd_lt(side_width));
            outside |= block.members(outer_gap.simd_lt(side_width));
            close_ahead.simd_ne(0)
        });
        (scan.blocked_inside, scan.blocked_outside) = (inside & self.field, outside & self.field);
        self.find_front_blockers(followers);
    }

    /// The cone is as wide at its far end however far that is.
    pub fn set_vision(&mut self, runner: usize, vision: Metres) {
        self.vision[runner] = along(vision);
        self.sight_widening[runner] = narrow(S::ZONES.sight_widening / vision.max(Metres::ONE), 16);
    }

    /// For each runner, the others who are at most this far from her.
    #[inline(always)]
    pub fn neighbours<V: Simd>(&self, simd: V, length: Metres, width: Widths) -> Column {
        let (mut neighbours, length, width) = (Column::default(), along(length), across(width));
        for_blocks!(simd, self.field, |block| {
            let (distance, lane, mut found) =
                (block.get(&self.distances), block.get(&self.lanes), block.all(0));
            for other in 0..self.field_size() {
                let near = block.within(distance - self.distances[other], -length, length)
                    & block.within(lane - self.lanes[other], -width, width);
                found = near.select(found | 1 << other, found);
            }
            block.put(&mut neighbours, found & !block.own_bits());
            found.simd_ne(0)
        });
        neighbours
    }
}
