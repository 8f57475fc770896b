use std::path::{Path, PathBuf};

use furlong_track::Catalogue;

use crate::{Error, Result};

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

    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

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

    /// The built-in courses, and over them the venues in its `courses` folder.
    pub fn catalogue(&self) -> Result<Catalogue> {
        let mut catalogue = Catalogue::builtin().clone();
        for path in self.ron_files("courses")? {
            catalogue.add(crate::read_venue(&path)?);
        }
        Ok(catalogue)
    }
}

/// The files directly in a folder that have this extension in any letter case, by name.
pub(crate) fn files_with_extension(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let listing = std::fs::read_dir(folder).and_then(|items| items.map(|item| Ok(item?.path())).collect());
    let mut paths: Vec<PathBuf> = listing.map_err(Error::io("read", folder))?;
    paths.retain(|path| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)));
    paths.sort();
    Ok(paths)
}
