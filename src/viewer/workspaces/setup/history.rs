//! Undo and redo of the draft, whoever changed it, and the last edited draft from one run to the next.

use bevy::prelude::*;
use egui::Ui;
use furlong_formats::{Card, SkillBook};
use serde::{Deserialize, Serialize};

use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{Draft, Egui, Library, Remember, Services, Step, Workspace};
use crate::viewer::widgets::{self, icon, undo};

/// Where in the user's folder the last field counts as lying, for the path of its course file.
const KEPT_AS: &str = "draft";

pub(super) fn plugin(app: &mut App) {
    app.remember::<LastEdited>("draft");
    let history = undo::History::starting_at(&app.world().resource::<Draft>().0);
    let earlier = app.world().resource::<LastEdited>().0.as_deref().and_then(|text| Card::parse(text).ok());
    let earlier = earlier.map(|mut card| {
        card.source.file = Some(app.world().resource::<Library>().home.join(KEPT_AS));
        card
    });
    app.insert_resource(Steps { history, earlier, is_edited: false })
        .add_systems(Update, record.after(Step::Load).before(Step::Ui))
        .add_ui(Slot::Resume, resume_row);
}

/// The text of the card that was last edited here.
#[derive(Resource, Default, Serialize, Deserialize)]
struct LastEdited(Option<String>);

#[derive(Resource)]
pub struct Steps {
    history: undo::History<Card>,
    /// What was being edited when the app last closed.
    earlier: Option<Card>,
    pub is_edited: bool,
}

/// A drag, or the typing of a name, is one step.
fn record(mut steps: ResMut<Steps>, mut last: ResMut<LastEdited>, egui: Res<Egui>, services: Services) {
    let Services { draft, library, .. } = &services;
    let is_dragging = egui.input(|input| input.pointer.any_down());
    if !is_dragging && std::mem::take(&mut steps.is_edited) {
        // Only what came with the card is packed. The user's own files are read afresh, as she may edit them.
        last.0 = Some(draft.packed(&SkillBook::builtin()).moved_to(&library.home.join(KEPT_AS)).to_ron());
    }
    let is_typing = egui.text_edit_focused() && egui.memory(|memory| memory.top_modal_layer().is_none());
    if !is_typing && !is_dragging {
        steps.history.record(draft);
    }
}

fn resume_row(InMut(ui): InMut<Ui>, mut steps: ResMut<Steps>, mut services: Services) {
    let is_chosen = |card: &mut Card| {
        let names: Vec<&str> = card.runners.iter().map(|runner| runner.name.as_str()).collect();
        widgets::list::link(ui, icon::UNDO, widgets::palette::INFO, "Your last field", &names.join(", "))
    };
    if let Some(card) = steps.earlier.take_if(is_chosen) {
        services.draft.0 = card;
        services.go_to(Workspace::Setup);
    }
}

impl Steps {
    pub fn buttons(&mut self, ui: &mut Ui, draft: &mut Card) {
        let stepped = self.history.buttons(ui, draft);
        let is_resumed =
            |earlier: &mut Card| earlier != draft && ui.button("Resume your last field").clicked();
        if let Some(card) = self.earlier.take_if(is_resumed).or(stepped) {
            *draft = card;
            self.is_edited = true;
        }
    }
}
