//! Keeping and sharing the draft card, and the race on show.

use std::path::Path;

use bevy::prelude::*;
use egui::{Button, Key, KeyboardShortcut, Modifiers};
use furlong_formats::{Card, Home, Origin, find_track, share, write_atomic};

use crate::viewer::shell::{AddUi, Menu, Slot};
use crate::viewer::stage::{Notices, SaveAs, Stage, Workspace};

const SAVE: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::S);

pub(super) fn plugin(app: &mut App) {
    app.add_ui(Slot::Menu(Menu::File), items).add_ui(Slot::Floating, shortcut);
}

/// A course that came inside a replay or a code has no file, so it gets one beside the card.
pub fn save_card(mut card: Card, home: &Home, path: &Path) -> anyhow::Result<()> {
    let own_folder = card.source.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    let on_disk = find_track(&card.course, own_folder, Some(home)).ok();
    if let Some(track) = card.track(Some(home)).ok().filter(|track| on_disk.as_ref() != Some(track)) {
        let mut names = (1..).map(|copy| path.with_extension(format!("course-{copy}.ron")));
        let beside = names.find(|name| !name.exists()).expect("some name is free");
        write_atomic(&beside, track.venue().to_ron())?;
        card.course = beside.file_name().unwrap_or_default().to_string_lossy().into_owned();
        card.source.file = Some(path.to_owned());
    }
    Ok(card.save(path)?)
}

/// A sealed broadcast has no race to give until it is over, so both items are off until then.
fn items(
    InMut(ui): InMut<egui::Ui>,
    stage: Res<Stage>,
    mut save_as: ResMut<SaveAs>,
    mut notices: ResMut<Notices>,
) {
    let save = Button::new("Save replay…").shortcut_text(ui.ctx().format_shortcut(&SAVE));
    if ui.add_enabled(!stage.is_sealed(), save).clicked()
        && let Some(race) = stage.race()
    {
        save_as.replay(race);
    }
    let simulation = match stage.origin() {
        Some(Origin::Simulation { setup, seed, .. }) => Some((setup, *seed)),
        _ => None,
    };
    let copy = ui.add_enabled(simulation.is_some(), Button::new("Copy share code"));
    if let (true, Some((setup, seed))) = (copy.clicked(), simulation) {
        ui.ctx().copy_text(share::encode(setup, seed));
        notices.info("Copied. Pasting the code into Furlong runs this very race.");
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
