//! The ways of showing a race. Each is a pure function of the stage, the view and the play head.

pub mod broadcast;
mod look_editor;
pub mod map;
mod portrait;
pub mod scene;
pub mod sound;

use bevy::prelude::App;

pub use look_editor::edit_look;

/// What draws over the picture goes from the ground up: the map, name tags, then the broadcast.
use super::staging::grounds::PiecePictures;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(PiecePictures(scene::piece_picture));
    app.add_plugins((map::plugin, scene::plugin, broadcast::plugin, look_editor::plugin, sound::plugin));
}
