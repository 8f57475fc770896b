//! The stable, read in the background and again whenever its folder changes.

use std::time::{Duration, SystemTime};

use bevy::prelude::Resource;
use furlong_formats::stable::Stable;
use furlong_formats::{Home, Result};

use crate::viewer::stage::{JobSlot, Services};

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
    reading: JobSlot<Result<Stable>>,
}

impl LoadedStable {
    pub fn refresh(&mut self, services: &mut Services) {
        let home = &services.library.home;
        if let Some(stable) = self.reading.finished().and_then(|read| services.notices.report(read)) {
            self.runners = Some(stable);
            self.revision += 1;
        }
        let changed_at = Some(Stable::changed_at(home));
        if !self.reading.is_busy() && self.read_at != changed_at {
            let home = home.clone();
            self.read_at = changed_at;
            self.reading.start(&services.jobs, move || read(&home));
        }
    }

    /// Makes a change of our own, which needs no reading again.
    pub fn change<T>(&mut self, home: &Home, change: impl FnOnce(&mut Stable) -> T) -> Option<T> {
        let was_current =
            !std::mem::take(&mut self.reading).is_busy() && self.read_at == Some(Stable::changed_at(home));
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
