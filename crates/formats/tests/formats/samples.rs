//! Files in other tools' formats, made from our own demo race. The command line's and the app's tests use them too.

use std::io::Write;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use furlong_engine::{Field, States, Timeline};
use furlong_formats::{Card, Origin, Race, SkillBook};
use serde_json::{Value, json};

/// What a capture says of its player, which no file of ours may repeat.
pub const PLAYER_NAME: &str = "Trainer Nightjar";
pub const PLAYER_ID: u64 = 987_654_321_012;
/// The race instance that [`write_database`] knows, which is run on the demo course.
pub const RACE_INSTANCE: u32 = 500_001;
pub const GAME_SKILL: u32 = 200_001;

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

pub fn packed(bytes: &[u8]) -> String {
    STANDARD.encode(gzip(bytes))
}

/// The demo race with its gates in the order of its card.
pub fn race(seed: u64) -> Race {
    in_card_order(Card::demo(), seed)
}

/// Three of them over 1200 m, where the time taken matters.
pub fn short_race() -> Race {
    let mut card = Card { course: "10101".into(), ..Card::demo() };
    card.runners.truncate(3);
    in_card_order(card, 1)
}

pub fn in_card_order(mut card: Card, seed: u64) -> Race {
    card.runners.iter_mut().zip(1..).for_each(|(runner, gate)| runner.gate = Some(gate));
    Race::run(card.lock(&SkillBook::builtin()).unwrap(), seed.into()).unwrap()
}

/// How a version of the game lays out its records.
#[derive(Clone, Copy, Default)]
pub struct Layout {
    /// Bytes at the end of every record that we do not know.
    pub growth: usize,
    /// Whether each result has the newer Japanese tail.
    pub tails: bool,
}

macro_rules! put {
    ($bytes:expr, $($value:expr),+) => {{ $($bytes.extend($value.to_le_bytes());)+ }};
}

/// A timeline as the game would record it.
pub fn recording(timeline: &Timeline, layout: Layout) -> Vec<u8> {
    let outcome = timeline.outcome.as_ref().unwrap();
    let growth = vec![0xAB; layout.growth];
    let field_size = timeline.starters.len() as i32;
    let grown = layout.growth as i32;
    let seconds = |tick| timeline.time_of(tick).to_num::<f32>();
    let near_line =
        |tick| timeline.at(tick).iter().any(|frame| frame.distance > timeline.course.distance_m - 25);
    let ticks: Vec<u32> =
        (0..timeline.tick_count()).filter(|&tick| tick <= 16 || tick % 16 == 0 || near_line(tick)).collect();

    let mut bytes = Vec::new();
    put!(bytes, 4i32, 100_000_002i32, 50f32, field_size, 12 + grown, 31 + grown, 0i32);
    put!(bytes, (ticks.len() as i32), (4 + field_size * (12 + grown) + grown));
    for tick in ticks {
        put!(bytes, seconds(tick));
        for frame in timeline.at(tick) {
            let whole = |value: furlong_engine::units::Reading, scale: f32| {
                (value.to_num::<f32>() * scale).round() as u16
            };
            put!(
                bytes,
                frame.distance.to_num::<f32>(),
                whole(frame.lane, 1e4),
                whole(frame.speed, 100.0),
                whole(frame.hp, 1.0)
            );
            bytes.extend([frame.states.contains(States::RUSHED).into(), frame.front_blocker.unwrap_or(0xFF)]);
            bytes.extend(&growth);
        }
        bytes.extend(&growth);
    }
    put!(bytes, 0i32);
    for runner in &outcome.runners {
        let spurt = runner.spurt_start.map_or(-1.0, |metres| metres.to_num::<f32>());
        put!(
            bytes,
            (i32::from(runner.place) - 1),
            runner.shown_time.to_num::<f32>(),
            0f32,
            runner.start_delay.to_num::<f32>()
        );
        put!(bytes, 0u16, spurt, 2u8, 0i32, runner.time.to_num::<f32>());
        bytes.extend(&growth);
        if layout.tails {
            put!(bytes, 0i32, i32::from(runner.gate));
            bytes.extend(vec![7; 5 * usize::from(runner.gate)]);
        }
    }
    put!(bytes, 0i32, (timeline.activations.len() as i32 + 1));
    for fired in &timeline.activations {
        let duration = fired
            .until
            .map_or(-1, |until| (until - fired.tick) as i32 * 666 - 1)
            .max(-i32::from(fired.until.is_none()));
        put!(bytes, (26 + grown as i16), seconds(fired.tick), 3u8, 5u8, i32::from(fired.runner), fired.skill);
        put!(bytes, duration, i32::from(fired.alternative), fired.targets);
        bytes.extend(&growth);
    }
    // A duel, entered by the runner in gate 3.
    put!(bytes, 10i16, seconds(1500), 5u8, 1u8, 2i32);
    bytes
}

/// The field as the game's server states it.
pub fn field(race: &Race) -> Vec<Value> {
    let Origin::Simulation { setup, .. } = &race.origin else { unreachable!() };
    let Field::Uma(field) = &setup.locked.field else { unreachable!() };
    let runner = |runner: &furlong_engine::Runner| {
        let skills: Vec<_> =
            runner.skills.iter().map(|skill| json!({"skill_id": skill.id, "level": skill.level})).collect();
        json!({
            "frame_order": runner.gate, "viewer_id": PLAYER_ID, "trainer_name": PLAYER_NAME,
            "owner_viewer_id": PLAYER_ID, "owner_trainer_name": PLAYER_NAME,
            "chara_id": 1000 + u32::from(runner.gate.unwrap()), "team_id": 0, "popularity": runner.popularity,
            "speed": runner.stats.speed, "stamina": runner.stats.stamina, "pow": runner.stats.power,
            "guts": runner.stats.guts, "wiz": runner.stats.wit, "running_style": runner.style as u16,
            "motivation": runner.mood as u16, "single_mode_win_count": 25, "skill_array": skills,
            "proper_distance_short": 1, "proper_distance_mile": 2, "proper_distance_middle": 7, "proper_distance_long": 8,
            "proper_ground_turf": 7, "proper_ground_dirt": 3, "proper_running_style_nige": 7,
            "proper_running_style_senko": 7, "proper_running_style_sashi": 7, "proper_running_style_oikomi": 7,
        })
    };
    field.runners.iter().map(runner).collect()
}

fn scenario(race: &Race) -> String {
    packed(&recording(&race.timeline, Layout::default()))
}

pub fn single_race(race: &Race) -> Value {
    json!({
        "race_horse_data_array": field(race), "race_course_set": {"id": race.track.course.id}, "race_scenario": scenario(race),
        "ground_condition": 1, "weather": 1, "season": 1,
    })
}

pub fn team_trials(races: &[Race]) -> Value {
    let start = |(race, round): (&Race, u32)| json!({"round": round, "race_instance_id": RACE_INSTANCE, "ground_condition": 1, "weather": 1, "season": 1, "race_horse_data_array": field(race)});
    let result = |(race, round): (&Race, u32)| json!({"round": round, "race_scenario": scenario(race)});
    json!({
        "race_start_params_array": races.iter().zip(1..).map(start).collect::<Vec<_>>(),
        "race_result_array": races.iter().zip(1..).map(result).collect::<Vec<_>>(),
    })
}

pub fn client_object(race: &Race) -> Value {
    let runners =
        field(race).into_iter().map(|data| json!({"trainerName": PLAYER_NAME, "responseHorseData": data}));
    json!({
        "raceHorse": runners.collect::<Vec<_>>(), "raceCourseSet": {"id": race.track.course.id}, "simDataBase64": scenario(race),
        "groundCondition": "Good", "weather": "Sunny", "season": "Spring", "time": "Daytime",
    })
}

pub fn older_client_object(race: &Race) -> Value {
    let runners = field(race)
        .into_iter()
        .map(|data| json!({"<TrainerName>k__BackingField": PLAYER_NAME, "_responseHorseData": data}));
    json!({
        "<RaceHorse>k__BackingField": runners.collect::<Vec<_>>(),
        "<RaceCourseSet>k__BackingField": {"<Id>k__BackingField": 10606},
        "<SimDataBase64>k__BackingField": scenario(race),
        "<GroundCondition>k__BackingField": "Good",
    })
}

pub fn umalator_runner() -> Value {
    json!({
        "outfitId": "100101", "speed": 1200, "stamina": 900, "power": 1000, "guts": 500, "wisdom": 700, "strategy": "Sasi",
        "distanceAptitude": "S", "surfaceAptitude": "A", "strategyAptitude": "B", "skills": [],
    })
}

pub fn link(content: &Value) -> String {
    let escaped =
        packed(content.to_string().as_bytes()).replace('+', "%2B").replace('/', "%2F").replace('=', "%3D");
    format!("https://example.org/umalator-global/#{escaped}")
}

/// A database with the columns of an early version of the game, and one skill of our own making.
pub fn write_database(path: &Path, skill_name: &str) {
    let mut columns = vec![format!("{GAME_SKILL} AS id, 2 AS rarity, 1 AS activate_lot, '401' AS tag_id")];
    for number in 1..=2 {
        columns.push(format!("'phase==1' AS condition_{number}, 30000 AS float_ability_time_{number}, 5000000 AS float_cooldown_time_{number}"));
        for slot in (1..=3).map(|effect| format!("{number}_{effect}")) {
            let ability = if slot == "1_1" { 27 } else { 0 };
            columns.push(format!("{ability} AS ability_type_{slot}, 3500 AS float_ability_value_{slot}, 1 AS target_type_{slot}, 0 AS target_value_{slot}"));
        }
    }
    _ = std::fs::remove_file(path);
    let tables = format!(
        "CREATE TABLE skill_data AS SELECT {};
         CREATE TABLE text_data (category, \"index\", text);
         INSERT INTO text_data VALUES (47, {GAME_SKILL}, '{skill_name}'), (6, 1001, 'First Light');
         CREATE TABLE single_mode_skill_need_point AS SELECT {GAME_SKILL} AS id, 170 AS need_skill_point;
         CREATE TABLE race AS SELECT 7 AS id, 10606 AS course_set, 200 AS grade;
         CREATE TABLE race_instance AS SELECT {RACE_INSTANCE} AS id, 7 AS race_id, 4 AS time;",
        columns.join(", ")
    );
    rusqlite::Connection::open(path).unwrap().execute_batch(&tables).unwrap();
}

/// A list in GameTora's form: a unique skill that differs by server, its inherited form, and one beyond our rules.
pub fn gametora() -> Value {
    let groups = |condition: &str, value: i32| json!([{"base_time": 50000, "condition": condition, "effects": [{"type": 27, "value": value}]}]);
    json!([
        {
            "id": 100991, "rarity": 5, "activation": 0, "name_en": "Made Up", "enname": "Invented", "jpname": "架空",
            "condition_groups": groups("phase==3", 4500),
            "gene_version": {"id": 900991, "rarity": 1, "activation": 1, "cost": 200, "condition_groups": groups("phase==3", 2500)},
            "loc": {"en": {"condition_groups": groups("phase==2", 3500)}},
        },
        {"id": 200991, "rarity": 1, "activation": 1, "enname": "Moon Walk", "condition_groups": groups("moon_phase==1", 1500)},
    ])
}
