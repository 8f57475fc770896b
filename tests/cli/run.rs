use std::process::Stdio;

use crate::samples;
use crate::sandbox::Sandbox;

#[test]
fn run_gives_the_promised_json_and_the_same_race_for_the_same_seed() {
    let sandbox = Sandbox::default();
    let result = sandbox.json("run demo.ron --seed 7");
    assert_eq!(result["result_hash"].as_str().unwrap().len(), 64);
    let runners = result["runners"].as_array().unwrap();
    let mut by_place: Vec<_> = runners.iter().collect();
    by_place.sort_by_key(|runner| runner["place"].as_u64());
    assert!(by_place.is_sorted_by(|a, b| a["time"].as_f64() < b["time"].as_f64()));
    for (runner, gate) in runners.iter().zip(1..) {
        assert!(runner["gate"] == gate && runner["name"].is_string());
        assert!(
            ["shown_time", "start_hp", "end_hp", "spurt_start"].iter().all(|key| runner[key].is_number()),
            "{runner}"
        );
        assert!(
            ["id", "time", "distance"].iter().all(|key| runner["skills"][0][key].is_number()),
            "{runner}"
        );
    }
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&sandbox.ok("--json run demo.ron --seed 7")).unwrap(),
        result
    );
    assert_ne!(sandbox.json("run demo.ron --seed 8")["result_hash"], result["result_hash"]);
}

#[test]
fn a_run_without_a_seed_prints_one_that_repeats_it() {
    let sandbox = Sandbox::default();
    let result = sandbox.json("run demo-classic.ron");
    assert_eq!(sandbox.json(&format!("run demo-classic.ron --seed {}", result["seed"])), result);
}

#[test]
fn a_saved_race_shows_as_it_ran_and_never_replaces_its_card() {
    let sandbox = Sandbox::default();
    sandbox.write("card.ron", sandbox.read("demo.ron").replace("Dawn Chorus", "=Dawn"));
    assert_eq!(
        sandbox.ok("run card.ron --seed 1 --save race.furlong --csv out/race.csv"),
        sandbox.ok("show race.furlong")
    );
    let csv = sandbox.read("out/race.csv");
    assert!(
        csv.starts_with("place,gate,name,") && csv.contains(",'=Dawn,") && csv.lines().count() == 10,
        "{csv}"
    );

    assert!(sandbox.error("run card.ron --save ./card.ron").contains("choose another name"));
    assert!(sandbox.read("card.ron").contains("=Dawn"));
}

#[test]
fn errors_exit_with_1_and_usage_with_2_and_neither_prints_a_result() {
    let sandbox = Sandbox::default();
    sandbox.write("slip.ron", sandbox.read("demo.ron").replace("weather", "wether"));
    let cases = [
        ("run slip.ron --json", 1, "slip.ron, line 6"),
        ("run absent.ron", 1, "cannot read absent.ron"),
        ("show demo.ron", 1, "`furlong run`"),
        ("run demo.ron --game-data demo.ron", 1, "not game data"),
        ("run demo.ron --race 2", 1, "no race 2"),
        ("run", 2, "Usage"),
        ("run demo.ron --sed 1", 2, "--seed"),
        ("show demo.ron --race 0", 2, "--race"),
        ("rnu demo.ron", 2, "Usage"),
    ];
    for (line, status, part) in cases {
        let output = sandbox.ending(line, status);
        assert!(
            output.stdout.is_empty() && String::from_utf8_lossy(&output.stderr).contains(part),
            "{line}: {output:?}"
        );
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::default();
    for line in ["skills --json", "completions bash", "run demo.ron"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(line).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
    }
}

#[test]
fn missing_skills_stop_a_race_until_the_user_supplies_or_waives_them() {
    let sandbox = Sandbox::default();
    sandbox.write(
        "card.ron",
        sandbox.read("demo.ron").replacen("\"Jack Rabbit\"", &samples::GAME_SKILL.to_string(), 1),
    );
    let error = sandbox.error("run card.ron");
    assert!(
        ["200001", "--game-data", "--without-missing-skills"].iter().all(|part| error.contains(part)),
        "{error}"
    );
    let waived = sandbox.ending("run card.ron --without-missing-skills", 0);
    assert!(String::from_utf8_lossy(&waived.stderr).contains("200001"));

    samples::write_database(&sandbox.path("master.mdb"), "Borrowed");
    let given = sandbox.json("run card.ron --seed 1 --game-data master.mdb");
    sandbox.ok("import master.mdb");
    assert_eq!(sandbox.json("run card.ron --seed 1"), given);
}

#[test]
fn skills_lists_what_cannot_run_and_why() {
    let sandbox = Sandbox::default();
    sandbox.write("skills.json", samples::gametora().to_string());
    let stuck = sandbox.json("skills --cannot-run --game-data skills.json");
    assert_eq!((stuck.as_array().unwrap().len(), &stuck[0]["id"]), (1, &200991.into()));
    assert!(sandbox.ok("skills moon --game-data skills.json").contains("Cannot run: `moon_phase`"));
    assert!(sandbox.error("skills mudlrak").contains("Did you mean `Mudlark`?"));
}
