use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use furlong_formats::cup::{CupEntry, MAX_TEAM};
use furlong_formats::stable::Stable;
use furlong_formats::{Entry, Opened};

use crate::cli::input::{self, InputOptions};
use crate::cli::{Context, output};

#[derive(clap::Args)]
pub struct Args {
    /// A race card, a link, a runner or a roster [default: your stable]
    file: Option<PathBuf>,
    /// The name under which you enter
    #[arg(long)]
    name: String,
    /// A runner's name, or her row from 1. Repeat it for a team [default: all, if three at most]
    #[arg(long = "runner", value_name = "R")]
    runners: Vec<String>,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let mut book = context.book()?.clone();
    let mut all: Vec<Entry> = match &args.file {
        None => Stable::load(&context.home()?)?.runners().cloned().collect(),
        Some(path) => match input::open(path)? {
            Opened::Runners(roster) => {
                roster.left_out.iter().for_each(output::note);
                roster.runners
            }
            other => {
                let card = InputOptions::default().card(path, other, context)?.card;
                book = card.book(&book);
                card.runners
            }
        },
    };
    book.name_runners(&mut all);
    let pick = |wanted: &String| {
        let named: Vec<_> =
            all.iter().filter(|runner| runner.name.to_lowercase() == wanted.trim().to_lowercase()).collect();
        ensure!(named.len() <= 1, "{} runners are called {wanted}: give her row", named.len());
        let by_row = || all.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
        let missing =
            || format!("there is no runner {wanted}: give a name, or a row from 1 to {}", all.len());
        named.first().copied().or_else(by_row).cloned().with_context(missing)
    };
    let runners = match args.runners.is_empty() {
        true => all.clone(),
        false => args.runners.iter().map(pick).collect::<Result<_>>()?,
    };
    ensure!(
        !args.runners.is_empty() || (1..=MAX_TEAM).contains(&all.len()),
        "there are {} runners to choose from: give a file, and name yours with --runner",
        all.len()
    );
    let entry = CupEntry::new(&args.name, &runners, &book)?;
    let code = entry.code()?;
    output::note(format!(
        "{} enters {}. Post this, and keep it to check the cup with:",
        entry.entrant,
        entry.runner_names()
    ));
    context.report(
        &serde_json::json!({ "entrant": entry.entrant, "runners": entry.runners, "code": code }),
        || code.clone(),
    )
}
