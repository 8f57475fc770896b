use std::path::PathBuf;

use anyhow::Result;

use super::Context;
use super::input::{self, InputOptions};
use super::result::RaceResult;

#[derive(clap::Args)]
pub struct Args {
    /// A replay, or a capture from the game
    file: PathBuf,
    #[command(flatten)]
    options: InputOptions,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let race = args.options.recorded(&args.file, input::open(&args.file)?, context)?;
    RaceResult::of(&race)?.print(context)
}
