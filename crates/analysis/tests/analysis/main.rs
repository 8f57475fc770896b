//! Odds, trials and what-if, on races that the engine runs.

mod causes;
mod plan;

use std::ops::ControlFlow;

use furlong_analysis::compare::{Trial, Variant};
use furlong_analysis::odds::{Batch, Odds};
use furlong_analysis::what_if::Difference;
use furlong_engine::{Course, Field, LockedRace, Prepared, Runner, Seed, Stats, Style, UmaField};

/// Four runners over 2000 m, the first of them changed.
fn race_with(change: impl FnOnce(&mut Runner)) -> LockedRace {
    let stats = Stats { speed: 1000, stamina: 900, power: 800, guts: 500, wit: 600 };
    let styles = [Style::Pace, Style::Front, Style::Late, Style::End];
    let mut runners = styles.map(|style| Runner::new(style.to_string(), style, stats));
    change(&mut runners[0]);
    LockedRace {
        course: Course { distance_m: 2000, lane_max: 12_000, ..Course::default() },
        conditions: Default::default(),
        field: Field::Uma(UmaField { runners: runners.into(), ..UmaField::default() }),
    }
}

fn prepared(change: impl FnOnce(&mut Runner)) -> Prepared {
    Prepared::new(&race_with(change)).unwrap()
}

fn batch(races: u64) -> Batch {
    Batch { seed: 7.into(), races }
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[test]
fn odds_are_the_same_on_any_thread_count() {
    let race = prepared(|_| ());
    let [one, three] = [1, 3].map(|threads| on_threads(threads, || Odds::of(&race, batch(250))));
    assert_eq!(one, three);
    assert_eq!(one.runners.iter().map(|runner| runner.wins().hits).sum::<u64>(), 250);
    assert_eq!(one.gate_wins.values().map(|wins| wins.hits).sum::<u64>(), 250);
}

#[test]
fn every_bar_leads_to_a_race_that_fell_in_it() {
    let race = prepared(|_| ());
    let odds = Odds::of(&race, batch(60));
    let result = |example| race.run(&odds.batch.seed_of(example)).of_entry(2).unwrap().clone();
    for bar in odds.runners[2].time.bars(8) {
        assert!((bar.from..bar.to).contains(&result(bar.example).time.to_num::<f64>()), "{bar:?}");
    }
    for (place, rate) in (1..).zip(&odds.runners[2].places) {
        assert!(rate.example.is_none_or(|example| result(example).place == place));
    }
}

#[test]
fn a_cancelled_batch_gives_the_odds_of_the_races_so_far() {
    let race = prepared(|_| ());
    let stopped = on_threads(1, || Odds::stream(&race, batch(1_000_000), |_| ControlFlow::Break(())));
    assert!((1..1000).contains(&stopped.races));
    assert_eq!(stopped.runners, Odds::of(&race, batch(stopped.races)).runners);
}

#[test]
fn paired_seeds_show_a_gain_and_no_change_shows_none() {
    let variants = [
        Variant::new("same", race_with(|_| ())),
        Variant::new("faster", race_with(|her| her.stats.speed += 150)),
    ];
    let findings = Trial::new(&race_with(|_| ()), 0, &variants).unwrap().run(batch(80));
    let [faster, same] = findings.ranked()[..] else { panic!("there are two variants") };
    assert_eq!(
        (same.label.as_str(), same.gain.moments.mean(), same.gain.moments.deviation()),
        ("same", 0.0, 0.0)
    );
    assert!(faster.gain.moments.estimate().low > 1.0, "{:?}", faster.gain.moments.estimate());
    let wins_gained = faster.odds.wins().share() - findings.base.wins().share();
    assert!(wins_gained > 0.0 && (faster.wins_gained.mean() - wins_gained).abs() < 1e-9);
}

#[test]
fn a_ladder_finds_the_stamina_for_a_full_spurt() {
    let rung = |stamina| Variant {
        stamina: Some(stamina),
        ..Variant::new("", race_with(|her| her.stats.stamina = stamina))
    };
    let ladder = |rungs: &[u16]| {
        let rungs: Vec<_> = rungs.iter().copied().map(rung).collect();
        Trial::new(&race_with(|_| ()), 0, &rungs).unwrap().run(batch(20)).stamina_needed(0.95)
    };
    assert_eq!(ladder(&[100, 300, 1200, 1400]), Some(1200));
    assert_eq!(ladder(&[100, 300]), None);
}

#[test]
fn a_what_if_finds_where_the_races_part_and_what_was_gained() {
    let seed = Seed::from(3);
    let original = prepared(|_| ()).record(&seed);
    let her = original.starters.iter().position(|starter| starter.entry == 0).unwrap();
    let unchanged = Difference::between(&original, &original, her);
    assert!(unchanged.parting.is_none() && unchanged.gain.iter().all(|gain| gain.lengths == 0.0));

    // The speed stat plays no part until the late race, at two thirds of the course.
    let faster = Difference::between(&original, &prepared(|her| her.stats.speed += 200).record(&seed), her);
    let parting = faster.parting.unwrap();
    assert!(parting.gate == faster.gate && (1333.0..1700.0).contains(&parting.distance_m), "{parting:?}");
    let seconds = faster.original.time - faster.changed.time;
    assert!(seconds > 0.1 && (8.0..11.0).contains(&(faster.lengths_gained() / seconds)));
    assert_eq!((faster.changed.first_five.len(), faster.changed.sectionals.laps.len()), (4, 10));
}
