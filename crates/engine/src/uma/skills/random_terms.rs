//! Terms that the seed settles before the race: random windows, lots and the bracket.

use std::ops::Range;

use super::place_terms::phase_part;
use super::region::Region;
use crate::Course;
use crate::luck::Dice;
use crate::skill::{Keyword, Term};
use crate::units::Metres;

pub const WINDOW: Metres = fx!(10);
const MOST_CORNER_WINDOWS: u32 = 4;
/// The last corner has a window only if it starts this near the line.
const FINAL_CORNER_REACH: Metres = fx!(1000);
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
            IsFinalcornerRandom => {
                let corner = course.final_corner().filter(|corner| corner.start >= line - FINAL_CORNER_REACH);
                (whole(), corner.unwrap_or_default(), ByLength)
            }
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
        self.stretches.iter().cloned().collect()
    }

    /// Uses the occasions from `first` on. There must be somewhere to draw from.
    pub fn draw(&self, dice: &mut Dice, first: u32) -> Region {
        match self.method {
            Method::ByStretch => {
                let stretch = &self.stretches[dice.pick(first, self.stretches.len())];
                Region::of(window_in(stretch, dice, first + 1))
            }
            Method::ByLength => {
                let length = |stretch: &Range<Metres>| stretch.end - stretch.start;
                let mut along = self.stretches.iter().map(length).sum::<Metres>() * dice.roll(first);
                let holds_it = |stretch: &&Range<Metres>| {
                    along -= length(stretch);
                    along < 0
                };
                self.stretches
                    .iter()
                    .find(holds_it)
                    .map(|stretch| window_in(stretch, dice, first + 1))
                    .into_iter()
                    .collect()
            }
            Method::Successive => {
                let mut candidates = self.stretches.clone();
                let mut next_window = |occasion: u32| {
                    let chosen = dice.pick(occasion, candidates.len());
                    let window = window_in(candidates.get(chosen)?, dice, occasion + 1);
                    candidates[chosen].start = window.end;
                    let used_up = candidates[chosen].end - window.end < WINDOW;
                    candidates.drain(..chosen + usize::from(used_up));
                    Some(window)
                };
                (0..MOST_CORNER_WINDOWS).map_while(|count| next_window(first + 2 * count)).collect()
            }
        }
    }
}

pub fn window_in(stretch: &Range<Metres>, dice: &mut Dice, occasion: u32) -> Range<Metres> {
    let start = dice.between(occasion, stretch.start, (stretch.end - WINDOW).max(stretch.start));
    start..(start + WINDOW).min(stretch.end)
}
