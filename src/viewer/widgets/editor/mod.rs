//! The editor of one runner, under either rule set. It writes only what the user changes.

mod horse;
mod kind;
mod picker;
mod skills;
mod uma;

use egui::Ui;
use furlong_engine::{Course, Era, Prepared, Rules};
use furlong_formats::{Card, Entry, SkillBook, limits};

pub use self::kind::skill_sign;
pub use self::picker::SkillPicker;
pub use self::skills::row as skill_row;
pub use self::uma::{colour_of, sheet};
use super::{CharacterPicker, controls, dialog, font, palette};
use crate::viewer::stage::Runnable;

/// The race that a runner is being edited for.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub book: &'a SkillBook,
    pub rules: Rules,
    pub era: Era,
    pub course: &'a Course,
    /// The race and her row in it, unless it cannot be run as it stands.
    pub race: Option<(&'a Prepared, usize)>,
}

impl<'a> Scope<'a> {
    /// For a runner who has no race yet.
    pub fn on(card: &Card, course: &'a Course, book: &'a SkillBook) -> Self {
        Self { book, rules: card.rules, era: card.era, course, race: None }
    }

    /// For editing the runner in this row.
    pub fn of(race: &'a Runnable, row: usize, book: &'a SkillBook) -> Self {
        Self {
            race: Some((&race.prepared, row)),
            ..Self::on(&race.setup.card, &race.setup.locked.course, book)
        }
    }
}

#[derive(Default)]
pub struct RunnerEditor {
    skills: Option<SkillPicker>,
    characters: Option<CharacterPicker>,
}

impl RunnerEditor {
    pub fn show(&mut self, ui: &mut Ui, entry: &mut Entry, scope: Scope) {
        if scope.rules == Rules::Classic {
            return horse::show(ui, entry, scope.course);
        }
        self.character(ui, entry, scope.book);
        uma::show(ui, entry, scope.course);
        ui.add_space(4.0);
        skills::owned(ui, entry, scope, &mut self.skills);
        ui.add_space(6.0);
        uma::career(ui, entry);
    }

    /// The characters come from the game's data, so without it there is no such line.
    fn character(&mut self, ui: &mut Ui, entry: &mut Entry, book: &SkillBook) {
        if book.game_data().is_some_and(|game| !game.outfits.is_empty())
            && controls::named(ui, "Character", |ui| ui.button("Choose a character…")).clicked()
        {
            self.characters = Some(CharacterPicker::default());
        }
        if let Some(model) = dialog::until_reply(&mut self.characters, |picker| picker.show(ui, book)) {
            book.recast(entry, model);
        }
    }
}

/// Her name, to type over.
pub fn name_field(entry: &mut Entry, size: f32) -> egui::TextEdit<'_> {
    let field = egui::TextEdit::singleline(&mut entry.name).font(font::display(size)).hint_text("Name");
    field.char_limit(limits::NAME_CHARACTERS).background_color(palette::PANEL)
}
