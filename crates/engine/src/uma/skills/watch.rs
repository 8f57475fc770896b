//! A runner's skills as one seed deals them, and the watch kept for their conditions.

use super::misses::NearMiss;
use super::plan::Clause;
use super::region::Region;
use crate::luck::{Dice, Purpose};
use crate::race::Stall;
use crate::skill::{Keyword, Term};
use crate::uma::{Plan, Race};
use crate::units::{Fixed, Metres, StatPoints, Tick};
use crate::{Seed, bracket};

pub fn wit_check_chance(base_wit: StatPoints) -> Fixed {
    (Fixed::ONE - fx!(90) / base_wit).max(fx!(0.2))
}

/// How one owned skill stands.
#[derive(Clone, Default)]
pub struct Slot {
    pub failed_wit_check: bool,
    /// A drawn term that went against one of its clauses.
    pub drawn_out_by: Option<Term>,
    /// When its cooldown ends; `Tick::MAX` if never.
    pub ready_at: Tick,
    pub times_fired: u32,
    /// By alternative.
    pub fired: [bool; 2],
    pub precondition_met: [bool; 2],
    /// For a precondition, and for a condition.
    pub near_misses: [Option<NearMiss>; 2],
}

impl Slot {
    /// The first tick on which a clause is worth testing.
    fn wakes_at(&self, clause: &Clause) -> Tick {
        let alternative = usize::from(clause.alternative);
        let spent = |done: bool| if done { Tick::MAX } else { 0 };
        if clause.is_precondition {
            spent(self.precondition_met[alternative] || self.fired[alternative])
        } else if clause.needs_precondition && !self.precondition_met[alternative] {
            Tick::MAX
        } else if clause.follows_other {
            spent(self.fired[alternative] || self.times_fired == 0)
        } else {
            self.ready_at
        }
    }
}

/// A clause, and where it holds under this seed.
#[derive(Clone)]
pub struct Watch {
    pub slot: usize,
    pub clause: usize,
    pub region: Region,
}

#[derive(Clone)]
pub struct Hand {
    pub slots: Vec<Slot>,
    /// In the order of her skills.
    pub watches: Vec<Watch>,
    /// The indices of the watches to test on each tick, and when that list next changes.
    awake: Vec<usize>,
    next_change: Metres,
    next_change_tick: Tick,
}

impl Hand {
    pub fn deal(plan: &Plan, seed: &Seed, stall: Stall) -> Self {
        let chance = wit_check_chance(plan.builds[stall.entry].base.wit);
        let bracket = bracket(stall.gate, plan.field.runners.len());
        let mut slots = vec![Slot::default(); plan.skills[stall.entry].len()];
        let mut watches = Vec::new();
        for (index, (slot, planned)) in slots.iter_mut().zip(&plan.skills[stall.entry]).enumerate() {
            let skill = &plan.field.skills[planned.definition];
            let mut dice = Dice::for_skill(seed, stall.gate, Purpose::Skill, skill.id, planned.copy);
            slot.failed_wit_check = skill.wit_check && !planned.clauses.is_empty() && !dice.passes(0, chance);
            for (clause, compiled) in planned.clauses.iter().enumerate().filter(|_| !slot.failed_wit_check) {
                match draw(compiled, &mut dice, bracket) {
                    Ok(region) => watches.push(Watch { slot: index, clause, region }),
                    Err(term) => slot.drawn_out_by = Some(term),
                }
            }
        }
        Self { slots, watches, awake: Vec::new(), next_change: Metres::ZERO, next_change_tick: 0 }
    }

    /// Has the list of awake watches made again before it is next used.
    pub fn stir(&mut self) {
        self.next_change_tick = 0;
    }

    fn wake(&mut self, plan: &Plan, entry: usize, distance: Metres, tick: Tick) {
        self.awake.clear();
        (self.next_change, self.next_change_tick) = (Metres::MAX, Tick::MAX);
        for (index, watch) in self.watches.iter().enumerate() {
            let Some(range) = watch.region.0.iter().find(|range| distance < range.end) else { continue };
            if distance < range.start {
                self.next_change = self.next_change.min(range.start);
                continue;
            }
            let wakes_at =
                self.slots[watch.slot].wakes_at(&plan.skills[entry][watch.slot].clauses[watch.clause]);
            if tick < wakes_at {
                self.next_change_tick = self.next_change_tick.min(wakes_at);
            } else {
                self.next_change = self.next_change.min(range.end);
                self.awake.push(index);
            }
        }
    }
}

/// Where a clause holds under these dice, or the term that leaves it nowhere.
fn draw(clause: &Clause, dice: &mut Dice, bracket: u8) -> Result<Region, Term> {
    let mut region = None;
    for drawn in &clause.drawn {
        let term = drawn.term;
        let holds = match &drawn.lottery {
            Some(lottery) => {
                let windows =
                    lottery.draw(dice, drawn.occasion).intersect(region.as_ref().unwrap_or(&clause.region));
                !region.insert(windows).is_empty()
            }
            None if term.keyword == Keyword::PostNumber => term.comparison.holds(bracket.into(), term.value),
            None => term.asks_for(dice.roll(drawn.occasion) * 100 < term.value),
        };
        if !holds {
            return Err(term);
        }
    }
    Ok(region.unwrap_or_else(|| clause.region.clone()))
}

impl Race {
    pub(in crate::uma) fn fire_skills(&mut self, plan: &Plan) {
        for runner in 0..self.racers.len() {
            let hand = &self.skills.hands[runner];
            if !hand.awake.is_empty()
                || self.tick >= hand.next_change_tick
                || self.traffic[runner].distance >= hand.next_change
            {
                self.try_skills(plan, runner);
            }
        }
    }

    /// Tries each awake watch once, in order. One that holds can wake a later one on the same tick.
    fn try_skills(&mut self, plan: &Plan, runner: usize) {
        let (entry, distance) = (self.racers[runner].stall.entry, self.traffic[runner].distance);
        let mut untried = 0;
        loop {
            let hand = &mut self.skills.hands[runner];
            if self.tick >= hand.next_change_tick || distance >= hand.next_change {
                hand.wake(plan, entry, distance, self.tick);
            }
            let clause_of = |watch: &Watch| &plan.skills[entry][watch.slot].clauses[watch.clause];
            if self.skills.explain && untried == 0 {
                for position in 0..self.skills.hands[runner].awake.len() {
                    let hand = &self.skills.hands[runner];
                    let watch = &hand.watches[hand.awake[position]];
                    self.note_near_miss(plan, runner, watch.slot, clause_of(watch));
                }
            }

            let hand = &self.skills.hands[runner];
            let holds = |&&index: &&usize| {
                let watch = &hand.watches[index];
                index >= untried
                    && clause_of(watch).tests.iter().all(|test| self.passes(plan, runner, watch.slot, test))
            };
            let Some(&index) = hand.awake.iter().find(holds) else { return };
            let (slot, clause) = (hand.watches[index].slot, clause_of(&hand.watches[index]));
            untried = index + 1;
            if clause.is_precondition {
                let hand = &mut self.skills.hands[runner];
                hand.slots[slot].precondition_met[usize::from(clause.alternative)] = true;
                hand.stir();
            } else {
                self.activate(plan, runner, slot, clause.alternative);
            }
        }
    }
}
