//! Undo and redo of the draft, whoever changed it, and the last edited draft from one run to the next.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use egui::util::undoer::{Settings, Undoer};
use egui::{Key, KeyboardShortcut, Modifiers, Ui};
use furlong_formats::{Card, SkillBook};
use serde::{Deserialize, Serialize};

use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{Draft, Egui, Library, Remember, Step, Workspace};
use crate::viewer::widgets::{self, icon};

/// A card that came in a replay or a code holds its whole course, so each step may be a tenth of a megabyte.
const MOST_UNDOS: usize = 100;
/// Where in the user's folder the last field counts as lying, for the path of its course file.
const KEPT_AS: &str = "draft";
const UNDO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Z);
const REDO: [KeyboardShortcut; 2] = [
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z),
    KeyboardShortcut::new(Modifiers::COMMAND, Key::Y),
];

pub(super) fn plugin(app: &mut App) {
    app.remember::<LastEdited>("draft");
    let undoer = Undoer::with_settings(Settings { max_undos: MOST_UNDOS, ..default() });
    let earlier = app.world().resource::<LastEdited>().0.as_deref().and_then(|text| Card::parse(text).ok());
    let earlier = earlier.map(|mut card| {
        card.source.file = Some(app.world().resource::<Library>().home.join(KEPT_AS));
        card
    });
    app.insert_resource(Steps { undoer, earlier, is_edited: false })
        .add_systems(Update, record.after(Step::Load).before(Step::Ui))
        .add_ui(Slot::Resume, resume_row);
}

/// The text of the card that was last edited here.
#[derive(Resource, Default, Serialize, Deserialize)]
struct LastEdited(Option<String>);

#[derive(Resource)]
pub struct Steps {
    undoer: Undoer<Card>,
    /// What was being edited when the app last closed.
    earlier: Option<Card>,
    is_edited: bool,
}

/// A drag, or the typing of a name, is one step.
fn record(
    mut steps: ResMut<Steps>,
    mut last: ResMut<LastEdited>,
    draft: Res<Draft>,
    library: Res<Library>,
    egui: Res<Egui>,
) {
    let is_dragging = egui.input(|input| input.pointer.any_down());
    if !is_dragging && std::mem::take(&mut steps.is_edited) {
        // Only what came with the card is packed. The user's own files are read afresh, as she may edit them.
        last.0 = Some(draft.packed(&SkillBook::builtin()).moved_to(&library.home.join(KEPT_AS)).to_ron());
    }
    let is_typing = egui.text_edit_focused() && egui.memory(|memory| memory.top_modal_layer().is_none());
    if !is_typing && !is_dragging {
        steps.undoer.feed_state(0.0, &draft);
        steps.undoer.add_undo(&draft);
    }
}

fn resume_row(
    InMut(ui): InMut<Ui>,
    mut steps: ResMut<Steps>,
    mut draft: ResMut<Draft>,
    mut workspace: ResMut<NextState<Workspace>>,
) {
    let is_chosen = |card: &mut Card| {
        let names: Vec<&str> = card.runners.iter().map(|runner| runner.name.as_str()).collect();
        widgets::list::link(ui, icon::UNDO, widgets::palette::INFO, "Your last field", &names.join(", "))
    };
    if let Some(card) = steps.earlier.take_if(is_chosen) {
        draft.0 = card;
        workspace.set(Workspace::Setup);
    }
}

#[derive(SystemParam)]
pub struct History<'w>(ResMut<'w, Steps>);

impl History<'_> {
    pub fn edited(&mut self) {
        self.0.is_edited = true;
    }

    pub fn buttons(&mut self, ui: &mut Ui, draft: &mut Card) {
        let Steps { undoer, earlier, is_edited } = &mut *self.0;
        let is_typing = ui.ctx().text_edit_focused();
        let mut asked = |sign, name, enabled: bool, keys: &[KeyboardShortcut]| {
            let button = ui.add_enabled_ui(enabled, |ui| widgets::icon_button(ui, sign, name)).inner;
            button.clicked()
                || !is_typing && keys.iter().any(|keys| ui.input_mut(|input| input.consume_shortcut(keys)))
        };
        // Ctrl+Z also matches with Shift held, so undo's keys are asked for last.
        let undo_clicked = asked(icon::UNDO, "Undo", undoer.has_undo(draft), &[]);
        let redo = asked(icon::REDO, "Redo", undoer.has_redo(draft), &REDO);
        let undo = undo_clicked || !is_typing && ui.input_mut(|input| input.consume_shortcut(&UNDO));
        let resume = earlier.as_ref().is_some_and(|earlier| earlier != draft)
            && ui.button("Resume your last field").clicked();
        let card = match (undo, redo) {
            (true, _) => undoer.undo(draft).cloned(),
            (_, true) => undoer.redo(draft).cloned(),
            _ => earlier.take_if(|_| resume),
        };
        if let Some(card) = card {
            (*draft, *is_edited) = (card, true);
        }
    }
}
