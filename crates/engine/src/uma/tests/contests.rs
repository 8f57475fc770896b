use super::*;
use crate::Style::*;

fn duels(frame: &Frame) -> bool {
    frame.states.contains(States::DUEL)
}

/// Runners at like speeds, on the final corner.
fn pack(size: usize) -> Staged {
    let spots = [("1900", "0"), ("1890", "0"), ("1880", "0"), ("1870", "0")];
    let mut staged = Staged::of(&vec![Front; size]).at(&spots[..size]);
    (0..size).for_each(|runner| staged.set_speed(runner, "22"));
    staged
}

#[test]
fn a_duel_takes_32_scans_with_either_runner_on_the_last_straight() {
    let mut staged = pack(2);
    staged.move_to(&[("2000.5", "0"), ("1998", "3")]);
    assert_eq!(staged.ticks_until(1, duels), Some(32));
}

#[test]
fn a_runner_joins_her_partners_group_and_stays_while_any_of_it_is_near() {
    let mut staged = pack(4);
    staged.move_to(&[("2110", "0"), ("2108", "3"), ("2106", "6"), ("2050", "0")]);
    staged.ticks_until(2, duels).unwrap();
    // The first was never her own partner.
    staged.move_to(&[("2110", "0"), ("2120", "3"), ("2106", "6"), ("2050", "0")]);
    assert_eq!([2, 1].map(|runner| duels(&staged.next(runner))), [true, false]);
    // Nothing starts with one who has left a duel.
    staged.move_to(&[("2110", "0"), ("2120", "3"), ("2106", "6"), ("2119", "6")]);
    assert_eq!(staged.ticks_until(3, duels), None);
}

#[test]
fn a_finisher_can_be_a_partner() {
    let mut staged = pack(2);
    staged.run(100);
    staged.move_to(&[("2400.5", "0"), ("2398", "3")]);
    assert_eq!(staged.ticks_until(1, duels), Some(32));
}

#[test]
fn a_spot_struggle_needs_only_a_partner_short_of_the_seventh_section() {
    let struggles = |first, second| {
        let mut staged = Staged::of(&[Front; 2]);
        staged.move_to(&[(first, "0"), (second, "1")]);
        staged.run(1);
        staged.ticks_until(0, |frame| !frame.states.contains(States::SPOT_STRUGGLE))
    };
    // 7.78 s is 117 ticks, of which the first is the one that starts it.
    assert_eq!([struggles("601", "598"), struggles("603", "601")], [Some(116), Some(1)]);
}

fn strong(era: Era, passing: &[(u8, Purpose)]) -> Staged {
    let mut field = UmaField { era, ..field(&[Front, Front]) };
    (field.runners[0].stats.power, field.runners[0].mood) = (1400, crate::Mood::Great);
    Staged::on(&course(), &field, passing)
}

/// For how many ticks she releases power, after 20 s with the other runner at this spot.
fn release(mut staged: Staged, other: &str) -> usize {
    staged.move_to(&[("700", "0"), (other, "0")]);
    staged.run(300);
    staged.move_to(&[("1700", "0"), ("1650", "0")]);
    (0..100).filter(|_| staged.next(0).states.contains(States::POWER_RELEASE)).count()
}

#[test]
fn the_power_gauge_stops_in_a_faster_mode_and_not_behind_a_blocker() {
    let at_ease = release(strong(Era::Global, &[]), "690");
    assert_eq!(release(strong(Era::Global, &[]), "701"), at_ease);
    assert!(at_ease > 30 && release(strong(Era::Global, &[(1, Purpose::PositionKeep)]), "698") < 5);
    assert_eq!(release(strong(Era::EarlyGlobal, &[]), "690"), 0);
}

#[test]
fn released_power_counts_the_halved_points_without_mood_and_multiplies_its_factors() {
    let mut staged = strong(Era::Global, &[]).at(&[("700", "0"), ("690", "0")]);
    staged.run(300);
    let racer = &mut staged.race.racers[0];
    racer.power.spill_in_rush();
    racer.power.spill_in_struggle();
    racer.release_power(&staged.plan, 0);
    // 1300 × 1.04 + 100 is 252 over, and sqrt(252 × 130) / 1000 × 0.8 × 0.98 is:
    assert_near(racer.release_acceleration, "0.14190", "0.00001");
}
