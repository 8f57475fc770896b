//! When each foot lands, and on what.

use std::ops::Range;

use furlong_analysis::gait;
use furlong_analysis::timing::time_at_distance;
use furlong_engine::units::COURSE_WIDTH;
use furlong_engine::{Ground, Surface, Timeline};
use furlong_track::Track;

use super::{Channel, Hit};
use crate::bank::{FOOTFALL_TAKES, Footing, Sound};
use crate::dsp::ease;

/// Strides are read this often, at the same times wherever the play head is, and are even in between.
const READ_EVERY_S: f32 = 0.25;

#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub distance_m: f32,
    pub lane_m: f32,
    pub speed_mps: f32,
}

/// One runner's legs through the race.
pub struct Stride<'a> {
    timeline: &'a Timeline,
    runner: usize,
    finish_s: Option<f32>,
}

pub fn end_s(timeline: &Timeline) -> f32 {
    timeline.time_of(timeline.last_tick()).to_num()
}

impl<'a> Stride<'a> {
    pub fn of(timeline: &'a Timeline, runner: usize) -> Self {
        let finish_s = time_at_distance(timeline, runner, timeline.course.distance_m.into());
        Self { timeline, runner, finish_s: finish_s.map(|finish_s| finish_s as f32) }
    }

    /// Past the end of a race that is still being run, she keeps her speed.
    pub fn progress(&self, time_s: f32) -> Progress {
        let tick_s: f32 = self.timeline.tick_length.to_num();
        let read_s = time_s.min(self.finish_s.unwrap_or(f32::MAX)).max(0.0);
        let tick = ((read_s / tick_s) as u32).min(self.timeline.last_tick());
        let [frame, next] = [tick, tick + 1].map(|tick| &self.timeline.at(tick)[self.runner]);
        let (from_m, speed_mps) = (frame.distance.to_num::<f32>(), frame.speed.to_num::<f32>());
        let lane_m = frame.lane.to_num::<f32>() * COURSE_WIDTH.to_num::<f32>();
        if let Some(finish_s) = self.finish_s.filter(|finish_s| *finish_s < time_s) {
            let (run_on_m, speed_mps) = gait::pull_up(speed_mps, next.place, time_s - finish_s);
            return Progress {
                distance_m: self.timeline.course.distance_m as f32 + run_on_m,
                lane_m,
                speed_mps,
            };
        }
        let tick_m = match tick == self.timeline.last_tick() {
            true => speed_mps * tick_s,
            false => next.distance.to_num::<f32>() - from_m,
        };
        let distance_m = from_m + tick_m * (read_s / tick_s - tick as f32);
        Progress { distance_m, lane_m, speed_mps: if time_s > 0.0 { speed_mps } else { 0.0 } }
    }

    /// Those in this time, and a few on each side of it.
    pub fn footfalls(&self, track: &Track, times_s: Range<f32>) -> Vec<Hit> {
        let read = |reading: i32| {
            let time_s = reading as f32 * READ_EVERY_S;
            let progress = self.progress(time_s);
            (time_s, progress, gait::strides(self.timeline, self.runner, time_s, progress.distance_m))
        };
        let (rules, first) = (self.timeline.rules, (times_s.start / READ_EVERY_S).max(0.0) as i32);
        let (beats, mut hits, mut before) = (gait::footfalls(rules), Vec::new(), read(first));
        for reading in first + 1..=(times_s.end / READ_EVERY_S).ceil() as i32 {
            let now = read(reading);
            let (from_s, _, from) = std::mem::replace(&mut before, now);
            let (_, Progress { distance_m, speed_mps, .. }, to) = now;
            let footing = footing(track.surface_at(distance_m), self.timeline.conditions.ground);
            // Four hooves a stride are each lighter than two feet.
            let gain = ease(0.3, 19.0, speed_mps).sqrt() * (2.0 / beats.len() as f32).sqrt();
            for (foot, beat) in beats.iter().enumerate() {
                for stride in (from - beat).ceil() as i32..(to - beat).ceil() as i32 {
                    let at_s = from_s + READ_EVERY_S * (stride as f32 + beat - from) / (to - from);
                    let step = stride.unsigned_abs() as usize * beats.len() + foot;
                    let take = (3 * step + step / 5 + self.runner) % FOOTFALL_TAKES;
                    let sound = Sound::Footfall { rules, footing, take };
                    hits.push(Hit { at_s, sound, channel: Channel::Runner(self.runner), gain });
                }
            }
        }
        hits
    }
}

fn footing(surface: Surface, ground: Ground) -> Footing {
    match (surface, ground) {
        (Surface::Turf, Ground::Firm | Ground::Good) => Footing::Turf,
        (Surface::Turf, Ground::Soft | Ground::Heavy) => Footing::WetTurf,
        (Surface::Dirt, Ground::Firm | Ground::Good) => Footing::Dirt,
        (Surface::Dirt, Ground::Soft | Ground::Heavy) => Footing::Mud,
    }
}
