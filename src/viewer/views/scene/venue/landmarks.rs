//! The one thing that each venue is known by. They are larger than life, to be seen across the infield.

use bevy::math::{Affine3A, Vec2, Vec3, vec3};
use furlong_track::scenery::{Landmark, Scenery};

use super::pieces::STEEL;
use crate::viewer::staging::colour::{Colour, GOLD, WHITE, hex};
use crate::viewer::staging::daylight::{Light, paint_colour};
use crate::viewer::views::scene::model::{Detail, Model};

const STONE: Colour = hex(0xcfc6b8);
const SLATE: Colour = hex(0x3f4a60);
const RED: Colour = hex(0xe04a3f);

pub fn add(model: &mut Model, scenery: Scenery, light: &Light) {
    let paint = paint_colour(scenery.paint);
    let window = if light.lamps_on { hex(0xffe2a0).glowing() } else { hex(0x6f9cc8) };
    match scenery.landmark {
        Landmark::BigWheel => big_wheel(model),
        Landmark::SnowPeak => {
            let (rock, snow) = (hex(0x3a5a9c), WHITE.glowing());
            let outline = [
                (-10.0, 820.0, rock),
                (90.0, 440.0, rock),
                (190.0, 215.0, snow),
                (300.0, 50.0, snow),
                (296.0, 0.0, snow),
            ];
            model.turned(&outline, 20);
        }
        Landmark::Tower => tower(model, paint, window),
        Landmark::Pagoda => pagoda(model),
        Landmark::Castle => castle(model, paint, window),
        Landmark::Windmill => windmill(model, paint),
        Landmark::Lighthouse => {
            let bands = [
                (-4.0, 24.0, SLATE),
                (8.0, 9.0, WHITE),
                (20.0, 8.0, RED),
                (32.0, 7.0, WHITE),
                (44.0, 6.0, RED),
                (55.0, 5.2, SLATE),
            ];
            model.turned(&bands, 12);
            let lamp = hex(0xffefb0).glowing();
            model.turned(
                &[
                    (55.0, 8.0, SLATE),
                    (57.0, 8.0, SLATE),
                    (57.1, 4.4, lamp),
                    (64.0, 4.4, RED),
                    (64.1, 6.0, RED),
                    (71.0, 0.0, RED),
                ],
                12,
            );
        }
        Landmark::Bridge => bridge(model, paint),
        Landmark::Cranes => [-75.0, 0.0, 80.0].into_iter().for_each(|x| crane(model, x)),
        Landmark::Chimneys => chimneys(model),
        Landmark::Nothing => model.block([0.0; 3], [1.0; 3], STONE),
    }
}

fn big_wheel(model: &mut Model) {
    const CARS: usize = 16;
    model.detail = Detail::Medium;
    let hub = Vec3::Y * 36.0;
    let rim: Vec<_> = Model::oval(hub.truncate(), Vec2::splat(29.0), CARS).map(|at| at.extend(0.0)).collect();
    for (car, &at) in rim.iter().enumerate() {
        model.rod(hub, at, 0.22, WHITE);
        model.rod(at, rim[(car + 1) % CARS], 0.45, WHITE);
        let colour = hex([0xff6b6b, 0xffd23f, 0x4fc3f7, 0x7bdc8a][car % 4]).glowing();
        model.ball(at - Vec3::Y * 1.6, [2.1; 3], 10, colour);
    }
    for x in [-14.0, 14.0] {
        model.rod(hub, [x, -2.0, 0.0], 0.8, WHITE);
    }
}

fn tower(model: &mut Model, paint: Colour, window: Colour) {
    model.detail = Detail::Medium;
    let levels = [(-2.0, 21.0), (20.0, 13.0), (40.0, 8.0), (62.0, 4.6), (84.0, 2.6), (104.0, 1.2)];
    for (level, pair) in levels.windows(2).enumerate() {
        let corners = |(y, half): (f32, f32)| {
            [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(|(x, z)| vec3(x * half, y, z * half))
        };
        let low = corners(pair[0]);
        let high = corners(pair[1]);
        let colour = [paint, WHITE][level % 2];
        for corner in 0..4 {
            model.rod(low[corner], high[corner], 1.2, colour);
            model.rod(low[corner], high[(corner + 1) % 4], 0.55, colour);
            model.rod(high[corner], low[(corner + 1) % 4], 0.55, colour);
        }
    }
    model.block([-11.0, 39.0, -11.0], [11.0, 48.0, 11.0], WHITE);
    model.block([-11.3, 42.0, -11.3], [11.3, 45.5, 11.3], window);
    model.block([-4.0, 83.0, -4.0], [4.0, 88.0, 4.0], window);
    model.rod([0.0, 104.0, 0.0], [0.0, 126.0, 0.0], 0.7, paint);
}

/// Four slopes from a square of eaves up to a smaller square.
fn hipped_roof(model: &mut Model, [eaves_y, top_y]: [f32; 2], [eaves_m, top_m]: [f32; 2], colour: Colour) {
    for out in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
        let corner = |side: f32, half_m: f32, y: f32| ((out + Vec3::Y.cross(out) * side) * half_m).with_y(y);
        let slope = [
            corner(-1.0, eaves_m, eaves_y),
            corner(1.0, eaves_m, eaves_y),
            corner(1.0, top_m, top_y),
            corner(-1.0, top_m, top_y),
        ];
        model.leaf(&slope, colour);
    }
}

fn pagoda(model: &mut Model) {
    model.block([-16.0, -3.0, -16.0], [16.0, 8.0, 16.0], STONE);
    for storey in 0..5 {
        let y = 8.0 + storey as f32 * 11.5;
        let half_m = 10.0 - storey as f32 * 1.1;
        model.block([-half_m, y, -half_m], [half_m, y + 8.0, half_m], RED);
        hipped_roof(
            model,
            [y + 6.5, y + 11.6],
            [half_m + 8.5, if storey == 4 { 0.5 } else { half_m - 1.5 }],
            SLATE,
        );
    }
    model.turned(&[(65.0, 1.5, GOLD), (82.0, 0.0, GOLD)], 6);
}

fn castle(model: &mut Model, paint: Colour, window: Colour) {
    model.block([-42.0, -3.0, -12.0], [42.0, 26.0, 12.0], STONE);
    model.block([-15.0, 26.0, -10.0], [15.0, 48.0, 10.0], STONE);
    for merlon in -5..=5 {
        let x = merlon as f32 * 7.0;
        model.block([x - 2.0, 26.0, 10.0], [x + 2.0, 29.5, 12.0], STONE);
    }
    for (x, top_m, radius_m) in [(-44.0, 38.0, 8.0), (44.0, 42.0, 8.0), (-15.0, 62.0, 6.0), (16.0, 54.0, 5.5)]
    {
        model.within(Affine3A::from_translation(vec3(x, 0.0, 7.0)), |model| {
            model.turned(
                &[
                    (-3.0, radius_m, STONE),
                    (top_m, radius_m, paint),
                    (top_m + 0.1, radius_m + 2.0, paint),
                    (top_m + 17.0, 0.0, paint),
                ],
                10,
            );
            model.panel(vec3(0.0, top_m - 7.0, radius_m + 0.3), Vec2::new(2.4, 5.0), window);
        });
    }
}

fn windmill(model: &mut Model, paint: Colour) {
    model.turned(
        &[
            (-3.0, 13.0, WHITE),
            (40.0, 7.5, paint),
            (40.1, 9.0, paint),
            (47.0, 6.5, paint),
            (51.0, 0.0, paint),
        ],
        10,
    );
    let hub = vec3(0.0, 43.0, 12.0);
    for sail in 0..4 {
        let out = Vec2::from_angle(0.6 + sail as f32 * std::f32::consts::FRAC_PI_2);
        let (out, across) = (out.extend(0.0), out.perp().extend(0.0) * 7.5);
        model.rod(hub, hub + out * 33.0, 0.7, hex(0x6b4a36));
        model.leaf(
            &[hub + out * 7.0, hub + out * 33.0, hub + out * 33.0 + across, hub + out * 7.0 + across],
            hex(0xf5ead2),
        );
    }
}

fn bridge(model: &mut Model, paint: Colour) {
    model.detail = Detail::Medium;
    model.block([-230.0, 21.0, -6.0], [230.0, 25.0, 6.0], WHITE);
    for x in [-90.0, 90.0] {
        model.block([x - 2.5, -5.0, -7.0], [x + 2.5, 88.0, 7.0], paint);
        for stay in [-4.0, -3.0, -2.0, -1.0, 1.0, 2.0, 3.0, 4.0_f32] {
            model.rod([x, 58.0 + 7.0 * stay.abs(), 0.0], [x + 22.0 * stay, 25.0, 0.0], 0.55, WHITE);
        }
        model.block([x * 2.4 - 3.0, -5.0, -5.0], [x * 2.4 + 3.0, 21.0, 5.0], STONE);
    }
}

fn crane(model: &mut Model, x: f32) {
    model.detail = Detail::Medium;
    let at = |out: f32, y: f32| vec3(x + out, y, 0.0);
    for (from, to, radius_m, colour) in [
        (at(-11.0, -4.0), at(-11.0, 42.0), 1.6, RED),
        (at(11.0, -4.0), at(11.0, 42.0), 1.6, RED),
        (at(-11.0, 16.0), at(11.0, 40.0), 0.9, RED),
        (at(-27.0, 42.0), at(11.0, 42.0), 2.0, WHITE),
        (at(11.0, 42.0), at(44.0, 76.0), 1.8, WHITE),
        (at(11.0, 42.0), at(4.0, 68.0), 1.1, RED),
        (at(4.0, 68.0), at(-26.0, 43.0), 0.5, RED),
        (at(4.0, 68.0), at(36.0, 68.0), 0.5, RED),
    ] {
        model.rod(from, to, radius_m, colour);
    }
    model.block(at(-24.0, 43.0) - Vec3::Z * 4.0, at(-10.0, 50.0) + Vec3::Z * 4.0, RED);
}

fn chimneys(model: &mut Model) {
    model.block([-70.0, -3.0, -14.0], [60.0, 20.0, 14.0], STEEL);
    model.block([-20.0, 20.0, -12.0], [25.0, 33.0, 12.0], STEEL.times(0.85));
    for (x, top_m) in [(-48.0, 78.0), (-28.0, 92.0), (42.0, 70.0)] {
        model.within(Affine3A::from_translation(Vec3::X * x), |model| {
            let bands = (0..=7)
                .map(|band| (top_m * band as f32 / 7.0, 5.0 - 0.3 * band as f32, [RED, WHITE][band % 2]));
            model.turned(&bands.collect::<Vec<_>>(), 8);
            for puff in [1.0, 2.0, 3.0] {
                model.ball(
                    [puff * puff * 2.6, top_m + puff * 5.5, 0.0],
                    [2.5 + puff * 2.0, 2.0 + puff * 1.2, 4.0],
                    8,
                    WHITE,
                );
            }
        });
    }
}
