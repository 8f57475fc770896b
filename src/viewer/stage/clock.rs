//! The fixed timestep. At the live edge the engine steps in `FixedUpdate`, one tick a step, and the play
//! head stands between the last two ticks by the overstep. Anywhere else it moves over what is recorded.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeSystems;

use super::{Egui, PlayHead, Stage, Step, View, Viewport};

/// After a longer frame than this the race has slowed, not skipped.
const LONGEST_FRAME: Duration = Duration::from_millis(250);

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Time::<Virtual>::from_max_delta(LONGEST_FRAME))
        .add_systems(First, set_pace.before(TimeSystems))
        .add_systems(FixedUpdate, |mut stage: ResMut<Stage>| stage.step_engine())
        .add_systems(RunFixedMainLoop, follow_overstep.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop))
        .add_systems(Update, (run_ahead, advance).chain().in_set(Step::Clock))
        .add_systems(Update, wake_to_run_ahead.after(Step::Ui));
}

/// Virtual time is the engine's: it passes only while the play head is playing at the live edge.
fn set_pace(
    mut engine_time: ResMut<Time<Virtual>>,
    mut fixed: ResMut<Time<Fixed>>,
    mut head: ResMut<PlayHead>,
    stage: Res<Stage>,
    viewport: Res<Viewport>,
) {
    let is_at_edge = stage.is_live() && head.signed_time() >= stage.duration();
    if is_at_edge && stage.is_sealed() && head.rate > 1.0 {
        head.rate = 1.0;
    }
    // A new race, or a run ahead, has moved the edge.
    let overstep = fixed.overstep();
    fixed.discard_overstep(overstep);
    if is_at_edge && head.playing && head.rate > 0.0 && viewport.is_watched() {
        fixed.set_timestep_seconds(stage.timeline().tick_length.to_num());
        fixed.accumulate_overstep(Duration::from_secs_f32(stage.overstep_s()));
        engine_time.set_relative_speed(head.rate);
        engine_time.unpause();
    } else {
        engine_time.pause();
    }
}

fn follow_overstep(
    mut stage: ResMut<Stage>,
    mut head: ResMut<PlayHead>,
    engine_time: Res<Time<Virtual>>,
    fixed: Res<Time<Fixed>>,
) {
    if stage.is_live() && !engine_time.is_paused() {
        stage.set_overstep(fixed.overstep().as_secs_f32());
        head.keep_to_edge(&stage);
    }
}

fn run_ahead(mut stage: ResMut<Stage>, mut head: ResMut<PlayHead>, view: Res<View>) {
    head.replays = view.ceremony;
    if view.whole_race && stage.can_run_ahead() {
        stage.run_ahead(f32::INFINITY);
    }
    if let Some(time_s) = head.sought_s() {
        stage.run_ahead(time_s);
        head.finish_seek(&stage);
    }
}

/// The race waits while a workspace without a picture is open.
fn advance(
    mut head: ResMut<PlayHead>,
    stage: Res<Stage>,
    viewport: Res<Viewport>,
    engine_time: Res<Time<Virtual>>,
    real_time: Res<Time<Real>>,
    egui: Res<Egui>,
) {
    let real_s = if viewport.is_watched() { real_time.delta().min(LONGEST_FRAME).as_secs_f32() } else { 0.0 };
    if !stage.is_live() || engine_time.is_paused() {
        head.advance(&stage, real_s);
    }
    // A window's time always passes. An off-screen app whose time stands still has nothing new to draw.
    if head.playing && !real_time.delta().is_zero() && viewport.is_watched() {
        egui.request_repaint();
    }
}

fn wake_to_run_ahead(head: Res<PlayHead>, stage: Res<Stage>, view: Res<View>, egui: Res<Egui>) {
    if stage.can_run_ahead() && (view.whole_race || head.sought_s().is_some()) {
        egui.request_repaint();
    }
}
