//! Chooses and frames the shots of the broadcast.
//!
//! Cuts fall at distances along the course, and what follows a cut depends only on the course and on
//! the race up to it. So the cut list needs no history, and is the same live as in a replay.

use bevy::math::{FloatExt, Vec2, Vec3, vec2};
use furlong_engine::States;

use super::group::{Group, progress_m};
use super::{Lens, Shot};
use crate::viewer::stage::Stage;
use crate::viewer::staging::ease;

const BREAK_M: f32 = 16.0;
const RUN_IN_M: f32 = 45.0;
/// About six seconds.
const SHOT_M: f32 = 125.0;
const HOLD_ON_LINE_S: f32 = 1.6;
/// The part of the picture that the runners may fill, from -1 to 1 with y up. The rest is for
/// name tags, the sky and the broadcast graphics.
const SAFE: [Vec2; 2] = [vec2(-0.84, -0.66), vec2(0.84, 0.46)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Angle {
    Gate,
    /// Tracking alongside.
    RailSide,
    /// Low, ahead and to one side.
    Quarter,
    HeadOn,
    /// From a crane over the infield.
    Crane,
    Aerial,
    /// From behind the field, looking up it to the leader.
    Rear,
    Duel,
    /// From the inside, against the crowd.
    Stretch,
    Line,
    /// Pulling up.
    Salute,
}

/// Where an angle puts its camera, for runners of a girl's size.
struct Setup {
    /// How far from the first runner others are still kept in frame.
    reach_m: f32,
    /// From the front of the group or, if negative, its back.
    ahead_m: f32,
    /// From the group's outer edge or, if negative, its inner one.
    aside_m: f32,
    height_m: f32,
}

impl Angle {
    fn setup(self) -> Setup {
        let (reach_m, ahead_m, aside_m, height_m) = match self {
            Self::Gate => (40.0, 0.0, 3.0, 1.5),
            Self::RailSide => (4.5, 2.2, 7.0, 1.35),
            Self::Quarter => (6.0, 6.0, 3.0, 1.05),
            Self::HeadOn => (12.0, 13.0, 2.2, 1.9),
            Self::Crane => (12.0, 9.0, -5.0, 3.3),
            Self::Aerial => (45.0, 17.0, 9.0, 6.5),
            Self::Rear => (30.0, -4.0, 3.2, 2.3),
            Self::Duel => (2.5, 3.6, 3.4, 0.8),
            Self::Stretch => (4.5, 5.5, -3.2, 1.5),
            Self::Line => (4.0, 1.0, 9.0, 2.0),
            Self::Salute => (0.0, 4.6, 1.6, 1.15),
        };
        Setup { reach_m, ahead_m, aside_m, height_m }
    }
}

/// The angle on air, and how far through its shot it is, from 0 to 1.
pub fn on_air(stage: &Stage, followed: Option<usize>, time_s: f32) -> (Angle, f32) {
    let track = stage.track();
    let (progress_m, last_cut_m) = (progress_m(stage, followed, time_s), track.distance_m() - RUN_IN_M);
    if progress_m < BREAK_M {
        return (Angle::Gate, progress_m / BREAK_M);
    }
    if progress_m >= last_cut_m {
        let since_s =
            stage.time_at_distance(followed, track.distance_m()).map_or(0.0, |finish_s| time_s - finish_s);
        return match since_s - HOLD_ON_LINE_S {
            ..0.0 => (Angle::Line, ((progress_m - last_cut_m) / RUN_IN_M).min(1.0)),
            since_s => (Angle::Salute, ease(0.0, 9.0, since_s)),
        };
    }
    let shots = ((last_cut_m - BREAK_M) / SHOT_M).round();
    let (length_m, along) =
        ((last_cut_m - BREAK_M) / shots, (progress_m - BREAK_M) / (last_cut_m - BREAK_M) * shots);
    let (cut_m, to_come) = (BREAK_M + along.floor() * length_m, (shots - 1.0 - along.floor()) as usize);
    let in_bend = track.place(cut_m + length_m / 2.0, 0.0).curvature.abs() > 0.002;
    let at_cut_s = stage.time_at_distance(followed, cut_m).unwrap_or(time_s);
    let subject = &stage.frames_at(at_cut_s)[followed.unwrap_or_else(|| stage.leader_at(at_cut_s))];
    let duelling = subject.states.intersects(States::DUEL | States::SPOT_STRUGGLE);
    // Close and wide angles take turns, so no angle follows itself.
    let angle = match (to_come % 2 == 1, to_come / 2 % 2 == 0) {
        _ if to_come == 0 => Angle::Stretch,
        (true, _) if duelling => Angle::Duel,
        (true, true) => Angle::Quarter,
        (true, false) if in_bend => Angle::Quarter,
        (true, false) => Angle::RailSide,
        (false, _) if to_come % 8 == 4 => Angle::Aerial,
        (false, _) if to_come % 8 == 0 => Angle::Rear,
        (false, _) if in_bend || to_come == 2 => Angle::HeadOn,
        (false, _) => Angle::Crane,
    };
    (angle, along.fract())
}

pub fn shot(stage: &Stage, followed: Option<usize>, time_s: f32, rect: egui::Rect) -> Shot {
    let track = stage.track();
    let (angle, through) = on_air(stage, followed, time_s);
    let Setup { reach_m, ahead_m, aside_m, height_m } = angle.setup();
    let subject = if angle == Angle::Salute {
        Some(followed.unwrap_or_else(|| stage.leader_at(time_s)))
    } else {
        followed
    };
    let size = crate::viewer::staging::BodySize::of(stage.timeline().rules).height_m / 1.72;
    // A narrow picture holds fewer runners, not smaller ones.
    let narrow = (rect.aspect_ratio() / 1.6).clamp(0.4, 1.0);
    let reach_m = if angle == Angle::Gate { reach_m } else { reach_m * size * narrow };
    let mut group =
        Group::around(stage, subject, reach_m * if subject.is_some() { 0.6 } else { 1.0 }, time_s);

    // Each camera drifts a little through its shot.
    let mut ahead_m =
        group.distances_m[usize::from(ahead_m >= 0.0)] + ahead_m * size * 1.15.lerp(0.85, through);
    match angle {
        Angle::Gate => {
            ahead_m = 6.0 * size + group.anchor_m * 0.9;
            group.height_m += 0.9 * (1.0 - through);
        }
        Angle::Line => {
            // The camera runs in with the leaders, and stops on the line to see the rest home.
            let past_m = group.anchor_m - track.distance_m();
            let overrun_m = if past_m > 0.0 { past_m - 2.5 * (past_m / 2.5).tanh() } else { 0.0 };
            group.distances_m =
                [group.distances_m[0] - overrun_m, group.distances_m[1] - overrun_m + 1.5 * through];
            group.distances_m[0] = group.distances_m[0].min(track.distance_m() - 1.5);
            group.height_m += 1.7 * through * through;
            ahead_m -= overrun_m + size * through;
        }
        _ => {}
    }
    // It stands back from a wide group, where it would otherwise need a fisheye.
    let across_m = group.lanes_m[1] - group.lanes_m[0];
    let lane_m = group.lanes_m[usize::from(aside_m > 0.0)] + aside_m * size;
    ahead_m += match angle {
        Angle::Line => 0.0,
        Angle::Rear => -0.35,
        _ => 0.35,
    } * across_m;
    // Outside the rails it rises, to see over them and the hedge.
    let beyond_m = (-lane_m).max(lane_m - stage.track_width_m()).clamp(0.0, 5.0);
    // A followed runner may be deep in the pack, so the camera looks over the others' heads.
    let in_traffic = followed.is_some() && !matches!(angle, Angle::Gate | Angle::Salute);
    let height_m = if in_traffic { height_m.max(2.7) } else { height_m };
    let ground = track.place(ahead_m, lane_m).position;
    let floor_m = ground.y.max(track.place(group.anchor_m, 0.0).position.y);
    let shot = frame(
        ground.with_y(floor_m + (height_m * size).max(0.9 + 0.42 * beyond_m)),
        &group.corners(stage),
        rect,
    );
    // The aerial is there to show where they are, so it never closes in.
    Shot { spread: shot.spread.max(if angle == Angle::Aerial { 0.33 } else { 0.0 }), ..shot }
}

/// Aims and zooms a camera so that all the points are in the safe part of the picture.
fn frame(eye: Vec3, points: &[Vec3], rect: egui::Rect) -> Shot {
    let middle = points.iter().sum::<Vec3>() / points.len() as f32;
    let mut shot = Shot { eye, target: middle, up: Vec3::Y, spread: 1.0 };
    let shape = vec2(rect.aspect_ratio(), 1.0);
    // Turning the camera changes the perspective, so the aim is refined.
    for _ in 0..3 {
        let lens = Lens::new(shot, rect);
        let slopes = points.iter().map(|&point| lens.relative(point)).map(|at| at.truncate() / at.z.max(0.5));
        let (low, high) =
            slopes.fold((Vec2::MAX, Vec2::MIN), |(low, high), slope| (low.min(slope), high.max(slope)));
        shot.spread = ((high - low) / ((SAFE[1] - SAFE[0]) * shape)).max_element();
        // Any height to spare goes mostly to the scenery, not the grass.
        let [least, most] = [high - SAFE[1] * shape * shot.spread, low - SAFE[0] * shape * shot.spread];
        let turn = least + (most - least) * vec2(0.5, 0.75);
        shot.target =
            eye + (lens.forward + lens.right * turn.x + lens.up * turn.y).normalize() * eye.distance(middle);
    }
    shot
}
