//! A sealed race carries its own skills and course. A host could have altered them and kept their names.

use furlong_engine::skill::Skill;
use furlong_engine::{Course, Era, RULES_VERSION};

use crate::cup::Cup;
use crate::{Card, Setup, SkillBook};

pub(super) fn of_setup(setup: &Setup, rules_version: u32, book: &SkillBook) -> Vec<String> {
    let course = of_course(&setup.locked.course, setup.card.era, book);
    let found = course.into_iter().chain(of_skills(setup.skills(), setup.card.era, book));
    let note = if rules_version == RULES_VERSION { "" } else { " (which may be down to the other release)" };
    found.map(|difference| difference + note).collect()
}

pub(super) fn of_cup(cup: &Cup, book: &SkillBook) -> Vec<String> {
    let era = cup.terms.era;
    let courses = cup.terms.fixtures.iter().filter_map(|fixture| of_course(&fixture.track.course, era, book));
    courses.chain(of_skills(&cup.skills, era, book)).collect()
}

fn of_course(course: &Course, era: Era, book: &SkillBook) -> Option<String> {
    let (id, name) = (course.id.escape_debug(), course.name.escape_debug());
    // An id from someone else's file must never be followed as a path.
    let is_id = !course.id.contains(['/', '\\', '.']);
    let own = is_id.then(|| Card { era, ..Card::new(&course.id, Vec::new()) }.track(book.home()).ok());
    match own.flatten() {
        Some(own) if own.course == *course => None,
        Some(_) => Some(format!("course {id} ({name}) differs from your own of that id")),
        None => Some(format!("course {id} ({name}) is not among yours, so it was not compared")),
    }
}

fn of_skills(skills: &[Skill], era: Era, book: &SkillBook) -> Vec<String> {
    let (mut found, mut unknown) = (Vec::new(), Vec::new());
    for skill in skills {
        let named = format!("{} ({})", skill.id, skill.name.escape_debug()).replace("\\'", "'");
        // A name decides nothing, and differs with the language of the game data.
        let is_same = |own: &Skill| Skill { name: skill.name.clone(), ..own.clone() } == *skill;
        match book.get(skill.id).map(|listing| listing.skill(era).is_ok_and(is_same)) {
            Some(true) => {}
            Some(false) => found.push(format!("skill {named} differs from your own of that id")),
            None => unknown.push(named),
        }
    }
    if !unknown.is_empty() {
        found.push(format!("these skills are not among yours, so were not compared: {}", unknown.join(", ")));
    }
    found
}
