//! Checking a lock before the off, and a race against its lock afterwards.

use super::published::{FINGERPRINT, LOCK};
use super::{Check, Finding, Part, Published, Verification, as_published, require};
use crate::cup::as_entered;
use crate::seal::{Lock, preset_gate};
use crate::{Entry, Setup};

pub(super) fn verify(lock: &Lock, published: &Published) -> Verification {
    let cannot_rerun = lock.other_rules();
    let field = match cannot_rerun {
        Some(_) => Check::unchecked(Part::Lock),
        None => Check::of(Part::Lock, check_hash(lock, published)),
    };
    let gates = check_no_presets(&lock.setup).map(|()| "every gate is left to the draw".to_owned());
    let mut checks = vec![
        Check::of(Part::Fingerprint, as_published(lock.fingerprint, published.fingerprint)),
        field,
        Check::of(Part::Gates, gates),
    ];
    checks.extend(check_entries(&lock.setup, published));
    let before_the_off = Published { public: Default::default(), result: None, ..published.clone() };
    let claim = "the lock's hash stands for the field that it shows";
    Verification { cannot_rerun, ..Verification::of(checks, claim, &before_the_off, &[FINGERPRINT, LOCK]) }
}

fn check_hash(lock: &Lock, published: &Published) -> Finding {
    require(lock.is_intact(), "its hash is that of another field than the one that it shows")?;
    check_file(&lock.setup, published)?;
    as_published(lock.hash, published.lock)
}

/// Holds a field against the one that the published lock shows. It needs no rules, so it works on any version.
pub(super) fn check_file(setup: &Setup, published: &Published) -> Result<(), String> {
    let Some(lock) = &published.lock_file else { return Ok(()) };
    let ran = &setup.card.runners;
    let shown = &lock.setup.card.runners;
    if let Some((runner, _)) = shown.iter().zip(ran).find(|(shown, ran)| shown != ran) {
        return Err(format!("{} is not as the published lock shows her", runner.name));
    }
    require(
        setup.locked == lock.setup.locked && setup.card.purse == lock.setup.card.purse,
        "the field, the skills, the course, the day or the purse is not as the published lock shows it",
    )
}

pub(super) fn check_no_presets(setup: &Setup) -> Result<(), String> {
    preset_gate(setup).map_or(Ok(()), |(name, gate)| {
        Err(format!("{name} was put in gate {gate}, but a sealed race draws its gates"))
    })
}

/// A look decides nothing.
fn as_run(runner: &Entry) -> Entry {
    Entry { look: Default::default(), ..as_entered(runner) }
}

/// Whether the verifier's own runners are on the card, if she gave any.
pub(super) fn check_entries(setup: &Setup, published: &Published) -> Option<Check> {
    let field: Vec<_> = setup.card.runners.iter().map(as_run).collect();
    let hers: Vec<_> = published.entries.iter().flat_map(|entry| &entry.runners).collect();
    let names = hers.iter().map(|runner| runner.name.as_str()).collect::<Vec<_>>().join(", ");
    let finding = match hers.iter().find(|runner| !field.contains(&as_run(runner))) {
        Some(runner) => Err(format!("{} is not in the field as she was entered", runner.name)),
        None => Ok(format!("in the field as entered: {names}")),
    };
    (!hers.is_empty()).then(|| Check::of(Part::Entries, finding))
}
