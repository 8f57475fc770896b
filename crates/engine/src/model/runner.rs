use std::ops::{Index, IndexMut, RangeInclusive};

use serde::{Deserialize, Serialize};

/// What a stat may be on a card, before mood, ground and skills.
pub const RAW_STATS: RangeInclusive<u16> = 1..=3000;
pub const SKILL_LEVELS: RangeInclusive<u8> = 1..=10;
pub const MAX_SKILLS_PER_RUNNER: usize = 200;

word_enum! {
    /// A running style.
    Style { Front = 1, #[default] Pace, Late, End, Runaway }
}
word_enum!(Mood { Awful = 1, Bad, #[default] Normal, Good, Great });
word_enum!(Stat { #[default] Speed = 1, Stamina, Power, Guts, Wit });

/// A letter for how well a distance, surface or style suits a runner.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::FromRepr,
)]
#[strum(ascii_case_insensitive)]
#[repr(u16)]
pub enum Aptitude {
    G = 1,
    F,
    E,
    D,
    C,
    B,
    #[default]
    A,
    S,
}

/// One value for each of the five stats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stats<T = u16> {
    pub speed: T,
    pub stamina: T,
    pub power: T,
    pub guts: T,
    pub wit: T,
}

impl<T> Stats<T> {
    pub fn from_fn(mut value: impl FnMut(Stat) -> T) -> Self {
        Self {
            speed: value(Stat::Speed),
            stamina: value(Stat::Stamina),
            power: value(Stat::Power),
            guts: value(Stat::Guts),
            wit: value(Stat::Wit),
        }
    }

    pub fn into_array(self) -> [T; 5] {
        [self.speed, self.stamina, self.power, self.guts, self.wit]
    }
}

impl<T> Index<Stat> for Stats<T> {
    type Output = T;

    fn index(&self, stat: Stat) -> &T {
        [&self.speed, &self.stamina, &self.power, &self.guts, &self.wit][stat as usize - 1]
    }
}

impl<T> IndexMut<Stat> for Stats<T> {
    fn index_mut(&mut self, stat: Stat) -> &mut T {
        match stat {
            Stat::Speed => &mut self.speed,
            Stat::Stamina => &mut self.stamina,
            Stat::Power => &mut self.power,
            Stat::Guts => &mut self.guts,
            Stat::Wit => &mut self.wit,
        }
    }
}

/// Her aptitudes for this race's distance and surface, and for her style.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Aptitudes {
    pub distance: Aptitude,
    pub surface: Aptitude,
    pub style: Aptitude,
}

/// A runner's copy of one of the field's skills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OwnedSkill {
    pub id: u32,
    pub level: u8,
}

/// A runner under the uma rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Runner {
    pub name: String,
    /// From 1. Without one, the seed draws it.
    pub gate: Option<u8>,
    pub style: Style,
    pub stats: Stats,
    pub aptitudes: Aptitudes,
    pub mood: Mood,
    /// A skill may repeat; each copy has its own luck.
    pub skills: Vec<OwnedSkill>,
    pub team: Option<u8>,
    /// 1 is the favourite.
    pub popularity: u8,
    pub fans: u32,
    pub career_wins: u32,
    pub character: Option<u32>,
    pub player: bool,
    /// Her team's rank in a career's team race, which adds to every stat. 1 is the best.
    #[serde(default)]
    pub team_rank: Option<u8>,
}

impl Runner {
    /// A runner with no skills, aptitudes of A, and fans and wins in the top tier.
    pub fn new(name: impl Into<String>, style: Style, stats: Stats) -> Self {
        Self {
            name: name.into(),
            gate: None,
            style,
            stats,
            aptitudes: Aptitudes::default(),
            mood: Mood::Normal,
            skills: Vec::new(),
            team: None,
            popularity: 1,
            fans: 320_000,
            career_wins: 25,
            character: None,
            player: false,
            team_rank: None,
        }
    }
}
