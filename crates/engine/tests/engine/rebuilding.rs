//! Rebuilding our own races, thinned to what the game records, whose true state we know.

use furlong_engine::Style::*;
use furlong_engine::skill::Ability;
use furlong_engine::units::{Fixed, Reading};
use furlong_engine::*;

use crate::support::*;

/// Twelve unlike runners on a hilly course, some short of stamina, with skills of each kind of luck.
fn varied() -> Scenario {
    let field = Scenario::of(&[Front, Pace, Late, End].repeat(3))
        .with(|it| it.course.slopes = vec![slope(300, 400, 2), slope(500, 900, -1), slope(1400, 1600, -1)]);
    (0..12).fold(field, |scenario, row| {
        let checked = |skill: &mut skill::Skill| skill.wit_check = true;
        let stats = |base: u16, step: u16| base + step * (row as u16 * 5 % 12);
        scenario
            .runner(row, |runner| {
                runner.stats = Stats {
                    speed: stats(900, 25),
                    stamina: stats(400, 60),
                    power: stats(1300, 0) - stats(0, 40),
                    ..STATS
                };
                runner.stats.wit = stats(400, 50);
            })
            .skill_as(row, form("phase_random==1", [effect(Ability::TargetSpeed, "0.35")]), checked)
            .skill_as(row, form("phase>=2&order_rate>30", [effect(Ability::Acceleration, "0.2")]), checked)
            .skill_as(row, form("straight_random==1", [effect(Ability::Recovery, "0.015")]), checked)
    })
}

/// As the game records a race: every tick at first and near the line, and every 16th between.
fn thinned(race: &Timeline) -> Observed {
    let floor = |value: Reading, steps: i64| (Fixed::from(value) * steps).floor() / steps;
    let sighting = |frame: &Frame| Sighting {
        distance: frame.distance.into(),
        lane: floor(frame.lane, 10_000),
        speed: floor(frame.speed, 100),
        hp: floor(frame.hp, 1),
        rushed: frame.states.contains(States::RUSHED),
    };
    let near_line = |frame: &Frame| {
        (race.course.distance_m - 25..race.course.distance_m).contains(&frame.distance.to_num::<u32>())
    };
    let ticks = (0..race.tick_count())
        .filter(|&tick| tick <= 16 || tick % 16 == 0 || race.at(tick).iter().any(near_line));
    let result = |it: &RunnerOutcome| ObservedResult {
        place: it.place,
        time: it.time,
        shown_time: it.shown_time,
        start_delay: it.start_delay,
        spurt_start: it.spurt_start,
        is_stand_in: false,
    };
    let firing = |it: &Activation| Firing {
        tick: it.tick,
        runner: it.runner,
        skill: it.skill,
        alternative: it.alternative,
    };
    Observed {
        frames: ticks
            .map(|tick| ObservedFrame { tick, runners: race.at(tick).iter().map(sighting).collect() })
            .collect(),
        results: race.outcome.iter().flat_map(|outcome| &outcome.runners).map(result).collect(),
        firings: race.activations.iter().map(firing).collect(),
        ..Observed::default()
    }
}

fn rebuilt(scenario: &Scenario, race: &Timeline) -> Rebuilt {
    Rebuilt::new(&scenario.lock(), thinned(race).into()).unwrap()
}

/// The shares of runner-ticks, in thousandths, with the true modes and with the true target speed.
fn recovered(has_seed: bool) -> [u32; 2] {
    let (mut ticks, mut modes, mut targets) = (0, 0, 0);
    for (seed, race) in (0..).zip(varied().records(4)) {
        let observed = Observed { own_seed: has_seed.then(|| seed.into()), ..thinned(&race) };
        let again = Rebuilt::new(&varied().lock(), observed.into()).unwrap().timeline();
        for (truth, found) in
            race.frames.iter().zip(&again.frames).filter(|it| !it.0.states.contains(States::FINISHED))
        {
            ticks += 1;
            modes += u32::from((truth.keep_mode, truth.states) == (found.keep_mode, found.states));
            targets += u32::from(truth.target.total().dist(found.target.total()) <= fx("0.02"));
        }
        assert_eq!(again.outcome.unwrap().finishing_order(), race.outcome.unwrap().finishing_order());
        assert_eq!(again.agreement.map(|it| (it.skills_missed, it.skills_extra)), Some(Default::default()));
    }
    println!("of {ticks} runner-ticks, {modes} have the true modes and {targets} the true target speed");
    [modes, targets].map(|count| count * 1000 / ticks)
}

#[test]
fn the_true_modes_and_target_speeds_are_recovered() {
    assert!(recovered(true).iter().all(|&share| share >= 990));
}

#[test]
fn with_no_seed_the_modes_are_still_recovered() {
    // A section's noise cannot be seen in a runner who is still gaining on her target speed.
    let [modes, targets] = recovered(false);
    assert!(modes >= 990 && targets >= 900);
}

#[test]
fn a_runner_with_the_wrong_stats_or_skills_agrees_less_and_is_named() {
    let race = varied().record(1);
    let fired = race.activations.iter().find(|it| it.skill % 3 == 1).unwrap();
    let (row, name) = (usize::from(fired.runner), &race.starters[usize::from(fired.runner)].name);
    let agreement = |scenario| rebuilt(&scenario, &race).agreement().clone();
    let true_to_life = agreement(varied());
    let faster = agreement(varied().runner(row, |runner| runner.stats.speed += 300));
    let unskilled =
        agreement(varied().runner(row, |runner| runner.skills.retain(|owned| owned.id != fired.skill)));
    for wrong in [faster, unskilled] {
        assert!(wrong.runners[row].matches.speed + 3 < true_to_life.runners[row].matches.speed);
        assert!(wrong.notes.iter().any(|note| note.contains(name)), "{:?}", wrong.notes);
        assert!(!wrong.runners[row].unsure.is_empty());
    }
    assert!(true_to_life.notes.iter().all(|note| !note.contains(name)));
}

#[test]
fn no_change_gives_the_real_race_and_a_change_keeps_it_until_motion_differs() {
    let real = rebuilt(&varied(), &varied().record(2));
    let timeline = real.timeline();
    let unchanged = real.rerun(&varied().lock()).unwrap();
    assert!((0..3).all(|seed| Some(unchanged.run(&seed.into())) == timeline.outcome));

    let boosted = varied().skill(5, form("distance_rate>=80", [effect(Ability::CurrentSpeed, "3")]));
    let changed = real.rerun(&boosted.lock()).unwrap();
    let again = changed.record(&7.into());
    let fired = again.activations.iter().find(|it| it.skill == 37).unwrap().tick;
    let last_frame = (fired - 1) / 16 * 16;
    assert!((0..=last_frame).all(|tick| again.at(tick) == timeline.at(tick)));
    assert!(again.at(fired)[5].speed > timeline.at(fired)[5].speed + Reading::ONE);
    let [with, without] = changed.run_with_and_without(&7.into());
    assert_eq!(Some(&with), again.outcome.as_ref());
    assert!(with.runners[5].time + fx("0.3") < without.runners[5].time);
}

#[test]
fn what_the_recording_leaves_open_is_drawn_anew() {
    let real = rebuilt(&varied(), &varied().record(3));
    let runs = [0, 1].map(|seed| real.run_afresh(&seed.into()));
    assert_ne!(runs[0], runs[1]);
    let delays = |outcome: &Outcome| outcome.runners.iter().map(|it| it.start_delay).collect::<Vec<_>>();
    assert_eq!(delays(&runs[0]), delays(&runs[1]));
}

#[test]
fn a_recording_of_another_field_is_refused() {
    assert_eq!(
        Rebuilt::new(&Scenario::nine().lock(), thinned(&varied().record(0)).into()).err(),
        Some(RaceError::Recording)
    );
}
