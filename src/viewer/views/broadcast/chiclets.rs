//! The field as numbered chiclets, by gap and lane. The rail is at the top, as seen from the stand.

use egui::{Align2, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};
use furlong_engine::units::COURSE_WIDTH;

use super::Canvas;
use crate::viewer::stage::Shown;
use crate::viewer::staging::runs_right;
use crate::viewer::widgets::{font, palette};

/// The strip holds at least this many lengths, and more when the field is strung out.
const LEAST_LENGTHS: f32 = 10.0;

/// Returns whoever was clicked.
pub(super) fn show(ui: &Ui, canvas: &Canvas, strip: Rect, shown: &Shown) -> Option<usize> {
    let stage = &shown.stage;
    let time_s = shown.head.time();
    let unit = canvas.unit;
    let painter = canvas.painter;
    let timeline = stage.timeline();
    let mut field: Vec<_> = stage.poses(time_s).enumerate().collect();
    // Of runners who are level, as at the gate, the innermost counts as ahead.
    field.sort_by(|a, b| a.1.distance_m.total_cmp(&b.1.distance_m).then(b.0.cmp(&a.0)));
    let (last, leader) = (&field[0].1, &field[field.len() - 1].1);
    let length_m: f32 = timeline.rules.length().to_num();
    let span_m = (leader.distance_m - last.distance_m).max(LEAST_LENGTHS * length_m);
    let widest_m =
        field.iter().map(|(_, pose)| pose.lane_m).fold(COURSE_WIDTH.to_num::<f32>() * 0.4, f32::max);

    let room = strip.shrink2(vec2(18.0, 13.0) * unit);
    let runs_right = runs_right(leader);
    let ahead = if runs_right { room.right()..=room.left() } else { room.left()..=room.right() };
    let x = |distance_m: f32| egui::lerp(ahead.clone(), (leader.distance_m - distance_m) / span_m);
    let y = |lane_m: f32| egui::lerp(room.y_range(), lane_m / widest_m);
    painter.rect_filled(strip, 4.0 * unit, palette::GLASS);
    let rail = Rect::from_min_size(strip.min + vec2(4.0, 2.5) * unit, vec2(strip.width() - 8.0 * unit, unit));
    painter.rect_filled(rail, 0.0, palette::TEXT_FAINT);
    let chiclet =
        |distance_m, lane_m| Rect::from_center_size(pos2(x(distance_m), y(lane_m)), vec2(18.0, 14.0) * unit);
    let mut rects: Vec<Rect> = field.iter().map(|(_, pose)| chiclet(pose.distance_m, pose.lane_m)).collect();
    ease_apart(&mut rects, room.y_range().expand(2.0 * unit));
    uncover(&mut rects, if runs_right { -1.0 } else { 1.0 });
    let step = if span_m > 30.0 * length_m { 10 } else { 5 };
    for lengths in (step..=(span_m / length_m) as usize).step_by(step).take(12) {
        let x = x(leader.distance_m - lengths as f32 * length_m);
        painter.vline(x, strip.y_range().shrink(4.0 * unit), Stroke::new(1.0, palette::LINE));
        let (anchor, side) =
            if runs_right { (Align2::LEFT_BOTTOM, 3.0) } else { (Align2::RIGHT_BOTTOM, -3.0) };
        let label = painter.layout_no_wrap(
            format!("{lengths} lengths"),
            canvas.font(font::text, 9.0),
            palette::TEXT_FAINT,
        );
        let place = anchor.anchor_size(pos2(x + side, strip.bottom() - 2.0 * unit), label.size());
        if rects.iter().all(|chiclet| !chiclet.intersects(place)) {
            painter.galley(place.min, label, palette::TEXT_FAINT);
        }
    }
    if let Some(ghost) = stage.ghost_pose(shown.subject(), time_s) {
        let rect = chiclet(
            ghost.distance_m.clamp(leader.distance_m - span_m, leader.distance_m),
            ghost.lane_m.min(widest_m),
        );
        painter.rect_stroke(rect, 3.0 * unit, Stroke::new(1.5 * unit, palette::GHOST), StrokeKind::Middle);
    }
    let mut picked = None;
    for ((runner, _), rect) in field.iter().zip(rects) {
        canvas.ringed_chip(rect, shown, *runner);
        let response = ui.interact(rect, ui.id().with(("chiclet", runner)), Sense::CLICK);
        picked =
            picked.or(response.on_hover_text(&timeline.starters[*runner].name).clicked().then_some(*runner));
    }
    picked
}

/// Nudges overlapping chiclets up and down, so that their numbers can be read. Gaps stay true.
fn ease_apart(rects: &mut [Rect], room: egui::Rangef) {
    let lanes: Vec<f32> = rects.iter().map(Rect::top).collect();
    for _ in 0..4 {
        for (first, second) in
            (0..rects.len()).flat_map(|second| (0..second).map(move |first| (first, second)))
        {
            let overlap = rects[first].intersect(rects[second]).size();
            if overlap.min_elem() > 0.0 {
                let way = (lanes[second] - lanes[first]).signum();
                let push = way * overlap.y / 2.0 * (overlap.x / rects[first].width() * 2.0).min(1.0);
                for (index, push) in [(first, -push), (second, push)] {
                    let middle = rects[index].center();
                    rects[index].set_center(pos2(middle.x, room.clamp(middle.y + push)));
                }
            }
        }
    }
}

/// Where more are abreast than the strip can stack, sets back any whose number is still hidden.
/// The leader comes last, and `backwards` is 1 for rightwards or -1 for leftwards.
fn uncover(rects: &mut [Rect], backwards: f32) {
    for index in (0..rects.len()).rev() {
        let (chiclet, ahead) = rects[index..].split_first_mut().expect("the index is in range");
        let number = |chiclet: &Rect| chiclet.scale_from_center(0.7);
        for _ in 0..ahead.len() {
            let Some(other) = ahead.iter().find(|other| number(other).intersects(number(chiclet))) else {
                break;
            };
            chiclet.set_center(pos2(other.center().x + backwards * other.width(), chiclet.center().y));
        }
    }
}
