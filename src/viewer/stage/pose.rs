//! Where a runner is at any moment, between ticks and after the line.

use furlong_analysis::gait::pull_up;
use furlong_analysis::timing::time_at_distance;
use furlong_engine::units::{COURSE_WIDTH, Reading};
use furlong_engine::{Frame, Timeline};
use furlong_track::{Placement, Track};

#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// From the start.
    pub distance_m: f32,
    /// From the inner rail.
    pub lane_m: f32,
    pub speed_mps: f32,

    /// Seconds since she crossed the line, once she has.
    pub past_line_s: Option<f32>,
    pub placement: Placement,
    /// Her record at the last tick not after this moment.
    pub frame: Frame,
}

impl Pose {
    pub fn of(timeline: &Timeline, track: &Track, runner: usize, time_s: f32) -> Self {
        let finish_s =
            time_at_distance(timeline, runner, timeline.course.distance_m.into()).map(|time_s| time_s as f32);
        let past_line_s = finish_s.map(|finish_s| time_s - finish_s).filter(|since| *since >= 0.0);
        let now = Between::ticks(timeline, runner, time_s);
        let (distance_m, speed_mps, lane_m) = match finish_s.zip(past_line_s) {
            Some((finish_s, since_s)) => {
                let at_line = Between::ticks(timeline, runner, finish_s);
                let (run_on_m, speed_mps) =
                    pull_up(at_line.mix(|frame| frame.speed), at_line.after.place, since_s);
                (timeline.course.distance_m as f32 + run_on_m, speed_mps, at_line.lane_m())
            }
            None => (now.mix(|frame| frame.distance), now.mix(|frame| frame.speed), now.lane_m()),
        };
        let placement = track.place(distance_m, lane_m);
        Self { distance_m, lane_m, speed_mps, past_line_s, placement, frame: *now.before }
    }
}

struct Between<'a> {
    before: &'a Frame,
    after: &'a Frame,
    share: f32,
}

impl<'a> Between<'a> {
    fn ticks(timeline: &'a Timeline, runner: usize, time_s: f32) -> Self {
        let tick = tick_at(timeline, time_s);
        let share = (time_s / tick_s(timeline) - tick as f32).clamp(0.0, 1.0);
        Self { before: &timeline.at(tick)[runner], after: &timeline.at(tick + 1)[runner], share }
    }

    fn mix(&self, channel: impl Fn(&Frame) -> Reading) -> f32 {
        let [before, after] = [self.before, self.after].map(|frame| channel(frame).to_num::<f32>());
        before + (after - before) * self.share
    }

    fn lane_m(&self) -> f32 {
        self.mix(|frame| frame.lane) * COURSE_WIDTH.to_num::<f32>()
    }
}

pub(super) fn tick_s(timeline: &Timeline) -> f32 {
    timeline.tick_length.to_num()
}

pub(super) fn tick_at(timeline: &Timeline, time_s: f32) -> u32 {
    // A tick's own time, rounded to a float, must still name that tick.
    const ROUNDING_TICKS: f32 = 0.002;
    ((time_s / tick_s(timeline) + ROUNDING_TICKS) as u32).min(timeline.last_tick())
}
