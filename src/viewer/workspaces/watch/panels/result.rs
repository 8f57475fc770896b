//! The result board: places, shown times and margins.

use egui::{Color32, Sense, Ui};
use furlong_analysis::margins::{Finisher, clock, is_photo_finish};
use furlong_engine::{Rules, Timeline};

use super::{Row, chip, scrolling};
use crate::viewer::stage::Shown;
use crate::viewer::widgets::{self, font, palette::*, words};

struct Column {
    title: &'static str,
    width: f32,
    ink: Color32,
    text: fn(&Shown, &Finisher) -> Option<String>,
}

/// From the right, as many as a panel of this width has room for.
fn columns(timeline: &Timeline, width: f32) -> Vec<Column> {
    let stretch = (width / 620.0).clamp(1.0, 1.7);
    let column = |title, least: f32, ink, text| Column { title, width: least * stretch, ink, text };
    let is_uma = timeline.rules == Rules::Uma;
    let has_weights = timeline.starters.iter().any(|starter| starter.weight_lb.is_some());
    let all = [
        (width > 480.0).then_some(column("Last 600", 56.0, TEXT_DIM, last_600)),
        (width > 400.0 && is_uma)
            .then_some(column("Raw time", 62.0, TEXT_DIM, |_, finisher| Some(clock(finisher.time, 3)))),
        Some(column("Margin", 66.0, TEXT, |_, finisher| finisher.margin.map(|margin| margin.to_string()))),
        Some(column("Time", 50.0, TEXT, shown_time)),
        (width > 400.0 && has_weights).then_some(column("Weight", 58.0, TEXT_DIM, weight)),
        (width > 600.0).then_some(column(if is_uma { "Style" } else { "Tactic" }, 86.0, TEXT_DIM, style)),
    ];
    all.into_iter().flatten().collect()
}

fn last_600(shown: &Shown, finisher: &Finisher) -> Option<String> {
    Some(format!("{:.1}", shown.facts.sectionals(shown.stage.timeline()).0[finisher.runner].last_600?))
}

fn shown_time(shown: &Shown, finisher: &Finisher) -> Option<String> {
    Some(clock(
        shown.stage.timeline().outcome.as_ref()?.runners[finisher.runner].shown_time.to_num::<f64>(),
        1,
    ))
}

fn weight(shown: &Shown, finisher: &Finisher) -> Option<String> {
    shown.stage.timeline().starters[finisher.runner].weight_lb.map(words::weight)
}

fn style(shown: &Shown, finisher: &Finisher) -> Option<String> {
    let timeline = shown.stage.timeline();
    Some(words::style(timeline.starters[finisher.runner].style, timeline.rules).to_owned())
}

pub fn result(ui: &mut Ui, shown: &mut Shown) {
    let timeline = shown.stage.timeline();
    let finishers = &shown.facts.finishers;
    if finishers.is_empty() {
        return widgets::empty(ui, "No result yet", "The board fills as the runners cross the line.");
    }
    let columns = columns(timeline, ui.available_width());
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut heads = Row::heads(ui);
    columns.iter().for_each(|column| _ = heads.right(column.width).head(column.title));
    heads.rest().head(if is_photo_finish(finishers) { "Won By a Nose" } else { "Finish" });

    let height = (ui.available_height() / timeline.starters.len() as f32).floor().clamp(15.0, 40.0);
    let size = (height * 0.45).round().clamp(11.0, 16.0);
    let or_dash = |text: Option<String>| text.unwrap_or_else(|| "–".to_owned());
    let mut clicked = None;
    scrolling(ui, |ui| {
        for (place, finisher) in (1..).zip(finishers) {
            let name = &timeline.starters[finisher.runner].name;
            let margin = or_dash(finisher.margin.map(|margin| margin.to_string()));
            let says = || format!("{place}. {name}, {}, {margin}", or_dash(shown_time(shown, finisher)));
            let mut row = Row::new(ui, height, Sense::CLICK, says);
            if shown.view.followed == Some(finisher.runner) {
                row.fill(SELECTED);
            } else if place % 2 == 1 {
                row.fill(if place == 1 { tint(ACCENT, 0.14) } else { ui.visuals().faint_bg_color });
            }
            let (face, ink) =
                if place <= 3 { (font::bold(size), ACCENT) } else { (font::text(size), TEXT_DIM) };
            row.left(size + 7.0).flush_right().write(place.to_string(), font::display(size + 1.0), ink);
            chip(&mut row, shown, finisher.runner);
            for column in &columns {
                row.right(column.width).figure(or_dash((column.text)(shown, finisher)), column.ink);
            }
            row.rest().before_team(timeline.starters[finisher.runner].team).write(name, face, TEXT);
            clicked = clicked.or(row.clicked().then_some(finisher.runner));
        }
    });
    if let Some(runner) = clicked {
        shown.pick(ui, runner);
    }
}
