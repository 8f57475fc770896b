//! Rebuilding a recorded race on the engine, so that every hidden number of it is known.
//!
//! Traffic is chaotic, so the engine cannot be left to run: at each recorded frame it is set to what was recorded.
//! How near it came beforehand is the race's [`Agreement`].

mod corrections;
mod fit;
mod follow;
mod gate_luck;
mod generator;
mod notes;
mod observed;
mod outcomes;
mod rerun;
mod skill_luck;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use observed::{Observed, ObservedFrame, ObservedResult, Sighting};
pub use rerun::Rerun;

use self::fit::Fit;
use self::follow::{Correction, Subject};
use self::gate_luck::GameStream;
use self::skill_luck::Alignment;
use super::skills::OwnedRolls;
use super::{Detail, Script, UmaRace, ticks};
use crate::luck::{HIGHEST_ROLL, Knowledge, Known, KnownRolls};
use crate::traffic::columns::{Across, Along};
use crate::units::Tick;
use crate::{Agreement, Firing, LockedRace, Matches, Prepared, RaceError, RunnerAgreement, Timeline};

/// A firing this near the recorded one is the same one.
const SAME_FIRING: Tick = ticks(fx!(1));
/// How often the script may grow before it takes over every skill.
const SCRIPT_ROUNDS: usize = 4;

/// A recorded race, with all the luck that it took.
#[derive(Clone)]
pub struct Rebuilt {
    real: Arc<Real>,
    agreement: Agreement,
}

/// All that is needed to run the real race again.
struct Real {
    subject: Subject,
    rolls: Arc<KnownRolls>,
    /// For the skills whose conditions do not give the very ticks that were recorded.
    script: Script,
    /// With the tick and the runner of each, in order.
    corrections: Vec<(Tick, usize, Correction)>,
    /// Every runner's distance and lane after each tick's move, before any correction.
    motion: Vec<(Along, Across)>,
}

fn subject_of(race: &LockedRace, observed: Arc<Observed>) -> Result<Subject, RaceError> {
    let prepared = Prepared::new(race)?;
    let (plan, stalls) =
        (prepared.uma_plan().cloned().ok_or(RaceError::Recording)?, prepared.stalls(&0.into()));
    observed.check(stalls.len())?;
    Ok(Subject { plan, stalls, observed })
}

impl Rebuilt {
    /// Finds the luck with which the field of `race`, in the recording's gates, runs as it was recorded.
    pub fn new(race: &LockedRace, observed: Arc<Observed>) -> Result<Self, RaceError> {
        let subject = subject_of(race, observed)?;
        let (whole_script, in_gate) = subject.in_gate();
        let skills = subject.owned_rolls(&in_gate);
        let stream = GameStream::find(&subject, &in_gate, &skills);
        let gate_rolls = gate_luck::runners_rolls(&subject, &in_gate, stream.as_ref());
        let mut rolls = Fit::find_rolls(&subject, &whole_script, gate_rolls);

        let is_whole = subject.observed.results.iter().all(|result| !result.is_stand_in);
        let alignment = stream
            .as_ref()
            .filter(|_| is_whole)
            .map_or_else(|| Alignment::unknown(&skills), |it| Alignment::of(&skills, it));
        skill_luck::add_rolls(&mut rolls, &skills, stream.as_ref(), &alignment);
        let mut rolls = Arc::new(rolls);
        let by_conditions = subject.fail_open_wit_checks(&mut rolls, &skills);
        let script = subject.least_script(&rolls, by_conditions.clone()).unwrap_or(whole_script);

        let mut real = Real { subject, rolls, script, corrections: Vec::new(), motion: Vec::new() };
        let runners = real.write_down();
        let (subject, recorded) = (&real.subject, &real.subject.observed.firings);
        let mut agreement = Agreement {
            runners,
            skills_fired: subject.unmatched(recorded, &[], 0).len() as u32,
            skills_missed: subject.unmatched(recorded, &by_conditions, SAME_FIRING),
            skills_extra: subject.unmatched(&by_conditions, recorded, SAME_FIRING),
            notes: subject.notes_on_luck(stream.as_ref()),
        };
        agreement.notes.extend(subject.notes_on_skills(&skills, &alignment, &agreement));
        agreement.notes.extend(subject.note_on_runners(&agreement));
        Ok(Self { real: real.into(), agreement })
    }

    /// How well a race follows a recording with no roll fitted: enough to tell one course from another quickly.
    pub fn rough_matches(race: &LockedRace, observed: Arc<Observed>) -> Result<Matches, RaceError> {
        let subject = subject_of(race, observed)?;
        let (script, in_gate) = subject.in_gate();
        let stream = GameStream::find(&subject, &in_gate, &[]);
        let rolls = gate_luck::runners_rolls(&subject, &in_gate, stream.as_ref()).into();
        let (mut race, mut all) =
            (subject.load(&0.into(), &rolls, Knowledge::Fitting, &script, Detail::Result), Vec::new());
        subject.follow(&mut race, Tick::MAX, |_, miss| all.push(miss.matches()));
        Ok(all.into_iter().sum())
    }

    /// How near the engine came to the recording.
    pub fn agreement(&self) -> &Agreement {
        &self.agreement
    }

    /// The race with every channel. Its places, times and recorded frames are the game's.
    pub fn timeline(&self) -> Timeline {
        Timeline {
            agreement: Some(self.agreement.clone()),
            ..self.real.record(&self.real.subject, &0.into())
        }
    }
}

impl Subject {
    /// A script of every skill, and the race in the gate under it.
    fn in_gate(&self) -> (Script, UmaRace) {
        let owned = |(runner, stall): (u8, &crate::race::Stall)| {
            self.plan.field.runners[stall.entry].skills.iter().map(move |owned| (runner, owned.id))
        };
        let script = Script::new(&self.observed.firings, (0..).zip(&self.stalls).flat_map(owned).collect());
        let race = self.load(&0.into(), &Arc::default(), Knowledge::Fitting, &script, Detail::Result);
        (script, race)
    }

    fn owned_rolls(&self, in_gate: &UmaRace) -> Vec<OwnedRolls> {
        // A skill fires from where she stood before that tick's move.
        let whereabouts = |firing: &Firing| {
            let seen = self.observed.between_frames(firing.runner.into(), firing.tick.saturating_sub(1));
            seen.map(|seen| seen.distance).unwrap_or_default()
        };
        in_gate.owned_rolls(&self.plan, &self.observed.firings, whereabouts)
    }

    /// What fires when all but the scripted skills go by their conditions. A stand-in's always follow the recording.
    fn firings(&self, rolls: &Arc<KnownRolls>, script: &Script) -> Vec<Firing> {
        let mut race = self.load(&0.into(), rolls, Knowledge::Fitting, script, Detail::Result);
        self.follow(&mut race, Tick::MAX, |_, _| {});
        race.skills.firings().collect()
    }

    fn stand_ins_skills(&self) -> BTreeSet<(u8, u32)> {
        let theirs = self
            .observed
            .firings
            .iter()
            .filter(|it| self.observed.results[usize::from(it.runner)].is_stand_in);
        theirs.map(|firing| (firing.runner, firing.skill)).collect()
    }

    /// A skill that would have fired and never did must have failed its wit check, if nothing says that it passed.
    /// Gives what the conditions fire after that.
    fn fail_open_wit_checks(&self, rolls: &mut Arc<KnownRolls>, skills: &[OwnedRolls]) -> Vec<Firing> {
        let script = Script::new(&self.observed.firings, self.stand_ins_skills());
        for _ in 0..SCRIPT_ROUNDS {
            let fired = self.firings(rolls, &script);
            let is_among = |skill: &OwnedRolls, firings: &[Firing]| {
                firings.iter().any(|it| (usize::from(it.runner), it.skill) == (skill.runner, skill.id))
            };
            let is_open = |skill: &&OwnedRolls| {
                skill.has_wit_check && rolls[&skill.wit_check()] == Known::guess(Default::default())
            };
            let failed = skills
                .iter()
                .filter(is_open)
                .filter(|it| is_among(it, &fired) && !is_among(it, &self.observed.firings));
            let failed: Vec<_> =
                failed.map(|skill| (skill.wit_check(), Known::guess(HIGHEST_ROLL))).collect();
            if failed.is_empty() {
                return fired;
            }
            Arc::make_mut(rolls).extend(failed);
        }
        self.firings(rolls, &script)
    }

    /// The fewest skills to script so that every skill fires at its recorded tick. The rest stay open to a what-if.
    fn least_script(&self, rolls: &Arc<KnownRolls>, mut fired: Vec<Firing>) -> Option<Script> {
        let (recorded, mut scripted) = (&self.observed.firings, self.stand_ins_skills());
        for _ in 0..SCRIPT_ROUNDS {
            let wrong = [self.unmatched(recorded, &fired, 0), self.unmatched(&fired, recorded, 0)];
            let before = scripted.len();
            scripted.extend(wrong.iter().flatten().map(|firing| (firing.runner, firing.skill)));
            let is_done = scripted.len() == before;
            let script = Script::new(recorded, scripted.clone());
            if is_done {
                return Some(script);
            }
            fired = self.firings(rolls, &script);
        }
        None
    }

    /// Those of `firings` with no match among `others` within so many ticks. Stand-ins' are left out.
    fn unmatched(&self, firings: &[Firing], others: &[Firing], within: Tick) -> Vec<Firing> {
        let mut others = others.to_vec();
        let is_unmatched = |firing: &&Firing| {
            let is_same = |it: &Firing| {
                Firing { tick: it.tick, ..**firing } == *it && it.tick.abs_diff(firing.tick) <= within
            };
            others.iter().position(is_same).map(|index| others.remove(index)).is_none()
        };
        let own = firings.iter().filter(|it| !self.observed.results[usize::from(it.runner)].is_stand_in);
        own.filter(is_unmatched).copied().collect()
    }
}

impl Real {
    /// Runs the race once more, keeps its motion and corrections, and narrows its rolls to what the recording shows.
    fn write_down(&mut self) -> Vec<RunnerAgreement> {
        let (subject, observed) = (&self.subject, &self.subject.observed);
        let mut race = subject.load(&0.into(), &self.rolls, Knowledge::Fitting, &self.script, Detail::Result);
        let mut runners = vec![RunnerAgreement::default(); subject.stalls.len()];
        let mut next = subject.frame_after(0);
        while !race.traffic.all_home() {
            race.move_field(&subject.plan);
            race.place_stand_ins(observed);
            self.motion.extend(race.motion());
            let (tick, since) =
                (race.tick, next.checked_sub(1).map_or(0, |before| observed.frames[before].tick + 1));
            subject.hold_to_frames(&mut race, &mut next, |runner, miss| {
                self.corrections.push((tick, runner, miss.correction()));
                runners[runner].add(miss.matches(), since..tick + 1);
            });
            race.end_tick(&subject.plan);
        }
        for (runner, _) in runners.iter_mut().zip(&observed.results).filter(|(_, result)| result.is_stand_in)
        {
            runner.unsure.push(0..race.tick + 1);
        }
        outcomes::narrow_ranges(Arc::make_mut(&mut self.rolls), &race.luck.questions);
        runners
    }
}

impl RunnerAgreement {
    /// Counts one frame, which ends these ticks.
    fn add(&mut self, frame: Matches, ticks: std::ops::Range<Tick>) {
        self.matches = [self.matches, frame].into_iter().sum();
        if frame.speed.min(frame.distance).min(frame.hp).min(frame.lane) < frame.frames {
            match self.unsure.last_mut() {
                Some(last) if last.end == ticks.start => last.end = ticks.end,
                _ => self.unsure.push(ticks),
            }
        }
    }
}
