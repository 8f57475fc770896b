//! Sealed races: a host commits to a seed and to a field before either can be steered.
//!
//! 1. [`Secret::create`] draws the secret, and the host publishes each race's fingerprint.
//! 2. [`Host::lock`] freezes the field, and the host publishes the [`Lock`].
//! 3. [`Host::run`] mixes in a public value that nobody knew at the lock, and runs the race.
//! 4. The replay carries a [`Proof`], which [`verify`](crate::verify) checks.

mod day;
mod host;
mod secret;

use std::path::Path;
use std::sync::Arc;

use furlong_engine::{Digest, Prepared, RULES_VERSION, Seed};
use serde::{Deserialize, Serialize};

pub use self::day::{Day, DayRace};
pub use self::host::{HELD_VERSION, Host};
pub use self::secret::{RACES_PER_SECRET, SECRET_VERSION, Secret, fingerprint};
use crate::{Error, Origin, Race, Result, Setup, forgiving, read_text, write_atomic};

/// The version of a lock's file.
pub const LOCK_VERSION: u32 = 1;
/// The percentage of a purse that each of the first six takes.
pub const PURSE_SHARES: [u8; 6] = [55, 20, 12, 7, 4, 2];
const MAX_PUBLIC_CHARACTERS: usize = 1000;
const CHANGED: &str = "the field has been changed since it was locked: use the original file";

/// A frozen field, bound to one fingerprint. It holds nothing secret.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lock {
    furlong_lock: u32,
    /// The version of the rules that it was locked under, and alone runs under.
    pub rules_version: u32,
    /// Its number on the day's card.
    pub race: u32,
    /// The hash of that race's secret seed.
    pub fingerprint: Digest,
    /// What the host publishes when entries close.
    pub hash: Digest,
    /// The field and the course.
    pub setup: Arc<Setup>,
}

/// What the reveal makes public. The race's seed is the hash of the last three.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proof {
    /// The hash of the secret seed, published first.
    pub fingerprint: Digest,
    /// Drawn before entries opened.
    pub secret_seed: Digest,
    /// The lock's hash.
    pub lock: Digest,
    /// What nobody knew at the lock.
    pub public: String,
}

impl Lock {
    /// Freezes a field for one of the secret's races. Preset gates are refused.
    pub fn new(setup: &Setup, secret: &Secret, race: u32) -> Result<Self> {
        if let Some((name, gate)) = preset_gate(setup) {
            return Err(Error::Invalid(format!(
                "{name} is set to gate {gate}, but a sealed race draws its gates from the seed: leave every gate out"
            )));
        }
        Prepared::new(&setup.locked)?;
        let fingerprint = secret.fingerprint(race)?;
        let setup = setup.for_sharing();
        let hash = lock_hash(&setup, &fingerprint);
        Ok(Self {
            furlong_lock: LOCK_VERSION,
            rules_version: RULES_VERSION,
            race,
            fingerprint,
            hash,
            setup: setup.into(),
        })
    }

    /// Writes JSON. A file that holds anything else is kept, since a published lock cannot be made again.
    pub fn save(&self, path: &Path) -> Result<()> {
        if path.exists() && !Self::open(path).is_ok_and(|saved| saved.hash == self.hash) {
            return Err(Error::invalid(
                "this file exists, and a lock never replaces one: choose another name",
            )
            .in_file(path));
        }
        write_atomic(path, serde_json::to_string_pretty(self).expect("plain data always encodes") + "\n")
    }

    /// Reads a lock's file, and refuses one that was changed. One of other rules opens, but does not run.
    pub fn open(path: &Path) -> Result<Self> {
        let lock = Self::parse(&read_text(path)?).map_err(|error| error.in_file(path))?;
        if lock.rules_version == RULES_VERSION && !lock.is_intact() {
            return Err(Error::invalid(CHANGED).in_file(path));
        }
        Ok(lock)
    }

    /// Reads a lock as it stands, for a verifier to check.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        crate::files::check_size(text.len() as u64, crate::limits::UNPACKED_BYTES)?;
        let damaged = |place: &str| {
            Error::Invalid(format!(
                "this is not a lock that `furlong seal lock` made, or it is damaged{place}"
            ))
        };
        let lock: Self =
            serde_json::from_str(text).map_err(|error| damaged(&format!(" (line {})", error.line())))?;
        forgiving::check_version(lock.furlong_lock, LOCK_VERSION)?;
        let runners = &lock.setup.card.runners;
        let is_sound = (1..=furlong_engine::MAX_RUNNERS).contains(&runners.len())
            && runners.iter().all(|runner| !runner.name.contains(char::is_control));
        if is_sound { Ok(lock) } else { Err(damaged("")) }
    }

    /// Whether the field that it shows is the one that its hash stands for, under these rules.
    pub(crate) fn is_intact(&self) -> bool {
        self.hash == lock_hash(&self.setup, &self.fingerprint) && self.setup.is_consistent()
    }

    /// Why this release cannot run it, if it cannot.
    pub fn other_rules(&self) -> Option<String> {
        crate::other_rules(self.rules_version)
            .map(|rules| format!("this field was locked {rules}, and finishes it"))
    }

    fn check_can_run(&self, secret: &Secret) -> Result<()> {
        match self.other_rules() {
            Some(reason) => Err(Error::Invalid(reason)),
            None if !self.is_intact() => Err(Error::invalid(CHANGED)),
            None if secret.fingerprint(self.race).ok() != Some(self.fingerprint) => {
                Err(Error::invalid("this field was locked with another secret: give that one"))
            }
            None => Ok(()),
        }
    }

    /// The race that this public value gives. Runs of spaces in it count as one; letter case counts.
    /// A host goes through [`Host::run`], which allows one value only.
    pub fn run(&self, secret: &Secret, public: &str) -> Result<Race> {
        self.check_can_run(secret)?;
        let secret_seed = secret.seed(self.race)?;
        let public = checked_public(public)?;
        let proof = Proof { fingerprint: self.fingerprint, secret_seed, lock: self.hash, public };
        let mut race = Race::run(self.setup.clone(), proof.race_seed())?;
        if let Origin::Simulation { seal, .. } = &mut race.origin {
            *seal = Some(proof);
        }
        Ok(race)
    }
}

impl Proof {
    /// The seed of the gates and of all luck, as `printf '%s %s %s' SEED LOCK PUBLIC | sha256sum` gives it.
    pub fn race_seed(&self) -> Seed {
        let Self { secret_seed, lock, public, .. } = self;
        Seed(Digest::of_bytes(format!("{secret_seed} {lock} {public}").as_bytes()).0)
    }
}

/// Says what a secret is, when one is opened as a race. A parser's error could quote the key.
pub(crate) fn refuse_own_files(text: &str) -> Result<()> {
    if crate::files::is_secret_text(text) {
        return Err(Error::invalid(
            "this is the secret of a sealed race: keep it private, and give it to `furlong seal`",
        ));
    }
    Ok(())
}

/// Covers the fingerprint too, so that a host cannot choose among the day's seeds after the lock.
pub(crate) fn lock_hash(setup: &Setup, fingerprint: &Digest) -> Digest {
    Digest::of(&("furlong seal", setup.locked.hash(), fingerprint, setup.card.purse))
}

pub(crate) fn preset_gate(setup: &Setup) -> Option<(&str, u8)> {
    setup.locked.entries().into_iter().find_map(|(name, gate)| Some((name, gate?)))
}

pub(crate) fn tidy_public(public: &str) -> String {
    public.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(crate) fn checked_public(public: &str) -> Result<String> {
    let public = tidy_public(public);
    if !(1..=MAX_PUBLIC_CHARACTERS).contains(&public.chars().count()) || public.contains(char::is_control) {
        return Err(Error::Invalid(format!(
            "give a public value that nobody knew at the lock, such as dice rolled on stream, \
             of 1 to {MAX_PUBLIC_CHARACTERS} characters"
        )));
    }
    Ok(public)
}

/// The prize of each place that is paid, winner first. The winner also takes what rounding leaves
/// over; the shares of places that nobody fills are not paid.
pub fn prizes(purse: u64, runners: usize) -> Vec<u64> {
    let mut prizes = PURSE_SHARES.map(|share| (u128::from(purse) * u128::from(share) / 100) as u64);
    prizes[0] += purse - prizes.iter().sum::<u64>();
    prizes.into_iter().take(runners).collect()
}
