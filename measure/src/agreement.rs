//! How near the engine comes to each frame of whole recorded races, from the frame before.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use furlong_engine::{Agreement, Matches};
use furlong_formats::{Opened, open};

use crate::skill_book;

#[derive(clap::Args)]
pub struct Options {
    /// Each is a capture, then `=`, then the game data of its date.
    #[arg(required = true, value_name = "CAPTURE=GAME_DATA")]
    captures: Vec<String>,
}

fn print_row(name: &str, races: &[Agreement], seconds: f64) {
    let all: Matches = races.iter().map(Agreement::matches).sum();
    let shares = [all.speed, all.hp, all.lane, all.distance]
        .map(|count| format!("{:>8.2}", all.share(count).to_num::<f64>() * 100.0));
    let total = |count: fn(&Agreement) -> usize| races.iter().map(count).sum::<usize>();
    println!(
        "{name:<34} {:>7} {} {:>6} {:>6} {:>6} {seconds:>8.2}",
        all.frames,
        shares.join(" "),
        total(|race| race.skills_fired as usize),
        total(|race| race.skills_missed.len()),
        total(|race| race.skills_extra.len()),
    );
}

pub fn run(options: &Options) -> Result<()> {
    println!(
        "{:<34} {:>7} {:>8} {:>8} {:>8} {:>8} {:>6} {:>6} {:>6} {:>8}",
        "race", "frames", "speed %", "HP %", "lane %", "dist. %", "fired", "missed", "extra", "seconds"
    );
    let (mut races, mut slowest) = (Vec::new(), 0.0);
    for pair in &options.captures {
        let (file, game_data) = pair.split_once('=').context("write each as CAPTURE=GAME_DATA")?;
        let book = skill_book(Some(&PathBuf::from(game_data)))?;
        let Opened::Captures(captures) = open(file.as_ref())? else { bail!("{file} is not a capture") };
        for capture in captures {
            let start = Instant::now();
            let race = capture.rebuilt(&book)?.timeline;
            let seconds = start.elapsed().as_secs_f64();
            let name = format!("{}, {} runners", race.course.name, race.starters.len());
            races.extend(race.agreement);
            print_row(&name, &races[races.len() - 1..], seconds);
            slowest = f64::max(slowest, seconds);
        }
    }
    print_row("all, and the slowest", &races, slowest);
    Ok(())
}
