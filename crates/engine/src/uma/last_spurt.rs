//! Planning the last spurt, and planning it again after a recovery.

use super::racer::Racer;
use super::speed::HIGHEST_SPEED;
use super::{TICK, UmaPlan, UmaRace};
use crate::luck::{Luck, Purpose};
use crate::maths::pow;
use crate::units::{Fixed, Hp, Metres, MetresPerSecond, Seconds, StatPoints, Tick};
use crate::{Phase, States, Sum};

/// She plans only up to this far before the line.
const UNPLANNED: Metres = fx!(60);
const SPEED_STEP: MetresPerSecond = fx!(0.1);
const START_STEP: Metres = fx!(30);
/// A spurt starts more than this far before the line.
const SHORTEST: Metres = fx!(100);

pub fn guts_speed(guts: StatPoints) -> MetresPerSecond {
    pow(guts * 450, fx!(0.597)) / 10_000
}

#[derive(Clone, Default)]
pub struct Spurt {
    pub speed: MetresPerSecond,
    /// `None` when she cannot afford one.
    start: Option<Metres>,
    pub started_at: Option<Metres>,
    plans_made: u32,
    is_planned: bool,
    /// What `lastspurt` tests: 2 if she could afford top speed from where she planned, 1 for any other
    /// plan, and 0 for none.
    code: u8,
    /// Top speed, from where the late race began.
    pub full: bool,
    pub reached_top_speed: bool,
    pub full_throttle_from: Option<Metres>,
}

impl Spurt {
    pub fn reconsider(&mut self) {
        self.is_planned = false;
    }

    /// `None` before she first plans.
    pub fn code(&self) -> Option<u8> {
        (self.plans_made > 0).then_some(self.code)
    }
}

struct Candidate {
    time: Seconds,
    speed: MetresPerSecond,
    start: Metres,
}

impl UmaRace {
    pub(super) fn update_last_spurt(&mut self, plan: &UmaPlan, runner: usize) {
        let (racer, distance) = (&mut self.racers[runner], self.traffic.distance(runner));
        if !racer.spurt.is_planned {
            racer.plan_spurt(plan, &mut self.luck, distance, self.strides.hp(runner));
        }
        if racer.is(States::SPURT) {
            racer.end_power_release(self.tick);
        } else if racer.spurt.start.is_some_and(|start| distance >= start) {
            racer.spurt.started_at = Some(distance);
            racer.set(States::SPURT, true);
            racer.release_power(plan, self.tick);
        }
    }
}

impl Racer {
    pub fn top_spurt_speed(&self, plan: &UmaPlan) -> MetresPerSecond {
        (self.late_speed(plan) + plan.base_speed / 100) * fx!(1.05)
            + self.speeds.speed_stat
            + self.speeds.spurt_guts
    }

    /// How fast she can spurt, and what that costs from the start of the late race.
    pub fn spurt_sums(&self, plan: &UmaPlan) -> [Sum; 2] {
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

    pub fn spurt_due(&self, distance: Metres, tick: Tick) -> Tick {
        match self.spurt.start {
            _ if self.is(States::POWER_RELEASE) => self.power.release_until,
            Some(start) if !self.is(States::SPURT) => {
                let ticks_a_metre = const { Fixed::ONE.strict_div(HIGHEST_SPEED.strict_mul(TICK)) };
                tick + ((start - distance) * ticks_a_metre).to_num::<Tick>().max(1)
            }
            _ => Tick::MAX,
        }
    }

    fn plan_spurt(&mut self, plan: &UmaPlan, luck: &mut Luck, distance: Metres, hp: Hp) {
        let roll = self.occasion(Purpose::LastSpurt, self.spurt.plans_made);
        self.spurt.plans_made += 1;
        (self.spurt.is_planned, self.stale) = (true, true);
        // No position keeping or rush outlasts the mid-race, however short the course.
        self.end_rush();

        let top = self.top_spurt_speed(plan);
        let budgeted = plan.course.distance() - UNPLANNED - distance;
        let affords_top = hp >= self.hp_per_metre(plan, Phase::Late, top) * budgeted;
        let chosen = if affords_top {
            Some((top, distance))
        } else {
            // She takes each candidate with the same chance, in whole percent, and the last if none before it.
            let candidates = self.spurt_candidates(plan, distance, hp);
            let refusal = (Fixed::ONE - (fx!(15) + self.stats.wit / 20).ceil() / 100).max(Fixed::ZERO);
            let refused = std::iter::successors(Some(refusal), |so_far| Some(so_far * refusal));
            let taken_by = refused.map(|so_far| Fixed::ONE - so_far).take(candidates.len().saturating_sub(1));
            candidates.get(luck.tier(roll, taken_by)).map(|candidate| (candidate.speed, candidate.start))
        };

        // A new plan changes the speed and keeps the start; with no new plan, the old one stands.
        let Some((speed, start)) = chosen else { return };
        self.spurt.speed = speed;
        self.spurt.start.get_or_insert(start);
        self.spurt.code = 1 + u8::from(affords_top);
        self.spurt.full |= self.spurt.plans_made == 1 && affords_top;
    }

    /// For each speed, the earliest start that she can afford; the quickest of them first.
    fn spurt_candidates(&self, plan: &UmaPlan, distance: Metres, hp: Hp) -> Vec<Candidate> {
        let (line, cruise) = (plan.course.distance(), self.late_speed(plan));
        let (end, cruise_cost) = (line - UNPLANNED, self.hp_per_metre(plan, Phase::Late, cruise));
        let steps = |from: Fixed, by: Fixed| (0..).map(move |step| from + by * step);
        let candidate = |speed| {
            let cost = self.hp_per_metre(plan, Phase::Late, speed);
            let start = (steps(distance, START_STEP).take_while(|&start| start < line - SHORTEST))
                .find(|&start| cruise_cost * (start - distance) + cost * (end - start) <= hp)?;
            Some(Candidate { time: (start - distance) / cruise + (end - start) / speed, speed, start })
        };
        let speeds = steps(self.top_spurt_speed(plan), -SPEED_STEP).take_while(|&speed| speed > cruise);
        let mut candidates: Vec<_> = speeds.filter_map(candidate).collect();
        candidates.sort_by_key(|candidate| candidate.time);
        candidates
    }
}
