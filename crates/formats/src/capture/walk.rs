//! Visiting every race of a folder of captures, a few files at a time.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use furlong_engine::Digest;
use rayon::prelude::*;

use super::Capture;
use crate::{Error, Opened, Result};

/// How many levels of folders are searched. Capture tools sort races by kind and by day.
const LEVELS: usize = 4;
const EXTENSIONS: [&str; 4] = ["json", "msgpack", "mpk", "bin"];
const FILES_AT_ONCE: usize = 32;

/// One race of a folder.
#[derive(Clone, Debug)]
pub struct FolderRace {
    /// The file that holds it.
    pub file: PathBuf,
    /// Which race of its file, from 1.
    pub race: usize,
    /// The race itself.
    pub capture: Arc<Capture>,
}

/// What comes of each race, or of a file that gives none.
#[derive(Debug)]
pub enum Visit<T> {
    /// What `study` made of a race.
    Race(T),
    /// A race that an earlier file held too.
    Repeat,
    /// Why a file or an inner folder is passed over.
    Unread(Error),
}

/// Runs `study` on each race of a folder and the folders inside it, on all cores, and hands the results
/// to `take` in the order of the files' names. Each race counts once, however often it was saved.
/// Only the files in hand are in memory, with eight bytes for each race seen.
pub fn visit_folder<T: Send>(
    folder: &Path,
    study: impl Fn(FolderRace) -> T + Sync,
    mut take: impl FnMut(Visit<T>) -> ControlFlow<()>,
) -> Result<()> {
    let mut files = capture_files(folder, LEVELS)?.into_iter();
    let mut seen = BTreeSet::new();
    while files.len() > 0 {
        let some: Vec<_> = files.by_ref().take(FILES_AT_ONCE).collect();
        let mut visits = Vec::new();
        for read in some.into_par_iter().map(|file| races_of(file?)).collect::<Vec<_>>() {
            match read {
                Err(error) => visits.push(Visit::Unread(error)),
                Ok(races) => {
                    visits.extend(races.into_iter().map(|race| match seen.insert(identity(&race.capture)) {
                        true => Visit::Race(race),
                        false => Visit::Repeat,
                    }))
                }
            }
        }
        let studied = visits.into_par_iter().map(|visit| match visit {
            Visit::Race(race) => Visit::Race(study(race)),
            Visit::Repeat => Visit::Repeat,
            Visit::Unread(error) => Visit::Unread(error),
        });
        if studied.collect::<Vec<_>>().into_iter().try_for_each(&mut take).is_break() {
            break;
        }
    }
    Ok(())
}

/// No two races share every runner's time and start delay.
fn identity(capture: &Capture) -> [u8; 8] {
    *Digest::of(&capture.recording.results).0.first_chunk().expect("a digest is longer")
}

fn races_of(file: PathBuf) -> Result<Vec<FolderRace>> {
    match crate::open(&file)? {
        Opened::Captures(captures) => {
            let numbered = captures.into_iter().zip(1..);
            Ok(numbered.map(|(capture, race)| FolderRace { file: file.clone(), race, capture }).collect())
        }
        other => {
            Err(Error::Invalid(format!("this is {}, not a capture", other.description())).in_file(&file))
        }
    }
}

/// The files that may be captures, and an error for each inner folder that cannot be searched.
fn capture_files(folder: &Path, levels: usize) -> Result<Vec<Result<PathBuf>>> {
    if levels == 0 {
        return Err(
            Error::invalid("this folder lies too deep to be searched: open it itself").in_file(folder)
        );
    }
    let items = folder.read_dir().map_err(Error::io("read", folder))?.flatten();
    let mut items: Vec<_> =
        items.map(|item| (item.file_type().is_ok_and(|kind| kind.is_dir()), item.path())).collect();
    items.sort();
    let mut files = Vec::new();
    for (is_folder, path) in items {
        let extension = path.extension().unwrap_or_default();
        if is_folder {
            files.extend(capture_files(&path, levels - 1).unwrap_or_else(|error| vec![Err(error)]));
        } else if EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) && path.is_file() {
            files.push(Ok(path));
        }
    }
    Ok(files)
}
