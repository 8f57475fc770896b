//! What a cup allows an entrant to bring.

use std::collections::BTreeMap;

use furlong_engine::{Rules, Stat};
use serde::{Deserialize, Serialize};
use strum::{VariantArray, VariantNames};

use super::CupEntry;
use crate::forgiving::words;
use crate::{Entry, Error, Listing, Result, SkillBook, SkillRef};

/// A cup's own limits on an entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// How many runners each entrant enters.
    pub team_size: usize,
    /// The most that a runner may have.
    pub caps: BTreeMap<Cap, u32>,
    /// The skills that nobody may hold: their names, by id.
    pub barred: BTreeMap<u32, String>,
}

/// Something of a runner's that a cup may cap.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    VariantArray,
    VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Cap {
    /// Every stat, and a horse's rating.
    Stat,
    /// The sum of her five stats, or of a horse's three.
    Total,
    /// How many skills she holds.
    Skills,
    /// Under either rules.
    Speed,
    /// Under either rules.
    Stamina,
    /// Under the uma rules.
    Power,
    /// Under the uma rules.
    Guts,
    /// Under the uma rules.
    Wit,
    /// Under the classic rules.
    Burst,
}

impl Cap {
    /// Reads `1200`, which caps every stat, or a pair such as `speed=1100`.
    pub fn parse(text: &str) -> Result<(Self, u32)> {
        let (key, most) = text.split_once('=').unwrap_or(("stat", text));
        let key = words::choose(key, <Self as VariantNames>::VARIANTS, "something to cap");
        let most =
            most.trim().parse().map_err(|_| Error::invalid("write a cap as 1200, or as speed=1100"))?;
        Ok((key.map_err(Error::Invalid)?.parse().map_err(Error::invalid)?, most))
    }

    /// Whether runners under these rules have it.
    pub fn applies(self, rules: Rules) -> bool {
        match self {
            Self::Stat | Self::Total | Self::Speed | Self::Stamina => true,
            Self::Skills | Self::Power | Self::Guts | Self::Wit => rules == Rules::Uma,
            Self::Burst => rules == Rules::Classic,
        }
    }

    /// Her figures that it covers, each with its name.
    fn figures(self, runner: &Entry) -> Vec<(&'static str, u32)> {
        let stats: Vec<(&str, u32)> = match runner.stats {
            Some(stats) => Stat::VARIANTS.iter().map(|&stat| (stat.into(), stats[stat].into())).collect(),
            None => [("speed", runner.speed), ("stamina", runner.stamina), ("burst", runner.burst)]
                .map(|(name, own)| (name, own.or(runner.rating).unwrap_or(0).into()))
                .into(),
        };
        match self {
            Self::Stat => {
                runner.rating.map(|rating| ("rating", rating.into())).into_iter().chain(stats).collect()
            }
            Self::Total => vec![("stat total", stats.iter().map(|stat| stat.1).sum())],
            Self::Skills => vec![("skill count", runner.skills.len() as u32)],
            _ => stats.into_iter().filter(|stat| stat.0 == self.to_string()).collect(),
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { team_size: 1, caps: BTreeMap::new(), barred: BTreeMap::new() }
    }
}

impl Limits {
    /// Bars a skill, by its id or its name.
    pub fn bar(&mut self, skill: &SkillRef, book: &SkillBook) -> Result<()> {
        let listing = book.find(skill)?.ok_or_else(|| {
            let skill = words::excerpt(&skill.to_string());
            Error::Invalid(format!(
                "there is no skill `{skill}` to bar: `furlong skills` lists those at hand"
            ))
        })?;
        self.barred.insert(listing.id, listing.name.clone());
        Ok(())
    }

    /// Refuses an entry that breaks them, with every way in which it does.
    pub(super) fn check(&self, entry: &CupEntry, book: &SkillBook) -> Result<()> {
        let mut found = Vec::new();
        if entry.runners.len() != self.team_size {
            found.push(format!("this cup takes {}, and this entry has {}", self.team(), entry.runners.len()));
        }
        for runner in &entry.runners {
            let name = &runner.name;
            for (cap, &most) in &self.caps {
                let over = cap.figures(runner).into_iter().filter(|figure| figure.1 > most);
                found.extend(
                    over.map(|(what, has)| format!("{name}'s {what} is {has}, over the cap of {most}")),
                );
            }
            for (index, skill) in runner.skills.iter().enumerate() {
                let SkillRef::Id(id) = skill else { continue };
                let title =
                    book.get(*id).map_or_else(|| format!("skill {id}"), |listing| listing.name.clone());
                match runner.skills[..index].iter().filter(|earlier| *earlier == skill).count() {
                    0 if self.barred.contains_key(id) => {
                        found.push(format!("{name} holds {title}, which is barred"))
                    }
                    1 => found.push(format!("{name} holds {title} more than once")),
                    _ => {}
                }
                let is_held =
                    |form: &&Listing| form.id < *id && runner.skills.contains(&SkillRef::Id(form.id));
                let other = book.forms(*id).into_iter().find(is_held);
                found.extend(
                    other.map(|form| {
                        format!("{name} holds {} and {title}, two forms of one skill", form.name)
                    }),
                );
            }
        }
        if found.is_empty() { Ok(()) } else { Err(Error::Invalid(found.join("; "))) }
    }

    fn team(&self) -> String {
        if self.team_size == 1 {
            "one runner each".to_owned()
        } else {
            format!("teams of {}", self.team_size)
        }
    }

    /// In words, as the invitation states them.
    pub fn words(&self) -> String {
        let caps = self.caps.iter().map(|(cap, most)| match cap {
            Cap::Stat => format!("no stat over {most}"),
            Cap::Total => format!("stats totalling {most} at most"),
            Cap::Skills => format!("{most} skills at most"),
            _ => format!("{cap} {most} at most"),
        });
        let barred = self.barred.values().map(String::as_str).collect::<Vec<_>>().join(", ");
        let barred = (!barred.is_empty()).then(|| format!("barred: {barred}"));
        [self.team()].into_iter().chain(caps).chain(barred).collect::<Vec<_>>().join("; ")
    }
}
