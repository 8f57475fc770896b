//! The frame around the workspaces: the window or its off-screen stand-in, egui, the top bar and toasts.

mod base;
mod closing;
pub mod console;
mod device;
mod failure;
mod host;
mod icon;
pub mod interrupt;
mod keys;
mod manual;
mod menus;
mod offscreen;
mod paint;
mod placement;

mod present;
mod render;
mod slots;
mod toasts;
mod top_bar;
mod window;

use bevy::prelude::*;

pub use closing::Closing;
pub use failure::Failure;
pub use host::{Layout, UiInput, UiOutput};
pub use offscreen::{Offscreen, Screen};
pub use render::{DrawFrame, Missing, Pass};
pub use slots::{AddUi, Menu, Slot, Slots, fill};
pub use window::run_in_window;

use crate::viewer::stage::{Egui, Stage, Step};
use crate::viewer::widgets;

/// Comes after every plugin that fills a menu, so that the shell's own items are last.
pub(super) fn plugin(app: &mut App) {
    widgets::install(app.world().resource::<Egui>());
    app.add_plugins((
        host::plugin,
        closing::plugin,
        manual::plugin,
        menus::plugin,
        render::plugin,
        paint::plugin,
        failure::plugin,
    ));
    app.add_systems(Update, prepare_fonts.after(Step::Load).before(Step::Ui));
}

/// Names must be right in the first frame that shows them.
fn prepare_fonts(stage: Res<Stage>, egui: Res<Egui>, mut prepared: Local<Option<u64>>) {
    if prepared.replace(stage.generation()) != Some(stage.generation()) {
        let timeline = stage.timeline();
        let runners = timeline.starters.iter().map(|starter| &starter.name);
        for name in runners.chain(timeline.skill_labels.values().map(|skill| &skill.name)) {
            widgets::font::prepare(&egui, name);
        }
    }
}
