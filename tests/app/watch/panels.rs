use egui::{Key, Modifiers};
use furlong::viewer::stage::Stage;
use furlong_analysis::margins::{clock, finishers, is_photo_finish};
use furlong_analysis::sectionals::corner_orders;
use furlong_engine::skill::Ability;
use furlong_engine::{MissReason, SpeedTerm};

use super::{across, drag_with, follow, followed, handicap, placed_lines, timeline, turn_wheel};
use crate::harness::{Harness, demo_race};

const SPEED_CHART: &str = "Speed chart";

#[test]
fn the_order_is_by_gate_at_the_start_and_frozen_at_the_line() {
    let mut app = Harness::new();
    let race = timeline(&app).clone();
    let at_gate = placed_lines(&app);
    assert_eq!(at_gate.len(), race.starters.len());
    for (line, starter) in at_gate.iter().zip(&race.starters) {
        assert!(line.starts_with(&format!("{}. {}", starter.gate, starter.name)), "{line}");
    }

    let home = finishers(&race);
    app.seek(home[1].time as f32 + 0.001);
    let first_two = placed_lines(&app)[..2].to_vec();
    app.press(Key::End);
    let at_end = placed_lines(&app);
    assert_eq!(at_end[..2], first_two);
    for (line, runner) in at_end.iter().zip(race.outcome.as_ref().unwrap().finishing_order()) {
        assert!(line.contains(&race.starters[runner].name), "{line}");
    }
}

#[test]
fn clicking_a_line_follows_her_in_every_panel() {
    let mut app = Harness::new();
    let line = placed_lines(&app)[3].clone();
    let starter = timeline(&app).starters[3].clone();
    app.click(&line);
    assert_eq!(followed(&app), Some(3));
    assert!(app.sees(&format!("About {}", starter.name)));
    app.click("Stats");
    app.click("Enlarge Stats");
    for sum in &starter.sums {
        assert!(app.sees(&format!("{} {:.1}", sum.name, sum.total().to_num::<f32>())), "{sum:?}");
    }
    assert!(app.sees(&format!("Max HP {:.1}", starter.max_hp.to_num::<f32>())));
    app.click("Back to the race");
    app.click(&line);
    assert_eq!(followed(&app), None);
}

#[test]
fn the_target_speed_lines_add_up_and_name_each_skill() {
    let mut app = Harness::new();
    let race = timeline(&app).clone();
    let speeds_up =
        |effect: &&furlong_engine::AppliedEffect| effect.ability == Ability::TargetSpeed && effect.tick > 0;
    let (skill, effect) = race
        .activations
        .iter()
        .find_map(|fired| Some((fired.skill, fired.effects.iter().find(speeds_up)?)))
        .unwrap();
    let runner = usize::from(effect.target);
    let tick = effect.tick + 2;
    follow(&mut app, runner);
    app.seek(race.time_of(tick).to_num());
    app.click("Enlarge Target speed");

    let (first, total) = (app.find("Base speed "), app.find("Target speed "));
    let figure = |text: &str| text.rsplit_once(' ')?.1.replace('−', "-").parse::<f32>().ok();
    let lines: Vec<_> = (app.texts().into_iter())
        .filter(|(_, rect)| rect.width() == first.width() && (first.top()..total.top()).contains(&rect.top()))
        .map(|(text, _)| text)
        .collect();
    let target = race.at(tick)[runner].target;
    assert!(
        target[SpeedTerm::Skills] != 0
            && lines.iter().any(|line| line.contains(&race.skill_labels[&skill].name)),
        "{lines:?}"
    );
    let sum: f32 = lines.iter().map(|line| figure(line).unwrap()).sum();
    assert!((sum - target.total().to_num::<f32>()).abs() < 0.005, "{lines:?} against {}", target.total());
}

#[test]
fn a_blocked_runner_is_shown_her_cap() {
    let mut app = Harness::new();
    let race = timeline(&app).clone();
    let index = race
        .frames
        .iter()
        .position(|frame| frame.speed_cap.is_some() && frame.front_blocker.is_some())
        .unwrap();
    follow(&mut app, index % race.starters.len());
    app.seek(race.time_of((index / race.starters.len()) as u32).to_num());
    let blocker = &race.starters[usize::from(race.frames[index].front_blocker.unwrap())];
    assert!(app.sees(&format!("blocked by {} {:.3}", blocker.name, race.frames[index].speed_cap.unwrap())));
}

#[test]
fn skills_say_when_they_fired_who_received_them_and_why_not() {
    let mut app = Harness::new();
    let race = timeline(&app).clone();
    let name = |skill: u32| &race.skill_labels[&skill].name;
    app.click("Skills");
    app.click("Enlarge Skills");

    let debuff = race
        .activations
        .iter()
        .find(|fired| fired.tick > 0 && fired.targets & !(1 << fired.runner) != 0)
        .unwrap();
    let victim = (debuff.targets & !(1 << debuff.runner)).trailing_zeros() as usize;
    follow(&mut app, debuff.runner.into());
    app.click(&format!("{} fired", name(debuff.skill)));
    assert_eq!(app.get::<Stage>().tick_at(app.time()), debuff.tick);
    assert!(app.sees(&format!(" on {}", race.starters[victim].name)));
    follow(&mut app, victim);
    assert!(app.sees(&format!("{} received", name(debuff.skill))));

    assert!(race.misses.len() > 1, "the demo has skills that never fire");
    for miss in &race.misses {
        follow(&mut app, miss.runner.into());
        assert!(app.sees(&format!("{} never fired", name(miss.skill))));
        assert!(app.sees(match &miss.reason {
            MissReason::WitCheck { .. } => "failed the wit check",
            MissReason::Unexplained => "unexplained",
            MissReason::Impossible { term }
            | MissReason::Precondition { term, .. }
            | MissReason::Condition { term, .. } => term,
        }));
    }
}

#[test]
fn clicking_a_chart_seeks_by_distance_or_by_time() {
    let mut app = Harness::new();
    follow(&mut app, 2);
    let course_m = timeline(&app).course.distance_m as f32;
    let share_run = |app: &Harness| app.get::<Stage>().pose(2, app.time()).distance_m / course_m;
    for (tab, chart, share) in
        [("Gap", "Gap chart", 0.3), ("States", "State bands", 0.5), ("Speed", SPEED_CHART, 0.75)]
    {
        app.click(tab);
        app.click_at(across(app.find(chart), share));
        assert!((share_run(&app) - share).abs() < 0.002, "{tab}: {}", share_run(&app));
    }
    app.click("Time");
    let chart = app.find(SPEED_CHART);
    app.click_at(across(chart, 0.5));
    let middle_s = app.get::<Stage>().duration() / 2.0;
    assert!((app.time() - middle_s).abs() < 0.2);

    turn_wheel(&mut app, across(chart, 0.5), 400.0);
    app.click_at(across(chart, 0.99));
    assert!(
        (middle_s + 1.0..middle_s * 1.4).contains(&app.time()),
        "zoomed in, the edge is at {} s",
        app.time()
    );
}

#[test]
fn compared_runners_are_labelled_on_their_lines() {
    let mut app = Harness::new();
    app.seek(30.0);
    let line = placed_lines(&app)[4].clone();
    let frames = app.get::<Stage>().frames_at(30.0);
    let runner = frames.iter().position(|frame| frame.place == 5).unwrap();
    let label =
        format!("{}  {:.2}", timeline(&app).starters[runner].name, frames[runner].speed.to_num::<f32>());
    assert!(!app.sees(&label));
    let at = app.find(&line).center();
    drag_with(&mut app, Modifiers::COMMAND, at, at);
    assert!(app.sees(&label) && followed(&app).is_none());
}

#[test]
fn the_result_sectionals_and_commentary_tell_the_race() {
    let race = demo_race(1).timeline;
    let home = finishers(&race);
    let outcome = race.outcome.as_ref().unwrap();
    let mut app = Harness::new();
    app.click("Result");
    let second = &race.starters[home[1].runner].name;
    let shown = outcome.runners[home[1].runner].shown_time;
    assert_eq!(
        placed_lines(&app)[1],
        format!("2. {second}, {}, {}", clock(shown.to_num::<f64>(), 1), home[1].margin.unwrap())
    );

    app.click("Sectionals");
    app.click("Enlarge Sectionals");
    let corner = corner_orders(&race).pop().unwrap();
    app.click(&corner.notation);
    assert_eq!(app.time(), corner.time as f32);
    app.click("Back to the race");

    app.click("Commentary");
    app.click("Enlarge Commentary");
    assert!(app.sees("At halfway") && !app.sees("200 to go"));
    app.click("And they're off");
    assert_eq!(app.time(), 0.0);
}

#[test]
fn the_photograph_is_called_for_only_in_a_close_finish() {
    for is_close in [true, false] {
        let race = (0..400)
            .map(handicap)
            .find(|race| is_photo_finish(&finishers(&race.timeline)) == is_close)
            .unwrap();
        let second = finishers(&race.timeline)[1];
        let mut app = Harness::showing(race);
        app.seek(second.time as f32 + 0.5);
        assert_eq!((app.sees("PHOTO FINISH"), app.sees("It's a photograph")), (is_close, is_close));
        app.press(Key::End);
        assert_eq!(app.sees(&format!("({:.1} cm)", second.gap_m * 100.0)), is_close);
        app.click("Photo finish");
        assert!(app.sees(&format!("by {} (", second.margin.unwrap().spoken())));
    }
}
