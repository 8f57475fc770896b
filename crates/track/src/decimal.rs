use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A whole number of `1 / PER_UNIT` parts, which files spell as a plain decimal such as `1.35`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Decimal<const PER_UNIT: i32>(pub i32);

impl<const PER_UNIT: i32> Decimal<PER_UNIT> {
    /// The nearest value that can be held.
    pub fn nearest(value: f64) -> Self {
        Self((value * f64::from(PER_UNIT)).round() as i32)
    }

    /// Its value.
    pub fn get(self) -> f64 {
        f64::from(self.0) / f64::from(PER_UNIT)
    }
}

impl<const PER_UNIT: i32> Serialize for Decimal<PER_UNIT> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 % PER_UNIT {
            0 => serializer.serialize_i32(self.0 / PER_UNIT),
            _ => serializer.serialize_f64(self.get()),
        }
    }
}

impl<'de, const PER_UNIT: i32> Deserialize<'de> for Decimal<PER_UNIT> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = f64::deserialize(deserializer)?;
        if value.abs() <= 30_000.0 {
            Ok(Self::nearest(value))
        } else {
            Err(D::Error::custom(format!("{value} is out of range: keep within 30000")))
        }
    }
}
