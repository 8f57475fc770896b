//! Skills in a race. A condition is split three ways so that a tick does little: terms that are
//! fixed for the race are folded away, terms about place become stretches of course in which the
//! skill is awake, and only the rest are tested, while it is awake.

mod activation;
mod fixed_terms;
mod history;
mod live_terms;
mod misses;
mod modifiers;
mod place_terms;
mod plan;
mod random_terms;
mod region;
mod scaling;
mod targets;
mod test;
mod watch;

pub use modifiers::Modifiers;
pub use plan::{SkillPlan, check_skill};
#[cfg(test)]
pub use {test::place_at, watch::wit_check_chance};

use self::activation::Running;
use self::history::History;
use self::watch::Hand;
use super::{Plan, TICK};
use crate::race::Stall;
use crate::traffic::RunnerSet;
use crate::units::{Metres, Tick};
use crate::{Activation, Fired, Seed};

#[derive(Clone)]
pub struct Skills {
    /// By runner.
    hands: Vec<Hand>,
    histories: Vec<History>,
    /// Those who have a timer running.
    timed: RunnerSet,
    /// Every activation so far, and where its runner was.
    log: Vec<Activation>,
    fired_at: Vec<Metres>,
    running: Vec<Running>,
    next_expiry: Tick,
    any_owned: bool,
    explain: bool,
}

impl Skills {
    pub fn new(plan: &Plan, seed: &Seed, stalls: &[Stall], explain: bool) -> Self {
        Self {
            hands: stalls.iter().map(|&stall| Hand::deal(plan, seed, stall)).collect(),
            histories: vec![History::default(); stalls.len()],
            timed: RunnerSet::default(),
            log: Vec::new(),
            fired_at: Vec::new(),
            running: Vec::new(),
            next_expiry: Tick::MAX,
            any_owned: plan.skills.iter().any(|skills| !skills.is_empty()),
            explain,
        }
    }

    pub fn nudge_all(&mut self) {
        self.hands.iter_mut().for_each(Hand::nudge);
    }

    /// The activations of this tick and the last.
    fn just_fired(&self, tick: Tick) -> impl Iterator<Item = &Activation> {
        self.log.iter().rev().take_while(move |activation| activation.tick + 1 >= tick)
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
