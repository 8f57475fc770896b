//! What a change to one runner is worth: another build, a skill, or more of a stat.

use std::sync::Arc;

use anyhow::Result;
use furlong_analysis::compare::{Goal, LEADERS, Trial, Variant};
use furlong_analysis::odds::Batch;
use furlong_engine::{Field, Horse, Jockey, RATINGS, RAW_STATS, Ride, Seed, Stat, Tactic};
use furlong_formats::{Change, Discounts, Entry, Listing, Setup, SkillBook};
use strum::VariantArray;

use super::Meeting;

/// What a ranking adds to each stat, under the uma rules and under the classic rules.
const STAT_STEP: u16 = 100;
const HORSE_STAT_STEP: u8 = 5;

/// How many races a question gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Races {
    /// Every variant runs this many.
    Exactly(u64),
    /// Those that are still in contention run this many.
    UpTo(u64),
}

impl Races {
    /// For odds, and for two builds.
    pub const USUAL: Self = Self::UpTo(10_000);
    /// For a ranking or a ladder.
    pub const USUAL_FOR_MANY: Self = Self::UpTo(1000);

    /// The batch from the user's seed, or else from the usual one.
    pub fn batch(self, seed: Option<Seed>) -> Batch {
        let (Self::Exactly(races) | Self::UpTo(races)) = self;
        Batch { seed: seed.unwrap_or(1.into()), races }
    }
}

/// A race, and variants of it in which the runner in one row of the card is changed.
#[derive(Clone)]
pub struct Study {
    base: Arc<Setup>,
    row: usize,
    /// In the order of the trial's variants.
    setups: Vec<Arc<Setup>>,
    variants: Vec<Variant>,
    /// What it asks, and so which variants may stop early.
    pub goal: Goal,
}

impl Study {
    fn of(base: Arc<Setup>, row: usize) -> Self {
        Self { base, row, setups: Vec::new(), variants: Vec::new(), goal: Goal::Everything }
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
        let mut study = Self { goal: Goal::Best(LEADERS), ..Self::of(base.clone(), row) };
        let owned = owned_skills(&base, row);
        for listing in skills {
            let setup = study.changed("skill", format!("+{}", listing.id), book)?;
            let variant = study.add(&listing.name, setup);
            variant.skill = Some(listing.id);
            variant.cost = book.price(listing.id, &owned, &Discounts::default());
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
            ([], Field::Uma(field)) => (100..=field.era.stat_cap()).step_by(50).collect(),
            ([], Field::Classic(_)) => (5..=u16::from(*RATINGS.end())).step_by(5).collect(),
            _ => rungs.to_vec(),
        };
        rungs.sort_unstable();
        rungs.dedup();
        let mut study = Self { goal: Goal::EnoughStamina, ..Self::of(base, row) };
        for stamina in rungs {
            let setup = study.changed("stamina", stamina, book)?;
            study.add(format!("Stamina {stamina}"), setup).stamina = Some(stamina);
        }
        Ok(study)
    }

    /// The setup of one of its variants, or of the race as it stands.
    pub fn setup(&self, variant: Option<usize>) -> &Arc<Setup> {
        variant.map_or(&self.base, |index| &self.setups[index])
    }

    /// Whether any of its variants has a price in skill points.
    pub fn has_prices(&self) -> bool {
        self.variants.iter().any(|variant| variant.cost.is_some())
    }

    /// The same variants, asked another question.
    pub fn aiming_at(self, goal: Goal) -> Self {
        Self { goal, ..self }
    }

    /// Its trial, in the fields that this meeting draws. Unless `races` is exact, variants that
    /// cannot bear on the answer stop early.
    pub fn trial_in(&self, meeting: &Meeting, races: Races) -> Result<Trial> {
        let goal = if let Races::Exactly(_) = races { Goal::Everything } else { self.goal };
        Ok(Trial::of(meeting.fixture.clone(), self.row, &self.variants)?.aiming_at(goal))
    }
}

/// The ids of the skills of the runner in this row.
pub fn owned_skills(setup: &Setup, row: usize) -> Vec<u32> {
    let Field::Uma(field) = &setup.locked.field else { return Vec::new() };
    field.runners[row].skills.iter().map(|owned| owned.id).collect()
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
