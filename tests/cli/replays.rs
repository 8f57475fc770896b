//! `what-if`, `verify`, `share` and `seal`.

use furlong_engine::{Digest, Field};
use furlong_formats::{Origin, Race, replay};
use serde_json::Value;

use crate::sandbox::Sandbox;

fn race(sandbox: &Sandbox, name: &str) -> Race {
    replay::from_bytes(&std::fs::read(sandbox.path(name)).unwrap()).unwrap()
}

fn text<'a>(report: &'a Value, key: &str) -> &'a str {
    report[key].as_str().unwrap_or_else(|| panic!("no {key} in {report}"))
}

#[test]
fn no_change_gives_the_same_hash_under_both_rules() {
    let sandbox = Sandbox::default();
    for card in ["demo.ron", "demo-classic.ron"] {
        let run = sandbox.json(&format!("run {card} --seed 3 --save race.furlong"));
        sandbox.ok("verify race.furlong");
        let code = sandbox.ok("share race.furlong");
        for line in ["show race.furlong", "what-if race.furlong --gate 2", &format!("run {}", code.trim())] {
            let again = sandbox.json(line);
            assert_eq!(
                [&again["result_hash"], &again["runners"]],
                [&run["result_hash"], &run["runners"]],
                "{line}"
            );
        }
    }
}

#[test]
fn a_skill_that_cannot_fire_changes_nobodys_frames() {
    let sandbox = Sandbox::default();
    // Comet's Tail counts its owner's skills, so any skill at all changes her race.
    sandbox.write("plain.ron", sandbox.read("demo.ron").replace("Comet's Tail", "Long Stride"));
    sandbox.ok("run plain.ron --seed 3 --save race.furlong");
    let original = race(&sandbox, "race.furlong").timeline;
    // On firm ground at left-handed Tokyo, neither can.
    for gate in [1, 5, 9] {
        sandbox.ok(&format!(
            "what-if race.furlong --gate {gate} --set skill=+Mudlark skill=+Clockwise --save same.furlong"
        ));
        let changed = race(&sandbox, "same.furlong").timeline;
        assert!(changed.frames == original.frames && changed.misses.len() == original.misses.len() + 2);
    }
    sandbox.ok("what-if race.furlong --gate 1 --set skill=+Widdershins --save other.furlong");
    assert!(race(&sandbox, "other.furlong").timeline.frames != original.frames);
}

#[test]
fn a_what_if_keeps_gates_popularity_and_luck_and_needs_none_of_the_users_files() {
    let sandbox = Sandbox::default();
    let skills = sandbox.home().join("skills/own.ron");
    let own = r#"(version: 1, skills: [(id: 1500, name: "Mine", passive: true, effects: [(ability: speed, value: 77)])])"#;
    furlong_formats::write_atomic(&skills, own).unwrap();
    sandbox.write("own.ron", sandbox.read("demo.ron").replace("\"Jack Rabbit\"", "\"Mine\""));
    let run = sandbox.json("run own.ron --seed 3 --save race.furlong");
    std::fs::remove_file(skills).unwrap();

    let changed = sandbox.json(
        "what-if race.furlong --gate 4 --set speed=1900 --set stamina=1900 mood=great --save new.furlong",
    );
    let column = |report: &Value, key: &str| {
        report["runners"].as_array().unwrap().iter().map(|row| row[key].clone()).collect::<Vec<_>>()
    };
    assert!(["name", "start_delay"].iter().all(|key| column(&run, key) == column(&changed, key)));
    let difference = &changed["what_if"];
    assert!(
        changed["runners"][3]["place"] == 1
            && difference["changed"]["behind_winner_m"].as_f64().unwrap() < 0.0
    );
    assert!(
        difference["original"]["place"] == run["runners"][3]["place"]
            && difference["parting"]["time"].is_number()
    );
    let popularity = |name| {
        let Origin::Simulation { setup, .. } = race(&sandbox, name).origin else { unreachable!() };
        let Field::Uma(field) = &setup.locked.field else { unreachable!() };
        field.runners.iter().map(|runner| runner.popularity).collect::<Vec<_>>()
    };
    assert_eq!(popularity("race.furlong"), popularity("new.furlong"));
    sandbox.ok("verify new.furlong");

    assert!(sandbox.error("what-if race.furlong --gate 12").contains("one of 1, 2, 3"));
    assert!(sandbox.error("what-if race.furlong --gate 1 --set stamnia=900").contains("stamina"));
    assert!(sandbox.error("what-if race.furlong --gate 1 --save race.furlong").contains("input"));
}

#[test]
fn each_race_day_choice_changes_a_horses_race() {
    let sandbox = Sandbox::default();
    let horse = |name| format!(r#"(name: "{name}", rating: 90, tactic: stalker, condition: 80)"#);
    sandbox.write(
        "soft.ron",
        format!(
            r#"(course: "kingsmead-1600", rules: classic, ground: heavy, runners: [{}, {}])"#,
            horse("A"),
            horse("B")
        ),
    );
    let run = sandbox.json("run soft.ron --seed 1 --save race.furlong");
    for change in [
        "tactic=closer",
        "ride=conservative",
        "ride=all_out",
        "soft_ground_shoes=true",
        "physio=true",
        "jockey=champion",
    ] {
        let changed = sandbox.json(&format!("what-if race.furlong --gate 1 --set {change}"));
        assert_ne!(changed["runners"][0]["time"], run["runners"][0]["time"], "{change}");
    }
}

#[test]
fn a_host_seals_calls_and_reveals_a_race_and_someone_else_verifies_it() {
    let (host, viewer) = (Sandbox::default(), Sandbox::default());
    let opened = host.json("seal open day.secret --races 2");
    let fingerprint = text(&opened["races"][1], "fingerprint");
    assert!(host.error("seal lock demo-classic.ron --secret day.secret --out two.lock").contains("--race"));
    let locked = host.json("seal lock demo-classic.ron --secret day.secret --race 2 --out two.lock");
    let sealed = "two.lock --secret day.secret --public 'dice 4 2 6'";
    let called = host.ok(&format!("seal run {sealed} --speed 60000"));
    let revealed = host.json(&format!("seal reveal {sealed} --save two.furlong"));

    let seed = text(&revealed, "secret_seed");
    let lock = text(&locked, "lock");
    let result = text(&revealed, "result_hash");
    let sha256sum = |text: &str| Digest::of_bytes(text.as_bytes()).to_string();
    assert_eq!(
        [sha256sum(seed), sha256sum(&format!("{seed} {lock} dice 4 2 6"))],
        [fingerprint, text(&revealed, "seed")]
    );
    let winner = revealed["runners"].as_array().unwrap().iter().find(|runner| runner["place"] == 1).unwrap();
    assert!(
        winner["prize"] == 55_000
            && called.contains(text(winner, "name"))
            && !called.contains(seed)
            && !called.contains(result)
    );

    viewer.write("two.furlong", std::fs::read(host.path("two.furlong")).unwrap());
    let published = format!(
        "verify two.furlong --fingerprint {fingerprint} --lock {} --result {result}",
        lock.to_uppercase()
    );
    let checks = viewer.json(&format!("{published} --public 'dice 4 2 6'"))["checks"].clone();
    assert!(
        checks.as_array().is_some_and(
            |checks| checks.len() == 6 && checks.iter().all(|check| check["verdict"] == "passed")
        )
    );
    assert!(viewer.error(&format!("{published} --public 'dice 6 6 6'")).contains("do not match: seed"));

    for line in
        ["seal open day.secret", "run demo.ron --save day.secret", "odds demo.ron --races 1 --csv day.secret"]
    {
        assert!(host.error(line).contains("never"), "{line}");
    }
    assert_eq!(host.json("seal fingerprints day.secret"), opened);
}
