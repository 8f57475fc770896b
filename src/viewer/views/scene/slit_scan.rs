//! The photo finish: the runners' own models, cut by the plane of the line at one instant for each column.

use bevy::math::{Vec2, Vec3Swizzles};
use egui::ColorImage;
use furlong_formats::look::Appearance;
use rayon::prelude::*;

use super::figure::{Figure, Motion};
use super::model::Detail;
use crate::viewer::stage::Stage;
use crate::viewer::staging::BodySize;
use crate::viewer::staging::colour::{Colour, INK, hex};

/// The camera looks down on the line from the stand side, so each lane further in lies this much higher.
const RISE_A_METRE: f32 = 0.3;
/// How far hands, feet and tails may stick out beyond a runner's length.
const REACH_M: f32 = 0.9;
const BACKGROUND: Colour = hex(0xe9ecef);

/// What crossed the line between two times, with later times to the left, so that everyone runs to the right.
/// Each nose is in the column of her finishing time.
pub fn slit_scan(
    stage: &Stage,
    looks: &[Appearance],
    from_s: f32,
    to_s: f32,
    [width, height]: [usize; 2],
) -> ColorImage {
    let timeline = stage.timeline();
    let line_m = stage.track().distance_m();
    let body = BodySize::of(timeline.rules);
    let figures = Figure::field(timeline, looks);
    let at_line =
        |runner: usize| stage.time_at_distance(Some(runner), line_m).filter(|&time_s| time_s <= to_s);
    let lanes_m = (0..figures.len()).filter_map(|runner| Some(stage.pose(runner, at_line(runner)?).lane_m));
    let (inner_m, outer_m) =
        lanes_m.fold((f32::MAX, 0.0_f32), |(inner, outer), lane_m| (inner.min(lane_m), outer.max(lane_m)));
    let rows_a_metre = height as f32 / (body.height_m + 0.5 + (outer_m - inner_m).max(0.0) * RISE_A_METRE);
    let row =
        |lane_m: f32, y: f32| height as f32 - (y + 0.3 + (outer_m - lane_m) * RISE_A_METRE) * rows_a_metre;

    let column = |x: usize| {
        let time_s = to_s + (from_s - to_s) * (x as f32 + 0.5) / width as f32;
        // The line itself never moves, so it smears into level bands.
        let band =
            |y: usize| BACKGROUND.times(0.96 + 0.04 * ((y as f32 / rows_a_metre * 5.0).sin() * 3.0).sin());
        let mut pixels: Vec<Pixel> =
            (0..height).map(|y| Pixel { colour: band(y), lane_m: f32::MIN }).collect();
        for (runner, figure) in figures.iter().enumerate() {
            let pose = stage.pose(runner, time_s);
            let behind_nose_m = pose.distance_m - line_m;
            if (-REACH_M..body.length_m + REACH_M).contains(&behind_nose_m) {
                let motion = Motion::of(timeline, stage.track(), runner, &pose, time_s);
                slice(figure, &motion, -behind_nose_m, |ends, colour| {
                    // Running to the right, she shows her right side on a course of either hand, or her number would be mirrored.
                    let ends = ends.map(|end| (pose.lane_m - end.x, end.y));
                    paint(&mut pixels, ends.map(|(lane_m, y)| (row(lane_m, y), lane_m)), colour);
                });
            }
        }
        pixels
    };
    let columns: Vec<Vec<Pixel>> = (0..width).into_par_iter().map(column).collect();
    let inked = |(x, y): (usize, usize)| {
        let pixel = columns[x][y];
        let beside = [
            (x.saturating_sub(1), y),
            ((x + 1).min(width - 1), y),
            (x, y.saturating_sub(1)),
            (x, (y + 1).min(height - 1)),
        ];
        // The outline is drawn inside each shape, so that no nose grows.
        let is_edge = beside.iter().any(|&(x, y)| columns[x][y].lane_m < pixel.lane_m - 0.14);
        if is_edge { pixel.colour.mix(INK, 0.7) } else { pixel.colour }.into()
    };
    ColorImage::new(
        [width, height],
        (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).map(inked).collect(),
    )
}

#[derive(Clone, Copy)]
struct Pixel {
    colour: Colour,
    /// Larger is nearer to the camera.
    lane_m: f32,
}

/// Hands over each edge along which the plane at `z` cuts her, with its colour.
fn slice(figure: &Figure, motion: &Motion, z: f32, mut cut: impl FnMut([Vec2; 2], Colour)) {
    let mesh = figure.mesh(Detail::Medium);
    let rig = figure.rig(motion);
    let mut posed = vec![None; mesh.vertices.len()];
    for triangle in mesh.indices[..mesh.surface_indices].chunks(3) {
        let [a, b, c] = [0, 1, 2].map(|corner| {
            let index = triangle[corner] as usize;
            let vertex = &mesh.vertices[index];
            *posed[index].get_or_insert_with(|| rig.skinning(vertex).transform_point3(vertex.position.into()))
        });
        let crossing = [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| (from.z < z) != (to.z < z));
        let mut ends = crossing.map(|(from, to)| from.lerp(to, (z - from.z) / (to.z - from.z)).xy());
        if let Some((from, to)) = ends.next().zip(ends.next()) {
            let underside = (b - a).cross(c - a).normalize_or_zero().y < -0.35;
            cut(
                [from, to],
                mesh.vertices[triangle[0] as usize].colour.times(if underside { 0.8 } else { 1.0 }),
            );
        }
    }
}

/// Draws an edge down a column, from one row and lane to another.
fn paint(pixels: &mut [Pixel], mut ends: [(f32, f32); 2], colour: Colour) {
    ends.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [(top, top_m), (bottom, bottom_m)] = ends;
    for (row, pixel) in pixels.iter_mut().enumerate().take(bottom.ceil() as usize).skip(top.ceil() as usize) {
        let lane_m = top_m + (bottom_m - top_m) * (row as f32 - top) / (bottom - top);
        if lane_m > pixel.lane_m {
            *pixel = Pixel { colour, lane_m };
        }
    }
}
