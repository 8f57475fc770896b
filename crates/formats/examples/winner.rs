//! Names the winner of whatever race a file holds.
//!
//! `cargo run -p furlong-formats --example winner -- assets/races/demo.ron [master.mdb]`

use std::path::PathBuf;

use furlong_formats::{Error, Home, Opened, Race, SkillBook, open};

fn main() -> Result<(), Error> {
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let file = paths.next().ok_or_else(|| Error::invalid("name a card, link, replay or capture"))?;
    let book = SkillBook::load(&Home::locate()?, paths.next().as_deref())?;
    let race = match open(&file)? {
        Opened::Card(opened) => Race::run(opened.card.lock(&book)?, opened.seed.unwrap_or(1.into()))?,
        Opened::Replay(race) => *race,
        Opened::Captures(captures) => captures[0].race(captures[0].track(&book)?, &book)?,
        other => return Err(Error::Invalid(format!("this is {}", other.description()))),
    };
    if let Some(outcome) = &race.timeline.outcome {
        let winner = outcome.finishing_order()[0];
        println!("{} wins in {:.2} s", race.timeline.starters[winner].name, outcome.runners[winner].time);
    }
    Ok(())
}
