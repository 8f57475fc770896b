use std::path::PathBuf;

use anyhow::Result;
use furlong_engine::Seed;
use furlong_formats::{Card, Race, random_seed};

use super::Context;
use super::input::InputOptions;
use super::result::RaceResult;

#[derive(clap::Args)]
pub struct Args {
    /// A race card, replay, capture or link
    file: Option<PathBuf>,
    /// A number, 64 hexadecimal digits or any phrase
    #[arg(long, value_name = "S")]
    seed: Option<Seed>,
    #[command(flatten)]
    options: InputOptions,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let race = match &args.file {
        Some(file) => args.options.race(file, args.seed, context)?,
        None => Race::run(Card::demo().lock(context.book()?)?, args.seed.unwrap_or_else(random_seed))?,
    };
    RaceResult::of(&race)?.print(context)
}
