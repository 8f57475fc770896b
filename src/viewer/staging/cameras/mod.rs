//! The cameras. Each is a pure function of the stage, the view and the time.

mod ceremony;
mod director;
mod framing;
mod group;
mod lens;
mod orbit;

use bevy::prelude::*;
pub use ceremony::presented;
pub use director::{Angle, on_air};
use furlong_track::Track;
use group::Group;
pub use group::RIVAL_REACH_M;
pub use lens::{Lens, Shot};

use crate::viewer::stage::{AimCameras, CameraKind, PlayHead, Stage, View, Viewport};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Lens>().add_systems(AimCameras, (orbit::steer, aim).chain());
}

fn aim(
    mut lens: ResMut<Lens>,
    stage: Res<Stage>,
    view: Res<View>,
    head: Res<PlayHead>,
    viewport: Res<Viewport>,
) {
    if let Some(rect) = viewport.rect().filter(|_| viewport.pixels_3d().is_some()) {
        *lens = Lens::of(&stage, &view, head.programme_time(), rect);
    }
}

impl Lens {
    /// The camera at a moment of the programme. Before the race it is the director's, whichever is chosen.
    pub fn of(stage: &Stage, view: &View, programme_s: f32, rect: egui::Rect) -> Self {
        let shot = match in_use(stage, view, programme_s) {
            _ if programme_s < 0.0 => ceremony::shot(stage, programme_s, rect),
            CameraKind::Director => director::shot(stage, view.followed, programme_s, rect),
            _ => fixed_shot(stage, view, stage.programme().race_time(programme_s), rect),
        };
        Self::new(shot, rect)
    }
}

/// A previewed track is seen whole until it is played, and then flown.
fn in_use(stage: &Stage, view: &View, time_s: f32) -> CameraKind {
    match view.camera {
        camera if !stage.is_preview() || camera == CameraKind::FlyThrough => camera,
        _ if time_s > 0.0 => CameraKind::FlyThrough,
        _ => CameraKind::Orbit,
    }
}

/// Gives the point at a distance, a lane and a height.
fn above(track: &Track) -> impl Fn(f32, f32, f32) -> Vec3 {
    |distance_m, lane_m, height_m| track.place(distance_m, lane_m).position + Vec3::Y * height_m
}

/// The cameras that never cut.
fn fixed_shot(stage: &Stage, view: &View, time_s: f32, rect: egui::Rect) -> Shot {
    let track = stage.track();
    let over = above(track);
    // An upright picture sees as far to each side as a square one.
    let looking = |eye, target, spread: f32| Shot {
        eye,
        target,
        up: Vec3::Y,
        spread: spread / rect.aspect_ratio().min(1.0),
    };
    match in_use(stage, view, time_s) {
        CameraKind::Chase | CameraKind::Director => {
            let group = Group::around(stage, view.followed, 0.0, time_s);
            let [back_m, front_m] = group.distances_m;
            let lane_m = group.lane_m();
            let height_m = group.height_m;
            looking(
                over(back_m - height_m * 2.5, lane_m + 0.9, height_m * 1.35),
                over(front_m + 1.0, lane_m, height_m * 0.5),
                0.42,
            )
        }
        CameraKind::FirstPerson => {
            let group = Group::around(stage, Some(view.subject(stage, time_s)), 0.0, time_s);
            let lane_m = group.lane_m();
            let height_m = group.height_m * 0.87;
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
            let (eye, centre) = orbit::eye_and_centre(stage, view, time_s);
            looking(eye, centre, 0.36)
        }
        CameraKind::FlyThrough => {
            let (at_m, lane_m) = (stage.fly_distance_m(time_s), stage.track_width_m() / 2.0);
            looking(over(at_m - 22.0, lane_m, 7.5), over(at_m + 18.0, lane_m, 2.0), 0.45)
        }
    }
}
