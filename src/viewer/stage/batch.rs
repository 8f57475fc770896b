//! Many races on other threads, with their totals so far.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::{Job, Jobs};

/// Drawing competes with racing, so the screen hears of progress no more often than this.
const REPORT_EVERY: Duration = Duration::from_millis(125);

/// Dropping it cancels the work.
pub struct BatchJob<T> {
    /// It sends the totals, and the time taken.
    job: Job<(T, Duration)>,
    pub totals: Option<T>,
    pub took: Duration,
    /// As of the last [`Self::refresh`]. Once it is false, the totals are final.
    pub is_running: bool,
}

impl Jobs {
    /// Runs `work` on a thread pool. It shows its argument the totals as they grow, and returns the last.
    pub fn batch<T: Clone + Send + 'static>(
        &self,
        work: impl FnOnce(&mut dyn FnMut(&T) -> ControlFlow<()>) -> T + Send + 'static,
    ) -> BatchJob<T> {
        let job = self.stream(|reporter| {
            let started = Instant::now();
            let mut next_report = Duration::ZERO;
            let mut report = |totals: &T| {
                if started.elapsed() >= next_report {
                    reporter.send((totals.clone(), started.elapsed()));
                    next_report = started.elapsed() + REPORT_EVERY;
                }
                if reporter.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let totals = pool().install(|| work(&mut report));
            reporter.send((totals, started.elapsed()));
        });
        BatchJob { job, totals: None, took: Duration::ZERO, is_running: true }
    }
}

/// Each batch has its own, so that its first figures never queue behind another's races. Where there are
/// cores to spare, one is left to the picture.
fn pool() -> rayon::ThreadPool {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(if cores > 2 { cores - 1 } else { cores });
    pool.build().expect("the system gives threads")
}

impl<T> BatchJob<T> {
    /// Takes in the newest totals. Call it once a frame.
    pub fn refresh(&mut self) {
        self.is_running = self.job.is_running();
        if let Some((totals, took)) = self.job.latest() {
            self.totals = Some(totals);
            self.took = took;
        }
    }

    /// The totals so far are kept.
    pub fn stop(&self) {
        self.job.cancel();
    }
}
