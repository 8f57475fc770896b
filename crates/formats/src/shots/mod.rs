//! A shot list: how one race is cut into a clip. It is kept in a file of its own, beside the replay.

mod edit;
mod timing;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use furlong_engine::Timeline;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub use self::timing::ClipFrame;
use crate::{Error, Home, Result, forgiving, read_text, write_atomic};

/// The version of the file.
pub const SHOTS_VERSION: u32 = 1;
/// How the name of the file ends.
pub const EXTENSION: &str = "shots.ron";
/// Race seconds for each second of a clip.
pub const SPEEDS: RangeInclusive<f64> = 0.05..=16.0;
const MOST_SHOTS: usize = 1000;
/// No race, with all that comes before and after it, reaches outside these.
const TIMES_S: RangeInclusive<f64> = -600.0..=3600.0;

/// The shots of one race, in race order. What lies between two shots is left out of the clip.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShotList {
    version: u32,
    /// The [`fingerprint`] of the race that it was made for.
    #[serde(default)]
    race: String,
    /// The picture with which it was last exported.
    #[serde(default)]
    pub picture: Picture,
    /// They never overlap.
    pub shots: Vec<Shot>,
}

/// A stretch of the race, seen through one camera.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    /// Seconds since the gates opened.
    pub from_s: f64,
    /// The end is left out.
    pub to_s: f64,
    /// What it is seen through.
    #[serde(default)]
    pub camera: Camera,
    /// The gate of the runner whom it follows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub follow: Option<u8>,
    /// Within [`SPEEDS`].
    #[serde(default = "normal_speed")]
    pub speed: f64,
    /// Where the free camera is, in time order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub keys: Vec<Key>,
}

fn normal_speed() -> f64 {
    1.0
}

/// What a shot is seen through.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
pub enum Camera {
    /// The broadcast's own choice.
    #[default]
    Director,
    /// From behind.
    Chase,
    /// Through her eyes.
    #[strum(to_string = "First person")]
    FirstPerson,
    /// From above.
    Overhead,
    /// Where the shot's keys put it.
    Orbit,
    /// The 2D view.
    #[strum(to_string = "2D")]
    Map,
}

/// Where the free camera is at one moment, around the runner whom it follows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key {
    /// Seconds since the gates opened.
    pub at_s: f64,
    /// Degrees from straight ahead of her.
    pub around: f32,
    /// Degrees, from 0 to 85.
    pub up: f32,
    /// Metres, from 1 to 900.
    pub away: f32,
}

/// A clip's shape, and what is drawn over it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Picture {
    /// Width and height in pixels.
    pub size: Option<(u32, u32)>,
    /// Frames a second.
    pub fps: Option<u32>,
    /// The broadcast graphics.
    pub graphics: bool,
    /// The runners' name tags.
    pub tags: bool,
    /// The ring under the followed runner.
    pub ring: bool,
    /// A panel, by name.
    pub inset: Option<String>,
    /// It opens the clip, unless it is empty.
    pub title: String,
}

impl Default for Picture {
    fn default() -> Self {
        Self {
            size: None,
            fps: None,
            graphics: true,
            tags: true,
            ring: false,
            inset: None,
            title: String::new(),
        }
    }
}

/// Tells one finished race from another, whether we ran it or the game did.
pub fn fingerprint(timeline: &Timeline) -> String {
    let mut hash = Sha256::new_with_prefix(timeline.course.distance_m.to_le_bytes());
    for runner in timeline.outcome.iter().flat_map(|outcome| &outcome.runners) {
        hash.update(runner.time.to_le_bytes());
    }
    hex::encode(&hash.finalize()[..8])
}

/// Where the list of a race in this file belongs.
pub fn beside(race_file: &Path) -> PathBuf {
    race_file.with_extension(EXTENSION)
}

/// Where the app keeps its list for a race.
pub fn in_home(home: &Home, timeline: &Timeline) -> PathBuf {
    home.join("shots").join(format!("{}.{EXTENSION}", fingerprint(timeline)))
}

impl Shot {
    /// The director's view of a stretch, at normal speed.
    pub fn new(from_s: f64, to_s: f64) -> Self {
        Self { from_s, to_s, camera: Camera::Director, follow: None, speed: normal_speed(), keys: Vec::new() }
    }

    fn problem(&self, timeline: &Timeline) -> Option<String> {
        let is_placed = |key: &Key| {
            key.around.is_finite() && (0.0..=85.0).contains(&key.up) && (1.0..=900.0).contains(&key.away)
        };
        let Self { from_s, to_s, .. } = self;
        Some(if !TIMES_S.contains(from_s) || !TIMES_S.contains(to_s) {
            "keep it within the race".into()
        } else if from_s >= to_s {
            format!("it must end ({to_s:.2} s) after it starts ({from_s:.2} s)")
        } else if !SPEEDS.contains(&self.speed) {
            format!("choose a speed from {} to {}", SPEEDS.start(), SPEEDS.end())
        } else if self.follow.is_some_and(|gate| timeline.starters.iter().all(|runner| runner.gate != gate)) {
            "follow a gate that has a runner in it".into()
        } else if !self.keys.iter().all(is_placed) {
            "keep each key 0 to 85 degrees up and 1 to 900 m away".into()
        } else if !self.keys.is_sorted_by(|a, b| a.at_s < b.at_s)
            || self.keys.iter().any(|key| !TIMES_S.contains(&key.at_s))
        {
            "put its keys in time order, within the race".into()
        } else {
            return None;
        })
    }
}

impl ShotList {
    /// A list for this race.
    pub fn new(timeline: &Timeline, shots: Vec<Shot>) -> Self {
        Self { version: SHOTS_VERSION, race: fingerprint(timeline), picture: Picture::default(), shots }
    }

    /// Reads a list, for whatever race it was made.
    pub fn read(path: &Path) -> Result<Self> {
        let parse = |text: String| {
            let list: Self = forgiving::from_text(&text)?;
            forgiving::check_version(list.version, SHOTS_VERSION).map(|()| list)
        };
        parse(read_text(path)?).map_err(|error| error.in_file(path))
    }

    /// The list in a file, if there is one and it was made for this race.
    pub fn find(path: &Path, timeline: &Timeline) -> Result<Option<Self>> {
        let list = path.exists().then(|| Self::read(path)).transpose()?.filter(|list| list.is_for(timeline));
        list.iter().try_for_each(|list| list.check(timeline)).map_err(|error| error.in_file(path))?;
        Ok(list)
    }

    /// Whether it was made for this race.
    pub fn is_for(&self, timeline: &Timeline) -> bool {
        self.race == fingerprint(timeline)
    }

    /// Refuses shots that cannot be filmed in this race.
    pub fn check(&self, timeline: &Timeline) -> Result<()> {
        if !(1..=MOST_SHOTS).contains(&self.shots.len()) {
            return Err(Error::invalid(format!("give a shot list 1 to {MOST_SHOTS} shots")));
        }
        for (index, shot) in self.shots.iter().enumerate() {
            let overlaps = index > 0 && shot.from_s < self.shots[index - 1].to_s;
            let problem =
                shot.problem(timeline).or(overlaps.then(|| "start it after the one before ends".into()));
            if let Some(problem) = problem {
                let which =
                    if self.shots.len() == 1 { "the clip".into() } else { format!("shot {}", index + 1) };
                return Err(Error::invalid(format!("{which}: {problem}")));
            }
        }
        Ok(())
    }

    /// Writes it whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        write_atomic(path, forgiving::to_ron(self, 2))
    }
}
