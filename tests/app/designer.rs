//! The designer, by pointer and keys.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, vec2};
use furlong::viewer::shell::Closing;
use furlong::viewer::stage::{Draft, PlayHead, Stage, Workspace};
use furlong::viewer::workspaces::designer::{BatchSize, Session};
use furlong_engine::{Stat, Surface, Turn};
use furlong_formats::{Card, SkillBook, SkillRef, replay};
use furlong_track::{Template, Venue};

use crate::harness::Harness;
use crate::samples;

/// The designer on a template, running few races.
fn designing(template: &str) -> Harness {
    let mut app = Harness::new();
    app.get_mut::<BatchSize>().0 = 4;
    app.open(Workspace::Designer);
    app.click("New");
    app.click(template);
    app
}

fn venue(app: &Harness) -> Venue {
    app.get::<Session>().venue().clone()
}

fn course(app: &Harness) -> furlong_engine::Course {
    app.get::<Session>().track().course.clone()
}

fn type_in(app: &mut Harness, field: &str, text: &str) {
    app.click(field);
    app.type_over(text);
    app.press(Key::Enter);
}

fn drag(app: &mut Harness, handle: &str, x: f32, y: f32) {
    let from = app.find(handle).center();
    app.drag(from, from + vec2(x, y));
}

fn saved_oval(app: &mut Harness) -> PathBuf {
    app.press_with(Modifiers::COMMAND, Key::S);
    app.home().join("courses/new-oval.ron")
}

/// Runs frames until another thread has made this true.
fn until(app: &mut Harness, holds: impl Fn(&Harness) -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds(app) {
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(50));
        app.settle();
    }
}

#[test]
fn a_drag_reshapes_a_closed_loop_that_the_3d_view_follows_and_undoes_in_one_step() {
    let mut app = designing("Oval");
    drag(&mut app, "Entry of bend 4", 25.0, 0.0);
    let dragged = venue(&app);
    assert!(dragged.ways[0].lap().unwrap() > 1860 && dragged.pick(None).is_ok());
    assert!(app.sees(&format!("{} m", dragged.ways[0].length())) && app.sees("Unsaved"));
    assert_eq!(app.get::<Stage>().track().course, course(&app));

    app.press_with(Modifiers::COMMAND, Key::Z);
    assert!(venue(&app) == Template::Oval.venue() && !app.sees("Unsaved"));
    app.click("Redo");
    assert_eq!(venue(&app), dragged);
}

#[test]
fn the_start_and_the_finish_are_dragged() {
    let mut app = designing("Oval");
    drag(&mut app, "Start", 30.0, 0.0);
    let distance = course(&app).distance_m;
    assert!((2030..2130).contains(&distance) && distance.is_multiple_of(10), "{distance}");
    drag(&mut app, "Finish", 30.0, 0.0);
    let way = venue(&app).ways.remove(0);
    assert!((250..350).contains(&way.home_straight()) && way.lap() == Some(1800), "{way:?}");
}

#[test]
fn figures_and_choices_reach_the_rules() {
    let mut app = designing("Oval");
    for choice in ["Left", "Dirt", "Guts"] {
        app.click(choice);
    }
    type_in(&mut app, "Width in metres", "22.5");
    type_in(&mut app, "Distance in metres", "1200");
    let typed = course(&app);
    assert_eq!((typed.turn, typed.surface, typed.lane_max), (Turn::Left, Surface::Dirt, 20_000));
    assert_eq!((typed.name.as_str(), typed.threshold_stats), ("New oval dirt 1200", vec![Stat::Guts]));
    type_in(&mut app, "Distance in metres", "7000");
    assert!(app.sees("make it 400 to 6000 m") && course(&app).distance_m == 1200);

    app.click("Shape");
    type_in(&mut app, "Radius of bend 4", "90");
    type_in(&mut app, "Length of straight 5", "600");
    assert_eq!(course(&app).straights.last().unwrap().span.start, 60_000);
    app.click("Undo");
    assert!((venue(&app).ways[0].bends[3].radius_m() - 90.0).abs() < 0.1 && app.sees("90 m"));
}

#[test]
fn races_are_added_chosen_and_removed() {
    let mut app = designing("Oval");
    app.click("Add a race");
    assert_eq!((course(&app).distance_m, venue(&app).races.len()), (1800, 2));
    app.click("1800 m turf");
    app.click("2000 m turf");
    app.click("Remove this race");
    assert_eq!((course(&app).distance_m, venue(&app).races.len()), (1800, 1));
}

#[test]
fn faults_show_on_the_spot_and_stop_the_race() {
    let mut app = designing("Oval");
    type_in(&mut app, "Distance in metres", "1400");
    assert!(app.sees("Starts in a bend"));
    app.click("Shape");
    app.click("Bend 1");
    app.click("Add a chute");
    app.click("Course");

    let starts = app.find("Starts on").center() + vec2(170.0, 0.0);
    app.click_at(starts);
    app.click("Chute 1");
    assert!(app.sees("Fit to race") && course(&app).corners.len() == 2);

    app.click("Shape");
    app.click("Chute 1");
    app.click("Turf");
    type_in(&mut app, "Radius of bend 3", "15");
    assert!(app.find("Too tight").center().distance(app.find("Entry of bend 3").center()) < 90.0);
    app.click("Race here");
    assert_eq!(app.workspace(), Workspace::Designer);
}

#[test]
fn heights_make_slopes_and_marks_can_be_overridden() {
    let mut app = designing("Oval");
    let chart = app.find("Profile");
    app.click_at(chart.lerp_inside([0.9, 0.6]));
    drag(&mut app, "Height 1", 0.0, chart.height() * 0.3);
    let climb = *course(&app).slopes.last().unwrap();
    assert!(climb.gradient > 15_000 && climb.span.end == 200_000, "{climb:?}");

    app.click("Marks");
    app.click("Override corners");
    type_in(&mut app, "Start of corner 3", "950");
    assert!(course(&app).corners[2].start == 105_000 && venue(&app).races[0].corners.is_some());
    app.click("Derive corners");
    assert_eq!(course(&app).corners[2].start, 120_000);
}

#[test]
fn a_loop_is_drawn_from_nothing() {
    let mut app = designing("Draw from nothing");
    for (x, y) in [(420.0, 380.0), (820.0, 380.0), (820.0, 200.0), (500.0, 160.0)] {
        app.click_at(egui::pos2(x, y));
    }
    app.click("Finish the loop");
    let drawn = venue(&app).pick(None).unwrap();
    assert_eq!((drawn.course.turn, drawn.finishing_way().bends.len()), (Turn::Left, 4));
    assert!(app.sees("Unsaved"));
}

#[test]
fn a_builtin_course_is_copied() {
    let mut app = designing("Copy a course…");
    app.input([Event::Text("10906".into())]);
    app.settle();
    app.click("turf 2200 inner");
    assert_eq!(course(&app).corners, furlong_track::builtin("10906").unwrap().course.corners);
    assert_eq!(venue(&app).name, "My Hanshin");
}

#[test]
fn racing_figures_stand_beside_those_from_before_the_edit() {
    let mut app = designing("Oval");
    app.click("200");
    let times = |app: &Harness| -> Vec<f32> {
        let row = app.find("Winning time, s");
        let beside = app
            .texts()
            .into_iter()
            .filter(|(_, rect)| rect.left() > row.right() && rect.y_range().contains(row.center().y));
        beside.filter_map(|(text, _)| text.split(' ').next()?.parse().ok()).collect()
    };
    let [long] = times(&app)[..] else { panic!("{:?}", times(&app)) };
    assert!(app.sees("200 races") && app.sees("Front Runner") && app.sees("±"));
    type_in(&mut app, "Distance in metres", "1200");
    let [short, before] = times(&app)[..] else { panic!("{:?}", times(&app)) };
    assert!(before == long && short < long * 0.7, "{short} {before} {long}");
}

#[test]
fn the_fly_through_runs_the_course() {
    let mut app = designing("Pear");
    app.click("Fly through");
    app.wait(2.0);
    assert!(app.get::<Stage>().is_preview() && app.get::<PlayHead>().playing && app.sees("1480 m to go"));
    app.click("End the fly-through");
    assert_eq!(app.time(), 0.0);
}

#[test]
fn race_here_runs_the_field_and_the_course_travels_in_the_replay() {
    let mut app = designing("Pear");
    drag(&mut app, "Middle of bend 3", 10.0, -15.0);
    let track = app.get::<Session>().track().clone();
    app.click("Race here");
    assert_eq!(app.workspace(), Workspace::Watch);
    let race = app.get::<Stage>().race().unwrap();
    assert_eq!((&race.timeline.course, race.timeline.starters.len()), (&track.course, 9));
    let reread = replay::from_bytes(&replay::to_bytes(race)).unwrap();
    assert_eq!(reread.track.keyframes(), track.keyframes());
}

#[test]
fn a_saved_course_works_in_a_card_and_replaces_no_other() {
    let mut app = designing("Oval");
    drag(&mut app, "Middle of bend 3", 10.0, -15.0);
    let file = saved_oval(&mut app);
    let first = course(&app);
    let card = Card { course: file.display().to_string(), ..Card::demo() };
    assert_eq!(card.lock(&SkillBook::builtin()).unwrap().locked.course, first);

    app.click("New");
    app.click("Oval");
    saved_oval(&mut app);
    assert!(app.home().join("courses/new-oval-2.ron").exists() && !app.sees("Unsaved"));
    app.drop_file(file);
    assert_eq!(course(&app), first);
}

#[test]
fn saving_over_comments_keeps_the_original() {
    let mut app = Harness::new();
    let (file, text) =
        (app.home().join("mine.ron"), format!("// Paced out\n{}", Template::Oval.venue().to_ron()));
    furlong_formats::write_atomic(&file, &text).unwrap();
    app.get_mut::<BatchSize>().0 = 4;
    app.drop_file(&file);
    app.press_with(Modifiers::COMMAND, Key::S);
    assert_eq!(std::fs::read_to_string(app.home().join("mine.ron.orig")).unwrap(), text);
}

#[test]
fn a_file_changed_on_disk_reloads_and_asks_over_unsaved_work() {
    let mut app = designing("Oval");
    let file = saved_oval(&mut app);
    let rewrite = |distance: &str| {
        std::fs::write(&file, Template::Oval.venue().to_ron().replace("2000", distance)).unwrap()
    };
    rewrite("900");
    until(&mut app, |app| course(app).distance_m == 900);

    app.click("Left");
    rewrite("1000");
    until(&mut app, |app| app.sees("The file has changed"));
    app.click("Keep mine");
    assert!(course(&app).turn == Turn::Left && app.sees("Unsaved"));

    std::fs::write(&file, "Venue(").unwrap();
    until(&mut app, |app| !app.errors().is_empty());
    assert_eq!(course(&app).turn, Turn::Left);
}

#[test]
fn unsaved_work_survives_a_crash_but_not_a_discard() {
    let mut app = designing("Oval");
    drag(&mut app, "Middle of bend 3", 10.0, -15.0);
    let work = venue(&app);
    let mut other = app.another_copy();
    assert!(!other.get::<Session>().is_unsaved(), "a copy that is still running keeps its draft");
    drop(app);

    let mut next = other.another_copy();
    assert!(venue(&next) == work && next.sees("waiting in the Designer"));
    next.get_mut::<Closing>().request();
    next.settle();
    next.click("Discard it");
    drop(next);
    other = other.another_copy();
    assert!(!other.get::<Session>().is_unsaved());
}

#[test]
fn closing_or_starting_again_asks_first() {
    let mut app = designing("Oval");
    app.click("Left");
    app.click("File");
    app.click("Quit");
    assert!(
        app.sees("Save your course?")
            && app.app.world().resource::<bevy::prelude::Messages<bevy::prelude::AppExit>>().is_empty()
    );
    app.click("Cancel");
    assert!(!app.get::<Closing>().is_requested());

    app.click("New");
    app.click("Straight");
    app.click("Save it");
    assert!(app.home().join("courses/new-oval.ron").exists() && venue(&app) == Template::Straight.venue());
}

#[test]
fn a_second_loop_a_turf_start_a_narrowing_and_scenery_all_reach_the_share_code() {
    let mut app = designing("Oval");
    for step in ["Shape", "Add a second loop", "Inside, on the other surface", "Course"] {
        app.click(step);
    }
    type_in(&mut app, "Turf at the start", "120");
    app.click("Marks");
    app.click("Narrow the track");
    type_in(&mut app, "Width kept", "80");
    for step in ["Scene", "Big wheel", "Pagoda"] {
        app.click(step);
    }
    let course = course(&app);
    assert_eq!((course.surface, course.dirt_from), (Surface::Dirt, Some(12_000)));
    assert_eq!(course.narrowing.as_ref().map(|narrowing| narrowing.share), Some(8_000));

    let code = app.copy_with("Share");
    let shared = furlong_formats::share::decode(&code).unwrap().card.track(None).unwrap();
    assert_eq!((&shared.course, shared.venue().ways.len()), (&course, 2));
    assert_eq!(shared.venue().scenery().landmark.to_string(), "pagoda");
}

#[test]
fn a_course_is_tried_with_a_whole_field_and_shared_without_game_skills() {
    let mut app = Harness::new();
    let game_data = app.home().join("master.mdb");
    samples::write_database(&game_data, "Quick Step");
    app.drop_file(game_data);
    app.get_mut::<BatchSize>().0 = 20;
    app.get_mut::<Draft>().runners[0].skills.push(SkillRef::Id(samples::GAME_SKILL));
    app.open(Workspace::Designer);
    let shared = furlong_formats::share::decode(&app.copy_with("Share")).unwrap().card;
    assert_eq!(shared.lock(&SkillBook::builtin()).unwrap().track.course, app.get::<Session>().track().course);

    app.get_mut::<Draft>().runners.truncate(2);
    app.get_mut::<Draft>().source.is_pair = true;
    app.click("Race here");
    assert_eq!((app.get::<Stage>().runner_count(), app.errors()), (9, vec![]));
}
