//! Whole visits, from one end of the app to the other. The host's is in `lab.rs`.

use egui::{Key, Modifiers};
use furlong::viewer::stage::{Draft, PlayHead, Stage, View, Workspace};
use furlong::viewer::workspaces::designer::{BatchSize, Session};
use furlong_engine::{Field, Prepared, Rules, Tactic};
use furlong_formats::{Card, SkillBook, write_atomic};

use crate::harness::Harness;
use crate::samples;

fn drop_text(app: &mut Harness, name: &str, content: impl ToString) {
    let path = app.home().join(name);
    write_atomic(&path, content.to_string()).unwrap();
    app.drop_file(path);
    app.wait(0.3);
    app.settle();
}

#[test]
fn a_newcomer_watches_the_demo_and_finds_out_why_a_runner_goes_at_her_speed() {
    let mut app = Harness::new();
    let timeline = app.get::<Stage>().timeline().clone();
    let order = timeline.outcome.as_ref().unwrap().finishing_order();
    let winner = &timeline.starters[order[0]].name;
    let last = order[order.len() - 1];

    app.press(Key::Space);
    app.wait(3.0);
    app.press(Key::Space);
    assert!(app.time() > 2.5 && app.sees("m to go") && app.sees("EARLY RACE"));
    app.click(&timeline.starters[last].name);
    assert_eq!(app.get::<View>().followed, Some(last));
    assert!(app.sees("Base") && app.sees("Target speed"));

    app.press(Key::End);
    assert!(app.sees("RESULT") && app.sees(winner) && app.errors().is_empty());
}

#[test]
fn a_player_drops_in_a_capture_tries_another_skill_and_exports_a_clip() {
    let mut app = Harness::new();
    drop_text(&mut app, "race.json", samples::single_race(&samples::short_race()));
    app.open(Workspace::WhatIf);

    app.click("Add skills");
    app.type_over("change of gear");
    app.click("Change of Gear");
    app.press(Key::Escape);
    app.wait(0.3);
    app.click("Watch with the ghost");
    let stage = app.get::<Stage>();
    let has_it = |race: &furlong_engine::Timeline| {
        race.skill_labels.values().any(|skill| skill.name == "Change of Gear")
    };
    assert!(has_it(stage.timeline()) && stage.ghost().is_some());

    app.get_mut::<PlayHead>().loop_range = Some(10.0..10.1);
    app.press_with(Modifiers::COMMAND, Key::E);
    for choice in ["GIF", "720p", "Small", "Save"] {
        app.click(choice);
    }
    let clip = std::fs::read_dir(app.home().join("exports")).unwrap().next().unwrap().unwrap().path();
    assert_eq!(image::open(clip).unwrap().width(), 640);
}

/// How many of 600 races the closers of the current field win on the course in the designer.
fn closers_wins(app: &Harness) -> usize {
    let card: &Card = app.get::<Draft>();
    let locked = card.lock_on(app.get::<Session>().track().clone(), &SkillBook::builtin()).unwrap().locked;
    let Field::Classic(field) = &locked.field else { panic!("a field of horses") };
    let race = Prepared::new(&locked).unwrap();
    let winners = (0..600).flat_map(|seed| race.run(&seed.into()).runners).filter(|runner| runner.place == 1);
    winners.filter(|winner| field.horses[winner.entry].tactic == Tactic::Closer).count()
}

#[test]
fn a_designer_makes_a_course_that_favours_closers_and_races_on_it() {
    let mut app = Harness::new();
    drop_text(&mut app, "horses.ron", include_str!("../../assets/races/demo-classic.ron"));
    app.get_mut::<BatchSize>().0 = 4;
    app.open(Workspace::Designer);
    for choice in ["New", "Oval", "Shape"] {
        app.click(choice);
    }
    let mut with_home_straight = |metres| {
        app.click("Length of straight 5");
        app.type_over(metres);
        app.press(Key::Enter);
        closers_wins(&app)
    };
    let [short, long] = ["200", "800"].map(&mut with_home_straight);
    assert!(long * 10 > short * 11, "closers win {short} races, and then {long}");

    app.click("Race here");
    let race = app.get::<Stage>().timeline();
    assert_eq!((app.workspace(), race.rules), (Workspace::Watch, Rules::Classic));
    assert_eq!(race.course, app.get::<Session>().track().course);
}
