//! The Watch workspace: the picture among its panels, and the play bar.

mod charts;
mod dock;
mod keys;
mod pane;
mod panels;
mod play_bar;

use bevy::prelude::*;

pub use dock::Dock;
pub use pane::Pane;

use crate::viewer::export::AskExport;
use crate::viewer::shell::{AddUi, Menu, Slot};
use crate::viewer::stage::{Notices, Remember, Shown, View, Viewport, Workspace};

pub(super) fn plugin(app: &mut App) {
    app.remember::<Dock>("panels")
        .init_resource::<keys::KeySheet>()
        .add_plugins((charts::plugin, pane::plugin))
        .add_ui(Slot::Workspace(Workspace::Watch), controls)
        .add_ui(Slot::Workspace(Workspace::Watch), picture_and_panels)
        .add_ui(Slot::Floating, keys::show_sheet)
        .add_ui(Slot::Menu(Menu::View), dock::menu)
        .add_ui(Slot::Menu(Menu::Help), keys::menu);
}

fn controls(
    InMut(ui): InMut<egui::Ui>,
    mut shown: Shown,
    mut sheet: ResMut<keys::KeySheet>,
    mut notices: ResMut<Notices>,
    mut exports: MessageWriter<AskExport>,
) {
    let were_hidden = shown.view.panels_hidden;
    keys::act(ui, &mut shown, &mut sheet);
    if !shown.view.panels_hidden {
        play_bar::show(ui, &mut shown, &mut sheet, &mut exports);
    }
    if shown.view.panels_hidden && !were_hidden {
        notices.info("Press H to bring the panels back");
    }
}

fn picture_and_panels(InMut(ui): InMut<egui::Ui>, world: &mut World) {
    if world.resource::<View>().panels_hidden {
        world.resource_mut::<Viewport>().show(ui);
    } else {
        world.resource_mut::<Viewport>().keep_playing();
        world.resource_scope(|world, mut dock: Mut<Dock>| dock.show(ui, world));
    }
}
