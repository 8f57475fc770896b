//! The runners that a shot is about.

use bevy::math::{Vec2, Vec3, Vec4, vec2};
use furlong_engine::Frame;

use crate::viewer::stage::Stage;
use crate::viewer::staging::{BodySize, ease, lane_m};

/// A camera settles on a change over this long. It only ever looks back, as a live broadcast must.
const STEADYING_S: f32 = 1.6;

const GHOST_REACH_M: f32 = 12.0;
/// A followed runner's nearest rival is kept in frame from this far off.
pub const RIVAL_REACH_M: f32 = 20.0;
/// At the finish, so are the first three.
const PLACED_REACH_M: f32 = 8.0;

/// Who is in a shot with its subject, beyond those within its reach.
#[derive(Clone, Copy, PartialEq)]
pub enum Company {
    Nobody,
    /// Whoever may be about to lead, or a followed runner's nearest rival.
    Rivals,
    /// Those, and the first three.
    Placed,
}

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
        let company = if reach_m > 0.0 { Company::Rivals } else { Company::Nobody };
        Self::with(stage, followed, reach_m, company, time_s)
    }

    pub fn with(stage: &Stage, followed: Option<usize>, reach_m: f32, company: Company, time_s: f32) -> Self {
        let timeline = stage.timeline();
        // The frames do not show runners pulling up, so the group keeps the shape that it had at the line.
        let finish_s = stage.time_at_distance(followed, stage.track().distance_m());
        let now = time_s.min(finish_s.unwrap_or(f32::MAX)) / stage.time_of(1);
        let window = STEADYING_S / stage.time_of(1);
        let (mut sum, mut weights) = (Vec4::ZERO, 0.0);
        for tick in (0..=window as u32).map(|back| now.floor() - back as f32) {
            let bounds = bounds_at(stage, followed, reach_m, company, tick.max(0.0) as u32);
            let age = (now - tick) / window;
            let weight = (age * (1.0 - age).max(0.0).powi(2)).max(1e-9);
            sum += bounds * weight;
            weights += weight;
        }
        let [behind_m, ahead_m, inner_m, outer_m] = (sum / weights).to_array();
        let anchor_m = progress_m(stage, followed, time_s);
        let body = BodySize::of(timeline.rules);
        Self {
            anchor_m,
            distances_m: [anchor_m - behind_m - body.length_m, anchor_m + ahead_m],
            lanes_m: [-inner_m - body.width_m, outer_m + body.width_m],
            height_m: body.height_m,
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

/// From the subject: how far the group reaches behind and ahead. Then its least lane negated, and its greatest.
fn bounds_at(stage: &Stage, followed: Option<usize>, reach_m: f32, company: Company, tick: u32) -> Vec4 {
    let frames = stage.timeline().at(tick);
    let subject = followed.unwrap_or_else(|| stage.leader_at(stage.time_of(tick)));
    let own_m = lane_m(frames[subject].lane);
    let alone = Vec4::new(0.0, 0.0, -own_m, own_m);
    if company == Company::Nobody {
        return alone;
    }
    let offset = |frame: &Frame| {
        vec2((frame.distance - frames[subject].distance).to_num(), lane_m(frame.lane) - own_m)
    };
    let others = frames.iter().enumerate().filter(|(runner, _)| *runner != subject).map(|(_, frame)| frame);
    let nearest_m = others.clone().map(|frame| offset(frame).length()).fold(f32::MAX, f32::min);
    // Someone drifting out of reach lets go of the frame gradually.
    let within = |reach_m: f32, apart_m: f32| ease(reach_m * 1.8, reach_m * 0.8, apart_m);
    let held = others.map(|frame| {
        let offset = offset(frame);
        let apart_m = offset.length();
        let as_rival = match followed {
            // She is in frame before she leads, however wide she comes.
            None => ease(4.0, 1.5, -offset.x),
            Some(_) => ease(2.5, 1.2, apart_m - nearest_m) * ease(1.5, 1.05, apart_m / RIVAL_REACH_M),
        };
        let is_placed = company == Company::Placed && frame.place <= 3;
        let as_placed = if is_placed { ease(1.6, 1.1, offset.x.abs() / PLACED_REACH_M) } else { 0.0 };
        offset * within(reach_m, offset.x.hypot(offset.y * 0.8)).max(as_rival).max(as_placed)
    });
    // Her ghost is what a what-if is watched for, so it is held from further off.
    let ghost =
        followed.zip(stage.ghost()).and_then(|(runner, ghost)| ghost.at(tick).get(runner)).map(offset);
    let ghost = ghost.map(|offset| offset * within(reach_m.max(GHOST_REACH_M), offset.length()));
    held.chain(ghost).fold(alone, |bounds, Vec2 { x: ahead_m, y: wider_m }| {
        bounds.max(Vec4::new(-ahead_m, ahead_m, -own_m - wider_m, own_m + wider_m))
    })
}
