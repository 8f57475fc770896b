//! Finding a course by its id or its name.

use std::sync::{Arc, LazyLock};

use furlong_engine::{Era, Surface};
use include_dir::{Dir, include_dir};

use crate::{Track, TrackError, Venue, VenueRace, eras, japanese_names};

static VENUE_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../courses");

static BUILTIN: LazyLock<Catalogue> = LazyLock::new(|| {
    let mut catalogue = Catalogue::default();
    for file in VENUE_FILES.files() {
        let venue = Venue::from_ron(file.contents_utf8().unwrap_or_default());
        catalogue.insert(
            venue.unwrap_or_else(|error| panic!("{}: {error}", file.path().display())),
            Source::BuiltIn,
        );
    }
    catalogue
});

static IN_JAPAN: LazyLock<Catalogue> = LazyLock::new(|| builtin_with(eras::japan(&BUILTIN)));
static IN_EARLY_GLOBAL: LazyLock<Catalogue> = LazyLock::new(|| builtin_with(eras::early_global(&BUILTIN)));

fn builtin_with(others: Vec<Venue>) -> Catalogue {
    let mut catalogue = BUILTIN.clone();
    others.into_iter().for_each(|venue| catalogue.insert(venue, Source::BuiltIn));
    catalogue
}

/// The built-in course with this id or name, with Global's marks.
pub fn builtin(id_or_name: &str) -> Result<Track, TrackError> {
    Catalogue::builtin().find(id_or_name)?.track()
}

/// A set of courses, in the order of their ids.
#[derive(Clone, Debug, Default)]
pub struct Catalogue {
    entries: Vec<Entry>,
}

/// A course that is listed but not yet built.
#[derive(Clone, Debug)]
pub struct Entry {
    /// What a card names it by.
    pub id: String,
    /// Such as "Tokyo turf 2400".
    pub name: String,
    /// From the gate to the post.
    pub distance_m: u32,
    /// That on which it finishes.
    pub surface: Surface,
    /// False for a course that the user imported or saved.
    pub builtin: bool,
    /// The venue that holds it.
    pub venue: Arc<Venue>,
    /// Its index in [`Venue::races`].
    pub race_index: usize,
}

impl Entry {
    /// As its venue states it.
    pub fn race(&self) -> &VenueRace {
        &self.venue.races[self.race_index]
    }

    /// Builds its shape and the course that the rules read.
    pub fn track(&self) -> Result<Track, TrackError> {
        self.venue.track(self.race())
    }

    fn label(&self) -> String {
        format!("\"{}\" ({})", self.name, self.id)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    BuiltIn,
    User,
}

impl Catalogue {
    /// The courses that are embedded in the library, with Global's marks.
    pub fn builtin() -> &'static Self {
        &BUILTIN
    }

    /// The same courses with the marks of this era.
    pub fn builtin_in(era: Era) -> &'static Self {
        match era {
            Era::Global => &BUILTIN,
            Era::Japan => &IN_JAPAN,
            Era::EarlyGlobal => &IN_EARLY_GLOBAL,
        }
    }

    /// Adds a venue's races. Each takes the place of any course with its id.
    pub fn add(&mut self, venue: Venue) {
        self.insert(venue, Source::User);
    }

    fn insert(&mut self, venue: Venue, source: Source) {
        let venue = Arc::new(venue);
        for (race_index, race) in venue.races.iter().enumerate() {
            let entry = Entry {
                id: venue.race_id(race),
                name: venue.race_name(race),
                distance_m: race.distance.unsigned_abs(),
                surface: venue.race_surface(race),
                builtin: source == Source::BuiltIn,
                venue: venue.clone(),
                race_index,
            };
            match self.entries.binary_search_by(|other| other.id.cmp(&entry.id)) {
                Ok(index) => self.entries[index] = entry,
                Err(index) => self.entries.insert(index, entry),
            }
        }
    }

    /// Every course.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The course with exactly this id.
    pub fn get(&self, id: &str) -> Option<&Entry> {
        self.entries
            .binary_search_by(|entry| entry.id.as_str().cmp(id))
            .ok()
            .map(|index| &self.entries[index])
    }

    /// Takes an id, or enough words of a name to tell it from the rest, in any case and order, in English
    /// or Japanese. A name that the user's course shares with a built-in one means the built-in one.
    pub fn find(&self, id_or_name: &str) -> Result<&Entry, TrackError> {
        let query = id_or_name.trim();
        if let Some(entry) = self.entries.iter().find(|entry| entry.id.eq_ignore_ascii_case(query)) {
            return Ok(entry);
        }
        let words = |name: &str| {
            words(&if name.is_ascii() { name.to_owned() } else { japanese_names::in_english(name) })
        };
        let wanted = words(query);
        let holds_all = |entry: &&Entry| {
            let name = words(&entry.name);
            !wanted.is_empty() && wanted.iter().all(|word| name.contains(word))
        };
        let mut matches: Vec<&Entry> = self.entries.iter().filter(holds_all).collect();
        if matches.iter().any(|entry| words(&entry.name) == wanted) {
            matches.retain(|entry| words(&entry.name) == wanted);
        }
        let is_ours = |entry: &&Entry| Self::builtin().get(&entry.id).is_some();
        if let [ours] = matches.iter().copied().filter(is_ours).collect::<Vec<_>>()[..] {
            matches = vec![ours];
        }
        let query: String = query.chars().take(100).collect();
        match matches[..] {
            [entry] => Ok(entry),
            [] => {
                let typed = words(&query);
                let nearest = self.entries.iter().min_by_key(|entry| {
                    let known = [words(&entry.name), words(&entry.id)].concat();
                    let edits = |typed: &String| {
                        known.iter().map(|word| strsim::damerau_levenshtein(typed, word)).min()
                    };
                    typed.iter().filter_map(edits).sum::<usize>()
                });
                Err(TrackError::Unknown { query, nearest: nearest.map(Entry::label).unwrap_or_default() })
            }
            _ => {
                Err(TrackError::Ambiguous { query, matches: matches.into_iter().map(Entry::label).collect() })
            }
        }
    }
}

impl Venue {
    /// The race that `which` names by its id, its name or its distance; without it, the first race.
    pub fn pick(&self, which: Option<&str>) -> Result<Track, TrackError> {
        self.check_figures()?;
        let Some(which) = which else { return self.track(&self.races[0]) };
        let mut own = Catalogue::default();
        own.add(self.clone());
        own.find(which)?.track()
    }
}

/// The lower-case words of a name. `2400m` and `2,400 m` are both `2400`.
pub(crate) fn words(name: &str) -> Vec<String> {
    let name = name.to_lowercase().replace(',', "");
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    let metres = |word: &&str| word.parse::<u32>().is_ok();
    (words.filter(|word| !word.is_empty() && *word != "m"))
        .map(|word| word.strip_suffix('m').filter(metres).unwrap_or(word).to_owned())
        .collect()
}
