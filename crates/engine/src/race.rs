//! Running a locked race, under either rule set.

use std::sync::Arc;

use crate::classic::{ClassicPlan, ClassicRace};
use crate::luck::draw_gates;
use crate::skill::Skill;
use crate::uma::{Detail, UmaPlan, UmaRace};
use crate::units::Seconds;
use crate::{Digest, Field, LockedRace, MAX_RUNNERS, Outcome, RaceError, Seed, Span, Timeline, finish};

/// A locked race, checked and made ready for any number of seeds. Clones share it.
#[derive(Clone)]
pub struct Prepared(Arc<Shared>);

struct Shared {
    locked: LockedRace,
    preset_gates: Vec<Option<u8>>,
    shape: Digest,
    plan: PlanByRules,
}

enum PlanByRules {
    Uma(Arc<UmaPlan>),
    Classic(Arc<ClassicPlan>),
}

#[derive(Clone)]
enum State {
    Uma(Box<UmaRace>, Arc<UmaPlan>),
    Classic(Box<ClassicRace>, Arc<ClassicPlan>),
}

/// A runner's row on the card, and her gate.
#[derive(Clone, Copy)]
pub(crate) struct Stall {
    pub entry: usize,
    pub gate: u8,
}

impl Prepared {
    /// Checks the race, and refuses one that the rules cannot run.
    pub fn new(race: &LockedRace) -> Result<Self, RaceError> {
        race.course.check()?;
        let entries = race.entries();
        check_gates(&entries)?;
        let plan = match &race.field {
            Field::Uma(field) => PlanByRules::Uma(UmaPlan::new(&race.course, race.conditions, field)?.into()),
            Field::Classic(field) => {
                PlanByRules::Classic(ClassicPlan::new(&race.course, race.conditions, field)?.into())
            }
        };
        Ok(Self(Arc::new(Shared {
            locked: race.clone(),
            preset_gates: entries.iter().map(|&(_, gate)| gate).collect(),
            shape: finish::shape_digest(&race.course),
            plan,
        })))
    }

    /// The race that it was made from.
    pub fn locked(&self) -> &LockedRace {
        &self.0.locked
    }

    /// Each runner's gate under this seed, in the order of the card.
    pub fn gates(&self, seed: &Seed) -> Vec<u8> {
        draw_gates(&self.0.preset_gates, seed)
    }

    /// Runs the race for its result alone.
    pub fn run(&self, seed: &Seed) -> Outcome {
        let mut race = self.load(seed, Detail::Result);
        match &mut race.state {
            State::Uma(race, plan) => race.run_to_end(plan),
            State::Classic(race, plan) => while race.tick(plan) {},
        }
        race.outcome()
    }

    /// Its result and then each variant's, exactly as [`Prepared::run`] gives them. A variant in which one
    /// runner has more skills is run only from the first tick at which one of them could fire.
    pub fn run_with_variants(&self, variants: &[Self], seed: &Seed) -> Vec<Outcome> {
        let Some(base) = self.uma_plan() else {
            return [self].into_iter().chain(variants).map(|race| race.run(seed)).collect();
        };
        let plans: Vec<_> = variants.iter().map(|variant| variant.uma_plan().map(|plan| &**plan)).collect();
        let (own, branched) = UmaRace::run_with_branches(base, &plans, seed, &self.stalls(seed));
        let outcome = |runners| finish::outcome(runners, &self.0.shape, seed);
        let others = branched
            .into_iter()
            .zip(variants)
            .map(|(results, variant)| results.map_or_else(|| variant.run(seed), outcome));
        [outcome(own)].into_iter().chain(others).collect()
    }

    /// Runs the whole race and records it.
    pub fn record(&self, seed: &Seed) -> Timeline {
        let (mut race, mut timeline) = self.start(seed);
        while race.step(&mut timeline) {}
        timeline
    }

    /// Loads the gates: the race to step, and its timeline, which holds tick 0.
    pub fn start(&self, seed: &Seed) -> (LiveRace, Timeline) {
        let race = self.load(seed, Detail::Everything);
        let timeline = match &race.state {
            State::Uma(race, plan) => race.open_timeline(plan),
            State::Classic(race, plan) => race.open_timeline(plan),
        };
        (race, timeline)
    }

    /// Where on the course the runner in this row of the card could fire a skill, owned or not.
    pub fn skill_reach(&self, entry: usize, skill: &Skill) -> Vec<Span> {
        match &self.0.plan {
            PlanByRules::Uma(plan) => plan.skill_reach(entry, skill),
            PlanByRules::Classic(_) => Vec::new(),
        }
    }

    pub(crate) fn uma_plan(&self) -> Option<&Arc<UmaPlan>> {
        match &self.0.plan {
            PlanByRules::Uma(plan) => Some(plan),
            PlanByRules::Classic(_) => None,
        }
    }

    /// In gate order.
    pub(crate) fn stalls(&self, seed: &Seed) -> Vec<Stall> {
        let mut stalls: Vec<_> =
            self.gates(seed).into_iter().enumerate().map(|(entry, gate)| Stall { entry, gate }).collect();
        stalls.sort_by_key(|stall| stall.gate);
        stalls
    }

    fn load(&self, seed: &Seed, detail: Detail) -> LiveRace {
        let stalls = self.stalls(seed);
        let state = match &self.0.plan {
            PlanByRules::Uma(plan) => {
                State::Uma(UmaRace::new(plan, seed, &stalls, detail).into(), plan.clone())
            }
            PlanByRules::Classic(plan) => {
                State::Classic(ClassicRace::new(plan, seed, &stalls).into(), plan.clone())
            }
        };
        LiveRace { shape: self.0.shape, seed: *seed, state }
    }
}

fn check_gates(entries: &[(&str, Option<u8>)]) -> Result<(), RaceError> {
    if !(1..=MAX_RUNNERS).contains(&entries.len()) {
        return Err(RaceError::FieldSize(entries.len()));
    }
    for (entry, &(name, gate)) in entries.iter().enumerate() {
        let Some(gate) = gate else { continue };
        if !(1..=MAX_RUNNERS).contains(&usize::from(gate)) {
            return Err(RaceError::Runner {
                runner: name.into(),
                problem: format!("there is no gate {gate}: use 1 to 18"),
            });
        }
        if let Some(&(first, _)) = entries[..entry].iter().find(|other| other.1 == Some(gate)) {
            return Err(RaceError::SharedGate { gate, first: first.into(), second: name.into() });
        }
    }
    Ok(())
}

/// A race in progress. A clone is a saved state that runs on in the same way.
#[derive(Clone)]
pub struct LiveRace {
    shape: Digest,
    seed: Seed,
    state: State,
}

impl LiveRace {
    /// Runs one tick and appends it. Returns false, with the outcome set, once everyone is home.
    pub fn step(&mut self, timeline: &mut Timeline) -> bool {
        if timeline.outcome.is_some() {
            return false;
        }
        let running = self.tick();
        match &self.state {
            State::Uma(race, plan) => race.record(plan, timeline),
            State::Classic(race, _) => race.record(timeline),
        }
        if !running {
            timeline.outcome = Some(self.outcome());
        }
        running
    }

    /// Gives a runner, by her index in gate order, the start delay of a recorded race in place of
    /// her own luck, so that the two can be compared. Call it before the first step.
    pub fn set_start_delay(&mut self, runner: usize, delay: Seconds) {
        match &mut self.state {
            State::Uma(race, _) => race.set_start_delay(runner, delay),
            State::Classic(race, _) => race.set_start_delay(runner, delay),
        }
    }

    /// Has the next tick work out afresh all that is usually skipped because it cannot have changed.
    /// The race must come out the same, and tests hold it to that.
    pub fn forget_shortcuts(&mut self) {
        if let State::Uma(race, _) = &mut self.state {
            race.forget_shortcuts();
        }
    }

    fn tick(&mut self) -> bool {
        match &mut self.state {
            State::Uma(race, plan) => race.tick(plan),
            State::Classic(race, plan) => race.tick(plan),
        }
    }

    fn outcome(&self) -> Outcome {
        let runners = match &self.state {
            State::Uma(race, plan) => race.results(plan),
            State::Classic(race, _) => race.results(),
        };
        finish::outcome(runners, &self.shape, &self.seed)
    }
}
