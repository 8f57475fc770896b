//! The Watch workspace: the picture among its panels, and the play bar.

mod agreement;
mod charts;
mod dock;
mod keys;
mod pane;
mod panels;
mod play_bar;
mod start;
mod why;

use bevy::prelude::*;

pub use dock::Dock;
pub use pane::Pane;

use crate::viewer::export::{AskExport, shot_lane};
use crate::viewer::shell::{AddUi, Menu, Slot};
use crate::viewer::stage::{Notices, OpenPanel, Remember, Shown, Step, View, Viewport, Workspace};

pub(super) fn plugin(app: &mut App) {
    app.remember::<Dock>("panels")
        .init_resource::<keys::KeySheet>()
        .add_plugins((charts::plugin, pane::plugin, start::plugin, why::plugin, agreement::plugin))
        .add_systems(Update, open_panel.in_set(Step::Load))
        .add_ui(Slot::Workspace(Workspace::Watch), controls)
        .add_ui(Slot::Workspace(Workspace::Watch), shot_lane)
        .add_ui(Slot::Workspace(Workspace::Watch), picture_and_panels)
        .add_ui(Slot::Floating, keys::show_sheet)
        .add_ui(Slot::Menu(Menu::View), dock::menu)
        .add_ui(Slot::Menu(Menu::Help), keys::menu);
}

fn open_panel(
    mut asked: MessageReader<OpenPanel>,
    mut dock: ResMut<Dock>,
    mut start: ResMut<start::StartPage>,
) {
    for OpenPanel(name) in asked.read() {
        Pane::panels().filter(|&pane| <&str>::from(pane) == *name).for_each(|pane| dock.open(pane));
        start.is_open = false;
    }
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
    } else if world.resource::<start::StartPage>().is_open {
        start::show(ui, world);
        world.resource_mut::<Viewport>().show(ui);
    } else {
        world.resource_mut::<Viewport>().keep_playing();
        world.resource_scope(|world, mut dock: Mut<Dock>| dock.show(ui, world));
    }
}
