//! No default loses a file, and no race is silently another.

use crate::samples;
use crate::sandbox::{Sandbox, repository};

#[test]
fn an_output_is_refused_before_any_work_unless_it_is_forced() {
    let sandbox = Sandbox::default();
    samples::write_database(&sandbox.path("my.mdb"), "Any");
    let before = (sandbox.read("demo-18.ron"), std::fs::read(sandbox.path("my.mdb")).unwrap());
    let refused = [
        "run demo.ron --save demo-18.ron",
        "run demo.ron --save new.furlong --game-data my.mdb --csv my.mdb",
        "odds demo.ron --csv demo-18.ron",
        "import demo.ron --out my.mdb",
        "import demo-18.ron --out ./demo-18.ron",
    ];
    for line in refused {
        assert!(sandbox.error(line).contains("--force"), "{line}");
    }
    assert!(before == (sandbox.read("demo-18.ron"), std::fs::read(sandbox.path("my.mdb")).unwrap()));
    assert!(!sandbox.path("new.furlong").exists());

    for _ in 0..2 {
        sandbox.ok("run demo.ron --save new.furlong --csv result.csv");
        sandbox.ok("odds demo.ron --races 2 --csv odds.csv");
    }
    sandbox.ok("run demo.ron --save demo-18.ron --force");
    sandbox.ok("show demo-18.ron");
}

#[test]
fn a_bad_file_in_the_users_folder_is_named_and_stops_nothing() {
    let sandbox = Sandbox::default();
    for name in ["courses/empty.ron", "skills/empty.ron"] {
        furlong_formats::write_atomic(&sandbox.home().join(name), "").unwrap();
    }
    for line in ["run demo.ron", "courses", "skills"] {
        let said = String::from_utf8(sandbox.ending(line, 0).stderr).unwrap();
        assert!(said.contains("Passed over") && said.contains("empty.ron"), "{line}: {said}");
    }
}

#[test]
fn a_replay_or_a_code_of_other_rules_says_so_before_it_is_run_or_shared() {
    let sandbox = Sandbox::default();
    for name in ["v1-classic.furlong", "v1-code.txt"] {
        std::fs::copy(repository().join("crates/formats/tests/samples").join(name), sandbox.path(name))
            .unwrap();
        for command in ["run", "share"] {
            let said = String::from_utf8(sandbox.ending(&format!("{command} {name}"), 0).stderr).unwrap();
            assert!(said.contains("0.1.0 (commit 4db8e4a)"), "{command} {name}: {said}");
            assert_eq!(sandbox.json(&format!("{command} {name}"))["cautions"][0], said.trim());
        }
    }
}

#[test]
fn a_replays_card_runs_to_the_replays_hash_on_its_own_course() {
    let sandbox = Sandbox::default();
    sandbox.write("narrow.ron", sandbox.ok("courses 10606 --ron").replace("width: 1.5", "width: 0.6"));
    let hash = |line: &str| sandbox.json(&format!("run {line} --seed 1"))["result_hash"].clone();
    let narrow = hash("demo.ron --course narrow.ron --save race.furlong");
    std::fs::remove_file(sandbox.path("narrow.ron")).unwrap();
    sandbox.ok("import race.furlong --out elsewhere/card.json");
    assert!(hash("elsewhere/card.json") == narrow && hash("demo.ron") != narrow);
}

#[test]
fn a_sheet_runs_on_the_course_that_is_named() {
    let sandbox = Sandbox::default();
    sandbox.write("field.csv", "name;style;speed;stamina;power;guts;wit\nA;front;1100;900;900;500;700\n");
    assert!(sandbox.error("run field.csv").contains("--course"));
    assert_eq!(sandbox.json("run field.csv --course '東京 芝 2400'")["course"], "10606");
    assert_eq!(sandbox.json("import field.csv")["added"], 1);
}
