//! What the skills that act on a runner add up to, and how each effect begins and ends.

use crate::skill::Ability;
use crate::traffic::VISION;
use crate::uma::{UmaPlan, UmaRace};
use crate::units::{Fixed, Metres, MetresPerSecond, MetresPerSecondSquared, Seconds, StatPoints, Widths};
use crate::{AppliedEffect, Stat, Stats, Style};

/// Keeps a product of skill factors from overflowing.
const LARGEST_FACTOR: Fixed = fx!(100);

#[derive(Clone)]
pub struct Modifiers {
    pub target_speed: MetresPerSecond,
    pub current_speed: MetresPerSecond,
    pub acceleration: MetresPerSecondSquared,
    pub full_throttle_acceleration: MetresPerSecondSquared,
    /// Widths a second.
    pub lane_speed: Fixed,
    pub fixed_lane: Option<Widths>,
    pub stats: Stats<StatPoints>,
    pub start_delay: Option<Seconds>,
    pub start_delay_factor: Fixed,
    /// Percentage points.
    pub rushed_chance: Fixed,
    pub(super) evolved_duration_factor: Fixed,
    pub(super) immunities: i64,
    lane_fixes: i64,
    vision: Metres,
}

impl Default for Modifiers {
    fn default() -> Self {
        Self {
            target_speed: Fixed::ZERO,
            current_speed: Fixed::ZERO,
            acceleration: Fixed::ZERO,
            full_throttle_acceleration: Fixed::ZERO,
            lane_speed: Fixed::ZERO,
            fixed_lane: None,
            stats: Stats::default(),
            start_delay: None,
            start_delay_factor: Fixed::ONE,
            rushed_chance: Fixed::ZERO,
            evolved_duration_factor: Fixed::ONE,
            immunities: 0,
            lane_fixes: 0,
            vision: VISION,
        }
    }
}

impl Modifiers {
    /// Whether either kind of speed effect adds up to a gain, which bars pacing down.
    pub fn speeds_her_up(&self) -> bool {
        self.target_speed > 0 || self.current_speed > 0
    }
}

impl UmaRace {
    /// Does what an effect does once, and begins what lasts.
    pub(super) fn begin_effect(&mut self, plan: &UmaPlan, effect: AppliedEffect, lasts: bool) {
        let (runner, tick) = (usize::from(effect.target), self.tick);
        let has_finished = self.traffic.finished.contains(runner);
        let racer = self.racer_mut(runner);
        let times = |factor: Fixed| (factor * effect.value).clamp(Fixed::ZERO, LARGEST_FACTOR);
        match effect.ability {
            Ability::Recovery if !has_finished => self.recover(runner, effect.value),
            Ability::Runaway if racer.style == Style::Front => {
                (racer.style, racer.stale) = (Style::Runaway, true)
            }
            Ability::StartDelayFactor => {
                racer.modifiers.start_delay_factor = times(racer.modifiers.start_delay_factor)
            }
            Ability::SetStartDelay => {
                racer.modifiers.start_delay = racer.modifiers.start_delay.max(Some(effect.value))
            }
            Ability::RushedChance => racer.modifiers.rushed_chance += effect.value,
            Ability::ExtendRush => racer.rush.set_time_left(effect.value, tick),
            Ability::EvolvedDuration => {
                racer.modifiers.evolved_duration_factor = times(racer.modifiers.evolved_duration_factor)
            }
            Ability::FireGoldSkills => self.fire_gold_skills(plan, runner, effect.value),
            Ability::FireSympathy => self.fire_sympathy(plan, runner),
            _ if lasts => self.hold_effect(plan, effect, 1),
            _ => {}
        }
    }

    pub(super) fn end_effect(&mut self, plan: &UmaPlan, effect: AppliedEffect) {
        self.hold_effect(plan, effect, -1);
        if effect.ability == Ability::CurrentSpeedWithDecay {
            self.strides.add_speed(effect.target.into(), effect.value);
        }
    }

    /// Adds a lasting effect (`sign` 1) or takes it away (-1).
    fn hold_effect(&mut self, plan: &UmaPlan, effect: AppliedEffect, sign: i64) {
        self.due.insert(effect.target.into());
        let racer = &mut self.racers[usize::from(effect.target)];
        let (modifiers, change) = (&mut racer.modifiers, effect.value * sign);
        let stats_before = modifiers.stats;
        match effect.ability {
            Ability::Speed => modifiers.stats[Stat::Speed] += change,
            Ability::Stamina => modifiers.stats[Stat::Stamina] += change,
            Ability::Power => modifiers.stats[Stat::Power] += change,
            Ability::Guts => modifiers.stats[Stat::Guts] += change,
            Ability::Wit => modifiers.stats[Stat::Wit] += change,
            Ability::AllStats => modifiers.stats = Stats::from_fn(|stat| stats_before[stat] + change),
            Ability::TargetSpeed => modifiers.target_speed += change,
            Ability::CurrentSpeed | Ability::CurrentSpeedWithDecay => modifiers.current_speed += change,
            Ability::Acceleration => modifiers.acceleration += change,
            Ability::FullThrottleAcceleration => {
                modifiers.full_throttle_acceleration += effect.value / 10 * sign
            }
            Ability::LaneSpeed => modifiers.lane_speed += change,
            Ability::TargetLane => {
                modifiers.lane_fixes += sign;
                let lane = if sign > 0 { Some(effect.value) } else { modifiers.fixed_lane };
                modifiers.fixed_lane = lane.filter(|_| modifiers.lane_fixes > 0);
            }
            Ability::Vision => {
                modifiers.vision += change;
                self.traffic
                    .set_vision(effect.target.into(), modifiers.vision.clamp(Metres::ZERO, fx!(1000)));
            }
            Ability::DebuffImmunity => modifiers.immunities += sign,
            _ => {}
        }
        racer.stale = true;
        // At the gate her stats are worked out once, after every passive.
        if racer.modifiers.stats != stats_before && self.tick > 0 {
            racer.update_stats(plan);
        }
    }
}
