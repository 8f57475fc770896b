//! The first five minutes.

use egui::Key;
use furlong::viewer::stage::{Draft, Stage, Viewport, Workspace};
use furlong_engine::Weather;

use crate::harness::{Harness, demo_race};

fn open_start_page(app: &mut Harness) {
    app.click("Help");
    app.click("Start page");
}

#[test]
fn each_job_is_one_click_from_the_first_race() {
    let mut app = Harness::new();
    open_start_page(&mut app);
    assert!(app.get::<Viewport>().rect().unwrap().width() > 900.0);
    for (job, workspace) in [("Thousands of races", Workspace::Lab), ("Host a cup", Workspace::Host)] {
        app.click(job);
        assert_eq!(app.workspace(), workspace);
        app.open(Workspace::Watch);
    }
    app.click("Make a clip");
    assert!(app.sees("Export"));
    app.press(Key::Escape);
    app.click("See why I lost");
    app.click("Try it on this race");
    assert!(!app.sees("Start here") && app.sees("Sectionals"));
}

#[test]
fn without_game_data_it_says_where_to_get_it() {
    let mut app = Harness::new();
    open_start_page(&mut app);
    app.click("Get the game's skills");
    assert!(app.sees("LocalLow") && app.sees("You play on a phone") && app.sees("https://"));
}

#[test]
fn it_leads_back_to_the_last_field_and_recent_files() {
    let mut app = Harness::new();
    let replay = app.home().join("last night.furlong");
    furlong_formats::replay::save(&demo_race(4), &replay).unwrap();
    app.drop_file(&replay);
    app.open(Workspace::Setup);
    app.click("Snowy");
    app.wait(2.1);

    let mut later = app.another_copy();
    open_start_page(&mut later);
    later.click("Your last field");
    assert_eq!((later.workspace(), later.get::<Draft>().weather), (Workspace::Setup, Weather::Snowy));
    later.open(Workspace::Watch);
    later.click("last night.furlong");
    assert_eq!(later.get::<Stage>().timeline().outcome, demo_race(4).timeline.outcome);
    assert!(!later.sees("Start here"));
}

#[test]
fn enter_takes_the_only_match() {
    let mut app = Harness::new();
    app.open(Workspace::Setup);
    app.click("Change course");
    app.type_over("sapporo turf 1200");
    app.press(Key::Enter);
    assert_eq!(app.get::<Draft>().course, "10101");
}
