//! What the views share: cameras, the runners' sizes, colours, overlays, weather, and where the graphics lie.

mod body;
pub mod cameras;
pub mod colour;
pub mod daylight;
mod field;
pub mod graphics;
pub mod grounds;
pub mod overlays;
mod scatter;
mod spacing;
pub mod tags;
mod weather;

use bevy::prelude::{App, Vec3};
use furlong_engine::units::{COURSE_WIDTH, Reading};
use furlong_track::Track;

pub use body::{BodySize, lean_rad};
pub use field::{DrawnField, Presence, figures, stature, waiting_m};
pub use scatter::Scatter;
pub use weather::Precipitation;

use crate::viewer::stage::{Pose, Stage};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((field::plugin, grounds::plugin, cameras::plugin));
}

/// From 0 at `from` to 1 at `to`, with a gentle start and end. `to` may be the smaller.
pub fn ease(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The lowest and highest corners of the box round some points.
pub fn bounds(points: impl IntoIterator<Item = Vec3>) -> [Vec3; 2] {
    points.into_iter().fold([Vec3::MAX, Vec3::MIN], |[low, high], point| [low.min(point), high.max(point)])
}

/// A frame's lane, which is in course widths, in metres from the inner rail.
pub fn lane_m(lane: Reading) -> f32 {
    lane.to_num::<f32>() * COURSE_WIDTH.to_num::<f32>()
}

pub fn leader_pose(stage: &Stage, time_s: f32) -> Pose {
    stage.pose(stage.leader_at(time_s), time_s)
}

/// Whether she crosses the picture from left to right, seen from outside the rail.
pub fn runs_right(pose: &Pose) -> bool {
    pose.placement.forward.cross(pose.placement.outward).y < 0.0
}

/// How far the race goes before it comes over the same ground again.
pub fn lap_m(track: &Track) -> f32 {
    let raced = track.venue().ways.iter().enumerate().filter(|(index, _)| track.runs_on(*index));
    raced.filter_map(|(_, way)| way.lap()).min().map_or(f32::INFINITY, |lap| lap as f32)
}
