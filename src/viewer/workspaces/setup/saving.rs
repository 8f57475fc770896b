//! Keeping and sharing the race on show.

use bevy::prelude::*;
use egui::{Button, Key, KeyboardShortcut, Modifiers};
use furlong_formats::{Origin, other_rules, share};

use crate::viewer::shell::{AddUi, Menu, Slot};
use crate::viewer::stage::{SaveAs, Services, Stage, Workspace};

const SAVE: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::S);

pub(super) fn plugin(app: &mut App) {
    app.add_ui(Slot::Menu(Menu::File), items).add_ui(Slot::Floating, shortcut);
}

/// A sealed broadcast has no race to give until it is over, so both items are off until then.
fn items(InMut(ui): InMut<egui::Ui>, stage: Res<Stage>, mut services: Services) {
    let Services { save_as, notices, .. } = &mut services;
    let save = Button::new("Save replay…").shortcut_text(ui.ctx().format_shortcut(&SAVE));
    if ui.add_enabled(!stage.is_sealed(), save).clicked()
        && let Some(race) = stage.race()
    {
        save_as.replay(race);
    }
    let simulation = match stage.origin() {
        Some(Origin::Simulation { setup, seed, rules_version, .. }) => Some((setup, *seed, *rules_version)),
        _ => None,
    };
    let copy = ui.add_enabled(simulation.is_some(), Button::new("Copy share code"));
    if let (true, Some((setup, seed, rules_version))) = (copy.clicked(), simulation) {
        ui.ctx().copy_text(share::encode(setup, seed));
        match other_rules(rules_version) {
            None => notices.info("Copied. Pasting the code into Furlong runs this very race."),
            Some(rules) => notices.error(format!(
                "Copied, but the code gives this field and not this race, which was run {rules}. Send the replay."
            )),
        }
    }
}

fn shortcut(
    InMut(ui): InMut<egui::Ui>,
    stage: Res<Stage>,
    workspace: Res<State<Workspace>>,
    mut save_as: ResMut<SaveAs>,
) {
    if **workspace == Workspace::Watch
        && ui.input_mut(|input| input.consume_shortcut(&SAVE))
        && let Some(race) = stage.race()
    {
        save_as.replay(race);
    }
}
