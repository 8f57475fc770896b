use std::collections::BTreeMap;
use std::fmt;

use furlong_engine::{Aptitude, Aptitudes, Course, DistanceType, Style, Surface};
use serde::de::{Error as _, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use strum::{VariantArray, VariantNames};

use crate::forgiving::LIST_OR_RECORD;

/// What a letter is for: one of the ten on her sheet, or whichever applies in this race.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    strum::EnumString,
    strum::Display,
    strum::IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum AptitudeFor {
    /// Up to 1400 m.
    Sprint,
    /// Up to 1800 m.
    Mile,
    /// Up to 2400 m.
    Medium,
    /// Over 2400 m.
    Long,
    /// As a front runner or a runaway.
    Front,
    /// As a pace chaser.
    Pace,
    /// As a late surger.
    Late,
    /// As an end closer.
    End,
    /// On turf.
    Turf,
    /// On dirt.
    Dirt,
    /// At whatever distance the race has.
    Distance,
    /// On whatever surface the race has.
    Surface,
    /// In whatever style she runs.
    Style,
}

impl AptitudeFor {
    /// The ten of a runner's sheet, in the order in which a list gives them.
    pub const TEN: &[Self] = <Self as VariantArray>::VARIANTS.split_at(10).0;
    /// The three that stand for whatever the race and her style are. They override the ten.
    pub const THREE: &[Self] = <Self as VariantArray>::VARIANTS.split_at(10).1;

    /// Shortest first.
    pub const DISTANCES: &[Self] = &[Self::Sprint, Self::Mile, Self::Medium, Self::Long];
    /// Turf, then dirt.
    pub const SURFACES: &[Self] = &[Self::Turf, Self::Dirt];

    /// The key for a kind of distance.
    pub fn of_distance(distance: DistanceType) -> Self {
        Self::DISTANCES[distance as usize - 1]
    }

    /// The key for a surface.
    pub fn of_surface(surface: Surface) -> Self {
        if surface == Surface::Dirt { Self::Dirt } else { Self::Turf }
    }

    /// The key for a style. A runaway has the front runner's.
    pub fn of_style(style: Style) -> Self {
        match style {
            Style::Front | Style::Runaway => Self::Front,
            Style::Pace => Self::Pace,
            Style::Late => Self::Late,
            Style::End => Self::End,
        }
    }
}

/// The letters that a card states. One that it leaves out is A.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CardAptitudes(pub BTreeMap<AptitudeFor, Aptitude>);

impl CardAptitudes {
    /// From ten letters, in the order of [`AptitudeFor::TEN`].
    pub fn of_sheet(letters: impl IntoIterator<Item = Aptitude>) -> Self {
        Self(AptitudeFor::TEN.iter().copied().zip(letters).collect())
    }

    /// The letter written under this very key.
    pub fn get(&self, key: AptitudeFor) -> Option<Aptitude> {
        self.0.get(&key).copied()
    }

    /// The three that count on this course and in this style.
    pub fn in_race(&self, course: &Course, style: Style) -> Aptitudes {
        let letter = |any, exact| self.get(any).or(self.get(exact)).unwrap_or_default();
        Aptitudes {
            distance: letter(AptitudeFor::Distance, AptitudeFor::of_distance(course.distance_type())),
            surface: letter(AptitudeFor::Surface, AptitudeFor::of_surface(course.surface)),
            style: letter(AptitudeFor::Style, AptitudeFor::of_style(style)),
        }
    }
}

impl From<Aptitudes> for CardAptitudes {
    fn from(three: Aptitudes) -> Self {
        Self(AptitudeFor::THREE.iter().copied().zip([three.distance, three.surface, three.style]).collect())
    }
}

impl Serialize for CardAptitudes {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let mut record = output.serialize_struct("CardAptitudes", self.0.len())?;
        self.0.iter().try_for_each(|(key, letter)| record.serialize_field(key.into(), letter))?;
        record.end()
    }
}

impl<'de> Deserialize<'de> for CardAptitudes {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_struct(LIST_OR_RECORD, <AptitudeFor as VariantNames>::VARIANTS, Letters)
    }
}

struct Letters;

impl<'de> Visitor<'de> for Letters {
    type Value = CardAptitudes;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("aptitude letters")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut items: A) -> Result<CardAptitudes, A::Error> {
        let mut letters = BTreeMap::new();
        while let Some(key) = items.next_key::<String>()? {
            let Ok(key) = key.parse::<AptitudeFor>() else {
                items.next_value::<IgnoredAny>()?;
                continue;
            };
            if letters.insert(key, items.next_value()?).is_some() {
                return Err(A::Error::duplicate_field(key.into()));
            }
        }
        Ok(CardAptitudes(letters))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<CardAptitudes, A::Error> {
        let letters =
            std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<Vec<_>, _>>()?;
        match letters[..] {
            [distance, surface, style] => Ok(Aptitudes { distance, surface, style }.into()),
            _ if letters.len() == AptitudeFor::TEN.len() => Ok(CardAptitudes::of_sheet(letters)),
            _ => Err(A::Error::custom(
                "a list of aptitudes has three letters (distance, surface, style) or ten \
                 (sprint, mile, medium, long, front, pace, late, end, turf, dirt)",
            )),
        }
    }
}
