//! "What if?" on a real race.

use std::sync::Arc;

use super::follow::Subject;
use super::{Real, Rebuilt, corrections, subject_of};
use crate::luck::Knowledge;
use crate::uma::{Detail, UmaRace};
use crate::units::Tick;
use crate::{LockedRace, Outcome, RaceError, Seed, Timeline};

/// A real race with something changed. It is the real race up to the first tick at which anyone's motion differs.
/// From there each roll is drawn from the values that the recording leaves open.
#[derive(Clone)]
pub struct Rerun {
    real: Arc<Real>,
    changed: Subject,
}

/// When a run leaves the real race.
#[derive(Clone, Copy)]
pub(super) enum Leaving {
    WhenMotionDiffers,
    At(Tick),
}

impl Rebuilt {
    /// Readies the same gates to run again, with the changes that `changed` has.
    pub fn rerun(&self, changed: &LockedRace) -> Result<Rerun, RaceError> {
        Ok(Rerun {
            real: self.real.clone(),
            changed: subject_of(changed, self.real.subject.observed.clone())?,
        })
    }

    /// The unchanged race from the gate, with the luck that the recording leaves open drawn afresh.
    pub fn run_afresh(&self, seed: &Seed) -> Outcome {
        self.real.run(&self.real.subject, seed, Leaving::At(1), None).0
    }
}

impl Rerun {
    /// Its result under one seed.
    pub fn run(&self, seed: &Seed) -> Outcome {
        self.real.run(&self.changed, seed, Leaving::WhenMotionDiffers, None).0
    }

    /// Its result, and then that of the unchanged race when it is let go at the same tick with the same luck.
    pub fn run_with_and_without(&self, seed: &Seed) -> [Outcome; 2] {
        let (with, left_at) = self.real.run(&self.changed, seed, Leaving::WhenMotionDiffers, None);
        [with, self.real.run(&self.real.subject, seed, Leaving::At(left_at.unwrap_or(Tick::MAX)), None).0]
    }

    /// All of it under one seed.
    pub fn record(&self, seed: &Seed) -> Timeline {
        self.real.record(&self.changed, seed)
    }
}

impl Real {
    pub(super) fn record(&self, subject: &Subject, seed: &Seed) -> Timeline {
        let race = subject.load(seed, &self.rolls, Knowledge::Exact, &self.script, Detail::Result);
        let mut timeline = race.open_timeline(&subject.plan);
        let (outcome, left_at) = self.run(subject, seed, Leaving::WhenMotionDiffers, Some(&mut timeline));
        let made = self.corrections.partition_point(|it| left_at.is_none_or(|left_at| it.0 < left_at));
        corrections::work_in(&mut timeline, &self.corrections[..made]);
        let field_size = timeline.starters.len();
        for (frame, result) in timeline.frames.iter_mut().zip(outcome.runners.iter().cycle()).skip(field_size)
        {
            if frame.states.contains(crate::States::FINISHED) {
                frame.place = result.place;
            }
        }
        timeline.outcome = Some(outcome);
        timeline
    }

    /// Gives the result, and the tick at which it left the real race, if it did.
    fn run(
        &self,
        subject: &Subject,
        seed: &Seed,
        leaving: Leaving,
        mut timeline: Option<&mut Timeline>,
    ) -> (Outcome, Option<Tick>) {
        let detail = if timeline.is_some() { Detail::Everything } else { Detail::Result };
        let (plan, mut race) =
            (&subject.plan, subject.load(seed, &self.rolls, Knowledge::Exact, &self.script, detail));
        let (mut left_at, mut corrections) = (None, self.corrections.iter().peekable());
        while !race.traffic.all_home() {
            race.move_field(plan);
            race.place_stand_ins(&subject.observed);
            if left_at.is_none() && self.is_left(&race, leaving) {
                left_at = Some(race.tick);
                race.luck.know(self.rolls.clone(), Knowledge::Ranges);
                race.drop_script();
            }
            while let Some(&(_, runner, by)) =
                corrections.next_if(|it| left_at.is_none() && it.0 == race.tick)
            {
                race.correct(runner, by);
            }
            race.end_tick(plan);
            if let Some(timeline) = &mut timeline {
                race.record(plan, timeline);
            }
        }
        let mut runners = race.results(plan);
        for (ours, seen) in runners.iter_mut().zip(&subject.observed.results).filter(|_| left_at.is_none()) {
            (ours.place, ours.time, ours.shown_time) = (seen.place, seen.time, seen.shown_time);
            (ours.start_delay, ours.spurt_start) = (seen.start_delay, seen.spurt_start);
        }
        (Outcome { hash: None, runners }, left_at)
    }

    fn is_left(&self, race: &UmaRace, leaving: Leaving) -> bool {
        match leaving {
            Leaving::At(tick) => race.tick >= tick,
            Leaving::WhenMotionDiffers => {
                let real = self.motion.chunks(race.racers.len()).nth(race.tick as usize - 1);
                real.is_none_or(|real| !race.motion().eq(real.iter().copied()))
            }
        }
    }
}
