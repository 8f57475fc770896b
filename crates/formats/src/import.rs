//! Taking runners, skills and courses into the user's folder.

use std::path::Path;

use furlong_engine::{Digest, Era};
use furlong_track::Venue;
use furlong_track::import::{fit_courses, fit_surveys};
use serde::Serialize;

use crate::forgiving::{self, Keys};
use crate::stable::Stable;
use crate::{Courses, Error, Home, Result, Roster, SkillBook, SkillSource, limits, read_text, write_atomic};

/// What an import came to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Imported {
    /// One sentence for the user.
    pub summary: String,
    /// How many were new.
    pub added: usize,
    /// How many were there already.
    pub unchanged: usize,
    /// How many were left out. Each has a note.
    pub refused: usize,
    /// Sentences for the user.
    pub notes: Vec<String>,
}

impl Imported {
    fn summed_up(self, noun: &str, place: &str) -> Self {
        let plural = if self.added == 1 { "" } else { "s" };
        let mut summary = format!("Added {} {noun}{plural} to {place}", self.added);
        for (count, fate) in [(self.unchanged, "already there"), (self.refused, "left out")] {
            if count > 0 {
                summary += &format!("; {count} {fate}");
            }
        }
        Self { summary: summary + ".", ..self }
    }
}

/// Saves runners in the stable. They keep skills that the book lacks, and a note names those.
pub fn runners(roster: Roster, home: &Home, book: &SkillBook) -> Result<Imported> {
    let Roster { mut runners, rows, left_out, notes } = roster;
    book.name_runners(&mut runners);
    let mut stable = Stable::load(home)?;
    let mut imported =
        Imported { refused: left_out.len(), notes: [left_out, notes].concat(), ..Imported::default() };
    let mut missing = book.nothing_missing();
    let mut seen = std::collections::BTreeSet::new();
    let mut sound = Vec::new();
    for (mut runner, number) in runners.into_iter().zip(rows) {
        if runner.name.is_empty() {
            runner.name = runner.character.map_or(format!("Runner {number}"), |id| format!("Character {id}"));
        }
        if let Err(problem) = runner.check() {
            imported.refused += 1;
            imported.notes.push(format!("Runner {number} was left out. {problem}"));
            continue;
        }
        for skill in runner.skills.iter().filter(|&skill| seen.insert(skill.clone())) {
            if let Err(ambiguous) = book.look_up(skill, Default::default(), &mut missing) {
                imported.notes.push(ambiguous.to_string());
            }
        }
        sound.push(runner);
    }
    imported.added = stable.add_all(&sound)?;
    imported.unchanged = sound.len() - imported.added;
    if !missing.skills.is_empty() {
        imported.notes.push(format!("They keep some skills that cannot run yet: {missing}"));
    }
    Ok(imported.summed_up("runner", "the stable"))
}

/// Copies a file of the user's own skills into their `skills` folder.
pub fn skills(text: &str, home: &Home) -> Result<Imported> {
    let own = SkillBook::builtin().with_written(text)?;
    let ids: Vec<u32> =
        own.listings().filter(|skill| skill.source == SkillSource::User).map(|skill| skill.id).collect();
    let first = ids.first().ok_or_else(|| Error::invalid("its list of skills is empty"))?;
    let folder = home.join("skills");
    let mut imported = Imported::default();
    let path = folder.join(format!("{first}.ron"));
    if read_text(&path).is_ok_and(|kept| kept == text) {
        imported.unchanged = ids.len();
    } else {
        let clash = |error| {
            Error::Invalid(format!("{error}, or edit the file that you have in {}", folder.display()))
        };
        SkillBook::builtin().with_user_skills(home).with_written(text).map_err(clash)?;
        write_new(&path, text)?;
        imported.added = ids.len();
    }
    Ok(imported.summed_up("skill", &folder.display().to_string()))
}

/// Adds a venue's races to those that a card can name.
pub fn venue(venue: &Venue, home: &Home) -> Result<Imported> {
    let tracks: Vec<_> =
        venue.races.iter().map(|race| venue.track(race)).collect::<Result<_, _>>().map_err(Error::invalid)?;
    let first = tracks.first().ok_or_else(|| Error::invalid("this venue has no race"))?;
    let name: String = first
        .course
        .id
        .chars()
        .map(|letter| if letter.is_alphanumeric() { letter } else { '-' })
        .take(60)
        .collect();
    let path = home.join("courses").join(format!("venue-{name}.ron"));
    let text = venue.to_ron();
    let mut imported = Imported::default();
    if read_text(&path).is_ok_and(|kept| kept == text) {
        imported.unchanged = tracks.len();
    } else {
        let known = Courses::load(Some(home), Era::Global);
        if let Some((id, file)) = tracks.iter().find_map(|track| known.files.get_key_value(&track.course.id))
        {
            return Err(Error::Invalid(format!(
                "you already have a course {id}, in {}: edit or remove it",
                file.display()
            )));
        }
        write_new(&path, &text)?;
        imported.added = tracks.len();
    }
    Ok(imported.summed_up("course", &home.join("courses").display().to_string()))
}

/// Adds the courses of a `course_data.json`, or gives known courses their real keyframes.
/// It replaces only what an earlier import wrote and nobody has edited since.
pub fn course_table(json: &str, home: &Home) -> Result<Imported> {
    let Courses { catalogue, files, .. } = Courses::load(Some(home), Era::Global);
    let fitted = if json.contains("\"valueX\"") {
        fit_surveys(
            &forgiving::from_long_json(json, Keys::IgnoreUnknown, limits::KEYFRAME_FIGURES)?,
            &catalogue,
        )
    } else {
        fit_courses(&forgiving::from_json(json, Keys::IgnoreUnknown)?, &catalogue)
    };
    let folder = home.join("courses");
    let mut imported =
        Imported { unchanged: fitted.unchanged, refused: fitted.refused, ..Imported::default() };
    let mut notes = fitted.notes;
    for (id, venue) in &fitted.venues {
        let path = folder.join(format!("{id}.ron"));
        match files.get(id).into_iter().chain([&path]).find(|file| file.exists() && !is_as_imported(file)) {
            Some(own) => {
                notes.retain(|note| !note.starts_with(&format!("{id}: ")));
                notes
                    .push(format!("{id}: your own {} is kept. Remove it to take the table's", own.display()));
                imported.unchanged += 1;
            }
            None => {
                write_atomic(&path, as_imported(&venue.to_ron()))?;
                imported.added += 1;
            }
        }
    }
    Ok(Imported { notes, ..imported }.summed_up("course", &folder.display().to_string()))
}

/// The text under a line that shows whether it has been edited since.
fn as_imported(text: &str) -> String {
    let digest = Digest::of_bytes(text.as_bytes());
    format!("// Imported ({digest:.12}). Once you edit this file, no import replaces it.\n{text}")
}

pub(crate) fn is_as_imported(path: &Path) -> bool {
    let text = read_text(path).unwrap_or_default();
    text.split_once('\n').is_some_and(|(_, rest)| as_imported(rest) == text)
}

/// What the user wrote and kept under this name is never replaced.
fn write_new(path: &Path, text: &str) -> Result<()> {
    if path.exists() {
        return Err(Error::Invalid(format!(
            "you already have {}, which differs: edit or remove it",
            path.display()
        )));
    }
    write_atomic(path, text)
}
