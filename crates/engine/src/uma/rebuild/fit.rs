//! Finding the rolls that were made in a race.
//!
//! The race is run a leg at a time, at first with nothing coming of any roll. Where a runner then misses a
//! frame, each other outcome of her recent rolls is tried, and the one that fits her frames best is kept.
//! Corrections keep runners all but independent, so one trial tests an outcome for each of them.

use std::sync::Arc;

use super::follow::{Miss, Subject};
use super::outcomes::{Change, Trouble};
use crate::MAX_RUNNERS;
use crate::luck::{Knowledge, Known, KnownRolls, Occasion, Question};
use crate::uma::{Detail, Script, UmaRace, position_keep};
use crate::units::{Fixed, Tick};

/// The game records a frame this often.
const LEG: Tick = 16;
/// How many rolls of one runner can be changed for one leg.
const ROUNDS: usize = 5;
/// A misfit above this is looked into, and a change must gain at least `WORTH_KEEPING`.
const TROUBLE: Fixed = fx!(1);
const WORTH_KEEPING: Fixed = fx!(0.25);
/// Bounds the work on a recording that cannot be fitted: the legs of trials for each leg of the race.
const EFFORT: usize = 700;
/// Trials are run together by how many legs back they begin, the shortest first.
const BATCHES: [usize; 3] = [3, 9, usize::MAX];
/// A miss in speed above this is worth trying two changes at once for.
const PLAIN_MISS: Fixed = fx!(0.015);

type Misfits = [Fixed; MAX_RUNNERS];

impl Miss {
    /// Roughly, in how many of the smallest errors that the recording can show.
    fn misfit(&self) -> Fixed {
        if !self.counts {
            return Fixed::ZERO;
        }
        let by = self.correction();
        by.speed.abs() * 150
            + by.distance.abs() * 25
            + by.hp.abs() * 3
            + by.lane.abs() * 300
            + fx!(10) * i64::from(self.in_wrong_state)
    }
}

/// One leg as it is now fitted.
struct Leg {
    /// As the leg ends.
    race: UmaRace,
    misfits: Misfits,
    /// Each runner's at its last frame.
    misses: [Miss; MAX_RUNNERS],
    questions: Vec<Question>,
}

/// The changes that are left to try for one runner, the latest rolls last, and the best so far.
struct Search {
    runner: usize,
    changes: Vec<Change>,
    best: Option<Change>,
    gain: Fixed,
}

pub struct Fit<'a> {
    subject: &'a Subject,
    script: &'a Script,
    rolls: Arc<KnownRolls>,
    /// The tick at which each leg ends.
    ends: Vec<Tick>,
    legs: Vec<Leg>,
    effort_left: usize,
}

impl<'a> Fit<'a> {
    /// Adds to `rolls`. Those among them that are known exactly stay as they are.
    pub fn find_rolls(subject: &'a Subject, script: &'a Script, rolls: KnownRolls) -> KnownRolls {
        let mut ends: Vec<Tick> = Vec::new();
        for frame in &subject.observed.frames {
            if frame.tick >= ends.last().map_or(LEG, |last| last + LEG) {
                ends.push(frame.tick);
            }
        }
        ends.push(Tick::MAX);
        let mut fit = Self { subject, script, rolls: rolls.into(), ends, legs: Vec::new(), effort_left: 0 };
        for leg in 0..fit.ends.len() {
            fit.effort_left += EFFORT;
            fit.run_legs(leg, leg);
            for _ in 0..ROUNDS {
                let changes = fit.best_changes(leg);
                let Some(from) = changes.iter().map(|change| change.from).min() else { break };
                fit.apply(&changes);
                fit.run_legs(from, leg);
            }
        }
        Arc::unwrap_or_clone(fit.rolls)
    }

    /// The race as a leg begins, with the rolls as they now are.
    fn start_of(&self, leg: usize) -> UmaRace {
        let Some(before) = leg.checked_sub(1) else {
            return self.subject.load(
                &0.into(),
                &self.rolls,
                Knowledge::Fitting,
                self.script,
                Detail::Result,
            );
        };
        let mut race = self.legs[before].race.clone();
        race.luck.know(self.rolls.clone(), Knowledge::Fitting);
        race
    }

    fn run_legs(&mut self, from: usize, to: usize) {
        self.legs.truncate(from);
        for leg in from..=to {
            let (mut race, mut misfits, mut misses) =
                (self.start_of(leg), Misfits::default(), [Miss::default(); _]);
            self.subject.follow(&mut race, self.ends[leg], |runner, miss| {
                misfits[runner] += miss.misfit();
                misses[runner] = miss;
            });
            // With no other holder, the rolls can be changed in place.
            race.luck.know(Arc::default(), Knowledge::Fitting);
            let questions = std::mem::take(&mut race.luck.questions);
            self.legs.push(Leg { race, misfits, misses, questions });
        }
    }

    /// Gives what the rolls were before.
    fn apply(&mut self, changes: &[Change]) -> Vec<(Occasion, Option<Known>)> {
        let rolls = Arc::make_mut(&mut self.rolls);
        let values = changes.iter().flat_map(|change| [Some(change.roll), change.later_roll]).flatten();
        values.map(|(occasion, value)| (occasion, rolls.insert(occasion, Known::guess(value)))).collect()
    }

    /// How much better each runner fits, up to the end of `leg`, with these changes.
    fn try_changes(&mut self, changes: &[Change], leg: usize) -> Misfits {
        let from = changes.iter().map(|change| change.from).min().unwrap_or(leg);
        self.effort_left = self.effort_left.saturating_sub(leg + 1 - from);
        let before = self.apply(changes);
        let mut gains: Misfits =
            std::array::from_fn(|runner| self.legs[from..].iter().map(|leg| leg.misfits[runner]).sum());
        self.subject
            .follow(&mut self.start_of(from), self.ends[leg], |runner, miss| gains[runner] -= miss.misfit());
        let rolls = Arc::make_mut(&mut self.rolls);
        for (occasion, known) in before {
            match known {
                Some(known) => rolls.insert(occasion, known),
                None => rolls.remove(&occasion),
            };
        }
        gains
    }

    /// For each runner who misses a frame of this leg, the change that helps her most, if any does.
    fn best_changes(&mut self, leg: usize) -> Vec<Change> {
        let troubled =
            (0..self.subject.stalls.len()).filter(|&runner| self.legs[leg].misfits[runner] > TROUBLE);
        let mut searches: Vec<_> = troubled
            .map(|runner| Search {
                runner,
                changes: self.trouble(runner).single_changes(),
                best: None,
                gain: WORTH_KEEPING,
            })
            .collect();
        let singles: Vec<_> = searches.iter().map(|search| search.changes.clone()).collect();
        self.search(&mut searches, leg);

        let last_check = position_keep::check_number(self.legs[leg].race.tick);
        for (search, singles) in searches.iter_mut().zip(singles) {
            let trouble = self.trouble(search.runner);
            let is_plain = trouble.miss.in_wrong_state || trouble.miss.correction().speed.abs() > PLAIN_MISS;
            let is_plain = is_plain && !self.is_mended(search, leg);
            search.changes = if is_plain { trouble.paired_changes(&singles, last_check) } else { Vec::new() };
        }
        self.search(&mut searches, leg);
        searches.into_iter().filter_map(|search| search.best).collect()
    }

    fn trouble(&self, runner: usize) -> Trouble<'_> {
        Trouble {
            gate: self.subject.stalls[runner].gate,
            miss: self.legs[self.legs.len() - 1].misses[runner],
            questions: self.legs.iter().map(|leg| leg.questions.as_slice()).collect(),
            rolls: &self.rolls,
            base_speed: self.subject.plan.base_speed,
        }
    }

    fn is_mended(&self, search: &Search, leg: usize) -> bool {
        search.gain > self.legs[leg].misfits[search.runner] - TROUBLE
    }

    /// Tries everyone's changes side by side. One who is mended by a recent roll tries no older ones.
    fn search(&mut self, searches: &mut [Search], leg: usize) {
        searches.iter_mut().for_each(|search| search.changes.sort_by_key(|change| change.from));
        for longest in BATCHES {
            while self.effort_left > 0 {
                let next = |search: &mut Search| search.changes.pop_if(|next| leg - next.from < longest);
                let trial: Vec<_> = searches.iter_mut().map(next).collect();
                let changes: Vec<_> = trial.iter().flatten().copied().collect();
                if changes.is_empty() {
                    break;
                }
                let gains = self.try_changes(&changes, leg);
                for (search, change) in searches.iter_mut().zip(trial) {
                    if change.is_some() && gains[search.runner] > search.gain {
                        (search.gain, search.best) = (gains[search.runner], change);
                    }
                }
            }
            searches
                .iter_mut()
                .filter(|search| self.is_mended(search, leg))
                .for_each(|search| search.changes.clear());
        }
    }
}
