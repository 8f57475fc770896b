//! What the commentator has said so far, latest first.

use egui::{Label, RichText, Sense, Ui};
use furlong_analysis::margins::clock;

use super::scrolling;
use crate::viewer::stage::Shown;
use crate::viewer::widgets::{self, font, palette};

pub fn commentary(ui: &mut Ui, shown: &mut Shown) {
    let mut go_to = None;
    scrolling(ui, |ui| {
        for (age, line) in shown.facts.said_by(shown.head.time()).iter().rev().enumerate() {
            ui.horizontal_top(|ui| {
                widgets::number(
                    ui,
                    38.0,
                    RichText::new(clock(line.time, 1)).size(11.0).color(palette::TEXT_FAINT),
                );
                let (font, ink) = match (age, line.headline) {
                    (0, _) => (font::bold(13.0), palette::ACCENT),
                    (_, true) => (font::text(13.0), palette::TEXT),
                    (_, false) => (font::text(13.0), palette::TEXT_DIM),
                };
                let label =
                    Label::new(RichText::new(&line.text).font(font).color(ink)).wrap().sense(Sense::CLICK);
                if ui.add(label).on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                    go_to = Some(line.time as f32);
                }
            });
            ui.add_space(5.0);
        }
    });
    if let Some(time_s) = go_to {
        shown.head.seek(time_s);
    }
}
