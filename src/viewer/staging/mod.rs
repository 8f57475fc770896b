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
pub mod tags;
mod weather;

use bevy::prelude::App;
use furlong_track::Track;

pub use body::{BodySize, lean_rad};
pub use field::{DrawnField, ghosts, stature, waiting_m};
pub use scatter::Scatter;
pub use weather::Precipitation;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((field::plugin, grounds::plugin, cameras::plugin));
}

/// From 0 at `from` to 1 at `to`, with a gentle start and end. `to` may be the smaller.
pub fn ease(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// How far the race goes before it comes over the same ground again.
pub fn lap_m(track: &Track) -> f32 {
    let raced = track.venue().ways.iter().enumerate().filter(|(index, _)| track.runs_on(*index));
    raced.filter_map(|(_, way)| way.lap()).min().map_or(f32::INFINITY, |lap| lap as f32)
}
