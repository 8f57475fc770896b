//! A small plan of a venue, with one race on it in its phases' colours.

use egui::{Align2, Painter, Pos2, Rect, Stroke, pos2, vec2};
use furlong_engine::Surface;
use furlong_track::Track;

use crate::viewer::widgets::course::{Stretch, phases};
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::{font, icon};

/// How far the race's line drifts outwards from gate to post, in points, so that a second lap shows.
const SPIRAL: f32 = 5.0;
const POINTS_PER_PHASE: usize = 48;

pub fn course_map(painter: &Painter, rect: Rect, track: &Track) {
    let ribbons = track.ribbons();
    let bounds = ground_bounds(&ribbons);
    let scale = ((rect.size() - vec2(30.0, 30.0)) / bounds.size().max(vec2(1.0, 1.0))).min_elem().max(0.01);
    let on_map = |x: f32, z: f32| rect.center() + (pos2(x, z) - bounds.center()) * scale;
    for ribbon in ribbons.iter().rev() {
        let stride = (ribbon.points.len() / 90).max(1);
        let end = if ribbon.closed { ribbon.points.first() } else { ribbon.points.last() };
        let points = ribbon.points.iter().step_by(stride).chain(end);
        let ground = if ribbon.surface == Surface::Dirt { DIRT } else { TURF };
        painter.line(
            points.map(|point| on_map(point.position.x, point.position.z)).collect(),
            Stroke::new(8.0, tint(ground, 0.3)),
        );
    }
    let at = |distance_m: f32| -> Pos2 {
        let lane_m = (distance_m / track.distance_m() - 0.5) * SPIRAL / scale;
        let position = track.place(distance_m, lane_m).position;
        on_map(position.x, position.z)
    };
    for Stretch { from_m, to_m, colour, .. } in phases(&track.course) {
        let along = (0..=POINTS_PER_PHASE)
            .map(|step| from_m + (to_m - from_m) * step as f32 / POINTS_PER_PHASE as f32);
        painter.line(along.map(at).collect(), Stroke::new(3.0, colour));
    }
    painter.circle(at(0.0), 4.0, PHASES[0], Stroke::new(1.5, TEXT));
    painter.circle_filled(at(track.distance_m()), 9.0, TEXT);
    painter.text(at(track.distance_m()), Align2::CENTER_CENTER, icon::FLAG, font::text(11.0), ON_ACCENT);
}

/// In world X and Z.
pub fn ground_bounds(ribbons: &[furlong_track::Ribbon]) -> Rect {
    let points = ribbons.iter().flat_map(|ribbon| &ribbon.points);
    points
        .map(|point| Rect::from_pos(pos2(point.position.x, point.position.z)))
        .fold(Rect::NOTHING, Rect::union)
}
