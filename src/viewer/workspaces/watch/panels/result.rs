//! The result board: places, shown times and margins.

use egui::{Sense, Ui};
use furlong_analysis::margins::{clock, is_photo_finish};
use furlong_engine::Rules;

use super::{Row, chip, scrolling};
use crate::viewer::stage::Shown;
use crate::viewer::widgets::{self, font, palette, words};

pub fn result(ui: &mut Ui, shown: &mut Shown) {
    let (timeline, finishers) = (shown.stage.timeline(), &shown.facts.finishers);
    if finishers.is_empty() {
        return widgets::empty(ui, "No result yet", "The board fills as the runners cross the line.");
    }
    let width = ui.available_width();
    let has_weights = timeline.starters.iter().any(|starter| starter.weight_lb.is_some());
    // From the right, each with the width of panel from which it is shown.
    let columns = [
        ("Last 600", 56.0, width > 480.0),
        ("Raw time", 62.0, width > 400.0 && timeline.rules == Rules::Uma),
        ("Margin", 66.0, true),
        ("Time", 50.0, true),
        ("Weight", 58.0, width > 400.0 && has_weights),
        (if timeline.rules == Rules::Uma { "Style" } else { "Tactic" }, 86.0, width > 600.0),
    ]
    .map(|(head, least, is_shown)| (head, least * (width / 620.0).clamp(1.0, 1.7), is_shown));
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut heads = Row::heads(ui);
    for (head, width, _) in columns.iter().filter(|column| column.2) {
        heads.right(*width).head(head);
    }
    heads.rest().head(if is_photo_finish(finishers) { "After a photo" } else { "Finish" });

    let height = (ui.available_height() / timeline.starters.len() as f32).floor().clamp(15.0, 40.0);
    let size = (height * 0.45).round().clamp(11.0, 16.0);
    let mut clicked = None;
    scrolling(ui, |ui| {
        for (place, finisher) in (1..).zip(finishers) {
            let (runner, starter) = (finisher.runner, &timeline.starters[finisher.runner]);
            let time = timeline
                .outcome
                .as_ref()
                .map(|outcome| clock(outcome.runners[runner].shown_time.to_num::<f64>(), 1));
            let cells = [
                shown.facts.sectionals(timeline).0[runner].last_600.map(|seconds| format!("{seconds:.1}")),
                Some(clock(finisher.time, 3)),
                finisher.margin.map(|margin| margin.to_string()),
                time,
                starter.weight_lb.map(words::weight),
                Some(words::style(starter.style, timeline.rules).to_owned()),
            ]
            .map(|cell| cell.unwrap_or_else(|| "–".to_owned()));
            let says = || format!("{place}. {}, {}, {}", starter.name, cells[3], cells[2]);
            let mut row = Row::new(ui, height, Sense::CLICK, says);
            if shown.view.followed == Some(runner) {
                row.fill(palette::SELECTED);
            } else if place == 1 {
                row.fill(palette::tint(palette::ACCENT, 0.14));
            } else if place % 2 == 1 {
                row.fill(ui.visuals().faint_bg_color);
            }
            row.left(size + 7.0).flush_right().write(
                place.to_string(),
                font::display(size + 1.0),
                if place <= 3 { palette::ACCENT } else { palette::TEXT_DIM },
            );
            chip(&mut row, shown, runner);
            for (text, (head, width, _)) in cells.into_iter().zip(columns).filter(|(_, column)| column.2) {
                row.right(width).figure(
                    text,
                    if matches!(head, "Time" | "Margin") { palette::TEXT } else { palette::TEXT_DIM },
                );
            }
            row.rest().write(
                &starter.name,
                if place <= 3 { font::bold(size) } else { font::text(size) },
                palette::TEXT,
            );
            clicked = clicked.or(row.response.clicked().then_some(runner));
        }
    });
    if let Some(runner) = clicked {
        shown.pick(ui, runner);
    }
}
