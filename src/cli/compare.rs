use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use furlong_analysis::compare::{ENOUGH_STAMINA, Findings};
use furlong_analysis::rows::{FindingRow, Form};
use furlong_engine::{MAX_RUNNERS, Seed};
use furlong_formats::stable::{add_rivals, usable_skills};
use furlong_formats::{Card, Change, Entry, Listing, Opened, OutputKind, Setup, SkillBook, SkillRef};
use serde::Serialize;

use super::batch::{BatchOptions, interval, percent};
use super::input::{self, InputOptions};
use super::{Context, output};
use crate::study::{Study, save_csv};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    question: Question,
}

#[derive(clap::Subcommand)]
enum Question {
    /// Compare two builds of one runner, in lengths gained and in win rate
    Builds {
        #[command(flatten)]
        subject: Subject,
        /// The other build: a runner of the card, who leaves the field, or a file that holds one runner
        /// [default: the other of two runners]
        #[arg(long, value_name = "RUNNER|FILE")]
        against: Option<String>,
        /// A change that makes the other build, such as style=late, stamina=+100 or skill=+200331
        #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
        set: Vec<Change>,
    },
    /// Rank skills that she could add, and a step of each stat, by lengths gained
    Skills {
        #[command(flatten)]
        subject: Subject,
        /// A candidate, by id or name [default: every skill that she could learn and fire in this race]
        #[arg(long = "skill", value_name = "SKILL", num_args = 1..)]
        skills: Vec<SkillRef>,
    },
    /// Find the stamina that she needs for a full spurt, with contests and debuffs counted
    Stamina {
        #[command(flatten)]
        subject: Subject,
        /// The values to try, such as 700,800,900 [default: the whole range]
        #[arg(long, value_name = "VALUES", value_delimiter = ',', num_args = 1..)]
        at: Vec<u16>,
    },
}

#[derive(clap::Args)]
struct Subject {
    /// A race card, a share link or a file holding one, a replay, or a capture
    card: PathBuf,
    /// Her name, or her row on the card from 1 [default: the first]
    #[arg(long, value_name = "NAME|ROW")]
    runner: Option<String>,
    /// Fill the field up to this many with rivals of its own class
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=MAX_RUNNERS as i64))]
    fill: Option<u8>,
    #[command(flatten)]
    batch: BatchOptions,
    /// Save the table as CSV
    #[arg(long, value_name = "OUT")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    options: InputOptions,
}

#[derive(Serialize)]
struct Report {
    races: u64,
    seed: String,
    runner: String,
    base: Form,
    #[serde(skip_serializing_if = "Option::is_none")]
    stamina_needed: Option<u16>,
    changes: Vec<FindingRow>,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    let (Question::Builds { subject, .. }
    | Question::Skills { subject, .. }
    | Question::Stamina { subject, .. }) = &args.question;
    context.check_outputs(&[&subject.card], &[(subject.csv.as_deref(), OutputKind::Table)])?;
    let (setup, own_seed) = subject.options.setup(&subject.card, context)?;
    let book = &context.book()?.with_locked(setup.skills());
    let row = subject.runner.as_deref().map_or(Ok(0), |runner| row_of(&setup.card, runner))?;
    let batch = subject
        .batch
        .batch(if let Question::Builds { .. } = args.question { 10_000 } else { 1000 }, own_seed);
    let field = |card: Card| subject.filled(&setup, card, book, batch.seed);

    let (study, text): (_, fn(&Findings) -> String) = match &args.question {
        Question::Builds { against, set, .. } => {
            (builds(&setup, row, against.as_deref(), set, book, field)?, builds_text)
        }
        Question::Skills { skills, .. } => {
            let base = field(setup.card.clone())?;
            let candidates = if skills.is_empty() {
                usable_skills(&base, row, book)?
            } else {
                listings(skills, &base, book)?
            };
            (Study::ranking(base, row, &candidates, book)?, ranking_text)
        }
        Question::Stamina { at, .. } => {
            (Study::stamina(field(setup.card.clone())?, row, at, book)?, stamina_text)
        }
    };
    let trial = study.trial()?;
    let findings =
        subject.batch.run(batch, |progress| trial.stream(batch, |findings| progress(findings.races)))?;
    let report = Report {
        races: findings.races,
        seed: batch.seed.to_string(),
        runner: findings.base.name.clone(),
        base: Form::of(&findings.base),
        stamina_needed: findings.stamina_needed(ENOUGH_STAMINA),
        changes: findings.rows(),
    };
    if let Some(path) = &subject.csv {
        save_csv(&report.changes, path)?;
    }
    context.report(&report, || {
        let (runner, course, races) = (&report.runner, &setup.locked.course.name, report.races);
        format!("{runner} at {course}: {races} paired races from seed {}\n\n{}", batch.seed, text(&findings))
    })
}

impl Subject {
    /// `card` locked on the course of `setup`, with any rivals that were asked for.
    fn filled(&self, setup: &Arc<Setup>, mut card: Card, book: &SkillBook, seed: Seed) -> Result<Arc<Setup>> {
        if let Some(size) = self.fill {
            add_rivals(&mut card, &setup.track, size.into(), book, seed)?;
        }
        Ok(card.lock_on(setup.track.clone(), book)?.into())
    }
}

fn row_of(card: &Card, runner: &str) -> Result<usize> {
    let (runner, count) = (runner.trim(), card.runners.len());
    let is_named = |&row: &usize| card.runners[row].name.to_lowercase() == runner.to_lowercase();
    match ((0..count).filter(is_named).collect::<Vec<_>>().as_slice(), runner.parse::<usize>()) {
        (&[row], _) => Ok(row),
        (_, Ok(number)) if (1..=count).contains(&number) => Ok(number - 1),
        ([], _) => {
            let names = card.runners.iter().map(|entry| entry.name.as_str()).collect::<Vec<_>>().join(", ");
            bail!("the card has no runner `{runner}`: give a row from 1 to {count}, or one of {names}")
        }
        _ => bail!("several runners are named {runner}: give her row, from 1 to {count}"),
    }
}

fn listings<'a>(skills: &[SkillRef], setup: &Setup, book: &'a SkillBook) -> Result<Vec<&'a Listing>> {
    ensure!(setup.card.rules == furlong_engine::Rules::Uma, "horses have no skills: leave --skill out");
    let listing =
        |skill| book.get(book.definition(skill, setup.card.era)?.id).context("a definition has a listing");
    skills.iter().map(listing).collect()
}

fn builds(
    setup: &Setup,
    row: usize,
    against: Option<&str>,
    changes: &[Change],
    book: &SkillBook,
    field: impl Fn(Card) -> Result<Arc<Setup>>,
) -> Result<Study> {
    let mut card = setup.card.clone();
    let rival_row = match against {
        Some(file) if std::path::Path::new(file).is_file() => None,
        Some(runner) => Some(row_of(&card, runner)?),
        None if !changes.is_empty() => None,
        None if card.runners.len() == 2 => Some(1 - row),
        None => bail!("say what to compare her with: --set KEY=VALUE, or --against RUNNER"),
    };
    ensure!(rival_row != Some(row), "she cannot be compared with herself: use --set KEY=VALUE");
    let (other, row) = match (rival_row, against) {
        (Some(rival), _) => (card.withdraw(rival), row - usize::from(rival < row)),
        (None, Some(file)) => (only_runner(file, book)?, row),
        (None, None) => (card.runners[row].clone(), row),
    };
    let words = changes.iter().map(Change::to_string);
    let label = against.or(rival_row.map(|_| "")).map(|_| other.name.clone()).into_iter().chain(words);
    let label = label.collect::<Vec<_>>().join(" ");
    Study::builds(field(card)?, row, &label, other, changes, book)
}

fn only_runner(file: &str, book: &SkillBook) -> Result<Entry> {
    let mut runners = match input::open(file.as_ref())? {
        Opened::Runners(roster) => roster.runners,
        Opened::Card(opened) => opened.card.runners,
        other => bail!("{file} is {}, and --against takes one runner", other.description()),
    };
    ensure!(runners.len() == 1, "{file} holds {} runners, and --against takes one", runners.len());
    book.name_runners(&mut runners);
    Ok(runners.remove(0))
}

fn builds_text(findings: &Findings) -> String {
    let other = &findings.variants[0];
    let rows = [(&findings.base.name, &findings.base), (&other.label, &other.odds)].map(|(label, odds)| {
        [
            label.clone(),
            percent(odds.wins().share()),
            interval(odds.wins().estimate()),
            percent(odds.top_three.share()),
            format!("{:.3}", odds.time.moments.mean()),
            percent(odds.full_spurt.share()),
            percent(odds.out_of_hp.share()),
        ]
    });
    let titles = ["Build", ">Win", ">95 % interval", ">Top 3", ">Raw s", ">Full spurt", ">Ran out"];
    let (gain, wins) = (other.gain.moments.estimate(), other.wins_gained.estimate());
    format!(
        "{}\n\nThe second build gains {:+.2} ± {:.2} lengths and {:+.1} ± {:.1} points of win rate, and is the faster in {} of races.",
        output::table(&titles, rows),
        gain.value,
        gain.margin(),
        100.0 * wins.value,
        100.0 * wins.margin(),
        percent(other.faster.share()),
    )
}

fn ranking_text(findings: &Findings) -> String {
    let rows = findings.rows().into_iter().map(|row| {
        [
            row.change,
            row.skill.map(|id| id.to_string()).unwrap_or_default(),
            format!("{:+.2}", row.gain),
            format!("{:.2}", row.gain_high - row.gain),
            row.cost.map(|cost| cost.to_string()).unwrap_or_default(),
            row.gain_per_100_points.map(|gain| format!("{gain:+.2}")).unwrap_or_default(),
            row.fire_rate.map(percent).unwrap_or_default(),
            format!("{:+.1}", 100.0 * row.win_rate_gain),
        ]
    });
    output::table(&["Change", ">Id", ">Lengths", ">±", ">Cost", ">Per 100 pt", ">Fires", ">Win points"], rows)
}

fn stamina_text(findings: &Findings) -> String {
    let rows = findings.variants.iter().map(|rung| {
        [
            rung.stamina.unwrap_or_default().to_string(),
            percent(rung.odds.full_spurt.share()),
            interval(rung.odds.full_spurt.estimate()),
            percent(rung.odds.out_of_hp.share()),
            format!("{:+.2}", rung.gain.moments.mean()),
            percent(rung.odds.wins().share()),
        ]
    });
    let table =
        output::table(&[">Stamina", ">Full spurt", ">95 % interval", ">Ran out", ">Lengths", ">Win"], rows);
    let needed = match findings.stamina_needed(ENOUGH_STAMINA) {
        None => "more than any tried".to_owned(),
        least if least == findings.variants[0].stamina => "any of those tried".to_owned(),
        Some(points) => points.to_string(),
    };
    let now = percent(findings.base.full_spurt.share());
    format!(
        "{table}\n\nStamina for a full spurt in {:.0} % of races: {needed}. As she stands, she makes one in {now}.",
        100.0 * ENOUGH_STAMINA
    )
}
