//! The free camera.

use std::ops::RangeInclusive;
use std::str::FromStr;

use bevy::prelude::*;

use super::Lens;
use super::group::Group;
use crate::viewer::stage::{CameraKind, Orbit, PlayHead, Stage, View, Viewport};
use crate::viewer::staging::bounds;

const DISTANCES_M: RangeInclusive<f32> = 1.0..=900.0;
/// Round a whole venue, in the same unit as [`Orbit::default`].
const VENUE_DISTANCES: RangeInclusive<f32> = 2.0..=40.0;
const PITCHES_DEGREES: RangeInclusive<f32> = 0.0..=85.0;
const RADIANS_A_POINT: f32 = 0.006;

/// Reads `40,10,6`: degrees around, degrees up and metres away.
impl FromStr for Orbit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let figures: Result<Vec<f32>, _> = text.split(',').map(|figure| figure.trim().parse()).collect();
        match figures.as_deref() {
            Ok(&[around, up, away])
                if around.is_finite() && PITCHES_DEGREES.contains(&up) && DISTANCES_M.contains(&away) =>
            {
                Ok(Self { yaw_rad: around.to_radians(), pitch_rad: up.to_radians(), distance_m: away })
            }
            _ => {
                Err("give degrees around, degrees up (0 to 85) and metres away (1 to 900), as in 40,10,6"
                    .into())
            }
        }
    }
}

pub(super) fn eye_and_centre(stage: &Stage, view: &View, time_s: f32) -> (Vec3, Vec3) {
    let pivot = Pivot::of(stage, view, time_s);
    let orbit = if stage.is_preview() { view.venue_orbit } else { view.orbit };
    let turn =
        Quat::from_rotation_y(pivot.heading_rad + orbit.yaw_rad) * Quat::from_rotation_x(-orbit.pitch_rad);
    (pivot.centre + turn * Vec3::Z * orbit.distance_m * pivot.scale, pivot.centre)
}

/// Dragging or scrolling on the picture takes the free camera, from where the last one was.
pub(super) fn steer(
    mut view: ResMut<View>,
    stage: Res<Stage>,
    head: Res<PlayHead>,
    viewport: Res<Viewport>,
    lens: Res<Lens>,
) {
    let Some(response) = viewport.response().filter(|_| viewport.pixels_3d().is_some()) else { return };
    let drag = response.drag_delta() * RADIANS_A_POINT;
    let zoom = match response.hovered() {
        true => response.ctx.input(|input| (input.smooth_scroll_delta.y * 0.003).exp() * input.zoom_delta()),
        false => 1.0,
    };
    if drag == egui::Vec2::ZERO && zoom == 1.0 {
        return;
    }
    let (orbit, distances) = if stage.is_preview() {
        (&mut view.venue_orbit, VENUE_DISTANCES)
    } else {
        if view.camera != CameraKind::Orbit {
            view.orbit = Pivot::of(&stage, &view, head.time()).orbit_through(lens.eye);
            view.camera = CameraKind::Orbit;
        }
        (&mut view.orbit, DISTANCES_M)
    };
    orbit.yaw_rad -= drag.x;
    orbit.pitch_rad = (orbit.pitch_rad + drag.y).clamp(0.0, PITCHES_DEGREES.end().to_radians());
    orbit.distance_m = (orbit.distance_m / zoom).clamp(*distances.start(), *distances.end());
}

/// What the free camera circles: a runner, or a whole track that is being designed.
struct Pivot {
    centre: Vec3,
    heading_rad: f32,
    /// Metres to each of the orbit's.
    scale: f32,
}

impl Pivot {
    fn of(stage: &Stage, view: &View, time_s: f32) -> Self {
        let track = stage.track();
        if stage.is_preview() {
            let [low, high] = bounds(
                track.ribbons().into_iter().flat_map(|ribbon| ribbon.points).map(|point| point.position),
            );
            let scale = low.distance(high) * 0.92 / Orbit::default().distance_m;
            return Self { centre: low.midpoint(high), heading_rad: 0.0, scale };
        }
        let group = Group::around(stage, view.followed, 0.0, time_s);
        let place = track.place(group.distance_m(), group.lane_m());
        let centre = place.position + Vec3::Y * group.height_m * 0.55;
        Self { centre, heading_rad: place.forward.x.atan2(place.forward.z), scale: 1.0 }
    }

    fn orbit_through(&self, eye: Vec3) -> Orbit {
        let offset = eye - self.centre;
        Orbit {
            yaw_rad: offset.x.atan2(offset.z) - self.heading_rad,
            pitch_rad: offset.y.atan2(offset.xz().length()),
            distance_m: offset.length(),
        }
    }
}
