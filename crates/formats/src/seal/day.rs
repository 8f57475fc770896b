//! A day's sealed races. Each step is a file in the day's folder, so a host can close the app between any two.

use std::path::{Path, PathBuf};

use furlong_engine::Digest;

use super::{Host, Lock, Secret};
use crate::{Error, Home, Race, Result, Setup, read_text};

const FOLDER: &str = "seals";
const SECRET: &str = "host.secret";

/// The races of one secret, in the user's folder.
pub struct Day {
    /// From 1.
    pub number: u32,
    folder: PathBuf,
    host: Host,
    /// In running order.
    pub races: Vec<DayRace>,
}

/// One race of the day, as far as it has got.
pub struct DayRace {
    /// From 1.
    pub number: u32,
    /// The hash of its secret seed.
    pub fingerprint: Digest,
    /// Once its field is frozen.
    pub lock: Option<Lock>,
    /// Fixed from the off, so that the race cannot be tried with another.
    pub public: Option<String>,
}

fn folder_of(home: &Home, day: u32) -> PathBuf {
    home.join(FOLDER).join(format!("day-{day}"))
}

impl Day {
    /// The numbers of the days that have been opened, in order.
    pub fn all(home: &Home) -> Vec<u32> {
        let number = |item: std::fs::DirEntry| item.file_name().to_str()?.strip_prefix("day-")?.parse().ok();
        let folders = std::fs::read_dir(home.join(FOLDER)).into_iter().flatten().flatten();
        let mut days: Vec<u32> =
            folders.filter_map(number).filter(|&day| folder_of(home, day).join(SECRET).exists()).collect();
        days.sort_unstable();
        days
    }

    /// Draws the secret of a new day of this many races.
    pub fn open_new(home: &Home, races: u32) -> Result<Self> {
        let number = (Self::all(home).last().map_or(1, |last| last + 1)..)
            .find(|&day| !folder_of(home, day).exists())
            .unwrap_or(1);
        Secret::create(&folder_of(home, number).join(SECRET), races)?;
        Self::load(home, number)
    }

    /// A day as far as it has got.
    pub fn load(home: &Home, number: u32) -> Result<Self> {
        let folder = folder_of(home, number);
        let host = Host::open(&folder.join(SECRET), home)?;
        let entry = |race| {
            let [lock, public] =
                ["lock", "public"].map(|kind| Some(file(&folder, race, kind)).filter(|path| path.exists()));
            Ok(DayRace {
                number: race,
                fingerprint: host.secret().fingerprint(race)?,
                lock: lock.as_deref().map(Lock::open).transpose()?,
                // Release 0.1.0 kept it beside the lock.
                public: host.public(race)?.or(public.as_deref().map(read_text).transpose()?),
            })
        };
        let races = host.secret().races().map(entry).collect::<Result<_>>()?;
        Ok(Self { number, folder, host, races })
    }

    /// The file that only the host may read.
    pub fn secret_path(&self) -> PathBuf {
        self.folder.join(SECRET)
    }

    /// Freezes the field of the race of this index.
    pub fn lock(&mut self, index: usize, setup: &Setup) -> Result<()> {
        let entry = &mut self.races[index];
        let path = file(&self.folder, entry.number, "lock");
        entry.lock = Some(self.host.lock(setup, entry.number, |lock| lock.save(&path))?);
        Ok(())
    }

    /// Runs a locked race: with this public value the first time, and with that same one ever after.
    pub fn run(&mut self, index: usize, typed: &str) -> Result<Race> {
        let entry = &mut self.races[index];
        let lock = entry.lock.as_ref().ok_or_else(|| Error::invalid("lock the field first"))?;
        let race = self.host.run(lock, Some(entry.public.as_deref().unwrap_or(typed)))?;
        entry.public = self.host.public(entry.number)?;
        Ok(race)
    }
}

fn file(folder: &Path, race: u32, kind: &str) -> PathBuf {
    folder.join(format!("race-{race}.{kind}"))
}
