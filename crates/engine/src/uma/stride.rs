//! A tick's speed, HP and distance, for the whole field at once.
//!
//! Strides are planned first and taken later, so that a runner can read where those in earlier gates will be.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::hp::BASE_EFFORT;
use super::speed::{HIGHEST_SPEED, LOWEST_TARGET};
use super::{TICK, Uma, UmaPlan, UmaRace, start};
use crate::traffic::columns::{
    Along, Block, Column, Pace, Values, across, along, for_blocks, narrow, pace, speed_of, widen,
};
use crate::traffic::{FURTHEST, RunnerSet};
use crate::units::{Fixed, Hp, Metres, MetresPerSecond, MetresPerSecondSquared, Seconds, Widths};
use crate::{Phase, SpeedTerm, States, TargetSpeed};

/// From this far out, she hurries in the early race while she is kept from the rail.
const FORCE_IN_LANE: Widths = fx!(0.12);
/// How a finisher runs on.
const RUN_ON_MINIMUM: MetresPerSecond = fx!(5);
const RUN_ON_ACCELERATION: MetresPerSecondSquared = fx!(1);
const RUN_ON_DECELERATION: MetresPerSecondSquared = fx!(4);
const HIGHEST_PACE: Pace = pace::<Uma>(HIGHEST_SPEED);
pub const LONGEST_STRIDE: Along = (HIGHEST_PACE >> 8) + 1;
/// Bits after the point.
const HP_BITS: u32 = 16;
const SHARE_BITS: u32 = 12;

/// Where this tick's strides will leave everyone.
#[derive(Clone, Default)]
pub struct Next {
    pub distances: Column,
    /// Over the ground, and what that tends towards.
    pub paces: Column,
    pub targets: Column,
    own_paces: Column,
    ground_lost: Column,
    forcing_in: RunnerSet,
    moving_lane: RunnerSet,
}

/// All are paces unless they say otherwise.
#[derive(Clone, Default)]
pub struct Strides {
    /// What she has accelerated to, before current-speed skills.
    pub own_paces: Column,
    hp: Column,
    pub next: Next,
    /// Those for whom `next` is out of date.
    pub unplanned: RunnerSet,
    /// Those whose `caps` and `floors` are a blocker's doing.
    pub capped: RunnerSet,
    /// Those who crossed the line or ran out of HP in the last stride.
    pub stopped: RunnerSet,

    /// Her target without its two lane terms, those terms while they apply, and the bounds on their sum.
    steady_targets: Column,
    force_in: Column,
    move_lane: Column,
    lowest_targets: Column,
    highest_targets: Column,
    /// The most that one tick can add to her pace, and take from it.
    gains: Column,
    losses: Column,
    floors: Column,
    ceilings: Column,
    caps: Column,
    bonuses: Column,
    /// HP for each squared pace of effort, in 2^-11.
    drains: Column,
    least_efforts: Column,
    /// How much of the tick she runs for.
    shares: Column,
    /// [`Stretch::widening`](crate::terrain::Stretch::widening), in 2^-14.
    widenings: Column,
}

impl Strides {
    pub fn new() -> Self {
        Self {
            own_paces: Column::filled(pace::<Uma>(start::SPEED)),
            hp: Column::filled(narrow(Hp::ONE, HP_BITS)),
            caps: Column::filled(HIGHEST_PACE),
            ..Self::default()
        }
    }

    pub fn hp(&self, runner: usize) -> Hp {
        widen(self.hp[runner], HP_BITS)
    }

    pub fn set_hp(&mut self, runner: usize, hp: Hp) {
        self.hp[runner] = narrow(hp, HP_BITS);
    }

    pub fn set_moving_time(&mut self, runner: usize, time: Seconds) {
        self.shares[runner] = narrow(time * const { Fixed::ONE.strict_div(TICK) }, SHARE_BITS);
        self.unplanned.insert(runner);
    }

    pub fn set_widening(&mut self, runner: usize, widening: Fixed) {
        self.widenings[runner] = narrow(widening.clamp(fx!(-1), fx!(1)), 14);
        self.unplanned.insert(runner);
    }

    /// Changes her own speed at once, as when she keeps that of an expiring skill, to lose by deceleration.
    pub fn add_speed(&mut self, runner: usize, speed: MetresPerSecond) {
        let sum = self.own_paces[runner] + pace::<Uma>(speed);
        self.own_paces[runner] = sum.clamp(pace::<Uma>(start::SPEED), HIGHEST_PACE);
    }

    /// What current-speed skills added to her last stride.
    pub fn speed_bonus(&self, runner: usize) -> MetresPerSecond {
        speed_of::<Uma>(self.next.paces[runner] - self.next.own_paces[runner])
    }

    pub fn speed_cap(&self, runner: usize) -> Option<MetresPerSecond> {
        self.capped.contains(runner).then(|| speed_of::<Uma>(self.caps[runner].max(self.floors[runner])))
    }
}

impl UmaRace {
    pub(super) fn refresh_stride(&mut self, plan: &UmaPlan, runner: usize) {
        let (racer, strides) = (&mut self.racers[runner], &mut self.strides);
        let pace_if = |applies: bool, speed| if applies { pace::<Uma>(speed) } else { 0 };
        let [gain, loss] = if self.traffic.finished.contains(runner) {
            strides.drains[runner] = 0;
            [RUN_ON_ACCELERATION, RUN_ON_DECELERATION]
        } else {
            racer.sum_target(plan, &self.traffic[runner].stretch);
            strides.steady_targets[runner] = pace::<Uma>(racer.target.total());
            strides.force_in[runner] =
                pace_if(racer.phase == Phase::Early && !plan.has_fixed_lanes, racer.force_in);
            strides.move_lane[runner] = pace_if(racer.modifiers.lane_speed != 0, racer.speeds.move_lane);
            [strides.lowest_targets[runner], strides.highest_targets[runner]] = if racer.is(States::OUT_OF_HP)
            {
                [pace::<Uma>(racer.speeds.minimum); 2]
            } else {
                [pace::<Uma>(LOWEST_TARGET), HIGHEST_PACE]
            };
            let drain = racer.drain_factor(plan) * const { Fixed::ONE.strict_div(TICK) };
            strides.drains[runner] = if racer.is(States::OUT_OF_HP) { 0 } else { narrow(drain, 11) };
            [racer.acceleration(), racer.deceleration(plan.field.era)]
        };
        strides.gains[runner] = pace::<Uma>(gain * TICK);
        strides.losses[runner] = pace::<Uma>(loss * TICK);
        strides.bonuses[runner] = pace::<Uma>(racer.modifiers.current_speed);
        // The start dash costs what the base speed would.
        (strides.ceilings[runner], strides.least_efforts[runner]) = if racer.is(States::START_DASH) {
            (pace::<Uma>(plan.base_speed * start::DASH_END), pace::<Uma>(BASE_EFFORT))
        } else {
            (HIGHEST_PACE, 0)
        };
        self.strides.floors[runner] = self.minimum_pace(runner);
        self.strides.unplanned.insert(runner);
    }

    fn minimum_pace(&self, runner: usize) -> Pace {
        pace::<Uma>(match &self.racers[runner] {
            _ if self.traffic.finished.contains(runner) => RUN_ON_MINIMUM,
            racer if racer.is(States::START_DASH) => start::SPEED,
            racer => racer.speeds.minimum,
        })
    }

    /// Caps her by the runner in front, or frees her if there is none.
    pub(super) fn hold_behind_blocker(&mut self, runner: usize) {
        let (mut cap, mut floor) = (HIGHEST_PACE, self.minimum_pace(runner));
        let blocker = self.traffic.front_blocker(runner);
        if let Some(blocker) = blocker {
            let has_moved = self.has_moved(blocker, runner);
            let paces = if has_moved { &self.strides.next.paces } else { &self.traffic.paces };
            cap = self.traffic.pace_cap(runner, blocker, paces[blocker]);
            floor = floor.min(self.minimum_pace(blocker));
        }
        (self.strides.caps[runner], self.strides.floors[runner]) = (cap, floor);
        self.strides.capped.set(runner, blocker.is_some());
        self.strides.unplanned.insert(runner);
    }

    /// Whether `other` takes her turn before `runner`. If so, her stride is planned.
    #[inline(always)]
    fn has_moved(&mut self, other: usize, runner: usize) -> bool {
        if other < runner && self.strides.unplanned.contains(other) {
            self.plan_strides();
        }
        other < runner
    }

    #[inline(always)]
    pub(super) fn distance_seen_by(&mut self, runner: usize, other: usize) -> Along {
        let has_moved = self.has_moved(other, runner);
        if has_moved { self.strides.next.distances[other] } else { self.traffic.distances[other] }
    }

    #[inline(never)]
    pub(super) fn plan_strides(&mut self) {
        dispatch!(self.traffic.level, simd => self.plan_strides_with(simd));
    }

    #[inline(always)]
    pub(super) fn plan_strides_with<V: Simd>(&mut self, simd: V) {
        if std::mem::take(&mut self.strides.unplanned).is_empty() {
            return;
        }
        [self.strides.next.forcing_in, self.strides.next.moving_lane] = [RunnerSet::default(); 2];
        for_blocks!(simd, self.traffic.field, |block| {
            let in_gate = block.get(&self.strides.shares).simd_eq(0);
            let target = self.plan_target(block);
            let strides = &mut self.strides;
            let (before, floor) = (block.get(&strides.own_paces), block.get(&strides.floors));
            let (cap, bonus) = (block.get(&strides.caps), block.get(&strides.bonuses));
            let own = target.min(before + block.get(&strides.gains)).max(before - block.get(&strides.losses));
            let own = in_gate.select(before, own.min(block.get(&strides.ceilings)).min(cap).max(floor));
            let over_ground = (own + bonus).min(cap).max(floor);

            let run = (block.shift(over_ground, 8) * block.get(&strides.shares)) >> SHARE_BITS;
            let lost = self.ground_lost(block, run);

            let next = &mut self.strides.next;
            block.put(&mut next.own_paces, own);
            block.put(&mut next.paces, over_ground);
            block.put(&mut next.targets, target + bonus);
            block.put(&mut next.ground_lost, lost);
            block.put(&mut next.distances, (block.get(&self.traffic.distances) + run - lost).min(FURTHEST));
            in_gate
        });
    }

    /// Adds the two terms that can change on any tick.
    #[inline(always)]
    fn plan_target<V: Simd>(&mut self, block: Block<V>) -> Values<V> {
        let (traffic, strides) = (&self.traffic, &mut self.strides);
        let forcing_in = block.get(&traffic.lanes).simd_ge(across(FORCE_IN_LANE))
            & block.flags(traffic.scan.blocked_inside);
        let moving_lane = block.get(&traffic.sideways.steps).simd_ne(0);
        strides.next.forcing_in |= block.members(forcing_in);
        strides.next.moving_lane |= block.members(moving_lane);
        let sum = block.get(&strides.steady_targets)
            + block.only(forcing_in, block.get(&strides.force_in))
            + block.only(moving_lane, block.get(&strides.move_lane));
        sum.max(block.get(&strides.lowest_targets)).min(block.get(&strides.highest_targets))
    }

    /// The game shortens a run `m` to `m × m / w`, where `w` is the ground that her last move covered, if that is
    /// more. A shortened step makes the next one free, so on a bend she pays half of what geometry would charge.
    #[inline(always)]
    fn ground_lost<V: Simd>(&self, block: Block<V>, run: Values<V>) -> Values<V> {
        /// A stride, which stands for `w` in the two second-order terms, so that nothing is divided.
        const STRIDE: Metres = fx!(1.4);
        const PER_STRIDE: i32 = narrow(Fixed::ONE.strict_div(STRIDE), 8);
        const WIDTH: Metres = crate::units::COURSE_WIDTH;
        const SIDESTEP: i32 = narrow(WIDTH.strict_mul(WIDTH).strict_div(STRIDE.strict_mul_int(2)), 0);

        let traffic = &self.traffic;
        let (gain, sidestep) = (block.get(&traffic.gains), block.get(&traffic.sideways.steps) >> 6);
        let wider =
            (((block.get(&traffic.lanes) >> 6) * block.get(&self.strides.widenings)) >> 14).min(1 << 14);
        let covered = gain + (((gain >> 2) * wider) >> 12) + ((sidestep * sidestep * SIDESTEP) >> 12);
        let excess = (covered - run).max(0).min(along(STRIDE) / 2);
        let squared = ((excess >> 2) * (excess >> 2)) >> 12;
        (excess - ((squared * PER_STRIDE) >> 8)).min(run >> 1)
    }

    #[inline(always)]
    pub(super) fn take_strides<V: Simd>(&mut self, simd: V, plan: &UmaPlan) {
        let (traffic, strides) = (&mut self.traffic, &mut self.strides);
        strides.stopped = for_blocks!(simd, traffic.field, |block| {
            let (next, distance) = (&strides.next, block.get(&strides.next.distances));
            let lost = block.get(&traffic.ground_lost) + block.get(&next.ground_lost);
            block.put(&mut traffic.ground_lost, lost);
            block.put(&mut traffic.gains, distance - block.get(&traffic.distances));
            block.put(&mut traffic.distances, distance);
            block.put(&mut traffic.paces, block.get(&next.paces));
            block.put(&mut traffic.target_paces, block.get(&next.targets));
            let (own, drain) = (block.get(&next.own_paces), block.get(&strides.drains));
            let effort = block.shift((own - plan.effortless_pace).max(block.get(&strides.least_efforts)), 11);
            let cost = block.shift(block.shift(effort * drain, 13) * effort, 8);
            let hp =
                (block.get(&strides.hp) - block.only(block.get(&strides.shares).simd_ne(0), cost)).max(0);
            block.put(&mut strides.own_paces, own);
            block.put(&mut strides.hp, hp);
            distance.simd_ge(traffic.finish_line) | hp.simd_eq(0) & drain.simd_gt(0)
        });
    }

    #[inline(always)]
    pub(super) fn note_stops(&mut self) {
        for runner in self.strides.stopped - self.traffic.finished {
            if self.strides.hp[runner] == 0 {
                self.run_out_of_hp(runner);
            }
            if self.traffic.distances[runner] >= self.traffic.finish_line {
                self.traffic.finish(runner, self.tick, TICK);
                // She keeps her last target speed.
                let last = self.strides.next.targets[runner] - self.strides.bonuses[runner];
                (self.strides.lowest_targets[runner], self.strides.highest_targets[runner]) = (last, last);
                self.racer_mut(runner).stale = true;
            }
        }
    }

    /// The target of her last stride, term by term.
    pub(super) fn target_terms(&self, runner: usize) -> TargetSpeed {
        let (racer, strides) = (&self.racers[runner], &self.strides);
        let mut sum = racer.target.clone();
        let lane_terms = [
            (SpeedTerm::ForceIn, strides.next.forcing_in, &strides.force_in),
            (SpeedTerm::MoveLane, strides.next.moving_lane, &strides.move_lane),
        ];
        for (term, _, paces) in lane_terms.into_iter().filter(|term| term.1.contains(runner)) {
            sum.set(term, speed_of::<Uma>(paces[runner]));
        }
        let reason = if racer.is(States::OUT_OF_HP) { SpeedTerm::Exhaustion } else { SpeedTerm::Bounds };
        sum.record(speed_of::<Uma>(strides.next.targets[runner] - strides.bonuses[runner]), reason)
    }
}
