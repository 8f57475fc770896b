//! What is shown before and after a race, on one clock. Programme time is negative before the gate opens,
//! is race time through the race, and runs on beyond its end for the slow replay.

use super::Stage;

const VENUE_S: f32 = 3.0;
const EACH_RUNNER_S: f32 = 0.8;
const LONGEST_LINE_UP_S: f32 = 9.0;
pub const LOADING_S: f32 = 5.5;
/// A finish is replayed if the second is within this of the winner: about half a length.
const CLOSE_FINISH_S: f32 = 0.06;
/// The replay covers this much before the winner's time, and after it.
const REPLAYED_S: [f32; 2] = [1.2, 0.3];
const REPLAY_SPEED: f32 = 0.25;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Programme {
    pub start_s: f32,
    pub end_s: f32,
    race_end_s: f32,
    /// The race time at which the replay begins.
    replay_from_s: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// A view of the whole course.
    Venue,
    LineUp,
    /// The field walks into the gate.
    Loading,
    Race,
    Replay,
}

impl Stage {
    /// It has a replay only once the race is over, so it gives nothing away.
    pub fn programme(&self) -> Programme {
        let race_end_s = self.duration();
        let bare = Programme { start_s: 0.0, end_s: race_end_s, race_end_s, replay_from_s: race_end_s };
        if self.is_preview() {
            return bare;
        }
        let line_up_s = (EACH_RUNNER_S * self.runner_count() as f32).clamp(3.0, LONGEST_LINE_UP_S);
        let whole = Programme { start_s: -(VENUE_S + line_up_s + LOADING_S), ..bare };
        let placed = |place: u8| {
            let runner =
                self.timeline().outcome.as_ref()?.runners.iter().find(|runner| runner.place == place)?;
            Some(runner.time.to_num::<f32>())
        };
        match placed(1).zip(placed(2)) {
            Some((won_s, second_s)) if second_s - won_s < CLOSE_FINISH_S => Programme {
                end_s: race_end_s + (REPLAYED_S[0] + REPLAYED_S[1]) / REPLAY_SPEED,
                replay_from_s: won_s - REPLAYED_S[0],
                ..whole
            },
            _ => whole,
        }
    }
}

impl Programme {
    /// The part on show, and how far through it is, from 0 to 1.
    pub fn part(&self, programme_s: f32) -> (Part, f32) {
        let line_up_s = self.start_s + VENUE_S;
        let (part, from_s, to_s) = match programme_s {
            _ if programme_s > self.race_end_s && self.end_s > self.race_end_s => {
                (Part::Replay, self.race_end_s, self.end_s)
            }
            0.0.. => (Part::Race, 0.0, self.race_end_s),
            _ if programme_s >= -LOADING_S => (Part::Loading, -LOADING_S, 0.0),
            _ if programme_s >= line_up_s => (Part::LineUp, line_up_s, -LOADING_S),
            _ => (Part::Venue, self.start_s, line_up_s),
        };
        (part, ((programme_s - from_s) / (to_s - from_s).max(f32::EPSILON)).clamp(0.0, 1.0))
    }

    /// The moment of the race that is on show.
    pub fn race_time(&self, programme_s: f32) -> f32 {
        match self.part(programme_s).0 {
            Part::Replay => self.replay_from_s + (programme_s - self.race_end_s) * REPLAY_SPEED,
            _ => programme_s.max(0.0),
        }
    }
}
