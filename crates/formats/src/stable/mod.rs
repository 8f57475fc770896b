//! The user's saved runners, and rivals to race them against.

mod rivals;

use std::path::PathBuf;

use furlong_engine::{Digest, Rules};
use serde::{Deserialize, Serialize};

pub use self::rivals::{add_rivals, usable_skills};
use crate::{Entry, Error, Home, Result, forgiving, read_text, write_atomic};

pub const STABLE_VERSION: u32 = 2;
const FOLDER: &str = "stable";

/// Each runner has a file of her own, named by its content. So saving her twice keeps one copy,
/// damage costs one runner at most, and two copies of the app never undo each other's work.
#[derive(Debug)]
pub struct Stable {
    folder: PathBuf,
    runners: Vec<(Entry, PathBuf)>,
    /// Why some files could not be read. They are left as they are.
    pub unread: Vec<Error>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    runner: Entry,
}

impl Stable {
    /// Reads the saved runners. A file that cannot be read is listed with its error, and left as it is.
    pub fn load(home: &Home) -> Result<Self> {
        let mut stable = Self { folder: home.join(FOLDER), runners: Vec::new(), unread: Vec::new() };
        for path in home.ron_files(FOLDER)? {
            let read = || {
                let stored: Stored = forgiving::from_text(&read_text(&path)?)?;
                forgiving::check_version(stored.version, STABLE_VERSION).map(|()| stored.runner)
            };
            match read() {
                Ok(runner) => stable.runners.push((runner, path)),
                Err(error) => stable.unread.push(error.in_file(&path)),
            }
        }
        stable.sort();
        Ok(stable)
    }

    /// By name.
    pub fn runners(&self) -> impl ExactSizeIterator<Item = &Entry> {
        self.runners.iter().map(|(runner, _)| runner)
    }

    pub fn holds(&self, runner: &Entry) -> bool {
        let runner = at_home(runner);
        self.runners().any(|kept| *kept == runner)
    }

    /// Saves her at once, without her gate, team and popularity. Returns false if she was there already.
    pub fn add(&mut self, runner: &Entry) -> Result<bool> {
        if self.holds(runner) {
            return Ok(false);
        }
        let stored = Stored { version: STABLE_VERSION, runner: at_home(runner) };
        let text = forgiving::to_ron(&stored, 2);
        // A file that the user has edited still has its old name, which must not be taken.
        let name = |copy: u32| format!("{:.16}.ron", Digest::of(&(&text, copy)));
        let mut names = (0..).map(|copy| self.folder.join(name(copy)));
        let path = names.find(|path| !path.exists()).expect("some name is free");
        write_atomic(&path, text)?;
        self.runners.push((stored.runner, path));
        self.sort();
        Ok(true)
    }

    /// Deletes the runner at this position of [`Stable::runners`], and hands her back.
    pub fn remove(&mut self, index: usize) -> Result<Entry> {
        let path = &self.runners[index].1;
        if path.exists() {
            std::fs::remove_file(path).map_err(Error::io("delete", path))?;
        }
        Ok(self.runners.remove(index).0)
    }

    fn sort(&mut self) {
        self.runners.sort_by_cached_key(|(runner, _)| runner.name.to_lowercase());
    }
}

/// The runner without what belongs to one race.
fn at_home(runner: &Entry) -> Entry {
    Entry { gate: None, team: None, popularity: None, ..runner.clone() }
}

impl Entry {
    /// The rules whose keys she has.
    pub fn rules(&self) -> Rules {
        if self.tactic.is_some() { Rules::Classic } else { Rules::Uma }
    }
}
