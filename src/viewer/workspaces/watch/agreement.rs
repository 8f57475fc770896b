//! How well the engine followed a real race: a figure in the top bar, and the details behind it.

use bevy::prelude::*;
use egui::{Color32, RichText, Ui, vec2};
use furlong_analysis::agreement::{Shares, WELL_FOLLOWED, skills_in_words, unsure_seconds};
use furlong_engine::{Agreement, Timeline};

use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{AskGameData, Library, Rebuilding, Shown, Stage, Workspace};
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::Column::{Left, Right};
use crate::viewer::widgets::table::{Cell, Highlight, Row, Table};
use crate::viewer::widgets::words::{marked_name, percent};
use crate::viewer::widgets::{self, dialog, page};

const ROW_HEIGHT: f32 = 20.0;
const TABLE: Table<6> = Table([
    Left("Predicted from the frame before", 3.2),
    Right("Speed", 1.0),
    Right("Distance", 1.0),
    Right("HP", 1.0),
    Right("Lane", 1.0),
    Right("Unsure", 1.0),
]);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Details>().add_ui(Slot::Status, status).add_ui(Slot::Floating, details);
}

#[derive(Resource, Default)]
struct Details {
    is_open: bool,
}

fn tone(share: f64) -> Color32 {
    if share >= WELL_FOLLOWED { TEXT } else { WARNING }
}

fn status(
    InMut(ui): InMut<Ui>,
    mut details: ResMut<Details>,
    stage: Res<Stage>,
    rebuilding: Res<Rebuilding>,
    workspace: Res<State<Workspace>>,
) {
    let (text, ink) = match (&*rebuilding, &stage.timeline().agreement) {
        _ if *workspace != Workspace::Watch => return,
        (Rebuilding::Running(_), _) => {
            ui.label(RichText::new("Rebuilding…").size(12.0).color(TEXT_DIM));
            return;
        }
        (Rebuilding::Failed(_), _) => ("Not rebuilt".to_owned(), WARNING),
        (Rebuilding::Idle, Some(agreement)) => {
            let speed = Shares::of(agreement.matches()).speed;
            (format!("Agreement {}", percent(speed)), tone(speed))
        }
        (Rebuilding::Idle, None) => return,
    };
    let button = ui.button(RichText::new(text).size(12.0).color(ink));
    details.is_open |= button.on_hover_text("How well the engine followed the recording").clicked();
}

fn details(
    InMut(ui): InMut<Ui>,
    mut details: ResMut<Details>,
    mut shown: Shown,
    rebuilding: Res<Rebuilding>,
    library: Res<Library>,
    mut help: MessageWriter<AskGameData>,
) {
    if !details.is_open {
        return;
    }
    let race = shown.stage.timeline();
    let listed = race.agreement.as_ref().map_or(0, |it| it.runners.len() + 2 * it.notes.len());
    let size = vec2(680.0, 170.0 + listed as f32 * (ROW_HEIGHT + 2.0));
    let mut picked = None;
    let mut wants_game_data = false;
    let is_open = dialog::tell(ui, "Agreement with the game", size, |ui| {
        page::scroll(ui, "agreement", |ui| {
            if let Rebuilding::Failed(reason) = &*rebuilding {
                page::problem(ui, reason);
            }
            wants_game_data = library.skills.game_data().is_none() && ui.button("Get game data…").clicked();
            picked = race.agreement.as_ref().and_then(|agreement| report(ui, race, agreement));
        });
    });
    help.write_batch(wants_game_data.then_some(AskGameData));
    shown.view.followed = picked.or(shown.view.followed);
    details.is_open = is_open && picked.is_none() && !wants_game_data;
}

/// Returns a runner who was clicked.
fn report(ui: &mut Ui, race: &Timeline, agreement: &Agreement) -> Option<usize> {
    let about = "Places, times and recorded frames are the game's, and the numbers between them are the engine's. \
                 Stretches that it could not reproduce are hatched.";
    widgets::hint(ui, about);
    ui.label(skills_in_words(agreement));
    for note in &agreement.notes {
        ui.add(egui::Label::new(RichText::new(note).size(12.0).color(WARNING)).wrap());
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    TABLE.heads(ui);
    let [name, figures @ .., _] = TABLE.cells(&Row::card(ui, ROW_HEIGHT));
    name.name("The whole race", ACCENT);
    shares(figures, Shares::of(agreement.matches()));
    let is_clicked = |&runner: &usize| {
        let starter = &race.starters[runner];
        let matches = agreement.runners[runner].matches;
        let row = Row::button(ui, ROW_HEIGHT, &starter.name, Highlight::Off);
        let [name, figures @ .., unsure] = TABLE.cells(&row);
        name.chip(starter.gate, race.starters.len()).figure(marked_name(starter), TEXT);
        if matches.frames == 0 {
            unsure.figure("Her stats are not in the capture", WARNING);
        } else {
            shares(figures, Shares::of(matches));
            unsure.figure(format!("{:.1} s", unsure_seconds(race, runner)), TEXT_DIM);
        }
        row.clicked()
    };
    (0..agreement.runners.len()).filter(is_clicked).max()
}

fn shares(cells: [Cell; 4], Shares { speed, distance, hp, lane }: Shares) {
    for (cell, share) in cells.iter().zip([speed, distance, hp, lane]) {
        cell.figure(percent(share), tone(share));
    }
}
