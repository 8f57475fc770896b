//! Making the code with which to enter somebody's cup.

use bevy::prelude::*;
use egui::{Label, RichText, Ui};
use furlong_formats::cup::{CupEntry, MAX_TEAM, NAME_CHARACTERS};
use furlong_formats::stable::Stable;
use furlong_formats::{Entry, SkillBook};

use super::{Page, parts};
use crate::viewer::stage::{Notices, Services};
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::Highlight;
use crate::viewer::widgets::{self, icon, page, runner_row};

#[derive(Resource, Default)]
pub(super) struct Entering {
    name: String,
    /// The stable, while runners are chosen from it and not from the field.
    stable: Option<Vec<Entry>>,
    team: Vec<Entry>,
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    mut state: ResMut<Entering>,
    mut page: ResMut<Page>,
    mut services: Services,
) {
    page.header(ui, "Enter a cup");
    let book = services.locked_draft().book.clone();
    let [mut left, mut right] = page::panes(ui, [1.0, 1.0]);
    parts::title(&mut left, "Choose your runner, or your team");
    let mut is_stable = state.stable.is_some();
    let sources = [(false, "The field under Set up"), (true, "Your stable")];
    if widgets::segmented(&mut left, &mut is_stable, sources) {
        let stable =
            is_stable.then(|| services.notices.report(Stable::load(&services.library.home))).flatten();
        state.stable = stable.map(|stable| stable.runners().cloned().collect());
    }
    let Entering { name, stable, team } = &mut *state;
    choose(&mut left, stable.as_ref().unwrap_or(&services.draft.runners), team, &book);
    page::scroll(&mut right, "entry", |ui| entry(ui, name, team, &book, &mut services.notices));
}

fn choose(ui: &mut Ui, runners: &[Entry], team: &mut Vec<Entry>, book: &SkillBook) {
    if runners.is_empty() {
        widgets::empty(ui, "No saved runner", "Save one under Set up, or drop a roster on the window.");
    }
    ui.spacing_mut().item_spacing.y = 4.0;
    page::rows(ui, "runners", 46.0, runners.len(), |ui, rows| {
        for runner in &runners[rows] {
            let place = team.iter().position(|chosen| chosen == runner);
            let chosen = Highlight::when(place.is_some());
            match place {
                _ if !runner_row(ui, runner, &book.appearance(runner), 18, None, chosen).clicked() => {}
                Some(place) => _ = team.remove(place),
                None if team.len() < MAX_TEAM => team.push(runner.clone()),
                None => {}
            }
        }
    });
}

fn entry(ui: &mut Ui, name: &mut String, team: &mut Vec<Entry>, book: &SkillBook, notices: &mut Notices) {
    parts::title(ui, "Your entry");
    parts::text_line(ui, name, "The name that you enter under", NAME_CHARACTERS);
    team.retain(|runner| {
        let row = runner_row(ui, runner, &book.appearance(runner), 18, None, Highlight::Off);
        !row.on_hover_text("Click to take her out").clicked()
    });
    if team.is_empty() || name.trim().is_empty() {
        widgets::hint(
            ui,
            format!("Type a name, and choose as many runners as the cup asks for: 1 to {MAX_TEAM}."),
        );
        return;
    }
    let code = match CupEntry::new(name, team, book).and_then(|entry| entry.code()) {
        Ok(code) => code,
        Err(error) => return page::problem(ui, error),
    };
    if parts::main_button(ui, icon::COPY, "Copy your code") {
        ui.ctx().copy_text(code.clone());
        notices.info("Copied. Post it where the host asked.");
    }
    widgets::hint(
        ui,
        "It holds her stats, her skills and her look. Keep it: with it you can check that she ran as you entered her.",
    );
    widgets::patch(BACKDROP).show(ui, |ui| {
        ui.add(Label::new(RichText::new(code).monospace().size(11.0).color(TEXT_DIM)).wrap());
    });
}
