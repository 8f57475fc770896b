//! What the commands that run many races share: their options, their threads and their progress bar.

use std::ops::ControlFlow;

use anyhow::Result;
use furlong_analysis::odds::{Batch, Estimate, MAX_RACES};
pub use furlong_analysis::vocabulary::percent;
use furlong_engine::Seed;
use indicatif::{ProgressBar, ProgressStyle};

use crate::study::Races;

#[derive(clap::Args)]
pub struct BatchOptions {
    /// Run exactly this many races [default: 10000 for odds and builds, up to 1000 for skills and stamina,
    /// and 2000 for the figures of a plan]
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
    pub fn races(&self, usual: Races) -> Races {
        self.races.map_or(usual, Races::Exactly)
    }

    pub fn batch(&self, usual: Races, own_seed: Option<Seed>) -> Batch {
        self.races(usual).batch(self.seed.or(own_seed))
    }

    /// Runs `work`, which tells its argument how many races are done, and of how many.
    pub fn run<T: Send>(
        &self,
        work: impl FnOnce(&dyn Fn(u64, u64) -> ControlFlow<()>) -> T + Send,
    ) -> Result<T> {
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build()?;
        // It draws only where standard error is a terminal.
        let style = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} races, {eta} left")?;
        let bar = ProgressBar::new(0).with_style(style);
        let result = pool.install(|| {
            work(&|done, all| {
                bar.set_length(all.max(done));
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
