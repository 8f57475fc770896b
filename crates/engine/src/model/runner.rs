use std::ops::{Index, IndexMut, RangeInclusive};

use serde::{Deserialize, Serialize};

/// What a stat may be on a card, before mood, ground and skills.
pub const RAW_STATS: RangeInclusive<u16> = 1..=3000;
/// The levels that an owned skill can have.
pub const SKILL_LEVELS: RangeInclusive<u8> = 1..=10;
/// The most skills that one runner can own.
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
#[allow(missing_docs, reason = "each is its letter")]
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
    /// Her pace late in the race.
    pub speed: T,
    /// Her HP.
    pub stamina: T,
    /// Her acceleration, and her pace uphill.
    pub power: T,
    /// Her lowest speed, her spurt and her contests.
    pub guts: T,
    /// Her wit checks, and her position keeping.
    pub wit: T,
}

impl<T> Stats<T> {
    /// One value for each stat.
    pub fn from_fn(mut value: impl FnMut(Stat) -> T) -> Self {
        Self {
            speed: value(Stat::Speed),
            stamina: value(Stat::Stamina),
            power: value(Stat::Power),
            guts: value(Stat::Guts),
            wit: value(Stat::Wit),
        }
    }

    /// In the order of [`Stat`].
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
    /// For this race's distance.
    pub distance: Aptitude,
    /// For this race's surface.
    pub surface: Aptitude,
    /// For her style.
    pub style: Aptitude,
}

/// A runner's copy of one of the field's skills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OwnedSkill {
    /// Its definition is among the field's skills.
    pub id: u32,
    /// One of [`SKILL_LEVELS`].
    pub level: u8,
}

/// A runner under the uma rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Runner {
    /// What she is called.
    pub name: String,
    /// From 1. Without one, the seed draws it.
    pub gate: Option<u8>,
    /// Where in the field she races.
    pub style: Style,
    /// As the game shows them.
    pub stats: Stats,
    /// Those that count in this race.
    pub aptitudes: Aptitudes,
    /// It scales every stat.
    pub mood: Mood,
    /// A skill may repeat; each copy has its own luck.
    pub skills: Vec<OwnedSkill>,
    /// Runners with the same number are teammates.
    pub team: Option<u8>,
    /// 1 is the favourite.
    pub popularity: u8,
    /// A few skills scale with them.
    pub fans: u32,
    /// A few skills scale with them.
    pub career_wins: u32,
    /// The game's id of her character.
    pub character: Option<u32>,
    /// Whether she is the player's own.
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
