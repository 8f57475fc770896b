//! A runner's skills as one seed deals them, and the watch kept for their conditions.

use super::history::Timers;
use super::misses::NearMiss;
use super::plan::{Clause, SkillPlan};
use super::region::Region;
use crate::luck::{Dice, Purpose};
use crate::race::Stall;
use crate::skill::{Keyword, Term};
use crate::traffic::Body;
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
    /// Whether a clause can never matter again.
    fn is_spent(&self, clause: &Clause) -> bool {
        let alternative = usize::from(clause.alternative);
        if clause.is_precondition {
            self.precondition_met[alternative] || self.fired[alternative]
        } else if clause.follows_other {
            self.fired[alternative]
        } else {
            self.ready_at == Tick::MAX
        }
    }

    /// The first tick on which a clause that is not spent is worth testing.
    fn wakes_at(&self, clause: &Clause) -> Tick {
        if clause.is_precondition {
            0
        } else if clause.needs_precondition && !self.precondition_met[usize::from(clause.alternative)] {
            Tick::MAX
        } else if clause.follows_other {
            if self.times_fired == 0 { Tick::MAX } else { 0 }
        } else {
            self.ready_at
        }
    }
}

/// A clause, and where it holds under this seed.
#[derive(Clone)]
struct Watch {
    slot: usize,
    clause: usize,
    region: Region,
    /// It need not be looked at before this distance.
    asleep_until: Metres,
}

/// A watch that is inside its region.
#[derive(Clone, Copy)]
struct Awake {
    watch: usize,
    retry_at: Tick,
}

#[derive(Clone)]
pub struct Hand {
    pub slots: Vec<Slot>,
    pub timers: Timers,
    scaling_timers: Timers,
    /// Both in the order of her skills.
    watches: Vec<Watch>,
    awake: Vec<Awake>,
    /// The earliest tick on which any watch could hold.
    next_try: Tick,
    /// The distance, and the tick, at which `awake` and `timers` are next worked out.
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
                    Ok(region) => {
                        watches.push(Watch { slot: index, clause, region, asleep_until: Metres::ZERO })
                    }
                    Err(term) => slot.drawn_out_by = Some(term),
                }
            }
        }
        let scaling_timers = plan.skills[stall.entry].iter().map(|planned| planned.scaling_timers).collect();
        Self {
            slots,
            timers: scaling_timers,
            scaling_timers,
            watches,
            awake: Vec::new(),
            next_try: 0,
            next_change: Metres::ZERO,
            next_change_tick: 0,
        }
    }

    /// Has the list of awake watches made again before it is next used.
    pub fn stir(&mut self) {
        (self.next_try, self.next_change_tick) = (0, 0);
    }

    /// Has every awake watch tested again.
    pub fn nudge(&mut self) {
        for awake in &mut self.awake {
            (awake.retry_at, self.next_try) = (0, 0);
        }
    }

    fn wake(&mut self, skills: &[SkillPlan], distance: Metres, tick: Tick) {
        self.awake.clear();
        self.timers = self.scaling_timers;
        (self.next_change, self.next_change_tick) = (Metres::MAX, Tick::MAX);
        for (index, watch) in self.watches.iter_mut().enumerate() {
            if distance >= watch.asleep_until {
                let (slot, clause) = (&self.slots[watch.slot], &skills[watch.slot].clauses[watch.clause]);
                match watch
                    .region
                    .0
                    .iter()
                    .find(|range| distance < range.end)
                    .filter(|_| !slot.is_spent(clause))
                {
                    None => watch.asleep_until = Metres::MAX,
                    Some(range) if distance < range.start - clause.run_up => {
                        watch.asleep_until = range.start - clause.run_up
                    }
                    Some(range) => {
                        self.timers |= clause.timers;
                        let inside = distance >= range.start;
                        self.next_change = self.next_change.min(if inside { range.end } else { range.start });
                        match slot.wakes_at(clause) {
                            wakes_at if tick < wakes_at => {
                                self.next_change_tick = self.next_change_tick.min(wakes_at)
                            }
                            _ if inside => self.awake.push(Awake { watch: index, retry_at: 0 }),
                            _ => {}
                        }
                        continue;
                    }
                }
            }
            self.next_change = self.next_change.min(watch.asleep_until);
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
        if !self.skills.any_owned {
            return;
        }
        let is_due =
            |(hand, body): (&Hand, &Body), tick| tick >= hand.next_try || body.distance >= hand.next_change;
        let mut runner = 0;
        while let Some(skipped) = self.skills.hands[runner..]
            .iter()
            .zip(&self.traffic.bodies()[runner..])
            .position(|pair| is_due(pair, self.tick))
        {
            self.try_skills(plan, runner + skipped, 0);
            runner += skipped + 1;
        }
    }

    /// Tries each awake watch from `first` on. One that holds can wake a later one on the same tick.
    #[inline(never)]
    fn try_skills(&mut self, plan: &Plan, runner: usize, first: usize) {
        let skills = &plan.skills[self.racers[runner].stall.entry];
        let (hand, distance) = (&mut self.skills.hands[runner], self.traffic[runner].distance);
        if self.tick >= hand.next_change_tick || distance >= hand.next_change {
            hand.wake(skills, distance, self.tick);
            if hand.timers.is_empty() {
                self.skills.timed.remove(runner)
            } else {
                self.skills.timed.insert(runner)
            }
        }

        let mut next_try = hand.next_change_tick;
        for position in 0..hand.awake.len() {
            let hand = &self.skills.hands[runner];
            let Awake { watch, mut retry_at } = hand.awake[position];
            if watch >= first && (self.tick >= retry_at || self.skills.explain) {
                let slot = hand.watches[watch].slot;
                let clause = &skills[slot].clauses[hand.watches[watch].clause];
                let Some(until) =
                    clause.tests.iter().find_map(|test| self.fails_until(plan, runner, slot, test))
                else {
                    self.satisfy(plan, runner, slot, clause);
                    return self.try_skills(plan, runner, watch + 1);
                };
                retry_at = until;
                self.skills.hands[runner].awake[position].retry_at = until;
                if self.skills.explain {
                    // To find a skill's nearest miss, it is tested on every tick.
                    self.note_near_miss(plan, runner, slot, clause);
                    retry_at = 0;
                }
            }
            next_try = next_try.min(retry_at);
        }
        self.skills.hands[runner].next_try = next_try;
    }

    fn satisfy(&mut self, plan: &Plan, runner: usize, slot: usize, clause: &Clause) {
        if clause.is_precondition {
            let hand = &mut self.skills.hands[runner];
            hand.slots[slot].precondition_met[usize::from(clause.alternative)] = true;
            hand.stir();
        } else {
            self.activate(plan, runner, slot, clause.alternative);
        }
    }
}
