//! The buttons and keys of undo and redo, and a history for them to move through.

use egui::util::undoer::Undoer;
use egui::{Key, Modifiers, Ui};

use super::{icon, icon_button, is_pressed};

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Undo,
    Redo,
}

/// Ctrl+Z also matches with Shift held, so it comes last.
const KEYS: [(Way, Modifiers, Key); 3] = [
    (Way::Redo, Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z),
    (Way::Redo, Modifiers::COMMAND, Key::Y),
    (Way::Undo, Modifiers::COMMAND, Key::Z),
];

/// Which step is asked for. A text field has an undo of its own, and a drag must end before it can be undone.
pub fn buttons(ui: &mut Ui, is_possible: impl Fn(Way) -> bool) -> Option<Way> {
    let mut ways = [(Way::Undo, icon::UNDO, "Undo", "Ctrl+Z"), (Way::Redo, icon::REDO, "Redo", "Ctrl+Y")];
    if ui.layout().prefer_right_to_left() {
        ways.reverse();
    }
    let clicked = ways.map(|(way, sign, name, keys)| {
        let button = ui.add_enabled_ui(is_possible(way), |ui| icon_button(ui, sign, name)).inner;
        button.on_hover_text(keys).clicked().then_some(way)
    });
    let is_dragging = ui.input(|input| input.pointer.any_down());
    let pressed = KEYS.into_iter().find(|&(_, held, key)| !is_dragging && is_pressed(ui, held, key));
    clicked.into_iter().flatten().next().or(pressed.map(|(way, ..)| way))
}

/// The last hundred states of something.
pub struct History<T>(Undoer<T>);

impl<T: Clone + PartialEq> History<T> {
    pub fn starting_at(state: &T) -> Self {
        let mut history = Self(Undoer::default());
        history.record(state);
        history
    }

    /// Makes whatever has changed one step.
    pub fn record(&mut self, state: &T) {
        self.0.feed_state(0.0, state);
        self.0.add_undo(state);
    }

    /// The state to go back or on to, if one is asked for.
    pub fn buttons(&mut self, ui: &mut Ui, now: &T) -> Option<T> {
        match buttons(ui, |way| if way == Way::Undo { self.0.has_undo(now) } else { self.0.has_redo(now) })? {
            Way::Undo => self.0.undo(now).cloned(),
            Way::Redo => self.0.redo(now).cloned(),
        }
    }
}
