//! Why one runner finished behind another: the gap between them, split into causes that sum to it.
//!
//! The two are compared metre by metre. Over each, the time that she loses is the difference of their
//! speeds over the product of their speeds, and a ledger of each runner splits her speed by cause. So
//! whatever they share cancels exactly, and every cause has a place on the course.

mod cause;
mod hp;
mod ledger;
mod limits;
mod pushes;
mod sentences;
mod stride;
mod summary;
mod unfired;

use std::collections::BTreeMap;

use furlong_engine::{Channels, Timeline};
use serde::Serialize;

pub use self::cause::{Cause, Nature, skill_name};
use self::ledger::{Ledger, Run};
pub use self::summary::{Cost, SkillRecord, Summary};
pub use self::unfired::{Reason, Unfired, unfired};
use crate::margins::lengths;
use crate::timing::time_at_distance;
use crate::words::capitalised;

/// The course is cut into this many parts, to find where a cause told most.
const PARTS: usize = 200;
/// A cause's moment is the start of the run of this many parts in which it told most.
const MOMENT_PARTS: usize = 10;
/// A cause worth fewer seconds than this is left in the remainder.
const TRIFLE: f64 = 1e-4;

/// The gap between two runners, and what made it.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// Her index in gate order.
    pub runner: usize,
    /// The index of the runner that she is measured against.
    pub rival: usize,
    /// How long after her rival she finished; negative if she beat her.
    pub seconds: f64,
    /// The same gap in lengths.
    pub lengths: f64,
    /// They sum to the gap. The greatest loss is first, and [`Cause::Unexplained`] is last.
    pub causes: Vec<Loss>,
}

/// What one cause cost her against her rival. A gain is negative.
#[derive(Clone, Debug, PartialEq)]
pub struct Loss {
    /// What it was.
    pub cause: Cause,
    /// Such as "Being blocked", or a skill's name.
    pub label: String,
    /// Raw seconds.
    pub seconds: f64,
    /// The same in lengths at the line.
    pub lengths: f64,
    /// Which of the two it acted on.
    pub whose: Whose,
    /// Where it began to tell most. The remainder has none.
    pub moment: Option<Moment>,
}

/// Which of two runners a cause acted on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Whose {
    /// The runner whose race is explained.
    Hers,
    /// The one that she is measured against.
    Rivals,
    /// Each of them, so that the cause is the difference.
    Both,
}

/// A point of the race at which to watch a cause.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// The one to watch, by index in gate order.
    pub runner: usize,
    /// Metres from the start.
    pub distance_m: f64,
    /// When she got there.
    pub time: f64,
}

/// Whether a race is over, and has the channels from which causes are worked out.
pub fn can_explain(race: &Timeline) -> bool {
    race.outcome.is_some() && race.channels.contains(Channels::TARGET_SPEED | Channels::GROUND_LOST)
}

/// The winner, or for the winner herself the runner-up. A runner alone has none.
pub fn usual_rival(race: &Timeline, runner: usize) -> Option<usize> {
    race.outcome.as_ref()?.finishing_order().into_iter().find(|&other| other != runner)
}

impl Explanation {
    /// `None` unless [`can_explain`] holds. Runners are named by their index in gate order.
    pub fn of(race: &Timeline, runner: usize, rival: usize) -> Option<Self> {
        let results = &race.outcome.as_ref().filter(|_| can_explain(race))?.runners;
        let pair = [runner, rival];
        let influences = pair.map(|one| stride::influences(race, one));
        let runs = [0, 1].map(|side| Run::of(race, pair[side], &influences[side]));
        let common_gain = runs[0].limits.usual_gain().midpoint(runs[1].limits.usual_gain());
        let accounts = settle(race, &runs.map(|run| run.ledger(common_gain)));

        let seconds = (results[runner].time - results[rival].time).to_num::<f64>();
        // The slower of the two covers the gap at the speed with which she finishes.
        let slower = &results[if seconds > 0.0 { runner } else { rival }];
        let lengths_a_second = lengths(slower.finish_speed.to_num(), race.rules);
        let loss = |cause: Cause, seconds: f64, whose, moment| Loss {
            cause,
            label: capitalised(&cause.noun(race)),
            seconds,
            lengths: seconds * lengths_a_second,
            whose,
            moment,
        };
        let mut causes: Vec<Loss> = (accounts.iter().filter(|(_, account)| account.net().abs() >= TRIFLE))
            .map(|(&cause, account)| {
                loss(cause, account.net(), account.whose(cause), Some(account.moment(race, pair)))
            })
            .collect();
        causes.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        let explained: f64 = causes.iter().map(|loss| loss.seconds).sum();
        causes.push(loss(Cause::Unexplained, seconds - explained, Whose::Both, None));
        Some(Self { runner, rival, seconds, lengths: seconds * lengths_a_second, causes })
    }

    /// The seconds of the gap that no cause accounts for.
    pub fn remainder(&self) -> f64 {
        self.causes.last().map_or(0.0, |rest| rest.seconds)
    }

    /// The named causes, the greatest loss first, as a person would tell them. Position keeping undoes
    /// much of what a style does, and the pack much of a tactic, so the lesser is netted off the greater.
    pub fn leading(&self) -> Vec<Loss> {
        let mut named: Vec<Loss> = self.causes.iter().filter(|loss| loss.moment.is_some()).cloned().collect();
        let find = |causes: &[Cause]| named.iter().position(|loss| causes.contains(&loss.cause));
        if let (Some(style), Some(keeping)) =
            (find(&[Cause::Style]), find(&[Cause::PositionKeep, Cause::Pack]))
            && named[style].seconds * named[keeping].seconds < 0.0
        {
            let is_style_greater = named[style].seconds.abs() > named[keeping].seconds.abs();
            let (greater, lesser) = if is_style_greater { (style, keeping) } else { (keeping, style) };
            let offset = named[lesser].clone();
            let net = &mut named[greater];
            net.label = format!("{} net of {}", net.label, offset.label.to_lowercase());
            net.seconds += offset.seconds;
            net.lengths += offset.lengths;
            net.whose = Whose::Both;
            named.remove(lesser);
            named.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        }
        named
    }

    /// The lengths that she lost to all the causes of one nature.
    pub fn lengths_by(&self, nature: Nature) -> f64 {
        let of_nature = self.causes.iter().filter(|loss| loss.cause.nature() == Some(nature));
        of_nature.fold(0.0, |sum, loss| sum + loss.lengths)
    }
}

/// The seconds that one cause cost her in each part of the course: through her own speed, and
/// through her rival's.
struct Account([[f64; 2]; PARTS]);

impl Default for Account {
    fn default() -> Self {
        Self([[0.0; 2]; PARTS])
    }
}

/// Walks the course from one tick's end to the next, of either runner.
fn settle(race: &Timeline, ledgers: &[Ledger; 2]) -> BTreeMap<Cause, Account> {
    const SIGNS: [f64; 2] = [1.0, -1.0];
    let line = f64::from(race.course.distance_m);
    let mut accounts = BTreeMap::<Cause, Account>::new();
    for (side, ledger) in ledgers.iter().enumerate() {
        for &(cause, seconds) in &ledger.delays {
            accounts.entry(cause).or_default().0[0][side] += SIGNS[side] * seconds;
        }
    }
    let (mut at_m, mut next) = (0.0, [0, 0]);
    while let (Some(hers), Some(rivals)) = (ledgers[0].legs.get(next[0]), ledgers[1].legs.get(next[1])) {
        let end_m = hers.end_m.min(rivals.end_m);
        let weight = (end_m.min(line) - at_m).max(0.0) / (hers.speed * rivals.speed);
        let part = ((at_m / line * PARTS as f64) as usize).min(PARTS - 1);
        for (side, leg) in [hers, rivals].into_iter().enumerate() {
            for &(cause, speed) in &leg.terms {
                accounts.entry(cause).or_default().0[part][side] -= SIGNS[side] * speed * weight;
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
    fn net(&self) -> f64 {
        self.0.as_flattened().iter().sum()
    }

    fn whose(&self, cause: Cause) -> Whose {
        match stakes(&self.0) {
            // Power is counted from the mean of the two, so that neither side stands alone.
            _ if cause == Cause::Power => Whose::Both,
            [hers, rivals] if rivals < 0.2 * hers => Whose::Hers,
            [hers, rivals] if hers < 0.2 * rivals => Whose::Rivals,
            _ => Whose::Both,
        }
    }

    fn moment(&self, race: &Timeline, [runner, rival]: [usize; 2]) -> Moment {
        let sign = self.net().signum();
        let told = self.0.map(|[hers, rivals]| sign * (hers + rivals));
        let totals = told.windows(MOMENT_PARTS).map(|window| window.iter().sum::<f64>());
        let (best, total) = totals.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let is_telling = |part: &usize| told[*part] >= 0.5 * total / MOMENT_PARTS as f64;
        let within = (best..best + MOMENT_PARTS).find(is_telling).unwrap_or(best);
        let first = (0..within).rev().take_while(is_telling).last().unwrap_or(within);
        let [hers, rivals] = stakes(&self.0[best..best + MOMENT_PARTS]);
        let runner = if hers < 0.5 * rivals { rival } else { runner };
        let distance_m = f64::from(race.course.distance_m) * first as f64 / PARTS as f64;
        Moment { runner, distance_m, time: time_at_distance(race, runner, distance_m).unwrap_or(0.0) }
    }
}
