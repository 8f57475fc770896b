use std::sync::Arc;

use furlong_engine::{Channels, EventKind, Field, Grade, Ground, Season, TimeOfDay, Weather};
use furlong_formats::capture::{CaptureFolder, Recording};
use furlong_formats::{
    Capture, Card, Error, Home, Opened, Origin, Race, SkillBook, import, open, open_text, replay,
};
use serde_json::{Value, json};

use crate::samples::{self, Layout, PLAYER_ID, PLAYER_NAME};
use crate::{assert_says, refusal, shared};

#[track_caller]
fn captures(json: &Value) -> Vec<Arc<Capture>> {
    let Opened::Captures(captures) = open_text(&json.to_string()).unwrap() else { panic!("no capture") };
    captures
}

fn watched(capture: &Arc<Capture>, book: &SkillBook) -> Race {
    capture.race(capture.track(book).unwrap(), book).unwrap()
}

fn relocked(capture: &Arc<Capture>) -> furlong_formats::Setup {
    let book = SkillBook::builtin();
    capture.card(capture.track(&book).unwrap(), &book).unwrap().lock(&book).unwrap()
}

#[test]
fn the_four_shapes_hold_the_same_race() {
    let race = samples::race(1);
    let single = captures(&samples::single_race(&race)).remove(0);
    assert_eq!(captures(&samples::client_object(&race))[0], single);
    assert_eq!(captures(&samples::older_client_object(&race))[0], single);

    let mut trials = samples::team_trials(&[samples::race(2), race]);
    trials["race_result_array"].as_array_mut().unwrap().reverse();
    let trials = captures(&trials);
    assert_ne!(trials[0].recording, single.recording);
    assert_eq!((&trials[1].recording, &trials[1].runners), (&single.recording, &single.runners));
}

#[test]
fn records_that_have_grown_are_stepped_over() {
    let timeline = samples::race(1).timeline;
    let decoded =
        |growth, tails| Recording::decode(&samples::recording(&timeline, Layout { growth, tails })).unwrap();
    assert_eq!(decoded(6, false), decoded(0, false));
    assert_eq!(decoded(0, true), decoded(0, false));
}

#[test]
fn sparse_frames_come_back_close_to_the_race_that_was_run() {
    let truth = samples::race(3);
    let ours = watched(&captures(&samples::single_race(&truth))[0], &SkillBook::builtin()).timeline;
    let truth = truth.timeline;
    assert_eq!((ours.tick_count(), ours.channels), (truth.tick_count(), Channels::SKILLS));
    for runner in 0..truth.starters.len() {
        let errors =
            ours.frames_of(runner).zip(truth.frames_of(runner)).map(|(a, b)| a.distance.dist(b.distance));
        let worst = errors.max().unwrap();
        assert!(worst < 0.4, "runner {runner} is {worst} m out");
        assert!(ours.frames_of(runner).is_sorted_by_key(|frame| frame.distance));
    }
    let (outcome, real) = (ours.outcome.as_ref().unwrap(), truth.outcome.as_ref().unwrap());
    assert_eq!((outcome.hash, outcome.finishing_order()), (None, real.finishing_order()));
    let places = ours.at(ours.last_tick()).iter().map(|frame| frame.place);
    assert!(places.eq(real.runners.iter().map(|runner| runner.place)));
    let spans = |timeline: &furlong_engine::Timeline| -> Vec<_> {
        timeline
            .activations
            .iter()
            .map(|fired| (fired.tick, fired.runner, fired.skill, fired.until))
            .collect()
    };
    assert_eq!(spans(&ours), spans(&truth));
    assert!(
        ours.events.iter().any(|event| (event.tick, event.runner, event.kind) == (1500, 2, EventKind::Duel))
    );
}

#[test]
fn a_capture_becomes_the_card_that_was_run() {
    let race = samples::race(1);
    let Origin::Simulation { setup, .. } = &race.origin else { unreachable!() };
    let mut ours = relocked(&captures(&samples::client_object(&race))[0]).locked;
    let (Field::Uma(field), Field::Uma(real)) = (&mut ours.field, &setup.locked.field) else {
        unreachable!()
    };
    for (runner, real) in field.runners.iter_mut().zip(&real.runners) {
        runner.name = real.name.clone();
        runner.character = None;
    }
    assert_eq!(ours, setup.locked);
}

#[test]
fn a_career_race_is_known_by_its_hp() {
    let race = samples::in_card_order(Card { career: true, ..Card::demo() }, 1);
    assert!(relocked(&captures(&samples::single_race(&race))[0]).card.career);
}

#[test]
fn the_games_own_words_are_read_as_the_game_means_them() {
    let mut json = samples::client_object(&samples::race(1));
    for (word, ground) in [
        ("Good", Ground::Firm),
        ("Soft", Ground::Good),
        ("Hard", Ground::Soft),
        ("Bad", Ground::Heavy),
        ("3", Ground::Soft),
    ] {
        json["groundCondition"] = word.into();
        assert_eq!(captures(&json)[0].conditions.ground, ground, "{word}");
    }
    (json["weather"], json["season"]) = ("Snow".into(), "CherryBlossom".into());
    assert_eq!(
        (captures(&json)[0].conditions.weather, captures(&json)[0].conditions.season),
        (Weather::Snowy, Season::Blossom)
    );
    json["season"] = "Monsoon".into();
    assert_says(&refusal(&json.to_string()), &["Monsoon"]);
}

#[test]
fn a_field_saved_in_part_plays_but_is_not_run_again() {
    let mut json = samples::client_object(&samples::race(1));
    let book = SkillBook::builtin();
    json["playerTeamMemberArray"] = json!([json["raceHorse"][0], json["raceHorse"][4]]);
    json["raceHorse"].as_array_mut().unwrap().truncate(2);
    let race = watched(&captures(&json)[0], &book);
    assert_eq!(race.timeline.starters.len(), 9);
    assert_says(&race.card(&book).unwrap_err().to_string(), &["only 3 of its 9 runners"]);
}

#[test]
fn the_course_comes_from_game_data_or_is_asked_for() {
    let capture = captures(&samples::team_trials(&[samples::race(1)])).remove(0);
    let folder = tempfile::tempdir().unwrap();
    let book = SkillBook::builtin();
    assert!(matches!(capture.track(&book), Err(Error::CourseNeeded(reason)) if reason.contains("2400 m")));
    let too_short = Arc::new(furlong_track::builtin("Tokyo turf 2000").unwrap());
    assert!(matches!(capture.race(too_short, &book), Err(Error::CourseNeeded(_))));

    samples::write_database(&folder.path().join("master.mdb"), "Any");
    let timeline =
        watched(&capture, &book.with_game_data(&folder.path().join("master.mdb")).unwrap()).timeline;
    assert_eq!(
        (timeline.course.id.as_str(), timeline.conditions.grade, timeline.conditions.time),
        ("10606", Grade::G2, TimeOfDay::Night)
    );
    assert_eq!(
        (timeline.starters[0].name.as_str(), timeline.starters[1].name.as_str()),
        ("First Light", "Runner 2")
    );
}

#[test]
fn nothing_that_we_keep_knows_the_player() {
    let race = samples::race(1);
    let book = SkillBook::builtin();
    let folder = tempfile::tempdir().unwrap();
    let mut kept = Vec::new();
    for json in
        [samples::single_race(&race), samples::client_object(&race), samples::older_client_object(&race)]
    {
        assert!(json.to_string().contains(PLAYER_NAME));
        let watched = watched(&captures(&json)[0], &book);
        kept.push(format!("{:?}", replay::from_bytes(&replay::to_bytes(&watched)).unwrap().origin));
        kept.push(watched.card(&book).unwrap().card.to_json());
    }
    let Opened::Runners(roster) = open_text(&json!(samples::field(&race)).to_string()).unwrap() else {
        panic!("no roster")
    };
    let home = Home::at(folder.path());
    assert_eq!(import::runners(roster, &home, &book).unwrap().added, 9);
    kept.extend(home.ron_files("stable").unwrap().iter().map(|file| std::fs::read_to_string(file).unwrap()));
    assert!(kept.iter().all(|text| !text.contains("Nightjar") && !text.contains(&PLAYER_ID.to_string())));
}

#[test]
fn a_folder_lists_its_races_and_accounts_for_every_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let races = [1, 2, 3].map(samples::race);
    let write =
        |name: &str, text: String| furlong_formats::write_atomic(&folder.path().join(name), text).unwrap();
    write("a.json", samples::team_trials(&races[..2]).to_string());
    write("Room/b.JSON", samples::client_object(&races[2]).to_string());
    write("Room/copy.json", samples::single_race(&races[0]).to_string());
    write("broken.json", "{".to_owned());
    write("card.json", Card::demo().to_json());
    let found = CaptureFolder::read(folder.path(), &SkillBook::builtin()).unwrap();
    assert_eq!(
        found.races.iter().map(|race| race.course_label()).collect::<Vec<_>>(),
        ["2400 m", "2400 m", "Tokyo turf 2400"]
    );
    assert_eq!((found.unread.len(), found.repeats, found.by_runner.len()), (2, 1, 9));
    for gate in 1..=9 {
        let record = found
            .by_runner
            .iter()
            .find(|record| record.name == format!("Character {}", 1000 + gate))
            .unwrap();
        let wins = races
            .iter()
            .filter(|race| race.timeline.outcome.as_ref().unwrap().runners[gate - 1].place == 1)
            .count();
        assert_eq!((record.starts, record.win_rate), (3, wins as f64 / 3.0));
    }
    assert_eq!(
        found.by_style.iter().fold((0, 0), |sum, style| (sum.0 + style.starts, sum.1 + style.wins)),
        (27, 3)
    );
}

#[test]
fn the_real_team_trials_agree_with_their_transcriptions() {
    let (Some(file), Some(data)) = (shared("captures/team-trials.json"), shared("game/skills-2026-06.mdb"))
    else {
        return;
    };
    let book = SkillBook::builtin().with_game_data(&data).unwrap();
    let Opened::Captures(captures) = open(&file).unwrap() else { panic!("no capture") };
    assert_eq!(captures.len(), 3);
    for capture in captures {
        let race = watched(&capture, &book);
        let observed = shared(&format!("real-races/{}-1.observed.json", race.track.course.id)).unwrap();
        let observed: Value = serde_json::from_slice(&std::fs::read(observed).unwrap()).unwrap();
        for seen in observed["runners"].as_array().unwrap() {
            let ours =
                &race.timeline.outcome.as_ref().unwrap().runners[seen["gate"].as_u64().unwrap() as usize - 1];
            assert_eq!(seen["place"], ours.place);
            for (key, figure) in [("time", ours.time), ("start_hp", ours.start_hp), ("end_hp", ours.end_hp)] {
                assert!(
                    (seen[key].as_f64().unwrap() - figure.to_num::<f64>()).abs() < 0.001,
                    "{key} {figure} in {seen}"
                );
            }
        }
        assert!(!race.card(&book).unwrap().card.lock(&book).unwrap().card.career);
    }
}

#[test]
fn the_real_room_match_and_roster_open() {
    let (Some(partial), Some(roster)) =
        (shared("captures/room-match-partial.json"), shared("captures/veterans.json"))
    else {
        return;
    };
    let Opened::Captures(captures) = open(&partial).unwrap() else { panic!("no capture") };
    assert_eq!(captures[0].runners.iter().flatten().count(), 3);
    assert_eq!(watched(&captures[0], &SkillBook::builtin()).timeline.conditions.ground, Ground::Good);
    assert!(matches!(open(&roster), Ok(Opened::Runners(roster)) if roster.runners.len() == 12));
}

#[test]
fn the_games_raw_responses_open_as_json_and_as_message_pack() {
    let race = samples::short_race();
    let single = samples::single_race(&race);
    let file = tempfile::NamedTempFile::new().unwrap();
    let read = |bytes: Vec<u8>| {
        std::fs::write(&file, bytes).unwrap();
        open(file.path())
    };
    let Ok(Opened::Captures(plain)) = read(single.to_string().into()) else { panic!("no capture") };
    let (field, scenario) = (&single["race_horse_data_array"], &single["race_scenario"]);
    let course = &single["race_course_set"];
    let answers = [
        single.clone(),
        json!({"room_info": {"race_scenario": scenario, "race_course_set": course}, "race_horse_data_array": field}),
        json!({"race_start_info": {"race_horse_data": field, "race_course_set": course}, "race_scenario": scenario}),
        json!({"race_result_info": single, "room_info": []}),
    ];
    for answer in answers.map(|data| json!({"data_headers": {"viewer_id": samples::PLAYER_ID}, "data": data}))
    {
        let packed = rmp_serde::to_vec(&answer).unwrap();
        assert_says(&read(packed[..200].into()).unwrap_err().to_string(), &["whole MessagePack"]);
        for bytes in [answer.to_string().into(), packed] {
            assert!(matches!(read(bytes), Ok(Opened::Captures(captures)) if captures == plain));
        }
    }
    let roster = rmp_serde::to_vec(&json!({"data": {"trained_chara_array": field}})).unwrap();
    assert!(matches!(read(roster), Ok(Opened::Runners(roster)) if roster.runners.len() == 3));
}

#[test]
fn one_odd_field_costs_a_roster_one_runner_at_most() {
    let mut field = samples::field(&samples::race(1));
    field[0]["wins"] = json!(-1);
    field[0]["single_mode_win_count"] = json!([]);
    field[0]["fans"] = json!(1e30);
    field[0]["frame_order"] = (-1).into();
    field[1]["speed"] = "fast".into();
    field[2] = json!(null);
    field[3]["skill_array"] = json!([{"skill_id": 100_011, "skill_level": 4}]);
    (field[3]["running_style"], field[3]["proper_running_style_oikomi"]) = (json!(null), json!(8));
    field[4]["proper_ground_turf"] = 9.into();
    let roster = crate::sheets::roster(&serde_json::to_string_pretty(&field).unwrap());
    assert_eq!(roster.rows, [1, 4, 6, 7, 8, 9]);
    assert_says(&roster.left_out.concat(), &["Runner 2", "`fast`", "Runner 3", "Runner 5", "aptitude"]);
    let [first, torenas] = [&roster.runners[0], &roster.runners[1]];
    assert_eq!((first.career_wins, first.fans), (None, None));
    assert_eq!(
        (torenas.style, torenas.skill_levels.values().next()),
        (Some(furlong_engine::Style::End), Some(&4))
    );
}

#[test]
fn the_players_runner_and_her_team_are_marked() {
    let race = samples::short_race();
    let players = |file: &serde_json::Value| {
        let Ok(Opened::Captures(captures)) = open_text(&file.to_string()) else { panic!("no capture") };
        captures[0].runners.iter().flatten().map(|runner| runner.entry.player).collect::<Vec<_>>()
    };
    let mut object = samples::client_object(&race);
    object["playerHorseIndex"] = 2.into();
    assert_eq!(players(&object), [false, false, true]);
    [0, 2].into_iter().for_each(|row| object["raceHorse"][row]["responseHorseData"]["team_id"] = 3.into());
    assert_eq!(players(&object), [true, false, true]);
    let mut trials = samples::team_trials(&[race]);
    trials["race_start_params_array"][0]["race_horse_data_array"][1]["team_id"] = 1.into();
    assert_eq!(players(&trials), [false, true, false]);
}

#[test]
fn a_capture_keeps_its_seed_and_its_team_ranks() {
    let mut file = samples::single_race(&samples::short_race());
    file["race_horse_data_array"][1]["team_rank"] = 4.into();
    for written in [json!(-2), json!(4_294_967_294_u32)] {
        file["random_seed"] = written;
        let Ok(Opened::Captures(captures)) = open_text(&json!({"data": file}).to_string()) else {
            panic!("no capture")
        };
        let book = SkillBook::builtin();
        let card = captures[0].card(captures[0].track(&book).unwrap(), &book).unwrap();
        let furlong_engine::Field::Uma(field) = card.lock(&book).unwrap().locked.field else {
            unreachable!()
        };
        assert_eq!(
            (captures[0].seed, field.runners[0].team_rank, field.runners[1].team_rank),
            (Some(-2), None, Some(4))
        );
    }
}
