//! How well the engine followed a real race, as figures and words.

use std::ops::Range;

use furlong_engine::units::Tick;
use furlong_engine::{Agreement, Matches, Timeline};
use serde::Serialize;

/// Below this share of frames, a race or a runner was not followed well enough to rely on.
pub const WELL_FOLLOWED: f64 = 0.9;

/// The shares of recorded frames, from 0 to 1, that the engine predicted from the frame before.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Shares {
    /// Within 0.02 m/s.
    pub speed: f64,
    /// Within 0.05 m.
    pub distance: f64,
    /// Within 1.5 HP.
    pub hp: f64,
    /// Within 0.1 m.
    pub lane: f64,
}

impl Shares {
    /// All are 0 if no frame was compared.
    pub fn of(matches: Matches) -> Self {
        let Matches { speed, distance, hp, lane, .. } = matches;
        let [speed, distance, hp, lane] =
            [speed, distance, hp, lane].map(|count| matches.share(count).to_num());
        Self { speed, distance, hp, lane }
    }
}

/// A runner's share for speed. Only a rebuilt race has one.
pub fn runner_agreement(race: &Timeline, runner: usize) -> Option<f64> {
    Some(Shares::of(race.agreement.as_ref()?.runners.get(runner)?.matches).speed)
}

/// The ticks at which a runner's hidden numbers may be wrong. Our own races have none.
pub fn unsure_ticks(race: &Timeline, runner: usize) -> &[Range<Tick>] {
    race.agreement.as_ref().and_then(|agreement| agreement.runners.get(runner)).map_or(&[], |own| &own.unsure)
}

/// Whether her hidden numbers at this tick may be wrong.
pub fn is_unsure(race: &Timeline, runner: usize, tick: Tick) -> bool {
    race.agreement.as_ref().is_some_and(|agreement| !agreement.is_sure(runner, tick))
}

/// How long they are in all.
pub fn unsure_seconds(race: &Timeline, runner: usize) -> f64 {
    let ticks: usize = unsure_ticks(race, runner).iter().map(Range::len).sum();
    ticks as f64 * race.tick_length.to_num::<f64>()
}

/// Whether the capture lacks her stats, so that the engine only moved her along her recorded frames.
pub fn is_stand_in(race: &Timeline, runner: usize) -> bool {
    let own = race.agreement.as_ref().and_then(|agreement| agreement.runners.get(runner));
    own.is_some_and(|own| own.matches.frames == 0)
}

/// A sentence on the skills that the engine's own conditions fired.
pub fn skills_in_words(agreement: &Agreement) -> String {
    let fired = agreement.skills_fired;
    let missed = agreement.skills_missed.len();
    let extra = agreement.skills_extra.len();
    format!("Of {fired} firings of skills, the engine's own conditions missed {missed} and added {extra}.")
}
