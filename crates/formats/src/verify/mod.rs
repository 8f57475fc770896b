//! Checking a replay, a lock or a cup: against itself, against what its host published, and against
//! the verifier's own skills and courses.

mod cup;
mod differences;
mod lock;
mod published;
mod replay;
mod words;

use std::fmt::Display;
use std::path::Path;

use serde::Serialize;

pub use self::published::Published;
pub use self::replay::verify;
pub use self::words::runner_words;
use crate::cup::Cup;
use crate::seal::Lock;
use crate::{Error, Hosted, Opened, Origin, Race, Result, SkillBook};

/// Something that can be verified.
#[derive(Clone, Debug)]
pub enum Verifiable {
    /// A race that was run.
    Replay(Box<Race>),
    /// A field that has yet to be.
    Lock(Box<Lock>),
    /// A cup, as far as it has got.
    Cup(Box<Cup>),
}

impl TryFrom<Opened> for Verifiable {
    type Error = Error;

    fn try_from(opened: Opened) -> Result<Self> {
        match opened {
            Opened::Replay(race) => Ok(Self::Replay(race)),
            Opened::Hosted(Hosted::Lock(lock)) => Ok(Self::Lock(lock)),
            Opened::Hosted(Hosted::Cup(cup)) => Ok(Self::Cup(cup)),
            other => Err(Error::Invalid(format!(
                "this is {}, and only a replay, a lock or a cup can be verified: `furlong run --save` makes a replay",
                other.description()
            ))),
        }
    }
}

impl Verifiable {
    /// Reads a replay, a lock or a cup, whatever the file's name.
    pub fn open(path: &Path) -> Result<Self> {
        Self::try_from(crate::open(path)?).map_err(|error| error.in_file(path))
    }

    /// Checks each part on its own, and names the skills and courses that are not as `book` has them.
    pub fn verify(&self, published: &Published, book: &SkillBook) -> Verification {
        let (found, differences) = match self {
            Self::Replay(race) => {
                let differences = match &race.origin {
                    Origin::Simulation { setup, rules_version, .. } => {
                        differences::of_setup(setup, *rules_version, book)
                    }
                    Origin::Capture(_) => Vec::new(),
                };
                (verify(race, published), differences)
            }
            Self::Lock(lock) => {
                (lock::verify(lock, published), differences::of_setup(&lock.setup, lock.rules_version, book))
            }
            Self::Cup(cup) => (cup::verify(cup, published), differences::of_cup(cup, book)),
        };
        Verification { differences, ..found }
    }
}

/// What is checked on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Part {
    /// The secret seed is the one that was committed to, and so are a cup's terms.
    Fingerprint,
    /// The field, the course and the purse are those that were frozen.
    Lock,
    /// The seed is the hash of the secret seed, the lock and the public value.
    Seed,
    /// Every runner is where the seed put her.
    Gates,
    /// A re-run gives every frame, event and skill.
    Frames,
    /// A re-run gives the places, the times and the result hash.
    Result,
    /// Entries are within a cup's limits, and the verifier's own is as she entered it.
    Entries,
    /// Each race of a cup has the entrants that the seed and the earlier rounds give.
    Draws,
    /// Each entrant of a cup has what her places earn.
    Points,
}

/// How one part fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It holds.
    Passed,
    /// It does not.
    Failed,
    /// It could not be checked, so the whole is not verified.
    Unchecked,
    /// An unsealed race has no such part.
    NotSealed,
}

/// One part's verdict.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Check {
    /// What was checked.
    pub part: Part,
    /// Whether it holds.
    pub verdict: Verdict,
    /// What was found, or what is wrong.
    pub detail: String,
}

/// What verifying found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Verification {
    /// Whether every part that applies has passed.
    pub verified: bool,
    /// Why it could not be run again, if it could not.
    pub cannot_rerun: Option<String>,
    /// In the order in which they are shown.
    pub checks: Vec<Check>,
    /// The published things that it was held against. With none, only self-consistency was checked.
    pub compared_with: Vec<&'static str>,
    /// Those that would have made the proof whole.
    pub not_compared_with: Vec<&'static str>,
    /// Each skill and course that is not the verifier's own of that id.
    pub differences: Vec<String>,
    /// What holds if it is verified.
    #[serde(skip)]
    claim: &'static str,
}

impl Verification {
    /// `needed` names what a verifier must have for the whole proof.
    fn of(checks: Vec<Check>, claim: &'static str, published: &Published, needed: &[&'static str]) -> Self {
        let compared_with = published.names();
        Self {
            verified: checks
                .iter()
                .all(|check| matches!(check.verdict, Verdict::Passed | Verdict::NotSealed)),
            cannot_rerun: None,
            checks,
            not_compared_with: needed.iter().copied().filter(|name| !compared_with.contains(name)).collect(),
            compared_with,
            differences: Vec::new(),
            claim,
        }
    }

    /// The parts that do not hold.
    pub fn failed_parts(&self) -> impl Iterator<Item = Part> {
        self.checks.iter().filter(|check| check.verdict == Verdict::Failed).map(|check| check.part)
    }

    /// The outcome in a word or two.
    pub fn headline(&self) -> &'static str {
        match (self.verified, self.compared_with.is_empty(), self.not_compared_with.is_empty()) {
            (false, ..) => "Not verified",
            (true, true, _) => "Self-consistent",
            (true, false, false) => "Verified in part",
            (true, false, true) => "Verified",
        }
    }

    /// The headline and the summary, and a warning if a skill or a course is not the verifier's own.
    pub fn sentence(&self) -> String {
        let caveat = ". But it has skills or courses that are not as you have them";
        let caveat = if self.verified && !self.differences.is_empty() { caveat } else { "" };
        format!("{}: {}{caveat}.", self.headline(), self.summary())
    }

    /// What follows the headline: what was shown and what was not, or what is wrong.
    pub fn summary(&self) -> String {
        let failed = self.failed_parts().map(|part| part.to_string()).collect::<Vec<_>>().join(", ");
        let claim = self.claim;
        let given = self.compared_with.join(", ");
        let lacking = &self.not_compared_with;
        match &self.cannot_rerun {
            Some(reason) if failed.is_empty() => format!("cannot re-run it here: {reason}"),
            Some(reason) => format!("these do not match: {failed}. Nor can it be re-run: {reason}"),
            None if !self.verified => format!("these do not match: {failed}"),
            None if given.is_empty() => format!(
                "{claim}. Only self-consistency was checked: nothing published beforehand was given to \
                 compare it with"
            ),
            None if lacking.is_empty() => format!("{claim}, and it matches what was published ({given})"),
            None => format!(
                "{claim}, and it matches what was given ({given}). It was not compared with the published {}",
                lacking.join(" or ")
            ),
        }
    }
}

/// A passed check's detail, or a failed one's.
type Finding = Result<String, String>;

impl Check {
    fn of(part: Part, finding: Finding) -> Self {
        match finding {
            Ok(detail) => Self { part, verdict: Verdict::Passed, detail },
            Err(detail) => Self { part, verdict: Verdict::Failed, detail },
        }
    }

    fn unchecked(part: Part) -> Self {
        Self { part, verdict: Verdict::Unchecked, detail: "this release cannot re-run it".to_owned() }
    }
}

fn require(holds: bool, problem: impl Into<String>) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.into()) }
}

/// Holds what a file says against what was published, if anything was.
fn as_published<T: PartialEq + Display>(found: T, published: Option<T>) -> Finding {
    match published {
        None => Ok(found.to_string()),
        Some(published) if published == found => Ok(format!("{found}, as published")),
        Some(published) => Err(format!("the file has {found}, but what was published is {published}")),
    }
}
