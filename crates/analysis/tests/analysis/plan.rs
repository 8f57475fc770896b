//! Drawn fields, stopping early, and the two planners against trying everything.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{Break, Continue};

use furlong_analysis::compare::{Goal, Trial, Variant};
use furlong_analysis::fixture::{Draw, Entrant, Fixture, Grouping, Moods, Pool};
use furlong_analysis::odds::{Batch, Odds};
use furlong_analysis::plan::Effort;
use furlong_analysis::plan::shop::{Measure, Offer, Shop};
use furlong_analysis::plan::team::{Candidate, NoTeam, Selection};
use furlong_engine::skill::{Ability, Alternative, Effect, ONCE_A_RACE, Skill, Target};
use furlong_engine::{Field, LockedRace, OwnedSkill, Runner, Seed, Stats, Style};

use crate::{batch, on_threads, race_with};

fn entrant(name: &str, points: u16) -> Entrant {
    let stats = Stats { speed: points, stamina: 900, power: points, guts: 500, wit: 600 };
    Entrant { runner: Runner::new(name, Style::Pace, stats), strength: points.into() }
}

/// One runner over a distance that costs little.
fn alone(distance_m: u32, change: impl FnOnce(&mut Runner)) -> LockedRace {
    let mut race = race_with(change);
    race.course.distance_m = distance_m;
    if let Field::Uma(field) = &mut race.field {
        field.runners.truncate(1);
    }
    race
}

fn draw(pool: Pool, size: usize) -> Draw {
    Draw {
        pool: pool.into(),
        size,
        grouping: Grouping::Teams,
        moods: Moods::AsEntered,
        own_strengths: Vec::new(),
    }
}

fn runners(race: &LockedRace) -> &[Runner] {
    let Field::Uma(field) = &race.field else { panic!("these are no horses") };
    &field.runners
}

/// It fires once, at 30 % of the course, and lasts to the line.
fn skill(id: u32, ability: Ability, value: i32, target: Target) -> Skill {
    let form = Alternative {
        precondition: None,
        condition: "distance_rate>=30".parse().unwrap(),
        duration: 500_000,
        duration_scaling: Default::default(),
        cooldown: ONCE_A_RACE,
        effects: vec![Effect { ability, value, scaling: Default::default(), target, repeat: None }],
    };
    Skill {
        id,
        name: String::new(),
        rarity: Default::default(),
        wit_check: false,
        green: false,
        priority: false,
        alternatives: vec![form],
    }
}

#[test]
fn each_race_draws_its_rivals_anew_and_keeps_teams_together() {
    let team = |letter| (1..=3).map(|member| entrant(&format!("{letter}{member}"), 900)).collect();
    let pool =
        Pool { teams: ('a'..='f').map(team).collect(), extras: vec![entrant("x", 500)], ..Pool::default() };
    let own = alone(600, |her| her.team = Some(2));
    let fixture = Fixture::drawn(&own, Draw { moods: Moods::Random, ..draw(pool.clone(), 7) }).unwrap();
    let (mut pairs, mut moods) = (BTreeSet::new(), BTreeSet::new());
    for seed in 0..40 {
        let race = fixture.race(&seed.into());
        let field = runners(race.locked());
        let sides: BTreeSet<_> =
            field[1..].iter().map(|it| (it.team.unwrap(), it.name.as_bytes()[0])).collect();
        let [(1, one), (3, other)] = Vec::from_iter(sides)[..] else { panic!("{field:?}") };
        assert_ne!(one, other);
        pairs.insert((one, other));
        moods.insert(field[0].mood);
    }
    assert!(pairs.len() > 15 && moods.len() == 5);

    let trials = Fixture::drawn(&own, Draw { grouping: Grouping::Trials, ..draw(pool, 6) }).unwrap();
    let teams: Vec<_> = runners(trials.race(&1.into()).locked()).iter().map(|runner| runner.team).collect();
    assert_eq!(teams, [Some(2), Some(1), Some(1), Some(1), None, None]);

    let odds = Odds::of(&fixture, batch(60));
    assert_eq!(odds.teams.values().map(|wins| wins.hits).sum::<u64>(), 60);
    assert_eq!(odds.teams[&2], odds.side.wins);
    assert_eq!(odds.side.by_style[1].beat_her.hits, 60 - odds.side.wins.hits);
}

#[test]
fn candidates_that_are_out_stop_early_and_the_best_run_as_they_would_have() {
    let rung = |step: u16| Variant::new("", alone(2000, |her| her.stats.speed = 300 + 100 * step));
    let trial = Trial::new(&alone(2000, |_| ()), 0, &(0..10).map(rung).collect::<Vec<_>>()).unwrap();
    let [one, three] =
        [1, 3].map(|n| on_threads(n, || trial.clone().aiming_at(Goal::Best(2)).run(batch(200))));
    let whole = trial.run(batch(200));
    assert_eq!(one, three);
    assert_eq!((whole.races_run(), &one.variants[8..]), (2200, &whole.variants[8..]));
    assert!(one.races_run() < 1100, "{}", one.races_run());
    let stopped = &one.variants[0];
    assert!(
        stopped.stopped_early && stopped.lengths().margin() > 1.4 * stopped.gain.moments.estimate().margin()
    );
}

#[test]
fn a_ladder_that_stops_early_finds_the_same_stamina() {
    let rung = |stamina| Variant {
        stamina: Some(stamina),
        ..Variant::new("", alone(2000, |her| her.stats.stamina = stamina))
    };
    let ladder: Vec<_> = (100..=1600).step_by(100).map(rung).collect();
    let trial = Trial::new(&alone(2000, |_| ()), 0, &ladder).unwrap();
    let whole = trial.run(batch(300));
    let quick = trial.aiming_at(Goal::EnoughStamina).run(batch(300));
    let needed = whole.stamina_needed(0.95).unwrap();
    assert_eq!(quick.stamina_needed(0.95), Some(needed));
    assert!(quick.variants.iter().all(|rung| rung.stamina != Some(needed) || rung.races() == 300));
    assert!(2 * quick.races_run() < whole.races_run());
}

/// An ace and her copy, two good runners, and a slow one who holds back every opponent.
fn selection(pinned: &[usize]) -> Result<Selection, NoTeam> {
    let mut roster =
        [("Ace", 1000), ("Ace", 1000), ("Good", 950), ("Fair", 900), ("Slow", 400), ("Drag", 400)]
            .map(|(name, points)| entrant(name, points));
    roster[5].runner.skills.push(OwnedSkill { id: 1, level: 1 });
    let mut drag = skill(1, Ability::CurrentSpeed, -6000, Target::Ahead(18));
    drag.alternatives[0].condition = "distance_rate>=75".parse().unwrap();
    let pool = Pool { singles: (0..6).map(|n| entrant(&n.to_string(), 1050)).collect(), ..Pool::default() };
    let candidates =
        roster.into_iter().enumerate().map(|(row, entrant)| Candidate { row, entrant }).collect();
    Selection::new(
        (&alone(800, |_| ()), draw(pool, 6)),
        candidates,
        [(1, drag)].into(),
        pinned.iter().copied().collect(),
    )
}

const BRIEFLY: Effort = Effort { fresh: Batch { seed: Seed([7; 32]), races: 100 }, percent: 4 };

#[test]
fn a_debuffer_earns_her_place_and_the_figures_are_those_of_the_fresh_seeds() {
    let roster = selection(&[]).unwrap();
    let [one, three] = [1, 3].map(|threads| on_threads(threads, || roster.search(BRIEFLY, |_| Continue(()))));
    assert_eq!(one, three);
    let teams = one.answer.unwrap();
    let best = &teams.best[0];
    let (singly, gain) = teams.singly.unwrap();
    let drag = best.members.iter().position(|&member| member == 5).expect("the debuffer is picked");
    assert!(!singly.members.contains(&5) && gain.low > 0.0, "{gain:?}");
    let adds = best.adds.unwrap()[drag].value;
    let own_wins = best.odds.runners[drag].wins().share();
    assert!(adds > own_wins, "{adds} {own_wins}");
    assert!(teams.best.iter().all(|team| !(team.members.contains(&0) && team.members.contains(&1))));
    assert_eq!(best.odds, Odds::of(roster.fixture(&best.members), BRIEFLY.fresh));
}

#[test]
fn pins_hold_and_a_stopped_search_keeps_its_answer_so_far() {
    let stopped = selection(&[4])
        .unwrap()
        .search(BRIEFLY, |it| if it.answer.is_some() { Break(()) } else { Continue(()) });
    assert!(!stopped.is_finished && stopped.answer.unwrap().best[0].members.contains(&4));
    assert_eq!(selection(&[0, 1]).err(), Some(NoTeam::Pins));
}

#[test]
fn the_shop_skips_a_duplicate_and_matches_trying_every_basket() {
    // Either recovery is all that she needs, and alone each is worth far more than anything else.
    let offer = |id, group, price, ability, value| Offer {
        skill: skill(id, ability, value, Target::Herself),
        group,
        price,
        replaces: Vec::new(),
    };
    let late = |mut offer: Offer| {
        offer.skill.alternatives[0].condition = "distance_rate>=60".parse().unwrap();
        offer.skill.alternatives[0].duration = 0;
        offer
    };
    let offers = vec![
        late(offer(1, 1, 100, Ability::Recovery, 6000)),
        late(offer(2, 2, 110, Ability::Recovery, 6000)),
        offer(3, 3, 100, Ability::TargetSpeed, 300),
        offer(4, 3, 200, Ability::TargetSpeed, 900),
        offer(5, 5, 100, Ability::TargetSpeed, 100),
    ];
    let base = Fixture::fixed(&alone(2000, |her| her.stats.stamina = 200)).unwrap();
    let shop = Shop::new(base, 0, offers, 310, None).unwrap();
    let found = shop.search(BRIEFLY, |_| Continue(())).answer.unwrap();
    let is_legal = |basket: &BTreeSet<usize>| {
        basket.iter().map(|&it| shop.offers()[it].price).sum::<u32>() <= 310
            && !basket.is_superset(&[2, 3].into())
    };
    let baskets = (0..32).map(|bits| (0..5).filter(|bit| bits >> bit & 1 == 1).collect()).filter(is_legal);
    let time =
        |basket: &BTreeSet<usize>| Odds::of(shop.fixture(basket), batch(40)).runners[0].time.moments.mean();
    let best = baskets.map(|basket| time(&basket)).fold(f64::MAX, f64::min);
    assert!(is_legal(&found.gain.basket) && time(&found.gain.basket) < best + 0.02, "{:?}", found.gain);
    assert!(found.measure == Measure::Lengths && found.by_gain_per_point.unwrap().lengths.high < 0.0);
    assert_eq!(found.curve.last(), Some(&found.gain));
}
