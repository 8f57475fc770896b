//! Lists to read, and lists to choose from.

use egui::{Align2, Ui, vec2};

use super::palette::*;
use super::{font, page, paint};

pub const ROW_HEIGHT: f32 = 46.0;

/// A row with a title over a detail, and something at its right end.
pub fn choice(ui: &mut Ui, title: &str, detail: &str, end: &str) -> bool {
    let row = page::row(ui, ROW_HEIGHT, title, false);
    let (inside, painter) = (row.rect.shrink2(vec2(12.0, 0.0)), ui.painter());
    let end = painter.text(inside.right_center(), Align2::RIGHT_CENTER, end, font::bold(13.0), TEXT_DIM);
    let width = end.left() - inside.left() - 10.0;
    paint::fitted(
        painter,
        inside.left_center() - vec2(0.0, 9.0),
        Align2::LEFT_CENTER,
        title,
        font::bold(13.0),
        TEXT,
        width,
    );
    paint::fitted(
        painter,
        inside.left_center() + vec2(0.0, 9.0),
        Align2::LEFT_CENTER,
        detail,
        font::text(12.0),
        TEXT_DIM,
        width,
    );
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
    egui::Frame::new().fill(BACKDROP).corner_radius(7).inner_margin(10).show(ui, |ui| {
        egui::ScrollArea::vertical().max_height(height).auto_shrink(false).show(ui, |ui| {
            lines.for_each(|line| _ = ui.label(egui::RichText::new(line).size(12.0)));
        });
    });
}
