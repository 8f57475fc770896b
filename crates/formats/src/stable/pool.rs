//! Real opponents, gathered from captures, rosters and a club's shared file.

use std::collections::BTreeSet;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use furlong_engine::{Aptitude, Course, Digest};
use serde::{Deserialize, Serialize};

use crate::capture::{FolderRace, Visit, visit_folder};
use crate::forgiving::{self, Keys};
use crate::{Capture, Entry, Error, Opened, Result, SkillBook, read_text, write_atomic};

/// The version of a file of rivals.
pub const RIVALS_VERSION: u32 = 1;
/// The key that tells such a file from any other, and holds its version.
const RIVALS_KEY: &str = "furlong_rivals";

// A file keeps this many, the last added, which is well within what the readers take.
const MOST_TEAMS: usize = 800;
const MOST_SINGLES: usize = 1200;
const MOST_EXTRAS: usize = 120;

/// A pool narrowed to fewer runners than this would field the same few in every race.
const FEWEST_RUNNERS: usize = 6;

/// Opponents to draw from. It holds no player's name or account id.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rivals {
    /// Those who ran together.
    pub teams: Vec<RivalTeam>,
    /// Those with no team.
    pub singles: Vec<Entry>,
    /// The game's own runners, who make up the numbers.
    pub extras: Vec<Entry>,
}

/// Runners whom one player entered together.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RivalTeam {
    /// The distance of the race in which they were seen, in metres.
    pub distance: Option<u32>,
    /// One to three.
    pub runners: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    furlong_rivals: u32,
    rivals: Rivals,
}

/// A trained runner, whatever her mood and style on the day.
fn identity(runner: &Entry) -> Digest {
    let who = runner.character.ok_or(&runner.name);
    Digest::of(&(who, runner.stats))
}

fn as_rival(runner: &Entry) -> Entry {
    Entry { gate: None, team: None, popularity: None, player: false, ..runner.clone() }
}

impl Rivals {
    /// Reads a capture, a folder of them, a roster, a card or a file of rivals.
    /// It also returns a sentence for each thing that was left out.
    pub fn read(path: &Path, book: &SkillBook) -> Result<(Self, Vec<String>)> {
        let read = if path.is_dir() { Self::read_folder } else { Self::read_file };
        let (mut rivals, notes) = read(path, book)?;
        rivals.drop_repeats();
        if rivals.is_empty() {
            let why = notes.first().map(|note| format!(" ({note})")).unwrap_or_default();
            let problem = format!("this holds no other player's runners{why}: give captures, or a roster");
            return Err(Error::Invalid(problem).in_file(path));
        }
        Ok((rivals, notes))
    }

    fn read_folder(folder: &Path, book: &SkillBook) -> Result<(Self, Vec<String>)> {
        let mut rivals = Self::default();
        let mut notes = Vec::new();
        let of_race = |race: FolderRace| Self::of_captures(&[race.capture], book);
        visit_folder(folder, of_race, |visit| {
            match visit {
                Visit::Race(more) => rivals.append(more),
                Visit::Repeat => {}
                Visit::Unread(error) => notes.push(error.to_string()),
            }
            ControlFlow::Continue(())
        })?;
        Ok((rivals, notes))
    }

    fn read_file(path: &Path, book: &SkillBook) -> Result<(Self, Vec<String>)> {
        let mut rivals = Self::default();
        let mut notes = Vec::new();
        if Self::is_file_of(path) {
            return Ok((Self::load(path)?, notes));
        }
        match crate::open(path)? {
            Opened::Captures(captures) => rivals = Self::of_captures(&captures, book),
            Opened::Card(opened) => rivals.add_field(&opened.card.runners, None),
            Opened::Runners(mut roster) => {
                book.name_runners(&mut roster.runners);
                rivals.add_field(&roster.runners, None);
                notes = roster.left_out;
            }
            other => {
                let problem = format!("this is {}, and holds no rivals", other.description());
                return Err(Error::Invalid(problem).in_file(path));
            }
        }
        Ok((rivals, notes))
    }

    /// The other players' runners in these races.
    pub fn of_captures(captures: &[Arc<Capture>], book: &SkillBook) -> Self {
        let mut rivals = Self::default();
        captures.iter().for_each(|capture| rivals.add_capture(capture, book));
        rivals
    }

    /// A career race has none: its runners are the game's, and 400 weaker than they ran.
    fn add_capture(&mut self, capture: &Capture, book: &SkillBook) {
        let mut field = Vec::new();
        for (index, runner) in capture.runners.iter().enumerate().filter(|_| !capture.is_career()) {
            let Some(runner) = runner else { continue };
            let entry = Entry { name: capture.name(index, book), ..runner.entry.clone() };
            if runner.mob.is_some() { self.extras.push(as_rival(&entry)) } else { field.push(entry) }
        }
        self.add_field(&field, Some(capture.distance_m()));
    }

    /// Everyone but the player and her teammates.
    fn add_field(&mut self, field: &[Entry], distance: Option<u32>) {
        let teams: BTreeSet<Option<u8>> = field.iter().map(|entry| entry.team).collect();
        for team in teams {
            let members = field.iter().filter(|entry| entry.team == team);
            if team.unwrap_or(0) == 0 {
                self.singles.extend(members.filter(|entry| !entry.player).map(as_rival));
            } else if members.clone().all(|entry| !entry.player) {
                let members: Vec<Entry> = members.map(as_rival).collect();
                self.teams.extend(members.chunks(3).map(|some| RivalTeam { distance, runners: some.into() }));
            }
        }
    }

    /// Takes in more. A team or a runner that it has already is kept once.
    pub fn merge(&mut self, more: Self) {
        self.append(more);
        self.drop_repeats();
    }

    fn append(&mut self, more: Self) {
        self.teams.extend(more.teams);
        self.singles.extend(more.singles);
        self.extras.extend(more.extras);
    }

    fn drop_repeats(&mut self) {
        let mut seen = BTreeSet::new();
        self.teams.retain(|team| seen.insert(team.runners.iter().map(identity).collect::<BTreeSet<_>>()));
        for runners in [&mut self.singles, &mut self.extras] {
            runners.retain(|runner| seen.insert([identity(runner)].into()));
        }
    }

    /// How many runners it holds, not counting the game's extras.
    pub fn len(&self) -> usize {
        self.singles.len() + self.teams.iter().map(|team| team.runners.len()).sum::<usize>()
    }

    /// Whether it holds nobody but the game's extras.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Those whom she could meet on this course: not her `own` runners, and not teams that were
    /// built for another kind of race. A test that would leave too few is not applied.
    pub fn for_course(&self, course: &Course, own: &[Entry]) -> Self {
        let own: BTreeSet<Digest> = own.iter().map(identity).collect();
        let is_hers = |runner: &Entry| own.contains(&identity(runner));
        let suits = |runner: &Entry| runner.fitness(course) >= Aptitude::B;
        let is_its_kind =
            |distance_m| Course { distance_m, ..Course::default() }.distance_type() == course.distance_type();
        let others = self.narrowed(|team| !team.runners.iter().any(is_hers), |runner| !is_hers(runner));
        let suited = others.narrowed(|team| team.runners.iter().any(suits), suits);
        suited.narrowed(|team| team.distance.is_none_or(is_its_kind), |_| true)
    }

    fn narrowed(&self, team: impl Fn(&RivalTeam) -> bool, single: impl Fn(&Entry) -> bool) -> Self {
        let fewer = Self {
            teams: self.teams.iter().filter(|it| team(it)).cloned().collect(),
            singles: self.singles.iter().filter(|it| single(it)).cloned().collect(),
            extras: self.extras.clone(),
        };
        if fewer.len() < FEWEST_RUNNERS { self.clone() } else { fewer }
    }

    /// Whether this file is one that [`Rivals::save`] wrote.
    pub fn is_file_of(path: &Path) -> bool {
        let mut start = Vec::new();
        let read = std::fs::File::open(path).and_then(|file| file.take(64).read_to_end(&mut start));
        read.is_ok() && String::from_utf8_lossy(&start).contains(RIVALS_KEY)
    }

    /// Reads the text of a file of rivals.
    pub fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            furlong_rivals: u32,
        }
        let version: Version = forgiving::from_json(text, Keys::IgnoreUnknown)?;
        forgiving::check_version(version.furlong_rivals, RIVALS_VERSION)?;
        Ok(forgiving::from_json::<Stored>(text, Keys::Strict)?.rivals)
    }

    /// Reads a file that [`Rivals::save`] wrote. A file that is not there holds nobody.
    pub fn load(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        Self::parse(&read_text(path)?).map_err(|error| error.in_file(path))
    }

    /// Drops the first added until it fits in a file, and returns how many runners that cost.
    pub fn trim(&mut self) -> usize {
        let before = self.len();
        self.teams.drain(..self.teams.len().saturating_sub(MOST_TEAMS));
        self.singles.drain(..self.singles.len().saturating_sub(MOST_SINGLES));
        self.extras.drain(..self.extras.len().saturating_sub(MOST_EXTRAS));
        before - self.len()
    }

    /// Writes it as JSON, and refuses a pool too large to be read back: see [`Rivals::trim`].
    pub fn save(&self, path: &Path) -> Result<()> {
        let stored = Stored { furlong_rivals: RIVALS_VERSION, rivals: self.clone() };
        let text = serde_json::to_string(&stored).expect("plain data always encodes") + "\n";
        Self::parse(&text)
            .map_err(|error| Error::Invalid(format!("these rivals cannot be saved: {}", error.cause())))?;
        write_atomic(path, text)
    }
}
