use furlong_engine::{Course, Surface};
use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::route::Route;
use crate::{GroundPlan, Placement, Ribbon, Severity, TrackError, Venue, VenueRace, Way};

/// How many points a course has, the gate and the post included.
pub const KEYFRAMES: usize = 1001;

/// One of the points that divide a course's inner rail into 1000 equal parts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Keyframe {
    /// From the gate.
    pub distance_m: f32,
    /// In the world.
    pub position: Vec3,
    /// Takes -Z to the direction of running, with no roll.
    pub rotation: Quat,
}

/// A race at its venue: what the rules read, and where that lies in the world.
/// It serialises whole, in any serde format.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct Track {
    /// What the rules read.
    pub course: Course,
    /// Its venue holds this race alone.
    plan: GroundPlan,
    pub(crate) route: Route,
}

/// The course is kept as it was run. The venue is the text of a venue file, which has its own version.
#[derive(Serialize, Deserialize)]
struct Stored {
    course: Course,
    venue: String,
}

impl From<Track> for Stored {
    fn from(track: Track) -> Self {
        Self { venue: track.venue().to_ron(), course: track.course }
    }
}

impl TryFrom<Stored> for Track {
    type Error = TrackError;

    fn try_from(Stored { course, venue }: Stored) -> Result<Self, TrackError> {
        course.check().map_err(|error| TrackError::refused(&course.name, error))?;
        Self::traced(Venue::from_ron(&venue)?, course)
    }
}

impl PartialEq for Track {
    fn eq(&self, other: &Self) -> bool {
        self.course == other.course && self.venue() == other.venue()
    }
}

impl Venue {
    /// Builds one of the venue's races, or says what to change.
    pub fn track(&self, race: &VenueRace) -> Result<Track, TrackError> {
        let track = self.draft(race)?;
        match track.plan.findings().into_iter().find(|finding| finding.severity == Severity::Error) {
            Some(finding) => Err(TrackError::broken(&self.name, finding.message)),
            None => Ok(track),
        }
    }

    /// Builds a race to draw and measure, even where [`Track::findings`] forbids running it.
    pub fn draft(&self, race: &VenueRace) -> Result<Track, TrackError> {
        let alone = VenueRace { id: Some(self.race_id(race)), ..race.clone() };
        let venue = Venue { races: vec![alone], ways: self.ways.clone(), name: self.name.clone(), ..*self };
        venue.check_figures()?;
        let course = venue.course(&venue.races[0])?;
        Track::traced(venue, course)
    }
}

impl Track {
    fn traced(venue: Venue, course: Course) -> Result<Self, TrackError> {
        let route = venue.route(&venue.races[0])?;
        Ok(Self { course, route, plan: GroundPlan::new(venue)? })
    }

    /// The venue, with this race as its only one.
    pub fn venue(&self) -> &Venue {
        self.plan.venue()
    }

    /// Its venue, laid out in the world.
    pub fn plan(&self) -> &GroundPlan {
        &self.plan
    }

    /// From the gate to the post.
    pub fn distance_m(&self) -> f32 {
        self.course.distance_m as f32
    }

    /// From the inner rail to the widest lane.
    pub fn width_m(&self) -> f32 {
        self.finishing_way().width_m()
    }

    /// The way on which it passes the post.
    pub fn finishing_way(&self) -> &Way {
        &self.venue().ways[self.locate(self.distance_m()).0]
    }

    /// The way under this point of the race, by its index in [`Venue::ways`], and the way's metres to go there.
    pub fn locate(&self, distance_m: f32) -> (usize, f32) {
        let to_go = self.distance_m() - distance_m;
        let leg = self.route.leg_at(to_go);
        (leg.way, to_go - leg.offset as f32)
    }

    /// The point `distance_m` from the gate and `lane_m` out from the inner rail. It carries on
    /// behind the gate and past the post.
    pub fn place(&self, distance_m: f32, lane_m: f32) -> Placement {
        let (way, to_go) = self.locate(distance_m);
        let rail = self.plan.place(way, to_go);
        Placement { position: rail.position + rail.outward * lane_m, ..rail }
    }

    /// What is underfoot. Some dirt races start on turf.
    pub fn surface_at(&self, distance_m: f32) -> Surface {
        let on_turf = self.course.dirt_from.is_some_and(|dirt_cm| distance_m * 100.0 < dirt_cm as f32);
        if on_turf { Surface::Turf } else { self.course.surface }
    }

    /// The inner rail at [`KEYFRAMES`] evenly spaced distances, from the gate to the post.
    pub fn keyframes(&self) -> Vec<Keyframe> {
        let mut last = Quat::IDENTITY;
        let keyframe = |index: usize| {
            let distance_m = (self.course.distance_m as usize * index) as f32 / (KEYFRAMES - 1) as f32;
            let Placement { position, forward, .. } = self.place(distance_m, 0.0);
            let right = forward.cross(Vec3::Y).normalize();
            let rotation = Quat::from_mat3(&Mat3::from_cols(right, right.cross(forward), -forward));
            // Of a rotation's two quaternions, the one nearer the last, so that neighbours can be blended.
            last = if rotation.dot(last) < 0.0 { -rotation } else { rotation };
            Keyframe { distance_m, position, rotation: last }
        };
        (0..KEYFRAMES).map(keyframe).collect()
    }

    /// Every loop and chute of the venue, each whole. The way on which the race finishes comes
    /// first, then the others that it uses. Inner and outer loops overlap where they share ground.
    pub fn ribbons(&self) -> Vec<Ribbon> {
        let mut ways: Vec<usize> = (0..self.venue().ways.len()).collect();
        let legs = &self.route.legs;
        ways.sort_by_key(|&way| legs.iter().rev().position(|leg| leg.way == way).unwrap_or(usize::MAX));
        ways.into_iter().map(|way| self.plan.ribbon(way)).collect()
    }

    /// Whether the race runs on this way, given by its index in [`Venue::ways`].
    pub fn runs_on(&self, way: usize) -> bool {
        self.route.legs.iter().any(|leg| leg.way == way)
    }
}
