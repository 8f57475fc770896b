//! The Watch workspace: the picture among its panels, the play bar, and the broadcast graphics.

mod broadcast;
mod charts;
mod dock;
mod facts;
mod keys;
mod pane;
mod panels;
mod play_bar;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use strum::VariantArray;

pub use broadcast::covered_by_graphics;
pub use dock::Dock;
pub use pane::Pane;

use super::capture::AskExport;
use super::shell::{AddUi, Menu, Slot};
use super::stage::{Notices, PlayHead, Remember, Stage, Step, View, Viewport, Workspace};
use charts::ChartChoices;
use facts::Facts;

pub(super) fn plugin(app: &mut App) {
    app.remember::<Dock>("panels")
        .remember::<ChartChoices>("charts")
        .init_resource::<Facts>()
        .init_resource::<keys::KeySheet>()
        .add_systems(Update, facts::refresh.after(Step::Load).before(Step::Ui))
        .add_ui(Slot::Workspace(Workspace::Watch), workspace)
        .add_ui(Slot::Picture, broadcast::show)
        .add_ui(Slot::Floating, keys::show_sheet)
        .add_ui(Slot::Menu(Menu::View), dock::menu)
        .add_ui(Slot::Menu(Menu::Help), keys::menu);
    for &pane in Pane::VARIANTS.iter().filter(|&&pane| pane != Pane::Picture) {
        let sheet = move |InMut(ui): InMut<egui::Ui>, mut desk: Desk| pane.sheet(ui, &mut desk);
        app.add_ui(Slot::Sheet(pane.into()), sheet);
    }
}

/// What every panel works from.
#[derive(SystemParam)]
struct Desk<'w> {
    stage: Res<'w, Stage>,
    facts: Res<'w, Facts>,
    head: ResMut<'w, PlayHead>,
    view: ResMut<'w, View>,
    charts: ResMut<'w, ChartChoices>,
}

impl Desk<'_> {
    /// The runner whom the panels are about.
    fn subject(&self) -> usize {
        self.view.subject(&self.stage, self.head.time())
    }

    /// A click follows a runner or lets her go; with Ctrl or Shift it adds her to the charts.
    fn pick(&mut self, ui: &egui::Ui, runner: usize) {
        if ui.input(|input| input.modifiers.command || input.modifiers.shift) {
            self.charts.compared ^= 1 << runner;
        } else {
            self.view.followed = (self.view.followed != Some(runner)).then_some(runner);
        }
    }
}

fn workspace(
    InMut(ui): InMut<egui::Ui>,
    mut desk: Desk,
    mut dock: ResMut<Dock>,
    mut viewport: ResMut<Viewport>,
    mut sheet: ResMut<keys::KeySheet>,
    mut notices: ResMut<Notices>,
    mut exports: MessageWriter<AskExport>,
) {
    let were_hidden = desk.view.panels_hidden;
    keys::act(ui, &mut desk, &mut sheet);
    if desk.view.panels_hidden {
        viewport.show(ui);
    } else {
        viewport.keep_playing();
        play_bar::show(ui, &mut desk, &mut sheet, &mut exports);
        dock.show(ui, &mut desk, &mut viewport);
    }
    if desk.view.panels_hidden && !were_hidden {
        notices.info("Press H to bring the panels back");
    }
}
