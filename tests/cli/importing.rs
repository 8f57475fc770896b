use serde_json::{Value, json};

use crate::samples;
use crate::sandbox::{Sandbox, repository};

fn places(result: &Value) -> Vec<u64> {
    result["runners"].as_array().unwrap().iter().map(|runner| runner["place"].as_u64().unwrap()).collect()
}

#[test]
fn a_capture_shows_its_own_result_and_runs_as_a_card() {
    let sandbox = Sandbox::default();
    let races = [1, 2].map(samples::race);
    sandbox.write("trials.json", samples::team_trials(&races).to_string());
    assert!(sandbox.error("show trials.json").contains("--course"));
    assert!(sandbox.error("show trials.json --course 10604").contains("run over 2400 m"));
    assert!(sandbox.error("show trials.json --race 3").contains("this holds 2"));

    let options = "--race 2 --course 'Tokyo turf 2400'";
    let shown = sandbox.json(&format!("show trials.json {options}"));
    let real = races[1].timeline.outcome.as_ref().unwrap();
    assert_eq!(shown["result_hash"], Value::Null);
    assert_eq!(places(&shown), real.runners.iter().map(|runner| u64::from(runner.place)).collect::<Vec<_>>());
    // The capture was made from our own race on this seed, so its card must run that race again.
    assert_eq!(
        places(&sandbox.json(&format!("run trials.json {options} --seed 2 --save again.furlong"))),
        places(&shown)
    );
    assert_eq!(sandbox.json(&format!("odds trials.json {options} --races 4"))["races"], 4);

    sandbox.ok(&format!("import trials.json {options} --out card.json"));
    assert_eq!(places(&sandbox.json("run card.json --seed 2")), places(&shown));
    assert!(!sandbox.read("card.json").contains(samples::PLAYER_NAME));
}

#[test]
fn a_link_works_as_an_argument_and_in_a_file() {
    let sandbox = Sandbox::default();
    let runner = samples::umalator_runner();
    let link =
        samples::link(&json!({"courseId": 10606, "seed": 5, "racedef": {}, "uma1": runner, "uma2": runner}));
    sandbox.write("link.txt", &link);
    assert_eq!(sandbox.json(&format!("run '{link}'")), sandbox.json("run link.txt"));
    assert_eq!(sandbox.json("import link.txt --umalator 2")["wisdom"], runner["wisdom"]);
}

#[test]
fn a_roster_goes_into_the_stable_once_and_a_bad_runner_is_reported() {
    let sandbox = Sandbox::default();
    let mut roster = json!(samples::field(&samples::race(1)));
    sandbox.write("roster.json", roster.to_string());
    assert!(sandbox.error("run roster.json").contains("--course"));
    assert_eq!(sandbox.json("import roster.json")["added"], 9);
    assert_eq!(sandbox.home().join("stable").read_dir().unwrap().count(), 9);

    roster[3]["speed"] = 0.into();
    sandbox.write("roster.json", roster.to_string());
    let report = String::from_utf8(sandbox.ending("import roster.json", 1).stdout).unwrap();
    assert!(
        report.contains("Runner 4 was left out") && report.contains("8 already there; 1 left out"),
        "{report}"
    );
}

#[test]
fn an_imported_course_can_be_named_in_a_card() {
    let sandbox = Sandbox::default();
    let venue = std::fs::read_to_string(repository().join("courses/kingsmead.ron")).unwrap();
    sandbox.write("mine.ron", venue.replace("Kingsmead", "Queensmead"));
    sandbox.write("card.ron", sandbox.read("demo.ron").replace("Tokyo turf 2400", "Queensmead 1600"));
    sandbox.error("run card.ron");
    sandbox.ok("import mine.ron");
    assert_eq!(sandbox.json("run card.ron")["distance"], 1600);
}

#[test]
fn show_lists_a_folder_of_captures() {
    let sandbox = Sandbox::default();
    for seed in 1..=2 {
        sandbox.write(&format!("saved/{seed}.json"), samples::single_race(&samples::race(seed)).to_string());
    }
    let listed = sandbox.json("show saved");
    assert_eq!(
        (listed["races"].as_array().unwrap().len(), &listed["by_runner"][0]["starts"]),
        (2, &2.into())
    );
    assert!(sandbox.ok("show saved").contains("Win rate"));
}

#[test]
fn imported_keyframes_reshape_their_course() {
    let sandbox = Sandbox::default();
    let keyframes = || -> Vec<Vec<f64>> {
        let cells = |row: &str| row.split(',').map(|cell| cell.parse().unwrap()).collect();
        sandbox.ok("courses 10604 --keyframes").lines().skip(1).map(cells).collect()
    };
    let before = keyframes();
    // The game's axes are left-handed. This survey also finds every hill twice as high.
    let column = |index: usize, factor: f64| before.iter().map(|row| row[index] * factor).collect::<Vec<_>>();
    let survey =
        json!({"10604": {"valueX": column(1, 1.0), "valueY": column(2, 2.0), "valueZ": column(3, -1.0)}});
    sandbox.write("keyframes.json", survey.to_string());
    sandbox.ok("import keyframes.json");
    for (before, after) in before.iter().zip(keyframes()) {
        assert!((after[2] - 2.0 * before[2]).abs() < 0.2, "{before:?} became {after:?}");
        let from_post = |row: &[f64]| row[1].hypot(row[3]);
        assert!((from_post(&after) - from_post(before)).abs() < 2.0, "{before:?} became {after:?}");
    }
}
