use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Ground, Style, Surface};

/// The scale of a rating, and of speed, stamina and burst.
pub const RATINGS: RangeInclusive<u8> = 1..=150;

word_enum! {
    /// Where in the field a horse is ridden.
    Tactic { Front = 1, #[default] Stalker, Closer }
}
word_enum! {
    /// How early the jockey begins the finishing run.
    Ride { Conservative = 1, #[default] Normal, AllOut }
}
word_enum! {
    /// The stable's own rider, or a hired jockey of a grade.
    Jockey { #[default] Stable = 1, Apprentice, Professional, Champion }
}
word_enum!(Maturity { Early = 1, #[default] Normal, Late });

/// A runner under the classic rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Horse {
    /// What it is called.
    pub name: String,
    /// From 1. Without one, the seed draws it.
    pub gate: Option<u8>,
    /// The official rating, which sets handicap weights.
    pub rating: u8,
    /// Where in the field it races.
    pub tactic: Tactic,
    /// Its top pace.
    pub speed: u8,
    /// How long it lasts.
    pub stamina: u8,
    /// How hard it finishes.
    pub burst: u8,
    /// 0 to 100. A composed horse varies less and fights harder.
    pub temperament: u8,
    /// Fitness on the day, 0 to 100.
    pub condition: u8,
    /// What it likes best; `None` has no preference.
    pub trip_m: Option<u32>,
    /// The one that it prefers.
    pub surface: Option<Surface>,
    /// The ground that it prefers.
    pub going: Option<Ground>,
    /// The jockey's orders.
    pub ride: Ride,
    /// Who rides it.
    pub jockey: Jockey,
    /// They help on soft ground.
    pub soft_ground_shoes: bool,
    /// Whether it was treated before the race.
    pub physio: bool,
    /// How grown it is.
    pub maturity: Maturity,
    /// Races run before this one.
    pub career_runs: u32,
    /// The rating beyond which it never improves; `None` sets no limit.
    #[serde(default)]
    pub potential: Option<u8>,
}

impl Horse {
    /// A fit horse with no preferences, whose speed, stamina and burst all equal its rating.
    pub fn new(name: impl Into<String>, rating: u8, tactic: Tactic) -> Self {
        Self {
            name: name.into(),
            gate: None,
            rating,
            tactic,
            speed: rating,
            stamina: rating,
            burst: rating,
            temperament: 50,
            condition: 100,
            trip_m: None,
            surface: None,
            going: None,
            ride: Ride::Normal,
            jockey: Jockey::Stable,
            soft_ground_shoes: false,
            physio: false,
            maturity: Maturity::Normal,
            career_runs: 0,
            potential: None,
        }
    }
}

impl Tactic {
    /// The running style that it is shown as.
    pub fn style(self) -> Style {
        match self {
            Self::Front => Style::Front,
            Self::Stalker => Style::Pace,
            Self::Closer => Style::End,
        }
    }
}
