#![no_main]

use std::sync::LazyLock;

use furlong_engine::Digest;
use furlong_formats::{Card, Race, SkillBook, gunzip, replay};
use furlong_fuzz::gzip;

const SIGNATURE_BYTES: usize = 19;

/// The signature, version, header and unpacked frames of a replay that is only a few ticks long.
static SOUND: LazyLock<(Vec<u8>, u32, Vec<u8>, Vec<u8>)> = LazyLock::new(|| {
    let mut card = Card { course: "bramblewick-800".into(), ..Card::demo() };
    card.runners.truncate(2);
    let mut race = Race::run(card.lock(&SkillBook::builtin()).unwrap(), 1.into()).unwrap();
    race.timeline.frames.drain(16..);
    race.timeline.events.clear();
    race.timeline.activations.clear();
    let bytes = replay::to_bytes(&race);
    replay::from_bytes(&bytes).expect("it opens as it is");
    let (signature, envelope) = bytes.split_at(SIGNATURE_BYTES);
    let (version, header, frames): (u32, Vec<u8>, Vec<u8>) = postcard::from_bytes(envelope).unwrap();
    (signature.into(), version, header, gunzip(&frames, "frames").unwrap())
});

// The input is laid over sound frames, which random bytes would seldom be the length of.
libfuzzer_sys::fuzz_target!(|changes: &[u8]| {
    let (signature, version, header, sound) = &*SOUND;
    let mut frames = sound.clone();
    frames.resize(frames.len().max(changes.len()), 0);
    frames.iter_mut().zip(changes).for_each(|(byte, change)| *byte ^= change);
    let mut bytes = postcard::to_extend(&(version, header, gzip(&frames)), signature.clone()).unwrap();
    bytes.extend(Digest::of_bytes(&bytes).0);
    if let Ok(race) = replay::from_bytes(&bytes) {
        replay::from_bytes(&replay::to_bytes(&race)).expect("what opened opens once it is saved again");
    }
});
