//! A card and a seed as one line of text.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use furlong_engine::Seed;
use furlong_engine::skill::Skill;
use furlong_track::Track;
use serde::{Deserialize, Serialize};

use crate::{Card, Error, FIRST_GAME_SKILL, OpenedCard, Result, Setup, SkillBook, forgiving, gunzip};

pub const CODE_VERSION: u32 = 1;
const PREFIX: &str = "furlong";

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
}

/// The code for a race: `furlong1:` and the unpadded base64url of gzipped JSON.
pub fn encode(setup: &Setup, seed: Seed) -> String {
    let mut setup = setup.for_sharing();
    setup.write_in_chosen_looks();
    let built_in = SkillBook::builtin();
    let is_own = |skill: &&Skill| {
        let ours = built_in.get(skill.id).and_then(|listing| listing.skill(setup.card.era).ok());
        skill.id < FIRST_GAME_SKILL && ours != Some(skill)
    };
    let skills = setup.skills().iter().filter(is_own).cloned().collect();
    let is_built_in = furlong_track::builtin(&setup.card.course).is_ok_and(|track| track == *setup.track);
    let track = (!is_built_in).then(|| setup.track.clone());
    let shared = Shared { card: setup.card, seed: seed.to_string(), track, skills };
    let json = serde_json::to_vec(&shared).expect("plain data always encodes");
    format!("{PREFIX}{CODE_VERSION}:{}", URL_SAFE_NO_PAD.encode(crate::replay::gzip(&json)))
}

/// The version and the body of a code, which may stand in quotes or backticks.
fn parts(text: &str) -> Option<(u32, &str)> {
    let text = text.trim_matches(|sign: char| sign.is_whitespace() || "\u{feff}\"'`<>".contains(sign));
    let (head, body) = text.split_once(':')?;
    let (prefix, version) = head.split_at_checked(PREFIX.len())?;
    prefix.eq_ignore_ascii_case(PREFIX).then_some((version.parse().ok()?, body))
}

pub fn is_code(text: &str) -> bool {
    parts(text).is_some()
}

/// Reads a code. Line breaks and spaces that a chat or a mail put in it are passed over.
pub fn decode(text: &str) -> Result<OpenedCard> {
    let damaged = || Error::invalid("this share code is damaged or cut short: copy it again, whole");
    let (version, body) = parts(text).ok_or_else(damaged)?;
    forgiving::check_version(version, CODE_VERSION)?;
    let packed =
        URL_SAFE_NO_PAD.decode(body.split_whitespace().collect::<String>()).map_err(|_| damaged())?;
    let json = gunzip(&packed, "this share code")?;
    crate::files::check_size(json.len() as u64, crate::limits::HAND_WRITTEN_BYTES)?;
    let Shared { card, seed, track, skills } = serde_json::from_slice(&json).map_err(|_| damaged())?;
    let track = track
        .map_or_else(|| furlong_track::builtin(&card.course).map(Arc::new).map_err(Error::invalid), Ok)?;
    Ok(OpenedCard { card: card.carrying(track, &skills), seed: seed.parse().ok() })
}
