use super::*;
use crate::Style::*;
use crate::{GateSpacing, LaneMode, SpeedTerm};

/// Front runners at these spots, of whom the first is catching all the rest.
fn chase(spots: &[(&str, &str)]) -> Staged {
    let mut staged = Staged::of(&vec![Front; spots.len()]).at(spots);
    for runner in 1..spots.len() {
        staged.race.racer_mut(runner).modifiers.target_speed = fx!(-5);
        staged.race.racers[runner].stale = true;
        staged.set_speed(runner, "17");
    }
    // So that each sees the others' lower targets.
    staged.run(1);
    staged.set_speed(0, "19");
    staged
}

#[track_caller]
fn assert_aims_for(staged: &mut Staged, lanes: &str) {
    assert_near(staged.next(0).target_lane * 18, lanes, "0.002");
}

fn targets(staged: &Staged) -> Vec<usize> {
    staged.race.traffic.targets.lists.set_of(0).collect()
}

#[test]
fn with_a_target_she_chooses_again_on_every_tick() {
    let mut staged = chase(&[("1100", "0"), ("1105", "0")]);
    assert_aims_for(&mut staged, "1");
    staged.move_to(&[("1100", "0"), ("1105", "0.5")]);
    assert_aims_for(&mut staged, "1.5");
}

#[test]
fn the_extra_lane_overrides_any_choice_but_an_inward_one() {
    // The roll for it is as high as can be, so from 3 lanes out it is 0.6 widths.
    assert_aims_for(&mut chase(&[("1800", "3"), ("1805", "2.8")]), "10.8");
    assert_aims_for(&mut chase(&[("1800", "3"), ("1805", "3.5")]), "2.5");
}

#[test]
fn her_room_is_the_whole_gap_to_anyone_alongside_and_none_towards_a_blocker() {
    let mut staged = Staged::of(&[Front; 3]).at(&[("1100", "6"), ("1100.5", "1"), ("1099.5", "7.5")]);
    staged.run(1);
    let (traffic, mut room) = (&mut staged.race.traffic, [0; 2]);
    traffic.lanes[0] = across(Uma::LANE * 6);
    dispatch!(traffic.level, simd => for_blocks!(simd, traffic.field, |block| {
        room = if block.among(RunnerSet::of(0)).is_empty() { room } else { traffic.room(block).map(|lanes| lanes[0]) };
        traffic.needs_new_lane(block)
    }));
    assert_eq!(room, [1, 6].map(|lanes| across(Uma::LANE * lanes)));
}

#[test]
fn force_in_applies_while_she_is_wide_and_kept_from_the_rail() {
    let force_in = |spots| Staged::of(&[Front; 2]).at(spots).next(0).target[SpeedTerm::ForceIn];
    assert_near(force_in(&[("50", "4"), ("50", "3")]), "0.12", "0.001");
    assert_eq!([force_in(&[("50", "4"), ("50", "1")]), force_in(&[("50", "2"), ("50", "1")])], [0, 0]);
}

#[test]
fn blocked_inside_she_tries_straight_on_and_otherwise_a_lane_further_in() {
    assert_aims_for(&mut chase(&[("1100", "4"), ("1110", "6"), ("1100", "2.5")]), "4");
    assert_aims_for(&mut chase(&[("1100", "4"), ("1110", "6.5")]), "3");
}

#[test]
fn overtake_mode_outlasts_her_targets_by_23_ticks_in_which_she_may_move_in() {
    let mut staged = chase(&[("1100", "4"), ("1105", "4")]);
    staged.run(1);
    staged.move_to(&[("1100", "4"), ("1090", "4")]);
    staged.race.traffic.sideways.must_choose.insert(0);
    assert_aims_for(&mut staged, "3");
    assert_eq!(staged.ticks_until(0, |frame| frame.lane_mode == LaneMode::Normal), Some(22));
}

#[test]
fn a_fixed_lane_is_made_for_in_steps_and_overtaking_comes_first() {
    let fixed = |mut staged: Staged| {
        staged.race.racer_mut(0).modifiers.fixed_lane = Some(fx!(0.5));
        staged.race.racers[0].stale = true;
        staged.next(0)
    };
    let alone = fixed(chase(&[("1100", "0")]));
    assert_near(alone.target_lane, "0.05", "0.0001");
    assert_eq!(alone.lane_mode, LaneMode::Fixed);
    assert_eq!(fixed(chase(&[("1100", "0"), ("1105", "0")])).lane_mode, LaneMode::Overtake);
}

#[test]
fn she_fans_out_in_steps() {
    let mut staged = Staged::of(&[Front]).at(&[("1800", "3")]);
    staged.race.traffic.sideways.must_choose.insert(0);
    assert_aims_for(&mut staged, "3.9");
}

#[test]
fn mid_race_she_gives_way_to_the_inner_blocker_in_the_highest_gate_a_step_at_most() {
    let gives_way = |spots| {
        let mut staged = Staged::of(&[Front; 3]).at(spots);
        staged.race.traffic.sideways.must_choose.insert(0);
        staged.next(0).target_lane * 18
    };
    assert_near(gives_way(&[("1100", "4"), ("1099.5", "3"), ("1099.4", "2.4")]), "4.4", "0.002");
    assert_near(gives_way(&[("1100", "4"), ("1099.4", "2.4"), ("1099.5", "3")]), "4.9", "0.002");
}

#[test]
fn a_crowd_reaches_3_m_past_each_runner_at_its_edge() {
    assert_aims_for(&mut chase(&[("1100", "0"), ("1105", "0"), ("1107.5", "1.5"), ("1110", "3")]), "4");
}

#[test]
fn a_target_must_be_seen_to_be_added_and_not_to_stay() {
    let mut staged = chase(&[("1100", "0"), ("1105", "8")]);
    assert!(targets(&staged).is_empty());
    for lanes in ["1", "8"] {
        staged.move_to(&[("1100", "0"), ("1105", lanes)]);
        staged.run(1);
        assert_eq!(targets(&staged), [1]);
    }
}

#[test]
fn a_current_speed_debuff_makes_a_target() {
    let mut staged = Staged::of(&[Front; 2]).at(&[("1100", "0"), ("1105", "0")]);
    staged.run(60);
    assert!(targets(&staged).is_empty());
    staged.race.racer_mut(1).modifiers.current_speed = fx!(-0.5);
    staged.race.racers[1].stale = true;
    staged.run(2);
    assert_eq!(targets(&staged), [1]);
}

#[test]
fn lane_speed_is_kept_while_she_holds_her_lane() {
    let mut staged = Staged::of(&[Front]).at(&[("1100", "9")]);
    staged.run(30);
    let step = staged.race.traffic.sideways.steps[0];
    // With no HP she holds her lane.
    staged.race.lose_hp(0, fx!(9000));
    staged.race.traffic.sideways.must_choose.insert(0);
    staged.run(5);
    assert_eq!(staged.race.traffic.sideways.steps[0], 0);
    staged.race.recover(0, Fixed::ONE);
    staged.run(1);
    assert!(step < 0 && staged.race.traffic.sideways.steps[0] == step);
}

#[test]
fn only_runners_from_neighbouring_gates_are_parted_and_the_higher_gate_goes_outside() {
    let lanes = |spots| {
        let mut staged = Staged::of(&[Front; 3]).at(spots);
        staged.run(1);
        [0, 1, 2].map(|runner| staged.race.traffic.lane(runner) * 18)
    };
    let [lower, higher, _] = lanes(&[("1650", "2.1"), ("1650", "2"), ("1630", "0")]);
    assert_near(higher - lower, "0.4", "0.001");
    let [first, _, third] = lanes(&[("1650", "2.1"), ("1630", "0"), ("1650", "2")]);
    assert_near(first - third, "0.1", "0.1");
}

#[test]
fn on_a_straight_course_with_a_move_lane_point_nobody_changes_lane_hurries_or_duels() {
    let straight = Course { corners: Vec::new(), move_lane_point: Some(3000), ..course() };
    let mut staged = Staged::on(&straight, &field(&[Front; 5]), &[]);
    let moved = |frame: &Frame| {
        frame.lane.dist(crate::maths::reading(Uma::LANE * 4)) > 0
            || frame.target[SpeedTerm::ForceIn] != 0
            || frame.states.contains(States::DUEL)
    };
    assert!((0..1900).all(|_| !moved(&staged.next(4))));
    assert!(staged.race.traffic.all_home());
}

#[test]
fn the_gaps_in_the_stalls() {
    let lane = |gate, field_size, spacing| start::lane(gate, field_size, spacing) * 18;
    assert_near(lane(14, 18, GateSpacing::AfterFourteenth), "13", "0.001");
    assert_near(lane(15, 18, GateSpacing::AfterFourteenth), "15.86", "0.001");
    assert_near(lane(9, 10, GateSpacing::AfterEighth), "8.6", "0.001");
    assert_near(lane(9, 9, GateSpacing::AfterEighth), "8", "0.001");
}

#[test]
fn on_a_bend_a_shortened_step_makes_the_next_one_free() {
    let bends = vec![crate::Bend { span: span(1100, 1500), angle_millidegrees: 180_000 }];
    let mut staged = Staged::on(&Course { bends, ..course() }, &field(&[Front]), &[]).at(&[("1050", "9")]);
    staged.race.lose_hp(0, fx!(9000));
    staged.run(100);
    staged.move_to(&[("1200", "9")]);
    let lost = [(); 4].map(|()| staged.next(0).ground_lost);
    // Half a width out on a radius of 127 m is 4.4 % further, of a step of 1.13 m.
    assert_near(lost[1] - lost[0], "0", "0.001");
    assert_near(lost[2] - lost[1], "0.048", "0.001");
    assert_near(lost[3] - lost[2], "0", "0.001");
}
