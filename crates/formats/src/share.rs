//! A card and a seed as one line of text.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use furlong_engine::skill::Skill;
use furlong_engine::{Digest, Field, RULES_VERSION, Seed};
use furlong_track::{Catalogue, Track};
use serde::{Deserialize, Serialize};

use crate::forgiving::words::listed;
use crate::{Card, Error, FIRST_GAME_SKILL, OpenedCard, Result, Setup, SkillBook, forgiving, other_rules};

/// The version of the share code that is written.
pub const CODE_VERSION: u32 = 2;
const PREFIX: &str = "furlong";
/// The longest message that common chats take.
const CHAT_CHARACTERS: usize = 2000;

/// What a code holds. The game's skills go by id, as on a card, so the reader needs game data for those.
#[derive(Serialize, Deserialize)]
struct Shared {
    card: Card,
    /// As people write it, which is far shorter for a small number.
    seed: String,
    /// The course, unless it is built in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    track: Option<Arc<Track>>,
    /// The skills that the sender wrote.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    skills: Vec<Skill>,
    /// Version 1 has none, and is of the first rules.
    #[serde(default)]
    sent: Option<Sent>,
}

/// Enough of the sender's race to tell whether the reader's is the same.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Sent {
    rules_version: u32,
    #[serde(with = "hex")]
    race: [u8; 6],
    /// Two bytes for each skill in the order of their ids, by which those that differ are named.
    /// They are left out where the code would be too long with them.
    #[serde(with = "hex")]
    skills: Vec<u8>,
}

impl Sent {
    fn of(setup: &Setup) -> Self {
        // A skill's name depends on the game data's language, and decides nothing.
        let mut locked = setup.locked.clone();
        let mut skills = Vec::new();
        if let Field::Uma(field) = &mut locked.field {
            field.skills.iter_mut().for_each(|skill| skill.name.clear());
            skills.extend(field.skills.iter().flat_map(short_digest::<2>));
        }
        Self { rules_version: RULES_VERSION, race: short_digest(&locked), skills }
    }

    /// Says why this is not the sender's race, if it is not.
    pub(crate) fn difference(&self, setup: &Setup) -> Option<String> {
        let own = Self::of(setup);
        if own.race == self.race {
            return None;
        }
        let pairs = own.skills.chunks(2).zip(self.skills.chunks(2)).zip(setup.skills());
        let others: Vec<&str> =
            pairs.filter(|((own, sent), _)| own != sent).map(|(_, skill)| skill.name.as_str()).collect();
        let cause = match others.is_empty() || own.skills.len() != self.skills.len() {
            true => "its skills or its course differ from the sender's".to_owned(),
            false => format!("your game data differs from the sender's in {}", listed(&others)),
        };
        Some(format!(
            "This is not the sender's race: {cause}. Use the same game data, or ask for the replay."
        ))
    }
}

/// Of the value as JSON, which does not depend on how the engine lays out its types.
fn short_digest<const BYTES: usize>(value: &impl Serialize) -> [u8; BYTES] {
    let json = serde_json::to_vec(value).expect("plain data always encodes");
    *Digest::of_bytes(&json).0.first_chunk().expect("a digest is longer")
}

/// The code for a race: `furlong2:` and the unpadded base64url of gzipped JSON.
pub fn encode(setup: &Setup, seed: Seed) -> String {
    let mut setup = setup.for_sharing();
    setup.write_in_chosen_looks();
    let built_in = SkillBook::builtin();
    let is_own = |skill: &&Skill| {
        let ours = built_in.get(skill.id).and_then(|listing| listing.skill(setup.card.era).ok());
        skill.id < FIRST_GAME_SKILL && ours != Some(skill)
    };
    let skills = setup.skills().iter().filter(is_own).cloned().collect();
    let track = (!crate::card::is_built_in(&setup.track, setup.card.era)).then(|| setup.track.clone());
    let sent = Sent::of(&setup);
    let mut shared = Shared { card: setup.card, seed: seed.to_string(), track, skills, sent: None };
    let mut code = |sent| {
        shared.sent = Some(sent);
        let json = serde_json::to_vec(&shared).expect("plain data always encodes");
        format!("{PREFIX}{CODE_VERSION}:{}", URL_SAFE_NO_PAD.encode(crate::replay::gzip(&json)))
    };
    let whole = code(sent.clone());
    if whole.len() <= CHAT_CHARACTERS { whole } else { code(Sent { skills: Vec::new(), ..sent }) }
}

/// The version and the body of a code, wherever it stands in a message.
fn parts(text: &str) -> Option<(u32, &str)> {
    text.match_indices(':').find_map(|(colon, _)| {
        let head = text[..colon].trim_end_matches(|sign: char| sign.is_ascii_digit());
        let start = head.len().checked_sub(PREFIX.len())?;
        let is_ours = head.get(start..)?.eq_ignore_ascii_case(PREFIX);
        is_ours.then_some((text[head.len()..colon].parse().ok()?, &text[colon + 1..]))
    })
}

/// Whether the text has the form of a share code, sound or not.
pub fn is_code(text: &str) -> bool {
    parts(text).is_some()
}

/// Reads a code. Line breaks and spaces that a chat or a mail put in it are passed over.
pub fn decode(text: &str) -> Result<OpenedCard> {
    let damaged = || Error::invalid("this share code is damaged or cut short: copy it again, whole");
    let (version, body) = parts(text).ok_or_else(damaged)?;
    forgiving::check_version(version, CODE_VERSION)?;
    let json = crate::umalator::unpack(body, "this share code")?;
    let Shared { mut card, seed, track, skills, sent } =
        serde_json::from_slice(&json).map_err(|_| damaged())?;
    let built_in = || Catalogue::builtin_in(card.era).find(&card.course)?.track().map(Arc::new);
    let track = track.map_or_else(built_in, Ok).map_err(Error::invalid)?;
    match other_rules(sent.as_ref().map_or(1, |sent| sent.rules_version)) {
        Some(rules) => card.source.notes.push(format!(
            "This is the sender's field, but not the sender's race: the code was made {rules}."
        )),
        None => card.source.sent = sent.map(Arc::new),
    }
    Ok(OpenedCard { card: card.carrying(track, &skills), seed: seed.parse().ok() })
}
