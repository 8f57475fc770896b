//! How a course's shape tilts a race. The ground lost on a bend is plain geometry, and is traffic's.

use super::ability::AVERAGE;
use crate::Course;
use crate::terrain::Stretch;
use crate::units::{COURSE_WIDTH, Fixed, Metres, StatPoints, from_ten_thousandths};

/// A home straight of this length neither saves energy nor costs it.
const PLAIN_STRAIGHT: Metres = fx!(500);
const SAVING_PER_METRE: Fixed = fx!(0.0006);
const MOST_SAVING: Fixed = fx!(0.2);
/// For each 1 % of rise, at average stamina.
const CLIMBING_COST: Fixed = fx!(0.25);
/// Bends of this radius or less count as the tightest.
const TIGHTEST_RADIUS: Metres = fx!(100);
const MOST_TRIES_LOST: Fixed = fx!(0.4);

pub struct Character {
    pub home_straight: Metres,
    /// The mean gradient of the home straight, in percent.
    rise: Fixed,
}

impl Character {
    pub fn of(course: &Course) -> Self {
        let line = course.distance();
        let start = course.last_straight_start().unwrap_or(line).clamp(Metres::ZERO, line);
        let climb = course.slopes.iter().map(|slope| {
            let span = slope.span.metres();
            (span.end.min(line) - span.start.max(start)).max(Metres::ZERO)
                * from_ten_thousandths(slope.gradient)
        });
        Self {
            home_straight: line - start,
            rise: climb.sum::<Fixed>().checked_div(line - start).unwrap_or_default(),
        }
    }

    /// What a finishing run down the home straight costs, where 1 is the usual.
    pub fn kick_cost(&self) -> Fixed {
        Fixed::ONE
            - ((self.home_straight - PLAIN_STRAIGHT) * SAVING_PER_METRE).clamp(-MOST_SAVING, MOST_SAVING)
    }

    /// What the home straight's slope costs. The less stamina, the more it matters, up or down.
    pub fn slope_cost(&self, stamina: StatPoints) -> Fixed {
        let feels_it = (Fixed::ONE + (AVERAGE - stamina) / 40).clamp(fx!(0.25), fx!(2.5));
        (Fixed::ONE + self.rise * CLIMBING_COST * feels_it).clamp(fx!(0.5), fx!(4))
    }
}

/// The share of its tries to switch out that a horse keeps on this stretch.
pub fn tries_kept(stretch: &Stretch) -> Fixed {
    let tightness = stretch.widening.abs() * const { TIGHTEST_RADIUS.strict_div(COURSE_WIDTH) };
    Fixed::ONE - MOST_TRIES_LOST * tightness.min(Fixed::ONE)
}
