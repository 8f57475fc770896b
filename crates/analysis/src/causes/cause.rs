//! What can gain or lose a runner ground, and the words for each.

use furlong_engine::{Rules, Timeline};
use serde::Serialize;

/// One reason for a difference between two runners. The order is the order in which they are
/// laid on a runner who has none of them: her build, then the day, her skills, and what held her back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    /// The start delay and the dash from the gate.
    Start,
    /// The pace that her style or tactic sets in each phase.
    Style,
    /// The speed stat, with her distance aptitude.
    Speed,
    /// What guts adds to the spurt.
    Guts,
    /// A horse's weight in a handicap.
    Weight,
    /// How hard a horse is ridden.
    Ride,
    /// A horse's form on the day.
    Form,
    /// What a horse has left for its finishing run.
    FinishingRun,
    /// Acceleration and climbing, with her surface aptitude. For a horse, its burst.
    Power,
    /// Conserved power and the stamina limit break.
    Reserves,
    /// A spurt that began late, or below her top speed, for want of HP.
    Spurt,
    /// The random term of each section.
    Wander,
    /// Downhill mode.
    Downhill,
    /// Pacing up and down, and a front runner's speeding up.
    PositionKeep,
    /// The pull of the pack on a horse.
    Pack,
    /// The pace of a rush, and the HP that it burnt.
    Rushing,
    /// The bonus for cutting in towards the rail.
    CuttingIn,
    /// The pace of a spot struggle, and the HP that it burnt.
    SpotStruggle,
    /// Competing before the spurt, and securing the lead.
    Contests,
    /// Duels, or a horse's battle to the line.
    Duel,
    /// Her own skill, or a teammate's, by id.
    Skill(u32),
    /// A rival's skill that harmed her, by id.
    Debuff(u32),
    /// Running with no HP.
    OutOfHp,
    /// Being held to the speed of the runner in front.
    Blocking,
    /// Running wide round bends, and changing lanes.
    Wide,
    /// What is left of the gap when every cause is counted.
    Unexplained,
}

/// Whether a cause was in the player's hands.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display, strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
pub enum Nature {
    /// Stats, aptitudes, style and skills.
    Build,
    /// Rolls of the dice.
    Luck,
    /// What the rest of the field did to her.
    Traffic,
}

impl Cause {
    /// The word that stands for it in JSON, such as `position_keep`.
    pub fn key(self) -> &'static str {
        self.into()
    }

    /// The id of a skill or a debuff.
    pub fn skill(self) -> Option<u32> {
        match self {
            Self::Skill(id) | Self::Debuff(id) => Some(id),
            _ => None,
        }
    }

    /// The remainder has none.
    pub fn nature(self) -> Option<Nature> {
        use Cause::*;
        Some(match self {
            Style | Speed | Guts | Weight | Ride | FinishingRun | Power | Reserves | Spurt | Skill(_)
            | OutOfHp => Nature::Build,
            Start | Form | Wander | Downhill | Rushing => Nature::Luck,
            PositionKeep | Pack | CuttingIn | SpotStruggle | Contests | Duel | Debuff(_) | Blocking
            | Wide => Nature::Traffic,
            Unexplained => return None,
        })
    }

    /// A noun that can follow "her", in lower case unless it is a skill's name.
    pub fn noun(self, race: &Timeline) -> String {
        let of_rules = |uma, classic| if race.rules == Rules::Uma { uma } else { classic };
        match self {
            Self::Skill(id) | Self::Debuff(id) => return skill_name(race, id),
            Self::Start => "start",
            Self::Style => of_rules("running style", "tactic"),
            Self::Speed => of_rules("speed and distance aptitude", "speed"),
            Self::Guts => "guts",
            Self::Weight => "weight",
            Self::Ride => "ride",
            Self::Form => "form on the day",
            Self::FinishingRun => "finishing run",
            Self::Power => of_rules("power and surface aptitude", "acceleration"),
            Self::Reserves => "reserves of power and stamina",
            Self::Spurt => "late or slow spurt",
            Self::Wander => "random changes of pace",
            Self::Downhill => "downhill bursts",
            Self::PositionKeep => "position keeping",
            Self::Pack => "pace in the pack",
            Self::Rushing => "rushing",
            Self::CuttingIn => "cutting in",
            Self::SpotStruggle => "spot struggle",
            Self::Contests => "contests before the spurt",
            Self::Duel => of_rules("duelling", "battle to the line"),
            Self::OutOfHp => of_rules("running out of HP", "running out of energy"),
            Self::Blocking => "being blocked",
            Self::Wide => "running wide",
            Self::Unexplained => "unexplained",
        }
        .to_owned()
    }
}

/// A skill's name in this race, or else its id.
pub fn skill_name(race: &Timeline, id: u32) -> String {
    race.skill_labels.get(&id).map_or_else(|| format!("Skill {id}"), |label| label.name.clone())
}
