use furlong_engine::RaceError;

/// Why a course cannot be found, read or built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TrackError {
    /// No course matches.
    #[error("no course is called \"{query}\": did you mean {nearest}? `furlong courses` lists them all")]
    Unknown {
        /// What was asked for.
        query: String,
        /// What may have been meant.
        nearest: String,
    },
    /// Several courses match.
    #[error("\"{query}\" could be {}: name one of them", matches.join(" or "))]
    Ambiguous {
        /// What was asked for.
        query: String,
        /// Those that do.
        matches: Vec<String>,
    },
    /// The text is no venue file.
    #[error("line {line}, column {column}: {problem}")]
    Syntax {
        /// From 1.
        line: usize,
        /// From 1.
        column: usize,
        /// What is wrong there.
        problem: String,
    },
    /// `place` names the venue, way or race, and `problem` says what to change.
    #[error("{place}: {problem}")]
    Broken {
        /// Words for the user.
        place: String,
        /// Words for the user.
        problem: String,
    },
}

impl TrackError {
    pub(crate) fn broken(place: impl Into<String>, problem: impl Into<String>) -> Self {
        Self::Broken { place: place.into(), problem: problem.into() }
    }

    pub(crate) fn refused(place: &str, error: RaceError) -> Self {
        match error {
            RaceError::Course(problem) => Self::broken(place, problem),
            other => Self::broken(place, other.to_string()),
        }
    }
}
