//! The game's codes for a race day, which tools write as numbers or as the game's internal words.

use furlong_engine::{Grade, Ground, Season, TimeOfDay, Weather};
use strum::VariantArray;

use crate::forgiving::words;
use crate::{Error, Result};

/// One of the game's codes. 0 or none at all is the default.
pub(crate) fn coded<T: Default>(key: &str, code: Option<u16>, from_code: fn(u16) -> Option<T>) -> Result<T> {
    match code {
        None | Some(0) => Ok(T::default()),
        Some(code) => {
            from_code(code).ok_or_else(|| Error::Invalid(format!("{code} is not a code for `{key}`")))
        }
    }
}

/// A code, or else the word of ours that names a choice.
fn coded_or_named<T>(key: &str, value: Option<&str>, from_code: fn(u16) -> Option<T>) -> Result<T>
where
    T: Default + Copy + VariantArray + Into<&'static str>,
{
    let Some(value) = value.filter(|value| !words::same_word(value, "none")) else { return Ok(T::default()) };
    if let Ok(code) = value.trim().parse() {
        return coded(key, Some(code), from_code);
    }
    (T::VARIANTS.iter().copied().find(|&choice| words::pick(value, &[choice.into()]).is_some())).ok_or_else(
        || Error::Invalid(format!("`{}` is not a value of `{key}` that we know", words::excerpt(value))),
    )
}

pub(crate) fn ground(value: Option<&str>) -> Result<Ground> {
    // The game calls firm ground Good, and good ground Soft.
    let internal = ["Good", "Soft", "Hard", "Bad"].iter().zip(Ground::VARIANTS);
    match internal.into_iter().find(|(word, _)| value.is_some_and(|value| words::same_word(value, word))) {
        Some((_, &ground)) => Ok(ground),
        None => coded_or_named("ground", value, Ground::from_repr),
    }
}

pub(crate) fn weather(value: Option<&str>) -> Result<Weather> {
    coded_or_named("weather", value, Weather::from_repr)
}

pub(crate) fn season(value: Option<&str>) -> Result<Season> {
    coded_or_named("season", value, Season::from_repr)
}

pub(crate) fn time(value: Option<&str>) -> Result<TimeOfDay> {
    coded_or_named("time", value, TimeOfDay::from_repr)
}

pub(crate) fn grade(value: Option<&str>) -> Result<Grade> {
    coded_or_named("grade", value, Grade::from_repr)
}
