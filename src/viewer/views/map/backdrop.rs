//! Close to the pack, the map tips up beyond the inner rail into a view across the infield.

use bevy::math::vec3;
use egui::emath::GuiRounding;
use egui::{Align2, Color32, Mesh, Painter, Pos2, Rect, Shape, Stroke, pos2, vec2};

use super::framing::Frame;
use super::scenery::{Art, add_disc};
use crate::viewer::stage::Stage;
use crate::viewer::staging::Scatter;
use crate::viewer::staging::colour::Colour;
use crate::viewer::staging::grounds::{Grounds, HILL_M, PEAK_SPREAD, PEAKS_M, Piece, PieceKind};
use crate::viewer::widgets::{bracket_colours, font, paint};

/// It begins this far inside the rail.
const SEAM_M: f32 = 3.6;
/// The view is from this far outside the rail, and at this share of the map's scale there.
const EYE_M: f32 = 34.0;
const SCALE: f32 = 0.5;
/// Of the grass from the seam to the horizon, on the map's scale.
const GRASS_M: f32 = 1.3;
/// Trees further off than this are too small to be worth drawing.
const FURTHEST_TREE_M: f32 = 400.0;

/// How far down the picture it reaches.
pub fn bottom(frame: &Frame) -> f32 {
    let Some(close) = &frame.close_up else { return frame.rect.top() };
    egui::lerp(frame.rect.top()..=close.rail_y - SEAM_M * frame.scale, close.share).max(frame.rect.top())
}

pub fn paint(painter: &Painter, frame: &Frame, grounds: &Grounds, art: &Art, stage: &Stage, time_s: f32) {
    let rect = frame.rect.with_max_y(bottom(frame));
    let scale = frame.scale;
    let Some(close) = frame.close_up.as_ref().filter(|_| rect.height() > 0.0) else { return };
    let horizon_y = rect.bottom() - GRASS_M * scale;
    let focal = SCALE * EYE_M * scale;
    let mut mesh = Mesh::default();
    let grass = [
        (rect.bottom(), art.lit(art.land.meadow)),
        (horizon_y, art.lit(art.land.meadow.mix(art.light.haze, 0.25))),
    ];
    let mut sky =
        art.light.sky_bands().map(|(elevation, colour)| (horizon_y - elevation * focal, colour.into()));
    sky[3].0 = sky[3].0.min(rect.top());
    for (row, (y, colour)) in (0..).zip(grass.into_iter().chain(sky)) {
        [rect.left(), rect.right()].into_iter().for_each(|x| mesh.colored_vertex(pos2(x, y), colour));
        mesh.indices
            .extend([0, 1, 2, 2, 1, 3].into_iter().filter(|_| row < 5).map(|corner| 2 * row + corner));
    }
    let beyond = &painter.with_clip_rect(rect);
    beyond.add(mesh);
    clouds(beyond, frame, art, horizon_y, focal);

    let seen = grounds.pieces.iter().filter_map(|piece| {
        let offset_m = (frame.screen(piece.foot) - pos2(rect.center().x, close.rail_y)) / scale;
        let is_worth_it = piece.kind.is_far() || -offset_m.y < FURTHEST_TREE_M;
        let is_ahead = -offset_m.y
            > if matches!(piece.kind, PieceKind::Hill | PieceKind::Mountain) { 300.0 } else { 8.0 };
        (is_ahead && is_worth_it).then_some((EYE_M / (EYE_M - offset_m.y), offset_m.x, piece))
    });
    let mut seen: Vec<_> = seen.collect();
    seen.sort_by_key(|&(nearness, ..)| nearness.to_bits());
    for (nearness, across_m, piece) in seen {
        let foot = pos2(
            rect.center().x + across_m * scale * SCALE * nearness,
            horizon_y + 1.0 + GRASS_M * scale * nearness,
        );
        let scale = scale * SCALE * nearness;
        match piece.kind {
            PieceKind::Hill | PieceKind::Mountain => high_ground(beyond, piece, art, foot, scale),
            _ => art.stand(beyond, piece, foot, scale),
        }
        if piece.kind == PieceKind::Screen {
            screen_order(beyond, stage, time_s, foot, scale);
        }
    }
    // A hedge hides the seam, and goes by with the rail.
    let span = 4.0 * scale;
    let way = frame.direction(close.forward).x.signum();
    let first_x = rect.left() - span - (way * close.distance_m * scale).rem_euclid(span);
    for x in (0..).map(|index| first_x + index as f32 * span).take_while(|x| *x < rect.right()) {
        art.bushes(painter, [x, x + span].map(|x| pos2(x, rect.bottom())), 0.56 * scale);
    }
}

/// A hill or a mountain as flat shapes. As pictures they would be blurred, and dear.
fn high_ground(painter: &Painter, piece: &Piece, art: &Art, foot: Pos2, scale: f32) {
    // On a whole pixel, a foot needs no feathering.
    let foot = pos2(foot.x, foot.y.round_to_pixels(painter.pixels_per_point()));
    let face = |corners_m: &[(f32, f32)], colour: Colour| {
        let place = |&(x, y): &(f32, f32)| foot + vec2(x * piece.scale.x, -y * piece.scale.y) * scale;
        let fill = art.light.seen_from(colour.times(piece.tone.min(1.0)), 550.0);
        painter.add(Shape::convex_polygon(corners_m.iter().map(place).collect(), fill, Stroke::NONE));
    };
    if piece.kind == PieceKind::Hill {
        let right = HILL_M.map(|(y, radius)| (radius, y.max(0.0)));
        let left = right.map(|(x, y)| (-x, y));
        let outline = [left[0], left[2], left[3], left[4], right[4], right[3], right[2], right[0]];
        return face(&outline, art.land.hills);
    }
    for peak in PEAKS_M {
        let [left, ridge, right] = [-0.9, 0.2, 0.9].map(|out| (peak.x + out * PEAK_SPREAD * peak.y, 0.0));
        face(&[left, (peak.x, peak.y), right], art.land.rock);
        face(&[ridge, (peak.x, peak.y), right], art.land.rock.tinted(vec3(0.84, 0.81, 0.9)));
    }
}

/// The first four, on the big screen that stands at `foot`, if it is near enough to be read.
fn screen_order(painter: &Painter, stage: &Stage, time_s: f32, foot: Pos2, scale: f32) {
    let field = stage.timeline().starters.iter().zip(stage.frames_at(time_s));
    for (starter, frame) in field.filter(|(_, frame)| (1..=4).contains(&frame.place) && scale > 1.5) {
        let left = foot + vec2(-14.5, 2.2 * f32::from(frame.place) - 13.6) * scale;
        let (fill, _) = bracket_colours(starter.gate, stage.runner_count());
        painter.rect_filled(Rect::from_center_size(left, vec2(2.4, 1.7) * scale), 0.0, fill);
        // Sizes are whole, so that the font atlas does not fill as the screen comes nearer.
        let face = font::bold((1.9 * scale).round());
        let text = format!("{}  {}", starter.gate, starter.name);
        paint::fitted(
            painter,
            left + vec2(2.2 * scale, 0.0),
            Align2::LEFT_CENTER,
            text,
            face,
            Color32::WHITE,
            28.0 * scale,
        );
    }
}

fn clouds(painter: &Painter, frame: &Frame, art: &Art, horizon_y: f32, focal: f32) {
    let mut scatter = Scatter::new(7);
    for _ in 0..14 + (art.light.overcast * 16.0) as usize {
        let bearing = egui::Vec2::angled(scatter.between(0.0, std::f32::consts::TAU));
        let toward = frame.direction(vec3(bearing.x, 0.0, bearing.y));
        let elevation = scatter.between(0.1, 0.3);
        let size = scatter.between(0.018, 0.034) * focal;
        if toward.y > -0.4 {
            continue;
        }
        let base =
            Pos2::new(frame.rect.center().x - toward.x / toward.y * focal, horizon_y - elevation * focal);
        let mut mesh = Mesh::default();
        for (along, puff) in [(-1.9, 0.6), (-0.9, 0.95), (0.3, 1.25), (1.5, 0.8)] {
            add_disc(
                &mut mesh,
                base + vec2(along, -0.25 * puff) * size,
                puff * size,
                art.light.cloud[0].into(),
            );
        }
        mesh.vertices.iter_mut().for_each(|vertex| vertex.pos.y = vertex.pos.y.min(base.y));
        painter.add(mesh);
    }
}
