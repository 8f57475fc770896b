//! The race on show.

use std::sync::Arc;

use bevy::prelude::*;
use furlong_analysis::timing::{leader_time_at_distance, time_at_distance};
use furlong_engine::units::Tick;
use furlong_engine::{Frame, LiveRace, Timeline};
use furlong_formats::{Origin, Race};
use furlong_track::Track;

use super::pose::{self, Pose};

/// How long the picture goes on after the last runner is home.
const RUN_OUT_S: f32 = 6.0;
const FLY_THROUGH_MPS: f32 = 60.0;

/// In a sealed broadcast the timeline holds only what has been shown: it grows, and has no outcome yet.
#[derive(Resource, Clone)]
pub struct Stage {
    race: Race,
    /// The engine, while a sealed broadcast is on.
    live: Option<LiveRace>,
    ghost: Option<Arc<Timeline>>,
    preview: Option<Arc<Track>>,
    generation: u64,
}

impl Stage {
    pub fn new(race: Race) -> Self {
        Self { race, live: None, ghost: None, preview: None, generation: 0 }
    }

    pub fn with_ghost(self, ghost: Timeline) -> Self {
        Self { ghost: Some(Arc::new(ghost)), ..self }
    }

    pub(super) fn load(&mut self, race: Race, live: Option<LiveRace>, ghost: Option<Arc<Timeline>>) {
        *self = Self { race, live, ghost, preview: None, generation: self.generation + 1 };
    }

    /// Steps the engine until the timeline reaches this time or the race is over.
    pub(super) fn run_engine_until(&mut self, time_s: f32) {
        while self.time_of(self.timeline().last_tick()) < time_s
            && let Some(live) = &mut self.live
        {
            if !live.step(&mut self.race.timeline) {
                self.live = None;
            }
        }
    }

    /// Grows when another race is loaded or the track changes.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn timeline(&self) -> &Timeline {
        &self.race.timeline
    }

    /// The track to draw: the one being previewed, or else the race's own.
    pub fn track(&self) -> &Arc<Track> {
        self.preview.as_ref().unwrap_or(&self.race.track)
    }

    /// From the inner rail to the widest lane, which the classic rules may have widened.
    pub fn track_width_m(&self) -> f32 {
        let widest_m = (self.timeline().widest_lane * furlong_engine::units::COURSE_WIDTH).to_num();
        self.track().width_m().max(if self.is_preview() { 0.0 } else { widest_m })
    }

    /// The whole race. A sealed broadcast withholds it, since its seed would give away the rest.
    pub fn race(&self) -> Option<&Race> {
        self.live.is_none().then_some(&self.race)
    }

    pub fn origin(&self) -> Option<&Origin> {
        self.race().map(|race| &race.origin)
    }

    /// Whether a sealed broadcast is still running.
    pub fn is_sealed(&self) -> bool {
        self.live.is_some()
    }

    /// The race that this one is a variation of.
    pub fn ghost(&self) -> Option<&Timeline> {
        self.ghost.as_deref()
    }

    /// Shows a bare track in place of the race, until this is called with `None` or the workspace changes.
    pub fn preview(&mut self, track: Option<Arc<Track>>) {
        if self.preview.as_ref().map(Arc::as_ptr) != track.as_ref().map(Arc::as_ptr) {
            self.preview = track;
            self.generation += 1;
        }
    }

    /// If so, no runners are drawn and the play head drives the fly-through.
    pub fn is_preview(&self) -> bool {
        self.preview.is_some()
    }

    /// How far along the course the fly-through is.
    pub fn fly_distance_m(&self, time_s: f32) -> f32 {
        time_s / self.duration().max(f32::EPSILON) * self.track().course.distance_m as f32
    }

    /// The last moment that can be shown, in seconds.
    pub fn duration(&self) -> f32 {
        if let Some(track) = &self.preview {
            return track.course.distance_m as f32 / FLY_THROUGH_MPS;
        }
        self.time_of(self.timeline().last_tick()) + if self.is_sealed() { 0.0 } else { RUN_OUT_S }
    }

    pub fn runner_count(&self) -> usize {
        self.timeline().starters.len()
    }

    /// The last tick not after this time.
    pub fn tick_at(&self, time_s: f32) -> Tick {
        pose::tick_at(self.timeline(), time_s)
    }

    pub fn time_of(&self, tick: Tick) -> f32 {
        tick as f32 * pose::tick_s(self.timeline())
    }

    /// Everyone's record at [`Self::tick_at`].
    pub fn frames_at(&self, time_s: f32) -> &[Frame] {
        self.timeline().at(self.tick_at(time_s))
    }

    pub fn leader_at(&self, time_s: f32) -> usize {
        let frames = self.frames_at(time_s);
        (0..frames.len()).min_by_key(|&runner| frames[runner].place).unwrap_or(0)
    }

    /// When a runner, or else the first of them, reached a distance.
    pub fn time_at_distance(&self, runner: Option<usize>, distance_m: f32) -> Option<f32> {
        let time_s = match runner {
            Some(runner) => time_at_distance(self.timeline(), runner, distance_m.into()),
            None => leader_time_at_distance(self.timeline(), distance_m.into()),
        };
        time_s.map(|time_s| time_s as f32)
    }

    pub fn pose(&self, runner: usize, time_s: f32) -> Pose {
        Pose::of(self.timeline(), &self.race.track, runner, time_s)
    }

    /// Everyone, in gate order.
    pub fn poses(&self, time_s: f32) -> impl ExactSizeIterator<Item = Pose> + Clone {
        (0..self.runner_count()).map(move |runner| self.pose(runner, time_s))
    }

    pub fn ghost_pose(&self, runner: usize, time_s: f32) -> Option<Pose> {
        let ghost = self.ghost().filter(|ghost| runner < ghost.starters.len())?;
        Some(Pose::of(ghost, &self.race.track, runner, time_s))
    }
}
