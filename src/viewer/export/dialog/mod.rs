//! Exporting from the app: a key for a still, and a dialog for everything else.

mod choices;
mod form;
mod preview;
mod rows;

use bevy::prelude::*;
use egui::{Key, KeyboardShortcut, Modifiers};

use super::ShotEditor;
use super::composition::launch;
use super::queue::Exports;
use crate::viewer::shell::{AddUi, Menu, Slot, Slots};
use crate::viewer::stage::{Floors, Jobs, Library, Notices, PlayHead, Remember, Stage, View};
use crate::viewer::widgets;
pub(super) use choices::{Choices, file_stems};
use choices::{Kind, Request};
use form::Form;
pub(super) use rows::runner_menu;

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
    /// Opens or closes the shot list's lane.
    ShotList,
}

const COMMANDS: [(AskExport, &str, KeyboardShortcut); 2] = [
    (AskExport::Still, "Save a picture", STILL_KEY),
    (AskExport::Dialog, "Export a picture or clip…", DIALOG_KEY),
];

fn menu_items(InMut(ui): InMut<egui::Ui>, mut asks: MessageWriter<AskExport>) {
    ui.separator();
    for (ask, name, key) in COMMANDS {
        if widgets::menu_item(ui, name, key) {
            asks.write(ask);
        }
    }
}

fn export_dialog(
    InMut(ui): InMut<egui::Ui>,
    mut form: Local<Option<Form>>,
    mut asks: MessageReader<AskExport>,
    (mut choices, mut exports, mut editor): (ResMut<Choices>, ResMut<Exports>, ResMut<ShotEditor>),
    (mut head, mut notices): (ResMut<PlayHead>, ResMut<Notices>),
    (mut stage, view, library): (ResMut<Stage>, Res<View>, Res<Library>),
    (slots, jobs, floors): (Res<Slots>, Res<Jobs>, Res<Floors>),
) {
    let pressed = COMMANDS.iter().find(|(.., key)| ui.input_mut(|input| input.consume_shortcut(key)));
    match asks.read().last().copied().or(pressed.map(|command| command.0)) {
        Some(AskExport::Still) => {
            let mut request = Request::new(choices.clone(), &stage, &head, &view, &library);
            request.choices.kind = Kind::Still;
            request.choose_unused_name(&stage, &exports);
            notices.report(request.export(&stage, &library).map(|export| exports.push(export)));
        }
        Some(AskExport::Dialog) => {
            // A clip may be of any part of the race.
            stage.run_ahead(f32::INFINITY);
            head.playing = false;
            editor.look_for_list(&stage, &library, &mut notices);
            let mut request = Request::new(choices.clone(), &stage, &head, &view, &library);
            request.shots = editor.list().filter(|_| !stage.is_preview()).cloned();
            if editor.is_open {
                request.choose_shots();
            }
            request.choose_unused_name(&stage, &exports);
            *form = Some(Form::new(request, launch(*floors, &stage, &library), &jobs));
        }
        Some(AskExport::ShotList) => editor.is_open ^= true,
        None => {}
    }
    let Some(open) = form.as_mut() else { return };
    let is_waiting = open.show(ui, &stage, &slots, &jobs, &mut notices).then(|()| {
        let Some(export) = notices.report(open.request.export(&stage, &library)) else { return };
        *choices = open.request.choices.clone();
        if choices.kind == Kind::Shots {
            editor.set_picture(export.composition.picture(choices.clip_size, choices.fps), &mut notices);
        }
        exports.push(export);
        ui.ctx().request_repaint();
    });
    form.take_if(|_| !is_waiting);
}
