//! One runner of the stable, whose changes are saved as they are made and can be undone.

use std::sync::Arc;

use egui::{TextEdit, Ui};
use furlong_formats::stable::Stable;
use furlong_formats::{Entry, Result, SkillBook};
use furlong_track::Track;

use super::Planning;
use super::cup::Cup;
use super::stable::position;
use crate::viewer::widgets::editor::{self, RunnerEditor, Scope};
use crate::viewer::widgets::table::Row;
use crate::viewer::widgets::{icon, page};

const NOTE_CHARACTERS: usize = 500;

/// How things were, each runner with her note.
pub enum Undo {
    Deleted(Vec<(Entry, String)>),
    Changed { id: String, entry: Box<Entry>, note: String },
}

#[derive(Default)]
pub struct RunnerPane {
    /// Her id, with her entry and note as they are being typed.
    editing: Option<(String, Entry, String)>,
    is_unsaved: bool,
    editor: RunnerEditor,
    history: Vec<Undo>,
}

impl RunnerPane {
    pub fn remember(&mut self, undo: Undo) {
        // One step takes back all that was done to a runner in a row.
        match (self.history.last(), &undo) {
            (Some(Undo::Changed { id: last, .. }), Undo::Changed { id, .. }) if last == id => {}
            _ => self.history.push(undo),
        }
    }

    pub fn undo_button(&mut self, ui: &mut Ui, planning: &mut Planning) {
        let Some(undo) = self.history.pop_if(|_| ui.button(format!("{} Undo", icon::UNDO)).clicked()) else {
            return;
        };
        self.editing = None;
        planning.change_stable(|stable| undo.apply(stable));
    }

    pub fn show(&mut self, ui: &mut Ui, index: usize, track: &Arc<Track>, planning: &mut Planning) {
        let Some(stable) = &planning.stable.runners else { return };
        let id = stable.id(index).to_owned();
        let saved = (stable.runner(index).clone(), stable.note(index).to_owned());
        // What was changed elsewhere wins, unless there is a change here that is not yet saved.
        self.editing.take_if(|(her, entry, note)| {
            *her != id || !self.is_unsaved && (&*entry, note.trim()) != (&saved.0, &saved.1)
        });
        let (_, entry, note) =
            self.editing.get_or_insert_with(|| (id.clone(), saved.0.clone(), saved.1.clone()));
        ui.add(editor::name_field(entry, 20.0).desired_width(f32::INFINITY));
        ui.add(
            TextEdit::singleline(note)
                .char_limit(NOTE_CHARACTERS)
                .hint_text("Your note on her")
                .desired_width(f32::INFINITY),
        );
        editor::sheet(&Row::card(ui, 38.0).rest(), &entry.aptitudes);
        let book = planning.book();
        page::scroll(ui, "runner", |ui| edit(ui, &mut self.editor, entry, (&planning.cup, track, &book)));

        self.is_unsaved = (&*entry, note.trim()) != (&saved.0, &saved.1);
        if self.is_unsaved && !ui.input(|input| input.pointer.any_down()) {
            planning.change_stable(|stable| stable.replace(index, entry, note));
            self.is_unsaved = false;
            self.remember(Undo::Changed { id, entry: saved.0.into(), note: saved.1 });
        }
    }
}

/// The editor of her stats and skills, for this cup.
pub fn edit(
    ui: &mut Ui,
    editor: &mut RunnerEditor,
    entry: &mut Entry,
    (cup, track, book): (&Cup, &Arc<Track>, &SkillBook),
) {
    let race = cup.trial_race(entry, track, book);
    let race = race.as_ref().map(|race| (&race.prepared, 0));
    editor.show(ui, entry, Scope { book, rules: entry.rules(), era: cup.era, course: &track.course, race });
}

impl Undo {
    fn apply(self, stable: &mut Stable) -> Result<()> {
        match self {
            Self::Changed { id, entry, note } => {
                position(stable, &id).map_or(Ok(()), |index| stable.replace(index, &entry, &note))
            }
            Self::Deleted(runners) => stable.put_back(&runners),
        }
    }
}
