//! Laps, the last 600 m, places at the corners, ground lost and time blocked, for the whole field.

use egui::{Align2, RichText, Sense, Ui};
use furlong_analysis::sectionals::{Sectionals, lap_ends_m};

use super::Row;
use crate::viewer::stage::Shown;
use crate::viewer::widgets::{self, font, palette};

const NAME_WIDTH: f32 = 110.0;
const LAP_WIDTH: f32 = 33.0;
const ROW_HEIGHT: f32 = 18.0;

pub fn sectionals(ui: &mut Ui, shown: &mut Shown) {
    let timeline = shown.stage.timeline();
    let (field, corners) = shown.facts.sectionals(timeline);
    let lap_ends = lap_ends_m(timeline.course.distance_m);
    let columns = [
        ("Last 600", 50.0),
        ("Corners", (corners.len() as f32 * 19.0).max(48.0)),
        ("Wide m", 42.0),
        ("Blocked s", 56.0),
    ];
    let fixed = 40.0 + NAME_WIDTH + columns.iter().map(|column| column.1 + 6.0).sum::<f32>();
    let lap_width =
        ((ui.available_width() - fixed - 8.0) / lap_ends.len() as f32 - 6.0).clamp(LAP_WIDTH, 70.0);
    let best =
        |figure: &dyn Fn(&Sectionals) -> Option<f64>| field.iter().filter_map(figure).min_by(f64::total_cmp);
    let (mut picked, mut go_to) = (None, None);

    egui::ScrollArea::both().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.set_width(fixed + (lap_width + 6.0) * lap_ends.len() as f32);
        let mut heads = Row::heads(ui);
        let cell = heads.left(26.0 + NAME_WIDTH);
        heads.head(cell, Align2::LEFT_CENTER, "Seconds; best in bold");
        let lap_heads = lap_ends.iter().map(|end_m| (end_m.to_string(), lap_width));
        for (head, width) in lap_heads.chain(columns.map(|(head, width)| (head.to_owned(), width))) {
            let cell = heads.left(width);
            heads.head(cell, Align2::RIGHT_CENTER, &head);
        }
        // The last order known, with the followed runner lifted to the top.
        let mut order: Vec<usize> = shown.facts.standings(&shown.stage, shown.stage.duration()).iter().map(|standing| standing.runner).collect();
        order.sort_by_key(|&runner| shown.view.followed != Some(runner));
        for (index, runner) in order.into_iter().enumerate() {
            let (own, name) = (&field[runner], &timeline.starters[runner].name);
            let last_600 = own.last_600.map_or("–".to_owned(), |seconds| format!("{seconds:.2}"));
            let mut row = Row::new(ui, ROW_HEIGHT, Sense::CLICK, || format!("{name}, last 600 m {last_600}"));
            if !row.ui.is_rect_visible(row.rest) {
                continue;
            }
            if shown.view.followed == Some(runner) {
                row.fill(palette::SELECTED); } else if index % 2 == 0 { row.fill(row.ui.visuals().faint_bg_color); }
            row.chip(shown, runner);
            let cell = row.left(NAME_WIDTH);
            row.write(cell, Align2::LEFT_CENTER, name, font::text(12.0), palette::TEXT);
            let write = |row: &mut Row, width: f32, text: String, is_best: bool| {
                let cell = row.left(width);
                let (font, ink) = if is_best { (font::bold(11.0), palette::ACCENT) } else { (font::text(11.0), palette::TEXT_DIM) };
                row.write(cell, Align2::RIGHT_CENTER, text, font, ink);
                row.response.clicked() && row.response.interact_pointer_pos().is_some_and(|pointer| cell.contains(pointer))
            };
            let mut clicked_lap = None;
            for lap in 0..lap_ends.len() {
                let seconds = own.laps.get(lap).copied();
                let is_best = seconds.is_some() && seconds == best(&|other| other.laps.get(lap).copied());
                if write(&mut row, lap_width, seconds.map_or("–".to_owned(), |seconds| format!("{seconds:.2}")), is_best) {
                    clicked_lap = Some(own.laps.iter().take(lap).sum::<f64>() as f32);
                }
            }
            let places: Vec<String> = corners.iter().map(|corner| corner.places[runner].to_string()).collect();
            write(&mut row, columns[0].1, last_600, own.last_600.is_some() && own.last_600 == best(&|other| other.last_600));
            write(&mut row, columns[1].1, places.join("-"), false);
            write(&mut row, columns[2].1, own.ground_lost_m.map_or("–".to_owned(), |metres| format!("{metres:.1}")), false);
            write(&mut row, columns[3].1, format!("{:.1}", own.blocked_s), false);
            go_to = go_to.or(clicked_lap);
            picked = picked.or((row.response.clicked() && clicked_lap.is_none()).then_some(runner));
        }
        ui.add_space(8.0);
        if field.iter().all(|own| own.ground_lost_m.is_none()) {
            widgets::hint(ui, "Ground lost by running wide is not recorded.");
        }
        for corner in corners {
            ui.horizontal(|ui| {
                ui.add_space(4.0);
                widgets::section(ui, &format!("Corner {}", corner.corner));
                let order = egui::Label::new(RichText::new(&corner.notation).font(font::bold(13.0))).sense(Sense::CLICK);
                let key = "Brackets hold runners within a length, inside first, and * is their leader. A comma is 1 to 2 lengths, - is 2 to 5, and = is more.";
                go_to = go_to.or(ui.add(order).on_hover_text(key).clicked().then_some(corner.time as f32));
            });
        }
    });
    if let Some(time_s) = go_to {
        shown.head.seek(time_s);
    }
    if let Some(runner) = picked {
        shown.pick(ui, runner);
    }
}
