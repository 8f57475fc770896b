//! The four shapes of JSON in which tools save a race, and the roster, whose runners are the same.
//!
//! No type here has a field for a player's name or account id, so neither is ever read.

use furlong_engine::{Aptitude, Conditions, Grade, Ground, Mood, Season, Stats, Style, TimeOfDay, Weather};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{Capture, CapturedRunner, Recording};
use crate::forgiving::{self, Keys, words};
use crate::umalator::{coded, unpack};
use crate::{CardAptitudes, Entry, Error, Result, limits};

/// A JSON object with any of these is a capture.
pub(crate) const TELLING_KEYS: &[&str] = &[
    "race_start_params_array",
    "race_horse_data_array",
    "race_scenario",
    "raceHorse",
    "simDataBase64",
    "<RaceHorse>k__BackingField",
    "<SimDataBase64>k__BackingField",
];

/// One race in any shape, or the Team Trials file that holds several.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Shape {
    race_start_params_array: Vec<Shape>,
    race_result_array: Vec<TeamResult>,
    round: Option<u32>,
    race_horse_data_array: Vec<Runner>,
    #[serde(alias = "raceHorse", alias = "<RaceHorse>k__BackingField")]
    race_horse: Vec<Option<ClientRunner>>,
    // The player's own runners again, which fill gaps in a field that was saved in part.
    #[serde(alias = "playerTeamMemberArray", alias = "<PlayerTeamMemberArray>k__BackingField")]
    player_team: Vec<Option<ClientRunner>>,
    #[serde(
        alias = "playerTeamTopFinishOrderHorse",
        alias = "<PlayerTeamTopFinishOrderHorse>k__BackingField"
    )]
    player_best: Option<ClientRunner>,
    #[serde(alias = "simDataBase64", alias = "<SimDataBase64>k__BackingField")]
    race_scenario: Option<String>,
    race_instance_id: Option<u32>,
    #[serde(alias = "raceCourseSet", alias = "<RaceCourseSet>k__BackingField")]
    race_course_set: Option<CourseSet>,
    #[serde(alias = "raceMaster", alias = "_raceMaster")]
    race_master: Option<RaceMaster>,
    // Each is a code, or the game's internal word.
    #[serde(alias = "groundCondition", alias = "<GroundCondition>k__BackingField")]
    ground_condition: Option<String>,
    #[serde(alias = "<Weather>k__BackingField")]
    weather: Option<String>,
    #[serde(alias = "<Season>k__BackingField")]
    season: Option<String>,
    #[serde(alias = "<Time>k__BackingField")]
    time: Option<String>,
}

#[derive(Deserialize)]
struct TeamResult {
    round: Option<u32>,
    race_scenario: Option<String>,
}

#[derive(Deserialize)]
struct CourseSet {
    #[serde(alias = "<Id>k__BackingField")]
    id: Option<u32>,
}

#[derive(Deserialize)]
struct RaceMaster {
    #[serde(alias = "<Grade>k__BackingField")]
    grade: Option<String>,
}

#[derive(Deserialize)]
struct ClientRunner {
    #[serde(rename = "charaName", alias = "<charaName>k__BackingField")]
    character_name: Option<String>,
    #[serde(rename = "responseHorseData", alias = "_responseHorseData")]
    data: Option<Runner>,
}

#[derive(Deserialize)]
struct Runner {
    frame_order: Option<u8>,
    speed: u16,
    stamina: u16,
    pow: Option<u16>,
    power: Option<u16>,
    guts: u16,
    wiz: u16,
    running_style: u16,
    motivation: Option<u16>,
    popularity: Option<u8>,
    team_id: Option<u8>,
    chara_id: Option<u32>,
    card_id: Option<u32>,
    mob_id: Option<u32>,
    fans: Option<u32>,
    fan_count: Option<u32>,
    single_mode_win_count: Option<u32>,
    wins: Option<u32>,
    #[serde(default)]
    skill_array: Vec<OwnedSkill>,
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
    level: Option<u8>,
}

/// A list of them, or one alone.
fn one_or_more<T: DeserializeOwned>(json: &str) -> Result<Vec<T>> {
    if json.trim_start().starts_with('[') {
        return forgiving::from_json(json, Keys::IgnoreUnknown);
    }
    Ok(vec![forgiving::from_json(json, Keys::IgnoreUnknown)?])
}

pub(crate) fn read_roster(json: &str) -> Result<crate::Roster> {
    Ok(one_or_more::<Runner>(json)?.into_iter().map(Runner::entry).collect())
}

pub(crate) fn read(json: &str) -> Result<Vec<Capture>> {
    let races: Vec<Shape> = one_or_more::<Shape>(json)?.into_iter().flat_map(Shape::races).collect();
    if races.len() > limits::CAPTURED_RACES {
        return Err(Error::Invalid(format!(
            "this holds {} races, and the limit is {}",
            races.len(),
            limits::CAPTURED_RACES
        )));
    }
    let (several, mut room) = (races.len() > 1, limits::UNPACKED_BYTES);
    let capture = |(race, number): (Shape, usize)| {
        let name = if several { format!("race {number}") } else { "this capture".to_owned() };
        race.capture(&mut room).map_err(|problem| Error::Invalid(format!("{name}: {problem}")))
    };
    races.into_iter().zip(1..).map(capture).collect()
}

/// A code, or the code of one of the game's words, which are listed from code 1.
fn code_of(key: &str, value: Option<&str>, internal_words: &[&[&str]]) -> Result<Option<u16>> {
    let Some(value) = value.filter(|value| !words::same_word(value, "none")) else { return Ok(None) };
    let by_word = || {
        (1..).zip(internal_words).find(|(_, known)| words::pick(value, known).is_some()).map(|(code, _)| code)
    };
    let unknown =
        || Error::Invalid(format!("`{}` is not a value of `{key}` that we know", words::excerpt(value)));
    value.trim().parse().ok().or_else(by_word).map(Some).ok_or_else(unknown)
}

impl Shape {
    fn races(mut self) -> Vec<Self> {
        if self.race_start_params_array.is_empty() {
            return vec![self];
        }
        for (index, race) in self.race_start_params_array.iter_mut().enumerate().take(limits::CAPTURED_RACES)
        {
            let mut results = self.race_result_array.iter_mut().enumerate();
            let own = results
                .find(|(row, result)| result.round.zip(race.round).map_or(*row == index, |(a, b)| a == b));
            race.race_scenario = own.and_then(|(_, result)| result.race_scenario.take());
        }
        self.race_start_params_array
    }

    fn conditions(&self) -> Result<Conditions> {
        // The game calls firm ground Good, and good ground Soft.
        let ground = code_of(
            "ground",
            self.ground_condition.as_deref(),
            &[&["Good", "Firm"], &["Soft"], &["Hard"], &["Bad", "Heavy"]],
        )?;
        let weather =
            code_of("weather", self.weather.as_deref(), &[&["sunny"], &["cloudy"], &["rainy"], &["snowy"]])?;
        let season = code_of(
            "season",
            self.season.as_deref(),
            &[&["spring"], &["summer"], &["autumn"], &["winter"], &["blossom"]],
        )?;
        let time = code_of("time", self.time.as_deref(), &[&["morning"], &["day"], &["evening"], &["night"]]);
        Ok(Conditions {
            ground: coded("ground", ground, Ground::from_repr)?,
            weather: coded("weather", weather, Weather::from_repr)?,
            season: coded("season", season, Season::from_repr)?,
            // Some tools use this key for when the file was saved.
            time: time.ok().flatten().and_then(TimeOfDay::from_repr).unwrap_or_default(),
            grade: self
                .race_master
                .as_ref()
                .and_then(|race| Grade::from_repr(race.grade.as_ref()?.parse().ok()?))
                .unwrap_or_default(),
        })
    }

    /// `room` is how many more unpacked bytes this file may have.
    fn capture(self, room: &mut usize) -> Result<Capture> {
        let packed = (self.race_scenario.as_deref().filter(|packed| !packed.is_empty()))
            .ok_or_else(|| Error::invalid("it holds no replay (`race_scenario` or `simDataBase64`)"))?;
        let unpacked = unpack(packed, "its replay")?;
        *room = room.checked_sub(unpacked.len()).ok_or_else(|| {
            Error::Invalid(format!(
                "the replays unpack to more than the limit of {} MB",
                limits::UNPACKED_BYTES >> 20
            ))
        })?;
        let recording = Recording::decode(&unpacked)?;
        let conditions = self.conditions()?;

        let mut runners = vec![None; recording.results.len()];
        let with_name = |runner: ClientRunner| Some((runner.data?, runner.character_name));
        let field = (self.race_horse_data_array.into_iter().map(|runner| (runner, None)))
            .chain(self.race_horse.into_iter().flatten().filter_map(with_name));
        for ((runner, name), row) in field.zip(1..) {
            let gate = runner.frame_order.map_or(row, usize::from);
            let slot = (empty_gate(&mut runners, gate)).ok_or_else(|| {
                Error::Invalid(format!("gate {gate} is given twice, or is not in its replay"))
            })?;
            *slot = Some(runner.in_gate(gate, name)?);
        }
        for (runner, name) in
            self.player_team.into_iter().chain([self.player_best]).flatten().filter_map(with_name)
        {
            let gate = runner.frame_order.map_or(0, usize::from);
            if let Some(slot) = empty_gate(&mut runners, gate) {
                *slot = Some(runner.in_gate(gate, name)?);
            }
        }
        Ok(Capture {
            course_id: self.race_course_set.and_then(|course| course.id).filter(|&id| id != 0),
            race_instance: self.race_instance_id,
            conditions,
            runners,
            recording,
        })
    }
}

fn empty_gate(runners: &mut [Option<CapturedRunner>], gate: usize) -> Option<&mut Option<CapturedRunner>> {
    runners.get_mut(gate.checked_sub(1)?).filter(|slot| slot.is_none())
}

impl Runner {
    fn in_gate(self, gate: usize, name: Option<String>) -> Result<CapturedRunner> {
        let mob = self.mob_id.filter(|&id| id != 0);
        let entry = self.entry().map_err(|problem| Error::Invalid(format!("gate {gate}: {problem}")))?;
        let name = words::excerpt(name.unwrap_or_default().trim());
        Ok(CapturedRunner { entry: Entry { name, gate: Some(gate as u8), ..entry }, mob })
    }

    fn entry(self) -> Result<Entry> {
        let Self { speed, stamina, guts, wiz: wit, .. } = self;
        let power =
            self.pow.or(self.power).ok_or_else(|| Error::invalid("the key `pow` or `power` is missing"))?;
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
        let sheet = sheet
            .into_iter()
            .map(|code| coded("aptitude", code, Aptitude::from_repr))
            .collect::<Result<Vec<_>>>()?;
        let style = coded("running_style", Some(self.running_style), Style::from_repr)?;
        let mut entry = Entry {
            aptitudes: CardAptitudes::of_sheet(sheet),
            mood: coded("motivation", self.motivation, Mood::from_repr)?,
            team: self.team_id.filter(|&team| team != 0),
            popularity: self.popularity.filter(|&rank| rank != 0),
            fans: self.fans.or(self.fan_count),
            career_wins: self.single_mode_win_count.or(self.wins),
            // Every extra has character 1.
            character: self.chara_id.or(self.card_id.map(|outfit| outfit / 100)).filter(|&id| id > 1),
            ..Entry::uma("", style, Stats { speed, stamina, power, guts, wit })
        };
        for skill in self.skill_array {
            entry.add_skill(skill.skill_id, skill.level.unwrap_or(1).max(1));
        }
        Ok(entry)
    }
}
