//! Lists to read, and lists to choose from.

use egui::{Color32, Ui, vec2};

use super::font;
use super::palette::*;
use super::table::{Highlight, Row};

pub const ROW_HEIGHT: f32 = 46.0;

/// A row with a title over a detail, and something at its right end.
pub fn choice(ui: &mut Ui, title: &str, detail: &str, end: &str) -> bool {
    let mut row = Row::button(ui, ROW_HEIGHT, title, Highlight::Off);
    row.rest = row.rest.shrink2(vec2(4.0, 0.0));
    row.rest.max.x = row.rest().flush_right().name(end, TEXT_DIM).left() - 10.0;
    row.rest().name_over(title, detail);
    row.clicked()
}

/// Scrolls through rows of [`choice`], drawing only those in view. Gives the index of one that was clicked.
pub fn choices(ui: &mut Ui, count: usize, mut row: impl FnMut(&mut Ui, usize) -> bool) -> Option<usize> {
    ui.spacing_mut().item_spacing.y = 4.0;
    let scroll = egui::ScrollArea::vertical().auto_shrink(false);
    scroll.show_rows(ui, ROW_HEIGHT, count, |ui, rows| rows.filter(|&index| row(ui, index)).max()).inner
}

/// Text in a well that leaves `below` points under it.
pub fn lines(ui: &mut Ui, lines: impl Iterator<Item = String>, below: f32) {
    let height = (ui.available_height() - below - 20.0).max(20.0);
    super::patch(BACKDROP).show(ui, |ui| {
        egui::ScrollArea::vertical().max_height(height).auto_shrink(false).show(ui, |ui| {
            lines.for_each(|line| _ = ui.label(egui::RichText::new(line).size(12.0)));
        });
    });
}

/// A row that leads somewhere: a sign in a colour, and a title over a detail.
pub fn link(ui: &mut Ui, sign: &str, colour: Color32, title: &str, detail: &str) -> bool {
    let mut row = Row::button(ui, 42.0, title, Highlight::Off);
    row.left(28.0).centred().write(sign, font::text(17.0), colour);
    row.rest().name_over(title, detail);
    row.clicked()
}
