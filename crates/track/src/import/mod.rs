//! Courses from files that players have: Umalator's `course_data.json`, and the game's keyframes.
//! The tables here take any serde format, and each course comes back as a venue of its own.

mod ground;
mod shape;
mod survey;
mod table;

pub(crate) use ground::fit_heights;
pub use survey::{Survey, SurveyTable, fit_surveys};
pub use table::{CourseTable, TableCorner, TableCourse, TableSlope, TableStraight, fit_courses};

use crate::Venue;

/// What an import came to.
#[derive(Clone, Debug, Default)]
pub struct Imported {
    /// By course id, which holds only letters, digits and hyphens and so is safe as a file name.
    pub venues: Vec<(String, Venue)>,
    /// How many courses the catalogue already had, exactly.
    pub unchanged: usize,
    /// What was replaced, corrected or left out, and why.
    pub notes: Vec<String>,
    /// How many courses were left out. Each has a note.
    pub refused: usize,
}

impl Imported {
    fn refuse(&mut self, id: &str, problem: impl std::fmt::Display) {
        self.refused += 1;
        self.notes.push(format!("{id} was left out: {problem}"));
    }
}
