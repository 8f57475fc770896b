//! Prints the odds of a match over a straight 1200 m.

use furlong_analysis::odds::{Batch, Odds};
use furlong_engine::{Course, Field, LockedRace, Prepared, RaceError, Runner, Stats, Style, UmaField};

fn main() -> Result<(), RaceError> {
    let runners = [("Dasher", Style::Front, 1000), ("Stalker", Style::Pace, 1050)]
        .map(|(name, style, points)| Runner::new(name, style, Stats::from_fn(|_| points)));
    let race = Prepared::new(&LockedRace {
        course: Course { distance_m: 1200, lane_max: 12_000, ..Course::default() },
        conditions: Default::default(),
        field: Field::Uma(UmaField { runners: runners.into(), ..UmaField::default() }),
    })?;
    for runner in Odds::of(&race, Batch { seed: 1.into(), races: 2000 }).runners {
        let wins = runner.wins().estimate();
        println!("{} wins {:.1} % ± {:.1}", runner.name, 100.0 * wins.value, 100.0 * wins.margin());
    }
    Ok(())
}
