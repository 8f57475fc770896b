//! The field as every view draws it: in its looks, and with no body inside another.

use std::sync::Mutex;

use bevy::prelude::*;

use furlong_engine::Rules;
use furlong_formats::look::Appearance;

use super::spacing::Spacing;
use super::{BodySize, ease};
use crate::viewer::stage::{CameraKind, LOADING_S, Looks, Pose, Stage, Step, View, ViewMode};

/// The height at which a girl is modelled.
const MODELLED_CM: f32 = 160.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<DrawnField>().add_systems(Update, refresh.after(Step::Clock).before(Step::Ui));
}

#[derive(Resource, Default)]
pub struct DrawnField {
    generation: Option<u64>,
    /// In gate order.
    pub looks: Vec<Appearance>,
    /// By tick, as far as has been asked for. Each follows from the last, whatever order they are asked in.
    spacings: Mutex<Vec<Spacing>>,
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
        Self { generation: Some(stage.generation()), looks: looks.to_vec(), spacings: default() }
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
        let mut known = self.spacings.lock().expect("nothing panics while it is held");
        while known.len() <= ticks as usize {
            let next = known.last().copied().unwrap_or_default().next(stage, known.len() as u32);
            known.push(next);
        }
        // A tick late, since a live race does not have the next one yet.
        let (before, after) =
            (known[(ticks as usize).saturating_sub(1)].shifts_m, known[ticks as usize].shifts_m);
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

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    Real,
    /// As she ran in the original of a what-if.
    Ghost,
}

/// Everyone who is drawn. First the runners at these poses, but for one whose eyes are the camera. Then the
/// ghost of the subject, or on request everyone's, unless it is where she is now.
pub fn figures(stage: &Stage, view: &View, poses: &[Pose], time_s: f32) -> Vec<(usize, Pose, Presence)> {
    let subject = view.subject(stage, time_s);
    let is_first_person = view.mode == ViewMode::ThreeD && view.camera == CameraKind::FirstPerson;
    let runners = (0..poses.len()).filter(|&runner| !is_first_person || runner != subject);
    let ghost = |runner| {
        let (then, now) = (stage.ghost_pose(runner, time_s)?, stage.pose(runner, time_s));
        (then.placement.position.distance(now.placement.position) > 0.05).then_some((
            runner,
            then,
            Presence::Ghost,
        ))
    };
    let ghosts =
        (0..poses.len()).filter(|&runner| view.overlays.ghosts || runner == subject).filter_map(ghost);
    runners.map(|runner| (runner, poses[runner], Presence::Real)).chain(ghosts).collect()
}
