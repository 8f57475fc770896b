//! Reads a course table into races, and finds each a venue.

use std::collections::{BTreeMap, BTreeSet};

use furlong_engine::{Course, Era, GateSpacing, Stat, StraightKind, Surface};
use serde::Deserialize;

use super::{Imported, ground, shape};
use crate::{Catalogue, Decimal, Form, Hand, TrackError, Venue, VenueRace, Way};

/// The most courses in one table.
const MAX_COURSES: usize = 1000;

/// `course_data.json`, by course id.
pub type CourseTable = BTreeMap<String, TableCourse>;

/// Distances count metres from the gate. Widths, times and gradients are in ten-thousandths.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TableCourse {
    /// The game's number for the venue.
    pub race_track_id: u32,
    /// From the gate to the post.
    pub distance: u16,
    /// The game's code: 1 is turf and 2 dirt.
    pub surface: u16,
    /// The game's code for the hand.
    pub turn: u16,
    /// 1 the only loop, 2 inner, 3 outer, 4 outer and then inner.
    #[serde(default)]
    pub course: u16,
    /// The widest lane.
    pub lane_max: i32,
    /// The game's codes of the threshold stats.
    #[serde(default)]
    pub course_set_status: Vec<u16>,
    /// The least time shown for the winner.
    pub finish_time_min: Option<i32>,
    /// The most time shown for the winner.
    pub finish_time_max: Option<i32>,
    /// In running order.
    pub corners: Vec<TableCorner>,
    /// In running order.
    pub straights: Vec<TableStraight>,
    /// Level ground is not listed.
    pub slopes: Vec<TableSlope>,
}

/// A corner of a [`TableCourse`].
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct TableCorner {
    /// Metres from the gate.
    pub start: f64,
    /// In metres.
    pub length: f64,
}

/// A straight of a [`TableCourse`].
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TableStraight {
    /// Metres from the gate.
    pub start: f64,
    /// Metres from the gate.
    pub end: f64,
    /// The game's code for which straight it is.
    pub front_type: u16,
}

/// A slope of a [`TableCourse`].
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct TableSlope {
    /// Metres from the gate.
    pub start: f64,
    /// In metres.
    pub length: f64,
    /// Its gradient. Negative is downhill.
    pub slope: i32,
}

/// Gives each course a shape that agrees with its marks: its built-in venue's where that will do,
/// and else one fitted to them. Courses whose marks `known` already has are only counted.
pub fn fit_courses(table: &CourseTable, known: &Catalogue) -> Imported {
    let mut imported = Imported::default();
    if table.len() > MAX_COURSES {
        imported.refused = table.len();
        imported.notes.push(format!("the table has {} courses: keep to {MAX_COURSES}", table.len()));
        return imported;
    }
    // Long races show the most of a venue, so they shape it and the short ones follow.
    let mut courses: Vec<_> = table.iter().collect();
    courses.sort_by_key(|(_, course)| std::cmp::Reverse(course.distance));
    let mut fitted: Vec<Venue> = Vec::new();
    let mut ids_by_note: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for (id, course) in courses {
        let mut notes = Vec::new();
        let track = fit(id, course, &mut fitted, &mut notes).and_then(|venue| venue.pick(None));
        let before =
            known.entries().iter().find(|entry| entry.id == *id).and_then(|entry| entry.track().ok());
        // Japan's own marks are built in beside Global's, and must not take their place.
        let in_japan =
            known.get(id).filter(|entry| entry.builtin).and(Catalogue::builtin_in(Era::Japan).get(id));
        let is_japans = |course: &Course| {
            in_japan.and_then(|entry| entry.track().ok()).is_some_and(|own| same_marks(&own.course, course))
        };
        match (track, before) {
            (Err(error), _) => imported.refuse(id, error),
            (Ok(track), Some(before))
                if same_marks(&before.course, &track.course) || is_japans(&track.course) =>
            {
                imported.unchanged += 1
            }
            (Ok(track), before) => {
                notes.extend(before.map(|before| format!("takes the place of {}", before.course.name)));
                notes.extend(track.disagreements().iter().map(|stretch| {
                    format!(
                        "the ground cannot follow its marks from {} to {} m to go",
                        stretch.start, stretch.end
                    )
                }));
                notes.into_iter().for_each(|note| _ = ids_by_note.entry(note).or_default().insert(id));
                imported.venues.push((id.clone(), track.venue().clone()));
            }
        }
    }
    imported.venues.sort_by(|a, b| a.0.cmp(&b.0));
    imported.notes.extend(
        ids_by_note.into_iter().map(|(note, ids)| format!("{}: {note}", Vec::from_iter(ids).join(", "))),
    );
    imported.notes.sort();
    imported
}

/// A course that has had its real keyframes imported keeps them while its marks stay the same.
fn same_marks(known: &Course, new: &Course) -> bool {
    *known == Course { bends: known.bends.clone(), ..new.clone() }
}

/// A venue that holds this race alone. New shapes are added to `fitted`, for later courses to share.
fn fit(
    id: &str,
    course: &TableCourse,
    fitted: &mut Vec<Venue>,
    notes: &mut Vec<String>,
) -> Result<Venue, TrackError> {
    let refuse = |problem: String| TrackError::broken("the table", problem);
    let mut race = course.race(id).map_err(refuse)?;
    let mut model = course.bare_venue(notes).map_err(refuse)?;
    model.races = vec![VenueRace { on: model.ways[0].name.clone(), ..race.clone() }];
    model.draft(&model.races[0])?;

    let builtin = Catalogue::builtin().entries();
    let same_race = builtin.iter().find(|entry| entry.id == id && entry.race().distance == race.distance);
    if let Some(known) = same_race.map(|entry| entry.race().clone()) {
        // The table lacks the names, routes and extra events that we know.
        let VenueRace { id, stats, times, corners, straights, slopes, .. } = race;
        race = VenueRace { id, stats, times, corners, straights, slopes, ..known };
    }
    let home = same_race
        .into_iter()
        .chain(builtin)
        .map(|entry| &*entry.venue)
        .find(|venue| venue.number == model.number && model.number != 0);
    if let Some(home) = home {
        model.name = home.name.clone();
        model.gates = home.gates;
        let alike = |way: &&Way| way.surface == model.ways[0].surface;
        model.ways[0].tight = home.ways.iter().filter(alike).any(|way| way.tight) && course.course != 3;
    }
    let candidates = home.into_iter().chain(fitted.iter().filter(|venue| venue.number == model.number));
    let shared = candidates.take(8).find_map(|venue| shape::on_venue(venue, &race, &model));
    let mut venue = shared.unwrap_or_else(|| {
        fitted.push(shape::from_marks(&race, &model));
        fitted[fitted.len() - 1].clone()
    });
    let finish = venue.way_index(&venue.races[0].on).unwrap_or_default();
    for way in venue.family(finish) {
        venue.ways[way].width = model.ways[0].width;
    }
    ground::fit_heights(&mut venue)?;
    // A start whose slopes are not those of the lap is on ground of its own.
    let left = venue.draft(&venue.races[0])?.disagreements().pop().filter(|_| venue.races[0].from.is_none());
    if let Some(mut apart) = left.and_then(|fault| shape::with_chute(&venue, fault)) {
        ground::fit_heights(&mut apart)?;
        if apart.pick(None).is_ok_and(|track| track.disagreements().is_empty()) {
            venue = apart;
        }
    }
    let derived = venue.derived_marks(&venue.races[0])?;
    let race = &mut venue.races[0];
    race.corners.take_if(|marks| *marks == derived.corners);
    race.straights.take_if(|marks| *marks == derived.straights);
    race.slopes.take_if(|marks| *marks == derived.slopes);
    Ok(venue)
}

impl TableCourse {
    /// The race with all its marks stated, and no route yet.
    fn race(&self, id: &str) -> Result<VenueRace, String> {
        if !(1..=40).contains(&id.len()) || !id.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err("a course id must be a number".into());
        }
        let to_go =
            |from_gate: f64| Decimal::nearest((f64::from(self.distance) - from_gate).clamp(-30e3, 30e3));
        let straights = self.straights.iter().map(|straight| {
            let kind = StraightKind::from_repr(straight.front_type).ok_or("frontType must be 1, 2 or 3")?;
            Ok((to_go(straight.start), to_go(straight.end), kind))
        });
        let stats = self.course_set_status.iter().filter(|&&code| code != 0);
        let stats = stats.map(|&code| Stat::from_repr(code).ok_or("courseSetStatus must hold 1 to 5"));
        let span = |start: f64, length: f64| (to_go(start), to_go(start + length));
        let slope = |slope: &TableSlope| {
            (to_go(slope.start), to_go(slope.start + slope.length), Decimal(slope.slope))
        };
        let mut corners: Vec<_> =
            self.corners.iter().map(|corner| span(corner.start, corner.length)).collect();
        let mut straights = straights.collect::<Result<Vec<_>, &str>>()?;
        let mut slopes: Vec<_> = self.slopes.iter().map(slope).collect();
        corners.sort_by_key(|mark| -mark.0.0);
        straights.sort_by_key(|mark| -mark.0.0);
        slopes.sort_by_key(|mark| -mark.0.0);
        Ok(VenueRace {
            id: Some(id.to_owned()),
            distance: self.distance.into(),
            stats: stats.collect::<Result<_, _>>()?,
            times: self.finish_time_min.map(Decimal).zip(self.finish_time_max.map(Decimal)),
            corners: Some(corners),
            straights: Some(straights),
            slopes: Some(slopes),
            ..VenueRace::default()
        })
    }

    /// The venue as far as the table tells it: one straight way, named for the loop that the race is on.
    fn bare_venue(&self, notes: &mut Vec<String>) -> Result<Venue, String> {
        let surface = Surface::from_repr(self.surface).ok_or("surface must be 1 or 2")?;
        let hand = match self.turn {
            1 | 3 => Hand::Right,
            2 | 4 => Hand::Left,
            _ => return Err("turn must be 1 to 4".into()),
        };
        let mut way = Way::level(surface, Form::Open { length: i32::from(self.distance).min(7000) + 30 });
        way.width = Decimal(self.lane_max);
        if (100_000..=200_000).contains(&self.lane_max) {
            way.width = Decimal(self.lane_max / 10);
            notes.push(format!(
                "laneMax {} would be over 100 m wide, so it is read as {}",
                self.lane_max, way.width.0
            ));
        }
        match self.course {
            2 | 4 => way.name = "inner".into(),
            3 => way.name = "outer".into(),
            _ => {}
        }
        let venue =
            Venue::of_one_way(&format!("Track {}", self.race_track_id), hand, way, self.distance.into());
        Ok(Venue { number: self.race_track_id, gates: GateSpacing::AfterNinth, ..venue })
    }
}
