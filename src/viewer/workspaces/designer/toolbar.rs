//! The designer's header: starting, undoing, saving, exporting and racing.

use bevy::prelude::*;
use egui::{Align2, Key, KeyboardShortcut, Modifiers, Ui};
use furlong_analysis::words::capitalised;
use furlong_formats::{Setup, random_seed, share, write_atomic};
use furlong_track::{Design, Template};

use super::files::{Files, Leaving};
use super::{Panes, Session};

use crate::viewer::stage::{Browse, Draft, Library, Notices, SaveAs, ShowRace};
use crate::viewer::widgets::palette::{TEXT_DIM, WARNING};
use crate::viewer::widgets::{self, CoursePicker, dialog, font, icon, page, paint};

const fn command(key: Key, with: Modifiers) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(with), key)
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    panes: Res<Panes>,
    mut session: ResMut<Session>,
    mut files: ResMut<Files>,
    mut picker: Local<Option<CoursePicker>>,
    library: Res<Library>,
    draft: Res<Draft>,
    mut save_as: ResMut<SaveAs>,
    mut notices: ResMut<Notices>,
    mut races: MessageWriter<ShowRace>,
    mut browse: ResMut<Browse>,
) {
    let save = ui.input_mut(|input| input.consume_shortcut(&command(Key::S, Modifiers::NONE)));
    let [mut left, mut right] = page::header(&mut page::within(ui, panes.header), "Designer");

    left.menu_button(format!("{} New", icon::ADD), |ui| {
        new_menu(ui, &mut session, &mut files, &mut picker, &library, &draft)
    });
    if left.button(format!("{} Open…", icon::OPEN)).clicked() {
        browse.files();
    }
    undo_and_redo(&mut left, &mut session);

    let error = session.built.error().map(|finding| finding.message.clone());
    let race =
        right.add_enabled(error.is_none(), widgets::primary_button(format!("{} Race here", icon::PLAY)));
    if race.on_disabled_hover_text(capitalised(&error.unwrap_or_default())).clicked()
        && let Some(setup) = notices.report(field_on_course(&session, &draft, &library))
    {
        races.write(ShowRace::run(setup, random_seed()));
    }
    let share = right.add_enabled(session.built.error().is_none(), egui::Button::new("Share"));
    if share.on_hover_text("Copies a code that holds this course and the current field").clicked()
        && let Some(setup) = notices.report(field_on_course(&session, &draft, &library))
    {
        ui.ctx().copy_text(share::encode(&setup, random_seed()));
        notices.info("Copied. Pasting the code into Furlong runs a race on this course.");
    }
    right.menu_button("Export", |ui| export_menu(ui, &session, &mut save_as));
    if right.button("Save as…").clicked() {
        files.save_as(&session, &mut save_as);
    }
    if right.button(format!("{} Save", icon::SAVE)).clicked() || save {
        files.save(&mut session, &library.home, &mut notices);
    }
    if session.is_unsaved() {
        widgets::pill(&mut right, "Unsaved", WARNING);
    }
    if let Some(name) = session.file.as_ref().and_then(|file| file.file_name()) {
        let (at, name) = (left.next_widget_position(), name.to_string_lossy());
        let room = right.cursor().right() - at.x;
        paint::fitted(left.painter(), at, Align2::LEFT_CENTER, name, font::text(13.0), TEXT_DIM, room);
    }

    if let Some(id) = dialog::until_reply(&mut picker, |picker| picker.show(ui, "")) {
        let copy = || anyhow::Ok(Design::copy_of(&library.home.catalogue(draft.era).find(&id)?.track()?)?);
        files.leaving = notices.report(copy()).map(|design| Leaving::For(Box::new(Session::new(design))));
    }
}

fn undo_and_redo(ui: &mut Ui, session: &mut Session) {
    // A text field has an undo of its own, and a drag must end before it can be undone.
    let is_busy = ui.ctx().text_edit_focused() || ui.input(|input| input.pointer.any_down());
    let pressed = |key, with| !is_busy && ui.input_mut(|input| input.consume_shortcut(&command(key, with)));
    let redo = pressed(Key::Z, Modifiers::SHIFT) | pressed(Key::Y, Modifiers::NONE);
    let undo = pressed(Key::Z, Modifiers::NONE);
    let mut stepper = |icon, name, enabled| {
        ui.add_enabled_ui(enabled, |ui| widgets::icon_button(ui, icon, name)).inner.clicked()
    };
    if stepper(icon::UNDO, "Undo", session.design().can_undo()) || undo {
        session.undo();
    }
    if stepper(icon::REDO, "Redo", session.design().can_redo()) || redo {
        session.redo();
    }
}

fn new_menu(
    ui: &mut Ui,
    session: &mut Session,
    files: &mut Files,
    picker: &mut Option<CoursePicker>,
    library: &Library,
    draft: &Draft,
) {
    if ui.button("Copy a course…").clicked() {
        *picker = Some(CoursePicker::new(library.home.catalogue(draft.era), Some(session.track())));
    }
    for template in Template::ALL {
        if ui.button(template.name()).clicked() {
            files.leaving = Some(Leaving::For(Box::new(Session::of_template(template))));
        }
    }
    if ui.button("Draw from nothing").clicked() {
        session.sketch = Some(Vec::new());
    }
}

fn export_menu(ui: &mut Ui, session: &Session, save_as: &mut SaveAs) {
    let track = session.track().clone();
    if ui.button("Keyframes as CSV…").clicked() {
        save_as.ask(&format!("{}.csv", track.course.id), move |path| {
            Ok(write_atomic(path, track.keyframes_csv())?)
        });
    } else if ui.button("Plan as SVG…").clicked() {
        save_as
            .ask(&format!("{}.svg", track.course.id), move |path| Ok(write_atomic(path, track.plan_svg())?));
    }
}

/// The current field on the design. The card names the course's file where that holds it as it is.
fn field_on_course(session: &Session, draft: &Draft, library: &Library) -> furlong_formats::Result<Setup> {
    let (track, mut card) = (session.track(), draft.0.clone());
    card.course = match session.file.as_ref().filter(|_| !session.is_unsaved()) {
        Some(file) => format!("{}#{}", file.display(), track.course.id),
        None => track.course.id.clone(),
    };
    card.carrying(track.clone(), &[]).lock(&library.skills)
}
