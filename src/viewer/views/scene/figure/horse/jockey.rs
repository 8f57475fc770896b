//! The jockey, modelled in the crouch.

use furlong_formats::look::Silks;

use super::*;
use crate::viewer::staging::colour::{Colour, INK, WHITE, hex};
use crate::viewer::views::scene::model::{Detail, Skin, ring};

pub fn add(model: &mut Model, look: &Appearance, cap: Colour) {
    let (main, trim) = (Colour::from(look.main), Colour::from(look.trim));
    let skin = look.skin.into();
    let boots = INK.mix(WHITE, 0.1);
    model.skin = Skin::of(RIDER);
    let back =
        [(-0.3, 0.0), (-0.18, 0.11), (0.1, 0.135), (0.4, 0.13), (0.68, 0.145), (1.0, 0.15), (1.2, 0.0)];
    let rings = back.map(|(along, radius)| {
        ring(RIDER_HIP.lerp(RIDER_SHOULDER, along), radius * 1.15, radius * 0.85, main)
    });
    model.painted_tube(&rings, 12, |band, angle| match look.silks {
        _ if band < 2 => WHITE,
        Silks::Hoop if band == 3 => trim,
        Silks::Stripe if angle.cos().abs() < 0.5 => trim,
        Silks::Halves if angle.cos() < 0.0 => trim,
        _ => main,
    });
    for sign in [1.0, -1.0] {
        let out = Vec3::X * sign;
        let leg = [
            ring(RIDER_HIP + out * 0.08, 0.085, 0.095, WHITE).on(Skin::of(SEAT)),
            ring(RIDER_KNEE + out * 0.21 + vec3(0.0, 0.04, -0.05), 0.06, 0.065, WHITE).on(Skin::of(SEAT)),
            ring(RIDER_KNEE + out * 0.23, 0.055, 0.06, WHITE).on(Skin::of(BARREL)),
            ring(out * 0.26 + vec3(0.0, 1.59, 0.27), 0.05, 0.055, boots).on(Skin::of(BARREL)),
            ring(out * 0.32 + vec3(0.0, 1.4, 0.12), 0.036, 0.042, boots).on(Skin::of(BARREL)),
            ring(out * 0.33 + vec3(0.0, 1.36, 0.17), 0.036, 0.036, boots).on(Skin::of(BARREL)),
            ring(out * 0.33 + vec3(0.0, 1.35, 0.3), 0.0, 0.0, boots).on(Skin::of(BARREL)),
        ];
        model.strand(&leg, Vec3::X, 7);
        model.skin = Skin::of(if sign < 0.0 { WHIP_ARM } else { RIDER });
        let sleeve = if look.silks == Silks::Sleeves { trim } else { main };
        let hand = out * 0.1 + vec3(0.0, 1.8, 0.68);
        let arm = [
            ring(RIDER_SHOULDER + out * 0.12, 0.06, 0.06, sleeve),
            ring(out * 0.22 + vec3(0.0, 1.85, 0.44), 0.048, 0.048, sleeve),
            ring(hand - Vec3::Z * 0.05, 0.034, 0.034, skin),
            ring(hand, 0.04, 0.04, skin),
            ring(hand + Vec3::Z * 0.04, 0.0, 0.0, skin),
        ];
        model.strand(&arm, Vec3::X, 7);
    }
    model.skin = Skin::of(RIDER_HEAD);
    let head = RIDER_SHOULDER + vec3(0.0, 0.11, 0.15);
    model.ball(head, [0.095, 0.11, 0.1], 10, skin);
    model.ball(head + vec3(0.0, 0.055, -0.012), [0.115, 0.095, 0.125], 12, cap);
    if model.detail > Detail::Coarse {
        model.ball(head + vec3(0.0, 0.05, 0.11), [0.08, 0.012, 0.075], 8, cap);
        model.outlined(0.0, |model| {
            model.ball(head + vec3(0.0, 0.0, 0.055), [0.088, 0.028, 0.058], 8, hex(0x2c3a58))
        });
    }
}
