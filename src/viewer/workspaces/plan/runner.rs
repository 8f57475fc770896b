//! One runner of the stable, whose changes are saved as they are made and can be undone.

use std::sync::Arc;

use egui::{TextEdit, Ui};
use furlong_formats::stable::Stable;
use furlong_formats::{Entry, Result, SkillBook, limits};
use furlong_track::Track;

use super::Planning;
use super::cup::Cup;
use super::stable::position;
use crate::viewer::widgets::editor::{self, RunnerEditor, Scope};
use crate::viewer::widgets::table::Row;
use crate::viewer::widgets::{font, icon, page, palette};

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
        let undone = planning.stable.change(&planning.library.home, |stable| undo.apply(stable));
        undone.and_then(|result| planning.notices.report(result));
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
        name_field(ui, entry);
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
            let written =
                planning.stable.change(&planning.library.home, |stable| stable.replace(index, entry, note));
            written.and_then(|result| planning.notices.report(result));
            self.is_unsaved = false;
            self.remember(Undo::Changed { id, entry: saved.0.into(), note: saved.1 });
        }
    }
}

pub fn name_field(ui: &mut Ui, entry: &mut Entry) {
    let name =
        TextEdit::singleline(&mut entry.name).font(font::display(20.0)).char_limit(limits::NAME_CHARACTERS);
    ui.add(name.background_color(palette::PANEL).hint_text("Name").desired_width(f32::INFINITY));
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
