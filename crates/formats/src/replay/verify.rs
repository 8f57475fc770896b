//! Re-running a replay, and holding each part of it against the re-run.

use furlong_engine::{Digest, Prepared, RULES_VERSION, Seed, Timeline};
use serde::Serialize;

use super::frames::first_difference;
use crate::seal::{Proof, fingerprint, lock_hash, preset_gate, tidy_public};
use crate::{Origin, Race, Setup};

/// What was made public beforehand, as far as the verifier has it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Published {
    pub fingerprint: Option<Digest>,
    pub lock: Option<Digest>,
    pub public: Option<String>,
    pub result: Option<Digest>,
}

/// What is checked on its own in verifying a replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Part {
    /// The secret seed is the one that was committed to.
    Fingerprint,
    /// The field, the course and the purse are those that were frozen.
    Lock,
    /// The race's seed is the hash of the secret seed, the lock and the public value.
    Seed,
    Gates,
    Frames,
    Result,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Passed,
    Failed,
    /// It could not be checked, so the replay is not verified.
    Unchecked,
    /// An unsealed race has no such part.
    NotSealed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Check {
    pub part: Part,
    pub verdict: Verdict,
    pub detail: String,
}

/// What [`verify`] found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Verification {
    pub verified: bool,
    /// Why the race could not be run again, if it could not.
    pub cannot_rerun: Option<String>,
    /// One for each [`Part`], in order.
    pub checks: Vec<Check>,
}

impl Verification {
    pub fn failed_parts(&self) -> impl Iterator<Item = Part> {
        self.checks.iter().filter(|check| check.verdict == Verdict::Failed).map(|check| check.part)
    }

    /// The outcome in a sentence.
    pub fn summary(&self) -> String {
        let failed = self.failed_parts().map(|part| part.to_string()).collect::<Vec<_>>().join(", ");
        match &self.cannot_rerun {
            _ if self.verified => "the re-run gives the same gates, frames and result".to_owned(),
            Some(reason) if failed.is_empty() => format!("cannot re-run this race: {reason}"),
            _ => format!("these do not match: {failed}"),
        }
    }
}

/// A passed check's detail, or a failed one's.
type Finding = Result<String, String>;

/// Checks each part of a race on its own.
pub fn verify(race: &Race, published: &Published) -> Verification {
    let mut findings: Vec<(Part, Option<Finding>)> = Vec::new();
    let rerun = match &race.origin {
        Origin::Simulation { setup, seed, seal, rules_version } => {
            let seal = seal.as_ref();
            findings.push((Part::Fingerprint, check_fingerprint(seal, published)));
            findings.push((Part::Seed, check_seed(seal, seed, published)));
            if *rules_version == RULES_VERSION {
                findings.push((Part::Lock, Some(check_lock(race, setup, seal, published))));
                Prepared::new(&setup.locked)
                    .map(|prepared| prepared.record(seed))
                    .map_err(|error| error.to_string())
            } else {
                Err(format!(
                    "it was run under version {rules_version} of the rules, and this release has version \
                     {RULES_VERSION}. It still plays from its frames; to verify it, use the release that ran it"
                ))
            }
        }
        Origin::Capture(_) => Err("it was captured from the game, whose luck we do not have".to_owned()),
    };
    if let Ok(rerun) = &rerun {
        findings.push((Part::Gates, Some(check_gates(race, rerun))));
        findings.push((Part::Frames, Some(check_frames(&race.timeline, rerun))));
        findings.push((Part::Result, Some(check_result(&race.timeline, rerun, published))));
    }
    let check = |part: Part| {
        let (verdict, detail) =
            match findings.iter().find(|found| found.0 == part).map(|found| found.1.clone()) {
                Some(Some(Ok(detail))) => (Verdict::Passed, detail),
                Some(Some(Err(detail))) => (Verdict::Failed, detail),
                Some(None) => (Verdict::NotSealed, "this race was not sealed".to_owned()),
                None => (Verdict::Unchecked, "the race cannot be re-run".to_owned()),
            };
        Check { part, verdict, detail }
    };
    let checks =
        [Part::Fingerprint, Part::Lock, Part::Seed, Part::Gates, Part::Frames, Part::Result].map(check);
    let verified = checks.iter().all(|check| matches!(check.verdict, Verdict::Passed | Verdict::NotSealed));
    Verification { verified, cannot_rerun: rerun.err(), checks: checks.into() }
}

fn require(holds: bool, problem: impl Into<String>) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.into()) }
}

/// Holds what the replay says against what was published, if anything was.
fn as_published<T: PartialEq + std::fmt::Display>(found: T, published: Option<T>) -> Finding {
    match published {
        None => Ok(found.to_string()),
        Some(published) if published == found => Ok(format!("{found}, as published")),
        Some(published) => Err(format!("the replay has {found}, but what was published is {published}")),
    }
}

fn check_fingerprint(seal: Option<&Proof>, published: &Published) -> Option<Finding> {
    let Some(proof) = seal else {
        return published
            .fingerprint
            .map(|_| Err("a fingerprint was published, but this race is not sealed".into()));
    };
    let matches =
        require(fingerprint(&proof.secret_seed) == proof.fingerprint, "the revealed seed has another hash");
    Some(matches.and_then(|()| as_published(proof.fingerprint, published.fingerprint)))
}

fn check_seed(seal: Option<&Proof>, seed: &Seed, published: &Published) -> Option<Finding> {
    let Some(proof) = seal else {
        return published
            .public
            .as_ref()
            .map(|_| Err("a public value was given, but this race is not sealed".into()));
    };
    let problem = "the race's seed is not the hash of the revealed seed, the lock and the public value";
    let quoted = |public: &str| format!("public value {public:?}");
    let announced = published.public.as_deref().map(|public| quoted(&tidy_public(public)));
    Some(
        require(proof.race_seed() == *seed, problem)
            .and_then(|()| as_published(quoted(&proof.public), announced)),
    )
}

fn check_lock(race: &Race, setup: &Setup, seal: Option<&Proof>, published: &Published) -> Finding {
    let (locked, shown) = (&setup.locked, &race.timeline);
    require(setup.is_consistent(), "the card is not the field that was locked")?;
    require(
        shown.course == locked.course && race.track == setup.track,
        "the course on show is not the one that was locked",
    )?;
    require(
        shown.conditions == locked.conditions && shown.rules == locked.rules(),
        "the conditions on show are not those that were locked",
    )?;
    let Some(proof) = seal else { return as_published(locked.hash(), published.lock) };
    require(
        lock_hash(setup, &proof.fingerprint) == proof.lock,
        "the field, the course or the purse has changed",
    )?;
    as_published(proof.lock, published.lock)
}

fn check_gates(race: &Race, rerun: &Timeline) -> Finding {
    if let Origin::Simulation { setup, seal: Some(_), .. } = &race.origin
        && let Some((name, gate)) = preset_gate(setup)
    {
        return Err(format!("{name} was put in gate {gate}, but a sealed race draws its gates"));
    }
    for (shown, drawn) in race.timeline.starters.iter().zip(&rerun.starters) {
        let (name, gate) = (&drawn.name, drawn.gate);
        require(
            shown == drawn,
            format!("the seed puts {name} in gate {gate}, and the replay's starter there differs"),
        )?;
    }
    Ok(format!("all {} runners are where the seed and the card put them", rerun.starters.len()))
}

fn check_frames(shown: &Timeline, rerun: &Timeline) -> Finding {
    if let Some((index, column)) = first_difference(&shown.frames, &rerun.frames) {
        let (tick, starter) = (index / rerun.starters.len(), &rerun.starters[index % rerun.starters.len()]);
        return Err(format!("{}'s {column} differs at tick {tick}", starter.name));
    }
    let (ticks, rerun_ticks) = (shown.tick_count(), rerun.tick_count());
    require(
        shown.frames.len() == rerun.frames.len(),
        format!("it has {ticks} ticks, and the re-run {rerun_ticks}"),
    )?;
    // Every field is named, so that a new one cannot go unchecked.
    let Timeline {
        tick_length,
        channels,
        widest_lane,
        events,
        activations,
        skill_labels,
        misses,
        agreement,
        rules: _,
        course: _,
        conditions: _,
        starters: _,
        frames: _,
        outcome: _,
    } = shown;
    require(
        (*tick_length, *channels, *widest_lane) == (rerun.tick_length, rerun.channels, rerun.widest_lane),
        "its tick length, channels or track width differ",
    )?;
    require(agreement.is_none(), "it claims to be rebuilt from a capture")?;
    require(*events == rerun.events, "its events differ")?;
    require(
        (activations, skill_labels, misses) == (&rerun.activations, &rerun.skill_labels, &rerun.misses),
        "its skills differ",
    )?;
    Ok(format!("all {ticks} ticks match, with every event and skill"))
}

fn check_result(shown: &Timeline, rerun: &Timeline, published: &Published) -> Finding {
    let (Some(shown), Some(rerun)) = (&shown.outcome, &rerun.outcome) else {
        return Err("it has no result".into());
    };
    require(shown.runners == rerun.runners, "the places, times or figures at the line differ")?;
    let hash = rerun.hash.filter(|_| shown.hash == rerun.hash).ok_or("the result hash differs")?;
    as_published(hash, published.result)
}
