//! The horse and its tack.

use bevy::math::{Vec2, vec2};
use furlong_formats::look::{Ears, Markings};

use super::*;
use crate::viewer::staging::colour::{Colour, INK, WHITE, hex};
use crate::viewer::views::scene::model::{Detail, Skin, ring};
use crate::viewer::widgets::coat_colours;

const LEATHER: Colour = hex(0x3a2620);

pub fn add(model: &mut Model, look: &Appearance, bib: &Bib) {
    let [coat, mane] = coat_colours(look.coat).map(Colour::from);
    let (coat, mane) = (coat.mix(hex(0xd8c0b0), 0.08), mane.mix(hex(0x807080), 0.12));
    trunk(model, coat, bib.fill);
    neck(model, coat, mane);
    let hood = if look.ears == Ears::Covers { look.main.into() } else { coat };
    head(model, coat, hood, look.markings, look.main.into());
    for leg in LEGS {
        limb(model, leg, coat, if look.markings.on_legs() { WHITE } else { coat.mix(mane, 0.7) });
    }
    for (splay_m, length_m) in [(0.0, 1.0), (0.12, 0.8), (-0.12, 0.85)] {
        let shape = [(0.0, 0.04), (0.2, 0.075), (0.45, 0.1), (0.72, 0.075), (1.0, 0.0)];
        let rings = shape.map(|(along, radius)| {
            let from_root = vec3(splay_m * along * 0.4, -length_m * along, splay_m * along * along);
            ring(TAIL.root + from_root, radius * 0.7, radius, mane).on(TAIL.skin(-from_root.y))
        });
        model.tube(&rings, 7);
    }
    if model.detail > Detail::Coarse {
        model.skin = Skin::of(BARREL);
        for sign in [1.0, -1.0] {
            let lay = |point: Vec2| {
                vec3(sign * (0.32 - (point.y + 0.07).powi(2) * 1.25), 1.33 + point.y, -0.2 - sign * point.x)
            };
            model.write_on(&bib.number, vec2(0.3, 0.24), bib.ink, lay);
        }
    }
}

fn trunk(model: &mut Model, coat: Colour, cloth: Colour) {
    let (front, middle, back) = (Skin::of(BARREL), Skin::between(BARREL, QUARTERS, 0.5), Skin::of(QUARTERS));
    // Along the spine: height, half width and half depth.
    let sections = [
        (-0.98, 1.33, 0.0, 0.0, back),
        (-0.92, 1.32, 0.17, 0.2, back),
        (-0.76, 1.31, 0.27, 0.29, back),
        (-0.56, 1.32, 0.285, 0.29, back),
        (-0.4, 1.31, 0.28, 0.27, middle),
        (-0.1, 1.26, 0.3, 0.3, front),
        (0.24, 1.24, 0.29, 0.345, front),
        (0.48, 1.26, 0.255, 0.35, front),
        (0.7, 1.25, 0.19, 0.25, front),
        (0.79, 1.24, 0.0, 0.0, front),
    ];
    let rings = sections.map(|(z, y, width, depth, skin)| ring([0.0, y, z], width, depth, coat).on(skin));
    model.painted_tube(
        &rings,
        16,
        |band, angle| if matches!(band, 4 | 5) && angle.sin() > -0.38 { cloth } else { coat },
    );
    model.skin = front;
    model.ball([0.0, 1.56, 0.08], [0.16, 0.07, 0.24], 8, LEATHER);
    model.outlined(0.0, |model| {
        model.tube(
            &[ring([0.0, 1.245, 0.16], 0.302, 0.342, WHITE), ring([0.0, 1.24, 0.24], 0.298, 0.352, WHITE)],
            16,
        );
    });
}

fn neck(model: &mut Model, coat: Colour, mane: Colour) {
    let sections = [
        (vec3(0.0, 1.3, 0.42), 0.2, 0.29, Skin::of(BARREL)),
        (vec3(0.0, 1.52, 0.68), 0.17, 0.26, Skin::between(BARREL, NECK, 0.7)),
        (vec3(0.0, 1.75, 0.9), 0.12, 0.19, Skin::of(NECK)),
        (vec3(0.0, 1.91, 1.08), 0.1, 0.14, Skin::of(NECK)),
        (POLL + vec3(0.0, -0.02, 0.06), 0.06, 0.07, Skin::of(HEAD)),
    ];
    model.strand(
        &sections.map(|(centre, width, depth, skin)| ring(centre, width, depth, coat).on(skin)),
        Vec3::X,
        12,
    );
    let tufts = model.sides(9);
    for tuft in 0..tufts {
        let along = tuft as f32 / (tufts - 1) as f32;
        let root = vec3(0.0, 1.72, 0.52).lerp(vec3(0.0, 2.05, 1.07), along);
        model.skin = Skin::between(BARREL, NECK, (0.6 + along).min(1.0));
        let sweep = vec3(0.03 * (tuft % 2) as f32 - 0.015, 0.05, -0.27);
        let shape = [(0.0, 0.03), (0.4, 0.06), (1.0, 0.0)];
        model.strand(
            &shape.map(|(out, radius)| ring(root + sweep * out, radius * 0.6, radius, mane)),
            Vec3::X,
            4,
        );
    }
}

fn head(model: &mut Model, coat: Colour, hood: Colour, markings: Markings, noseband: Colour) {
    model.skin = Skin::of(HEAD);
    let along = |share: f32| (POLL + vec3(0.0, 0.02, -0.02)).lerp(MUZZLE, share);
    let muzzle = coat.mix(INK, 0.5);
    let sections = [
        (-0.04, 0.0, 0.0, hood),
        (0.06, 0.085, 0.1, hood),
        (0.28, 0.105, 0.145, hood),
        (0.52, 0.08, 0.11, coat),
        (0.66, 0.072, 0.09, noseband),
        (0.75, 0.068, 0.084, coat),
        (0.84, 0.066, 0.078, muzzle),
        (0.96, 0.056, 0.064, muzzle),
        (1.0, 0.0, 0.0, muzzle),
    ];
    // The jaw deepens below a straight face.
    let down = vec3(0.0, -0.76, -0.65);
    let rings = sections.map(|(share, width, depth, colour)| {
        ring(along(share) + down * (depth - 0.07_f32).max(0.0), width, depth, colour)
    });
    model.strand(&rings, Vec3::X, 10);
    for sign in [1.0, -1.0] {
        let ear = [(0.0, 0.028), (0.07, 0.034), (0.17, 0.0)];
        model.tube(
            &ear.map(|(up, radius)| {
                ring(POLL + vec3(sign * (0.055 + up * 0.2), 0.04 + up, -up * 0.25), radius, radius, hood)
            }),
            5,
        );
        if model.detail > Detail::Coarse {
            model.outlined(0.0, |model| {
                let eye = along(0.3) + vec3(sign * 0.083, 0.0, 0.0) + down * 0.012;
                model.ball(eye, [0.02, 0.024, 0.028], 8, INK);
                model.ball(eye + vec3(sign * 0.015, 0.009, 0.008), [0.007; 3], 4, WHITE.glowing());
                let bit = ring(along(0.8) + vec3(sign * 0.075, -0.03, -0.03), 0.008, 0.012, LEATHER)
                    .on(Skin::of(HEAD));
                let hand = ring([sign * 0.1, 1.8, 0.68], 0.008, 0.012, LEATHER).on(Skin::of(RIDER));
                let slack = ring([sign * 0.14, 1.7, 0.98], 0.008, 0.012, LEATHER).on(Skin::of(NECK));
                model.strand(&[bit, slack, hand], Vec3::X, 4);
            });
        }
    }
    if markings.on_face() {
        let end = if markings == Markings::Star { 0.4 } else { 0.64 };
        let stripe = [(0.14, 0.0), (0.28, 0.04), (end - 0.07, 0.024), (end, 0.01)];
        let rings =
            stripe.map(|(share, width)| ring(along(share) - down * 0.066, width, width.min(0.012), WHITE));
        model.outlined(0.0, |model| model.strand(&rings, Vec3::X, 4));
    }
}

fn limb(model: &mut Model, leg: Leg, coat: Colour, sock: Colour) {
    let [upper, cannon, hoof] = [0, 1, 2].map(|bone| leg.first + bone);
    let [_, knee, fetlock] = leg.joints();
    let top: &[_] = match leg.hind {
        true => &[
            (1.5, -0.64, 0.03, 0.1),
            (1.25, -0.62, 0.135, 0.27),
            (0.98, -0.6, 0.105, 0.19),
            (0.78, -0.71, 0.06, 0.095),
        ],
        false => &[
            (1.42, 0.48, 0.03, 0.08),
            (1.15, 0.52, 0.11, 0.18),
            (0.92, 0.49, 0.075, 0.105),
            (0.66, 0.5, 0.048, 0.058),
        ],
    };
    let shares = [0.1, 0.55, 1.0, 1.0];
    let mut rings: Vec<_> = (top.iter().zip(shares))
        .map(|(&(y, z, width, depth), share)| {
            ring(leg.at(y, z), width, depth, coat).on(Skin::between(leg.parent(), upper, share))
        })
        .collect();
    let horn = hex(0x4a4048);
    rings.extend([
        ring(knee, 0.052, 0.066, coat).on(Skin::between(upper, cannon, 0.5)),
        ring(knee.lerp(fetlock, 0.25), 0.036, 0.042, sock).on(Skin::of(cannon)),
        ring(knee.lerp(fetlock, 0.82), 0.033, 0.038, sock).on(Skin::of(cannon)),
        ring(fetlock, 0.045, 0.054, sock).on(Skin::between(cannon, hoof, 0.5)),
        ring(fetlock + vec3(0.0, -0.1, 0.03), 0.044, 0.048, horn).on(Skin::of(hoof)),
        ring(fetlock + vec3(0.0, -0.175, 0.055), 0.06, 0.07, horn).on(Skin::of(hoof)),
        ring(fetlock + vec3(0.0, -0.18, 0.055), 0.0, 0.0, horn).on(Skin::of(hoof)),
    ]);
    model.tube(&rings, 9);
}
