use egui::{Key, Modifiers};
use furlong::viewer::stage::{CameraKind, PlayHead, Stage, View, ViewMode};
use furlong_engine::EventKind;

use super::{across, drag_with, followed, timeline};
use crate::harness::{Harness, SCREEN, demo_race};

#[track_caller]
fn assert_near(time_s: f32, expected_s: f32, tolerance_s: f32) {
    assert!((time_s - expected_s).abs() <= tolerance_s, "{time_s} s, not {expected_s} s");
}

#[test]
fn its_buttons_play_step_and_reverse() {
    let mut app = Harness::new();
    app.click("Play");
    app.wait(1.0);
    app.click("Pause");
    app.wait(0.2);
    assert_near(app.time(), 1.0, 0.021);

    app.click("On one tick");
    assert!(app.sees("tick 16"));
    app.click("Back one tick");
    app.click("Back one tick");
    assert!(app.sees("tick 14"));

    app.click("To the end");
    let end_s = app.get::<Stage>().duration();
    app.click("1×");
    app.click("8× speed");
    app.click("Reverse");
    app.click("Play");
    app.wait(0.5);
    assert_near(app.time(), end_s - 4.0, 0.17);
}

#[test]
fn the_strip_seeks_by_click_and_by_drag() {
    let mut app = Harness::new();
    let strip = app.find("Play head");
    let end_s = app.get::<Stage>().duration();
    app.click_at(across(strip, 0.25));
    assert_near(app.time(), end_s * 0.25, 0.1);
    app.drag(across(strip, 0.3), across(strip, 0.8));
    assert_near(app.time(), end_s * 0.8, 0.1);
    for mark in ["EARLY RACE", "LAST STRETCH", "CORNER 4"] {
        assert!(
            app.texts().iter().any(|(text, rect)| text == mark && strip.expand(2.0).contains_rect(*rect)),
            "{mark}"
        );
    }
}

#[test]
fn clicking_an_event_goes_there() {
    let mut app = Harness::new();
    let win = *timeline(&app).events.iter().find(|event| event.kind == EventKind::Finish).unwrap();
    app.click(&format!("{}: Finishes", timeline(&app).starters[usize::from(win.runner)].name));
    let tick = |app: &Harness| app.get::<Stage>().tick_at(app.time());
    assert_eq!(tick(&app), win.tick);
    app.press(Key::PageUp);
    assert!((1..win.tick).contains(&tick(&app)));
    app.press(Key::PageDown);
    assert_eq!(tick(&app), win.tick);
}

#[test]
fn a_loop_is_marked_moved_played_and_cleared() {
    let mut app = Harness::new();
    let strip = app.find("Play head");
    let end_s = app.get::<Stage>().duration();
    let range = |app: &Harness| app.get::<PlayHead>().loop_range.clone();
    drag_with(&mut app, Modifiers::SHIFT, across(strip, 0.6), across(strip, 0.4));
    app.drag(app.find("Loop end").center(), across(strip, 0.7));
    assert_near(range(&app).unwrap().start, end_s * 0.4, 0.1);
    assert_near(range(&app).unwrap().end, end_s * 0.7, 0.1);
    assert_eq!(app.time(), 0.0, "marking a loop does not seek");
    app.press(Key::X);
    assert_eq!(range(&app), None);

    for key in [Key::ArrowRight, Key::I, Key::ArrowRight, Key::O, Key::Space] {
        app.press(key);
    }
    app.wait(1.5);
    assert_eq!(range(&app), Some(1.0..2.0));
    assert_near(app.time(), 1.5, 0.03);
}

#[test]
fn keys_seek_and_set_speeds_from_a_tenth_to_eight() {
    let mut app = Harness::new();
    app.press_with(Modifiers::SHIFT, Key::ArrowRight);
    app.press(Key::ArrowLeft);
    assert_eq!(app.time(), 9.0);
    let mut rates_after = |key, count| {
        let rate = |_| {
            app.press(key);
            app.get::<PlayHead>().rate
        };
        (0..count).map(rate).collect::<Vec<_>>()
    };
    assert_eq!(rates_after(Key::OpenBracket, 4), [0.5, 0.25, 0.1, 0.1]);
    assert_eq!(rates_after(Key::J, 5), [-1.0, -2.0, -4.0, -8.0, -8.0]);
    assert_eq!(rates_after(Key::L, 2), [1.0, 2.0]);
}

#[test]
fn keys_choose_the_view_and_whom_to_follow() {
    let mut app = Harness::new();
    app.press(Key::V);
    assert_eq!(app.get::<View>().mode, ViewMode::TwoD);
    app.press(Key::Num2);
    app.press(Key::C);
    assert_eq!(
        (app.get::<View>().mode, app.get::<View>().camera),
        (ViewMode::ThreeD, CameraKind::FirstPerson)
    );
    app.press(Key::ArrowDown);
    app.press(Key::ArrowDown);
    assert_eq!(followed(&app), Some(1));
    app.press(Key::Escape);
    assert_eq!(followed(&app), None);
    assert!(app.sees("m to go"));
    app.press(Key::G);
    assert!(!app.sees("m to go"));
}

#[test]
fn the_key_sheet_lists_the_keys_and_holds_them_back() {
    let mut app = Harness::new();
    app.press_with(Modifiers::SHIFT, Key::Questionmark);
    assert!(app.sees("Back or on one tick"));
    app.press(Key::Space);
    assert!(!app.get::<PlayHead>().playing);
    app.press(Key::Escape);
    assert!(!app.sees("Back or on one tick"));
}

#[test]
fn panels_and_map_reached_by_scrubbing_are_those_reached_by_playing() {
    let [mut played, mut scrubbed] = [(); 2].map(|()| Harness::rendering(demo_race(1), SCREEN));
    played.press(Key::V);
    played.seek(80.0);
    played.press(Key::Space);
    played.wait(1.3);
    played.press(Key::Space);
    for key in [Key::V, Key::End, Key::PageUp] {
        scrubbed.press(key);
    }
    assert!(played.picture() != scrubbed.picture());
    scrubbed.seek(played.time());
    assert!(played.picture() == scrubbed.picture());
}
