use std::path::PathBuf;

use anyhow::Result;
use furlong_engine::Seed;
use furlong_formats::OutputKind;

use super::Context;
use super::input::{self, InputOptions};
use super::result::RaceResult;

#[derive(clap::Args)]
pub struct Args {
    /// A race card, a share link or a file holding one, a replay, or a capture
    card: PathBuf,
    /// A number, 64 hexadecimal digits or any phrase [default: the link's or replay's, or a new one]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<Seed>,
    /// Save the whole race as a replay
    #[arg(long, value_name = "OUT")]
    save: Option<PathBuf>,
    /// Save the result as CSV
    #[arg(long, value_name = "OUT")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    options: InputOptions,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let outputs = [(args.save.as_deref(), OutputKind::Replay), (args.csv.as_deref(), OutputKind::Table)];
    context.check_outputs(&[&args.card], &outputs)?;
    let race = args.options.run(&args.card, input::open(&args.card)?, args.seed, context)?;
    let result = RaceResult::of(&race)?;
    if let Some(path) = &args.save {
        furlong_formats::replay::save(&race, path)?;
    }
    if let Some(path) = &args.csv {
        result.csv().save(path)?;
    }
    result.print(context)
}
