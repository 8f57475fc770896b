//! How the numbers on a runner's card became the numbers that she ran on.

use egui::{Sense, Ui};
use furlong_engine::Sum;

use super::{Row, not_recorded, scrolling, subject_header};
use crate::viewer::stage::Shown;
use crate::viewer::widgets::words::signed;
use crate::viewer::widgets::{font, palette};

const COLUMN_WIDTH: f32 = 260.0;

pub fn stats(ui: &mut Ui, shown: &mut Shown) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let runner = subject_header(ui, shown);
    let sums = &shown.stage.timeline().starters[runner].sums;
    if sums.is_empty() {
        return not_recorded(ui, "How the stats were adjusted");
    }
    scrolling(ui, |ui| {
        let columns = ((ui.available_width() / COLUMN_WIDTH) as usize).clamp(1, 3);
        for sums in sums.chunks(columns) {
            ui.columns(columns, |columns| columns.iter_mut().zip(sums).for_each(|(ui, sum)| steps(ui, sum)));
            ui.add_space(6.0);
        }
    });
}

fn steps(ui: &mut Ui, sum: &Sum) {
    let total = format!("{:.1}", sum.total().to_num::<f32>());
    let mut row = Row::new(ui, 20.0, Sense::hover(), || format!("{} {total}", sum.name));
    row.fill(palette::CARD);
    row.right(70.0).write(total, font::bold(13.0), palette::ACCENT);
    row.rest().write(&sum.name, font::bold(13.0), palette::TEXT);
    for (index, (name, value)) in sum.steps.iter().enumerate() {
        let value: f32 = value.to_num();
        let (written, ink) = match (index, value) {
            (0, _) => (format!("{value:.1}"), palette::TEXT),
            (_, ..0.0) => (signed(value, 1), palette::BAD),
            _ => (signed(value, 1), palette::GOOD),
        };
        let mut row = Row::new(ui, 17.0, Sense::hover(), || format!("{name} {written}"));
        row.right(70.0).figure(written, ink);
        row.left(2.0);
        row.rest().write(name, font::text(12.0), palette::TEXT_DIM);
    }
}
