//! The dialog that changes a look, for one runner or for her character in every race.

use std::sync::Arc;

use bevy::prelude::*;
use egui::{Id, Sense, Ui};
use furlong_engine::Rules;
use furlong_formats::Entry;
use furlong_formats::look::{Appearance, CharacterLooks, HeightCm, Look, Markings, Rgb};
use strum::VariantArray;

use super::portrait::Portrait;
use super::scene::{Action, Crop};
use crate::viewer::shell::{AddUi, Menu, Slot};
use crate::viewer::stage::{Draft, Library, Notices, Shown};
use crate::viewer::widgets::{self, controls, dialog, page, palette, words};

const TURN_RAD_A_SECOND: f32 = 0.7;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Open>().add_ui(Slot::Menu(Menu::View), menu_item).add_ui(Slot::Floating, show);
}

/// Opens the editor on the runner in this row of the current field.
pub fn edit_look(context: &egui::Context, row: usize) {
    context.data_mut(|data| data.insert_temp(Id::new("look to edit"), row));
    context.request_repaint();
}

#[derive(Resource, Default)]
struct Open(Option<Editor>);

struct Editor {
    entry: Entry,
    /// Her row in the current field. A runner on show has none, since her race has been run.
    row: Option<usize>,
    rules: Rules,
    look: Appearance,
    turn_rad: f32,
}

enum SaveFor {
    Her(usize),
    Character,
}

fn menu_item(InMut(ui): InMut<Ui>, shown: Shown, mut open: ResMut<Open>) {
    let runner = shown.subject();
    let rules = shown.stage.timeline().rules;
    if ui.button(format!("Look of {}…", shown.stage.timeline().starters[runner].name)).clicked() {
        let entry = shown.stage.entry_of(runner);
        let look = shown.looks[runner];
        open.0 = Some(Editor { entry, row: None, rules, look, turn_rad: -0.4 });
    }
}

fn show(
    InMut(ui): InMut<Ui>,
    mut open: ResMut<Open>,
    mut draft: ResMut<Draft>,
    mut library: ResMut<Library>,
    mut notices: ResMut<Notices>,
) {
    let asked: Option<usize> = ui.data_mut(|data| data.remove_temp(Id::new("look to edit")));
    if let Some(entry) = asked.and_then(|row| draft.runners.get(row)) {
        let look = library.skills.appearance(entry);
        open.0 = Some(Editor { entry: entry.clone(), row: asked, rules: draft.rules, look, turn_rad: -0.4 });
    }
    let Some(editor) = &mut open.0 else { return };
    let usual = library.skills.usual_appearance(&editor.entry);
    let title = format!("Look of {}", editor.entry.name);
    let stays =
        dialog::show(ui, &title, egui::vec2(620.0, 440.0), |ui| editor.contents(ui, usual)).then(|choice| {
            let (row, own) = match choice {
                SaveFor::Her(row) => {
                    let character =
                        library.skills.appearance(&Entry { look: Look::default(), ..editor.entry.clone() });
                    (Some(row), editor.look.changes_from(character))
                }
                SaveFor::Character => {
                    let is_saved = notices.report(save_character(
                        &mut library,
                        &editor.entry,
                        editor.look.changes_from(usual),
                    ));
                    (is_saved.and(editor.row), Look::default())
                }
            };
            if let Some(entry) = row.and_then(|row| draft.runners.get_mut(row)) {
                entry.look = own;
            }
        });
    open.0.take_if(|_| !stays);
}

fn save_character(library: &mut Library, entry: &Entry, look: Look) -> furlong_formats::Result<()> {
    CharacterLooks::choose(&library.home, library.skills.character_of(entry), &entry.name, look)?;
    library.skills = Arc::new((*library.skills).clone().with_character_looks(&library.home)?);
    Ok(())
}

impl Editor {
    fn contents(&mut self, ui: &mut Ui, usual: Appearance) -> Option<SaveFor> {
        let (_, body) =
            ui.allocate_space(egui::vec2(ui.available_width(), (ui.available_height() - 40.0).max(40.0)));
        let [preview, choices] = page::split(body, [1.0, 1.0], 16.0);
        let turned = ui.interact(preview, ui.id().with("turn"), Sense::drag());
        let step_rad = ui.input(|input| input.unstable_dt.min(0.1)) * TURN_RAD_A_SECOND;
        self.turn_rad += if turned.dragged() { turned.drag_delta().x * 0.015 } else { step_rad };
        ui.ctx().request_repaint_after_secs(0.05);
        ui.painter().rect_filled(preview, 10.0, palette::HOVERED);
        let Self { rules, look, turn_rad, .. } = *self;
        let gate = (self.entry.gate.unwrap_or(1), 1);
        Portrait { rules, look, gate, action: Action::Standing, crop: Crop::Whole, turn_rad }.paint(
            ui.painter(),
            "editor",
            preview,
        );
        page::scroll(&mut page::within(ui, choices), "look", |ui| self.choices(ui));

        let [mut left, mut right] = dialog::footer(ui);
        if left.add_enabled(self.look != usual, egui::Button::new("Reset")).clicked() {
            self.look = usual;
        }
        let for_her =
            self.row.filter(|_| right.add(widgets::primary_button("Save for this runner")).clicked());
        let everywhere = right
            .button("Save for every race")
            .on_hover_text("Every runner of this character or name, except in what her own card states");
        for_her.map(SaveFor::Her).or(everywhere.clicked().then_some(SaveFor::Character))
    }

    fn choices(&mut self, ui: &mut Ui) {
        let look = &mut self.look;
        if self.rules == Rules::Classic {
            row(ui, "Coat", Some(&mut look.coat), &mut []);
            row(ui, "Markings", Some(&mut look.markings), &mut []);
            row(ui, "Silks", Some(&mut look.silks), &mut [&mut look.main, &mut look.trim]);
            return row::<Rules>(ui, "Jockey", None, &mut [&mut look.skin]);
        }
        row(ui, "Hair", Some(&mut look.hair_style), &mut [&mut look.hair]);
        let mut has_blaze = look.markings.on_face();
        if controls::named(ui, "Fringe", |ui| ui.checkbox(&mut has_blaze, "White blaze")).changed() {
            look.markings = if has_blaze { Markings::Blaze } else { Markings::Plain };
        }
        row(ui, "Ears", Some(&mut look.ears), &mut []);
        row(ui, "Head", Some(&mut look.accessory), &mut []);
        row(ui, "Outfit", Some(&mut look.outfit), &mut [&mut look.main, &mut look.trim]);
        row::<Rules>(ui, "Eyes", None, &mut [&mut look.eyes]);
        row::<Rules>(ui, "Skin", None, &mut [&mut look.skin]);
        let mut height_cm = u16::from(look.height);
        controls::named(ui, "Height", |ui| {
            ui.add(egui::Slider::new(&mut height_cm, HeightCm::RANGE).suffix(" cm"))
        });
        look.height = height_cm.try_into().unwrap_or(look.height);
    }
}

/// A list to choose from, and the colours that go with it.
fn row<T: VariantArray + Copy + PartialEq + ToString>(
    ui: &mut Ui,
    name: &str,
    choice: Option<&mut T>,
    colours: &mut [&mut Rgb],
) {
    controls::named(ui, name, |ui| {
        if let Some(choice) = choice {
            *choice = controls::menu(ui, name, 120.0, *choice, T::VARIANTS.iter().copied(), words::label)
                .unwrap_or(*choice);
        }
        for colour in colours {
            ui.color_edit_button_srgb(&mut colour.0);
        }
    });
}
