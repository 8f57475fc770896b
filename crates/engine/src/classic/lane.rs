//! Saving ground on the rail, and finding a way round.

use fearless_simd::prelude::*;

use super::character::tries_kept;
use super::{ClassicPlan, ClassicRace, THINK_EVERY, Thoroughbred};
use crate::States;
use crate::traffic::columns::{across, for_blocks};
use crate::traffic::{Routes, RunnerSet, Size};
use crate::units::{Fixed, Metres, MetresPerSecond};

/// Widths a second.
pub const SPEED: Fixed = fx!(0.075);
/// How often a jockey who wants to pass tries to, at each look, on a straight.
const TRY_CHANCE: Fixed = fx!(0.6);
/// Before its finishing run a horse sits behind another unless that costs it this much.
const PATIENCE: MetresPerSecond = fx!(0.15);
/// Horses keep straight for the first strides.
const STRAIGHT_START: Metres = fx!(40);

impl ClassicRace {
    #[inline(always)]
    pub(super) fn choose_lanes<V: Simd>(&mut self, simd: V, plan: &ClassicPlan) {
        let traffic = &mut self.traffic;
        traffic.update_targets(simd, [&{ traffic.paces }, &{ traffic.target_paces }]);
        let mut passing = RunnerSet::default();
        for runner in for_blocks!(simd, traffic.field, |block| traffic.needs_new_lane(block)) {
            let (horse, distance) = (&mut self.horses[runner], traffic.distance(runner));
            if distance < STRAIGHT_START {
                continue;
            }
            let is_held_up =
                traffic.front_blocker(runner).is_some() && horse.target.total() > horse.speed + PATIENCE;
            if traffic.targets.chasers.contains(runner) && (horse.is(States::SPURT) || is_held_up) {
                let chance = TRY_CHANCE * tries_kept(&traffic[runner].stretch);
                if !horse.lane_dice.passes(self.tick / THINK_EVERY, chance) {
                    continue;
                }
                passing.insert(runner);
            } else if plan.course.distance() - distance > plan.character.home_straight
                && !traffic.scan.blocked_inside.contains(runner)
            {
                traffic.sideways.targets[runner] =
                    (traffic.lanes[runner] - across(Thoroughbred::LANE)).max(0);
            }
            traffic.sideways.must_choose.remove(runner);
        }
        if passing.is_empty() {
            return;
        }
        for_blocks!(simd, traffic.field, |block| {
            let passes = block.flags(passing);
            let lanes = traffic.overtaking_lanes(block, passing, &Routes::default());
            let targets = passes.select(lanes, block.get(&traffic.sideways.targets));
            block.put(&mut traffic.sideways.targets, targets);
            passes
        });
    }
}
