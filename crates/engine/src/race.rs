use crate::skill::Skill;
use crate::{LockedRace, Outcome, RaceError, Seed, Span, Timeline};

/// A locked race, checked and made ready for any number of seeds. Clones share it.
#[derive(Clone)]
pub struct Prepared;

impl Prepared {
    pub fn new(_race: &LockedRace) -> Result<Self, RaceError> {
        todo!()
    }
    pub fn locked(&self) -> &LockedRace {
        todo!()
    }
    /// Each runner's gate under this seed, in the order of the card.
    pub fn gates(&self, _seed: &Seed) -> Vec<u8> {
        todo!()
    }
    /// Runs the race for its result alone.
    pub fn run(&self, _seed: &Seed) -> Outcome {
        todo!()
    }
    /// Runs the whole race and records it.
    pub fn record(&self, _seed: &Seed) -> Timeline {
        todo!()
    }
    /// Loads the gates: the race to step, and its timeline, which holds tick 0.
    pub fn start(&self, _seed: &Seed) -> (LiveRace, Timeline) {
        todo!()
    }
    /// Where on the course the runner in this row of the card could fire a skill, owned or not.
    pub fn skill_reach(&self, _entry: usize, _skill: &Skill) -> Vec<Span> {
        todo!()
    }
}

/// A race in progress. A clone is a saved state that runs on in the same way.
#[derive(Clone)]
pub struct LiveRace;

impl LiveRace {
    /// Runs one tick and appends it. Returns false, with the outcome set, once everyone is home.
    pub fn step(&mut self, _timeline: &mut Timeline) -> bool {
        todo!()
    }
}
