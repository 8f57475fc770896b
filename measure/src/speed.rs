//! The engine's speed on each card, and on variations of the first that it was not tuned to.

use std::hint::black_box;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use furlong_analysis::odds::{Batch, Odds};
use furlong_engine::*;

use crate::{lock, skill_book};

const SAMPLE: Duration = Duration::from_millis(400);
const SAMPLES: usize = 5;
/// Instructions are the difference between batches of these lengths.
const COUNTED_BATCHES: [u64; 2] = [20, 70];

#[derive(clap::Args)]
pub struct Options {
    #[arg(default_values = ["assets/races/demo.ron", "assets/races/demo-18.ron"])]
    cards: Vec<PathBuf>,
    #[arg(long)]
    game_data: Option<PathBuf>,
    /// Runs this many races of the first card and prints nothing: what valgrind is given to count.
    #[arg(long, hide = true)]
    only_run: Option<u64>,
}

fn odds(race: &Prepared, races: u64, threads: usize) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    black_box(pool.install(|| Odds::of(race, Batch { seed: 1.into(), races })));
    Ok(())
}

/// Seconds a call, in the quickest of several samples.
fn time(mut work: impl FnMut(u64)) -> f64 {
    let mut sample = |_| {
        let (start, mut calls) = (Instant::now(), 0);
        while start.elapsed() < SAMPLE {
            work(calls);
            calls += 1;
        }
        start.elapsed().as_secs_f64() / calls as f64
    };
    (0..SAMPLES).map(&mut sample).fold(f64::MAX, f64::min)
}

/// Millions of instructions a race, or `None` without valgrind.
fn instructions(card: &PathBuf, options: &Options) -> Option<f64> {
    let scratch = tempfile::tempdir().ok()?;
    let count = |races: u64| {
        let mut valgrind = Command::new("valgrind");
        valgrind.args([
            "--tool=callgrind",
            &format!("--callgrind-out-file={}", scratch.path().join("out").display()),
        ]);
        valgrind
            .arg(std::env::current_exe().ok()?)
            .args(["speed", "--only-run", &races.to_string()])
            .arg(card);
        valgrind.args(options.game_data.iter().flat_map(|path| ["--game-data".as_ref(), path.as_os_str()]));
        let log = String::from_utf8(valgrind.output().ok()?.stderr).ok()?;
        log.split_once("Collected :")?.1.split_whitespace().next()?.parse::<f64>().ok()
    };
    let [few, many] = COUNTED_BATCHES;
    Some((count(many)? - count(few)?) / (many - few) as f64 / 1e6)
}

fn report(name: &str, locked: &LockedRace, instructions: Option<f64>) -> Result<()> {
    let race = Prepared::new(locked)?;
    let runner_ticks = race.record(&0.into()).frames.len() as f64;
    let seconds = time(|seed| drop(black_box(race.run(&seed.into()))));
    let recorded = time(|seed| drop(black_box(race.record(&seed.into()))));
    println!(
        "{name:<28} {:>8.0} {:>14.1} {:>12.2} {:>15}",
        1.0 / seconds,
        seconds * 1e9 / runner_ticks,
        recorded * 1e3,
        instructions.map_or(String::new(), |millions| format!("{millions:.2}")),
    );
    Ok(())
}

fn variations(race: &LockedRace) -> Result<Vec<(&'static str, LockedRace)>> {
    let on = |course| -> Result<_> {
        Ok(LockedRace { course: furlong_track::builtin(course)?.course, ..race.clone() })
    };
    let with_field = |field| LockedRace { field, ..race.clone() };
    let mut all = vec![
        ("  over 1200 m", on("10501")?),
        ("  on dirt, 1600 m", on("10611")?),
        ("  over 3600 m", on("10507")?),
    ];
    if let Field::Uma(field) = &race.field {
        all.push((
            "  in the japan era",
            with_field(Field::Uma(UmaField { era: Era::Japan, ..field.clone() })),
        ));
        let mut laden = field.clone();
        for (row, runner) in laden.runners.iter_mut().enumerate() {
            let spare = field.skills.iter().cycle().skip(row * 7).take(field.skills.len());
            let spare: Vec<_> =
                spare.filter(|skill| runner.skills.iter().all(|owned| owned.id != skill.id)).collect();
            runner.skills.extend(spare.iter().map(|skill| OwnedSkill { id: skill.id, level: 1 }));
            runner.skills.truncate(30);
        }
        all.push(("  with 30 skills a runner", with_field(Field::Uma(laden))));

        let tactics = [Tactic::Front, Tactic::Stalker, Tactic::Closer].into_iter().cycle();
        let horses = field
            .runners
            .iter()
            .zip(tactics)
            .zip(75..)
            .map(|((runner, tactic), rating)| Horse::new(&runner.name, rating, tactic));
        all.push((
            "  as horses",
            with_field(Field::Classic(ClassicField { horses: horses.collect(), ..ClassicField::default() })),
        ));
    }
    Ok(all)
}

pub fn run(options: &Options) -> Result<()> {
    let book = skill_book(options.game_data.as_deref())?;
    let first = Prepared::new(&lock(options.cards.first().context("give a race card")?, &book)?)?;
    if let Some(races) = options.only_run {
        return odds(&first, races, 1);
    }

    println!(
        "{:<28} {:>8} {:>14} {:>12} {:>15}",
        "one core", "races/s", "ns/runner-tick", "recorded ms", "M instructions"
    );
    for card in &options.cards {
        let race = lock(card, &book)?;
        report(&card.file_name().unwrap_or_default().to_string_lossy(), &race, instructions(card, options))?;
        for (name, variation) in variations(&race)? {
            report(name, &variation, None)?;
        }
    }
    let [one, two] = [1, 2].map(|threads| time(|_| odds(&first, 2000, threads).expect("threads start")));
    println!("two threads run {:.2} times as many races as one", one / two);
    Ok(())
}
