//! MessagePack, in which the game's server answers, as the JSON that holds the same.

use std::fmt::{self, Write};

use base64::Engine;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use crate::{Error, Result, limits};

/// Whether the bytes open as a MessagePack map with named keys does, or a list of maps. No Unicode text can.
pub(crate) fn is_message_pack(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [0x81..=0x8F, 0xA0..=0xBF | 0xD9..=0xDB, ..] | [0x91..=0x9F, 0x80..=0x8F | 0xDE | 0xDF, ..] | [0xDC..=0xDF, 0..0x80, ..]
    )
}

/// Binary data becomes base64, as packet loggers write it.
pub(crate) fn to_json(bytes: &[u8]) -> Result<String> {
    let mut json = String::new();
    let mut input = rmp_serde::Deserializer::from_read_ref(bytes);
    input.set_max_depth(limits::NESTING);
    Json { text: &mut json, before: "" }.deserialize(&mut input).map_err(|cause| {
        Error::Invalid(format!(
            "this is neither UTF-8 text nor whole MessagePack ({cause}): save it again, as UTF-8 if it is text"
        ))
    })?;
    Ok(json)
}

/// Appends one value to the text, after `before`.
struct Json<'a> {
    text: &'a mut String,
    before: &'static str,
}

impl Json<'_> {
    fn plain<E: de::Error>(self, value: impl fmt::Display) -> Result<(), E> {
        write!(self.text, "{value}").map_err(E::custom)
    }

    fn next(&mut self, before: &'static str) -> Json<'_> {
        Json { text: self.text, before }
    }
}

impl<'de> DeserializeSeed<'de> for Json<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        self.text.push_str(self.before);
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Json<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("plain data")
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.plain("null")
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<(), E> {
        self.plain(flag)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<(), E> {
        self.plain(number)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<(), E> {
        self.plain(number)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<(), E> {
        self.plain(serde_json::Value::from(number))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.plain(serde_json::Value::from(text))
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<(), E> {
        self.visit_str(&base64::engine::general_purpose::STANDARD.encode(bytes))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        self.text.push('[');
        let mut before = "";
        while items.next_element_seed(self.next(before))?.is_some() {
            before = ",";
        }
        self.plain(']')
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        self.text.push('{');
        let mut before = "";
        let mut key = String::new();
        while items.next_key_seed(Json { text: &mut key, before: "" })?.is_some() {
            // A key may be a number there, and must be text here.
            let key = std::mem::take(&mut key);
            if key.starts_with(['{', '[']) {
                // Quoting keys within keys would double the text at each level.
                return Err(de::Error::custom("a key is a list or a map"));
            }
            let key = if key.starts_with('"') { key } else { serde_json::Value::from(key).to_string() };
            self.text.extend([before, &key]);
            items.next_value_seed(self.next(":"))?;
            before = ",";
        }
        self.plain('}')
    }
}
