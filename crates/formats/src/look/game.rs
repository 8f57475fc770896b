//! The colours and heights that the user's game data gives its characters and extras.

use std::collections::BTreeMap;

use super::named::SKINS;
use super::{HeightCm, Look, Rgb};
use crate::GameData;
use crate::forgiving::words::folded;

/// Each query gives an id, then these words with spaces between: main colour, trim, height, skin, hair, eyes.
const CHARACTERS: &str =
    "SELECT id, ui_color_main || ' ' || ui_color_sub || ' ' || scale || ' ' || skin FROM chara_data";
const EXTRAS: &str = "SELECT mob_id, dress.color_r1 || ' ' || dress.color_r2 || ' ' || chara_height || ' ' \
    || chara_skin_color || ' ' || hair.hair_color_g1 || ' ' || hair.eye_color_r2 FROM mob_data \
    JOIN mob_dress_color_set AS dress ON dress.id = dress_color_id \
    JOIN mob_hair_color_set AS hair ON hair.id = chara_hair_color";

#[derive(Debug, Default)]
pub(crate) struct GameLooks {
    characters: BTreeMap<u32, Look>,
    // By folded name. A capture's extras reach a card by their names alone.
    character_ids: BTreeMap<String, u32>,
    extras: BTreeMap<String, Look>,
}

impl GameLooks {
    /// `ask` answers a query, with nothing if the database lacks its tables or columns.
    pub(crate) fn read(game: &GameData, ask: impl Fn(&str) -> BTreeMap<u32, String>) -> Self {
        let extra = |(id, words): (u32, String)| Some((folded(game.mobs.get(&id)?).collect(), look(&words)));
        Self {
            characters: ask(CHARACTERS).into_iter().map(|(id, words)| (id, look(&words))).collect(),
            // Of two with one name, the first is the playable one.
            character_ids: game
                .characters
                .iter()
                .rev()
                .map(|(&id, name)| (folded(name).collect(), id))
                .collect(),
            extras: ask(EXTRAS).into_iter().filter_map(extra).collect(),
        }
    }

    pub(super) fn character_named(&self, name: &str) -> Option<u32> {
        self.character_ids.get(&folded(name).collect::<String>()).copied()
    }

    pub(super) fn of(&self, character: Option<u32>, name: &str) -> Look {
        let look = match character {
            Some(id) => self.characters.get(&id),
            None => self.extras.get(&folded(name).collect::<String>()),
        };
        look.copied().unwrap_or_default()
    }
}

fn look(words: &str) -> Look {
    let word = |index: usize| words.split(' ').nth(index);
    Look {
        main: word(0).and_then(Rgb::parse),
        trim: word(1).and_then(Rgb::parse),
        height: word(2).and_then(|word| HeightCm::try_from(word.parse::<u16>().ok()?).ok()),
        skin: word(3).and_then(|word| SKINS.get(word.parse::<usize>().ok()?)).copied().map(Rgb::hex),
        hair: word(4).and_then(Rgb::parse),
        eyes: word(5).and_then(Rgb::parse),
        ..Look::default()
    }
}
