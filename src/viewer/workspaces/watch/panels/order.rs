//! The running order, with gaps, HP and state.

use egui::{Sense, Ui};
use furlong_analysis::margins::lengths;
use furlong_engine::Timeline;

use super::{Row, chip, scrolling};
use crate::viewer::stage::Shown;
use crate::viewer::stage::Standing;
use crate::viewer::widgets::{self, Colours, font, palette, words};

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
        heads.right(width).head(head);
    }
    heads.rest().head("Click to follow");
    heads.response.on_hover_text("Gaps are lengths behind the leader.");

    let height = (ui.available_height() / timeline.starters.len() as f32).floor().clamp(15.0, 30.0);
    let mut clicked = None;
    scrolling(ui, |ui| {
        for (place, standing) in (1..).zip(shown.facts.standings(&shown.stage, shown.head.time())) {
            if line(ui, shown, place, &standing, height).clicked() {
                clicked = Some(standing.runner);
            }
        }
    });
    if let Some(runner) = clicked {
        shown.pick(ui, runner);
    }
}

fn line(ui: &mut Ui, shown: &Shown, place: usize, standing: &Standing, height: f32) -> egui::Response {
    let timeline = shown.stage.timeline();
    let &Standing { runner, frame, .. } = standing;
    let starter = &timeline.starters[runner];
    let is_wide = ui.available_width() >= WIDE;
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
    row.left(18.0).flush_right().write(
        place.to_string(),
        font::display(size + 1.0),
        if place == 1 { palette::ACCENT } else { palette::TEXT_DIM },
    );
    chip(&mut row, shown, runner);

    let share = hp / starter.max_hp.to_num::<f32>().max(1.0);
    row.right(HP_WIDTH).bar(share, palette::of_hp(share));
    if is_wide {
        row.right(FIGURE_WIDTH).figure(format!("{hp:.0}"), palette::TEXT_DIM);
        row.right(FIGURE_WIDTH).figure(format!("{:.2}", frame.speed), palette::TEXT_DIM);
    }
    row.right(GAP_WIDTH).figure(gap, palette::TEXT);
    if let Some(pounds) = starter.weight_lb {
        // A racecard's short form: stones, then pounds.
        row.right(WEIGHT_WIDTH).figure(format!("{}-{}", pounds / 14, pounds % 14), palette::TEXT_FAINT);
    }
    let cell = row.right(STATE_WIDTH);
    let state = match (standing.finish, words::signs(frame, timeline.rules).next()) {
        (Some(finish), _) => {
            let call = finish.margin.map_or("Winner".to_owned(), |margin| margin.to_string());
            cell.write(call, font::bold(11.0), if place == 1 { palette::ACCENT } else { palette::TEXT })
        }
        (None, Some((word, colour))) => cell.pill(word, colour),
        (None, None) => {
            cell.write(words::style(starter.style, timeline.rules), font::text(10.0), palette::TEXT_FAINT)
        }
    };
    row.rest.max.x = state.left() - 5.0;
    let is_compared = shown.view.compared & 1 << runner != 0;
    let ink = if is_compared { Colours::of(timeline, runner).line } else { palette::TEXT };
    row.rest().write(
        words::marked_name(starter),
        if is_followed { font::bold(size) } else { font::text(size) },
        ink,
    );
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
