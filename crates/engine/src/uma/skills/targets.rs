//! Whom an effect reaches.

use crate::States;
use crate::skill::{Ability, Effect, Target};
use crate::traffic::RunnerSet;
use crate::uma::{Plan, Race};
use crate::units::{Fixed, from_ten_thousandths};

pub fn is_helpful(ability: Ability, value: Fixed) -> bool {
    match ability {
        Ability::ExtendRush | Ability::SetStartDelay => false,
        Ability::RushedChance => value <= 0,
        Ability::StartDelayFactor => value <= 1,
        _ => value >= 0,
    }
}

impl Race {
    pub(super) fn are_teammates(&self, plan: &Plan, runner: usize, other: usize) -> bool {
        let team = |runner: usize| plan.field.runners[self.racers[runner].stall.entry].team;
        runner != other && team(runner).is_some() && team(runner) == team(other)
    }

    /// Teammates and the immune use up places among the targets of a debuff, but do not suffer it.
    pub(super) fn targets(
        &self,
        plan: &Plan,
        runner: usize,
        effect: &Effect,
        roll: &mut impl FnMut() -> Fixed,
    ) -> RunnerSet {
        let chosen = self.chosen(plan, runner, effect.target, roll);
        if is_helpful(effect.ability, from_ten_thousandths(effect.value)) {
            return chosen;
        }
        let spared = |other: usize| {
            self.are_teammates(plan, runner, other) || self.racers[other].modifiers.immunities > 0
        };
        chosen.filter(|&other| other == runner || !spared(other)).collect()
    }

    fn chosen(
        &self,
        plan: &Plan,
        runner: usize,
        target: Target,
        roll: &mut impl FnMut() -> Fixed,
    ) -> RunnerSet {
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
            Target::Visible(count) => {
                let visible = self.traffic.visible(runner);
                others.rev().filter(|&other| visible.contains(other)).take(count.into()).collect()
            }
            Target::AheadOfPlace(limit) => others.filter(|&other| place(other) < limit).collect(),
            Target::Ahead(count) => ahead.take(count.into()).collect(),
            Target::Behind(count) => behind.take(count.into()).collect(),
            Target::Teammates => others.filter(teammate).collect(),
            Target::OfStyle(wanted) => others.filter(|&other| style(other) == wanted.group()).collect(),
            Target::RushedAhead(count) => ahead.filter(rushed).take(count.into()).collect(),
            Target::RushedBehind(count) => behind.filter(rushed).take(count.into()).collect(),
            Target::RushedOfStyle(wanted) => {
                others.filter(rushed).filter(|&other| style(other) == wanted.group()).collect()
            }
            Target::Character(id) => {
                let is_her =
                    |&other: &usize| plan.field.runners[self.racers[other].stall.entry].character == Some(id);
                self.traffic.order().filter(is_her).collect()
            }
            Target::JustRecovered(count) => {
                let recovered = self.skills.just_fired(self.tick).filter(|activation| activation.recovers());
                recovered
                    .map(|activation| activation.runner.into())
                    .filter(|&other| other != runner)
                    .take(count.into())
                    .collect()
            }
            Target::RandomTeammate => {
                let team: RunnerSet = others.filter(teammate).chain([runner]).collect();
                team.into_iter().nth((roll() * team.count() as i64).to_num()).into_iter().collect()
            }
        }
    }
}
