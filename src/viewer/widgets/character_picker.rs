//! The characters of the user's game data, to start a runner from.

use egui::{Ui, vec2};
use furlong_engine::Stats;
use furlong_formats::{Entry, Outfit, SkillBook};

use super::dialog::{self, Reply};
use super::table::{Highlight, Row};
use super::{editor, page, portrait};
use crate::viewer::widgets;

const ROW_HEIGHT: f32 = 46.0;
/// A new runner's stats, until the user types hers.
const FIRST_STATS: Stats = Stats { speed: 1000, stamina: 700, power: 800, guts: 400, wit: 600 };

#[derive(Default)]
pub struct CharacterPicker {
    query: String,
}

impl CharacterPicker {
    /// The answer has her name, style, aptitudes and unique skill.
    pub fn show(&mut self, ui: &Ui, book: &SkillBook) -> Reply<Entry> {
        dialog::show(ui, "Choose a character", vec2(720.0, 600.0), |ui| {
            let [mut left, mut right] = page::line(ui, 30.0);
            let search = page::search(&mut left, &mut self.query, "Name or outfit", 260.0);
            if right.button("Start from nobody").clicked() {
                return Some(Entry::uma("New runner", Default::default(), FIRST_STATS));
            }

            let all = book.game_data().map_or(&[][..], |game| &game.outfits);
            let mut found: Vec<&Outfit> =
                all.iter().filter(|outfit| page::matches(&outfit.title, &self.query)).collect();
            found.sort_by_key(|outfit| outfit.name());
            if all.is_empty() {
                widgets::empty(ui, "No characters at hand", "They come from the game's own master.mdb.");
            }
            ui.spacing_mut().item_spacing.y = 4.0;
            let clicked = page::rows(ui, "characters", ROW_HEIGHT, found.len(), |ui, rows| {
                found[rows].iter().filter(|outfit| row(ui, outfit, book)).last()
            });
            let only = found.first().filter(|_| found.len() == 1 && page::is_entered(&search));
            clicked.or(only).map(|outfit| outfit.entry(FIRST_STATS))
        })
    }
}

fn row(ui: &mut Ui, outfit: &Outfit, book: &SkillBook) -> bool {
    let entry = outfit.entry(FIRST_STATS);
    let mut row = Row::button(ui, ROW_HEIGHT, &outfit.title, Highlight::Off);
    portrait(ui.painter(), row.left(36.0).square(), &book.appearance(&entry), entry.rules());
    editor::sheet(&row.right(330.0), &entry.aptitudes);
    let unique = book.get(outfit.unique).map_or("", |listing| &listing.name);
    let costume = outfit.title.strip_suffix(outfit.name()).unwrap_or_default();
    row.rest().name_over(outfit.name(), &format!("{costume}{unique}"));
    row.clicked()
}
