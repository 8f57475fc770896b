use std::fmt;
use std::path::PathBuf;

use crate::SkillRef;
use crate::forgiving::words::excerpt;

/// The skills of a card that cannot be had, each once, in the order of the card.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MissingSkills {
    /// Each as the card wrote it, and why it cannot be used.
    pub skills: Vec<(SkillRef, Lack)>,
    /// The game data that was searched.
    pub game_data: Option<PathBuf>,
}

/// Why a skill cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lack {
    /// No skill has that id or name.
    Unknown {
        /// A name that may have been meant.
        nearest: Option<String>,
    },
    /// It is in the game data, but uses something that the rules do not model.
    CannotRun {
        /// The skill's name.
        name: String,
        /// What it uses.
        reason: String,
    },
}

impl MissingSkills {
    /// One line for all the unknown ids, then one for each other skill.
    pub fn lines(&self) -> Vec<String> {
        let mut ids = Vec::new();
        let mut lines = Vec::new();
        for (skill, lack) in &self.skills {
            let written = excerpt(&skill.to_string());
            match (skill, lack) {
                (_, Lack::CannotRun { name, reason }) => {
                    lines.push(format!("skill {written} ({name}) cannot run: {reason}"))
                }
                (SkillRef::Id(_), _) => ids.push(written),
                (_, Lack::Unknown { nearest: None }) => lines.push(format!("no skill is named `{written}`")),
                (_, Lack::Unknown { nearest: Some(nearest) }) => {
                    lines.push(format!("no skill is named `{written}`. Did you mean `{nearest}`?"));
                }
            }
        }
        if !ids.is_empty() {
            lines.insert(
                0,
                format!("unknown skill{}: {}", if ids.len() == 1 { "" } else { "s" }, ids.join(", ")),
            );
        }
        lines
    }

    /// How to get the unknown skills, if there are any.
    pub fn remedy(&self) -> Option<String> {
        self.skills.iter().any(|(_, lack)| matches!(lack, Lack::Unknown { .. })).then(|| match &self.game_data {
            None => "The game's skills come from your own game data: the master.mdb of a PC install, or \
                     GameTora's skills.json."
                .to_owned(),
            Some(path) => format!(
                "The game data in use is {}. Newer skills need a newer master.mdb, or GameTora's skills.json.",
                path.display()
            ),
        })
    }
}

impl fmt::Display for MissingSkills {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.lines().into_iter().chain(self.remedy()).collect::<Vec<_>>().join("\n"))
    }
}
