//! The running order, with gaps, HP and state.

use egui::{Align2, Rect, Sense, Ui, vec2};
use furlong_analysis::margins::lengths;
use furlong_engine::Timeline;

use super::{Row, scrolling};
use crate::viewer::stage::Shown;
use crate::viewer::stage::Standing;
use crate::viewer::widgets::{self, Colours, font, paint, palette, words};

const HP_WIDTH: f32 = 40.0;
const GAP_WIDTH: f32 = 30.0;
const STATE_WIDTH: f32 = 68.0;
const WEIGHT_WIDTH: f32 = 28.0;
const FIGURE_WIDTH: f32 = 40.0;
/// From this width on there is room for speed and HP in figures.
const WIDE: f32 = 420.0;

pub fn order(ui: &mut Ui, shown: &mut Shown) {
    let timeline = shown.stage.timeline();
    let is_wide = ui.available_width() >= WIDE;
    ui.spacing_mut().item_spacing.y = 0.0;
    let mut heads = Row::heads(ui);
    let wide_heads = [(FIGURE_WIDTH, "Left"), (FIGURE_WIDTH, "m/s")].into_iter().filter(|_| is_wide);
    for (width, head) in [(HP_WIDTH, words::hp(timeline.rules))]
        .into_iter()
        .chain(wide_heads)
        .chain([(GAP_WIDTH, "Gap")])
        .chain(timeline.starters[0].weight_lb.map(|_| (WEIGHT_WIDTH, "St-lb")))
        .chain([(STATE_WIDTH, "State")])
    {
        let cell = heads.right(width);
        heads.head(cell, Align2::RIGHT_CENTER, head);
    }
    heads.head(heads.rest, Align2::LEFT_CENTER, "Click to follow");
    heads.response.on_hover_text("Gaps are lengths behind the leader.");

    let height = (ui.available_height() / timeline.starters.len() as f32).floor().clamp(15.0, 30.0);
    let mut clicked = None;
    scrolling(ui, |ui| {
        for (place, standing) in (1..).zip(shown.facts.standings(&shown.stage, shown.head.time())) {
            if line(ui, shown, place, &standing, height, is_wide).clicked() {
                clicked = Some(standing.runner);
            }
        }
    });
    if let Some(runner) = clicked {
        shown.pick(ui, runner);
    }
}

fn line(
    ui: &mut Ui,
    shown: &Shown,
    place: usize,
    standing: &Standing,
    height: f32,
    is_wide: bool,
) -> egui::Response {
    let (timeline, &Standing { runner, frame, .. }) = (shown.stage.timeline(), standing);
    let starter = &timeline.starters[runner];
    let gap = if place == 1 {
        "–".to_owned()
    } else {
        format!("{:.1}", lengths(standing.gap_m.into(), timeline.rules))
    };
    let hp = frame.hp.to_num::<f32>().max(0.0);
    let mut row =
        Row::new(ui, height, Sense::CLICK, || format!("{place}. {}, gap {gap}, {hp:.0} left", starter.name));
    let is_followed = shown.view.followed == Some(runner);
    if is_followed {
        row.fill(palette::SELECTED);
    }
    let size = if height < 18.0 { 11.0 } else { 12.0 };
    let cell = row.left(18.0);
    row.write(
        cell,
        Align2::RIGHT_CENTER,
        place.to_string(),
        font::display(size + 1.0),
        if place == 1 { palette::ACCENT } else { palette::TEXT_DIM },
    );
    row.chip(shown, runner);

    let share = hp / starter.max_hp.to_num::<f32>().max(1.0);
    let cell = row.right(HP_WIDTH);
    paint::bar(
        row.ui.painter(),
        Rect::from_center_size(cell.center(), vec2(HP_WIDTH, 6.0)),
        share,
        palette::of_hp(share),
    );
    if is_wide {
        row.figure(FIGURE_WIDTH, format!("{hp:.0}"), palette::TEXT_DIM);
        row.figure(FIGURE_WIDTH, format!("{:.2}", frame.speed), palette::TEXT_DIM);
    }
    row.figure(GAP_WIDTH, gap, palette::TEXT);
    if let Some(pounds) = starter.weight_lb {
        // A racecard's short form: stones, then pounds.
        row.figure(WEIGHT_WIDTH, format!("{}-{}", pounds / 14, pounds % 14), palette::TEXT_FAINT);
    }
    let cell = row.right(STATE_WIDTH);
    let state = match (standing.finish, words::signs(frame, timeline.rules).next()) {
        (Some(finish), _) => {
            let call = finish.margin.map_or("Winner".to_owned(), |margin| margin.to_string());
            row.write(
                cell,
                Align2::RIGHT_CENTER,
                call,
                font::bold(11.0),
                if place == 1 { palette::ACCENT } else { palette::TEXT },
            )
        }
        (None, Some((word, colour))) => {
            paint::pill(row.ui.painter(), cell.right_center(), Align2::RIGHT_CENTER, word, colour)
        }
        (None, None) => row.write(
            cell,
            Align2::RIGHT_CENTER,
            words::style(starter.style, timeline.rules),
            font::text(10.0),
            palette::TEXT_FAINT,
        ),
    };
    row.rest.max.x = state.left() - 5.0;
    let is_compared = shown.view.compared & 1 << runner != 0;
    let ink = if is_compared { Colours::of(timeline, runner).kit } else { palette::TEXT };
    row.name(&starter.name, if is_followed { font::bold(size) } else { font::text(size) }, ink);
    row.response.on_hover_ui(|ui| details(ui, timeline, standing))
}

fn details(ui: &mut Ui, timeline: &Timeline, Standing { runner, frame, gap_m, .. }: &Standing) {
    let starter = &timeline.starters[*runner];
    widgets::runner_label(ui, starter.gate, timeline.starters.len(), &starter.name);
    let gap = if *gap_m > 0.0 { format!(", {gap_m:.1} m behind the leader") } else { String::new() };
    ui.label(format!("{:.2} m/s{gap}", frame.speed));
    ui.label(format!("{} {:.0} of {:.0}", words::hp(timeline.rules), frame.hp, starter.max_hp));
    ui.horizontal(|ui| {
        ui.weak(words::style(starter.style, timeline.rules));
        if let Some(pounds) = starter.weight_lb {
            ui.weak(words::weight(pounds));
        }
        for (word, colour) in words::signs(frame, timeline.rules) {
            widgets::pill(ui, word, colour);
        }
    });
}
