//! Changes to a shot list, each of which leaves it in order and without overlaps.

use std::ops::Range;

use super::{Key, Shot, ShotList};

/// No edit leaves a shot shorter than this.
const SHORTEST_S: f64 = 0.1;
/// A shot added in a gap is this long, if there is room.
const NEW_SHOT_S: f64 = 4.0;
/// A key this near another takes its place.
const SAME_KEY_S: f64 = 0.1;

impl ShotList {
    /// Splits the shot at a moment, or in a gap starts a new one there. `end_s` is the end of the race.
    pub fn cut_at(&mut self, time_s: f64, end_s: f64) {
        let Some(index) = self.shot_at(time_s) else {
            let next = self.shots.partition_point(|shot| shot.from_s < time_s);
            let to_s = self.shots.get(next).map_or(end_s, |shot| shot.from_s).min(time_s + NEW_SHOT_S);
            if to_s - time_s >= SHORTEST_S {
                self.shots.insert(next, Shot::new(time_s, to_s));
            }
            return;
        };
        let first = &mut self.shots[index];
        if (time_s - first.from_s).min(first.to_s - time_s) >= SHORTEST_S {
            // Both halves keep every key, so that the camera moves as it did.
            let second = Shot { from_s: time_s, ..first.clone() };
            first.to_s = time_s;
            self.shots.insert(index + 1, second);
        }
    }

    /// Moves a shot's start, and with it the end of a shot that adjoins it.
    pub fn move_start(&mut self, index: usize, time_s: f64, race_s: Range<f64>) {
        let adjoins = self.adjoins(index);
        let before = index.checked_sub(1).map(|before| &self.shots[before]);
        let earliest_s =
            before.map_or(race_s.start, |shot| if adjoins { shot.from_s + SHORTEST_S } else { shot.to_s });
        let time_s = time_s.min(self.shots[index].to_s - SHORTEST_S).max(earliest_s);
        if time_s < self.shots[index].to_s {
            self.shots[index].from_s = time_s;
            if adjoins {
                self.shots[index - 1].to_s = time_s;
            }
        }
    }

    /// Moves a shot's end, and with it the start of a shot that adjoins it.
    pub fn move_end(&mut self, index: usize, time_s: f64, race_s: Range<f64>) {
        if self.adjoins(index + 1) {
            return self.move_start(index + 1, time_s, race_s);
        }
        let latest_s = self.shots.get(index + 1).map_or(race_s.end, |shot| shot.from_s);
        let shot = &mut self.shots[index];
        shot.to_s = time_s.max(shot.from_s + SHORTEST_S).min(latest_s);
    }
}

impl Shot {
    /// Adds a key, in place of any at the same moment.
    pub fn set_key(&mut self, key: Key) {
        self.remove_key(key.at_s);
        self.keys.insert(self.keys.partition_point(|other| other.at_s < key.at_s), key);
    }

    /// Whether it has a key at this moment.
    pub fn has_key(&self, time_s: f64) -> bool {
        self.keys.iter().any(|key| (key.at_s - time_s).abs() < SAME_KEY_S)
    }

    /// Removes any key at this moment.
    pub fn remove_key(&mut self, time_s: f64) {
        self.keys.retain(|key| (key.at_s - time_s).abs() >= SAME_KEY_S);
    }
}
