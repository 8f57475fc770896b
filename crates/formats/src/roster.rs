//! Runners without a race: a roster export, a spreadsheet, or one copied runner.

use furlong_engine::Rules;
use rayon::prelude::*;
use serde::de::IgnoredAny;

use crate::{Card, Entry, Error, Result, limits};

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
    /// One runner, or a JSON list of them. Each of a list is read on her own, so that a fault costs no other.
    pub(crate) fn read(text: &str, runner: impl Fn(&str) -> Result<Entry> + Sync) -> Result<Self> {
        let Some(list) = text.trim_start().strip_prefix('[') else {
            return Ok(Self::from_iter([Ok(runner(text)?)]));
        };
        let items: Vec<&str> = items_of(list).take(limits::LIST_ITEMS + 1).collect();
        if items.len() > limits::LIST_ITEMS {
            return Err(Error::Invalid(format!(
                "this holds too many runners: the limit is {}",
                limits::LIST_ITEMS
            )));
        }
        // A place within her own text would mislead.
        let read = |item| runner(item).map_err(|error| Error::invalid(error.cause()));
        Ok(items.into_par_iter().map(read).collect::<Vec<_>>().into_iter().collect())
    }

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

/// The text of each item of a sound JSON list, given all that follows its opening bracket.
fn items_of(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut stream = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        stream.next()?.ok()?;
        let (item, after) = rest.split_at(stream.byte_offset());
        rest = after.trim_start().trim_start_matches(',');
        Some(item)
    })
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
