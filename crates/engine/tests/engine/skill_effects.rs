//! What skills do, to whom, and by how much.

use furlong_engine::Style::*;
use furlong_engine::skill::*;
use furlong_engine::units::Fixed;
use furlong_engine::*;

use crate::support::*;

const MIDWAY: &str = "distance_rate>=50";

fn boosted(ability: Ability, value: &str) -> Timeline {
    Scenario::solo().calm().skill(0, form(MIDWAY, [effect(ability, value)])).record(0)
}

fn last(timeline: &Timeline) -> &Activation {
    timeline.activations.last().unwrap()
}

#[test]
fn target_speed_is_gained_by_accelerating_and_current_speed_at_once() {
    let change = |timeline: &Timeline, tick| timeline.at(tick)[0].speed - timeline.at(tick - 1)[0].speed;
    let target = boosted(Ability::TargetSpeed, "0.35");
    assert_near(target.at(last(&target).tick)[0].target[SpeedTerm::Skills], "0.35", "0.0001");
    assert!(change(&target, last(&target).tick) < fx("0.03"));
    for (ability, on_expiry) in [(Ability::CurrentSpeed, "-0.35"), (Ability::CurrentSpeedWithDecay, "-0.053")]
    {
        let current = boosted(ability, "0.35");
        assert_near(change(&current, last(&current).tick), "0.35", "0.06");
        assert_near(change(&current, last(&current).until.unwrap()), on_expiry, "0.03");
    }
}

#[test]
fn recovery_is_a_share_of_the_maximum_and_the_excess_is_wasted() {
    let gain = |timeline: &Timeline| {
        timeline.at(last(timeline).tick)[0].hp - timeline.at(last(timeline).tick - 1)[0].hp
    };
    assert_near(gain(&boosted(Ability::Recovery, "0.055")), "147.9", "0.2");
    let full = boosted(Ability::Recovery, "1");
    assert_near(full.at(last(&full).tick)[0].hp, "2710.7", "0.2");
}

#[test]
fn acceleration_vision_and_stats_last_as_long_as_their_skill() {
    let kick = Scenario::solo()
        .skill(0, form("phase==2", [effect(Ability::Acceleration, "0.2"), effect(Ability::Vision, "10")]))
        .record(0);
    let (during, after) = (kick.at(last(&kick).tick + 1)[0], kick.at(last(&kick).until.unwrap())[0]);
    assert_near(during.acceleration, "0.6226", "0.001");
    assert_eq!((during.vision.to_num::<i32>(), after.vision.to_num::<i32>()), (30, 20));

    let surge = Scenario::solo().skill(0, form("phase==2", [effect(Ability::AllStats, "800")])).record(0);
    // Her base target was fixed at the gate, but her power is the present one.
    let (during, after) = (surge.at(last(&surge).tick + 1)[0], surge.at(last(&surge).until.unwrap())[0]);
    assert_near(during.target[SpeedTerm::SpeedStat], "1.4142", "0.001");
    assert_near(during.acceleration, "0.5669", "0.001");
    assert_near(after.acceleration, "0.4226", "0.001");
}

#[test]
fn a_front_runner_can_become_a_runaway() {
    let timeline = Scenario::of(&[Front]).skill(0, passive(effect(Ability::Runaway, "0"))).record(0);
    assert_eq!(timeline.starters[0].style, Runaway);
    assert_near(timeline.starters[0].max_hp, "2688", "0.001");
}

#[test]
fn levels_scale_each_kind_of_effect_by_its_own_table() {
    for (ability, expected) in [
        (Ability::TargetSpeed, "1.16"),
        (Ability::Acceleration, "1.125"),
        (Ability::Power, "1.06"),
        (Ability::Recovery, "1.12"),
    ] {
        let timeline = Scenario::solo()
            .skill(0, form(MIDWAY, [effect(ability, "1")]))
            .runner(0, |runner| runner.skills[0].level = 7)
            .record(0);
        assert_near(last(&timeline).effects[0].value, expected, "0.0001");
    }
}

/// The gates that a skill fired by gate 3, in the stalls, reaches.
fn reached(scenario: Scenario, target: Target, value: &str) -> Vec<u8> {
    let timeline = scenario
        .skill(2, form("always==1", [Effect { target, ..effect(Ability::TargetSpeed, value) }]))
        .record(0);
    let cast = timeline.activations.iter().find(|activation| activation.runner == 2).unwrap();
    cast.effects.iter().map(|effect| effect.target + 1).collect()
}

#[test]
fn targets_are_chosen_by_place_style_character_and_team() {
    let field = || {
        Scenario::nine()
            .runner(5, |runner| runner.character = Some(9))
            .with(|it| [2, 3, 8].into_iter().for_each(|row| it.field.runners[row].team = Some(1)))
    };
    let cases: [(Target, &[u8]); 9] = [
        (Target::Herself, &[3]),
        (Target::Everyone, &[1, 2, 3, 4, 5, 6, 7, 8, 9]),
        (Target::Ahead(1), &[2]),
        (Target::Behind(2), &[4, 5]),
        (Target::AheadOfPlace(5), &[1, 2, 4]),
        (Target::Teammates, &[3, 4, 9]),
        (Target::OfStyle(Late), &[7]),
        (Target::Character(9), &[6]),
        (Target::RushedAhead(18), &[]),
    ];
    for (target, gates) in cases {
        assert_eq!(reached(field(), target, "0.1"), gates, "{target:?}");
    }
    assert!(matches!(reached(field(), Target::RandomTeammate, "0.1")[..], [3 | 4 | 9]));
    // Her teammate in gate 4 takes up a place, and gate 1 is immune.
    assert_eq!(reached(field(), Target::Behind(2), "-0.1"), [5]);
    assert_eq!(
        reached(field().skill(0, passive(effect(Ability::DebuffImmunity, "0"))), Target::Ahead(18), "-0.1"),
        [2]
    );
}

#[test]
fn a_skill_can_aim_at_those_she_sees_and_at_the_rushed() {
    let hex =
        |condition, target| form(condition, [Effect { target, ..effect(Ability::CarnivalPoints, "0") }]);
    let timeline = Scenario::nine()
        .skill(0, passive(effect(Ability::RushedChance, "100")))
        .skill(3, hex("running_style_temptation_count_nige>=1", Target::RushedOfStyle(Front)))
        .skill(3, hex(MIDWAY, Target::Visible(18)))
        .record(0);
    let seen_by = |skill| {
        let cast = timeline.activations.iter().find(|activation| activation.skill == skill).unwrap();
        assert!(!cast.effects.is_empty());
        let frames = timeline.at(cast.tick - 1);
        cast.effects.iter().map(move |effect| (frames[usize::from(effect.target)], frames[3]))
    };
    assert!(seen_by(2).all(|(target, _)| target.states.contains(States::RUSHED)));
    assert!(
        seen_by(3)
            .all(|(target, her)| target.distance >= her.distance && target.distance - her.distance <= 20)
    );
}

fn scaled(scenario: &Scenario, scaling: ValueScaling, seed: u64) -> Fixed {
    let skill = form("distance_rate>=60", [Effect { scaling, ..effect(Ability::CarnivalPoints, "1") }]);
    last(&scenario.clone().skill(0, skill).record(seed)).effects[0].value
}

#[test]
fn values_scale_by_their_tiers() {
    use ValueScaling::*;
    let green = |scenario: Scenario, _| {
        scenario.skill_as(0, passive(effect(Ability::Speed, "150")), |skill| skill.green = true)
    };
    let leader = (0..5)
        .fold(Scenario::of(&[Runaway, End, End]), green)
        .everyone(|runner| runner.team = Some(1))
        .runner(0, |runner| (runner.career_wins, runner.fans) = (13, 100_000));
    let cases = [
        (SkillCount, "1.05"),
        (TeamSpeed, "1.1"),
        (TeamGuts, "1"),
        (CareerWins, "0.9"),
        (Fans, "1.1"),
        (HighestStat, "1.1"),
        (GreenSkills, "2"),
        (SpeedFrom1700, "1"),
        (SpeedFrom1400, "3"),
        (LargestLead, "1.8"),
        (BehindLeader, "1"),
        (MediumDistance, "1.2"),
        (MileOrGrandPrix, "1"),
    ];
    for (scaling, expected) in cases {
        let found = scaled(&leader, scaling, 0);
        assert!(found.dist(fx(expected)) < fx("0.0001"), "{scaling} gives {found}");
    }
    let abreast = Scenario::of(&[Pace, Pace])
        .on(straight(2000))
        .skill(0, passive(effect(Ability::TargetSpeed, "-20")))
        .skill(1, passive(effect(Ability::TargetSpeed, "-20")));
    assert_eq!([&Scenario::solo(), &abreast].map(|scenario| scaled(scenario, MidRaceSideBlock, 0)), [1, 4]);
    let tailed_off = Scenario::of(&[End, Front]).skill(0, passive(effect(Ability::TargetSpeed, "-2")));
    assert_near(scaled(&tailed_off, BehindLeader, 0), "1.1", "0.0001");

    let rolls: Vec<i32> = (0..100)
        .map(|seed| (scaled(&Scenario::solo().on(straight(400)), Random, seed) * 100).round().to_num())
        .collect();
    let [none, two, four] = [0, 2, 4].map(|percent| rolls.iter().filter(|&&roll| roll == percent).count());
    assert!(none + two + four == 100 && none > two && two > four && four > 0);
}

#[test]
fn durations_scale_by_hp_by_the_gap_and_by_climbs() {
    let cases = [
        (DurationScaling::HpFrom2000, "9"),
        (DurationScaling::HpFrom1500, "18"),
        (DurationScaling::BehindLeader, "4.8"),
        (DurationScaling::Uphills, "8"),
    ];
    for (duration_scaling, seconds) in cases {
        let hills =
            Scenario::solo().calm().with(|it| it.course.slopes = vec![slope(50, 100, 1), slope(150, 200, 1)]);
        let timeline =
            hills.skill(0, Alternative { duration_scaling, ..probe("distance_rate>=25") }).record(0);
        assert_near(timeline.time_of(last(&timeline).until.unwrap() - last(&timeline).tick), seconds, "0.07");
    }
}

#[test]
fn passes_lengthen_a_skill_and_repeat_its_effect_three_times_at_most() {
    let repeat = Some(Repeat { on: RepeatOn::Pass, limit: 3 });
    let effects =
        [effect(Ability::CurrentSpeed, "6"), Effect { repeat, ..effect(Ability::TargetSpeed, "0.05") }];
    let charge = Alternative { duration_scaling: DurationScaling::Passes, ..form("phase==3", effects) };
    let timeline =
        Scenario::nine().skill(3, passive(effect(Ability::TargetSpeed, "-0.1"))).skill(3, charge).record(0);
    let fired = last(&timeline);
    assert_eq!(fired.effects.len(), 4);
    assert_near(timeline.time_of(fired.until.unwrap() - fired.tick), "12", "0.3");
    assert_near(timeline.at(fired.until.unwrap() - 1)[3].target[SpeedTerm::Skills], "0.05", "0.001");
}

#[test]
fn other_skills_repeat_an_effect_only_while_its_skill_runs() {
    let repeat = Some(Repeat { on: RepeatOn::OtherSkill, limit: 3 });
    let scenario =
        Scenario::solo().skill(0, form(MIDWAY, [Effect { repeat, ..effect(Ability::TargetSpeed, "0.1") }]));
    let others = ["distance_rate>=40", "distance_rate>=51", "distance_rate>=52", "distance_rate>=70"];
    let timeline =
        others.into_iter().fold(scenario, |scenario, when| scenario.skill(0, probe(when))).record(0);
    assert_eq!(timeline.activations[1].effects.len(), 2);
}

#[test]
fn a_skill_can_fire_gold_skills_whatever_their_conditions() {
    let gold =
        |scenario: Scenario, rarity| scenario.skill_as(0, probe("order==9"), |skill| skill.rarity = rarity);
    let scenario =
        [Rarity::Gold, Rarity::Gold, Rarity::Gold, Rarity::White].into_iter().fold(Scenario::solo(), gold);
    let fired = scenario.skill(0, form(MIDWAY, [effect(Ability::FireGoldSkills, "2")])).result(0).skills;
    assert!(matches!(fired.iter().map(|fired| fired.id).collect::<Vec<_>>()[..], [5, 1..=3, 1..=3]));
    assert_near(fired[1].time - fired[0].time, "0.0666", "0.0001");
}

#[test]
fn a_race_that_cannot_be_run_says_why() {
    let error = |scenario: Scenario| Prepared::new(&scenario.lock()).err().unwrap().to_string();
    let nine = Scenario::nine;
    assert_eq!(
        error(nine().runner(1, |runner| runner.skills = vec![OwnedSkill { id: 42, level: 1 }])),
        "No. 2: skill 42 is not defined"
    );
    assert!(
        error(nine().runner(1, |runner| runner.gate = Some(1)))
            .starts_with("No. 1 and No. 2 are both in gate 1")
    );
    assert_eq!(
        error(nine().runner(0, |runner| runner.stats.wit = 0)),
        "No. 1: wit 0 is out of range: use 1 to 3000"
    );
    assert!(error(Scenario::of(&[Pace; 19])).contains("1 to 18 runners"));
    assert!(error(nine().on(straight(399))).contains("400 to 6000 m"));
    assert!(error(nine().skill(0, passive(effect(Ability::Speed, "2001")))).starts_with("skill 1: "));
}
