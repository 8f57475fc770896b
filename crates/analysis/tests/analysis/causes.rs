//! The causes of a gap, on races in which the true cause is known.

use furlong_analysis::causes::{Cause, Explanation, Nature, Reason, Summary, Whose, unfired};
use furlong_engine::skill::{
    Ability, Alternative, DurationScaling, Effect, ONCE_A_RACE, PASSIVE, Rarity, Skill, Target, ValueScaling,
};
use furlong_engine::{
    Channels, Course, Field, LockedRace, OwnedSkill, Prepared, Runner, States, Stats, Style, Timeline,
    UmaField,
};

const STATS: Stats = Stats { speed: 1000, stamina: 1100, power: 800, guts: 500, wit: 600 };

/// Skill 1, whose `value` and `duration` are in ten-thousandths.
fn skill(condition: &str, ability: Ability, value: i32, duration: i32, target: Target) -> Skill {
    let alternative = Alternative {
        precondition: None,
        condition: condition.parse().unwrap(),
        duration,
        duration_scaling: DurationScaling::Direct,
        cooldown: ONCE_A_RACE,
        effects: vec![Effect { ability, value, scaling: ValueScaling::Direct, target, repeat: None }],
    };
    let (name, alternatives) = ("Trial".to_owned(), vec![alternative]);
    Skill {
        id: 1,
        name,
        rarity: Rarity::White,
        wit_check: false,
        green: false,
        priority: false,
        alternatives,
    }
}

/// Twins far apart on a straight 2000 m. The first, Ann, is changed and owns the skill.
fn twins(skill: Option<Skill>, change: impl Fn(&mut Runner, &mut Runner)) -> Prepared {
    let twin = |name, gate| Runner { gate: Some(gate), ..Runner::new(name, Style::Front, STATS) };
    let (mut ann, mut bea) = (twin("Ann", 1), twin("Bea", 12));
    ann.skills.extend(skill.iter().map(|skill| OwnedSkill { id: skill.id, level: 1 }));
    change(&mut ann, &mut bea);
    let field = UmaField { runners: vec![ann, bea], skills: Vec::from_iter(skill), ..UmaField::default() };
    let course = Course { distance_m: 2000, lane_max: 12_000, ..Course::default() };
    Prepared::new(&LockedRace { course, conditions: Default::default(), field: Field::Uma(field) }).unwrap()
}

fn seconds(race: &Timeline, cause: Cause) -> f64 {
    let explanation = Explanation::of(race, 0, 1).unwrap();
    explanation.causes.iter().find(|loss| loss.cause == cause).map_or(0.0, |loss| loss.seconds)
}

fn gap(race: &Timeline) -> f64 {
    let results = &race.outcome.as_ref().unwrap().runners;
    (results[0].time - results[1].time).to_num()
}

#[test]
fn a_weaker_stat_is_named_and_priced_at_what_it_really_cost() {
    let level = twins(None, |_, _| ()).record(&1.into());
    for build in [Cause::Speed, Cause::Guts, Cause::Style, Cause::Spurt] {
        assert!(seconds(&level, build).abs() < 0.01, "{build:?}");
    }
    let weaker = [
        (Cause::Speed, Stats { speed: 600, ..STATS }),
        (Cause::Power, Stats { power: 300, ..STATS }),
        (Cause::Spurt, Stats { stamina: 350, ..STATS }),
    ];
    for (cause, stats) in weaker {
        let race = twins(None, |ann, _| ann.stats = stats).record(&1.into());
        let cost = gap(&race) - gap(&level);
        let priced = seconds(&race, cause) + seconds(&race, Cause::OutOfHp);
        // One who falls behind paces up and fights less, and those causes take or give back the lesser part.
        let reactions = [Cause::PositionKeep, Cause::SpotStruggle, Cause::Duel];
        let reaction: f64 = reactions.map(|it| seconds(&race, it) - seconds(&level, it)).iter().sum();
        assert!(cost > 0.2 && priced > 2.0 * reaction.abs(), "{cause:?}: {priced} and {reaction}");
        assert!(
            ((priced + reaction) / cost - 1.0).abs() < 0.1,
            "{cause:?}: {priced} and {reaction} for {cost}"
        );
    }
}

#[test]
fn a_skill_is_worth_what_it_could_do_where_it_fired() {
    let with = |condition, ability, value| {
        twins(Some(skill(condition, ability, value, 10_000, Target::Herself)), |_, _| ()).record(&1.into())
    };
    // 0.35 m/s for 2 s is 0.7 m, at about 20 m/s.
    let cruising = with("distance_rate>=50", Ability::TargetSpeed, 3500);
    assert!((-0.04..-0.02).contains(&seconds(&cruising, Cause::Skill(1))));
    let explanation = Explanation::of(&cruising, 0, 1).unwrap();
    let loss = explanation.causes.iter().find(|loss| loss.cause == Cause::Skill(1)).unwrap();
    let moment = loss.moment.unwrap();
    assert_eq!((loss.whose, loss.label.as_str(), moment.runner), (Whose::Hers, "Trial", 0));
    assert!((1000.0..1020.0).contains(&moment.distance_m), "{moment:?}");

    // Early in the spurt she is already accelerating as fast as she can.
    assert_eq!(seconds(&with("distance_rate>=68", Ability::TargetSpeed, 3500), Cause::Skill(1)), 0.0);
    assert!(seconds(&with("distance_rate>=68", Ability::Acceleration, 4000), Cause::Skill(1)) < -0.08);
    assert_eq!(seconds(&with("distance_rate>=92", Ability::Acceleration, 4000), Cause::Skill(1)), 0.0);
}

#[test]
fn a_passive_takes_its_share_from_the_stat() {
    let passive = skill("always==1", Ability::Speed, 2_000_000, PASSIVE, Target::Herself);
    let race = twins(Some(passive), |_, _| ()).record(&1.into());
    assert!(seconds(&race, Cause::Skill(1)) < -0.1 && seconds(&race, Cause::Speed).abs() < 0.002);
}

#[test]
fn a_drain_is_blamed_for_the_spurt_that_it_spoilt() {
    let drain = skill("distance_rate>=40", Ability::Recovery, -2500, 0, Target::OfStyle(Style::Front));
    let race =
        twins(Some(drain), |ann, bea| std::mem::swap(&mut ann.skills, &mut bea.skills)).record(&1.into());
    assert!(!race.outcome.as_ref().unwrap().runners[0].full_spurt);
    assert!(seconds(&race, Cause::Debuff(1)) > 0.2 && seconds(&race, Cause::Spurt).abs() < 0.01);
}

#[test]
fn what_the_frames_do_not_account_for_stays_unexplained() {
    let mut race = twins(None, |_, _| ()).record(&1.into());
    assert!(Explanation::of(&race, 0, 1).unwrap().remainder().abs() < 0.005);
    // Her target is hidden from the frames for 20 s, while she runs on as before.
    for frame in race.frames.iter_mut().step_by(2).skip(600).take(300) {
        frame.target[furlong_engine::SpeedTerm::Noise] -= furlong_engine::units::Reading::from_num(0.3);
    }
    assert!(Explanation::of(&race, 0, 1).unwrap().remainder() < -0.15);
    race.channels -= Channels::TARGET_SPEED;
    assert_eq!(Explanation::of(&race, 0, 1), None);
}

#[test]
fn a_rush_and_a_failed_wit_check_are_put_down_to_luck() {
    let chancy =
        Skill { wit_check: true, ..skill("phase==1", Ability::TargetSpeed, 3500, 10_000, Target::Herself) };
    let race = twins(Some(chancy), |ann, _| (ann.stats.wit, ann.stats.stamina) = (100, 500));
    let races: Vec<Timeline> = (0..30).map(|seed| race.record(&seed.into())).collect();
    let rushed = |race: &&Timeline| race.frames_of(0).any(|frame| frame.states.contains(States::RUSHED));
    assert_ne!(seconds(races.iter().find(rushed).unwrap(), Cause::Rushing), 0.0);
    assert_eq!(Cause::Rushing.nature(), Some(Nature::Luck));

    let failed = races.iter().find(|race| !race.misses.is_empty()).unwrap();
    let lost = unfired(failed, 0);
    assert_eq!((lost[0].id, lost[0].reason), (1, Reason::Wit));
    let sentences = Explanation::of(failed, 0, 1).unwrap().sentences(failed, &lost);
    assert!(
        sentences[0].starts_with("Ann ") && sentences[2].contains("Trial to a wit check"),
        "{sentences:?}"
    );

    let mut summary = Summary::default();
    races.iter().for_each(|race| summary.add(race, 0));
    let seldom = &summary.seldom_fired()[0];
    assert!(summary.starts == 30 && seldom.fire_rate < 0.5 && seldom.why.contains("wit check"), "{seldom:?}");
    assert_eq!(summary.costs()[0].label, "Late or slow spurt");
}
