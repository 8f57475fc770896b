//! One build's races a second against another's, taken turn about so that both meet the same machine.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};

/// Start-up is left out by timing two batches, of these lengths.
const BATCHES: [u32; 2] = [100, 2100];
const TURNS: usize = 7;

#[derive(clap::Args)]
pub struct Options {
    /// The `furlong` program to compare with.
    old: PathBuf,
    /// The `furlong` program to measure.
    new: PathBuf,
    #[arg(required = true)]
    cards: Vec<PathBuf>,
    #[arg(long)]
    game_data: Option<PathBuf>,
}

fn seconds(program: &Path, card: &Path, races: u32, options: &Options) -> Result<f64> {
    let mut odds = Command::new(program);
    odds.arg("odds").arg(card).args(["--threads", "1", "--seed", "1", "--races", &races.to_string()]);
    odds.args(options.game_data.iter().flat_map(|path| ["--game-data".as_ref(), path.as_os_str()]));
    let (start, output) = (Instant::now(), odds.output()?);
    ensure!(output.status.success(), "{}: {}", program.display(), String::from_utf8_lossy(&output.stderr));
    Ok(start.elapsed().as_secs_f64())
}

pub fn run(options: &Options) -> Result<()> {
    println!("{:<28} {:>12} {:>12} {:>7}", "one core", "old races/s", "new races/s", "ratio");
    for card in &options.cards {
        let mut quickest = [[f64::MAX; 2]; 2];
        for _ in 0..TURNS {
            for (program, times) in [&options.old, &options.new].into_iter().zip(&mut quickest) {
                for (races, time) in BATCHES.into_iter().zip(times) {
                    *time = time.min(seconds(program, card, races, options)?);
                }
            }
        }
        let [old, new] = quickest.map(|[few, many]| f64::from(BATCHES[1] - BATCHES[0]) / (many - few));
        let name = card.file_name().unwrap_or_default().to_string_lossy();
        println!("{name:<28} {old:>12.0} {new:>12.0} {:>7.2}", new / old);
    }
    Ok(())
}
