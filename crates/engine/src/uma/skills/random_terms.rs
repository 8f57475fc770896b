//! Terms that the seed settles before the race: random windows, lots and the bracket.

use std::ops::Range;

use super::place_terms::phase_part;
use super::region::Region;
use crate::Course;
use crate::skill::{Keyword, Term};
use crate::units::{Fixed, Metres};

pub const WINDOW: Metres = fx!(10);
const MOST_CORNER_WINDOWS: u32 = 4;
/// Occasions set aside for each random term of a skill.
pub const ROLLS_PER_TERM: u32 = 2 * MOST_CORNER_WINDOWS;

#[derive(Clone, Copy)]
enum Method {
    /// One window, with every metre equally likely.
    ByLength,
    /// One window, with every stretch equally likely.
    ByStretch,
    /// Up to four, each further on than the last.
    Successive,
}

/// What a roll is for.
pub enum Choice<'a> {
    /// One of these stretches: each is as likely as the next, or as likely as it is long.
    Stretch(&'a [Range<Metres>]),
    StretchByLength(&'a [Range<Metres>]),
    /// Where in this range a window starts.
    Start(Range<Metres>),
}

/// Where a term's windows can fall, and how they are drawn.
pub struct Lottery {
    stretches: Vec<Range<Metres>>,
    method: Method,
}

impl Lottery {
    /// `None` if the term is not a random window.
    pub fn of(term: Term, course: &Course) -> Option<Self> {
        use Keyword::*;
        use Method::*;
        let line = course.distance();
        let phase = |quarters| phase_part(course, term.value, quarters);
        let whole = || vec![Metres::ZERO..line; 1];
        let corners = || course.corners.iter().map(|corner| corner.metres()).collect();
        let straights = || course.straights.iter().map(|straight| straight.span.metres()).collect();
        let slopes = |sign: i32| {
            let of_sign = course.slopes.iter().filter(|slope| slope.gradient.signum() == sign);
            of_sign.map(|slope| slope.span.metres()).collect()
        };
        let (stretches, within, method): (Vec<_>, _, _) = match term.keyword {
            PhaseRandom => (whole(), phase(0..4), ByLength),
            PhaseFirsthalfRandom => (whole(), phase(0..2), ByLength),
            PhaseLaterhalfRandom => (whole(), phase(2..4), ByLength),
            PhaseFirstquarterRandom => (whole(), phase(0..1), ByLength),
            PhaseCornerRandom => (corners(), phase(0..4), ByLength),
            PhaseStraightRandom => (straights(), phase(0..4), ByLength),
            PhaseFirstHalfStraightRandom => (straights(), phase(0..2), ByLength),
            PhaseLatterHalfStraightRandom => (straights(), phase(2..4), ByLength),
            StraightRandom => (straights(), Metres::ZERO..line, ByStretch),
            LastStraightRandom => (whole(), course.last_straight_start().unwrap_or(line)..line, ByLength),
            CornerRandom => {
                let last_pass = (0..course.corners.len())
                    .rfind(|&index| i32::from(course.corner_number(index)) == term.value);
                (whole(), last_pass.map(|index| course.corners[index].metres()).unwrap_or_default(), ByLength)
            }
            AllCornerRandom => (corners(), Metres::ZERO..line, Successive),
            IsFinalcornerRandom => (whole(), course.final_corner().unwrap_or_default(), ByLength),
            DistanceRateAfterRandom => {
                (whole(), line * i64::from(term.value.clamp(0, 100)) / 100..line, ByLength)
            }
            UpSlopeRandom => (slopes(1), Metres::ZERO..line, ByStretch),
            DownSlopeRandom => (slopes(-1), Metres::ZERO..line, ByStretch),
            UpSlopeRandomLaterHalf => (slopes(1), line / 2..line, ByStretch),
            _ => return None,
        };
        let clipped =
            stretches.into_iter().map(|stretch| stretch.start.max(within.start)..stretch.end.min(within.end));
        Some(Self { stretches: clipped.filter(|stretch| !stretch.is_empty()).collect(), method })
    }

    pub fn reach(&self) -> Region {
        self.stretches
            .iter()
            .map(|stretch| stretch.start..stretch.end.max(window_at(stretch.start).end))
            .collect()
    }

    /// Makes the rolls that the game does, in its order. `roll` is given each one's number, from 0.
    pub fn draw(&self, mut roll: impl FnMut(u32, Choice) -> Fixed) -> Region {
        let (mut rest, mut windows) = (self.stretches.as_slice(), Region::default());
        let mut cut;
        for count in 0..if matches!(self.method, Method::Successive) { MOST_CORNER_WINDOWS } else { 1 } {
            let chosen = match (self.method, rest) {
                (_, []) => break,
                (Method::ByLength, [_]) => 0,
                (Method::ByLength, _) => {
                    let length = |stretch: &Range<Metres>| stretch.end - stretch.start;
                    let mut along =
                        rest.iter().map(length).sum::<Metres>() * roll(0, Choice::StretchByLength(rest));
                    let holds_it = |stretch| {
                        along -= length(stretch);
                        along < 0
                    };
                    rest.iter().position(holds_it).unwrap_or_default()
                }
                _ => (roll(2 * count, Choice::Stretch(rest)) * rest.len() as i64).to_num(),
            };
            let window = window_in(&rest[chosen], |starts| roll(2 * count + 1, Choice::Start(starts)));
            if matches!(self.method, Method::Successive) {
                let left_over =
                    Some(window.end..rest[chosen].end).filter(|left| left.end - left.start >= WINDOW);
                cut = left_over.into_iter().chain(rest[chosen + 1..].iter().cloned()).collect::<Vec<_>>();
                rest = &cut;
            }
            windows.0.push(window);
        }
        windows.0.into_iter().collect()
    }
}

/// Always 10 m long, and closed at both ends.
fn window_at(start: Metres) -> Range<Metres> {
    start..start + WINDOW + Metres::DELTA
}

pub fn window_in(stretch: &Range<Metres>, roll: impl FnOnce(Range<Metres>) -> Fixed) -> Range<Metres> {
    let latest = (stretch.end - WINDOW).max(stretch.start);
    window_at(stretch.start + (latest - stretch.start) * roll(stretch.start..latest))
}
