//! Opening what players have: by drop, paste or dialog, with the questions that some files raise.

mod game_data;
mod intake;
mod questions;

use std::path::PathBuf;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use furlong_engine::{MAX_RUNNERS, Seed};
use furlong_formats::cup::{self, CupEntry};
use furlong_formats::import::{self, Imported};
use furlong_formats::stable::Rivals;
use furlong_formats::verify::Verifiable;
use furlong_formats::{
    Capture, Card, Error, GameData, Hosted, Opened, Origin, Race, Roster, Setup, SkillBook, random_seed,
};
use furlong_track::Track;

use self::intake::Recent;
use self::questions::{Asking, Question};

use crate::viewer::stage::{
    AwaitsEntries, ChangeRivals, CompareBuilds, Draft, Egui, Job, Jobs, Library, Notices, Open, OpenCourse,
    OpenEntries, OpenFolder, OpenToVerify, PlayHead, ShowRace, Stage, Step, Viewport, Workspace,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Reading>()
        .add_plugins((intake::plugin, questions::plugin, game_data::plugin))
        .add_systems(Update, (start_reading, take_in).chain().before(Step::Load));
}

/// What a file or a text came to, once the slow work on it is done.
enum Found {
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
struct Reading(Vec<Job<Result<Found, Error>>>);

fn start_reading(
    mut asked: MessageReader<Open>,
    mut reading: ResMut<Reading>,
    library: Res<Library>,
    awaits: Res<AwaitsEntries>,
    jobs: Res<Jobs>,
) {
    for request in asked.read().cloned() {
        let (library, awaits) = (library.clone(), *awaits);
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
                (self.send)(
                    found.map_err(|error| {
                        Error::Invalid(format!("What you pasted cannot be opened: {error}"))
                    }),
                );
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

fn take_in(
    mut opener: Opener,
    mut recent: ResMut<Recent>,
    mut folders: MessageWriter<OpenFolder>,
    mut designer: MessageWriter<OpenCourse>,
    (mut entries, mut to_verify): (MessageWriter<OpenEntries>, MessageWriter<OpenToVerify>),
    mut rivals: MessageWriter<ChangeRivals>,
    workspace: Res<State<Workspace>>,
    stage: Res<Stage>,
    head: Res<PlayHead>,
    viewport: Res<Viewport>,
    egui: Res<Egui>,
) {
    let mut all_found = Vec::new();
    opener.reading.0.retain(|job| {
        let is_running = job.is_running();
        all_found.extend(std::iter::from_fn(|| job.poll()));
        is_running
    });
    let is_planning = **workspace == Workspace::Plan;
    for found in all_found {
        egui.request_repaint();
        match found {
            Err(error) => opener.notices.error(error),
            Ok(Found::Rivals(file)) => _ = rivals.write(ChangeRivals::Read(vec![file])),
            // What is dropped on a plan is meant for it.
            Ok(Found::Folder(folder)) if is_planning => _ = rivals.write(ChangeRivals::Read(vec![folder])),
            Ok(Found::Captures(captures)) if is_planning => _ = rivals.write(ChangeRivals::Add(captures)),
            Ok(Found::Field(roster)) if is_planning => opener.keep(roster),
            Ok(Found::Visited(file)) => recent.add(file),
            Ok(Found::Card(card, seed)) => opener.card(*card, seed),
            Ok(Found::Replay(race)) => {
                if let Origin::Simulation { setup, .. } = &race.origin {
                    opener.draft.0 = setup.draft();
                }
                opener.show(ShowRace::recorded(*race));
            }
            Ok(Found::Captures(captures)) => match &captures[..] {
                [only] => opener.capture(only.clone(), None),
                _ => opener.asking.0 = Some(Question::WhichRace(captures)),
            },
            Ok(Found::Field(roster)) => opener.asking.0 = Some(Question::RaceOrKeep(roster)),
            Ok(Found::Placed(_, _, Some(race))) => {
                opener.notices.info(format!(
                    "The capture does not tell its course. {} agrees best.",
                    race.track.course.name
                ));
                opener.show(ShowRace::recorded(*race));
            }
            Ok(Found::Placed(capture, reason, None)) => opener.ask_for_course(capture, reason),
            Ok(Found::Course(file)) => _ = designer.write(OpenCourse(file)),
            Ok(Found::Entries(found)) => _ = entries.write(OpenEntries(found)),
            Ok(Found::ToVerify(file)) => _ = to_verify.write(OpenToVerify(file)),
            Ok(Found::Folder(folder)) => {
                recent.add(folder.clone());
                folders.write(OpenFolder(folder));
            }
            Ok(Found::Book(book, news)) => {
                opener.library.skills = Arc::new(book);
                opener.notices.info(news);
                // The new data may have the names and skills that the capture on show lacked.
                if let Some(Race { origin: Origin::Capture(capture), track, .. }) =
                    stage.race().filter(|_| viewport.is_watched() && !stage.is_preview())
                    && stage.ghost().is_none()
                    && let Ok(named) = Arc::new(Capture { rebuilding: None, ..Capture::clone(capture) })
                        .race(track.clone(), &opener.library.skills)
                {
                    opener.races.write(ShowRace::recorded(named).from_time(head.time()));
                }
                opener.try_again();
            }
            Ok(Found::Imported(imported)) => opener.tell(&imported),
        }
    }
}

/// Takes a card or a capture the rest of the way, or asks the user for what is lacking.
#[derive(SystemParam)]
struct Opener<'w> {
    library: ResMut<'w, Library>,
    draft: ResMut<'w, Draft>,
    notices: ResMut<'w, Notices>,
    asking: ResMut<'w, Asking>,
    reading: ResMut<'w, Reading>,
    builds: MessageWriter<'w, CompareBuilds>,
    jobs: Res<'w, Jobs>,
    races: MessageWriter<'w, ShowRace>,
}

impl Opener<'_> {
    fn show(&mut self, race: ShowRace) {
        self.asking.0 = None;
        self.races.write(race);
    }

    fn card(&mut self, card: Card, seed: Option<Seed>) {
        let setup = match card.lock(&self.library.skills) {
            Ok(setup) => setup,
            Err(error) => {
                if let Error::MissingSkills(missing) = error.cause() {
                    self.asking.0 = Some(Question::WithoutSkills {
                        card: Box::new(card),
                        missing: missing.clone(),
                        seed,
                    });
                } else {
                    self.notices.error(error);
                }
                return;
            }
        };
        let cautions = setup.cautions(&self.library.skills);
        if !cautions.is_empty() {
            self.asking.0 = Some(Question::NotTheSame { card: Box::new(card), seed, cautions });
            return;
        }
        self.go_on(setup, seed);
    }

    fn go_on(&mut self, setup: Setup, seed: Option<Seed>) {
        self.draft.0 = setup.card.clone();
        if setup.card.source.is_pair {
            self.asking.0 = None;
            self.builds.write(CompareBuilds { seed });
        } else {
            self.show(ShowRace::run(setup, seed.unwrap_or_else(random_seed)));
        }
    }

    /// Shows a capture, on `track` if the user has chosen one.
    fn capture(&mut self, capture: Arc<Capture>, track: Option<Arc<Track>>) {
        let book = &self.library.skills;
        match track.map_or_else(|| capture.track(book), Ok).and_then(|track| capture.race(track, book)) {
            Ok(race) => self.show(ShowRace::recorded(race)),
            Err(Error::CourseNeeded(reason)) => {
                let book = book.clone();
                self.reading.0.push(self.jobs.spawn(move || {
                    let best = capture.rebuilt(&book).ok().map(Box::new);
                    Ok(Found::Placed(capture, reason, best))
                }));
            }
            Err(error) => self.notices.error(error),
        }
    }

    fn ask_for_course(&mut self, capture: Arc<Capture>, reason: String) {
        let all = self.library.home.catalogue(capture.era());
        let fitting =
            all.entries().iter().filter(|course| capture.fits(course.distance_m)).cloned().collect();
        self.asking.0 = Some(Question::WhichCourse { capture, reason, fitting });
    }

    /// New game data may be the answer to the open question.
    fn try_again(&mut self) {
        match self.asking.0.take() {
            Some(Question::WithoutSkills { card, seed, .. } | Question::NotTheSame { card, seed, .. }) => {
                self.card(*card, seed)
            }
            Some(Question::WhichCourse { capture, .. }) => self.capture(capture, None),
            other => self.asking.0 = other,
        }
    }

    /// Runs them on the course and the day of the current field.
    fn race(&mut self, roster: Roster) {
        let Some(field) = self.notices.report(roster.into_card(&self.draft.course)) else { return };
        let mut card = Card {
            rules: field.rules,
            runners: field.runners,
            career: false,
            handicap: false,
            ..self.draft.0.clone()
        };
        card.source = card.source.for_another_field(field.source.notes);
        self.card(card, None);
    }

    fn keep(&mut self, roster: Roster) {
        let Library { home, skills } = self.library.clone();
        self.reading
            .0
            .push(self.jobs.spawn(move || import::runners(roster, &home, &skills).map(Found::Imported)));
    }

    fn tell(&mut self, imported: &Imported) {
        if imported.notes.is_empty() {
            self.notices.info(&imported.summary);
        } else {
            self.asking.0 = Some(Question::Read(imported.clone()));
        }
    }
}
