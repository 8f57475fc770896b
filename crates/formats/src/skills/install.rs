//! Finding the user's game data, and knowing when the game has changed it.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use furlong_engine::Era;
use serde::{Deserialize, Serialize};

use super::{Listing, gametora, locate, master};
use crate::open::Kind;
use crate::{Error, Home, Result, forgiving, read_text, write_atomic};

const CHOICE_FILE: &str = "game-data.ron";
const CHOICE_VERSION: u32 = 1;

/// Whose file of skills it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum GameDataKind {
    /// The game's own `master.mdb`.
    #[strum(serialize = "the game's database")]
    Master,
    /// GameTora's `skills.json`.
    #[strum(serialize = "GameTora's list")]
    GameTora,
}

/// A file of game data that has been read. It is never written.
#[derive(Debug)]
pub struct GameData {
    /// Where it was read from.
    pub path: PathBuf,
    /// Whose file it is.
    pub kind: GameDataKind,
    /// Those that cannot run included.
    pub skill_count: usize,
    /// The server whose skills it holds, unless it holds both servers'.
    pub server: Option<Era>,
    /// The characters that can be trained, where the data has them.
    pub outfits: Vec<super::Outfit>,
    /// The Champions Meetings, oldest first, where the data has them.
    pub cups: Vec<super::ScheduledCup>,
    stamp: Option<(SystemTime, u64)>,
    pub(crate) characters: BTreeMap<u32, String>,
    pub(crate) mobs: BTreeMap<u32, String>,
    pub(crate) looks: crate::look::GameLooks,
    // By race instance.
    pub(crate) race_courses: BTreeMap<u32, u32>,
    pub(crate) race_grades: BTreeMap<u32, u32>,
    pub(crate) race_times: BTreeMap<u32, u32>,
}

#[derive(Serialize, Deserialize)]
struct Choice {
    version: u32,
    path: Option<PathBuf>,
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl GameData {
    /// Whether a file on disk is an SQLite database.
    pub(crate) fn is_database(path: &Path) -> bool {
        let mut start = [0; master::SIGNATURE.len()];
        let read = || std::fs::File::open(path)?.read_exact(&mut start);
        path.is_file() && { read }().is_ok() && start == master::SIGNATURE
    }

    pub(super) fn read(path: &Path) -> Result<(Self, Vec<Listing>)> {
        let kind = if Self::is_database(path) { GameDataKind::Master } else { GameDataKind::GameTora };
        let mut game = Self {
            path: path.to_owned(),
            kind,
            skill_count: 0,
            server: None,
            outfits: Vec::new(),
            cups: Vec::new(),
            stamp: stamp(path),
            characters: BTreeMap::new(),
            mobs: BTreeMap::new(),
            looks: Default::default(),
            race_courses: BTreeMap::new(),
            race_grades: BTreeMap::new(),
            race_times: BTreeMap::new(),
        };
        let listings = match kind {
            GameDataKind::Master => master::read(path, &mut game)?,
            GameDataKind::GameTora => {
                let bytes = crate::read_bytes(path)?;
                let text = crate::files::decode_text(&bytes).ok();
                let text = text.filter(|text| text.trim_start().starts_with('[')).unwrap_or_default();
                if text.is_empty() || Kind::of(&text)? != Kind::GameTora {
                    return Err(Error::invalid(
                        "this is not game data: give a master.mdb, or GameTora's skills.json",
                    ));
                }
                gametora::read(&text)?
            }
        };
        game.server = (kind == GameDataKind::Master).then(|| server_of(&listings));
        game.skill_count =
            listings.iter().map(|listing| listing.id).collect::<std::collections::BTreeSet<_>>().len();
        Ok((game, listings))
    }

    /// Whether the file has changed since it was read, as it does when the game updates.
    pub fn is_stale(&self) -> bool {
        stamp(&self.path).is_some_and(|now| Some(now) != self.stamp)
    }

    /// The file last given to [`GameData::choose`].
    pub fn chosen(home: &Home) -> Result<Option<PathBuf>> {
        let file = home.join(CHOICE_FILE);
        if !file.is_file() {
            return Ok(None);
        }
        let read = |text: &str| {
            let choice: Choice = forgiving::from_text(text)?;
            forgiving::check_version(choice.version, CHOICE_VERSION).map(|()| choice.path)
        };
        read(&read_text(&file)?).map_err(|error| error.in_file(&file))
    }

    /// Remembers the file to use from now on. `None` goes back to looking for an installed game.
    pub fn choose(home: &Home, path: Option<&Path>) -> Result<()> {
        let path = path.map(|path| std::path::absolute(path).map_err(Error::io("find", path))).transpose()?;
        if path.as_ref().is_some_and(|path| path.to_str().is_none()) {
            return Err(Error::invalid(
                "that path is not valid Unicode, so it cannot be remembered: rename it",
            ));
        }
        write_atomic(&home.join(CHOICE_FILE), forgiving::to_ron(&Choice { version: CHOICE_VERSION, path }, 1))
    }

    /// The newest `master.mdb` of the games that this account has installed, through Steam or DMM.
    pub fn installed(account: &Path) -> Option<PathBuf> {
        let databases = locate::databases(account).into_iter();
        databases.filter_map(|path| Some((stamp(&path)?, path))).max().map(|(_, path)| path)
    }
}

/// A database does not state its server, but Japan's names most of its skills in Japanese.
fn server_of(listings: &[Listing]) -> Era {
    let is_japanese = |letter| matches!(letter, 'ぁ'..='ヶ' | '一'..='龥');
    let japanese = listings.iter().filter(|listing| listing.name.contains(is_japanese)).count();
    if 2 * japanese > listings.len() { Era::Japan } else { Era::Global }
}
