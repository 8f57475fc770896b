//! What the renderer draws.

use bevy::math::uvec2;
use furlong::viewer::shell::{Layout, Screen};
use furlong::viewer::stage::{CameraKind, Looks, MapFraming, PlayHead, Stage, View, ViewMode};
use furlong::viewer::widgets::palette;
use image::RgbaImage;

use crate::harness::{FRAME, Harness, demo_race};

const SMALL: Screen = Screen { size_px: uvec2(640, 360), scale: 0.5 };

fn share_of(picture: &RgbaImage, is_counted: impl Fn([u8; 4]) -> bool) -> f32 {
    picture.pixels().filter(|pixel| is_counted(pixel.0)).count() as f32 / picture.pixels().len() as f32
}

fn is_grass([red, green, blue, _]: [u8; 4]) -> bool {
    green > red.saturating_add(12) && green > blue.saturating_add(12)
}

#[test]
fn the_frame_after_a_seek_shows_the_followed_runner_on_the_turf() {
    let mut app = Harness::rendering(demo_race(1), SMALL);
    app.app.world_mut().insert_resource(Layout::Picture);
    *app.get_mut::<View>() =
        View { camera: CameraKind::Chase, followed: Some(2), graphics: false, ..Default::default() };
    let at_the_gate = app.picture();

    app.get_mut::<PlayHead>().seek(40.0);
    let picture = app.picture();
    assert!(picture != at_the_gate);
    assert!(share_of(&picture, is_grass) > 0.25);
    assert_eq!(share_of(&picture, |pixel| pixel == palette::BACKDROP.to_array()), 0.0, "part is undrawn");
    let hair = app.get::<Looks>()[2].hair.0;
    let is_her_hair = |pixel: [u8; 4]| (0..3).all(|channel| pixel[channel].abs_diff(hair[channel]) < 32);
    let middle = image::imageops::crop_imm(&picture, 260, 60, 120, 280).to_image();
    assert!(share_of(&middle, is_her_hair) > 0.003, "she is not in the middle of her own camera");
}

#[test]
fn a_frame_reached_by_scrubbing_equals_one_reached_by_playing() {
    let mut played = Harness::rendering(demo_race(1), SMALL);
    let mut scrubbed = Harness::rendering(demo_race(1), SMALL);
    let line_s = played.get::<Stage>().time_at_distance(None, 1e3).unwrap();
    for (mode, from_s) in [(ViewMode::ThreeD, 0.0), (ViewMode::ThreeD, line_s), (ViewMode::TwoD, line_s)] {
        played.get_mut::<View>().mode = mode;
        played.seek(from_s);
        let first = played.picture();
        played.get_mut::<PlayHead>().playing = true;
        for _ in 0..8 {
            played.wait(0.1);
            played.app.step(FRAME);
        }
        played.get_mut::<PlayHead>().playing = false;
        let by_playing = played.picture();
        assert!(by_playing != first);

        scrubbed.get_mut::<View>().mode = mode;
        for time_s in [1e3, 5.0] {
            scrubbed.seek(time_s);
            scrubbed.picture();
        }
        scrubbed.seek(played.time());
        assert!(scrubbed.picture() == by_playing, "{mode} differs at {} s", played.time());
    }
}

#[test]
fn a_sliver_of_a_window_still_draws() {
    let mut app = Harness::rendering(demo_race(1), Screen { size_px: uvec2(3, 1), scale: 2.0 });
    assert_eq!(share_of(&app.picture(), |pixel| pixel[3] == 255), 1.0);
}

#[test]
fn the_map_leaves_nothing_of_the_frame_before_at_any_zoom() {
    for size_px in [uvec2(480, 270), uvec2(270, 480)] {
        let mut app = Harness::rendering(demo_race(1), Screen { size_px, scale: 0.63 });
        app.app.world_mut().insert_resource(Layout::Picture);
        for (step, span_m) in [12.0, 30.0, 60.0, 85.0, 110.0, 300.0, f32::INFINITY].into_iter().enumerate() {
            let mut after = |before: ViewMode| {
                *app.get_mut::<View>() = View { mode: before, ..View::default() };
                app.seek(3.0);
                app.picture();
                let map = MapFraming { span_m: Some(span_m), ..MapFraming::default() };
                *app.get_mut::<View>() = View { mode: ViewMode::TwoD, map, ..View::default() };
                app.seek(20.0 + 15.0 * step as f32);
                app.picture()
            };
            assert!(after(ViewMode::ThreeD) == after(ViewMode::TwoD), "{span_m} m in {size_px}");
        }
    }
}
