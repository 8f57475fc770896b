//! The stable, read in the background and again whenever its folder changes.

use std::time::{Duration, SystemTime};

use bevy::prelude::Resource;
use furlong_formats::stable::Stable;
use furlong_formats::{Home, Result};

use crate::viewer::stage::{Job, Jobs, Notices};

/// Files written within this of each other can bear the same time.
const CLOCK_STEP: Duration = Duration::from_millis(20);

#[derive(Resource, Default)]
pub struct LoadedStable {
    /// `None` until it has been read.
    pub runners: Option<Stable>,
    /// Grows with every change.
    pub revision: u64,
    /// When the folder had last changed, as of the last reading.
    read_at: Option<Option<SystemTime>>,
    reading: Option<Job<Result<Stable>>>,
}

impl LoadedStable {
    pub fn refresh(&mut self, home: &Home, jobs: &Jobs, notices: &mut Notices) {
        let ended = self.reading.take_if(|job| !job.is_running()).and_then(|job| job.poll());
        if let Some(stable) = ended.and_then(|read| notices.report(read)) {
            self.runners = Some(stable);
            self.revision += 1;
        }
        let changed_at = Some(Stable::changed_at(home));
        if self.reading.is_none() && self.read_at != changed_at {
            let home = home.clone();
            self.read_at = changed_at;
            self.reading = Some(jobs.spawn(move || read(&home)));
        }
    }

    /// Makes a change of our own, which needs no reading again.
    pub fn change<T>(&mut self, home: &Home, change: impl FnOnce(&mut Stable) -> T) -> Option<T> {
        let was_current = self.reading.take().is_none() && self.read_at == Some(Stable::changed_at(home));
        let result = change(self.runners.as_mut()?);
        self.read_at = was_current.then(|| Stable::changed_at(home));
        self.revision += 1;
        Some(result)
    }
}

/// A file that is written as the folder is read may leave the folder's time as it was.
fn read(home: &Home) -> Result<Stable> {
    let stable = Stable::load(home)?;
    std::thread::sleep(CLOCK_STEP);
    if stable.has_missed_files(home) { Stable::load(home) } else { Ok(stable) }
}

/// The position of the runner with this id.
pub fn position(stable: &Stable, id: &str) -> Option<usize> {
    (0..stable.runners().len()).find(|&index| stable.id(index) == id)
}
