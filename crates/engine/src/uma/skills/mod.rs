//! Skills in a race. A condition is split three ways so that a tick does little: terms that are
//! fixed for the race are folded away, terms about place become stretches of course in which the
//! skill is awake, and only the rest are tested, while it is awake.

mod activation;
mod branch;
mod comparison;
mod fixed_terms;
mod history;
mod live_terms;
mod misses;
mod modifiers;
mod owned_rolls;
mod place_terms;
mod plan;
mod random_terms;
mod region;
mod scaling;
mod script;
mod targets;
mod watch;

use fearless_simd::prelude::*;
pub use modifiers::Modifiers;
pub use owned_rolls::OwnedRolls;
pub use plan::{SkillPlan, check_skill};
pub use script::Script;
#[cfg(test)]
pub use {comparison::place_at, watch::wit_check_chance};

use self::activation::Running;
use self::comparison::Wait;
use self::history::{History, Spells};
use self::watch::Watchlist;
use super::{Detail, TICK, Uma, UmaPlan};
use crate::luck::Luck;
use crate::race::Stall;
use crate::traffic::columns::{Column, for_blocks};
use crate::traffic::{RunnerSet, Traffic};
use crate::units::{Metres, Tick};
use crate::{Activation, Fired, Firing, Phase};

#[derive(Clone)]
pub struct Skills {
    /// By runner.
    lists: Vec<Watchlist>,
    histories: Vec<History>,
    spells: Spells,
    /// The tick, and the distance, at which each runner's skills are next worth trying.
    next_tries: Column,
    next_changes: Column,
    /// Those whose skills are worth trying now.
    pub due: RunnerSet,
    /// Every activation so far, and where its runner was.
    log: Vec<Activation>,
    fired_at: Vec<Metres>,
    running: Vec<Running>,
    next_expiry: Tick,
    /// The runner and slot of each skill that another has picked to fire on the next tick.
    forced: Vec<(usize, usize)>,
    script: Script,
    detail: Detail,
}

impl Skills {
    pub fn new(plan: &UmaPlan, luck: &mut Luck, stalls: &[Stall], detail: Detail, script: Script) -> Self {
        let list =
            |(runner, &stall)| Watchlist::new(plan, luck, stall, |skill| script.decides(runner, skill));
        let owned = plan.skills.iter().map(Vec::len).sum();
        let mut spells = Spells::default();
        for (runner, stall) in stalls.iter().enumerate() {
            spells.add_reader(runner, &plan.skills[stall.entry]);
        }
        Self {
            lists: stalls.iter().enumerate().map(list).collect(),
            histories: vec![History::default(); stalls.len()],
            spells,
            next_tries: Column::default(),
            next_changes: Column::default(),
            due: RunnerSet::default(),
            log: Vec::with_capacity(owned),
            fired_at: Vec::with_capacity(owned),
            running: Vec::new(),
            next_expiry: Tick::MAX,
            forced: Vec::new(),
            script,
            detail,
        }
    }

    #[inline(always)]
    pub fn find_due<V: Simd>(&mut self, simd: V, traffic: &Traffic<Uma>, tick: i32) {
        self.due |= for_blocks!(simd, traffic.field, |block| {
            block.get(&self.next_tries).simd_le(tick)
                | block.get(&traffic.distances).simd_ge(block.get(&self.next_changes))
        });
    }

    /// Has her list of awake skills made again before it is next used.
    pub fn relist(&mut self, runner: usize) {
        self.lists[runner].next_change_tick = 0;
        self.due.insert(runner);
    }

    /// Has those of her skills that were waiting for this tested again.
    fn retest(&mut self, runner: usize, happened: Wait) {
        if self.lists[runner].retest(happened) {
            self.due.insert(runner);
        }
    }

    pub fn note_rush(&mut self, field: RunnerSet) {
        field.for_each(|runner| self.retest(runner, Wait::Rush));
    }

    pub fn enter_phase(&mut self, runner: usize, phase: Phase) {
        self.spells.in_mid_race.set(runner, phase == Phase::Mid);
    }

    /// The activations of this tick and the last.
    fn just_fired(&self, tick: Tick) -> impl Iterator<Item = &Activation> {
        self.log.iter().rev().take_while(move |activation| activation.tick + 1 >= tick)
    }

    pub fn firings(&self) -> impl Iterator<Item = Firing> {
        self.log.iter().map(|&Activation { tick, runner, skill, alternative, .. }| Firing {
            tick,
            runner,
            skill,
            alternative,
        })
    }

    pub fn fired_by(&self, runner: usize) -> Vec<Fired> {
        (self
            .log
            .iter()
            .zip(&self.fired_at)
            .filter(|(activation, _)| usize::from(activation.runner) == runner))
        .map(|(activation, &distance)| Fired {
            id: activation.skill,
            time: TICK * i64::from(activation.tick),
            distance,
        })
        .collect()
    }

    /// Brings a copy of the log up to date. Only a running activation can have changed.
    pub fn copy_activations(&self, copy: &mut Vec<Activation>) {
        copy.extend_from_slice(&self.log[copy.len()..]);
        for running in self.running.iter().filter(|running| running.can_change()) {
            copy[running.logged].clone_from(&self.log[running.logged]);
        }
    }
}
