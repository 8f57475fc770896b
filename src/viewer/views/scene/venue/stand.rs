//! The grandstand and its crowd.

use bevy::math::{Affine3A, Mat3, Vec3, vec2, vec3};
use furlong_track::Track;

use super::props::Prop;
use super::survey::Survey;
use super::trackside::standing;
use crate::viewer::staging::Scatter;
use crate::viewer::views::scene::colour::{Colour, GOLD, WHITE, hex};
use crate::viewer::views::scene::model::{Detail, Model, Skin, ring};
use crate::viewer::views::scene::palette::Light;

/// The stand is a row of bays, each this wide, with its front fence at z = 0 and its seats behind.
const BAY_M: f32 = 24.0;
const DEPTH_M: f32 = 36.0;
/// A block of spectators is this wide and deep, and rises this much.
const BLOCK: Vec3 = vec3(7.2, 2.7, 5.4);
/// The front edge of each row of blocks, and how steep it is as a share of a full rise.
const TERRACES: [(f32, f32, f32); 5] =
    [(0.1, -0.8, 0.2), (0.64, -6.2, 0.35), (2.6, -13.0, 1.0), (5.3, -18.4, 1.0), (13.2, -20.0, 1.3)];
const OPEN_ROWS: usize = 3;
/// In bays before the post.
const ROOFED: std::ops::RangeInclusive<i8> = -3..=9;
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
    pub fn new(light: &Light) -> Self {
        let crowd = |key| {
            Prop::new(&[(105.0, Detail::Fine), (20.0, Detail::Medium), (3.0, Detail::Coarse)], move |model| {
                crowd(model, key)
            })
        };
        Self {
            bay: Prop::new(&[(0.0, Detail::Medium)], |model| bay(model, light)),
            terrace: Prop::plain(0.0, |model| terraces(model, OPEN_ROWS)),
            boards: Prop::plain(14.0, boards),
            crowds: [1, 2].map(crowd),
        }
    }

    /// Builds it beside the last of the home straight, and says where the middle of each bay is.
    pub fn place(&self, track: &Track, survey: &Survey, props: &mut Vec<Prop>) -> Vec<Vec3> {
        let (mut bay, mut boards, mut crowds) = (self.bay.clone(), self.boards.clone(), self.crowds.clone());
        let mut terrace = self.terrace.clone();
        let running = track.place(track.distance_m(), 0.0).forward.x.signum();
        let fits = |x: f32, z: f32| {
            let corners = [-0.5, 0.0, 0.5]
                .into_iter()
                .flat_map(|along| [0.0, 0.5, 1.0].map(|back| vec2(along * BAY_M, back * DEPTH_M)));
            corners.into_iter().all(|corner| survey.is_clear(vec2(x, z) + corner, 4.2))
        };
        let front_m = (4..100).map(|step| step as f32 * 2.0).find(|&z| fits(0.0, z)).unwrap_or(40.0);
        let mut scatter = Scatter::new(11);
        let mut middles = Vec::new();
        let beside_straight = |before: &i8| {
            track.place(track.distance_m() - f32::from(*before) * BAY_M, 0.0).forward.z.abs() < 0.1
        };
        for before in (-3..=20).filter(|before| *before < 6 || beside_straight(before)) {
            let (x, roofed) = (-f32::from(before) * BAY_M * running, ROOFED.contains(&before));
            let Some(z) =
                [0.0, 4.0, 10.0, 18.0].map(|back_m| front_m + back_m).into_iter().find(|&z| fits(x, z))
            else {
                continue;
            };

            let floor_m = survey.land(vec2(x, z)).y + 0.3;
            let world_from_bay = standing(vec3(x, floor_m, z), Vec3::NEG_Z);
            if roofed { &mut bay } else { &mut terrace }.place(world_from_bay);
            boards.place(world_from_bay);
            middles.push(vec3(x, floor_m, z + DEPTH_M / 2.0));
            for ((y, z, rake), across) in TERRACES
                .into_iter()
                .take(if roofed { TERRACES.len() } else { OPEN_ROWS })
                .flat_map(|terrace| [-8.0, 0.0, 8.0].map(|x| (terrace, x)))
            {
                let slope =
                    Mat3::from_cols(Vec3::X, Vec3::Y, vec3(0.0, (1.0 - rake) * BLOCK.y / BLOCK.z, 1.0));
                crowds[scatter.below(2)]
                    .place(world_from_bay * Affine3A::from_mat3_translation(slope, vec3(across, y, z)));
            }
        }
        props.extend(crowds.into_iter().chain([boards, bay, terrace]));
        middles
    }
}

fn terraces(model: &mut Model, rows: usize) {
    let half = BAY_M / 2.0;
    for (y, z, rake) in TERRACES.into_iter().take(rows) {
        let (top, back) = (y + BLOCK.y * rake, z - BLOCK.z);
        let slope = [vec3(-half, y, z), vec3(half, y, z), vec3(half, top, back), vec3(-half, top, back)];
        model.polygon(&slope, Vec3::Y, hex(if rake < 1.0 { 0x9aa0b4 } else { 0x4a5f9e }));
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

fn bay(model: &mut Model, light: &Light) {
    let half = BAY_M / 2.0;
    terraces(model, TERRACES.len());
    model.write("FURLONG", vec3(0.0, 13.2, -19.62), vec2(8.0, 0.85), WHITE.glowing());
    model.block([-half, 11.9, -25.4], [half, 13.2, -19.8], CONCRETE);
    model.block([-half, 12.6, -19.9], [half, 13.8, -19.7], NAVY);
    model.block([-half, -6.0, -DEPTH_M], [half, 11.9, -23.8], CONCRETE);
    model.block([-half, 11.9, -DEPTH_M], [half, 22.5, -25.4], CONCRETE);
    let glass = if light.lamps_on { hex(0xffe2a0).glowing() } else { hex(0x5fa8dc) };
    for pane in 0..8 {
        let x = (pane as f32 - 3.5) * 3.0;
        for (y, z, height) in [(10.0, -23.7, 2.8), (19.6, -25.3, 3.2)] {
            model.panel(vec3(x, y, z), vec2(2.7, height), glass.times(0.9 + 0.05 * (pane % 3) as f32));
        }
    }
    // A vaulted canopy, hung from a mast between each bay and the next.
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
        model.leaf(&[d, c, c - Vec3::Y * 0.7, d - Vec3::Y * 0.7], hex(0xe5383b));
        if light.lamps_on && step % 2 == 1 {
            model.disc(d + vec3(0.0, -1.1, 0.1), 0.5, hex(0xfffbe6).glowing());
        }
    }
    for x in [-half, half] {
        model.rod([x, 8.0, -23.0], [x, 33.0, -24.0], 0.28, WHITE);
        model.rod([x, 30.0, -24.0], vault(0, -9.5).with_x(x), 0.09, WHITE);
    }
    model.leaf(&[vec3(half, 33.0, -24.0), vec3(half, 31.0, -24.0), vec3(half - 4.2, 31.8, -23.0)], GOLD);
}

/// The hoardings along the front fence .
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
        let (turn, waving) = (scatter.between(-1.0, 1.0), scatter.chance(0.3));
        model.skin = Skin::cheering(if scatter.chance(0.6) { 1 + scatter.below(250) as u8 } else { 0 });
        let stance = Affine3A::from_translation(vec3(across, back, -back) * BLOCK)
            * Affine3A::from_scale(Vec3::splat(size));
        model.within(stance * Affine3A::from_rotation_y(turn), |model| {
            if model.detail < Detail::Fine {
                // From afar a card will do. They face every way, so some always show.
                let card = |corners: [[f32; 2]; 4]| corners.map(|[x, y]| vec3(x, y, 0.0));
                model.polygon(
                    &card([[-0.3, -0.2], [0.3, -0.2], [0.22, 1.1], [-0.22, 1.1]]),
                    Vec3::Z,
                    clothes,
                );
                model.polygon(&card([[-0.1, 1.08], [0.1, 1.08], [0.17, 1.4], [-0.17, 1.4]]), Vec3::Z, skin);
                if model.detail == Detail::Medium {
                    model.polygon(
                        &card([[-0.19, 1.34], [0.19, 1.34], [0.1, 1.52], [-0.1, 1.52]])
                            .map(|at| at + Vec3::Z * 0.03),
                        Vec3::Z,
                        hair,
                    );
                }
                return;
            }
            let body = [
                (-0.2, 0.2, clothes),
                (0.95, 0.27, clothes),
                (1.1, 0.07, skin),
                (1.2, 0.16, skin),
                (1.36, 0.18, hair),
                (1.47, 0.13, hair),
                (1.52, 0.0, hair),
            ];
            model.tube(
                &body.map(|(y, radius, colour)| ring([0.0, y, 0.0], radius, radius.min(0.18), colour)),
                6,
            );
            if waving {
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
        });
    }
}
