//! Dropping and pasting what players have.

use std::path::{Path, PathBuf};

use furlong::viewer::stage::{Draft, Library, Stage, Workspace};
use furlong_formats::{Card, Origin, SkillRef};
use serde_json::json;

use crate::harness::Harness;
use crate::samples;

fn file(app: &Harness, name: &str, content: impl ToString) -> PathBuf {
    let path = app.home().join("mine").join(name);
    furlong_formats::write_atomic(&path, content.to_string()).unwrap();
    path
}

fn database(app: &Harness, skill_name: &str) -> PathBuf {
    let path = app.home().join("master.mdb");
    samples::write_database(&path, skill_name);
    path
}

/// Reading takes a few frames, and any dialog then fades in.
fn drop_file(app: &mut Harness, path: &Path) {
    app.drop_file(path);
    app.wait(0.3);
    app.settle();
}

fn drop_new(app: &mut Harness, name: &str, content: impl ToString) {
    let path = file(app, name, content);
    drop_file(app, &path);
}

fn shows_a_capture(app: &Harness) -> bool {
    matches!(app.get::<Stage>().origin(), Some(Origin::Capture(_)))
}

#[test]
fn a_file_of_several_races_asks_which_and_finds_its_course() {
    let mut app = Harness::new();
    let races = [1, 2].map(samples::race);
    drop_new(&mut app, "trials.json", samples::team_trials(&races));
    app.click("Race 2: 2400 m");
    assert!(shows_a_capture(&app) && !app.sees("Which course?"));
    assert!(app.sees("Tokyo turf 2400 agrees best"));
    let order = |race: &furlong_engine::Timeline| race.outcome.as_ref().unwrap().finishing_order();
    assert_eq!(order(app.get::<Stage>().timeline()), order(&races[1].timeline));

    app.click("File");
    app.click("Recent files");
    app.click("trials.json");
    assert!(app.sees("Which race?"));
}

#[test]
fn a_pasted_link_runs_and_nonsense_is_explained() {
    let mut app = Harness::new();
    let runner = samples::umalator_runner();
    app.paste(samples::link(&json!({"courseId": 10101, "racedef": {}, "runners": [runner, runner]})));
    assert_eq!((app.get::<Stage>().runner_count(), app.get::<Draft>().course.as_str()), (2, "10101"));

    app.paste(runner);
    assert!(app.sees("Added 1 runner to the stable"));
    app.paste("hello");
    assert!(app.errors()[0].contains("What you pasted"));
}

#[test]
fn missing_skills_wait_for_game_data_or_the_users_word() {
    let mut app = Harness::new();
    let mut card = Card::demo();
    card.runners.truncate(2);
    card.runners[0].skills = vec![SkillRef::Id(samples::GAME_SKILL)];
    let card = file(&app, "card.ron", card.to_ron());
    drop_file(&mut app, &card);
    assert!(
        app.sees("Unknown skill: 200001")
            && app.sees("Get game data")
            && app.get::<Stage>().runner_count() == 9
    );
    app.click("Run without these skills");
    assert_eq!((app.get::<Stage>().runner_count(), app.get::<Draft>().runners[0].skills.len()), (2, 0));

    drop_file(&mut app, &card);
    let game_data = database(&app, "Before");
    drop_file(&mut app, &game_data);
    assert!(!app.sees("Unknown skill") && app.sees("master.mdb"));
    assert_eq!(app.get::<Draft>().runners[0].skills.len(), 1);
}

#[test]
fn game_data_is_read_again_when_the_game_updates() {
    let mut app = Harness::new();
    let game_data = database(&app, "Before");
    drop_file(&mut app, &game_data);
    let updated = std::fs::File::options().write(true).open(database(&app, "After")).unwrap();
    updated.set_modified(std::time::UNIX_EPOCH).unwrap();
    app.wait(2.5);
    app.settle();
    assert_eq!(app.get::<Library>().skills.get(samples::GAME_SKILL).unwrap().name, "After");
}

#[test]
fn a_dropped_course_opens_in_the_designer() {
    let mut app = Harness::new();
    drop_new(
        &mut app,
        "mine.ron",
        include_str!("../../courses/kingsmead.ron").replace("Kingsmead", "Queensmead"),
    );
    assert!(app.workspace() == Workspace::Designer && app.sees("Queensmead"));
}

#[test]
fn a_dropped_folder_is_listed_and_its_races_play() {
    let mut app = Harness::new();
    file(&app, "broken.json", "{");
    let race = file(&app, "race.json", samples::client_object(&samples::race(4)));
    drop_file(&mut app, race.parent().unwrap());
    assert_eq!(app.workspace(), Workspace::Captures);
    assert!(app.sees("Pace Chaser") && app.sees("Character 1003") && app.sees("1 not listed"));
    app.click("Tokyo turf 2400, firm");
    assert!(shows_a_capture(&app) && app.workspace() == Workspace::Watch);
}

#[test]
fn a_code_of_other_rules_asks_before_it_runs() {
    let mut app = Harness::new();
    let seed = |app: &Harness| app.get::<Stage>().race().unwrap().seed();
    let before = seed(&app);
    app.paste(include_str!("../../crates/formats/tests/samples/v1-code.txt"));
    assert!(app.sees("0.1.0 (commit 4db8e4a)") && seed(&app) == before);
    app.click("Run it anyway");
    assert!(seed(&app) == Some(7.into()) && before != seed(&app));
}

#[test]
fn pasted_cells_race_or_go_to_the_stable() {
    let mut app = Harness::new();
    let cells = "name\tstyle\tspeed\tstamina\tpower\tguts\twit\nA\tfront\t900\t900\t900\t500\t700\nB\tlate\t900\t900\t900\t500\t700";
    app.paste(cells);
    app.click("Add to the stable");
    assert!(app.sees("Added 2 runners") && app.workspace() == Workspace::Plan);
    app.open(Workspace::Watch);
    app.paste(cells);
    app.click("Race them");
    assert_eq!(app.get::<Stage>().runner_count(), 2);
}

#[test]
fn a_replays_field_is_resumed_another_day_on_the_replays_own_course() {
    let mut venue = furlong_track::builtin("10606").unwrap().venue().clone();
    venue.ways.iter_mut().for_each(|way| way.width.0 = 6000);
    let book = furlong_formats::SkillBook::builtin();
    let setup = Card::demo().lock_on(venue.pick(None).unwrap().into(), &book).unwrap();
    let mut app = Harness::new();
    let path = app.home().join("narrow.furlong");
    furlong_formats::replay::save(&furlong_formats::Race::run(setup, 1.into()).unwrap(), &path).unwrap();
    drop_file(&mut app, &path);
    app.open(Workspace::Setup);
    app.click("Heavy");
    app.wait(3.0);

    let mut app = app.another_copy();
    app.open(Workspace::Setup);
    app.click("Resume your last field");
    app.click("Run the race");
    assert_eq!(app.get::<Stage>().timeline().course.lane_max, 6000);
}

#[test]
fn a_replay_of_the_first_rules_plays_with_its_panels() {
    let mut app = Harness::new();
    drop_file(
        &mut app,
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("crates/formats/tests/samples/v1-uma-sealed.furlong"),
    );
    assert!(app.get::<Stage>().race().unwrap().proof().is_some());
    app.seek(60.0);
    assert!(app.sees("Base") && !app.sees("Not recorded") && app.errors().is_empty());
}
