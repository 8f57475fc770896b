//! The gallop, and the walk that it slows to. Angles are in degrees.

use bevy::math::FloatExt;
use furlong_analysis::gait::GALLOP_BEATS;

use super::*;
use crate::viewer::staging::ease;
use crate::viewer::views::scene::figure::rig::{GROUND, cycle, pitch, roll, wave};
use crate::viewer::views::scene::figure::{Motion, Rig};

/// How far back each joint of a leg is swung through a stride, from the moment its hoof lands.
const FORE: [[f32; 8]; 3] = [
    [-30.0, 2.0, 34.0, 44.0, 14.0, -34.0, -64.0, -56.0],
    [0.0, 0.0, 4.0, 44.0, 98.0, 112.0, 66.0, 12.0],
    [-5.0, -32.0, 10.0, 66.0, 70.0, 55.0, 32.0, 10.0],
];
const HIND: [[f32; 8]; 3] = [
    [-26.0, 2.0, 30.0, 44.0, 30.0, -2.0, -30.0, -38.0],
    [-8.0, -14.0, 4.0, 10.0, -26.0, -66.0, -62.0, -26.0],
    [-5.0, -28.0, 14.0, 66.0, 76.0, 62.0, 40.0, 12.0],
];
/// When each of [`LEGS`] lands in a walk.
const WALK_BEATS: [f32; 4] = [0.0, 0.5, 0.25, 0.75];

/// Its bones, and its muzzle.
pub fn pose(motion: &Motion) -> (Rig, Vec3) {
    let Motion { stride, spurt, fatigue, .. } = *motion;
    let galloping = ease(1.5, 7.0, motion.speed_mps);
    let reach =
        0.35 * ease(0.05, 1.2, motion.speed_mps) + 0.6 * ease(2.0, 15.0, motion.speed_mps) + 0.1 * spurt
            - 0.12 * fatigue;
    // Positive as the forehand comes down.
    let rock = galloping * wave(stride - 0.32);

    let mut rig = Rig::default();
    rig.turn(BARREL, GROUND, Vec3::ZERO, roll(motion.lean_degrees));
    rig.turn(BARREL, BARREL, MIDDLE, pitch(4.5 * rock));
    rig.turn(QUARTERS, BARREL, MIDDLE, pitch(6.0 * galloping * wave(stride - 0.15)));
    let stretch = galloping * (1.0 - 0.6 * motion.eased) * (14.0 + 10.0 * spurt - 6.0 * fatigue);
    rig.turn(NECK, BARREL, NECK_ROOT, pitch(stretch + 5.0 * rock + 1.5 * wave(motion.clock_s * 0.4)));
    rig.scale(HEAD, NECK, POLL, Vec3::splat(1.1));
    rig.turn(HEAD, HEAD, POLL, pitch(-stretch * 1.25 - 5.0 * rock));

    let mut lowest_m = f32::MAX;
    for (index, leg) in LEGS.into_iter().enumerate() {
        let phase = stride - WALK_BEATS[index].lerp(GALLOP_BEATS[index], galloping);
        let mut parent = leg.parent();
        for (joint, (pivot, keys)) in
            leg.joints().into_iter().zip(if leg.hind { HIND } else { FORE }).enumerate()
        {
            rig.turn(leg.first + joint as u8, parent, pivot, pitch(cycle(&keys, phase) * reach));
            parent = leg.first + joint as u8;
        }
        lowest_m = lowest_m.min(rig.point(parent, leg.joints()[2].with_y(0.0)).y);
    }
    let wind = ease(0.0, 14.0, motion.speed_mps);
    rig.hang(TAIL, |link| {
        let ripple = wind * (6.0 + 5.0 * link) * wave(stride - link * 0.2 + 8.0);
        pitch((30.0 - 13.0 * link).lerp(88.0 - 5.0 * link, wind) + ripple)
            * roll(4.0 * wave(motion.clock_s * 0.7 - link * 0.2 + 8.0))
    });

    // The jockey floats over the horse's rocking, drives in the finish, and stands up after the line.
    let upright = motion.eased.max(0.5 * (1.0 - galloping));
    let drive = spurt * (4.0 + 6.0 * wave(stride - 0.3));
    rig.turn(SEAT, BARREL, RIDER_KNEE, pitch(-7.0 * rock - 6.0 * spurt + 26.0 * motion.eased * galloping));
    rig.turn(
        RIDER,
        SEAT,
        RIDER_HIP,
        pitch(3.0 * rock + drive + 8.0 * spurt - 30.0 * upright - 22.0 * motion.eased * galloping),
    );
    rig.turn(RIDER_HEAD, RIDER, RIDER_SHOULDER, pitch(22.0 * upright - drive));
    rig.turn(
        WHIP_ARM,
        RIDER,
        RIDER_SHOULDER,
        pitch(-motion.triumph * (95.0 + 10.0 * wave(motion.clock_s * 1.6))),
    );

    let flight_m = -0.05 + 0.045 * wave(stride - 0.62);
    rig.shift(Vec3::Y * (-lowest_m).lerp(flight_m.max(-lowest_m - 0.03), galloping));
    let muzzle = rig.point(HEAD, MUZZLE);
    (rig, muzzle)
}
