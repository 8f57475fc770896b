//! Conditions such as `phase>=2&order<=3@is_lastspurt==1`: `&` is and, `@` is or, `&` binds tighter.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::Keyword;

/// The longest condition that is read.
pub const MAX_CONDITION_BYTES: usize = 4096;

/// Holds when all the terms of any one clause hold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Condition {
    /// It holds when all the terms of any one clause do.
    pub clauses: Vec<Vec<Term>>,
}

/// One comparison of a condition, such as `order<=3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term {
    /// What is measured.
    pub keyword: Keyword,
    /// How it is compared.
    pub comparison: Comparison,
    /// What it is compared with.
    pub value: i32,
}

/// How a term's keyword stands to its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumString)]
#[allow(missing_docs, reason = "each is its sign")]
pub enum Comparison {
    #[strum(serialize = "==")]
    Equal,
    #[strum(serialize = "!=")]
    NotEqual,
    #[strum(serialize = "<")]
    Less,
    #[strum(serialize = "<=")]
    AtMost,
    #[strum(serialize = ">")]
    Greater,
    #[strum(serialize = ">=")]
    AtLeast,
}

impl Comparison {
    /// Whether `left` stands so to `right`.
    pub fn holds<T: Ord>(self, left: T, right: T) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Greater => left > right,
            Self::AtLeast => left >= right,
        }
    }
}

/// Why a condition's text cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum ConditionError {
    #[error("the condition is longer than the limit of {MAX_CONDITION_BYTES} bytes")]
    TooLong,
    #[error("`{0}` is not a condition keyword that Furlong models")]
    UnknownKeyword(String),
    #[error("`{0}` is not a term: write a keyword, one of == != < <= > >=, and a whole number")]
    BadTerm(String),
}

impl FromStr for Term {
    type Err = ConditionError;

    fn from_str(text: &str) -> Result<Self, ConditionError> {
        const SIGNS: [char; 4] = ['=', '!', '<', '>'];
        let bad = || ConditionError::BadTerm(text.trim().to_owned());
        let (keyword, rest) = text.split_at(text.find(SIGNS).ok_or_else(bad)?);
        let value = rest.trim_start_matches(SIGNS);
        let keyword = keyword.trim();
        Ok(Self {
            keyword: keyword.parse().map_err(|_| ConditionError::UnknownKeyword(keyword.to_owned()))?,
            comparison: rest[..rest.len() - value.len()].parse().map_err(|_| bad())?,
            value: value.trim().parse().map_err(|_| bad())?,
        })
    }
}

impl FromStr for Condition {
    type Err = ConditionError;

    /// An empty condition always holds.
    fn from_str(text: &str) -> Result<Self, ConditionError> {
        if text.len() > MAX_CONDITION_BYTES {
            return Err(ConditionError::TooLong);
        }
        let text = if text.trim().is_empty() { "always==1" } else { text };
        let clauses = text.split('@').map(|clause| clause.split('&').map(str::parse).collect());
        Ok(Self { clauses: clauses.collect::<Result<_, _>>()? })
    }
}

impl TryFrom<String> for Condition {
    type Error = ConditionError;

    fn try_from(text: String) -> Result<Self, ConditionError> {
        text.parse()
    }
}

impl From<Condition> for String {
    fn from(condition: Condition) -> Self {
        condition.to_string()
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.keyword, self.comparison, self.value)
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clause = |terms: &Vec<Term>| terms.iter().map(Term::to_string).collect::<Vec<_>>().join("&");
        f.write_str(&self.clauses.iter().map(clause).collect::<Vec<_>>().join("@"))
    }
}
