//! Whom an effect reaches.

use crate::States;
use crate::luck::Occasion;
use crate::skill::{Ability, Effect, Target};
use crate::traffic::RunnerSet;
use crate::uma::{UmaPlan, UmaRace};
use crate::units::{Fixed, from_ten_thousandths};

pub fn is_helpful(ability: Ability, value: Fixed) -> bool {
    match ability {
        Ability::ExtendRush | Ability::SetStartDelay => false,
        Ability::RushedChance => value <= 0,
        Ability::StartDelayFactor => value <= 1,
        _ => value >= 0,
    }
}

impl UmaRace {
    pub(super) fn are_teammates(&self, plan: &UmaPlan, runner: usize, other: usize) -> bool {
        let team = |runner: usize| plan.field.runners[self.racers[runner].stall.entry].team;
        runner != other && team(runner).is_some() && team(runner) == team(other)
    }

    /// Teammates and the immune use up places among the targets of a debuff, but do not suffer it.
    pub(super) fn targets(
        &mut self,
        plan: &UmaPlan,
        runner: usize,
        effect: &Effect,
        roll: Occasion,
    ) -> RunnerSet {
        let mut chosen = self.candidates(plan, runner, effect.target);
        let most = match effect.target {
            Target::RushedAhead(count) | Target::RushedBehind(count) => count.into(),
            Target::RandomTeammate => 1,
            _ => usize::MAX,
        };
        // Dropping the rest at random is the same as picking these.
        for count in (most.saturating_add(1)..=chosen.count()).rev() {
            let pick = self.luck.pick(Occasion { number: roll.number + count as u32, ..roll }, count);
            chosen = chosen - chosen.skip(pick).take(1).collect::<RunnerSet>();
        }
        if is_helpful(effect.ability, from_ten_thousandths(effect.value)) {
            return chosen;
        }
        let spared = |other: usize| {
            self.are_teammates(plan, runner, other) || self.racers[other].modifiers.immunities > 0
        };
        chosen.filter(|&other| other == runner || !spared(other)).collect()
    }

    fn candidates(&self, plan: &UmaPlan, runner: usize, target: Target) -> RunnerSet {
        let others = self.traffic.order().filter(|&other| other != runner);
        let place = |other: usize| self.traffic[other].place;
        // Both go from the nearest to the furthest.
        let ahead = others.clone().rev().filter(|&other| place(other) < place(runner));
        let behind = others.clone().filter(|&other| place(other) > place(runner));
        let rushed = |&other: &usize| self.racers[other].is(States::RUSHED);
        let style = |other: usize| self.racers[other].style.group();
        let teammate = |&other: &usize| self.are_teammates(plan, runner, other);

        match target {
            Target::Herself => RunnerSet::of(runner),
            Target::Everyone => self.traffic.order().collect(),
            Target::Visible(count) => self.traffic.scan.visible.set_of(runner).take(count.into()).collect(),
            Target::AheadOfPlace(limit) => others.filter(|&other| place(other) < limit).collect(),
            Target::Ahead(count) => ahead.take(count.into()).collect(),
            Target::Behind(count) => behind.take(count.into()).collect(),
            Target::Teammates | Target::RandomTeammate => others.filter(teammate).chain([runner]).collect(),
            Target::OfStyle(wanted) => others.filter(|&other| style(other) == wanted.group()).collect(),
            Target::RushedAhead(_) => ahead.filter(rushed).collect(),
            Target::RushedBehind(_) => behind.filter(rushed).collect(),
            Target::RushedOfStyle(wanted) => {
                others.filter(rushed).filter(|&other| style(other) == wanted.group()).collect()
            }
            Target::Character(id) => {
                let is_her =
                    |&other: &usize| plan.field.runners[self.racers[other].stall.entry].character == Some(id);
                self.traffic.order().filter(is_her).collect()
            }
            Target::JustRecovered(count) => {
                let earlier = self.skills.log.iter().rev().filter(|it| it.tick < self.tick && it.recovers());
                let healers =
                    earlier.map(|activation| usize::from(activation.runner)).filter(|&other| other != runner);
                healers.fold(RunnerSet::default(), |latest, other| {
                    if latest.count() < usize::from(count) { latest | RunnerSet::of(other) } else { latest }
                })
            }
        }
    }
}
