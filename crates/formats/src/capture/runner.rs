//! A runner as the game's server states her, in a capture or in a roster.
//!
//! No type here has a field for a player's name or account id, so neither is ever read.

use furlong_engine::{Aptitude, Mood, Stats, Style};
use serde::Deserialize;
use serde_json::Value;

use crate::codes::coded;
use crate::forgiving::{self, Keys, Lenient};
use crate::{AptitudeFor, CardAptitudes, Entry, Error, Result, Roster, limits};

/// Where the game's raw responses keep a roster.
const ROSTER_LISTS: [&str; 2] = ["trained_chara_array", "trained_chara"];
/// A JSON object with any of these is a runner, or holds a roster.
pub(crate) const ROSTER_KEYS: &[&str] =
    &["skill_array", "proper_ground_turf", ROSTER_LISTS[0], ROSTER_LISTS[1]];

/// Dumps copy raw memory, so a count or an id that makes no sense is taken as unknown.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Runner {
    pub frame_order: Lenient<u8>,
    speed: Option<u16>,
    stamina: Option<u16>,
    pow: Option<u16>,
    power: Option<u16>,
    guts: Option<u16>,
    wiz: Option<u16>,
    running_style: Lenient<u16>,
    motivation: Lenient<u16>,
    popularity: Lenient<u8>,
    team_id: Lenient<u8>,
    team_rank: Lenient<u8>,
    chara_id: Lenient<u32>,
    card_id: Lenient<u32>,
    pub mob_id: Lenient<u32>,
    fans: Lenient<u32>,
    fan_count: Lenient<u32>,
    single_mode_win_count: Lenient<u32>,
    wins: Lenient<u32>,
    skill_array: Vec<Option<OwnedSkill>>,
    proper_distance_short: Option<u16>,
    proper_distance_mile: Option<u16>,
    proper_distance_middle: Option<u16>,
    proper_distance_long: Option<u16>,
    proper_running_style_nige: Option<u16>,
    proper_running_style_senko: Option<u16>,
    proper_running_style_sashi: Option<u16>,
    proper_running_style_oikomi: Option<u16>,
    proper_ground_turf: Option<u16>,
    proper_ground_dirt: Option<u16>,
}

#[derive(Deserialize)]
struct OwnedSkill {
    skill_id: u32,
    #[serde(default, alias = "skill_level")]
    level: Lenient<u8>,
}

/// A roster export, one runner of it, or the game's raw response that holds it.
pub(crate) fn read_roster(json: &str) -> Result<Roster> {
    let read = |json: &str| forgiving::from_json::<Runner>(json, Keys::IgnoreUnknown)?.entry();
    if json.trim_start().starts_with('[') {
        return Roster::read(json, read);
    }
    crate::files::check_size(json.len() as u64, limits::UNPACKED_BYTES)?;
    let whole: Value = serde_json::from_str(json).map_err(|error| forgiving::json_error(json, error))?;
    let mut lists = ROSTER_LISTS.iter().flat_map(|key| [&whole[key], &whole["data"][key]]);
    Roster::read(&lists.find(|list| list.is_array()).map_or_else(|| json.to_owned(), Value::to_string), read)
}

impl Runner {
    pub(super) fn entry(self) -> Result<Entry> {
        let stat = |key: &str, value: Option<u16>| {
            value.ok_or_else(|| Error::Invalid(format!("the key `{key}` is missing")))
        };
        let stats = Stats {
            speed: stat("speed", self.speed)?,
            stamina: stat("stamina", self.stamina)?,
            power: stat("pow` or `power", self.pow.or(self.power))?,
            guts: stat("guts", self.guts)?,
            wit: stat("wiz", self.wiz)?,
        };
        let aptitudes = self.aptitudes()?;
        // Torena's rosters state no style.
        let best_style = || {
            let styles = [Style::End, Style::Late, Style::Front, Style::Pace].into_iter();
            styles.max_by_key(|&style| aptitudes.get(AptitudeFor::of_style(style))).unwrap_or_default()
        };
        let style = self.running_style.0.and_then(Style::from_repr).unwrap_or_else(best_style);
        let mut entry = Entry {
            aptitudes,
            mood: self.motivation.0.and_then(Mood::from_repr).unwrap_or_default(),
            team: self.team_id.0.filter(|&team| team != 0),
            team_rank: self.team_rank.0.filter(|&rank| rank != 0),
            popularity: self
                .popularity
                .0
                .filter(|rank| (1..=furlong_engine::MAX_RUNNERS as u8).contains(rank)),
            fans: self.fans.0.or(self.fan_count.0),
            career_wins: self.single_mode_win_count.0.or(self.wins.0),
            // Every extra has character 1.
            character: (self.chara_id.0.filter(|&id| id != 0))
                .or(self.card_id.0.map(|outfit| outfit / 100))
                .filter(|&id| id > 1),
            ..Entry::uma("", style, stats)
        };
        for skill in self.skill_array.into_iter().flatten().filter(|skill| skill.skill_id != 0) {
            entry.add_skill(skill.skill_id, skill.level.0.unwrap_or(1).max(1));
        }
        Ok(entry)
    }

    fn aptitudes(&self) -> Result<CardAptitudes> {
        let sheet = [
            self.proper_distance_short,
            self.proper_distance_mile,
            self.proper_distance_middle,
            self.proper_distance_long,
            self.proper_running_style_nige,
            self.proper_running_style_senko,
            self.proper_running_style_sashi,
            self.proper_running_style_oikomi,
            self.proper_ground_turf,
            self.proper_ground_dirt,
        ];
        let letters = sheet.into_iter().map(|code| coded("aptitude", code, Aptitude::from_repr));
        Ok(CardAptitudes::of_sheet(letters.collect::<Result<Vec<_>>>()?))
    }
}
