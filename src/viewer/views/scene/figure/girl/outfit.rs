//! Her body and what she races in.

use std::f32::consts::TAU;

use bevy::math::{Vec2, vec2};
use furlong_formats::look::Outfit;

use super::*;
use crate::viewer::staging::colour::{GOLD, INK, WHITE};
use crate::viewer::views::scene::model::{Detail, Knot, Ring, Skin, ring};

#[derive(Clone, Copy, PartialEq)]
enum Sleeves {
    Long,
    Puffed,
    Gloves,
}

pub fn add(model: &mut Model, paints: &Paints, look: &Appearance, number: &Bib) {
    let Paints { main, trim, skin, .. } = *paints;
    let dark = INK.mix(trim, 0.12).mix(hex(0x4a4560), 0.4);
    // Either her sleeves or her skirt is in her main colour, so that it is the one seen most.
    let (sleeves, cloth, stockings, boots, tie) = match look.outfit {
        Outfit::Blazer => (Sleeves::Long, Some([main, trim]), dark, trim, GOLD),
        Outfit::Tailcoat => (Sleeves::Long, Some([trim, main]), WHITE, dark, hex(0xe5383b)),
        Outfit::Frock => (Sleeves::Puffed, Some([main, trim]), WHITE, main, trim),
        Outfit::Stage => (Sleeves::Gloves, Some([main, trim]), dark, WHITE, GOLD),
        Outfit::Sailor => (Sleeves::Puffed, Some([main, WHITE]), skin, dark, hex(0xe5383b)),
        Outfit::Track => (Sleeves::Long, None, skin, trim, trim),
    };
    let shorts = if cloth.is_some() { dark } else { main.times(0.8) };
    let coat_tails = matches!(look.outfit, Outfit::Tailcoat | Outfit::Stage);
    torso(model, paints, shorts);
    if model.detail > Detail::Coarse {
        bib(model, number);
        model.skin = Skin::of(CHEST);
        bow(model, vec3(0.0, 1.205, 0.07), 0.05, tie);
    }
    if let Some([cloth, hem]) = cloth {
        skirt(model, cloth, hem);
    }
    for side in SIDES {
        arm(model, side, paints, sleeves);
        leg(model, side, paints, [shorts, stockings, boots]);
        if coat_tails {
            let shape = [
                (0.0, 0.05, 0.045),
                (0.14, 0.085, 0.08),
                (0.3, 0.105, 0.085),
                (0.36, 0.115, 0.075),
                (0.48, 0.15, 0.0),
            ];
            let rings = shape.map(|(below_m, x, width)| {
                let colour = if below_m == 0.3 { GOLD } else { paints.main };
                ring(CAPE.root + vec3(side.sign * x, -below_m, -below_m * 0.2), width, width * 0.15, colour)
                    .on(CAPE.skin(below_m))
            });
            model.tube(&rings, 6);
        }
    }
}

/// Leaves out, at lower detail, the rings that only round a shape off.
fn limb(model: &mut Model, rings: &[Ring], fine_sides: usize) {
    let changes = |index: usize| {
        index == 0 || index + 1 == rings.len() || rings[index].colour != rings[index - 1].colour
    };
    let keep = |&index: &usize| model.detail > Detail::Coarse || index % 2 == 0 || changes(index);
    let kept: Vec<_> = (0..rings.len()).filter(keep).map(|index| rings[index]).collect();
    model.tube(&kept, fine_sides);
}

fn torso(model: &mut Model, paints: &Paints, shorts: Colour) {
    let (hips, waist, chest) = (Skin::of(HIPS), Skin::between(HIPS, CHEST, 0.5), Skin::of(CHEST));
    let rings = [
        ring([0.0, 0.79, 0.0], 0.0, 0.0, shorts).on(hips),
        ring([0.0, 0.85, -0.005], 0.122, 0.082, shorts).on(hips),
        ring([0.0, 0.955, 0.0], 0.099, 0.075, paints.trim).on(hips),
        ring([0.0, 0.995, 0.0], 0.091, 0.069, paints.main).on(waist),
        ring([0.0, 1.06, 0.004], 0.102, 0.078, paints.main).on(chest),
        ring([0.0, 1.125, 0.008], 0.116, 0.09, paints.main).on(chest),
        ring([0.0, 1.19, -0.003], 0.118, 0.068, paints.trim).on(chest),
        ring([0.0, 1.235, -0.005], 0.048, 0.045, WHITE).on(chest),
        ring([0.0, 1.258, -0.005], 0.035, 0.035, paints.shaded_skin()).on(chest),
        ring([0.0, 1.32, 0.0], 0.03, 0.03, paints.skin).on(Skin::of(HEAD)),
    ];
    limb(model, &rings, 14);
}

/// Her number, on her chest and on her back.
fn bib(model: &mut Model, bib: &Bib) {
    model.skin = Skin::of(CHEST);
    for (facing, depth_m) in [(1.0, 0.103), (-1.0, 0.088)] {
        let lay = move |point: Vec2, coat: f32| {
            let depth_m = depth_m + coat * 0.002 - point.x * point.x * 3.6;
            vec3(point.x * facing, 1.098 + point.y, depth_m * facing)
        };
        let edge = if bib.fill.is_light() { INK.mix(bib.fill, 0.4) } else { WHITE };
        for (coat, half, colour) in [(0.0, vec2(0.088, 0.078), edge), (1.0, vec2(0.081, 0.071), bib.fill)] {
            let path = [-1.0, -0.5, 0.0, 0.5, 1.0].map(|x| vec2(x * half.x, 0.0));
            model.stroke(&path, |_| half.y, colour, |point| lay(point, coat));
        }
        model.write_on(&bib.number, vec2(0.135, 0.115), bib.ink, |point| lay(point, 3.0));
    }
}

fn skirt(model: &mut Model, cloth: Colour, hem: Colour) {
    let columns = model.sides(24) / 2 * 2;
    let pleat = if model.detail == Detail::Coarse { 0.0 } else { 0.07 };
    // From the lining, out to the frill, and up to the waist: height, radius and how freely it moves.
    let rows = [
        (0.86, 0.1, 0.2),
        (0.705, 0.215, 1.0),
        (0.73, 0.208, 0.92),
        (0.76, 0.198, 0.82),
        (0.87, 0.155, 0.35),
        (0.965, 0.1, 0.0),
    ];
    let knots: Vec<_> = (rows.iter())
        .flat_map(|&(y, radius, freedom)| {
            (0..columns).map(move |column| {
                let (x, z) = (column as f32 * TAU / columns as f32).sin_cos();
                let radius = radius * (1.0 + pleat * freedom * (column % 2) as f32);
                // The front rides on her thighs, and the back flies in the wind.
                let lift = (freedom * 2.2).min(1.0) * (0.25 + z).min(1.0);
                let skin = match z > -0.1 {
                    true if x.abs() < 0.01 => Skin::between(HIPS, LAP, lift * 0.85),
                    true => Skin::between(HIPS, SIDES[usize::from(x < 0.0)].lap, lift),
                    false => Skin::between(HIPS, SKIRT, freedom * -z),
                };
                Knot { position: vec3(x * radius, y, z * radius * 0.85), skin }
            })
        })
        .collect();
    model.sheet(&knots, columns, |row, column| match row {
        0 => cloth.times(0.6),
        1 => WHITE,
        2 => hem,
        _ => cloth.times(if column % 2 == 0 { 1.0 } else { 0.93 }),
    });
}

fn arm(model: &mut Model, side: Side, paints: &Paints, sleeves: Sleeves) {
    let (upper, fore) = (Skin::of(side.upper_arm), Skin::of(side.forearm));
    let skin = paints.skin;
    let main = paints.main;
    let ([shoulder, middle, lower, hand], puff) = match sleeves {
        Sleeves::Long => ([main, main, main, skin], 0.044),
        Sleeves::Puffed => ([WHITE, skin, skin, WHITE], 0.058),
        Sleeves::Gloves => ([skin, skin, paints.trim, paints.trim], 0.037),
    };
    let cuff = if sleeves == Sleeves::Long { paints.trim } else { main };
    let rings = [
        (1.21, 0.0, shoulder, upper),
        (1.195, puff * 0.75, shoulder, upper),
        (1.155, puff, shoulder, upper),
        (1.095, 0.034, middle, upper),
        (1.0, 0.03, middle, upper),
        (ELBOW_M, 0.033, lower, Skin::between(side.upper_arm, side.forearm, 0.5)),
        (0.935, 0.031, lower, fore),
        (0.835, 0.026, cuff, fore),
        (0.8, 0.036, hand, fore),
        (0.797, 0.02, hand, fore),
        (0.765, 0.034, hand, fore),
        (0.735, 0.029, hand, fore),
        (0.722, 0.0, hand, fore),
    ];
    limb(
        model,
        &rings.map(|(y, radius, colour, skin)| ring(side.arm(y), radius, radius, colour).on(skin)),
        8,
    );
}

fn leg(model: &mut Model, side: Side, paints: &Paints, [shorts, stockings, boots]: [Colour; 3]) {
    let (thigh, shin) = (Skin::of(side.thigh), Skin::of(side.shin));
    let rings = [
        (0.88, 0.055, shorts, Skin::between(HIPS, side.thigh, 0.5)),
        (0.8, 0.069, shorts, thigh),
        (0.71, 0.066, paints.skin, thigh),
        (0.62, 0.059, stockings, thigh),
        (0.53, 0.048, stockings, thigh),
        (KNEE_M, 0.05, stockings, Skin::between(side.thigh, side.shin, 0.5)),
        (0.43, 0.044, stockings, shin),
        (0.345, 0.048, GOLD, shin),
        (0.335, 0.056, boots, shin),
        (0.2, 0.039, boots, shin),
        (0.11, 0.033, boots, shin),
        (0.05, 0.036, boots, Skin::of(side.foot)),
    ];
    limb(
        model,
        &rings.map(|(y, radius, colour, skin)| ring(side.leg(y), radius, radius * 1.06, colour).on(skin)),
        10,
    );
    model.skin = Skin::of(side.foot);
    let shoe = [
        (-0.055, 0.045, 0.0_f32),
        (-0.035, 0.048, 0.042),
        (0.03, 0.048, 0.048),
        (0.105, 0.032, 0.032),
        (0.148, 0.022, 0.0),
    ];
    let rings =
        shoe.map(|(z, y, height)| ring(side.leg(y) + Vec3::Z * z, height.min(0.036) * 1.15, height, boots));
    model.painted_tube(&rings, 8, |_, angle| if angle.sin() < -0.6 { shorts } else { boots });
}
