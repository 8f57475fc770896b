//! The cameras, as maths: nothing here is rendered.

use std::collections::HashSet;

use bevy::math::Vec3;
use egui::{Pos2, Rect, vec2};
use furlong::viewer::stage::{CameraKind, Orbit, Stage, View, Viewport};
use furlong::viewer::staging::BodySize;
use furlong::viewer::staging::cameras::{Lens, on_air};
use furlong_formats::{Card, Race, SkillBook};
use furlong_track::Catalogue;

use crate::harness::{Harness, demo_race};

pub const FULL_FIELD: &str = include_str!("../../assets/races/demo-18.ron");
pub const HORSES: &str = include_str!("../../assets/races/demo-classic.ron");

pub fn race_of(card: &str) -> Race {
    Race::run(Card::parse(card).unwrap().lock(&SkillBook::builtin()).unwrap(), 1.into()).unwrap()
}

pub fn screen(width: f32, height: f32) -> Rect {
    Rect::from_min_size(Pos2::ZERO, vec2(width, height))
}

pub fn moments(stage: &Stage, step_s: f32) -> impl Iterator<Item = f32> + use<> {
    (0..(stage.duration() / step_s) as u32).map(move |step| step as f32 * step_s)
}

/// The share of the picture's shorter side that a runner's height takes, if she is in it from head to foot.
fn size_in_frame(stage: &Stage, lens: &Lens, runner: usize, time_s: f32) -> Option<f32> {
    let build = BodySize::of(stage.timeline().rules);
    let foot = build.foot(&stage.pose(runner, time_s));
    let is_in = |point| lens.project(point).is_some_and(|at| lens.rect.contains(at));
    let size = lens.share_of_height(foot, build.height_m) * lens.rect.height() / lens.rect.size().min_elem();
    (is_in(foot) && is_in(foot + Vec3::Y * build.height_m)).then_some(size)
}

#[test]
fn the_director_keeps_the_leader_or_the_followed_runner_in_frame_on_every_course() {
    let book = SkillBook::builtin();
    let cards = [Card::demo(), Card::demo(), Card::parse(HORSES).unwrap()];
    let screens = [screen(1280.0, 720.0), screen(720.0, 1280.0), screen(900.0, 380.0), screen(800.0, 800.0)];
    let courses = Catalogue::builtin().entries();
    assert!(courses.len() >= 119);
    let mut angles = HashSet::new();
    for (index, course) in courses.iter().enumerate() {
        let mut card = cards[index % cards.len()].clone();
        card.course = course.id.clone();
        let stage = Stage::new(Race::run(card.lock(&book).unwrap(), (index as u64).into()).unwrap());
        for (step, time_s) in moments(&stage, 2.3).enumerate() {
            let view = View { followed: (step % 3 == 2).then_some(index % 9), ..View::default() };
            let lens = Lens::of(&stage, &view, time_s, screens[(index + step) % screens.len()]);
            let angle = on_air(&stage, view.followed, time_s).0;
            let subject = view.subject(&stage, time_s);
            let place = format!("{} at {time_s} s, {angle:?}, {:?}", course.name, lens.rect.size());
            angles.insert(angle);
            let size =
                size_in_frame(&stage, &lens, subject, time_s).unwrap_or_else(|| panic!("lost her: {place}"));
            assert!(size > 0.02, "she is {size} of the picture: {place}");
            assert!(
                lens.eye.y > stage.pose(subject, time_s).placement.position.y + 0.5,
                "underground: {place}"
            );
            assert!(lens.spread.min_element() < 0.8, "a fisheye: {place}");
        }
    }
    assert_eq!(angles.len(), 11, "every angle is used: {angles:?}");
}

#[test]
fn the_director_holds_each_shot_steady_and_does_not_cut_in_haste() {
    const STEP_S: f32 = 1.0 / 30.0;
    let stage = Stage::new(demo_race(1));
    let view = View::default();
    let rect = screen(1280.0, 720.0);
    let at = |time_s| (on_air(&stage, None, time_s).0, Lens::of(&stage, &view, time_s, rect));
    let mut before = at(0.0);
    let mut last_cut_s = 0.0;
    for time_s in moments(&stage, STEP_S).skip(1) {
        let now = at(time_s);
        if now.0 == before.0 {
            let turn = now.1.forward.distance(before.1.forward) / now.1.spread.x;
            let zoom = (now.1.spread.y / before.1.spread.y).ln().abs();
            assert!(turn < 0.08 && zoom < 0.05, "{:?} jumps at {time_s} s: turn {turn}, zoom {zoom}", now.0);
        } else {
            assert!(time_s - last_cut_s > 1.0, "{:?} lasted {} s", before.0, time_s - last_cut_s);
            last_cut_s = time_s;
        }
        before = now;
    }
}

#[test]
fn the_director_never_looks_ahead() {
    let whole = Stage::new(demo_race(1));
    let view = View::default();
    let rect = screen(1280.0, 720.0);
    for time_s in moments(&whole, 7.1) {
        let mut so_far = whole.race().unwrap().clone();
        so_far.timeline.frames.truncate((whole.tick_at(time_s) as usize + 2) * whole.runner_count());
        so_far.timeline.outcome = None;
        assert_eq!(Lens::of(&Stage::new(so_far), &view, time_s, rect), Lens::of(&whole, &view, time_s, rect));
    }
}

#[test]
fn the_other_cameras_stay_with_the_followed_runner() {
    for stage in [demo_race(1), race_of(HORSES)].map(Stage::new) {
        for time_s in moments(&stage, 1.7) {
            let lens = |camera| {
                Lens::of(
                    &stage,
                    &View { camera, followed: Some(4), ..View::default() },
                    time_s,
                    screen(1280.0, 720.0),
                )
            };
            for camera in [CameraKind::Chase, CameraKind::Overhead, CameraKind::Orbit] {
                assert!(size_in_frame(&stage, &lens(camera), 4, time_s).is_some(), "{camera} at {time_s} s");
            }
            let eyes = lens(CameraKind::FirstPerson);
            let her = stage.pose(4, time_s).placement;
            assert!(eyes.eye.distance(her.position) < 3.0 && eyes.forward.dot(her.forward) > 0.95);
        }
    }
}

#[test]
fn clicking_a_runner_follows_her_and_dragging_takes_the_orbit_camera() {
    let mut app = Harness::new();
    app.seek(46.0);
    let leader = app.get::<Stage>().leader_at(46.0);
    let click_her = |app: &mut Harness| {
        let waist = app.get::<Stage>().pose(leader, 46.0).placement;
        let at = app.get::<Lens>().project(waist.position - waist.forward * 0.4 + Vec3::Y).unwrap();
        app.click_at(at);
    };
    click_her(&mut app);
    assert_eq!(app.get::<View>().followed, Some(leader));
    click_her(&mut app);
    assert_eq!(app.get::<View>().followed, None);

    let middle = app.get::<Viewport>().rect().unwrap().center();
    let before = *app.get::<Lens>();
    app.drag(middle, middle + vec2(120.0, 30.0));
    assert_eq!(app.get::<View>().camera, CameraKind::Orbit);
    let after = app.get::<Lens>();
    assert!(after.eye.y > before.eye.y && after.forward.dot(before.forward) < 0.95);
    assert_eq!(app.get::<View>().followed, None);
}

#[test]
fn an_orbit_is_read_from_three_figures() {
    assert_eq!(
        " -90, 0 ,6".parse(),
        Ok(Orbit { yaw_rad: -std::f32::consts::FRAC_PI_2, pitch_rad: 0.0, distance_m: 6.0 })
    );
    for bad in ["", "40,10", "40,10,6,1", "40,95,6", "40,10,0", "nan,10,6", "a,b,c"] {
        assert!(bad.parse::<Orbit>().is_err(), "{bad}");
    }
}
