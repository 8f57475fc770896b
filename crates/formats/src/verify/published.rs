//! What a host made public, as a verifier holds it.

use std::collections::BTreeMap;

use furlong_engine::Digest;

use super::Verifiable;
use crate::cup::{self, CupEntry};
use crate::seal::{Lock, tidy_public};
use crate::{Error, Result};

pub(super) const FINGERPRINT: &str = "fingerprint";
pub(super) const LOCK: &str = "lock";
pub(super) const PUBLIC: &str = "public value";
const RESULT: &str = "result hash";

/// What was made public beforehand, as far as the verifier has it.
#[derive(Clone, Debug, Default)]
pub struct Published {
    /// Published at the opening.
    pub fingerprint: Option<Digest>,
    /// The hash that was published when entries closed.
    pub lock: Option<Digest>,
    /// The file that was published with it.
    pub lock_file: Option<Lock>,
    /// By round, from 1. A single race is round 1.
    pub public: BTreeMap<usize, String>,
    /// Announced after the finish. That of a cup's round covers the rounds before it.
    pub result: Option<Digest>,
    /// The verifier's own entries, as she sent them.
    pub entries: Vec<CupEntry>,
}

impl Published {
    /// Takes the hashes, public values and entry codes from a host's messages, with any chat around them.
    pub fn read(text: &str) -> Result<Self> {
        let entries = cup::read_codes(text).collect::<Result<_>>()?;
        let mut found = Self { entries, ..Self::default() };
        let mut last_round = 0;
        for line in text.lines() {
            let line =
                line.trim_start_matches(|sign: char| sign.is_whitespace() || "\u{feff}>`".contains(sign));
            let numbered = after(line, "round").and_then(|rest| rest.split_once(char::is_whitespace));
            let (round, line) = numbered
                .and_then(|(number, rest)| Some((number.parse().ok()?, rest.trim_start())))
                .unwrap_or((1, line));
            let hash = |label| after(line, label)?.trim_end_matches('`').parse::<Digest>().ok();
            if let Some(hash) = hash(FINGERPRINT) {
                agree(FINGERPRINT, found.fingerprint.get_or_insert(hash), &hash)?;
            } else if let Some(hash) = hash(LOCK) {
                found.add_lock(hash)?;
            } else if let Some(hash) = hash(RESULT).filter(|_| round >= last_round) {
                found.result.take_if(|_| round > last_round);
                last_round = round;
                agree(RESULT, found.result.get_or_insert(hash), &hash)?;
            } else if let Some(public) = after(line, PUBLIC).map(tidy_public) {
                agree(PUBLIC, found.public.entry(round).or_insert_with(|| public.clone()), &public)?;
            }
        }
        if found.names().is_empty() && !text.trim().is_empty() {
            return Err(Error::invalid(
                "this holds no fingerprint, lock, public value, result hash or entry: give the host's \
                 messages whole",
            ));
        }
        Ok(found)
    }

    /// Takes the file that was published when entries closed: a lock, or the cup as it then stood.
    pub fn add_file(&mut self, file: Verifiable) -> Result<()> {
        let hash = match file {
            Verifiable::Lock(lock) => self.lock_file.insert(*lock).hash,
            Verifiable::Cup(cup) if cup.lock.is_some() => cup.lock_hash(),
            _ => return Err(Error::invalid("this is not a lock, nor a cup whose entries have closed")),
        };
        self.add_lock(hash)
    }

    /// Takes the lock's hash. There can be only one.
    pub fn add_lock(&mut self, hash: Digest) -> Result<()> {
        agree(LOCK, self.lock.get_or_insert(hash), &hash)
    }

    pub(super) fn names(&self) -> Vec<&'static str> {
        let given = [
            (FINGERPRINT, self.fingerprint.is_some()),
            (LOCK, self.lock.is_some()),
            (PUBLIC, !self.public.is_empty()),
            (RESULT, self.result.is_some()),
            ("entry", !self.entries.is_empty()),
        ];
        given.into_iter().filter_map(|(name, is_given)| is_given.then_some(name)).collect()
    }
}

/// What follows a label at the start of a line.
fn after<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    let (start, rest) = line.split_at_checked(label.len())?;
    let rest = rest.strip_prefix(':').unwrap_or(rest);
    (start.eq_ignore_ascii_case(label) && rest.starts_with(char::is_whitespace)).then(|| rest.trim())
}

fn agree<T: PartialEq + std::fmt::Debug>(name: &str, first: &T, second: &T) -> Result<()> {
    if first == second {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "the {name} is given as both {first:?} and {second:?}: give what was published for one race or \
         cup. If the host published both for one, it proves nothing"
    )))
}
