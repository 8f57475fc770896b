//! The searchable list of every skill.

use std::collections::BTreeMap;

use egui::{Ui, vec2};
use furlong_formats::{Listing, SkillSource};
use strum::VariantArray;

use super::kind::Kind;
use super::{Scope, skills};
use crate::viewer::widgets::dialog::{self, Reply};
use crate::viewer::widgets::table::{Cell, Highlight};
use crate::viewer::widgets::{self, font, icon, page, palette};

#[derive(Default)]
pub struct SkillPicker {
    query: String,
    kind: Option<Kind>,
    /// Whether skills that cannot fire in this race are listed too.
    everything: bool,
    /// The ids on show, until a filter changes.
    found: Option<Vec<u32>>,
    /// The height of each row that has been drawn. One that is out of sight is not laid out.
    heights: BTreeMap<u32, f32>,
}

impl SkillPicker {
    /// Shows the dialog, if it is open, and gives a skill to add or take away. It stays open for more.
    pub fn toggled(
        open: &mut Option<Self>,
        ui: &Ui,
        title: &str,
        scope: Scope,
        is_chosen: impl Fn(u32) -> bool,
    ) -> Option<u32> {
        let picker = open.as_mut()?;
        let reply = dialog::show(ui, title, vec2(920.0, 640.0), |ui| picker.contents(ui, scope, is_chosen));
        open.take_if(|_| reply == Reply::Dismissed);
        reply.given()
    }

    fn contents(&mut self, ui: &mut Ui, scope: Scope, is_chosen: impl Fn(u32) -> bool) -> Option<u32> {
        let [mut left, mut right] = page::line(ui, 30.0);
        let kinds = Kind::VARIANTS.iter().map(|&kind| (Some(kind), kind.to_string()));
        let kinds = [(None, "All".to_owned())].into_iter().chain(kinds);
        let search = page::search(&mut left, &mut self.query, "Name, id or description", 230.0);
        if search.changed()
            | widgets::segmented(&mut left, &mut self.kind, kinds)
            | right.checkbox(&mut self.everything, "Also those that cannot fire").changed()
        {
            self.found = None;
        }
        let found = self.found.take().unwrap_or_else(|| self.search(scope));
        let found = self.found.insert(found);
        widgets::hint(
            ui,
            format!(
                "{} found. Click a skill to add it, or to take it away. The strip is {} from gate to line, lit where the skill can fire.",
                found.len(),
                scope.course.name
            ),
        );
        if found.is_empty() {
            widgets::empty(ui, "No skill matches", "Try fewer words, or list those that cannot fire too.");
        }
        ui.spacing_mut().item_spacing.y = 4.0;
        let clicked = page::scroll(ui, "skills", |ui| {
            let listings = found.iter().filter_map(|&id| scope.book.get(id));
            let is_clicked = |listing: &&Listing| {
                let height = self.heights.entry(listing.id).or_insert(skills::ROW_HEIGHT);
                pickable(ui, listing, scope, Highlight::when(is_chosen(listing.id)), height)
            };
            listings.filter(is_clicked).last()
        });
        if let ([only], true) = (&found[..], page::is_entered(&search)) {
            let only = scope.book.get(*only).filter(|listing| listing.skill(scope.era).is_ok());
            self.query.clear();
            self.found = None;
            return only.map(|listing| listing.id);
        }
        clicked.map(|listing| listing.id)
    }

    fn search(&self, scope: Scope) -> Vec<u32> {
        let can_fire = |skill| scope.race.is_none_or(|(race, row)| !race.skill_reach(row, skill).is_empty());
        let mut found = scope.book.search(&self.query);
        found.retain(|listing| match listing.skill(scope.era) {
            Ok(skill) => {
                self.kind.is_none_or(|wanted| Kind::all_of(skill).any(|kind| kind == wanted))
                    && (self.everything || listing.is_on(scope.era) && can_fire(skill))
            }
            Err(_) => self.everything && self.kind.is_none(),
        });
        if self.query.trim().is_empty() {
            found.sort_by_key(|listing| listing.source == SkillSource::BuiltIn);
        }
        found.iter().map(|listing| listing.id).collect()
    }
}

/// Draws a row, and returns whether it was clicked.
fn pickable(ui: &mut Ui, listing: &Listing, scope: Scope, chosen: Highlight, height: &mut f32) -> bool {
    let size = vec2(ui.available_width(), *height);
    if !ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, size)) {
        ui.allocate_space(size);
        return false;
    }
    let row = skills::row(ui, listing, scope, chosen, 34.0);
    *height = row.rect.height();
    let (sign, ink) =
        if chosen == Highlight::On { ("✓", palette::ACCENT) } else { (icon::ADD, palette::TEXT_FAINT) };
    Cell::new(ui.painter(), row.rect.with_min_x(row.rect.right() - 48.0)).centred().write(
        sign,
        font::bold(16.0),
        ink,
    );
    row.clicked() && listing.skill(scope.era).is_ok()
}
