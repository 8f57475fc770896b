//! What the commands that run many races share: their options, their threads and their progress bar.

use std::ops::ControlFlow;

use anyhow::Result;
use furlong_analysis::odds::{Batch, Estimate, MAX_RACES};
pub use furlong_analysis::vocabulary::percent;
use furlong_engine::Seed;
use indicatif::{ProgressBar, ProgressStyle};

#[derive(clap::Args)]
pub struct BatchOptions {
    /// How many races to run [default: 10000 for odds and builds, 1000 for skills and stamina]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_RACES))]
    races: Option<u64>,
    /// A number, 64 hexadecimal digits or any phrase [default: the link's or replay's, or 1]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<Seed>,
    /// The output is the same for any number [default: one for each core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl BatchOptions {
    pub fn batch(&self, usual_races: u64, own_seed: Option<Seed>) -> Batch {
        Batch { seed: self.seed.or(own_seed).unwrap_or(1.into()), races: self.races.unwrap_or(usual_races) }
    }

    /// Runs `work`, which tells its argument how many of the batch's races are done.
    pub fn run<T: Send>(
        &self,
        batch: Batch,
        work: impl FnOnce(&dyn Fn(u64) -> ControlFlow<()>) -> T + Send,
    ) -> Result<T> {
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build()?;
        // It draws only where standard error is a terminal.
        let style = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} races, {eta} left")?;
        let bar = ProgressBar::new(batch.races).with_style(style);
        let result = pool.install(|| {
            work(&|done| {
                bar.set_position(done);
                ControlFlow::Continue(())
            })
        });
        bar.finish_and_clear();
        Ok(result)
    }
}

/// A rate's confidence interval, in percent.
pub fn interval(rate: Estimate) -> String {
    format!("{:.1} to {:.1}", 100.0 * rate.low, 100.0 * rate.high)
}
