//! Laps, the last 600 m, places at the corners, ground lost and time blocked, for the whole field.

use egui::{RichText, Sense, Ui};
use furlong_analysis::sectionals::{CornerOrder, Sectionals, lap_ends_m};

use super::{Row, chip};
use crate::viewer::stage::Shown;
use crate::viewer::widgets::{self, font, palette};

const NAME_WIDTH: f32 = 110.0;
const LAP_WIDTH: f32 = 33.0;
const ROW_HEIGHT: f32 = 18.0;
const NOTATION_KEY: &str = "Brackets hold runners within a length, inside first, and * is their leader. \
    A comma is 1 to 2 lengths, - is 2 to 5, and = is more.";

enum Click {
    Runner(usize),
    Time(f32),
}

pub fn sectionals(ui: &mut Ui, shown: &mut Shown) {
    let timeline = shown.stage.timeline();
    let (field, corners) = shown.facts.sectionals(timeline);
    let lap_ends = lap_ends_m(timeline.course.distance_m);
    let corners_width = (corners.len() as f32 * 19.0).max(48.0);
    let others = [("Last 600", 56.0), ("Corners", corners_width), ("Wide m", 46.0), ("Blocked s", 62.0)];
    let fixed = 40.0 + NAME_WIDTH + others.iter().map(|column| column.1 + 6.0).sum::<f32>();
    let lap_width =
        ((ui.available_width() - fixed - 8.0) / lap_ends.len() as f32 - 6.0).clamp(LAP_WIDTH, 70.0);
    let laps = lap_ends.iter().map(|end_m| (end_m.to_string(), lap_width));
    let (titles, widths): (Vec<_>, Vec<_>) =
        laps.chain(others.map(|(title, width)| (title.to_owned(), width))).unzip();
    // The last order known, with the followed runner lifted to the top.
    let mut order = shown.facts.standings(&shown.stage, shown.stage.duration());
    order.sort_by_key(|standing| shown.view.followed != Some(standing.runner));

    let mut click = None;
    egui::ScrollArea::both().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.set_width(fixed + (lap_width + 6.0) * lap_ends.len() as f32);
        let mut heads = Row::heads(ui);
        heads.left(26.0 + NAME_WIDTH).head("Seconds; best in bold");
        for (title, &width) in titles.iter().zip(&widths) {
            heads.left(width).flush_right().head(title);
        }
        for (index, standing) in order.iter().enumerate() {
            click = runner_line(ui, shown, standing.runner, index, &widths).or(click.take());
        }
        ui.add_space(8.0);
        if field.iter().all(|own| own.ground_lost_m.is_none()) {
            widgets::hint(ui, "Ground lost by running wide is not recorded.");
        }
        for corner in corners {
            click = corner_line(ui, corner).or(click.take());
        }
    });
    match click {
        Some(Click::Time(time_s)) => shown.head.seek(time_s),
        Some(Click::Runner(runner)) => shown.pick(ui, runner),
        None => {}
    }
}

/// `widths` are those of the laps and then the four other columns.
fn runner_line(ui: &mut Ui, shown: &Shown, runner: usize, line: usize, widths: &[f32]) -> Option<Click> {
    let timeline = shown.stage.timeline();
    let (field, corners) = shown.facts.sectionals(timeline);
    let own = &field[runner];
    let name = &timeline.starters[runner].name;
    // Her time, and whether it is the field's best.
    let timed = |figure: &dyn Fn(&Sectionals) -> Option<f64>| match figure(own) {
        Some(seconds) => {
            (format!("{seconds:.2}"), field.iter().filter_map(figure).all(|other| other >= seconds))
        }
        None => ("–".to_owned(), false),
    };
    let last_600 = timed(&|runner| runner.last_600);
    let mut row = Row::new(ui, ROW_HEIGHT, Sense::CLICK, || format!("{name}, last 600 m {}", last_600.0));
    if !ui.is_rect_visible(row.rest) {
        return None;
    }
    if shown.view.followed == Some(runner) {
        row.fill(palette::SELECTED);
    } else if line.is_multiple_of(2) {
        row.fill(ui.visuals().faint_bg_color);
    }
    chip(&mut row, shown, runner);
    row.left(NAME_WIDTH).figure(name, palette::TEXT);
    let places: Vec<String> = corners.iter().map(|corner| corner.places[runner].to_string()).collect();
    let wide = own.ground_lost_m.map_or("–".to_owned(), |metres| format!("{metres:.1}"));
    let untimed = [places.join("-"), wide, format!("{:.1}", own.blocked_s)].map(|text| (text, false));
    let lap_count = widths.len() - 4;
    let laps = (0..lap_count).map(|lap| timed(&|runner| runner.laps.get(lap).copied()));
    let pointer = row.response.interact_pointer_pos();
    let mut click = Click::Runner(runner);
    for (column, (text, is_best)) in laps.chain([last_600]).chain(untimed).enumerate() {
        let cell = row.left(widths[column]).flush_right();
        let (font, ink) =
            if is_best { (font::bold(11.0), palette::ACCENT) } else { (font::text(11.0), palette::TEXT_DIM) };
        cell.write(text, font, ink);
        if column < lap_count && pointer.is_some_and(|pointer| cell.rect.contains(pointer)) {
            click = Click::Time(own.laps.iter().take(column).sum::<f64>() as f32);
        }
    }
    row.clicked().then_some(click)
}

fn corner_line(ui: &mut Ui, corner: &CornerOrder) -> Option<Click> {
    let line = ui.horizontal(|ui| {
        ui.add_space(4.0);
        widgets::section(ui, &format!("Corner {}", corner.corner));
        let order = egui::Label::new(RichText::new(&corner.notation).font(font::bold(13.0)));
        ui.add(order.sense(Sense::CLICK)).on_hover_text(NOTATION_KEY).clicked()
    });
    line.inner.then_some(Click::Time(corner.time as f32))
}
