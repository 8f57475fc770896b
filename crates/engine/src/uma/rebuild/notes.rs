//! What a rebuilt race has to say of itself.

use std::collections::BTreeSet;

use super::follow::Subject;
use super::gate_luck::GameStream;
use super::skill_luck::Alignment;
use crate::uma::skills::OwnedRolls;
use crate::units::Fixed;
use crate::{Agreement, Era};

/// A runner whose speed or HP agrees less often than this is named.
const POOR: Fixed = fx!(0.9);
const MOST_NAMED: usize = 6;

fn list(names: impl IntoIterator<Item = String>) -> String {
    let mut names: Vec<_> = names.into_iter().collect();
    if names.len() > MOST_NAMED {
        let more = names.split_off(MOST_NAMED - 1).len();
        names.push(format!("{more} more"));
    }
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

impl Subject {
    fn runner_name(&self, runner: usize) -> String {
        let stall = self.stalls[runner];
        format!("{} (gate {})", self.plan.field.runners[stall.entry].name, stall.gate)
    }

    fn skill_name(&self, id: u32) -> String {
        let skill = self.plan.field.skills.iter().find(|skill| skill.id == id);
        skill.map_or_else(|| format!("skill {id}"), |skill| skill.name.clone())
    }

    pub(super) fn notes_on_luck(&self, stream: Option<&GameStream>) -> Vec<String> {
        let inferred = "Wit checks and random windows are inferred from which skills fired, so a skill that never \
                        fired may be put down to the wrong one.";
        let seed = match (self.observed.game_seed, stream) {
            (None, _) => Some(format!("The capture has no seed. {inferred}")),
            (_, None) => Some(format!("The capture's seed does not give its start delays. {inferred}")),
            (_, Some(stream)) if stream.wit_known_from > 0 => Some(format!(
                "The seed gives only part of the luck, since not every skill list is as it was. {inferred}"
            )),
            _ => None,
        };
        let results = self.observed.results.iter().enumerate();
        let stand_ins =
            list(results.filter(|(_, it)| it.is_stand_in).map(|(runner, _)| self.runner_name(runner)));
        let stand_ins = (!stand_ins.is_empty()).then(|| {
            format!("The capture lacks the stats of {stand_ins}. They only follow their recorded frames.")
        });
        let japan = (self.plan.field.era == Era::Japan).then(|| {
            "What Japan's own mechanics draw from the seed is unknown, so their rolls are fitted.".to_owned()
        });
        [stand_ins, seed, japan].into_iter().flatten().collect()
    }

    pub(super) fn notes_on_skills(
        &self,
        skills: &[OwnedRolls],
        alignment: &Alignment,
        agreement: &Agreement,
    ) -> Vec<String> {
        let wrong: BTreeSet<_> =
            agreement.skills_missed.iter().chain(&agreement.skills_extra).map(|it| it.skill).collect();
        let in_doubt = |index: &usize| alignment.changed_among.iter().any(|run| run.contains(index));
        // A change would have shifted the stream at each of a skill's owners.
        let could_be =
            |id: &u32| (0..skills.len()).filter(|&index| skills[index].id == *id).all(|it| in_doubt(&it));
        let mut notes = BTreeSet::new();
        for run in &alignment.changed_among {
            let all: BTreeSet<u32> = skills[run.clone()].iter().map(|skill| skill.id).collect();
            let possible: BTreeSet<u32> = all.iter().copied().filter(could_be).collect();
            let likeliest = [&possible & &wrong, possible, all]
                .into_iter()
                .find(|ids| !ids.is_empty())
                .unwrap_or_default();
            let (names, one_of) =
                (list(likeliest.iter().map(|&id| self.skill_name(id))), likeliest.len() > 1);
            notes.insert(format!(
                "{}{names} seems to have changed since this race.",
                if one_of { "One of " } else { "" }
            ));
        }
        for runner in 0..self.stalls.len() {
            let is_owned = |id: &u32| skills.iter().any(|skill| (skill.runner, skill.id) == (runner, *id));
            let hers = agreement.skills_missed.iter().filter(|firing| usize::from(firing.runner) == runner);
            let unknown: BTreeSet<_> = hers.map(|firing| firing.skill).filter(|id| !is_owned(id)).collect();
            if !unknown.is_empty() {
                let (name, fired) =
                    (self.runner_name(runner), list(unknown.iter().map(|&id| self.skill_name(id))));
                notes.insert(format!("{name} fired {fired}, which her known skills lack."));
            }
        }
        notes.into_iter().collect()
    }

    pub(super) fn note_on_runners(&self, agreement: &Agreement) -> Option<String> {
        let poor = agreement.runners.iter().map(|runner| runner.matches).enumerate();
        let poor = poor.filter(|(_, it)| it.frames > 0 && it.share(it.speed.min(it.hp)) < POOR);
        let names = list(poor.map(|(runner, _)| self.runner_name(runner)));
        (!names.is_empty()).then(|| {
            format!("The engine could not reproduce {names}: the stats or skills may not be the race's.")
        })
    }
}
