use std::path::{Path, PathBuf};

use anyhow::Result;
use furlong_analysis::margins::clock;
use furlong_formats::capture::{CaptureFolder, Record};

use super::input::{self, InputOptions};
use super::result::RaceResult;
use super::{Context, output};

/// How many runners the table of a folder lists. JSON has them all.
const RUNNERS_LISTED: usize = 30;

#[derive(clap::Args)]
pub struct Args {
    /// A replay, a capture from the game, or a folder of captures
    file: PathBuf,
    #[command(flatten)]
    options: InputOptions,
}

pub fn run(args: Args, context: &Context) -> Result<()> {
    if args.file.is_dir() {
        return show_folder(&args.file, context);
    }
    let race = args.options.recorded(&args.file, input::open(&args.file)?, context)?;
    RaceResult::of(&race)?.print(context)
}

fn show_folder(path: &Path, context: &Context) -> Result<()> {
    let CaptureFolder { races, by_runner, by_style, unread } = CaptureFolder::read(path, context.book()?)?;
    let unread: Vec<String> = unread.iter().map(ToString::to_string).collect();
    unread.iter().for_each(|problem| output::note(format!("Not listed: {problem}")));
    anyhow::ensure!(
        !races.is_empty(),
        "{} holds no captures: they are .json files saved from the game",
        path.display()
    );
    let json =
        serde_json::json!({ "races": races, "by_runner": by_runner, "by_style": by_style, "unread": unread });
    context.report(&json, || {
        let rows = races.iter().map(|race| {
            let file = race.file.strip_prefix(path).unwrap_or(&race.file).display().to_string();
            let winner = &race.finishers[0];
            [
                file,
                race.race.to_string(),
                race.course_label(),
                race.conditions.ground.to_string(),
                winner.name.clone(),
                winner.style.to_string(),
                clock(race.shown_time, 1),
            ]
        });
        let listed = &by_runner[..by_runner.len().min(RUNNERS_LISTED)];
        format!(
            "{}\n\n{}\n\n{}\n\n{} races. These are {} of their {} runners, most starts first.",
            output::table(&["File", ">Race", "Course", "Ground", "Winner", "Style", ">Time"], rows),
            records("Style", &by_style),
            records("Runner", listed),
            races.len(),
            listed.len(),
            by_runner.len(),
        )
    })
}

fn records(title: &str, records: &[Record]) -> String {
    let row = |record: &Record| {
        let counts = [record.starts, record.wins, record.top_three].map(|count| count.to_string());
        let name =
            record.stats_label().map_or(record.name.clone(), |stats| format!("{} ({stats})", record.name));
        [name]
            .into_iter()
            .chain(counts)
            .chain([format!("{:.1} %", 100.0 * record.win_rate), format!("{:.2}", record.mean_place)])
    };
    output::table(
        &[title, ">Starts", ">Wins", ">Top three", ">Win rate", ">Mean place"],
        records.iter().map(row),
    )
}
