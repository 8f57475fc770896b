//! The ways in: dropping, pasting, the Open dialog and the list of recent files.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use egui::{Align2, Key, KeyboardShortcut, Modifiers, TextEdit, Ui, vec2};
use serde::{Deserialize, Serialize};

use crate::viewer::shell::{AddUi, Menu, Slot};
use crate::viewer::stage::{Browse, Open, Remember};
use crate::viewer::widgets::dialog::{self, Reply};
use crate::viewer::widgets::words::file_name;
use crate::viewer::widgets::{self, font, icon, page, palette};

const OPEN_KEYS: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::O);
const RECENT_FILES: usize = 10;
const RECENT_FILES_AT_START: usize = 4;

pub(super) fn plugin(app: &mut App) {
    app.remember::<Recent>("recent-files")
        .init_resource::<PasteBox>()
        .add_ui(Slot::Menu(Menu::File), menu)
        .add_ui(Slot::Resume, recent_rows)
        .add_ui(Slot::Start, open_row)
        .add_ui(Slot::Floating, listen)
        .add_ui(Slot::Floating, paste_box);
}

/// Newest first.
#[derive(Resource, Default, Serialize, Deserialize)]
pub(super) struct Recent(Vec<PathBuf>);

impl Recent {
    pub fn add(&mut self, path: PathBuf) {
        let path = std::path::absolute(&path).unwrap_or(path);
        // The settings file is text.
        if path.to_str().is_some() {
            self.0.retain(|other| *other != path);
            self.0.insert(0, path);
            self.0.truncate(RECENT_FILES);
        }
    }
}

fn menu(
    InMut(ui): InMut<Ui>,
    mut browse: ResMut<Browse>,
    mut pasted: ResMut<PasteBox>,
    mut recent: ResMut<Recent>,
    mut open: MessageWriter<Open>,
) {
    if widgets::menu_item(ui, "Open…", OPEN_KEYS) {
        browse.files();
    }
    if ui.button("Open a link or pasted text…").clicked() {
        pasted.0 = Some(String::new());
    }
    if ui.button("Open a folder of captures…").clicked() {
        browse.folder();
    }
    ui.menu_button("Recent files", |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for path in &recent.0 {
            if ui.button(file_name(path)).on_hover_text(path.display().to_string()).clicked() {
                open.write(Open::Paths(vec![path.clone()]));
            }
        }
        if recent.0.is_empty() {
            ui.weak("None yet");
            return;
        }
        ui.separator();
        if ui.button("Clear this list").clicked() {
            recent.0.clear();
        }
    });
    ui.separator();
}

fn recent_rows(InMut(ui): InMut<Ui>, recent: Res<Recent>, mut open: MessageWriter<Open>) {
    for path in recent.0.iter().take(RECENT_FILES_AT_START) {
        let folder = path.parent().unwrap_or(path).display().to_string();
        if widgets::list::link(ui, icon::OPEN, palette::TEXT_DIM, &file_name(path), &folder) {
            open.write(Open::Paths(vec![path.clone()]));
        }
    }
}

fn open_row(InMut(ui): InMut<Ui>, mut browse: ResMut<Browse>) {
    let how = "Or drop it on the window. Paste a link with Ctrl+V.";
    if widgets::list::link(ui, icon::OPEN, palette::TEXT, "Open a file…", how) {
        browse.files();
    }
}

fn listen(InMut(ui): InMut<Ui>, mut browse: ResMut<Browse>, mut open: MessageWriter<Open>) {
    if ui.input_mut(|input| input.consume_shortcut(&OPEN_KEYS)) {
        browse.files();
    }
    let mut paths = Vec::new();
    let is_typing = ui.ctx().text_edit_focused();
    let (pasted, hovering) = ui.input(|input| {
        paths.extend(input.raw.dropped_files.iter().map(|file| file.path().to_owned()));
        let pasted = input.events.iter().find_map(|event| match event {
            egui::Event::Paste(text) if !is_typing => Some(text.clone()),
            _ => None,
        });
        (pasted, !input.raw.hovered_files.is_empty())
    });
    // A pass that egui repeats has the same input.
    if ui.ctx().current_pass_index() == 0 {
        for request in
            pasted.map(of_text).into_iter().chain((!paths.is_empty()).then_some(Open::Paths(paths)))
        {
            open.write(request);
            ui.ctx().request_repaint();
        }
    }
    if hovering {
        drop_target(ui.ctx());
    }
}

/// Windows' "Copy as path" gives a path in quotes.
fn of_text(text: String) -> Open {
    let path = Path::new(text.trim().trim_matches('"'));
    if path.is_absolute() && path.exists() { Open::Paths(vec![path.to_owned()]) } else { Open::Text(text) }
}

fn drop_target(context: &egui::Context) {
    let painter = context.layer_painter(egui::LayerId::new(egui::Order::Tooltip, "drop target".into()));
    let screen = context.content_rect();
    painter.rect_filled(screen, 0.0, palette::GLASS);
    painter.rect_stroke(screen.shrink(24.0), 16.0, (2.0, palette::ACCENT), egui::StrokeKind::Inside);
    painter.text(screen.center(), Align2::CENTER_BOTTOM, "Drop it here", font::display(40.0), palette::TEXT);
    let kinds = "A capture, race card, replay, link, roster, course, game data, or a folder of captures";
    painter.text(
        screen.center() + vec2(0.0, 10.0),
        Align2::CENTER_TOP,
        kinds,
        font::text(15.0),
        palette::TEXT_DIM,
    );
}

/// The text of the dialog, while it is open.
#[derive(Resource, Default)]
struct PasteBox(Option<String>);

fn paste_box(InMut(ui): InMut<Ui>, mut pasted: ResMut<PasteBox>, mut open: MessageWriter<Open>) {
    let text = dialog::until_reply(&mut pasted.0, |text| ask_for_text(ui, text));
    open.write_batch(text.map(of_text));
}

fn ask_for_text(ui: &Ui, text: &mut String) -> Reply<String> {
    dialog::show(ui, "Open a link or pasted text", vec2(560.0, 280.0), |ui| {
        widgets::hint(
            ui,
            "An Umalator link or copied runner, a Torena race code, a Furlong share code, or the text of a race card. You can also paste straight onto the window.",
        );
        let field = TextEdit::multiline(text).font(font::text(12.0)).hint_text("Paste here");
        let field = page::text_box(ui, field, 40.0);
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        let [_, mut right] = page::line(ui, 34.0);
        right
            .add_enabled(!text.trim().is_empty(), widgets::primary_button(format!("{} Open", icon::OPEN)))
            .clicked()
            .then(|| text.clone())
    })
}
