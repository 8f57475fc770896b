//! The one rule for what a command or a dialog may write over.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use crate::files::check_replaceable;
use crate::{Error, Opened, Result, open};

/// What is to be written. It decides which existing file may make way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum OutputKind {
    /// It replaces a replay that is not sealed.
    #[strum(to_string = "a replay")]
    Replay,
    /// It replaces a race card.
    #[strum(to_string = "a race card")]
    Card,
    /// It replaces a course file.
    #[strum(to_string = "a course")]
    Course,
    /// Rows as CSV or JSON. They replace a table that Furlong wrote, never the user's own spreadsheet.
    #[strum(to_string = "a table from Furlong")]
    Table,
    /// A picture, a video, a lock or anything else. It replaces only an empty file.
    #[strum(to_string = "empty")]
    Other,
}

/// Which existing files the user has allowed an output to replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replace {
    /// An empty file, or an unsealed one of the output's own kind that is no input.
    OwnKind,
    /// Anything but the secret of a sealed race.
    Anything,
}

/// Each table that Furlong writes has one of these columns.
const TELLING_COLUMNS: [&str; 9] = [
    "shown_time",
    "win_rate",
    "fire_rate",
    "example_seed",
    "gain_low",
    "target_speed",
    "mean_place",
    "qw",
    "by_a_nose",
];

/// Refuses outputs that would destroy a file, or that cannot be written. Call it before the work starts.
///
/// ```
/// use furlong_formats::{OutputKind, Replace, check_outputs};
///
/// let folder = tempfile::tempdir().unwrap();
/// let diary = folder.path().join("diary.txt");
/// std::fs::write(&diary, "Dear diary").unwrap();
/// assert!(check_outputs(&[], &[(&diary, OutputKind::Replay)], Replace::OwnKind).is_err());
/// ```
pub fn check_outputs(inputs: &[&Path], outputs: &[(&Path, OutputKind)], replace: Replace) -> Result<()> {
    let inputs: Vec<PathBuf> = inputs.iter().map(|input| resolved(input)).collect();
    let mut taken = std::collections::BTreeSet::new();
    for &(path, kind) in outputs {
        let real = resolved(path);
        if real.exists() && !real.is_file() && !real.is_dir() {
            // A device or a pipe keeps nothing that could be lost.
            continue;
        }
        check_replaceable(&real).map_err(Error::io("write", path))?;
        let held = match replace {
            _ if taken.contains(&real) => Some("already an output of this command".to_owned()),
            Replace::Anything => None,
            Replace::OwnKind if inputs.contains(&real) => Some("an input of this command".to_owned()),
            Replace::OwnKind => kind.obstacle(&real),
        };
        if let Some(held) = held {
            return Err(Error::WouldReplace { path: path.to_owned(), held });
        }
        taken.insert(real);
    }
    Ok(())
}

/// One spelling for each file, whether or not it exists yet.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    match (path.canonicalize(), path.parent(), path.file_name()) {
        (Ok(real), ..) => real,
        (_, Some(folder), Some(name)) => resolved(folder).join(name),
        // It ends in `..`.
        (_, Some(folder), None) => resolved(folder).parent().map_or(path.clone(), Path::to_owned),
        _ => path,
    }
}

impl OutputKind {
    /// The kind that Furlong saves under this extension. A course shares the card's.
    pub fn of_extension(extension: &str) -> Self {
        match extension {
            crate::replay::EXTENSION => Self::Replay,
            "ron" => Self::Card,
            "csv" | "json" => Self::Table,
            _ => Self::Other,
        }
    }

    /// What the file at `path` is, if that keeps this kind of output from replacing it.
    fn obstacle(self, path: &Path) -> Option<String> {
        if path.metadata().ok()?.len() == 0 || self == Self::Table && is_our_table(path) {
            return None;
        }
        match (open(path), self) {
            (Ok(Opened::Replay(race)), _) if race.proof().is_some() => Some("a sealed replay".to_owned()),
            (Ok(Opened::Replay(_)), Self::Replay) | (Ok(Opened::Course(_)), Self::Course) => None,
            // A link, a spreadsheet or a chat also opens as a card, and holds more than one.
            (Ok(Opened::Card(_)), Self::Card) if is_plain_card(path) => None,
            (Ok(Opened::Card(_)), Self::Card) => Some("more than a race card".to_owned()),
            (Ok(other), _) => Some(other.description().to_owned()),
            (Err(_), kind) => Some(format!("already there, and is not {kind}")),
        }
    }
}

fn is_plain_card(path: &Path) -> bool {
    crate::read_text(path).and_then(|text| crate::Card::parse(&text)).is_ok()
}

/// Whether its CSV header, or the keys of its first JSON record, are in our words.
fn is_our_table(path: &Path) -> bool {
    let Ok(file) = File::open(path) else { return false };
    let mut lines = BufReader::new(file.take(1 << 16)).lines().map_while(Result::ok);
    let first = lines.next().unwrap_or_default();
    let titles: Vec<String> = match first.trim_start_matches('\u{feff}') {
        "[" => (lines.take_while(|line| !line.contains('}')))
            .filter_map(|line| Some(line.split('"').nth(1)?.to_owned()))
            .collect(),
        header => header.split(',').map(str::to_owned).collect(),
    };
    let is_ours = |title: &String| title.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
    titles.iter().all(is_ours) && titles.iter().any(|title| TELLING_COLUMNS.contains(&title.as_str()))
}
