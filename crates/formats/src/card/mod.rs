//! The race card: a race as a person writes it.

mod aptitudes;
mod carried;
mod cautions;
mod change;
mod entry;
mod lock;
mod source;
mod stats;

use std::path::Path;

use furlong_engine::{Conditions, Era, Grade, Ground, Rules, Season, TimeOfDay, Weather};
use serde::{Deserialize, Serialize};

pub use self::aptitudes::{AptitudeFor, CardAptitudes};
pub use self::carried::Carried;
pub use self::change::Change;
pub use self::entry::{Entry, SkillRef};
pub(crate) use self::lock::CLASSIC_KEYS;
pub use self::lock::Setup;
pub(crate) use self::lock::strength;
pub use self::source::{CardSource, find_track_in, read_venue};
pub(crate) use self::source::{is_built_in, parse_venue};
pub(crate) use self::stats::STAT_KEYS;
use crate::{Result, forgiving, write_hand_written};

/// The version of the race card that is written.
pub const CARD_VERSION: u32 = 2;

/// A course, a day and a field. It serialises to RON or JSON, leaving out what is unset.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Card {
    /// Of the format.
    #[serde(default = "first_version")]
    pub version: u32,
    /// An id, a name, or the path of a course file from the card's own folder.
    pub course: String,
    /// Which rule set runs it.
    #[serde(default)]
    pub rules: Rules,
    /// Which server's rules and values apply, under the uma rules.
    #[serde(default)]
    pub era: Era,
    /// The going.
    #[serde(default)]
    pub ground: Ground,
    /// The weather.
    #[serde(default)]
    pub weather: Weather,
    /// The season.
    #[serde(default)]
    pub season: Season,
    /// The time of day.
    #[serde(default)]
    pub time: TimeOfDay,
    /// The grade of the race, which some skills test.
    #[serde(default)]
    pub grade: Grade,
    /// Career races add 400 to every stat.
    #[serde(default, skip_serializing_if = "is_default")]
    pub career: bool,
    /// Under the classic rules, weights follow the ratings.
    #[serde(default, skip_serializing_if = "is_default")]
    pub handicap: bool,
    /// Under the classic rules, the course has no character: it favours nobody.
    #[serde(default, skip_serializing_if = "is_default")]
    pub plain_course: bool,
    /// Prize money, in whole units of any currency.
    #[serde(default, skip_serializing_if = "is_default")]
    pub purse: Option<u64>,
    /// From 1 to 18. A runner's index here is her row.
    pub runners: Vec<Entry>,
    /// Empty but in a card that [`Card::packed`] has made ready to be written.
    #[serde(default, skip_serializing_if = "is_default")]
    pub carries: Carried,
    /// Where it came from. It is never written.
    #[serde(skip)]
    pub source: CardSource,
}

pub(crate) fn first_version() -> u32 {
    1
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Card {
    /// A card under the uma rules, on a firm and sunny spring day.
    pub fn new(course: impl Into<String>, runners: Vec<Entry>) -> Self {
        let Conditions { ground, weather, season, time, grade } = Conditions::default();
        Self {
            version: CARD_VERSION,
            course: course.into(),
            rules: Rules::Uma,
            era: Era::Global,
            ground,
            weather,
            season,
            time,
            grade,
            career: false,
            handicap: false,
            plain_course: false,
            purse: None,
            runners,
            carries: Carried::default(),
            source: CardSource::default(),
        }
    }

    /// The race that the app opens with. It needs no game data.
    pub fn demo() -> Self {
        Self::parse(include_str!("../../../../assets/races/demo.ron")).expect("our own card is sound")
    }

    /// Reads RON or JSON. Names and ranges are checked by [`Card::lock`].
    pub fn parse(text: &str) -> Result<Self> {
        let card: Self = forgiving::from_text(text)?;
        forgiving::check_version(card.version, CARD_VERSION)?;
        Self { source: CardSource::of_text(text), ..card }.unpacked()
    }

    /// Takes out the runner in this row, and closes the gap that she leaves in the gates.
    pub fn withdraw(&mut self, row: usize) -> Entry {
        let size = self.runners.len() as u8;
        let gone = self.runners.remove(row);
        let is_free = |gate: &u8| self.runners.iter().all(|entry| entry.gate != Some(*gate));
        let gap = gone.gate.or_else(|| (1..=size).rev().find(is_free)).unwrap_or(size);
        let gates = self.runners.iter_mut().filter_map(|entry| entry.gate.as_mut());
        gates.filter(|gate| **gate > gap).for_each(|gate| *gate -= 1);
        gone
    }

    /// Its ground, weather, season, time and grade.
    pub fn conditions(&self) -> Conditions {
        let Self { ground, weather, season, time, grade, .. } = *self;
        Conditions { ground, weather, season, time, grade }
    }

    /// Sets its ground, weather, season, time and grade.
    pub fn set_conditions(&mut self, conditions: Conditions) {
        Conditions {
            ground: self.ground,
            weather: self.weather,
            season: self.season,
            time: self.time,
            grade: self.grade,
        } = conditions;
    }

    /// The text of a `.ron` card.
    pub fn to_ron(&self) -> String {
        forgiving::to_ron(self, 3)
    }

    /// The text of a `.json` card.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("plain data always encodes") + "\n"
    }

    /// The card as a file at `path` would hold it: a course file goes by its path from there.
    pub fn moved_to(&self, path: &Path) -> Self {
        let mut card = Self { course: self.course_seen_from(path), ..self.clone() };
        card.source.file = Some(path.to_owned());
        card
    }

    /// Writes JSON if the name ends in `.json`, or else RON. Any comments of a card that was there are kept.
    pub fn save(&self, path: &Path) -> Result<()> {
        let json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        let card = Self { version: CARD_VERSION, ..self.moved_to(path) };
        write_hand_written(path, &if json { card.to_json() } else { card.to_ron() })
    }
}
