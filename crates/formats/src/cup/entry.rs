//! An entrant's runner or team, and the code in which it travels.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use furlong_engine::Era;
use serde::{Deserialize, Serialize};

use crate::forgiving::words::excerpt;
use crate::look::Look;
use crate::{Entry, Error, FIRST_GAME_SKILL, Opened, Result, SkillBook, SkillRef, forgiving, gunzip, limits};

/// The version of an entry's code.
pub const ENTRY_VERSION: u32 = 1;
/// The most runners that one entrant may enter.
pub const MAX_TEAM: usize = 3;
/// The characters of an entrant's or a cup's name.
pub const NAME_CHARACTERS: usize = 40;
/// The longest message that a chat takes.
pub const MESSAGE_CHARACTERS: usize = 2000;

const PREFIX: &str = "furlong-entry";
/// Ours end here, and the user's own begin.
const FIRST_OWN_SKILL: u32 = 1000;
/// Far more than a team unpacks to.
const UNPACKED_BYTES: usize = 1 << 16;

/// An entrant's name, and her runner or team.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CupEntry {
    /// The name that she chose.
    pub entrant: String,
    /// Each as [`as_entered`] leaves her, with every skill by id.
    pub runners: Vec<Entry>,
}

/// The runner without what a race, and not her owner, decides.
pub fn as_entered(runner: &Entry) -> Entry {
    Entry { player: false, ..crate::stable::at_home(runner) }
}

/// The look with which a runner is drawn, on any machine, as `book` draws her.
fn look_as(runner: &Entry, book: &SkillBook) -> Look {
    book.appearance(runner).changes_from(SkillBook::builtin().usual_appearance(runner))
}

/// The runner under another name, looking as she did.
pub(super) fn renamed(runner: &Entry, name: String) -> Entry {
    let book = SkillBook::builtin();
    let other = Entry { name, ..runner.clone() };
    Entry { look: book.appearance(runner).changes_from(book.usual_appearance(&other)), ..other }
}

impl CupEntry {
    /// Makes an entry of runners from a card or a stable. Skills that go by name are looked up in `book`.
    pub fn new(entrant: &str, runners: &[Entry], book: &SkillBook) -> Result<Self> {
        let by_id = |skill: &SkillRef| match skill {
            SkillRef::Id(id) => Ok(SkillRef::Id(*id)),
            SkillRef::Name(_) => match book.find(skill)? {
                Some(listing) => Ok(SkillRef::Id(listing.id)),
                None => book.definition(skill, Era::Global).map(|skill| SkillRef::Id(skill.id)),
            },
        };
        let entrant = tidy_name(entrant);
        let mut runners = runners.iter().map(as_entered).collect::<Vec<_>>();
        book.name_runners(&mut runners);
        for (runner, number) in runners.iter_mut().zip(1..) {
            runner.name = Some(runner.name.trim())
                .filter(|name| !name.is_empty())
                .map_or_else(|| format!("{entrant} {number}"), str::to_owned);
            // The host lacks her choices for each character, and may lack her game data.
            runner.look = look_as(runner, book);
            runner.skills = runner.skills.iter().map(by_id).collect::<Result<_>>()?;
            let levels = runner.skill_levels.iter().map(|(skill, &level)| Ok((by_id(skill)?, level)));
            runner.skill_levels = levels.collect::<Result<_>>()?;
        }
        let entry = Self { entrant, runners };
        entry.check().map(|()| entry)
    }

    /// What holds of any entry, whatever the cup.
    pub(super) fn check(&self) -> Result<()> {
        check_name(&self.entrant, "an entrant's name")?;
        if !(1..=MAX_TEAM).contains(&self.runners.len()) {
            let count = self.runners.len();
            return Err(Error::Invalid(format!("an entry is 1 to {MAX_TEAM} runners, and this has {count}")));
        }
        for runner in &self.runners {
            let name = &runner.name;
            let refuse = |problem: &str| Err(Error::Invalid(format!("{}: {problem}", excerpt(name))));
            if !is_one_line(name, limits::NAME_CHARACTERS) || as_entered(runner) != *runner {
                return refuse("she is not as Furlong enters a runner: make the entry again");
            }
            for skill in runner.skills.iter().chain(runner.skill_levels.keys()) {
                if !matches!(skill, SkillRef::Id(id) if !(FIRST_OWN_SKILL..FIRST_GAME_SKILL).contains(id)) {
                    let skill = excerpt(&skill.to_string());
                    return refuse(&format!(
                        "skill {skill} is home-made, and a cup takes only Furlong's and the game's: take it off"
                    ));
                }
            }
        }
        Ok(())
    }

    /// The code to post: `furlong-entry1:` and the base64 of gzipped JSON. It always fits in a message.
    pub fn code(&self) -> Result<String> {
        let mut packed = crate::replay::gzip(&serde_json::to_vec(self).expect("plain data always encodes"));
        // Whole groups of four letters let the reader pass over any words that follow.
        packed.resize(packed.len().next_multiple_of(3), 0);
        // This alphabet has no sign that a chat would take for emphasis.
        let code = format!("{PREFIX}{ENTRY_VERSION}:{}", STANDARD_NO_PAD.encode(packed));
        if code.len() > MESSAGE_CHARACTERS {
            return Err(Error::Invalid(format!(
                "this entry would take {} characters, and a message holds {MESSAGE_CHARACTERS}: give its \
                 runners shorter names or fewer skills",
                code.len()
            )));
        }
        Ok(code)
    }

    /// `text` is what follows the prefix, up to the next code.
    fn decode(text: &str) -> Result<Self> {
        let damaged = || Error::invalid("this entry code is damaged or cut short: ask for it again, whole");
        let (version, body) = text.split_once(':').ok_or_else(damaged)?;
        forgiving::check_version(version.parse().map_err(|_| damaged())?, ENTRY_VERSION)?;
        let mut letters: String = (body.chars().filter(|&sign| !sign.is_whitespace() && sign != '>'))
            .take_while(|&sign| sign.is_ascii_alphanumeric() || matches!(sign, '+' | '/'))
            .take(MESSAGE_CHARACTERS)
            .collect();
        letters.truncate(letters.len() / 4 * 4);
        let packed = STANDARD_NO_PAD.decode(letters).map_err(|_| damaged())?;
        let json = gunzip(&packed, "this entry code").ok().filter(|json| json.len() <= UNPACKED_BYTES);
        let entry: Self = json.and_then(|json| serde_json::from_slice(&json).ok()).ok_or_else(damaged)?;
        entry.check().map(|()| entry)
    }
}

/// Where each code of a text begins, and where its version does.
fn starts(text: &str) -> impl Iterator<Item = (usize, usize)> {
    let is_prefix = |word: &[u8]| {
        word[..PREFIX.len()].eq_ignore_ascii_case(PREFIX.as_bytes()) && word[PREFIX.len()].is_ascii_digit()
    };
    let words = text.as_bytes().windows(PREFIX.len() + 1).enumerate();
    words.filter(move |(_, word)| is_prefix(word)).map(|(start, _)| (start, start + PREFIX.len()))
}

/// Whether a text has an entry code anywhere in it.
pub fn holds_codes(text: &str) -> bool {
    starts(text).next().is_some()
}

/// Every entry code in a text, such as a whole channel copied from a chat. A bad code spoils no other,
/// and its error has its line.
pub fn read_codes(text: &str) -> impl Iterator<Item = Result<CupEntry>> {
    let ends = starts(text).skip(1).map(|(start, _)| start).chain([text.len()]);
    let (mut line, mut counted) = (1, 0);
    starts(text).zip(ends).map(move |((start, version), end)| {
        line += text[counted..start].matches('\n').count();
        counted = start;
        let place = crate::Place { line: Some(line), ..Default::default() };
        CupEntry::decode(&text[version..end]).map_err(|error| error.at(place))
    })
}

/// The entries of a file, or of each file in a folder: its codes, or else its runners under the file's name.
pub fn read_entries(path: &Path, book: &SkillBook) -> Vec<Result<CupEntry>> {
    let Ok(listing) = std::fs::read_dir(path) else { return read_file(path, book) };
    let mut files: Vec<_> = listing.flatten().map(|item| item.path()).collect();
    files.sort();
    files.iter().flat_map(|file| read_file(file, book)).collect()
}

fn read_file(path: &Path, book: &SkillBook) -> Vec<Result<CupEntry>> {
    let of_runners = || {
        let entrant = path.file_stem().unwrap_or_default().to_string_lossy();
        match crate::open(path)? {
            Opened::Card(opened) => CupEntry::new(&entrant, &opened.card.runners, &opened.card.book(book)),
            Opened::Runners(roster) => match roster.left_out.first() {
                Some(problem) => Err(Error::invalid(problem)),
                None => CupEntry::new(&entrant, &roster.runners, book),
            },
            other => Err(Error::Invalid(format!("this is {}, and holds no entry", other.description()))),
        }
    };
    let found = match crate::read_text(path) {
        Ok(text) if holds_codes(&text) => read_codes(&text).collect(),
        _ => vec![of_runners()],
    };
    found.into_iter().map(|entry| entry.map_err(|error| error.in_file(path))).collect()
}

pub(super) fn tidy_name(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn check_name(name: &str, what: &str) -> Result<()> {
    if is_one_line(name, NAME_CHARACTERS) {
        return Ok(());
    }
    Err(Error::Invalid(format!("{what} is one line of 1 to {NAME_CHARACTERS} characters: choose another")))
}

pub(super) fn is_one_line(name: &str, most: usize) -> bool {
    let breaks = |sign: char| sign.is_control() || matches!(sign, '\u{2028}'..='\u{202e}');
    (1..=most).contains(&name.chars().count()) && name.trim() == name && !name.contains(breaks)
}
