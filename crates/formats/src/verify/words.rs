//! A locked field in words, so that an entrant can read what is about to run.

use furlong_engine::skill::Skill;
use serde_json::Value;

use crate::seal::Lock;
use crate::{Entry, SkillRef};

/// Everything that a card states of a runner but her name and her look, with her skills by name.
pub fn runner_words(runner: &Entry, skills: &[Skill]) -> String {
    let bare = Entry { skills: Vec::new(), skill_levels: Default::default(), ..runner.clone() };
    let stated = bare.to_record().into_iter().filter(|(key, _)| !["name", "look"].contains(&key.as_str()));
    let mut parts: Vec<String> = stated.map(|(key, value)| keyed(&key, &value)).collect();
    let named = |held: &SkillRef| {
        let known = skills.iter().find(|skill| SkillRef::Id(skill.id) == *held);
        let name = known.map_or_else(|| held.to_string(), |skill| skill.name.clone());
        runner.skill_levels.get(held).map_or(name.clone(), |level| format!("{name} (level {level})"))
    };
    if !runner.skills.is_empty() {
        parts.push(format!("skills {}", runner.skills.iter().map(named).collect::<Vec<_>>().join(", ")));
    }
    parts.join("; ").replace(char::is_control, " ")
}

fn keyed(key: &str, value: &Value) -> String {
    match value {
        Value::Object(record) => {
            let inside = record.iter().map(|(key, value)| keyed(key, value)).collect::<Vec<_>>().join(", ");
            if key == "stats" { inside } else { format!("{key} {inside}") }
        }
        Value::String(word) => format!("{key} {word}"),
        Value::Bool(true) => key.to_owned(),
        other => format!("{key} {other}"),
    }
    .replace('_', " ")
}

impl Lock {
    /// Its course, its day, its rules and its purse.
    pub fn words(&self) -> String {
        let card = &self.setup.card;
        let course = &self.setup.locked.course;
        let bare = serde_json::json!(crate::Card { runners: Vec::new(), ..card.clone() });
        let stated = bare.as_object().into_iter().flatten();
        let stated = stated.filter(|(key, _)| !["version", "course", "runners"].contains(&key.as_str()));
        let stated = stated.map(|(key, value)| keyed(key, value)).collect::<Vec<_>>().join(", ");
        format!("{} ({}); {stated}", course.name, course.id).replace(char::is_control, " ")
    }
}
