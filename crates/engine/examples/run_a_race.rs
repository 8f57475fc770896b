//! Builds a race in code, runs it and prints the finish: `cargo run -p furlong-engine --example run_a_race`.

use furlong_engine::{
    Conditions, Course, Field, LockedRace, Prepared, RaceError, Runner, Stats, Style, UmaField,
};

fn main() -> Result<(), RaceError> {
    let stats = Stats { speed: 1100, stamina: 700, power: 900, guts: 500, wit: 700 };
    let runners = [("Early Bird", Style::Front), ("Shadow", Style::Pace), ("Last Word", Style::End)];
    let runners = runners.map(|(name, style)| Runner::new(name, style, stats)).into();
    let race = Prepared::new(&LockedRace {
        course: Course { distance_m: 1600, lane_max: 13_500, ..Course::default() },
        conditions: Conditions::default(),
        field: Field::Uma(UmaField { runners, ..UmaField::default() }),
    })?;

    let outcome = race.run(&1.into());
    let entries = race.locked().entries();
    for runner in outcome.finishing_order().into_iter().map(|index| &outcome.runners[index]) {
        println!("{} {:<10} {:.2} s", runner.place, entries[runner.entry].0, runner.time);
    }
    Ok(())
}
