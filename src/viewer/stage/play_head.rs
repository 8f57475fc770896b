//! The moment on show, and how it moves.

use std::ops::{Range, RangeInclusive};

use bevy::prelude::*;

use super::{Egui, Stage, Step, Viewport};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, advance.in_set(Step::Clock));
}

#[derive(Resource, Clone, Debug, PartialEq)]
pub struct PlayHead {
    time_s: f32,
    end_s: f32,
    pub playing: bool,
    /// Race seconds for each real second. Negative plays backwards.
    pub rate: f32,
    /// In seconds. Playing past one end of it goes on from the other.
    pub loop_range: Option<Range<f32>>,
}

impl PlayHead {
    /// How fast it may play, in either direction.
    pub const SPEEDS: RangeInclusive<f32> = 0.1..=8.0;

    /// Paused at the start of what the stage shows.
    pub fn new(stage: &Stage) -> Self {
        Self { time_s: 0.0, end_s: stage.duration(), playing: false, rate: 1.0, loop_range: None }
    }

    /// Seconds since the gates opened.
    pub fn time(&self) -> f32 {
        self.time_s
    }

    /// Stops at either end of what can be shown.
    pub fn seek(&mut self, time_s: f32) {
        self.time_s = time_s.max(0.0).min(self.end_s);
    }

    /// Pauses on the tick that is this many from the nearest one.
    pub fn step_ticks(&mut self, stage: &Stage, ticks: i32) {
        self.playing = false;
        let tick_s = stage.time_of(1);
        self.seek(((self.time_s / tick_s).round() + ticks as f32) * tick_s);
    }

    /// Plays or pauses. Playing from the far end starts over.
    pub fn toggle(&mut self, stage: &Stage) {
        self.playing = !self.playing;
        if self.playing && self.is_at_far_end() && !stage.is_sealed() {
            self.time_s = self.end_s - self.time_s;
        }
    }

    fn is_at_far_end(&self) -> bool {
        if self.rate < 0.0 { self.time_s <= 0.0 } else { self.time_s >= self.end_s }
    }

    /// Plays on for this long in real time.
    pub fn advance(&mut self, stage: &Stage, real_s: f32) {
        self.end_s = stage.duration();
        let mut time_s = self.time_s;
        if self.playing {
            time_s += real_s * self.rate;
            if let Some(range) = self.loop_range.as_ref().filter(|range| !range.is_empty()) {
                let (start, end) = (range.start, range.end);
                if (self.rate > 0.0 && time_s >= end) || (self.rate < 0.0 && time_s < start) {
                    let was_inside = (start..=end).contains(&self.time_s);
                    time_s = start + if was_inside { (time_s - start).rem_euclid(end - start) } else { 0.0 };
                }
            }
        }
        self.seek(time_s);
        let more_to_come = stage.is_sealed() && self.rate > 0.0;
        if self.is_at_far_end() && !more_to_come && self.loop_range.is_none() {
            self.playing = false;
        }
    }
}

/// The race waits while a workspace without a picture is open.
fn advance(
    mut head: ResMut<PlayHead>,
    stage: Res<Stage>,
    viewport: Res<Viewport>,
    time: Res<Time>,
    egui: Res<Egui>,
) {
    let is_watched = viewport.is_watched();
    head.advance(&stage, if is_watched { time.delta_secs() } else { 0.0 });
    if head.playing && is_watched {
        egui.request_repaint();
    }
}
