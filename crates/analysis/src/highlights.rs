//! The moves that decided a race, and the events that are worth a mark.

use std::ops::Range;

use furlong_engine::skill::Rarity;
use furlong_engine::units::Tick;
use furlong_engine::{EventKind, SkillLabel, Timeline};

/// The places that a move gains are counted over this long.
const PAY_OFF_S: f64 = 5.0;
/// The lead changes with every stride out of the gate.
const SETTLING_S: f32 = 5.0;

/// A change of lead, a contest, a spurt or a skill.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    /// Seconds since the gates opened.
    pub at_s: f64,
    /// Who made it, in gate order.
    pub runner: usize,
    /// It is more the better she finished, the later it came, and the more places it gained.
    pub weight: f64,
}

/// The weightiest moves within a time, in race order, each more than `apart_s` from the others.
/// A race that has not finished has none.
pub fn decisive_moves(timeline: &Timeline, within_s: Range<f64>, apart_s: f64, most: usize) -> Vec<Move> {
    let mut candidates = moves(timeline);
    candidates.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let mut chosen: Vec<Move> = Vec::new();
    for candidate in candidates.into_iter().filter(|candidate| within_s.contains(&candidate.at_s)) {
        if chosen.len() < most && chosen.iter().all(|other| (candidate.at_s - other.at_s).abs() > apart_s) {
            chosen.push(candidate);
        }
    }
    chosen.sort_by(|a, b| a.at_s.total_cmp(&b.at_s));
    chosen
}

fn moves(timeline: &Timeline) -> Vec<Move> {
    let Some(outcome) = &timeline.outcome else { return Vec::new() };
    let events = timeline.events.iter().filter_map(|event| {
        let drama = match event.kind {
            EventKind::TakesLead => 5.0,
            EventKind::Duel => 3.5,
            EventKind::Spurt => 2.5,
            EventKind::SpotStruggle | EventKind::OutOfHp | EventKind::Rushed => 1.5,
            _ => return None,
        };
        Some((event.tick, event.runner, drama))
    });
    let skills = timeline.activations.iter().map(|activation| {
        let rarity = timeline.skill_labels.get(&activation.skill).map(|label| label.rarity);
        let drama = if rarity.is_some_and(|rarity| rarity != Rarity::default()) { 3.0 } else { 1.0 };
        (activation.tick, activation.runner, drama)
    });
    let pay_off_ticks = (PAY_OFF_S / timeline.tick_length.to_num::<f64>()) as Tick;
    let weigh = |(tick, runner, drama): (Tick, u8, f64)| {
        let runner = usize::from(runner);
        let lateness = f64::from(tick) / f64::from(timeline.tick_count());
        let gained =
            timeline.at(tick)[runner].place.saturating_sub(timeline.at(tick + pay_off_ticks)[runner].place);
        let place = f64::from(outcome.runners[runner].place.max(1));
        let weight = (drama + f64::from(gained)) * (0.3 + lateness) / place;
        Move { at_s: timeline.time_of(tick).to_num(), runner, weight }
    };
    events.chain(skills).map(weigh).collect()
}

/// Something that happened, to be marked on a time line.
#[derive(Clone, Copy, Debug)]
pub struct Mark<'a> {
    /// When.
    pub tick: Tick,
    /// To whom, in gate order.
    pub runner: usize,
    /// What.
    pub what: Marked<'a>,
}

/// What a [`Mark`] is of.
#[derive(Clone, Copy, Debug)]
pub enum Marked<'a> {
    /// One of the race's events.
    Event(EventKind),
    /// A skill that fired.
    Skill(&'a SkillLabel),
}

/// All that happens to the followed runner, and the turning points of the race, the most telling first.
pub fn marks(timeline: &Timeline, followed: Option<usize>) -> Vec<Mark<'_>> {
    let mut marks = Vec::new();
    let (mut has_spurt, mut has_finish) = (false, false);
    for event in &timeline.events {
        let runner = usize::from(event.runner);
        let is_first = |seen: &mut bool| !std::mem::replace(seen, true);
        let rank = match event.kind {
            EventKind::Finish => is_first(&mut has_finish).then_some(0),
            EventKind::Spurt => is_first(&mut has_spurt).then_some(2),
            EventKind::TakesLead if timeline.time_of(event.tick) < SETTLING_S => continue,
            EventKind::TakesLead => Some(3),
            EventKind::Duel | EventKind::SpotStruggle | EventKind::Rushed | EventKind::LateStart => Some(5),
            EventKind::OutOfHp => Some(6),
            _ => None,
        };
        let rank = if followed == Some(runner) {
            Some(1)
        } else {
            rank.filter(|&rank| followed.is_none() || rank <= 3)
        };
        marks.extend(
            rank.map(|rank| (rank, Mark { tick: event.tick, runner, what: Marked::Event(event.kind) })),
        );
    }
    for activation in timeline.activations.iter().filter(|activation| activation.tick > 0) {
        let runner = usize::from(activation.runner);
        let Some(skill) = timeline.skill_labels.get(&activation.skill) else { continue };
        let rank = match followed {
            Some(followed) => (followed == runner).then_some(1),
            None => (skill.rarity > Rarity::White).then_some(if skill.rarity > Rarity::Gold { 4 } else { 7 }),
        };
        marks.extend(
            rank.map(|rank| (rank, Mark { tick: activation.tick, runner, what: Marked::Skill(skill) })),
        );
    }
    marks.sort_by_key(|(rank, _)| *rank);
    marks.into_iter().map(|(_, mark)| mark).collect()
}
