//! The list of runners, and the head of the chosen one's page.

use egui::Ui;
use furlong_engine::{MAX_RUNNERS, Rules};
use furlong_formats::{Card, Entry, SkillBook, limits, umalator};

use crate::viewer::stage::{LockedDraft, Notices};
use crate::viewer::widgets::controls::menu;

use crate::viewer::widgets::table::Highlight;
use crate::viewer::widgets::{self, editor, icon, page, runner_row};

pub fn list(ui: &mut Ui, card: &Card, book: &SkillBook, weights_lb: &[Option<u32>], chosen: &mut usize) {
    page::scroll(ui, "field", |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        for (row, entry) in card.runners.iter().enumerate() {
            let weight_lb = weights_lb.get(row).copied().flatten();
            let lit = Highlight::when(row == *chosen);
            if runner_row(ui, entry, &book.appearance(entry), card.runners.len(), weight_lb, lit).clicked() {
                *chosen = row;
            }
        }
    });
}

/// Adds a runner to the card, and gives her row. Her name gets a number if it is taken.
pub fn enter(card: &mut Card, entry: &Entry) -> usize {
    let stem: String = entry.name.chars().take(limits::NAME_CHARACTERS - 3).collect();
    let mut names = [entry.name.clone()].into_iter().chain((2..).map(|copy| format!("{stem} {copy}")));
    let name = names.find(|name| card.runners.iter().all(|other| other.name != *name)).unwrap_or_default();
    card.runners.push(Entry { name, gate: None, popularity: None, ..entry.clone() });
    card.runners.len() - 1
}

/// Her name and what can be done with her. Returns whether she is to be saved to the stable.
pub fn head(
    ui: &mut Ui,
    card: &mut Card,
    chosen: &mut usize,
    in_stable: Highlight,
    locked: &LockedDraft,
    notices: &mut Notices,
) -> bool {
    let course = locked.track.as_ref().map(|track| &track.course);
    let book = &locked.book;
    let row = *chosen;
    let size = card.runners.len();
    let [mut left, mut right] = page::line(ui, 44.0);
    right.spacing_mut().item_spacing.x = 2.0;
    let removed =
        right.add_enabled_ui(size > 1, |ui| widgets::icon_button(ui, icon::BIN, "Remove runner")).inner;
    let keep = if in_stable == Highlight::On { "In the stable" } else { "Save to the stable" };
    let kept = widgets::toggle_button(&mut right, icon::SAVE, keep, in_stable).clicked();
    let mut duplicated = false;
    egui::Popup::menu(&widgets::icon_button(&mut right, icon::COPY, "Copy runner")).show(|ui| {
        duplicated = ui.add_enabled(size < MAX_RUNNERS, egui::Button::new("Copy into this field")).clicked();
        if card.rules == Rules::Uma
            && ui.button("Copy for Umalator").clicked()
            && let Some(text) = notices.report(umalator::write_runner(&card.runners[row], course, book))
        {
            ui.ctx().copy_text(text);
            notices.info("Copied, to paste into Umalator.");
        }
    });

    if right.button("Look…").clicked() {
        crate::viewer::views::edit_look(ui.ctx(), row);
    }
    let face = widgets::add_portrait(&mut left, 44.0, &book.appearance(&card.runners[row]), card.rules);

    let width = right.min_rect().left() - face.right() - 28.0;
    left.add(editor::name_field(&mut card.runners[row], 22.0).id_salt(("name", row)).desired_width(width));

    if duplicated {
        *chosen = enter(card, &card.runners[row].clone());
    } else if removed.clicked() {
        card.withdraw(row);
        *chosen = row.min(size - 2);
    }
    kept
}

/// Her gate, team and popularity. A gate that is taken is swapped.
pub fn standing(ui: &mut Ui, card: &mut Card, row: usize) {
    let size = card.runners.len() as u8;
    let entry = card.runners[row].clone();
    let [mut line, _] = page::line(ui, 26.0);
    let width = (line.available_width() - 16.0) / 3.0;
    let mut numbered = |name: &str, unset: &str, value: Option<u8>, most: u8| {
        let label = |number: Option<u8>| number.map_or(unset.to_owned(), |number| format!("{name} {number}"));
        menu(&mut line, name, width, value, [None].into_iter().chain((1..=most).map(Some)), label)
    };
    if let Some(gate) = numbered("Gate", "Gate: drawn", entry.gate, size) {
        card.runners
            .iter_mut()
            .filter(|other| other.gate == gate && gate.is_some())
            .for_each(|other| other.gate = entry.gate);
        card.runners[row].gate = gate;
    }
    if card.rules == Rules::Uma {
        let her = &mut card.runners[row];
        her.team = numbered("Team", "No team", entry.team, 6).unwrap_or(entry.team);
        her.popularity =
            numbered("Popularity", "Popularity: auto", entry.popularity, size).unwrap_or(entry.popularity);
    }
}
