//! The sum behind a runner's target speed, term by term.

use egui::{Rect, Sense, Ui, vec2};
use furlong_engine::{Channels, Frame, SpeedTerm, Timeline};

use furlong_analysis::target_speed::{Term, terms};

use super::{Row, not_recorded, scrolling, subject_header};
use crate::viewer::stage::{Shown, tick_at_line};
use crate::viewer::widgets::words::signed;
use crate::viewer::widgets::{self, font, palette, words};

/// A term of this size fills its half of the bar.
const FULL_BAR_MPS: f32 = 1.0;
const LEAST_LINE_HEIGHT: f32 = 15.0;

pub fn target_speed(ui: &mut Ui, shown: &mut Shown) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let runner = subject_header(ui, shown);
    let timeline = shown.stage.timeline();
    let home = shown.facts.home_by(shown.head.time());
    let finish = home.iter().find(|finish| finish.runner == runner);
    let tick =
        finish.map_or(shown.stage.tick_at(shown.head.time()), |finish| tick_at_line(&shown.stage, finish));
    let frame = &timeline.at(tick)[runner];
    let recorded =
        |channel, value: String| if timeline.channels.contains(channel) { value } else { "–".to_owned() };
    ui.horizontal(|ui| {
        let figures = [
            ("Speed m/s", format!("{:.2}", frame.speed), palette::TEXT),
            (
                "Target",
                recorded(Channels::TARGET_SPEED, format!("{:.2}", frame.target.total())),
                palette::ACCENT,
            ),
            (
                "Accel.",
                recorded(Channels::ACCELERATION, signed(frame.acceleration.to_num::<f32>(), 2)),
                palette::TEXT_DIM,
            ),
            (
                words::hp(timeline.rules),
                format!("{:.0}", frame.hp.to_num::<f32>().max(0.0)),
                palette::TEXT_DIM,
            ),
        ];
        ui.add_space(4.0);
        let width = (ui.available_width() / 4.0 - ui.spacing().item_spacing.x).min(110.0);
        for (name, value, colour) in figures {
            let taken = widgets::figure(ui, name, value, colour).rect.width();
            ui.add_space((width - taken).max(0.0));
        }
    });
    if !timeline.channels.contains(Channels::TARGET_SPEED) {
        return not_recorded(ui, "Target speed");
    }
    let mut terms = terms(timeline, runner, tick);
    let after = after_target(timeline, frame);
    if (terms.len() + after.len() + 1) as f32 * LEAST_LINE_HEIGHT > ui.available_height() {
        terms.retain(|term| term.mps != 0.0);
    }
    let height = (ui.available_height() / (terms.len() + after.len() + 1).max(9) as f32)
        .floor()
        .clamp(LEAST_LINE_HEIGHT, 24.0);
    scrolling(ui, |ui| {
        for term in &terms {
            term_line(ui, height, term).on_hover_text(term.about);
        }
        let total = format!("{:.3}", frame.target.total());
        let mut row = Row::new(ui, height, Sense::hover(), || format!("Target speed {total}"));
        row.fill(palette::CARD);
        row.right(56.0).write(total, font::bold(12.0), palette::ACCENT);
        row.rest().write("Target speed", font::bold(12.0), palette::TEXT);
        for (name, value, colour) in after {
            let mut row = Row::new(ui, height, Sense::hover(), || format!("{name} {value}"));
            row.right(56.0).figure(value, colour);
            row.rest().write(name, font::text(12.0), colour);
        }
    });
}

/// What acts on her speed once the target is set.
fn after_target(timeline: &Timeline, frame: &Frame) -> Vec<(String, String, egui::Color32)> {
    let cap = frame.speed_cap.map(|cap| {
        let blocker = frame
            .front_blocker
            .map_or("the runner in front", |blocker| &timeline.starters[usize::from(blocker)].name);
        (format!("Capped: blocked by {blocker}"), format!("{cap:.3}"), palette::BAD)
    });
    let bonus = (frame.speed_bonus != 0).then(|| {
        ("Skills on current speed".to_owned(), signed(frame.speed_bonus.to_num::<f32>(), 3), palette::INFO)
    });
    cap.into_iter().chain(bonus).collect()
}

fn term_line(ui: &mut Ui, height: f32, term: &Term) -> egui::Response {
    let name =
        if term.is_skill { format!("{} {}", widgets::icon::BOLT, term.name) } else { term.name.clone() };
    let value = term.mps;
    let is_base = term.kind == SpeedTerm::Base;
    let written = if is_base { format!("{value:.3}") } else { signed(value, 3) };
    let mut row = Row::new(ui, height, Sense::hover(), || format!("{name} {written}"));
    let (ink, colour) = match value {
        _ if is_base => (palette::TEXT, palette::TEXT),
        0.0 => (palette::TEXT_FAINT, palette::TEXT_FAINT),
        ..0.0 => (palette::TEXT, palette::BAD),
        _ => (palette::TEXT, palette::GOOD),
    };
    row.right(48.0).figure(written, colour);
    let cell = row.right((row.rest.width() * 0.3).min(240.0)).rect;
    if !is_base {
        let painter = &row.painter;
        let reach = (value / FULL_BAR_MPS).clamp(-1.0, 1.0) * cell.width() / 2.0;
        painter.rect_filled(Rect::from_center_size(cell.center(), vec2(1.0, height)), 0.0, palette::LINE);
        painter.rect_filled(
            Rect::from_two_pos(cell.center() - vec2(0.0, 3.0), cell.center() + vec2(reach, 3.0)),
            0.0,
            colour,
        );
    }
    row.rest().write(name, font::text(12.0), ink);
    row.response
}
