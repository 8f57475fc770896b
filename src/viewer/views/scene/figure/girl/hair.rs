//! Her hair, ears and tail.

use bevy::math::{Affine3A, Quat, Vec2};
use furlong_formats::look::{Accessory, Ears, HairStyle};

use super::*;
use crate::viewer::staging::colour::{GOLD, WHITE};
use crate::viewer::views::scene::model::{Detail, Knot, Skin, ring};

/// The half sizes of the ball on which her hair lies.
const CROWN: Vec3 = vec3(0.152, 0.16, 0.154);

/// The point of the crown at a bearing from her nose and a height above her ears, both in degrees.
fn on_crown(bearing: f32, height: f32) -> Vec3 {
    SKULL
        + Vec3::Y * 0.008
        + Quat::from_rotation_y(bearing.to_radians())
            * Quat::from_rotation_x(-height.to_radians())
            * Vec3::Z
            * CROWN
}

fn sheen(hair: Colour) -> Colour {
    hair.mix(hex(0xfff4ea), 0.3)
}

pub fn add(model: &mut Model, paints: &Paints, look: &Appearance) {
    use HairStyle::*;
    let cut = look.hair_style;
    let hair = paints.hair;
    ornament(model, paints, if look.ears == Ears::RightRibbon { 1.0 } else { -1.0 }, look.accessory);
    model.skin = Skin::of(HEAD);
    cap(model, hair);
    let forelock = if look.markings.on_face() { WHITE } else { hair };
    fringe(model, hair, forelock, [-8.0, 0.0, 8.0][cut as usize % 3]);
    for side in SIDES {
        let drop_m = if matches!(cut, Long | Ponytail) { 0.22 } else { 0.15 };
        hanging_lock(model, side.sign * 77.0, drop_m, 0.026, -0.02, hair);
        ear(model, side, paints, look.ears);
    }
    let (drop_m, flick_m) = match cut {
        Bob => (0.17, -0.025),
        Spiky => (0.13, 0.06),
        _ => (0.125, -0.04),
    };
    let nape: &[f32] = if model.detail >= Detail::Fine {
        &[98.0, 125.0, 152.0, 180.0, -152.0, -125.0, -98.0]
    } else {
        &[105.0, 152.0, -152.0, -105.0]
    };
    for &bearing in nape {
        hanging_lock(model, bearing, drop_m, 0.35 / nape.len() as f32, flick_m, hair);
    }
    lengths(model, paints, cut);
    if matches!(cut, Spiky | Bunches) && model.detail > Detail::Coarse {
        let path = [(0.15, 0.05, 0.008), (0.21, 0.06, 0.012), (0.245, 0.025, 0.011), (0.235, -0.035, 0.0)];
        let rings = path.map(|(y, z, radius)| ring(SKULL + vec3(0.0, y, z), radius, radius * 0.7, hair));
        model.outlined(0.6, |model| model.strand(&rings, Vec3::X, 4));
    }
    tress(model, TAIL, vec3(0.0, 0.0, 0.0), 0.72, [0.056, 0.078], 0.0, hair);
    if model.detail > Detail::Coarse {
        tress(model, TAIL, vec3(0.0, 0.0, -0.012), 0.56, [0.034, 0.045], 0.085, hair);
        tress(model, TAIL, vec3(0.0, 0.0, 0.012), 0.6, [0.034, 0.045], -0.075, hair);
    }
}

/// What hangs or is tied behind her head.
fn lengths(model: &mut Model, paints: &Paints, cut: HairStyle) {
    use HairStyle::*;
    let hair = paints.hair;
    match cut {
        Long => {
            for (x, z, length_m) in [
                (0.0, -0.035, 0.68),
                (0.07, -0.015, 0.62),
                (-0.07, -0.015, 0.62),
                (0.115, 0.035, 0.54),
                (-0.115, 0.035, 0.54),
            ] {
                tress(model, LOOSE_HAIR, vec3(x, 0.04, z), length_m, [0.06, 0.048], x * 1.3, hair);
            }
        }
        Ponytail => tied(model, PONYTAIL, 0.6, 0.062, paints),
        Bunches => SIDES.into_iter().for_each(|side| tied(model, side.bunch, 0.62, 0.056, paints)),
        Plait => plait(model, paints),
        Buns => {
            for side in SIDES {
                model.ball(
                    on_crown(side.sign * 112.0, 18.0) + Vec3::X * side.sign * 0.022,
                    [0.06; 3],
                    10,
                    hair,
                );
                tress(model, side.bunch, vec3(0.0, -0.04, 0.0), 0.3, [0.02, 0.006], 0.0, paints.main);
            }
        }
        Bob | Spiky => {}
    }
}

fn ornament(model: &mut Model, paints: &Paints, sign: f32, choice: Accessory) {
    if model.detail == Detail::Coarse {
        return;
    }
    let stuck_at = |bearing: f32, height: f32| {
        let spot = on_crown(sign * bearing, height);
        Affine3A::from_rotation_translation(
            Quat::from_rotation_arc(Vec3::Y, (spot - SKULL).normalize()),
            spot,
        )
    };
    model.skin = Skin::of(HEAD);
    model.outlined(0.6, |model| match choice {
        Accessory::Band => {
            let arc = (-4..=4).map(|step| {
                let (x, y) = (step as f32 * 0.37).sin_cos();
                ring(SKULL + vec3(x, y * 0.87, y * 0.5) * CROWN * 1.07, 0.017, 0.009, paints.trim)
            });
            model.strand(&arc.collect::<Vec<_>>(), vec3(0.0, -0.5, 0.87), 4);
        }
        Accessory::Hat => model.within(stuck_at(12.0, 66.0), |model| {
            let (main, trim) = (paints.main, paints.trim);
            let hat = [
                (0.0, 0.0, main),
                (0.006, 0.066, main),
                (0.016, 0.04, trim),
                (0.036, 0.042, main),
                (0.078, 0.048, main),
                (0.08, 0.0, main),
            ];
            model.tube(&hat.map(|(y, radius, colour)| ring([0.0, y, 0.0], radius, radius, colour)), 10);
        }),
        Accessory::Flower => model.within(stuck_at(58.0, 26.0), |model| {
            for petal in Model::oval(Vec2::ZERO, Vec2::splat(0.026), 5) {
                model.ball([petal.x, 0.014, petal.y], [0.019, 0.008, 0.019], 6, WHITE);
            }
            model.ball([0.0, 0.02, 0.0], [0.013; 3], 6, GOLD);
        }),
        Accessory::Clips => [16.0, 26.0].into_iter().for_each(|height| {
            model.within(stuck_at(48.0, height), |model| {
                model.ball([0.0, 0.012, 0.0], [0.03, 0.007, 0.009], 6, paints.main)
            });
        }),
        Accessory::Crown => model.within(stuck_at(0.0, 72.0), |model| {
            model.tube(
                &[(0.0, 0.036), (0.035, 0.046)].map(|(y, radius)| ring([0.0, y, 0.0], radius, radius, GOLD)),
                10,
            );
            for at in Model::oval(Vec2::ZERO, Vec2::splat(0.038), 5) {
                let point = [(0.025, 0.017), (0.078, 0.0)];
                model.tube(&point.map(|(y, radius)| ring([at.x, y, at.y], radius, radius, GOLD)), 4);
            }
        }),
        Accessory::Nothing => {}
    });
}

/// Covers her scalp, from the nape at the back to the hairline in front.
fn cap(model: &mut Model, hair: Colour) {
    let columns = model.sides(20);
    let rows: &[f32] = if model.detail == Detail::Coarse {
        &[-45.0, 0.0, 45.0, 90.0]
    } else {
        &[-48.0, -20.0, 5.0, 28.0, 37.0, 62.0, 90.0]
    };
    let knots: Vec<_> = (rows.iter().enumerate())
        .flat_map(|(row, &height)| {
            (0..columns).map(move |column| {
                let bearing = column as f32 * 360.0 / columns as f32;
                let hairline = if (70.0..=290.0).contains(&bearing) { -90.0 } else { 26.0 };
                // The band of sheen has a ragged edge.
                let ragged =
                    if matches!(row, 3 | 4) && column % 2 == 0 && rows.len() > 4 { -3.5 } else { 0.0 };
                Knot { position: on_crown(bearing, (height + ragged).max(hairline)), skin: Skin::of(HEAD) }
            })
        })
        .collect();
    model.sheet(&knots, columns, |row, _| if row == 3 { sheen(hair) } else { hair });
}

fn fringe(model: &mut Model, hair: Colour, forelock: Colour, parting: f32) {
    let locks = [
        (0.0, -13.0, 0.03),
        (24.0, -1.0, 0.036),
        (-24.0, -1.0, 0.036),
        (52.0, -3.0, 0.036),
        (-52.0, -3.0, 0.036),
    ];
    for (bearing, tip, width) in locks {
        let colour = if bearing == 0.0 { forelock } else { hair };
        let proud = if bearing == 0.0 { 1.03 } else { 1.0 };
        let path = [(66.0, 0.3, 0.0), (38.0, 1.0, 0.0), (29.0, 1.1, 0.1), (13.0, 0.9, 0.4), (tip, 0.0, 1.0)];
        let rings = path.map(|(height, fullness, sweep)| {
            let centre =
                SKULL + (on_crown(bearing + parting * sweep, height) - SKULL) * (proud - 0.04 * sweep);
            ring(
                centre,
                width * fullness,
                0.011 * fullness,
                if height == 38.0 { sheen(colour) } else { colour },
            )
        });
        let across = Quat::from_rotation_y(f32::to_radians(bearing)) * Vec3::X;
        model.outlined(0.6, |model| model.strand(&rings, across, 4));
    }
}

/// A lock that follows the crown, then falls; its tip curls out by `flick_m`, or in.
fn hanging_lock(model: &mut Model, bearing: f32, drop_m: f32, width_m: f32, flick_m: f32, hair: Colour) {
    let turn = Quat::from_rotation_y(bearing.to_radians());
    let level = on_crown(bearing, 0.0);
    let outward = turn * Vec3::Z;
    let rings = [
        ring(on_crown(bearing, 30.0) - outward * 0.008, width_m * 0.6, 0.004, hair),
        ring(level, width_m, 0.016, hair),
        ring(level - Vec3::Y * drop_m * 0.55 + outward * (flick_m * 0.2 - 0.002), width_m * 0.9, 0.018, hair),
        ring(level - Vec3::Y * drop_m + outward * flick_m, 0.0, 0.0, hair),
    ];
    model.outlined(0.8, |model| model.strand(&rings, turn * Vec3::X, if width_m > 0.04 { 6 } else { 4 }));
}

/// A length of hair that swells, then comes to a point `splay_m` to one side.
fn tress(
    model: &mut Model,
    chain: Chain,
    offset: Vec3,
    length_m: f32,
    radii: [f32; 2],
    splay_m: f32,
    hair: Colour,
) {
    let shape: &[(f32, f32)] = match model.detail {
        Detail::Fine | Detail::Finest => {
            &[(0.0, 0.3), (0.1, 0.68), (0.25, 0.95), (0.42, 1.0), (0.6, 0.86), (0.8, 0.52), (1.0, 0.0)]
        }
        _ => &[(0.0, 0.35), (0.25, 0.95), (0.62, 0.85), (1.0, 0.0)],
    };
    let rings: Vec<_> = (shape.iter())
        .map(|&(along, fullness)| {
            let from_root = offset + vec3(splay_m * along * along, -length_m * along, 0.0);
            ring(chain.root + from_root, radii[0] * fullness, radii[1] * fullness, hair)
                .on(chain.skin(0.02 - from_root.y))
        })
        .collect();
    model.tube(&rings, 8);
}

fn tied(model: &mut Model, chain: Chain, length_m: f32, radius_m: f32, paints: &Paints) {
    model.ball(chain.root, [0.036; 3], 8, paints.main);
    tress(model, chain, Vec3::ZERO, length_m, [radius_m, radius_m * 1.1], chain.root.x * 0.3, paints.hair);
    if model.detail > Detail::Coarse {
        let splay_m = if chain.root.x < 0.0 { -0.11 } else { 0.11 };
        tress(model, chain, Vec3::Z * -0.015, length_m * 0.7, [radius_m * 0.6; 2], splay_m, paints.hair);
    }
}

fn plait(model: &mut Model, paints: &Paints) {
    let rings: Vec<_> = (0..=11)
        .map(|step| {
            let below_m = step as f32 * 0.052;
            let radius = if step == 11 { 0.0 } else { [0.052, 0.032][step % 2] - below_m * 0.025 };
            let colour = if step == 8 { paints.main } else { paints.hair };
            ring(LOOSE_HAIR.root + vec3(0.0, -below_m, -0.04), radius, radius, colour)
                .on(LOOSE_HAIR.skin(below_m))
        })
        .collect();
    model.tube(&rings, 8);
}

fn ear(model: &mut Model, side: Side, paints: &Paints, ears: Ears) {
    let fur = if ears == Ears::Covers { paints.main } else { paints.hair };
    let tilt = Quat::from_rotation_z(side.sign * -0.3) * Quat::from_rotation_y(side.sign * 0.45);
    model.skin = Skin::of(side.ear);
    model.within(Affine3A::from_rotation_translation(tilt, SKULL + side.ear_root()), |model| {
        let shape = [(-0.02, 0.024), (0.045, 0.036), (0.105, 0.033), (0.16, 0.017), (0.195, 0.0)];
        model.tube(&shape.map(|(y, width)| ring([0.0, y, 0.0], width, width * 0.6, fur)), 8);
        if model.detail > Detail::Coarse {
            let hollow =
                [[0.0, 0.03], [0.018, 0.06], [0.014, 0.11], [0.0, 0.155], [-0.014, 0.11], [-0.018, 0.06]];
            model.polygon(
                &hollow.map(|[x, y]| vec3(x, y, 0.028 - y * 0.06)),
                Vec3::Z,
                fur.mix(hex(0xffc4c4), 0.65),
            );
        }
        if ears == if side.sign > 0.0 { Ears::LeftRibbon } else { Ears::RightRibbon } {
            bow(model, vec3(side.sign * 0.02, 0.02, 0.035), 0.052, paints.main);
        }
    });
    model.skin = Skin::of(HEAD);
}
