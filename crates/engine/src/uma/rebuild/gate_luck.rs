//! The luck drawn before the gate: from the game's seed as far as the recording bears it out, and else from
//! what the recording shows.
//!
//! The game draws random terms, force-in, wit checks, start delays, section noise and rushing, in that order.
//! The recorded start delays show where in the stream they lie, and the rest is counted from there.

use super::follow::Subject;
use super::generator;
use crate::luck::{HIGHEST_ROLL, Known, KnownRolls, Occasion, Purpose};
use crate::terrain::SECTIONS;
use crate::uma::racer::StartRoll;
use crate::uma::skills::OwnedRolls;
use crate::uma::{UmaRace, rushed};
use crate::units::{Fixed, Seconds};
use crate::{Era, MAX_RUNNERS};

/// Far more draws than come before any real race's start delays.
const SEARCHED: usize = 8192;
/// The game records a delay in single precision.
const SAME_DELAY: Seconds = fx!(0.000001);
/// A shift in the wit checks can go unseen for a runner or two, since most checks pass anyway.
const UNSEEN_SHIFT: usize = 2;

/// The game's stream, and where the start delays lie in it.
pub struct GameStream {
    pub rolls: Vec<Fixed>,
    delays_at: usize,
    /// Where the force-in rolls lie, if every wit check after them bears that out.
    pub force_in_at: Option<usize>,
    /// The first runner whose wit checks can be counted back from the delays.
    pub wit_known_from: usize,
}

impl GameStream {
    /// `race` is in the gate, with the skills fired that did.
    pub fn find(subject: &Subject, race: &UmaRace, skills: &[OwnedRolls]) -> Option<Self> {
        let observed = &subject.observed;
        let rolls: Vec<_> =
            generator::rolls(observed.game_seed?).take(SEARCHED + MAX_RUNNERS * (SECTIONS + 3)).collect();
        let drawn = race
            .racers
            .iter()
            .zip(&observed.results)
            .filter(|(racer, _)| racer.modifiers.start_delay.is_none());
        let delays: Vec<_> =
            drawn.map(|(racer, result)| (racer.longest_start_delay(), result.start_delay)).collect();
        let agreeing = |at: usize| {
            let agrees = |((longest, seen), roll): &(&(Seconds, Seconds), &Fixed)| {
                (longest * *roll).dist(*seen) < SAME_DELAY
            };
            delays.iter().zip(&rolls[at..]).filter(agrees).count()
        };
        let delays_at = (0..SEARCHED).find(|&at| agreeing(at) >= delays.len().div_ceil(2).max(2))?;

        let mut stream = Self { rolls, delays_at, force_in_at: None, wit_known_from: 0 };
        let contradicts =
            |(skill, roll): &(&OwnedRolls, Fixed)| skill.passed_wit_check() && *roll >= skill.wit_chance;
        let contradicted =
            stream.wit_checks(skills).find(contradicts).map(|(skill, _)| skill.runner + UNSEEN_SHIFT);
        let last_unknown = contradicted.max(observed.results.iter().rposition(|result| result.is_stand_in));
        stream.wit_known_from = last_unknown.map_or(0, |runner| runner + 1);
        let drawn_between = skills.iter().filter(|skill| skill.has_wit_check).count() + race.racers.len();
        stream.force_in_at = delays_at.checked_sub(drawn_between).filter(|_| last_unknown.is_none());
        Some(stream)
    }

    /// Each skill that has a wit check, with its roll, from the last back.
    pub fn wit_checks<'a>(&self, skills: &'a [OwnedRolls]) -> impl Iterator<Item = (&'a OwnedRolls, Fixed)> {
        skills
            .iter()
            .rev()
            .filter(|skill| skill.has_wit_check)
            .zip(self.rolls[..self.delays_at].iter().rev().copied())
    }
}

/// The rolls of the start, the noise and rushing. Those that the stream does not give are left open to fitting.
pub fn runners_rolls(subject: &Subject, race: &UmaRace, stream: Option<&GameStream>) -> KnownRolls {
    let (plan, observed, mut rolls) = (&subject.plan, &subject.observed, KnownRolls::new());
    let drawn_delays = race.racers.iter().filter(|racer| racer.modifiers.start_delay.is_none()).count();
    let mut after_delays =
        stream.into_iter().flat_map(|stream| &stream.rolls[stream.delays_at + drawn_delays..]).copied();
    let from_own_seed =
        |occasion| observed.own_seed.map(|seed| Known::exactly(Occasion::roll(occasion, &seed)));
    let open = |occasion| from_own_seed(occasion).unwrap_or(Known::guess(fx!(0.5)));
    for (runner, racer) in race.racers.iter().enumerate() {
        let gate = racer.stall.gate;
        let delay =
            observed.results[runner].start_delay.checked_div(racer.longest_start_delay()).unwrap_or_default();
        rolls.insert(StartRoll::Delay.of(gate), Known::exactly(delay.clamp(Fixed::ZERO, HIGHEST_ROLL)));
        let force_in = stream.and_then(|stream| Some(stream.rolls[stream.force_in_at? + runner]));
        let occasion = StartRoll::ForceIn.of(gate);
        rolls.insert(occasion, force_in.map_or_else(|| open(occasion), Known::exactly));
        for section in 0..SECTIONS as u32 {
            // What Japan's own mechanics draw is unknown, so there the stream is only a first guess.
            let known = if plan.field.era == Era::Japan { Known::guess } else { Known::exactly };
            let occasion = racer.occasion(Purpose::SectionNoise, section);
            rolls.insert(occasion, after_delays.next().map_or_else(|| open(occasion), known));
        }
    }
    for (runner, racer) in race.racers.iter().enumerate() {
        let first_rushed = observed.frames.iter().map(|frame| frame.runners[runner]).find(|seen| seen.rushed);
        let is_rush = |roll: &Fixed| (*roll < racer.rush_chance()) == first_rushed.is_some();
        let shown = if first_rushed.is_some() { Fixed::ZERO } else { HIGHEST_ROLL };
        let roll = after_delays.next().filter(is_rush).map_or(Known::guess(shown), Known::exactly);
        rolls.insert(StartRoll::Rushed.of(racer.stall.gate), roll);
        if let Some(seen) = first_rushed {
            after_delays.next();
            let section =
                (seen.distance / plan.course.section_start(1)).floor() - Fixed::from(rushed::FIRST_SECTION);
            let roll = ((section + fx!(0.5)) / rushed::SECTIONS as i64).clamp(Fixed::ZERO, HIGHEST_ROLL);
            rolls.insert(StartRoll::RushedSection.of(racer.stall.gate), Known::exactly(roll));
        }
    }
    rolls
}
