//! Stamina as HP: how much she has, and what running costs.

use super::racer::Racer;
use super::{Plan, TICK, start};
use crate::maths::sqrt;
use crate::units::{Fixed, Hp, MetresPerSecond, StatPoints};
use crate::{Ground, KeepMode, Phase, States, Style, Sum, Surface};

/// HP a second, for each unit of squared effort: 20 at the base speed, where the effort is 12.
const DRAIN: Fixed = fx!(20).strict_div_int(144);
const DOWNHILL_FACTOR: Fixed = fx!(0.4);

fn from_stamina(racer: &Racer) -> [Hp; 2] {
    let plain = racer.stats.stamina * fx!(0.8);
    [plain, plain * racer.by_style(table![0.95, 0.89, 1, 0.995, 0.86])]
}

pub fn max_hp(racer: &Racer, plan: &Plan) -> Hp {
    from_stamina(racer)[1] + plan.course.distance()
}

pub fn max_hp_sum(racer: &Racer, plan: &Plan) -> Sum {
    let [plain, styled] = from_stamina(racer);
    let steps =
        [("Course distance", plan.course.distance()), ("0.8 × stamina", plain), ("Style", styled - plain)];
    Sum::of("Max HP", steps)
}

pub fn ground_factor(surface: Surface, ground: Ground) -> Fixed {
    match (surface, ground) {
        (_, Ground::Firm | Ground::Good) => Fixed::ONE,
        (Surface::Dirt, Ground::Soft) => fx!(1.01),
        _ => fx!(1.02),
    }
}

/// What running costs from the late race on.
pub fn guts_factor(guts: StatPoints) -> Fixed {
    Fixed::ONE + fx!(200) / sqrt(guts * 600)
}

fn squared_effort(plan: &Plan, speed: MetresPerSecond) -> Fixed {
    let effort = speed - plan.base_speed + fx!(12);
    effort * effort
}

impl Racer {
    fn phase_drain(&self, plan: &Plan, phase: Phase) -> Fixed {
        DRAIN * plan.ground_drain * if phase >= Phase::Late { self.speeds.guts_drain } else { Fixed::ONE }
    }

    /// What she expects each metre to cost at a speed, with no state to help or hinder.
    pub fn hp_per_metre(&self, plan: &Plan, phase: Phase, speed: MetresPerSecond) -> Hp {
        squared_effort(plan, speed) * self.phase_drain(plan, phase) / speed
    }

    pub fn drain_factor(&self, plan: &Plan) -> Fixed {
        let runaway = self.style == Style::Runaway;
        let state = match (self.is(States::SPOT_STRUGGLE), self.is(States::RUSHED)) {
            (true, true) if runaway => fx!(7.7),
            (true, false) if runaway => fx!(3.5),
            (true, true) => fx!(3.6),
            (true, false) => fx!(1.4),
            (false, true) => fx!(1.6),
            (false, false) if self.keep.mode == KeepMode::PaceDown => fx!(0.6),
            (false, false) => Fixed::ONE,
        };
        let downhill = if self.is(States::DOWNHILL) { DOWNHILL_FACTOR } else { Fixed::ONE };
        self.phase_drain(plan, self.phase) * state * downhill * TICK
    }

    /// Pays for this tick's running. The start dash costs what the base speed would.
    #[inline(always)]
    pub fn spend_hp(&mut self, plan: &Plan) {
        let mut speed = self.speed;
        if self.is(States::START_DASH) {
            if speed >= plan.base_speed * start::DASH_END {
                self.set(States::START_DASH | States::LATE_START, false);
            }
            speed = plan.base_speed;
        }
        self.lose_hp(squared_effort(plan, speed) * self.drain);
    }

    pub fn lose_hp(&mut self, amount: Hp) {
        self.hp -= amount;
        if !self.hp.is_positive() {
            self.hp = Hp::ZERO;
            self.ran_out_of_hp = true;
            if !self.is(States::OUT_OF_HP) {
                self.set(States::OUT_OF_HP, true);
            }
        }
    }

    /// Recovers a share of her maximum, or loses it if negative. Only a recovery changes her plans.
    pub fn recover(&mut self, share: Fixed) {
        if share <= 0 {
            return self.lose_hp(-share * self.max_hp);
        }
        self.hp = (self.hp + share * self.max_hp).min(self.max_hp);
        self.set(States::OUT_OF_HP | States::STAMINA_KEEP, false);
        self.spurt.reconsider();
    }

    pub fn has_hp_share(&self, share: Fixed) -> bool {
        self.hp >= self.max_hp * share
    }
}
