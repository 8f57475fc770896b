//! The values that a look's keys take.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::forgiving::words::excerpt;

macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident { $($choice:ident),* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        #[allow(missing_docs)]
        pub enum $name { $($choice),* }
    )*};
}

choices! {
    /// How a runner's hair is cut and tied.
    HairStyle { Long, Bob, Spiky, Ponytail, Bunches, Plait, Buns }
    /// What a runner wears on her ears.
    Ears { Bare, LeftRibbon, RightRibbon, Covers }
    /// The cut of what a runner races in.
    Outfit { Blazer, Tailcoat, Frock, Stage, Sailor, Track }
    /// What a runner wears on her head.
    Accessory { Nothing, Band, Hat, Flower, Clips, Crown }
    /// A horse's colour.
    Coat { Bay, DarkBay, Black, Chestnut, Flaxen, Grey }
    /// White on a horse's face and legs.
    Markings { Plain, Star, Blaze, Socks, BlazeAndSocks }
    /// How the second colour is laid on a jockey's silks.
    Silks { Plain, Sleeves, Hoop, Stripe, Halves }
}

/// An sRGB colour, written `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Rgb(pub [u8; 3]);

impl Rgb {
    /// From `0xrrggbb`.
    pub const fn hex(rgb: u32) -> Self {
        Self([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8])
    }

    pub(super) fn parse(text: &str) -> Option<Self> {
        hex::FromHex::from_hex(text.trim().trim_start_matches('#')).ok().map(Self)
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", hex::encode(self.0))
    }
}

impl From<Rgb> for String {
    fn from(colour: Rgb) -> Self {
        colour.to_string()
    }
}

impl TryFrom<String> for Rgb {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text).ok_or_else(|| {
            format!("`{}` is not a colour: give six hex digits in quotes, as in \"#3fa9ff\"", excerpt(&text))
        })
    }
}

/// A runner's height in centimetres, within [`HeightCm::RANGE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "u16", try_from = "u16")]
pub struct HeightCm(pub(super) u16);

impl HeightCm {
    /// The heights that can be drawn.
    pub const RANGE: RangeInclusive<u16> = 130..=190;
}

impl From<HeightCm> for u16 {
    fn from(height: HeightCm) -> Self {
        height.0
    }
}

impl TryFrom<u16> for HeightCm {
    type Error = String;

    fn try_from(height_cm: u16) -> Result<Self, String> {
        let (low, high) = Self::RANGE.into_inner();
        (Self::RANGE.contains(&height_cm).then_some(Self(height_cm)))
            .ok_or_else(|| format!("height {height_cm} is out of range: make it {low} to {high} centimetres"))
    }
}

impl Markings {
    /// Whether there is white on the face, or in a girl's fringe.
    pub fn on_face(self) -> bool {
        !matches!(self, Self::Plain | Self::Socks)
    }

    /// Whether there is white on the legs.
    pub fn on_legs(self) -> bool {
        matches!(self, Self::Socks | Self::BlazeAndSocks)
    }
}
