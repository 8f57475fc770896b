//! The field as every view draws it: in its looks, and with no body inside another.

use std::sync::Mutex;

use bevy::prelude::*;
use furlong_engine::units::COURSE_WIDTH;
use furlong_engine::{MAX_RUNNERS, Rules};
use furlong_formats::look::Appearance;

use super::{BodySize, ease};
use crate::viewer::stage::{LOADING_S, Looks, Pose, Stage, Step, View};

/// The height at which a girl is modelled.
const MODELLED_CM: f32 = 160.0;
/// How far inside the first lane a runner may be moved. The rail stands further in.
const INNERMOST_M: f32 = -0.3;
/// Once she has room, she is back on her true lane in about this long.
const RETURN_S: f32 = 0.7;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<DrawnField>().add_systems(Update, refresh.after(Step::Clock).before(Step::Ui));
}

/// How far each runner is drawn outside her true lane, in metres.
type Shifts = [f32; MAX_RUNNERS];

#[derive(Resource, Default)]
pub struct DrawnField {
    generation: Option<u64>,
    /// In gate order.
    pub looks: Vec<Appearance>,
    /// By tick, as far as has been asked for. Each follows from the last, whatever order they are asked in.
    shifts: Mutex<Vec<Shifts>>,
}

fn refresh(stage: Res<Stage>, looks: Res<Looks>, mut field: ResMut<DrawnField>) {
    if field.generation != Some(stage.generation()) || looks.is_changed() {
        *field = DrawnField::new(&stage, &looks);
    }
}

/// How much larger than the model she is drawn.
pub fn stature(look: &Appearance, rules: Rules) -> f32 {
    if rules == Rules::Uma { f32::from(u16::from(look.height)) / MODELLED_CM } else { 1.0 }
}

impl DrawnField {
    pub fn new(stage: &Stage, looks: &[Appearance]) -> Self {
        Self { generation: Some(stage.generation()), looks: looks.to_vec(), shifts: default() }
    }

    pub fn body(&self, stage: &Stage, runner: usize) -> BodySize {
        let rules = stage.timeline().rules;
        let usual = BodySize::of(rules);
        BodySize { height_m: usual.height_m * stature(&self.looks[runner], rules), ..usual }
    }

    /// Everyone, in gate order. The rules let runners come closer than their bodies allow, so they are
    /// moved sideways. Distances stay true. Before time 0 they wait behind the gate, and walk in.
    pub fn poses(&self, stage: &Stage, time_s: f32) -> Vec<Pose> {
        if time_s < 0.0 {
            return stage
                .poses(0.0)
                .enumerate()
                .map(|(runner, pose)| loading(stage, runner, pose, time_s))
                .collect();
        }
        let ticks = time_s / stage.time_of(1);
        let mut known = self.shifts.lock().expect("nothing panics while it is held");
        while known.len() <= ticks as usize {
            let next = make_room(stage, known.len() as u32, known.last().copied().unwrap_or_default());
            known.push(next);
        }
        // A tick late, since a live race does not have the next one yet.
        let (before, after) = (known[(ticks as usize).saturating_sub(1)], known[ticks as usize]);
        let moved = |(runner, pose): (usize, Pose)| {
            let lane_m = pose.lane_m + before[runner].lerp(after[runner], ticks.fract());
            Pose { lane_m, placement: stage.track().place(pose.distance_m, lane_m), ..pose }
        };
        stage.poses(time_s).enumerate().map(moved).collect()
    }
}

/// How far behind the gate the field lines up.
pub fn waiting_m(rules: Rules) -> f32 {
    4.0 + 1.6 * BodySize::of(rules).length_m
}

/// Odd numbers go in first.
fn loading(stage: &Stage, runner: usize, in_stall: Pose, time_s: f32) -> Pose {
    const WALK_S: f32 = 3.9;
    let from_s = -LOADING_S + 0.7 * (runner % 2) as f32;
    let at_m = |time_s| -waiting_m(stage.timeline().rules) * ease(from_s + WALK_S, from_s, time_s);
    let (distance_m, speed_mps) = (at_m(time_s), (at_m(time_s + 0.05) - at_m(time_s - 0.05)) * 10.0);
    Pose { distance_m, speed_mps, placement: stage.track().place(distance_m, in_stall.lane_m), ..in_stall }
}

/// The shifts at a tick, from those at the tick before.
fn make_room(stage: &Stage, tick: u32, before: Shifts) -> Shifts {
    let (timeline, time_s) = (stage.timeline(), stage.time_of(tick));
    let Vec2 { x: length_m, y: width_m } = BodySize::solid_m(timeline.rules);
    let truth = |(runner, frame): (usize, &furlong_engine::Frame)| {
        if frame.distance < timeline.course.distance_m {
            return (frame.distance.to_num(), frame.lane.to_num::<f32>() * COURSE_WIDTH.to_num::<f32>());
        }
        let pose = stage.pose(runner, time_s);
        (pose.distance_m, pose.lane_m)
    };
    let field: Vec<(f32, f32)> = timeline.at(tick).iter().enumerate().map(truth).collect();
    let pairs = (0..field.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let needs = pairs.filter_map(|(a, b)| {
        // Room is made as she closes, so that she swerves and does not jump.
        let need_m = width_m * ease(2.0 * length_m, 1.2 * length_m, (field[a].0 - field[b].0).abs());
        let [ahead, behind] = if field[a].0 > field[b].0 { [a, b] } else { [b, a] };
        // Clear of the other's heels, she may cross to the side that the rules have her on.
        let [true_m, shift_m] = [field[a].1 - field[b].1, before[a] - before[b]];
        let is_crossing = true_m * (true_m + shift_m) < 0.0 && true_m.abs() > width_m && need_m < width_m;
        (need_m > 0.0 && !is_crossing).then_some((ahead, behind, need_m))
    });
    let needs: Vec<_> = needs.collect();
    let kept = (-stage.time_of(1) / RETURN_S).exp();
    let mut lanes_m: Vec<f32> =
        field.iter().zip(before).map(|(own, shift_m)| own.1 + shift_m * kept).collect();
    // Each keeps to the side that she was drawn on. From dead astern she goes round the outside.
    let side = |&(ahead, behind, _): &(usize, usize, f32)| {
        (field[behind].1 + before[behind] - field[ahead].1 - before[ahead] + 0.01).signum()
    };
    let sides: Vec<f32> = needs.iter().map(side).collect();
    for _ in 0..16 {
        for (&(ahead, behind, need_m), side) in needs.iter().zip(&sides) {
            let push_m = side * (need_m - side * (lanes_m[behind] - lanes_m[ahead])).max(0.0) / 2.0;
            lanes_m[ahead] = (lanes_m[ahead] - push_m).max(INNERMOST_M);
            lanes_m[behind] = (lanes_m[behind] + push_m).max(INNERMOST_M);
        }
    }
    std::array::from_fn(|runner| field.get(runner).map_or(0.0, |own| lanes_m[runner] - own.1))
}

/// Where the subject, or on request everyone, was in the original race, unless that is where she is now.
pub fn ghosts(stage: &Stage, view: &View, time_s: f32) -> Vec<(usize, Pose)> {
    let is_shown = |runner: &usize| view.overlays.ghosts || *runner == view.subject(stage, time_s);
    let parted = |runner| {
        let (then, now) = (stage.ghost_pose(runner, time_s)?, stage.pose(runner, time_s));
        (then.placement.position.distance(now.placement.position) > 0.05).then_some((runner, then))
    };
    (0..stage.runner_count()).filter(is_shown).filter_map(parted).collect()
}
