//! Chooses and frames the shots of the broadcast.
//!
//! Cuts fall at distances along the course, and what follows a cut depends only on the course and on
//! the race up to it. So the cut list needs no history, and is the same live as in a replay.
//!
//! Every camera is outside the runners or head-on to them, so they cross the picture one way all race,
//! as they do on the position strip.

use bevy::math::FloatExt;
use furlong_engine::States;

use super::Shot;
use super::framing::{Graphics, frame, safe};
use super::group::{Company, Group, progress_m};
use crate::viewer::stage::{Part, Stage};
use crate::viewer::staging::{BodySize, ease};

const BREAK_M: f32 = 16.0;
const RUN_IN_M: f32 = 60.0;
/// About six seconds.
const SHOT_M: f32 = 125.0;
/// The shot of the line runs on with her for this long.
const PAST_LINE_S: f32 = 1.2;
/// A camera keeps this close to the rails, clear of the poles inside and of the stand and masts outside.
const BEYOND_RAILS_M: [f32; 2] = [0.0, 4.0];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Angle {
    /// The venue, the line-up and loading.
    Ceremony,
    Gate,
    /// Tracking alongside.
    RailSide,
    /// Low, ahead and to one side.
    Quarter,
    HeadOn,
    Crane,
    Aerial,
    /// From behind the field, looking up it to the leader.
    Rear,
    Duel,
    /// Head-on from the inner rail, against the crowd.
    Stretch,
    Line,
    /// Pulling up.
    Salute,
    Replay,
}

/// Where an angle puts its camera, for runners of a girl's size.
struct Stance {
    /// How far from the first runner others are still kept in frame.
    reach_m: f32,
    /// From the front of the group or, if negative, its back.
    ahead_m: f32,
    /// From the group's outer edge.
    aside_m: f32,
    height_m: f32,
}

impl Angle {
    fn stance(self) -> Stance {
        let (reach_m, ahead_m, aside_m, height_m) = match self {
            Self::Ceremony | Self::Gate => (40.0, 0.0, 3.0, 1.5),
            Self::RailSide => (4.5, 2.2, 7.0, 1.35),
            Self::Quarter => (6.0, 6.0, 3.0, 1.05),
            Self::HeadOn => (12.0, 13.0, 2.2, 1.9),
            Self::Crane => (12.0, 8.0, 7.0, 3.3),
            Self::Aerial => (45.0, 17.0, 9.0, 6.5),
            Self::Rear => (30.0, -4.0, 3.2, 2.3),
            Self::Duel => (2.5, 3.6, 3.4, 0.8),
            Self::Stretch => (5.0, 8.0, 0.0, 1.5),
            Self::Line => (4.0, 1.2, 8.0, 2.0),
            Self::Salute => (0.0, 4.6, 1.6, 1.15),
            Self::Replay => (1.5, 1.0, 6.0, 1.7),
        };
        Stance { reach_m, ahead_m, aside_m, height_m }
    }
}

/// The angle on air at a moment of the programme, and how far through its shot it is, from 0 to 1.
pub fn on_air(stage: &Stage, followed: Option<usize>, programme_s: f32) -> (Angle, f32) {
    let (track, time_s) = match stage.programme().part(programme_s) {
        (Part::Race, _) => (stage.track(), programme_s),
        (Part::Replay, through) => return (Angle::Replay, through),
        (_, through) => return (Angle::Ceremony, through),
    };
    let progress_m = progress_m(stage, followed, time_s);
    let last_cut_m = track.distance_m() - RUN_IN_M;
    if progress_m < BREAK_M {
        return (Angle::Gate, progress_m / BREAK_M);
    }
    if progress_m >= last_cut_m {
        let since_s =
            stage.time_at_distance(followed, track.distance_m()).map_or(0.0, |finish_s| time_s - finish_s);
        return match since_s - PAST_LINE_S {
            ..0.0 => (Angle::Line, ((progress_m - last_cut_m) / RUN_IN_M).min(1.0)),
            since_s => (Angle::Salute, ease(0.0, 7.0, since_s)),
        };
    }
    let shots = ((last_cut_m - BREAK_M) / SHOT_M).round();
    let length_m = (last_cut_m - BREAK_M) / shots;
    let along = (progress_m - BREAK_M) / length_m;
    let cut_m = BREAK_M + along.floor() * length_m;
    let to_come = (shots - 1.0 - along.floor()) as usize;
    let in_bend = track.place(cut_m + length_m / 2.0, 0.0).curvature.abs() > 0.002;
    let at_cut_s = stage.time_at_distance(followed, cut_m).unwrap_or(time_s);
    let subject = &stage.frames_at(at_cut_s)[followed.unwrap_or_else(|| stage.leader_at(at_cut_s))];
    // Close and wide angles take turns, so no angle follows itself.
    let angle = match to_come % 8 {
        0 | 2 | 4 | 6 if subject.states.intersects(States::DUEL | States::SPOT_STRUGGLE) => Angle::Duel,
        2 | 6 if !in_bend => Angle::RailSide,
        0 | 2 | 4 | 6 => Angle::Quarter,
        1 if to_come == 1 && !in_bend => Angle::Stretch,
        3 => Angle::Aerial,
        7 => Angle::Rear,
        _ if in_bend => Angle::HeadOn,
        _ => Angle::Crane,
    };
    (angle, along.fract())
}

pub fn shot(stage: &Stage, followed: Option<usize>, programme_s: f32, rect: egui::Rect) -> Shot {
    let (angle, through) = on_air(stage, followed, programme_s);
    let time_s = stage.programme().race_time(programme_s);
    let to_go_m = stage.track().distance_m() - progress_m(stage, followed, time_s);
    // The last shot before the line begins up to half a shot earlier than this.
    let is_finishing = to_go_m < RUN_IN_M + SHOT_M * (1.0 - through) + SHOT_M / 2.0 && angle != Angle::Gate;
    let (subject, company, graphics) = match angle {
        Angle::Salute => {
            (Some(followed.unwrap_or_else(|| stage.leader_at(time_s))), Company::Nobody, Graphics::Board)
        }
        Angle::Replay => (None, Company::Rivals, Graphics::Racing),
        _ if is_finishing => (followed, Company::Placed, Graphics::Finishing),
        _ => (followed, Company::Rivals, Graphics::Racing),
    };
    // A narrow picture holds fewer runners, not smaller ones.
    let narrow = if angle == Angle::Gate { 1.0 } else { (rect.aspect_ratio() / 1.6).clamp(0.4, 1.0) };
    let size = BodySize::of(stage.timeline().rules).scale();
    let reach_m = angle.stance().reach_m * size * narrow * if subject.is_some() { 0.6 } else { 1.0 };
    let mut group = Group::with(stage, subject, reach_m, company, time_s);
    if angle == Angle::Gate {
        group.height_m += 0.9 * (1.0 - through);
    }

    let (ahead_m, lane_m) = camera_place(stage, angle, through, &group, narrow);
    // Outside the rails it rises, to see over them and the hedge.
    let beyond_m = (lane_m - stage.track_width_m()).max(0.0);
    // A followed runner may be deep in the pack, so the camera looks over the others' heads.
    let in_traffic = subject.is_some_and(|runner| match angle {
        Angle::Gate => false,
        // Those who beat her pull up between her and the camera.
        Angle::Salute => stage.frames_at(time_s)[runner].place > 1,
        _ => true,
    });
    let height_m = angle.stance().height_m.max(if in_traffic { 2.7 } else { 0.0 }) * size;
    let ground = stage.track().place(ahead_m, lane_m).position;
    let floor_m = ground.y.max(stage.track().place(group.anchor_m, 0.0).position.y);
    let eye = ground.with_y(floor_m + height_m.max(0.9 + 0.42 * beyond_m));
    let shot = frame(eye, &group.corners(stage), safe(graphics, rect), rect);
    // The aerial is there to show where they are, so it never closes in.
    Shot { spread: shot.spread.max(if angle == Angle::Aerial { 0.33 } else { 0.0 }), ..shot }
}

/// The camera's distance along the course, and its lane.
fn camera_place(stage: &Stage, angle: Angle, through: f32, group: &Group, narrow: f32) -> (f32, f32) {
    let Stance { ahead_m, aside_m, .. } = angle.stance();
    let size = BodySize::of(stage.timeline().rules).scale();
    let ([back_m, front_m], [inner_m, outer_m]) = (group.distances_m, group.lanes_m);
    // It stands back from a wide or long group, where it would otherwise need a fisheye.
    let (across_m, long_m) = (outer_m - inner_m, (front_m - back_m - 5.0 * size * narrow).max(0.0));
    let drifting_m = ahead_m * size * 1.15.lerp(0.85, through);
    let wanted_m = outer_m + aside_m * size;
    let (distance_m, lane_m) = match angle {
        Angle::Gate => (6.0 * size + group.anchor_m * 0.9 + 0.35 * across_m, wanted_m),
        Angle::Rear => (back_m + drifting_m - 0.35 * across_m, wanted_m),
        Angle::Stretch => (front_m + drifting_m + 1.6 * across_m, inner_m),
        // It swings round in front of her, until the stand is behind her.
        Angle::Salute => (front_m + drifting_m, wanted_m.lerp(group.lane_m(), through)),
        Angle::Line | Angle::Replay => (front_m + drifting_m + 0.2 * long_m / narrow.powi(2), wanted_m),
        _ => (front_m + drifting_m + 0.35 * across_m + 0.2 * long_m / narrow, wanted_m),
    };
    let kept_m = lane_m.clamp(-BEYOND_RAILS_M[0], stage.track_width_m() + BEYOND_RAILS_M[1]);
    // What it cannot have to the side, it takes in front.
    (distance_m + (lane_m - kept_m).max(0.0).copysign(ahead_m), kept_m)
}
