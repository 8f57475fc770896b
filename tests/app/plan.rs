//! Planning a cup, from a new user's folder to a team and a basket.

use egui::{Event, Key};
use furlong::viewer::stage::{RivalPool, Stage, Workspace};
use furlong_formats::Home;
use furlong_formats::stable::Stable;
use serde_json::{Value, json};

use crate::harness::Harness;
use crate::samples;

/// The app on its planning tab, with a roster of five dropped on it. The last two cannot run on turf.
fn with_roster() -> Harness {
    let mut app = Harness::new();
    app.open(Workspace::Plan);
    let runner = |number: u32| {
        json!({"chara_id": 2000 + number, "speed": 1250 - 50 * number, "stamina": 900, "power": 1000, "guts": 500,
            "wiz": 900, "running_style": 2, "skill_array": [{"skill_id": 100 + number, "level": 1}],
            "proper_ground_turf": if number > 3 { 1 } else { 7 }, "proper_running_style_nige": 1,
            "proper_running_style_sashi": 1, "proper_running_style_oikomi": 1})
    };
    drop_json(&mut app, "roster.json", (1..=5).map(runner).collect());
    app
}

fn drop_json(app: &mut Harness, name: &str, content: Value) {
    let path = app.home().join("dropped").join(name);
    furlong_formats::write_atomic(&path, content.to_string()).unwrap();
    app.drop_file(path);
}

fn stable(app: &Harness) -> Stable {
    Stable::load(&Home::at(app.home())).unwrap()
}

#[test]
fn a_roster_leads_to_a_team_in_seven_clicks_and_on_to_a_basket() {
    let mut app = with_roster();
    let game_data = app.home().join("master.mdb");
    samples::write_database(&game_data, "Quick Step");
    app.drop_file(game_data);
    drop_json(&mut app, "race.json", samples::single_race(&samples::race(1)));
    assert!(app.workspace() == Workspace::Plan && app.get::<RivalPool>().rivals.is_some());
    // With the click on the tab, and one that a user could leave out.
    for text in ["Change course", "turf 800", "Random", "All great", "Quick", "Find the best three"] {
        app.click(text);
    }
    assert!(
        app.sees("THE TEAM WINS") && app.sees("and adds") && app.sees("the search did not see"),
        "{:?}",
        app.texts()
    );
    assert!(app.sees("Rivals are drawn anew") && app.sees("WHAT BEATS THEM") && !app.sees("has changed"));
    app.click("Bar");
    assert!(app.sees("has changed since this search"));

    app.click("Buy skills");
    app.type_over("no such skill");
    app.press(Key::Enter);
    assert!(app.sees("No skill in the data in use has that name") && !app.sees("has no prices"));
    for typed in ["change of g 3", "long str"] {
        app.input([Event::Text(typed.into())]);
        app.press(Key::Enter);
    }
    assert!(app.sees("ON OFFER · 2") && app.sees("Hint 3") && app.sees("In a team with"));
    app.click("Quick");
    app.click("Find the best skills");
    assert!(app.sees("LENGTHS GAINED") && app.sees("of 1500"));
    app.click("Watch her with them");
    let starters = &app.get::<Stage>().timeline().starters;
    assert_eq!([1, 2, 3].map(|team| starters.iter().filter(|it| it.team == Some(team)).count()), [3; 3]);

    let mut next_day = app.another_copy();
    next_day.open(Workspace::Plan);
    next_day.click("Skill shop");
    assert!(next_day.sees("ON OFFER · 2") && next_day.sees("All great") && next_day.sees("real teams and"));
}

#[test]
fn the_stable_is_sorted_filtered_noted_and_deleted_from_without_loss() {
    let mut app = with_roster();
    app.click("Stable");
    let is_above = |app: &Harness| app.find("Character 2001").top() < app.find("Character 2005").top();
    assert!(is_above(&app));
    (0..2).for_each(|_| app.click("Sort by Speed"));
    assert!(!is_above(&app));

    app.click("Character 2002");
    app.click("Your note on her");
    app.input([Event::Text("for the mud".to_owned())]);
    app.settle();
    assert_eq!(stable(&app).note(1), "for the mud");

    app.click("Suits Tokyo");
    assert!(app.sees("Character 2003") && !app.sees("Character 2004"));
    app.click("Select all 3");
    app.click("Delete from the stable");
    assert_eq!(stable(&app).runners().len(), 2);
    app.click("Undo");
    assert_eq!((stable(&app).runners().len(), stable(&app).note(1)), (5, "for the mud"));
}

#[test]
fn version_1_of_the_cup_and_the_shop_opens_whole() {
    let first = Harness::new();
    let samples = [
        ("cup-plan.ron", include_str!("samples/cup-plan-v1.ron")),
        ("skill-shop.ron", include_str!("samples/skill-shop-v1.ron")),
    ];
    for (name, text) in samples {
        furlong_formats::write_atomic(&first.home().join("settings").join(name), text).unwrap();
    }
    let mut app = first.another_copy();
    app.open(Workspace::Plan);
    app.click("Skill shop");
    let kept =
        ["Spring Cup", "Sapporo turf 1200", "Soft", "All good", "Team Trials", "Aster", "900", "Hint 3"];
    assert!(app.errors().is_empty() && kept.iter().all(|text| app.sees(text)), "{:?}", app.texts());
}
