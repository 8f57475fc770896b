//! The looks that the user has chosen for characters, kept in the user's folder.

use serde::{Deserialize, Serialize};

use super::Look;
use crate::card::is_default;
use crate::forgiving::words::same_word;
use crate::{Home, Result, forgiving, read_text, write_atomic};

/// The format of `looks.ron`.
pub const LOOKS_VERSION: u32 = 1;
const FILE: &str = "looks.ron";

/// The user's looks for characters, which apply in every race.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CharacterLooks {
    version: u32,
    characters: Vec<Chosen>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Chosen {
    name: String,
    #[serde(skip_serializing_if = "is_default")]
    character: Option<u32>,
    look: Look,
}

impl Chosen {
    /// Ids decide where both have one, and names where not.
    fn is_for(&self, character: Option<u32>, name: &str) -> bool {
        self.character.zip(character).map_or_else(|| same_word(name, &self.name), |(own, other)| own == other)
    }
}

impl CharacterLooks {
    /// Reads the user's file. Without one there are none.
    pub fn load(home: &Home) -> Result<Self> {
        let file = home.join(FILE);
        if !file.is_file() {
            return Ok(Self::default());
        }
        let read = |text: &str| {
            let looks: Self = forgiving::from_text(text)?;
            forgiving::check_version(looks.version, LOOKS_VERSION).map(|()| looks)
        };
        read(&read_text(&file)?).map_err(|error| error.in_file(&file))
    }

    /// Saves a look for the character with this id or name. An empty look forgets her.
    /// The file is read afresh, so that one which is damaged, or which another window changed, loses nothing.
    pub fn choose(home: &Home, character: Option<u32>, name: &str, look: Look) -> Result<()> {
        let mut characters = Self::load(home)?.characters;
        characters.retain(|chosen| !chosen.is_for(character, name));
        characters.extend((!is_default(&look)).then(|| Chosen { name: name.to_owned(), character, look }));
        write_atomic(&home.join(FILE), forgiving::to_ron(&Self { version: LOOKS_VERSION, characters }, 2))
    }

    pub(super) fn get(&self, character: Option<u32>, name: &str) -> Look {
        let chosen = self.characters.iter().find(|chosen| chosen.is_for(character, name));
        chosen.map(|chosen| chosen.look).unwrap_or_default()
    }
}
