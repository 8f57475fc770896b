//! The finer points of skills' conditions, order and targets.

use furlong_engine::Style::*;
use furlong_engine::skill::*;
use furlong_engine::*;

use crate::support::*;

/// The first tick at which a condition holds for the runner in a row.
fn first_tick(scenario: Scenario, row: usize, condition: &str) -> Option<u32> {
    let id = scenario.field.skills.len() as u32 + 1;
    let timeline = scenario.skill(row, probe(condition)).record(0);
    timeline.activations.iter().find(|fired| fired.skill == id).map(|fired| fired.tick)
}

fn holds(scenario: Scenario, condition: &str) -> bool {
    first_tick(scenario, 0, condition).is_some()
}

#[test]
fn a_share_of_the_course_and_the_later_half_of_the_final_corner_end_at_their_marks() {
    let reach = |condition| {
        let skill = Scenario::solo().skill(0, probe(condition)).field.skills.remove(0);
        Scenario::solo().prepare().skill_reach(0, &skill)
    };
    assert_eq!(reach("distance_rate<=50"), [span(0, 1001)]);
    assert_eq!(reach("is_finalcorner_laterhalf==1"), [span(1350, 1500)]);
}

#[test]
fn a_last_corner_over_1000_m_from_the_line_is_not_the_final_one() {
    let early = Scenario::solo().with(|it| it.course.corners = vec![span(700, 990)]);
    assert!(!holds(early, "is_finalcorner==1@is_last_straight_onetime==1@is_finalcorner_random==1"));
}

#[test]
fn seconds_rates_and_base_stats_are_rounded_down() {
    assert_eq!(first_tick(Scenario::solo(), 0, "accumulatetime>1"), Some(31));
    assert!(first_tick(Scenario::nine(), 1, "distance_diff_rate==30&accumulatetime>=5").is_some());
    let good = || Scenario::solo().runner(0, |runner| (runner.stats.speed, runner.mood) = (1049, Mood::Good));
    assert!(holds(good(), "base_speed==1069") && !holds(good(), "base_speed>=1070"));
}

#[test]
fn a_share_of_the_field_is_rounded_to_a_count_of_runners() {
    let four_of_eleven = Scenario::of(&[Pace, Pace, Pace, Pace, End, End, End, End, End, End, End]);
    assert!(holds(four_of_eleven, "running_style_count_same_rate>=40"));
}

#[test]
fn the_last_runner_has_nobody_behind_her_and_an_empty_tank_holds_for_one_tick() {
    assert!(!holds(Scenario::solo(), "is_behind_in==0@is_behind_in==1"));
    let drained = || Scenario::solo().skill(0, form("accumulatetime>=10", [effect(Ability::Recovery, "-1")]));
    assert_eq!(first_tick(drained(), 0, "is_hp_empty_onetime==1"), Some(152));
    assert!(!holds(drained(), "is_hp_empty_onetime==1&accumulatetime>=11"));
}

#[test]
fn a_good_start_is_under_a_fiftieth_of_a_second_and_the_longer_fixed_delay_holds() {
    let delayed = |delays: &[&str]| {
        delays
            .iter()
            .fold(Scenario::solo(), |it, delay| it.skill(0, passive(effect(Ability::SetStartDelay, delay))))
    };
    let is_good = |delays: &[&str]| holds(delayed(delays), "is_goodstart==1");
    assert_eq!([is_good(&["0.019"]), is_good(&["0.03"]), is_good(&["0.03", "0.01"])], [true, false, false]);
}

#[test]
fn a_runner_is_passed_once_in_6_s() {
    // The two swap places every second or so.
    let surge = |when| Alternative {
        duration: 5_000,
        cooldown: 5_000,
        ..form(when, [effect(Ability::CurrentSpeed, "3")])
    };
    let seesaw = Scenario::of(&[Front, Front])
        .on(straight(2000))
        .calm()
        .with(|it| it.course.move_lane_point = Some(0))
        .skill(0, surge("order==2"))
        .skill(1, surge("order==2"));
    let timeline = seesaw.clone().record(0);
    let passes = steps(&timeline, 0)
        .zip(1..)
        .filter(|((before, now), _)| now.place < before.place && now.phase == Phase::Mid);
    let passes: Vec<u32> = passes.map(|(_, tick)| tick).collect();
    let third = first_tick(seesaw, 0, "change_order_up_middle>=3").unwrap();
    assert!(passes[2] < passes[0] + 182 && third > passes[0] + 182, "{passes:?} {third}");
}

#[test]
fn a_skill_with_priority_fires_before_any_other_of_the_field() {
    let scenario = Scenario::of(&[Pace, Pace]).skill(0, probe("accumulatetime>=1")).skill_as(
        1,
        probe("accumulatetime>=1"),
        |skill| skill.priority = true,
    );
    assert_eq!(scenario.record(0).activations.iter().map(|fired| fired.runner).collect::<Vec<_>>(), [1, 0]);
}

#[test]
fn each_occurrence_of_a_random_term_has_its_own_window_10_m_long() {
    let twice = Scenario::solo().skill(0, probe("phase_random==1&phase_random==1"));
    assert!(twice.results(0, 50).filter(|result| !result.skills.is_empty()).count() < 5);
    let short = Scenario::solo().with(|it| it.course.slopes = vec![slope(500, 502, 1)]);
    assert!(holds(short, "up_slope_random==1&slope==0"));
}

#[test]
fn another_runners_skill_counts_on_the_next_tick_only_and_never_a_teammates() {
    let boosted = Scenario::of(&[Pace, Pace])
        .skill(0, form("accumulatetime>=1", [effect(Ability::TargetSpeed, "0.1")]));
    let condition = "is_other_character_activate_advantage_skill==27";
    assert_eq!(first_tick(boosted.clone(), 1, condition), Some(17));
    assert_eq!(first_tick(boosted.everyone(|runner| runner.team = Some(1)), 1, condition), None);
}

#[test]
fn a_second_alternative_that_follows_the_first_adds_to_no_count() {
    let two_part = Scenario::solo().skill_as(0, probe("phase==1"), |skill| {
        skill.alternatives.push(probe("is_activate_other_skill_detail==1&phase==2"))
    });
    assert_eq!(two_part.result(0).skills.len(), 2);
    assert!(!holds(two_part, "activate_count_all>=2"));
}

/// The gates that the last skill of a race reached.
fn last_reached(timeline: &Timeline) -> Vec<u8> {
    timeline.activations.last().unwrap().effects.iter().map(|effect| effect.target + 1).collect()
}

fn aimed(condition: &str, target: Target) -> Alternative {
    form(condition, [Effect { target, ..effect(Ability::CarnivalPoints, "0") }])
}

#[test]
fn those_in_sight_are_taken_in_gate_order_and_healers_latest_first() {
    let trailing = || Scenario::of(&[Front, Pace, Late]).calm();
    let timeline =
        trailing().skill(2, aimed("accumulatetime>=10&visiblehorse==2", Target::Visible(1))).record(0);
    assert_eq!(last_reached(&timeline), [1]);

    let heal = |when| form(when, [effect(Ability::Recovery, "0.01")]);
    let healed = trailing().skill(1, heal("accumulatetime>=5")).skill(0, heal("accumulatetime>=2"));
    assert_eq!(
        last_reached(&healed.skill(2, aimed("accumulatetime>=9", Target::JustRecovered(1))).record(0)),
        [2]
    );
}

#[test]
fn the_rushed_are_picked_at_random() {
    let rash = |scenario: Scenario, row| {
        let for_good = form("is_temptation==1", [effect(Ability::ExtendRush, "100")]);
        scenario.skill(row, passive(effect(Ability::RushedChance, "100"))).skill(row, for_good)
    };
    let scenario = [0, 1].into_iter().fold(Scenario::of(&[Runaway, Front, End]), rash);
    let scenario = scenario.skill(2, aimed("distance_rate>=50", Target::RushedAhead(1)));
    let mut picked: Vec<_> = scenario.records(12).map(|timeline| last_reached(&timeline)).collect();
    picked.sort();
    picked.dedup();
    assert_eq!(picked, [[1], [2]]);
}
