//! The designer's header: starting, undoing, saving, exporting and racing.

use bevy::prelude::*;
use egui::{Align2, Key, KeyboardShortcut, Modifiers, Ui};
use furlong_analysis::words::capitalised;
use furlong_formats::{Card, FIRST_GAME_SKILL, Setup, random_seed, share, write_atomic};
use furlong_track::{Design, Template};

use super::files::{Files, Leaving};
use super::{Panes, Session};

use crate::viewer::stage::{SaveAs, Services, ShowRace};
use crate::viewer::widgets::palette::{TEXT_DIM, WARNING};
use crate::viewer::widgets::{self, CoursePicker, dialog, font, icon, page, paint, undo};

const SAVE: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::S);

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    panes: Res<Panes>,
    mut session: ResMut<Session>,
    mut files: ResMut<Files>,
    mut picker: Local<Option<CoursePicker>>,
    mut services: Services,
) {
    let save = ui.input_mut(|input| input.consume_shortcut(&SAVE));
    let [mut left, mut right] = page::header(&mut page::within(ui, panes.header), "Designer");

    left.menu_button(format!("{} New", icon::ADD), |ui| {
        new_menu(ui, &mut session, &mut files, &mut picker, &services)
    });
    if left.button(format!("{} Open…", icon::OPEN)).clicked() {
        services.browse.files();
    }
    let design = session.design();
    match undo::buttons(
        &mut left,
        |way| if way == undo::Way::Undo { design.can_undo() } else { design.can_redo() },
    ) {
        Some(undo::Way::Undo) => session.undo(),
        Some(undo::Way::Redo) => session.redo(),
        None => {}
    }

    let error = session.built.error().map(|finding| finding.message.clone());
    let race =
        right.add_enabled(error.is_none(), widgets::primary_button(format!("{} Race here", icon::PLAY)));
    if race.on_disabled_hover_text(capitalised(&error.unwrap_or_default())).clicked() {
        let setup = on_course(super::field(&services.draft), &session, &services);
        services.try_show(setup.map(|setup| ShowRace::run(setup, random_seed())));
    }
    let share = right.add_enabled(session.built.error().is_none(), egui::Button::new("Share"));
    if share.on_hover_text("Copies a code that holds this course and a field").clicked() {
        copy_code(ui, &session, &mut services);
    }
    right.menu_button("Export", |ui| export_menu(ui, &session, &mut services.save_as));
    if right.button("Save as…").clicked() {
        files.save_as(&session, &mut services.save_as);
    }
    if right.button(format!("{} Save", icon::SAVE)).clicked() || save {
        session.save(&mut services);
    }
    if session.is_unsaved() {
        widgets::pill(&mut right, "Unsaved", WARNING);
    }
    if let Some(name) = session.file.as_ref().and_then(|file| file.file_name()) {
        let at = left.next_widget_position();
        let name = name.to_string_lossy();
        let room = right.cursor().right() - at.x;
        paint::fitted(left.painter(), at, Align2::LEFT_CENTER, name, font::text(13.0), TEXT_DIM, room);
    }

    if let Some(id) = dialog::until_reply(&mut picker, |picker| picker.show(ui, "")) {
        let catalogue = services.library.home.catalogue(services.draft.era);
        let copy = || anyhow::Ok(Session::new(Design::copy_of(&catalogue.find(&id)?.track()?)?));
        files.leaving = services.notices.report(copy()).map(|session| Leaving::For(session.into()));
    }
}

fn new_menu(
    ui: &mut Ui,
    session: &mut Session,
    files: &mut Files,
    picker: &mut Option<CoursePicker>,
    services: &Services,
) {
    if ui.button("Copy a course…").clicked() {
        *picker = Some(CoursePicker::new(
            services.library.home.catalogue(services.draft.era),
            Some(session.track()),
        ));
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

/// A field that needs game data would keep the course from a friend without any, so the demo's goes instead.
fn copy_code(ui: &Ui, session: &Session, services: &mut Services) {
    let is_for_anyone = |setup: &Setup| setup.skills().iter().all(|skill| skill.id < FIRST_GAME_SKILL);
    let own = on_course(super::field(&services.draft), session, services).ok().filter(is_for_anyone);
    let setup = own.map_or_else(|| on_course(&super::DEMO, session, services), Ok);
    if let Some(setup) = services.notices.report(setup) {
        ui.ctx().copy_text(share::encode(&setup, random_seed()));
        services.notices.info("Copied. Pasting the code into Furlong runs a race on this course.");
    }
}

/// A field on the design. The card names the course's file where that holds it as it is.
fn on_course(field: &Card, session: &Session, services: &Services) -> furlong_formats::Result<Setup> {
    let track = session.track();
    let mut card = field.clone();
    card.course = match session.file.as_ref().filter(|_| !session.is_unsaved()) {
        Some(file) => format!("{}#{}", file.display(), track.course.id),
        None => track.course.id.clone(),
    };
    card.carrying(track.clone(), &[]).lock(&services.library.skills)
}
