//! Target speed, term by term, and the speed that follows it.

use super::racer::Racer;
use super::stats::by_aptitude;
use super::{Plan, TICK, acceleration, duel, last_spurt, spot_struggle, start};
use crate::maths::{log10, sqrt};
use crate::traffic::Body;
use crate::units::{Fixed, Metres, MetresPerSecond, MetresPerSecondSquared, StatPoints, Tick, Widths};
use crate::{Phase, SpeedTerm, States};

const LOWEST_TARGET: MetresPerSecond = fx!(13);
const HIGHEST_TARGET: MetresPerSecond = fx!(30);
/// Far beyond any real skill. With the starting speed as a floor, it ensures that every race ends.
pub const HIGHEST_SPEED: MetresPerSecond = fx!(60);
/// Further out than this, she hurries towards the rail in the early race.
const FORCE_IN_LANE: Widths = fx!(0.12);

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
    pub spot_struggle: MetresPerSecond,
    pub duel: MetresPerSecond,
    pub duel_acceleration: MetresPerSecondSquared,
    pub acceleration: Fixed,
    pub guts_drain: Fixed,
    /// The logarithm that position keeping's wit checks scale.
    pub wit_log: Fixed,
    noise: [Fixed; 2],
}

impl StatSpeeds {
    pub fn new(plan: &Plan, racer: &Racer) -> Self {
        let stats = &racer.stats;
        let distance_aptitude =
            by_aptitude(table![1.05, 1, 0.9, 0.8, 0.6, 0.4, 0.2, 0.1], racer.aptitudes.distance);
        Self {
            minimum: plan.base_speed * start::DASH_END + sqrt(stats.guts * 200) / 1000,
            speed_stat: sqrt(stats.speed * 500) * distance_aptitude / 500,
            spurt_guts: last_spurt::guts_speed(stats.guts),
            move_lane: sqrt(stats.power / 5000),
            spot_struggle: spot_struggle::speed(stats.guts),
            duel: duel::speed(stats.guts),
            duel_acceleration: duel::acceleration(stats.guts),
            acceleration: acceleration::from_power(stats.power, racer.aptitudes),
            guts_drain: super::hp::guts_factor(stats.guts),
            wit_log: log10(stats.wit / 10),
            noise: noise_range(stats.wit),
        }
    }
}

impl Racer {
    /// The base speed as her style runs it in a phase.
    pub fn style_speed(&self, plan: &Plan, phase: Phase) -> MetresPerSecond {
        let factors = match phase {
            Phase::Early => table![1, 0.978, 0.938, 0.931, 1.063],
            Phase::Mid => table![0.98, 0.991, 0.998, 1, 0.962],
            Phase::Late | Phase::Last => table![0.962, 0.975, 0.994, 1, 0.95],
        };
        plan.base_speed * self.by_style(factors)
    }

    pub fn late_speed(&self, plan: &Plan) -> MetresPerSecond {
        self.style_speed(plan, Phase::Late) + self.speeds.speed_stat
    }

    pub fn enter_section(&mut self, plan: &Plan, section: u8, tick: Tick) {
        if section != self.section {
            self.section = section;
            self.roll_noise(plan);
            self.mark_stale();
            self.maybe_rush(tick);
        }
    }

    pub fn roll_noise(&mut self, plan: &Plan) {
        let [lowest, highest] = self.speeds.noise;
        self.noise = plan.base_speed * self.noise_dice.between(self.section.into(), lowest, highest) / 100;
    }

    /// Works out again all that holds from one change of state to the next.
    pub fn refresh(&mut self, plan: &Plan, body: &Body) {
        let styled = self.style_speed(plan, self.phase);
        let speed_stat = if self.phase >= Phase::Late { self.speeds.speed_stat } else { Fixed::ZERO };
        let spurt = self.during(States::SPURT, self.spurt.speed - styled - speed_stat);
        let noise = if self.is(States::SPURT) { Fixed::ZERO } else { self.noise };
        let terms = [
            (SpeedTerm::Base, plan.base_speed),
            (SpeedTerm::Style, styled - plan.base_speed),
            (SpeedTerm::SpeedStat, speed_stat),
            (SpeedTerm::Spurt, spurt),
            (SpeedTerm::Noise, noise),
            (
                SpeedTerm::PositionKeep,
                (styled + speed_stat + spurt + noise) * (self.keep.factor - Fixed::ONE),
            ),
            (SpeedTerm::Slope, self.slope_speed(body.stretch.gradient)),
            (SpeedTerm::Skills, self.modifiers.target_speed),
            (SpeedTerm::SpotStruggle, self.during(States::SPOT_STRUGGLE, self.speeds.spot_struggle)),
            (SpeedTerm::Duel, self.during(States::DUEL, self.speeds.duel)),
            (
                SpeedTerm::CompeteBeforeSpurt,
                self.during(States::COMPETE_BEFORE_SPURT, self.before_spurt.compete.speed),
            ),
            (SpeedTerm::SecureLead, self.during(States::SECURE_LEAD, self.before_spurt.secure_lead.speed)),
            (SpeedTerm::LimitBreak, self.limit_break),
            (SpeedTerm::ForceIn, Fixed::ZERO),
            (SpeedTerm::MoveLane, Fixed::ZERO),
        ];
        for (term, value) in terms {
            self.target.set(term, value);
        }
        self.speed_gain = self.acceleration(body.stretch.gradient > 0) * TICK;
        self.speed_loss = self.deceleration() * TICK;
        self.drain = self.drain_factor(plan);
        self.has_lane_terms = self.phase == Phase::Early || self.modifiers.lane_speed != 0;
        self.set_goal();
        self.stale = false;
    }

    /// Keeps the speed of an expiring current-speed skill, to lose by deceleration.
    pub fn carry_speed(&mut self, speed: MetresPerSecond) {
        self.speed = (self.speed + speed).clamp(start::SPEED, HIGHEST_SPEED);
    }

    fn set_goal(&mut self) {
        self.goal = if self.is(States::OUT_OF_HP) {
            self.speeds.minimum
        } else {
            self.target.total().clamp(LOWEST_TARGET, HIGHEST_TARGET)
        };
    }

    /// The two terms that can change on any tick.
    fn update_lane_terms(&mut self, body: &Body) {
        let forcing_in = self.phase == Phase::Early && body.lane > FORCE_IN_LANE && body.inner.is_none();
        let force_in = if forcing_in { self.force_in } else { Fixed::ZERO };
        let moving = self.lane.moved_last_tick && !self.modifiers.lane_speed.is_zero();
        let move_lane = if moving { self.speeds.move_lane } else { Fixed::ZERO };
        if [force_in, move_lane]
            != [SpeedTerm::ForceIn, SpeedTerm::MoveLane].map(|term| self.target.get(term))
        {
            self.target.set(SpeedTerm::ForceIn, force_in);
            self.target.set(SpeedTerm::MoveLane, move_lane);
            self.set_goal();
        }
    }

    /// `cap` is the speed that a runner in front holds her to.
    #[inline(always)]
    pub fn update_speed(&mut self, plan: &Plan, body: &mut Body, cap: Option<MetresPerSecond>, tick: Tick) {
        if self.has_lane_terms {
            self.update_lane_terms(body);
        }
        let mut speed = self.goal;
        if speed != self.speed {
            speed = speed.min(self.speed + self.speed_gain).max(self.speed - self.speed_loss);
        }
        if let Some(cap) = cap {
            self.speed_cap = cap.max(self.speeds.minimum);
            self.power.hinder(tick);
            speed = speed.min(self.speed_cap);
        }
        speed = if self.is(States::START_DASH) {
            speed.min(plan.base_speed * start::DASH_END)
        } else {
            speed.max(self.speeds.minimum)
        };
        self.speed = speed;
        body.target_speed = self.goal;
        body.speed = speed;
        if !self.modifiers.current_speed.is_zero() {
            body.speed = (speed + self.modifiers.current_speed).clamp(start::SPEED, HIGHEST_SPEED);
        }
    }
}
