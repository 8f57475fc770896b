//! Hosting and entering a cup. Each of the host's steps prints the message to post.

mod entry;
mod new;
mod report;

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use furlong_formats::cup::{self, Cup, HostedCup};
use furlong_formats::{OutputKind, replay};

pub(super) use self::report::{standings_table, table};
use super::result::RaceResult;
use super::{Context, output};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    step: Step,
}

#[derive(clap::Subcommand)]
enum Step {
    /// Open a cup for entries, and print the invitation
    New(new::Args),
    /// Print the code with which you enter somebody's cup
    Entry(entry::Args),
    /// Take in entries, and say why any is refused
    Add {
        cup: String,
        /// Codes, files or folders that hold them, or - for standard input
        #[arg(required = true)]
        entries: Vec<PathBuf>,
    },
    /// Take an entry out, before entries close
    Withdraw { cup: String, entrant: String },
    /// Close entries for good, and print the lock
    Close {
        cup: String,
        /// Save the cup's file, in which anyone can read the entries
        #[arg(long, value_name = "OUT")]
        save: Option<PathBuf>,
    },
    /// Draw the next round, and print its line-up
    Run {
        cup: String,
        /// What nobody could know when entries closed, such as dice rolled on stream
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        public: String,
    },
    /// Reveal the round that is off, and print the standings
    Reveal {
        cup: String,
        /// Save the cup's file, which anyone can verify
        #[arg(long, value_name = "OUT")]
        save: Option<PathBuf>,
    },
    /// Print the last message again
    Message { cup: String },
    /// Print a cup's whole table, or list your cups
    Show {
        /// The name of one of yours, or a cup's file
        cup: Option<String>,
        /// Save the standings as CSV
        #[arg(long, value_name = "OUT", requires = "cup")]
        csv: Option<PathBuf>,
        /// Save the cup's file
        #[arg(long, value_name = "OUT", requires = "cup")]
        save: Option<PathBuf>,
    },
    /// Print one race's result, and save its replay
    Replay(ReplayArgs),
}

#[derive(clap::Args)]
struct ReplayArgs {
    /// The name of one of yours, or a cup's file
    cup: String,
    /// From 1 [default: the last, or the entrant's last]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    round: Option<u16>,
    /// From 1
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    race: u16,
    /// The race that this entrant ran in
    #[arg(long, value_name = "NAME", conflicts_with = "race")]
    entrant: Option<String>,
    #[arg(long, value_name = "OUT")]
    save: Option<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let hosted = |name: &str| anyhow::Ok(HostedCup::open(&context.home()?, name)?);
    let step =
        |name: &str, save: Option<&Path>, step: &dyn Fn(&mut HostedCup) -> furlong_formats::Result<()>| {
            let mut hosted = hosted(name)?;
            check_target(hosted.cup(), save, context)?;
            step(&mut hosted)?;
            save.map(|path| hosted.cup().save(path)).transpose()?;
            report::message(&hosted, context)
        };
    match args.step {
        Step::New(args) => report::message(&new::run(args, context)?, context),
        Step::Entry(args) => entry::run(args, context),
        Step::Add { cup, entries } => add(hosted(&cup)?, &entries, context),
        Step::Withdraw { cup, entrant } => {
            let entry = hosted(&cup)?.withdraw(&entrant)?;
            context.report(&entry, || format!("{} is withdrawn.", entry.entrant))
        }
        Step::Close { cup, save } => step(&cup, save.as_deref(), &HostedCup::close),
        Step::Run { cup, public } => step(&cup, None, &|hosted| hosted.start(&public)),
        Step::Reveal { cup, save } => step(&cup, save.as_deref(), &HostedCup::reveal),
        Step::Message { cup } => step(&cup, None, &|_| Ok(())),
        Step::Show { cup: None, .. } => report::list(context),
        Step::Show { cup: Some(name), csv, save } => show(&name, csv.as_deref(), save.as_deref(), context),
        Step::Replay(args) => replay(args, context),
    }
}

/// A cup's file may also replace an earlier copy of itself.
fn check_target(cup: &Cup, save: Option<&Path>, context: &Context) -> Result<()> {
    let save = save.filter(|path| !cup.supersedes(path));
    context.check_outputs(&[], &[(save, OutputKind::Other)])
}

fn open(cup: &str, context: &Context) -> Result<Cup> {
    match HostedCup::open(&context.home()?, cup) {
        _ if Path::new(cup).is_file() => Ok(Cup::open(Path::new(cup))?),
        hosted => Ok(hosted?.cup().clone()),
    }
}

fn add(mut hosted: HostedCup, sources: &[PathBuf], context: &Context) -> Result<()> {
    let book = context.book()?;
    let mut found = Vec::new();
    for source in sources {
        match source.to_str() {
            Some("-") => {
                let input = std::io::Read::take(std::io::stdin(), furlong_formats::limits::FILE_BYTES as u64);
                let text = std::io::read_to_string(input).context("cannot read standard input")?;
                ensure!(cup::holds_codes(&text), "standard input holds no entry code");
                found.extend(cup::read_codes(&text));
            }
            Some(text) if cup::holds_codes(text) && !source.exists() => found.extend(cup::read_codes(text)),
            _ => found.extend(cup::read_entries(source, book)),
        }
    }
    let intake = hosted.admit(found, book)?;
    context.report(&intake, || format!("{} The cup has {}.", intake.words(), hosted.cup().entries.len()))?;
    ensure!(intake.refused.is_empty(), "these were refused:\n{}", intake.refused.join("\n"));
    Ok(())
}

fn show(name: &str, csv: Option<&Path>, save: Option<&Path>, context: &Context) -> Result<()> {
    let cup = open(name, context)?;
    ensure!(csv.is_none() || csv != save, "--csv and --save name one file: choose two names");
    context.check_outputs(&[Path::new(name)], &[(csv, OutputKind::Table)])?;
    check_target(&cup, save, context)?;
    csv.map(|path| cup.standings_csv().save(path)).transpose()?;
    save.map(|path| cup.save(path)).transpose()?;
    report::table(&cup, context)
}

fn replay(args: ReplayArgs, context: &Context) -> Result<()> {
    context.check_outputs(&[Path::new(&args.cup)], &[(args.save.as_deref(), OutputKind::Replay)])?;
    let cup = open(&args.cup, context)?;
    let wanted = args.round.map(|round| usize::from(round) - 1);
    let (index, race) = match &args.entrant {
        None => (wanted.unwrap_or(cup.rounds.len().saturating_sub(1)), usize::from(args.race) - 1),
        Some(name) => {
            let entrant = cup.find(name).with_context(|| format!("{name} is not in this cup"))?;
            let mut hers = cup.races_of(entrant).map(|(round, race, _)| (round, race));
            hers.rfind(|(round, _)| wanted.is_none_or(|wanted| wanted == *round))
                .with_context(|| format!("{name} has no such race"))?
        }
    };
    let Some(round) = cup.rounds.get(index) else { bail!("round {} has not been revealed", index + 1) };
    let run = cup.race(index, round, race)?;
    args.save.map(|path| replay::save(&run, &path)).transpose()?;
    output::note(format!("{}: {}", cup.terms.name, cup.race_name(index, race)));
    RaceResult::of(&run)?.print(context)
}
