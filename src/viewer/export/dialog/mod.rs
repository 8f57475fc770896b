//! Exporting from the app: a key for a still, and a dialog for everything else.

mod choices;
mod form;

use bevy::prelude::*;
use egui::{Key, KeyboardShortcut, Modifiers};

use super::queue::Exports;
use crate::viewer::shell::{AddUi, Menu, Slot, Slots};
use crate::viewer::stage::{Jobs, Library, Notices, PlayHead, Remember, Stage, View};
use choices::{Choices, Kind, Request};
use form::{Form, Verdict};

const STILL_KEY: KeyboardShortcut = KeyboardShortcut::new(Modifiers::NONE, Key::F12);
const DIALOG_KEY: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::E);

pub(super) fn plugin(app: &mut App) {
    app.remember::<Choices>("export")
        .add_message::<AskExport>()
        .add_ui(Slot::Menu(Menu::File), menu_items)
        .add_ui(Slot::Floating, export_dialog);
}

/// What a button anywhere in the app sends.
#[derive(Message, Clone, Copy)]
pub enum AskExport {
    /// Saves this moment at once, under a new name.
    Still,
    Dialog,
}

const COMMANDS: [(AskExport, &str, KeyboardShortcut); 2] = [
    (AskExport::Still, "Save a picture", STILL_KEY),
    (AskExport::Dialog, "Export a picture or clip…", DIALOG_KEY),
];

fn menu_items(InMut(ui): InMut<egui::Ui>, mut asks: MessageWriter<AskExport>) {
    ui.separator();
    for (ask, name, key) in COMMANDS {
        if ui.add(egui::Button::new(name).shortcut_text(ui.ctx().format_shortcut(&key))).clicked() {
            asks.write(ask);
        }
    }
}

fn export_dialog(
    InMut(ui): InMut<egui::Ui>,
    mut form: Local<Option<Form>>,
    mut asks: MessageReader<AskExport>,
    mut choices: ResMut<Choices>,
    mut exports: ResMut<Exports>,
    mut head: ResMut<PlayHead>,
    mut notices: ResMut<Notices>,
    (mut stage, view, library): (ResMut<Stage>, Res<View>, Res<Library>),
    (slots, jobs): (Res<Slots>, Res<Jobs>),
) {
    let pressed = COMMANDS.iter().find(|(.., key)| ui.input_mut(|input| input.consume_shortcut(key)));
    if let Some(ask) = asks.read().last().copied().or(pressed.map(|command| command.0)) {
        if matches!(ask, AskExport::Dialog) {
            // A clip may be of any part of the race.
            stage.run_ahead(f32::INFINITY);
        }
        let mut request = Request::new(choices.clone(), &stage, &head, &view, &library);
        match ask {
            AskExport::Still => {
                request.choices.kind = Kind::Still;
                request.choose_unused_name(&stage, &exports);
                notices.report(request.export(&stage, &library).map(|export| exports.push(export)));
            }
            AskExport::Dialog => {
                head.playing = false;
                request.choose_unused_name(&stage, &exports);
                *form = Some(Form::new(request, &jobs));
            }
        }
    }
    let Some(open) = form.as_mut() else { return };
    match open.show(ui.ctx(), &stage, &library, &slots, &jobs, &mut notices) {
        Verdict::Undecided => return,
        Verdict::Dismissed => {}
        Verdict::Export(export) => {
            *choices = open.request.choices.clone();
            exports.push(*export);
            ui.ctx().request_repaint();
        }
    }
    *form = None;
}
