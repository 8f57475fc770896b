//! Small things that the pages share.

use egui::{RichText, TextEdit, Ui, vec2};
use furlong_engine::Digest;
use furlong_formats::cup::Cup;
use furlong_formats::{Entry, SkillBook};

use super::board::{Board, Role};
use crate::viewer::export::{Poster, share_buttons};
use crate::viewer::stage::SaveAs;
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::Cell;
use crate::viewer::widgets::{self, font, icon, page, portrait};

/// As many entrants as a picture has room for.
const POSTER_ROWS: usize = 40;

/// A hash to publish, on two lines, with the way to copy it.
pub fn hash(ui: &mut Ui, name: &str, hash: Digest) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 62.0));
    let painter = ui.painter();
    painter.rect_filled(rect, 7.0, BACKDROP);
    let title = Cell::at(painter, rect.min + vec2(10.0, 14.0), rect.width() - 16.0);
    title.write(name.to_uppercase(), font::bold(10.0), ACCENT);
    let digits = hash.to_string();
    for (down, half) in [(19.0, &digits[..32]), (34.0, &digits[32..])] {
        title.lowered(down).write(half, egui::FontId::monospace(12.0), TEXT);
    }
    let corner = &mut page::within(ui, rect.with_min_x(rect.right() - 28.0).translate(vec2(0.0, 1.0)));
    if widgets::icon_button(corner, icon::COPY, &format!("Copy the {}", name.to_lowercase())).clicked() {
        ui.ctx().copy_text(digits);
    }
}

/// A pane's title.
pub fn title(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(RichText::new(text).font(font::display(20.0))).truncate());
}

/// The one thing to press, as wide as the pane.
pub fn main_button(ui: &mut Ui, glyph: &str, text: &str) -> bool {
    let button = widgets::primary_button(format!("{glyph} {text}"));
    ui.add_sized([ui.available_width(), 36.0], button).clicked()
}

pub fn side_button(ui: &mut Ui, glyph: &str, text: &str) -> bool {
    page::wide(ui, egui::Button::new(format!("{glyph} {text}"))).clicked()
}

/// One line to type in, as wide as the pane.
pub fn text_line(ui: &mut Ui, text: &mut String, hint: &str, most: usize) -> egui::Response {
    ui.add(TextEdit::singleline(text).hint_text(hint).char_limit(most).margin(8).desired_width(f32::INFINITY))
}

/// Where the host types a public value.
pub fn public_line(ui: &mut Ui, typed: &mut String) {
    text_line(ui, typed, "Such as: dice 4 2 6 6 1 3", 200);
}

/// A team's faces, side by side at the left of a cell. Gives the rest.
pub fn faces(cell: &Cell, runners: &[Entry], book: &SkillBook) -> Cell {
    let side = (cell.rect.height() - 6.0).min(32.0);
    for (index, runner) in runners.iter().enumerate() {
        let square = cell.part((side + 2.0) * index as f32, side).square();
        portrait(&cell.painter, square, &book.appearance(runner), runner.rules());
    }
    cell.after((side + 2.0) * runners.len() as f32 + 7.0)
}

/// The ways in which a cup's standings leave the app.
pub fn export_menu(ui: &mut Ui, cup: &Cup, book: &SkillBook, save_as: &mut SaveAs) {
    share_buttons(ui, || poster(cup.clone(), book.clone()));
    ui.menu_button(format!("{} Export", icon::SAVE), |ui| {
        if ui.button("The standings as CSV…").clicked() {
            let table = cup.standings_csv();
            save_as.ask(&format!("{} standings.csv", cup.terms.name), move |path| Ok(table.save(path)?));
        }
        if ui.button("The cup's file…").clicked() {
            save_cup(cup, save_as);
        }
    });
}

fn poster(cup: Cup, book: SkillBook) -> Poster {
    let schedule = cup.schedule();
    let subtitle = match cup.rounds.len().checked_sub(1).and_then(|last| schedule.get(last)) {
        None => format!("{} entrants", cup.entries.len()),
        Some(_) if cup.is_over() => format!("Final standings of {} entrants", cup.entries.len()),
        Some(round) => format!("Standings after {}", round.name.to_lowercase()),
    };
    Poster::new(cup.terms.name.clone(), subtitle, move |ui| {
        Board { cup: &cup, book: &book, role: Role::Verifier }.leaders(ui, POSTER_ROWS);
    })
}

pub fn save_cup(cup: &Cup, save_as: &mut SaveAs) {
    // Each step's file has a name of its own, as entrants keep the earlier ones to verify against.
    let step = match cup.rounds.len() {
        _ if cup.is_over() => String::new(),
        0 => " entries".to_owned(),
        rounds => format!(" after round {rounds}"),
    };
    let name = format!("{}{step}.{}", cup.terms.name, furlong_formats::cup::EXTENSION);
    let cup = cup.clone();
    save_as.ask(&name, move |path| Ok(cup.save(path)?));
}
