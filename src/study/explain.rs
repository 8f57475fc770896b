//! What an explanation needs beyond the race's own timeline.

use std::ops::ControlFlow;

use furlong_analysis::odds::{Batch, Odds};
use furlong_engine::{Channels, LockedRace, Prepared, Timeline};
use furlong_formats::{Origin, Race};

/// How many times a field is run with fresh luck, to place a result among what could have been.
const FRESH_RACES: u64 = 500;

/// Whom a question is about unless it says: the player's own runners, best placed first, or else the runner-up.
pub fn usual_subjects(race: &Timeline) -> Vec<usize> {
    let order = race.outcome.iter().flat_map(|outcome| outcome.finishing_order());
    let own: Vec<usize> = order.clone().filter(|&runner| race.starters[runner].player).collect();
    if own.is_empty() { order.skip(1).take(1).collect() } else { own }
}

/// Runs the field with none of the race's own luck, the same way every time.
pub fn fresh_odds(race: &LockedRace, report: impl FnMut(&Odds) -> ControlFlow<()>) -> Option<Odds> {
    Some(Odds::stream(&Prepared::new(race).ok()?, Batch { seed: 1.into(), races: FRESH_RACES }, report))
}

/// Whether it is a capture that has only what the game recorded.
pub fn needs_rebuilding(race: &Race) -> bool {
    matches!(race.origin, Origin::Capture(_)) && !race.timeline.channels.contains(Channels::TARGET_SPEED)
}
