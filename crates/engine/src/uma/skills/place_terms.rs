//! Terms about her place on the course, as the region in which each holds.

use std::ops::Range;

use super::region::Region;
use crate::skill::{Keyword, Term};
use crate::units::Metres;
use crate::{Course, Phase};

/// More than anyone runs in a tick.
const LONGEST_STEP: Metres = fx!(4);
const FURLONG: i64 = 200;

/// The part of a phase between two of its quarters. Empty if there is no such phase.
pub fn phase_part(course: &Course, phase: i32, quarters: Range<i64>) -> Range<Metres> {
    let phase_start =
        |code| u16::try_from(code).ok().and_then(Phase::from_repr).map(|phase| course.phase_start(phase));
    let Some(start) = phase_start(phase) else { return Range::default() };
    let length = phase_start(phase + 1).unwrap_or(course.distance()) - start;
    start + length * quarters.start / 4..start + length * quarters.end / 4
}

/// Whether a term that has a region must be tested on each tick too: the phase changes a tick late,
/// the last straight is entered on one tick only, and not every runner spurts in the late race.
pub fn is_also_live(keyword: Keyword) -> bool {
    matches!(
        keyword,
        Keyword::Phase | Keyword::IsLastStraightOnetime | Keyword::IsLastspurt | Keyword::Lastspurt
    )
}

/// `None` if the term is not of this kind.
pub fn region(term: Term, course: &Course) -> Option<Region> {
    if matches!(term.keyword, Keyword::IsLastspurt | Keyword::Lastspurt)
        && !term.comparison.holds(0, term.value)
    {
        return Some(Region::of(course.phase_start(Phase::Late)..course.distance()));
    }
    value_at(term, course, Metres::ZERO)?;
    let mut edges = edges(term, course);
    edges.retain(|edge| (Metres::ZERO..course.distance()).contains(edge));
    edges.extend([Metres::ZERO, course.distance()]);
    edges.sort();
    let holds =
        |at| value_at(term, course, at).is_some_and(|value| term.comparison.holds(value, term.value.into()));
    let slack = if is_also_live(term.keyword) { LONGEST_STEP } else { Metres::ZERO };
    Some(edges.windows(2).filter(|pair| holds(pair[0])).map(|pair| pair[0]..pair[1] + slack).collect())
}

fn quarters(keyword: Keyword) -> Range<i64> {
    match keyword {
        Keyword::PhaseFirsthalf => 0..2,
        Keyword::PhaseLaterhalf => 2..4,
        _ => 0..1,
    }
}

/// The term's percentage of the course, to the nearest metre.
fn rate_mark(term: Term, course: &Course) -> Metres {
    (course.distance() * i64::from(term.value.clamp(-10_000, 10_000)) / 100).round()
}

fn later_half_of_final_corner(course: &Course) -> Range<Metres> {
    course.final_corner().map(|corner| corner.start.mean(corner.end)..corner.end).unwrap_or_default()
}

fn value_at(term: Term, course: &Course, at: Metres) -> Option<i64> {
    use Keyword::*;
    let past = |mark: Option<Metres>| mark.is_some_and(|mark| at >= mark);
    Some(match term.keyword {
        Phase => course.phase_at(at) as i64,
        PhaseFirsthalf | PhaseLaterhalf | PhaseFirstquarter => {
            let phase = course.phase_at(at) as i32;
            if phase_part(course, phase, quarters(term.keyword)).contains(&at) { phase.into() } else { -1 }
        }
        // Her whole metres are compared with the mark, so this is under, at or over the term's own number.
        DistanceRate => i64::from(term.value) + at.floor().cmp(&rate_mark(term, course)) as i64,
        RemainDistance => i64::from(course.distance_m) - at.to_num::<i64>(),
        Furlong => (at + fx!(0.5)).to_num::<i64>() / FURLONG,
        Corner => {
            let corner = course.corners.iter().position(|corner| corner.metres().contains(&at));
            corner.map_or(0, |index| course.corner_number(index).into())
        }
        IsFinalcorner => past(course.final_corner().map(|corner| corner.start)).into(),
        IsFinalcornerLaterhalf => later_half_of_final_corner(course).contains(&at).into(),
        IsLastStraight => past(course.last_straight_start()).into(),
        IsLastStraightOnetime => (course.final_corner().and(course.last_straight_start()))
            .is_some_and(|start| (start..start + Metres::DELTA).contains(&at))
            .into(),
        StraightFrontType => {
            let straight = course.straights.iter().find(|straight| straight.span.metres().contains(&at));
            straight.map_or(0, |straight| straight.kind as i64)
        }
        Slope => [2, 0, 1][(course.gradient_at(at).signum().to_num::<i64>() + 1) as usize],
        _ => return None,
    })
}

/// Everywhere that the term can begin or cease to hold.
fn edges(term: Term, course: &Course) -> Vec<Metres> {
    use Keyword::*;
    let ends = |range: Range<Metres>| [range.start, range.end];
    let named = i64::from(term.value.clamp(-10_000, 10_000));
    match term.keyword {
        Phase | PhaseFirsthalf | PhaseLaterhalf | PhaseFirstquarter => (0..4)
            .flat_map(|phase| (0..3).map(move |quarter| phase_part(course, phase, quarter..4).start))
            .collect(),
        DistanceRate => vec![rate_mark(term, course), rate_mark(term, course) + Metres::ONE],
        RemainDistance => [named, named - 1].map(|left| course.distance() - Metres::from_num(left)).into(),
        Furlong => [named, named + 1].map(|count| Metres::from_num(count * FURLONG) - fx!(0.5)).into(),
        IsFinalcornerLaterhalf => ends(later_half_of_final_corner(course)).into(),
        Corner | IsFinalcorner => course.corners.iter().flat_map(|corner| ends(corner.metres())).collect(),
        IsLastStraightOnetime => course
            .last_straight_start()
            .into_iter()
            .flat_map(|start| [start, start + Metres::DELTA])
            .collect(),
        Slope => course.slopes.iter().flat_map(|slope| ends(slope.span.metres())).collect(),
        _ => course.straights.iter().flat_map(|straight| ends(straight.span.metres())).collect(),
    }
}
