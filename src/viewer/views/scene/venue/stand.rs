//! The grandstand and its crowd.

use bevy::math::{Affine3A, Mat3, Vec3, vec2, vec3};
use furlong_track::scenery::{Roof, Scenery};

use super::props::Prop;
use super::trackside::standing;
use crate::viewer::staging::Scatter;
use crate::viewer::staging::colour::{Colour, GOLD, WHITE, hex};
use crate::viewer::staging::daylight::{Light, paint_colour};
use crate::viewer::staging::grounds::{self, Bay};
use crate::viewer::views::scene::model::{Detail, Model, Skin, ring};

/// A bay is modelled with its front fence at z = 0 and its seats behind.
const BAY_M: f32 = grounds::BAY_M.x;
const DEPTH_M: f32 = grounds::BAY_M.y;
/// A block of spectators is this wide and deep, and rises this much.
const BLOCK: Vec3 = vec3(7.2, 2.7, 5.4);
/// The front edge of each row of blocks, and how steep it is as a share of a full rise.
const TERRACES: [(f32, f32, f32); 5] =
    [(0.1, -0.8, 0.2), (0.64, -6.2, 0.35), (2.6, -13.0, 1.0), (5.3, -18.4, 1.0), (13.2, -20.0, 1.3)];
const OPEN_ROWS: usize = 3;
const NAVY: Colour = hex(0x1f3272);
const CONCRETE: Colour = hex(0xe6e8f0);

pub struct Stand {
    bay: Prop,
    /// The lower rows alone, which carry on down the straight.
    terrace: Prop,
    boards: Prop,
    crowds: [Prop; 2],
}

impl Stand {
    pub fn new(light: &Light, scenery: Scenery) -> Self {
        let paint = paint_colour(scenery.paint);
        let crowd = |key| {
            Prop::new(&[(105.0, Detail::Fine), (20.0, Detail::Medium), (3.0, Detail::Coarse)], move |model| {
                crowd(model, key)
            })
        };
        Self {
            bay: Prop::new(&[(0.0, Detail::Medium)], |model| bay(model, light, scenery.roof, paint)),
            terrace: Prop::plain(0.0, |model| terraces(model, OPEN_ROWS, paint)),
            boards: Prop::plain(14.0, boards),
            crowds: [1, 2].map(crowd),
        }
    }

    pub fn place(&self, bays: &[Bay]) -> impl Iterator<Item = Prop> {
        let (mut bay, mut terrace) = (self.bay.clone(), self.terrace.clone());
        let (mut boards, mut crowds) = (self.boards.clone(), self.crowds.clone());
        let mut scatter = Scatter::new(11);
        for &Bay { front, is_roofed } in bays {
            let world_from_bay = standing(front, Vec3::NEG_Z);
            if is_roofed { &mut bay } else { &mut terrace }.place(world_from_bay);
            boards.place(world_from_bay);
            let rows = TERRACES.into_iter().take(if is_roofed { TERRACES.len() } else { OPEN_ROWS });
            for ((y, z, rake), across) in rows.flat_map(|terrace| [-8.0, 0.0, 8.0].map(|x| (terrace, x))) {
                let slope =
                    Mat3::from_cols(Vec3::X, Vec3::Y, vec3(0.0, (1.0 - rake) * BLOCK.y / BLOCK.z, 1.0));
                crowds[scatter.below(2)]
                    .place(world_from_bay * Affine3A::from_mat3_translation(slope, vec3(across, y, z)));
            }
        }
        crowds.into_iter().chain([boards, bay, terrace])
    }
}

fn terraces(model: &mut Model, rows: usize, paint: Colour) {
    let half = BAY_M / 2.0;
    for (y, z, rake) in TERRACES.into_iter().take(rows) {
        let (top, back) = (y + BLOCK.y * rake, z - BLOCK.z);
        let slope = [vec3(-half, y, z), vec3(half, y, z), vec3(half, top, back), vec3(-half, top, back)];
        model.polygon(&slope, Vec3::Y, if rake < 1.0 { hex(0x9aa0b4) } else { paint.mix(NAVY, 0.35) });
        for x in [-half, half] {
            let base = if y > 10.0 { y - 1.2 } else { -6.0 };
            model.polygon(
                &[vec3(x, base, z), vec3(x, y, z), vec3(x, top, back), vec3(x, base, back)],
                Vec3::X * x,
                CONCRETE,
            );
        }
    }
    model.block([-half, -6.0, -0.8], [half, 0.1, 0.0], CONCRETE);
    model.block([-half, -6.0, -13.0], [half, 3.0, -11.6], CONCRETE);
    model.block([-half, -6.0, -18.7], [half, 5.4, -18.4], CONCRETE);
    for (flag, x) in (0..8).map(|flag| (flag, (flag as f32 - 3.5) * 3.0)) {
        let colour = [hex(0xe5383b), GOLD, hex(0x2f7fe0), hex(0x2fb37a)][flag % 4];
        model.polygon(
            &[vec3(x - 1.4, 2.95, -11.5), vec3(x + 1.4, 2.95, -11.5), vec3(x, 2.0, -11.5)],
            Vec3::Z,
            colour,
        );
    }
}

fn bay(model: &mut Model, light: &Light, roof: Roof, paint: Colour) {
    let half = BAY_M / 2.0;
    terraces(model, TERRACES.len(), paint);
    model.write("FURLONG", vec3(0.0, 13.2, -19.62), vec2(8.0, 0.85), WHITE.glowing());
    model.block([-half, 11.9, -25.4], [half, 13.2, -19.8], CONCRETE);
    model.block([-half, 12.6, -19.9], [half, 13.8, -19.7], paint.times(0.8));
    model.block([-half, -6.0, -DEPTH_M], [half, 11.9, -23.8], CONCRETE);
    model.block([-half, 11.9, -DEPTH_M], [half, 22.5, -25.4], CONCRETE);
    let glass = if light.lamps_on { hex(0xffe2a0).glowing() } else { hex(0x5fa8dc) };
    for pane in 0..8 {
        let x = (pane as f32 - 3.5) * 3.0;
        for (y, z, height) in [(10.0, -23.7, 2.8), (19.6, -25.3, 3.2)] {
            model.panel(vec3(x, y, z), vec2(2.7, height), glass.times(0.9 + 0.05 * (pane % 3) as f32));
        }
    }
    match roof {
        Roof::Vaulted => vaulted(model, paint),
        Roof::Wing => wing(model, paint),
        Roof::Glass => glass_storeys(model, paint, glass),
        Roof::Gabled => gabled(model, paint),
    }
    for x in [-9.0, -3.0, 3.0, 9.0].into_iter().filter(|_| light.lamps_on) {
        model.disc(vec3(x, 21.6, -19.0), 0.5, hex(0xfffbe6).glowing());
    }
}

/// One thin slab that rises towards the track.
fn wing(model: &mut Model, paint: Colour) {
    let half = BAY_M / 2.0;
    let back = vec3(0.0, 22.5, -DEPTH_M);
    let front = vec3(0.0, 28.0, -4.0);
    let [a, b, c, d] = [back.with_x(-half), back.with_x(half), front.with_x(half), front.with_x(-half)];
    model.leaf(&[a, b, c, d], WHITE);
    model.leaf(&[d, c, c + Vec3::Y * 1.5, d + Vec3::Y * 1.5], paint);
    for x in [-half, 0.0, half] {
        model.leaf(&[vec3(x, 18.0, -25.4), back.with_x(x), front.with_x(x)], paint.mix(WHITE, 0.45));
    }
}

/// More floors behind glass, under a flat roof.
fn glass_storeys(model: &mut Model, paint: Colour, glass: Colour) {
    let half = BAY_M / 2.0;
    for (floor, y) in [22.5, 27.5, 32.5].into_iter().enumerate() {
        let z = -17.0 + floor as f32 * 2.0;
        model.block([-half, y, -DEPTH_M], [half, y + 1.2, z + 1.0], WHITE);
        model.block(
            [0.5 - half, y + 1.2, 0.5 - DEPTH_M],
            [half - 0.5, y + 5.0, z],
            glass.times(0.85 + 0.07 * floor as f32),
        );
    }
    model.block([-half, 37.5, -DEPTH_M], [half, 39.2, -9.0], paint);
    model.block([half - 0.8, 11.9, -19.0], [half, 37.5, -17.0], WHITE);
}

/// A pitched roof with its gable to the track, on columns.
fn gabled(model: &mut Model, paint: Colour) {
    let half = BAY_M / 2.0;
    let front = -13.0;
    let [ridge_back, ridge] = [-DEPTH_M, front + 1.0].map(|z| vec3(0.0, 30.5, z));
    for x in [-half, half] {
        model.leaf(&[ridge_back, ridge, vec3(x, 22.5, front + 1.0), vec3(x, 22.5, -DEPTH_M)], paint);
        model.rod(ridge, [x, 22.5, front + 1.0], 0.6, paint);
        model.rod([x, 2.6, front], [x, 22.5, front], 0.32, WHITE);
    }
    for z in [front, -DEPTH_M] {
        model.leaf(&[vec3(-half, 22.5, z), vec3(half, 22.5, z), vec3(0.0, 30.3, z)], hex(0xfaf3e2));
    }
    model.disc(vec3(0.0, 25.6, front + 0.1), 1.7, paint);
    model.rod(ridge, ridge + Vec3::Y * 4.0, 0.14, GOLD);
}

/// A canopy hung from a mast between each bay and the next.
fn vaulted(model: &mut Model, paint: Colour) {
    let half = BAY_M / 2.0;
    let vault = |step: u8, z: f32| {
        let across = f32::from(step) / 4.0 - 1.0;
        vec3(
            across * half,
            22.5 + (z + DEPTH_M) * 0.08 + (1.0 - across * across) * (0.6 + (z + DEPTH_M) * 0.085),
            z,
        )
    };
    for step in 0..8 {
        let [a, b, c, d] =
            [vault(step, -DEPTH_M), vault(step + 1, -DEPTH_M), vault(step + 1, -9.0), vault(step, -9.0)];
        model.leaf(&[a, b, c, d], WHITE.times(1.0 - 0.04 * f32::from(step % 2)));
        model.leaf(&[d, c, c - Vec3::Y * 0.7, d - Vec3::Y * 0.7], paint);
    }
    for x in [-half, half] {
        model.rod([x, 8.0, -23.0], [x, 33.0, -24.0], 0.28, WHITE);
        model.rod([x, 30.0, -24.0], vault(0, -9.5).with_x(x), 0.09, WHITE);
    }
    model.leaf(&[vec3(half, 33.0, -24.0), vec3(half, 31.0, -24.0), vec3(half - 4.2, 31.8, -23.0)], GOLD);
}

/// The hoardings along the front fence.
fn boards(model: &mut Model) {
    model.detail = Detail::Medium;
    let boards =
        [("FURLONG", NAVY, GOLD), ("CARROT CO", hex(0xff8a2b), WHITE), ("LUCKY SHOE", WHITE, hex(0x1f9d6b))];
    for ((text, fill, ink), x) in boards.into_iter().zip([-8.0, 0.0, 8.0]) {
        model.block([x - 4.0, 0.1, -0.1], [x + 4.0, 1.15, 0.0], fill);
        model.write(text, vec3(x, 0.68, 0.03), vec2(6.0, 0.62), ink);
    }
}

fn crowd(model: &mut Model, key: u32) {
    const CLOTHES: [u32; 12] = [
        0xf4f4f8, 0xf4f4f8, 0x34406b, 0x34406b, 0xe86a6a, 0xf5cf6b, 0x6fb1ec, 0x6cc79b, 0xf5a3c4, 0x565a6e,
        0xa68be0, 0xf59e5b,
    ];
    let (rows, seats) = if model.detail == Detail::Coarse { (3, 7) } else { (6, 10) };
    for (row, seat) in (0..rows).flat_map(|row| (0..seats).map(move |seat| (row, seat))) {
        let mut scatter = Scatter::new(key).with(row).with(seat);
        let (back, across) = (
            (row as f32 + 0.4) / rows as f32,
            (seat as f32 + scatter.between(0.2, 0.8)) / seats as f32 - 0.5,
        );
        // Muted, so that the runners stand out against them.
        let mut muted = |choices: &[u32]| hex(scatter.pick(choices)).mix(hex(0xb4bcdc), 0.3);
        let clothes = muted(&CLOTHES);
        let skin = muted(&[0xffdfc8, 0xf5cba8, 0xffe6d5, 0xc9946a]);
        let hair = muted(&[0x3a2e38, 0x3a2e38, 0x6b4630, 0xd9a860, 0xe8e8f0]);
        let size = scatter.between(0.9, 1.1) * if model.detail == Detail::Coarse { 1.35 } else { 1.0 };
        let turn = scatter.between(-1.0, 1.0);
        let arm = if scatter.chance(0.3) { Arm::Waving } else { Arm::Down };
        model.skin = Skin::cheering(if scatter.chance(0.6) { 1 + scatter.below(250) as u8 } else { 0 });
        let stance = Affine3A::from_translation(vec3(across, back, -back) * BLOCK)
            * Affine3A::from_scale(Vec3::splat(size));
        model.within(stance * Affine3A::from_rotation_y(turn), |model| match model.detail {
            Detail::Coarse | Detail::Medium => flat_spectator(model, [clothes, skin, hair]),
            Detail::Fine | Detail::Finest => spectator(model, [clothes, skin, hair], arm),
        });
    }
}

/// From afar a card will do. They face every way, so some always show.
fn flat_spectator(model: &mut Model, [clothes, skin, hair]: [Colour; 3]) {
    let card = |corners: [[f32; 2]; 4]| corners.map(|[x, y]| vec3(x, y, 0.0));
    model.polygon(&card([[-0.3, -0.2], [0.3, -0.2], [0.22, 1.1], [-0.22, 1.1]]), Vec3::Z, clothes);
    model.polygon(&card([[-0.1, 1.08], [0.1, 1.08], [0.17, 1.4], [-0.17, 1.4]]), Vec3::Z, skin);
    if model.detail == Detail::Medium {
        model.polygon(
            &card([[-0.19, 1.34], [0.19, 1.34], [0.1, 1.52], [-0.1, 1.52]]).map(|at| at + Vec3::Z * 0.03),
            Vec3::Z,
            hair,
        );
    }
}

#[derive(PartialEq)]
enum Arm {
    Waving,
    Down,
}

fn spectator(model: &mut Model, [clothes, skin, hair]: [Colour; 3], arm: Arm) {
    let body = [
        (-0.2, 0.2, clothes),
        (0.95, 0.27, clothes),
        (1.1, 0.07, skin),
        (1.2, 0.16, skin),
        (1.36, 0.18, hair),
        (1.47, 0.13, hair),
        (1.52, 0.0, hair),
    ];
    model.tube(&body.map(|(y, radius, colour)| ring([0.0, y, 0.0], radius, radius.min(0.18), colour)), 6);
    if arm == Arm::Waving {
        model.strand(
            &[
                ring([0.2, 0.92, 0.0], 0.07, 0.07, clothes),
                ring([0.36, 1.45, 0.1], 0.055, 0.055, skin),
                ring([0.39, 1.62, 0.1], 0.04, 0.04, skin),
            ],
            Vec3::X,
            3,
        );
    }
}
