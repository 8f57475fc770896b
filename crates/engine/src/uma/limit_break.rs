//! What reaching top spurt speed unlocks in the Japanese era: the stamina limit break, and the
//! full-throttle spurt that a few skills wait for.

use super::racer::{Racer, StartRoll};
use super::{Plan, stats};
use crate::States;
use crate::maths::{sqrt, tier};
use crate::units::Metres;

impl Racer {
    pub fn may_reach_top_speed(&self) -> bool {
        self.is(States::SPURT) && !self.spurt.reached_top_speed
    }

    pub fn reach_top_speed(&mut self, plan: &Plan, distance: Metres) {
        if !self.may_reach_top_speed()
            || self.speed < self.spurt.speed
            || self.spurt.speed < self.top_spurt_speed(plan)
        {
            return;
        }
        self.spurt.reached_top_speed = true;
        let build = &plan.builds[self.stall.entry];
        let overflowing = build.adjusted.speed + self.modifiers.stats.speed > stats::MAX;
        self.spurt.full_throttle_from = overflowing.then_some(distance);

        let excess = build.unhalved.stamina + self.modifiers.stats.stamina - stats::OVERCAP;
        let by_distance =
            tier(plan.course.distance(), &table![2101, 2201, 2401, 2601], &table![0, 0.5, 1, 1.5, 1.8]);
        let [low, high] = match self.roll(StartRoll::LimitBreakRow) {
            row if row < fx!(0.5) => table![0.98, 1],
            row if row < fx!(0.8) => table![0.95, 0.98],
            _ => table![1, 1.02],
        };
        let luck = self.roll(StartRoll::LimitBreakFactor).lerp(low, high);
        self.limit_break = sqrt(excess) * fx!(0.0085) * by_distance * luck;
        self.set(States::LIMIT_BREAK, self.limit_break > 0);
    }
}
