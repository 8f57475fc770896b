//! Target speed, term by term.

use super::before_spurt::BeforeSpurt;
use super::racer::Racer;
use super::stats::by_aptitude;
use super::{UmaPlan, acceleration, duel, last_spurt, spot_struggle, start};
use crate::luck::{Luck, Purpose};
use crate::maths::{log10, sqrt};
use crate::target_speed::TargetSum;
use crate::terrain::Stretch;
use crate::units::{Fixed, Metres, MetresPerSecond, MetresPerSecondSquared, StatPoints};
use crate::{Phase, SpeedTerm, States};

pub const LOWEST_TARGET: MetresPerSecond = fx!(13);
/// Of the target, and of her speed over the ground.
pub const HIGHEST_SPEED: MetresPerSecond = fx!(30);

pub fn base_speed(distance: Metres) -> MetresPerSecond {
    fx!(20) - (distance - fx!(2000)) / 1000
}

/// The lowest and highest section noise, in percent of the base speed.
pub fn noise_range(wit: StatPoints) -> [Fixed; 2] {
    let highest = wit / 5500 * log10(wit / 10);
    [highest - fx!(0.65), highest]
}

/// The roots and powers of her stats, worked out only when a stat changes.
#[derive(Clone, Default)]
pub struct StatSpeeds {
    pub minimum: MetresPerSecond,
    /// What the speed stat adds from the late race on.
    pub speed_stat: MetresPerSecond,
    pub spurt_guts: MetresPerSecond,
    pub move_lane: MetresPerSecond,
    /// For each percent of gradient.
    pub uphill_loss: MetresPerSecond,
    pub spot_struggle: MetresPerSecond,
    pub duel: MetresPerSecond,
    pub duel_acceleration: MetresPerSecondSquared,
    pub acceleration: Fixed,
    pub guts_drain: Fixed,
    /// The logarithm that position keeping's wit checks scale.
    pub wit_log: Fixed,
}

/// What each section's base target is made of. Her stats at the gate settle it for the whole race.
#[derive(Clone, Default)]
pub struct GateSpeeds {
    /// By phase.
    styled: [MetresPerSecond; 4],
    speed_stat: MetresPerSecond,
    /// The lowest and the highest.
    noise: [MetresPerSecond; 2],
}

impl StatSpeeds {
    pub fn new(plan: &UmaPlan, racer: &Racer) -> Self {
        let stats = &racer.stats;
        let distance_aptitude =
            by_aptitude(table![1.05, 1, 0.9, 0.8, 0.6, 0.4, 0.2, 0.1], racer.aptitudes.distance);
        Self {
            minimum: plan.base_speed * start::DASH_END + sqrt(stats.guts * 200) / 1000,
            speed_stat: sqrt(stats.speed * 500) * distance_aptitude / 500,
            spurt_guts: last_spurt::guts_speed(stats.guts),
            move_lane: sqrt(stats.power / 5000),
            uphill_loss: fx!(200) / stats.power,
            spot_struggle: spot_struggle::speed(stats.guts),
            duel: duel::speed(stats.guts),
            duel_acceleration: duel::acceleration(stats.guts),
            acceleration: acceleration::from_power(stats.power, racer.aptitudes),
            guts_drain: super::hp::guts_factor(stats.guts),
            wit_log: log10(stats.wit / 10),
        }
    }
}

impl Racer {
    /// The base speed as her style runs it in a phase.
    pub fn style_speed(&self, plan: &UmaPlan, phase: Phase) -> MetresPerSecond {
        let factors = match phase {
            Phase::Early => table![1, 0.978, 0.938, 0.931, 1.063],
            Phase::Mid => table![0.98, 0.991, 0.998, 1, 0.962],
            Phase::Late | Phase::Last => table![0.962, 0.975, 0.994, 1, 0.95],
        };
        plan.base_speed * self.by_style(factors)
    }

    pub fn late_speed(&self, plan: &UmaPlan) -> MetresPerSecond {
        self.style_speed(plan, Phase::Late) + self.speeds.speed_stat
    }

    pub fn fix_gate_speeds(&mut self, plan: &UmaPlan, luck: &mut Luck) {
        let styled =
            [Phase::Early, Phase::Mid, Phase::Late, Phase::Last].map(|phase| self.style_speed(plan, phase));
        let noise = noise_range(self.stats.wit).map(|percent| plan.base_speed * percent / 100);
        self.at_gate = GateSpeeds { styled, speed_stat: self.speeds.speed_stat, noise };
        self.roll_noise(luck);
    }

    pub fn enter_section(&mut self, luck: &mut Luck, section: u8) {
        if section != self.section {
            (self.section, self.stale) = (section, true);
            self.roll_noise(luck);
        }
    }

    fn roll_noise(&mut self, luck: &mut Luck) {
        let [lowest, highest] = self.at_gate.noise;
        self.noise = lowest
            + (highest - lowest) * luck.roll(self.occasion(Purpose::SectionNoise, self.section.into()));
    }

    /// Sums every term but those that her lane gives. The base target goes by where she is, not by her phase.
    pub fn sum_target(&mut self, plan: &UmaPlan, stretch: &Stretch) {
        let styled = self.at_gate.styled[stretch.phase as usize];
        let speed_stat = if stretch.phase >= Phase::Late { self.at_gate.speed_stat } else { Fixed::ZERO };
        let spurt = self.during(States::SPURT, self.spurt.speed - styled - speed_stat);
        let noise = if self.is(States::SPURT) { Fixed::ZERO } else { self.noise };
        let BeforeSpurt { compete, secure_lead, .. } = &self.before_spurt;
        self.target = TargetSum::of([
            (SpeedTerm::Base, plan.base_speed),
            (SpeedTerm::Style, styled - plan.base_speed),
            (SpeedTerm::SpeedStat, speed_stat),
            (SpeedTerm::Spurt, spurt),
            (SpeedTerm::Noise, noise),
            (SpeedTerm::PositionKeep, (styled + speed_stat + spurt + noise) * self.keep.extra_share),
            (SpeedTerm::Slope, self.slope_speed()),
            (SpeedTerm::Skills, self.modifiers.target_speed),
            (SpeedTerm::SpotStruggle, self.during(States::SPOT_STRUGGLE, self.speeds.spot_struggle)),
            (SpeedTerm::Duel, self.during(States::DUEL, self.speeds.duel)),
            (SpeedTerm::CompeteBeforeSpurt, self.during(States::COMPETE_BEFORE_SPURT, compete.speed)),
            (SpeedTerm::SecureLead, self.during(States::SECURE_LEAD, secure_lead.speed)),
            (SpeedTerm::LimitBreak, self.limit_break),
        ]);
    }
}
