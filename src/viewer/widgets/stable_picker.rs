//! The dialog of saved runners.

use egui::{Ui, vec2};
use furlong_engine::Rules;
use furlong_formats::stable::Stable;
use furlong_formats::{Entry, SkillBook};

use super::dialog::{self, Reply};
use super::runner_row;
use super::table::Highlight;
use crate::viewer::stage::Notices;
use crate::viewer::widgets::{self, icon, page};

#[derive(Default)]
pub struct StablePicker {
    query: String,
    /// Runners deleted while the dialog has been open, who can still be put back.
    deleted: Vec<(Entry, String)>,
}

impl StablePicker {
    /// Lists the runners of these rules.
    pub fn show(
        &mut self,
        ui: &Ui,
        stable: &mut Stable,
        book: &SkillBook,
        rules: Rules,
        notices: &mut Notices,
    ) -> Reply<Entry> {
        dialog::show(ui, "Your stable", vec2(560.0, 560.0), |ui| {
            let [mut left, mut right] = page::line(ui, 30.0);
            let search = page::search(&mut left, &mut self.query, "Name", 220.0);
            if !self.deleted.is_empty() && right.button(format!("{} Undo delete", icon::UNDO)).clicked() {
                self.deleted
                    .pop_if(|runner| notices.report(stable.put_back(std::slice::from_ref(runner))).is_some());
            }
            stable.unread.iter().take(2).for_each(|error| page::problem(ui, error));
            let query = self.query.trim().to_lowercase();
            let is_wanted =
                |runner: &Entry| runner.rules() == rules && runner.name.to_lowercase().contains(&query);
            let listed: Vec<_> =
                stable.runners().enumerate().filter(|(_, runner)| is_wanted(runner)).collect();
            if listed.is_empty() {
                let how =
                    "Save a runner with the button beside her name, or drop a roster export on the window.";
                widgets::empty(ui, "No saved runner here", how);
            }
            let only = listed.first().filter(|_| listed.len() == 1 && page::is_entered(&search));
            let mut picked = only.map(|&(_, runner)| runner.clone());
            let mut binned = None;
            ui.spacing_mut().item_spacing.y = 4.0;
            page::rows(ui, "stable", 46.0, listed.len(), |ui, rows| {
                for &(index, runner) in &listed[rows] {
                    let [_, mut right] = page::line(ui, 46.0);
                    right.add_space(8.0);
                    if widgets::icon_button(&mut right, icon::BIN, "Delete from the stable").clicked() {
                        binned = Some(index);
                    }
                    let row = &mut page::within(ui, right.available_rect_before_wrap());
                    if runner_row(row, runner, &book.appearance(runner), 1, None, Highlight::Off).clicked() {
                        picked = Some(runner.clone());
                    }
                }
            });
            self.deleted.extend(binned.and_then(|index| {
                let note = stable.note(index).to_owned();
                Some((notices.report(stable.remove(index))?, note))
            }));
            picked
        })
    }
}
