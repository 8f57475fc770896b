//! Setting up a race without touching a file.

use egui::{Key, Modifiers, vec2};
use furlong::viewer::stage::{Draft, Stage, Workspace};
use furlong_engine::{Ground, Rules, Style};
use furlong_formats::{Card, SkillRef};

use crate::harness::Harness;
use crate::samples;

fn in_setup() -> Harness {
    let mut app = Harness::new();
    app.open(Workspace::Setup);
    app
}

fn draft(app: &Harness) -> Card {
    app.get::<Draft>().0.clone()
}

#[test]
fn a_race_is_set_up_run_and_undone() {
    let mut app = in_setup();
    let before = draft(&app);
    app.click("Change course");
    app.type_over("highcairn 16");
    app.click("turf 1600");
    app.click("Heavy");
    app.click("Fill");
    app.click("Up to 12 runners");
    app.click("Copper Kettle");
    app.click("End");
    let speed = app.find("SPEED").center();
    app.drag(speed + vec2(0.0, 46.0), speed + vec2(300.0, 46.0));
    let edited = draft(&app);
    assert_eq!((edited.runners[1].style, edited.runners[1].stats.unwrap().speed), (Some(Style::End), 3000));

    for _ in 0..5 {
        app.press_with(Modifiers::COMMAND, Key::Z);
    }
    assert_eq!(draft(&app), before, "each edit, and a whole drag, is one step");
    (0..5).for_each(|_| app.click("Redo"));
    assert_eq!(draft(&app), edited);

    app.click("Run the race");
    let race = app.get::<Stage>().timeline();
    assert_eq!(
        (race.course.id.as_str(), race.conditions.ground, race.starters.len()),
        ("highcairn-1600", Ground::Heavy, 12)
    );
    assert_eq!((app.workspace(), app.errors()), (Workspace::Watch, vec![]));

    app.wait(3.0);
    let mut next_run = app.another_copy();
    next_run.open(Workspace::Setup);
    next_run.click("Resume your last field");
    assert_eq!(draft(&next_run), edited);
}

#[test]
fn the_picker_says_when_and_where_a_skill_fires() {
    let mut app = in_setup();
    app.get_mut::<Draft>().runners[0].skills.clear();
    app.click("Add skills");
    app.type_over("mudlark");
    assert!(app.sees("No skill matches"));
    app.click("Also those that cannot fire");
    assert!(app.sees("On soft or heavy ground") && app.sees("Cannot fire in this race"));
    app.type_over("change of gear");
    assert!(app.sees("In the late race, in her last spurt") && app.sees("1600–2000 m"));
    app.click("Change of Gear");
    app.press(Key::Escape);
    let skills = &draft(&app).runners[0].skills;
    assert!(matches!(skills[..], [SkillRef::Id(_)]) && app.sees("SKILLS · 1") && app.sees("Change of Gear"));
}

#[test]
fn a_runner_is_copied_saved_and_entered_again_another_day() {
    let mut app = in_setup();
    app.click("Copy runner");
    app.click("Copy into this field");
    app.click("Runaway");
    app.click("Save to the stable");
    let saved = draft(&app).runners[9].clone();
    app.click("Remove runner");
    assert_eq!((saved.name.as_str(), draft(&app).runners.len()), ("Dawn Chorus 2", 9));

    let mut app = app.another_copy();
    app.open(Workspace::Setup);
    app.click("Stable");
    app.click("Delete from the stable");
    assert!(app.sees("No saved runner here"));
    app.click("Undo delete");
    app.click("Dawn Chorus 2");
    assert_eq!(draft(&app).runners[9], saved);
}

#[test]
fn the_classic_rules_bring_a_field_of_horses() {
    let mut app = in_setup();
    app.click("Classic");
    app.wait(10.0);
    app.click("Handicap");
    assert!(app.sees("10st 0lb"));
    app.click("All out");
    app.click("Run the race");
    let race = app.get::<Stage>().timeline();
    assert!(race.rules == Rules::Classic && race.starters.len() == 9 && race.starters[0].weight_lb.is_some());
}

#[test]
fn a_runner_becomes_another_character_and_keeps_her_build() {
    let mut app = in_setup();
    assert!(!app.sees("Choose a character"), "there are none without game data");
    let game_data = app.home().join("master.mdb");
    samples::write_database(&game_data, "Quick Step");
    let outfits = format!(
        "CREATE TABLE card_data AS SELECT 100101 AS id, 1001 AS chara_id, 3 AS running_style;
     CREATE TABLE card_rarity_data AS SELECT 100101 AS card_id, 5 AS rarity, 1 AS skill_set,
         1 AS proper_distance_short, 2 AS proper_distance_mile, 7 AS proper_distance_middle,
         7 AS proper_distance_long, 1 AS proper_running_style_nige, 7 AS proper_running_style_senko,
         7 AS proper_running_style_sashi, 5 AS proper_running_style_oikomi, 7 AS proper_ground_turf,
         1 AS proper_ground_dirt;
     CREATE TABLE skill_set AS SELECT 1 AS id, {} AS skill_id1;
     UPDATE skill_data SET rarity = 5;
         INSERT INTO text_data VALUES (4, 100101, '[At Dawn] First Light');",
        samples::GAME_SKILL
    );
    rusqlite::Connection::open(&game_data).unwrap().execute_batch(&outfits).unwrap();
    app.drop_file(game_data);

    let before = draft(&app).runners[0].clone();
    app.click("Choose a character…");
    app.click("[At Dawn] First Light");
    let her = draft(&app).runners[0].clone();
    assert_eq!((her.name.as_str(), her.character, her.style), ("First Light", Some(1001), Some(Style::Late)));
    assert_eq!(
        (her.stats, &her.skills[1..]),
        (before.stats, &before.skills[1..]),
        "only her unique skill goes"
    );
    assert_eq!(her.skills[0], SkillRef::Id(samples::GAME_SKILL));

    app.click("Choose a character…");
    app.click("Start from nobody");
    assert_eq!(draft(&app).runners[0].skills, before.skills[1..]);
    (0..2).for_each(|_| app.click("Undo"));
    assert_eq!((&draft(&app).runners[0], app.errors()), (&before, vec![]));
}
