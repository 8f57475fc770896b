use std::path::PathBuf;

use anyhow::Result;
use furlong_engine::Seed;
use furlong_formats::{random_seed, share};

use super::Context;
use super::input::InputOptions;

#[derive(clap::Args)]
pub struct Args {
    /// A race card, a link, a replay, or a capture
    card: PathBuf,
    /// A number, 64 hexadecimal digits or any phrase [default: the link's or replay's, or a new one]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<Seed>,
    #[command(flatten)]
    options: InputOptions,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let (setup, own_seed) = args.options.setup(&args.card, context)?;
    let seed = args.seed.or(own_seed).unwrap_or_else(random_seed);
    let code = share::encode(&setup, seed);
    context.report(&serde_json::json!({ "code": code, "seed": seed.to_string() }), || code.clone())
}
