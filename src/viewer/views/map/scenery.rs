//! What stands around the track and across it: trees, a lake, the stand, poles, the gate and the line.

use egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, pos2, vec2};
use furlong_engine::{Conditions, Season};

use super::Ground;
use super::framing::Frame;
use super::ground::{Strip, lit};
use crate::viewer::stage::Stage;
use crate::viewer::staging::lap_m;
use crate::viewer::widgets::{font, palette};

const TREES_TRIED: usize = 1500;

#[derive(Default)]
pub struct Scenery {
    /// Centre and radius.
    trees: Vec<(Vec2, f32)>,
    lake: Vec<Vec2>,
    stand: Option<Rect>,
}

impl Scenery {
    pub(super) fn around(strips: &[Strip], bounds_m: Rect, outer_rail_m: f32) -> Self {
        let edges = || {
            strips
                .iter()
                .flat_map(|strip| strip.cuts.iter().step_by(2))
                .flat_map(|cut| [cut.0, (cut.0 + cut.1) / 2.0, cut.1])
        };
        let clearance =
            |point: Vec2| edges().map(|edge| (edge - point).length_sq()).fold(f32::INFINITY, f32::min).sqrt();
        // The post is at the origin, and the stand side is down the plan.
        let stand = Rect::from_min_size(pos2(-110.0, outer_rail_m + 6.0), vec2(220.0, 30.0));
        let is_clear = edges().all(|edge| !stand.contains(edge.to_pos2()));

        let infield = strips.iter().find(|strip| strip.closed);
        let middle = infield.map(|strip| {
            strip.cuts.iter().fold(Vec2::ZERO, |sum, cut| sum + cut.0) / strip.cuts.len() as f32
        });
        let lake_m = middle.map_or(0.0, |middle| clearance(middle) * 0.5);
        let shore = |step: i32| {
            let angle = step as f32 / 28.0 * std::f32::consts::TAU;
            middle.map(|middle| {
                middle
                    + Vec2::angled(angle) * vec2(1.5, 0.7) * lake_m
                    + vec2(0.0, 0.08 * lake_m * (2.0 * angle).sin())
            })
        };
        let area = bounds_m.expand2(vec2(bounds_m.width() * 0.2, 110.0));
        // A golden-ratio sequence scatters them evenly, the same way every time.
        let trees = (0..TREES_TRIED)
            .map(|index| {
                [0.754_877_7, 0.569_840_3, 0.414_213_6].map(|step: f32| (index as f32 * step).fract())
            })
            .map(|[x, y, size]| {
                (area.lerp_inside(vec2(x, y)).to_vec2() + Vec2::angled(size * 40.0) * 9.0, 6.0 + 6.0 * size)
            })
            // They gather in woods, with open grass between.
            .filter(|&(tree, _)| (tree.x / 47.0 + 1.0).sin() + (tree.y / 33.0 + tree.x / 120.0).sin() > 0.85)
            .filter(|&(tree, _)| middle.is_none_or(|middle| (tree - middle).length() > lake_m * 1.6))
            .filter(|&(tree, radius_m)| {
                !stand.expand(12.0).contains(tree.to_pos2()) && clearance(tree) > radius_m + 8.0
            });
        Self {
            trees: trees.collect(),
            lake: (0..28).filter_map(shore).collect(),
            stand: is_clear.then_some(stand),
        }
    }

    pub(super) fn paint(&self, painter: &Painter, frame: &Frame, day: Conditions) {
        let shore: Vec<Pos2> = self.lake.iter().map(|&point| frame.place(point)).collect();
        if Rect::from_points(&shore).intersects(frame.rect) {
            painter.add(Shape::convex_polygon(
                shore,
                lit(0x5DB2DE, day),
                Stroke::new(2.0 * frame.scale, lit(0xCFE3B0, day)),
            ));
        }
        if let Some(stand) = self.stand {
            for (from, to, colour) in
                [(0.0, 0.25, 0xC9CCD6), (0.25, 0.55, 0x4763B8), (0.55, 0.8, 0xF2F4FA), (0.8, 1.0, 0xD5DAE8)]
            {
                let tier =
                    Rect::from_min_max(stand.lerp_inside(vec2(0.0, from)), stand.lerp_inside(vec2(1.0, to)));
                let corners = [tier.left_top(), tier.right_top(), tier.right_bottom(), tier.left_bottom()];
                let corners = corners.map(|corner| frame.place(corner.to_vec2()));
                if Rect::from_points(&corners).intersects(frame.rect) {
                    painter.add(Shape::convex_polygon(corners.into(), lit(colour, day), Stroke::NONE));
                }
            }
        }
        let leaves = match day.season {
            Season::Blossom => [0xF2B3CC, 0x2C6B3F],
            Season::Autumn => [0xB9833A, 0x96602F],
            Season::Winter => [0x4E6B50, 0x6B6650],
            Season::Spring | Season::Summer => [0x2A693D, 0x25603A],
        };
        for (index, &(tree, radius_m)) in self.trees.iter().enumerate() {
            let (centre, radius, colour) =
                (frame.place(tree), radius_m * frame.scale, lit(leaves[index % 2], day));
            if frame.sees(centre, radius_m) {
                painter.circle_filled(centre, radius, colour);
                if radius > 9.0 {
                    painter.circle_filled(
                        centre - Vec2::splat(radius * 0.18),
                        radius * 0.66,
                        colour.lerp_to_gamma(Color32::WHITE, 0.1),
                    );
                }
            }
        }
    }
}

/// The distance poles, the winning line and the starting gate.
pub(super) fn paint_marks(painter: &Painter, frame: &Frame, stage: &Stage, ground: &Ground, time_s: f32) {
    let (track, [inner_m, outer_m]) = (stage.track(), ground.rails_m);
    let at = |distance_m: f32, lane_m: f32| frame.screen(track.place(distance_m, lane_m).position);
    let lead_m = stage.frames_at(time_s)[stage.leader_at(time_s)].distance.to_num::<f32>();
    let sign = |distance_m: f32, text: String, fill: Color32| {
        let centre = at(distance_m, inner_m - (4.0 * frame.scale).clamp(16.0, 56.0) / frame.scale);
        let galley = painter.layout_no_wrap(
            text,
            font::display(if frame.scale > 3.0 { 13.0 } else { 10.0 }),
            palette::ON_ACCENT,
        );
        let plate = Align2::CENTER_CENTER.anchor_size(centre, galley.size() + vec2(9.0, 2.0));
        painter.rect_filled(plate, 3.0, fill);
        painter.galley(plate.center() - galley.size() / 2.0, galley, palette::ON_ACCENT);
    };
    // Over more than a lap, only the poles of the lap ahead are shown, or they would share places.
    let lap_m = lap_m(track);
    let from_m = (lead_m - 150.0).min(track.distance_m() - lap_m).max(0.0);
    for to_go_m in (200..track.course.distance_m).step_by(200) {
        let distance_m = track.distance_m() - to_go_m as f32;
        if (from_m..from_m + lap_m - 100.0).contains(&distance_m) && frame.sees(at(distance_m, 0.0), outer_m)
        {
            painter.line_segment(
                [at(distance_m, inner_m), at(distance_m, outer_m)],
                Stroke::new(1.0, Color32::from_white_alpha(60)),
            );
            sign(distance_m, to_go_m.to_string(), palette::TEXT);
        }
    }

    let line_m = track.distance_m();
    if frame.sees(at(line_m, 0.0), outer_m) {
        let square_m = (3.0 / frame.scale).max(0.5);
        let squares = ((outer_m - inner_m) / square_m).ceil();
        for (row, column) in (0..squares as usize).flat_map(|row| [(row, 0), (row, 1)]) {
            let lanes_m = [row, row + 1].map(|row| egui::lerp(inner_m..=outer_m, row as f32 / squares));
            let colour = if (row + column) % 2 == 0 { Color32::WHITE } else { palette::ON_ACCENT };
            let ends = lanes_m.map(|lane_m| at(line_m + (column as f32 + 0.5) * square_m, lane_m));
            painter.line_segment(ends, Stroke::new(square_m * frame.scale, colour));
        }
        sign(line_m, "FINISH".to_owned(), palette::ACCENT);
    }

    // The gate is towed away once the field has gone, for the course may come round again.
    if lead_m < 400.0 && frame.sees(at(0.0, 0.0), outer_m) {
        let stall_m: f32 = stage.timeline().rules.lane_width().to_num();
        let steel = Stroke::new((0.09 * frame.scale).max(1.0), palette::rgb(0xE9EEF5));
        let lanes_m: Vec<f32> = stage.poses(0.0).map(|pose| pose.lane_m).collect();
        let (depth_m, end_m) = (1.2 + 1.4 * stall_m, lanes_m[lanes_m.len() - 1] + stall_m / 2.0);
        for wall_m in lanes_m.iter().flat_map(|lane_m| [lane_m - stall_m / 2.0, lane_m + stall_m / 2.0]) {
            painter.line_segment([at(-depth_m, wall_m), at(0.1, wall_m)], steel);
        }
        let beam = Stroke::new((0.45 * frame.scale).max(3.0), palette::rgb(0x1C6B5A));
        painter.line_segment([at(-depth_m, -stall_m), at(-depth_m, end_m + stall_m / 2.0)], beam);
    }
}
