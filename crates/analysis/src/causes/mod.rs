//! Why one runner finished behind another: the gap between them, split into causes that sum to it.
//!
//! The two are compared metre by metre. Over each, the time that she loses is the difference of their
//! speeds over the product of their speeds, and a ledger of each runner splits her speed by cause. So
//! whatever they share cancels exactly, and every cause has a place on the course.

mod account;
mod cause;
mod hp;
mod ledger;
mod limits;
mod pushes;
mod sentences;
mod stride;
mod summary;
mod unfired;

use furlong_engine::{Channels, Timeline};
use serde::Serialize;

use self::account::settle;
pub use self::cause::{Cause, Nature, skill_name};
use self::ledger::Run;
pub use self::summary::{Cost, SkillRecord, Summary};
pub use self::unfired::{Reason, Unfired, unfired};
use crate::agreement::is_stand_in;
use crate::margins::lengths;
use crate::words::capitalised;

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
    /// Whether much of it lies where the engine could not reproduce a real race.
    pub is_unsure: bool,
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
        let mut accounts = settle(race, &runs.map(|run| run.ledger(common_gain)));
        if pair.iter().any(|&one| is_stand_in(race, one)) {
            accounts.clear();
        }

        let seconds = (results[runner].time - results[rival].time).to_num::<f64>();
        // The slower of the two covers the gap at the speed with which she finishes.
        let slower = &results[if seconds > 0.0 { runner } else { rival }];
        let lengths_a_second = lengths(slower.finish_speed.to_num(), race.rules);
        let loss = |cause: Cause, seconds: f64| Loss {
            cause,
            label: capitalised(&cause.noun(race)),
            seconds,
            lengths: seconds * lengths_a_second,
            whose: Whose::Both,
            is_unsure: false,
            moment: None,
        };
        let mut causes: Vec<Loss> = (accounts.iter().filter(|(_, account)| account.net().abs() >= TRIFLE))
            .map(|(&cause, account)| Loss {
                whose: account.whose(cause),
                is_unsure: account.is_unsure(),
                moment: Some(account.moment(race, pair)),
                ..loss(cause, account.net())
            })
            .collect();
        causes.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        let explained: f64 = causes.iter().map(|loss| loss.seconds).sum();
        causes.push(loss(Cause::Unexplained, seconds - explained));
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
            net.is_unsure |= offset.is_unsure;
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
