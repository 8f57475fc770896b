//! The moment on show, and how it moves.

use std::ops::{Range, RangeInclusive};

use bevy::prelude::*;

use super::{Part, Programme, Stage};

#[derive(Resource, Clone, Debug, PartialEq)]
pub struct PlayHead {
    time_s: f32,
    end_s: f32,
    /// A moment that was sought before the engine had reached it.
    sought_s: Option<f32>,
    /// How far it is before the race, if negative, or into the replay. `time_s` waits at that end.
    outside_s: f32,
    programme: Programme,
    /// Whether playing on from the end of a close race replays its finish.
    pub(super) replays: bool,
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
        Self {
            time_s: 0.0,
            end_s: stage.duration(),
            sought_s: None,
            outside_s: 0.0,
            programme: stage.programme(),
            replays: false,
            playing: false,
            rate: 1.0,
            loop_range: None,
        }
    }

    /// The moment of the race on show, in seconds since the gates opened.
    pub fn time(&self) -> f32 {
        if self.outside_s > 0.0 { self.programme.race_time(self.programme_time()) } else { self.time_s }
    }

    /// As [`Self::time`], but negative before the gates open.
    pub fn signed_time(&self) -> f32 {
        self.time() + self.outside_s.min(0.0)
    }

    /// On the clock of the [`Programme`].
    pub fn programme_time(&self) -> f32 {
        self.time_s + self.outside_s
    }

    /// The part of the programme on show, and how far through it is.
    pub fn part(&self) -> (Part, f32) {
        self.programme.part(self.programme_time())
    }

    /// As [`Self::seek`], but on the clock of the [`Programme`].
    pub fn seek_programme(&mut self, programme_s: f32) {
        self.seek(programme_s);
        self.outside_s = programme_s.max(self.programme.start_s).min(self.programme.end_s) - self.time_s;
    }

    /// Leaves the line-up for the gate, or the replay for the result.
    pub fn skip(&mut self) {
        self.outside_s = 0.0;
        self.playing &= self.time_s == 0.0;
    }

    /// Stops at either end of what can be shown. A live race runs ahead to it by the next frame.
    pub fn seek(&mut self, time_s: f32) {
        self.sought_s = Some(time_s).filter(|&time_s| time_s > self.end_s);
        self.outside_s = 0.0;
        self.place(time_s);
    }

    fn place(&mut self, time_s: f32) {
        self.time_s = time_s.max(0.0).min(self.end_s);
    }

    pub(super) fn sought_s(&self) -> Option<f32> {
        self.sought_s
    }

    /// Goes as near to what was sought as the stage now allows.
    pub(super) fn finish_seek(&mut self, stage: &Stage) {
        self.end_s = stage.duration();
        let time_s = self.sought_s.take().unwrap_or(self.time_s);
        self.place(time_s);
    }

    /// Pauses on the tick that is this many from the nearest one.
    pub fn step_ticks(&mut self, stage: &Stage, ticks: i32) {
        self.playing = false;
        let tick_s = stage.time_of(1);
        self.seek(((self.time() / tick_s).round() + ticks as f32) * tick_s);
    }

    /// Plays or pauses. Playing from the far end starts over.
    pub fn toggle(&mut self, stage: &Stage) {
        self.playing = !self.playing;
        if self.playing
            && self.outside_s == 0.0
            && self.is_at_far_end()
            && !(stage.is_live() && self.rate > 0.0)
        {
            self.time_s = self.end_s - self.time_s;
        }
    }

    fn is_at_far_end(&self) -> bool {
        if self.rate < 0.0 { self.time_s <= 0.0 } else { self.time_s >= self.end_s }
    }

    /// Plays on for this long in real time, over what has been run.
    pub fn advance(&mut self, stage: &Stage, real_s: f32) {
        let step_s = if self.playing { real_s * self.rate } else { 0.0 };
        let was_short_of_end = self.time_s < self.end_s;
        self.programme = stage.programme();
        if self.outside_s != 0.0 {
            return self.play_outside(step_s);
        }
        self.play_to(stage, self.time_s + step_s);
        let has_just_ended = step_s > 0.0 && was_short_of_end && !self.playing;
        if has_just_ended && self.replays && self.programme.end_s > self.end_s {
            self.outside_s = 0.001;
            self.playing = true;
        }
    }

    fn play_outside(&mut self, step_s: f32) {
        let next_s = (self.outside_s + step_s).max(self.programme.start_s);
        if next_s * self.outside_s <= 0.0 {
            self.outside_s = 0.0;
        } else if self.time_s + next_s > self.programme.end_s {
            self.skip();
        } else {
            self.outside_s = next_s;
            self.playing &= self.rate > 0.0 || next_s > self.programme.start_s;
        }
    }

    pub(super) fn keep_to_edge(&mut self, stage: &Stage) {
        self.play_to(stage, stage.duration());
    }

    fn play_to(&mut self, stage: &Stage, mut time_s: f32) {
        self.end_s = stage.duration();
        if let Some(range) = self.loop_range.as_ref().filter(|_| self.playing) {
            // A loop that was marked in a live race may reach beyond its end.
            let (start, end) =
                (range.start, if stage.is_live() { range.end } else { range.end.min(self.end_s) });
            if start < end && ((self.rate > 0.0 && time_s >= end) || (self.rate < 0.0 && time_s < start)) {
                let was_inside = (start..=end).contains(&self.time_s);
                time_s = start + if was_inside { (time_s - start).rem_euclid(end - start) } else { 0.0 };
            }
        }
        self.place(time_s);
        let more_to_come = stage.is_live() && self.rate > 0.0;
        if self.is_at_far_end() && !more_to_come && self.loop_range.is_none() {
            self.playing = false;
        }
    }
}
