use serde::{Deserialize, Serialize};

use crate::Digest;
use crate::units::{Hp, Metres, MetresPerSecond, Seconds};

/// How a race ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// Covers the seed, the course's shape and every finisher. A capture from the game has none.
    pub hash: Option<Digest>,
    /// In gate order.
    pub runners: Vec<RunnerOutcome>,
}

/// One runner's result.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunnerOutcome {
    /// Her row on the card, from 0.
    pub entry: usize,
    /// From 1.
    pub gate: u8,
    /// From 1. There are no dead heats.
    pub place: u8,
    /// Her true finish time.
    pub time: Seconds,
    /// What the scoreboard shows.
    pub shown_time: Seconds,
    /// How long she stood in the gate.
    pub start_delay: Seconds,
    /// As she crossed the line.
    pub finish_speed: MetresPerSecond,
    /// Under the classic rules, HP is energy.
    pub start_hp: Hp,
    /// As she crossed the line.
    pub end_hp: Hp,
    /// Where her last spurt began, if it did.
    pub spurt_start: Option<Metres>,
    /// Whether she spurted at top speed from the start of the late race.
    pub full_spurt: bool,
    /// Whether her HP reached 0 before the line.
    pub ran_out_of_hp: bool,
    /// Her own activations, in order.
    pub skills: Vec<Fired>,
}

/// When and where one of her own skills fired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fired {
    /// The skill's.
    pub id: u32,
    /// From the start.
    pub time: Seconds,
    /// Where she was.
    pub distance: Metres,
}

impl Outcome {
    /// Indices into `runners`, winner first.
    pub fn finishing_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.runners.len()).collect();
        order.sort_by_key(|&runner| self.runners[runner].place);
        order
    }

    /// The result of the runner in this row of the card.
    pub fn of_entry(&self, entry: usize) -> Option<&RunnerOutcome> {
        self.runners.iter().find(|runner| runner.entry == entry)
    }
}
