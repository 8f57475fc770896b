//! Why a skill never fired.

use super::plan::{Clause, SkillPlan};
use super::watch::{Slot, wit_check_chance};
use crate::skill::Term;
use crate::uma::{UmaPlan, UmaRace};
use crate::units::Tick;
use crate::{Miss, MissReason};

/// The moment at which the fewest terms of a clause failed, and the first of those.
#[derive(Clone, Copy)]
pub struct NearMiss {
    failures: usize,
    term: Term,
    tick: Tick,
}

impl UmaRace {
    pub(super) fn note_near_miss(&mut self, plan: &UmaPlan, runner: usize, slot: usize, clause: &Clause) {
        let kind = usize::from(!clause.is_precondition);
        let fewest =
            self.skills.lists[runner].slots[slot].near_misses[kind].map_or(usize::MAX, |miss| miss.failures);
        if fewest == 1 {
            return;
        }
        let mut failed =
            clause.tests.iter().filter(|test| self.fails_until(plan, runner, slot, test).is_some());
        let Some(first) = failed.next() else { return };
        let miss = NearMiss { failures: 1 + failed.count(), term: first.term, tick: self.tick };
        if miss.failures < fewest {
            self.skills.lists[runner].slots[slot].near_misses[kind] = Some(miss);
        }
    }

    pub(in crate::uma) fn misses(&self, plan: &UmaPlan) -> Vec<Miss> {
        let mut misses = Vec::new();
        for (runner, (racer, list)) in self.racers.iter().zip(&self.skills.lists).enumerate() {
            let entry = racer.stall.entry;
            for (slot, planned) in
                list.slots.iter().zip(&plan.skills[entry]).filter(|(slot, _)| slot.times_fired == 0)
            {
                let reason = if slot.failed_wit_check {
                    MissReason::WitCheck { chance: wit_check_chance(plan.builds[entry].base.wit) }
                } else if slot.scripted && !planned.clauses.is_empty() {
                    MissReason::Unexplained
                } else {
                    self.failed_term(slot, planned)
                };
                misses.push(Miss {
                    runner: runner as u8,
                    skill: plan.field.skills[planned.definition].id,
                    reason,
                });
            }
        }
        misses
    }

    fn failed_term(&self, slot: &Slot, planned: &SkillPlan) -> MissReason {
        let written = |term: Option<Term>| term.map(|term| term.to_string()).unwrap_or_default();
        match slot.near_misses {
            _ if planned.clauses.is_empty() => MissReason::Impossible { term: written(planned.ruled_out_by) },
            [_, Some(miss)] => MissReason::Condition { term: miss.term.to_string(), tick: miss.tick },
            [Some(miss), None] if slot.precondition_met == [false; 2] => {
                MissReason::Precondition { term: miss.term.to_string(), tick: miss.tick }
            }
            _ if slot.drawn_out_by.is_some() => {
                MissReason::Condition { term: written(slot.drawn_out_by), tick: 0 }
            }
            // It was never tested: she stepped over its place, or it waited for something else.
            _ => {
                let awaited =
                    |clause: &Clause| clause.placed_by.or(clause.tests.first().map(|test| test.term));
                let term = planned.clauses.iter().rev().find_map(awaited);
                MissReason::Condition { term: written(term), tick: self.tick }
            }
        }
    }
}
