//! Our own files and other tools', through the public API.

pub mod samples;

mod captures;
mod cards;
mod cups;
mod files;
mod forms;
mod frozen;
mod fuzz;
mod game_data;
mod home;
mod limits;
mod links;
mod looks;
mod outputs;
mod rebuilding;
mod replays;
mod same_race;
mod sheets;
mod shots;
mod skills;
mod stable;

use std::path::{Path, PathBuf};

use furlong_formats::{Card, Opened, OpenedCard, Setup, SkillBook, open_text};

/// A file of the reference data beside the repository. Without it, the test says so and is skipped.
fn shared(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(name);
    if !path.exists() {
        eprintln!("skipped: ../shared/data/{name} is not here");
    }
    path.exists().then_some(path)
}

#[track_caller]
fn opened_card(text: &str) -> OpenedCard {
    match open_text(text) {
        Ok(Opened::Card(opened)) => *opened,
        Ok(other) => panic!("this was read as {}", other.description()),
        Err(error) => panic!("{error}"),
    }
}

#[track_caller]
fn card(text: &str) -> Card {
    opened_card(text).card
}

#[track_caller]
fn locked(text: &str) -> Setup {
    card(text).lock(&SkillBook::builtin()).unwrap_or_else(|error| panic!("{error}"))
}

/// The message with which a text is refused, in reading or in locking.
#[track_caller]
fn refusal(text: &str) -> String {
    match open_text(text) {
        Ok(Opened::Card(opened)) => {
            opened.card.lock(&SkillBook::builtin()).expect_err("it locked").to_string()
        }
        Ok(other) => panic!("this was read as {}", other.description()),
        Err(error) => error.to_string(),
    }
}

#[track_caller]
fn assert_says(message: &str, parts: &[&str]) {
    for part in parts {
        assert!(message.contains(part), "{message:?} lacks {part:?}");
    }
}
