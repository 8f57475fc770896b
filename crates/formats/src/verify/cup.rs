//! Drawing and running a whole cup again, and holding its file against that.

use furlong_engine::Digest;

use super::published::{FINGERPRINT, LOCK, PUBLIC};
use super::{Check, Finding, Part, Published, Verification, as_published, require};
use crate::SkillBook;
use crate::cup::{Cup, CupRace, Round};
use crate::seal::{fingerprint, tidy_public};

pub(super) fn verify(cup: &Cup, published: &Published) -> Verification {
    let mut checks = vec![
        Check::of(Part::Fingerprint, check_fingerprint(cup, published)),
        Check::of(Part::Lock, check_lock(cup, published)),
        Check::of(Part::Entries, check_entries(cup, published)),
        Check::of(Part::Seed, check_seeds(cup, published)),
    ];
    let rerun = cup.other_rules().map_or_else(|| rerun(cup), Err);
    match &rerun {
        Ok(rerun) => checks.extend([
            Check::of(Part::Draws, check_draws(cup, rerun)),
            Check::of(Part::Result, check_results(cup, rerun, published)),
            Check::of(Part::Points, check_points(cup, rerun)),
        ]),
        Err(_) => checks.extend([Part::Draws, Part::Result, Part::Points].map(Check::unchecked)),
    }
    let (claim, needed): (_, &[&str]) = match (cup.lock, cup.rounds.len()) {
        (None, _) => ("entries are still open, and the fingerprint stands for these terms", &[FINGERPRINT]),
        (_, 0) => ("no round has been run, and the lock stands for these entries", &[FINGERPRINT, LOCK]),
        _ if cup.is_over() => ("the re-run gives every draw, result and point", &[FINGERPRINT, LOCK, PUBLIC]),
        _ => ("the re-run gives the rounds so far, and more are to come", &[FINGERPRINT, LOCK, PUBLIC]),
    };
    let mut found = Verification::of(checks, claim, published, needed);
    if !published.public.is_empty() && published.public.len() < cup.rounds.len() {
        found.not_compared_with.push("public value of every round");
    }
    Verification { cannot_rerun: rerun.err(), ..found }
}

/// The cup as its terms, its entries and its revealed seeds give it. No stored result is used.
fn rerun(cup: &Cup) -> Result<Cup, String> {
    let mut rerun = Cup { rounds: Vec::new(), ..cup.clone() };
    for round in &cup.rounds {
        if !rerun.is_over() {
            let again =
                rerun.run_round(round.secret_seed, &round.public).map_err(|error| error.to_string())?;
            rerun.rounds.push(again);
        }
    }
    Ok(rerun)
}

fn check_fingerprint(cup: &Cup, published: &Published) -> Finding {
    require(cup.fingerprint_hash() == cup.fingerprint, "the terms have changed since the opening")?;
    for (index, (round, committed)) in cup.rounds.iter().zip(&cup.seed_fingerprints).enumerate() {
        let problem = format!("the revealed seed of round {} has another hash", index + 1);
        require(fingerprint(&round.secret_seed) == *committed, problem)?;
    }
    as_published(cup.fingerprint, published.fingerprint)
}

fn check_lock(cup: &Cup, published: &Published) -> Finding {
    let Some(lock) = cup.lock else {
        require(published.lock.is_none(), "a lock was published, but in this file entries are still open")?;
        return Ok("entries are still open".to_owned());
    };
    require(cup.lock_hash() == lock, "the entries or their skills have changed since entries closed")?;
    as_published(lock, published.lock)
}

fn check_entries(cup: &Cup, published: &Published) -> Finding {
    // Taking them all in again applies every rule of entry, with the cup's own skills and no others.
    let mut again = Cup { entries: Vec::new(), lock: None, rounds: Vec::new(), ..cup.clone() };
    let book = SkillBook::builtin();
    if cup.other_rules().is_none() {
        for (entry, admitted) in cup.entries.iter().zip(again.admit(cup.entries.clone(), &book)) {
            admitted.map_err(|problem| format!("{}: {problem}", entry.entrant))?;
        }
        require(again.entries == cup.entries, "an entry is there twice")?;
        require(again.skills == cup.skills, "its skills are not those that its runners hold")?;
    }
    let mut detail = format!("all {} are within the limits", cup.entries.len());
    for hers in &published.entries {
        let name = &hers.entrant;
        let index = cup.find(name).ok_or_else(|| format!("{name} is not in this cup"))?;
        require(cup.entries[index] == *hers, format!("{name}'s entry is not as she sent it"))?;
        detail += &format!("; {name}'s is as she sent it");
    }
    Ok(detail)
}

fn check_seeds(cup: &Cup, published: &Published) -> Finding {
    for (&number, public) in &published.public {
        let round = (number.checked_sub(1).and_then(|index| cup.rounds.get(index)))
            .ok_or_else(|| format!("round {number} has a public value, but this file stops before it"))?;
        as_published(format!("{:?}", round.public), Some(format!("{:?}", tidy_public(public))))
            .map_err(|problem| format!("round {number}: {problem}"))?;
    }
    let values = cup.rounds.iter().map(|round| format!("{:?}", round.public)).collect::<Vec<_>>();
    Ok(match published.public.len() {
        _ if values.is_empty() => "no round has been run".to_owned(),
        given if given == values.len() => format!("public values {}, as published", values.join(", ")),
        _ => format!("public values {}", values.join(", ")),
    })
}

/// The first race at which `read` gives something else in the file than in the re-run.
fn compare<T: PartialEq>(cup: &Cup, rerun: &Cup, read: impl Fn(&CupRace) -> T) -> Result<usize, String> {
    for (round, (shown, again)) in cup.rounds.iter().zip(&rerun.rounds).enumerate() {
        let of = |round: &Round, race: usize| round.races.get(race).map(&read);
        let mut races = 0..shown.races.len().max(again.races.len());
        if let Some(race) = races.find(|&race| of(shown, race) != of(again, race)) {
            return Err(format!("race {} of round {}", race + 1, round + 1));
        }
    }
    Ok(rerun.rounds.iter().map(|round| round.races.len()).sum())
}

fn check_draws(cup: &Cup, rerun: &Cup) -> Finding {
    let drawn = |race: &CupRace| {
        let gates = race.results.iter().map(|result| {
            (result.entrant, result.runners.iter().map(|runner| runner.gate).collect::<Vec<_>>())
        });
        (race.lock, gates.collect::<Vec<_>>())
    };
    let races = compare(cup, rerun, drawn).map_err(|race| format!("the seed draws {race} otherwise"))?;
    require(cup.rounds.len() == rerun.rounds.len(), "it has a round after the last")?;
    Ok(format!("the fields and gates of all {races} races are those that the seeds draw"))
}

fn check_results(cup: &Cup, rerun: &Cup, published: &Published) -> Finding {
    let finish = |race: &CupRace| {
        let runners = race.results.iter().map(|result| (result.place, result.runners.clone()));
        (race.result_hash, runners.collect::<Vec<_>>())
    };
    let races = compare(cup, rerun, finish).map_err(|race| format!("{race} ends otherwise"))?;
    let detail = format!("all {races} races end as the file says");
    let Some(announced) = published.result else { return Ok(detail) };
    let hashes: Vec<Digest> = (1..=rerun.rounds.len()).map(|rounds| rerun.result_hash(rounds)).collect();
    let round = (hashes.iter().position(|hash| *hash == announced))
        .ok_or_else(|| format!("no round of this file has the published result hash {announced}"))?;
    Ok(format!("{detail}, and up to round {} as published", round + 1))
}

fn check_points(cup: &Cup, rerun: &Cup) -> Finding {
    let scores = |race: &CupRace| race.results.iter().map(|result| result.score).collect::<Vec<_>>();
    compare(cup, rerun, scores).map_err(|race| format!("{race} earns otherwise"))?;
    Ok("each entrant has what her places earn".to_owned())
}
