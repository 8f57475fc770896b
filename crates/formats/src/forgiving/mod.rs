//! Reads RON and JSON as people write them: keys and words in any letter case or in the community's
//! terms, with or without quotes, and numbers in quotes. A slip is an error with its line and the
//! nearest match. The types need nothing but a derived `Deserialize`.

mod adapter;
mod markers;
mod scalar;
pub(crate) mod words;

use ron::extensions::Extensions;
use serde::de::DeserializeOwned;

use self::adapter::{Document, Forgiving};
pub(crate) use self::markers::{LIST_OR_RECORD, Lenient, Verbatim};
pub use self::words::nearest;
use crate::files::check_size;
use crate::{Error, Place, Result, limits};

/// What becomes of a key that the type lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keys {
    /// It is an error, as in our own files.
    Strict,
    /// It is passed over, as in other tools' files.
    IgnoreUnknown,
}

fn document(keys: Keys) -> Document {
    Document { keys, bare_words: false, items: 0.into(), item_limit: limits::ITEMS }
}

/// Reads one of our hand-written files: JSON if it opens with a brace, or else RON.
pub fn from_text<T: DeserializeOwned>(text: &str) -> Result<T> {
    check_size(text.len() as u64, limits::HAND_WRITTEN_BYTES)?;
    let text = text.trim_start_matches('\u{feff}');
    if text.trim_start().starts_with('{') {
        from_json(text, Keys::Strict)
    } else {
        from_ron(text, Keys::Strict)
    }
}

/// Reads JSON as people write it.
pub fn from_json<T: DeserializeOwned>(text: &str, keys: Keys) -> Result<T> {
    from_long_json(text, keys, limits::ITEMS)
}

pub(crate) fn from_long_json<T: DeserializeOwned>(text: &str, keys: Keys, item_limit: usize) -> Result<T> {
    let mut parser = serde_json::Deserializer::from_str(text);
    (T::deserialize(Forgiving::new(&mut parser, &Document { item_limit, ..document(keys) })))
        .and_then(|value| parser.end().map(|()| value))
        .map_err(|error| json_error(text, error))
}

pub(crate) fn from_value<T: DeserializeOwned>(value: serde_json::Value) -> Result<T> {
    T::deserialize(Forgiving::new(value, &document(Keys::Strict))).map_err(|error| json_error("", error))
}

pub(crate) fn json_error(text: &str, error: serde_json::Error) -> Error {
    let (line, column) = (error.line(), error.column());
    let message = error.to_string();
    let problem = message.trim_end_matches(&format!(" at line {line} column {column}"));
    let problem = match error.classify() {
        serde_json::error::Category::Eof => {
            "the JSON ends too soon: it is cut short, or lacks a closing bracket".into()
        }
        _ if problem == "recursion limit exceeded" => {
            "this is nested too deeply: the limit is 128 levels".into()
        }
        serde_json::error::Category::Syntax => {
            let line_start: usize =
                text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
            let offset = text.floor_char_boundary(line_start + column.saturating_sub(1));
            let (problem, offset) = usual_slip(text, offset).unwrap_or((problem, offset));
            return Error::Invalid(format!("this is not valid JSON: {problem}"))
                .at(Place::of_offset(text, offset));
        }
        _ => plainer(problem),
    };
    let place = Place { file: None, line: Some(line), column: Some(column.max(1)) };
    Error::Invalid(problem).at(if line == 0 { Place::default() } else { place })
}

/// What the person most likely did, going by the sign at which the parser stopped, and where.
fn usual_slip(text: &str, offset: usize) -> Option<(&'static str, usize)> {
    let before = text[..offset].trim_end();
    Some(match text[offset..].chars().next()? {
        '}' | ']' if before.ends_with(',') => ("take out the trailing comma", before.len() - 1),
        '“' | '”' | '‘' | '’' | '\'' => {
            ("text goes in straight double quotes, as in \"late\"", offset)
        }
        '/' | '#' => ("JSON has no comments, though a RON card takes them after //", offset),
        _ => return None,
    })
}

/// Serde's stock messages, in the user's terms.
fn plainer(problem: &str) -> String {
    if let Some(key) = problem.strip_prefix("missing field ") {
        format!("the key {key} is missing from the part that ends here")
    } else if let Some(key) = problem.strip_prefix("duplicate field ") {
        format!("the key {key} is given twice: keep one")
    } else if let Some((found, wanted)) =
        problem.strip_prefix("invalid type: ").and_then(|rest| rest.rsplit_once(", expected "))
    {
        let found = match found {
            "sequence" => "a list",
            "map" => "keys with values",
            other => other,
        };
        format!("expected {wanted}, but found {}", words::excerpt(found))
    } else {
        problem.to_owned()
    }
}

/// Reads RON as people write it.
pub fn from_ron<T: DeserializeOwned>(text: &str, keys: Keys) -> Result<T> {
    check_size(text.len() as u64, limits::HAND_WRITTEN_BYTES)?;
    // RON counts up to three steps for each level.
    let options = (ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME))
        .with_recursion_limit(3 * limits::NESTING);
    let read = || {
        let mut parser = ron::Deserializer::from_str_with_options(text, &options)?;
        (T::deserialize(Forgiving::new(&mut parser, &Document { bare_words: true, ..document(keys) })))
            .and_then(|value| parser.end().map(|()| value))
            .map_err(|error| parser.span_error(error))
    };
    read().map_err(|error| ron_error(text, error))
}

fn ron_error(text: &str, error: ron::error::SpannedError) -> Error {
    use ron::Error::*;
    let end = error.span.end;
    let line_start: usize = text.split_inclusive('\n').take(end.line - 1).map(str::len).sum();
    let offset = line_start + text[line_start..].chars().take(end.col - 1).map(char::len_utf8).sum::<usize>();
    // The parser has looked past a value by the time that the value is refused.
    let value_end = text[..offset].trim_end().len().saturating_sub(1);
    let (problem, offset) = match error.code {
        Message(message) => (message, value_end),
        MissingStructField { field, .. } => (plainer(&format!("missing field `{field}`")), value_end),
        DuplicateStructField { field, .. } => (plainer(&format!("duplicate field `{field}`")), value_end),
        InvalidValueForType { expected, found } => {
            (format!("expected {expected}, but found {}", words::excerpt(&found)), value_end)
        }
        ExceededRecursionLimit => {
            (format!("this is nested too deeply: the limit is {} levels", limits::NESTING), offset)
        }
        Eof => ("the RON ends too soon: it is cut short, or lacks a closing bracket".to_owned(), value_end),
        ExpectedComma => {
            ("a comma is missing here, or words with spaces lack their quotes".to_owned(), offset)
        }
        _ if text[offset..].starts_with(['“', '”', '‘', '’']) => {
            ("text goes in straight double quotes".to_owned(), offset)
        }
        other => (format!("this is not valid RON: {}", words::excerpt(&other.to_string())), offset),
    };
    Error::Invalid(problem).at(Place::of_offset(text, offset))
}

/// RON as we write it for people to edit, with what lies deeper than `open_levels` on one line.
pub fn to_ron(value: &impl serde::Serialize, open_levels: usize) -> String {
    let style = ron::ser::PrettyConfig::new().new_line("\n").depth_limit(open_levels);
    let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    options.to_string_pretty(value, style).expect("plain data always encodes") + "\n"
}

/// Refuses a stored file from a later release.
pub fn check_version(version: u32, known: u32) -> Result<()> {
    if !(1..=known).contains(&version) {
        return Err(Error::Invalid(format!(
            "this has format version {version}, and this release reads up to version {known}: update Furlong"
        )));
    }
    Ok(())
}
