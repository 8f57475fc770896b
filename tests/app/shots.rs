//! Cutting a clip on the play bar.

use egui::{Key, Modifiers, vec2};
use furlong::viewer::export::ShotEditor;
use furlong::viewer::stage::{CameraKind, PlayHead, ShowRace, Stage, View, Viewport};
use furlong_formats::shots::{Camera, Shot, ShotList};

use crate::harness::{Harness, demo_race};

fn shots(app: &Harness) -> Vec<Shot> {
    app.get::<ShotEditor>().list().unwrap().shots.clone()
}

/// With one shot, from 20 to 30 s.
fn editing() -> Harness {
    let mut app = Harness::new();
    app.press(Key::E);
    app.get_mut::<PlayHead>().loop_range = Some(20.0..30.0);
    app.click("Start from");
    app.click("The loop range");
    app.press(Key::X);
    app
}

#[test]
fn a_cut_takes_its_own_camera_and_runner_and_can_be_undone() {
    let mut app = editing();
    app.seek(24.0);
    app.press(Key::S);
    app.press(Key::Num2);
    app.press(Key::ArrowDown);
    let edited = shots(&app);
    assert_eq!(edited[0], Shot::new(20.0, 24.0));
    assert!(edited[1].camera == Camera::Chase && edited[1].follow.is_some(), "{edited:?}");
    app.seek(22.0);
    assert_eq!((app.get::<View>().camera, app.get::<View>().followed), (CameraKind::Director, None));
    app.seek(26.0);
    assert_eq!(app.get::<View>().camera, CameraKind::Chase);

    (0..3).for_each(|_| app.press_with(Modifiers::COMMAND, Key::Z));
    assert_eq!(shots(&app), [Shot::new(20.0, 30.0)]);
    (0..3).for_each(|_| app.click("Redo"));
    assert_eq!(shots(&app), edited);
    app.press(Key::E);
    assert_eq!(app.get::<View>().camera, CameraKind::Director, "the view is as it was");

    let mut later = app.another_copy();
    later.press(Key::E);
    assert_eq!(shots(&later), edited);
    later.send(ShowRace::recorded(demo_race(2)));
    later.press(Key::E);
    assert_ne!(shots(&later), edited);
}

#[test]
fn dragging_the_picture_keys_the_free_camera() {
    let mut app = editing();
    let middle = app.get::<Viewport>().rect().unwrap().center();
    for time_s in [22.0, 26.0] {
        app.seek(time_s);
        app.drag(middle, middle + vec2(120.0, 20.0));
    }
    let [shot] = &shots(&app)[..] else { panic!() };
    assert_eq!(
        (shot.camera, shot.keys.iter().map(|key| key.at_s).collect()),
        (Camera::Orbit, vec![22.0, 26.0])
    );
    let yaws = [22.0, 24.0, 26.0].map(|time_s| {
        app.seek(time_s);
        app.get::<View>().orbit.yaw_rad
    });
    assert!(yaws[0] - yaws[2] > 0.3 && (yaws[1] - yaws[0].midpoint(yaws[2])).abs() < 0.01, "{yaws:?}");
}

#[test]
fn playing_skips_what_is_left_out_slows_down_and_stops_at_the_end() {
    let mut app = editing();
    for time_s in [21.0, 29.0] {
        app.seek(time_s);
        app.click("Cut here");
    }
    app.click("1× speed");
    app.click("0.5× speed");
    app.seek(25.0);
    app.press(Key::Delete);
    app.seek(0.0);
    app.press(Key::Space);
    app.wait(2.0);
    assert!((29.4..29.6).contains(&app.time()), "{}", app.time());
    app.wait(2.0);
    assert!(!app.get::<PlayHead>().playing && app.time() < 30.1);
    app.click("Export…");
    assert!(app.sees("3.0 s, 90 frames"), "{:?}", app.texts());
}

#[test]
fn a_shot_is_trimmed_by_its_edge_and_the_directors_cuts_cover_the_race() {
    let mut app = editing();
    let edge = app.find("Shot 1 end").center();
    app.drag(edge, edge + vec2(100.0, 0.0));
    assert!(shots(&app)[0].to_s > 35.0);
    app.click("Start from");
    app.click("The director's cuts");
    let cuts = shots(&app);
    assert!(cuts.len() > 10 && cuts.windows(2).all(|pair| pair[0].to_s == pair[1].from_s));
    assert!((cuts[cuts.len() - 1].to_s as f32 - app.get::<Stage>().duration()).abs() < 0.01);
}

#[test]
fn a_list_beside_a_replay_opens_with_it() {
    let mut app = Harness::new();
    let race = demo_race(3);
    furlong_formats::replay::save(&race, &app.home().join("a.furlong")).unwrap();
    ShotList::new(&race.timeline, vec![Shot::new(5.0, 6.0)]).save(&app.home().join("a.shots.ron")).unwrap();
    app.drop_file(app.home().join("a.furlong"));
    app.press(Key::E);
    assert_eq!(shots(&app), [Shot::new(5.0, 6.0)]);
}
