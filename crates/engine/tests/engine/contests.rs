//! The spot struggle, duels, conserve power, and the four contests of the Japanese era.

use furlong_engine::Style::*;
use furlong_engine::skill::Ability;
use furlong_engine::*;

use crate::support::*;

fn happens(scenario: &Scenario, kind: EventKind) -> bool {
    scenario.records(10).any(|timeline| timeline.events.iter().any(|event| event.kind == kind))
}

/// The first race in which a runner enters a state, and her ticks in it.
fn first_with(scenario: &Scenario, runner: usize, state: States) -> (Timeline, Vec<u32>) {
    let with_ticks = scenario.records(30).map(|timeline| (ticks_in(&timeline, runner, state), timeline));
    with_ticks
        .map(|(ticks, timeline)| (timeline, ticks))
        .find(|(_, ticks)| !ticks.is_empty())
        .expect("it happens in some race")
}

#[test]
fn front_runners_struggle_once_from_150_m_at_a_cost() {
    for (style, cost) in [(Front, "1.4"), (Runaway, "3.5")] {
        let (timeline, ticks) = first_with(&Scenario::of(&[style, style]).calm(), 0, States::SPOT_STRUGGLE);
        let during = steps(&timeline, 0).nth(ticks[1] as usize).unwrap();
        assert!(during.1.distance > 146 && during.1.distance < 500);
        assert_near(during.1.target[SpeedTerm::SpotStruggle], "0.1933", "0.0001");
        assert_near(drain_factor(&timeline, during), cost, "0.002");
        // 7.78 s at 600 guts, in one piece.
        assert!(ticks.len() <= 117 && (ticks[ticks.len() - 1] - ticks[0]) as usize == ticks.len() - 1);
    }
}

#[test]
fn a_front_runner_struggles_with_neither_a_runaway_nor_a_pace_chaser() {
    assert!(!happens(&Scenario::of(&[Front, Runaway, Pace, Pace]), EventKind::SpotStruggle));
}

fn neck_and_neck() -> Scenario {
    let together = |row| {
        move |scenario: Scenario| {
            scenario.skill(row, passive(effect(Ability::TargetLane, ["0", "0.12"][row])))
        }
    };
    together(1)(together(0)(Scenario::of(&[Front, Front]).calm()))
}

#[test]
fn two_who_stay_close_on_the_last_straight_duel_together() {
    let (timeline, ticks) = first_with(&neck_and_neck(), 0, States::DUEL);
    assert_eq!(ticks_in(&timeline, 1, States::DUEL)[0], ticks[0]);
    assert!(timeline.at(ticks[0] - 30).iter().all(|frame| frame.distance >= 1500));
    let duelling = timeline.at(ticks[1])[0];
    assert_near(duelling.target[SpeedTerm::Duel], "0.3945", "0.0001");
    assert_near(duelling.acceleration, "0.5096", "0.001");
}

#[test]
fn nobody_duels_short_of_hp_and_a_duel_ends_when_it_runs_low() {
    assert!(!happens(
        &neck_and_neck().everyone(|runner| runner.stats.stamina = 1).on(Course {
            straights: vec![Straight { span: span(1800, 2000), kind: StraightKind::Stand }],
            ..oval()
        }),
        EventKind::Duel
    ));
    let drained = neck_and_neck().skill(0, form("compete_fight_count>=1", [effect(Ability::Recovery, "-1")]));
    assert_eq!(first_with(&drained, 0, States::DUEL).1.len(), 1);
}

#[test]
fn power_over_1200_is_released_as_acceleration_when_the_spurt_starts() {
    assert!(!happens(
        &Scenario::solo().runner(0, |runner| runner.stats.power = 1200),
        EventKind::PowerRelease
    ));
    let strong = Scenario::solo().calm().runner(0, |runner| runner.stats.power = 1600);
    let (timeline, ticks) = first_with(&strong, 0, States::POWER_RELEASE);
    assert_eq!(ticks[0], ticks_in(&timeline, 0, States::SPURT)[0]);
    let gain =
        timeline.at(ticks[5])[0].acceleration - timeline.at(ticks[ticks.len() - 1] + 2)[0].acceleration;
    assert_near(gain, "0.2052", "0.001");
    // About 42 s of charging at 3.15 a second.
    assert_near(timeline.time_of(ticks.len() as u32), "3.6", "0.15");
}

fn japan(scenario: Scenario) -> Scenario {
    scenario.with(|it| it.field.era = Era::Japan)
}

fn stayer() -> Scenario {
    Scenario::solo().calm().on(straight(2400)).runner(0, |runner| runner.stats.stamina = 1600)
}

#[test]
fn four_contests_belong_to_the_japanese_era_alone() {
    let weak = Scenario::nine().everyone(|runner| runner.stats.stamina = 300);
    let cases = [
        (Scenario::nine(), EventKind::CompeteBeforeSpurt),
        (Scenario::nine(), EventKind::SecureLead),
        (weak, EventKind::StaminaKeep),
        (stayer(), EventKind::LimitBreak),
    ];
    for (scenario, kind) in cases {
        assert!(!happens(&scenario, kind), "{kind}");
        assert!(happens(&japan(scenario), kind), "{kind}");
    }
}

#[test]
fn bursts_before_the_spurt_last_two_seconds_and_cost_hp_at_once() {
    let cases = [
        (States::COMPETE_BEFORE_SPURT, SpeedTerm::CompeteBeforeSpurt, "0.2358", 10),
        (States::SECURE_LEAD, SpeedTerm::SecureLead, "0.1643", 8),
    ];
    for (state, term, speed, least_cost) in cases {
        let (timeline, ticks) = first_with(&japan(Scenario::nine()), 1, state);
        let (before, now) = steps(&timeline, 1).nth(ticks[0] as usize - 1).unwrap();
        assert!(before.distance >= 833 && before.distance < 1250 && before.hp - now.hp > least_cost);
        assert_near(now.target[term], speed, "0.0001");
        assert!(ticks[30] == ticks[0] + 30 && !ticks.contains(&(ticks[0] + 31)));
    }
}

#[test]
fn keeping_stamina_stops_her_competing() {
    for timeline in japan(Scenario::nine().everyone(|runner| runner.stats.stamina = 300)).records(3) {
        for event in timeline.events.iter().filter(|event| event.kind == EventKind::CompeteBeforeSpurt) {
            assert!(
                !timeline.at(event.tick)[usize::from(event.runner)].states.contains(States::STAMINA_KEEP)
            );
        }
    }
}

#[test]
fn the_limit_break_needs_top_speed_and_a_long_race() {
    let (timeline, ticks) = first_with(&japan(stayer()), 0, States::LIMIT_BREAK);
    assert!(timeline.at(ticks[0])[0].speed > 23);
    assert_near(at(&timeline, 0, 2390).target[SpeedTerm::LimitBreak], "0.1675", "0.006");
    assert!(!happens(&japan(stayer().on(oval())), EventKind::LimitBreak));
}
