//! A runner's side, which is her team or else herself, against everyone else.

use furlong_engine::units::Fixed;
use furlong_engine::{Field, LockedRace, Outcome, RunnerOutcome, Style};

use super::{Moments, Rate};
use crate::search::lengths_ahead;

/// The styles as opponents are counted: a runaway is a front runner.
pub const STYLES: [Style; 4] = [Style::Front, Style::Pace, Style::Late, Style::End];

/// A race's outcome, with what odds need to know of a field that was drawn for it.
pub(crate) struct Running {
    pub outcome: Outcome,
    /// The team and style of each row. Horses have neither.
    pub runners: Vec<(Option<u8>, Style)>,
    /// See [`lead`].
    pub lead: Option<Fixed>,
}

/// How one side fares.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SideOdds {
    /// The row of the runner whose side it is.
    pub entry: usize,
    /// How often one of the side was first.
    pub wins: Rate,
    /// Lengths by which its best finished ahead of the best opponent.
    pub lead: Moments,
    /// In the order of [`STYLES`].
    pub by_style: [StyleOdds; 4],
}

/// What opponents of one style do to a side.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StyleOdds {
    /// How often one of them won.
    pub beat_her: Rate,
    /// The side's wins against none, one, two, and three or more of them.
    pub wins_against: [Rate; 4],
}

fn is_on_side(race: &LockedRace, entry: usize, other: usize) -> bool {
    let Field::Uma(field) = &race.field else { return other == entry };
    let team = field.runners[entry].team;
    other == entry || team.is_some() && field.runners[other].team == team
}

/// The opponents of the runner in this row, in the order in which they finished.
pub(crate) fn opponents<'a>(race: &LockedRace, outcome: &'a Outcome, entry: usize) -> Vec<&'a RunnerOutcome> {
    let mut others: Vec<_> = outcome.runners.iter().filter(|it| !is_on_side(race, entry, it.entry)).collect();
    others.sort_by_key(|runner| runner.place);
    others
}

/// The first of her side to finish.
pub(crate) fn best_of_side<'a>(race: &LockedRace, outcome: &'a Outcome, entry: usize) -> &'a RunnerOutcome {
    let side = outcome.runners.iter().filter(|runner| is_on_side(race, entry, runner.entry));
    side.min_by_key(|runner| runner.place).expect("every entry runs")
}

/// Lengths by which the best of her side beat the best opponent. `None` if she has no opponent.
pub(crate) fn lead(race: &LockedRace, outcome: &Outcome, entry: usize) -> Option<Fixed> {
    let best = best_of_side(race, outcome, entry);
    let length = race.rules().length();
    Some(lengths_ahead(best, opponents(race, outcome, entry).first()?, length))
}

impl Running {
    /// `entry` is the row of the runner whose side is followed.
    pub fn of(race: &LockedRace, outcome: Outcome, entry: usize) -> Self {
        let runners = match &race.field {
            Field::Uma(field) => field.runners.iter().map(|runner| (runner.team, runner.style)).collect(),
            Field::Classic(_) => Vec::new(),
        };
        Self { lead: lead(race, &outcome, entry), outcome, runners }
    }

    pub fn result(&self, entry: usize) -> &RunnerOutcome {
        self.outcome.of_entry(entry).expect("every entry runs")
    }

    pub fn team_of(&self, entry: usize) -> Option<u8> {
        self.runners.get(entry)?.0
    }

    pub fn winner(&self) -> usize {
        self.outcome.runners.iter().find(|runner| runner.place == 1).map_or(0, |winner| winner.entry)
    }

    fn are_together(&self, entry: usize, other: usize) -> bool {
        entry == other || self.team_of(entry).is_some() && self.team_of(entry) == self.team_of(other)
    }

    pub fn is_won_by_side_of(&self, entry: usize) -> bool {
        self.are_together(entry, self.winner())
    }
}

impl SideOdds {
    pub(crate) fn add(&mut self, race: u64, running: &Running) {
        let won = running.is_won_by_side_of(self.entry);
        let winner = running.winner();
        self.wins.add(race, won);
        running.lead.into_iter().for_each(|lead| self.lead.add(lead));
        for (style, odds) in STYLES.into_iter().zip(&mut self.by_style) {
            let is_one = |&row: &usize| {
                let own = running.runners[row].1;
                (own == style || (own, style) == (Style::Runaway, Style::Front))
                    && !running.are_together(self.entry, row)
            };
            let rows: Vec<usize> = (0..running.runners.len()).filter(is_one).collect();
            odds.beat_her.add(race, rows.contains(&winner));
            odds.wins_against[rows.len().min(3)].add(race, won);
        }
    }
}
