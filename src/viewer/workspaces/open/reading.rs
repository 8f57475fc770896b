//! The slow part of opening, on another thread: reading a file or a text, and finding out what it is.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use furlong_engine::{MAX_RUNNERS, Seed};
use furlong_formats::cup::{self, CupEntry};
use furlong_formats::import::{self, Imported};
use furlong_formats::stable::Rivals;
use furlong_formats::verify::Verifiable;
use furlong_formats::{Capture, Card, Error, GameData, Hosted, Opened, Race, Roster, SkillBook};

use super::game_data;
use crate::viewer::stage::{AwaitsEntries, Job, Jobs, Library, Open};

/// What a file or a text came to, once the slow work on it is done.
pub enum Found {
    Card(Box<Card>, Option<Seed>),
    Replay(Box<Race>),
    Captures(Vec<Arc<Capture>>),
    /// A capture that does not tell its course, why not, and the race on the course that agrees best.
    Placed(Arc<Capture>, String, Option<Box<Race>>),
    Folder(PathBuf),
    /// A club's file of rivals.
    Rivals(PathBuf),
    /// Runners who may be meant for the stable or for a race.
    Field(Roster),
    /// A course file, for the designer.
    Course(PathBuf),
    /// The skills at hand have changed.
    Book(SkillBook, String),
    Imported(Imported),
    Entries(Vec<Result<CupEntry, Error>>),
    ToVerify(Verifiable),
    /// This file was opened, and goes on the list of recent ones.
    Visited(PathBuf),
}

#[derive(Resource, Default)]
pub struct Reading(pub Vec<Job<Result<Found, Error>>>);

pub fn start_reading(
    mut asked: MessageReader<Open>,
    mut reading: ResMut<Reading>,
    library: Res<Library>,
    awaits: Res<AwaitsEntries>,
    jobs: Res<Jobs>,
) {
    for request in asked.read().cloned() {
        let library = library.clone();
        let awaits = *awaits;
        reading.0.push(jobs.stream(move |reporter| {
            Reader { library, awaits, send: &|found| reporter.send(found) }.read(request)
        }));
    }
}

/// The part of opening that runs on another thread.
struct Reader<'a> {
    library: Library,
    awaits: AwaitsEntries,
    send: &'a dyn Fn(Result<Found, Error>),
}

impl Reader<'_> {
    fn read(mut self, request: Open) {
        match request {
            Open::Text(text) => {
                let found = furlong_formats::open_text(&text).and_then(|opened| self.digest(opened));
                let explain = |error| Error::Invalid(format!("What you pasted cannot be opened: {error}"));
                (self.send)(found.map_err(explain));
            }
            Open::Race { file, race } => {
                (self.send)(furlong_formats::open(&file).and_then(|opened| match opened {
                    Opened::Captures(captures) if (1..=captures.len()).contains(&race) => {
                        Ok(Found::Captures(vec![captures[race - 1].clone()]))
                    }
                    _ => Err(Error::invalid("this has changed since the folder was read").in_file(&file)),
                }))
            }
            Open::Paths(paths) => self.read_paths(paths),
        }
    }

    fn read_paths(&mut self, paths: Vec<PathBuf>) {
        let (folders, files): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| path.is_dir());
        let (pools, files): (Vec<_>, Vec<_>) = files.into_iter().partition(|path| Rivals::is_file_of(path));
        pools.into_iter().for_each(|file| (self.send)(Ok(Found::Rivals(file))));
        let mut files: Vec<_> = files.into_iter().map(|file| (furlong_formats::open(&file), file)).collect();
        files.sort_by_key(|(opened, _)| !matches!(opened, Ok(Opened::GameData(_) | Opened::Skills(_))));
        let mut captures = Vec::new();
        for (opened, file) in files {
            let found = match opened {
                Ok(Opened::Course(_)) => Ok(Found::Course(file.clone())),
                Ok(Opened::Hosted(Hosted::Entries(_))) => Ok(self.entries(&file)),
                Ok(Opened::Card(_) | Opened::Runners(_)) if self.awaits.0 => Ok(self.entries(&file)),
                _ => opened.and_then(|opened| self.digest(opened)).map_err(|error| error.in_file(&file)),
            };
            if matches!(found, Ok(Found::Card(..) | Found::Replay(_) | Found::Captures(_) | Found::Course(_)))
            {
                (self.send)(Ok(Found::Visited(file)));
            }
            match found {
                Ok(Found::Captures(more)) => captures.extend(more),
                other => (self.send)(other),
            }
        }
        if !captures.is_empty() {
            (self.send)(Ok(Found::Captures(captures)));
        }
        for folder in folders {
            (self.send)(Ok(if self.awaits.0 { self.entries(&folder) } else { Found::Folder(folder) }));
        }
    }

    fn entries(&self, path: &std::path::Path) -> Found {
        Found::Entries(cup::read_entries(path, &self.library.skills))
    }

    fn digest(&mut self, opened: Opened) -> Result<Found, Error> {
        let Library { home, skills } = &self.library;
        let (book, news) = match opened {
            Opened::Card(opened) => return Ok(Found::Card(Box::new(opened.card), opened.seed)),
            Opened::Replay(race) => return Ok(Found::Replay(race)),
            Opened::Captures(captures) => return Ok(Found::Captures(captures)),
            Opened::Runners(roster)
                if (2..=MAX_RUNNERS).contains(&roster.runners.len()) && roster.left_out.is_empty() =>
            {
                return Ok(Found::Field(roster));
            }
            Opened::Runners(runners) => return import::runners(runners, home, skills).map(Found::Imported),
            Opened::Course(venue) => return import::venue(&venue, home).map(Found::Imported),
            Opened::CourseTable(json) => return import::course_table(&json, home).map(Found::Imported),
            Opened::Hosted(Hosted::Entries(text)) => {
                return Ok(Found::Entries(cup::read_codes(&text).collect()));
            }
            Opened::Hosted(_) => return opened.try_into().map(Found::ToVerify),
            Opened::Skills(text) => {
                let summary = import::skills(&text, home)?.summary;
                (SkillBook::load(home, skills.game_data().map(|game| game.path.as_path()))?, summary)
            }
            Opened::GameData(path) => {
                let book = SkillBook::clone(skills).with_game_data(&path)?;
                GameData::choose(home, Some(&path))?;
                let news = format!("Game data: {}.", game_data::summary(&book));
                (book, news)
            }
        };
        self.library.skills = Arc::new(book.clone());
        Ok(Found::Book(book, news))
    }
}
