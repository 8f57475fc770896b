//! How near our means come to single real races, and how near they could.
//!
//! One race is one draw of luck, so even the game's own engine would miss it. That floor is
//! measured by scoring our means against our own single races in place of the real ones.

use std::path::Path;

use anyhow::Result;
use furlong_engine::{Prepared, Seed};
use furlong_formats::read_text;
use serde::Deserialize;

use crate::{lock, mean, skill_book, spread};

const RACES: u64 = 400;
const MEASURES: [&str; 5] = ["time error (s)", "time bias (s)", "HP error", "order", "z rms"];

#[derive(Deserialize)]
struct Observed {
    game_data: String,
    /// In gate order.
    runners: Vec<Finish>,
}

#[derive(Clone, Copy, Deserialize)]
struct Finish {
    time: f64,
    end_hp: f64,
}

struct Forecast {
    time: f64,
    time_deviation: f64,
    end_hp: f64,
}

fn rank_correlation(forecast: &[Forecast], seen: &[Finish]) -> f64 {
    let shift = |(ours, theirs): (&Forecast, &Finish)| {
        let our_rank = forecast.iter().filter(|other| other.time < ours.time).count();
        (our_rank.abs_diff(seen.iter().filter(|other| other.time < theirs.time).count()) as f64).powi(2)
    };
    1.0 - 6.0 * mean(forecast.iter().zip(seen).map(shift)) / ((seen.len() as f64).powi(2) - 1.0)
}

/// The [`MEASURES`], over one result for each race.
fn score(forecasts: &[Vec<Forecast>], results: &[&[Finish]]) -> [f64; 5] {
    let runners = || forecasts.iter().flatten().zip(results.iter().copied().flatten());
    let errors = || runners().map(|(ours, seen)| ours.time - seen.time);
    [
        mean(errors().map(f64::abs)),
        mean(errors()),
        mean(runners().map(|(ours, seen)| (ours.end_hp - seen.end_hp).abs())),
        mean(forecasts.iter().zip(results).map(|(forecast, seen)| rank_correlation(forecast, seen))),
        mean(runners().map(|(ours, seen)| ((ours.time - seen.time) / ours.time_deviation).powi(2))).sqrt(),
    ]
}

pub fn run(folder: &Path, game_data_folder: &Path) -> Result<()> {
    let (mut real, mut forecasts, mut ours) = (Vec::new(), Vec::new(), Vec::new());
    for file in folder.read_dir()? {
        let name = file?.file_name();
        let Some(name) = name.to_str().and_then(|name| name.strip_suffix(".card.json")) else { continue };
        let observed: Observed =
            serde_json::from_str(&read_text(&folder.join(format!("{name}.observed.json")))?)?;
        let book = skill_book(Some(&game_data_folder.join(&observed.game_data)))?;
        let race = Prepared::new(&lock(&folder.join(format!("{name}.card.json")), &book)?)?;
        let finishes = |index| -> Vec<_> {
            let runners = race.run(&Seed::from(1).nth(index)).runners;
            runners
                .iter()
                .map(|runner| Finish { time: runner.time.to_num(), end_hp: runner.end_hp.to_num() })
                .collect()
        };
        let runs: Vec<_> = (0..RACES).map(finishes).collect();
        let forecast = |runner: usize| {
            let (time, time_deviation) = spread(runs.iter().map(|run| run[runner].time));
            Forecast { time, time_deviation, end_hp: mean(runs.iter().map(|run| run[runner].end_hp)) }
        };
        forecasts.push((0..observed.runners.len()).map(forecast).collect());
        real.push(observed.runners);
        ours.push(runs);
    }

    let against_real = score(&forecasts, &real.iter().map(Vec::as_slice).collect::<Vec<_>>());
    let against_own =
        |index: usize| score(&forecasts, &ours.iter().map(|runs| runs[index].as_slice()).collect::<Vec<_>>());
    let floors: Vec<_> = (0..RACES as usize).map(against_own).collect();
    println!("{:<16} {:>8} {:>8} {:>8}", "measure", "real", "floor", "its sd");
    for (index, name) in MEASURES.iter().enumerate() {
        let (floor, deviation) = spread(floors.iter().map(|scores| scores[index]));
        println!("{name:<16} {:>8.3} {floor:>8.3} {deviation:>8.3}", against_real[index]);
    }
    Ok(())
}
