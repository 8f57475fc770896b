//! GameTora's `skills.json`: Japanese values at the top, and the Global server's under `loc.en`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::raw::{RawAlternative, RawSkill};
use super::{Listing, SkillForm};
use crate::Result;
use crate::forgiving::{self, Keys};

#[derive(Deserialize)]
struct Record {
    id: u32,
    rarity: i64,
    activation: bool,
    #[serde(default)]
    condition_groups: Vec<RawAlternative>,
    cost: Option<u32>,
    /// The game's own English.
    name_en: Option<String>,
    desc_en: Option<String>,
    /// GameTora's translation.
    enname: Option<String>,
    endesc: Option<String>,
    jpname: Option<String>,
    /// The inherited form of a unique skill.
    gene_version: Option<Box<Record>>,
    /// For an evolved skill, the one that it takes the place of.
    pre_evo: Option<Evolution>,
    // The characters, support cards and events that teach it.
    char: Option<IgnoredAny>,
    char_e: Option<IgnoredAny>,
    sup_e: Option<IgnoredAny>,
    sup_hint: Option<IgnoredAny>,
    #[serde(default)]
    loc: Servers,
}

#[derive(Deserialize)]
struct Evolution {
    old: Option<u32>,
}

#[derive(Default, Deserialize)]
struct Servers {
    #[serde(default)]
    en: Overrides,
}

#[derive(Default, Deserialize)]
struct Overrides {
    condition_groups: Option<Vec<RawAlternative>>,
    cost: Option<u32>,
    gene_version: Option<Box<Overrides>>,
    char: Option<IgnoredAny>,
    char_e: Option<IgnoredAny>,
    sup_e: Option<IgnoredAny>,
    sup_hint: Option<IgnoredAny>,
}

pub(super) fn read(text: &str) -> Result<Vec<Listing>> {
    let records: Vec<Record> = forgiving::from_json(text, Keys::IgnoreUnknown)?;
    let no_overrides = Overrides::default();
    let mut taught_groups = BTreeMap::<u32, bool>::new();
    for (record, taught) in records.iter().filter_map(|record| Some((record, record.is_taught_on_global()?)))
    {
        *taught_groups.entry(record.id / 10).or_default() |= taught;
    }
    // Global's text runs ahead of its skills, so an English name is not enough. A form that nothing
    // teaches goes with the rest of its group, and Global has no evolved skills.
    let is_japan_only = |record: &Record| {
        let taught = record.is_taught_on_global().or_else(|| taught_groups.get(&(record.id / 10)).copied());
        taught == Some(false) || record.name_en.is_none() || record.pre_evo.is_some()
    };
    let inherited = records.iter().filter_map(|parent| {
        let global = parent.loc.en.gene_version.as_deref().unwrap_or(&no_overrides);
        Some((parent.gene_version.as_ref()?.listing(global, parent), parent))
    });
    // A skill's own record comes last, and so wins where an inherited form has one too.
    let listings =
        inherited.chain(records.iter().map(|record| (record.listing(&record.loc.en, record), record)));
    Ok(listings.map(|(listing, record)| Listing { japan_only: is_japan_only(record), ..listing }).collect())
}

impl Record {
    /// `None` if nothing teaches it on any server.
    fn is_taught_on_global(&self) -> Option<bool> {
        let global = &self.loc.en;
        (self.char.or(self.char_e).or(self.sup_e).or(self.sup_hint))
            .map(|_| global.char.or(global.char_e).or(global.sup_e).or(global.sup_hint).is_some())
    }

    /// `parent` lends the names that an inherited form lacks.
    fn listing(&self, global: &Overrides, parent: &Self) -> Listing {
        let names = [&self.name_en, &parent.name_en, &parent.enname, &parent.jpname];
        let mut names = names.into_iter().flatten().filter(|name| !name.is_empty()).cloned();
        let raw = RawSkill {
            id: self.id,
            name: names.next().unwrap_or_else(|| format!("Skill {}", self.id)),
            rarity: self.rarity,
            wit_check: self.activation,
            priority: false,
            green: None,
            marks_repeats: true,
        };
        let listing =
            raw.listing(raw.define(global.condition_groups.as_ref().unwrap_or(&self.condition_groups)));
        let evolved_from = self.pre_evo.as_ref().and_then(|evolution| evolution.old);
        Listing {
            form: evolved_from
                .map_or(listing.form, |old| SkillForm::stated(old / 10, SkillForm::EVOLVED_RANK)),
            other_names: names.filter(|name| *name != raw.name).collect(),
            description: self.desc_en.as_ref().or(self.endesc.as_ref()).cloned().unwrap_or_default(),
            cost: global.cost.or(self.cost),
            in_japan: global.condition_groups.is_some().then(|| raw.define(&self.condition_groups)),
            ..listing
        }
    }
}
