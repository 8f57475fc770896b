use std::path::PathBuf;

use anyhow::Result;
use furlong_analysis::odds::Odds;
use furlong_analysis::rows::{RunnerRow, SkillRow, TimeRow};
use furlong_engine::{Prepared, Rules};
use furlong_formats::OutputKind;
use serde::Serialize;

use super::batch::{BatchOptions, interval, percent};
use super::input::InputOptions;
use super::{Context, output};
use crate::study::save_csv;

const USUAL_RACES: u64 = 10_000;
const HISTOGRAM_BARS: usize = 14;
const HISTOGRAM_WIDTH: u64 = 40;

#[derive(clap::Args)]
pub struct Args {
    /// A race card, a share link or a file holding one, a replay, or a capture
    card: PathBuf,
    #[command(flatten)]
    batch: BatchOptions,
    /// Which table to print and to save. JSON has all three
    #[arg(long, value_enum, default_value_t = Table::Runners)]
    table: Table,
    /// Save the table as CSV
    #[arg(long, value_name = "OUT")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    options: InputOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Table {
    /// Win and place rates, times, spurts and HP
    Runners,
    /// How often each skill fires
    Skills,
    /// Each runner's finish times, with a seed for each bar
    Times,
}

#[derive(Serialize)]
struct Report {
    races: u64,
    seed: String,
    course: String,
    runners: Vec<RunnerRow>,
    skills: Vec<SkillRow>,
    times: Vec<TimeRow>,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    context.check_outputs(&[&args.card], &[(args.csv.as_deref(), OutputKind::Table)])?;
    let (setup, own_seed) = args.options.setup(&args.card, context)?;
    let (race, batch) = (Prepared::new(&setup.locked)?, args.batch.batch(USUAL_RACES, own_seed));
    let odds = args.batch.run(batch, |progress| Odds::stream(&race, batch, |odds| progress(odds.races)))?;
    let report = Report {
        races: odds.races,
        seed: batch.seed.to_string(),
        course: setup.locked.course.id.clone(),
        runners: odds.runner_rows(),
        skills: odds.skill_rows(),
        times: odds.time_rows(),
    };
    match (&args.csv, args.table) {
        (None, _) => {}
        (Some(path), Table::Runners) => save_csv(&report.runners, path)?,
        (Some(path), Table::Skills) => save_csv(&report.skills, path)?,
        (Some(path), Table::Times) => save_csv(&report.times, path)?,
    }
    context.report(&report, || {
        let table = match args.table {
            Table::Runners => runners(&odds, setup.locked.rules()),
            Table::Skills => skills(&report.skills),
            Table::Times => times(&odds),
        };
        format!("{}: {} races from seed {}\n\n{table}", setup.locked.course.name, odds.races, batch.seed)
    })
}

fn runners(odds: &Odds, rules: Rules) -> String {
    let stamina_titles = match rules {
        Rules::Uma => [">HP left", ">Full spurt", ">Out of HP"],
        Rules::Classic => [">Energy left", ">Full run", ">Spent"],
    };
    let titles =
        [">Gate", "Runner", ">Win", ">95 % interval", ">Top 3", ">95 % interval", ">Place", ">Raw s", ">SD"];
    let rows = odds.runners.iter().map(|runner| {
        [
            runner.gate.map_or("drawn".to_owned(), |gate| gate.to_string()),
            runner.name.clone(),
            percent(runner.wins().share()),
            interval(runner.wins().estimate()),
            percent(runner.top_three.share()),
            interval(runner.top_three.estimate()),
            format!("{:.2}", runner.place.mean()),
            format!("{:.3}", runner.time.moments.mean()),
            format!("{:.3}", runner.time.moments.deviation()),
            format!("{:.0}", runner.end_hp.mean()),
            percent(runner.full_spurt.share()),
            percent(runner.out_of_hp.share()),
        ]
    });
    output::table(&[&titles[..], &stamina_titles].concat(), rows)
}

fn skills(rows: &[SkillRow]) -> String {
    let rows = rows
        .iter()
        .map(|row| [row.runner.clone(), row.skill.to_string(), row.name.clone(), percent(row.fire_rate)]);
    output::table(&["Runner", ">Id", "Skill", ">Fires"], rows)
}

fn times(odds: &Odds) -> String {
    let rows = odds.runners.iter().flat_map(|runner| {
        let bars = runner.time.bars(HISTOGRAM_BARS);
        let tallest = bars.iter().map(|bar| bar.count).max().unwrap_or(1);
        bars.into_iter().enumerate().map(move |(index, bar)| {
            [
                if index == 0 { runner.name.clone() } else { String::new() },
                format!("{:.2} to {:.2}", bar.from, bar.to),
                bar.count.to_string(),
                "#".repeat((bar.count * HISTOGRAM_WIDTH).div_ceil(tallest) as usize),
            ]
        })
    });
    output::table(&["Runner", ">Raw s", ">Races", ""], rows)
}
