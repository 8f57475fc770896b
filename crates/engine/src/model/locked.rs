use serde::{Deserialize, Serialize};

use super::{Conditions, Course, Horse, Runner};
use crate::skill::Skill;
use crate::traffic::{Size, Zones};
use crate::units::Metres;
use crate::{Digest, RAW_STATS, RULES_VERSION};

/// The largest field.
pub const MAX_RUNNERS: usize = 18;

word_enum! {
    /// The rule set: Uma Musume's, or thoroughbred racing's.
    Rules { #[default] Uma = 1, Classic }
}
word_enum! {
    /// Which server's mechanics run. `Japan` adds four late-race contests. `EarlyGlobal` is Global before
    /// July 2026, with no conserved power and simpler position keeping.
    Era { #[default] Global = 1, Japan, EarlyGlobal }
}

impl Era {
    /// The most that the server lets a stat be trained to. A card may state more, up to [`RAW_STATS`].
    pub const fn stat_cap(self) -> u16 {
        match self {
            Self::Global | Self::EarlyGlobal => 2000,
            Self::Japan => *RAW_STATS.end(),
        }
    }
}

impl Rules {
    /// The length in which margins are called.
    pub const fn length(self) -> Metres {
        match self {
            Self::Uma => fx!(2.5),
            Self::Classic => fx!(2.4),
        }
    }

    /// The width of one runner's lane.
    pub const fn lane_width(self) -> Metres {
        match self {
            Self::Uma => fx!(0.625),
            Self::Classic => fx!(1.6),
        }
    }

    /// Where other runners block a runner, and where she sees them.
    pub const fn zones(self) -> Zones {
        match self {
            Self::Uma => crate::uma::Uma::ZONES,
            Self::Classic => crate::classic::Thoroughbred::ZONES,
        }
    }
}

/// Everything but the seed that decides a result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LockedRace {
    /// Where it is run.
    pub course: Course,
    /// The day on which it is run.
    pub conditions: Conditions,
    /// Who runs, and under which rules.
    pub field: Field,
}

/// The runners, in the order of their card, under their rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    /// Under the uma rules.
    Uma(UmaField),
    /// Under the classic rules.
    Classic(ClassicField),
}

/// The runners of a race under the uma rules, and the skills that they own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UmaField {
    /// Which server's rules, and of when.
    pub era: Era,
    /// Career races add 400 to every stat.
    pub career: bool,
    /// In the order of the card.
    pub runners: Vec<Runner>,
    /// The definition of each skill that a runner owns.
    pub skills: Vec<Skill>,
}

/// The horses of a race under the classic rules.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClassicField {
    /// Weights follow the ratings.
    pub handicap: bool,
    /// The course has no character: its bends, its home straight and its slopes favour nobody.
    #[serde(default)]
    pub plain_course: bool,
    /// In the order of the card.
    pub horses: Vec<Horse>,
}

impl LockedRace {
    /// The rule set that this field runs under.
    pub fn rules(&self) -> Rules {
        match self.field {
            Field::Uma(_) => Rules::Uma,
            Field::Classic(_) => Rules::Classic,
        }
    }

    /// Each runner's name and preset gate, in the order of the card.
    pub fn entries(&self) -> Vec<(&str, Option<u8>)> {
        match &self.field {
            Field::Uma(field) => field.runners.iter().map(|r| (r.name.as_str(), r.gate)).collect(),
            Field::Classic(field) => field.horses.iter().map(|h| (h.name.as_str(), h.gate)).collect(),
        }
    }

    /// The hash of the lock, under this version of the rules.
    pub fn hash(&self) -> Digest {
        Digest::of(&("furlong lock", RULES_VERSION, self))
    }
}

/// The bracket, 1 to 8, of a gate. Runners beyond eight fill the brackets from the outside.
pub fn bracket(gate: u8, field_size: usize) -> u8 {
    let field_size = field_size.max(gate.into());
    let mut gates_so_far = 0;
    let holds_gate = |&bracket: &u8| {
        gates_so_far += (field_size / 8 + usize::from(usize::from(8 - bracket) < field_size % 8)) as u8;
        gates_so_far >= gate
    };
    if field_size <= 8 { gate } else { (1..=8).find(holds_gate).unwrap_or(8) }
}
