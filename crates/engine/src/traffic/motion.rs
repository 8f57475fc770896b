//! Moving across the track, following its stretches, and crossing the line.

use fearless_simd::prelude::*;

use super::blocking::ON_THE_RAIL;
use super::columns::{Block, Column, Flags, across, for_blocks, metres, pace};
use super::{RunnerSet, Size, Traffic, lanes};
use crate::terrain::Stretch;
use crate::units::{Fixed, Seconds, Tick, Widths};

/// Widths a second.
const MAX_LANE_SPEED: Fixed = fx!(0.6);

/// How each runner is moving across the track.
#[derive(Clone, Default)]
pub struct Sideways {
    pub targets: Column,
    pub widest: Column,
    /// In 2^-24 widths a tick: what her speed tends towards, and what skills add to it.
    pub top_paces: Column,
    pub bonuses: Column,
    /// In either direction.
    paces: Column,
    /// The last tick's move; outward is positive.
    pub steps: Column,
    /// The last move that was not nothing.
    pub headings: Column,
    /// For how many ticks she has moved that way.
    pub moving_ticks: Column,
    /// Those who choose a lane on their next turn, wherever they are.
    pub must_choose: RunnerSet,
}

impl Sideways {
    pub(super) fn within(widest_lane: Widths) -> Self {
        Self { widest: Column::filled(across(widest_lane)), ..Self::default() }
    }
}

impl<S: Size> Traffic<S> {
    /// Moves her on to the stretch that she has reached. Returns whether more than its bend is new.
    #[inline(always)]
    pub fn follow(&mut self, runner: usize, stretches: &[Stretch]) -> bool {
        if self.distances[runner] < self.stretch_ends[runner] {
            return false;
        }
        let (distance, body) = (self.distances[runner], &mut self.bodies[runner]);
        let mut is_new = false;
        while distance >= body.stretch.end {
            body.stretch_index += 1;
            body.stretch = stretches[body.stretch_index];
            is_new |= !body.stretch.only_bends;
        }
        self.stretch_ends[runner] = body.stretch.end;
        if is_new {
            self.sideways.widest[runner] = across(body.stretch.widest_lane);
            self.sideways.targets[runner] = self.sideways.targets[runner].min(self.sideways.widest[runner]);
        }
        is_new
    }

    /// Who can move in, and who can move out.
    #[inline(always)]
    pub fn free_sides<V: Simd>(&self, block: Block<V>) -> [Flags<V>; 2] {
        let lane = block.get(&self.lanes);
        [
            lane.simd_gt(ON_THE_RAIL) & !block.flags(self.scan.blocked_inside),
            lane.simd_lt(block.get(&self.sideways.widest)) & !block.flags(self.scan.blocked_outside),
        ]
    }

    /// She picks a lane again when she is nearly in the last one, is kept from it, or was told to.
    #[inline(always)]
    pub fn needs_new_lane<V: Simd>(&self, block: Block<V>) -> Flags<V> {
        let to_go = block.get(&self.sideways.targets) - block.get(&self.lanes);
        let [free_inside, free_outside] = self.free_sides(block);
        to_go.abs().simd_lt(across(lanes!(S, 0.5)))
            | to_go.simd_lt(0) & !free_inside
            | to_go.simd_gt(0) & !free_outside
            | block.flags(self.sideways.must_choose)
    }

    /// One tick's move towards each target lane.
    #[inline(always)]
    pub fn change_lanes<V: Simd>(&mut self, simd: V) {
        let change = const { pace::<S>(S::LANE_ACCELERATION.strict_mul(S::TICK)) };
        for_blocks!(simd, self.field, |block| {
            let [free_inside, free_outside] = self.free_sides(block);
            let (sideways, lane) = (&mut self.sideways, block.get(&self.lanes));
            let to_go = block.get(&sideways.targets) - lane;
            let (inward, outward, there) = (to_go.simd_lt(0), to_go.simd_gt(0), to_go.simd_eq(0));
            let moves = inward & free_inside | outward & free_outside;

            // Lane speed builds up even while the way is blocked.
            let old_pace = block.get(&sideways.paces);
            let new_pace = block.get(&sideways.top_paces).min(old_pace + change).max(old_pace - change);
            let most = const { pace::<S>(MAX_LANE_SPEED) };
            let stride = ((new_pace + block.get(&sideways.bonuses)).max(0).min(most) + 8) >> 4;
            let inward_stride = stride + ((stride * (lane >> 8)) >> 12);
            let step = block.only(moves, to_go.min(stride).max(block.all(0) - inward_stride));
            let lands = step.simd_eq(to_go);
            block.put(&mut sideways.paces, there.select(old_pace, block.only(!lands, new_pace)));
            block.put(&mut sideways.steps, step);
            block.put(&mut self.lanes, lane + step);

            let (heading, ticks) = (block.get(&sideways.headings), block.get(&sideways.moving_ticks));
            let keeps_on = moves & (heading ^ step).simd_ge(0);
            block.put(&mut sideways.moving_ticks, block.only(!there, keeps_on.select(ticks + 1, ticks)));
            block.put(&mut sideways.headings, moves.select(step, heading));
            moves
        });
    }

    /// Times a runner whose last move, over the last `seconds` of this tick, took her past the line.
    pub fn finish(&mut self, runner: usize, tick: Tick, seconds: Seconds) {
        let past = metres(self.distances[runner] - self.finish_line);
        let overshoot = past.checked_div(metres(self.gains[runner])).unwrap_or_default().min(Fixed::ONE);
        self.bodies[runner].finish_time = Some(S::TICK * i64::from(tick) - seconds * overshoot);
        self.bodies[runner].finish_speed = self.speed(runner);
        self.finished.insert(runner);
    }
}
