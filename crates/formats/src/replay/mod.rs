//! A race as one file that needs nothing else to play or to verify.
//!
//! The file is a signature, an envelope, and the SHA-256 of both. The envelope holds the format
//! version, then everything but the frames as gzipped JSON, then the frames as gzipped columns.

mod frames;
mod soundness;

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use furlong_engine::{Digest, MAX_RUNNERS, Timeline};
use furlong_track::Track;
use serde::{Deserialize, Serialize};

use self::frames::Coding;
pub(crate) use self::frames::first_difference;
use crate::files::{check_size, gunzip_within};
use crate::{Error, Origin, Race, Result, forgiving, limits, write_atomic};

/// The version of the replay that is written.
pub const REPLAY_VERSION: u32 = 2;
/// What replay files are named with. The reader goes by content.
pub const EXTENSION: &str = "furlong";
/// The most ticks that a replay may hold: 13 minutes or more.
pub const MAX_TICKS: u32 = 16_000;

/// Like PNG's, it is spoilt by anything that treats the file as text.
const SIGNATURE: &[u8] = b"\x89Furlong replay\r\n\x1a\n";
const MAX_COLUMNS: usize = 256;

#[derive(Serialize, Deserialize)]
struct Header {
    origin: Origin,
    track: Arc<Track>,
    timeline: Timeline,
    ticks: u32,
    columns: Vec<Coding>,
}

/// Whether these bytes are a replay, or once were.
pub fn is_replay(bytes: &[u8]) -> bool {
    bytes.starts_with(&SIGNATURE[..15])
}

/// Writes the replay whole or not at all. A race that would not open again is refused.
pub fn save(race: &Race, path: &Path) -> Result<()> {
    let bytes = to_bytes(race);
    check_size(bytes.len() as u64, limits::FILE_BYTES).and_then(|()| from_bytes(&bytes)).map_err(
        |problem| {
            Error::Invalid(format!("this race is not saved, since its replay would not open: {problem}"))
        },
    )?;
    write_atomic(path, bytes)
}

/// The replay file's content, which needs no game data or course file to play or verify.
pub fn to_bytes(race: &Race) -> Vec<u8> {
    let Race { mut timeline, track, mut origin } = race.clone();
    if let Origin::Simulation { setup, .. } = &mut origin {
        *setup = Arc::new(setup.for_sharing());
    }
    let ticks = timeline.tick_count();
    let (columns, frames) = frames::encode(&std::mem::take(&mut timeline.frames), timeline.starters.len());
    let header = Header { origin, track, timeline, ticks, columns };
    let header = serde_json::to_vec(&header).expect("plain data always encodes");
    let envelope = (REPLAY_VERSION, gzip(&header), gzip(&frames));
    let mut bytes = postcard::to_extend(&envelope, SIGNATURE.to_vec()).expect("a vector always has room");
    bytes.extend(Digest::of_bytes(&bytes).0);
    bytes
}

/// Reads a replay, and refuses one that is damaged or from a later release.
pub fn from_bytes(bytes: &[u8]) -> Result<Race> {
    let damaged =
        |what: &str| Error::Invalid(format!("this replay is damaged ({what}): get it again, whole"));
    let envelope = (bytes.split_last_chunk())
        .filter(|(body, checksum)| Digest::of_bytes(body) == Digest(**checksum))
        .and_then(|(body, _)| body.strip_prefix(SIGNATURE))
        .ok_or_else(|| damaged("its checksum does not match, so it was changed or cut short"))?;
    let (version, parts) = postcard::take_from_bytes(envelope).map_err(|_| damaged("it has no version"))?;
    forgiving::check_version(version, REPLAY_VERSION)?;
    let (header, frames): (&[u8], &[u8]) =
        postcard::from_bytes(parts).map_err(|_| damaged("a part is missing"))?;
    let Header { origin, track, mut timeline, ticks, columns } =
        serde_json::from_slice(&gunzip_within(limits::REPLAY_PART_BYTES, header, "this replay")?)
            .map_err(|error| damaged(&forgiving::words::excerpt(&error.to_string())))?;
    let runners = timeline.starters.len();
    if !(1..=MAX_RUNNERS).contains(&runners)
        || !(1..=MAX_TICKS).contains(&ticks)
        || columns.len() > MAX_COLUMNS
    {
        return Err(damaged(&format!(
            "a replay holds 1 to {MAX_RUNNERS} runners and 1 to {MAX_TICKS} ticks"
        )));
    }
    timeline.frames = frames::decode(
        &columns,
        &gunzip_within(limits::REPLAY_PART_BYTES, frames, "this replay")?,
        ticks as usize,
        runners,
    )
    .ok_or_else(|| damaged("its frames do not fit their description"))?;
    let race = Race { timeline, track, origin };
    soundness::check(&race).map_err(damaged)?;
    Ok(race)
}

pub(crate) fn gzip(bytes: &[u8]) -> Vec<u8> {
    // Small inputs get the tightest packing; on frames it would take ten times as long for 5 % less.
    let effort =
        if bytes.len() < 1 << 16 { flate2::Compression::best() } else { flate2::Compression::new(4) };
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), effort);
    packer.write_all(bytes).and_then(|()| packer.finish()).expect("a vector always has room")
}
