//! Venues to start from.

use std::f64::consts::TAU;

use furlong_engine::Surface;
use glam::{DVec2, Vec2};

use super::close_by_angles;
use crate::soundness::MIN_BEND_M;
use crate::{Decimal, Form, Hand, Role, TrackError, VENUE_FORMAT_VERSION, Venue, VenueRace, Way, WayBend};

const WIDEST_SKETCHED_RADIUS_M: f64 = 220.0;

/// A plain venue to start designing from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Template {
    /// Two straights and two even ends.
    Oval,
    /// A loop with one end wider than the other.
    Pear,
    /// A line with no bend.
    Straight,
}

impl Template {
    /// In the order of a menu.
    pub const ALL: [Self; 3] = [Self::Oval, Self::Pear, Self::Straight];

    /// What a menu calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Oval => "Oval",
            Self::Pear => "Pear",
            Self::Straight => "Straight",
        }
    }

    /// Its ground, with one race on it.
    pub fn venue(self) -> Venue {
        let (form, distance, bends): (_, _, &[_]) = match self {
            Self::Oval => {
                let bends = &[(1700, 210, 90), (1490, 210, 90), (800, 210, 90), (590, 210, 90)];
                (Form::Loop { lap: 1800, inset: 0 }, 2000, bends)
            }
            Self::Pear => {
                let bends = &[(1900, 140, 77), (1760, 140, 77), (1100, 330, 103), (770, 330, 103)];
                (Form::Loop { lap: 2000, inset: 0 }, 1600, bends)
            }
            Self::Straight => (Form::Open { length: 1230 }, 1200, &[]),
        };
        let bend =
            |&(start, length, degrees): &(i32, i32, i32)| WayBend::corner(start, length, degrees * 1000);
        let mut way = Way { bends: bends.iter().map(bend).collect(), ..Way::level(Surface::Turf, form) };
        close_by_angles(&mut way, None);
        Venue::of_one_way(&format!("New {}", self.name().to_lowercase()), Hand::Right, way, distance)
    }
}

impl WayBend {
    pub(crate) fn corner(start: i32, length: i32, angle: i32) -> Self {
        Self { start, length, angle, role: Role::Corner }
    }
}

impl Way {
    /// A way of middling width, named for its surface, with no bend or slope.
    pub(crate) fn level(surface: Surface, form: Form) -> Self {
        let (bends, heights) = (Vec::new(), Vec::new());
        Self {
            name: surface.to_string(),
            form,
            surface,
            width: Decimal(13_500),
            tight: false,
            bends,
            heights,
        }
    }
}

impl Venue {
    pub(crate) fn of_one_way(name: &str, hand: Hand, way: Way, distance: i32) -> Self {
        let races = vec![VenueRace { distance, on: way.name.clone(), ..VenueRace::default() }];
        Self {
            version: VENUE_FORMAT_VERSION,
            name: name.to_owned(),
            hand,
            ways: vec![way],
            races,
            ..Self::default()
        }
    }

    /// A loop that rounds off a polygon, given in world X and Z and in running order. The side
    /// from the first point to the second is the home straight.
    pub fn sketched(points: &[Vec2]) -> Result<Self, TrackError> {
        let refuse = |problem: &str| Err(TrackError::broken("the sketch", problem));
        let count = points.len();
        let side = |index: usize| (points[(index + 1) % count] - points[index % count]).as_dvec2();
        if count < 3 || (0..count).any(|index| !(40.0..=3000.0).contains(&side(index).length())) {
            return refuse("place three or more points, 40 to 3000 m apart");
        }
        let turns: Vec<f64> = (0..count).map(|index| DVec2::angle_to(side(index), side(index + 1))).collect();
        let turning: f64 = turns.iter().sum();
        if (turning.abs() - TAU).abs() > 0.1 {
            return refuse("the outline crosses itself: place the points in order round the loop");
        }
        // World Z points down the page, so a positive turn is clockwise.
        let hand = if turning > 0.0 { Hand::Right } else { Hand::Left };
        let half_tangent = |corner: usize| libm::tan(turns[corner % count].abs() / 2.0).max(1e-3);
        let cut = |corner: usize| {
            let room = side(corner).length().min(side(corner + 1).length());
            (0.48 * room).min(WIDEST_SKETCHED_RADIUS_M * half_tangent(corner)).max(10.0)
        };
        let straight =
            |index: usize| (side(index).length() - cut(index) - cut(index + count - 1)).round() as i32;
        let mut bends = Vec::new();
        let mut run = straight(0) / 5;
        for (corner, turn) in turns.iter().enumerate() {
            let length = ((cut(corner) / half_tangent(corner) * turn.abs()).round() as i32).max(MIN_BEND_M);
            let angle = ((turn * turning.signum()).to_degrees() * 1000.0).round() as i32;
            bends.extend((angle != 0).then_some(WayBend::corner(-run, length, angle)));
            run += length + straight(corner + 1);
        }
        let lap = run - straight(0) / 5;
        bends.iter_mut().for_each(|bend| bend.start += lap);
        let mut way = Way { bends, ..Way::level(Surface::Turf, Form::Loop { lap, inset: 0 }) };
        if !close_by_angles(&mut way, None) {
            return refuse("the outline does not close: spread its points out");
        }
        // The round distance nearest a mile that starts on a straight.
        let on_straight = |metres: &i32| {
            let to_go = metres % lap.max(1);
            way.bends.iter().all(|bend| !(bend.end() - 10..bend.start + 40).contains(&to_go))
        };
        let distance =
            (8..=40).map(|n| n * 100).filter(on_straight).min_by_key(|metres| (metres - 1600).abs());
        let venue = Self::of_one_way("New course", hand, way, distance.unwrap_or(1600));
        venue.check_figures()?;
        Ok(venue)
    }
}
