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
    window::with_errors_shown(|| show(args, context))
}

/// Gives what was missing for a window, if anything.
fn show(args: Args, context: &Context) -> Result<Option<String>> {
    let race = || args.options.race_or_demo(args.file.as_deref(), args.seed, context);
    if let Some((missing, shown)) = window::open(&args, race, context)? {
        RaceResult::of(&shown.map_or_else(race, Ok)?)?.print(context)?;
        output::note(format!("\nFurlong printed the race instead of showing it, because {missing}."));
        return Ok(Some(missing));
    }
    Ok(None)
}

/// What is missing for a window, and the race that was to be shown in it, if that has been run.
type NoWindow = (String, Option<Race>);

#[cfg(feature = "viewer")]
mod window {
    use std::io::IsTerminal;
    use std::path::Path;

    use furlong_formats::{Courses, Error, Opened, SkillBook};

    use super::*;
    use crate::cli::{app, input};

    use crate::viewer::stage::{Launch, Open, Opening, Settings, Stage};
    use crate::viewer::{FLOORS, shell};

    /// Where nothing that is printed can be seen, an error or a panic is shown in a dialog.
    pub fn with_errors_shown(run: impl FnOnce() -> Result<Option<String>>) -> Result<()> {
        if !shell::console::leave_own() {
            return run().map(drop);
        }
        std::panic::set_hook(Box::new(|panic| {
            shell::console::alert(format!("Furlong has a fault: it {panic}"))
        }));
        let missing = run().inspect_err(|error| shell::console::alert(error))?;
        missing.iter().for_each(shell::console::alert);
        Ok(())
    }

    /// Returns once the window is closed, or at once with what is missing.
    pub fn open(args: &Args, race: impl Fn() -> Result<Race>, context: &Context) -> Result<Option<NoWindow>> {
        app::quieten_driver();
        // A slip in one of the user's files must not keep the app, where they can mend it, shut.
        let courses = Courses::load(Some(&context.home()?), Default::default());
        let problems = context
            .book()?
            .unread()
            .chain(&courses.unread)
            .map(|problem| format!("Passed over: {problem}"))
            .collect();
        let mut opening = Opening {
            problems,
            is_fresh_start: args.file.is_none(),
            race_file: args.file.clone(),
            ..Opening::default()
        };
        let library = app::library(context)?;
        let is_plain = args.seed.is_none() && args.options == InputOptions::default();
        opening.request =
            args.file.as_deref().filter(|_| is_plain).and_then(|file| for_the_app(file, &library.skills));
        let own = opening.request.is_none().then(race).transpose()?;
        let first = own.clone().map_or_else(|| args.options.race_or_demo(None, None, context), Ok)?;
        // A pipe cannot be read again to tell, so it opens whole, as a replay or a capture does.
        let is_card = |file: &Path| {
            (file.is_file() || !file.exists()) && matches!(input::open(file), Ok(Opened::Card(_)))
        };
        let is_new = own.is_none() || args.file.as_deref().is_none_or(is_card);
        let stage = if is_new { Stage::live(first)? } else { Stage::new(first) };
        match shell::run_in_window(Launch {
            floors: FLOORS,
            stage,
            library,
            settings: Settings::Saved,
            opening,
        }) {
            Ok(failure) => {
                let Some(message) = failure.message() else { return Ok(None) };
                // Started from a desktop's menu, the app has a standard error that nobody reads.
                if !cfg!(windows) && !std::io::stderr().is_terminal() {
                    shell::console::alert(message);
                }
                anyhow::bail!("{message}")
            }
            Err(missing) => Ok(Some((missing.to_string(), own))),
        }
    }

    /// The request for a file that raises a question or holds no single race, which the app deals with.
    fn for_the_app(file: &Path, book: &SkillBook) -> Option<Open> {
        // A pipe can be read only once.
        let is_pipe = file.exists() && !file.is_file();
        let is_ready = match file.is_dir() {
            true => false,
            false if is_pipe => true,
            false => match input::open(file).ok()? {
                Opened::Replay(_) => true,
                Opened::Captures(captures) => matches!(&captures[..], [only] if only.track(book).is_ok()),
                Opened::Card(opened) => match opened.card.lock(book) {
                    Ok(setup) => setup.cautions(book).is_empty() && !setup.card.source.is_pair,
                    Err(error) => !matches!(error.cause(), Error::MissingSkills(_)),
                },
                _ => false,
            },
        };
        (!is_ready).then(|| {
            if file.exists() {
                Open::Paths(vec![file.into()])
            } else {
                Open::Text(file.display().to_string())
            }
        })
    }
}

#[cfg(not(feature = "viewer"))]
mod window {
    use super::*;

    pub fn with_errors_shown(run: impl FnOnce() -> Result<Option<String>>) -> Result<()> {
        run().map(drop)
    }

    pub fn open(_: &Args, _: impl Fn() -> Result<Race>, _: &Context) -> Result<Option<NoWindow>> {
        Ok(Some(("this build leaves out the `viewer` feature".to_owned(), None)))
    }
}
