//! The same race and seed give the same bits, and one change moves nobody's luck.

use furlong_engine::skill::Ability;
use furlong_engine::units::Tick;
use furlong_engine::*;

use crate::properties::Generator;
use crate::support::*;

/// When a change to the rules moves these, raise `RULES_VERSION` with them.
#[test]
fn golden_hashes() {
    let batch = |rules| {
        let hash = |seed| Prepared::new(&Generator::new(seed).race(rules)).unwrap().run(&seed.into()).hash;
        Digest::of(&(0..20).map(hash).collect::<Vec<_>>()).to_string()
    };
    let plain = Scenario::nine().prepare().run(&1.into()).hash.unwrap().to_string();
    assert_eq!(RULES_VERSION, 2);
    assert_eq!(
        [plain, batch(Rules::Uma), batch(Rules::Classic)],
        [
            "5d125c63453ad5d8dccdbd7db4bd6e801dff7eedc35d3d51255110fbf94e25f6",
            "07d23335458f6dc08ebd8e597e4e0ea36c179878d2d88286c1a6886f0e14473b",
            "4d467b02e859db1aa0c1cf7225f8ddcdc0497db9cae58427306bd6f9c83b5ade"
        ]
    );
}

/// Saves the race every so often, runs each saved state on, and gives the first tick that differs.
fn first_desync(race: &Prepared, tamper: impl Fn(&mut LiveRace)) -> Option<Tick> {
    let whole = race.record(&5.into());
    let (mut live, mut timeline) = race.start(&5.into());
    loop {
        if timeline.last_tick() % 400 == 0 {
            let (mut saved, mut rerun) = (live.clone(), timeline.clone());
            tamper(&mut saved);
            while saved.step(&mut rerun) {}
            if rerun != whole {
                return (0..=whole.tick_count())
                    .find(|&tick| rerun.at(tick) != whole.at(tick))
                    .or(Some(whole.tick_count()));
            }
        }
        if !live.step(&mut timeline) {
            return None;
        }
    }
}

#[test]
fn a_saved_state_runs_on_in_the_same_way() {
    for (seed, rules) in [(1, Rules::Uma), (2, Rules::Uma), (3, Rules::Classic)] {
        assert_eq!(first_desync(&Prepared::new(&Generator::new(seed).race(rules)).unwrap(), |_| {}), None);
    }
}

#[test]
fn the_sync_test_notices_a_changed_state() {
    assert_eq!(
        first_desync(&Scenario::nine().prepare(), |race| race.set_start_delay(0, fx("0.0001"))),
        Some(1)
    );
}

#[test]
fn a_skill_that_cannot_fire_changes_nobodys_frames() {
    let lively = (0..9).fold(Scenario::nine(), |scenario, row| {
        scenario.skill_as(row, form("phase_random==1", [effect(Ability::TargetSpeed, "0.35")]), |skill| {
            skill.wit_check = true
        })
    });
    let idle = form("straight_random==1&order>=10", [effect(Ability::TargetSpeed, "5")]);
    let changed = lively
        .clone()
        .skill_as(4, idle, |skill| skill.wit_check = true)
        .runner(4, |runner| runner.skills.reverse());
    assert!(changed.record(3).frames == lively.record(3).frames);
}

#[test]
fn changing_one_runner_leaves_everyones_luck() {
    let changed = Scenario::nine().runner(0, |runner| (runner.style, runner.stats.speed) = (Style::End, 300));
    let luck = |timeline: Timeline| {
        let noise =
            (0..9).map(|runner| at(&timeline, runner, 1040).target[SpeedTerm::Noise]).collect::<Vec<_>>();
        (noise, timeline.outcome.unwrap().runners.iter().map(|runner| runner.start_delay).collect::<Vec<_>>())
    };
    assert_eq!(luck(changed.record(8)), luck(Scenario::nine().record(8)));
}

#[test]
fn the_order_of_the_card_does_not_matter_once_gates_are_set() {
    let hash = |scenario: Scenario| scenario.prepare().run(&2.into()).hash;
    assert_eq!(hash(Scenario::nine().with(|it| it.field.runners.reverse())), hash(Scenario::nine()));
}

#[test]
fn unset_gates_are_drawn_fairly_around_the_set_ones() {
    let race = Scenario::of(&[Style::Pace; 4])
        .everyone(|runner| runner.gate = None)
        .runner(2, |runner| runner.gate = Some(2))
        .prepare();
    let mut first_runner = [0; 5];
    for seed in 0..900 {
        let mut gates = race.gates(&seed.into());
        first_runner[usize::from(gates[0])] += 1;
        assert_eq!(gates[2], 2);
        gates.sort();
        assert_eq!(gates, [1, 2, 3, 4]);
    }
    assert!([1, 3, 4].iter().all(|&gate| (250..350).contains(&first_runner[gate])));
}

#[test]
fn a_seed_reads_back_as_it_is_written() {
    for text in ["0", "42", &"ab".repeat(32)] {
        assert_eq!(text.parse::<Seed>().unwrap().to_string(), text);
    }
    assert_eq!("derby day".parse::<Seed>().unwrap().0, Digest::of_bytes(b"derby day").0);
}
