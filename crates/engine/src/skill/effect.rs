//! What a skill does, to whom, and how that scales. Discriminants are the game's codes.

use serde::{Deserialize, Serialize};

use crate::Style;
use crate::model::word_enum;
use crate::units::TenThousandths;

/// One thing that a skill does, and to whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effect {
    /// What it changes.
    pub ability: Ability,
    /// In the ability's own unit.
    pub value: TenThousandths,
    /// What its value grows with.
    pub scaling: ValueScaling,
    /// Whom it reaches.
    pub target: Target,
    /// Makes it an additional activation: it waits for this, while its skill is active.
    pub repeat: Option<Repeat>,
}

word_enum! {
    /// What an effect changes.
    Ability {
        Speed = 1,
        Stamina = 2,
        Power = 3,
        Guts = 4,
        Wit = 5,
        /// A front runner becomes a runaway.
        Runaway = 6,
        /// Metres.
        Vision = 8,
        /// A share of maximum HP, at once; negative drains.
        Recovery = 9,
        StartDelayFactor = 10,
        /// The seconds that a current rush has left, whatever its rolls.
        ExtendRush = 13,
        SetStartDelay = 14,
        /// m/s added to the speed over the ground, with no need to accelerate.
        CurrentSpeed = 21,
        /// As `CurrentSpeed`, but the speed is kept on expiry and then decays.
        CurrentSpeedWithDecay = 22,
        #[default]
        TargetSpeed = 27,
        /// Widths a second.
        LaneSpeed = 28,
        /// Percentage points.
        RushedChance = 29,
        Acceleration = 31,
        AllStats = 32,
        /// Fixes the target lane, in widths.
        TargetLane = 35,
        /// Fires this many of her own gold skills, whatever their conditions.
        FireGoldSkills = 37,
        DebuffImmunity = 38,
        /// Fires the target's own skill 201631.
        FireSympathy = 41,
        /// Multiplies the duration of her evolved skills from now on.
        EvolvedDuration = 42,
        /// Ten times the m/s² gained in the full-throttle spurt.
        FullThrottleAcceleration = 48,
        /// Event bonuses, which do nothing in a race.
        CarnivalPoints = 501,
        CarnivalStats = 502,
        CarnivalMood = 503,
    }
}

word_enum! {
    /// What an effect's value is multiplied by.
    ValueScaling {
        #[default]
        Direct = 1,
        SkillCount = 2,
        TeamSpeed = 3,
        TeamStamina = 4,
        TeamPower = 5,
        TeamGuts = 6,
        TeamWit = 7,
        Random = 8,
        RandomTwin = 9,
        CareerWins = 10,
        LateCornerPasses = 11,
        Fans = 12,
        HighestStat = 13,
        GreenSkills = 14,
        BehindLeader = 19,
        MidRaceSideBlock = 20,
        SpeedFrom1700 = 22,
        SpeedFrom1400 = 23,
        OverseasAptitude = 24,
        LargestLead = 25,
        UafWins = 26,
        CookingPoints = 27,
        ResearchLevel = 28,
        FanLove = 30,
        DevelopmentPoints = 31,
        InnRank = 32,
        FarBehindLeader = 34,
        MileOrGrandPrix = 35,
        MediumDistance = 36,
        TeamRank = 37,
        ExcitementPoints = 40,
    }
}

word_enum! {
    /// What lengthens or scales a skill's duration.
    DurationScaling {
        #[default]
        Direct = 1,
        BehindLeader = 2,
        HpFrom2000 = 3,
        Passes = 4,
        MidRaceSideBlock = 5,
        HpFrom1500 = 7,
        Uphills = 8,
    }
}

word_enum!(RepeatOn { #[default] Pass = 1, OtherSkill });

/// What sets an effect off while its skill is active, and how many times at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repeat {
    /// What sets it off again.
    pub on: RepeatOn,
    /// How many times at most.
    pub limit: u8,
}

/// Whom an effect reaches. A count is the most that it does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "docs/skills.md lists them")]
pub enum Target {
    #[default]
    Herself,
    Everyone,
    Visible(u8),
    AheadOfPlace(u8),
    Ahead(u8),
    Behind(u8),
    Teammates,
    OfStyle(Style),
    RushedAhead(u8),
    RushedBehind(u8),
    RushedOfStyle(Style),
    Character(u32),
    JustRecovered(u8),
    RandomTeammate,
}

impl Target {
    /// From the game's `target_type` and `target_value`; `None` for a code that we do not model.
    pub fn from_codes(kind: u32, value: u32) -> Option<Self> {
        let count = u8::try_from(value).unwrap_or(u8::MAX);
        let style = || Style::from_repr(count.into());
        Some(match kind {
            1 => Self::Herself,
            2 => Self::Everyone,
            4 => Self::Visible(count),
            7 => Self::AheadOfPlace(count),
            9 => Self::Ahead(count),
            10 => Self::Behind(count),
            11 => Self::Teammates,
            18 => Self::OfStyle(style()?),
            19 => Self::RushedAhead(count),
            20 => Self::RushedBehind(count),
            21 => Self::RushedOfStyle(style()?),
            22 => Self::Character(value),
            23 => Self::JustRecovered(count),
            24 => Self::RandomTeammate,
            _ => return None,
        })
    }
}
