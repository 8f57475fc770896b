//! GameTora's `skills.json`: Japanese values at the top, and the Global server's under `loc.en`.

use serde::Deserialize;

use super::Listing;
use super::raw::{RawAlternative, RawSkill};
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
    #[serde(default)]
    loc: Servers,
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
}

pub(super) fn read(text: &str) -> Result<Vec<Listing>> {
    let records: Vec<Record> = forgiving::from_json(text, Keys::IgnoreUnknown)?;
    let no_overrides = Overrides::default();
    let inherited = records.iter().filter_map(|parent| {
        let global = parent.loc.en.gene_version.as_deref().unwrap_or(&no_overrides);
        Some(parent.gene_version.as_ref()?.listing(global, parent))
    });
    // A skill's own record comes last, and so wins where an inherited form has one too.
    Ok(inherited.chain(records.iter().map(|record| record.listing(&record.loc.en, record))).collect())
}

impl Record {
    /// `parent` lends the names that an inherited form lacks.
    fn listing(&self, global: &Overrides, parent: &Self) -> Listing {
        let names = [&self.name_en, &parent.name_en, &parent.enname, &parent.jpname];
        let mut names = names.into_iter().flatten().filter(|name| !name.is_empty()).cloned();
        let raw = RawSkill {
            id: self.id,
            name: names.next().unwrap_or_else(|| format!("Skill {}", self.id)),
            rarity: self.rarity,
            wit_check: self.activation,
            green: None,
            marks_repeats: true,
        };
        Listing {
            other_names: names.filter(|name| *name != raw.name).collect(),
            description: self.desc_en.as_ref().or(self.endesc.as_ref()).cloned().unwrap_or_default(),
            cost: global.cost.or(self.cost),
            in_japan: global.condition_groups.is_some().then(|| raw.define(&self.condition_groups)),
            ..raw.listing(raw.define(global.condition_groups.as_ref().unwrap_or(&self.condition_groups)))
        }
    }
}
