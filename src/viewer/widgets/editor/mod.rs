//! The editor of one runner, under either rule set. It writes only what the user changes.

mod horse;
mod kind;
mod picker;
mod skills;
mod uma;

use egui::Ui;
use furlong_engine::{Course, Era, Prepared, Rules};
use furlong_formats::{Entry, Setup, SkillBook};

pub use self::kind::skill_sign;
pub use self::picker::SkillPicker;
pub use self::skills::row as skill_row;
pub use self::uma::{colour_of, sheet};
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
    /// For editing the runner in this row.
    pub fn of(race: &'a Runnable, row: usize, book: &'a SkillBook) -> Self {
        let Setup { card, locked, .. } = &*race.setup;
        Self {
            book,
            rules: card.rules,
            era: card.era,
            course: &locked.course,
            race: Some((&race.prepared, row)),
        }
    }
}

#[derive(Default)]
pub struct RunnerEditor {
    picker: Option<SkillPicker>,
}

impl RunnerEditor {
    pub fn show(&mut self, ui: &mut Ui, entry: &mut Entry, scope: Scope) {
        if scope.rules == Rules::Classic {
            return horse::show(ui, entry, scope.course);
        }
        uma::show(ui, entry, scope.course);
        ui.add_space(4.0);
        skills::owned(ui, entry, scope, &mut self.picker);
        ui.add_space(6.0);
        uma::career(ui, entry);
    }
}
