//! What reaching top spurt speed unlocks in the Japanese era: the stamina limit break, and the
//! full-throttle spurt that a few skills wait for.

use super::racer::{Racer, StartRoll};
use super::{Uma, UmaPlan, UmaRace, stats};
use crate::States;
use crate::maths::{sqrt, tier};
use crate::traffic::columns::pace;

impl Racer {
    pub fn may_reach_top_speed(&self, plan: &UmaPlan) -> bool {
        self.is(States::SPURT)
            && !self.spurt.reached_top_speed
            && self.spurt.speed >= self.top_spurt_speed(plan)
    }
}

impl UmaRace {
    pub(super) fn reach_top_speed(&mut self, plan: &UmaPlan, runner: usize) {
        let racer = &mut self.racers[runner];
        if self.strides.own_paces[runner] < pace::<Uma>(racer.spurt.speed) || !racer.may_reach_top_speed(plan)
        {
            return;
        }
        racer.spurt.reached_top_speed = true;
        let build = &plan.builds[racer.stall.entry];
        let overflowing = build.adjusted.speed + racer.modifiers.stats.speed > stats::MAX;
        (racer.spurt.full_throttle_from, racer.stale) =
            (overflowing.then_some(self.traffic.distance(runner)), true);

        let excess = build.unhalved.stamina + racer.modifiers.stats.stamina - stats::OVERCAP;
        let by_distance =
            tier(plan.course.distance(), &table![2101, 2201, 2401, 2601], &table![0, 0.5, 1, 1.5, 1.8]);
        let [low, high] = match self.luck.roll(StartRoll::LimitBreakRow.of(racer.stall.gate)) {
            row if row < fx!(0.5) => table![0.98, 1],
            row if row < fx!(0.8) => table![0.95, 0.98],
            _ => table![1, 1.02],
        };
        let luck = self.luck.roll(StartRoll::LimitBreakFactor.of(racer.stall.gate)).lerp(low, high);
        racer.limit_break = sqrt(excess) * fx!(0.0085) * by_distance * luck;
        racer.set(States::LIMIT_BREAK, racer.limit_break > 0);
    }
}
