//! Skills that fire when a recording says, and not by their conditions.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::Firing;
use crate::uma::{UmaPlan, UmaRace};

#[derive(Clone, Default)]
pub struct Script {
    /// In tick order.
    firings: Arc<[Firing]>,
    /// By runner and id, the skills that it decides.
    skills: Arc<BTreeSet<(u8, u32)>>,
    next: usize,
}

impl Script {
    /// `firings` are in tick order.
    pub fn new(firings: &[Firing], skills: BTreeSet<(u8, u32)>) -> Self {
        let firings =
            firings.iter().copied().filter(|firing| skills.contains(&(firing.runner, firing.skill)));
        Self { firings: firings.collect(), skills: skills.into(), next: 0 }
    }

    pub(super) fn decides(&self, runner: usize, skill: u32) -> bool {
        self.skills.contains(&(runner as u8, skill))
    }
}

impl UmaRace {
    #[inline(always)]
    pub(super) fn follow_script(&mut self, plan: &UmaPlan) {
        while let Some(&firing) = self.skills.script.firings.get(self.skills.script.next)
            && firing.tick <= self.tick
        {
            self.skills.script.next += 1;
            self.fire_as_recorded(plan, firing);
        }
    }

    fn fire_as_recorded(&mut self, plan: &UmaPlan, Firing { runner, skill, alternative, .. }: Firing) {
        let (runner, slots) = (usize::from(runner), &self.skills.lists[usize::from(runner)].slots);
        let copies = (0..slots.len()).filter(|&slot| self.definition(plan, runner, slot).id == skill);
        if let Some(slot) = copies.min_by_key(|&slot| (slots[slot].failed_wit_check, slots[slot].times_fired))
        {
            let last = self.definition(plan, runner, slot).alternatives.len() as u8 - 1;
            self.activate(plan, runner, slot, alternative.min(last));
        }
    }

    /// From here on, every skill goes by its conditions.
    pub fn drop_script(&mut self) {
        self.skills.script = Script::default();
        for runner in self.traffic.field {
            self.skills.lists[runner].slots.iter_mut().for_each(|slot| slot.scripted = false);
            self.skills.relist(runner);
        }
    }
}
