//! Seeded mutations of good files. Whatever a reader accepts must then be usable without a panic.
//!
//! `FURLONG_FUZZ=50` runs fifty times as many, and a failure names its round and keeps its input.

use std::panic::{AssertUnwindSafe, catch_unwind};

use furlong_engine::skill::Condition;
use furlong_engine::{Digest, Prepared};
use furlong_formats::{Card, Home, Opened, Race, SkillBook, SkillRef, gunzip, import, open_text, replay};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use serde_json::json;

use crate::samples::{self, Layout, short_race};

const NUMBERS: [&str; 16] = [
    "0",
    "1",
    "-1",
    "2",
    "18",
    "19",
    "255",
    "256",
    "2000",
    "65535",
    "2147483647",
    "-2147483648",
    "4294967295",
    "1e30",
    "0.0001",
    "99999999999999999999",
];
const PIECES: [&str; 16] =
    ["\"", "(", ")", "[", "]", "{", "}", ",", ":", "null", "None", "\\", "é", "\n", "//", "@"];
const WORDS: [u32; 8] = [0, 1, 18, 0x7FFF_FFFF, 0xFFFF_FFFF, 0x7FC0_0000, 0x469C_0000, 0xC69C_0000];

fn mutate(bytes: &mut Vec<u8>, is_text: bool, luck: &mut ChaCha8Rng) {
    let mut below = |bound: usize| luck.next_u32() as usize % bound.max(1);
    for _ in 0..=below(3) {
        // The ends of a binary file hold its sizes and results, and deserve most of the attention.
        let at = match below(if is_text { 1 } else { 3 }) {
            0 => below(bytes.len()),
            1 => below(bytes.len().min(300)),
            _ => bytes.len().saturating_sub(1 + below(2000)),
        };
        let end = |length: usize| (at + length).min(bytes.len());
        let (range, new): (_, Vec<u8>) = match (below(10), is_text) {
            (0, _) => (at..end(1 + below(20)), Vec::new()),
            (1, _) => (at..at, bytes[at..end(below(120))].to_vec()),
            (2, true) => (at..end(below(2)), PIECES[below(PIECES.len())].into()),
            (3, true) | (2..=5, false) => (at..end(1), vec![below(256) as u8]),
            (_, false) => (at..end(4), WORDS[below(WORDS.len())].to_le_bytes().into()),
            (_, true) => {
                let start = (at..bytes.len()).find(|&index| bytes[index].is_ascii_digit()).unwrap_or(at);
                let start =
                    start - bytes[..start].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
                let digits = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                let number = if below(3) == 0 {
                    below(3000).to_string()
                } else {
                    NUMBERS[below(NUMBERS.len())].to_owned()
                };
                (start..start + digits, number.into())
            }
        };
        bytes.splice(range, new);
    }
}

/// `read` tells whether it accepted the input. Some must pass and some fail, or the mutations test little.
fn fuzz(name: &str, rounds: u64, clean: &[u8], read: impl Fn(&[u8]) -> bool) {
    assert!(read(clean), "the clean {name} is refused");
    let rounds = rounds * std::env::var("FURLONG_FUZZ").map_or(1, |factor| factor.parse().unwrap());
    let is_text = str::from_utf8(clean).is_ok();
    let mut accepted = 0;
    for round in 0..rounds {
        let mut bytes = clean.to_vec();
        mutate(&mut bytes, is_text, &mut ChaCha8Rng::seed_from_u64(round));
        let Ok(passed) = catch_unwind(AssertUnwindSafe(|| read(&bytes))) else {
            let kept = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("fuzz-{name}-{round}"));
            std::fs::write(&kept, bytes).unwrap();
            panic!("{name} panicked in round {round}; the input is {}", kept.display());
        };
        accepted += u64::from(passed);
    }
    assert!(
        0 < accepted && accepted < rounds,
        "{accepted} of {rounds} mutations of the {name} were accepted"
    );
}

fn run(card: &Card, book: &SkillBook) -> Option<()> {
    Prepared::new(&card.lock(book).ok()?.locked).ok()?.run(&1.into());
    Some(())
}

/// Runs a race in which one runner owns every added skill that the book says can run.
fn run_with_all_of(book: &SkillBook) -> Option<()> {
    let added =
        book.listings().filter(|listing| listing.id >= 1000 && listing.skill(Default::default()).is_ok());
    let mut card = short_card();
    card.runners[0].skills = added.map(|listing| SkillRef::Id(listing.id)).collect();
    run(&card, book)
}

fn watch(race: &Race) {
    assert!(race.timeline.tick_count() > 0 && race.timeline.outcome.is_some());
    assert!(race.track.place(100.0, 1.0).position.is_finite());
    race.card(&SkillBook::builtin()).map(|opened| opened.card.lock(&SkillBook::builtin())).ok();
}

fn use_text(bytes: &[u8]) -> bool {
    let book = SkillBook::builtin();
    let used = match open_text(&String::from_utf8_lossy(bytes)) {
        Ok(Opened::Card(opened)) => run(&opened.card, &book),
        Ok(Opened::Runners(roster)) => run(&Card::new("10606", roster.runners), &book),
        Ok(Opened::Captures(captures)) => captures.first().and_then(|capture| {
            let race = capture.race(capture.track(&book).ok()?, &book).ok()?;
            watch(&race);
            Some(())
        }),
        Ok(Opened::Skills(text)) => book.with_written(&text).ok().and_then(|book| run_with_all_of(&book)),
        Ok(Opened::Course(venue)) => venue.pick(None).ok().and_then(|track| {
            assert!(
                track.keyframes().iter().all(|keyframe| keyframe.position.is_finite())
                    && !track.ribbons().is_empty()
            );
            run(&short_card().carrying(track.into(), &[]), &book)
        }),
        _ => None,
    };
    used.is_some()
}

fn short_card() -> Card {
    let mut card = Card { course: "bramblewick-800".into(), ..Card::demo() };
    card.runners.truncate(3);
    card
}

#[test]
fn cards() {
    fuzz("ron card", 400, short_card().to_ron().as_bytes(), use_text);
    fuzz("json card", 400, short_card().to_json().as_bytes(), use_text);
    fuzz("classic card", 100, include_bytes!("../../../../assets/races/demo-classic.ron"), use_text);
}

#[test]
fn skills() {
    for text in [
        include_str!("../../../../assets/skills/signatures.ron"),
        include_str!("../../../../assets/skills/rivalry.ron"),
    ] {
        fuzz(
            "skills",
            150,
            text.replace("(id: ", "(id: 1").replace("name: \"", "name: \"My ").as_bytes(),
            use_text,
        );
    }
}

#[test]
fn conditions() {
    fuzz(
        "condition",
        5000,
        b"phase>=2&order_rate<=50@remain_distance<200&change_order_onetime<-1",
        |bytes| {
            let parsed = String::from_utf8_lossy(bytes).parse::<Condition>();
            parsed
                .inspect(|condition| assert_eq!(condition.to_string().parse().as_ref(), Ok(condition)))
                .is_ok()
        },
    );
}

#[test]
fn links() {
    let content = json!({"courseId": 10101, "seed": 1, "racedef": {"mood": 2, "ground": 1, "grade": 100}, "uma1": samples::umalator_runner(), "uma2": samples::umalator_runner()});
    fuzz("link's content", 300, content.to_string().as_bytes(), |bytes| {
        use_text(samples::packed(bytes).as_bytes())
    });
    fuzz("link", 300, samples::link(&content).as_bytes(), use_text);
    let code = furlong_formats::share::encode(&short_card().lock(&SkillBook::builtin()).unwrap(), 1.into());
    let (prefix, body) = code.split_once(':').unwrap();
    use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD as BASE64};
    fuzz("share code", 200, &gunzip(&BASE64.decode(body).unwrap(), "").unwrap(), |bytes| {
        use_text(format!("{prefix}:{}", BASE64.encode(samples::gzip(bytes))).as_bytes())
    });
}

#[test]
fn captures() {
    let race = short_race();
    let scenario = "SCENARIO";
    let shape = json!({"race_course_set": {"id": 10101}, "race_horse_data_array": samples::field(&race), "weather": 1, "race_scenario": scenario}).to_string();
    let recording = samples::recording(&race.timeline, Layout::default());
    let with = |shape: &[u8], recording: &[u8]| {
        use_text(String::from_utf8_lossy(shape).replace(scenario, &samples::packed(recording)).as_bytes())
    };
    fuzz("recording", 200, &recording, |bytes| with(shape.as_bytes(), bytes));
    fuzz("capture", 100, shape.as_bytes(), |bytes| with(bytes, &recording));
    fuzz("roster", 100, json!(samples::field(&race)).to_string().as_bytes(), use_text);
}

#[test]
fn courses() {
    fuzz("course", 150, include_bytes!("../../../../courses/saltreach.ron"), use_text);
}

#[test]
fn replays() {
    let file = replay::to_bytes(&short_race());
    let (signature, envelope) = file[..file.len() - 32].split_at(19);
    let (version, header, frames): (u32, &[u8], &[u8]) = postcard::from_bytes(envelope).unwrap();
    // The checksum is made good again, or nothing behind it would be reached.
    let read = |header: &[u8], frames: &[u8]| {
        let mut bytes = postcard::to_extend(&(version, header, frames), signature.to_vec()).unwrap();
        bytes.extend(Digest::of_bytes(&bytes).0);
        replay::from_bytes(&bytes)
            .inspect(watch)
            .map(|race| furlong_formats::verify::verify(&race, &Default::default()))
            .is_ok()
    };
    fuzz("replay's header", 100, &gunzip(header, "").unwrap(), |bytes| read(&samples::gzip(bytes), frames));
    fuzz("replay's frames", 40, &gunzip(frames, "").unwrap(), |bytes| read(header, &samples::gzip(bytes)));
}

#[test]
fn game_data() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game data");
    let read = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        SkillBook::builtin().with_game_data(&path).ok().and_then(|book| run_with_all_of(&book)).is_some()
    };
    fuzz("gametora list", 200, samples::gametora().to_string().as_bytes(), read);
    samples::write_database(&path, "Any");
    fuzz("database", 60, &std::fs::read(&path).unwrap(), read);
}

#[test]
fn course_tables() {
    let table = json!({"19901": {
        "raceTrackId": 10099, "distance": 1600, "surface": 1, "turn": 1, "course": 1, "laneMax": 13500,
        "courseSetStatus": [2], "finishTimeMin": 900000, "finishTimeMax": 950000,
        "corners": [{"start": 600, "length": 300}, {"start": 900, "length": 300}],
        "straights": [{"start": 0, "end": 600, "frontType": 2}, {"start": 1200, "end": 1600, "frontType": 1}],
        "slopes": [{"start": 1300, "length": 100, "slope": 15000}],
    }});
    fuzz("course table", 40, table.to_string().as_bytes(), |bytes| {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let is_added = import::course_table(&String::from_utf8_lossy(bytes), &home)
            .is_ok_and(|imported| imported.added > 0);
        // Whatever was stored must open again.
        home.catalogue(Default::default())
            .entries()
            .iter()
            .filter(|course| !course.builtin)
            .for_each(|course| drop(course.track().unwrap()));
        is_added
    });
}
