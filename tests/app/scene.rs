//! The 3D picture, and what is written over it.

use bevy::math::uvec2;
use furlong::viewer::shell::Screen;
use furlong::viewer::stage::{CameraKind, Egui, ShowRace, Stage, View};
use furlong::viewer::staging::cameras::Lens;
use furlong::viewer::views::scene::{slit_scan, tags};
use furlong::viewer::widgets::Colours;
use furlong_engine::{Rules, Season, TimeOfDay, Weather};
use furlong_formats::Race;
use image::RgbaImage;

use crate::cameras::{FULL_FIELD, HORSES, moments, race_of, screen};
use crate::harness::{Harness, demo_race};

#[test]
fn name_tags_never_overlap_or_leave_the_picture() {
    let app = Harness::showing(race_of(FULL_FIELD));
    let (stage, context) = (app.get::<Stage>(), app.get::<Egui>());
    let cameras = [CameraKind::Director, CameraKind::Chase, CameraKind::FirstPerson, CameraKind::Overhead];
    let (mut frames, mut shown, mut captioned) = (0, 0, 0);
    for rect in [screen(1280.0, 720.0), screen(640.0, 360.0), screen(540.0, 960.0)] {
        let painter = egui::Painter::new(context.0.clone(), egui::LayerId::background(), rect);
        for (step, time_s) in moments(stage, 0.61).enumerate() {
            let view = View {
                camera: cameras[step % 4],
                followed: (step % 3 == 0).then_some(step % 18),
                ..View::default()
            };
            let tags = tags(&painter, stage, &view, time_s, &Lens::of(stage, &view, time_s, rect), None);
            for (index, tag) in tags.iter().enumerate() {
                assert!(rect.expand(0.1).contains_rect(tag.rect), "at {time_s} s");
                assert!(tags[..index].iter().all(|other| !other.rect.intersects(tag.rect)), "at {time_s} s");
            }
            frames += 1;
            shown += tags.len();
            captioned += tags.iter().filter(|tag| tag.rect.height() > 30.0).count();
        }
    }
    assert!(shown > 4 * frames && captioned > 50, "{shown} tags and {captioned} captions in {frames} frames");
}

#[test]
fn the_slit_scan_meets_the_winner_at_her_finishing_time() {
    const SIZE: [usize; 2] = [200, 160];
    for stage in [demo_race(1), race_of(HORSES)].map(Stage::new) {
        let finish_s = stage.time_at_distance(None, stage.track().distance_m()).unwrap();
        let scan = slit_scan(&stage, finish_s - 0.1, finish_s + 0.3, SIZE);
        let empty = |y| scan[(SIZE[0] - 1, y)];
        // Only a girl's head counts: her hand or foot may reach the line first.
        let rows: Vec<_> =
            (0..SIZE[1]).filter(|&y| (130..SIZE[0]).any(|x| scan[(x, y)] != empty(y))).collect();
        let head = &rows[..rows.len() / if stage.timeline().rules == Rules::Uma { 3 } else { 1 }];
        let nose = (0..SIZE[0]).rfind(|&x| head.iter().any(|&y| scan[(x, y)] != empty(y))).unwrap();
        assert!(nose.abs_diff(150) <= 3, "her nose is in column {nose}");
        let kit = Colours::of(stage.timeline(), stage.leader_at(stage.duration())).kit;
        assert!(scan.pixels.contains(&kit));
    }
}

fn mean(picture: &RgbaImage, rows: std::ops::Range<u32>) -> [f32; 3] {
    let pixels: Vec<_> = picture.enumerate_pixels().filter(|(_, y, _)| rows.contains(y)).collect();
    [0, 1, 2].map(|channel| {
        pixels.iter().map(|(_, _, pixel)| f32::from(pixel[channel])).sum::<f32>() / pixels.len() as f32
    })
}

#[test]
fn the_picture_shows_the_day_the_surface_and_the_ghost() {
    let mut app = Harness::rendering(demo_race(1), Screen { size_px: uvec2(320, 180), scale: 1.0 });
    let mut picture = |show: ShowRace| {
        app.send(show);
        let mut view = app.get_mut::<View>();
        (view.panels_hidden, view.graphics, view.camera, view.followed) =
            (true, false, CameraKind::Chase, Some(0));
        app.seek(45.0);
        app.picture()
    };
    let on = |change: fn(&mut furlong_engine::Conditions)| {
        let mut race: Race = demo_race(1);
        change(&mut race.timeline.conditions);
        ShowRace::recorded(race)
    };
    let (sky, ground) = (0..6, 160..180);
    let fine = picture(on(|_| {}));
    let ([red, _, blue], [turf_red, turf_green, _]) = (mean(&fine, sky.clone()), mean(&fine, ground.clone()));
    assert!(blue > red + 30.0 && turf_green > turf_red + 30.0);
    assert!(mean(&picture(on(|day| day.time = TimeOfDay::Night)), sky.clone())[2] < blue * 0.6);
    assert!(mean(&picture(on(|day| day.weather = Weather::Rainy)), sky)[2] < blue - 20.0);
    assert!(mean(&picture(on(|day| day.weather = Weather::Snowy)), ground.clone())[0] > turf_red + 30.0);
    assert!(picture(on(|day| day.season = Season::Autumn)) != fine);

    let dirt =
        picture(ShowRace::recorded(race_of(&FULL_FIELD.replace("Kyoto turf 2200", "Tokyo dirt 2100"))));
    let [red, green, _] = mean(&dirt, ground);
    assert!(red > green);

    // A ghost that runs exactly as she does is not drawn; one a stride ahead is.
    assert!(picture(on(|_| {}).with_ghost(demo_race(1).timeline)) == fine);
    let mut ahead = demo_race(1).timeline;
    ahead.frames.iter_mut().for_each(|frame| frame.distance += furlong_engine::units::Reading::ONE);
    assert!(picture(on(|_| {}).with_ghost(ahead)) != fine);
}
