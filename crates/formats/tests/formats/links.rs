use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use furlong_engine::{Aptitude, Era, Field, Ground, Mood, Style};
use furlong_formats::{AptitudeFor, Card, Opened, Roster, SkillBook, SkillRef, open, open_text, umalator};
use serde_json::{Value, json};

use crate::samples::{self, link, umalator_runner};
use crate::{assert_says, card, locked, opened_card, refusal, shared};

fn duel() -> Value {
    json!({"courseId": 10606, "seed": 42, "racedef": {"mood": -1, "ground": 2, "time": 0}, "uma1": umalator_runner(), "uma2": umalator_runner()})
}

#[test]
fn an_older_link_gives_both_runners_its_mood_and_a_newer_one_their_own() {
    let mut content = duel();
    content["uma2"]["mood"] = 2.into();
    let opened = opened_card(&link(&content));
    assert_eq!((opened.seed, opened.card.ground), (Some(42.into()), Ground::Good));
    assert_eq!(
        opened.card.runners.iter().map(|runner| runner.mood).collect::<Vec<_>>(),
        [Mood::Bad, Mood::Great]
    );
}

#[test]
fn a_link_survives_being_passed_around() {
    let clean = link(&duel());
    let (start, end) = clean.split_at(90);
    let variants = [
        format!("\u{feff}  {clean}\r\n"),
        format!("<{clean}>"),
        format!("\"{clean}\""),
        format!("see {clean} and tell me"),
        format!("{start}\r\n{end}"),
        format!("[InternetShortcut]\r\nURL={clean}\r\nIconIndex=0\r\n"),
        format!("[my build]({clean})"),
        format!("Mine (new): {clean}"),
        format!("[12:01] Bo: {clean}"),
        clean.replace("%2B", "+").replace("%2F", "/").replace("%3D", ""),
        clean.replace("%2F", "%2f"),
        clean.split_once('#').unwrap().1.to_owned(),
        duel().to_string(),
    ];
    for variant in variants {
        assert_eq!(card(&variant), card(&clean), "{variant}");
    }
    assert_says(&refusal(&clean[..clean.len() - 30]), &["the link is damaged or cut short"]);
    assert_says(&refusal("https://example.org/umalator/"), &["link", "holds no race"]);
}

#[test]
fn a_link_runs_on_the_server_of_its_page() {
    let era = |content: &Value, page: &str| card(&link(content).replace("umalator-global/", page)).era;
    let pages = ["umalator-global/", "umalator/", "umalator/index.html", "tools/"];
    assert_eq!(pages.map(|page| era(&duel(), page)), [Era::Global, Era::Japan, Era::Japan, Era::Global]);
    let mut content = duel();
    content["uma1"]["speed"] = 2200.into();
    assert_eq!(era(&content, "tools/"), Era::Japan);
}

#[test]
fn the_games_words_for_a_day_stand_for_its_codes() {
    let day = |racedef: Value| {
        card(&link(&json!({"courseId": 10606, "racedef": racedef, "uma1": umalator_runner()})))
    };
    assert_eq!(
        day(
            json!({"ground": "Soft", "weather": "Snow", "season": "Fall", "time": "Night", "grade": "G2", "mood": "Great"})
        ),
        day(json!({"ground": 2, "weather": 4, "season": 3, "time": 4, "grade": 200, "mood": 2}))
    );
    assert_eq!(day(json!({"ground": "Good"})).ground, Ground::Firm);
}

#[test]
fn what_a_link_sets_and_the_race_goes_without_is_named() {
    let mut content = duel();
    content["debufUma"] = umalator_runner();
    content["hintLevels"] = json!({"200331": 3, "200332": 0});
    content["uma1"]["forcedSkillPositions"] = json!({});
    let source = card(&link(&content)).source;
    assert_eq!((source.notes.len(), source.is_pair, source.hints), (0, true, [(200331, 3)].into()));

    content["debufUma"]["skills"] = json!(["200851"]);
    content["pacer"] = umalator_runner();
    content["uma1"]["forcedSkillPositions"] = json!({"200331": 800});
    let cautions = locked(&link(&content)).cautions(&SkillBook::builtin()).concat();
    assert_says(&cautions, &["`debufUma`", "`pacer`", "`forcedSkillPositions`"]);
}

#[test]
fn a_torena_code_has_a_whole_field() {
    let runner = |strategy: &str, gate: Value| {
        json!({
            "outfitId": "", "speed": 1000, "stamina": 900, "power": 800, "guts": 700, "wisdom": 600, "strategy": strategy, "mood": 1,
            "distanceAptitude": "A", "surfaceAptitude": "S", "strategyAptitude": "S",
            "aptitudes": {"distanceShort": "G", "distanceMile": "F", "distanceMiddle": "S", "distanceLong": "E", "turf": "B", "dirt": "G",
                "nige": "C", "senko": "A", "sashi": "A", "oikomi": "D"},
            "skills": ["201", "201-1"], "skillLevels": {"201": 4, "202": 2}, "gate": gate, "team": null,
        })
    };
    let mut content = json!({"version": 1, "courseId": 10606, "racedef": {"ground": 4}, "seed": null,
        "runners": [runner("Runaway", 2.into()), runner("End Closer", Value::Null)]});
    let code = |content: &Value| {
        format!("rs1:{}", URL_SAFE_NO_PAD.encode(samples::gzip(content.to_string().as_bytes())))
    };
    let Field::Uma(field) = locked(&code(&content)).locked.field else { unreachable!() };
    let read = field
        .runners
        .iter()
        .map(|runner| (runner.style, runner.gate, runner.aptitudes.style, runner.skills[1].level));
    assert_eq!(
        read.collect::<Vec<_>>(),
        [(Style::Runaway, Some(2), Aptitude::C, 4), (Style::End, None, Aptitude::D, 4)]
    );
    assert_eq!(
        (field.runners[0].aptitudes.distance, field.runners[0].aptitudes.surface),
        (Aptitude::S, Aptitude::B)
    );
    content["version"] = 2.into();
    assert_says(&refusal(&code(&content)), &["version 2"]);
}

#[test]
fn a_copied_runner_goes_back_out_as_she_came() {
    let mut copied = umalator_runner();
    copied["aptitudes"] = json!(["G", "C", "S", "A", "A", "B", "B", "E", "A", "G"]);
    copied["skills"] = json!(["100011", "200331", "200852", "200852"]);
    copied["uniqueLv"] = 4.into();
    copied["mood"] = (-2).into();
    copied["popularity"] = 3.into();
    let Opened::Runners(Roster { runners, .. }) = open_text(&copied.to_string()).unwrap() else {
        panic!("no runner")
    };
    assert_eq!(runners[0].skill_levels.iter().collect::<Vec<_>>(), [(&SkillRef::Id(100011), &4)]);
    assert_eq!(
        runners[0].aptitudes.get(AptitudeFor::Distance),
        None,
        "her sheet must decide on another course"
    );
    let written = umalator::write_runner(&runners[0], None, &SkillBook::builtin()).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&written).unwrap(), copied);

    let ours = umalator::write_runner(&Card::demo().runners[0], None, &SkillBook::builtin());
    assert_says(&ours.unwrap_err().to_string(), &["Catch Me at Dawn", "Umalator cannot take it"]);
}

#[test]
fn the_real_links_lock() {
    let Some(data) = shared("game/master.mdb") else { return };
    let book = SkillBook::builtin().with_game_data(&data).unwrap();
    for name in ["link-3.txt", "link-26.txt", "link-75.txt"] {
        let Opened::Card(opened) = open(&shared("umalator").unwrap().join(name)).unwrap() else {
            panic!("no card")
        };
        let setup = opened.card.lock(&book).unwrap();
        assert_eq!(setup.card.runners.iter().map(|runner| runner.mood).collect::<Vec<_>>(), [Mood::Great; 2]);
    }
}
