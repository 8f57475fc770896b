//! Re-running a replay, and holding each part of it against the re-run.

use furlong_engine::{Prepared, Seed, Timeline};

use super::published::{FINGERPRINT, LOCK, PUBLIC};
use super::{Check, Finding, Part, Published, Verdict, Verification, as_published, lock, require};
use crate::replay::first_difference;
use crate::seal::{Proof, fingerprint, lock_hash, tidy_public};
use crate::{Origin, Race, Setup};

const PARTS: [Part; 6] = [Part::Fingerprint, Part::Lock, Part::Seed, Part::Gates, Part::Frames, Part::Result];

/// Checks each part of a race on its own.
pub fn verify(race: &Race, published: &Published) -> Verification {
    let mut findings: Vec<(Part, Option<Finding>)> = Vec::new();
    let mut entries = None;
    let rerun = match &race.origin {
        Origin::Simulation { setup, seed, seal, rules_version } => {
            let seal = seal.as_ref();
            findings.push((Part::Fingerprint, check_fingerprint(seal, published)));
            findings.push((Part::Seed, check_seed(seal, seed, published)));
            entries = lock::check_entries(setup, published);
            if let Some(rules) = crate::other_rules(*rules_version) {
                let against_file = lock::check_file(setup, published);
                findings.extend(against_file.err().map(|problem| (Part::Lock, Some(Err(problem)))));
                Err(format!("it was run {rules}, and verifies it. Here it still plays from its frames"))
            } else {
                findings.push((Part::Lock, Some(check_lock(race, setup, seal, published))));
                Prepared::new(&setup.locked)
                    .map(|prepared| prepared.record(seed))
                    .map_err(|error| error.to_string())
            }
        }
        Origin::Capture(_) => Err("it was captured from the game, whose luck we do not have".to_owned()),
    };
    if let Ok(rerun) = &rerun {
        findings.push((Part::Gates, Some(check_gates(race, rerun))));
        findings.push((Part::Frames, Some(check_frames(&race.timeline, rerun))));
        findings.push((Part::Result, Some(check_result(&race.timeline, rerun, published))));
    }
    let check = |part: Part| match findings.iter().find(|found| found.0 == part) {
        Some((_, Some(finding))) => Check::of(part, finding.clone()),
        Some(_) => Check { part, verdict: Verdict::NotSealed, detail: "this race was not sealed".to_owned() },
        None => Check::unchecked(part),
    };
    let checks = PARTS.map(check).into_iter().chain(entries).collect();
    let needed: &[&str] = if race.proof().is_some() { &[FINGERPRINT, LOCK, PUBLIC] } else { &[] };
    let claim = "the re-run gives the same gates, frames and result";
    Verification { cannot_rerun: rerun.err(), ..Verification::of(checks, claim, published, needed) }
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
        let problem = "a public value was given, but this race is not sealed";
        return (!published.public.is_empty()).then(|| Err(problem.into()));
    };
    let problem = "the race's seed is not the hash of the revealed seed, the lock and the public value";
    let quoted = |public: &str| format!("public value {public:?}");
    let announced = published.public.values().map(|public| quoted(&tidy_public(public)));
    let announced = announced.reduce(|first, next| format!("{first} and {next}"));
    Some(
        require(proof.race_seed() == *seed, problem)
            .and_then(|()| as_published(quoted(&proof.public), announced)),
    )
}

fn check_lock(race: &Race, setup: &Setup, seal: Option<&Proof>, published: &Published) -> Finding {
    let locked = &setup.locked;
    let shown = &race.timeline;
    require(setup.is_consistent(), "the card is not the field that was locked")?;
    require(
        shown.course == locked.course && race.track == setup.track,
        "the course on show is not the one that was locked",
    )?;
    require(
        shown.conditions == locked.conditions && shown.rules == locked.rules(),
        "the conditions on show are not those that were locked",
    )?;
    lock::check_file(setup, published)?;
    let Some(proof) = seal else { return as_published(locked.hash(), published.lock) };
    require(
        lock_hash(setup, &proof.fingerprint) == proof.lock,
        "the field, the course or the purse has changed",
    )?;
    as_published(proof.lock, published.lock)
}

fn check_gates(race: &Race, rerun: &Timeline) -> Finding {
    if let Origin::Simulation { setup, seal: Some(_), .. } = &race.origin {
        lock::check_no_presets(setup)?;
    }
    for (shown, drawn) in race.timeline.starters.iter().zip(&rerun.starters) {
        let name = &drawn.name;
        let gate = drawn.gate;
        require(
            shown == drawn,
            format!("the seed puts {name} in gate {gate}, and the replay's starter there differs"),
        )?;
    }
    Ok(format!("all {} runners are where the seed and the card put them", rerun.starters.len()))
}

fn check_frames(shown: &Timeline, rerun: &Timeline) -> Finding {
    if let Some((index, column)) = first_difference(&shown.frames, &rerun.frames) {
        let tick = index / rerun.starters.len();
        let starter = &rerun.starters[index % rerun.starters.len()];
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
