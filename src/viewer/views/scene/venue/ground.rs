//! The racing surfaces, and the land round them.

use bevy::math::{IVec2, Vec2, Vec3, Vec3Swizzles, ivec2, vec2, vec3};
use furlong_engine::Surface;
use furlong_track::{RailPoint, Ribbon};

use super::props::Prop;
use crate::viewer::staging::Scatter;
use crate::viewer::staging::colour::{Colour, hex};
use crate::viewer::staging::daylight::Land;
use crate::viewer::staging::grounds::{Lake, Survey, VERGE_M};
use crate::viewer::views::scene::model::Model;

const SEGMENTS_A_CHUNK: usize = 32;
const CELLS_A_CHUNK: usize = 10;
/// The size of the grain's tile on turf and on the land.
const TURF_TILE_M: f32 = 5.0;
const MEADOW_TILE_M: f32 = 22.0;

pub fn tracks(survey: &Survey, ribbons: &[Ribbon], land: &Land) -> Vec<Prop> {
    let mut chunks = Vec::new();
    for (index, ribbon) in ribbons.iter().enumerate() {
        let hidden = |point: &RailPoint| {
            let edges =
                [0.0, 0.5, 1.0].map(|share| (point.position + point.outward * ribbon.width_m * share).xz());
            edges.into_iter().all(|edge| survey.is_under_earlier(edge, index, 0.2))
        };
        let hidden: Vec<bool> = ribbon.points.iter().map(hidden).collect();
        let shown: Vec<_> = (1..hidden.len()).filter(|&end| !(hidden[end - 1] && hidden[end])).collect();
        for chunk in shown.chunks(SEGMENTS_A_CHUNK) {
            let mut model = Model::default();
            for &end in chunk {
                surface(&mut model, ribbon, end, survey.surface(ribbon, end - 1), land);
                banks(&mut model, ribbon, end, survey, land);
            }
            chunks.push(Prop::ground(model));
        }
    }
    chunks
}

fn surface(model: &mut Model, ribbon: &Ribbon, end: usize, surface: Surface, land: &Land) {
    let edge_m = ribbon.width_m + VERGE_M;
    let mown = if end % 4 < 2 { 1.06 } else { 0.93 };
    let (turf, dirt) = (land.turf.times(mown).alpha(0.5), land.dirt.alpha(0.62));
    // The ground is worn where most of the running is done.
    let worn = turf.mix(hex(0xb5b060).times(mown).alpha(0.7), 0.2);
    let (lanes, tile_m): ([(f32, Colour); 4], Vec2) = match surface {
        Surface::Turf => (
            [(-VERGE_M, turf.times(0.95)), (0.7, worn), (4.5, turf), (edge_m, turf)],
            Vec2::splat(TURF_TILE_M),
        ),
        // Stretched along the track, the grain is the marks of the harrow.
        Surface::Dirt => (
            [(-VERGE_M, dirt), (0.7, dirt.times(0.93)), (4.5, dirt), (edge_m, dirt.times(1.04))],
            vec2(48.0, 4.0),
        ),
    };
    for pair in lanes.windows(2) {
        let corner = |index: usize, (lane_m, colour): (f32, Colour)| {
            let RailPoint { position, outward } = ribbon.points[index];
            (position + outward * lane_m, colour, vec2(index as f32 * 4.0, lane_m) / tile_m)
        };
        model.ground([
            corner(end - 1, pair[0]),
            corner(end, pair[0]),
            corner(end, pair[1]),
            corner(end - 1, pair[1]),
        ]);
    }
}

/// Slopes from each edge down into the land.
fn banks(model: &mut Model, ribbon: &Ribbon, end: usize, survey: &Survey, land: &Land) {
    for (lane_m, away) in [(-VERGE_M, -1.0), (ribbon.width_m + VERGE_M, 1.0)] {
        let [[a, b], [d, c]] = [end - 1, end].map(|index| {
            let RailPoint { position, outward } = ribbon.points[index];
            let top = position + outward * lane_m;
            let drop_m = (top.y - survey.land(top.xz()).y).max(0.0);
            // A bank is steeper where it would otherwise spill onto the next track.
            let feet = [2.5 + drop_m * 1.5, 1.2].map(|reach_m| (top + outward * away * reach_m).xz());
            let foot = feet.into_iter().find(|&foot| survey.is_clear(foot, VERGE_M));
            let foot = survey.land(foot.unwrap_or((top + outward * away * 0.2).xz()));
            [
                meadow(top, land.meadow.mix(land.turf, 0.5).times(0.9)),
                meadow(foot.with_y(foot.y.min(top.y) - 0.25), land.meadow),
            ]
        });
        model.ground([a, b, c, d]);
    }
}

fn meadow(position: Vec3, colour: Colour) -> (Vec3, Colour, Vec2) {
    (position, colour.alpha(0.3), position.xz() / MEADOW_TILE_M)
}

pub fn terrain(survey: &Survey, land: &Land) -> Vec<Prop> {
    // Beyond the survey, a few ever larger cells carry the land to the horizon.
    const OUTER_M: [f32; 6] = [0.0, 120.0, 400.0, 1000.0, 2500.0, 9000.0];
    let rings = OUTER_M.len() as i32 - 1;
    let corner = |node: IVec2| {
        let inner = node.clamp(IVec2::ZERO, survey.cells);
        let beyond = (node - inner)
            .to_array()
            .map(|cells| OUTER_M[cells.unsigned_abs() as usize] * cells.signum() as f32);
        let tone = Scatter::new(node.x as u32).with(node.y as u32).between(0.97, 1.03);
        meadow(survey.land(survey.node(inner) + Vec2::from(beyond)), land.meadow.times(tone))
    };
    let [columns, rows] = survey.cells.to_array().map(|cells| (-rings..cells + rings).collect::<Vec<_>>());
    let mut chunks = Vec::new();
    for (columns, rows) in columns
        .chunks(CELLS_A_CHUNK)
        .flat_map(|columns| rows.chunks(CELLS_A_CHUNK).map(move |rows| (columns, rows)))
    {
        let mut model = Model::default();
        for cell in columns.iter().flat_map(|&x| rows.iter().map(move |&y| ivec2(x, y))) {
            let tint = field_tint(survey, cell);
            let corners = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y].map(|step| corner(cell + step));
            model.ground(corners.map(|(position, colour, grain)| (position, colour.tinted(tint), grain)));
        }
        chunks.push(Prop::ground(model));
    }
    chunks
}

/// The infield is mown in bands, and the country beyond the tracks is a patchwork.
fn field_tint(survey: &Survey, cell: IVec2) -> Vec3 {
    if survey.is_infield(survey.node(cell)) {
        return Vec3::splat(if cell.x % 2 == 0 { 1.03 } else { 0.96 });
    }
    let inner = cell.clamp(IVec2::ZERO, survey.cells);
    let field = inner / ivec2(4, 3) + cell - inner;
    let tints = [Vec3::ONE, Vec3::ONE, vec3(0.86, 0.93, 0.95), vec3(1.1, 1.02, 0.98), vec3(0.93, 0.97, 0.9)];
    Scatter::new(field.x as u32).with(field.y as u32).pick(&tints)
}

/// Water with a sandy shore, laid on the land.
pub fn lake(survey: &Survey, lake: Lake, land: &Land) -> Prop {
    let (water, shore) = (land.water, land.sand);
    const CORNERS: usize = 40;
    let bands = [
        (0.0, water.times(0.88)),
        (0.5, water.times(0.94)),
        (0.9, water.mix(shore, 0.2)),
        (0.91, shore),
        (1.0, shore),
    ];
    let mut model = Model::default();
    for (band, step) in bands.windows(2).flat_map(|band| (0..CORNERS).map(move |step| (band, step))) {
        let corner = |step: usize, (share, colour): (f32, Colour)| {
            let angle = step as f32 * std::f32::consts::TAU / CORNERS as f32;
            let point = lake.point(angle, share);
            (survey.land(point) + Vec3::Y * 0.2, colour.alpha(0.22), point / vec2(160.0, 25.0))
        };
        model.ground([
            corner(step, band[0]),
            corner(step + 1, band[0]),
            corner(step + 1, band[1]),
            corner(step, band[1]),
        ]);
    }
    Prop::ground(model)
}

/// From a beach at `shore_z` to the horizon.
pub fn sea(survey: &Survey, shore_z: f32, land: &Land) -> Prop {
    let deep = land.water.times(0.78);
    let bands = [
        (-14.0, land.sand),
        (0.0, land.sand),
        (2.0, land.water),
        (60.0, deep),
        (500.0, deep),
        (9000.0, deep),
    ];
    // It lies over the land, whose nodes it shares across the venue and beyond.
    let nodes = (0..=survey.cells.x).map(|column| survey.node(ivec2(column, 0)).x);
    let columns: Vec<f32> = [-9000.0].into_iter().chain(nodes).chain([9000.0]).collect();
    let mut model = Model::default();
    for (band, pair) in bands.windows(2).flat_map(|band| columns.windows(2).map(move |pair| (band, pair))) {
        let corner = |x: f32, (out_m, colour): (f32, Colour)| {
            let point = vec2(x, shore_z - out_m);
            (
                survey.land(point) + Vec3::Y * (0.25 + out_m.clamp(0.0, 500.0) * 0.01),
                colour.alpha(0.22),
                point / vec2(160.0, 25.0),
            )
        };
        model.ground([
            corner(pair[0], band[0]),
            corner(pair[1], band[0]),
            corner(pair[1], band[1]),
            corner(pair[0], band[1]),
        ]);
    }
    Prop::ground(model)
}
