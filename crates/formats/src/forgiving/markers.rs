//! How a type asks the forgiving reader for something other than its usual treatment.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// As the name given to `deserialize_struct`: players know the order of its keys, so a list will do
/// too, and each tool has its own words for them.
pub(crate) const LIST_OR_RECORD: &str = "ListOrRecord";
/// As the name given to `deserialize_newtype_struct`: what is inside comes from the parser untouched.
pub(super) const VERBATIM: &str = "Verbatim";

/// A value that a program wrote, and that is read exactly as its type derives it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Verbatim<T>(pub T);

impl<T: Serialize> Serialize for Verbatim<T> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(output)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Verbatim<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_newtype_struct(VERBATIM, Inside(PhantomData)).map(Self)
    }
}

struct Inside<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Inside<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, input: D) -> Result<T, D::Error> {
        T::deserialize(input)
    }
}

/// A whole number that is not worth an error: anything that is not one in range is `None`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lenient<T>(pub Option<T>);

impl<'de, T: TryFrom<u64>> Deserialize<'de> for Lenient<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let Verbatim(AnyWhole(number)) = Verbatim::deserialize(input)?;
        Ok(Self(number.and_then(|number| number.try_into().ok())))
    }
}

struct AnyWhole(Option<u64>);

impl<'de> Deserialize<'de> for AnyWhole {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(Self(None))
    }
}

impl<'de> Visitor<'de> for AnyWhole {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self, E> {
        Ok(Self(Some(number)))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self, E> {
        Ok(Self(number.try_into().ok()))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Self, E> {
        Ok(Self((number >= 0.0 && number.fract() == 0.0).then_some(number as u64)))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        self.visit_f64(text.trim().parse().unwrap_or(f64::NAN))
    }

    fn visit_bool<E: de::Error>(self, _: bool) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| self)
    }

    fn visit_map<A: MapAccess<'de>>(self, items: A) -> Result<Self, A::Error> {
        IgnoredAny.visit_map(items).map(|_| self)
    }
}
