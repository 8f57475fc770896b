//! Exporting from the app, and the cutting of highlights.

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use egui::{Key, Modifiers};
use furlong::viewer::export::{Moment, Reel, highlights};
use furlong::viewer::shell::{Layout, Screen};
use furlong::viewer::stage::{Jobs, PlayHead, ShowRace, Stage, View, ViewMode};
use furlong::viewer::staging::graphics::safe_area;
use image::AnimationDecoder;

use crate::harness::{Harness, demo_race};

fn exports(app: &Harness) -> Vec<std::path::PathBuf> {
    let listing = std::fs::read_dir(app.home().join("exports")).into_iter().flatten();
    let mut files: Vec<_> = listing.map(|file| file.unwrap().path()).collect();
    files.sort();
    files
}

fn open_dialog_for_small_gif(app: &mut Harness) {
    app.press_with(Modifiers::COMMAND, Key::E);
    app.click("GIF");
    app.click("720p");
    app.click("Small");
}

#[test]
fn the_still_key_saves_each_picture_under_a_new_name() {
    let mut app = Harness::new();
    app.get_mut::<View>().mode = ViewMode::TwoD;
    for time_s in [10.0, 20.0] {
        app.seek(time_s);
        app.press(Key::F12);
    }
    let pictures: Vec<_> = exports(&app).iter().map(|file| image::open(file).unwrap()).collect();
    assert!(matches!(&pictures[..], [a, b] if a != b && (a.width(), a.height()) == (1920, 1080)));
    assert!(app.sees("-002.png"));
}

#[test]
fn the_dialog_exports_the_loop_range_and_asks_before_replacing() {
    let mut app = Harness::new();
    app.get_mut::<PlayHead>().loop_range = Some(30.0..30.2);
    open_dialog_for_small_gif(&mut app);
    assert!(app.sees("6 frames of 640x360"));
    app.click("Save");
    let [file] = &exports(&app)[..] else { panic!("{:?}", app.errors()) };
    let gif =
        image::codecs::gif::GifDecoder::new(std::io::Cursor::new(std::fs::read(file).unwrap())).unwrap();
    assert_eq!(gif.into_frames().count(), 6);

    std::fs::write(file, "mine").unwrap();
    app.press_with(Modifiers::COMMAND, Key::E);
    app.click("-002");
    app.type_over(file.file_name().unwrap().to_str().unwrap());
    app.click("Save");
    assert_eq!(std::fs::read(file).unwrap(), b"mine");
    app.click("which already exists");
    app.click("Save");
    assert!(std::fs::read(file).unwrap().starts_with(b"GIF89a"));
}

#[test]
fn a_preset_sets_the_shape_and_says_how_large_the_file_will_be() {
    let mut app = Harness::new();
    app.get_mut::<View>().mode = ViewMode::TwoD;
    app.get_mut::<PlayHead>().loop_range = Some(30.0..45.0);
    app.press_with(Modifiers::COMMAND, Key::E);
    assert!(
        app.sees("450 frames of 1280x720, up to 7.8 MB") && !app.sees("Drawing the preview"),
        "{:?}",
        app.texts()
    );
    app.click("10 MB chat");
    assert!(app.sees("1280x720, up to 10.0 MB"));
    app.click("Whole race");
    assert!(app.sees("768x432, up to 10.0 MB"), "a long clip is given a smaller picture");
    app.click("Upright short");
    assert!(app.sees("1080x1920") && app.sees("The phone's captions"));
}

#[test]
fn the_result_is_saved_or_copied_as_one_picture() {
    let mut app = Harness::new();
    app.click("Result");
    app.click("Share");
    app.click("Save picture");
    let [file] = &exports(&app)[..] else { panic!("{:?}", app.errors()) };
    let picture = image::open(file).unwrap().into_rgb8();
    assert!(picture.width() == 1280 && (800..1400).contains(&picture.height()), "{:?}", picture.dimensions());
    let colours: std::collections::BTreeSet<_> = picture.pixels().map(|pixel| pixel.0).collect();
    assert!(colours.len() > 500);
    app.click("Share");
    app.click("Copy picture");
    assert!(app.sees("on the clipboard") && exports(&app).len() == 1);
}

#[test]
fn upright_graphics_are_large_and_keep_to_the_safe_area() {
    let screen = Screen { size_px: uvec2(432, 768), scale: 1.0 };
    let mut app = Harness::rendering(demo_race(1), screen);
    app.app.world_mut().insert_resource(Layout::Picture);
    app.get_mut::<View>().tags = false;
    let safe = safe_area(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(432.0, 768.0)));
    let end_s = app.get::<Stage>().duration();
    for time_s in (1..24).map(|step| end_s * step as f32 / 23.0) {
        app.seek(time_s);
        let texts = app.texts();
        assert!(texts.iter().all(|(_, rect)| safe.contains_rect(*rect)), "at {time_s} s: {texts:?}");
        assert!(texts.iter().any(|(_, rect)| rect.height() > 18.0), "at {time_s} s: {texts:?}");
    }
}

#[test]
fn quitting_waits_for_an_export_and_stopping_it_leaves_no_file() {
    let mut app = Harness::new();
    open_dialog_for_small_gif(&mut app);
    app.click("Whole race");
    let save = app.find("Save").center();
    app.drag_without_settling(save, save);
    app.app.world_mut().write_message(WindowCloseRequested { window: Entity::PLACEHOLDER });
    app.wait(0.1);
    assert!(app.get::<Jobs>().are_running() && app.sees("Exporting") && !app.app.has_exited());
    app.click("Stop it and quit");
    assert!(app.app.has_exited());
    assert!(exports(&app).is_empty());
}

#[test]
fn a_sealed_broadcast_exports_only_what_has_been_shown() {
    let mut app = Harness::new();
    app.send(ShowRace::sealed(demo_race(1)));
    app.wait(1.0);
    app.press_with(Modifiers::COMMAND, Key::E);
    app.click("Whole race");
    assert!(app.sees("1.0 s, 3") || app.sees("1.1 s, 3"), "{:?}", app.texts());
    app.click("Highlights");
    assert!(app.sees("need a race that has finished"));
}

#[test]
fn highlights_run_forwards_from_the_gate_through_some_moves_to_a_slow_finish() {
    for seed in 1..=5 {
        let stage = Stage::new(demo_race(seed));
        let reel = Reel::of_shots(&highlights(&stage, 1.0).unwrap(), 30, &stage).unwrap();
        let times_s: Vec<f32> = reel.times_s().collect();
        assert!(times_s[0] == 0.0 && times_s.is_sorted_by(|a, b| a < b));
        assert!((12 * 30..=25 * 30).contains(&times_s.len()), "{} frames", times_s.len());

        let winner = stage.timeline().outcome.as_ref().unwrap().finishing_order()[0];
        assert!(
            reel.frames.iter().any(|frame| frame.framing.followed == Some(winner)),
            "seed {seed} leaves out the winner"
        );
        let line_s = Moment::Finish.time_s(&stage, None).unwrap() as f32;
        let past_the_line = times_s.partition_point(|time_s| *time_s < line_s);
        assert!(times_s[past_the_line] - times_s[past_the_line - 1] < 0.3 / 30.0);
    }
}

#[test]
fn a_distance_is_the_moment_when_the_leader_or_the_followed_runner_gets_there() {
    let stage = Stage::new(demo_race(1));
    let moment: Moment = " 800 M".parse().unwrap();
    let time_s = moment.time_s(&stage, None).unwrap() as f32;
    let furthest_m = stage.poses(time_s).map(|pose| pose.distance_m).fold(0.0, f32::max);
    assert!((furthest_m - 800.0).abs() < 0.01);
    let time_s = moment.time_s(&stage, Some(5)).unwrap() as f32;
    assert!((stage.pose(5, time_s).distance_m - 800.0).abs() < 0.01);
    assert_eq!(["62.5", "62.5s", "1:02.5"].map(str::parse), [Ok(Moment::Seconds(62.5)); 3]);
    assert!(["", "-1", "nan", "1,5", "m"].iter().all(|text| text.parse::<Moment>().is_err()));
}
