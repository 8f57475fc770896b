//! From a lost race to its cause and its winning change.

use std::path::Path;

use furlong::viewer::stage::{OpenPanel, ShowRace, Stage, View, Workspace};
use furlong_analysis::causes::{Explanation, usual_rival};
use furlong_engine::{Agreement, RunnerAgreement, Timeline};
use furlong_formats::{Card, Race};

use crate::harness::{Harness, demo_race};
use crate::samples;

fn timeline(app: &Harness) -> &Timeline {
    app.get::<Stage>().timeline()
}

fn place(race: &Timeline, runner: usize) -> u8 {
    race.outcome.as_ref().unwrap().runners[runner].place
}

fn drop_file(app: &mut Harness, path: &Path) {
    app.drop_file(path);
    app.wait(0.3);
    app.settle();
}

/// Twins over 2000 m with no skills. The second is the player's, and is far short of stamina.
fn lost_race() -> Race {
    let mut card = Card { course: "10604".into(), ..Card::demo() };
    card.runners.truncate(1);
    card.runners[0].skills.clear();
    card.runners[0].skill_levels.clear();
    card.runners[0].aptitudes = Default::default();
    card.runners.push(card.runners[0].clone());
    card.runners[0].stats.as_mut().unwrap().speed -= 300;
    card.runners[0].stats.as_mut().unwrap().stamina = 1000;
    card.runners[1].stats.as_mut().unwrap().stamina = 350;
    samples::in_card_order(card, 1)
}

#[test]
fn a_lost_race_leads_to_its_cause_and_its_winning_change() {
    let mut app = Harness::new();
    assert!(!app.sees("Why did she lose?"));
    let mut capture = samples::client_object(&lost_race());
    capture["playerHorseIndex"] = 1.into();
    let path = app.home().join("mine/race.json");
    furlong_formats::write_atomic(&path, capture.to_string()).unwrap();
    drop_file(&mut app, &path);
    let real = timeline(&app).clone();
    assert_eq!((app.get::<View>().followed, place(&real, 1)), (Some(1), 2));
    assert!(app.sees("★ Runner 2") && app.sees("Agreement ") && !app.sees("Not recorded"));

    app.click("Why did she lose?");
    assert!(app.sees("finished 2nd") && app.sees("The gap"));
    app.click("Late or slow spurt");
    let at_m = app.get::<Stage>().pose(1, app.time()).distance_m;
    assert!((1290.0..1900.0).contains(&at_m), "{at_m} m");

    app.click("Enlarge Why");
    app.click("What would have won?");
    assert_eq!(app.workspace(), Workspace::WhatIf);
    assert!(app.sees("WOULD PROBABLY HAVE WON") && app.sees("0.00 at the line"));
    let is_a_step = |text: &String| text.starts_with('+') && text.ends_with(" stamina");
    let step = app.texts().into_iter().map(|seen| seen.0).find(is_a_step).expect("no stamina is offered");
    app.click(&step);
    assert!(app.sees("% of 1,000; 0 % without the change"));
    app.click("Watch with the ghost");
    let ghost = app.get::<Stage>().ghost().unwrap();
    assert!(place(timeline(&app), 1) == 1 && place(ghost, 1) == 2 && app.errors().is_empty());
}

#[test]
fn the_panel_measures_whoever_is_followed_against_any_rival() {
    let mut app = Harness::new();
    let race = timeline(&app).clone();
    let order = race.outcome.as_ref().unwrap().finishing_order();
    app.get_mut::<View>().followed = Some(order[3]);
    app.send(OpenPanel("why"));
    let result = |rival| Explanation::of(&race, order[3], rival).unwrap().sentences(&race, &[])[0].clone();
    assert!(app.sees(&result(usual_rival(&race, order[3]).unwrap())));
    app.click("Against ");
    app.click(&format!("{}, 6th", race.starters[order[5]].name));
    assert!(app.sees(&result(order[5])) && app.sees("ahead of"));

    app.send(ShowRace::sealed(demo_race(2)));
    assert!(app.sees("No result yet") && !app.sees("Skip to the finish") && !app.sees("The gap"));
}

#[test]
fn what_the_engine_could_not_follow_is_never_shown_as_sure() {
    let mut race = demo_race(1);
    let matches = furlong_engine::Matches { frames: 10, speed: 5, distance: 10, hp: 10, lane: 10 };
    let mut runners = vec![RunnerAgreement { matches, unsure: Vec::new() }; race.timeline.starters.len()];
    let second = race.timeline.outcome.as_ref().unwrap().finishing_order()[1];
    runners[second].unsure.push(150..race.timeline.tick_count());
    race.timeline.agreement =
        Some(Agreement { runners, notes: vec!["A note.".into()], ..Agreement::default() });
    let mut app = Harness::showing(race);
    app.get_mut::<View>().followed = Some(second);
    app.seek(5.0);
    assert!(!app.sees("unsure here") && app.sees("Unsure from 10.0 s"));
    app.seek(30.0);
    assert!(app.sees("unsure here"));
    app.send(OpenPanel("why"));
    assert!(app.sees(", unsure)"));
    app.click("Agreement 50.0 %");
    assert!(app.sees("A note.") && app.sees("The whole race"));
}

#[test]
fn a_folder_is_summed_up_for_the_players_runner() {
    let mut app = Harness::new();
    let mut capture = samples::client_object(&lost_race());
    capture["playerHorseIndex"] = 1.into();
    let folder = app.home().join("mine");
    furlong_formats::write_atomic(&folder.join("race.json"), capture.to_string()).unwrap();
    drop_file(&mut app, &folder);
    app.click("What costs my runners");
    assert!(app.sees("won 0 of 1") && app.sees("Late or slow spurt: +"));
}
