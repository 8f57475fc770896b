//! Where a card came from: its errors point into that text, and its course path starts from that folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use furlong_engine::Era;
use furlong_engine::skill::Skill;
use furlong_track::{Catalogue, Track, VENUE_FORMAT_VERSION, Venue};

use super::{Card, Setup};
use crate::outputs::resolved;
use crate::share::Sent;
use crate::{Courses, Error, Home, Place, Result, SkillBook, forgiving, read_text};

/// The file and text that a card was read from, if any. It plays no part in comparing cards.
#[derive(Clone, Debug, Default)]
pub struct CardSource {
    /// Paths in the card count from its folder.
    pub file: Option<PathBuf>,
    text: Option<Arc<str>>,
    /// What its file held that the race does not use, or uses differently. See [`Setup::cautions`].
    pub notes: Vec<String>,
    /// A link's hint levels, by skill.
    pub hints: BTreeMap<u32, u8>,
    /// Whether it is Umalator's two builds, which are to be compared and not raced against each other.
    pub is_pair: bool,
    /// What a share code says of its sender's race.
    pub(crate) sent: Option<Arc<Sent>>,
    /// A track that travelled with it, and the card's course and era at the time.
    track: Option<(String, Era, Arc<Track>)>,
    pub(super) skills: Arc<[Skill]>,
}

impl PartialEq for CardSource {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl CardSource {
    pub(super) fn of_text(text: &str) -> Self {
        Self { text: Some(text.into()), ..Self::default() }
    }

    /// Keeps only what leads to the course, for other runners to race on it.
    pub fn for_another_field(self, notes: Vec<String>) -> Self {
        Self { file: self.file, track: self.track, notes, ..Self::default() }
    }

    /// Whether two cards that read alike would also find the same course and skills.
    pub fn leads_to_same(&self, other: &Self) -> bool {
        let track = |source: &Self| source.track.as_ref().map(|(.., track)| Arc::as_ptr(track));
        let skills = |source: &Self| (!source.skills.is_empty()).then(|| source.skills.as_ptr());
        (&self.file, track(self), skills(self)) == (&other.file, track(other), skills(other))
    }

    pub(super) fn whole(&self) -> Place {
        Place { file: self.file.clone(), ..Place::default() }
    }

    /// Where `value` is written after `key`, or anywhere if the key is empty, passing over `skip` such places.
    pub(super) fn find(&self, key: &str, value: &str, skip: usize) -> Place {
        let text = self.text.as_deref().unwrap_or_default();
        let (lower, value) = (text.to_ascii_lowercase(), value.to_ascii_lowercase());
        let is_it = |&start: &usize| {
            let (before, after) = (&lower[..start], &lower[start + value.len()..]);
            let stands_alone =
                !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric);
            let line_so_far = before.rsplit('\n').next().filter(|line| line.len() < 200).unwrap_or_default();
            stands_alone
                && before.trim_end_matches(['"', ':', ' ', '\t']).ends_with(key)
                && !line_so_far.trim_start().starts_with("//")
        };
        let starts =
            lower.match_indices(&value).map(|(start, _)| start).take(if value.is_empty() { 0 } else { 1000 });
        match starts.filter(is_it).nth(skip) {
            Some(start) => Place { file: self.file.clone(), ..Place::of_offset(text, start) },
            None => self.whole(),
        }
    }
}

impl Card {
    /// The card with a track and skill definitions that travel with it, as from a replay or a share code.
    /// The track serves until `course` is changed, and the skills win over those of any book.
    pub fn carrying(mut self, track: Arc<Track>, skills: &[Skill]) -> Self {
        self.source.track = Some((self.course.clone(), self.era, track));
        self.source.skills = self.source.skills.iter().chain(skills).cloned().collect();
        self
    }

    pub(super) fn carried_track(&self) -> Option<&Arc<Track>> {
        let (course, era, track) = self.source.track.as_ref()?;
        // A built-in course takes the marks of the card's new server.
        (*course == self.course && (*era == self.era || !is_built_in(track, *era))).then_some(track)
    }

    /// The course that the card names, with its server's marks.
    pub fn track(&self, home: Option<&Home>) -> Result<Arc<Track>> {
        if let Some(track) = self.carried_track() {
            return Ok(track.clone());
        }
        let folder = self.source.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        find_track_in(self.era, &self.course, folder, home).map(Arc::new).map_err(|error| match error {
            Error::At { .. } => error,
            _ => error.at(self.source.find("course", &self.course, 0)),
        })
    }

    /// The book as this card sees it: with the definitions that it carries.
    pub fn book(&self, book: &SkillBook) -> SkillBook {
        book.with_locked(&self.source.skills)
    }

    /// The course as a copy of the card at `new_file` must name it.
    pub(super) fn course_seen_from(&self, new_file: &Path) -> String {
        let folder_of = |file: &Path| resolved(file).parent().map(Path::to_owned).unwrap_or_default();
        let own = folder_of(self.source.file.as_deref().unwrap_or(Path::new("card")));
        let new = folder_of(new_file);
        if !is_path(&self.course) || own == new && Path::new(&self.course).is_relative() {
            return self.course.clone();
        }
        let course = resolved(&own.join(self.course.trim().replace('\\', "/")));
        let mut ancestors = new.ancestors().enumerate();
        match ancestors.find_map(|(up, common)| Some((up, course.strip_prefix(common).ok()?))) {
            Some((up, down)) => {
                let down = down.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/");
                if up == 0 { format!("./{down}") } else { "../".repeat(up) + &down }
            }
            // It is on another drive.
            None => course.display().to_string(),
        }
    }
}

impl Setup {
    /// As it goes to other people: a course is named by its id, and never by a path on this machine.
    pub(crate) fn for_sharing(&self) -> Self {
        let mut shared = self.clone();
        if is_path(&self.card.course) {
            shared.card.course.clone_from(&self.track.course.id);
        }
        shared
    }

    /// Whether its card, with its own course and skills, locks to its locked race.
    pub(crate) fn is_consistent(&self) -> bool {
        let first = self.card.runners.first().cloned().unwrap_or_default();
        self.with_entry(0, first, &SkillBook::builtin()).is_ok_and(|again| again.locked == self.locked)
    }
}

pub(super) fn is_path(course: &str) -> bool {
    course.contains(['/', '\\']) || course.to_ascii_lowercase().contains(".ron")
}

/// Whether every reader has this very course, on this era's server.
pub(crate) fn is_built_in(track: &Track, era: Era) -> bool {
    let ours = Catalogue::builtin_in(era).get(&track.course.id).and_then(|entry| entry.track().ok());
    ours.is_some_and(|ours| {
        // A replay of the first release has no scenery, which is no reason to carry its venue.
        let has_own_scenery =
            track.venue().scenery.is_some() && track.venue().scenery != ours.venue().scenery;
        ours.course == track.course && ours.venue().ways == track.venue().ways && !has_own_scenery
    })
}

/// A course by id or name, the user's own among them, or by the path of its file from `folder`.
/// `FILE#RACE` picks one of a file's races, where the first is not the one.
pub fn find_track_in(era: Era, course: &str, folder: &Path, home: Option<&Home>) -> Result<Track> {
    if !is_path(course) {
        return Courses::load(home, era).track(course);
    }
    // Windows takes either slash, so a card written there works everywhere.
    let course = course.trim().replace('\\', "/");
    let picked = course.rsplit_once('#').filter(|(file, _)| file.to_ascii_lowercase().ends_with(".ron"));
    let path = folder.join(picked.map_or(course.as_str(), |(file, _)| file));
    read_venue(&path)?
        .pick(picked.map(|(_, race)| race))
        .map_err(|error| Error::invalid(error).in_file(&path))
}

/// A course file.
pub fn read_venue(path: &Path) -> Result<Venue> {
    parse_venue(&read_text(path)?).map_err(|error| error.in_file(path))
}

pub(crate) fn parse_venue(text: &str) -> Result<Venue> {
    let venue: Venue = forgiving::from_text(text)?;
    forgiving::check_version(venue.version, VENUE_FORMAT_VERSION)?;
    venue.check_figures().map_err(Error::invalid)?;
    Ok(venue)
}
