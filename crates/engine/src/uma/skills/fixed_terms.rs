//! Terms that hold or fail for the whole race, whatever the seed.

use super::comparison::place_at;
use crate::skill::{Comparison, Keyword, Term};
use crate::uma::UmaPlan;
use crate::{Runner, Style};

/// The regional dirt tracks that hold graded races.
const DIRT_GRADE_TRACKS: [u32; 4] = [10101, 10103, 10104, 10105];
const FIRST_TRACK_ABROAD: u32 = 10201;

impl Term {
    /// For a keyword whose number names something rather than being compared.
    pub(super) fn asks_for(self, is_so: bool) -> bool {
        is_so != (self.comparison == Comparison::NotEqual)
    }
}

/// `None` if the term is not of this kind. `skill` is the one whose condition it is.
pub fn holds(term: Term, plan: &UmaPlan, entry: usize, skill: u32) -> Option<bool> {
    use Keyword::*;
    let (course, day, field) = (&plan.course, &plan.conditions, &plan.field.runners);
    let (runner, base) = (&field[entry], &plan.builds[entry].base);
    let of_style =
        |style: Style| field.iter().filter(|other| other.style.group() == style.group()).count() as i64;
    let others_of_style = |style| of_style(style) - i64::from(runner.style.group() == style);
    let owns = |runner: &Runner, id: i64| runner.skills.iter().any(|skill| i64::from(skill.id) == id);
    let named = i64::from(term.value);

    let value: i64 = match term.keyword {
        Always => 1,
        CourseDistance => course.distance_m.into(),
        DistanceType => course.distance_type() as i64,
        IsBasisDistance => course.distance_m.is_multiple_of(400).into(),
        GroundType => course.surface as i64,
        GroundCondition => day.ground as i64,
        Weather => day.weather as i64,
        Season => day.season as i64,
        Time => day.time as i64,
        Grade => day.grade as i64,
        Rotation => course.turn as i64,
        TrackId => course.track_id.into(),
        CornerCount => course.corners.len() as i64,
        IsDirtgrade => DIRT_GRADE_TRACKS.contains(&course.track_id).into(),
        IsAbroad => (course.track_id >= FIRST_TRACK_ABROAD).into(),
        IsTightTrack => course.tight.into(),
        RunningStyle => runner.style.group() as i64,
        Motivation => runner.mood as i64,
        BaseSpeed => base.speed.to_num(),
        BaseStamina => base.stamina.to_num(),
        BasePower => base.power.to_num(),
        BaseGuts => base.guts.to_num(),
        BaseWiz => base.wit.to_num(),
        Popularity => runner.popularity.into(),
        FanCount => runner.fans.into(),
        RunningStyleCountSame => of_style(runner.style),
        RunningStyleCountSameRate => {
            return Some(term.comparison.holds(of_style(runner.style), place_at(named, field.len())));
        }
        RunningStyleCountNigeOtherself => others_of_style(Style::Front),
        RunningStyleCountSenkoOtherself => others_of_style(Style::Pace),
        RunningStyleCountSashiOtherself => others_of_style(Style::Late),
        RunningStyleCountOikomiOtherself => others_of_style(Style::End),
        RunningStyleEqualPopularityOne => {
            field[plan.favourite()].style.group().eq(&runner.style.group()).into()
        }
        SameSkillHorseCount => {
            (0..field.len()).filter(|&row| row == entry || owns(&field[row], skill.into())).count() as i64
        }
        IsExistCharaId => {
            return Some(
                term.asks_for(field.iter().any(|other| other.character.map(i64::from) == Some(named))),
            );
        }
        IsExistSkillId => return Some(term.asks_for(field.iter().any(|other| owns(other, named)))),
        _ => return None,
    };
    Some(term.comparison.holds(value, named))
}

impl UmaPlan {
    /// Her row on the card.
    pub(super) fn favourite(&self) -> usize {
        let rows = 0..self.field.runners.len();
        rows.min_by_key(|&row| self.field.runners[row].popularity).unwrap_or(0)
    }
}
