//! The part of the world that the plan shows.

use bevy::math::Vec3;
use egui::{Painter, Pos2, Rect, Response, Stroke, Ui, Vec2, pos2, vec2};

use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::Cell;
use crate::viewer::widgets::{chart, font};

/// In points a metre.
const SCALES: std::ops::RangeInclusive<f32> = 0.03..=12.0;

#[derive(Clone, Copy)]
pub struct Canvas {
    pub rect: Rect,
    /// World X and Z.
    pub centre_m: Pos2,
    /// Points a metre.
    pub scale: f32,
}

impl Canvas {
    pub fn fitting(rect: Rect, bounds_m: Rect) -> Self {
        let margin = (rect.size() * 0.32).min(vec2(116.0, 124.0));
        let scale = ((rect.size() - margin) / bounds_m.size().max(Vec2::splat(50.0))).min_elem();
        let scale = scale.clamp(*SCALES.start(), *SCALES.end());
        // A little low, to leave room for the legend.
        Self { rect, centre_m: bounds_m.center() - vec2(0.0, margin.y * 0.05 / scale), scale }
    }

    pub fn at(&self, point_m: Pos2) -> Pos2 {
        self.rect.center() + (point_m - self.centre_m) * self.scale
    }

    pub fn screen(&self, world: Vec3) -> Pos2 {
        self.at(pos2(world.x, world.z))
    }

    pub fn ground(&self, screen: Pos2) -> Pos2 {
        self.centre_m + (screen - self.rect.center()) / self.scale
    }

    /// Pans with a drag, and zooms about the pointer with the wheel. Returns whether it moved.
    pub fn steer(&mut self, ui: &Ui, response: &Response) -> bool {
        let before = (self.centre_m, self.scale);
        self.centre_m -= response.drag_delta() / self.scale;
        let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
        if let Some(pointer) =
            ui.ctx().pointer_hover_pos().filter(|_| response.contains_pointer() && zoom != 1.0)
        {
            let held = self.ground(pointer);
            self.scale = (self.scale * zoom).clamp(*SCALES.start(), *SCALES.end());
            self.centre_m += held - self.ground(pointer);
        }
        before != (self.centre_m, self.scale)
    }

    /// A round size for the grid's squares.
    fn step_m(&self) -> f32 {
        chart::round_step(36.0 / self.scale).clamp(5.0, 1000.0)
    }

    pub fn paint_grid(&self, painter: &Painter) {
        let step_m = self.step_m();
        let (low, high) = (self.ground(self.rect.min) / step_m, self.ground(self.rect.max) / step_m);
        let stroke = Stroke::new(1.0, tint(LINE, 0.4));
        let inside = self.rect.shrink(4.0);
        for column in low.x.ceil() as i32..=high.x.floor() as i32 {
            painter.vline(self.at(pos2(column as f32 * step_m, 0.0)).x, inside.y_range(), stroke);
        }
        for row in low.y.ceil() as i32..=high.y.floor() as i32 {
            painter.hline(inside.x_range(), self.at(pos2(0.0, row as f32 * step_m)).y, stroke);
        }
    }

    /// A bar the size of a square, at the foot and clear of `taken`. Returns the room that it takes.
    pub fn paint_scale(&self, painter: &Painter, taken: &[Rect]) -> Rect {
        let size = vec2(130.0, 22.0);
        let places = [0.0, 1.0, 2.0]
            .map(|shift| Rect::from_min_size(self.rect.max - size - Vec2::X * size.x * shift, size));
        let place = places
            .into_iter()
            .find(|place| taken.iter().all(|other| !other.intersects(*place)))
            .unwrap_or(places[0]);
        let step_m = self.step_m();
        let end = place.max - vec2(12.0, 12.0);
        let start = end - vec2(step_m * self.scale, 0.0);
        painter.line(
            vec![start - vec2(0.0, 4.0), start, end, end - vec2(0.0, 4.0)],
            Stroke::new(1.5, TEXT_FAINT),
        );
        let label = Cell::at(painter, start - vec2(6.0, 2.0), 0.0).flush_right();
        label.write(format!("{step_m} m"), font::text(11.0), TEXT_FAINT);
        place
    }
}
