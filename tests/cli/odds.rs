//! `odds` and `compare`.

use serde_json::Value;

use crate::sandbox::Sandbox;

const MATCH: &str = r#"(course: "bramblewick-1400", runners: [
    (name: "=HYPERLINK(1)", gate: 2, style: pace, stats: (speed: 700, stamina: 600, power: 700, guts: 400, wit: 600), skills: ["Studied the Form"]),
    (name: "Swift", style: pace, stats: (speed: 1100, stamina: 600, power: 700, guts: 400, wit: 600)),
])"#;

fn with_match() -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.write("match.ron", MATCH);
    sandbox
}

fn figure(row: &Value, key: &str) -> f64 {
    row[key].as_f64().unwrap_or_else(|| panic!("no {key} in {row}"))
}

#[test]
fn odds_keep_the_cards_order_and_are_the_same_on_any_thread_count() {
    let sandbox = with_match();
    let [one, three] = [1, 3].map(|threads| {
        sandbox.ok(&format!("odds match.ron --races 250 --seed 5 --json --threads {threads}"))
    });
    assert_eq!(one, three);
    let odds: Value = serde_json::from_str(&one).unwrap();
    let [slow, swift] = [&odds["runners"][0], &odds["runners"][1]];
    assert!(odds["races"] == 250 && slow["gate"] == 2 && swift["gate"].is_null() && swift["name"] == "Swift");
    assert!(figure(swift, "win_rate") > 0.6 && figure(swift, "mean_time") < figure(slow, "mean_time"));
    assert!((figure(slow, "mean_place") + figure(swift, "mean_place") - 3.0).abs() < 1e-9);
    assert!(["sd_time", "mean_end_hp", "full_spurt_rate"].iter().all(|key| figure(swift, key) > 0.0));
    assert_eq!(odds["skills"][0]["fire_rate"], 1.0);

    let bar = &odds["times"][0];
    let race = sandbox.json(&format!("run match.ron --seed {}", bar["example_seed"].as_str().unwrap()));
    assert!((figure(bar, "from")..figure(bar, "to")).contains(&figure(&race["runners"][1], "time")));
    sandbox.ending("odds match.ron --races 0", 2);
}

#[test]
fn a_name_in_an_exported_table_stays_text() {
    let sandbox = with_match();
    for table in ["runners", "skills", "times"] {
        sandbox.ok(&format!("odds match.ron --races 5 --table {table} --csv out.csv"));
        let csv = sandbox.read("out.csv");
        assert!(
            csv.contains("'=HYPERLINK") && csv.matches('=').count() == csv.matches("'=").count(),
            "{csv}"
        );
    }
    assert!(sandbox.error("odds match.ron --races 5 --csv match.ron").contains("input"));
}

#[test]
fn two_builds_run_from_one_gate_against_the_same_rivals() {
    let sandbox = with_match();
    let change = |options: &str| {
        sandbox.json(&format!("compare builds match.ron --races 40 {options}"))["changes"][0].clone()
    };
    let swapped = change("--fill 4");
    let raised = change("--runner 1 --set speed=+400 --set skill=-107");
    assert!(
        swapped["change"] == "Swift"
            && figure(&swapped, "gain_low") > 1.0
            && figure(&swapped, "win_rate_gain") > 0.3
    );
    assert!(figure(&raised, "gain_low") > 1.0);
    assert_eq!(change("--set speed=700")["gain_high"], 0.0);
    assert!(sandbox.error("compare builds demo.ron").contains("--set"));
    assert!(sandbox.error("compare builds match.ron --runner Nobody").contains("Swift"));
}

#[test]
fn a_ranking_puts_the_best_first_and_prices_skills() {
    let sandbox = with_match();
    let found =
        sandbox.json("compare skills match.ron --runner swift --races 30 --skill 'Change of Gear' Mudlark");
    let changes = found["changes"].as_array().unwrap();
    let named = |name: &str| changes.iter().find(|row| row["change"] == name).unwrap();
    assert!(changes.len() == 7 && changes.is_sorted_by(|a, b| figure(a, "gain") >= figure(b, "gain")));
    assert_eq!([figure(named("Mudlark"), "gain"), figure(named("Mudlark"), "fire_rate")], [0.0, 0.0]);
    let gear = named("Change of Gear");
    assert!(
        (figure(gear, "gain_per_100_points") * figure(gear, "cost") - 100.0 * figure(gear, "gain")).abs()
            < 1e-6
    );
    assert!(figure(gear, "gain") > 0.0 && figure(named("+100 speed"), "gain") > 0.0);

    let horse = sandbox.ok("compare skills demo-classic.ron --races 2");
    assert!(
        ["+5 burst", "Ride: all out", "Jockey: champion", "Physio", "Tactic: front"]
            .iter()
            .all(|change| horse.contains(change))
    );
}

#[test]
fn a_rivals_debuff_raises_the_stamina_needed() {
    let sandbox = Sandbox::default();
    let drain = r#"(version: 1, skills: [(id: 1500, name: "Drain", wit_check: false, when: "distance_rate>=20",
        effects: [(ability: recovery, value: -0.15, target: "ahead 18"), (ability: recovery, value: -0.15, target: "behind 18")])])"#;
    furlong_formats::write_atomic(&sandbox.home().join("skills/drain.ron"), drain).unwrap();
    let needed = |card: String| {
        sandbox.write("long.ron", card.replace("bramblewick-1400", "kingsmead-1600"));
        sandbox.json("compare stamina long.ron --runner Swift --races 20 --at 300,600,800,1000,1200,2000")["stamina_needed"].as_u64().unwrap()
    };
    let plain = needed(MATCH.to_owned());
    let drained = needed(MATCH.replace("Studied the Form", "Drain"));
    assert!(300 < plain && plain < drained, "{plain} and {drained}");
}
