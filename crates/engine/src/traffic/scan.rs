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
            // Read as unsigned, the nearest offset inward is the highest, and the nearest outward the lowest but for 0.
            let [mut highest, mut lowest] = [-CLEAR, CLEAR - 1].map(|start| block.all(start).cast_unsigned());
            let mut last_inner = block.all(-CLEAR);
            let [mut close_ahead, mut visible] = [block.all(0); 2];
            let (vision, sight_widening) = (block.get(&self.vision), block.get(&self.sight_widening));
            let mut bit = block.all(1);
            for other in 0..field_size {
                let ahead = block.all(self.distances[other]) - distance;
                let further_out = block.all(self.lanes[other]) - lane;
                let apart = further_out.abs();
                let beside = block.within(ahead, -side_length, side_length);
                let offset = block.only(beside, further_out);
                highest = highest.max(offset.cast_unsigned());
                lowest = lowest.min((offset - 1).cast_unsigned());
                last_inner = block.within(offset, 1 - side_width, -1).select(offset, last_inner);
                let in_box = block.within(ahead, 1, along(S::ZONES.front_length) - 1)
                    & apart.simd_lt(across(S::ZONES.front_width) + 1);
                close_ahead |= block.only(in_box, bit);
                let cone = (((ahead >> 4) * sight_widening) >> 8) + across(S::ZONES.sight_width);
                let seen = ahead.cast_unsigned().simd_le(vision.cast_unsigned()) & apart.simd_le(cone);
                visible |= block.only(seen, bit);
                bit += bit;
            }
            let inner_gap = -highest.cast_signed();
            let outer_gap = lowest.cast_signed() + 1;
            block.put(&mut scan.distances, distance);
            block.put(&mut scan.lanes, lane);
            block.put(&mut scan.inner_gaps, inner_gap);
            block.put(&mut scan.outer_gaps, outer_gap);
            block.put(&mut scan.last_inner_gaps, -last_inner);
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
            let mut bit = block.all(1);
            for other in 0..self.field_size() {
                let near = (distance - self.distances[other]).abs().simd_le(length)
                    & (lane - self.lanes[other]).abs().simd_le(width);
                found |= block.only(near, bit);
                bit += bit;
            }
            block.put(&mut neighbours, found & !block.own_bits());
            found.simd_ne(0)
        });
        neighbours
    }
}
