//! Planning the last spurt, and planning it again after a recovery.

use super::Plan;
use super::racer::Racer;
use crate::luck::Dice;
use crate::maths::pow;
use crate::units::{Fixed, Metres, MetresPerSecond, Seconds, StatPoints, Tick};
use crate::{Phase, States, Sum};

/// She budgets HP only up to this far before the line.
const UNPLANNED: Metres = fx!(60);
const SPEED_STEP: MetresPerSecond = fx!(0.1);
const START_STEP: Metres = fx!(30);
/// A spurt starts more than this far before the line.
const SHORTEST: Metres = fx!(100);
/// Occasions set aside for each plan's wit checks.
const ROLLS_PER_PLAN: u32 = 64;

pub fn guts_speed(guts: StatPoints) -> MetresPerSecond {
    pow(guts * 450, fx!(0.597)) / 10_000
}

#[derive(Clone)]
pub struct Spurt {
    pub speed: MetresPerSecond,
    /// `Metres::MAX` when she cannot afford one.
    start: Metres,
    pub started_at: Option<Metres>,
    plans_made: u32,
    needs_plan: bool,
    /// Top speed, from where the late race began.
    pub full: bool,
    pub reached_top_speed: bool,
    pub full_throttle_from: Option<Metres>,
    dice: Dice,
}

impl Spurt {
    pub fn new(dice: Dice) -> Self {
        Self {
            speed: Fixed::ZERO,
            start: Metres::MAX,
            started_at: None,
            plans_made: 0,
            needs_plan: true,
            full: false,
            reached_top_speed: false,
            full_throttle_from: None,
            dice,
        }
    }

    pub fn reconsider(&mut self) {
        self.needs_plan = true;
    }
}

struct Candidate {
    time: Seconds,
    speed: MetresPerSecond,
    start: Metres,
}

impl Racer {
    pub fn top_spurt_speed(&self, plan: &Plan) -> MetresPerSecond {
        (self.late_speed(plan) + plan.base_speed / 100) * fx!(1.05)
            + self.speeds.speed_stat
            + self.speeds.spurt_guts
    }

    /// How fast she can spurt, and what that costs from the start of the late race.
    pub fn spurt_sums(&self, plan: &Plan) -> [Sum; 2] {
        let (top, guts) = (self.top_spurt_speed(plan), self.speeds.spurt_guts);
        let from_speed = self.speeds.speed_stat * fx!(2.05);
        let steps = [
            ("Course and style", top - from_speed - guts),
            (Sum::FROM_SPEED, from_speed),
            (Sum::FROM_GUTS, guts),
        ];
        let budgeted = plan.course.distance() - UNPLANNED - plan.course.phase_start(Phase::Late);
        let cost = self.hp_per_metre(plan, Phase::Late, top) * budgeted;
        [Sum::of(Sum::TOP_SPURT_SPEED, steps), Sum::of(Sum::FULL_SPURT_HP, [("To 60 m from the line", cost)])]
    }

    /// What `lastspurt` tests: 2 for a plan at top speed, 1 for a reduced one, 0 for none.
    pub fn spurt_code(&self, plan: &Plan) -> u8 {
        u8::from(self.spurt.start != Metres::MAX) + u8::from(self.spurt.speed >= self.top_spurt_speed(plan))
    }

    pub fn update_last_spurt(&mut self, plan: &Plan, distance: Metres, tick: Tick) {
        if self.spurt.needs_plan {
            self.plan_spurt(plan, distance);
        }
        if self.is(States::SPURT) {
            self.end_power_release(tick);
        } else if distance >= self.spurt.start {
            self.spurt.started_at = Some(distance);
            self.set(States::SPURT, true);
            self.release_power(plan, tick);
        }
    }

    pub fn spurt_due(&self, tick: Tick) -> Tick {
        if self.is(States::POWER_RELEASE) {
            self.power.release_until
        } else if self.is(States::SPURT) || self.spurt.start == Metres::MAX {
            Tick::MAX
        } else {
            tick + 1
        }
    }

    fn plan_spurt(&mut self, plan: &Plan, distance: Metres) {
        let first_roll = self.spurt.plans_made * ROLLS_PER_PLAN;
        self.spurt.plans_made += 1;
        self.spurt.needs_plan = false;
        self.mark_stale();
        // No position keeping or rush outlasts the mid-race, however short the course.
        self.end_keep_mode(0);
        self.end_rush();

        let top = self.top_spurt_speed(plan);
        let budgeted = plan.course.distance() - UNPLANNED - distance;
        let chosen = if self.hp >= self.hp_per_metre(plan, Phase::Late, top) * budgeted {
            Some((top, distance))
        } else {
            let candidates = self.spurt_candidates(plan, distance);
            let chance = fx!(0.15) + self.stats.wit / 2000;
            let accepted =
                (first_roll..).zip(&candidates).find(|&(roll, _)| self.spurt.dice.passes(roll, chance));
            let chosen = accepted.map(|(_, candidate)| candidate).or(candidates.last());
            chosen.map(|candidate| (candidate.speed, candidate.start))
        };

        // A new plan changes the speed and keeps the start; with no new plan, the old one stands.
        let Some((speed, start)) = chosen else { return };
        self.spurt.speed = speed;
        if self.spurt.start == Metres::MAX {
            self.spurt.start = start;
        }
        self.spurt.full |= first_roll == 0 && speed == top && start == distance;
    }

    /// For each speed, the earliest start that she can afford; the quickest of them first.
    fn spurt_candidates(&self, plan: &Plan, distance: Metres) -> Vec<Candidate> {
        let (line, cruise) = (plan.course.distance(), self.late_speed(plan));
        let cruise_cost = self.hp_per_metre(plan, Phase::Late, cruise);
        let steps = |from: Fixed, by: Fixed| (0..).map(move |step| from + by * step);
        let candidate = |speed| {
            let cost = self.hp_per_metre(plan, Phase::Late, speed);
            let start = (steps(distance, START_STEP).take_while(|&start| start < line - SHORTEST)).find(
                |&start| cruise_cost * (start - distance) + cost * (line - UNPLANNED - start) <= self.hp,
            )?;
            Some(Candidate { time: (start - distance) / cruise + (line - start) / speed, speed, start })
        };
        let speeds = steps(self.top_spurt_speed(plan), -SPEED_STEP).take_while(|&speed| speed >= cruise);
        let mut candidates: Vec<_> = speeds.filter_map(candidate).collect();
        candidates.sort_by_key(|candidate| candidate.time);
        candidates
    }
}
