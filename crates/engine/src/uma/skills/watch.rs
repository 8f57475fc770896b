//! A runner's skills as one seed settles them, and the watch kept for their conditions.

use super::comparison::Wait;
use super::misses::NearMiss;
use super::plan::{Clause, SkillPlan};
use super::region::Region;
use crate::bracket;
use crate::luck::{Luck, Purpose, Stream};
use crate::race::Stall;
use crate::skill::{Keyword, Term};
use crate::traffic::RunnerSet;
use crate::traffic::columns::along_from;
use crate::uma::{Detail, UmaPlan, UmaRace, in_column};
use crate::units::{Fixed, Metres, StatPoints, Tick};

/// The occasion of a skill's wit check.
pub const WIT_CHECK: u32 = 0;

pub fn wit_check_chance(base_wit: StatPoints) -> Fixed {
    (Fixed::ONE - fx!(90) / base_wit).max(fx!(0.2))
}

/// How one owned skill stands.
#[derive(Clone, Default)]
pub struct Slot {
    pub failed_wit_check: bool,
    /// Whether a recording, and not its condition, says when it fires.
    pub scripted: bool,
    /// A drawn term that went against one of its clauses.
    pub drawn_out_by: Option<Term>,
    /// When its cooldown ends, and that of an alternative which follows the other; `Tick::MAX` if never.
    pub ready_at: [Tick; 2],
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
        } else {
            self.ready_at[usize::from(clause.follows_other)] == Tick::MAX
        }
    }

    /// The first tick on which a clause that is not spent is worth testing.
    fn wakes_at(&self, clause: &Clause) -> Tick {
        if clause.is_precondition {
            0
        } else if self.scripted
            || clause.needs_precondition && !self.precondition_met[usize::from(clause.alternative)]
            || clause.follows_other && self.times_fired == 0
        {
            Tick::MAX
        } else {
            self.ready_at[usize::from(clause.follows_other)]
        }
    }
}

/// A clause, and where it holds under this seed.
#[derive(Clone)]
struct Watch {
    slot: usize,
    clause: usize,
    region: Region,
}

/// A watch that is inside its region.
#[derive(Clone, Copy)]
struct Awake {
    watch: usize,
    retry_at: Tick,
    /// What would bring that forward.
    waits_for: Wait,
}

/// Which of a tick's two rounds of skills this is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Round {
    Priority,
    Rest,
}

#[derive(Clone)]
pub struct Watchlist {
    pub slots: Vec<Slot>,
    /// Both in the order of her skills.
    watches: Vec<Watch>,
    awake: Vec<Awake>,
    /// Watches that she has reached, awake or not, in order.
    reached: Vec<usize>,
    /// Those that lie ahead of her, each with where it begins; the nearest last.
    ahead: Vec<(Metres, usize)>,
    /// The distance, and the tick, at which `awake` is next worked out.
    next_change: Metres,
    pub next_change_tick: Tick,
}

impl Watchlist {
    pub fn new(plan: &UmaPlan, luck: &mut Luck, stall: Stall, is_scripted: impl Fn(u32) -> bool) -> Self {
        let skills = &plan.skills[stall.entry];
        let mut list = Self {
            slots: Vec::with_capacity(skills.len()),
            watches: Vec::with_capacity(2 * skills.len()),
            awake: Vec::with_capacity(skills.len()),
            reached: Vec::with_capacity(skills.len()),
            ahead: Vec::with_capacity(2 * skills.len()),
            next_change: Metres::ZERO,
            next_change_tick: 0,
        };
        list.add_skills(plan, luck, stall, is_scripted);
        list
    }

    /// Rolls for those of her skills that the list lacks.
    pub fn add_skills(
        &mut self,
        plan: &UmaPlan,
        luck: &mut Luck,
        stall: Stall,
        is_scripted: impl Fn(u32) -> bool,
    ) {
        let chance = wit_check_chance(plan.builds[stall.entry].base.wit);
        let bracket = bracket(stall.gate, plan.field.runners.len());
        for (index, planned) in plan.skills[stall.entry].iter().enumerate().skip(self.slots.len()) {
            let (skill, stream) =
                (&plan.field.skills[planned.definition], planned.stream(stall.gate, Purpose::Skill));
            let failed_wit_check =
                skill.wit_check && !planned.clauses.is_empty() && !luck.passes(stream.at(WIT_CHECK), chance);
            let mut slot = Slot { failed_wit_check, scripted: is_scripted(skill.id), ..Slot::default() };
            for (clause, compiled) in planned.clauses.iter().enumerate().filter(|_| !failed_wit_check) {
                match draw(compiled, luck, stream, bracket) {
                    Ok(region) => {
                        self.ahead.extend(region.0.first().map(|range| (range.start, self.watches.len())));
                        self.watches.push(Watch { slot: index, clause, region });
                    }
                    Err(term) => slot.drawn_out_by = Some(term),
                }
            }
            self.slots.push(slot);
        }
        self.ahead.sort_unstable_by(|a, b| b.cmp(a));
    }

    /// The first distance at which any skill from this slot on can do anything.
    pub fn earliest_from(&self, slot: usize) -> Metres {
        let ranges = self.watches.iter().filter(|watch| watch.slot >= slot).flat_map(|watch| &watch.region.0);
        ranges.map(|range| range.start).min().unwrap_or(Metres::MAX)
    }

    /// Returns whether any watch was waiting for this.
    pub fn retest(&mut self, happened: Wait) -> bool {
        let mut any = false;
        for awake in self.awake.iter_mut().filter(|awake| awake.waits_for == happened) {
            (awake.retry_at, any) = (0, true);
        }
        any
    }

    fn wake(&mut self, skills: &[SkillPlan], distance: Metres, tick: Tick) {
        self.awake.clear();
        (self.next_change, self.next_change_tick) = (Metres::MAX, Tick::MAX);
        while let Some((_, watch)) = self.ahead.pop_if(|next| distance >= next.0) {
            self.reached.insert(self.reached.partition_point(|&other| other < watch), watch);
        }
        self.reached.retain(|&index| {
            let watch = &self.watches[index];
            let (slot, clause) = (&self.slots[watch.slot], &skills[watch.slot].clauses[watch.clause]);
            let range = watch.region.0.iter().find(|range| distance < range.end);
            let Some(range) = range.filter(|_| !slot.is_spent(clause)) else { return false };
            if distance < range.start {
                self.ahead.insert(self.ahead.partition_point(|it| it.0 > range.start), (range.start, index));
                return false;
            }
            self.next_change = self.next_change.min(range.end);
            match slot.wakes_at(clause) {
                wakes_at if tick < wakes_at => self.next_change_tick = self.next_change_tick.min(wakes_at),
                _ => self.awake.push(Awake { watch: index, retry_at: 0, waits_for: Wait::NextTick }),
            }
            true
        });
        self.next_change = self.ahead.last().map_or(self.next_change, |next| self.next_change.min(next.0));
    }
}

/// Where a clause holds with this luck, or the term that leaves it nowhere.
fn draw(clause: &Clause, luck: &mut Luck, stream: Stream, bracket: u8) -> Result<Region, Term> {
    let mut region = None;
    for drawn in &clause.drawn {
        let term = drawn.term;
        let holds = match &drawn.lottery {
            Some(lottery) => {
                let windows = lottery.draw(|number, _| luck.roll(stream.at(drawn.occasion + number)));
                let windows = windows.intersect(region.as_ref().unwrap_or(&clause.region));
                !region.insert(windows).is_empty()
            }
            None if term.keyword == Keyword::PostNumber => term.comparison.holds(bracket.into(), term.value),
            None => term.asks_for(luck.roll(stream.at(drawn.occasion)) * 100 < term.value),
        };
        if !holds {
            return Err(term);
        }
    }
    Ok(region.unwrap_or_else(|| clause.region.clone()))
}

impl UmaRace {
    #[inline(always)]
    pub(in crate::uma) fn fire_skills(&mut self, plan: &UmaPlan) {
        self.fire_forced_skills(plan);
        self.follow_script(plan);
        if plan.has_priority {
            self.try_round(plan, Round::Priority);
        }
        self.try_round(plan, Round::Rest);
    }

    #[inline(always)]
    fn try_round(&mut self, plan: &UmaPlan, round: Round) {
        // A skill can make those of a later runner due.
        let mut done = RunnerSet::default();
        while let Some(runner) = (self.skills.due - done).next() {
            self.try_skills(plan, runner, round, 0);
            done = RunnerSet::before(runner + 1);
        }
    }

    /// Tries each awake watch from `first` on. One that holds can wake a later one on the same tick.
    #[inline(never)]
    fn try_skills(&mut self, plan: &UmaPlan, runner: usize, round: Round, first: usize) {
        let skills = &plan.skills[self.racers[runner].stall.entry];
        let (list, distance) = (&mut self.skills.lists[runner], self.traffic.distance(runner));
        if self.tick >= list.next_change_tick || distance >= list.next_change {
            list.wake(skills, distance, self.tick);
            self.skills.next_changes[runner] = along_from(list.next_change);
        }

        let mut next_try = list.next_change_tick;
        for position in 0..list.awake.len() {
            let list = &self.skills.lists[runner];
            let mut awake = list.awake[position];
            let Watch { slot, clause, .. } = list.watches[awake.watch];
            if self.tick >= awake.retry_at
                && awake.watch >= first
                && skills[slot].priority == (round == Round::Priority)
            {
                let clause = &skills[slot].clauses[clause];
                let Some(failure) =
                    clause.tests.iter().find_map(|test| self.fails_until(plan, runner, slot, test))
                else {
                    self.satisfy(plan, runner, slot, clause);
                    return self.try_skills(plan, runner, round, awake.watch + 1);
                };
                (awake.retry_at, awake.waits_for) = failure;
                if self.skills.detail == Detail::Everything {
                    // To find a skill's nearest miss, it is tested on every tick.
                    self.note_near_miss(plan, runner, slot, clause);
                    awake.retry_at = 0;
                }
                self.skills.lists[runner].awake[position] = awake;
            }
            next_try = next_try.min(awake.retry_at);
        }
        if round == Round::Rest {
            self.skills.next_tries[runner] = in_column(next_try);
            self.skills.due.remove(runner);
        }
    }

    fn satisfy(&mut self, plan: &UmaPlan, runner: usize, slot: usize, clause: &Clause) {
        if clause.is_precondition {
            self.skills.lists[runner].slots[slot].precondition_met[usize::from(clause.alternative)] = true;
            self.skills.relist(runner);
        } else {
            self.activate(plan, runner, slot, clause.alternative);
        }
    }
}
