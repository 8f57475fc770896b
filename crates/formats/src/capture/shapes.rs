//! The shapes of JSON in which tools save a race, and in which the game's server answers.
//!
//! No type here has a field for a player's name or account id, so neither is ever read.

use furlong_engine::Conditions;
use serde::Deserialize;

use super::runner::Runner;
use super::{Capture, CapturedRunner, Recording};
use crate::forgiving::{self, Keys, Lenient, words};
use crate::umalator::unpack;
use crate::{Entry, Error, Result, codes, limits};

/// The team of the player whose Team Trials a file holds.
const PLAYERS_TRIALS_TEAM: u8 = 1;

/// A JSON object with any of these is a capture.
pub(crate) const TELLING_KEYS: &[&str] = &[
    "race_start_params_array",
    "race_horse_data_array",
    "race_horse_data",
    "room_info",
    "race_result_info",
    "race_start_info",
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
    // A raw response spreads one race over these.
    data: Option<Box<Shape>>,
    room_info: Option<Box<Shape>>,
    race_result_info: Option<Box<Shape>>,
    race_start_info: Option<Box<Shape>>,
    race_start_params_array: Vec<Shape>,
    race_result_array: Vec<TeamResult>,
    round: Option<u32>,
    #[serde(alias = "race_horse_data")]
    race_horse_data_array: Vec<Runner>,
    #[serde(
        alias = "playerHorseIndex",
        alias = "<PlayerHorseIndex>k__BackingField",
        alias = "_playerHorseIndex"
    )]
    player_horse_index: Lenient<usize>,
    #[serde(skip)]
    player_team_id: Option<u8>,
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
    race_instance_id: Lenient<u32>,
    #[serde(alias = "randomSeed", alias = "<RandomSeed>k__BackingField")]
    random_seed: Option<String>,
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

pub(crate) fn read(json: &str) -> Result<Vec<Capture>> {
    let shapes: Vec<Shape> = match json.trim_start().starts_with('[') {
        true => forgiving::from_json(json, Keys::IgnoreUnknown)?,
        false => vec![forgiving::from_json(json, Keys::IgnoreUnknown)?],
    };
    let races: Vec<Shape> = shapes.into_iter().flat_map(|shape| shape.gathered().races()).collect();
    if races.len() > limits::CAPTURED_RACES {
        return Err(Error::Invalid(format!(
            "this holds {} races, and the limit is {}",
            races.len(),
            limits::CAPTURED_RACES
        )));
    }
    let several = races.len() > 1;
    let mut room = limits::UNPACKED_BYTES;
    let capture = |(race, number): (Shape, usize)| {
        let name = if several { format!("race {number}") } else { "this capture".to_owned() };
        race.capture(&mut room).map_err(|problem| Error::Invalid(format!("{name}: {problem}")))
    };
    races.into_iter().zip(1..).map(capture).collect()
}

impl Shape {
    /// With what its inner objects hold brought up beside its own keys, which win.
    fn gathered(mut self) -> Self {
        let parts = [
            self.data.take(),
            self.room_info.take(),
            self.race_result_info.take(),
            self.race_start_info.take(),
        ];
        parts.into_iter().flatten().map(|part| part.gathered()).fold(self, |own, part| {
            fn either<T>(own: Vec<T>, other: Vec<T>) -> Vec<T> {
                if own.is_empty() { other } else { own }
            }
            Self {
                race_start_params_array: either(own.race_start_params_array, part.race_start_params_array),
                race_result_array: either(own.race_result_array, part.race_result_array),
                race_horse_data_array: either(own.race_horse_data_array, part.race_horse_data_array),
                race_horse: either(own.race_horse, part.race_horse),
                player_team: either(own.player_team, part.player_team),
                player_best: own.player_best.or(part.player_best),
                player_horse_index: Lenient(own.player_horse_index.0.or(part.player_horse_index.0)),
                race_scenario: own.race_scenario.filter(|packed| !packed.is_empty()).or(part.race_scenario),
                race_instance_id: Lenient(own.race_instance_id.0.or(part.race_instance_id.0)),
                race_course_set: own.race_course_set.or(part.race_course_set),
                random_seed: own.random_seed.or(part.random_seed),
                race_master: own.race_master.or(part.race_master),
                ground_condition: own.ground_condition.or(part.ground_condition),
                weather: own.weather.or(part.weather),
                season: own.season.or(part.season),
                time: own.time.or(part.time),
                round: own.round.or(part.round),
                player_team_id: None,
                data: None,
                room_info: None,
                race_result_info: None,
                race_start_info: None,
            }
        })
    }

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
            race.player_team_id = Some(PLAYERS_TRIALS_TEAM);
        }
        self.race_start_params_array
    }

    fn conditions(&self) -> Result<Conditions> {
        let grade = self.race_master.as_ref().and_then(|race| race.grade.as_deref());
        Ok(Conditions {
            ground: codes::ground(self.ground_condition.as_deref())?,
            weather: codes::weather(self.weather.as_deref())?,
            season: codes::season(self.season.as_deref())?,
            // Some tools use this key for when the file was saved.
            time: codes::time(self.time.as_deref()).unwrap_or_default(),
            grade: codes::grade(grade).unwrap_or_default(),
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
            let gate = runner.frame_order.0.map_or(row, usize::from);
            let slot = (empty_gate(&mut runners, gate)).ok_or_else(|| {
                Error::Invalid(format!("gate {gate} is given twice, or is not in its replay"))
            })?;
            *slot = Some(runner.in_gate(gate, name)?);
        }
        let mut players_gates =
            Vec::from_iter(self.player_horse_index.0.map(|index| index.saturating_add(1)));
        for (runner, name) in
            self.player_team.into_iter().chain([self.player_best]).flatten().filter_map(with_name)
        {
            let gate = runner.frame_order.0.map_or(0, usize::from);
            players_gates.push(gate);
            if let Some(slot) = empty_gate(&mut runners, gate) {
                *slot = Some(runner.in_gate(gate, name)?);
            }
        }
        mark_players(&mut runners, &players_gates, self.player_team_id);
        Ok(Capture {
            course_id: self.race_course_set.and_then(|course| course.id).filter(|&id| id != 0),
            race_instance: self.race_instance_id.0,
            // Tools write its 32 bits with or without a sign.
            seed: self.random_seed.and_then(|seed| seed.trim().parse::<i64>().ok()).map(|seed| seed as i32),
            conditions,
            runners,
            recording,
            rebuilding: None,
        })
    }
}

/// Marks the runners in these gates, their team-mates and those of `team` as the player's.
fn mark_players(runners: &mut [Option<CapturedRunner>], gates: &[usize], team: Option<u8>) {
    let is_named = |entry: &Entry| entry.gate.is_some_and(|gate| gates.contains(&gate.into()));
    let mut entries = runners.iter().flatten().map(|runner| &runner.entry);
    let team = team.or_else(|| entries.find(|entry| is_named(entry))?.team);
    for CapturedRunner { entry, .. } in runners.iter_mut().flatten() {
        entry.player = is_named(entry) || team.is_some() && entry.team == team;
    }
}

fn empty_gate(runners: &mut [Option<CapturedRunner>], gate: usize) -> Option<&mut Option<CapturedRunner>> {
    runners.get_mut(gate.checked_sub(1)?).filter(|slot| slot.is_none())
}

impl Runner {
    fn in_gate(self, gate: usize, name: Option<String>) -> Result<CapturedRunner> {
        let mob = self.mob_id.0.filter(|&id| id != 0);
        let entry = self.entry().map_err(|problem| Error::Invalid(format!("gate {gate}: {problem}")))?;
        let name = words::excerpt(name.unwrap_or_default().trim());
        Ok(CapturedRunner { entry: Entry { name, gate: Some(gate as u8), ..entry }, mob })
    }
}
