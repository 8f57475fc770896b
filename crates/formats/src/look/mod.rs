//! How a runner looks. A look is no part of a locked race, so it changes no result and no hash.
//!
//! Each key comes from the first of these that has it: her own [`Look`], the user's choice for her
//! character, the game data, and her name.

mod characters;
mod choices;
mod game;
mod named;

use serde::{Deserialize, Serialize};

pub use self::characters::{CharacterLooks, LOOKS_VERSION};
pub use self::choices::*;
pub(crate) use self::game::GameLooks;
use crate::card::is_default;
use crate::{Entry, Origin, Race, Setup, SkillBook};

macro_rules! looks {
    ($($(#[$doc:meta])* $key:ident: $kind:ty,)*) => {
        /// The keys of a look that somebody has chosen, as a card writes them.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Look {
            $($(#[$doc])* #[serde(skip_serializing_if = "Option::is_none")] pub $key: Option<$kind>,)*
        }

        /// A look with every key settled, ready to draw as a girl or as a horse.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Appearance {
            $($(#[$doc])* pub $key: $kind,)*
        }

        impl Look {
            /// Its own keys, and those of `other` where it has none.
            pub fn or(self, other: Self) -> Self {
                Self { $($key: self.$key.or(other.$key),)* }
            }

            /// Its own keys, and those of `base` where it has none.
            pub fn over(self, base: Appearance) -> Appearance {
                Appearance { $($key: self.$key.unwrap_or(base.$key),)* }
            }
        }

        impl Appearance {
            /// The keys in which it differs from `base`.
            pub fn changes_from(self, base: Self) -> Look {
                Look { $($key: Some(self.$key).filter(|own| *own != base.$key),)* }
            }
        }
    };
}

looks! {
    /// The colour of her hair, ears and tail.
    hair: Rgb,
    /// How her hair is cut and tied.
    hair_style: HairStyle,
    /// What she wears on her ears.
    ears: Ears,
    /// The colour of her eyes.
    eyes: Rgb,
    /// The colour of her skin, or the jockey's.
    skin: Rgb,
    /// The cut of what she races in.
    outfit: Outfit,
    /// The first colour of her outfit, or of the jockey's silks.
    main: Rgb,
    /// The second colour.
    trim: Rgb,
    /// What she wears on her head.
    accessory: Accessory,
    /// How tall she is drawn.
    height: HeightCm,
    /// A horse's colour.
    coat: Coat,
    /// A horse's white markings. A girl has a star or a blaze in her fringe.
    markings: Markings,
    /// The pattern of the jockey's silks.
    silks: Silks,
}

/// What was known of a runner's character where a race was locked. It travels with the race, for
/// those who lack the sender's choices or game data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct KnownLook {
    #[serde(skip_serializing_if = "is_default")]
    chosen: Look,
    #[serde(skip_serializing_if = "is_default")]
    game: Look,
}

impl KnownLook {
    fn or(self, other: Self) -> Self {
        Self { chosen: self.chosen.or(other.chosen), game: self.game.or(other.game) }
    }

    fn appearance(self, entry: &Entry) -> Appearance {
        entry.look.or(self.chosen).or(self.game).over(Appearance::unchosen(entry))
    }
}

impl SkillBook {
    /// Her character's id, from her card or else by her name in the game data.
    pub fn character_of(&self, entry: &Entry) -> Option<u32> {
        entry.character.or_else(|| self.game_data()?.looks.character_named(&entry.name))
    }

    pub(crate) fn known_look(&self, entry: &Entry) -> KnownLook {
        let character = self.character_of(entry);
        let game = self.game_data().map(|game| game.looks.of(character, &entry.name)).unwrap_or_default();
        // Known by name alone, she must look as she does where her card has her id.
        let by_id = character.filter(|_| entry.character.is_none()).map(Appearance::of_character);
        let by_id = by_id.map(|by_id| by_id.changes_from(Appearance::named(&entry.name))).unwrap_or_default();
        KnownLook { chosen: self.character_looks().get(character, &entry.name), game: game.or(by_id) }
    }

    /// How a runner looks.
    pub fn appearance(&self, entry: &Entry) -> Appearance {
        self.known_look(entry).appearance(entry)
    }

    /// How her character looks before anybody's choices.
    pub fn usual_appearance(&self, entry: &Entry) -> Appearance {
        self.known_look(entry).game.over(Appearance::unchosen(entry))
    }
}

impl Setup {
    /// How the runner in this row of the card looked when the race was locked.
    pub fn appearance(&self, row: usize) -> Appearance {
        self.known_looks.get(row).copied().unwrap_or_default().appearance(&self.card.runners[row])
    }

    /// Keeps what an earlier lock of this race knew of the runners who are still in it.
    pub(crate) fn with_looks_known_to(mut self, earlier: &Self) -> Self {
        let before = earlier.card.runners.iter().zip(&earlier.known_looks);
        for ((entry, known), (was, knew)) in self.card.runners.iter().zip(&mut self.known_looks).zip(before) {
            if (&entry.name, entry.character) == (&was.name, was.character) {
                *known = known.or(*knew);
            }
        }
        self
    }

    /// Writes the sender's choices for each character into her runner's own look, for a card that travels alone.
    pub fn write_in_chosen_looks(&mut self) {
        for (entry, known) in self.card.runners.iter_mut().zip(&self.known_looks) {
            entry.look = entry.look.or(known.chosen);
        }
    }
}

impl Race {
    /// A runner as her card or her capture states her. `runner` is her index in gate order.
    pub fn entry_of(&self, runner: usize) -> Entry {
        let starter = &self.timeline.starters[runner];
        let stated = match &self.origin {
            Origin::Simulation { setup, .. } => setup.card.runners.get(starter.entry),
            Origin::Capture(capture) => {
                capture.runners.get(runner).and_then(|own| Some(&own.as_ref()?.entry))
            }
        };
        Entry { name: starter.name.clone(), ..stated.cloned().unwrap_or_default() }
    }

    /// How everyone looks, in gate order.
    pub fn appearances(&self, book: &SkillBook) -> Vec<Appearance> {
        let carried = |row: usize| match &self.origin {
            Origin::Simulation { setup, .. } => setup.known_looks.get(row).copied().unwrap_or_default(),
            Origin::Capture(_) => KnownLook::default(),
        };
        let appearance = |(runner, starter): (usize, &furlong_engine::Starter)| {
            let entry = self.entry_of(runner);
            book.known_look(&entry).or(carried(starter.entry)).appearance(&entry)
        };
        self.timeline.starters.iter().enumerate().map(appearance).collect()
    }
}
