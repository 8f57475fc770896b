//! Draws the notices.

use egui::{Align, Align2, Layout, vec2};

use crate::viewer::stage::{Notice, Notices, Severity};
use crate::viewer::widgets::{self, icon, palette};

const INFO_LIFE_S: f64 = 6.0;
const ABOVE_PLAY_BAR: f32 = 96.0;
const WIDTH: f32 = 400.0;
const MAX_TEXT_HEIGHT: f32 = 220.0;

pub(super) fn show(ui: &egui::Ui, notices: &mut Notices) {
    if notices.is_empty() {
        return;
    }
    let area = egui::Area::new("toasts".into()).order(egui::Order::Tooltip);
    area.anchor(Align2::RIGHT_BOTTOM, vec2(-12.0, -ABOVE_PLAY_BAR)).show(ui.ctx(), |ui| {
        ui.set_width(WIDTH);
        notices.retain_mut(|notice| toast(ui, notice));
    });
}

/// Returns whether it stays.
fn toast(ui: &mut egui::Ui, notice: &mut Notice) -> bool {
    let (accent, heading) = match notice.severity {
        Severity::Info => (palette::INFO, None),
        Severity::Error => (palette::BAD, Some("That did not work")),
    };
    let frame = egui::Frame::popup(ui.style()).inner_margin(10).stroke((1.0, accent));
    let shown = frame.show(ui, |ui| {
        let row = ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            let is_dismissed = widgets::icon_button(ui, icon::CLOSE, "Dismiss").clicked();
            ui.with_layout(Layout::top_down(Align::Min), |ui| {
                ui.add_space(4.0);
                if let Some(heading) = heading {
                    ui.label(widgets::bold(heading).color(accent));
                }
                let scroll = egui::ScrollArea::vertical().id_salt(&notice.text).max_height(MAX_TEXT_HEIGHT);
                scroll.min_scrolled_height(MAX_TEXT_HEIGHT).show(ui, |ui| ui.label(&notice.text));
            });
            is_dismissed
        });
        row.inner
    });
    let now_s = ui.input(|input| input.time);
    if shown.response.contains_pointer() {
        notice.shown_at_s = None;
    }
    let left_s = *notice.shown_at_s.get_or_insert(now_s) + INFO_LIFE_S - now_s;
    let expires = notice.severity == Severity::Info;
    if expires {
        ui.ctx().request_repaint_after_secs(left_s.max(0.0) as f32);
    }
    !shown.inner && (!expires || left_s > 0.0)
}
