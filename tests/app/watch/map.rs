use egui::{Key, Rect, vec2};
use furlong::viewer::stage::{Egui, MapFraming, ShowRace, Stage, View, Viewport};
use furlong::viewer::staging::graphics::covered_by_graphics;
use furlong_formats::{Card, Race, SkillBook};

use super::{follow, followed, timeline, turn_wheel};
use crate::harness::{Harness, demo_race};

/// The bare 2D picture at this moment.
fn map(mut app: Harness, time_s: f32) -> Harness {
    app.press(Key::V);
    app.press(Key::G);
    app.seek(time_s);
    app
}

/// Where a runner's number is drawn in the picture.
fn numbers(app: &Harness, runner: usize) -> Vec<Rect> {
    let (picture, gate) =
        (app.get::<Viewport>().rect().unwrap(), timeline(app).starters[runner].gate.to_string());
    app.texts()
        .into_iter()
        .filter(|(text, rect)| *text == gate && picture.contains_rect(*rect))
        .map(|seen| seen.1)
        .collect()
}

#[test]
fn the_leader_stays_in_the_picture_on_either_hand_and_on_a_straight() {
    for course in ["Tokyo turf 2400", "bramblewick-1800", "Nakayama turf 1200", "longmarsh-1200"] {
        let mut card = Card::demo();
        card.course = course.into();
        let race = Race::run(card.lock(&SkillBook::builtin()).unwrap(), 1.into()).unwrap();
        let mut app = map(Harness::showing(race), 0.0);
        for tenth in 0..=10 {
            app.seek(app.get::<Stage>().duration() * tenth as f32 / 10.0);
            assert_eq!(
                numbers(&app, app.get::<Stage>().leader_at(app.time())).len(),
                1,
                "{course} at {} s",
                app.time()
            );
        }
    }
}

#[test]
fn running_to_the_left_the_leader_is_clear_of_the_order_and_the_result() {
    let card = Card { course: "Nakayama turf 1200".into(), ..Card::demo() };
    let mut app =
        map(Harness::showing(Race::run(card.lock(&SkillBook::builtin()).unwrap(), 1.into()).unwrap()), 0.0);
    let stage = app.get::<Stage>().clone();
    let picture = app.get::<Viewport>().rect().unwrap();
    let painter = egui::Painter::new(app.get::<Egui>().0.clone(), egui::LayerId::background(), picture);
    for tenth in 1..=10 {
        app.seek(stage.duration() * tenth as f32 / 10.0);
        let [_, _, list, _] = covered_by_graphics(&painter, &stage, app.time());
        assert!(numbers(&app, stage.leader_at(app.time()))[0].left() > list.right(), "at {} s", app.time());
    }
}

#[test]
fn it_pans_zooms_and_follows_whoever_is_clicked() {
    let mut app = map(Harness::new(), 40.0);
    let (leader, picture) = (app.get::<Stage>().leader_at(40.0), app.get::<Viewport>().rect().unwrap());
    let before = numbers(&app, leader)[0].center();
    app.drag(picture.center(), picture.center() + vec2(-120.0, 40.0));
    let after = numbers(&app, leader)[0].center();
    assert!((after - before - vec2(-120.0, 40.0)).length() < 2.0, "{before} to {after}");
    app.click_at(after + vec2(20.0, -20.0));
    assert_eq!(followed(&app), Some(leader));

    app.click("Pack");
    turn_wheel(&mut app, picture.center(), 200.0);
    assert!(app.get::<View>().map.span_m.unwrap() < 30.0);
    app.click("Course");
    assert_eq!(app.get::<View>().map, MapFraming::WHOLE_COURSE);
    assert!(
        app.sees("FINISH")
            && (0..timeline(&app).starters.len()).all(|runner| numbers(&app, runner).len() == 1)
    );
}

#[test]
fn overlays_are_turned_on_from_the_play_bar() {
    let mut app = map(Harness::new(), 15.0);
    app.click("Course");
    app.click("Overlays");
    for (overlay, label) in [
        ("Position-keep band", "Pacemaker"),
        ("Phases and sections", "Late race: section 17"),
        ("Slopes", "Uphill 1.5 %"),
    ] {
        assert!(!app.sees(label));
        app.click(overlay);
        assert!(app.sees(label), "{overlay}");
        app.click(overlay);
    }
}

#[test]
fn a_ghost_runs_beside_the_followed_runner() {
    let mut ghost = demo_race(1).timeline;
    ghost.frames.iter_mut().for_each(|frame| frame.distance -= furlong_engine::units::Reading::from_num(4));
    let mut app = Harness::new();
    app.send(ShowRace::recorded(demo_race(1)).with_ghost(ghost));
    let mut app = map(app, 40.0);
    follow(&mut app, 2);
    assert_eq!(numbers(&app, 2).len(), 2);
}

#[test]
fn no_chiclet_hides_another_at_the_gate() {
    let card = Card::parse(include_str!("../../../assets/races/demo-18.ron")).unwrap();
    let app = Harness::showing(Race::run(card.lock(&SkillBook::builtin()).unwrap(), 1.into()).unwrap());
    let lowest = |runner| numbers(&app, runner).into_iter().max_by_key(|rect| rect.top() as i32).unwrap();
    let chiclets: Vec<Rect> = (0..18).map(lowest).collect();
    for (index, chiclet) in chiclets.iter().enumerate() {
        assert!(chiclets[..index].iter().all(|other| !other.intersects(*chiclet)), "gate {}", index + 1);
    }
}
