//! Hosting a cup or one sealed race, entering a cup, and verifying anybody's.

mod board;
mod cup;
mod enter;
mod parts;
mod single;
mod verify;

use bevy::prelude::*;
use egui::Ui;
use strum::VariantArray;

use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::Workspace;
use crate::viewer::widgets::{self, page};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Page>()
        .init_resource::<enter::Entering>()
        .add_plugins((cup::plugin, single::plugin, verify::plugin))
        .add_ui(Slot::Workspace(Workspace::Host), show);
}

#[derive(Resource, Clone, Copy, Default, PartialEq, strum::Display, VariantArray)]
enum Page {
    #[default]
    Cup,
    #[strum(to_string = "One race")]
    Single,
    Enter,
    Verify,
}

impl Page {
    /// Draws the title and the way to the other pages. Gives the rest of the header, from each side.
    fn header(&mut self, ui: &mut Ui, title: &str) -> [Ui; 2] {
        let [left, mut right] = page::header(ui, title);
        widgets::tabs(&mut right, self);
        right.add_space(12.0);
        [left, right]
    }
}

fn show(InMut(ui): InMut<Ui>, world: &mut World) {
    match *world.resource::<Page>() {
        Page::Cup => world.run_system_cached_with(cup::show, ui).map_err(|error| error.to_string()),
        Page::Single => world.run_system_cached_with(single::show, ui).map_err(|error| error.to_string()),
        Page::Enter => world.run_system_cached_with(enter::show, ui).map_err(|error| error.to_string()),
        Page::Verify => world.run_system_cached_with(verify::show, ui).map_err(|error| error.to_string()),
    }
    .expect("each page's resources are added with it");
}
