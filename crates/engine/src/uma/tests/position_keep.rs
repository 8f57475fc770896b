use super::*;
use crate::Style::*;
use crate::{KeepMode::*, SpeedTerm};

const ALERT: [(u8, Purpose); 3] =
    [(1, Purpose::PositionKeep), (2, Purpose::PositionKeep), (3, Purpose::PositionKeep)];
/// She rushes in the second section, and keeps position as far back as a rush lets her.
const RASH: [(u8, Purpose); 1] = [(1, Purpose::Start)];

fn in_era(era: Era, styles: &[Style]) -> Staged {
    Staged::on(&course(), &UmaField { era, ..field(styles) }, &ALERT)
}

fn rushing(styles: &[Style], spots: &[(&str, &str)]) -> Staged {
    let mut staged = Staged::on(&course(), &field(styles), &RASH);
    staged.move_to(spots);
    assert!(staged.next(0).states.contains(States::RUSHED));
    staged
}

#[test]
fn before_july_2026_there_is_no_pace_up_ex_and_a_lone_front_runner_is_content_with_less() {
    let behind = [("500", "0"), ("510", "0")];
    let clear = [("508", "0"), ("500", "0")];
    let mode = |era, spots| in_era(era, &[Front, Pace]).at(spots).next(0).keep_mode;
    assert_eq!([mode(Era::Global, &behind), mode(Era::EarlyGlobal, &behind)], [PaceUpEx, SpeedUp]);
    assert_eq!([mode(Era::Global, &clear), mode(Era::EarlyGlobal, &clear)], [SpeedUp, Normal]);
}

#[test]
fn before_july_2026_pacing_down_mid_race_is_as_hard_as_early_on_and_slows_at_the_phases_rate() {
    for (era, share, slowing) in [(Era::Global, "-0.055", "0.5"), (Era::EarlyGlobal, "-0.085", "0.8")] {
        let mut staged = in_era(era, &[Front, End]).at(&[("505", "0"), ("500", "0")]);
        assert_eq!(staged.next(1).keep_mode, PaceDown);
        assert_near(staged.race.racers[1].keep.extra_share, share, "0");
        assert_near(staged.race.racers[1].deceleration(era), slowing, "0");
    }
}

#[test]
fn before_july_2026_the_best_of_the_forward_style_is_always_the_pacemaker_and_may_go_on_pacing_down() {
    let mut staged = in_era(Era::EarlyGlobal, &[Pace, Pace]).at(&[("502", "0"), ("500", "4")]);
    staged.move_to(&[("501", "0"), ("500", "4")]);
    assert_eq!(staged.next(1).keep_mode, PaceDown);
    staged.move_to(&[("502", "0"), ("503", "4")]);
    staged.run(2);
    assert_eq!((staged.race.pacemaker.runner, staged.next(1).keep_mode), (1, PaceDown));
}

#[test]
fn the_end_of_a_rush_clears_her_mode_and_she_checks_at_once() {
    let mut staged = rushing(&[Pace, Front], &[("150", "0"), ("149", "4")]);
    assert_eq!(staged.next(0).keep_mode, SpeedUp);
    assert_eq!(staged.ticks_until(0, |frame| !frame.states.contains(States::RUSHED)), Some(180));
    assert_eq!([staged.race.racers[0].keep.mode, staged.next(0).keep_mode], [Normal, PaceDown]);
}

#[test]
fn a_rushed_runner_speeds_up_only_if_the_runner_behind_her_is_near() {
    let mode = |last| {
        let mut staged =
            rushing(&[Pace, Front, Front, End], &[("150", "0"), ("170", "0"), ("180", "0"), (last, "4")]);
        staged.next(0).keep_mode
    };
    assert_eq!([mode("148"), mode("140")], [SpeedUp, Normal]);
}

#[test]
fn one_who_rushes_still_counts_by_her_real_style() {
    let mut staged = rushing(&[Pace, Front], &[("160", "0"), ("150", "4")]);
    staged.race.racer_mut(1).end_rush();
    assert_eq!(staged.next(1).keep_mode, PaceUpEx);
}

#[test]
fn overtaking_ends_only_10_m_clear_of_the_whole_field() {
    let mut staged =
        in_era(Era::EarlyGlobal, &[Front, Front, Pace]).at(&[("500", "0"), ("505", "0"), ("490", "0")]);
    assert_eq!(staged.next(0).keep_mode, Overtake);
    for (third, mode) in [("515", Overtake), ("506", Normal)] {
        staged.move_to(&[("520", "0"), ("505", "0"), (third, "4")]);
        staged.run(1);
        assert_eq!(staged.next(0).keep_mode, mode);
    }
}

#[test]
fn only_a_net_gain_from_skills_bars_pacing_down() {
    let mode = |net: Fixed| {
        let mut staged = Staged::of(&[Front, End]).at(&[("505", "0"), ("500", "0")]);
        staged.race.racers[1].modifiers.target_speed = net;
        staged.next(1).keep_mode
    };
    assert_eq!([fx!(0.01), fx!(0), fx!(-0.1)].map(mode), [Normal, PaceDown, PaceDown]);
}

#[test]
fn the_band_does_not_shrink_under_1000_m() {
    let mut staged = Staged::on(&Course { distance_m: 600, ..course() }, &field(&[Front, End]), &[]);
    assert_eq!(staged.next(1).keep_band.unwrap(), [7.5, 8.0].map(crate::units::Reading::from_num));
}

#[test]
fn picks_led_by_others_add_up_and_the_forward_style_takes_the_role_back_by_passing() {
    let mut staged = Staged::of(&[Front, Pace]);
    let mut pacemaker = |front, pace| {
        staged.move_to(&[(front, "0"), (pace, "4")]);
        staged.run(2);
        staged.race.pacemaker.runner
    };
    let picks =
        [pacemaker("110", "115"), pacemaker("215", "210"), pacemaker("310", "315"), pacemaker("325", "320")];
    assert_eq!(picks, [0, 0, 1, 0]);
}

#[test]
fn the_chance_of_a_rush_is_rounded_up_to_a_percent() {
    // 11.59 % at 800 wit.
    assert_near(Staged::of(&[Pace]).race.racers[0].rush_chance(), "0.12", "0.000001");
}

#[test]
fn a_mode_scales_only_the_base_target() {
    let mut staged = in_era(Era::Global, &[Front, Pace]).at(&[("530", "0"), ("500", "0")]);
    let frame = staged.next(1);
    let base = frame.target.total() - frame.target[SpeedTerm::PositionKeep];
    assert_near(frame.target[SpeedTerm::PositionKeep] * 25 - base, "0", "0.001");
}
