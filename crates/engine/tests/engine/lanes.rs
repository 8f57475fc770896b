//! Starting lanes, lane changes, blocking, overtaking and the ground lost wide.

use furlong_engine::skill::Ability;
use furlong_engine::units::Fixed;
use furlong_engine::*;

use crate::support::*;

fn from_gate(gate: u8) -> Scenario {
    Scenario::solo().calm().runner(0, |runner| runner.gate = Some(gate))
}

fn held_at(lane: &str) -> Scenario {
    from_gate(1).skill(0, passive(effect(Ability::TargetLane, lane)))
}

#[test]
fn gates_are_a_lane_apart_with_a_gap_that_depends_on_the_venue() {
    let lane = |gate, spacing| {
        from_gate(gate).with(|it| it.course.gate_spacing = spacing).record(0).at(0)[0].lane * 18
    };
    assert_near(lane(9, GateSpacing::AfterNinth), "8", "0.001");
    assert_near(lane(10, GateSpacing::AfterNinth), "9.6", "0.001");
    assert_near(lane(10, GateSpacing::Even), "9", "0.001");
    assert_near(lane(14, GateSpacing::AfterThirteenth), "14.86", "0.001");
}

#[test]
fn brackets_fill_from_the_outside() {
    let brackets =
        |size: u8| (1..=size).map(|gate| bracket(gate, size.into()).to_string()).collect::<String>();
    assert_eq!(
        [5, 9, 16, 17, 18].map(brackets),
        ["12345", "123456788", "1122334455667788", "11223344556677888", "112233445566777888"]
    );
}

#[test]
fn alone_she_makes_for_the_rail() {
    let timeline = from_gate(9).record(0);
    let (before, now) = steps(&timeline, 0).nth(60).unwrap();
    let lane = Fixed::from(before.lane);
    let expected = fx("0.026") * (Fixed::ONE + lane / fx("1.5") / 20) * (Fixed::ONE + lane);
    assert_near(Fixed::from(before.lane - now.lane) / timeline.tick_length - expected, "0", "0.0005");
    assert_eq!(at(&timeline, 0, 600).lane, 0);
}

#[test]
fn a_lane_skill_moves_her_faster_and_adds_speed_while_she_moves() {
    let timeline = from_gate(9).skill(0, passive(effect(Ability::LaneSpeed, "0.035"))).record(0);
    assert_near(timeline.at(30)[0].target[SpeedTerm::MoveLane], "0.4472", "0.001");
    assert!(timeline.at(60)[0].lane < from_gate(9).record(0).at(60)[0].lane - units::Reading::lit("0.1"));
    assert_eq!(at(&timeline, 0, 600).target[SpeedTerm::MoveLane], 0);
}

#[test]
fn running_wide_round_a_half_turn_costs_half_of_pi_times_the_distance_from_the_rail() {
    let timeline = held_at("0.5").with(|it| it.course.bends[0].span = span(700, 1300)).record(0);
    assert_eq!(at(&timeline, 0, 1000).lane_mode, LaneMode::Fixed);
    assert_near(at(&timeline, 0, 1320).ground_lost - at(&timeline, 0, 680).ground_lost, "8.7", "0.05");
    // On the rail she loses only a little, for slowing down.
    assert_near(at(&held_at("0").record(0), 0, 1900).ground_lost, "0.02", "0.02");
}

#[test]
fn a_narrowing_holds_her_in() {
    let narrowing = Some(Narrowing { span: span(0, 2000), share: 2_000, share_after: None });
    assert_near(
        at(&held_at("1").with(|it| it.course.narrowing = narrowing).record(0), 0, 1000).lane,
        "0.3",
        "0.001",
    );
    let opening = Some(Narrowing { span: span(0, 500), share: 2_000, share_after: Some(4_000) });
    assert_near(
        at(&held_at("1").with(|it| it.course.narrowing = opening).record(0), 0, 1900).lane,
        "0.6",
        "0.001",
    );
}

#[test]
fn from_the_final_corner_she_fans_out_further_the_wider_she_was() {
    let let_go = |lane| skill::Alternative {
        duration: 300_000,
        ..form("always==1", [effect(Ability::TargetLane, lane)])
    };
    for (lane, expected) in [("0", "0.05"), ("0.2", "0.55")] {
        let timeline = from_gate(1).skill(0, let_go(lane)).record(3);
        assert_near(at(&timeline, 0, 1950).lane, expected, "0.0499");
    }
}

/// A slow runner held in a lane, and a quicker one who starts behind her.
fn chase(lane: &str) -> Scenario {
    Scenario::of(&[Style::Front, Style::Front])
        .on(straight(2000))
        .calm()
        .skill(0, passive(effect(Ability::TargetLane, lane)))
        .skill(0, passive(effect(Ability::TargetSpeed, "-1")))
        .skill(1, passive(effect(Ability::SetStartDelay, "2")))
}

#[test]
fn blocked_in_front_she_is_held_to_the_blockers_speed() {
    let single_file = Some(Narrowing { span: span(0, 2000), share: 1_000, share_after: None });
    let timeline =
        chase("0").with(|it| (it.course.lane_max, it.course.narrowing) = (5_000, single_file)).record(0);
    let held = |frame: &Frame| frame.speed_cap.is_some_and(|cap| cap == frame.speed);
    let tick = (1..timeline.tick_count()).find(|&tick| held(&timeline.at(tick)[1])).unwrap();
    let gap = Fixed::from(timeline.at(tick - 1)[0].distance - timeline.at(tick - 1)[1].distance);
    let [blocker, blocked] = [0, 1].map(|runner| timeline.at(tick)[runner]);
    assert!(gap < 2 && blocked.speed < blocked.target.total());
    assert_near(
        Fixed::from(blocked.speed) - (fx("0.988") + fx("0.006") * gap) * Fixed::from(blocker.speed),
        "0",
        "0.001",
    );
    assert_eq!(timeline.outcome.unwrap().runners[0].place, 1);
}

#[test]
fn free_to_steer_she_swings_out_and_passes() {
    let timeline = chase("0").record(0);
    let passing = timeline.frames_of(1).find(|frame| frame.place == 1).unwrap();
    assert!(passing.lane >= fx("0.04") && passing.inner_blocker == Some(0));
    assert!(
        timeline
            .frames_of(1)
            .any(|frame| frame.lane_mode == LaneMode::Overtake && frame.target_lane > frame.lane)
    );
    assert_eq!(timeline.outcome.unwrap().runners[1].place, 1);
}

#[test]
fn nobody_moves_towards_a_runner_alongside() {
    let mut held = 0;
    for timeline in Scenario::nine().records(3) {
        for (before, now) in (0..9).flat_map(|runner| steps(&timeline, runner)) {
            if now.inner_blocker.is_some() {
                assert!(now.lane >= before.lane);
                held += 1;
            }
        }
    }
    assert!(held > 100);
}

#[test]
fn of_two_who_overlap_the_outer_is_bumped() {
    // A track too narrow for its gates starts two runners in one place.
    let crowded = Scenario::of(&[Style::Front, Style::Front]).with(|it| {
        it.course.narrowing =
            Some(Narrowing { span: Span { start: 0, end: 1 }, share: 1_000, share_after: None });
        (it.field.runners[0].gate, it.field.runners[1].gate) = (Some(5), Some(6));
    });
    let timeline = crowded.record(0);
    let apart = |tick| timeline.at(tick)[0].lane.dist(timeline.at(tick)[1].lane) * 18;
    assert_eq!(apart(0), 0);
    assert!(apart(4) >= fx("0.39"));
}
