//! `furlong plan`: which three to enter, which skills to buy, and the rivals to judge them against.

mod skills;
mod team;

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;
use furlong_analysis::plan::{Effort, USUAL_RACES};
use furlong_analysis::search::Progress;
use furlong_engine::Seed;
use furlong_formats::OutputKind;

use super::batch::BatchOptions;
use super::{Context, rivals};
use crate::study::Races;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    question: Question,
}

#[derive(clap::Subcommand)]
enum Question {
    /// Find the three runners of a roster who win most as a team
    Team(team::Args),
    /// Find the best skills to buy with her points
    Skills(skills::Args),
    /// Gather rivals into one file for a club to share. It holds no player's name
    Rivals {
        /// Captures, folders of them, rosters, or other files of rivals
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        /// The file to write, as JSON
        #[arg(long, value_name = "OUT")]
        out: PathBuf,
    },
}

#[derive(clap::Args)]
struct SearchOptions {
    /// How long to search, as a percentage of the usual
    #[arg(long, value_name = "PERCENT", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    effort: u32,
    #[command(flatten)]
    batch: BatchOptions,
}

impl SearchOptions {
    fn effort(&self, own_seed: Option<Seed>) -> Effort {
        Effort { fresh: self.batch.batch(Races::Exactly(USUAL_RACES), own_seed), percent: self.effort }
    }

    /// Runs a search to its end under a progress bar, and returns its answer and how many races it took.
    fn run<T: Send>(
        &self,
        search: impl FnOnce(&mut dyn FnMut(&Progress<T>) -> ControlFlow<()>) -> Progress<T> + Send,
    ) -> Result<(T, u64)> {
        let done =
            self.batch.run(|bar| search(&mut |progress| bar(progress.races_run, progress.races_planned)))?;
        Ok((done.answer.expect("a search that ran to its end has an answer"), done.races_run))
    }
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let (paths, out) = match args.question {
        Question::Team(args) => return team::run(args, context),
        Question::Skills(args) => return skills::run(args, context),
        Question::Rivals { paths, out } => (paths, out),
    };
    let inputs: Vec<_> = paths.iter().map(PathBuf::as_path).collect();
    context.check_outputs(&inputs, &[(Some(&out), OutputKind::Other)])?;
    let mut pool = rivals::read(&paths, context.book()?)?;
    let dropped = pool.trim();
    pool.save(&out)?;
    let (teams, singles) = (pool.teams.len(), pool.singles.len());
    context.report(&serde_json::json!({ "teams": teams, "singles": singles, "left_out": dropped }), || {
        let rest =
            if dropped > 0 { format!(" The first {dropped} runners did not fit.") } else { String::new() };
        format!("Saved {teams} teams and {singles} other runners as {}.{rest}", out.display())
    })
}
