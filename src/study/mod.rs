//! The questions that the command line and the app both ask of a race.

mod explain;
mod export;
mod frames;
mod what_if;
mod winning;
mod wit_checks;

use std::sync::Arc;

use anyhow::Result;
use furlong_analysis::compare::{Trial, Variant};
use furlong_engine::{Field, Horse, Jockey, RATINGS, RAW_STATS, Ride, Stat, Tactic};
use furlong_formats::{Change, Entry, Listing, Setup, SkillBook};
use strum::VariantArray;

pub use self::explain::{fresh_odds, usual_subjects};
pub use self::export::{save_csv, save_rows};
pub use self::frames::frames_csv;
pub use self::what_if::{WhatIf, chances_in_words, runner_in_gate};
pub use self::winning::{Suggestion, Suggestions};

/// What a ranking adds to each stat, under the uma rules and under the classic rules.
const STAT_STEP: u16 = 100;
const HORSE_STAT_STEP: u8 = 5;

/// A race, and variants of it in which the runner in one row of the card is changed.
#[derive(Clone)]
pub struct Study {
    pub base: Arc<Setup>,
    pub row: usize,
    /// In the order of the trial's variants.
    pub setups: Vec<Arc<Setup>>,
    variants: Vec<Variant>,
}

impl Study {
    fn of(base: Arc<Setup>, row: usize) -> Self {
        Self { base, row, setups: Vec::new(), variants: Vec::new() }
    }

    fn add(&mut self, label: impl Into<String>, setup: Setup) -> &mut Variant {
        self.variants.push(Variant::new(label, setup.locked.clone()));
        self.setups.push(setup.into());
        self.variants.last_mut().expect("one was just added")
    }

    fn changed(&self, key: &str, value: impl ToString, book: &SkillBook) -> Result<Setup> {
        let change = Change { key: key.to_owned(), value: value.to_string() };
        Ok(self.base.with_changes(self.row, &[change], book)?)
    }

    /// Her build against `other` with these changes, which runs from her gate and on her luck.
    pub fn builds(
        base: Arc<Setup>,
        row: usize,
        label: &str,
        other: Entry,
        changes: &[Change],
        book: &SkillBook,
    ) -> Result<Self> {
        let Entry { gate, team, popularity, .. } = base.card.runners[row];
        let setup = base
            .with_entry(row, Entry { gate, team, popularity, ..other }, book)?
            .with_changes(row, changes, book)?;
        let mut study = Self::of(base, row);
        study.add(label, setup);
        Ok(study)
    }

    /// Each of these skills added in turn, and each stat raised. A horse also tries each race-day choice.
    pub fn ranking(base: Arc<Setup>, row: usize, skills: &[&Listing], book: &SkillBook) -> Result<Self> {
        let mut study = Self::of(base.clone(), row);
        for listing in skills {
            let setup = study.changed("skill", format!("+{}", listing.id), book)?;
            let variant = study.add(&listing.name, setup);
            (variant.skill, variant.cost) = (Some(listing.id), listing.cost);
        }
        let changes = match &base.locked.field {
            Field::Uma(field) => {
                let stats = field.runners[row].stats;
                let step = |&stat: &Stat| raised(stat.into(), stats[stat], STAT_STEP, *RAW_STATS.end());
                Stat::VARIANTS.iter().map(step).collect()
            }
            Field::Classic(field) => horse_changes(&field.horses[row]),
        };
        for (label, key, value) in changes {
            let setup = study.changed(key, value, book)?;
            if setup.locked != base.locked {
                study.add(label, setup);
            }
        }
        Ok(study)
    }

    /// Her race at each of these values of stamina, or with none given, over the whole range of the stat.
    pub fn stamina(base: Arc<Setup>, row: usize, rungs: &[u16], book: &SkillBook) -> Result<Self> {
        let mut rungs = match (rungs, &base.locked.field) {
            ([], Field::Uma(_)) => (100..=*RAW_STATS.end()).step_by(50).collect(),
            ([], Field::Classic(_)) => (5..=u16::from(*RATINGS.end())).step_by(5).collect(),
            _ => rungs.to_vec(),
        };
        rungs.sort_unstable();
        rungs.dedup();
        let mut study = Self::of(base, row);
        for stamina in rungs {
            let setup = study.changed("stamina", stamina, book)?;
            study.add(format!("Stamina {stamina}"), setup).stamina = Some(stamina);
        }
        Ok(study)
    }

    pub fn trial(&self) -> Result<Trial> {
        Ok(Trial::new(&self.base.locked, self.row, &self.variants)?)
    }
}

/// A label, and the key and value of its change.
type Labelled = (String, &'static str, String);

/// A stat raised by its step, or by what room it has left.
fn raised(stat: &'static str, points: u16, step: u16, most: u16) -> Labelled {
    let step = step.min(most.saturating_sub(points));
    (format!("+{step} {stat}"), stat, (points + step).to_string())
}

fn horse_changes(horse: &Horse) -> Vec<Labelled> {
    fn choices<T: VariantArray + ToString>(title: &str, key: &'static str) -> impl Iterator<Item = Labelled> {
        let words = T::VARIANTS.iter().map(T::to_string);
        words.map(move |word| (format!("{title}: {}", word.replace('_', " ")), key, word))
    }
    let top = *RATINGS.end();
    let stats = [
        ("speed", horse.speed, top),
        ("stamina", horse.stamina, top),
        ("burst", horse.burst, top),
        ("temperament", horse.temperament, 100),
    ];
    let extras = [("Soft-ground shoes", "soft_ground_shoes"), ("Physio", "physio")];
    (stats
        .into_iter()
        .map(|(stat, points, most)| raised(stat, points.into(), HORSE_STAT_STEP.into(), most.into())))
    .chain(choices::<Tactic>("Tactic", "tactic"))
    .chain(choices::<Ride>("Ride", "ride"))
    .chain(choices::<Jockey>("Jockey", "jockey"))
    .chain(extras.map(|(label, key)| (label.to_owned(), key, true.to_string())))
    .collect()
}
