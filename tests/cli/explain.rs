//! `furlong explain`.

use serde_json::Value;

use crate::sandbox::{Sandbox, shared_data};

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// Every runner's causes sum to her gap to the winner, and leave little of it unexplained.
#[track_caller]
fn assert_gaps_are_explained(report: &Value) {
    let runners = list(&report["runners"]);
    let winning_time = runners.iter().map(|runner| runner["time"].as_f64().unwrap()).fold(f64::MAX, f64::min);
    for runner in runners {
        let gap = runner["time"].as_f64().unwrap() - winning_time;
        let seconds = |cause: &Value| cause["seconds"].as_f64().unwrap();
        let causes = list(&runner["causes"]);
        assert!((causes.iter().map(seconds).sum::<f64>() - gap).abs() < 1e-6, "{runner}");
        let remainder: f64 = causes.iter().filter(|cause| cause["cause"] == "unexplained").map(seconds).sum();
        assert!(remainder.abs() < (gap / 10.0).max(0.02), "{remainder} of {gap} for {}", runner["name"]);
        assert_eq!(list(&runner["sentences"]).len(), 3);
    }
}

#[test]
fn causes_sum_to_every_gap_under_both_rule_sets() {
    let sandbox = Sandbox::default();
    for card in ["demo.ron", "demo-18.ron", "demo-classic.ron"] {
        for seed in 1..=3 {
            assert_gaps_are_explained(&sandbox.json(&format!("explain {card} --seed {seed}")));
        }
        // A replay's frames are rounded.
        sandbox.ok(&format!("run {card} --seed 4 --save race.furlong"));
        assert_gaps_are_explained(&sandbox.json("explain race.furlong"));
    }
}

#[test]
fn a_runner_is_measured_against_any_rival_and_her_frames_are_saved() {
    let sandbox = Sandbox::default();
    let gap = |line: &str| sandbox.json(&format!("explain demo.ron --seed 1 {line}"))["runners"][0].clone();
    let there = gap("--gate 2 --rival 5 --frames frames.csv");
    let back = gap("--gate 5 --rival 2");
    assert_eq!(there["seconds"].as_f64().unwrap(), -back["seconds"].as_f64().unwrap());
    let mirrored = list(&back["causes"]).iter().rev().nth(1).unwrap();
    assert_eq!(there["causes"][0]["label"], mirrored["label"]);

    let frames = sandbox.read("frames.csv");
    let titles: Vec<&str> = frames.lines().next().unwrap().split(',').collect();
    for title in ["time", "gate", "distance", "speed", "target_speed", "hp"] {
        assert!(titles.contains(&title), "{titles:?}");
    }
    assert!(
        frames.lines().count() > 9000 && frames.lines().all(|row| row.split(',').count() == titles.len())
    );
    assert!(sandbox.error("explain demo.ron --gate 40").contains("no runner is in gate 40"));
}

#[test]
fn a_suggested_change_wins_and_a_wit_check_has_its_price() {
    let sandbox = Sandbox::default();
    for card in ["demo.ron", "demo-classic.ron"] {
        let runner_up = |seed: u32| {
            let report = sandbox.json(&format!("explain {card} --seed {seed} --save race.furlong"));
            list(&report["runners"]).iter().find(|runner| runner["place"] == 2).unwrap().clone()
        };
        let close = (1..30).map(runner_up).find(|runner| runner["lengths"].as_f64().unwrap() < 0.5).unwrap();
        let gate = &close["gate"];
        let found = sandbox.json(&format!("what-if race.furlong --gate {gate} --suggest"));
        let set =
            list(&found["suggestions"][0]["set"]).iter().map(Value::to_string).collect::<Vec<_>>().join(" ");
        let changed = sandbox.json(&format!("what-if race.furlong --gate {gate} --set {set}"));
        assert_eq!(changed["what_if"]["changed"]["place"], 1, "{set}");
    }
    let report = sandbox.json("explain demo-18.ron --seed 5");
    let failed_a_check = |runner: &&Value| runner["unfired"][0]["reason"] == "wit";
    let priced = list(&report["runners"]).iter().filter(failed_a_check).map(|runner| {
        let own = sandbox.json(&format!("explain demo-18.ron --seed 5 --gate {}", runner["gate"]));
        own["runners"][0]["unfired"][0]["worth"].as_f64().unwrap()
    });
    assert!(priced.sum::<f64>() > 0.0);
}

/// Reads the whole races in `../shared/data`, and is skipped without them.
#[test]
fn every_gap_of_sixteen_real_races_is_explained() {
    let Some(data) = shared_data() else { return };
    let sandbox = Sandbox::default();
    for (file, races, month) in [
        ("captures/team-trials", 3, "06"),
        ("whole-races/10501-champions-9-20260718", 1, "10"),
        ("whole-races/10604-career-18-20261016", 1, "10"),
        ("whole-races/11103-room-9-20260805", 1, "10"),
        ("whole-races/team-trials-20260722", 5, "10"),
        ("whole-races/team-trials-20261019", 5, "10"),
    ] {
        let data = data.display();
        let files = format!("'{data}/{file}.json' --game-data '{data}/game/skills-2026-{month}.mdb'");
        for race in 1..=races {
            assert_gaps_are_explained(&sandbox.json(&format!("explain {files} --race {race}")));
        }
    }
}

/// Reads a real race from `../shared/data`, and is skipped without it.
#[test]
fn a_real_race_is_rebuilt_explained_saved_and_changed() {
    let Some(data) = shared_data() else { return };
    let sandbox = Sandbox::default();
    sandbox.write(
        "mine/race.json",
        std::fs::read(data.join("whole-races/10501-champions-9-20260718.json")).unwrap(),
    );
    let game_data = format!("--game-data '{}'", data.join("game/skills-2026-10.mdb").display());
    let report = sandbox.json(&format!("explain mine/race.json --save real.furlong {game_data}"));
    assert_gaps_are_explained(&report);
    assert!(
        report["agreement"]["speed"].as_f64().unwrap() > 0.9 && report["agreement"]["skills_extra"].is_u64()
    );
    assert!(list(&report["runners"]).iter().all(|runner| runner["agreement"].is_f64()));
    assert_gaps_are_explained(&sandbox.json("explain real.furlong"));

    let times = |result: Value| -> Vec<_> {
        list(&result["runners"]).iter().map(|it| (it["place"].clone(), it["time"].clone())).collect()
    };
    let real = times(sandbox.json("show mine/race.json"));
    let gate = &list(&report["runners"]).iter().find(|runner| runner["place"] == 2).unwrap()["gate"];
    assert_eq!(times(sandbox.json(&format!("what-if mine/race.json --gate {gate} {game_data}"))), real);
    let changed = sandbox.json(&format!("what-if real.furlong --gate {gate} --set speed=+600 --races 40"));
    assert!(changed["chances"]["gain"].as_f64().unwrap() > 0.5, "{}", changed["chances"]);
    assert!(
        changed["what_if"]["parting"]["time"].as_f64().unwrap() > 30.0,
        "speed tells only in the late race"
    );

    let season = sandbox.json(&format!("explain mine {game_data}"));
    assert_eq!((&season["races"], list(&season["runners"]).len()), (&1.into(), 3));
}
