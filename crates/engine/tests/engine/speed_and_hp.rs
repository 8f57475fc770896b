//! Stats, the start, target speed, acceleration, HP, slopes and the last spurt.

use furlong_engine::skill::Ability;
use furlong_engine::units::Fixed;
use furlong_engine::*;

use crate::support::*;

fn final_stats(scenario: &Scenario) -> Vec<Fixed> {
    scenario.record(0).starters[0].sums.iter().map(Sum::total).collect()
}

#[test]
fn stats_pass_through_overcap_mood_thresholds_ground_aptitude_and_skills() {
    let scenario = Scenario::solo()
        .with(|it| {
            (it.course.threshold_stats, it.day.ground) = (vec![Stat::Stamina, Stat::Guts], Ground::Heavy)
        })
        .runner(0, |runner| {
            runner.stats = Stats { speed: 1401, stamina: 850, power: 1000, guts: 250, wit: 1000 };
            (runner.mood, runner.aptitudes.style) = (Mood::Great, Aptitude::B);
        })
        .skill(0, passive(effect(Ability::Stamina, "60")));
    // The passive takes her stamina past 900, but thresholds read the base stat: (15 % + 5 %) / 2.
    let expected = ["1437.772", "944", "990", "260", "884", "2672.128"];
    for (found, expected) in final_stats(&scenario).into_iter().zip(expected) {
        assert_near(found, expected, "0.001");
    }
}

#[test]
fn a_career_race_adds_400_up_to_the_limit() {
    let stats = final_stats(&Scenario::solo().with(|it| it.field.career = true).runner(0, |runner| {
        (runner.stats.speed, runner.mood) = (2000, Mood::Great);
    }));
    assert_near(stats[0], "2000", "0");
    assert_near(stats[1], "1440", "0.001");
}

#[test]
fn dirt_takes_power_and_soft_ground_drains_more() {
    let dirt =
        Scenario::solo().calm().with(|it| (it.course.surface, it.day.ground) = (Surface::Dirt, Ground::Soft));
    assert_near(final_stats(&dirt)[2], "900", "0");
    let timeline = dirt.record(0);
    assert_near(drain_factor(&timeline, steps(&timeline, 0).nth(500).unwrap()), "1.01", "0.001");
}

fn with_start_delay(delay: &str) -> Timeline {
    Scenario::solo().skill(0, passive(effect(Ability::SetStartDelay, delay))).record(0)
}

#[test]
fn a_short_start_delay_costs_only_ground() {
    let first = with_start_delay("0.03").at(1)[0];
    // 24 m/s² of dash, and 0.418 of her own, for 0.0666 s.
    assert_near(first.speed, "4.6262", "0.001");
    assert_near(first.distance, "0.1693", "0.001");
}

#[test]
fn a_delay_of_over_a_tick_costs_the_whole_first_tick() {
    let timeline = with_start_delay("0.085");
    assert_eq!(
        (timeline.at(1)[0].speed, timeline.at(1)[0].hp),
        (timeline.at(0)[0].speed, timeline.at(0)[0].hp)
    );
    assert_near(timeline.at(2)[0].distance, "0.223", "0.001");
    assert_eq!(timeline.events[0].kind, EventKind::LateStart);
}

#[test]
fn start_delays_are_spread_under_a_tenth_and_skills_multiply_them() {
    let plain: Vec<_> =
        Scenario::solo().on(straight(400)).results(0, 50).map(|result| result.start_delay).collect();
    assert!(plain.iter().all(|&delay| delay < fx("0.1")) && plain.iter().any(|&delay| delay > fx("0.08")));
    let focused = Scenario::solo().skill(0, passive(effect(Ability::StartDelayFactor, "0.4"))).result(0);
    assert_near(focused.start_delay / plain[0], "0.4", "0.0001");
}

#[test]
fn the_dash_stops_at_its_cap_costs_20_hp_a_second_and_gives_way_to_minimum_speed() {
    let timeline = with_start_delay("0");
    assert_near(timeline.at(1)[0].hp - timeline.at(2)[0].hp, "1.332", "0.001");
    assert_near(timeline.at(9)[0].speed, "17", "0.0001");
    assert_near(timeline.at(10)[0].speed, "17.3464", "0.001");
}

#[test]
fn each_style_has_its_pace_in_each_phase_and_noise_stays_in_its_band() {
    let paces = [
        (Style::Front, ["0", "-0.4", "-0.76"]),
        (Style::Late, ["-1.24", "-0.04", "-0.12"]),
        (Style::Runaway, ["1.26", "-0.76", "-1"]),
    ];
    for (style, expected) in paces {
        let timeline = Scenario::of(&[style]).record(1);
        for (distance_m, expected) in [200, 1000, 1500].into_iter().zip(expected) {
            assert_near(at(&timeline, 0, distance_m).target[SpeedTerm::Style], expected, "0.0001");
        }
        let mut noise: Vec<_> = timeline.frames_of(0).map(|frame| frame.target[SpeedTerm::Noise]).collect();
        noise.dedup();
        // Sixteen sections, a tick or two of the seventeenth, and none in the spurt.
        assert_eq!(noise.len(), 18);
        assert!(noise.iter().all(|&noise| noise >= fx("-0.0747") && noise <= fx("0.0554")));
    }
}

#[test]
fn a_full_spurt_starts_a_tick_late_and_reaches_the_top_speed_formula() {
    let timeline = Scenario::solo().calm().record(0);
    let result = &timeline.outcome.as_ref().unwrap().runners[0];
    assert!(result.full_spurt);
    assert_near(result.spurt_start.unwrap(), "1335.3", "0.7");
    assert_near(at(&timeline, 0, 1400).acceleration, "0.4226", "0.001");
    assert_near(at(&timeline, 0, 1900).speed, "23.7589", "0.001");
    let spurting = steps(&timeline, 0).find(|(_, now)| now.distance > 1900).unwrap();
    assert_near(drain_factor(&timeline, spurting), "1.3333", "0.001");
}

fn short_of_hp() -> Scenario {
    Scenario::solo().calm().runner(0, |runner| runner.stats.stamina = 330)
}

#[test]
fn short_of_hp_she_spurts_slower_or_later_in_steps_of_30_m() {
    let mut starts = Vec::new();
    for result in short_of_hp().results(0, 30) {
        assert!(!result.full_spurt);
        let delay = result.spurt_start.unwrap() - fx("1333.3");
        assert!(delay % 30 < 5, "{delay}");
        starts.push((delay / 30).to_num::<i32>());
    }
    assert!(starts.iter().any(|&start| start != starts[0]), "her wit picks among several plans");
}

#[test]
fn a_recovery_replans_the_speed_and_a_drain_does_not() {
    let spurt_terms = |scenario: Scenario| {
        scenario.records(10).map(|race| at(&race, 0, 1850).target[SpeedTerm::Spurt]).collect::<Vec<_>>()
    };
    let with_late =
        |share| short_of_hp().skill(0, form("remain_distance<=200", [effect(Ability::Recovery, share)]));
    let (plain, healed) = (spurt_terms(short_of_hp()), spurt_terms(with_late("0.3")));
    assert!(plain.iter().any(|&term| term < healed[0]) && healed.iter().all(|&term| term == healed[0]));
    assert_eq!(spurt_terms(with_late("-0.01")), plain);
}

#[test]
fn out_of_hp_she_slows_hard_to_minimum_speed() {
    let timeline = Scenario::solo()
        .calm()
        .skill(0, form("distance_rate>=50", [effect(Ability::Recovery, "-1")]))
        .record(0);
    assert_near(at(&timeline, 0, 1020).acceleration, "-1.2", "0.001");
    let spent = at(&timeline, 0, 1800);
    assert_near(spent.speed, "17.3464", "0.001");
    assert_near(spent.target.total(), "17.3464", "0.001");
    assert!(spent.states.contains(States::OUT_OF_HP) && spent.target[SpeedTerm::Exhaustion] < 0);
}

#[test]
fn she_slows_at_the_rate_of_her_phase() {
    for (from, rate) in
        [("distance_rate>=5", "-1.2"), ("distance_rate>=30", "-0.8"), ("distance_rate>=90", "-1")]
    {
        let timeline =
            Scenario::solo().calm().skill(0, form(from, [effect(Ability::TargetSpeed, "-2")])).record(0);
        assert_near(
            timeline.at(timeline.activations.last().unwrap().tick + 1)[0].acceleration,
            rate,
            "0.001",
        );
    }
}

#[test]
fn a_climb_costs_target_speed_and_a_third_of_her_acceleration() {
    let timeline = Scenario::solo().with(|it| it.course.slopes = vec![slope(1300, 1500, 2)]).record(0);
    assert_near(at(&timeline, 0, 1400).target[SpeedTerm::Slope], "-0.4", "0.0001");
    assert_near(at(&timeline, 0, 1400).acceleration, "0.2817", "0.001");
}

#[test]
fn a_steep_climb_keeps_a_weak_runner_in_her_start_dash() {
    let timeline = Scenario::solo()
        .with(|it| it.course.slopes = vec![slope(0, 100, 2)])
        .runner(0, |runner| runner.stats.power = 100)
        .record(0);
    assert!(at(&timeline, 0, 90).states.contains(States::START_DASH));
    assert!(!at(&timeline, 0, 110).states.contains(States::START_DASH));
}

#[test]
fn downhill_mode_saves_hp_and_comes_more_often_with_wit() {
    let descent = Scenario::solo().calm().with(|it| it.course.slopes = vec![slope(400, 1200, -1)]);
    let time_in_mode = |wit| {
        let races = descent.clone().runner(0, |runner| runner.stats.wit = wit).records(40);
        races.map(|timeline| ticks_in(&timeline, 0, States::DOWNHILL).len()).sum::<usize>()
    };
    assert!(time_in_mode(1200) > 2 * time_in_mode(150));
    let timeline = descent.record(0);
    let coasting = steps(&timeline, 0).find(|(_, now)| now.states.contains(States::DOWNHILL)).unwrap();
    assert_near(drain_factor(&timeline, coasting), "0.4", "0.001");
    assert!(!at(&timeline, 0, 1205).states.contains(States::DOWNHILL));
}

#[test]
fn the_finish_time_lies_between_two_ticks_and_hp_stops_at_the_line() {
    let timeline = Scenario::nine().record(0);
    let outcome = timeline.outcome.as_ref().unwrap();
    let winner = outcome.finishing_order()[0];
    let tick = ticks_in(&timeline, winner, States::FINISHED)[0];
    let (before, after) = (timeline.at(tick - 1)[winner], timeline.at(tick)[winner]);
    let share = (fx("2000") - Fixed::from(before.distance)) / Fixed::from(after.distance - before.distance);
    assert_near(
        outcome.runners[winner].time - timeline.time_of(tick - 1) - timeline.tick_length * share,
        "0",
        "0.0001",
    );
    assert_eq!(timeline.at(timeline.last_tick())[winner].hp, after.hp);
}

#[test]
fn shown_times_are_stretched_and_held_within_a_second_of_the_bounds() {
    let shown = |bounds: Option<(i32, i32)>| {
        let bounds = bounds.map(|(min, max)| ShownTimeBounds { min: min * 1000, max: max * 1000 });
        let outcome = Scenario::nine().with(|it| it.course.shown_time = bounds).prepare().run(&0.into());
        let [first, second] = [0, 1].map(|place| &outcome.runners[outcome.finishing_order()[place]]);
        assert_near((second.shown_time - first.shown_time) / (second.time - first.time), "1.18", "0.0001");
        (first.time, first.shown_time)
    };
    let (time, free) = shown(None);
    assert_near(free / time, "1.18", "0.0001");
    assert_near(shown(Some((1416, 1490))).1, "141.6", "1");
    assert_near(shown(Some((900, 1000))).1, "100", "1");
    let fast = Scenario::solo()
        .on(Course { shown_time: Some(ShownTimeBounds { min: 500_000, max: 600_000 }), ..straight(400) });
    let under_the_bound = fast.results(0, 200).filter(|result| result.shown_time < 50).count();
    assert!((75..125).contains(&under_the_bound), "{under_the_bound}");
}
