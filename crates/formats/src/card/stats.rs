//! A runner's five stats in each way that people write them: as a record, as a list, or beside her other keys.

use std::fmt;

use furlong_engine::{RAW_STATS, Stats};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StringDeserializer};
use serde::de::{self, DeserializeSeed, Error as _, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Entry;
use crate::forgiving::LIST_OR_RECORD;

pub(crate) const STAT_KEYS: [&str; 5] = ["speed", "stamina", "power", "guts", "wit"];

/// A stat that tells its range when it is given something far outside. The lock checks the rest.
#[derive(Clone, Copy)]
struct Points(u16);

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_i64(Self(0))
    }
}

impl Visitor<'_> for Points {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a whole number")
    }

    fn visit_i64<E: de::Error>(self, points: i64) -> Result<Self, E> {
        let remedy = |_| E::custom(format!("make it {} to {}", RAW_STATS.start(), RAW_STATS.end()));
        points.try_into().map(Self).map_err(remedy)
    }

    fn visit_u64<E: de::Error>(self, points: u64) -> Result<Self, E> {
        self.visit_i64(points.try_into().unwrap_or(i64::MAX))
    }
}

/// Reads the value of `stats`.
pub(super) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Stats>, D::Error> {
    let five = Option::<Five>::deserialize(input)?.and_then(|five| five.0);
    Ok(five.map(|five| Stats::from_fn(|stat| five[stat].0)))
}

/// It is its own visitor, and empty until it has visited.
struct Five(Option<Stats<Points>>);

impl<'de> Deserialize<'de> for Five {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_struct(LIST_OR_RECORD, &STAT_KEYS, Self(None))
    }
}

impl<'de> Visitor<'de> for Five {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("five stats")
    }

    fn visit_map<A: MapAccess<'de>>(self, items: A) -> Result<Self, A::Error> {
        Stats::deserialize(MapAccessDeserializer::new(items)).map(|stats| Self(Some(stats)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self, A::Error> {
        Stats::deserialize(SeqAccessDeserializer::new(items)).map(|stats| Self(Some(stats)))
    }
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, output)
    }
}

impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let mut loose = [None; 5];
        let mut entry = Self::deserialize(WithoutStats { inner: input, loose: &mut loose })?;
        entry.take_loose_stats(loose).map_err(D::Error::custom)?;
        Ok(entry)
    }
}

impl Entry {
    /// All five are an uma's stats. Speed and stamina alone are a horse's.
    fn take_loose_stats(&mut self, loose: [Option<u16>; 5]) -> Result<(), String> {
        let of_horse = |points: Option<u16>| points.map(u8::try_from).transpose();
        match (loose, of_horse(loose[0]), of_horse(loose[1])) {
            ([_, _, None, None, None], Ok(speed), Ok(stamina)) => {
                (self.speed, self.stamina) = (speed, stamina)
            }
            _ if self.stats.is_some() => {
                return Err("she has stats both inside `stats` and beside it: keep one".into());
            }
            ([Some(speed), Some(stamina), Some(power), Some(guts), Some(wit)], ..) => {
                self.stats = Some(Stats { speed, stamina, power, guts, wit });
            }
            _ if self.tactic.is_some() => {
                return Err("a horse has `speed`, `stamina` and `burst`, each 1 to 150".into());
            }
            _ => {
                let missing = STAT_KEYS[loose.iter().position(Option::is_none).unwrap_or_default()];
                return Err(format!("`{missing}` is missing: give her speed, stamina, power, guts and wit"));
            }
        }
        Ok(())
    }
}

/// Wraps a record's deserializer, then its visitor and its items, to set aside the keys that are stats.
struct WithoutStats<'a, T> {
    inner: T,
    loose: &'a mut [Option<u16>; 5],
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for WithoutStats<'_, D> {
    type Error = D::Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.inner.deserialize_struct(name, keys, WithoutStats { inner: visitor, loose: self.loose })
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.inner.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

impl<'de, V: Visitor<'de>> Visitor<'de> for WithoutStats<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner.expecting(f)
    }

    fn visit_map<A: MapAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        self.inner.visit_map(WithoutStats { inner: items, loose: self.loose })
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for WithoutStats<'_, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        while let Some(key) = self.inner.next_key::<String>()? {
            let Some(stat) = STAT_KEYS.iter().position(|stat| *stat == key) else {
                return seed.deserialize(StringDeserializer::new(key)).map(Some);
            };
            let points = self.inner.next_value::<Option<Points>>()?.map(|points| points.0);
            if std::mem::replace(&mut self.loose[stat], points).is_some() {
                return Err(A::Error::duplicate_field(STAT_KEYS[stat]));
            }
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.inner.next_value_seed(seed)
    }
}
