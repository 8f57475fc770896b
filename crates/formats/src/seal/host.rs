//! The host's side of a seal: a secret, and what each of its races is held to.
//!
//! A race has one lock and one public value. Each is recorded once, in the user's folder and beside
//! the secret, so that moving either of the two does not set the race free.

use std::path::{Path, PathBuf};

use furlong_engine::Digest;
use serde::{Deserialize, Serialize};

use super::{Lock, Proof, Secret, checked_public};
use crate::{Error, Home, PendingFile, Race, Result, Setup, forgiving, read_text};

/// The version of the files that record a race's lock and public value.
pub const HELD_VERSION: u32 = 1;

/// A secret that refuses to give one race two locks or two public values.
#[derive(Clone)]
pub struct Host {
    secret: Secret,
    folders: [PathBuf; 2],
}

#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "snake_case")]
enum Held {
    Lock,
    Public,
}

#[derive(Serialize, Deserialize)]
struct Record {
    furlong_held: u32,
    value: String,
}

impl Host {
    /// Opens the secret at `path`.
    pub fn open(path: &Path, home: &Home) -> Result<Self> {
        let folders = [home.join("seals").join("held"), path.with_added_extension("held")];
        Ok(Self { secret: Secret::open(path)?, folders })
    }

    /// The secret, for its fingerprints.
    pub fn secret(&self) -> &Secret {
        &self.secret
    }

    /// Freezes a field for a race that has no other lock and has not been run. `keep` stores the lock;
    /// if it fails, the race is still free.
    pub fn lock(&self, setup: &Setup, race: u32, keep: impl FnOnce(&Lock) -> Result<()>) -> Result<Lock> {
        let lock = Lock::new(setup, &self.secret, race)?;
        if self.public(race)?.is_some() {
            return Err(Error::Invalid(format!(
                "race {race} of this secret has been run, so its seed may be known: {}",
                self.way_on()?
            )));
        }
        self.check_lock(race, self.read(race, Held::Lock)?, lock.hash)?;
        keep(&lock)?;
        self.hold_lock(race, lock.hash)?;
        Ok(lock)
    }

    /// The public value that a race has been held to since its off.
    pub fn public(&self, race: u32) -> Result<Option<String>> {
        self.read(race, Held::Public)
    }

    /// Runs a locked race. The first run needs a public value, and every later one has that same value.
    pub fn run(&self, lock: &Lock, public: Option<&str>) -> Result<Race> {
        lock.check_can_run(&self.secret)?;
        lock.run(&self.secret, &self.start(lock.race, lock.hash, public)?.public)
    }

    /// The off: holds a race to its lock and its public value, and gives what decides its seed.
    pub(crate) fn start(&self, race: u32, lock: Digest, public: Option<&str>) -> Result<Proof> {
        let held = self.public(race)?;
        let given = checked_public(public.or(held.as_deref()).unwrap_or_default())?;
        self.hold_lock(race, lock)?;
        let public = self.hold(race, Held::Public, &given)?;
        if public != given {
            return Err(Error::Invalid(format!(
                "this race went off with the public value {public:?}, and {given:?} would make it another \
                 race: give the first, or none"
            )));
        }
        let secret_seed = self.secret.seed(race)?;
        Ok(Proof { fingerprint: super::fingerprint(&secret_seed), secret_seed, lock, public })
    }

    fn hold_lock(&self, race: u32, lock: Digest) -> Result<()> {
        self.check_lock(race, Some(self.hold(race, Held::Lock, &lock.to_string())?), lock)
    }

    fn check_lock(&self, race: u32, held: Option<String>, lock: Digest) -> Result<()> {
        let Some(held) = held.filter(|held| *held != lock.to_string()) else { return Ok(()) };
        Err(Error::Invalid(format!(
            "race {race} of this secret is already locked with another field (lock {held}), and a race has \
             one lock only: {}",
            self.way_on()?
        )))
    }

    fn way_on(&self) -> Result<String> {
        for race in self.secret.races() {
            if self.read(race, Held::Lock)?.is_none() {
                return Ok(format!("use race {race}, which is free"));
            }
        }
        Ok("draw a new secret".to_owned())
    }

    fn files(&self, race: u32, what: Held) -> Result<[PathBuf; 2]> {
        let name = format!("{:.32}-{what}.json", self.secret.fingerprint(race)?);
        Ok(self.folders.each_ref().map(|folder| folder.join(&name)))
    }

    fn read(&self, race: u32, what: Held) -> Result<Option<String>> {
        let Some(path) = self.files(race, what)?.into_iter().find(|path| path.exists()) else {
            return Ok(None);
        };
        let read = || {
            let record: Record = serde_json::from_str(&read_text(&path)?).map_err(|_| {
                Error::invalid("this record of a sealed race is damaged: restore it, or draw a new secret")
            })?;
            forgiving::check_version(record.furlong_held, HELD_VERSION).map(|()| Some(record.value))
        };
        read().map_err(|error| error.in_file(&path))
    }

    /// Records the value unless one is recorded, and gives the one that stands.
    fn hold(&self, race: u32, what: Held, value: &str) -> Result<String> {
        let value = self.read(race, what)?.unwrap_or_else(|| value.to_owned());
        let record = serde_json::json!(Record { furlong_held: HELD_VERSION, value });
        let write = |path: &PathBuf| {
            let pending = PendingFile::beside(path)?;
            std::fs::write(pending.path(), format!("{record}\n")).map_err(Error::io("write", path))?;
            pending.commit_new()
        };
        // One copy is enough, as the secret may be on a drive that cannot be written.
        let files = self.files(race, what)?;
        let mut failures: Vec<Error> =
            files.iter().filter(|path| !path.exists()).filter_map(|path| write(path).err()).collect();
        self.read(race, what)?
            .ok_or_else(|| failures.pop().unwrap_or_else(|| Error::invalid("cannot record this race")))
    }
}
