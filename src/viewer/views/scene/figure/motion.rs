//! What a runner's body is doing, read from the timeline.

use bevy::math::{Affine3A, Mat3, Vec3};
use furlong_analysis::gait;
use furlong_engine::{States, Timeline};
use furlong_track::Track;

use crate::viewer::stage::Pose;
use crate::viewer::staging::{ease, lean_rad};

/// A posture takes this long to come and go.
const SETTLING_S: f32 = 0.8;
const SAMPLES: usize = 4;

/// Shares are from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct Motion {
    /// The race clock, offset for each runner so that nobody blinks in step.
    pub clock_s: f32,
    /// Strides taken.
    pub stride: f32,
    pub speed_mps: f32,
    /// How far she is set for the start.
    pub crouch: f32,
    pub spurt: f32,
    pub fatigue: f32,
    /// How far she has eased up after the line.
    pub eased: f32,
    /// How far the winner's hand is in the air.
    pub triumph: f32,
    /// To her right.
    pub lean_degrees: f32,
    /// Where she stands and which way she faces.
    pub world_from_model: Affine3A,
}

impl Motion {
    pub fn of(timeline: &Timeline, track: &Track, runner: usize, pose: &Pose, time_s: f32) -> Self {
        let tick_s = timeline.tick_length.to_num::<f32>();
        let frame_at = |tick: f32| &timeline.at(tick.max(0.0) as u32)[runner];
        let lately = |state: States| {
            let now = time_s / tick_s;
            let window = (SETTLING_S / tick_s).round();
            // Each tick counts for as much of it as lies in the window, so the share moves smoothly.
            let ticks = (0..=window as u32).map(|back| now.floor() - back as f32);
            let held = ticks.filter(|&tick| tick >= 0.0 && frame_at(tick).states.intersects(state));
            ease(0.0, window, held.map(|tick| (tick + 1.0).min(now) - tick.max(now - window)).sum())
        };
        let eased = pose.past_line_s.map_or(0.0, |since_s| ease(0.2, 2.5, since_s));
        let hp_share =
            pose.frame.hp.to_num::<f32>() / timeline.starters[runner].max_hp.to_num::<f32>().max(1.0);

        // She steers by where she has been, which is steadier than one tick's change of lane.
        // These are her true lanes, or one who is drawn off hers would run crabwise.
        let earlier = |back: usize| Pose::of(timeline, track, runner, (time_s - 0.12 * back as f32).max(0.0));
        let lane_m = earlier(0).lane_m;
        let drift_mps = (1..=SAMPLES).map(|back| lane_m - earlier(back).lane_m).sum::<f32>() / 1.2;
        let place = pose.placement;
        let forward = (place.forward
            + place.outward * (drift_mps / pose.speed_mps.max(8.0)).clamp(-0.2, 0.2))
        .normalize();
        let left = Vec3::Y.cross(forward).normalize();
        Self {
            lean_degrees: lean_rad(pose).to_degrees() * place.outward.dot(left),
            clock_s: time_s + gait::stagger(timeline, runner) * 9.0,
            stride: gait::strides(timeline, runner, time_s, pose.distance_m),
            speed_mps: pose.speed_mps,
            crouch: ease(9.0, 0.0, pose.distance_m) * ease(-0.9, -0.3, time_s),
            spurt: lately(States::SPURT | States::DUEL | States::RUSHED) * (1.0 - eased),
            fatigue: lately(States::OUT_OF_HP).max(0.4 * ease(0.12, 0.0, hp_share)),
            eased,
            triumph: pose
                .past_line_s
                .filter(|_| pose.frame.place == 1)
                .map_or(0.0, |since_s| ease(0.9, 1.7, since_s)),
            world_from_model: Affine3A::from_mat3_translation(
                Mat3::from_cols(left, forward.cross(left), forward),
                place.position,
            ),
        }
    }
}
