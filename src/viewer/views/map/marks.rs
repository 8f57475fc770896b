//! What lies across the track and beside it: poles, the gate and the line.

use egui::{Align2, Color32, Painter, Stroke, vec2};

use super::Ground;
use super::framing::Frame;
use crate::viewer::stage::Stage;
use crate::viewer::staging::{lap_m, leader_pose};
use crate::viewer::widgets::{font, palette};

pub(super) fn paint(painter: &Painter, frame: &Frame, stage: &Stage, ground: &Ground, time_s: f32) {
    let track = stage.track();
    let [inner_m, outer_m] = ground.rails_m;
    let at = |distance_m: f32, lane_m: f32| frame.screen(track.place(distance_m, lane_m).position);
    let lead_m = leader_pose(stage, time_s).distance_m;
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
        let depth_m = 1.2 + 1.4 * stall_m;
        let end_m = lanes_m[lanes_m.len() - 1] + stall_m / 2.0;
        for wall_m in lanes_m.iter().flat_map(|lane_m| [lane_m - stall_m / 2.0, lane_m + stall_m / 2.0]) {
            painter.line_segment([at(-depth_m, wall_m), at(0.1, wall_m)], steel);
        }
        let beam = Stroke::new((0.45 * frame.scale).max(3.0), palette::rgb(0x1C6B5A));
        painter.line_segment([at(-depth_m, -stall_m), at(-depth_m, end_m + stall_m / 2.0)], beam);
    }
}
