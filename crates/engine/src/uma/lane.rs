//! Choosing a target lane, in normal, overtake or fixed mode, and the speed of moving to it.

use fearless_simd::prelude::*;

use super::{Uma, UmaPlan, UmaRace, in_column, ticks};
use crate::luck::Purpose;
use crate::traffic::columns::{Across, Block, Column, Values, across, for_blocks, pace};
use crate::traffic::{Routes, RunnerSet, lanes};
use crate::units::Widths;
use crate::{KeepMode, LaneMode, Phase, States};

/// How long overtake mode outlasts its targets.
const LINGER: i32 = ticks(fx!(1.5)) as i32;
const PACE_DOWN_LANE: Across = across(fx!(0.18));
/// The furthest that she aims at once, in normal and fixed mode.
const STEP: Across = across(fx!(0.05));
/// Mid-race she moves away from a runner this near inside her, until they are `ELBOW_ROOM` apart.
const TOO_NEAR: Across = across(lanes!(Uma, 1.75));
const ELBOW_ROOM: Across = across(lanes!(Uma, 2));
/// In a column of lanes.
const NO_LANE: Across = -1;

#[derive(Clone, Default)]
pub struct Steering {
    /// Those who have left the gate, on a course where lanes are chosen.
    pub under_way: RunnerSet,
    /// Those who are too near the move-lane point to overtake.
    settling: RunnerSet,
    /// Those whose lane a skill fixes.
    fixed: RunnerSet,
    /// Those on the final corner who have not drawn an extra lane yet.
    need_extra_lane: RunnerSet,
    /// Those whose targets are gone, and when each then leaves overtake mode.
    lingering: RunnerSet,
    lingers_until: Column,
    /// The mode of each runner's last choice, if it was not the normal one.
    chose_to_overtake: RunnerSet,
    chose_fixed_lane: RunnerSet,

    routes: Routes,
    fixed_lanes: Column,
    /// Her extra lane or, before she has one, her fixed lane.
    wider_lanes: Column,
    // What normal mode asks of each runner as things stand.
    set_lanes: Column,
    extra_lanes: Column,
    steps_in: Column,
    too_near: Column,
    /// Her top lane pace, and what it gains for each width from the rail and each 256 places back.
    lane_paces: Column,
    paces_by_lane: Column,
    paces_by_place: Column,
}

impl Steering {
    pub fn mode(&self, runner: usize) -> LaneMode {
        match (self.chose_to_overtake.contains(runner), self.chose_fixed_lane.contains(runner)) {
            (true, _) => LaneMode::Overtake,
            (_, true) => LaneMode::Fixed,
            _ => LaneMode::Normal,
        }
    }
}

impl UmaRace {
    pub(super) fn refresh_steering(&mut self, plan: &UmaPlan, runner: usize) {
        let (racer, steering, stretch) =
            (&self.racers[runner], &mut self.steering, &self.traffic[runner].stretch);
        steering.settling.set(runner, stretch.settling);
        steering.fixed.set(runner, racer.modifiers.fixed_lane.is_some());
        steering.need_extra_lane.set(runner, stretch.final_corner && racer.extra_lane.is_none());
        steering.fixed_lanes[runner] = racer.modifiers.fixed_lane.map_or(NO_LANE, across);
        steering.wider_lanes[runner] = racer.extra_lane.map_or(steering.fixed_lanes[runner], across);
        steering.routes.inward_weights[runner] =
            [10_000, 100, 115, 115][racer.phase as usize] * Routes::EVEN / 100;
        steering.routes.seek_rail.set(runner, racer.phase <= Phase::Mid);
        let Steering { set_lanes, extra_lanes, steps_in, too_near, .. } = steering;
        [set_lanes[runner], extra_lanes[runner], steps_in[runner], too_near[runner]] =
            match (racer.extra_lane, racer.phase) {
                _ if racer.is(States::OUT_OF_HP) => [NO_LANE, NO_LANE, 0, 0],
                _ if racer.keep.mode == KeepMode::PaceDown => [PACE_DOWN_LANE, NO_LANE, 0, 0],
                (Some(extra), _) => [NO_LANE, across(extra), 0, 0],
                (None, Phase::Early) => [NO_LANE, NO_LANE, STEP, 0],
                (None, Phase::Mid) => [NO_LANE, NO_LANE, STEP, TOO_NEAR],
                (None, Phase::Late | Phase::Last) => [NO_LANE, NO_LANE, 0, 0],
            };

        let speed = fx!(0.006) + fx!(0.00002) * racer.stats.power;
        steering.lane_paces[runner] = pace::<Uma>(speed);
        (steering.paces_by_lane[runner], steering.paces_by_place[runner]) = if racer.phase >= Phase::Late {
            (0, pace::<Uma>(speed * fx!(2.56)))
        } else if stretch.before_lane_point {
            (pace::<Uma>(speed * plan.per_widest_lane * fx!(0.05)), 0)
        } else {
            (0, 0)
        };
        self.traffic.sideways.bonuses[runner] = pace::<Uma>(racer.modifiers.lane_speed);
    }

    #[inline(always)]
    pub(super) fn steer<V: Simd>(&mut self, simd: V, plan: &UmaPlan) {
        let were_chasing = self.traffic.targets.chasers;
        self.traffic.update_targets(simd, [&self.strides.next.paces, &self.strides.next.targets]);
        let chasers = self.traffic.targets.chasers;
        self.linger(simd, were_chasing - chasers);

        let traffic = &self.traffic;
        let choosers = for_blocks!(simd, traffic.field, |block| traffic.needs_new_lane(block));
        let choosers = (choosers | chasers) & self.steering.under_way;
        self.traffic.sideways.must_choose = RunnerSet::default();
        for runner in choosers & self.steering.need_extra_lane {
            self.draw_extra_lane(plan, runner);
        }
        let steering = &mut self.steering;
        let overtaking = choosers & ((chasers | steering.lingering) - steering.settling);
        let fixed = (choosers & steering.fixed) - overtaking;
        steering.chose_to_overtake = (steering.chose_to_overtake - choosers) | overtaking;
        steering.chose_fixed_lane = (steering.chose_fixed_lane - choosers) | fixed;

        for_blocks!(simd, self.traffic.field, |block| {
            let mut targets = block
                .flags(choosers)
                .select(self.normal_lanes(block), block.get(&self.traffic.sideways.targets));
            if !block.among(overtaking).is_empty() {
                targets = block.flags(overtaking).select(self.overtaking_lanes(block, overtaking), targets);
            }
            if !block.among(fixed).is_empty() {
                targets = block.flags(fixed).select(self.fixed_lanes(block), targets);
            }
            let top_paces = self.top_lane_paces(block);
            block.put(&mut self.traffic.sideways.targets, targets);
            block.put(&mut self.traffic.sideways.top_paces, top_paces);
            block.flags(choosers)
        });
        self.traffic.change_lanes(simd);
    }

    /// Starts the timer of those who have `just_lost` their targets, and runs the others'.
    #[inline(always)]
    fn linger<V: Simd>(&mut self, simd: V, just_lost: RunnerSet) {
        let (steering, tick) = (&mut self.steering, in_column(self.tick));
        steering.lingering = (steering.lingering | just_lost) - self.traffic.targets.chasers;
        let run_out = for_blocks!(simd, self.traffic.field, |block| {
            let until = block
                .flags(just_lost)
                .select(block.all(tick + LINGER - 1), block.get(&steering.lingers_until));
            block.put(&mut steering.lingers_until, until);
            until.simd_le(tick)
        });
        self.traffic.sideways.must_choose |= run_out & steering.lingering;
        steering.lingering = steering.lingering - run_out;
    }

    #[inline(never)]
    fn draw_extra_lane(&mut self, plan: &UmaPlan, runner: usize) {
        let racer = &mut self.racers[runner];
        let fan = (self.traffic.lane(runner) * 10).min(Widths::ONE) / 2;
        let lane = fan + self.luck.roll(racer.occasion(Purpose::ExtraLane, 0)) * fx!(0.1);
        racer.extra_lane = Some(lane.min(self.traffic[runner].stretch.widest_lane));
        self.refresh_steering(plan, runner);
    }

    #[inline(always)]
    fn top_lane_paces<V: Simd>(&self, block: Block<V>) -> Values<V> {
        let (steering, traffic) = (&self.steering, &self.traffic);
        block.get(&steering.lane_paces)
            + (((block.get(&traffic.lanes) >> 8) * block.get(&steering.paces_by_lane)) >> 12)
            + (((block.get(&traffic.places) - 1) * block.get(&steering.paces_by_place)) >> 8)
    }

    #[inline(always)]
    fn normal_lanes<V: Simd>(&self, block: Block<V>) -> Values<V> {
        let (steering, traffic) = (&self.steering, &self.traffic);
        let (lane, [free_inside, free_outside]) = (block.get(&traffic.lanes), traffic.free_sides(block));
        let (set_lane, inner_gap) =
            (block.get(&steering.set_lanes), block.get(&traffic.scan.last_inner_gaps));
        let fanning_out = block.only(free_outside, (block.get(&steering.extra_lanes) - lane).max(0));
        let moving_in = block.only(free_inside, block.get(&steering.steps_in));
        let giving_way =
            block.only(inner_gap.simd_lt(block.get(&steering.too_near)), block.all(ELBOW_ROOM) - inner_gap);
        let target = lane + (fanning_out + giving_way).min(STEP) - moving_in;
        set_lane.simd_eq(NO_LANE).select(target, set_lane).max(0).min(block.get(&traffic.sideways.widest))
    }

    /// Unless she is moving in, she takes her extra or fixed lane instead if that is further out and within reach.
    #[inline(always)]
    fn overtaking_lanes<V: Simd>(&self, block: Block<V>, choosers: RunnerSet) -> Values<V> {
        let (traffic, wider) = (&self.traffic, block.get(&self.steering.wider_lanes));
        let lanes = traffic.overtaking_lanes(block, choosers, &self.steering.routes);
        let goes_wide = lanes.simd_ge(block.get(&traffic.lanes)) & wider.simd_le(traffic.room(block)[1]);
        goes_wide.select(lanes.max(wider), lanes)
    }

    #[inline(always)]
    fn fixed_lanes<V: Simd>(&self, block: Block<V>) -> Values<V> {
        let (lane, [innermost, outermost]) = (block.get(&self.traffic.lanes), self.traffic.room(block));
        block.get(&self.steering.fixed_lanes).clamp(lane - STEP, lane + STEP).clamp(innermost, outermost)
    }
}
