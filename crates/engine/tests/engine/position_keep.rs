//! Position keeping, the pacemaker and rushing.

use furlong_engine::Style::*;
use furlong_engine::skill::Ability;
use furlong_engine::units::Fixed;
use furlong_engine::*;

use crate::support::*;

fn factor(frame: &Frame) -> Fixed {
    let pace =
        frame.target[SpeedTerm::Base] + frame.target[SpeedTerm::Style] + frame.target[SpeedTerm::Noise];
    Fixed::ONE + Fixed::from(frame.target[SpeedTerm::PositionKeep]) / Fixed::from(pace)
}

fn first_in(scenario: &Scenario, runner: usize, wanted: impl Fn(&Frame) -> bool) -> Frame {
    let found = scenario
        .records(20)
        .find_map(|timeline| timeline.frames_of(runner).find(|frame| wanted(frame)).copied());
    found.expect("it happens in some race")
}

#[test]
fn each_mode_has_its_factor() {
    let field = Scenario::of(&[Front, Front, Pace, End]).calm();
    let cases = [
        (0, KeepMode::SpeedUp, "1.04"),
        (1, KeepMode::Overtake, "1.05"),
        (2, KeepMode::PaceUp, "1.04"),
        (3, KeepMode::PaceDown, "0.915"),
    ];
    for (runner, mode, expected) in cases {
        assert_near(factor(&first_in(&field, runner, |frame| frame.keep_mode == mode)), expected, "0.0001");
    }
    let entered_mid_race = |frame: &Frame| frame.keep_mode == KeepMode::PaceDown && frame.distance > 450;
    assert_near(
        factor(&first_in(&Scenario::of(&[Pace, Pace, Late]).calm(), 2, entered_mid_race)),
        "0.945",
        "0.0001",
    );
}

#[test]
fn a_front_runner_behind_a_later_style_goes_flat_out_until_she_is_past() {
    let timeline = Scenario::of(&[Pace, Front])
        .calm()
        .skill(1, passive(effect(Ability::SetStartDelay, "0.5")))
        .record(0);
    let chasing: Vec<_> =
        timeline.frames_of(1).filter(|frame| frame.keep_mode == KeepMode::PaceUpEx).collect();
    assert_near(chasing[20].target.total(), "30", "0.001");
    assert!(chasing[20].place == 2 && chasing[20].target[SpeedTerm::Bounds] < 0);
    assert_eq!(at(&timeline, 1, 600).place, 1);
}

#[test]
fn pacing_down_saves_hp_drifts_out_and_lasts_a_section_at_most() {
    let timeline = Scenario::of(&[Front, End]).calm().record(0);
    let easing = steps(&timeline, 1).nth(30).unwrap();
    assert_near(drain_factor(&timeline, easing), "0.6", "0.002");
    assert_near(easing.1.target_lane, "0.18", "0.001");
    let resumed = timeline.frames_of(1).skip(30).find(|frame| frame.keep_mode != KeepMode::PaceDown).unwrap();
    assert!(resumed.distance < 86);
    let [nearest, furthest] = resumed.keep_band.unwrap();
    assert_near(nearest, "13.5", "0.001");
    assert_near(furthest, "14.4", "0.001");
}

#[test]
fn a_speed_skill_ends_pacing_down_and_a_debuff_does_not() {
    for (value, mode) in [("0.1", KeepMode::Normal), ("-0.1", KeepMode::PaceDown)] {
        let skill = form("accumulatetime>=1", [effect(Ability::TargetSpeed, value)]);
        assert_eq!(Scenario::of(&[Front, End]).calm().skill(1, skill).record(0).at(20)[1].keep_mode, mode);
    }
}

#[test]
fn no_mode_begins_after_ten_sections() {
    for timeline in Scenario::nine().records(5) {
        let mut entries = (0..9)
            .flat_map(|runner| steps(&timeline, runner))
            .filter(|(before, now)| before.keep_mode != now.keep_mode && now.keep_mode != KeepMode::Normal);
        assert!(entries.all(|(before, _)| before.distance < 830));
    }
}

#[test]
fn the_most_forward_style_sets_the_pace_until_another_has_led_at_two_picks() {
    let pacemaker = |timeline: &Timeline, tick| {
        timeline.at(tick).iter().position(|frame| frame.states.contains(States::PACEMAKER))
    };
    let timeline = Scenario::of(&[Late, Pace, End]).calm().record(0);
    assert_eq!(pacemaker(&timeline, 300), Some(1));
    assert!(timeline.frames_of(1).all(|frame| frame.keep_mode != KeepMode::PaceDown));

    let hobbled =
        Scenario::of(&[Front, Pace]).calm().skill(0, passive(effect(Ability::CurrentSpeed, "-4"))).record(0);
    assert_eq!([100, 300].map(|tick| pacemaker(&hobbled, tick)), [Some(0), Some(1)]);
}

#[test]
fn rushing_begins_in_sections_2_to_9_burns_hp_and_ends_at_a_check() {
    let rash = Scenario::of(&[Front, Pace]).skill(1, passive(effect(Ability::RushedChance, "100")));
    let mut lengths = Vec::new();
    for timeline in rash.records(40) {
        let ticks = ticks_in(&timeline, 1, States::RUSHED);
        let onset = steps(&timeline, 1).nth(ticks[0] as usize - 1).unwrap();
        assert!(onset.0.distance > 83 && onset.0.distance < 669 && (onset.0.distance * 3) % 250 < 5);
        assert_near(drain_factor(&timeline, onset), "1.6", "0.002");
        assert_eq!(onset.1.keep_band, None, "a pace chaser rushes as a front runner");
        assert_eq!(
            [onset.1, &timeline.at(ticks[1])[1]].map(|frame| frame.keep_mode),
            [KeepMode::Normal, KeepMode::SpeedUp]
        );
        lengths.push(ticks.len());
    }
    lengths.sort();
    lengths.dedup();
    assert_eq!(lengths, [46, 92, 138, 181]);
}

#[test]
fn wit_and_composure_make_rushing_rarer() {
    let rushes = |scenario: Scenario| {
        let scenario = scenario
            .on(straight(400))
            .runner(0, |runner| runner.stats.wit = 300)
            .skill(0, probe("is_temptation==1"));
        scenario.results(0, 3000).filter(|result| result.skills.iter().any(|fired| fired.time > 0)).count()
    };
    // 20 % once rounded up, and 17 % with three points off.
    let (plain, composed) = (
        rushes(Scenario::solo()),
        rushes(Scenario::solo().skill(0, passive(effect(Ability::RushedChance, "-3")))),
    );
    assert!((540..660).contains(&plain) && (60..120).contains(&(plain - composed)), "{plain} {composed}");
}

#[test]
fn a_debuff_leaves_a_rush_exactly_five_seconds_to_run() {
    let rash = Scenario::solo().skill(0, passive(effect(Ability::RushedChance, "100")));
    let goaded = rash.skill(0, form("is_temptation==1", [effect(Ability::ExtendRush, "5")]));
    assert!(goaded.records(10).all(|timeline| ticks_in(&timeline, 0, States::RUSHED).len() == 76));
}
