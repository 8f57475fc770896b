//! The runners that a shot is about.

use bevy::math::{Vec3, Vec4};
use furlong_engine::units::COURSE_WIDTH;

use crate::viewer::stage::Stage;
use crate::viewer::staging::{BodySize, ease};

/// A camera settles on a change over this long. It only ever looks back, as a live broadcast must.
const STEADYING_S: f32 = 1.6;

const GHOST_REACH_M: f32 = 12.0;

/// A box on the track round one runner and those near her.
#[derive(Clone, Copy, Debug)]
pub struct Group {
    /// Her own distance.
    pub anchor_m: f32,
    pub distances_m: [f32; 2],
    pub lanes_m: [f32; 2],
    pub height_m: f32,
}

/// How far the followed runner, or else whoever leads, has come.
pub fn progress_m(stage: &Stage, followed: Option<usize>, time_s: f32) -> f32 {
    match followed {
        Some(runner) => stage.pose(runner, time_s).distance_m,
        None => stage.poses(time_s).map(|pose| pose.distance_m).fold(0.0, f32::max),
    }
}

impl Group {
    /// The followed runner or else the leader, with everyone within about `reach_m` of her.
    pub fn around(stage: &Stage, followed: Option<usize>, reach_m: f32, time_s: f32) -> Self {
        let timeline = stage.timeline();
        // The frames do not show runners pulling up, so the group keeps the shape that it had at the line.
        let finish_s = stage.time_at_distance(followed, stage.track().distance_m());
        let now = time_s.min(finish_s.unwrap_or(f32::MAX)) / stage.time_of(1);
        let window = STEADYING_S / stage.time_of(1);
        let (mut sum, mut weights) = (Vec4::ZERO, 0.0);
        for tick in (0..=window as u32).map(|back| now.floor() - back as f32) {
            let frames = timeline.at(tick.max(0.0) as u32);
            let anchor =
                followed.map(|runner| &frames[runner]).or(frames.iter().min_by_key(|frame| frame.place));
            let Some(anchor) = anchor else { continue };
            // Behind, ahead, and the least and greatest lane, with the lower bounds negated.
            let lane_m = anchor.lane.to_num::<f32>() * COURSE_WIDTH.to_num::<f32>();
            let mut bounds = Vec4::new(0.0, 0.0, -lane_m, lane_m);
            // Her ghost is what a what-if is watched for, so it is held from further off.
            let ghost = followed
                .zip(stage.ghost())
                .and_then(|(runner, ghost)| ghost.at(tick.max(0.0) as u32).get(runner));
            let ghost = ghost.filter(|_| reach_m > 0.0).map(|frame| (frame, reach_m.max(GHOST_REACH_M)));
            for (frame, reach_m) in frames.iter().map(|frame| (frame, reach_m)).chain(ghost) {
                let ahead_m = (frame.distance - anchor.distance).to_num::<f32>();
                let wider_m = (frame.lane - anchor.lane).to_num::<f32>() * COURSE_WIDTH.to_num::<f32>();
                // Someone drifting out of reach lets go of the frame gradually.
                let hold = if reach_m > 0.0 {
                    ease(reach_m * 1.8, reach_m * 0.8, ahead_m.hypot(wider_m * 0.8))
                } else {
                    0.0
                };
                // Whoever may be about to lead is in frame before she does, however wide she comes.
                let challenging = followed.is_none() && reach_m > 0.0;
                let hold = if challenging { hold.max(ease(4.0, 1.5, -ahead_m)) } else { hold };
                let lane_m = lane_m + wider_m * hold;
                bounds = bounds.max(Vec4::new(-ahead_m * hold, ahead_m * hold, -lane_m, lane_m));
            }
            let age = (now - tick) / window;
            let weight = (age * (1.0 - age).max(0.0).powi(2)).max(1e-9);
            sum += bounds * weight;
            weights += weight;
        }
        let [behind_m, ahead_m, inner_m, outer_m] = (sum / weights).to_array();
        let (anchor_m, build) = (progress_m(stage, followed, time_s), BodySize::of(timeline.rules));
        Self {
            anchor_m,
            distances_m: [anchor_m - behind_m - build.length_m, anchor_m + ahead_m],
            lanes_m: [-inner_m - build.width_m, outer_m + build.width_m],
            height_m: build.height_m,
        }
    }

    pub fn lane_m(&self) -> f32 {
        self.lanes_m[0].midpoint(self.lanes_m[1])
    }

    pub fn distance_m(&self) -> f32 {
        self.distances_m[0].midpoint(self.distances_m[1])
    }

    /// Points that enclose it, even round a bend.
    pub fn corners(&self, stage: &Stage) -> Vec<Vec3> {
        let along = [self.distances_m[0], self.distance_m(), self.distances_m[1]];
        let feet = along
            .into_iter()
            .flat_map(|distance_m| self.lanes_m.map(|lane_m| stage.track().place(distance_m, lane_m)));
        feet.flat_map(|foot| [foot.position, foot.position + Vec3::Y * self.height_m]).collect()
    }
}
