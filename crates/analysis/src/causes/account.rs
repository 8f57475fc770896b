//! Two ledgers set against each other: what each cause cost, and where.

use std::collections::BTreeMap;

use furlong_engine::Timeline;

use super::ledger::Ledger;
use super::{Cause, Moment, Whose};
use crate::timing::time_at_distance;

/// The course is cut into this many parts, to find where a cause told most.
const PARTS: usize = 200;
/// A cause's moment is the start of the run of this many parts in which it told most.
const MOMENT_PARTS: usize = 10;

/// The seconds that one cause cost her.
pub(super) struct Account {
    /// In each part of the course: through her own speed, and through her rival's.
    parts: [[f64; 2]; PARTS],
    /// For each of the two, how much of that lies where the engine could not follow her, whichever way.
    unsure: [f64; 2],
}

impl Default for Account {
    fn default() -> Self {
        Self { parts: [[0.0; 2]; PARTS], unsure: [0.0; 2] }
    }
}

/// Walks the course from one tick's end to the next, of either runner.
pub(super) fn settle(race: &Timeline, ledgers: &[Ledger; 2]) -> BTreeMap<Cause, Account> {
    const SIGNS: [f64; 2] = [1.0, -1.0];
    let line = f64::from(race.course.distance_m);
    let mut accounts = BTreeMap::<Cause, Account>::new();
    for (side, ledger) in ledgers.iter().enumerate() {
        for &(cause, seconds) in &ledger.delays {
            accounts.entry(cause).or_default().parts[0][side] += SIGNS[side] * seconds;
        }
    }
    let (mut at_m, mut next) = (0.0, [0, 0]);
    while let (Some(hers), Some(rivals)) = (ledgers[0].legs.get(next[0]), ledgers[1].legs.get(next[1])) {
        let end_m = hers.end_m.min(rivals.end_m);
        let weight = (end_m.min(line) - at_m).max(0.0) / (hers.speed * rivals.speed);
        let part = ((at_m / line * PARTS as f64) as usize).min(PARTS - 1);
        for (side, leg) in [hers, rivals].into_iter().enumerate() {
            for &(cause, speed) in &leg.terms {
                let account = accounts.entry(cause).or_default();
                account.parts[part][side] -= SIGNS[side] * speed * weight;
                account.unsure[side] += if leg.is_unsure { speed.abs() * weight } else { 0.0 };
            }
            next[side] += usize::from(leg.end_m <= end_m);
        }
        at_m = end_m;
    }
    accounts
}

/// How much each side has to do with these parts, whichever way.
fn stakes(parts: &[[f64; 2]]) -> [f64; 2] {
    [0, 1].map(|side| parts.iter().map(|part| part[side].abs()).sum())
}

impl Account {
    pub fn net(&self) -> f64 {
        self.parts.as_flattened().iter().sum()
    }

    /// Whether most of what it did to either runner is unsure, unless it did next to nothing to her.
    pub fn is_unsure(&self) -> bool {
        let mut sides = stakes(&self.parts).into_iter().zip(self.unsure);
        sides.any(|(stake, unsure)| unsure > 0.5 * stake && unsure > 0.2 * self.net().abs())
    }

    pub fn whose(&self, cause: Cause) -> Whose {
        match stakes(&self.parts) {
            // Power is counted from the mean of the two, so that neither side stands alone.
            _ if cause == Cause::Power => Whose::Both,
            [hers, rivals] if rivals < 0.2 * hers => Whose::Hers,
            [hers, rivals] if hers < 0.2 * rivals => Whose::Rivals,
            _ => Whose::Both,
        }
    }

    pub fn moment(&self, race: &Timeline, [runner, rival]: [usize; 2]) -> Moment {
        let sign = self.net().signum();
        let told = self.parts.map(|[hers, rivals]| sign * (hers + rivals));
        let totals = told.windows(MOMENT_PARTS).map(|window| window.iter().sum::<f64>());
        let (best, total) = totals.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let is_telling = |part: &usize| told[*part] >= 0.5 * total / MOMENT_PARTS as f64;
        let within = (best..best + MOMENT_PARTS).find(is_telling).unwrap_or(best);
        let first = (0..within).rev().take_while(is_telling).last().unwrap_or(within);
        let [hers, rivals] = stakes(&self.parts[best..best + MOMENT_PARTS]);
        let runner = if hers < 0.5 * rivals { rival } else { runner };
        let distance_m = f64::from(race.course.distance_m) * first as f64 / PARTS as f64;
        Moment { runner, distance_m, time: time_at_distance(race, runner, distance_m).unwrap_or(0.0) }
    }
}
