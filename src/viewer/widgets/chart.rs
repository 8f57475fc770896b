//! The one line chart: its scales and figures, a course behind it, and lines on it.

use egui::{Align2, Color32, Mesh, Painter, Pos2, Rangef, Rect, Shape, Stroke, Ui, pos2, vec2};
use furlong_engine::Course;

use super::course::{self, Stretch};
use super::table::Cell;
use super::{font, palette};

/// The room that the figures need under a chart, and to its left.
pub const FIGURES_HEIGHT: f32 = 14.0;
pub const FIGURES_WIDTH: f32 = 30.0;

#[derive(Clone, Copy)]
pub struct Chart {
    /// Without the figures.
    pub rect: Rect,
    /// The values from left to right. The first may be the greater.
    pub across: Rangef,
    /// The values from bottom to top, likewise.
    pub up: Rangef,
}

impl Chart {
    /// Takes this height of `ui`, figures included.
    pub fn allocate(ui: &mut Ui, height: f32, across: Rangef, up: Rangef) -> Self {
        let (_, room) = ui.allocate_space(vec2(ui.available_width(), height));
        let rect =
            Rect::from_min_max(room.min + vec2(FIGURES_WIDTH, 0.0), room.max - vec2(2.0, FIGURES_HEIGHT));
        Self { rect, across, up }
    }

    /// One that has only a scale across.
    pub fn along(rect: Rect, across: Rangef) -> Self {
        Self { rect, across, up: Rangef::new(0.0, 1.0) }
    }

    /// The value across at a place on the screen, or at the nearer edge.
    pub fn value_across(&self, x: f32) -> f32 {
        egui::remap_clamp(x, self.rect.x_range(), self.across)
    }

    /// The value up at a height on the screen, which may be beyond the chart.
    pub fn value_up(&self, y: f32) -> f32 {
        egui::remap(y, self.y(self.up.min)..=self.y(self.up.max), self.up)
    }

    /// Between two values across, at these heights on the screen.
    pub fn span(&self, from: f32, to: f32, heights: impl Into<Rangef>) -> Rect {
        Rect::from_x_y_ranges(self.x(from)..=self.x(to), heights)
    }

    pub fn x(&self, value: f32) -> f32 {
        egui::remap(value, self.across, self.rect.x_range())
    }

    /// Room is left for the title above and the course below.
    pub fn y(&self, value: f32) -> f32 {
        egui::remap(value, self.up, self.rect.bottom() - 15.0..=self.rect.top() + 16.0)
    }

    pub fn at(&self, value: Pos2) -> Pos2 {
        pos2(self.x(value.x), self.y(value.y))
    }

    pub fn title(&self, ui: &Ui, text: &str) {
        let at = self.rect.min + vec2(4.0, 0.0);
        ui.painter_at(self.rect).text(at, Align2::LEFT_TOP, text, font::text(10.0), palette::TEXT_DIM);
    }

    /// Round figures under it.
    pub fn figures_across(&self, ui: &Ui, unit: &str) {
        let values = self.across.as_positive();
        let step = round_step(values.span() * 70.0 / self.rect.width());
        for value in multiples(values, step) {
            let x = self.x(value).max(self.rect.left() + 8.0).min(self.rect.right() - 16.0);
            let at = pos2(x, self.rect.bottom() + 2.0);
            let text = format!("{} {unit}", figure(value, step));
            ui.painter().text(at, Align2::CENTER_TOP, text, font::text(10.0), palette::TEXT_FAINT);
        }
    }

    /// Round figures at its left, each with a line across it.
    pub fn grid(&self, ui: &Ui) {
        let rect = self.rect;
        let values = self.up.as_positive();
        let step = round_step(values.span() * 22.0 / rect.height());
        for value in multiples(values, step) {
            let line = Rect::from_min_size(pos2(rect.left(), self.y(value).round()), vec2(rect.width(), 1.0));
            ui.painter().rect_filled(line, 0.0, palette::CARD);
            let beside = Cell::at(ui.painter(), pos2(rect.left() - 5.0, self.y(value)), 0.0);
            beside.flush_right().write(figure(value, step), font::text(10.0), palette::TEXT_FAINT);
        }
    }

    /// Corners, slopes and phases behind it. `value_at` turns metres from the start into a value across.
    pub fn course(&self, ui: &Ui, course: &Course, value_at: impl Fn(f32) -> f32) {
        let painter = ui.painter_at(self.rect);
        let bottom = self.rect.bottom();
        let row = |stretch: &Stretch, top: f32, bottom: f32| {
            self.span(value_at(stretch.from_m), value_at(stretch.to_m), top..=bottom)
        };
        for corner in course::corners(course) {
            let rect = row(&corner, self.rect.top(), bottom).shrink2(vec2(0.5, 0.0));
            painter.rect_filled(rect, 0.0, palette::tint(corner.colour, 0.07));
            let foot = rect.with_min_y(bottom - 16.0).with_max_y(bottom - 3.0);
            corner.label(&painter, foot, Align2::CENTER_CENTER, palette::TEXT_FAINT);
        }
        for slope in course::slopes(course) {
            slope.wedge(&painter, row(&slope, bottom - 11.0, bottom - 3.0));
        }
        for phase in course::phases(course) {
            painter.rect_filled(row(&phase, bottom - 3.0, bottom), 0.0, palette::tint(phase.colour, 0.8));
        }
    }

    /// A line through these values.
    pub fn line(&self, ui: &Ui, values: &[Pos2], stroke: Stroke) {
        let points = thinned(values.iter().map(|&value| self.at(value)).collect(), 0.3);
        ui.painter_at(self.rect).add(Shape::line(points, stroke));
    }

    /// Fills between a line and zero, in one colour above it and another below.
    pub fn shade(&self, ui: &Ui, values: &[Pos2], above: Color32, below: Color32) {
        let mut mesh = Mesh::default();
        for (colour, part) in [(above, f32::max as fn(f32, f32) -> f32), (below, f32::min)] {
            for (index, value) in values.iter().enumerate() {
                let next = mesh.vertices.len() as u32;
                mesh.colored_vertex(self.at(pos2(value.x, 0.0)), colour);
                mesh.colored_vertex(self.at(pos2(value.x, part(value.y, 0.0))), colour);
                if index > 0 {
                    mesh.indices.extend([next - 2, next - 1, next, next - 1, next, next + 1]);
                }
            }
        }
        ui.painter_at(self.rect).add(mesh);
    }

    /// A line from top to bottom, at this place on the screen.
    pub fn marker(&self, painter: &Painter, x: f32, colour: Color32) {
        painter.vline(x, self.rect.y_range(), Stroke::new(1.0, colour));
    }
}

/// A range, widened to take in these values.
pub fn widened(range: Rangef, values: impl IntoIterator<Item = f32>) -> Rangef {
    values.into_iter().fold(range, |range, value| Rangef::new(range.min.min(value), range.max.max(value)))
}

/// With as many decimals as tell one step from the next.
fn figure(value: f32, step: f32) -> String {
    format!("{value:.*}", (-step.log10() - 1e-3).ceil().max(0.0) as usize)
}

/// The smallest of 1, 2 and 5 times a power of ten that is at least this.
pub fn round_step(least: f32) -> f32 {
    let power = 10f32.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|step| step * power).find(|&step| step >= least).unwrap_or(10.0 * power)
}

/// The multiples of `step` in a range.
pub fn multiples(range: Rangef, step: f32) -> impl Iterator<Item = f32> {
    ((range.min / step).ceil() as i32..=(range.max / step).floor() as i32)
        .map(move |count| count as f32 * step)
}
/// Leaves out the points that lie within `tolerance` of a straight line between their neighbours.
pub fn thinned(points: Vec<Pos2>, tolerance: f32) -> Vec<Pos2> {
    let mut kept: Vec<Pos2> = Vec::new();
    // The slopes from the last point kept that pass near every point since.
    let mut slopes = Rangef::EVERYTHING;
    let mut before = Pos2::ZERO;
    for point in points {
        let slope = |from: Pos2, lift: f32| (point.y + lift - from.y) / (point.x - from.x).max(1e-3);
        match kept.last() {
            None => kept.push(point),
            Some(&from) => {
                let from = if slopes.contains(slope(from, 0.0)) {
                    from
                } else {
                    slopes = Rangef::EVERYTHING;
                    kept.push(before);
                    before
                };
                slopes = slopes.intersection(Rangef::new(slope(from, -tolerance), slope(from, tolerance)));
            }
        }
        before = point;
    }
    if kept.last().is_some_and(|&last| last != before) {
        kept.push(before);
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_of_a_small_range_all_differ() {
        let step = round_step(0.04);
        let figures: Vec<_> =
            multiples(Rangef::new(-0.11, 0.06), step).map(|value| figure(value, step)).collect();
        assert_eq!(figures, ["-0.10", "-0.05", "0.00", "0.05"]);
    }
}
