//! A whole venue in the world.

use furlong_engine::Surface;
use glam::{DVec2, Vec2, Vec3};

use crate::line::{Line, Station, direction};
use crate::{Form, Hand, TrackError, Venue};

/// The most metres between the points of a ribbon.
const RIBBON_STEP_M: i32 = 4;
/// How far a way that ends at the post is drawn beyond it.
pub(crate) const RUN_OUT_M: i32 = 400;

/// A point on the track, and how the track lies there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// In the world, in metres, with Y up.
    pub position: Vec3,
    /// The unit direction of running, up or down the slope.
    pub forward: Vec3,
    /// The level unit direction away from the inner rail.
    pub outward: Vec3,
    /// Of the inner rail, in radians a metre. Positive turns towards that rail.
    pub curvature: f32,
}

/// A point of the inner rail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RailPoint {
    /// In the world.
    pub position: Vec3,
    /// The level unit direction across the track.
    pub outward: Vec3,
}

/// A strip of ground to draw. It lies from the inner rail outwards.
#[derive(Clone, Debug, PartialEq)]
pub struct Ribbon {
    /// Its index in [`Venue::ways`].
    pub way: usize,
    /// Turf or dirt.
    pub surface: Surface,
    /// From the inner rail to the outer.
    pub width_m: f32,
    /// A closed ribbon's last point repeats its first.
    pub closed: bool,
    /// The inner rail, in running order.
    pub points: Vec<RailPoint>,
}

/// A venue with its ways traced. The shape need not be fit to race on.
#[derive(Clone, Debug)]
pub struct GroundPlan {
    venue: Venue,
    pub(crate) lines: Vec<Line>,
}

impl GroundPlan {
    /// Lays out every way of the venue, once its figures are within their limits.
    pub fn new(venue: Venue) -> Result<Self, TrackError> {
        venue.check_figures()?;
        let mut lines = vec![Line::default(); venue.ways.len()];
        let mut order: Vec<usize> = (0..lines.len()).collect();
        order.sort_by_key(|&way| venue.ways[way].lap().is_none());
        for way in order {
            let parent = match &venue.ways[way].form {
                Form::Chute { joins, .. } => venue.way_index(joins).map(|parent| &lines[parent]),
                _ => None,
            };
            lines[way] = Line::new(&venue, &venue.ways[way], parent);
        }
        Ok(Self { venue, lines })
    }

    /// What it was laid out from.
    pub fn venue(&self) -> &Venue {
        &self.venue
    }

    /// The point of a way's inner rail with so many metres of that way to go.
    pub fn place(&self, way: usize, to_go_m: f32) -> Placement {
        let Station { position, heading, curvature, height, gradient } = self.lines[way].at(to_go_m.into());
        let along = direction(heading);
        Placement {
            position: self.venue.hand.world_from_plan(position, height),
            forward: self.venue.hand.world_from_plan(along, gradient).normalize(),
            outward: self.venue.hand.world_from_plan(-along.perp(), 0.0),
            curvature: curvature as f32,
        }
    }

    /// The whole of one way.
    pub fn ribbon(&self, way: usize) -> Ribbon {
        let ground = &self.venue.ways[way];
        let (end, beginning) = ground.extent().into_inner();
        let end = if matches!(ground.form, Form::Open { .. }) { -RUN_OUT_M } else { end };
        let count = (beginning - end + RIBBON_STEP_M - 1) / RIBBON_STEP_M;
        let points = (0..=count).map(|index| {
            let to_go = beginning as f32 - ((beginning - end) * index) as f32 / count as f32;
            let Placement { position, outward, .. } = self.place(way, to_go);
            RailPoint { position, outward }
        });
        let surface = ground.surface;
        let width_m = ground.width_m();
        let closed = ground.lap().is_some();
        Ribbon { way, surface, width_m, closed, points: points.collect() }
    }
}

impl Hand {
    fn sign(self) -> f64 {
        if self == Self::Left { 1.0 } else { -1.0 }
    }

    /// From world X and Z.
    pub(crate) fn plan_from_world(self, point: Vec2) -> DVec2 {
        DVec2::new(f64::from(point.x) * self.sign(), -f64::from(point.y))
    }

    pub(crate) fn world_from_plan(self, point: DVec2, height: f64) -> Vec3 {
        Vec3::new((point.x * self.sign()) as f32, height as f32, -point.y as f32)
    }
}
