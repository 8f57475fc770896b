//! What stands round a venue's tracks. It is only drawn: no rule reads it.

use serde::{Deserialize, Serialize};

use crate::{Catalogue, Venue};

macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident { $first:ident, $($choice:ident),* })*) => {$(
        $(#[$doc])*
        #[derive(
            Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display,
            strum::VariantArray,
        )]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case")]
        #[allow(missing_docs)]
        pub enum $name { #[default] $first, $($choice),* }
    )*};
}

choices! {
    /// What fills the horizon.
    Skyline { Hills, Mountains, City, Coast, Forest, Plain }
    /// The one thing beyond the back straight that a venue is known by.
    Landmark { BigWheel, SnowPeak, Tower, Pagoda, Castle, Windmill, Lighthouse, Bridge, Cranes, Chimneys, Nothing }
    /// The shape of the grandstand's roof.
    Roof { Vaulted, Wing, Glass, Gabled }
    /// The colour of the seats, the roof's edge and the winning post.
    Paint { Red, Blue, Green, Gold, Teal, Purple, Orange }
    /// What lies inside the tracks.
    Infield { Pond, Lake, Gardens, Fair, Grove, Meadow }
    /// What most of the trees are.
    Trees { Mixed, Broadleaf, Conifer, Poplar, Palm }
}

/// A venue's surroundings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[allow(missing_docs)]
pub struct Scenery {
    /// What fills the horizon.
    pub skyline: Skyline,
    /// What the venue is known by.
    pub landmark: Landmark,
    /// The grandstand's roof.
    pub roof: Roof,
    /// The colour of the seats and the winning post.
    pub paint: Paint,
    /// What lies inside the tracks.
    pub infield: Infield,
    /// What most of the trees are.
    pub trees: Trees,
}

impl Venue {
    /// The scenery that its file states, or else that of the built-in venue with its name or its number.
    pub fn scenery(&self) -> Scenery {
        let is_it =
            |other: &&Venue| other.name == self.name || (self.number != 0 && other.number == self.number);
        let built_in =
            || Catalogue::builtin().entries().iter().map(|entry| &*entry.venue).find(is_it)?.scenery;
        self.scenery.or_else(built_in).unwrap_or_default()
    }
}
