//! Stamina as HP: how much she has, and what running costs.

use super::racer::Racer;
use super::{UmaPlan, UmaRace};
use crate::maths::sqrt;
use crate::units::{Fixed, Hp, MetresPerSecond, Reading, StatPoints};
use crate::{Ground, KeepMode, Phase, States, Style, Sum, Surface};

/// HP a second, for each unit of squared effort: 20 at the base speed, where the effort is 12.
const DRAIN: Fixed = fx!(20).strict_div_int(144);
/// Effort is her speed above the base speed, plus this.
pub const BASE_EFFORT: MetresPerSecond = fx!(12);
const DOWNHILL_FACTOR: Fixed = fx!(0.4);

fn from_stamina(racer: &Racer) -> [Hp; 2] {
    let plain = racer.stats.stamina * fx!(0.8);
    [plain, plain * racer.by_style(table![0.95, 0.89, 1, 0.995, 0.86])]
}

pub fn max_hp(racer: &Racer, plan: &UmaPlan) -> Hp {
    Reading::from_num(from_stamina(racer)[1] + plan.course.distance()).into()
}

pub fn max_hp_sum(racer: &Racer, plan: &UmaPlan) -> Sum {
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

fn squared_effort(plan: &UmaPlan, speed: MetresPerSecond) -> Fixed {
    let effort = speed - plan.base_speed + BASE_EFFORT;
    effort * effort
}

impl Racer {
    fn phase_drain(&self, plan: &UmaPlan, phase: Phase) -> Fixed {
        DRAIN * plan.ground_drain * if phase >= Phase::Late { self.speeds.guts_drain } else { Fixed::ONE }
    }

    /// What she expects each metre to cost at a speed, with no state to help or hinder.
    pub fn hp_per_metre(&self, plan: &UmaPlan, phase: Phase, speed: MetresPerSecond) -> Hp {
        squared_effort(plan, speed) * self.phase_drain(plan, phase) / speed
    }

    /// HP a second, for each unit of squared effort.
    pub fn drain_factor(&self, plan: &UmaPlan) -> Fixed {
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
        self.phase_drain(plan, self.phase) * state * downhill
    }
}

impl UmaRace {
    pub(super) fn lose_hp(&mut self, runner: usize, amount: Hp) {
        self.strides.set_hp(runner, (self.strides.hp(runner) - amount).max(Hp::ZERO));
        if self.strides.hp(runner).is_zero() {
            self.run_out_of_hp(runner);
        }
    }

    pub(super) fn run_out_of_hp(&mut self, runner: usize) {
        let (tick, racer) = (self.tick, self.racer_mut(runner));
        if !racer.is(States::OUT_OF_HP) {
            racer.emptied_at = Some(tick);
            racer.set(States::OUT_OF_HP, true);
        }
    }

    /// Recovers a share of her maximum, or loses it if negative. Only a recovery changes her plans.
    pub(super) fn recover(&mut self, runner: usize, share: Fixed) {
        let max_hp = self.racers[runner].max_hp;
        if share <= 0 {
            return self.lose_hp(runner, -share * max_hp);
        }
        self.strides.set_hp(runner, (self.strides.hp(runner) + share * max_hp).min(max_hp));
        let racer = self.racer_mut(runner);
        racer.set(States::OUT_OF_HP | States::STAMINA_KEEP, false);
        racer.spurt.reconsider();
    }

    pub(super) fn has_hp_share(&self, runner: usize, share: Fixed) -> bool {
        self.strides.hp(runner) >= self.racers[runner].max_hp * share
    }
}
