//! What a skill that was lost to a wit check was worth.

use std::ops::ControlFlow;

use anyhow::Result;
use furlong_analysis::causes::{Reason, Unfired};
use furlong_engine::{Field, LockedRace, MissReason};

use super::WhatIf;

/// Re-runs of a real race for each skill.
const RACES: u64 = 48;

impl WhatIf {
    /// Fills in the lengths that she gains when the race is run again with each failed check passed.
    pub fn price_wit_checks(&self, runner: usize, unfired: &mut [Unfired]) -> Result<()> {
        for skill in unfired.iter_mut().filter(|skill| skill.reason == Reason::Wit) {
            let passed = self.with_check_passed(runner, skill.id);
            skill.worth =
                Some(self.chances(runner, &passed, RACES, |_| ControlFlow::Continue(()))?.gain.mean());
        }
        Ok(())
    }

    /// The skill needs no check. Whoever else failed it goes without, so that it fires for her alone.
    fn with_check_passed(&self, runner: usize, id: u32) -> LockedRace {
        let mut race = self.setup.locked.clone();
        let Field::Uma(field) = &mut race.field else { return race };
        field.skills.iter_mut().filter(|skill| skill.id == id).for_each(|skill| skill.wit_check = false);
        for miss in self.original.misses.iter().filter(|miss| miss.skill == id) {
            if usize::from(miss.runner) != runner && matches!(miss.reason, MissReason::WitCheck { .. }) {
                let row = self.original.starters[usize::from(miss.runner)].entry;
                field.runners[row].skills.retain(|owned| owned.id != id);
            }
        }
        race
    }
}
