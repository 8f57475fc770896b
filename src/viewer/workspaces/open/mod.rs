//! Opening what players have: by drop, paste or dialog, with the questions that some files raise.

mod game_data;
mod intake;
mod questions;
mod reading;

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use furlong_engine::Seed;
use furlong_formats::import::{self, Imported};
use furlong_formats::{Capture, Card, Error, Origin, Race, Roster, Setup, SkillBook, random_seed};
use furlong_track::Track;

use self::intake::Recent;
use self::questions::{Asking, Question};

use self::reading::{Found, Reading, start_reading};
use crate::viewer::stage::{
    ChangeRivals, CompareBuilds, Egui, Job, Library, OpenCourse, OpenEntries, OpenFolder, OpenToVerify,
    PlayHead, Services, ShowRace, Stage, Step, Viewport, Workspace,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Reading>()
        .add_plugins((intake::plugin, questions::plugin, game_data::plugin))
        .add_systems(Update, (start_reading, take_in).chain().before(Step::Load));
}

fn take_in(mut opener: Opener, mut onward: Onward, workspace: Res<State<Workspace>>, egui: Res<Egui>) {
    for found in Job::poll_all(&mut opener.reading.0) {
        egui.request_repaint();
        let Some(found) = opener.services.notices.report(found) else { continue };
        // What is dropped on a plan is meant for it.
        let is_planning = **workspace == Workspace::Plan;
        match found {
            Found::Rivals(file) => _ = onward.rivals.write(ChangeRivals::Read(vec![file])),
            Found::Folder(folder) if is_planning => _ = onward.rivals.write(ChangeRivals::Read(vec![folder])),
            Found::Captures(captures) if is_planning => _ = onward.rivals.write(ChangeRivals::Add(captures)),
            Found::Field(roster) if is_planning => opener.keep(roster),
            Found::Visited(file) => onward.recent.add(file),
            Found::Card(card, seed) => opener.card(*card, seed),
            Found::Replay(race) => opener.replay(*race),
            Found::Captures(captures) => match &captures[..] {
                [only] => opener.capture(only.clone(), None),
                _ => opener.asking.0 = Some(Question::WhichRace(captures)),
            },
            Found::Field(roster) => opener.asking.0 = Some(Question::RaceOrKeep(roster)),
            Found::Placed(_, _, Some(race)) => {
                let name = &race.track.course.name;
                opener
                    .services
                    .notices
                    .info(format!("The capture does not tell its course. {name} agrees best."));
                opener.show(ShowRace::recorded(*race));
            }
            Found::Placed(capture, reason, None) => opener.ask_for_course(capture, reason),
            Found::Course(file) => _ = onward.designer.write(OpenCourse(file)),
            Found::Entries(found) => _ = onward.entries.write(OpenEntries(found)),
            Found::ToVerify(file) => _ = onward.to_verify.write(OpenToVerify(file)),
            Found::Folder(folder) => {
                onward.recent.add(folder.clone());
                onward.folders.write(OpenFolder(folder));
            }
            Found::Book(book, news) => opener.take_book(book, news),
            Found::Imported(imported) => opener.tell(&imported),
        }
    }
}

/// Where what another workspace deals with is sent.
#[derive(SystemParam)]
struct Onward<'w> {
    recent: ResMut<'w, Recent>,
    folders: MessageWriter<'w, OpenFolder>,
    designer: MessageWriter<'w, OpenCourse>,
    entries: MessageWriter<'w, OpenEntries>,
    to_verify: MessageWriter<'w, OpenToVerify>,
    rivals: MessageWriter<'w, ChangeRivals>,
}

/// Takes a card or a capture the rest of the way, or asks the user for what is lacking.
#[derive(SystemParam)]
struct Opener<'w> {
    services: Services<'w>,
    asking: ResMut<'w, Asking>,
    reading: ResMut<'w, Reading>,
    builds: MessageWriter<'w, CompareBuilds>,
    stage: Res<'w, Stage>,
    head: Res<'w, PlayHead>,
    viewport: Res<'w, Viewport>,
}

impl Opener<'_> {
    fn show(&mut self, race: ShowRace) {
        self.asking.0 = None;
        self.services.show(race);
    }

    fn replay(&mut self, race: Race) {
        if let Origin::Simulation { setup, .. } = &race.origin {
            self.services.draft.0 = setup.draft();
        }
        self.show(ShowRace::recorded(race));
    }

    /// The new data may have the names and skills that the capture on show lacked.
    fn take_book(&mut self, book: SkillBook, news: String) {
        self.services.library.skills = Arc::new(book);
        self.services.notices.info(news);
        let is_on_show =
            self.viewport.is_watched() && !self.stage.is_preview() && self.stage.ghost().is_none();
        if let Some(Race { origin: Origin::Capture(capture), track, .. }) =
            self.stage.race().filter(|_| is_on_show)
            && let Ok(named) = Arc::new(Capture { rebuilding: None, ..Capture::clone(capture) })
                .race(track.clone(), &self.services.library.skills)
        {
            self.services.show(ShowRace::recorded(named).from_time(self.head.time()));
        }
        self.try_again();
    }

    fn card(&mut self, card: Card, seed: Option<Seed>) {
        let book = self.services.library.skills.clone();
        match card.lock(&book).map(|setup| (setup.cautions(&book), setup)) {
            Ok((cautions, setup)) if cautions.is_empty() => self.go_on(setup, seed),
            Ok((cautions, _)) => {
                self.asking.0 = Some(Question::NotTheSame { card: card.into(), seed, cautions })
            }
            Err(error) => match error.cause() {
                Error::MissingSkills(missing) => {
                    self.asking.0 =
                        Some(Question::WithoutSkills { card: card.into(), missing: missing.clone(), seed });
                }
                _ => self.services.notices.error(error),
            },
        }
    }

    fn go_on(&mut self, setup: Setup, seed: Option<Seed>) {
        self.services.draft.0 = setup.card.clone();
        if setup.card.source.is_pair {
            self.asking.0 = None;
            self.builds.write(CompareBuilds { seed });
        } else {
            self.show(ShowRace::run(setup, seed.unwrap_or_else(random_seed)));
        }
    }

    /// Shows a capture, on `track` if the user has chosen one.
    fn capture(&mut self, capture: Arc<Capture>, track: Option<Arc<Track>>) {
        let book = &self.services.library.skills;
        match track.map_or_else(|| capture.track(book), Ok).and_then(|track| capture.race(track, book)) {
            Ok(race) => self.show(ShowRace::recorded(race)),
            Err(Error::CourseNeeded(reason)) => {
                let book = book.clone();
                self.reading.0.push(self.services.jobs.spawn(move || {
                    let best = capture.rebuilt(&book).ok().map(Box::new);
                    Ok(Found::Placed(capture, reason, best))
                }));
            }
            Err(error) => self.services.notices.error(error),
        }
    }

    fn ask_for_course(&mut self, capture: Arc<Capture>, reason: String) {
        let all = self.services.library.home.catalogue(capture.era());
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
        let Some(field) = self.services.notices.report(roster.into_card(&self.services.draft.course)) else {
            return;
        };
        let mut card = Card {
            rules: field.rules,
            runners: field.runners,
            career: false,
            handicap: false,
            ..self.services.draft.0.clone()
        };
        card.source = card.source.for_another_field(field.source.notes);
        self.card(card, None);
    }

    fn keep(&mut self, roster: Roster) {
        let Library { home, skills } = self.services.library.clone();
        let keep = move || import::runners(roster, &home, &skills).map(Found::Imported);
        self.reading.0.push(self.services.jobs.spawn(keep));
    }

    fn tell(&mut self, imported: &Imported) {
        if imported.notes.is_empty() {
            self.services.notices.info(&imported.summary);
        } else {
            self.asking.0 = Some(Question::Read(imported.clone()));
        }
    }
}
