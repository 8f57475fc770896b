//! A single value, whichever way it was written.

use std::fmt;

use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, de::Error as _};

use super::adapter::Document;
use super::words::{self, excerpt};
use crate::limits;

#[derive(Debug)]
pub(super) enum Scalar {
    Flag(bool),
    Whole(i128),
    Fraction(f64),
    Text(String),
}

impl Scalar {
    pub fn text(self) -> String {
        match self {
            Self::Flag(flag) => flag.to_string(),
            Self::Whole(number) => number.to_string(),
            Self::Fraction(number) => number.to_string(),
            Self::Text(text) => text,
        }
    }

    pub fn number(self, key: &str) -> Result<f64, String> {
        let text: String = self.text().chars().map(words::plain).collect();
        (text.trim().parse().ok().filter(|number: &f64| number.is_finite())).ok_or_else(|| {
            format!("`{key}` takes a number, in plain digits, and `{}` is not one", excerpt(&text))
        })
    }

    pub fn whole(self, key: &str) -> Result<i128, String> {
        match self {
            Self::Whole(number) => Ok(number),
            Self::Text(ref text) if let Ok(number) = text.trim().parse() => Ok(number),
            other => match other.number(key)? {
                number if number.fract() == 0.0 => Ok(number as i128),
                number => Err(format!("`{key}` takes a whole number, and {number} is not one")),
            },
        }
    }

    pub fn flag(self, key: &str) -> Result<bool, String> {
        let text = self.text();
        match words::pick(&text, &["true", "yes", "1", "false", "no", "0"]) {
            Some(word) if !text.contains('-') => Ok(matches!(word, "true" | "yes" | "1")),
            _ => Err(format!("`{key}` takes true or false, and `{}` is neither", excerpt(&text))),
        }
    }
}

/// Reads a scalar and converts it on the spot, so that the parser places any error at the value.
pub(super) struct Converted<'a, F> {
    pub key: &'a str,
    pub convert: F,
}

impl<T, F: FnOnce(Scalar) -> Result<T, String>> Converted<'_, F> {
    pub fn read<'de, D: Deserializer<'de>>(self, input: D, document: &Document) -> Result<T, D::Error> {
        if !document.bare_words {
            return input.deserialize_any(self);
        }
        // RON gives up the text of an unquoted word only to serde's own buffering.
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "one number or word goes here")]
        enum Buffered {
            Scalar(Scalar),
        }
        let Buffered::Scalar(scalar) = Buffered::deserialize(input)?;
        (self.convert)(scalar).map_err(D::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(Converted { key: "", convert: Ok })
    }
}

impl<T, F: FnOnce(Scalar) -> Result<T, String>> Visitor<'_> for Converted<'_, F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "one number or word for `{}`", self.key)
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<T, E> {
        (self.convert)(Scalar::Flag(flag)).map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        (self.convert)(Scalar::Whole(number.into())).map_err(E::custom)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
        (self.convert)(Scalar::Whole(number.into())).map_err(E::custom)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        (self.convert)(Scalar::Fraction(number)).map_err(E::custom)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        if text.len() > limits::UNPACKED_BYTES {
            let key = self.key;
            let limit = limits::UNPACKED_BYTES >> 20;
            return Err(E::custom(format!("the text of `{key}` is too long: the limit is {limit} MB")));
        }
        (self.convert)(Scalar::Text(text.to_owned())).map_err(E::custom)
    }
}
