//! Mistakes that users have reported in other simulators.

use furlong_engine::skill::*;
use furlong_engine::*;

use crate::support::*;

#[test]
fn a_debuff_is_an_activation_of_its_caster_and_not_of_its_victim() {
    let hex = Effect { target: Target::Ahead(18), ..effect(Ability::Recovery, "-0.01") };
    let counter = || probe("activate_count_all>=1");
    let scenario = Scenario::of(&[Style::Front, Style::End])
        .skill(1, form("phase==1", [hex]))
        .skill(0, counter())
        .skill(1, counter());
    let timeline = scenario.record(0);
    assert_eq!(timeline.activations[0].targets, 0b01);
    let fired = |runner: &RunnerOutcome| runner.skills.iter().map(|fired| fired.id).collect::<Vec<_>>();
    assert_eq!(timeline.outcome.unwrap().runners.iter().map(fired).collect::<Vec<_>>(), [vec![], vec![1, 3]]);
}

fn checked(wit: u16) -> Scenario {
    let scenario = Scenario::solo().on(straight(600)).runner(0, |runner| runner.stats.wit = wit);
    scenario.skill_as(0, probe("phase_random==1"), |skill| skill.wit_check = true)
}

fn places(scenario: Scenario) -> Vec<Option<units::Metres>> {
    scenario
        .results(0, 400)
        .map(|result| result.skills.iter().find(|fired| fired.id == 1).map(|fired| fired.distance))
        .collect()
}

#[test]
fn the_wit_check_decides_whether_a_skill_fires_and_never_where() {
    let (dull, sharp) = (places(checked(180)), places(checked(1200)));
    assert!((170..230).contains(&dull.iter().flatten().count()));
    assert!((350..390).contains(&sharp.iter().flatten().count()));
    for (dull, sharp) in dull.into_iter().zip(sharp).filter_map(|(dull, sharp)| Some((dull?, sharp))) {
        assert!(dull.dist(sharp.unwrap()) < fx("1.6"));
    }
}

#[test]
fn the_wit_check_reads_base_wit_alone() {
    let whether = |scenario| places(scenario).iter().map(Option::is_some).collect::<Vec<_>>();
    let dressed_up = checked(180)
        .with(|it| it.field.career = true)
        .runner(0, |runner| runner.aptitudes.style = Aptitude::G)
        .skill(0, passive(effect(Ability::Wit, "600")));
    assert_eq!(whether(dressed_up), whether(checked(180)));
}

#[test]
fn a_steeper_descent_gives_more_speed() {
    for (percent, expected) in [(-1, "0.4"), (-3, "0.6")] {
        let timeline =
            Scenario::solo().with(|it| it.course.slopes = vec![slope(400, 1200, percent)]).record(0);
        let coasting = timeline.frames_of(0).find(|frame| frame.states.contains(States::DOWNHILL)).unwrap();
        assert_near(coasting.target[SpeedTerm::Slope], expected, "0.0001");
    }
}

#[test]
fn a_skill_that_waits_for_a_slope_or_a_corner_never_fires_without_one() {
    let waits = "slope==1 slope==2 up_slope_random==1 down_slope_random==1 corner!=0 is_finalcorner==1 \
        is_finalcorner_laterhalf==1 is_finalcorner_random==1 all_corner_random==1 corner_random==4 phase_corner_random==1";
    let scenario = waits
        .split(' ')
        .fold(Scenario::solo().on(straight(1000)), |scenario, term| scenario.skill(0, probe(term)));
    assert!(scenario.results(0, 20).all(|result| result.skills.is_empty()));
}

#[test]
fn a_skill_with_a_stronger_form_for_one_track_uses_the_plain_form_elsewhere() {
    for (track_id, expected) in [(10006, "0.45"), (10005, "0.25")] {
        let plain = form("phase==2", [effect(Ability::TargetSpeed, "0.25")]);
        let stronger = form("phase==2&track_id==10006", [effect(Ability::TargetSpeed, "0.45")]);
        let scenario =
            Scenario::solo()
                .with(|it| it.course.track_id = track_id)
                .skill_as(0, stronger, |skill| skill.alternatives.push(plain));
        let timeline = scenario.record(0);
        assert_eq!(timeline.activations.len(), 1);
        assert_near(at(&timeline, 0, 1400).target[SpeedTerm::Skills], expected, "0.0001");
    }
}
