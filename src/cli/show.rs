use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use furlong_analysis::margins::clock;
use furlong_analysis::vocabulary::{FIRST_THREE, WINS, percent};
use furlong_formats::capture::{ListedRace, Record, Records, Visit};
use furlong_formats::verify::Verifiable;
use furlong_formats::{Hosted, Opened};
use serde::Serialize;

use super::input::{self, InputOptions};
use super::result::RaceResult;
use super::{Context, output};

/// How many runners the table of a folder lists. JSON has them all.
const RUNNERS_LISTED: usize = 30;

#[derive(clap::Args)]
pub struct Args {
    /// A replay, a capture from the game, a folder of captures, a lock or a cup
    file: PathBuf,
    #[command(flatten)]
    options: InputOptions,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    if args.file.is_dir() {
        return show_folder(&args.file, context);
    }
    match input::open(&args.file)? {
        Opened::Hosted(Hosted::Lock(lock)) => {
            super::verify::show(&Verifiable::Lock(lock), &args.file, context)
        }
        Opened::Hosted(Hosted::Cup(cup)) => super::cup::table(&cup, context),
        opened => RaceResult::of(&args.options.recorded(&args.file, opened, context)?)?.print(context),
    }
}

/// Prints each race as it is read, so that a folder of any size takes the same memory.
fn show_folder(path: &Path, context: &Context) -> Result<()> {
    let mut records = Records::default();
    let mut unread = Vec::new();
    let mut races = 0;
    let mut repeats = 0;
    let mut printed = Ok(());
    ListedRace::visit(path, context.book()?, |visit| {
        match visit {
            Visit::Race(race) => {
                printed = print_race(&race, races, path, context);
                records.add(&race);
                races += 1;
            }
            Visit::Repeat => repeats += 1,
            Visit::Unread(problem) => {
                output::note(format!("Not listed: {problem}"));
                unread.push(problem.to_string());
            }
        }
        if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    printed?;
    ensure!(
        races > 0,
        "{} holds no captures: they are .json or .msgpack files saved from the game",
        path.display()
    );
    let (by_runner, by_style) = (records.by_runner(), records.by_style());
    if context.json {
        let rest = serde_json::to_string_pretty(&Summary { by_runner, by_style, repeats, unread })?;
        return output::print(format!("  ],{}", rest.trim_start_matches('{')));
    }
    let listed = &by_runner[..by_runner.len().min(RUNNERS_LISTED)];
    let copies = if repeats == 0 { String::new() } else { format!(", not counting {repeats} saved again") };
    output::print(format!(
        "\n{}\n\n{}\n\n{races} races{copies}. These are {} of their {} runners, most starts first.",
        table("Style", &by_style),
        table("Runner", listed),
        listed.len(),
        by_runner.len(),
    ))
}

/// What follows `races` in the JSON of a folder.
#[derive(Serialize)]
struct Summary {
    by_runner: Vec<Record>,
    by_style: Vec<Record>,
    repeats: usize,
    unread: Vec<String>,
}

/// Prints the race at this index, and before the first, what opens the list.
fn print_race(race: &ListedRace, index: usize, folder: &Path, context: &Context) -> Result<()> {
    if context.json {
        let before = if index == 0 { "{\n  \"races\": [\n    " } else { "  , " };
        return output::print(format!("{before}{}", serde_json::to_string(race)?));
    }
    let row = |[course, ground, style, time, winner, number, file]: [&str; 7]| {
        format!(" {course:30} {ground:7} {style:8} {time:>6}  {winner:24} {number:>4}  {file}")
    };
    if index == 0 {
        let titles = row(["Course", "Ground", "Style", "Time", "Winner", "Race", "File"]);
        output::print(format!("{titles}\n{}", "-".repeat(titles.len() + 1)))?;
    }
    let winner = &race.finishers[0];
    output::print(row([
        &race.course_label(),
        race.conditions.ground.into(),
        winner.style.into(),
        &clock(race.shown_time, 1),
        &winner.name,
        &race.race.to_string(),
        &race.file.strip_prefix(folder).unwrap_or(&race.file).to_string_lossy(),
    ]))
}

fn table(title: &str, records: &[Record]) -> String {
    let row = |record: &Record| {
        let counts = [record.starts, record.wins, record.top_three].map(|count| count.to_string());
        let name =
            record.stats_label().map_or(record.name.clone(), |stats| format!("{} ({stats})", record.name));
        [name]
            .into_iter()
            .chain(counts)
            .chain([percent(record.win_rate), format!("{:.2}", record.mean_place)])
    };
    output::table(
        &[title, ">Starts", &format!(">{WINS}"), &format!(">{FIRST_THREE}"), ">Win rate", ">Mean place"],
        records.iter().map(row),
    )
}
