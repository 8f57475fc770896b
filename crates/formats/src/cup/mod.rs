//! A cup: entries, sealed rounds and standings, in one file that anyone can verify.
//!
//! 1. [`HostedCup::create`] draws a secret seed for each round. The fingerprint covers those and the terms.
//! 2. [`HostedCup::admit`] takes entries, and [`HostedCup::close`] locks them.
//! 3. [`HostedCup::start`] mixes a public value into a round's seed, which draws and runs its races.
//! 4. [`HostedCup::reveal`] adds that round to the [`Cup`], which holds nothing secret at any step.

mod entry;
mod hosted;
mod limits;
mod messages;
mod round;
mod schedule;
mod standings;
mod terms;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use furlong_engine::skill::Skill;
use furlong_engine::{Digest, Prepared, Rules};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::entry::{
    CupEntry, ENTRY_VERSION, MAX_TEAM, MESSAGE_CHARACTERS, NAME_CHARACTERS, as_entered, holds_codes,
    read_codes, read_entries,
};
pub use self::hosted::{HostedCup, Intake, Step};
pub use self::limits::{Cap, Limits};
pub use self::round::{CupRace, EntrantResult, Finish, Round};
pub use self::schedule::PlannedRound;
pub use self::standings::Standing;
pub use self::terms::{Fixture, Format, Scoring, Terms, USUAL_POINTS};
use crate::forgiving::words::{excerpt, folded, same_word};
use crate::{Error, Result, SkillBook, SkillRef, forgiving, read_text, seal, write_atomic};

/// The version of a cup's file.
pub const CUP_VERSION: u32 = 1;
/// What cup files are named with. The reader goes by content.
pub const EXTENSION: &str = "cup";
/// The most entrants of one cup.
pub const MAX_ENTRANTS: usize = 1000;
/// The most rounds of one cup, which is enough for the most entrants in races of two.
pub const MAX_ROUNDS: usize = 12;
/// The first key of a cup's file.
pub(crate) const CUP_KEY: &str = "furlong_cup";

/// All that is public of a cup, as far as it has got.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cup {
    pub(crate) furlong_cup: u32,
    /// The version of the rules that it is run under.
    pub rules_version: u32,
    /// What was announced at the opening.
    pub terms: Terms,
    /// The hash of each round's secret seed.
    pub seed_fingerprints: Vec<Digest>,
    /// Published at the opening. It covers the three above.
    pub fingerprint: Digest,
    /// In the order in which they came.
    pub entries: Vec<CupEntry>,
    /// The definition of each skill that a runner holds, by id.
    pub skills: Vec<Skill>,
    /// Published when entries close. It covers the three above.
    pub lock: Option<Digest>,
    /// Those that have been revealed.
    pub rounds: Vec<Round>,
}

/// Hashes JSON, which unlike postcard tells a key that is left out from its neighbour. Keys are sorted,
/// and those that are null or false are left out, so that a later release may add one and keep the hash.
fn digest(value: &impl Serialize) -> Digest {
    fn settle(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(settle),
            Value::Object(record) => {
                record.retain(|_, value| !matches!(value, Value::Null | Value::Bool(false)));
                record.sort_keys();
                record.values_mut().for_each(settle);
            }
            _ => {}
        }
    }
    let mut value = serde_json::json!(value);
    settle(&mut value);
    Digest::of_bytes(value.to_string().as_bytes())
}

impl Cup {
    /// Reads a cup's file. Whether it is honest is for [`crate::verify`] to say.
    pub fn open(path: &Path) -> Result<Self> {
        Self::parse(&read_text(path)?).map_err(|error| error.in_file(path))
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            furlong_cup: u32,
        }
        let damaged = |what: String| {
            Error::Invalid(format!(
                "this is not a cup's file, or it is damaged ({what}): get it again, whole"
            ))
        };
        let unreadable = |error: serde_json::Error| damaged(excerpt(&error.to_string()));
        let version: Version = serde_json::from_str(text).map_err(unreadable)?;
        forgiving::check_version(version.furlong_cup, CUP_VERSION)?;
        let cup: Self = serde_json::from_str(text).map_err(unreadable)?;
        cup.check_shape().map_err(|error| damaged(error.to_string()))?;
        Ok(cup)
    }

    /// What the table and the messages take for granted.
    fn check_shape(&self) -> Result<()> {
        self.terms.check()?;
        self.entries.iter().try_for_each(CupEntry::check)?;
        let team_size = self.terms.limits.team_size;
        let is_result = |result: &EntrantResult| {
            result.entrant < self.entries.len()
                && (1..=MAX_ENTRANTS).contains(&result.place)
                && result.runners.len() == team_size
                && result.runners.iter().all(|runner| (0..10_000).contains(&runner.time))
        };
        let is_round = |round: &Round| {
            let mut results = round.races.iter().flat_map(|race| &race.results);
            let mut seen = BTreeSet::new();
            seal::checked_public(&round.public).is_ok_and(|public| public == round.public)
                && (1..=MAX_ENTRANTS).contains(&round.races.len())
                && round.races.iter().all(|race| !race.results.is_empty())
                && results.all(|result| is_result(result) && seen.insert(result.entrant))
        };
        let is_sound = self.entries.len() <= MAX_ENTRANTS
            && self.entries.iter().all(|entry| entry.runners.len() == team_size)
            && self.skills.len() <= crate::limits::LIST_ITEMS
            && self.skills.iter().all(|skill| !skill.name.contains(char::is_control))
            && self.seed_fingerprints.len() == MAX_ROUNDS
            && self.rounds.len() <= if self.lock.is_some() { MAX_ROUNDS } else { 0 }
            && self.rounds.iter().all(is_round);
        if is_sound { Ok(()) } else { Err(Error::invalid("its rounds do not fit its entries")) }
    }

    /// Writes the file that proves the cup.
    pub fn save(&self, path: &Path) -> Result<()> {
        write_atomic(path, serde_json::to_string(self).expect("plain data always encodes") + "\n")
    }

    /// Whether the file at `path` is an earlier copy of this same cup, so that replacing it loses nothing.
    pub fn supersedes(&self, path: &Path) -> bool {
        Self::open(path).is_ok_and(|other| {
            other.fingerprint == self.fingerprint
                && other.lock.is_none_or(|lock| self.lock == Some(lock))
                && self.rounds.starts_with(&other.rounds)
        })
    }

    /// Why this release cannot run it, if it cannot.
    pub fn other_rules(&self) -> Option<String> {
        crate::other_rules(self.rules_version).map(|rules| format!("this cup is run {rules}"))
    }

    /// Whether its last round has been revealed.
    pub fn is_over(&self) -> bool {
        self.lock.is_some() && self.rounds.len() >= self.schedule().len()
    }

    /// The index of the entrant of this name, in any letter case.
    pub fn find(&self, entrant: &str) -> Option<usize> {
        self.entries.iter().position(|entry| same_word(entrant, &entry.entrant))
    }

    /// The fingerprint that its terms and seeds give. How a venue is drawn is left out, as it decides nothing.
    pub fn fingerprint_hash(&self) -> Digest {
        let terms = Terms { fixtures: Vec::new(), ..self.terms.clone() };
        let fixtures = self.terms.fixtures.iter().map(|fixture| (&fixture.track.course, fixture.conditions));
        digest(&(CUP_KEY, self.rules_version, terms, fixtures.collect::<Vec<_>>(), &self.seed_fingerprints))
    }

    /// The lock that its terms, its seeds and its entries give.
    pub fn lock_hash(&self) -> Digest {
        digest(&(self.fingerprint_hash(), &self.entries, &self.skills))
    }

    /// The hash of every result of its first `rounds` rounds.
    pub fn result_hash(&self, rounds: usize) -> Digest {
        digest(&(self.lock, &self.rounds[..rounds]))
    }

    /// Takes in each entry that keeps the rules, and freezes its skills as `book` has them.
    /// Gives, for each, whether it is new, or else why it is refused.
    pub(crate) fn admit(&mut self, entries: Vec<CupEntry>, book: &SkillBook) -> Vec<Result<bool>> {
        let frozen_book = book.with_locked(&self.skills).with_locked(&self.terms.rival_skills);
        let key = |entry: &CupEntry| folded(&entry.entrant).collect::<String>();
        let mut by_name: BTreeMap<_, _> = self.entries.iter().map(key).zip(0..).collect();
        let mut frozen = std::mem::take(&mut self.skills);
        let admit =
            |entry: CupEntry| match by_name.get(&key(&entry)).map(|&index: &usize| &self.entries[index]) {
                Some(earlier) if *earlier == entry => Ok(false),
                Some(_) => Err(Error::invalid(
                    "another entry has this name: withdraw that one first, or enter under another name",
                )),
                None => {
                    let skills = self.check_entry(&entry, &frozen_book)?;
                    self.terms.limits.check(&entry, book)?;
                    frozen.extend(skills);
                    by_name.insert(key(&entry), self.entries.len());
                    self.entries.push(entry);
                    Ok(true)
                }
            };
        let admitted = entries.into_iter().map(admit).collect();
        self.keep_skills(frozen);
        admitted
    }

    /// Refuses an entry that could not run. Gives the definitions of her skills.
    fn check_entry(&self, entry: &CupEntry, book: &SkillBook) -> Result<Vec<Skill>> {
        entry.check()?;
        if self.entries.len() >= MAX_ENTRANTS {
            return Err(Error::Invalid(format!("the cup is full: it takes {MAX_ENTRANTS} entrants")));
        }
        if let Some(runner) = entry.runners.iter().find(|runner| runner.rules() != self.terms.rules) {
            let wanted = if self.terms.rules == Rules::Classic { "a horse" } else { "an uma" };
            let name = &runner.name;
            let rules = self.terms.rules;
            return Err(Error::Invalid(format!(
                "{name} is not {wanted}, and this cup has the {rules} rules"
            )));
        }
        let fixture = &self.terms.fixtures[0];
        let setup = self.terms.card(fixture, entry.runners.clone()).lock_on(fixture.track.clone(), book)?;
        Prepared::new(&setup.locked)?;
        Ok(setup.skills().to_vec())
    }

    /// Keeps the definitions that somebody holds. Those of a trial's field were announced, and so stand.
    fn keep_skills(&mut self, skills: Vec<Skill>) {
        let runners = self.entries.iter().flat_map(|entry| &entry.runners).chain(&self.terms.rivals);
        let held: BTreeSet<&SkillRef> = runners.flat_map(|runner| &runner.skills).collect();
        let all = skills.into_iter().chain(self.terms.rival_skills.iter().cloned());
        let kept = all.filter(|skill| held.contains(&SkillRef::Id(skill.id))).map(|skill| (skill.id, skill));
        self.skills = kept.collect::<BTreeMap<_, _>>().into_values().collect();
    }
}

impl CupEntry {
    /// Her runners' names, in one line.
    pub fn runner_names(&self) -> String {
        self.runners.iter().map(|runner| runner.name.as_str()).collect::<Vec<_>>().join(", ")
    }
}
