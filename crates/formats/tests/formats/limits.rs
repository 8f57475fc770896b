use furlong_formats::capture::Recording;
use furlong_formats::{Card, SkillBook, SkillRef, limits, open};
use serde_json::json;

use crate::samples::{self, Layout};
use crate::{assert_says, refusal};

#[test]
fn a_file_past_the_limit_is_not_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(limits::FILE_BYTES as u64 + 1).unwrap();
    assert_says(&open(file.path()).unwrap_err().to_string(), &["too large", "48 MB"]);
    assert_says(
        &refusal(&(Card::demo().to_ron() + &" ".repeat(limits::HAND_WRITTEN_BYTES))),
        &["too large", "1 MB"],
    );
}

#[test]
fn what_unpacks_past_the_limit_is_refused() {
    let bomb = samples::packed(&vec![b' '; limits::UNPACKED_BYTES + 1]);
    for text in [format!("https://example.org/#{bomb}"), json!({"race_scenario": bomb}).to_string()] {
        assert_says(&refusal(&text), &["unpacks to more than", "8 MB"]);
    }
}

#[test]
fn deep_nesting_is_refused() {
    let deep = |open: &str, close: &str| open.repeat(50_000) + &close.repeat(50_000);
    let texts = [
        deep("[", "]"),
        format!("(course: {})", deep("[", "]")),
        format!("(runners: {})", deep("(", ")")),
        format!("(course: 1, runners: [(gate: {})])", deep("Some(", ")")),
    ];
    for text in texts {
        assert_says(&refusal(&text), &["nested too deeply"]);
    }
    assert_says(
        &refusal(&format!("{{\"course\": {}}}", deep("[", "]"))),
        &["one number or word for `course`"],
    );
}

#[test]
fn long_lists_and_texts_are_refused() {
    let long = json!({"race_scenario": "A".repeat(limits::UNPACKED_BYTES + 1)});
    assert_says(&refusal(&long.to_string()), &["`race_scenario` is too long"]);
    assert_says(
        &refusal(&format!("{{\"runners\": [{}{{}}]}}", "{},".repeat(limits::LIST_ITEMS))),
        &["`runners` is too long"],
    );
    let mut card = Card::demo();
    card.runners[0].skills = vec![SkillRef::Id(201); 201];
    assert_says(&card.lock(&SkillBook::builtin()).unwrap_err().to_string(), &["too many skills", "200"]);
    let skill = format!(
        "(skills: [(id: 1000, name: \"A\", when: \"{}always==1\", effects: [])])",
        "order==1&".repeat(500)
    );
    assert_says(&SkillBook::builtin().with_written(&skill).unwrap_err().to_string(), &["4096 bytes"]);
}

#[test]
fn a_recording_states_no_more_runners_or_frames_than_the_limits() {
    let clean = samples::recording(&samples::race(1).timeline, Layout::default());
    for (offset, count, part) in [
        (12, 19, "19 runners"),
        (28, i32::MAX, "frames, and the limit is 12000"),
        (32, i32::MAX, "cut short"),
    ] {
        let mut bytes = clean.clone();
        bytes[offset..offset + 4].copy_from_slice(&count.to_le_bytes());
        assert_says(&Recording::decode(&bytes).unwrap_err().to_string(), &[part]);
    }
}

/// Found by the fuzzer.
#[test]
fn message_pack_with_maps_for_keys_is_refused_at_once() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, [&b"\x81\xa1a"[..], &[0x81; 30], &[0; 31]].concat()).unwrap();
    assert_says(&open(file.path()).unwrap_err().to_string(), &["a key is a list or a map"]);
}
