//! Pictures and video of a race. An export runs a second copy of the app off screen, so it is the same from
//! the window and from the command line, and the window stays free meanwhile.

mod benchmark;
mod cut;
mod dialog;
mod highlights;
mod moment;
mod output;
mod queue;
mod render;
mod size;

use bevy::prelude::*;

pub use benchmark::{Benchmark, Figures};
pub use cut::{Cut, FRAME_RATES, SPEEDS};
pub use dialog::AskExport;
pub use highlights::highlights;
pub use moment::Moment;
pub use output::{Format, Output, saved_message};
pub use render::{Cancelled, Contents, Export};
pub use size::Size;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((dialog::plugin, queue::plugin));
}
