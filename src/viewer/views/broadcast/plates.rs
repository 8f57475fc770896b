//! The captions in the picture's corners.

use egui::{Sense, Ui};
use furlong_analysis::commentary::Line;
use furlong_analysis::margins::{clock, lengths};
use furlong_engine::{Grade, Rules};

use super::{Canvas, MARGIN};
use crate::viewer::stage::Shown;
use crate::viewer::staging::graphics::LIST_WIDTH;
use crate::viewer::staging::leader_pose;
use crate::viewer::widgets::{font, paint, palette, words};

pub(super) const CLOCK_WIDTH: f32 = 132.0;
/// How long a line of commentary stays up if nothing follows it.
const LINE_SHOWN_S: f64 = 5.0;

/// The course and the day, leaving `taken` units clear on the right.
pub(super) fn title(canvas: &Canvas, shown: &Shown, taken: f32) {
    let timeline = shown.stage.timeline();
    let (badge, colour) = match (timeline.rules, timeline.conditions.grade) {
        _ if shown.stage.is_sealed() => ("LIVE".to_owned(), palette::BAD),
        _ if shown.stage.ghost().is_some() => ("WHAT IF".to_owned(), palette::GHOST),
        (Rules::Classic, _) if timeline.starters[0].weight_lb.is_some() => {
            ("HCAP".to_owned(), palette::ACCENT)
        }
        (_, Grade::Open) => ("OP".to_owned(), palette::ACCENT),
        (_, grade) => (words::label(grade).to_uppercase(), palette::ACCENT),
    };
    let (name, day) = (timeline.course.name.to_uppercase(), words::conditions(timeline));
    let (big, small) = (canvas.font(font::display, 16.0), canvas.font(font::text, 11.0));
    let left = MARGIN + canvas.width_of(&badge, &big) + 20.0;
    let room = canvas.size.x - left - taken - MARGIN - 32.0;
    let name_face = canvas.fitting_font(&name, 11.0..=16.0, room);
    let width = canvas.width_of(&name, &name_face).max(canvas.width_of(&day, &small)).min(room);
    canvas.plate(left - 1.0, MARGIN, width + 26.0, 40.0, palette::GLASS);
    canvas.plate(MARGIN + 2.0, MARGIN, left - MARGIN - 2.0, 40.0, colour);
    canvas.write(MARGIN + 11.0, MARGIN + 20.0, badge, big, palette::ON_ACCENT, left);
    canvas.write(left + 11.0, MARGIN + 13.5, name, name_face, palette::TEXT, width);
    canvas.write(left + 10.0, MARGIN + 29.5, day, small, palette::TEXT_DIM, width);
}

/// The leader's distance from the line, her phase and the clock. The board alone gives the time of the race,
/// which under the uma rules is not the clock's.
pub(super) fn distance_to_go(canvas: &Canvas, shown: &Shown) {
    let stage = &shown.stage;
    let time_s = shown.head.time();
    let leader = leader_pose(stage, time_s);
    let (left, right) = (canvas.size.x - MARGIN - CLOCK_WIDTH, canvas.size.x - MARGIN - 12.0);
    canvas.plate(left, MARGIN, CLOCK_WIDTH - 2.0, 40.0, palette::GLASS);
    let (big, small) = (canvas.font(font::display, 22.0), canvas.font(font::bold, 9.0));
    if !shown.facts.home_by(time_s).is_empty() {
        return canvas.write_to(right - 12.0, MARGIN + 20.0, "FINISH", big, palette::ACCENT);
    }
    let to_go_m = (stage.timeline().course.distance_m as f32 - leader.distance_m).max(0.0).ceil();
    let ink = if to_go_m <= 400.0 { palette::ACCENT } else { palette::TEXT };
    canvas.write_to(right - 43.0, MARGIN + 15.0, to_go_m, big, ink);
    canvas.write_to(right, MARGIN + 19.0, "m to go", canvas.font(font::bold, 10.0), palette::TEXT_DIM);
    let phase = leader.frame.phase;
    let ink = palette::PHASES[phase as usize].lerp_to_gamma(palette::TEXT, 0.35);
    canvas.write(left + 8.0, MARGIN + 32.0, words::phase(phase).to_uppercase(), small, ink, 80.0);
    canvas.write_to(
        right - 2.0,
        MARGIN + 32.0,
        clock(time_s, 1),
        canvas.font(font::bold, 10.0),
        palette::TEXT,
    );
}

/// The first few, and the followed runner wherever she is. Returns whoever was clicked.
pub(super) fn running_order(ui: &Ui, canvas: &Canvas, shown: &Shown) -> Option<usize> {
    const WIDTH: f32 = LIST_WIDTH - 4.0;
    let timeline = shown.stage.timeline();
    let count = canvas.places_listed();
    let standings = (1..).zip(shown.facts.standings(&shown.stage, shown.head.time()));
    let listed =
        standings.filter(|(place, standing)| *place <= count || shown.view.followed == Some(standing.runner));
    let mut picked = None;
    for (row, (place, standing)) in listed.enumerate() {
        let top = MARGIN + 47.0 + row as f32 * 20.0 + if place > count + 1 { 4.0 } else { 0.0 };
        let plate = canvas.rect(MARGIN, top, WIDTH, 19.0);
        let middle = top + 9.5;
        let is_followed = shown.view.followed == Some(standing.runner);
        paint::slant(canvas.painter, plate, if is_followed { palette::SELECTED } else { palette::GLASS });
        canvas.write_to(
            MARGIN + 18.0,
            middle,
            place,
            canvas.font(font::display, 12.0),
            if place == 1 { palette::ACCENT } else { palette::TEXT },
        );
        canvas.chip(canvas.rect(MARGIN + 23.0, top + 2.0, 17.0, 15.0), shown, standing.runner);
        let name = &timeline.starters[standing.runner].name;
        canvas.write(
            MARGIN + 45.0,
            middle,
            name,
            canvas.font(font::bold, 11.0),
            palette::TEXT,
            WIDTH - if place == 1 { 50.0 } else { 78.0 },
        );
        if place > 1 {
            let gap = format!("{:.1}", lengths(standing.gap_m.into(), timeline.rules));
            canvas.write_to(
                MARGIN + WIDTH - 7.0,
                middle,
                gap,
                canvas.font(font::text, 10.0),
                palette::TEXT_DIM,
            );
        }
        picked = picked.or(ui
            .interact(plate, ui.id().with(("order", row)), Sense::CLICK)
            .clicked()
            .then_some(standing.runner));
    }
    picked
}

/// The commentator's latest line, while it is up.
pub(super) fn latest_line<'a>(shown: &'a Shown) -> Option<&'a Line> {
    let time_s = shown.head.time();
    shown.facts.said_by(time_s).last().filter(|line| f64::from(time_s) - line.time < LINE_SHOWN_S)
}

/// With its foot at `bottom`.
pub(super) fn commentary(canvas: &Canvas, shown: &Shown, bottom: f32) {
    let Some(line) = latest_line(shown) else { return };
    let wrap_at = (canvas.size.x - 2.0 * MARGIN - 50.0) * canvas.unit;
    let text =
        canvas.painter.layout(line.text.clone(), canvas.font(font::bold, 13.0), palette::TEXT, wrap_at);
    let size = text.size() / canvas.unit;
    let indent = if line.runner.is_some() { 34.0 } else { 12.0 };
    let top = bottom - size.y - 9.0;
    canvas.plate(MARGIN + 2.0, top, size.x + indent + 11.0, size.y + 9.0, palette::GLASS);
    if let Some(runner) = line.runner {
        canvas.chip(canvas.rect(MARGIN + 10.0, top + size.y / 2.0 - 3.5, 19.0, 16.0), shown, runner);
    }
    canvas.painter.galley(canvas.at(MARGIN + 1.0 + indent, top + 4.5), text, palette::TEXT);
}
