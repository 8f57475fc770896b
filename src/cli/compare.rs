use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use furlong_analysis::compare::{ENOUGH_STAMINA, Findings, Goal, LEADERS};
use furlong_analysis::rows::{FindingRow, Form};
use furlong_analysis::vocabulary::{FIRST_THREE, WINS, full_spurt, out_of_hp};
use furlong_engine::Rules;
use furlong_formats::{Change, Entry, Listing, Opened, OutputKind, Setup, SkillBook, SkillRef};
use serde::Serialize;

use super::batch::{BatchOptions, interval, percent};
use super::input::{self, InputOptions};
use super::rivals::{self, RivalOptions, row_of};
use super::{Context, output};
use crate::study::{Meeting, Opposition, Races, Study, save_csv};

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
        /// Rank by lengths for each skill point
        #[arg(long)]
        per_point: bool,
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
    #[command(flatten)]
    rivals: RivalOptions,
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
    /// Counting each variant of a race as one.
    races_run: u64,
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
    let inputs = subject.rivals.inputs([subject.card.as_path()]);
    context.check_outputs(&inputs, &[(subject.csv.as_deref(), OutputKind::Table)])?;
    let (setup, own_seed) = subject.options.setup(&subject.card, context)?;
    let book = &context.book()?.with_locked(setup.skills());
    let row = row_of(&setup.card.runners, subject.runner.as_deref())?;
    let opposition = subject.rivals.opposition(|| Ok(book))?;
    let (meeting, study) = args.question.study(setup.clone(), row, &opposition, book)?;
    rivals::tell(&meeting.notes);

    let usual =
        if let Question::Builds { .. } = args.question { Races::USUAL } else { Races::USUAL_FOR_MANY };
    let trial = study.trial_in(&meeting, subject.batch.races(usual))?;
    let batch = subject.batch.batch(usual, own_seed);
    let findings = subject.batch.run(|progress| {
        trial.stream(batch, |findings| progress(findings.races_run(), findings.races_planned(batch)))
    })?;
    let report = Report {
        races: findings.races,
        races_run: findings.races_run(),
        seed: batch.seed.to_string(),
        runner: findings.base.name.clone(),
        base: Form::of(&findings.base),
        stamina_needed: findings.stamina_needed(ENOUGH_STAMINA),
        changes: if let Goal::BestPerPoint(_) = study.goal {
            findings.rows_per_point()
        } else {
            findings.rows()
        },
    };

    if let Some(path) = &subject.csv {
        save_csv(&report.changes, path)?;
    }
    context.report(&report, || {
        let runner = &report.runner;
        let course = &setup.locked.course.name;
        let races = report.races;
        let text = match args.question {
            Question::Builds { .. } => builds_text(&findings, setup.card.rules),
            Question::Skills { .. } => ranking_text(&report.changes),
            Question::Stamina { .. } => stamina_text(&findings, setup.card.rules),
        };
        format!("{runner} at {course}: {races} paired races from seed {}\n\n{text}", batch.seed)
    })
}

impl Question {
    fn study(
        &self,
        setup: Arc<Setup>,
        row: usize,
        opposition: &Opposition,
        book: &SkillBook,
    ) -> Result<(Meeting, Study)> {
        if let Self::Builds { against, set, .. } = self {
            return builds(setup, row, (against.as_deref(), set), opposition, book);
        }
        let meeting = Meeting::about(setup, row, opposition, book)?;
        let base = meeting.setup.clone();
        let row = meeting.row;
        let study = match self {
            Self::Skills { skills, per_point, .. } => {
                let candidates = if skills.is_empty() {
                    meeting.usable_skills(book)?
                } else {
                    listings(skills, &base, book)?
                };
                let study = Study::ranking(base, row, &candidates, book)?;
                ensure!(
                    !per_point || study.has_prices(),
                    "these have no prices: use the game's whole master.mdb or GameTora's skills.json, or leave out --per-point"
                );
                if *per_point { study.aiming_at(Goal::BestPerPoint(LEADERS)) } else { study }
            }
            Self::Stamina { at, .. } => Study::stamina(base, row, at, book)?,
            Self::Builds { .. } => unreachable!("builds were dealt with above"),
        };
        Ok((meeting, study))
    }
}

fn listings<'a>(skills: &[SkillRef], setup: &Setup, book: &'a SkillBook) -> Result<Vec<&'a Listing>> {
    ensure!(setup.card.rules == Rules::Uma, "horses have no skills: leave --skill out");
    let listing =
        |skill| book.get(book.definition(skill, setup.card.era)?.id).context("a definition has a listing");
    skills.iter().map(listing).collect()
}

fn builds(
    setup: Arc<Setup>,
    row: usize,
    (against, changes): (Option<&str>, &[Change]),
    opposition: &Opposition,
    book: &SkillBook,
) -> Result<(Meeting, Study)> {
    let runners = &setup.card.runners;
    let rival_row = match against {
        Some(file) if Path::new(file).is_file() => None,
        Some(runner) => Some(row_of(runners, Some(runner))?),
        None if !changes.is_empty() => None,
        None if runners.len() == 2 => Some(1 - row),
        None => bail!("say what to compare her with: --set KEY=VALUE, or --against RUNNER"),
    };
    ensure!(rival_row != Some(row), "she cannot be compared with herself: use --set KEY=VALUE");
    let own_field = || Meeting::about(setup.clone(), row, opposition, book);
    let (meeting, other) = match (rival_row, against) {
        (Some(rival), _) => Meeting::of_builds(&setup, (row, rival), opposition, book)?,
        (None, Some(file)) => (own_field()?, only_runner(file, book)?),
        (None, None) => (own_field()?, runners[row].clone()),
    };
    let words = changes.iter().map(Change::to_string);
    let label = against.or(rival_row.map(|_| "")).map(|_| other.name.clone()).into_iter().chain(words);
    let label = label.collect::<Vec<_>>().join(" ");
    let study = Study::builds(meeting.setup.clone(), meeting.row, &label, other, changes, book)?;
    Ok((meeting, study))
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

fn builds_text(findings: &Findings, rules: Rules) -> String {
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
    let titles = [WINS, "95 % interval", FIRST_THREE, "Raw s", full_spurt(rules), out_of_hp(rules)];
    let [wins, range, three, time, spurt, spent] = titles.map(|title| format!(">{title}"));
    let titles = ["Build", &wins, &range, &three, &time, &spurt, &spent];
    let gain = other.lengths();
    let wins = other.win_rate_gain();
    let [least, greatest] = other.gain.extremes();
    format!(
        "{}\n\nThe second build gains {:+.2} ± {:.2} lengths and {:+.1} ± {:.1} points of win rate, and is the faster in {} of races.\n\
         Race by race its gain is {least:+.2} at least, {:+.2} at the median and {greatest:+.2} at most.",
        output::table(&titles, rows),
        gain.value,
        gain.margin(),
        100.0 * wins.value,
        100.0 * wins.margin(),
        percent(other.faster.share()),
        other.gain.quantile(0.5),
    )
}

fn ranking_text(rows: &[FindingRow]) -> String {
    let rows = rows.iter().map(|row| {
        [
            row.change.clone(),
            row.skill.map(|id| id.to_string()).unwrap_or_default(),
            format!("{:+.2}", row.gain),
            format!("{:.2}", row.gain_high - row.gain),
            row.cost.map(|cost| cost.to_string()).unwrap_or_default(),
            row.gain_per_100_points.map(|gain| format!("{gain:+.2}")).unwrap_or_default(),
            row.fire_rate.map(percent).unwrap_or_default(),
            format!("{:+.1}", 100.0 * row.win_rate_gain),
            row.races.to_string(),
        ]
    });
    output::table(
        &["Change", ">Id", ">Lengths", ">±", ">Cost", ">Per 100 pt", ">Fires", ">Win points", ">Races"],
        rows,
    )
}

fn stamina_text(findings: &Findings, rules: Rules) -> String {
    let rows = findings.variants.iter().map(|rung| {
        [
            rung.stamina.unwrap_or_default().to_string(),
            percent(rung.odds.full_spurt.share()),
            interval(rung.rate(rung.odds.full_spurt)),
            percent(rung.odds.out_of_hp.share()),
            format!("{:+.2}", rung.gain.moments.mean()),
            percent(rung.odds.wins().share()),
            rung.races().to_string(),
        ]
    });
    let [spurt, spent, wins] = [full_spurt(rules), out_of_hp(rules), WINS].map(|title| format!(">{title}"));
    let table =
        output::table(&[">Stamina", &spurt, ">95 % interval", &spent, ">Lengths", &wins, ">Races"], rows);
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
