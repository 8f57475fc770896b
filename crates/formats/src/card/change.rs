//! `KEY=VALUE` edits of one runner, in the card's own words.

use std::{fmt, str::FromStr};

use furlong_engine::{Field, Rules};
use serde_json::{Map, Value};

use super::{AptitudeFor, Card, Entry, STAT_KEYS, Setup, SkillRef};
use crate::forgiving::{self, words};
use crate::{Error, Result, SkillBook};

/// An edit such as `style=late`, `stamina=900`, `stamina=+100`, `distance=S`, `skill=+200331`,
/// `skill=-Rail Hugger`, `level=100201:5` or `ride=all_out`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// What stands before the `=`.
    pub key: String,
    /// What stands after it.
    pub value: String,
}

impl FromStr for Change {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (key, value) = (text.split_once('=')).ok_or_else(|| {
            Error::invalid("write a change as KEY=VALUE, such as style=late or skill=+200331")
        })?;
        Ok(Self { key: key.trim().to_owned(), value: value.trim().to_owned() })
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.key, self.value)
    }
}

impl Entry {
    /// The keys that she states, as JSON.
    pub(crate) fn to_record(&self) -> Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(record)) => record,
            _ => unreachable!("a struct is a JSON object"),
        }
    }
}

impl Setup {
    /// The definitions of the skills in the race.
    pub fn skills(&self) -> &[furlong_engine::skill::Skill] {
        match &self.locked.field {
            Field::Uma(field) => &field.skills,
            Field::Classic(_) => &[],
        }
    }

    /// Its card, carrying its track and skills, so that it locks again with no course file or game data.
    pub fn draft(&self) -> Card {
        self.card.clone().carrying(self.track.clone(), self.skills())
    }

    /// The same race with the runner in this row of the card replaced. Popularity and ratings stay as
    /// they were locked, and so do the definitions of skills already in the race, whatever `book` now holds.
    pub fn with_entry(&self, row: usize, entry: Entry, book: &SkillBook) -> Result<Self> {
        let mut card = self.card.clone();
        card.source = Default::default();
        *card.runners.get_mut(row).ok_or_else(|| no_row(row))? = entry;
        match &self.locked.field {
            Field::Uma(field) => card.runners.iter_mut().zip(&field.runners).for_each(|(entry, runner)| {
                entry.popularity.get_or_insert(runner.popularity);
            }),
            Field::Classic(field) => card.runners.iter_mut().zip(&field.horses).for_each(|(entry, horse)| {
                entry.rating.get_or_insert(horse.rating);
            }),
        }
        Ok(card.lock_on(self.track.clone(), &book.with_locked(self.skills()))?.with_looks_known_to(self))
    }

    /// As [`Setup::with_entry`], with the changes made in turn to the runner in this row.
    pub fn with_changes(&self, row: usize, changes: &[Change], book: &SkillBook) -> Result<Self> {
        let book = book.with_locked(self.skills());
        let mut entry = self.card.runners.get(row).ok_or_else(|| no_row(row))?.clone();
        for change in changes {
            entry = (self.changed(entry, change, &book)).map_err(|problem| {
                Error::Invalid(format!("{}: {problem}", words::excerpt(&change.to_string())))
            })?;
        }
        self.with_entry(row, entry, &book)
    }

    fn changed(&self, entry: Entry, change: &Change, book: &SkillBook) -> Result<Entry> {
        let key = words::choose(&change.key, &keys(self.card.rules), "something to change")
            .map_err(Error::Invalid)?;
        // `style` alone is her running style; by any longer name, or with a letter, it is the aptitude.
        let is_letter = change.value.len() == 1;
        let mut record = entry.to_record();
        let (holder, key) = match key {
            _ if self.card.rules == Rules::Classic => (None, key),
            "skill" | "skills" => return self.with_skill(entry, &change.value, book),
            "level" => return self.with_level(entry, &change.value, book),
            "style" if !is_letter => (None, key),
            _ if STAT_KEYS.contains(&key) => (Some("stats"), key),
            _ if <AptitudeFor as strum::VariantNames>::VARIANTS.contains(&key) => (Some("aptitudes"), key),
            _ => (None, key),
        };
        let rating = record.get("rating").filter(|_| ["speed", "stamina", "burst"].contains(&key)).cloned();
        let slot = match holder {
            Some(holder) => &mut record.entry(holder).or_insert(Value::Null)[key],
            None => record.entry(key).or_insert(rating.unwrap_or(Value::Null)),
        };
        *slot = match (change.value.parse::<i32>(), slot.as_i64()) {
            (Ok(step), Some(now)) if change.value.starts_with(['+', '-']) => (now + i64::from(step)).into(),
            (Ok(_), None) if change.value.starts_with(['+', '-']) => {
                return Err(Error::invalid("the card states no figure to add to: give the whole value"));
            }
            _ if words::same_word(&change.value, "none") => Value::Null,
            _ => change.value.as_str().into(),
        };
        forgiving::from_value(record.into())
    }

    fn skill_id(&self, text: &str, book: &SkillBook) -> Result<u32> {
        let Ok(skill) = text.parse();
        Ok(book.definition(&skill, self.card.era)?.id)
    }

    /// The skill of hers that `text` names.
    fn owned(&self, entry: &Entry, text: &str, book: &SkillBook) -> Result<SkillRef> {
        let is_named = |skill: &&SkillRef| {
            let name = || book.definition(skill, self.card.era).map(|definition| definition.name.clone());
            skill.to_string() == text.trim() || name().is_ok_and(|name| words::same_word(text, &name))
        };
        (entry.skills.iter().find(is_named).cloned())
            .ok_or_else(|| Error::Invalid(format!("{} does not own that skill", entry.name)))
    }

    fn with_skill(&self, mut entry: Entry, value: &str, book: &SkillBook) -> Result<Entry> {
        match value.strip_prefix('-') {
            Some(text) => entry.remove_skill(&self.owned(&entry, text, book)?),
            None => book.give(&mut entry, self.skill_id(value.trim_start_matches('+'), book)?),
        }
        Ok(entry)
    }

    fn with_level(&self, mut entry: Entry, value: &str, book: &SkillBook) -> Result<Entry> {
        let (skill, level) =
            (value.rsplit_once(':').and_then(|(skill, level)| Some((skill, level.trim().parse().ok()?))))
                .ok_or_else(|| Error::invalid("write level=SKILL:LEVEL, such as level=100201:5"))?;
        entry.skill_levels.insert(self.owned(&entry, skill, book)?, level);
        Ok(entry)
    }
}

fn no_row(row: usize) -> Error {
    Error::Invalid(format!("the card has no runner {}", row + 1))
}

/// What can be changed. A gate cannot, since luck goes with it.
fn keys(rules: Rules) -> Vec<&'static str> {
    match rules {
        Rules::Classic => super::lock::CLASSIC_KEYS.to_vec(),
        Rules::Uma => {
            let others = [
                "mood",
                "skill",
                "skills",
                "level",
                "team",
                "team_rank",
                "popularity",
                "fans",
                "career_wins",
            ];
            [&STAT_KEYS[..], &others, <AptitudeFor as strum::VariantNames>::VARIANTS].concat()
        }
    }
}
