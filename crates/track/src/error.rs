use furlong_engine::RaceError;

/// Why a course cannot be found, read or built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TrackError {
    #[error("no course is called \"{query}\": did you mean {nearest}? `furlong courses` lists them all")]
    Unknown { query: String, nearest: String },
    #[error("\"{query}\" could be {}: name one of them", matches.join(" or "))]
    Ambiguous { query: String, matches: Vec<String> },
    #[error("line {line}, column {column}: {problem}")]
    Syntax { line: usize, column: usize, problem: String },
    /// `place` names the venue, way or race, and `problem` says what to change.
    #[error("{place}: {problem}")]
    Broken { place: String, problem: String },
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
