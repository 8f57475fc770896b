//! A horse's own pace, its break from the stalls, and one tick of galloping.

use super::ability::AVERAGE;
use super::character::ground_lost;
use super::{ClassicPlan, ClassicRace, TICK, Thoroughbred, energy};
use crate::luck::{Dice, Purpose};
use crate::maths::{pow, product};
use crate::race::Stall;
use crate::target_speed::TargetSum;
use crate::terrain::Stretch;
use crate::traffic::FURTHEST;
use crate::traffic::columns::{Pace, along, pace, speed_of};
use crate::units::{Fixed, Hp, Metres, MetresPerSecond, Seconds};
use crate::{Horse, Jockey, Ride, Seed, SpeedTerm, States, Surface, Tactic, Weather};

/// The share of the base speed that one point of speed is worth.
const PACE_PER_POINT: Fixed = fx!(0.00058);
/// The standard deviation of form on the day, as a share of the base speed.
const FORM_SWING: Fixed = fx!(0.0076);
/// The most that the pace wanders from one section to the next.
const WANDER: Fixed = fx!(0.004);
/// Tactics sort the field out over this distance, or over a third of a shorter race.
const JOSTLE: Metres = fx!(300);
const SLOWEST_BREAK: Seconds = fx!(0.3);
const LATE_BREAK: Seconds = fx!(0.24);
/// The break lasts until this share of the target speed.
const BREAK_END: Fixed = fx!(0.85);
const BREAK_GAIN: MetresPerSecond = fx!(6).strict_mul(TICK);
const SPEED_LOSS: MetresPerSecond = fx!(1).strict_mul(TICK);

/// The cruising speed of an average horse on good turf.
pub fn base_speed(distance: Metres) -> MetresPerSecond {
    fx!(16.87) * pow(fx!(1600) / distance, fx!(0.085))
}

/// How far a horse's form swings, where 1 is an ordinary horse on a dry day.
pub fn form_spread(horse: &Horse, weather: Weather) -> Fixed {
    let temperament = fx!(1.25) - Fixed::from(horse.temperament) / 200;
    let rain = if weather >= Weather::Rainy { fx!(1.1) } else { Fixed::ONE };
    let jockey = match horse.jockey {
        Jockey::Stable => Fixed::ONE,
        Jockey::Apprentice => fx!(0.95),
        Jockey::Professional => fx!(0.88),
        Jockey::Champion => fx!(0.8),
    };
    temperament * rain * jockey
}

/// The occasions of [`Purpose::Start`]. Form takes the three from its own.
enum StartRoll {
    Break,
    Fight,
    Form,
}

/// One tick at one speed. It holds until the speed changes or the jockey thinks again.
#[derive(Clone, Default)]
struct Stride {
    speed: MetresPerSecond,
    seconds: Seconds,
    pace: Pace,
    run: Metres,
    cost: Hp,
}

/// A horse in a race.
#[derive(Clone)]
pub struct Galloper {
    pub stall: Stall,
    pub tactic: Tactic,
    pub states: States,
    pub start_delay: Seconds,
    /// Its fight on the day, from 0 to 1.
    pub fight: Fixed,
    /// The speed at which a metre costs one unit of energy.
    pub cruise: MetresPerSecond,
    pub per_cruise: Fixed,
    /// A horse that is held up eases to this; it never stops.
    slowest: MetresPerSecond,
    /// The pace that it would choose with no others about.
    pub own_pace: MetresPerSecond,
    pub target: TargetSum,
    pub speed: MetresPerSecond,
    /// The part of its speed that costs nothing.
    pub free_speed: MetresPerSecond,
    speed_gain: MetresPerSecond,
    pub speed_cap: Option<MetresPerSecond>,
    pub energy: Hp,
    pub full_energy: Hp,
    /// What the ground under it multiplies its spending by.
    pub ground_cost: Fixed,
    /// Where it means to begin its finishing run, and where it did.
    pub run_from: Metres,
    pub run_started_at: Option<Metres>,
    stride: Stride,
    wander_dice: Dice,
    pub lane_dice: Dice,
}

impl Galloper {
    pub fn new(plan: &ClassicPlan, seed: &Seed, stall: Stall) -> Self {
        let (horse, ability) = (&plan.field.horses[stall.entry], &plan.abilities[stall.entry]);
        let dice = |purpose| Dice::new(seed, stall.gate, purpose);
        let mut start = dice(Purpose::Start);
        // Three rolls add up to a bell curve, which this scales to a deviation of 1.
        let form = (0..3).map(|roll| start.roll(StartRoll::Form as u32 + roll)).sum::<Fixed>() * 2 - fx!(3);
        let going = table![0.005, 0, -0.03, -0.06][plan.conditions.ground as usize - 1]
            - if plan.course.surface == Surface::Dirt { fx!(0.02) } else { Fixed::ZERO };

        let mut target = TargetSum::default();
        let shares = [
            (SpeedTerm::Base, Fixed::ONE),
            (SpeedTerm::Going, going),
            (SpeedTerm::SpeedStat, (ability.speed - ability.from_weight - AVERAGE) * PACE_PER_POINT),
            (SpeedTerm::Weight, ability.from_weight * PACE_PER_POINT),
            (SpeedTerm::Form, form * FORM_SWING * form_spread(horse, plan.conditions.weather)),
        ];
        for (term, share) in shares {
            target.set(term, plan.base_speed * share);
        }
        let cruise = target.total();
        let start_delay = start.roll(StartRoll::Break as u32) * SLOWEST_BREAK;
        let full_energy = plan.course.distance() + energy::reserve(plan, ability.stamina, horse.tactic);
        Self {
            stall,
            tactic: horse.tactic,
            states: States::START_DASH,
            start_delay,
            fight: start.roll(StartRoll::Fight as u32),
            cruise,
            per_cruise: cruise.recip(),
            slowest: cruise * BREAK_END,
            own_pace: cruise,
            target,
            speed: Fixed::ZERO,
            free_speed: Fixed::ZERO,
            speed_gain: (fx!(0.5) + ability.burst.max(Fixed::ZERO) / 200) * TICK,
            speed_cap: None,
            energy: full_energy,
            full_energy,
            ground_cost: Fixed::ONE,
            run_from: energy::run_from(plan, horse),
            run_started_at: None,
            stride: Stride::default(),
            wander_dice: dice(Purpose::SectionNoise),
            lane_dice: dice(Purpose::SwitchOut),
        }
    }

    pub fn is(&self, states: States) -> bool {
        self.states.intersects(states)
    }

    pub fn plan_stride(&mut self, seconds: Seconds) {
        let run = product(self.speed, seconds);
        let pace = pace::<Thoroughbred>(self.speed);
        self.stride = Stride { speed: self.speed, seconds, pace, run, cost: self.cost_of(run) };
    }

    /// Sets the terms that hold until the finishing run, and begins that run when it is due.
    pub fn choose_pace(&mut self, plan: &ClassicPlan, distance: Metres, stretch: &Stretch) {
        if self.run_started_at.is_none() && distance >= self.run_from {
            self.run_started_at = Some(distance);
            self.states |= States::SPURT;
        }
        let jostling = distance < JOSTLE.min(plan.course.distance() / 3);
        let tactic = match (self.tactic, jostling) {
            (Tactic::Front, true) => fx!(0.04),
            (Tactic::Closer, true) => fx!(-0.04),
            _ => Fixed::ZERO,
        };
        let ride = match plan.field.horses[self.stall.entry].ride {
            Ride::Conservative => fx!(-0.006),
            Ride::Normal => Fixed::ZERO,
            Ride::AllOut => fx!(0.006),
        };
        let wander = self.wander_dice.between(stretch.section.into(), -WANDER, WANDER);
        self.own_pace = self.cruise + plan.base_speed * (tactic + ride + wander);
        for (term, share) in [(SpeedTerm::Style, tactic), (SpeedTerm::Ride, ride), (SpeedTerm::Noise, wander)]
        {
            self.target.set(term, if self.is(States::SPURT) { Fixed::ZERO } else { plan.base_speed * share });
        }
    }
}

impl ClassicRace {
    pub fn set_start_delay(&mut self, runner: usize, delay: Seconds) {
        let horse = &mut self.horses[runner];
        horse.start_delay = delay.clamp(Seconds::ZERO, SLOWEST_BREAK);
        horse.states.set(States::LATE_START, delay > LATE_BREAK);
    }

    #[inline(always)]
    pub(super) fn gallop(&mut self, plan: &ClassicPlan, runner: usize) {
        let traffic = &mut self.traffic;
        let cap = traffic
            .front_blocker(runner)
            .map(|blocker| traffic.pace_cap(runner, blocker, traffic.paces[blocker]));
        let horse = &mut self.horses[runner];
        let (mut moving_for, target) = (TICK, horse.target.total());
        if horse.is(States::START_DASH) {
            moving_for = (TICK * i64::from(self.tick) - horse.start_delay).clamp(Seconds::ZERO, TICK);
            horse.speed += BREAK_GAIN * (moving_for * 20);
            if horse.speed >= target * BREAK_END {
                horse.states.remove(States::START_DASH | States::LATE_START);
            }
        } else {
            let speed = target.min(horse.speed + horse.speed_gain).max(horse.speed - SPEED_LOSS);
            horse.speed_cap = cap.map(|cap| speed_of::<Thoroughbred>(cap).max(horse.slowest));
            horse.speed = horse.speed_cap.map_or(speed, |cap| speed.min(cap));
        }
        traffic.follow(runner, &plan.stretches);

        if horse.speed != horse.stride.speed || moving_for != horse.stride.seconds {
            horse.plan_stride(moving_for);
        }
        let Stride { pace, run, cost, .. } = horse.stride;
        let lost = ground_lost(run, traffic.lane(runner), &traffic[runner].stretch);
        traffic.paces[runner] = pace;
        traffic.gains[runner] = along(run - lost);
        traffic.ground_lost[runner] += along(lost);
        traffic.distances[runner] = (traffic.distances[runner] + traffic.gains[runner]).min(FURTHEST);
        if !traffic.finished.contains(runner) {
            horse.spend(cost);
            if traffic.distances[runner] >= traffic.finish_line {
                traffic.finish(runner, self.tick, moving_for);
            }
        }
    }
}
