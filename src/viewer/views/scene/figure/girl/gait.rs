//! How she stands, walks and runs. Angles are in degrees.

use bevy::math::FloatExt;

use super::face::{EYE_LINE_M, MOUTH_LINE_M};
use super::*;
use crate::viewer::staging::ease;
use crate::viewer::views::scene::figure::rig::{GROUND, cycle, pitch, roll, wave, yaw};
use crate::viewer::views::scene::figure::{Motion, Rig};

/// One leg through a stride, from the moment its foot lands: the thigh forward of upright, the bend
/// of the knee and the point of the toe.
const SPRINT: [[f32; 8]; 3] = [
    [38.0, 8.0, -36.0, -46.0, -14.0, 36.0, 68.0, 60.0],
    [36.0, 52.0, 14.0, 54.0, 114.0, 130.0, 100.0, 50.0],
    [2.0, -34.0, 22.0, 42.0, 34.0, 20.0, 8.0, 0.0],
];
const WALK: [[f32; 8]; 3] = [
    [22.0, 15.0, 2.0, -12.0, -16.0, 0.0, 20.0, 26.0],
    [4.0, 14.0, 8.0, 8.0, 32.0, 58.0, 38.0, 8.0],
    [0.0, 0.0, -5.0, -8.0, 14.0, 8.0, 0.0, 0.0],
];
/// Set in the gate: the left leg, then the right.
const SET: [[f32; 3]; 2] = [[42.0, 58.0, -16.0], [-6.0, 34.0, -14.0]];

/// Her bones, and her foremost point.
pub fn pose(motion: &Motion) -> (Rig, Vec3) {
    let Motion { stride, spurt, fatigue, triumph, .. } = *motion;
    let moving = ease(0.05, 1.2, motion.speed_mps);
    let running = ease(1.5, 9.0, motion.speed_mps).max(motion.crouch * moving);
    let set = motion.crouch * (1.0 - ease(2.0, 6.0, motion.speed_mps));
    let reach = 0.72 + 0.28 * ease(8.0, 19.0, motion.speed_mps) + 0.1 * spurt - 0.2 * fatigue;
    let winded = motion.eased * (1.0 - running) * (1.0 - triumph) * (0.3 + fatigue);
    let lean = running * (25.0 + 16.0 * spurt - 18.0 * motion.eased).lerp(13.0, fatigue)
        + 17.0 * motion.crouch
        + 16.0 * winded;
    // Positive while her left knee is forward.
    let swing = wave(stride + 0.46) * moving * (1.0 - set);
    let twist = swing * (4.0 + 8.0 * running);
    let wobble = fatigue * running * 5.0 * wave(stride * 0.5);

    let mut rig = Rig::default();
    rig.turn(HIPS, GROUND, Vec3::ZERO, roll(motion.lean_degrees));
    rig.turn(HIPS, HIPS, Vec3::Y * HIP_M, pitch(lean * 0.7) * yaw(-twist * 0.6));
    let breath = (1.0 - running) * (1.0 + 3.0 * winded) * wave(motion.clock_s * 0.8);
    rig.turn(CHEST, HIPS, WAIST, pitch(lean * 0.3 + breath) * yaw(twist * 1.7) * roll(wobble));
    let nod = -lean * 0.82 - 12.0 * fatigue * running - 8.0 * triumph + 1.5 * running * wave(stride * 2.0);
    rig.scale(HEAD, CHEST, SKULL + Vec3::Y * 0.06, Vec3::splat(1.07));
    rig.turn(HEAD, HEAD, NECK, yaw(-twist) * pitch(nod) * roll(wobble - motion.lean_degrees * 0.4));

    let (mut lowest_m, mut highest_knee) = (f32::MAX, 0.0_f32);
    for (index, side) in SIDES.into_iter().enumerate() {
        let phase = stride + 0.5 * index as f32;
        let [thigh, knee, toe] = std::array::from_fn(|joint| {
            let stepping = cycle(&WALK[joint], phase).lerp(cycle(&SPRINT[joint], phase) * reach, running);
            (stepping * moving).lerp(SET[index][joint], set)
        });
        // The skirt's flare leaves her thigh some room before it is lifted.
        let lift = (thigh + lean * 0.7 - 22.0).clamp(0.0, 70.0) + 6.0 * running;
        highest_knee = highest_knee.max(lift);
        rig.turn(side.lap, HIPS, side.leg(HIP_M), pitch(-lift));
        rig.turn(
            side.thigh,
            HIPS,
            side.leg(HIP_M),
            pitch(-thigh - lean * 0.7) * roll(side.sign * (2.0 - 4.0 * running)),
        );
        rig.turn(side.shin, side.thigh, side.leg(KNEE_M), pitch(knee));
        rig.turn(side.foot, side.shin, side.leg(ANKLE_M), pitch(toe));
        for z in [-0.04, 0.12] {
            lowest_m = lowest_m.min(rig.point(side.foot, side.leg(0.0) + Vec3::Z * z).y);
        }

        let back = swing * side.sign + set * side.sign * 0.6;
        let pump = running.max(set) * (1.0 - 0.35 * fatigue);
        arm(&mut rig, motion, side, [back, pump, lean]);
        ear(&mut rig, motion, side, running);
    }
    rig.turn(LAP, HIPS, Vec3::Y * HIP_M, pitch(-highest_knee));
    rig.turn(SKIRT, HIPS, WAIST, pitch(running * (12.0 + 7.0 * wave(stride * 2.0 + 0.1))));
    stream(&mut rig, motion);
    express(&mut rig, motion);

    // A walk keeps a foot on the ground; a run flies between steps.
    let flight_m = 0.1 - 0.175 * reach + 0.022 * wave(stride * 2.0 - 0.45);
    rig.shift(Vec3::Y * (-lowest_m).lerp(flight_m.max(-lowest_m), running * (1.0 - set)));
    let nose = rig.point(HEAD, SKULL) + Vec3::Z * 0.165;
    (rig, nose)
}

/// `back` is how far it is swung back, from -1 to 1, and `pump` how hard she drives it.
fn arm(rig: &mut Rig, motion: &Motion, side: Side, [back, pump, lean]: [f32; 3]) {
    let Motion { fatigue, triumph, .. } = *motion;
    let mut shoulder = pitch(back * (16.0 + 48.0 * pump) + 6.0 * pump - lean * 0.35)
        * roll(side.sign * (13.0 + 5.0 * pump + 8.0 * fatigue));
    let mut elbow = 12.0 + pump * (80.0 - 14.0 * back);
    if side.sign < 0.0 {
        shoulder = shoulder.slerp(roll(-136.0 + 12.0 * wave(motion.clock_s * 1.6)) * pitch(8.0), triumph);
        elbow = elbow.lerp(14.0, triumph);
    }
    rig.turn(side.upper_arm, CHEST, side.arm(SHOULDER_M), shoulder);
    rig.turn(side.forearm, side.upper_arm, side.arm(ELBOW_M), yaw(-side.sign * 16.0) * pitch(-elbow));
}

/// Ears lie back with effort, and droop when she is spent.
fn ear(rig: &mut Rig, motion: &Motion, side: Side, running: f32) {
    let Motion { stride, spurt, fatigue, .. } = *motion;
    let twitch = 5.0 * running * wave(stride * 2.0 - 0.2);
    let ear =
        pitch(twitch - 8.0 * running - 26.0 * spurt) * roll(-side.sign * 48.0 * ease(0.4, 1.0, fatigue));
    rig.turn(side.ear, HEAD, SKULL + side.ear_root(), ear);
}

/// Hair, tail and coat-tails fly out behind her, with a ripple running down them.
fn stream(rig: &mut Rig, motion: &Motion) {
    let wind = ease(0.0, 16.0, motion.speed_mps);
    let [left, right] = SIDES.map(|side| side.bunch);
    // Each with its angle at rest and in the wind, its spread sideways, and its lag.
    let chains = [
        (TAIL, 38.0, 92.0 - 35.0 * motion.fatigue, 0.0, 0.0),
        (LOOSE_HAIR, 14.0, 66.0 + 10.0 * motion.spurt, 0.0, 0.3),
        (PONYTAIL, 26.0, 84.0, 0.0, 0.3),
        (CAPE, 22.0, 62.0, 0.0, 0.55),
        (left, 6.0, 66.0, 24.0, 0.2),
        (right, 6.0, 66.0, -24.0, 0.4),
    ];
    for (chain, resting, flying, spread, lag) in chains {
        rig.hang(chain, |link| {
            let ripple = wind * (5.0 + 5.0 * link) * wave(motion.stride * 2.0 - link * 0.24 - lag + 8.0);
            let sway = (3.0 + 4.0 * link) * wave(motion.stride - link * 0.18 - lag + 8.0);
            let at_rest: f32 = resting * (1.0 - 0.45 * link);
            pitch(at_rest.lerp(flying + 3.0 * link, wind) + ripple) * roll(spread * (1.0 - 0.4 * link) + sway)
        });
    }
}

fn express(rig: &mut Rig, motion: &Motion) {
    let blinking = motion.clock_s % 3.7 > 3.6 && motion.speed_mps > 0.0;
    let shut = blinking || (motion.triumph > 0.5 && motion.clock_s % 3.7 > 2.0);
    let panting = motion.spurt.max(motion.fatigue).max(motion.eased) > 0.3;
    rig.swap_in(if shut { [EYES_SHUT, EYES_OPEN] } else { [EYES_OPEN, EYES_SHUT] }, HEAD, SKULL);
    rig.swap_in(if panting { [MOUTH_OPEN, MOUTH_SHUT] } else { [MOUTH_SHUT, MOUTH_OPEN] }, HEAD, SKULL);
    let narrowed = 1.0 - (0.12 * motion.spurt).max(0.35 * ease(0.4, 1.0, motion.fatigue));
    rig.scale(EYES_OPEN, EYES_OPEN, SKULL + Vec3::Y * EYE_LINE_M, vec3(1.0, narrowed, 1.0));
    let gape = 0.95 + 0.15 * wave(motion.clock_s * 1.3);
    rig.scale(MOUTH_OPEN, MOUTH_OPEN, SKULL + Vec3::Y * MOUTH_LINE_M, vec3(gape, 1.0, 1.0));
}
