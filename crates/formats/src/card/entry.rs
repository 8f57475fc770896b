use std::collections::BTreeMap;
use std::{convert::Infallible, fmt, str::FromStr};

use furlong_engine::{Ground, Jockey, Maturity, Mood, Ride, Stats, Style, Surface, Tactic};
use serde::{Deserialize, Deserializer, Serialize, de};

use super::{CardAptitudes, is_default};
use crate::look::Look;

/// A runner on a card. She has the keys of the uma rules or those of the classic rules.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
// The `stats` module wraps these derives, and takes the keys of stats before they are seen here.
/// A runner as a card gives her, under either rule set.
#[serde(default, remote = "Self")]
pub struct Entry {
    /// Without one she is `Runner N`, by her row.
    pub name: String,
    /// From 1. Unset, the seed draws it.
    #[serde(skip_serializing_if = "is_default")]
    pub gate: Option<u8>,
    /// How she is drawn, which changes no result.
    #[serde(skip_serializing_if = "is_default")]
    pub look: Look,

    // The uma rules, which need a style and stats.
    /// Her running style.
    #[serde(skip_serializing_if = "is_default")]
    pub style: Option<Style>,
    /// Her raw stats.
    #[serde(skip_serializing_if = "is_default", deserialize_with = "super::stats::deserialize")]
    #[serde(alias = "power", alias = "guts", alias = "wit")]
    pub stats: Option<Stats>,
    /// A where they are unset.
    #[serde(skip_serializing_if = "is_default")]
    pub aptitudes: CardAptitudes,
    /// Her mood on the day.
    #[serde(skip_serializing_if = "is_default")]
    pub mood: Mood,
    /// A skill may repeat.
    #[serde(skip_serializing_if = "is_default")]
    pub skills: Vec<SkillRef>,
    /// Level 1 unless it is here.
    #[serde(skip_serializing_if = "is_default")]
    pub skill_levels: BTreeMap<SkillRef, u8>,
    /// Runners with one number are team-mates.
    #[serde(skip_serializing_if = "is_default")]
    pub team: Option<u8>,
    /// Her team's rank in a career's team race, which adds to every stat. 1 is the best.
    #[serde(skip_serializing_if = "is_default")]
    pub team_rank: Option<u8>,
    /// 1 is the favourite. Unset, it follows her strength.
    #[serde(skip_serializing_if = "is_default")]
    pub popularity: Option<u8>,
    /// Some skills scale with them. Unset, she is in the top tier.
    #[serde(skip_serializing_if = "is_default")]
    pub fans: Option<u32>,
    /// Some skills scale with them. Unset, she is in the top tier.
    #[serde(skip_serializing_if = "is_default")]
    pub career_wins: Option<u32>,
    /// The game's id of the character, which some skills test.
    #[serde(skip_serializing_if = "is_default")]
    pub character: Option<u32>,
    /// Whether she is the player's own.
    #[serde(skip_serializing_if = "is_default")]
    pub player: bool,

    // The classic rules, which need a rating and a tactic. `Horse` explains the rest.
    /// Unset, the mean of speed, stamina and burst.
    #[serde(skip_serializing_if = "is_default")]
    pub rating: Option<u8>,
    /// Where it likes to race.
    #[serde(skip_serializing_if = "is_default")]
    pub tactic: Option<Tactic>,
    /// Unset, its rating.
    #[serde(skip_serializing_if = "is_default")]
    pub speed: Option<u8>,
    /// Unset, its rating.
    #[serde(skip_serializing_if = "is_default")]
    pub stamina: Option<u8>,
    /// Unset, its rating.
    #[serde(skip_serializing_if = "is_default")]
    pub burst: Option<u8>,
    /// From 0 to 100.
    #[serde(skip_serializing_if = "is_default")]
    pub temperament: Option<u8>,
    /// From 0 to 100.
    #[serde(skip_serializing_if = "is_default")]
    pub condition: Option<u8>,
    /// The distance that it likes best, in metres.
    #[serde(skip_serializing_if = "is_default")]
    pub trip: Option<u32>,
    /// The surface that it likes, if any.
    #[serde(skip_serializing_if = "is_default")]
    pub surface: Option<Surface>,
    /// The ground that it likes, if any.
    #[serde(skip_serializing_if = "is_default")]
    pub going: Option<Ground>,
    /// How hard it is ridden.
    #[serde(skip_serializing_if = "is_default")]
    pub ride: Ride,
    /// Who rides it.
    #[serde(skip_serializing_if = "is_default")]
    pub jockey: Jockey,
    /// Whether it is shod for soft ground.
    #[serde(skip_serializing_if = "is_default")]
    pub soft_ground_shoes: bool,
    /// Whether it has had a session before the race.
    #[serde(skip_serializing_if = "is_default")]
    pub physio: bool,
    /// When in its career it is at its best.
    #[serde(skip_serializing_if = "is_default")]
    pub maturity: Maturity,
    /// How many races it has run.
    #[serde(skip_serializing_if = "is_default")]
    pub career_runs: u32,
    /// The rating beyond which it never improves.
    #[serde(skip_serializing_if = "is_default")]
    pub potential: Option<u8>,
}

impl Entry {
    /// A runner for the uma rules, with everything else unset.
    pub fn uma(name: impl Into<String>, style: Style, stats: Stats) -> Self {
        Self { name: name.into(), style: Some(style), stats: Some(stats), ..Self::default() }
    }

    /// A runner for the classic rules, with everything else unset.
    pub fn horse(name: impl Into<String>, rating: u8, tactic: Tactic) -> Self {
        Self { name: name.into(), rating: Some(rating), tactic: Some(tactic), ..Self::default() }
    }

    /// Gives her a skill at a level.
    pub fn add_skill(&mut self, id: u32, level: u8) {
        self.skills.push(SkillRef::Id(id));
        if level != 1 {
            self.skill_levels.insert(SkillRef::Id(id), level);
        }
    }

    /// Takes away every copy of a skill, as the card writes it, and its level.
    pub fn remove_skill(&mut self, skill: &SkillRef) {
        self.skills.retain(|owned| owned != skill);
        self.skill_levels.remove(skill);
    }
}

/// A skill as a card names it. Digits in quotes are an id.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(untagged)]
pub enum SkillRef {
    /// The game's id, or one of ours.
    Id(u32),
    /// Any of its names.
    Name(String),
}

impl FromStr for SkillRef {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let text = text.trim();
        Ok(text.parse().map_or_else(|_| Self::Name(text.to_owned()), Self::Id))
    }
}

impl fmt::Display for SkillRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => id.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}

impl<'de> Deserialize<'de> for SkillRef {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(IdOrName)
    }
}

struct IdOrName;

impl de::Visitor<'_> for IdOrName {
    type Value = SkillRef;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a skill's id or name")
    }

    fn visit_u64<E: de::Error>(self, id: u64) -> Result<SkillRef, E> {
        self.visit_str(&id.to_string())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<SkillRef, E> {
        text.parse().map_err(E::custom)
    }
}
