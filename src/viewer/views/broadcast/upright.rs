//! The graphics of an upright picture: few, large, and clear of the buttons that a phone draws over it.

use egui::{Align, text::LayoutJob};

use super::board;
use super::plates::latest_line;
use crate::viewer::stage::Shown;
use crate::viewer::staging::graphics::{Canvas, UPRIGHT_CAPTION_HEIGHT, UPRIGHT_SAFE};
use crate::viewer::staging::leader_pose;
use crate::viewer::widgets::{font, palette};

const HEAD_HEIGHT: f32 = 34.0;
const ORDER_HEIGHT: f32 = 24.0;
const RESULT_ROW: f32 = 29.0;
const PLACES: usize = 3;

pub(super) fn show(canvas: &Canvas, shown: &Shown) {
    let [low, high] =
        [UPRIGHT_SAFE.min, UPRIGHT_SAFE.max].map(|corner| (corner.to_vec2() * canvas.size).to_pos2());
    let safe = egui::Rect::from_min_max(low, high).shrink(2.0);
    head(canvas, shown, safe);
    if board::is_due(shown) {
        result(canvas, shown, safe);
    } else {
        order(canvas, shown, safe);
        caption(canvas, shown, safe);
    }
}

/// The course, and the leader's distance from the line.
fn head(canvas: &Canvas, shown: &Shown, safe: egui::Rect) {
    const TO_GO_WIDTH: f32 = 104.0;
    let stage = &shown.stage;
    let time_s = shown.head.time();
    let middle = safe.top() + HEAD_HEIGHT / 2.0;
    let course = &stage.timeline().course;
    let split = safe.right() - TO_GO_WIDTH;
    canvas.plate(safe.left(), safe.top(), split - safe.left() - 2.0, HEAD_HEIGHT, palette::GLASS);
    let name = course.name.to_uppercase();
    let room = split - safe.left() - 20.0;
    canvas.write(
        safe.left() + 9.0,
        middle,
        &name,
        canvas.fitting_font(&name, 11.0..=15.0, room),
        palette::TEXT,
        room + 6.0,
    );
    canvas.plate(split, safe.top(), TO_GO_WIDTH, HEAD_HEIGHT, palette::ACCENT);
    let to_go_m = (course.distance_m as f32 - leader_pose(stage, time_s).distance_m).ceil();
    let words = if to_go_m > 0.0 { format!("{to_go_m} m") } else { "FINISH".to_owned() };
    canvas.write_to(safe.right() - 10.0, middle, words, canvas.font(font::display, 22.0), palette::ON_ACCENT);
}

/// One line: the leader by name, then the next few by number, with the followed runner wherever she is.
fn order(canvas: &Canvas, shown: &Shown, safe: egui::Rect) {
    const CHIP: f32 = 24.0;
    const CHASERS: usize = 4;
    let standings = shown.facts.standings(&shown.stage, shown.head.time());
    let top = safe.top() + HEAD_HEIGHT + 3.0;
    let chip = |left: f32, runner| {
        canvas.ringed_chip(canvas.rect(left, top + 3.0, CHIP - 3.0, ORDER_HEIGHT - 6.0), shown, runner)
    };
    canvas.plate(safe.left(), top, safe.width() - 3.0, ORDER_HEIGHT, palette::GLASS);
    let is_listed = |place: usize, runner| place <= CHASERS + 1 || shown.view.followed == Some(runner);
    let chasers =
        (1..).zip(&standings).skip(1).filter(|(place, standing)| is_listed(*place, standing.runner));
    let mut left = safe.right() - 6.0;
    for (place, standing) in chasers.collect::<Vec<_>>().into_iter().rev() {
        left -= CHIP;
        chip(left, standing.runner);
        if place > CHASERS + 2 {
            left -= 10.0;
            canvas.write(
                left,
                top + ORDER_HEIGHT / 2.0,
                "…",
                canvas.font(font::bold, 9.0),
                palette::TEXT_DIM,
                20.0,
            );
        }
    }
    let leader = standings[0].runner;
    let name_left = safe.left() + CHIP + 9.0;
    chip(safe.left() + 6.0, leader);
    let name = &shown.stage.timeline().starters[leader].name;
    canvas.write(
        name_left,
        top + ORDER_HEIGHT / 2.0,
        name,
        canvas.font(font::bold, 15.0),
        palette::TEXT,
        left - name_left - 4.0,
    );
}

/// The commentator's latest line, for those who watch with the sound off.
fn caption(canvas: &Canvas, shown: &Shown, safe: egui::Rect) {
    let Some(line) = latest_line(shown) else { return };
    let lay_out = |size: f32| {
        let width = (safe.width() - 20.0) * canvas.unit;
        let job = LayoutJob::simple(line.text.clone(), canvas.font(font::bold, size), palette::TEXT, width);
        canvas.painter.layout_job(LayoutJob { halign: Align::Center, ..job })
    };
    let fits =
        |text: &std::sync::Arc<egui::Galley>| text.size().y / canvas.unit + 12.0 <= UPRIGHT_CAPTION_HEIGHT;
    let text = [19.0, 17.0].into_iter().map(lay_out).find(fits).unwrap_or_else(|| lay_out(14.0));
    let at = canvas.at(safe.center().x, safe.bottom() - 6.0) - egui::vec2(0.0, text.size().y);
    let plate = text.rect.translate(at.to_vec2()).expand2(egui::vec2(10.0, 6.0) * canvas.unit);
    canvas.painter.rect_filled(plate, 7.0 * canvas.unit, palette::GLASS);
    canvas.painter.galley(at, text, palette::TEXT);
}

/// The first three, with the winner's time and the others' margins.
fn result(canvas: &Canvas, shown: &Shown, safe: egui::Rect) {
    let timeline = shown.stage.timeline();
    let finishers = &shown.facts.finishers;
    for (row, finisher) in finishers.iter().take(PLACES).enumerate() {
        let top = safe.bottom() - RESULT_ROW * (PLACES.min(finishers.len()) - row) as f32;
        let middle = top + RESULT_ROW / 2.0 - 1.0;
        let left = safe.left();
        let (fill, ink) =
            if row == 0 { (palette::ACCENT, palette::ON_ACCENT) } else { (palette::GLASS, palette::TEXT) };
        canvas.plate(left, top, safe.width(), RESULT_ROW - 2.0, fill);
        canvas.write_to(left + 20.0, middle, row + 1, canvas.font(font::display, 19.0), ink);
        canvas.chip(canvas.rect(left + 27.0, middle - 10.0, 23.0, 20.0), shown, finisher.runner);
        let time = || board::race_time(shown, finisher.runner);
        let end = finisher.margin.map_or_else(time, |margin| margin.to_string());
        let face = canvas.font(font::display, 15.0);
        let room = safe.width() - 72.0 - canvas.width_of(&end, &face);
        canvas.write(
            left + 57.0,
            middle,
            &timeline.starters[finisher.runner].name,
            canvas.font(font::bold, 17.0),
            ink,
            room,
        );
        canvas.write_to(safe.right() - 9.0, middle, end, face, ink);
    }
}
