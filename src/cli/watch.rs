//! `furlong [FILE]`: opens the app, or prints the result where it cannot.

use std::path::PathBuf;

use anyhow::Result;
use furlong_engine::Seed;
use furlong_formats::Race;

use super::input::InputOptions;
use super::result::RaceResult;
use super::{Context, output};

#[derive(clap::Args)]
pub struct Args {
    /// A race card, replay, capture or link
    file: Option<PathBuf>,
    /// A number, 64 hexadecimal digits or any phrase
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<Seed>,
    #[command(flatten)]
    options: InputOptions,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    #[cfg(feature = "viewer")]
    super::app::quieten_driver();
    let race = args.options.race_or_demo(args.file.as_deref(), args.seed, context)?;
    if let Some(missing) = open_window(&race, context)? {
        RaceResult::of(&race)?.print(context)?;
        output::note(format!("\nFurlong printed the race instead of showing it, because {missing}."));
    }
    Ok(())
}

/// Returns once the window is closed, or at once with what is missing.
#[cfg(feature = "viewer")]
fn open_window(race: &Race, context: &Context) -> Result<Option<String>> {
    use crate::viewer::stage::{Settings, Stage};
    use crate::viewer::{Launch, shell};

    let library = super::app::library(context)?;
    match shell::run_in_window(Launch { stage: Stage::new(race.clone()), library, settings: Settings::Saved })
    {
        Ok(exit) if exit.is_error() => anyhow::bail!("the app did not close normally"),
        Ok(_) => Ok(None),
        Err(missing) => Ok(Some(missing.to_string())),
    }
}

#[cfg(not(feature = "viewer"))]
fn open_window(_: &Race, _: &Context) -> Result<Option<String>> {
    Ok(Some("this build leaves out the `viewer` feature".to_owned()))
}
