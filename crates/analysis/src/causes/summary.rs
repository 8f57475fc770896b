//! One runner over many races: what costs her most, and which skills seldom fire.

use std::collections::{BTreeMap, BTreeSet};

use furlong_engine::Timeline;
use serde::Serialize;

use super::{Cause, Explanation, Loss, Nature, Whose, skill_name, unfired, usual_rival};

/// Totals over one runner's races. They take the same room however many races there are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// How many races were added.
    pub starts: u32,
    /// How many of them she won.
    pub wins: u32,
    places: u32,
    /// Lengths lost to the winner over all her defeats, by label.
    lost: BTreeMap<String, (Option<Nature>, f64)>,
    skills: BTreeMap<u32, SkillTotals>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct SkillTotals {
    name: String,
    fired: u32,
    /// How often each reason kept it from firing.
    misses: BTreeMap<String, u32>,
}

/// What one cause costs her in a race that she loses.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cost {
    /// The cause in words.
    pub label: String,
    /// The remainder has none.
    pub nature: Option<Nature>,
    /// The mean lengths lost to the winner. A gain is negative.
    pub lengths: f64,
}

/// How one of her skills fares.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SkillRecord {
    /// The skill's id.
    pub id: u32,
    /// The skill's name.
    pub name: String,
    /// The share of her starts in which it fired.
    pub fire_rate: f64,
    /// The commonest reason why it did not.
    pub why: String,
}

/// The winner differs from race to race, so skills are set against each other as wholes.
fn group(loss: &Loss) -> &str {
    match (loss.cause, loss.whose) {
        (Cause::Skill(_), _) => "Her skills against the winner's",
        (Cause::Debuff(_), Whose::Rivals) => "Debuffs on the winner",
        (Cause::Debuff(_), _) => "Debuffs on her",
        _ => &loss.label,
    }
}

impl Summary {
    /// Counts her race. One that cannot be explained is not counted.
    pub fn add(&mut self, race: &Timeline, runner: usize) {
        let explained = usual_rival(race, runner).and_then(|rival| Explanation::of(race, runner, rival));
        let (Some(explanation), Some(outcome)) = (explained, &race.outcome) else { return };
        let result = &outcome.runners[runner];
        self.starts += 1;
        self.wins += u32::from(result.place == 1);
        self.places += u32::from(result.place);
        for loss in explanation.causes.iter().filter(|_| result.place > 1) {
            self.lost.entry(group(loss).to_owned()).or_insert((loss.cause.nature(), 0.0)).1 += loss.lengths;
        }
        let blank = |id| SkillTotals { name: skill_name(race, id), ..SkillTotals::default() };
        for id in result.skills.iter().map(|fired| fired.id).collect::<BTreeSet<_>>() {
            self.skills.entry(id).or_insert_with(|| blank(id)).fired += 1;
        }
        for skill in unfired(race, runner) {
            let totals = self.skills.entry(skill.id).or_insert_with(|| blank(skill.id));
            *totals.misses.entry(skill.why).or_default() += 1;
        }
    }

    /// From 1.
    pub fn mean_place(&self) -> f64 {
        f64::from(self.places) / f64::from(self.starts.max(1))
    }

    /// Every cause, the costliest first. They sum to her mean gap in a defeat.
    pub fn costs(&self) -> Vec<Cost> {
        let defeats = f64::from(self.starts - self.wins);
        let cost = |(label, &(nature, lengths)): (&String, &(Option<Nature>, f64))| Cost {
            label: label.clone(),
            nature,
            lengths: lengths / defeats,
        };
        let mut costs: Vec<Cost> = self.lost.iter().map(cost).collect();
        costs.sort_by(|a, b| b.lengths.total_cmp(&a.lengths));
        costs
    }

    /// The skills that have failed to fire, the seldomest first.
    pub fn seldom_fired(&self) -> Vec<SkillRecord> {
        let record = |(&id, totals): (&u32, &SkillTotals)| {
            let (why, _) = totals.misses.iter().max_by_key(|(_, times)| **times)?;
            let fire_rate = f64::from(totals.fired) / f64::from(self.starts);
            Some(SkillRecord { id, name: totals.name.clone(), fire_rate, why: why.clone() })
        };
        let mut records: Vec<SkillRecord> = self.skills.iter().filter_map(record).collect();
        records.sort_by(|a, b| a.fire_rate.total_cmp(&b.fire_rate));
        records
    }
}
