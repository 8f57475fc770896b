//! The panels that are lists, sums and tables.

mod commentary;
mod order;
mod photo_finish;
mod result;
mod result_poster;
mod sectionals;
mod skills;
mod stats;
mod target_speed;

use egui::{Sense, Ui, pos2};
use furlong_analysis::agreement;

pub(super) use {
    commentary::commentary, order::order, photo_finish::photo_finish, result::result,
    result_poster::share_result, sectionals::sectionals, skills::skills, stats::stats,
    target_speed::target_speed,
};

use crate::viewer::stage::Shown;
use crate::viewer::widgets::table::Row;
use crate::viewer::widgets::{self, font, palette, words};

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

/// A runner's chip, in a cell cut from the left.
fn chip(row: &mut Row, shown: &Shown, runner: usize) {
    row.left(20.0).chip(shown.stage.timeline().starters[runner].gate, shown.stage.runner_count());
}

/// Names the runner whom a panel is about, and offers the others. Returns her.
fn subject_header(ui: &mut Ui, shown: &mut Shown) -> usize {
    let subject = shown.subject();
    let timeline = shown.stage.timeline();
    let starter = &timeline.starters[subject];
    let mut row = Row::new(ui, 24.0, Sense::CLICK, || format!("About {}", starter.name));
    chip(&mut row, shown, subject);
    row.right(10.0).write("▼", font::text(8.0), palette::TEXT_FAINT);
    let is_unsure = shown.stage.is_unsure(subject, shown.head.time());
    if is_unsure {
        row.right(66.0).pill("unsure here", palette::WARNING);
    }
    let name = row.rest().write(words::marked_name(starter), font::bold(14.0), palette::TEXT);
    let about = [
        // There is room for only one of these, and the running order gives her style too.
        agreement::runner_agreement(timeline, subject)
            .filter(|_| !is_unsure)
            .map(|share| format!("speed agrees {:.0} %", 100.0 * share))
            .or_else(|| Some(words::style(starter.style, timeline.rules).to_owned())),
        starter.weight_lb.map(words::weight),
        starter.improving.then(|| "improving".to_owned()),
        shown.view.followed.is_none().then(|| "the leader".to_owned()),
    ];
    row.rest.min = pos2(name.right() + 8.0, row.rest.top() + 1.0);
    row.rest().write(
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
                ui.selectable_value(&mut shown.view.followed, Some(runner), words::marked_name(starter));
            });
        }
    });
    subject
}
