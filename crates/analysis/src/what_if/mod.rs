//! Two runnings of one race, side by side: as it was, and with one runner changed.

mod chances;

use furlong_engine::{Rules, Timeline};
use serde::Serialize;

pub use self::chances::{Chances, Prospects, Rerun, typical_seed, winning_margin};
use crate::margins::{Margin, finish_gap_m, finishers, lengths};
use crate::sectionals::Sectionals;
use crate::timing::time_at_distance;

/// How many points the gain along the course has after the start.
const GAIN_POINTS: u32 = 120;

/// What a change did. Both races must be complete, and have the same runners in the same gates.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    /// The changed runner's gate.
    pub gate: u8,
    /// The changed runner's name.
    pub name: String,
    /// Her race as it was.
    pub original: Running,
    /// Her race with the change.
    pub changed: Running,
    /// How far ahead of her original self she is, from the start to the line.
    pub gain: Vec<Gain>,
    /// `None` if nobody's position ever differs.
    pub parting: Option<Parting>,
}

/// How the changed runner fared in one of the two races.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Running {
    /// From 1.
    pub place: u8,
    /// In raw seconds.
    pub time: f64,
    /// Metres behind the winner; if she won, minus her winning margin.
    pub behind_winner_m: f64,
    /// Winner first.
    pub first_five: Vec<Placing>,
    /// Her own.
    pub sectionals: Sectionals,
}

/// One line of a result.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Placing {
    /// From 1.
    pub gate: u8,
    /// The runner's name.
    pub name: String,
    /// In raw seconds.
    pub time: f64,
    /// To the runner in front, as it is called.
    pub margin: Option<String>,
}

/// What the change has gained her by one point of the course.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Gain {
    /// From the start.
    pub distance_m: f64,
    /// When she got there in the changed race.
    pub time: f64,
    /// Negative is a loss.
    pub lengths: f64,
}

/// The first moment at which anyone is somewhere else.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Parting {
    /// In raw seconds.
    pub time: f64,
    /// The changed runner, if she is among those who differ.
    pub gate: u8,
    /// How far that runner had come.
    pub distance_m: f64,
}

impl Difference {
    /// `runner` is the changed runner's index in gate order.
    pub fn between(original: &Timeline, changed: &Timeline, runner: usize) -> Self {
        let starter = &changed.starters[runner];
        let (was, now) = (Running::of(original, runner), Running::of(changed, runner));
        let gain_at = |point: u32| {
            let distance_m = f64::from(changed.course.distance_m * point) / f64::from(GAIN_POINTS);
            let time_in = |race| time_at_distance(race, runner, distance_m);
            let (before, time) = match point {
                GAIN_POINTS => (was.time, now.time),
                _ => (time_in(original)?, time_in(changed)?),
            };
            // The slower self covers the gap at her own speed.
            let slower = if time > before { changed } else { original };
            let tick = (time.max(before) / slower.tick_length.to_num::<f64>()) as u32;
            let metres = (before - time) * slower.at(tick)[runner].speed.to_num::<f64>();
            Some(Gain { distance_m, time, lengths: lengths(metres, changed.rules) })
        };
        Self {
            gate: starter.gate,
            name: starter.name.clone(),
            gain: (0..=GAIN_POINTS).filter_map(gain_at).collect(),
            parting: parting(original, changed, runner),
            original: was,
            changed: now,
        }
    }

    /// Lengths gained by the point nearest to this distance.
    pub fn gain_at(&self, distance_m: f64) -> f64 {
        let away = |gain: &Gain| (gain.distance_m - distance_m).abs();
        self.gain.iter().min_by(|a, b| away(a).total_cmp(&away(b))).map_or(0.0, |gain| gain.lengths)
    }

    /// Lengths gained at the line.
    pub fn lengths_gained(&self) -> f64 {
        self.gain.last().map_or(0.0, |gain| gain.lengths)
    }
}

impl Running {
    fn of(race: &Timeline, runner: usize) -> Self {
        let home = finishers(race);
        let index = home.iter().position(|finisher| finisher.runner == runner).expect("the race is complete");
        let behind_winner_m = match index {
            0 => home.get(1).map_or(0.0, |second| -second.gap_m),
            _ => finish_gap_m(race, home[0].runner, runner).unwrap_or(0.0),
        };
        let first_five = home.iter().take(5).map(|finisher| Placing {
            gate: race.starters[finisher.runner].gate,
            name: race.starters[finisher.runner].name.clone(),
            time: finisher.time,
            margin: finisher.margin.map(|margin| margin.to_string()),
        });
        Self {
            place: index as u8 + 1,
            time: home[index].time,
            behind_winner_m,
            first_five: first_five.collect(),
            sectionals: Sectionals::of(race, runner),
        }
    }

    /// Such as "won by a neck" or "2 1/2 lengths behind the winner".
    pub fn verdict(&self, rules: Rules) -> String {
        let margin = Margin::of(self.behind_winner_m.abs(), rules).spoken();
        match self.place {
            1 if self.first_five.len() == 1 => "ran alone".to_owned(),
            1 => format!("won by {margin}"),
            _ => format!("{margin} behind the winner"),
        }
    }
}

fn parting(original: &Timeline, changed: &Timeline, runner: usize) -> Option<Parting> {
    (0..original.tick_count().min(changed.tick_count())).find_map(|tick| {
        let (was, now) = (original.at(tick), changed.at(tick));
        let differs =
            |&other: &usize| (was[other].distance, was[other].lane) != (now[other].distance, now[other].lane);
        let first = [runner].into_iter().chain(0..now.len()).find(differs)?;
        Some(Parting {
            time: changed.time_of(tick).to_num(),
            gate: changed.starters[first].gate,
            distance_m: now[first].distance.to_num(),
        })
    })
}
