//! The cameras. Each is a pure function of the stage, the view and the time.

mod director;
mod group;
mod lens;

use bevy::prelude::*;
pub use director::{Angle, on_air};
use group::Group;
pub use lens::{Lens, Shot};

use crate::viewer::stage::{AimCameras, CameraKind, Orbit, PlayHead, Stage, View, Viewport};

const ORBIT_DISTANCES_M: [f32; 2] = [2.0, 900.0];
const ORBIT_PITCHES_RAD: [f32; 2] = [0.0, 1.5];
const RADIANS_A_POINT: f32 = 0.006;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Lens>().add_systems(AimCameras, (steer, aim).chain());
}

/// From 0 at `from` to 1 at `to`, with a gentle start and end. `to` may be the smaller.
pub fn ease(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

fn aim(
    mut lens: ResMut<Lens>,
    stage: Res<Stage>,
    view: Res<View>,
    head: Res<PlayHead>,
    viewport: Res<Viewport>,
) {
    if let Some(rect) = viewport.rect().filter(|_| viewport.pixels_3d().is_some()) {
        *lens = Lens::of(&stage, &view, head.time(), rect);
    }
}

/// Dragging or scrolling on the picture takes the free camera, from where the last one was.
fn steer(
    mut view: ResMut<View>,
    stage: Res<Stage>,
    head: Res<PlayHead>,
    viewport: Res<Viewport>,
    lens: Res<Lens>,
) {
    let Some(response) = viewport.response().filter(|_| viewport.pixels_3d().is_some()) else { return };
    let drag = response.drag_delta();
    let zoom = match response.hovered() {
        true => response.ctx.input(|input| (input.smooth_scroll_delta.y * 0.003).exp() * input.zoom_delta()),
        false => 1.0,
    };
    if drag == egui::Vec2::ZERO && zoom == 1.0 {
        return;
    }
    let pivot = Pivot::of(&stage, &view, head.time());
    let from = if view.camera == CameraKind::Orbit { view.orbit } else { pivot.orbit_through(lens.eye) };
    view.camera = CameraKind::Orbit;
    view.orbit = Orbit {
        yaw_rad: from.yaw_rad - drag.x * RADIANS_A_POINT,
        pitch_rad: (from.pitch_rad + drag.y * RADIANS_A_POINT)
            .clamp(ORBIT_PITCHES_RAD[0], ORBIT_PITCHES_RAD[1]),
        distance_m: (from.distance_m / zoom)
            .clamp(ORBIT_DISTANCES_M[0] / pivot.scale, ORBIT_DISTANCES_M[1].min(6000.0 / pivot.scale)),
    };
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
            let points =
                track.ribbons().into_iter().flat_map(|ribbon| ribbon.points).map(|point| point.position);
            let (low, high) =
                points.fold((Vec3::MAX, Vec3::MIN), |(low, high), point| (low.min(point), high.max(point)));
            let scale = low.distance(high) * 0.85 / Orbit::default().distance_m;
            return Self { centre: low.midpoint(high), heading_rad: -0.6, scale };
        }
        let group = Group::around(stage, view.followed, 0.0, time_s);
        let place = track.place(group.distance_m(), group.lane_m());
        let centre = place.position + Vec3::Y * group.height_m * 0.6;
        Self { centre, heading_rad: place.forward.x.atan2(place.forward.z), scale: 1.0 }
    }

    fn eye(&self, orbit: Orbit) -> Vec3 {
        let turn =
            Quat::from_rotation_y(self.heading_rad + orbit.yaw_rad) * Quat::from_rotation_x(-orbit.pitch_rad);
        self.centre + turn * Vec3::Z * orbit.distance_m * self.scale
    }

    fn orbit_through(&self, eye: Vec3) -> Orbit {
        let offset = eye - self.centre;
        Orbit {
            yaw_rad: offset.x.atan2(offset.z) - self.heading_rad,
            pitch_rad: offset.y.atan2(offset.xz().length()),
            distance_m: offset.length() / self.scale,
        }
    }
}

impl Lens {
    pub fn of(stage: &Stage, view: &View, time_s: f32, rect: egui::Rect) -> Self {
        Self::new(shot(stage, view, time_s, rect), rect)
    }
}

fn shot(stage: &Stage, view: &View, time_s: f32, rect: egui::Rect) -> Shot {
    let track = stage.track();
    let over = |distance_m: f32, lane_m: f32, height_m: f32| {
        track.place(distance_m, lane_m).position + Vec3::Y * height_m
    };
    // An upright picture sees as far to each side as a square one.
    let looking = |eye, target, spread: f32| Shot {
        eye,
        target,
        up: Vec3::Y,
        spread: spread / rect.aspect_ratio().min(1.0),
    };
    let camera = if stage.is_preview() && view.camera != CameraKind::FlyThrough {
        CameraKind::Orbit
    } else {
        view.camera
    };
    match camera {
        CameraKind::Director => director::shot(stage, view.followed, time_s, rect),
        CameraKind::Chase => {
            let group = Group::around(stage, view.followed, 0.0, time_s);
            let ([back_m, front_m], lane_m, height_m) = (group.distances_m, group.lane_m(), group.height_m);
            looking(
                over(back_m - height_m * 2.3, lane_m + 0.9, height_m * 1.5),
                over(front_m + 3.0, lane_m, height_m * 0.55),
                0.42,
            )
        }
        CameraKind::FirstPerson => {
            let group = Group::around(stage, Some(view.subject(stage, time_s)), 0.0, time_s);
            let (lane_m, height_m) = (group.lane_m(), group.height_m * 0.87);
            let at_m = group.distance_m().max(group.anchor_m - 1.3);
            looking(over(at_m, lane_m, height_m), over(at_m + 3.0, lane_m, height_m - 0.15), 0.55)
        }
        CameraKind::Overhead => {
            let group = Group::around(stage, view.followed, 16.0, time_s);
            let place = track.place(group.distance_m(), group.lane_m());
            let extent_m = (group.distances_m[1] - group.distances_m[0] + 10.0).max(22.0)
                / rect.aspect_ratio().max(1.0 / rect.aspect_ratio());
            let across_m = extent_m.max(group.lanes_m[1] - group.lanes_m[0] + 5.0);
            let eye = place.position + (Vec3::Y + place.outward * 0.3) * across_m * 1.9;
            // The field runs along the longer side of the picture.
            Shot {
                up: if rect.aspect_ratio() < 1.0 { place.forward } else { -place.outward },
                ..looking(eye, place.position, 0.27)
            }
        }
        CameraKind::Orbit => {
            let pivot = Pivot::of(stage, view, time_s);
            looking(pivot.eye(view.orbit), pivot.centre, 0.36)
        }
        CameraKind::FlyThrough => {
            let (at_m, lane_m) = (stage.fly_distance_m(time_s), stage.track_width_m() / 2.0);
            looking(over(at_m - 22.0, lane_m, 7.5), over(at_m + 18.0, lane_m, 2.0), 0.45)
        }
    }
}
