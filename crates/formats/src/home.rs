use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use furlong_engine::Era;
use furlong_track::{Catalogue, Track, TrackError};
use rayon::prelude::*;

use crate::{Error, Result, read_text};

/// The user's folder: settings, their own skills and courses, the stable. It is made when first written to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Home(PathBuf);

impl Home {
    /// `FURLONG_HOME`, or else the system's place for an application's data.
    pub fn locate() -> Result<Self> {
        let chosen = std::env::var_os("FURLONG_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let usual = || Some(directories::BaseDirs::new()?.data_dir().join("furlong"));
        (chosen.or_else(usual).map(Self))
            .ok_or_else(|| Error::invalid("this account has no home folder: set FURLONG_HOME to one"))
    }

    /// In this folder, which need not exist yet.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// The path of a file or folder inside it.
    pub fn join(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.join(name)
    }

    /// The RON files of one of its folders, by name. A folder that is not there has none.
    pub fn ron_files(&self, folder: &str) -> Result<Vec<PathBuf>> {
        let folder = self.join(folder);
        if folder.is_dir() { files_with_extension(&folder, "ron") } else { Ok(Vec::new()) }
    }

    /// The built-in courses with this era's marks, and over them those of the user's that can be read.
    pub fn catalogue(&self, era: Era) -> Catalogue {
        Courses::load(Some(self), era).catalogue
    }

    /// Reads each RON file of one of its folders. One that cannot be read is passed over, and added to `unread`.
    pub(crate) fn read_each<T: Send>(
        &self,
        folder: &str,
        parse: impl Fn(&str) -> Result<T> + Sync,
        unread: &mut Vec<Error>,
    ) -> Vec<(T, PathBuf)> {
        let read = |path: PathBuf| {
            // A pipe would be waited on for ever.
            let text =
                if path.is_file() { read_text(&path) } else { Err(Error::invalid("this is not a file")) };
            Ok((text.and_then(|text| parse(&text)).map_err(|error| error.in_file(&path))?, path))
        };
        let results: Vec<Result<_>> = match self.ron_files(folder) {
            // Starting threads would cost more than a few files do.
            Ok(paths) if paths.len() < 100 => paths.into_iter().map(read).collect(),
            Ok(paths) => paths.into_par_iter().map(read).collect(),
            Err(error) => vec![Err(error)],
        };
        results.into_iter().filter_map(|result| result.map_err(|error| unread.push(error)).ok()).collect()
    }
}

/// The courses that a card can name: the built-in ones, and over them the user's own.
#[derive(Debug)]
pub struct Courses {
    /// All of them.
    pub catalogue: Catalogue,
    /// The file of each of the user's courses, by the course's id.
    pub files: BTreeMap<String, PathBuf>,
    /// Why some of the user's files are passed over.
    pub unread: Vec<Error>,
}

impl Courses {
    /// With the marks of this era's server. No file of the user's can make it fail.
    pub fn load(home: Option<&Home>, era: Era) -> Self {
        let mut catalogue = Catalogue::builtin_in(era).clone();
        let mut files = BTreeMap::new();
        let mut unread = Vec::new();
        let own = home.map(|home| home.read_each("courses", crate::card::parse_venue, &mut unread));
        for (venue, path) in own.into_iter().flatten() {
            for id in venue.races.iter().map(|race| venue.race_id(race)) {
                if let Some(hidden) = files.insert(id.clone(), path.clone()) {
                    let problem =
                        format!("its course {id} is also in {}, which is the one used", path.display());
                    unread.push(Error::Invalid(problem).in_file(&hidden));
                }
            }
            catalogue.add(venue);
        }
        Self { catalogue, files, unread }
    }

    /// The file in which the user has her own version of the built-in course with this id.
    /// A course as an import of the game's table left it is the game's, not her own.
    pub fn edited(&self, id: &str) -> Option<&Path> {
        let file = self.files.get(id).filter(|_| Catalogue::builtin().get(id).is_some())?;
        (!crate::import::is_as_imported(file)).then_some(file)
    }

    /// The course with this id or name. An error names the user's file where that is the cause.
    pub fn track(&self, id_or_name: &str) -> Result<Track> {
        let entry = self.catalogue.find(id_or_name).map_err(|error| match (&error, self.unread.first()) {
            (TrackError::Unknown { .. }, Some(unread)) => {
                Error::Invalid(format!("{error}. It may be in a file that cannot be read: {unread}"))
            }
            _ => Error::invalid(error),
        })?;
        entry.track().map_err(|error| match self.files.get(&entry.id) {
            Some(file) => Error::invalid(error).in_file(file),
            None => Error::invalid(error),
        })
    }
}

/// The files directly in a folder that have this extension in any letter case, by name.
fn files_with_extension(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let listing = std::fs::read_dir(folder).and_then(|items| items.map(|item| Ok(item?.path())).collect());
    let mut paths: Vec<PathBuf> = listing.map_err(Error::io("read", folder))?;
    paths.retain(|path| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)));
    paths.sort();
    Ok(paths)
}
