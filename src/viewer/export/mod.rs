//! Stills, video and its sound track. An export runs a second copy of the app off screen, so it is the same from
//! the window and from the command line, and the window stays free meanwhile.

mod benchmark;
mod composition;
mod dialog;
mod moment;
mod output;
mod poster;
mod queue;
mod reel;
mod render;
mod shots;
mod size;
mod sound_track;

use bevy::prelude::*;

pub use benchmark::{Benchmark, Figures};
pub use composition::{Composition, Contents};
pub use dialog::AskExport;
pub use moment::Moment;
pub use output::{Compression, Format, Output, Saved};
pub use poster::{Poster, share_buttons};
pub use reel::{FRAME_RATES, Reel};
pub use render::{Cancelled, Export};
pub use shots::{ShotEditor, directors_cuts, highlights, shot_lane};
pub use size::Size;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((composition::plugin, dialog::plugin, poster::plugin, queue::plugin, shots::plugin));
}
