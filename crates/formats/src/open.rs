//! The one reader behind dropping, pasting, the Open dialog and the command line.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use furlong_engine::Seed;
use furlong_track::Venue;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::files::{check_size, decode_text, with_line_feeds};
use crate::forgiving::{self, Keys, words};
use crate::sheet::Sheet;
use crate::{
    Capture, Card, Error, GameData, Race, Result, Roster, capture, limits, message_pack, replay, seal, share,
    stable, umalator,
};

/// What a file or a piece of text turned out to be.
#[derive(Clone, Debug)]
pub enum Opened {
    /// A race card, an Umalator link or a race code.
    Card(Box<OpenedCard>),
    /// A race that we ran and saved.
    Replay(Box<Race>),
    /// One race or more from the game.
    Captures(Vec<Arc<Capture>>),
    /// A copied runner, a roster export or a spreadsheet of runners.
    Runners(Roster),
    /// A file for [`crate::SkillBook::with_game_data`].
    GameData(PathBuf),
    /// The text of a file of the user's own skills, for [`crate::SkillBook::with_written`].
    Skills(String),
    /// A venue file.
    Course(Box<Venue>),
    /// The text of a JSON object by course id: a course table, or keyframes.
    CourseTable(String),
    /// A lock, a cup, or entries for one.
    Hosted(crate::Hosted),
}

/// A card, and any seed that came with it.
#[derive(Clone, Debug)]
pub struct OpenedCard {
    /// The race.
    pub card: Card,
    /// A link, a code or a replay has one.
    pub seed: Option<Seed>,
}

impl From<Card> for OpenedCard {
    fn from(card: Card) -> Self {
        Self { card, seed: None }
    }
}

impl Opened {
    /// What it is, as in "this is ...".
    pub fn description(&self) -> &'static str {
        match self {
            Self::Card(_) => "a race card",
            Self::Replay(_) => "a replay",
            Self::Captures(_) => "a capture from the game",
            Self::Runners(roster) if roster.runners.len() == 1 => "a runner",
            Self::Runners(_) => "a roster of runners",
            Self::GameData(_) => "game data",
            Self::Skills(_) => "a file of skills",
            Self::Course(_) => "a course",
            Self::CourseTable(_) => "a table of courses",
            Self::Hosted(hosted) => hosted.description(),
        }
    }
}

/// Reads a file of any kind that Furlong knows, whatever its name.
pub fn open(path: &Path) -> Result<Opened> {
    if GameData::is_database(path) {
        return Ok(Opened::GameData(path.to_owned()));
    }
    let bytes = crate::read_bytes(path)?;
    let read = || match &bytes[..] {
        _ if replay::is_replay(&bytes) => Ok(Opened::Replay(Box::new(replay::from_bytes(&bytes)?))),
        _ if message_pack::is_message_pack(&bytes) => {
            // A place in the JSON would mean nothing to the user.
            read_text(&message_pack::to_json(&bytes)?, Some(path))
                .map_err(|error| Error::invalid(error.cause()))
        }
        [b'P', b'K', 3, 4, ..] => {
            Err(Error::invalid("this is a workbook or a zip archive: save the sheet as CSV, or unpack it"))
        }
        [0x1F, 0x8B, ..] => Err(Error::invalid("this is packed with gzip: unpack it")),
        _ => read_text(&decode_text(&bytes)?, Some(path)),
    };
    read().map_err(|error| error.in_file(path))
}

/// Reads pasted text: a link, a code, or the content of any text file that [`open`] reads.
pub fn open_text(text: &str) -> Result<Opened> {
    check_size(text.len() as u64, limits::FILE_BYTES)?;
    read_text(&with_line_feeds(text.into()), None)
}

fn read_text(text: &str, file: Option<&Path>) -> Result<Opened> {
    // Entry codes may be anywhere in a chat, outside its code blocks too.
    if let Some(hosted) = crate::Hosted::read(text) {
        return hosted.map(Opened::Hosted);
    }
    let text = &*unwrapped(text);
    let card = |card: OpenedCard| Opened::Card(Box::new(card));
    seal::refuse_own_files(text)?;
    Ok(match Kind::of(text)? {
        Kind::ShareCode => card(share::decode(text)?),
        Kind::Sheet => match Sheet::find(text).expect("its kind was told by finding it").read()? {
            Opened::Card(mut opened) => {
                opened.card.source.file = file.map(Path::to_owned);
                Opened::Card(opened)
            }
            roster => roster,
        },
        Kind::StableRunner => Opened::Runners(Roster::from_iter([Ok(stable::read_stored(text)?)])),
        Kind::CardRunner => Opened::Runners(Roster::read(text, forgiving::from_text)?),
        Kind::Card => {
            let mut parsed = Card::parse(text)?;
            parsed.source.file = file.map(Path::to_owned);
            card(parsed.into())
        }
        Kind::Link => card(umalator::read_link(text)?),
        Kind::UnpackedLink => card(umalator::read_unpacked(text)?),
        Kind::Capture => Opened::Captures(capture::read(text)?.into_iter().map(Arc::new).collect()),
        Kind::CopiedRunner => Opened::Runners(Roster::read(text, umalator::read_runner)?),
        Kind::Roster => Opened::Runners(capture::read_roster(text)?),
        Kind::GameTora => {
            let pasted = || Error::invalid("game data is read from a file: save this as one, and open that");
            Opened::GameData(file.ok_or_else(pasted)?.to_owned())
        }
        Kind::Skills => Opened::Skills(text.to_owned()),
        Kind::Course => Opened::Course(Box::new(crate::card::parse_venue(text)?)),
        Kind::CourseTable => Opened::CourseTable(text.to_owned()),
    })
}

/// The text without a byte-order mark, the chat around it, or comments above JSON. Its lines keep their numbers.
fn unwrapped(text: &str) -> Cow<'_, str> {
    let whole = text.trim_start_matches('\u{feff}');
    let (above, text) = within_chat(whole)
        .map_or((0, whole), |inside| (whole[..inside.start].matches('\n').count(), &whole[inside]));
    let comments = text.split_inclusive('\n').take_while(|line| line.starts_with("//"));
    let (lines, bytes) = comments.fold((0, 0), |(lines, bytes), line| (lines + 1, bytes + line.len()));
    match &text[bytes..] {
        json if lines > 0 && json.trim_start().starts_with(['{', '[']) => {
            ("\n".repeat(above + lines) + json).into()
        }
        _ if above > 0 => ("\n".repeat(above) + text).into(),
        _ => text.into(),
    }
}

/// A square bracket also opens a link in Markdown, a Windows shortcut, and the time of a chat's line.
fn opens_as_json(text: &str) -> bool {
    let in_list = text.trim_start().strip_prefix('[').map(str::trim_start);
    text.trim_start().starts_with('{')
        || in_list.is_some_and(|first| first.starts_with("null") || !first.starts_with(char::is_alphanumeric))
}

/// Where the content of a message lies: in its first code fence, or between the brackets that follow its words.
fn within_chat(text: &str) -> Option<Range<usize>> {
    let is_bare = opens_as_json(text) || text.trim_start().starts_with(['(', '/']);
    if is_bare && !text.contains("\n```") {
        // Words may follow it, and whatever else does is for the parser to refuse.
        let end = text.rfind(['}', ']', ')'])? + 1;
        let after = text[end..].trim_start();
        let is_words = after.starts_with(char::is_alphabetic) && !after.contains(['"', ':']);
        return is_words.then_some(0..end);
    }
    if let Some((before, inside)) = text.split_once("```") {
        let after_language = inside.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric());
        let content = if after_language.starts_with(['\r', '\n']) { after_language } else { inside };
        let fenced = content.split("```").next().unwrap_or_default();
        // A link may stand outside a fence that holds something else.
        if umalator::packed_part(before).is_none() {
            let start = text.len() - content.len();
            return Some(start..start + fenced.len());
        }
    }
    let is_ron = text
        .trim_start()
        .trim_start_matches(|letter: char| letter.is_ascii_alphabetic())
        .starts_with(['(', '#']);
    let opens_record = |&(start, _): &(usize, &str)| {
        let first_key = text[start + 1..].trim_start().trim_start_matches('"');
        ["course", "version", "runners", "outfitId", "speed"].iter().any(|key| {
            first_key.strip_prefix(key).is_some_and(|rest| rest.trim_start_matches('"').starts_with(':'))
        })
    };
    let (start, opening) = text.match_indices(['{', '(']).find(opens_record).filter(|_| !is_ron)?;
    Some(start..start + text[start..].rfind(if opening == "{" { '}' } else { ')' })? + 1)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Card,
    ShareCode,
    Sheet,
    StableRunner,
    CardRunner,
    Link,
    UnpackedLink,
    Capture,
    CopiedRunner,
    Roster,
    GameTora,
    Skills,
    Course,
    CourseTable,
}

/// A JSON object is of the first kind of which it has a key.
const OBJECT_KINDS: [(Kind, &[&str]); 8] = [
    (Kind::Capture, capture::TELLING_KEYS),
    (Kind::UnpackedLink, &["courseId", "racedef", "uma1"]),
    (Kind::Card, &["course", "runners"]),
    (Kind::Roster, capture::ROSTER_KEYS),
    (Kind::StableRunner, &["runner"]),
    (Kind::CardRunner, &["stats", "style", "tactic"]),
    (Kind::CopiedRunner, &["strategy", "wisdom"]),
    (Kind::Skills, &["skills"]),
];

impl Kind {
    pub(crate) fn of(text: &str) -> Result<Self> {
        let unknown = || {
            Error::invalid(
                "this is nothing that Furlong reads: it takes race cards, replays, captures, share links, \
                 runners, rosters, CSV of runners, courses, skills and game data",
            )
        };
        let start = text.trim_start();
        if start.is_empty() {
            return Err(Error::invalid("this is empty"));
        }
        if opens_as_json(start) {
            return Self::of_json(text)?.ok_or_else(unknown);
        }
        let after_name = start.trim_start_matches(|letter: char| letter.is_ascii_alphabetic()).trim_start();
        let as_ron = ["(", "//", "/*", "#!"].iter().any(|opening| after_name.starts_with(opening));
        match (as_ron.then(|| Self::of_ron(text)), umalator::packed_part(text)) {
            (Some(Ok(kind)), _) => Ok(kind),
            // A sheet may have a column of links.
            _ if Sheet::find(text).is_some() => Ok(Self::Sheet),
            _ if share::is_code(text) => Ok(Self::ShareCode),
            (_, Some(_)) => Ok(Self::Link),
            (Some(error), None) => error,
            _ if start.starts_with("http") => Err(Error::invalid(
                "this link holds no race: copy the whole of Umalator's share link, with all that follows its #",
            )),
            _ if start.lines().take(3).any(|line| line.matches([',', ';', '\t']).count() >= 5) => {
                Err(Error::invalid(
                    "this is nothing that Furlong reads. If it is a sheet of runners, put titles above them: \
                 name, style, speed, stamina, power, guts, wit",
                ))
            }
            _ => Err(unknown()),
        }
    }

    fn of_json(text: &str) -> Result<Option<Self>> {
        let mut keys = Vec::new();
        let mut parser = serde_json::Deserializer::from_str(text);
        let is_list = FirstKeys { keys: &mut keys, depth: 0 }
            .deserialize(&mut parser)
            .map_err(|error| forgiving::json_error(text, error))?;
        let has = |wanted: &str| keys.iter().any(|key| words::same_word(key, wanted));
        let kind = OBJECT_KINDS
            .iter()
            .find(|(_, telling)| telling.iter().any(|key| has(key)))
            .map(|&(kind, _)| kind);
        Ok(match kind {
            _ if is_list && has("condition_groups") => Some(Self::GameTora),
            Some(Self::Capture | Self::Roster | Self::CardRunner | Self::CopiedRunner) => kind,
            _ if is_list => None,
            None if keys.first().is_some_and(|key| key.parse::<u32>().is_ok()) => Some(Self::CourseTable),
            // A card with both of its telling keys misspelt still deserves the card's errors.
            None if keys.iter().any(|key| words::nearest(key, ["course", "runners"]).is_some()) => {
                Some(Self::Card)
            }
            _ => kind,
        })
    }

    fn of_ron(text: &str) -> Result<Self> {
        #[derive(serde::Deserialize)]
        struct Telling {
            ways: Option<IgnoredAny>,
            races: Option<IgnoredAny>,
            skills: Option<IgnoredAny>,
            runners: Option<IgnoredAny>,
            course: Option<IgnoredAny>,
            runner: Option<IgnoredAny>,
            style: Option<IgnoredAny>,
            tactic: Option<IgnoredAny>,
        }
        let telling: Telling = forgiving::from_ron(text, Keys::IgnoreUnknown)?;
        Ok(match telling {
            _ if telling.runners.or(telling.course).is_some() => Self::Card,
            _ if telling.ways.or(telling.races).is_some() => Self::Course,
            _ if telling.runner.is_some() => Self::StableRunner,
            _ if telling.style.or(telling.tactic).is_some() => Self::CardRunner,
            _ if telling.skills.is_some() => Self::Skills,
            _ => Self::Card,
        })
    }
}

/// Gathers the keys of a JSON object and of its `data`, or of a list's first object, and tells whether it was a list.
struct FirstKeys<'a> {
    keys: &'a mut Vec<String>,
    depth: usize,
}

impl<'de> DeserializeSeed<'de> for FirstKeys<'_> {
    type Value = bool;

    fn deserialize<D: de::Deserializer<'de>>(self, input: D) -> Result<bool, D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for FirstKeys<'_> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a race, a runner or a skill")
    }

    fn visit_unit<E: de::Error>(self) -> Result<bool, E> {
        Ok(false)
    }

    fn visit_str<E: de::Error>(self, _: &str) -> Result<bool, E> {
        Ok(false)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut items: A) -> Result<bool, A::Error> {
        while let Some(key) = items.next_key::<String>()? {
            if key == "data" && self.depth <= 1 {
                items.next_value_seed(FirstKeys { keys: self.keys, depth: self.depth + 2 })?;
                continue;
            }
            items.next_value::<IgnoredAny>()?;
            if self.keys.len() == limits::LIST_ITEMS {
                return Err(de::Error::custom(format!("too many keys: the limit is {}", limits::LIST_ITEMS)));
            }
            self.keys.push(words::excerpt(&key));
        }
        Ok(false)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<bool, A::Error> {
        if self.depth == limits::NESTING {
            return Err(de::Error::custom(format!(
                "this is nested too deeply: the limit is {} levels",
                limits::NESTING
            )));
        }
        while self.keys.is_empty()
            && items.next_element_seed(FirstKeys { keys: self.keys, depth: self.depth + 1 })?.is_some()
        {
        }
        while items.next_element::<IgnoredAny>()?.is_some() {}
        Ok(true)
    }
}
