//! The race on show: poses, the play head, live play and sealed broadcasts.

use std::sync::Arc;
use std::time::Duration;

use bevy::time::{Fixed, Time};
use egui::Key;

use furlong::viewer::stage::{Egui, PlayHead, ShowRace, Stage, View, Workspace};

use crate::harness::{Harness, demo_race, demo_setup};

#[test]
fn poses_meet_the_record_at_each_tick_and_lie_between_them_otherwise() {
    let stage = Stage::new(demo_race(1));
    for tick in (0..600).step_by(7) {
        let time_s = stage.time_of(tick);
        assert_eq!(stage.tick_at(time_s), tick);
        let [now, next] = [tick, tick + 1].map(|tick| stage.timeline().at(tick)[3].distance.to_num::<f32>());
        assert!((stage.pose(3, time_s).distance_m - now).abs() < 0.01);
        let halfway = stage.pose(3, time_s + stage.time_of(1) / 2.0);
        assert!((halfway.distance_m - now.midpoint(next)).abs() < 0.01);
    }
}

#[test]
fn finishers_cross_the_line_at_their_times_and_pull_up_smoothly_in_order() {
    let stage = Stage::new(demo_race(1));
    let outcome = stage.timeline().outcome.as_ref().unwrap();
    let line_m = stage.track().course.distance_m as f32;
    let mut stopped_ahead_m = f32::MAX;
    for runner in outcome.finishing_order() {
        let finish_s = outcome.runners[runner].time.to_num::<f32>();
        assert!((stage.pose(runner, finish_s).distance_m - line_m).abs() < 0.02);
        let poses: Vec<_> =
            (-10..1000).map(|step| stage.pose(runner, finish_s + step as f32 * 0.02)).collect();
        for pair in poses.windows(2) {
            let ground_speed = (pair[1].distance_m - pair[0].distance_m) / 0.02;
            assert!((ground_speed - pair[0].speed_mps).abs() < 0.5, "she slides at {}", pair[0].distance_m);
            assert!((pair[1].speed_mps - pair[0].speed_mps).abs() < 0.1);
        }
        let stopped = poses.last().unwrap();
        assert_eq!(stopped.speed_mps, 0.0);
        assert!(stopped.distance_m < stopped_ahead_m - 2.0);
        stopped_ahead_m = stopped.distance_m;
    }
}

#[test]
fn the_play_head_stops_at_the_ends_and_loops_both_ways() {
    let stage = Stage::new(demo_race(1));
    let mut head = PlayHead::new(&stage);
    head.seek(f32::NAN);
    assert_eq!(head.time(), 0.0);
    head.toggle(&stage);
    head.advance(&stage, 1e4);
    assert_eq!((head.time(), head.playing), (stage.duration(), false));
    head.toggle(&stage);
    assert_eq!((head.time(), head.playing), (0.0, true));

    head.loop_range = Some(10.0..14.0);
    head.seek(13.0);
    head.advance(&stage, 2.0);
    assert_eq!(head.time(), 11.0);
    head.rate = -2.0;
    head.advance(&stage, 1.0);
    assert_eq!(head.time(), 13.0);
    head.step_ticks(&stage, 1);
    assert_eq!((stage.tick_at(head.time()), head.playing), (stage.tick_at(13.0) + 1, false));
}

#[test]
fn a_new_race_plays_live_and_runs_ahead_when_it_is_sought() {
    let mut app = Harness::new();
    let race = demo_race(2);
    app.open(Workspace::Lab);
    let before = app.get::<Stage>().generation();
    app.send(ShowRace::run(demo_setup(), 2.into()).following(4).from_time(30.0));
    assert!(app.get::<Stage>().generation() > before);
    assert_eq!((app.workspace(), app.get::<View>().followed), (Workspace::Watch, Some(4)));
    app.wait(0.5);
    assert!((app.time() - 30.5).abs() < 0.001, "{}", app.time());
    let stage = app.get::<Stage>();
    assert_eq!(stage.timeline().last_tick(), stage.tick_at(app.time()) + 1);
    assert_eq!(app.get::<Time<Fixed>>().timestep().as_secs_f32(), stage.time_of(1));
    // Saving it gives nothing away on screen.
    assert_eq!(stage.race().unwrap().timeline, race.timeline);
    app.click("Result");
    assert!(app.sees("No result yet") && app.sees("/ live"));

    app.seek(10.0);
    app.wait(0.5);
    assert!(
        (app.get::<Stage>().duration() - 30.5).abs() < 0.001,
        "the engine waits while the past is watched"
    );
    app.press(Key::End);
    assert_eq!(*app.get::<Stage>().timeline(), race.timeline);
    assert_eq!(app.time(), app.get::<Stage>().duration());
}

#[test]
fn uneven_frames_at_any_speed_give_the_same_timeline_and_a_steady_play_head() {
    let race = demo_race(5);
    for (rate, frames_ms) in [(8.0, [250, 3, 170, 0, 41]), (4.0, [199, 240, 17, 230, 111])] {
        let mut app = Harness::new();
        app.send(ShowRace::run(demo_setup(), 5.into()));
        app.get_mut::<View>().panels_hidden = true;
        app.get_mut::<PlayHead>().rate = rate;
        let mut expected_s = 0.0;
        for frame in frames_ms.map(Duration::from_millis).into_iter().cycle() {
            if !app.get::<Stage>().is_live() {
                break;
            }
            app.app.step_undrawn(frame);
            expected_s += frame.as_secs_f32() * rate;
            assert!((app.time() - expected_s).abs() < 0.01, "{} s, not {expected_s}", app.time());
        }
        assert_eq!(*app.get::<Stage>().timeline(), race.timeline);
    }
}

#[test]
fn one_remembered_switch_opens_new_races_whole() {
    let mut app = Harness::new();
    app.send(ShowRace::run(demo_setup(), 2.into()));
    app.click("Show whole races");
    assert!(app.get::<Stage>().timeline().outcome.is_some());
    app.get_mut::<PlayHead>().playing = false;
    app.wait(2.1);
    let mut later = app.another_copy();
    later.send(ShowRace::run(demo_setup(), 3.into()));
    assert!(later.get::<Stage>().timeline().outcome.is_some());
    later.send(ShowRace::sealed(demo_race(3)));
    assert!(later.get::<Stage>().timeline().outcome.is_none());
}

#[test]
fn a_sealed_broadcast_holds_nothing_unseen_and_cannot_be_hurried() {
    let mut app = Harness::new();
    let race = demo_race(3);
    app.send(ShowRace::sealed(race.clone()));
    app.get_mut::<PlayHead>().rate = 8.0;
    for _ in 0..50 {
        app.get_mut::<PlayHead>().seek(100.0);
        app.wait(0.02);
    }
    assert_eq!(app.get::<PlayHead>().rate, 1.0);
    let stage = app.get::<Stage>();
    assert!((0.9..1.1).contains(&stage.duration()), "{} s were run in one second", stage.duration());
    assert!(stage.race().is_none() && stage.origin().is_none() && stage.timeline().outcome.is_none());

    app.get_mut::<PlayHead>().playing = false;
    let paused_at = app.get::<Stage>().duration();
    app.wait(0.5);
    assert_eq!(app.get::<Stage>().duration(), paused_at);

    app.get_mut::<View>().panels_hidden = true;
    app.get_mut::<PlayHead>().playing = true;
    for _ in 0..1000 {
        if app.get::<Stage>().is_sealed() {
            app.app.step_undrawn(Duration::from_millis(250));
        }
    }
    assert_eq!(app.get::<Stage>().race().unwrap().timeline, race.timeline);
}

#[test]
fn a_track_preview_borrows_the_play_head_and_gives_it_back() {
    let mut app = Harness::new();
    app.seek(42.0);
    let track = Arc::new(furlong_track::builtin("10101").unwrap());
    app.get_mut::<Stage>().preview(Some(track));
    app.settle();
    assert_eq!((app.time(), app.get::<Stage>().track().course.id.as_str()), (0.0, "10101"));
    app.get_mut::<Stage>().preview(None);
    app.settle();
    assert_eq!(app.time(), 42.0);
}

#[test]
fn nothing_of_a_race_is_kept_once_another_is_shown() {
    let mut app = Harness::new();
    let held = |app: &Harness| (app.app.world().entities().len(), app.get::<Egui>().data(|data| data.len()));
    let mut held_early = (0, 0);
    // Four races, three times over, so that the first round has seen every panel state.
    for number in 0..12 {
        let setup = Arc::new(demo_setup());
        let previous = Arc::downgrade(app.get::<Stage>().track());
        app.send(ShowRace::run(setup, (number % 4).into()));
        app.seek(1e3);
        // The first race's track lives on in the draft card.
        assert!(number == 0 || previous.upgrade().is_none());
        if number == 3 {
            held_early = held(&app);
        }
    }
    assert_eq!(held(&app), held_early);
}
