//! The models of the infield and of the country round the course.

use std::f32::consts::TAU;

use bevy::math::{Vec2, Vec3, vec2, vec3};
use furlong_track::scenery::Scenery;

use super::props::Prop;
use super::{landmarks, screen};
use crate::viewer::staging::Scatter;
use crate::viewer::staging::colour::{Colour, WHITE, hex};
use crate::viewer::staging::daylight::{Land, Light, paint_colour};
use crate::viewer::staging::grounds::{HILL_M, PEAK_SPREAD, PEAKS_M, PieceKind};
use crate::viewer::views::scene::model::{Detail, Model, ring};

const BARK: Colour = hex(0x7a5a48);
pub const STEEL: Colour = hex(0xc4cad8);
/// Where a mast's lamps are.
pub const LAMPS: Vec3 = vec3(0.0, 21.7, 1.5);

/// A kind of piece, at the levels of detail that it is worth.
pub fn prop(kind: PieceKind, scenery: Scenery, land: &Land, light: &Light) -> Prop {
    use PieceKind::*;
    let make = |model: &mut Model| add(model, kind, scenery, land, light);
    let levels = [(55.0, Detail::Fine), (17.0, Detail::Medium), (1.5, Detail::Coarse)];
    match kind {
        Oak | Beech | Maple | Conifer | Poplar | Palm | Marquee => {
            Prop::new(&levels, make).shadowed_from(14.0)
        }
        FlowerBed | Fountain => Prop::new(&levels, make),
        Mast => Prop::plain(4.0, make),
        Screen | Landmark | Building | Hill | Mountain => Prop::plain(0.0, make),
    }
}

pub fn add(model: &mut Model, kind: PieceKind, scenery: Scenery, land: &Land, light: &Light) {
    match kind {
        PieceKind::Screen => screen::casing(model, paint_colour(scenery.paint)),
        PieceKind::Mast => mast(model, light),
        PieceKind::Marquee => marquee(model, paint_colour(scenery.paint)),
        PieceKind::FlowerBed => flower_bed(model, land),
        PieceKind::Fountain => {
            let spray = hex(0xeaf6ff).glowing();
            model.turned(
                &[
                    (0.0, 4.5, spray),
                    (1.2, 0.5, spray),
                    (8.0, 0.5, spray),
                    (6.5, 2.6, spray),
                    (10.0, 1.4, spray),
                    (11.0, 0.0, spray),
                ],
                10,
            );
        }
        PieceKind::Oak => broadleaf(model, land.leaves[0], 0),
        PieceKind::Beech => broadleaf(model, land.leaves[1], 1),
        PieceKind::Maple => broadleaf(model, land.leaves[2], 2),
        PieceKind::Conifer => conifer(model, land.hedge),
        PieceKind::Poplar => {
            let leaves = land.leaves[1].mix(land.hedge, 0.3);
            model.turned(
                &[
                    (-0.5, 0.3, BARK),
                    (1.8, 0.3, leaves),
                    (3.4, 1.7, leaves),
                    (8.0, 2.0, leaves),
                    (13.0, 1.1, leaves),
                    (16.0, 0.0, leaves),
                ],
                10,
            );
        }
        PieceKind::Palm => palm(model, land.hedge.times(1.15)),
        PieceKind::Landmark => landmarks::add(model, scenery, light),
        PieceKind::Building => tower(model, light),
        PieceKind::Hill => model.turned(&HILL_M.map(|(y, radius)| (y, radius, land.hills)), 14),
        PieceKind::Mountain => mountain(model, land.rock),
    }
}

/// A peak and two shoulders, in flat facets.
fn mountain(model: &mut Model, rock: Colour) {
    let mut scatter = Scatter::new(4);
    for peak in PEAKS_M {
        let feet: Vec<Vec3> = Model::oval(Vec2::ZERO, Vec2::splat(peak.y * PEAK_SPREAD), 7)
            .map(|at| peak.with_y(-8.0) + vec3(at.x, 0.0, at.y) * scatter.between(0.8, 1.15))
            .collect();
        for (index, &foot) in feet.iter().enumerate() {
            let next = feet[(index + 1) % feet.len()];
            let facing = (next - peak).cross(foot - peak);
            model.polygon(&[peak, foot, next], facing, rock.times(scatter.between(0.82, 1.1)));
        }
    }
}

fn palm(model: &mut Model, fronds: Colour) {
    let crown = vec3(0.7, 10.0, 0.0);
    model.tube(
        &[ring([0.0, -0.5, 0.0], 0.32, 0.32, BARK.times(1.3)), ring(crown, 0.2, 0.2, BARK.times(1.3))],
        6,
    );
    for (frond, at) in Model::oval(Vec2::ZERO, Vec2::ONE, model.sides(10).max(5)).enumerate() {
        let out = vec3(at.x, 0.0, at.y);
        let across = vec3(-at.y, -0.6, at.x) * 0.75;
        let lift = [1.5, 0.5][frond % 2];
        let (bend, tip) = (crown + out * 2.1 + Vec3::Y * lift, crown + out * 4.3 + Vec3::Y * (lift - 2.2));
        model
            .leaf(&[crown, bend + across, tip, bend - across], fronds.times(1.0 - 0.15 * (frond % 2) as f32));
    }
}

fn flower_bed(model: &mut Model, land: &Land) {
    let bloom = |colour: u32| if land.in_flower { hex(colour) } else { land.hedge.mix(hex(colour), 0.2) };
    let (pink, yellow) = (bloom(0xff7fa8), bloom(0xffd84f));
    model.turned(
        &[
            (-0.3, 6.0, land.hedge),
            (0.7, 5.6, pink),
            (1.4, 3.8, yellow),
            (2.0, 1.8, land.hedge),
            (2.2, 0.8, land.hedge),
            (4.6, 0.0, land.hedge),
        ],
        14,
    );
}

fn broadleaf(model: &mut Model, leaves: Colour, key: u32) {
    model.tube(&[ring([0.0, -0.5, 0.0], 0.45, 0.45, BARK), ring([0.0, 4.0, 0.0], 0.25, 0.25, BARK)], 6);
    if model.detail == Detail::Coarse {
        return model.ball([0.0, 5.7, 0.0], [4.3, 3.5, 4.3], 18, leaves);
    }
    let mut scatter = Scatter::new(key);
    model.ball([0.0, 6.6, 0.0], [2.8, 2.5, 2.8], 12, leaves.times(1.04));
    let fine = model.detail == Detail::Fine;
    for lump in 0..if fine { 11 } else { 5 } {
        let (out_m, y, radius_m) = if lump < 5 { (2.3, 4.5, 2.1) } else { (2.3, 6.7, 1.35) };
        let at = Vec2::from_angle(lump as f32 * TAU / 5.0 + (lump / 5) as f32 * 0.6) * out_m;
        let radii = vec3(1.0, 0.85, 1.0) * radius_m * scatter.between(0.85, 1.1);
        model.ball(
            [at.x, y + scatter.between(-0.4, 0.7), at.y],
            radii,
            10,
            leaves.times(scatter.between(0.92, 1.06)),
        );
    }
}

fn conifer(model: &mut Model, needles: Colour) {
    let outline: &[(f32, f32)] = match model.detail {
        Detail::Coarse => &[(-0.5, 0.3), (1.8, 0.3), (1.9, 3.2), (12.0, 0.0)],
        _ => &[
            (-0.5, 0.3),
            (2.0, 0.3),
            (1.8, 3.1),
            (5.0, 1.4),
            (4.8, 2.4),
            (7.8, 0.9),
            (7.6, 1.7),
            (12.0, 0.0),
        ],
    };
    let rings: Vec<_> = outline
        .iter()
        .map(|&(y, radius)| ring([0.0, y, 0.0], radius, radius, if y < 0.0 { BARK } else { needles }))
        .collect();
    model.tube(&rings, 14);
}

fn tower(model: &mut Model, light: &Light) {
    model.block(
        [-11.0, -5.0, -11.0],
        [11.0, 60.0, 11.0],
        hex(0xdde3ee).times(if light.lamps_on { 0.6 } else { 1.0 }),
    );
    let glass = if light.lamps_on { hex(0xffe2a0).glowing() } else { hex(0x8fb4d8) };
    for floor in 0..6 {
        let y = 14.0 + floor as f32 * 7.5;
        model.block([-11.4, y, -9.0], [11.4, y + 3.0, 9.0], glass);
        model.block([-9.0, y, -11.4], [9.0, y + 3.0, 11.4], glass);
    }
}

fn mast(model: &mut Model, light: &Light) {
    model.tube(&[ring([0.0, -1.0, 0.0], 0.3, 0.3, STEEL), ring([0.0, 21.0, 0.0], 0.16, 0.16, STEEL)], 5);
    model.block([-2.1, 20.6, -0.2], [2.1, 22.8, 0.2], STEEL.times(0.7));
    let lamp = if light.lamps_on { hex(0xfffbe6).glowing() } else { WHITE };
    for (x, y) in [-1.35, 0.0, 1.35].into_iter().flat_map(|x| [(x, 21.2), (x, 22.2)]) {
        model.panel(vec3(x, y, 0.3), vec2(1.1, 0.8), lamp);
    }
}

fn marquee(model: &mut Model, stripe: Colour) {
    let rings = [(-0.5, 4.2), (2.4, 4.2), (2.3, 4.8), (3.6, 1.8), (5.6, 0.0)]
        .map(|(y, radius)| ring([0.0, y, 0.0], radius, radius, WHITE));
    model.painted_tube(
        &rings,
        12,
        |band, angle| if band > 0 && (angle * 6.0).sin() > 0.0 { stripe } else { WHITE },
    );
}
