//! From a shot list to the moment and the camera of each frame.

use super::{Key, Shot, ShotList};

/// Where a slower shot adjoins a faster one, the faster slows to meet it over this much of the race.
const RAMP_S: f64 = 0.5;

/// One frame of a clip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClipFrame {
    /// Seconds since the gates opened.
    pub time_s: f64,
    /// Race seconds for each second of the clip, until the next frame.
    pub speed: f64,
    /// Its index in the list.
    pub shot: usize,
}

fn ease(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

impl ShotList {
    /// The index of the shot that shows a moment.
    pub fn shot_at(&self, time_s: f64) -> Option<usize> {
        self.shots.iter().position(|shot| (shot.from_s..shot.to_s).contains(&time_s))
    }

    /// Whether a shot carries straight on from the one before it.
    pub fn adjoins(&self, index: usize) -> bool {
        (1..self.shots.len()).contains(&index) && self.shots[index - 1].to_s == self.shots[index].from_s
    }

    /// A shot's speed at a moment, with its ramps.
    pub fn speed_at(&self, index: usize, time_s: f64) -> f64 {
        let shot = &self.shots[index];
        let ramp_s = RAMP_S.min(shot.to_s - shot.from_s);
        let before = self.adjoins(index).then(|| (&self.shots[index - 1], time_s - shot.from_s));
        let after = self.adjoins(index + 1).then(|| (&self.shots[index + 1], shot.to_s - time_s));
        let ramped =
            |(other, away_s): (&Shot, f64)| other.speed + (shot.speed - other.speed) * ease(away_s / ramp_s);
        before.into_iter().chain(after).map(ramped).fold(shot.speed, f64::min)
    }

    /// Every frame, at this many a second. A shot that stands alone has at least one.
    pub fn frames(&self, fps: u32) -> Vec<ClipFrame> {
        let mut frames = Vec::new();
        let mut time_s = 0.0;
        for (index, shot) in self.shots.iter().enumerate() {
            // Across a cut between adjoining shots, time runs on evenly.
            time_s = if self.adjoins(index) { time_s } else { shot.from_s };
            loop {
                let speed = self.speed_at(index, time_s);
                let step_s = speed / f64::from(fps);
                if time_s + step_s / 2.0 > shot.to_s + 1e-9 && (time_s != shot.from_s || self.adjoins(index))
                {
                    break;
                }
                frames.push(ClipFrame { time_s, speed, shot: index });
                time_s += step_s;
            }
        }
        frames
    }
}

impl Shot {
    /// The free camera at a moment, easing from key to key by the shorter way round.
    pub fn key_at(&self, time_s: f64) -> Option<Key> {
        let next = self.keys.partition_point(|key| key.at_s <= time_s);
        let from = *self.keys.get(next.saturating_sub(1))?;
        let Some(to) = self.keys.get(next).filter(|_| next > 0) else {
            return Some(Key { at_s: time_s, ..from });
        };
        let share = ease((time_s - from.at_s) / (to.at_s - from.at_s)) as f32;
        Some(Key {
            at_s: time_s,
            around: from.around + ((to.around - from.around + 180.0).rem_euclid(360.0) - 180.0) * share,
            up: from.up + (to.up - from.up) * share,
            away: from.away * (to.away / from.away).powf(share),
        })
    }
}
