//! From a venue to the course that the rules read, by integer maths alone.
#![deny(clippy::float_arithmetic)]

use furlong_engine::{Bend, Course, Narrowing, ShownTimeBounds, Slope, Span, Straight, StraightKind, Turn};

use crate::route::Route;
use crate::{Decimal, Figure, Form, Hand, Role, ToGo, TrackError, Venue, VenueRace, Way, easing};

/// Shorter scraps of a corner, a straight or a slope are not marked.
const MIN_MARK_M: i32 = 20;
/// In hundredths of a percent. Gentler ground counts as flat.
const MIN_SLOPE: i32 = 100;

/// A race's corners, straights and slopes, in running order and in metres to go.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// Where each begins and ends.
    pub corners: Vec<(ToGo, ToGo)>,
    /// Where each begins and ends, and which it is.
    pub straights: Vec<(ToGo, ToGo, StraightKind)>,
    /// Where each begins and ends, and its gradient in percent.
    pub slopes: Vec<(ToGo, ToGo, Figure)>,
}

fn to_go(metres: i32) -> ToGo {
    Decimal(metres * 100)
}

impl Venue {
    pub(crate) fn route(&self, race: &VenueRace) -> Result<Route, TrackError> {
        Route::of(self, race).map_err(|problem| TrackError::broken(self.race_name(race), problem))
    }

    /// The marks that the shape gives this race, whatever the race itself states.
    pub fn derived_marks(&self, race: &VenueRace) -> Result<Marks, TrackError> {
        let route = self.route(race)?;
        let mut corners: Vec<(i32, i32)> = Vec::new();
        let mut straights = Vec::new();
        let mut slopes: Vec<(i32, i32, i32)> = Vec::new();
        let mut straight_from = race.distance;
        for leg in &route.legs {
            let way = &self.ways[leg.way];
            let clip = |start: i32, end: i32| {
                let (start, end) = ((start + leg.offset).min(leg.start), (end + leg.offset).max(leg.end));
                (start > end).then_some((start, end))
            };
            for (index, bend) in way.bends.iter().enumerate() {
                let Some((start, end)) = clip(bend.start, bend.end()) else { continue };
                let passes_stand = index == 0 && way.lap().is_some();
                let kind = if passes_stand { StraightKind::Stand } else { StraightKind::Back };
                straights.push((straight_from, start, kind));
                straight_from = end;
                match (bend.role, corners.last_mut()) {
                    (Role::Unmarked, _) => {}
                    (Role::Continues, Some(corner)) if corner.1 == start => corner.1 = end,
                    _ => corners.push((start, end)),
                }
            }
            for pair in self.profile(way).windows(2) {
                let ((start, from_mm), (end, to_mm)) = (pair[0], pair[1]);
                let gradient = rounded_ratio((to_mm - from_mm) * 10, start - end);
                let Some((start, end)) = clip(start, end).filter(|_| gradient.abs() >= MIN_SLOPE) else {
                    continue;
                };
                match slopes.last_mut() {
                    Some(slope) if slope.1 == start && slope.2 == gradient => slope.1 = end,
                    _ => slopes.push((start, end, gradient)),
                }
            }
        }
        straights.push((straight_from, 0, StraightKind::Stand));
        corners.retain(|corner| corner.0 - corner.1 >= MIN_MARK_M);
        slopes.retain(|slope| slope.0 - slope.1 >= MIN_MARK_M);
        straights.retain(|straight| straight.0 - straight.1 >= MIN_MARK_M);
        Ok(Marks {
            corners: corners.into_iter().map(|(start, end)| (to_go(start), to_go(end))).collect(),
            straights: straights
                .into_iter()
                .map(|(start, end, kind)| (to_go(start), to_go(end), kind))
                .collect(),
            slopes: (slopes.into_iter())
                .map(|(start, end, gradient)| (to_go(start), to_go(end), Decimal(gradient * 100)))
                .collect(),
        })
    }

    /// The marks that the rules read: the race's own where it states them, else the derived ones.
    pub fn marks(&self, race: &VenueRace) -> Result<Marks, TrackError> {
        let derived = self.derived_marks(race)?;
        Ok(Marks {
            corners: race.corners.clone().unwrap_or(derived.corners),
            straights: race.straights.clone().unwrap_or(derived.straights),
            slopes: race.slopes.clone().unwrap_or(derived.slopes),
        })
    }

    /// Metres to go and millimetres of height, in running order, reaching over the whole way.
    pub(crate) fn profile(&self, way: &Way) -> Vec<(i32, i32)> {
        let mut points: Vec<_> = way.heights.iter().map(|&(to_go, height)| (to_go, height.0)).collect();
        match (&way.form, points.first().copied(), points.last().copied()) {
            (Form::Loop { lap, .. }, Some(first), Some(last)) => {
                points.insert(0, (last.0 + lap, last.1));
                points.push((first.0 - lap, first.1));
            }
            (Form::Chute { joins, at, .. }, ..) => {
                let parent = self.way_index(joins).map(|parent| self.profile(&self.ways[parent]));
                points.push((*at, height_mm(&parent.unwrap_or_default(), *at)));
            }
            _ => {}
        }
        points
    }

    /// The course of one race. Its figures are checked here, and its shape by [`Venue::track`].
    pub(crate) fn course(&self, race: &VenueRace) -> Result<Course, TrackError> {
        let (route, mut marks) = (self.route(race)?, self.marks(race)?);
        marks.corners.sort_by_key(|corner| -corner.0.0);
        marks.straights.sort_by_key(|straight| -straight.0.0);
        marks.slopes.sort_by_key(|slope| -slope.0.0);
        let gate = to_go(race.distance).0;
        let span = |start: ToGo, end: ToGo| Span { start: gate - start.0, end: gate - end.0 };
        let mut bends = Vec::new();
        for leg in &route.legs {
            let steps = easing::steps(&self.ways[leg.way], leg.start - leg.offset, leg.end - leg.offset);
            bends.extend(steps.iter().filter(|step| step.millidegrees != 0).map(|step| Bend {
                span: span(to_go(step.start + leg.offset), to_go(step.end + leg.offset)),
                angle_millidegrees: step.millidegrees,
            }));
        }
        let finish = &self.ways[route.legs[route.legs.len() - 1].way];
        let course = Course {
            id: self.race_id(race),
            name: self.race_name(race),
            track_id: self.number,
            distance_m: race.distance.unsigned_abs(),
            surface: finish.surface,
            turn: match (self.hand, marks.corners.is_empty()) {
                (Hand::Right, false) => Turn::Right,
                (Hand::Left, false) => Turn::Left,
                (Hand::Right, true) => Turn::StraightRight,
                (Hand::Left, true) => Turn::StraightLeft,
            },
            lane_max: finish.width.0,
            threshold_stats: race.stats.clone(),
            shown_time: race.times.map(|(min, max)| ShownTimeBounds { min: min.0, max: max.0 }),
            corners: marks.corners.iter().map(|&(start, end)| span(start, end)).collect(),
            straights: (marks.straights.iter())
                .map(|&(start, end, kind)| Straight { span: span(start, end), kind })
                .collect(),
            slopes: (marks.slopes.iter())
                .map(|&(start, end, gradient)| Slope { span: span(start, end), gradient: gradient.0 })
                .collect(),
            bends,
            narrowing: race.narrows.map(|(start, end, share)| Narrowing {
                span: span(start, end),
                share: share.0,
                share_after: race.after_narrows.map(|share| share.0),
            }),
            move_lane_point: race.move_lane_point.map(|metres| metres * 100),
            dirt_from: race.turf_start.map(|metres| metres * 100),
            gate_spacing: self.gates,
            tight: finish.tight,
        };
        course.check().map_err(|error| TrackError::refused(&course.name, error))?;
        Ok(course)
    }
}

/// The height on a [`Venue::profile`], which is level beyond its ends.
pub(crate) fn height_mm(profile: &[(i32, i32)], to_go: i32) -> i32 {
    let next = profile.partition_point(|point| point.0 > to_go);
    match (next.checked_sub(1).map(|index| profile[index]), profile.get(next)) {
        (Some(before), Some(after)) => {
            let climbed = i64::from(after.1 - before.1) * i64::from(before.0 - to_go);
            before.1 + (climbed / i64::from(before.0 - after.0)) as i32
        }
        (Some((_, height)), None) | (None, Some(&(_, height))) => height,
        (None, None) => 0,
    }
}

fn rounded_ratio(numerator: i32, denominator: i32) -> i32 {
    (numerator + numerator.signum() * denominator / 2) / denominator
}
