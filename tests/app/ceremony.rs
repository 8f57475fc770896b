//! A race's beginning and end, and the look editor.

use egui::Key;
use furlong::viewer::stage::{Draft, Looks, Part, PlayHead, ShowRace, Stage, View, Workspace};
use furlong::viewer::staging::tags::{is_unique, skill_name};
use furlong_engine::TimeOfDay;
use furlong_formats::look::Look;

use crate::harness::{Harness, demo_race, demo_setup};

fn part(app: &Harness) -> Part {
    app.get::<PlayHead>().part().0
}

/// Plays at eight times the speed until the part changes or play stops.
fn play_on(app: &mut Harness) -> Part {
    let before = part(app);
    app.get_mut::<PlayHead>().rate = 8.0;
    while part(app) == before && app.get::<PlayHead>().playing {
        app.app.step(std::time::Duration::from_millis(100));
    }
    app.settle();
    part(app)
}

#[test]
fn a_new_race_opens_with_a_line_up_that_runs_no_tick_and_can_be_skipped() {
    let mut app = Harness::new();
    app.get_mut::<View>().ceremony = true;
    app.send(ShowRace::run(demo_setup(), 1.into()));
    assert_eq!((part(&app), play_on(&mut app)), (Part::Venue, Part::LineUp));
    assert!(app.sees("THE FIELD") && app.sees("Late Surger"));
    let odds = app.texts().into_iter().filter(|(text, _)| text.len() == 3 && text.contains('.'));
    assert!(odds.filter_map(|(text, _)| text.parse::<f32>().ok()).any(|odds| (1.0..9.1).contains(&odds)));
    assert_eq!(play_on(&mut app), Part::Loading);
    assert!(app.time() == 0.0 && app.get::<Stage>().timeline().last_tick() <= 1);
    assert_eq!(play_on(&mut app), Part::Race);

    app.send(ShowRace::run(demo_setup(), 2.into()));
    app.press(Key::Enter);
    assert!(part(&app) == Part::Race && app.get::<PlayHead>().playing);
}

#[test]
fn only_a_close_finish_is_replayed_and_play_then_rests_on_the_winner() {
    let has_replay = |seed: &u64| {
        let stage = Stage::new(demo_race(*seed));
        stage.programme().end_s > stage.duration()
    };
    assert!(!(1..40).all(|seed| has_replay(&seed)));
    let mut app = Harness::showing(demo_race((1..200).find(has_replay).unwrap()));
    app.get_mut::<View>().ceremony = true;
    let stage = app.get::<Stage>().clone();
    let won_s = stage.time_at_distance(None, stage.track().distance_m()).unwrap();
    app.seek(stage.duration() - 1.0);
    app.get_mut::<PlayHead>().playing = true;
    assert_eq!(play_on(&mut app), Part::Replay);
    assert!(app.sees("SLOW REPLAY") && (won_s - 2.0..won_s).contains(&app.time()));
    assert_eq!(play_on(&mut app), Part::Race);
    assert!(!app.get::<PlayHead>().playing && app.time() == stage.duration());
    assert!(app.texts().iter().any(|(text, _)| text.starts_with("WINNER")));
}

#[test]
fn the_followed_runners_unique_cuts_in_and_a_night_is_not_sunny() {
    let mut race = demo_race(1);
    race.timeline.conditions.time = TimeOfDay::Night;
    let mut app = Harness::showing(race);
    assert!(app.sees("Firm · Clear · Spring · Night"));
    let stage = app.get::<Stage>().clone();
    let fired =
        stage.timeline().activations.iter().find(|own| own.tick > 0 && is_unique(&stage, own.skill)).unwrap();
    let heading = stage.timeline().starters[usize::from(fired.runner)].name.to_uppercase();
    app.seek(stage.time_of(fired.tick) + 1.0);
    assert!(!app.sees(&heading));
    app.get_mut::<View>().followed = Some(fired.runner.into());
    app.settle();
    assert!(app.sees(&heading) && app.sees(&skill_name(&stage, fired.skill)));
}

#[test]
fn a_look_is_saved_for_one_runner_or_for_every_race() {
    let mut app = Harness::new();
    let gate = app.get::<Stage>().timeline().starters.iter().position(|starter| starter.entry == 0).unwrap();
    let before = app.get::<Looks>()[gate].markings.on_face();
    app.click(&Workspace::Setup.to_string());
    for step in ["Look…", "White blaze", "Save for this runner"] {
        app.click(step);
    }
    assert_eq!(app.get::<Draft>().runners[0].look.markings.map(|own| own.on_face()), Some(!before));
    assert_eq!(app.get::<Looks>()[gate].markings.on_face(), before);

    app.click("Look…");
    app.click("Save for every race");
    assert_eq!(app.get::<Draft>().runners[0].look, Look::default());
    assert_eq!(app.get::<Looks>()[gate].markings.on_face(), !before);
    assert!(app.home().join("looks.ron").is_file());
}
