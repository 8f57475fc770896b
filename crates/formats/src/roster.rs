//! Runners without a race: a roster export, a spreadsheet, or one copied runner.

use furlong_engine::Rules;

use crate::{Card, Entry, Error, Result};

const LEFT_OUT: &str = "was left out";

/// The runners of a file. One who cannot be read is left out, and costs nobody else her place.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Roster {
    /// [`crate::SkillBook::name_runners`] names those whom the file does not.
    pub runners: Vec<Entry>,
    /// Each runner's row among those of the file, from 1.
    pub rows: Vec<usize>,
    /// A sentence for each runner who was left out.
    pub left_out: Vec<String>,
    /// A sentence for anything else in the file that is not used.
    pub notes: Vec<String>,
}

impl Roster {
    /// The runners as the field of a race. With one of them left out it would be another race.
    pub fn into_card(self, course: &str) -> Result<Card> {
        if let Some(first) = self.left_out.first() {
            return Err(Error::invalid(first.replacen(LEFT_OUT, "cannot run", 1)));
        }
        let rules = self.runners.first().map_or(Rules::Uma, Entry::rules);
        let mut card = Card { rules, ..Card::new(course, self.runners) };
        card.source.notes = self.notes;
        Ok(card)
    }
}

/// From what each row of a file came to.
impl FromIterator<Result<Entry>> for Roster {
    fn from_iter<I: IntoIterator<Item = Result<Entry>>>(rows: I) -> Self {
        let mut roster = Self::default();
        for (read, row) in rows.into_iter().zip(1..) {
            match read {
                Ok(runner) => {
                    roster.runners.push(runner);
                    roster.rows.push(row);
                }
                Err(problem) => roster.left_out.push(format!("Runner {row} {LEFT_OUT}: {problem}")),
            }
        }
        roster
    }
}
