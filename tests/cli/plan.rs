//! `plan`, and rivals in `odds` and `compare`.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const BRIEFLY: &str = "--effort 1 --races 20";

/// A roster export, of runners who can only be pace chasers.
fn roster(characters_and_points: &[(u32, u16)]) -> String {
    let runner = |&(character, points): &(u32, u16)| {
        json!({"chara_id": character, "speed": points, "stamina": 600, "power": points, "guts": 400, "wiz": 600,
            "running_style": 2, "skill_array": [], "trainer_name": "A Player",
            "proper_running_style_nige": 1, "proper_running_style_sashi": 1, "proper_running_style_oikomi": 1})
    };
    Value::from_iter(characters_and_points.iter().map(runner)).to_string()
}

fn with_rosters() -> Sandbox {
    let sandbox = Sandbox::default();
    sandbox.write("mine.json", roster(&[(1001, 300), (1002, 1200), (1002, 1150), (1003, 800), (1004, 310)]));
    sandbox.write("theirs.json", roster(&[2001, 2002, 2003, 2004, 2005, 2006, 2007].map(|id| (id, 950))));
    sandbox
}

fn rows(team: &Value) -> Vec<u64> {
    team["runners"].as_array().unwrap().iter().map(|runner| runner["row"].as_u64().unwrap()).collect()
}

#[test]
fn the_best_team_is_saved_as_a_card_whose_odds_are_the_plans_own() {
    let sandbox = with_rosters();
    let plan = format!("plan team mine.json --course bramblewick-800 --rivals theirs.json {BRIEFLY}");
    let found = sandbox.json(&format!("{plan} --bar 3 --pin 1 --out team.ron"));
    let best = &found["teams"][0];
    assert!(rows(best).contains(&1) && rows(best).contains(&2) && found["made_up_rivals"] == false);
    assert!(found["teams"].as_array().unwrap().iter().all(|team| !rows(team).contains(&3)));
    let odds = sandbox.json("odds team.ron --rivals theirs.json --races 20");
    assert_eq!(
        (odds["teams"].as_array().unwrap().len(), &odds["teams"][0]["win_rate"]),
        (3, &best["win_rate"])
    );
    assert_eq!(sandbox.json("odds team.ron --team-trials --races 3")["teams"].as_array().unwrap().len(), 2);
    assert!(sandbox.error(&format!("{plan} --pin 2 --pin 3")).contains("one of each character"));
}

#[test]
fn a_clubs_file_holds_the_rivals_and_no_players_name() {
    let sandbox = with_rosters();
    assert_eq!(sandbox.json("plan rivals theirs.json theirs.json --out club.json")["singles"], 7);
    assert!(!sandbox.read("club.json").contains("A Player"));
    let odds = |rivals| sandbox.ok(&format!("odds demo.ron --races 4 --rivals {rivals}"));
    assert_eq!(odds("club.json"), odds("theirs.json"));
}

#[test]
fn a_basket_stays_within_her_points_and_takes_hints() {
    let sandbox = Sandbox::default();
    sandbox.write("her.ron", r#"(course: "bramblewick-1400", runners: [(style: pace, stats: (speed: 900, stamina: 600, power: 700, guts: 400, wit: 900))])"#);
    let full = sandbox.json("skills Change of Gear")[0]["cost"].as_u64().unwrap();
    let plan = |points| {
        let offers = "--skill Mudlark --hint 'Change of Gear:5' --fill 3 --effort 5 --races 20";
        sandbox.json(&format!("plan skills her.ron --points {points} {offers}"))
    };
    let found = plan(full - 1);
    assert_eq!(
        (&found["skills"][0]["name"], &found["cost"]),
        (&json!("Change of Gear"), &json!(full * 6 / 10))
    );
    assert!(found["gain"].as_f64().unwrap() > 0.0 && found["notes"].to_string().contains("Mudlark"));
    assert_eq!(plan(1)["skills"], json!([]));
}

#[test]
fn a_links_two_builds_meet_the_same_full_fields() {
    let build = |speed: u16| json!({"speed": speed, "stamina": 600, "power": 800, "guts": 400, "wisdom": 600, "strategy": "Sasi"});
    let sandbox = Sandbox::default();
    sandbox
        .write("link.json", json!({"courseId": 10101, "uma1": build(900), "uma2": build(1200)}).to_string());
    let [one, other] =
        [1, 2].map(|row| sandbox.json(&format!("compare builds link.json --races 20 --runner {row}")));
    let gain = |found: &Value| found["changes"][0]["gain"].as_f64().unwrap();
    assert!(gain(&one) > 0.2 && (gain(&one) + gain(&other)).abs() < 0.02);
    assert!(one["base"]["mean_place"].as_f64().unwrap() > 3.0);
    let said = sandbox.ending("odds link.json --races 2", 0).stderr;
    assert!(String::from_utf8(said).unwrap().contains("low gate sets the pace"));
}
