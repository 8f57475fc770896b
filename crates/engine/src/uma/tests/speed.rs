use super::*;
use crate::Style::*;
use crate::{Slope, SpeedTerm, Stat};

#[test]
fn the_base_target_follows_her_distance_a_tick_before_her_phase_does() {
    let mut staged = Staged::of(&[Pace]).at(&[("1590", "0")]);
    staged.move_to(&[("1600.1", "0")]);
    let first = staged.next(0);
    assert!(first.target[SpeedTerm::SpeedStat] > 1 && !first.states.contains(States::SPURT));
    assert!(staged.next(0).states.contains(States::SPURT));
}

#[test]
fn current_speed_effects_are_held_between_her_minimum_and_the_blocking_cap() {
    let frame = |bonus, ahead| {
        let mut staged = Staged::of(&[Front; 2]).at(&[("1100", "0"), (ahead, "0")]);
        staged.run(100);
        staged.race.racer_mut(0).modifiers.current_speed = bonus;
        staged.race.racers[0].stale = true;
        staged.next(0)
    };
    let held = frame(fx!(3), "1101");
    assert_eq!(Some(held.speed), held.speed_cap);
    assert_near(frame(fx!(-9), "1050").speed, "17.0064", "0.001");
    assert_near(frame(fx!(20), "1050").speed, "30", "0.001");
}

#[test]
fn behind_a_blocker_her_minimum_speed_is_the_lower_of_the_two() {
    let mut field = field(&[Front; 2]);
    field.runners[1].stats.guts = 1;
    let mut staged = Staged::on(&course(), &field, &[]).at(&[("1100", "0"), ("1101", "0")]);
    staged.race.lose_hp(1, fx!(9000));
    staged.run(100);
    assert_near(staged.next(0).speed, "16.674", "0.001");
}

#[test]
fn downhill_mode_is_rolled_every_17_ticks_and_its_timer_carries_over_the_flat() {
    let slopes =
        [(1100, 1200), (1300, 1400)].map(|(start, end)| Slope { span: span(start, end), gradient: -10_000 });
    let hilly = Course { slopes: slopes.into(), ..course() };
    let mut staged = Staged::on(&hilly, &field(&[Pace]), &[(1, Purpose::Downhill)]).at(&[("1050", "0")]);
    let is_on = |frame: &Frame| frame.states.contains(States::DOWNHILL);
    staged.move_to(&[("1150", "0")]);
    assert_eq!(staged.ticks_until(0, is_on), Some(1));
    assert_eq!(staged.ticks_until(0, |frame| !is_on(frame)), Some(17));
    staged.run(6);
    staged.move_to(&[("1250", "0")]);
    staged.run(50);
    staged.move_to(&[("1350", "0")]);
    assert_eq!(staged.ticks_until(0, is_on), Some(11));
}

/// As she plans her spurt with this much HP, and takes the quickest candidate.
fn planned(hp: Fixed) -> Racer {
    let mut staged = Staged::on(&course(), &field(&[Pace]), &[(1, Purpose::LastSpurt)]).at(&[("1590", "0")]);
    assert_eq!(staged.race.racers[0].spurt.code(), None);
    staged.move_to(&[("1600.1", "0")]);
    staged.run(1);
    staged.race.strides.set_hp(0, hp);
    staged.run(1);
    staged.race.racers.remove(0)
}

#[test]
fn a_spurt_is_ranked_to_60_m_from_the_line_and_only_a_full_one_is_code_2() {
    let plan = Staged::of(&[Pace]).plan;
    let full = planned(fx!(2000));
    let (top, cruise) = (full.top_spurt_speed(&plan), full.late_speed(&plan));
    let cost = |speed| full.hp_per_metre(&plan, Phase::Late, speed);
    assert_eq!((full.spurt.code(), planned(cost(cruise) * 739).spurt.code()), (Some(2), Some(0)));

    for short_by in [5, 40, 150, 250] {
        let hp = cost(top) * fx!(739.9) - Fixed::from_num(short_by);
        let speeds = (0..).map(|step| top - fx!(0.1) * step).take_while(|&speed| speed > cruise);
        let plans = speeds.flat_map(|speed| (0..24).map(move |step| (speed, fx!(30) * step)));
        let affordable =
            plans.filter(|&(speed, wait)| cost(cruise) * wait + cost(speed) * (fx!(739.9) - wait) <= hp);
        let quickest =
            affordable.min_by_key(|&(speed, wait)| wait / cruise + (fx!(739.9) - wait) / speed).unwrap();
        let spurt = planned(hp).spurt;
        assert_eq!((spurt.speed, spurt.code()), (quickest.0, Some(1)));
    }
}

#[test]
fn a_finisher_keeps_her_last_target_and_her_hp() {
    let mut staged = Staged::of(&[Pace; 2]).at(&[("2390", "0"), ("1700", "0")]);
    staged.spots.clear();
    staged.ticks_until(0, |frame| frame.states.contains(States::FINISHED)).unwrap();
    staged.race.racer_mut(0).modifiers.target_speed = fx!(3);
    let [first, second] = [(); 2].map(|()| staged.next(0));
    assert_eq!((first.target, first.hp), (second.target, second.hp));
    assert_near(second.speed - first.speed, "0.0666", "0.0001");
    assert_eq!(second.target[SpeedTerm::Skills], 0);
}

#[test]
fn a_team_rank_adds_to_every_stat_before_mood() {
    let speed = |team_rank| {
        let runner = Runner { team_rank, mood: crate::Mood::Great, ..Runner::new("", Pace, STATS) };
        stats::Build::new(&runner, &course(), Conditions::default(), &field(&[])).base.speed.round()
    };
    assert_eq!(
        [None, Some(5), Some(6), Some(15), Some(20), Some(21)].map(speed),
        [1040, 1092, 1071, 1061, 1050, 1040]
    );
}

#[test]
fn before_july_2026_oi_has_no_threshold_stats() {
    let oi = Course { track_id: 10101, threshold_stats: vec![Stat::Power], ..course() };
    let speed = |era| {
        let field = UmaField { era, ..field(&[Pace]) };
        stats::Build::new(&field.runners[0], &oi, Conditions::default(), &field).adjusted.speed.round()
    };
    assert_eq!([Era::Global, Era::EarlyGlobal].map(speed), [1200, 1000]);
}
