//! Each skill's wit check and random windows: where they lie in the game's stream, or what they must have been.

use std::collections::BTreeMap;

use super::gate_luck::GameStream;
use crate::luck::{Known, KnownRolls};
use crate::uma::skills::OwnedRolls;
use crate::units::Fixed;

/// How many more draws than today a skill may have made on the day.
const MOST_EXTRA_DRAWS: usize = 8;
/// Readings that need this many more changed skills than the best one are given up.
const BEAM: u32 = 1;

/// How a reading of the stream came to an offset after one more skill.
#[derive(Clone, Copy)]
struct Step {
    changed_so_far: u32,
    from: usize,
    /// Whether that skill must have been another on the day.
    is_changed: bool,
}

/// Where each skill's draws begin, if that can be told.
pub struct Alignment {
    starts: Vec<Option<usize>>,
    /// Runs of skills, by index, in each of which one at least has changed since the race.
    pub changed_among: Vec<std::ops::Range<usize>>,
}

impl Alignment {
    pub fn unknown(skills: &[OwnedRolls]) -> Self {
        Self { starts: vec![None; skills.len()], changed_among: Vec::new() }
    }

    /// The reading with the fewest changed skills that puts every firing inside its window.
    pub fn of(skills: &[OwnedRolls], stream: &GameStream) -> Self {
        let mut steps = vec![BTreeMap::from([(0, Step { changed_so_far: 0, from: 0, is_changed: false })])];
        for skill in skills {
            steps.push(next_steps(skill, &steps[steps.len() - 1], stream));
        }
        let last = &steps[skills.len()];
        let end = stream.force_in_at.filter(|end| last.contains_key(end));
        let likeliest = last.iter().min_by_key(|(_, step)| step.changed_so_far).map(|(&offset, _)| offset);
        let Some(mut offset) = end.or(likeliest) else { return Self::unknown(skills) };

        // Going back from the end: between two firings that bear the reading out, a change could lie anywhere.
        let mut alignment = Self::unknown(skills);
        let (mut run_end, mut has_change, mut is_anchored) = (skills.len(), false, end.is_some());
        for index in (0..skills.len()).rev() {
            let step = steps[index + 1][&offset];
            (offset, has_change) = (step.from, has_change || step.is_changed);
            alignment.starts[index] = Some(offset);
            let is_evidence = skills[index].fired_in_window() && !step.is_changed;
            if is_evidence || index == 0 {
                let run = index + usize::from(is_evidence)..run_end;
                if has_change || !is_anchored {
                    alignment.starts[run.clone()].fill(None);
                }
                alignment.changed_among.extend(has_change.then_some(run));
                (run_end, has_change, is_anchored) = (index, false, true);
            }
        }
        alignment
    }
}

fn next_steps(
    skill: &OwnedRolls,
    steps: &BTreeMap<usize, Step>,
    stream: &GameStream,
) -> BTreeMap<usize, Step> {
    let mut next: BTreeMap<usize, Step> = BTreeMap::new();
    for (&from, &Step { changed_so_far, .. }) in steps {
        let mut draws = stream.rolls.iter().skip(from).copied();
        let mut count = 0;
        let fits = skill.draw_terms(|_| {
            count += 1;
            draws.next().unwrap_or_default()
        });
        let as_changed = (0..=count + MOST_EXTRA_DRAWS).map(|count| (count, true));
        for (count, is_changed) in fits.then_some((count, false)).into_iter().chain(as_changed) {
            let step = Step { changed_so_far: changed_so_far + u32::from(is_changed), from, is_changed };
            let held = next.entry(from + count).or_insert(step);
            if step.changed_so_far < held.changed_so_far {
                *held = step;
            }
        }
    }
    let fewest = next.values().map(|step| step.changed_so_far).min().unwrap_or_default();
    next.retain(|_, step| step.changed_so_far <= fewest + BEAM);
    next
}

/// Adds every skill's rolls. A wit check that the stream does not give is taken as passed, and left open.
pub fn add_rolls(
    rolls: &mut KnownRolls,
    skills: &[OwnedRolls],
    stream: Option<&GameStream>,
    alignment: &Alignment,
) {
    for (skill, start) in skills.iter().zip(&alignment.starts) {
        rolls.insert(skill.wit_check(), Known::guess(Fixed::ZERO));
        rolls.extend(skill.forced_pick().map(|occasion| (occasion, Known::exactly(Fixed::ZERO))));
        match stream.zip(*start) {
            Some((stream, start)) => {
                let mut draws = stream.rolls.iter().skip(start).copied();
                skill.draw_terms(|occasion| {
                    let roll = draws.next().unwrap_or_default();
                    rolls.insert(occasion, Known::exactly(roll));
                    roll
                });
            }
            None => skill.infer_terms(rolls),
        }
    }
    for stream in stream.iter() {
        let known = stream.wit_checks(skills).filter(|(skill, _)| skill.runner >= stream.wit_known_from);
        rolls.extend(known.map(|(skill, roll)| (skill.wit_check(), Known::exactly(roll))));
    }
}
