use super::racer::Racer;
use super::start;
use super::stats::by_aptitude;
use crate::maths::sqrt;
use crate::units::{Fixed, MetresPerSecondSquared, StatPoints};
use crate::{Aptitudes, Era, KeepMode, Phase, States};

pub fn from_power(power: StatPoints, aptitudes: Aptitudes) -> Fixed {
    sqrt(power * 500)
        * by_aptitude(table![1.05, 1, 0.9, 0.8, 0.7, 0.5, 0.3, 0.1], aptitudes.surface)
        * by_aptitude(table![1, 1, 1, 1, 1, 0.6, 0.5, 0.4], aptitudes.distance)
}

impl Racer {
    pub fn acceleration(&self) -> MetresPerSecondSquared {
        let base = if self.downhill.gradient > 0 { fx!(0.0004) } else { fx!(0.0006) };
        let style = self.by_style(match self.phase {
            Phase::Early => table![1, 0.985, 0.975, 0.945, 1.17],
            Phase::Mid => table![1, 1, 1, 1, 0.94],
            Phase::Late | Phase::Last => table![0.996, 0.996, 1, 0.997, 0.956],
        });
        let full_throttle = if self.spurt.full_throttle_from.is_some() {
            self.modifiers.full_throttle_acceleration
        } else {
            Fixed::ZERO
        };
        let total = self.speeds.acceleration * base * style
            + self.modifiers.acceleration
            + full_throttle
            + self.during(States::START_DASH, start::DASH_ACCELERATION)
            + self.during(States::DUEL, self.speeds.duel_acceleration)
            + self.during(States::POWER_RELEASE, self.release_acceleration);
        total.max(Fixed::ZERO)
    }

    pub fn deceleration(&self, era: Era) -> MetresPerSecondSquared {
        match self.phase {
            _ if self.is(States::OUT_OF_HP) => fx!(1.2),
            _ if self.keep.mode == KeepMode::PaceDown && era != Era::EarlyGlobal => fx!(0.5),
            Phase::Early => fx!(1.2),
            Phase::Mid => fx!(0.8),
            Phase::Late | Phase::Last => fx!(1),
        }
    }
}
