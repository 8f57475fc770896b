//! What the pack and the battle each do, measured by switching them off.

use super::*;
use crate::{Horse, Tactic};

/// The median time between first and second.
fn median_margin(closeness: Closeness) -> Seconds {
    let tactics = [Tactic::Front, Tactic::Stalker, Tactic::Closer];
    let horses = (0..8).map(|row| Horse::new("", 85 - row, tactics[usize::from(row) % 3])).collect();
    let course = Course { distance_m: 1600, lane_max: 15_000, ..Course::default() };
    let mut plan =
        ClassicPlan::new(&course, Conditions::default(), &ClassicField { horses, ..ClassicField::default() })
            .unwrap();
    plan.closeness = closeness;
    let stalls: Vec<_> = (0..8).map(|entry| Stall { entry, gate: entry as u8 + 1 }).collect();
    let margin = |seed: u64| {
        let mut race = ClassicRace::new(&plan, &seed.into(), &stalls);
        while race.tick(&plan) {}
        let mut times: Vec<_> = race.results().iter().map(|result| result.time).collect();
        times.sort();
        times[1] - times[0]
    };
    let mut margins: Vec<_> = (0..1000).map(margin).collect();
    margins.sort();
    margins[margins.len() / 2]
}

#[test]
fn the_pack_and_the_battle_each_narrow_the_median_margin() {
    let both = median_margin(Closeness::STANDARD);
    let no_pack = median_margin(Closeness { pack_pull: Fixed::ZERO, ..Closeness::STANDARD });
    let no_battle = median_margin(Closeness { battle: [Fixed::ZERO; 3], ..Closeness::STANDARD });
    println!("median margin: {both:.3} s; with no pack {no_pack:.3} s; with no battle {no_battle:.3} s");
    assert!(both < no_pack * fx!(0.9));
    assert!(both < no_battle * fx!(0.9));
}
