//! The characters and the cups of the game's database.

use std::collections::BTreeMap;

use furlong_engine::{Aptitude, Conditions, Ground, Season, Stats, Style, TimeOfDay, Weather};

use super::GameData;
use crate::{CardAptitudes, Entry};

/// A character in one of her outfits, as she is before any training.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outfit {
    /// Such as `[Special Dreamer] Special Week`.
    pub title: String,
    /// The game's id of the character.
    pub character: u32,
    /// The style that she starts with.
    pub style: Style,
    /// All ten.
    pub aptitudes: CardAptitudes,
    /// The id of her unique skill, at three stars or more.
    pub unique: u32,
}

/// A Champions Meeting of the game's schedule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScheduledCup {
    /// The game's number for it, from 1.
    pub number: u32,
    /// Such as `Taurus Cup`. Names come round again each year.
    pub name: String,
    /// The id of its course.
    pub course: u32,
    /// Its day.
    pub conditions: Conditions,
}

/// Each row is an outfit's id, and its character, style, unique skill and ten letters.
const OUTFITS: &str = "SELECT card_data.id, printf('%d %d %d %d %d %d %d %d %d %d %d %d %d', chara_id, running_style,
    skill_id1, proper_distance_short, proper_distance_mile, proper_distance_middle, proper_distance_long,
    proper_running_style_nige, proper_running_style_senko, proper_running_style_sashi, proper_running_style_oikomi,
    proper_ground_turf, proper_ground_dirt)
    FROM card_data JOIN card_rarity_data ON card_id = card_data.id AND card_rarity_data.rarity = 5
    JOIN skill_set ON skill_set.id = card_rarity_data.skill_set";

/// Each row is a cup's number, and its course, season, weather, ground and time of day.
const CUPS: &str = "SELECT champions_id, printf('%d %d %d %d %d', course_set, season, weather, ground, time)
    FROM champions_race_condition JOIN race_condition ON race_condition.id = race_condition_id
    JOIN race_instance ON race_instance.id = race_instance_id JOIN race ON race.id = race_id WHERE round_id = 1";

// Categories of `text_data`.
const OUTFIT_TITLE: u32 = 4;
const CUP_NAME: u32 = 206;

impl GameData {
    /// `pairs` runs a query for an id and a text, and gives nothing where the database lacks its tables.
    pub(super) fn read_outfits_and_cups(&mut self, pairs: impl Fn(&str) -> BTreeMap<u32, String>) {
        let named = |query, category| {
            let mut names = pairs(&format!(
                "SELECT \"index\", substr(text, 1, 100) FROM text_data WHERE category = {category}"
            ));
            pairs(query).into_iter().filter_map(move |(id, row)| {
                let figures: Option<Vec<u32>> = row.split(' ').map(|figure| figure.parse().ok()).collect();
                Some((id, names.remove(&id)?, figures?))
            })
        };
        self.outfits =
            named(OUTFITS, OUTFIT_TITLE).filter_map(|(_, title, row)| Outfit::of(title, &row)).collect();
        self.cups =
            named(CUPS, CUP_NAME).filter_map(|(id, name, row)| ScheduledCup::of(id, name, &row)).collect();
    }
}

fn coded<T>(code: u32, from_code: fn(u16) -> Option<T>) -> Option<T> {
    from_code(code.try_into().ok()?)
}

impl Outfit {
    fn of(title: String, row: &[u32]) -> Option<Self> {
        let &[character, style, unique, ref letters @ ..] = row else { return None };
        let letters: Option<Vec<_>> = letters.iter().map(|&code| coded(code, Aptitude::from_repr)).collect();
        let style = coded(style, Style::from_repr)?;
        Some(Self { title, character, style, aptitudes: CardAptitudes::of_sheet(letters?), unique })
    }

    /// The character's name, without the outfit's.
    pub fn name(&self) -> &str {
        self.title.rsplit(']').next().unwrap_or_default().trim()
    }

    /// A runner of this outfit, with her name, aptitudes and unique skill, and these stats.
    pub fn entry(&self, stats: Stats) -> Entry {
        let aptitudes = self.aptitudes.clone();
        let character = Some(self.character);
        let mut entry = Entry { aptitudes, character, ..Entry::uma(self.name(), self.style, stats) };
        entry.add_skill(self.unique, 1);
        entry
    }
}

impl ScheduledCup {
    fn of(number: u32, name: String, row: &[u32]) -> Option<Self> {
        let &[course, season, weather, ground, time] = row else { return None };
        let conditions = Conditions {
            season: coded(season, Season::from_repr)?,
            weather: coded(weather, Weather::from_repr)?,
            ground: coded(ground, Ground::from_repr)?,
            time: coded(time, TimeOfDay::from_repr).unwrap_or_default(),
            ..Conditions::default()
        };
        Some(Self { number, name, course, conditions })
    }
}
