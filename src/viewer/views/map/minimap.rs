//! The whole course, small, with the field on it.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2};

use super::Ground;
use super::framing::plan;
use crate::viewer::stage::Stage;
use crate::viewer::staging::leader_pose;
use crate::viewer::widgets::{Colours, palette};

/// About this many points draw each line.
const POINTS: usize = 48;

pub fn minimap(
    painter: &Painter,
    rect: Rect,
    ground: &Ground,
    stage: &Stage,
    time_s: f32,
    followed: Option<usize>,
) {
    // The last strip is the race's own, and the one before it the way on which it finishes.
    let [.., way, _] = &ground.strips[..] else { return };
    let track = stage.track();
    let along = |from_m: f32| {
        let distances = (0..=POINTS)
            .map(move |step| egui::lerp(from_m..=track.distance_m(), step as f32 / POINTS as f32));
        distances.map(|distance_m| plan(track.place(distance_m, 0.0).position).to_pos2())
    };
    let lap = way
        .cuts
        .iter()
        .step_by(way.cuts.len().div_ceil(POINTS))
        .chain(way.cuts.last())
        .map(|cut| cut.0.to_pos2());
    let lap: Vec<Pos2> = lap.filter(|_| way.closed).collect();
    let route: Vec<Pos2> = along(0.0).collect();
    let bounds = Rect::from_points(&route).union(Rect::from_points(&lap));
    let scale = (rect.size() / bounds.size().max(Vec2::splat(1.0))).min_elem();
    let screen = |point: Pos2| rect.center() + (point - bounds.center()) * scale;

    let width = rect.height() / 16.0;
    let lead_m = leader_pose(stage, time_s).distance_m.min(track.distance_m());
    for (points, colour) in
        [(lap, palette::RAISED), (route, palette::HOVERED), (along(lead_m).collect(), palette::TEXT_DIM)]
    {
        painter.add(Shape::line(straightened(points.into_iter().map(screen)), Stroke::new(width, colour)));
    }
    let post = track.place(track.distance_m(), 0.0);
    let ends = [-1.0, 1.0]
        .map(|side| screen(plan(post.position).to_pos2()) + plan(post.outward) * side * width * 1.8);
    painter.line_segment(ends, Stroke::new(width * 0.7, palette::BAD));

    let mut field: Vec<_> = stage.poses(time_s).enumerate().collect();
    field.sort_by_key(|(runner, pose)| (followed == Some(*runner), u8::MAX - pose.frame.place));
    for (index, (runner, pose)) in field.iter().enumerate() {
        let centre = screen(plan(pose.placement.position).to_pos2());
        let ring =
            if index + 1 == field.len() { Stroke::new(width * 0.5, Color32::WHITE) } else { Stroke::NONE };
        painter.circle(centre, width * 1.1, Colours::of(stage.timeline(), *runner).bracket, ring);
    }
}

/// A line without the points that add less than a fifth of a point to its bend.
fn straightened(points: impl Iterator<Item = Pos2>) -> Vec<Pos2> {
    let mut kept: Vec<Pos2> = Vec::new();
    for point in points {
        if let [.., from, middle] = kept[..]
            && (point - from).normalized().rot90().dot(middle - from).abs() < 0.2
        {
            kept.pop();
        }
        kept.push(point);
    }
    kept
}
