//! A batch of races on other threads, with its totals so far.

use std::ops::ControlFlow;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::viewer::stage::{Job, Jobs};

/// Drawing competes with racing, so the screen hears of progress no more often than this.
const REPORT_EVERY: Duration = Duration::from_millis(125);

/// Where there are cores to spare, one is left to the picture.
static POOL: LazyLock<rayon::ThreadPool> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(if cores > 2 { cores - 1 } else { cores });
    pool.build().expect("the system gives threads")
});

/// Dropping it cancels the batch.
pub struct Run<T> {
    /// It sends the totals, the time taken, and whether it goes on.
    job: Job<(T, Duration, bool)>,
    pub totals: Option<T>,
    pub took: Duration,
    pub is_running: bool,
}

impl<T: Clone + Send + 'static> Run<T> {
    /// `work` shows its argument the totals as they grow, and returns the last.
    pub fn start(
        jobs: &Jobs,
        work: impl FnOnce(&mut dyn FnMut(&T) -> ControlFlow<()>) -> T + Send + 'static,
    ) -> Self {
        let job = jobs.stream(|reporter| {
            let (started, mut next_report) = (Instant::now(), Duration::ZERO);
            let totals = POOL.install(|| {
                work(&mut |totals| {
                    if started.elapsed() >= next_report {
                        reporter.send((totals.clone(), started.elapsed(), true));
                        next_report = started.elapsed() + REPORT_EVERY;
                    }
                    if reporter.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                })
            });
            reporter.send((totals, started.elapsed(), false));
        });
        Self { job, totals: None, took: Duration::ZERO, is_running: true }
    }

    pub fn take_news(&mut self) {
        if let Some((totals, took, is_running)) = self.job.latest() {
            (self.totals, self.took, self.is_running) = (Some(totals), took, is_running);
        }
    }

    /// The totals so far are kept.
    pub fn stop(&self) {
        self.job.cancel();
    }
}
