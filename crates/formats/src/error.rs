use std::fmt;
use std::path::{Path, PathBuf};

use furlong_engine::RaceError;

use crate::MissingSkills;

/// With this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be read, written or raced. The message is complete, and meant for the user.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The system refused to read or write.
    #[error("cannot {action} {}: {cause}", path.display())]
    Io {
        /// A verb, such as "read".
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// What is wrong with the input, and the remedy.
    #[error("{0}")]
    Invalid(String),
    /// Another error, and where it was found.
    #[error("{place}: {cause}")]
    At {
        /// The file, the line, or both.
        place: Place,
        /// What is wrong there.
        cause: Box<Error>,
    },
    /// The card names skills that cannot be had.
    #[error("{0}")]
    MissingSkills(MissingSkills),
    /// A capture does not say on which course it was run, or names one that we lack.
    #[error("{0}")]
    CourseNeeded(String),
    /// An output would take the place of a file that must be kept. `held` says what that file is.
    #[error("{} is {held}, so it is left as it is: choose another name", path.display())]
    WouldReplace {
        /// The output's name.
        path: PathBuf,
        /// Words for the user.
        held: String,
    },
    /// The engine refuses the race.
    #[error(transparent)]
    Race(#[from] RaceError),
}

/// A file, a line, or both. Lines and columns count from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// `None` for pasted text.
    pub file: Option<PathBuf>,
    /// Where it is known.
    pub line: Option<usize>,
    /// Where it is known.
    pub column: Option<usize>,
}

impl Error {
    /// `problem` says what is wrong, and the remedy.
    pub fn invalid(problem: impl fmt::Display) -> Self {
        Self::Invalid(problem.to_string())
    }

    pub(crate) fn io<'a>(action: &'static str, path: &'a Path) -> impl Fn(std::io::Error) -> Self + 'a {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }

    /// Names the file, unless the error already names one.
    pub fn in_file(self, path: &Path) -> Self {
        match self {
            Self::Io { .. } | Self::WouldReplace { .. } => self,
            Self::At { mut place, cause } => {
                place.file.get_or_insert_with(|| path.to_owned());
                Self::At { place, cause }
            }
            cause => cause.at(Place { file: Some(path.to_owned()), ..Place::default() }),
        }
    }

    pub(crate) fn at(self, place: Place) -> Self {
        if place == Place::default() { self } else { Self::At { place, cause: Box::new(self) } }
    }

    /// The error without its place, for callers that offer a way out of some kinds.
    pub fn cause(&self) -> &Self {
        match self {
            Self::At { cause, .. } => cause.cause(),
            _ => self,
        }
    }
}

impl Place {
    /// The line and column of a byte of a text.
    pub(crate) fn of_offset(text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let column = before.chars().rev().take_while(|&letter| letter != '\n').count() + 1;
        Self { file: None, line: Some(before.matches('\n').count() + 1), column: Some(column) }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.file.as_ref().map(|file| file.display().to_string()),
            self.line.map(|line| format!("line {line}")),
            self.column.map(|column| format!("column {column}")),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
