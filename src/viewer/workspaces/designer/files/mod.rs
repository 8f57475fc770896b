//! Opening and saving a design, following its file, and asking before unsaved work is lost.

mod recovery;
mod watcher;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use egui::Ui;
use furlong_engine::Era;
use furlong_formats::{Home, OutputKind, PendingFile, read_venue, write_atomic, write_hand_written};
use furlong_track::{Design, Venue};

use self::watcher::Watcher;
use super::Session;
use crate::viewer::shell::{AddUi, Closing, Slot};
use crate::viewer::stage::{Egui, Notices, OpenCourse, SaveAs, Services, Step, Workspace};
use crate::viewer::widgets::dialog::{self, Reply};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Files>()
        .add_plugins(recovery::plugin)
        .add_systems(Update, (open, note_saved_as, follow_file).chain().in_set(Step::Load))
        .add_ui(Slot::Floating, ask_before_leaving)
        .add_ui(Slot::Floating, ask_about_conflict);
}

/// What is to take the design's place, once any unsaved work has been dealt with.
pub(super) enum Leaving {
    For(Box<Session>),
    TheApp,
}

#[derive(Resource, Default)]
pub(super) struct Files {
    pub leaving: Option<Leaving>,
    /// What "Save as" wrote on its own thread, and for which design.
    saved_as: Arc<Mutex<Option<(u64, PathBuf, Venue)>>>,
    watcher: Option<Watcher>,
    /// The file's new content, while there are also unsaved changes here.
    conflict: Option<Venue>,
}

impl Session {
    /// Saves to the design's file, or else to a new one among the user's courses. Returns whether it did.
    pub(super) fn save(&mut self, services: &mut Services) -> bool {
        let written = match self.file.clone() {
            Some(file) => write_hand_written(&file, &self.venue().to_ron()).map(|()| file),
            None => save_among_courses(self, &services.library.home),
        };
        let Some(file) = services.notices.report(written) else { return false };
        services.notices.info(format!("Saved {}", file.display()));
        self.note_saved(file, self.venue().clone());
        true
    }

    fn note_saved(&mut self, file: PathBuf, venue: Venue) {
        self.file = Some(file);
        self.saved = Some(venue);
        self.is_untouched = false;
    }
}

impl Files {
    pub fn save_as(&self, session: &Session, dialog: &mut SaveAs) {
        let venue = session.venue().clone();
        let generation = session.generation;
        let saved_as = self.saved_as.clone();
        dialog.ask_for(OutputKind::Course, &format!("{}.ron", venue.slug()), move |path| {
            write_hand_written(path, &venue.to_ron())?;
            *saved_as.lock().expect("nothing panics while holding it") =
                Some((generation, path.to_owned(), venue));
            Ok(())
        });
    }
}

/// Numbers the venue's name if need be, so that it takes the place of no other course or file.
fn save_among_courses(session: &mut Session, home: &Home) -> furlong_formats::Result<PathBuf> {
    let catalogue = home.catalogue(Era::Global);
    let mut venue = session.venue().clone();
    let file = |venue: &Venue| home.join("courses").join(format!("{}.ron", venue.slug()));
    let is_taken = |venue: &Venue| {
        file(venue).exists() || catalogue.entries().iter().any(|entry| entry.venue.slug() == venue.slug())
    };
    let mut numbers = 2..;
    while is_taken(&venue) {
        venue.name = format!("{} {}", session.venue().name, numbers.next().unwrap_or_default());
    }
    let pending = PendingFile::beside(&file(&venue))?;
    write_atomic(pending.path(), venue.to_ron())?;
    pending.commit_new()?;
    session.change("numbering", |design| design.name.clone_from(&venue.name));
    Ok(file(&venue))
}

fn read_design(path: &Path) -> anyhow::Result<Design> {
    Design::new(read_venue(path)?).map_err(|error| anyhow::anyhow!("{}: {error}", path.display()))
}

fn open(mut requests: MessageReader<OpenCourse>, mut files: ResMut<Files>, mut services: Services) {
    let Some(OpenCourse(path)) = requests.read().last() else { return };
    let Some(design) = services.notices.report(read_design(path)) else { return };
    let mut next = Session::new(design);
    next.file = Some(std::path::absolute(path).unwrap_or_else(|_| path.clone()));
    files.leaving = Some(Leaving::For(Box::new(next)));
    services.go_to(Workspace::Designer);
}

fn note_saved_as(files: Res<Files>, mut session: ResMut<Session>) {
    let written = files.saved_as.lock().ok().and_then(|mut written| written.take());
    if let Some((_, file, venue)) = written.filter(|written| written.0 == session.generation) {
        session.note_saved(file, venue);
    }
}

fn follow_file(
    mut files: ResMut<Files>,
    mut session: ResMut<Session>,
    mut notices: ResMut<Notices>,
    egui: Res<Egui>,
) {
    if files.watcher.as_ref().map(Watcher::path) != session.file.as_deref() {
        files.watcher = session.file.clone().map(|file| Watcher::new(file, egui.0.clone()));
        files.conflict = None;
    }
    let is_dragging = egui.input(|input| input.pointer.any_down());
    let Some(watcher) = files.watcher.as_ref().filter(|watcher| !is_dragging && watcher.take_change()) else {
        return;
    };
    let Some(design) = notices.report(read_design(watcher.path())) else {
        // The file no longer holds the design, so closing must ask.
        session.saved = None;
        return;
    };
    let venue = design.venue().clone();
    if venue == *session.venue() || session.saved.as_ref() == Some(&venue) {
        session.saved = Some(venue);
    } else if session.is_unsaved() && session.saved.is_some() {
        files.conflict = Some(venue);
    } else {
        reload(&mut session, venue, &mut notices);
    }
}

fn reload(session: &mut Session, venue: Venue, notices: &mut Notices) {
    session.settle();
    session.change("reload", |design| design.clone_from(&venue));
    session.settle();
    notices.info(format!("{} changed on disk and was reloaded. Undo brings back what you had.", venue.name));
    session.saved = Some(venue);
}

#[derive(Clone, Copy)]
enum Unsaved {
    Save,
    Discard,
    Keep,
}

fn ask_about_conflict(
    InMut(ui): InMut<Ui>,
    mut files: ResMut<Files>,
    mut session: ResMut<Session>,
    mut notices: ResMut<Notices>,
) {
    if files.conflict.is_none() {
        return;
    }
    let question = "Another program changed this course's file, and you have unsaved changes here.";
    let answers = [(Unsaved::Discard, "Load the file"), (Unsaved::Keep, "Keep mine")];
    match dialog::ask(ui, "The file has changed", question, &answers) {
        Reply::Waiting => {}
        Reply::Given(Unsaved::Discard) => {
            files.conflict.take().into_iter().for_each(|venue| reload(&mut session, venue, &mut notices))
        }
        _ => session.saved = files.conflict.take(),
    }
}

fn ask_before_leaving(
    InMut(ui): InMut<Ui>,
    mut files: ResMut<Files>,
    mut session: ResMut<Session>,
    mut closing: ResMut<Closing>,
    mut services: Services,
) {
    if closing.is_requested() && session.is_unsaved() {
        files.leaving = Some(Leaving::TheApp);
    }
    if files.leaving.is_none() {
        return;
    }
    if session.is_unsaved() {
        closing.hold();
        let question = format!("{} has changes that are not saved.", session.venue().name);
        let answers =
            [(Unsaved::Save, "Save it"), (Unsaved::Discard, "Discard it"), (Unsaved::Keep, "Cancel")];
        let goes_on = match dialog::ask(ui, "Save your course?", &question, &answers) {
            Reply::Waiting => return,
            Reply::Given(Unsaved::Save) => session.save(&mut services),
            Reply::Given(Unsaved::Discard) => true,
            Reply::Given(Unsaved::Keep) | Reply::Dismissed => false,
        };
        if !goes_on {
            files.leaving = None;
            return closing.cancel();
        }
    }
    match files.leaving.take() {
        Some(Leaving::For(next)) => session.take_over(*next),
        _ => session.saved = Some(session.venue().clone()),
    }
    ui.request_repaint();
}
