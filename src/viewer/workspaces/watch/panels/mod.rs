//! The panels that are lists, sums and tables.

mod commentary;
mod order;
mod photo_finish;
mod result;
mod sectionals;
mod skills;
mod stats;
mod target_speed;

use egui::{Align2, Color32, FontId, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};

pub(super) use {
    commentary::commentary, order::order, photo_finish::photo_finish, result::result, sectionals::sectionals,
    skills::skills, stats::stats, target_speed::target_speed,
};

use crate::viewer::stage::Shown;
use crate::viewer::widgets::{self, font, paint, palette, words};

pub fn not_recorded(ui: &mut Ui, what: &str) {
    widgets::empty(ui, "Not recorded", &format!("{what} is not part of this race's record."));
}

/// Scrolls when the contents do not fit.
fn scrolling(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        contents(ui);
    });
}

/// A painted line of a list, whose cells are cut from either end.
struct Row<'a> {
    ui: &'a Ui,
    rest: Rect,
    response: Response,
}

impl<'a> Row<'a> {
    /// `says` is what a screen reader is told.
    fn new(ui: &'a mut Ui, height: f32, sense: Sense, says: impl Fn() -> String) -> Self {
        let (rect, mut response) = ui.allocate_exact_size(vec2(ui.available_width(), height), sense);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, says()));
        if sense.senses_click() && response.hovered() {
            ui.painter().rect_filled(rect, 4.0, palette::CARD);
            response = response.on_hover_cursor(egui::CursorIcon::PointingHand);
        }
        Self { ui, rest: rect.shrink2(vec2(4.0, 0.0)), response }
    }

    fn heads(ui: &'a mut Ui) -> Self {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 15.0), Sense::hover());
        Self { ui, rest: rect.shrink2(vec2(4.0, 0.0)), response }
    }

    fn fill(&self, colour: Color32) {
        self.ui.painter().rect_filled(self.response.rect, 4.0, colour);
    }

    fn left(&mut self, width: f32) -> Rect {
        let cell = self.rest.with_max_x(self.rest.left() + width);
        self.rest.min.x += width + 6.0;
        cell
    }

    fn right(&mut self, width: f32) -> Rect {
        let cell = self.rest.with_min_x(self.rest.right() - width);
        self.rest.max.x -= width + 6.0;
        cell
    }

    fn write(&self, cell: Rect, anchor: Align2, text: impl Into<String>, font: FontId, ink: Color32) -> Rect {
        // Names are cut short, but never a figure.
        let room = if anchor == Align2::LEFT_CENTER { cell.width() } else { f32::INFINITY };
        paint::fitted(self.ui.painter(), anchor.pos_in_rect(&cell), anchor, text, font, ink, room)
    }

    fn head(&self, cell: Rect, anchor: Align2, text: &str) {
        self.ui.painter().text(
            anchor.pos_in_rect(&cell),
            anchor,
            text.to_uppercase(),
            font::bold(9.0),
            palette::TEXT_FAINT,
        );
    }

    /// A figure in a cell cut from the right.
    fn figure(&mut self, width: f32, text: impl Into<String>, ink: Color32) {
        let cell = self.right(width);
        self.write(cell, Align2::RIGHT_CENTER, text, font::text(12.0), ink);
    }

    /// A runner's chip, in a cell cut from the left.
    fn chip(&mut self, shown: &Shown, runner: usize) {
        let cell = self.left(20.0);
        let rect = Rect::from_center_size(cell.center(), vec2(20.0, (cell.height() - 2.0).min(18.0)));
        paint::chip(
            self.ui.painter(),
            rect,
            shown.stage.timeline().starters[runner].gate,
            shown.stage.runner_count(),
        );
    }

    /// Text in whatever room is left.
    fn name(&self, text: impl Into<String>, font: FontId, ink: Color32) -> Rect {
        self.write(self.rest, Align2::LEFT_CENTER, text, font, ink)
    }
}

/// Names the runner whom a panel is about, and offers the others. Returns her.
fn subject_header(ui: &mut Ui, shown: &mut Shown) -> usize {
    let (subject, timeline) = (shown.subject(), shown.stage.timeline());
    let starter = &timeline.starters[subject];
    let mut row = Row::new(ui, 24.0, Sense::CLICK, || format!("About {}", starter.name));
    row.chip(shown, subject);
    let arrow = row.right(10.0);
    row.write(arrow, Align2::RIGHT_CENTER, "▼", font::text(8.0), palette::TEXT_FAINT);
    let name = row.name(&starter.name, font::bold(14.0), palette::TEXT);
    let about = [
        Some(words::style(starter.style, timeline.rules).to_owned()),
        starter.weight_lb.map(words::weight),
        starter.improving.then(|| "improving".to_owned()),
        shown.view.followed.is_none().then(|| "the leader".to_owned()),
    ];
    row.rest.min = pos2(name.right() + 8.0, row.rest.top() + 1.0);
    row.name(
        about.into_iter().flatten().collect::<Vec<_>>().join(" · "),
        font::text(11.0),
        palette::TEXT_DIM,
    );
    egui::Popup::menu(&row.response).show(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.selectable_value(&mut shown.view.followed, None, "Whoever leads");
        for (runner, starter) in timeline.starters.iter().enumerate() {
            ui.horizontal(|ui| {
                widgets::chip(ui, starter.gate, timeline.starters.len());
                ui.selectable_value(&mut shown.view.followed, Some(runner), &starter.name);
            });
        }
    });
    subject
}
