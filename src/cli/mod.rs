//! The command line. Each command is one file with its `Args` and a `run`.

#[cfg(feature = "viewer")]
mod app;
mod batch;
#[cfg(feature = "viewer")]
mod benchmark;
#[cfg(feature = "viewer")]
mod capture;
mod compare;
mod completions;
mod courses;
mod cup;
mod explain;
mod import;
mod input;
mod odds;
mod output;
mod plan;
mod result;
mod rivals;
mod run;
mod seal;
mod share;
mod show;
mod skills;
mod verify;
mod watch;
mod what_if;

use std::cell::{OnceCell, RefCell};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use furlong_engine::Era;
use furlong_formats::{Courses, Error, Home, OutputKind, Replace, SkillBook};

/// Watch, run and study races. With no command, opens the app on FILE or on the demo race.
#[derive(Parser)]
#[command(name = "furlong", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    watch: watch::Args,
    #[command(flatten)]
    context: Context,
}

#[derive(Subcommand)]
enum Command {
    /// Run one race and print the result
    Run(run::Args),
    /// Print the result of a replay or a capture from the game, or list a folder of captures
    Show(show::Args),
    /// Save a picture or a video of a race, with no window
    #[cfg(feature = "viewer")]
    Capture(Box<capture::Args>),
    /// Measure how fast this machine draws and exports a race
    #[cfg(feature = "viewer")]
    Benchmark(benchmark::Args),
    /// Run a race many times, for win rates, times and how often each skill fires
    Odds(odds::Args),
    /// Find what a change to one runner is worth, over many races with the same luck
    Compare(compare::Args),
    /// Say why a runner lost: a race from the game with every hidden number, or any other
    Explain(explain::Args),
    /// Plan a cup: the best three of a roster, or the best skills to buy
    Plan(plan::Args),
    /// Run a replay again with one runner changed and everyone's luck as it was
    WhatIf(what_if::Args),
    /// Check a replay, a lock or a cup against itself, and against whatever its host published
    Verify(verify::Args),
    /// Host a sealed race, which anyone can check afterwards
    Seal(seal::Args),
    /// Host or enter a cup: sealed heats, a league or a time trial
    Cup(cup::Args),
    /// Print a short code that holds a card and a seed
    Share(share::Args),
    /// Take in runners, courses, skills or game data, or turn a link or capture into a race card
    Import(import::Args),
    /// List or search the skills at hand, and say which cannot run
    Skills(skills::Args),
    /// List the courses, or describe or export one
    Courses(courses::Args),
    /// Print the script that completes furlong's commands in a shell
    Completions(completions::Args),
}

/// The options of every command, and what they lead to.
#[derive(clap::Args)]
#[command(next_help_heading = "Everywhere")]
struct Context {
    /// Print JSON in place of tables
    #[arg(long, global = true)]
    json: bool,
    /// Take skills from this master.mdb, or from GameTora's skills.json
    #[arg(long, global = true, value_name = "PATH")]
    game_data: Option<PathBuf>,
    /// Let an output replace any file but a seal's secret
    #[arg(long, global = true)]
    force: bool,
    #[arg(skip)]
    book: OnceCell<SkillBook>,
    #[arg(skip)]
    cautions: RefCell<Vec<String>>,
}

impl Context {
    /// The user's folder, which `FURLONG_HOME` moves.
    fn home(&self) -> Result<Home> {
        Ok(Home::locate()?)
    }

    /// The skills at hand, read when first wanted.
    fn book(&self) -> Result<&SkillBook> {
        if let Some(book) = self.book.get() {
            return Ok(book);
        }
        let home = self.home()?;
        let book = SkillBook::load(&home, self.game_data.as_deref())?;
        book.unread().chain(&Courses::load(Some(&home), Era::Global).unread).for_each(output::passed_over);
        Ok(self.book.get_or_init(|| book))
    }

    /// Refuses outputs that would destroy a file. Every command that writes calls this before its work.
    fn check_outputs(&self, inputs: &[&Path], outputs: &[(Option<&Path>, OutputKind)]) -> Result<()> {
        let wanted: Vec<_> = outputs.iter().filter_map(|&(path, kind)| Some((path?, kind))).collect();
        let replace = if self.force { Replace::Anything } else { Replace::OwnKind };
        Ok(furlong_formats::check_outputs(inputs, &wanted, replace)?)
    }

    /// Says at once how the work differs from what was asked for. JSON repeats it under `cautions`.
    fn caution(&self, text: String) {
        output::note(&text);
        self.cautions.borrow_mut().push(text);
    }

    /// Prints `value` under `--json`, or else the text.
    fn report(&self, value: &impl serde::Serialize, text: impl FnOnce() -> String) -> Result<()> {
        let cautions = self.cautions.borrow();
        output::print(match (self.json, cautions.is_empty()) {
            (false, _) => text(),
            (true, true) => serde_json::to_string_pretty(value)?,
            (true, false) => {
                let mut value = serde_json::to_value(value)?;
                if let Some(object) = value.as_object_mut() {
                    object.insert("cautions".into(), cautions.as_slice().into());
                }
                serde_json::to_string_pretty(&value)?
            }
        })
    }
}

/// Runs the command. Errors go to standard error with exit 1, or 2 for usage.
pub fn main() -> ExitCode {
    let Cli { command, watch, context } = Cli::parse();
    let done = match command {
        None => watch::run(watch, &context),
        Some(Command::Run(args)) => run::run(args, &context),
        Some(Command::Show(args)) => show::run(args, &context),
        #[cfg(feature = "viewer")]
        Some(Command::Capture(args)) => capture::run(*args, &context),
        #[cfg(feature = "viewer")]
        Some(Command::Benchmark(args)) => benchmark::run(args, &context),
        Some(Command::Odds(args)) => odds::run(args, &context),
        Some(Command::Compare(args)) => compare::run(args, &context),
        Some(Command::Explain(args)) => explain::run(args, &context),
        Some(Command::Plan(args)) => plan::run(args, &context),
        Some(Command::WhatIf(args)) => what_if::run(args, &context),
        Some(Command::Verify(args)) => verify::run(args, &context),
        Some(Command::Seal(args)) => seal::run(args, &context),
        Some(Command::Cup(args)) => cup::run(args, &context),
        Some(Command::Share(args)) => share::run(args, &context),
        Some(Command::Import(args)) => import::run(args, &context),
        Some(Command::Skills(args)) => skills::run(args, &context),
        Some(Command::Courses(args)) => courses::run(args, &context),
        Some(Command::Completions(args)) => completions::run(args),
    };
    let Err(error) = done else { return ExitCode::SUCCESS };
    let way_out = match error.downcast_ref::<Error>().map(Error::cause) {
        Some(Error::MissingSkills(_)) => {
            "\nGive game data with --game-data PATH, or leave these skills out with --without-missing-skills."
        }
        Some(Error::CourseNeeded(_)) => "\nName the course with --course; `furlong courses` lists them.",
        Some(Error::WouldReplace { .. }) if !context.force => ", or add --force to replace it",
        _ => "",
    };
    // With standard error closed, the exit status is all that can be said.
    _ = writeln!(std::io::stderr(), "error: {error:#}{way_out}");
    ExitCode::FAILURE
}
