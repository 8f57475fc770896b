//! Rain, snow, petals and leaves, drifting across the map.

use egui::{Color32, Painter, Rect, Shape, Stroke, Vec2, vec2};
use furlong_engine::Conditions;

use crate::viewer::staging::{Precipitation, Scatter};

/// Of the particles that fill the air in 3D, the share that the map shows.
const SHARE: f32 = 0.06;
/// They are scaled as if the picture were this high, at any zoom.
const HEIGHT_M: f32 = 9.0;

pub(super) fn paint(painter: &Painter, picture: Rect, conditions: Conditions, time_s: f32) {
    let Some(fall) = Precipitation::of(conditions) else { return };
    let scale = picture.height() / HEIGHT_M;
    let velocity = vec2(fall.velocity_mps.x, -fall.velocity_mps.y) * scale;
    let mut scatter = Scatter::new(13);
    painter.extend((0..(fall.count * SHARE) as usize).map(|_| {
        let start = vec2(scatter.unit(), scatter.unit());
        let pace = scatter.between(0.75, 1.25);
        let share: Vec2 = start + velocity * pace * time_s / picture.size();
        let point = picture.lerp_inside(share - share.floor());
        match fall.flake {
            Some((radius_m, colour)) => Shape::circle_filled(point, radius_m * pace * scale, colour),
            None => Shape::line_segment(
                [point, point - velocity * 0.03 * pace],
                Stroke::new(1.0, Color32::from_white_alpha(70)),
            ),
        }
    }));
}
