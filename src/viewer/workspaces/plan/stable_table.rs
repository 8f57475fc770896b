//! The stable as a table: sorted, filtered, and picked from several at once.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Button, Ui};
use furlong_engine::{Aptitude, Course, MAX_RUNNERS, Rules, Style};
use furlong_formats::stable::Stable;
use furlong_formats::{Entry, SkillBook};
use furlong_track::Track;

use super::cup::{Cup, Pick};
use super::runner::{RunnerPane, Undo};
use super::stable::position;
use super::{Page, Planning};
use crate::viewer::stage::Workspace;
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::Column::{Left, Right};
use crate::viewer::widgets::table::{Highlight, Row, Sort, Table};
use crate::viewer::widgets::{self, CharacterPicker, dialog, editor, font, icon, page, portrait, words};

const ROW_HEIGHT: f32 = 38.0;
const TABLE: Table<10> = Table([
    Left("Runner", 3.6),
    Left("Style", 1.45),
    Right("Speed", 0.75),
    Right("Stam.", 0.75),
    Right("Power", 0.75),
    Right("Guts", 0.75),
    Right("Wit", 0.75),
    Right("Here", 0.95),
    Right("Skills", 0.75),
    Right("Team", 1.0),
]);

#[derive(Clone, Default, PartialEq)]
struct Filter {
    /// Words of her name or her note.
    words: String,
    /// Words of the name of one of her skills.
    skill: String,
    suits_course: bool,
    sort: Sort,
}

#[derive(Default)]
pub struct StablePage {
    filter: Filter,
    /// The positions on show, and what they were worked out from.
    listed: Option<((Filter, Cup, u64, usize), Vec<usize>)>,
    /// By id.
    selected: BTreeSet<String>,
    /// Where a run of rows starts when Shift is held.
    anchor: usize,
    picker: Option<CharacterPicker>,
    runner: RunnerPane,
}

impl StablePage {
    pub fn show(&mut self, ui: &mut Ui, header: &mut Ui, track: &Arc<Track>, planning: &mut Planning) {
        let [mut table, mut side] = page::panes(ui, [2.0, 1.05]);
        self.header(header, planning);
        let Some(stable) = &planning.stable.runners else {
            return widgets::empty(&mut table, "Reading the stable", "");
        };
        self.table(
            &mut table,
            stable,
            (&planning.cup, planning.stable.revision),
            &track.course,
            &planning.book(),
        );
        let is_selected = |index: &usize| self.selected.contains(stable.id(*index));
        let chosen: Vec<usize> = (0..stable.runners().len()).filter(is_selected).collect();
        if chosen.is_empty() {
            return widgets::empty(
                &mut side,
                "Nobody is selected",
                "Click a runner. Hold Ctrl or Shift to select several.",
            );
        }
        let revision = planning.stable.revision;
        self.actions(&mut side, &chosen, planning);
        match chosen[..] {
            _ if planning.stable.revision != revision => ui.ctx().request_repaint(),
            [index] => self.runner.show(&mut side, index, track, planning),
            _ => widgets::empty(&mut side, &format!("{} runners are selected", chosen.len()), ""),
        }
    }

    fn header(&mut self, ui: &mut Ui, planning: &mut Planning) {
        if ui.add(widgets::primary_button(format!("{} New runner", icon::ADD))).clicked() {
            self.picker = Some(CharacterPicker::default());
        }
        if ui.button(format!("{} Import a roster…", icon::OPEN)).clicked() {
            planning.browse.files();
        }
        self.runner.undo_button(ui, planning);
        let book = planning.book();
        let Some(entry) = dialog::until_reply(&mut self.picker, |picker| picker.show(ui, &book)) else {
            return;
        };
        let added = planning.change_stable(|stable| {
            stable
                .add(&entry)
                .map(|_| stable.runners().position(|kept| *kept == entry).map(|it| stable.id(it).to_owned()))
        });
        self.selected = added.flatten().into_iter().collect();
        self.filter = Filter { sort: self.filter.sort, ..Filter::default() };
    }

    fn table(
        &mut self,
        ui: &mut Ui,
        stable: &Stable,
        (cup, revision): (&Cup, u64),
        course: &Course,
        book: &SkillBook,
    ) {
        let [mut left, mut right] = page::line(ui, 30.0);
        page::search(&mut left, &mut self.filter.words, "Name or note", 150.0);
        page::search(&mut left, &mut self.filter.skill, "Has the skill", 150.0);
        left.checkbox(&mut self.filter.suits_course, format!("Suits {}", course.name));
        stable.unread.iter().take(2).for_each(|error| page::problem(ui, error));
        TABLE.sortable_heads(ui, &mut self.filter.sort);
        let key = (self.filter.clone(), cup.clone(), revision, stable.runners().len());
        self.listed.take_if(|(made_from, _)| *made_from != key);
        let (_, listed) =
            self.listed.get_or_insert_with(|| (key, self.filter.apply(stable, cup, course, book)));
        if right
            .add_enabled(!listed.is_empty(), Button::new(format!("Select all {}", listed.len())))
            .clicked()
        {
            self.selected = listed.iter().map(|&index| stable.id(index).to_owned()).collect();
        }
        if listed.is_empty() {
            widgets::empty(
                ui,
                "No runner here",
                "Drop a roster export or a spreadsheet on the window, or loosen the filters.",
            );
        }
        ui.spacing_mut().item_spacing.y = 3.0;
        let clicked = page::rows(ui, "stable", ROW_HEIGHT, listed.len(), |ui, rows| {
            let lit = |index| Highlight::when(self.selected.contains(stable.id(index)));
            rows.filter(|&line| row(ui, stable, listed[line], lit(listed[line]), (cup, course, book))).last()
        });
        let Some(line) = clicked else { return };
        let id = |line: usize| stable.id(listed[line]).to_owned();
        let keys = ui.input(|input| input.modifiers);
        if keys.shift {
            let anchor = self.anchor.min(listed.len() - 1);
            self.selected.extend((anchor.min(line)..=anchor.max(line)).map(id));
        } else {
            let clicked = BTreeSet::from([id(line)]);
            self.selected = if keys.command { &self.selected ^ &clicked } else { clicked };
            self.anchor = line;
        }
    }

    fn actions(&mut self, ui: &mut Ui, chosen: &[usize], planning: &mut Planning) {
        let Some(stable) = &planning.stable.runners else { return };
        let entries = || chosen.iter().map(|&index| stable.runner(index).clone());
        let [mut left, mut right] = page::line(ui, 28.0);
        left.spacing_mut().item_spacing.x = 4.0;
        planning
            .cup
            .pick_buttons(&mut left, &chosen.iter().map(|&index| stable.id(index)).collect::<Vec<_>>());
        let race = left.add_enabled(chosen.len() <= MAX_RUNNERS, Button::new("Race"));
        if race.on_hover_text("Make them the current field, on this cup's course").clicked() {
            planning.services.draft.0 = planning.cup.card(entries().collect());
            planning.services.go_to(Workspace::Setup);
        }
        if left.add_enabled(chosen.len() == 1, Button::new("Buy skills")).clicked() {
            planning.list.shop_for(entries().collect(), 0);
            *planning.page = Page::Shop;
        }
        if widgets::icon_button(&mut right, icon::BIN, "Delete from the stable").clicked() {
            let ids = std::mem::take(&mut self.selected);
            let mut gone = Vec::new();
            planning.change_stable(|stable| {
                chosen.iter().rev().try_for_each(|&index| {
                    let note = stable.note(index).to_owned();
                    stable.remove(index).map(|entry| gone.push((entry, note)))
                })
            });

            self.runner.remember(Undo::Deleted(gone));
            let still_there =
                |id: &String| planning.stable.runners.as_ref().and_then(|it| position(it, id)).is_some();
            self.selected = ids.into_iter().filter(still_there).collect();
        }
    }
}

impl Filter {
    fn apply(&self, stable: &Stable, cup: &Cup, course: &Course, book: &SkillBook) -> Vec<usize> {
        let skills: Option<BTreeSet<u32>> = (!self.skill.trim().is_empty())
            .then(|| book.search_names(&self.skill).iter().map(|it| it.id).collect());
        let is_wanted = |&index: &usize| {
            let entry = stable.runner(index);
            let text = format!("{} {}", entry.name, stable.note(index));
            let mut owned = entry.skills.iter().filter_map(|skill| book.find(skill).ok()?);
            entry.rules() == Rules::Uma
                && page::matches(&text, &self.words)
                && (!self.suits_course || entry.fitness(course) >= Aptitude::B)
                && skills.as_ref().is_none_or(|wanted| owned.any(|listing| wanted.contains(&listing.id)))
        };
        // The stable comes by name, which is the first column's order and settles ties in the others.
        let key = |&index: &usize| {
            let entry = stable.runner(index);
            let figure = match self.sort.column {
                0 => index,
                1 => entry.style.unwrap_or_default() as usize,
                stat @ 2..=6 => entry.stats.unwrap_or_default().into_array()[stat - 2].into(),
                7 => {
                    100 * entry.fitness(course) as usize
                        + letters(entry, course).map(|it| it as usize).iter().sum::<usize>()
                }
                8 => entry.skills.len(),
                _ => cup.pick_of(stable.id(index)).map_or(0, |pick| if pick == Pick::Pinned { 2 } else { 1 }),
            };
            if self.sort.is_descending { usize::MAX - figure } else { figure }
        };
        let mut listed: Vec<usize> = (0..stable.runners().len()).filter(is_wanted).collect();
        listed.sort_by_cached_key(key);
        listed
    }
}

/// Her aptitudes for this distance, this surface and her style.
fn letters(entry: &Entry, course: &Course) -> [Aptitude; 3] {
    let here = entry.aptitudes.in_race(course, entry.style.unwrap_or(Style::Pace));
    [here.distance, here.surface, here.style]
}

fn row(
    ui: &mut Ui,
    stable: &Stable,
    index: usize,
    lit: Highlight,
    (cup, course, book): (&Cup, &Course, &SkillBook),
) -> bool {
    let entry = stable.runner(index);
    let line = Row::button(ui, ROW_HEIGHT, &entry.name, lit);
    let [who, style, stats @ .., here, skills, team] = TABLE.cells(&line);
    portrait(ui.painter(), who.part(0.0, 30.0).square(), &book.appearance(entry), Rules::Uma);
    // Without a note, her unique skill tells one outfit from another.
    let unique = entry.skills.first().and_then(|skill| book.find(skill).ok()?).map_or("", |it| &it.name);
    who.after(37.0)
        .name_over(&entry.name, Some(stable.note(index)).filter(|it| !it.is_empty()).unwrap_or(unique));
    style.figure(words::style(entry.style.unwrap_or_default(), Rules::Uma), TEXT_DIM);
    for (cell, stat) in stats.iter().zip(entry.stats.unwrap_or_default().into_array()) {
        cell.figure(stat.to_string(), TEXT);
    }
    for (place, letter) in (0..).zip(letters(entry, course)) {
        let cell = here.part(here.rect.width() - 14.0 * (3 - place) as f32, 14.0).centred();
        cell.write(letter.to_string(), font::display(14.0), editor::colour_of(letter));
    }
    skills.figure(entry.skills.len().to_string(), TEXT_DIM);
    match cup.pick_of(stable.id(index)) {
        Some(Pick::Pinned) => _ = team.pill("Pinned", ACCENT),
        Some(Pick::Barred) => _ = team.pill("Barred", BAD),
        None => {}
    }
    line.clicked()
}
