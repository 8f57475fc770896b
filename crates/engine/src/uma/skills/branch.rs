//! Running variants of a race in which one runner has more skills, each from the first tick at which it can differ.

use super::activation::SYMPATHY;
use super::plan::SkillPlan;
use crate::race::Stall;
use crate::skill::{Ability, Keyword, Skill, ValueScaling};
use crate::uma::{Detail, UmaPlan, UmaRace};
use crate::units::Metres;
use crate::{Runner, RunnerOutcome, Seed};

impl Skill {
    /// Whether it does something else once another skill is added to the field, before that one fires.
    fn is_changed_by(&self, added: &Skill) -> bool {
        self.alternatives.iter().any(|alternative| {
            let conditions = alternative.precondition.iter().chain([&alternative.condition]);
            let mut terms = conditions.flat_map(|condition| condition.clauses.iter().flatten());
            terms.any(|term| match term.keyword {
                Keyword::SameSkillHorseCount => self.id == added.id,
                Keyword::IsExistSkillId => i64::from(term.value) == i64::from(added.id),
                _ => false,
            }) || alternative.effects.iter().any(|effect| {
                effect.scaling == ValueScaling::SkillCount
                    || effect.ability == Ability::FireGoldSkills && added.can_be_forced()
                    || effect.ability == Ability::FireSympathy && added.id == SYMPATHY
            })
        })
    }
}

impl UmaPlan {
    /// The row of the one runner who has more skills in `variant`, if nothing else differs until one of them fires.
    fn row_with_more_skills(&self, variant: &Self) -> Option<usize> {
        let (ours, theirs) = (&self.field, &variant.field);
        let mut differing =
            (0..ours.runners.len()).filter(|&row| theirs.runners.get(row) != Some(&ours.runners[row]));
        let row = differing
            .next()
            .filter(|_| differing.next().is_none() && ours.runners.len() == theirs.runners.len())?;
        let (before, after) = (&ours.runners[row], &theirs.runners[row]);
        let is_otherwise_same = after.skills.starts_with(&before.skills)
            && *before == Runner { skills: before.skills.clone(), ..after.clone() }
            && (&self.course, self.conditions, ours.era, ours.career) == (&variant.course, variant.conditions, theirs.era, theirs.career)
            // A field with no skills keeps no history for one to read.
            && !ours.skills.is_empty();
        let added = variant.skills[row].get(before.skills.len()..).filter(|_| is_otherwise_same)?;
        let is_kept = |skill: &Skill| {
            theirs.skills.iter().find(|theirs| theirs.id == skill.id) == Some(skill)
                && !added.iter().any(|added| skill.is_changed_by(&theirs.skills[added.definition]))
        };
        ours.skills.iter().all(is_kept).then_some(row)
    }
}

/// A variant that is the base race until one runner reaches a distance.
struct Branch {
    variant: usize,
    runner: usize,
    from: Metres,
}

impl UmaRace {
    /// The results of `base`, and of each variant that could be branched from it.
    pub fn run_with_branches(
        base: &UmaPlan,
        variants: &[Option<&UmaPlan>],
        seed: &Seed,
        stalls: &[Stall],
    ) -> (Vec<RunnerOutcome>, Vec<Option<Vec<RunnerOutcome>>>) {
        let mut race = Self::new(base, seed, stalls, Detail::Result);
        let (mut branches, mut results) = (Vec::new(), vec![None; variants.len()]);
        for (variant, plan) in variants.iter().enumerate().filter_map(|(index, plan)| Some((index, (*plan)?)))
        {
            let Some(runner) =
                base.row_with_more_skills(plan).and_then(|row| stalls.iter().position(|it| it.entry == row))
            else {
                continue;
            };
            let (owned, mut list) =
                (race.skills.lists[runner].slots.len(), race.skills.lists[runner].clone());
            list.add_skills(plan, &mut race.luck, stalls[runner], |_| false);
            let added: &[SkillPlan] = &plan.skills[stalls[runner].entry][owned..];
            race.skills.spells.add_reader(runner, added);
            let from = list.earliest_from(owned);
            // One that could fire in the gate must be run from there.
            branches.extend((from > 0).then_some(Branch { variant, runner, from }));
        }
        while race.tick(base) {
            for Branch { variant, runner, .. } in
                branches.extract_if(.., |it| race.traffic.distance(it.runner) >= it.from)
            {
                let (plan, mut branched) =
                    (variants[variant].expect("only a plan is branched"), race.clone());
                branched.skills.lists[runner].add_skills(plan, &mut branched.luck, stalls[runner], |_| false);
                branched.skills.relist(runner);
                branched.run_to_end(plan);
                results[variant] = Some(branched.results(plan));
            }
        }
        let own = race.results(base);
        for never in branches {
            results[never.variant] = Some(own.clone());
        }
        (own, results)
    }
}
