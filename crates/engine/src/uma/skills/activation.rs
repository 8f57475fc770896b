//! Firing a skill, and what happens to it until it expires.

use super::scaling::level_factor;
use crate::luck::{Occasion, Purpose};
use crate::skill::{Alternative, DurationScaling, Effect, ONCE_A_RACE, PASSIVE, Rarity, RepeatOn, Skill};
use crate::uma::{UmaPlan, UmaRace, ticks};
use crate::units::{Fixed, Seconds, Tick, from_ten_thousandths};
use crate::{Activation, AppliedEffect};

/// The skill that [`Ability::FireSympathy`](crate::skill::Ability::FireSympathy) fires.
pub const SYMPATHY: u32 = 201_631;
const MOST_EXTENSIONS: u8 = 3;
/// However short its cooldown, a skill does not fire again sooner.
const SHORTEST_COOLDOWN: Tick = ticks(fx!(1));

/// A skill whose duration has not run out.
#[derive(Clone, Copy)]
pub struct Running {
    /// Its index in the log.
    pub logged: usize,
    runner: usize,
    slot: usize,
    until: Tick,
    /// Whether passes or other skills can add to it.
    responsive: bool,
    /// By effect.
    repeats: [u8; 3],
    extensions: u8,
}

impl Running {
    pub fn can_change(&self) -> bool {
        self.responsive
    }
}

impl Skill {
    /// Whether [`Ability::FireGoldSkills`](crate::skill::Ability::FireGoldSkills) may pick it.
    pub(super) fn can_be_forced(&self) -> bool {
        matches!(self.rarity, Rarity::Gold | Rarity::Evolved) && self.alternatives[0].duration != PASSIVE
    }
}

impl UmaRace {
    pub(super) fn definition<'a>(&self, plan: &'a UmaPlan, runner: usize, slot: usize) -> &'a Skill {
        &plan.field.skills[plan.skills[self.racers[runner].stall.entry][slot].definition]
    }

    fn alternative_of<'a>(&self, plan: &'a UmaPlan, running: &Running) -> &'a Alternative {
        let alternative = self.skills.log[running.logged].alternative;
        &self.definition(plan, running.runner, running.slot).alternatives[usize::from(alternative)]
    }

    /// The first occasion of one effect of a skill's latest firing: for its value, and then for its targets.
    fn effect_roll(&self, plan: &UmaPlan, runner: usize, slot: usize, effect: usize) -> Occasion {
        let stall = self.racers[runner].stall;
        let firing = self.skills.lists[runner].slots[slot].times_fired;
        plan.skills[stall.entry][slot]
            .stream(stall.gate, Purpose::SkillEffect)
            .at((firing * 3 + effect as u32) * 32)
    }

    pub(super) fn activate(&mut self, plan: &UmaPlan, runner: usize, slot: usize, alternative: u8) {
        let skill = self.definition(plan, runner, slot);
        let form = &skill.alternatives[usize::from(alternative)];
        let until =
            (form.duration != PASSIVE).then(|| self.tick + ticks(self.duration(plan, runner, skill, form)));
        let follows_other = form.follows_other();
        let state = &mut self.skills.lists[runner].slots[slot];
        state.times_fired += 1;
        state.fired[usize::from(alternative)] = true;
        // The cooldown starts when the skill ends.
        let cooldown = ticks(plan.scale_time(from_ten_thousandths(form.cooldown))).max(SHORTEST_COOLDOWN);
        let again = until.filter(|_| (1..ONCE_A_RACE).contains(&form.cooldown));
        state.ready_at[usize::from(follows_other)] = again.map_or(Tick::MAX, |until| until + cooldown);
        self.skills.relist(runner);

        let logged = self.skills.log.len();
        let (tick, id) = (self.tick, skill.id);
        self.skills.log.push(Activation {
            tick,
            runner: runner as u8,
            skill: id,
            alternative,
            until,
            targets: 0,
            effects: Vec::new(),
        });
        self.skills.fired_at.push(self.traffic.distance(runner));
        let responsive = form.duration_scaling == DurationScaling::Passes
            || form.effects.iter().any(|effect| effect.repeat.is_some());
        let running = Running {
            logged,
            runner,
            slot,
            until: until.unwrap_or(Tick::MAX),
            responsive,
            repeats: [0; 3],
            extensions: 0,
        };
        if running.until > tick && (until.is_some() || responsive) {
            self.skills.running.push(running);
            self.skills.next_expiry = self.skills.next_expiry.min(running.until);
        }
        for (index, effect) in form.effects.iter().enumerate().filter(|(_, effect)| effect.repeat.is_none()) {
            self.apply(plan, &running, index, effect);
        }

        if !follows_other {
            self.count_activation(plan, runner, logged, skill);
        }
    }

    fn count_activation(&mut self, plan: &UmaPlan, runner: usize, logged: usize, skill: &Skill) {
        let history = &mut self.skills.histories[runner];
        history.activations_by_phase[self.racers[runner].phase as usize] += 1;
        history.activations_later_half +=
            u32::from(self.traffic.distance(runner) * 2 >= plan.course.distance());
        history.recoveries += u32::from(self.skills.log[logged].recovers());
        history.green_skills += u32::from(skill.green);
        self.repeat_effects(plan, runner, RepeatOn::OtherSkill, logged);
    }

    fn duration(&self, plan: &UmaPlan, runner: usize, skill: &Skill, form: &Alternative) -> Seconds {
        let listed = self.scaled_duration(runner, from_ten_thousandths(form.duration), form.duration_scaling);
        let evolved = self.racers[runner].modifiers.evolved_duration_factor;
        plan.scale_time(if skill.rarity == Rarity::Evolved { listed * evolved } else { listed })
    }

    fn apply(&mut self, plan: &UmaPlan, running: &Running, index: usize, effect: &Effect) {
        let Running { runner, slot, logged, until, .. } = *running;
        let roll = self.effect_roll(plan, runner, slot, index);
        let level = plan.skills[self.racers[runner].stall.entry][slot].level;
        let listed = from_ten_thousandths(effect.value) * level_factor(effect.ability, level);
        let value = self.scaled_value(plan, runner, listed, effect.scaling, roll);
        for target in self.targets(plan, runner, effect, roll) {
            let applied =
                AppliedEffect { tick: self.tick, target: target as u8, ability: effect.ability, value };
            let activation = &mut self.skills.log[logged];
            activation.targets |= 1 << target;
            activation.effects.push(applied);
            self.begin_effect(plan, applied, until > self.tick);
        }
    }

    /// Gives her running skills, but for the one logged at `cause`, their additional activations.
    pub(super) fn repeat_effects(&mut self, plan: &UmaPlan, runner: usize, on: RepeatOn, cause: usize) {
        for position in 0..self.skills.running.len() {
            let running = &self.skills.running[position];
            if !running.responsive || running.runner != runner || running.logged == cause {
                continue;
            }
            let running = *running;
            for (index, effect) in self.alternative_of(plan, &running).effects.iter().enumerate() {
                let repeats = &mut self.skills.running[position].repeats[index];
                if effect.repeat.is_some_and(|repeat| repeat.on == on && *repeats < repeat.limit) {
                    *repeats += 1;
                    self.apply(plan, &running, index, effect);
                }
            }
        }
    }

    /// A pass adds a second to those of her running skills that scale by passes.
    pub(super) fn lengthen_skills(&mut self, plan: &UmaPlan, runner: usize) {
        for position in 0..self.skills.running.len() {
            let running = self.skills.running[position];
            let grows = running.runner == runner
                && running.extensions < MOST_EXTENSIONS
                && running.until != Tick::MAX;
            if grows && self.alternative_of(plan, &running).duration_scaling == DurationScaling::Passes {
                let until = running.until + ticks(plan.scale_time(Seconds::ONE));
                self.skills.running[position] =
                    Running { until, extensions: running.extensions + 1, ..running };
                self.skills.log[running.logged].until = Some(until);
                let cooldown = usize::from(self.alternative_of(plan, &running).follows_other());
                let ready_at = &mut self.skills.lists[runner].slots[running.slot].ready_at[cooldown];
                *ready_at = ready_at.saturating_add(until - running.until);
                self.skills.relist(runner);
            }
        }
    }

    #[inline(always)]
    pub(in crate::uma) fn expire_skills(&mut self, plan: &UmaPlan) {
        if self.tick >= self.skills.next_expiry {
            self.end_expired_skills(plan);
        }
    }

    fn end_expired_skills(&mut self, plan: &UmaPlan) {
        while let Some(position) = self.skills.running.iter().position(|running| running.until <= self.tick) {
            let logged = self.skills.running.remove(position).logged;
            for index in 0..self.skills.log[logged].effects.len() {
                self.end_effect(plan, self.skills.log[logged].effects[index]);
            }
        }
        self.skills.next_expiry =
            self.skills.running.iter().map(|running| running.until).min().unwrap_or(Tick::MAX);
    }

    fn unfired(&self, plan: &UmaPlan, runner: usize, wanted: impl Fn(&Skill) -> bool) -> Vec<usize> {
        let slots = &self.skills.lists[runner].slots;
        let is_free = |&slot: &usize| {
            slots[slot].times_fired == 0
                && !slots[slot].scripted
                && !self.skills.forced.contains(&(runner, slot))
        };
        (0..slots.len()).filter(is_free).filter(|&slot| wanted(self.definition(plan, runner, slot))).collect()
    }

    /// Each candidate rolls its own luck, and the lowest rolls fire on the next tick.
    pub(super) fn fire_gold_skills(&mut self, plan: &UmaPlan, runner: usize, count: Fixed) {
        for _ in 0..count.round().to_num::<i64>() {
            let candidates = self.unfired(plan, runner, Skill::can_be_forced).into_iter();
            let Some(slot) =
                candidates.min_by_key(|&slot| self.luck.roll(self.effect_roll(plan, runner, slot, 0)))
            else {
                return;
            };
            self.skills.forced.push((runner, slot));
        }
    }

    #[inline(always)]
    pub(super) fn fire_forced_skills(&mut self, plan: &UmaPlan) {
        if !self.skills.forced.is_empty() {
            for (runner, slot) in std::mem::take(&mut self.skills.forced) {
                if self.skills.lists[runner].slots[slot].times_fired == 0 {
                    self.activate(plan, runner, slot, 0);
                }
            }
        }
    }

    pub(super) fn fire_sympathy(&mut self, plan: &UmaPlan, runner: usize) {
        if let Some(&slot) = self.unfired(plan, runner, |skill| skill.id == SYMPATHY).first() {
            self.activate(plan, runner, slot, 0);
        }
    }
}
