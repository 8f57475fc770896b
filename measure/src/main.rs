//! `cargo measure`: the figures in docs/performance.md and docs/accuracy.md.

mod accuracy;
mod agreement;
mod ratio;
mod speed;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Parser;
use furlong_engine::LockedRace;
use furlong_formats::{Opened, SkillBook, open};

#[derive(Parser)]
enum Command {
    /// Races a second, and instructions a race if valgrind is installed.
    Speed(speed::Options),
    /// Scores the engine on each NAME.card.json and NAME.observed.json in a folder.
    Accuracy { races: PathBuf, game_data_folder: PathBuf },
    /// Rebuilds whole captured races, and counts the frames that the engine predicts.
    Agreement(agreement::Options),
    /// Times two builds of the program on each card, turn about.
    Ratio(ratio::Options),
}

fn skill_book(game_data: Option<&Path>) -> Result<SkillBook> {
    Ok(game_data.into_iter().try_fold(SkillBook::builtin(), SkillBook::with_game_data)?)
}

fn lock(card: &Path, book: &SkillBook) -> Result<LockedRace> {
    let Opened::Card(opened) = open(card)? else { bail!("{} is not a race card", card.display()) };
    Ok(opened.card.lock(book)?.locked)
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (total, count) =
        values.into_iter().fold((0.0, 0.0), |(total, count), value| (total + value, count + 1.0));
    total / count
}

/// The mean and the standard deviation.
fn spread(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let centre = mean(values.clone());
    (centre, mean(values.map(|value| (value - centre).powi(2))).sqrt())
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Speed(options) => speed::run(&options),
        Command::Accuracy { races, game_data_folder } => accuracy::run(&races, &game_data_folder),
        Command::Agreement(options) => agreement::run(&options),
        Command::Ratio(options) => ratio::run(&options),
    }
}
