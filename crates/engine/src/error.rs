/// Why a locked race cannot be run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum RaceError {
    #[error("a race takes 1 to 18 runners, and this one has {0}")]
    FieldSize(usize),
    #[error("{first} and {second} are both in gate {gate}: move one, or leave her gate out to have it drawn")]
    SharedGate { gate: u8, first: String, second: String },
    #[error("{runner}: {problem}")]
    Runner { runner: String, problem: String },
    #[error("skill {id}: {problem}")]
    Skill { id: u32, problem: String },
    #[error("course: {0}")]
    Course(String),
    #[error("the recording is not of this field, or its frames are out of order")]
    Recording,
}
