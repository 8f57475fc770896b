//! What passes between a host and her entrants, as [`crate::open`] finds it.

use crate::Result;
use crate::cup::{self, Cup};
use crate::seal::Lock;

/// A file or a message of a sealed race or a cup. Nothing in it has been verified.
#[derive(Clone, Debug)]
pub enum Hosted {
    /// The frozen field of a sealed race.
    Lock(Box<Lock>),
    /// A cup, as far as it has got.
    Cup(Box<Cup>),
    /// Text with entry codes in it, for [`cup::read_codes`].
    Entries(String),
}

impl Hosted {
    /// What the text is, if it is any of these. Our JSON files say so by their first key.
    pub(crate) fn read(text: &str) -> Option<Result<Self>> {
        let text = text.trim_start_matches('\u{feff}');
        if !text.trim_start().starts_with('{') {
            return cup::holds_codes(text).then(|| Ok(Self::Entries(text.to_owned())));
        }
        match text.split('"').nth(1)? {
            "furlong_lock" => Some(Lock::parse(text).map(|lock| Self::Lock(lock.into()))),
            cup::CUP_KEY => Some(Cup::parse(text).map(|cup| Self::Cup(cup.into()))),
            _ => None,
        }
    }

    /// What it is, as in "this is ...".
    pub fn description(&self) -> &'static str {
        match self {
            Self::Lock(_) => "the lock of a sealed race",
            Self::Cup(_) => "a cup",
            Self::Entries(_) => "an entry for a cup",
        }
    }

    /// Which commands take it.
    pub fn advice(&self) -> &'static str {
        match self {
            Self::Lock(_) => {
                "`furlong verify` shows and checks it, and its host runs it with `furlong seal run`"
            }
            Self::Cup(_) => "`furlong verify` checks it, and `furlong cup replay` takes a race out of it",
            Self::Entries(_) => "its host takes it with `furlong cup add`",
        }
    }
}
