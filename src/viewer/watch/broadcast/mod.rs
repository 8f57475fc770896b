//! The television graphics over the picture. They are laid out in units that grow with it.

mod board;
mod chiclets;
mod plates;

use bevy::prelude::{InMut, Res};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Ui, Vec2, vec2};

use furlong_analysis::commentary::PHOTO_VERDICT_S;

use super::Desk;
use crate::viewer::map::{self, Ground};
use crate::viewer::stage::Stage;
use crate::viewer::theme::{paint, palette};

/// The picture in which a unit is one point.
const PLAIN_SIZE: Vec2 = vec2(720.0, 480.0);
const MARGIN: f32 = 12.0;

/// A painter whose positions and sizes are in units, from the picture's top left corner.
struct Canvas<'a> {
    painter: &'a Painter,
    origin: Pos2,
    unit: f32,
    /// Of the picture.
    size: Vec2,
}

impl<'a> Canvas<'a> {
    /// The painter is clipped to the picture.
    fn over(painter: &'a Painter) -> Self {
        let picture = painter.clip_rect();
        // Stepped, so that resizing the window does not fill the font atlas.
        let unit = ((picture.size() / PLAIN_SIZE).min_elem().powf(0.7) * 8.0).round().max(6.0) / 8.0;
        Self { painter, origin: picture.min, unit, size: picture.size() / unit }
    }

    /// How many the running order lists. Beside the panels it need only give the first few.
    fn places_listed(&self) -> usize {
        if self.painter.clip_rect().width() >= self.painter.ctx().content_rect().width() - 1.0 {
            5
        } else {
            3
        }
    }

    fn at(&self, x: f32, y: f32) -> Pos2 {
        self.origin + vec2(x, y) * self.unit
    }

    fn rect(&self, x: f32, y: f32, width: f32, height: f32) -> Rect {
        Rect::from_min_max(self.at(x, y).round(), self.at(x + width, y + height).round())
    }

    fn font(&self, face: fn(f32) -> FontId, size: f32) -> FontId {
        face((size * self.unit).round())
    }

    fn width_of(&self, text: &str, font: &FontId) -> f32 {
        self.painter.layout_no_wrap(text.to_owned(), font.clone(), palette::TEXT).size().x / self.unit + 1.0
    }

    /// `y` is the middle of the line.
    fn write(&self, x: f32, y: f32, text: impl Into<String>, font: FontId, ink: Color32, room: f32) {
        paint::fitted(self.painter, self.at(x, y), Align2::LEFT_CENTER, text, font, ink, room * self.unit);
    }

    fn write_to(&self, right: f32, y: f32, text: impl ToString, font: FontId, ink: Color32) {
        self.painter.text(self.at(right, y), Align2::RIGHT_CENTER, text, font, ink);
    }

    fn chip(&self, rect: Rect, desk: &Desk, runner: usize) {
        paint::chip(
            self.painter,
            rect,
            desk.stage.timeline().starters[runner].gate,
            desk.stage.runner_count(),
        );
    }
}

/// Where the graphics lie on the picture that `painter` is clipped to, for name tags to keep clear of.
pub fn covered_by_graphics(painter: &Painter, stage: &Stage, time_s: f32) -> [Rect; 4] {
    let canvas = Canvas::over(painter);
    let (size, foot) = (canvas.size, MARGIN + chiclets::HEIGHT + 32.0);
    let is_over = stage
        .pose(stage.leader_at(time_s), time_s)
        .past_line_s
        .is_some_and(|since_s| f64::from(since_s) > PHOTO_VERDICT_S);
    let list = if is_over { board::SIZE } else { vec2(172.0, 21.0 + 20.0 * canvas.places_listed() as f32) };
    [
        canvas.rect(0.0, 0.0, 320.0, MARGIN + 42.0),
        canvas.rect(size.x - 150.0, 0.0, 150.0, MARGIN + 42.0),
        canvas.rect(0.0, 0.0, MARGIN + list.x, MARGIN + 50.0 + list.y),
        canvas.rect(0.0, size.y - foot, size.x, foot),
    ]
}

pub(super) fn show(InMut(ui): InMut<Ui>, mut desk: Desk, ground: Res<Ground>) {
    let canvas = Canvas::over(ui.painter());
    let unit = canvas.unit;
    if !desk.view.graphics || canvas.size.x < 380.0 || canvas.size.y < 150.0 {
        return;
    }
    plates::title(&canvas, &desk);
    plates::distance_to_go(&canvas, &desk);
    board::photograph(&canvas, &desk);
    let mut picked = None;
    if board::is_due(&desk) {
        board::show(&canvas, &desk);
        plates::commentary(&canvas, &desk, canvas.size.y - MARGIN);
    } else {
        let strip_top = canvas.size.y - MARGIN - chiclets::HEIGHT;
        if canvas.size.y > 280.0 {
            picked = plates::running_order(ui, &canvas, &desk);
            plates::commentary(&canvas, &desk, strip_top - 6.0);
        }
        let map_width = (canvas.size.x * 0.16).min(124.0);
        let strip =
            canvas.rect(MARGIN, strip_top, canvas.size.x - 2.0 * MARGIN - map_width - 4.0, chiclets::HEIGHT);
        picked = picked.or(chiclets::show(ui, &canvas, strip, &desk));
        let plate = canvas.rect(canvas.size.x - MARGIN - map_width, strip_top, map_width, chiclets::HEIGHT);
        canvas.painter.rect_filled(plate, 4.0 * unit, palette::GLASS);
        map::minimap(
            canvas.painter,
            plate.shrink(6.0 * unit),
            &ground,
            &desk.stage,
            desk.head.time(),
            desk.view.followed,
        );
    }
    if let Some(runner) = picked {
        desk.pick(ui, runner);
    }
}
