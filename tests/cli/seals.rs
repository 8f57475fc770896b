//! What a host cannot fumble, and what an entrant can check.

use serde_json::Value;

use crate::sandbox::{Sandbox, repository};

const LOCK: &str = "seal lock demo.ron --secret day.secret --race 1 --out one.lock";
const ONE: &str = "one.lock --secret day.secret";

fn locked() -> (Sandbox, Value) {
    let host = Sandbox::default();
    host.ok("seal open day.secret --races 2");
    let lock = host.json(LOCK);
    (host, lock)
}

fn copy(from: &Sandbox, to: &Sandbox, name: &str) {
    to.write(name, std::fs::read(from.path(name)).unwrap());
}

#[test]
fn from_the_off_a_race_is_held_to_its_public_value() {
    let (host, _) = locked();
    assert!(host.error(&format!("seal reveal {ONE} --save one.furlong")).contains("give a public value"));
    host.ok(&format!("seal run {ONE} --public 'Dice 4' --speed 60000"));
    let other = |step: &str| host.error(&format!("seal {step} {ONE} --public 'dice 4'"));
    assert!(other("reveal --save one.furlong").contains("went off with the public value \"Dice 4\""));
    assert!(other("run").contains("\"Dice 4\"") && !host.path("one.furlong").exists());

    // The record beside the secret holds it in another user's folder, and that in the folder holds a copy.
    std::fs::rename(host.home(), host.path("old-home")).unwrap();
    assert!(other("run").contains("\"Dice 4\""));
    std::fs::remove_dir_all(host.home()).ok();
    std::fs::rename(host.path("old-home"), host.home()).unwrap();
    host.write("copy.secret", host.read("day.secret"));
    assert!(host.error("seal run one.lock --secret copy.secret --public 'dice 4'").contains("\"Dice 4\""));

    let spaced = host.json(&format!("seal reveal {ONE} --public ' Dice  4' --save one.furlong"));
    assert_eq!(spaced, host.json(&format!("seal reveal {ONE} --save again.furlong")));
}

#[test]
fn a_race_number_has_one_lock_and_none_after_its_off() {
    let (host, lock) = locked();
    assert_eq!(host.json(LOCK), lock, "the same field may be locked again");
    let other = "seal lock demo-classic.ron --secret day.secret --out other.lock --race";
    assert!(host.error(&format!("{other} 1")).contains("use race 2") && !host.path("other.lock").exists());
    host.ok(&format!("seal reveal {ONE} --public 6 --save one.furlong"));
    assert!([LOCK, &format!("{other} 1")].iter().all(|line| host.error(line).contains("has been run")));

    // A lock that could not be saved leaves its race free.
    host.error("seal lock demo-18.ron --secret day.secret --race 2 --out demo.ron");
    host.ok(&format!("{other} 2"));
}

#[test]
fn an_entrant_reads_a_lock_and_catches_one_that_shows_another_field() {
    let (host, honest) = locked();
    let entrant = Sandbox::default();
    copy(&host, &entrant, "one.lock");
    let code = entrant.ok("cup entry demo.ron --runner 1 --name Mika");
    let shown = entrant.ok(&format!("verify one.lock --lock {} --entry {}", honest["lock"], code.trim()));
    assert!(["Jack Rabbit", "stamina", "in the field as entered"].iter().all(|part| shown.contains(part)));

    // The host runs a field without that skill, and publishes the honest one under its hash.
    let cheat = Sandbox::default();
    copy(&host, &cheat, "day.secret");
    cheat.write("demo.ron", host.read("demo.ron").replace("\"Jack Rabbit\"", "\"Mudlark\""));
    let hash = cheat.json(LOCK)["lock"].clone();
    cheat.ok(&format!("seal reveal {ONE} --public 6 --save one.furlong"));
    copy(&cheat, &entrant, "one.furlong");
    entrant.write("one.lock", host.read("one.lock").replace(&honest["lock"].to_string(), &hash.to_string()));

    assert!(entrant.error("verify one.lock").contains("do not match: lock"));
    entrant.ok(&format!("verify one.furlong --lock {hash}"));
    assert!(entrant.error("verify one.furlong --lock one.lock").contains("do not match: lock"));
    copy(&cheat, &entrant, "one.lock");
    entrant.ok("verify one.furlong --lock one.lock");
}

#[test]
fn skills_and_courses_that_are_not_the_verifiers_own_are_named() {
    let (host, entrant) = (Sandbox::default(), Sandbox::default());
    for (sandbox, value) in [(&host, 200), (&entrant, 20)] {
        let skill = format!(
            r#"(skills: [(id: 1500, name: "Mine", passive: true, effects: [(ability: speed, value: {value})])])"#
        );
        furlong_formats::write_atomic(&sandbox.home().join("skills/own.ron"), skill).unwrap();
    }
    let tokyo = furlong_track::builtin("10606").unwrap();
    let mut venue = tokyo.venue().clone();
    venue.name.push_str(" II");
    host.write("tokyo.ron", venue.to_ron());
    let card = furlong_formats::Card { course: "tokyo.ron".into(), ..furlong_formats::Card::demo() };
    host.write("own.ron", card.to_ron().replace("\"Jack Rabbit\"", "\"Mine\""));
    host.ok("seal open day.secret");
    host.ok("seal lock own.ron --secret day.secret --out one.lock");
    host.ok(&format!("seal reveal {ONE} --public 6 --save one.furlong"));
    for file in ["one.lock", "one.furlong"] {
        copy(&host, &entrant, file);
        let said = entrant.ok(&format!("verify {file}"));
        assert!(said.contains("skill 1500 (Mine) differs") && said.contains("course 10606"), "{said}");
        assert_eq!(entrant.json(&format!("verify {file}"))["differences"].as_array().unwrap().len(), 2);
    }
}

#[test]
fn verify_claims_no_more_than_it_was_given() {
    let (host, lock) = locked();
    let revealed = host.ok(&format!("seal reveal {ONE} --public 'dice 6' --save one.furlong"));
    let alone = host.ok("verify one.furlong");
    assert!(alone.contains("Only self-consistency was checked") && !alone.contains("Verified"), "{alone}");
    let partly = host.ok(&format!("verify one.furlong --fingerprint {}", lock["fingerprint"]));
    assert!(partly.contains("Verified in part") && partly.contains("published lock or public value"));
    host.write("chat.txt", format!("host, today:\r\n{}", revealed.replace('\n', "\r\n> ")));
    let whole = host.json("verify one.furlong --messages chat.txt");
    assert!(whole["summary"].as_str().unwrap().starts_with("Verified: "), "{whole}");
    assert_eq!(
        (whole["compared_with"].as_array().unwrap().len(), &whole["differences"]),
        (4, &serde_json::json!([]))
    );
}

#[test]
fn a_version_1_lock_opens_but_never_runs_under_these_rules() {
    let host = Sandbox::default();
    let day = repository().join("tests/app/home-v1/seals/day-1");
    for (from, to) in [("host.secret", "day.secret"), ("race-1.lock", "one.lock")] {
        std::fs::copy(day.join(from), host.path(to)).unwrap();
    }
    for line in [&format!("seal reveal {ONE} --public 6 --save one.furlong"), "verify one.lock"] {
        assert!(
            host.error(line).contains("0.1.0 (commit 4db8e4a) has those rules, and finishes it"),
            "{line}"
        );
    }
    assert!(!host.path("one.furlong").exists() && !host.path("day.secret.held").exists());
    assert!(String::from_utf8(host.ending("verify one.lock", 1).stdout).unwrap().contains("Race 1: "));
}
