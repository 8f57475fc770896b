//! The user's saved runners, and rivals to race them against.

mod builds;
mod entrants;
mod pool;
mod rivals;
mod skills;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use furlong_engine::{Digest, Rules};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::entrants::Registry;
pub use self::pool::{RIVALS_VERSION, RivalTeam, Rivals};
pub use self::rivals::{Class, add_rivals};
pub use self::skills::usable_skills;
use crate::{Entry, Error, Home, Result, Roster, forgiving, write_atomic, write_hand_written};

/// The version of a stable runner that is written.
pub const STABLE_VERSION: u32 = 2;
const FOLDER: &str = "stable";

/// Each runner has a file of her own, named by its content. So saving her twice keeps one copy,
/// damage costs one runner at most, and two copies of the app never undo each other's work.
#[derive(Debug)]
pub struct Stable {
    folder: PathBuf,
    runners: Vec<(Stored, PathBuf)>,
    /// Why some files could not be read. They are left as they are.
    pub unread: Vec<Error>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Stored {
    version: u32,
    runner: Entry,
    /// The user's own words on her. They stay in the stable, and go into no card or code.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    note: String,
}

impl Stored {
    fn parse(text: &str) -> Result<Self> {
        let stored: Self = forgiving::from_text(text)?;
        forgiving::check_version(stored.version, STABLE_VERSION).map(|()| stored)
    }
}

/// The runner of one of the stable's files.
pub(crate) fn read_stored(text: &str) -> Result<Entry> {
    Ok(Stored::parse(text)?.runner)
}

/// The runners of another stable's folder.
pub fn read_folder(folder: &Path) -> Result<Roster> {
    let mut unread = Vec::new();
    let runners = Home::at(folder).read_each("", read_stored, &mut unread);
    if runners.is_empty() {
        let problem = "this folder holds no runners of a stable: name a file in it, or list captures with `furlong show`";
        return Err(Error::invalid(problem).in_file(folder));
    }
    Ok(runners.into_iter().map(|(runner, _)| Ok(runner)).chain(unread.into_iter().map(Err)).collect())
}

impl Stable {
    /// Reads the saved runners. A file that cannot be read is listed with its error, and left as it is.
    pub fn load(home: &Home) -> Result<Self> {
        let mut unread = Vec::new();
        let runners = home.read_each(FOLDER, Stored::parse, &mut unread);
        let mut stable = Self { folder: home.join(FOLDER), runners, unread };
        stable.sort();
        Ok(stable)
    }

    /// By name.
    pub fn runners(&self) -> impl ExactSizeIterator<Item = &Entry> {
        self.runners.iter().map(|(stored, _)| &stored.runner)
    }

    /// The runner at this position of [`Stable::runners`].
    pub fn runner(&self, index: usize) -> &Entry {
        &self.runners[index].0.runner
    }

    /// The user's note on her.
    pub fn note(&self, index: usize) -> &str {
        &self.runners[index].0.note
    }

    /// The name of her file, which stays hers through edits and from one run to the next.
    pub fn id(&self, index: usize) -> &str {
        self.runners[index].1.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    /// When a runner was last added, changed or deleted, by any copy of the app.
    pub fn changed_at(home: &Home) -> Option<SystemTime> {
        home.join(FOLDER).metadata().and_then(|folder| folder.modified()).ok()
    }

    /// Saves a changed runner and her note in her own file. She keeps her position until the next load.
    pub fn replace(&mut self, index: usize, runner: &Entry, note: &str) -> Result<()> {
        let stored =
            Stored { version: STABLE_VERSION, runner: at_home(runner), note: note.trim().to_owned() };
        write_hand_written(&self.runners[index].1, &forgiving::to_ron(&stored, 2))?;
        self.runners[index].0 = stored;
        Ok(())
    }

    /// Whether it has this very runner.
    pub fn holds(&self, runner: &Entry) -> bool {
        let runner = at_home(runner);
        self.runners().any(|kept| *kept == runner)
    }

    /// Saves her at once, without her gate, team and popularity. Returns false if she was there already.
    pub fn add(&mut self, runner: &Entry) -> Result<bool> {
        Ok(!self.holds(runner) && self.add_all(std::slice::from_ref(runner))? == 1)
    }

    /// As [`Stable::add`] for each of many, in time that grows with their number. Returns how many were new.
    pub fn add_all(&mut self, runners: &[Entry]) -> Result<usize> {
        let mut held: BTreeSet<Digest> = self.runners().map(content).collect();
        let new: Vec<Entry> =
            runners.iter().map(at_home).filter(|runner| held.insert(content(runner))).collect();
        let count = new.len();
        let folder = &self.folder;
        let write = |runner: Entry| {
            let stored = Stored { version: STABLE_VERSION, runner, note: String::new() };
            let text = forgiving::to_ron(&stored, 2);
            // A file that the user has edited still has its old name, which must not be taken.
            let name = |copy: u32| folder.join(format!("{:.16}.ron", Digest::of(&(&text, copy))));
            let path = (0..).map(name).find(|path| !path.exists()).expect("some name is free");
            write_atomic(&path, text).map(|()| (stored, path))
        };
        let mut failure = None;
        for written in new.into_par_iter().map(write).collect::<Vec<_>>() {
            self.runners.extend(written.map_err(|error| failure = Some(error)));
        }
        self.sort();
        failure.map_or(Ok(count), Err)
    }

    /// Saves runners who were deleted, each with her note.
    pub fn put_back(&mut self, runners: &[(Entry, String)]) -> Result<()> {
        self.add_all(&runners.iter().map(|(runner, _)| runner.clone()).collect::<Vec<_>>())?;
        runners.iter().filter(|(_, note)| !note.is_empty()).try_for_each(|(runner, note)| {
            let index = self.runners().position(|kept| kept == runner);
            index.map_or(Ok(()), |index| self.replace(index, runner, note))
        })
    }

    /// Whether its folder now has more or fewer files than were read.
    pub fn has_missed_files(&self, home: &Home) -> bool {
        home.ron_files(FOLDER).is_ok_and(|files| files.len() != self.runners.len() + self.unread.len())
    }

    /// Deletes the runner at this position of [`Stable::runners`], and hands her back.
    pub fn remove(&mut self, index: usize) -> Result<Entry> {
        let path = &self.runners[index].1;
        if path.exists() {
            std::fs::remove_file(path).map_err(Error::io("delete", path))?;
        }
        Ok(self.runners.remove(index).0.runner)
    }

    fn sort(&mut self) {
        self.runners.sort_by_cached_key(|(stored, _)| stored.runner.name.to_lowercase());
    }
}

fn content(runner: &Entry) -> Digest {
    Digest::of_bytes(&serde_json::to_vec(runner).expect("plain data always encodes"))
}

/// The runner without what belongs to one race.
pub(crate) fn at_home(runner: &Entry) -> Entry {
    Entry { gate: None, team: None, team_rank: None, popularity: None, ..runner.clone() }
}

impl Entry {
    /// The rules whose keys she has.
    pub fn rules(&self) -> Rules {
        if self.tactic.is_some() { Rules::Classic } else { Rules::Uma }
    }
}
