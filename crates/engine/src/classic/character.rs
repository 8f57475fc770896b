//! How a course's shape tilts a race.

use super::ability::AVERAGE;
use crate::maths::{product, quotient};
use crate::terrain::Stretch;
use crate::units::{COURSE_WIDTH, Centimetres, Fixed, Metres, StatPoints, Widths, from_ten_thousandths};
use crate::{Course, Rules, Span, Straight, StraightKind};

/// A home straight of this length neither saves energy nor costs it.
const PLAIN_STRAIGHT: Metres = fx!(500);
const SAVING_PER_METRE: Fixed = fx!(0.0006);
const MOST_SAVING: Fixed = fx!(0.2);
/// For each 1 % of rise, at average stamina.
const CLIMBING_COST: Fixed = fx!(0.25);
/// Bends of this radius or less count as the tightest.
const TIGHTEST_RADIUS: Metres = fx!(100);
const MOST_TRIES_LOST: Fixed = fx!(0.4);
/// For each lane out from the rail, over a half-turn of the tightest bend.
const WIDEST_COST: Metres = fx!(5);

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

/// The course as a race with no character has it: flat, unbending, and with the plain home straight.
pub fn without_character(course: &Course) -> Course {
    let line = course.distance_m as Centimetres * 100;
    let span = Span { start: line - PLAIN_STRAIGHT.to_num::<Centimetres>() * 100, end: line };
    Course {
        straights: vec![Straight { span, kind: StraightKind::Stand }],
        distance_m: course.distance_m,
        ..Course::default()
    }
}

/// From 0 on a straight to 1 on the tightest bend.
fn tightness(stretch: &Stretch) -> Fixed {
    product(stretch.widening.abs(), const { TIGHTEST_RADIUS.strict_div(COURSE_WIDTH) }).min(Fixed::ONE)
}

/// The share of its tries to switch out that a horse keeps on this stretch.
pub fn tries_kept(stretch: &Stretch) -> Fixed {
    Fixed::ONE - MOST_TRIES_LOST * tightness(stretch)
}

/// Course distance is measured along the rail, so running wide round a bend gains less than it covers.
/// Geometry would charge the same for any half-turn; these rules charge less for a gentler one.
pub fn ground_lost(run: Metres, lane: Widths, stretch: &Stretch) -> Metres {
    if stretch.widening <= 0 || lane.is_zero() {
        return Metres::ZERO;
    }
    let charged = const { WIDEST_COST.strict_div(Fixed::PI.strict_mul(Rules::Classic.lane_width())) };
    let extra = product(product(stretch.widening, lane), product(tightness(stretch), charged));
    quotient(product(run, extra), Fixed::ONE + extra)
}
