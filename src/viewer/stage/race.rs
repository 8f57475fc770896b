//! The race on show.

use std::sync::{Arc, OnceLock};

use bevy::prelude::*;
use furlong_analysis::agreement::is_unsure;
use furlong_analysis::timing::{leader_time_at_distance, time_at_distance};
use furlong_engine::units::Tick;
use furlong_engine::{Frame, LiveRace, Prepared, Timeline};
use furlong_formats::look::Appearance;
use furlong_formats::{Entry, Origin, Race, Setup, SkillBook};
use furlong_track::Track;

use super::pose::{self, Pose};

/// How long the picture goes on after the last runner is home.
const RUN_OUT_S: f32 = 6.0;
const FLY_THROUGH_MPS: f32 = 60.0;

/// While a race is live its timeline holds only what has been shown: it grows, and has no outcome yet.
#[derive(Resource, Clone)]
pub struct Stage {
    race: Race,
    live: Option<Live>,
    ghost: Option<Arc<Timeline>>,
    preview: Option<Arc<Track>>,
    generation: u64,
}

/// The engine, part of the way through the race on show.
#[derive(Clone)]
struct Live {
    engine: LiveRace,
    pace: Pace,
    /// The latest moment that has been shown. It lies between the last two ticks.
    edge_s: f32,
    /// The race to its end, once something has needed it.
    whole: OnceLock<Race>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pace {
    /// It runs ahead when it is asked to.
    Free,
    Sealed,
}

impl Stage {
    pub fn new(race: Race) -> Self {
        Self { race, live: None, ghost: None, preview: None, generation: 0 }
    }

    /// A simulated race back at the gate, to be run as it is watched.
    pub fn live(race: Race) -> anyhow::Result<Self> {
        Self::at_gate(race, Pace::Free)
    }

    pub(super) fn at_gate(race: Race, pace: Pace) -> anyhow::Result<Self> {
        let Origin::Simulation { setup, seed, .. } = &race.origin else {
            anyhow::bail!("a race captured from the game cannot be run live");
        };
        let (engine, timeline) = Prepared::new(&setup.locked)?.start(seed);
        Ok(Self::running(Race { timeline, ..race }, engine, pace))
    }

    pub(super) fn running(race: Race, engine: LiveRace, pace: Pace) -> Self {
        let live = Live { engine, pace, edge_s: 0.0, whole: OnceLock::new() };
        let mut stage = Self { live: Some(live), ..Self::new(race) };
        stage.step_engine();
        stage
    }

    pub fn with_ghost(self, ghost: Timeline) -> Self {
        Self { ghost: Some(Arc::new(ghost)), ..self }
    }

    pub(super) fn load(&mut self, next: Self, ghost: Option<Arc<Timeline>>) {
        *self = Self { ghost, generation: self.generation + 1, ..next };
    }

    pub(super) fn step_engine(&mut self) {
        self.live.take_if(|live| !live.engine.step(&mut self.race.timeline));
    }

    /// When the last tick but one was run, from which the live edge is measured.
    fn tick_before_edge_s(&self) -> f32 {
        self.time_of(self.timeline().last_tick().saturating_sub(1))
    }

    /// How far the live edge is into the last tick.
    pub(super) fn overstep_s(&self) -> f32 {
        self.live.as_ref().map_or(0.0, |live| (live.edge_s - self.tick_before_edge_s()).max(0.0))
    }

    pub(super) fn set_overstep(&mut self, overstep_s: f32) {
        let edge_s = self.tick_before_edge_s() + overstep_s;
        self.live.iter_mut().for_each(|live| live.edge_s = live.edge_s.max(edge_s));
    }

    /// Runs a live race on to this time at once, or to its end. A sealed race cannot be hurried.
    pub fn run_ahead(&mut self, time_s: f32) {
        while self.can_run_ahead() && self.time_of(self.timeline().last_tick()) <= time_s {
            self.step_engine();
        }
        if let Some(live) = self.live.as_mut().filter(|live| live.pace == Pace::Free) {
            live.edge_s = live.edge_s.max(time_s);
        }
    }

    pub fn can_run_ahead(&self) -> bool {
        self.is_live() && !self.is_sealed()
    }

    /// Whether the engine has yet to finish the race on show.
    pub fn is_live(&self) -> bool {
        self.live.is_some() && !self.is_preview()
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

    /// The whole race, even while it is live. A sealed race is withheld until it has been shown.
    pub fn race(&self) -> Option<&Race> {
        let Some(live) = &self.live else { return Some(&self.race) };
        let finish = || {
            let mut engine = live.engine.clone();
            let mut race = self.race.clone();
            while engine.step(&mut race.timeline) {}
            race
        };
        (live.pace == Pace::Free).then(|| live.whole.get_or_init(finish))
    }

    /// A sealed race withholds it, since its seed would give away the rest.
    pub fn origin(&self) -> Option<&Origin> {
        (!self.is_sealed()).then_some(&self.race.origin)
    }

    /// How everyone looks, in gate order.
    pub fn appearances(&self, book: &SkillBook) -> Vec<Appearance> {
        self.race.appearances(book)
    }

    /// A runner as her card or her capture states her.
    pub fn entry_of(&self, runner: usize) -> Entry {
        self.race.entry_of(runner)
    }

    /// The field and course of a simulated race. Without the seed, they give nothing away.
    pub fn setup(&self) -> Option<&Arc<Setup>> {
        if let Origin::Simulation { setup, .. } = &self.race.origin { Some(setup) } else { None }
    }

    /// Whether the game ran it.
    pub fn is_real(&self) -> bool {
        !matches!(self.race.origin, Origin::Simulation { .. })
    }

    /// Whether a sealed broadcast is still running.
    pub fn is_sealed(&self) -> bool {
        self.live.as_ref().is_some_and(|live| live.pace == Pace::Sealed)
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

    /// The last moment that can be shown so far, in seconds.
    pub fn duration(&self) -> f32 {
        if let Some(track) = &self.preview {
            return track.course.distance_m as f32 / FLY_THROUGH_MPS;
        }
        self.live
            .as_ref()
            .map_or_else(|| self.time_of(self.timeline().last_tick()) + RUN_OUT_S, |live| live.edge_s)
    }

    pub fn runner_count(&self) -> usize {
        self.timeline().starters.len()
    }

    /// The last tick not after this time.
    pub fn tick_at(&self, time_s: f32) -> Tick {
        pose::tick_at(self.timeline(), time_s)
    }

    /// Whether the engine could not reproduce a real race for this runner at this time.
    pub fn is_unsure(&self, runner: usize, time_s: f32) -> bool {
        is_unsure(self.timeline(), runner, self.tick_at(time_s))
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
