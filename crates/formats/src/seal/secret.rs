//! The host's secret. Its file is private and never replaced, and it leaves this module only as the
//! seed of one race.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::Path;

use furlong_engine::Digest;
use serde::{Deserialize, Serialize};

use crate::files::SECRET_MARK;
use crate::{Error, Result, forgiving, read_text};

/// The version of the secret that is written.
pub const SECRET_VERSION: u32 = 1;
/// How many races one secret can seal.
pub const RACES_PER_SECRET: RangeInclusive<u32> = 1..=1000;

/// 256 bits from which the seed of each race on a day's card is derived.
#[derive(Clone, Serialize, Deserialize)]
pub struct Secret {
    version: u32,
    races: u32,
    key: Digest,
}

impl Secret {
    /// Draws a secret from the operating system into a new file that only its owner can read.
    pub fn create(path: &Path, races: u32) -> Result<Self> {
        if !RACES_PER_SECRET.contains(&races) {
            return Err(Error::Invalid(format!("one secret seals 1 to {} races", RACES_PER_SECRET.end())));
        }
        let mut key = [0; 32];
        getrandom::fill(&mut key)
            .map_err(|cause| Error::Invalid(format!("cannot draw a secret: {cause}")))?;
        let secret = Self { version: SECRET_VERSION, races, key: Digest(key) };
        let write = || {
            let folder = std::path::absolute(path)?.parent().map(Path::to_owned).unwrap_or_default();
            std::fs::create_dir_all(&folder)?;
            let mut draft = private_draft(&folder)?;
            write!(draft, "{SECRET_MARK}\n{}", forgiving::to_ron(&secret, 1))?;
            draft.as_file().sync_all()?;
            Ok(draft.persist_noclobber(path)?)
        };
        match write() {
            Ok(_) => Ok(secret),
            Err(_) if path.exists() => {
                Err(Error::invalid("this file exists, and a secret never replaces one: choose another name")
                    .in_file(path))
            }
            Err(cause) => Err(Error::io("write", path)(cause)),
        }
    }

    /// Reads its file. No error quotes the key.
    pub fn open(path: &Path) -> Result<Self> {
        // The parser's own message could quote the key.
        let secret: Self = forgiving::from_text(&read_text(path)?).map_err(|_| {
            Error::invalid("this is not a secret that `furlong seal open` made, or it is damaged")
                .in_file(path)
        })?;
        forgiving::check_version(secret.version, SECRET_VERSION).map_err(|error| error.in_file(path))?;
        Ok(secret)
    }

    /// The numbers of the races that it seals.
    pub fn races(&self) -> RangeInclusive<u32> {
        1..=self.races.min(*RACES_PER_SECRET.end())
    }

    /// What the host publishes before entries close.
    pub fn fingerprint(&self, race: u32) -> Result<Digest> {
        self.seed(race).map(|seed| fingerprint(&seed))
    }

    /// One race's secret seed. It is a hash of the key, so revealing it tells nothing of the others.
    pub(super) fn seed(&self, race: u32) -> Result<Digest> {
        if !self.races().contains(&race) {
            return Err(Error::Invalid(format!(
                "this secret seals races 1 to {}, and not race {race}",
                self.races
            )));
        }
        Ok(Digest::of(&("furlong secret", self.key.0, race)))
    }
}

/// The SHA-256 of a seed's 64 hexadecimal digits, as `printf %s SEED | sha256sum` gives it.
pub fn fingerprint(secret_seed: &Digest) -> Digest {
    Digest::of_bytes(secret_seed.to_string().as_bytes())
}

/// An empty file that only its owner can read. On Unix that is how `tempfile` makes them.
fn private_draft(folder: &Path) -> std::io::Result<tempfile::NamedTempFile> {
    let draft = tempfile::Builder::new().prefix(".furlong-").tempfile_in(folder)?;
    if cfg!(windows) {
        // S-1-3-4 stands for the file's owner, in every language.
        let mut restrict = std::process::Command::new("icacls");
        restrict.arg(draft.path()).args(["/inheritance:r", "/grant:r", "*S-1-3-4:F"]);
        if !restrict.output()?.status.success() {
            return Err(std::io::Error::other("this drive cannot keep a file private: choose another"));
        }
    }
    Ok(draft)
}
