//! The three pages about one runner: their controls, beside what has been found so far.

use std::collections::BTreeSet;

use egui::{Button, Label, RichText, Ui, vec2};
use furlong_analysis::compare::Findings;
use furlong_engine::{Field, Rules};
use furlong_formats::stable::Stable;
use furlong_formats::{Entry, SkillBook};

use super::findings::{self, Pick};
use crate::viewer::stage::Notices;
use crate::viewer::stage::Runnable;
use crate::viewer::widgets::StablePicker;
use crate::viewer::widgets::controls::menu;
use crate::viewer::widgets::dialog::{self, Reply};
use crate::viewer::widgets::editor::RunnerEditor;
use crate::viewer::widgets::editor::Scope;
use crate::viewer::widgets::editor::SkillPicker;
use crate::viewer::widgets::editor::skill_row;
use crate::viewer::widgets::portrait;
use crate::viewer::widgets::table::Highlight;
use crate::viewer::widgets::{self, page};

/// The findings, if there are any yet, or why there will be none.
type Found<'a> = Result<Option<&'a Findings>, &'a anyhow::Error>;

#[derive(Default)]
pub struct TrialPages {
    /// The row of the runner under study.
    pub runner: usize,
    /// The runner whom the other build began as, and that build.
    builds: Option<(Entry, Entry)>,
    editor: RunnerEditor,
    stable: Option<(StablePicker, Stable)>,
    pub shortlist: BTreeSet<u32>,
    picker: Option<SkillPicker>,
    per_point: bool,
    /// The variant of a ranking that is shown in detail.
    pub finding: Option<usize>,
}

fn so_far<'a>(ui: &mut Ui, found: Found<'a>) -> Option<&'a Findings> {
    if let Ok(None) = found {
        widgets::empty(ui, "They're off", "The first figures are on their way.");
    }
    found.inspect_err(|error| page::problem(ui, format!("{error:#}"))).ok().flatten()
}

impl TrialPages {
    pub fn is_picking(&self) -> bool {
        self.picker.is_some()
    }

    pub fn other_build(&mut self, runner: &Entry) -> &mut Entry {
        self.builds.take_if(|(began_as, _)| began_as != runner);
        &mut self.builds.get_or_insert_with(|| (runner.clone(), runner.clone())).1
    }

    pub fn builds(
        &mut self,
        ui: &mut Ui,
        found: Found,
        race: &Runnable,
        book: &SkillBook,
        notices: &mut Notices,
    ) -> Option<Pick> {
        let [mut build, mut result] = page::panes(ui, [1.0, 1.35]);
        self.build_pane(&mut build, race, book, notices);
        if self.builds.as_ref().is_some_and(|(began_as, other)| began_as == other) {
            let how = "Change her on the left, or swap in another runner. Both then run from the same gate, on the same luck.";
            widgets::empty(&mut result, "Both builds are the same", how);
            return None;
        }
        let findings = so_far(&mut result, found)?;
        findings::pair(&mut result, findings, &findings.variants[0], race.setup.card.rules)
    }

    pub fn ranking(&mut self, ui: &mut Ui, found: Found, race: &Runnable, book: &SkillBook) -> Option<Pick> {
        let [mut table, mut detail] = page::panes(ui, [1.7, 1.0]);
        self.ranking_controls(&mut table, race, book);
        let findings = so_far(&mut table, found)?;
        let from_table = findings::ranking(&mut table, findings, self.per_point, &mut self.finding, book);
        let finding =
            self.finding.map(|index| &findings.variants[index]).or(findings.ranked().first().copied())?;
        detail.add(Label::new(RichText::new(&finding.label).heading()).truncate());
        if let Some(listing) = finding.skill.and_then(|id| book.get(id)) {
            skill_row(&mut detail, listing, Scope::of(race, self.runner, book), Highlight::Off, 0.0);
        }
        findings::pair(&mut detail, findings, finding, race.setup.card.rules).or(from_table)
    }

    pub fn stamina(&mut self, ui: &mut Ui, found: Found, race: &Runnable) -> Option<Pick> {
        let [mut pane] = page::panes(ui, [1.0]);
        self.choose_runner(&mut page::line(&mut pane, 28.0)[0], race);
        let stamina = match &race.setup.locked.field {
            Field::Uma(field) => field.runners[self.runner].stats.stamina,
            Field::Classic(field) => field.horses[self.runner].stamina.into(),
        };
        let findings = so_far(&mut pane, found)?;
        findings::ladder(&mut pane, findings, stamina, race.setup.card.rules)
    }

    fn choose_runner(&mut self, ui: &mut Ui, race: &Runnable) {
        let runners = &race.setup.card.runners;
        let (_, face) = ui.allocate_space(vec2(28.0, 28.0));
        portrait(ui.painter(), face, &race.setup.appearance(self.runner), race.setup.card.rules);
        let chosen =
            menu(ui, "runner", 190.0, self.runner, 0..runners.len(), |row| runners[row].name.clone());
        self.runner = chosen.unwrap_or(self.runner);
    }

    fn build_pane(&mut self, ui: &mut Ui, race: &Runnable, book: &SkillBook, notices: &mut Notices) {
        let (card, row) = (&race.setup.card, self.runner);
        let mut other = self.other_build(&card.runners[row]).clone();
        let [mut left, mut right] = page::line(ui, 28.0);
        if right.add_enabled(other != card.runners[row], Button::new("Reset")).clicked() {
            other.clone_from(&card.runners[row]);
        }
        right.menu_button("Swap in", |ui| {
            if let Some(home) = book.home().filter(|_| ui.button("A runner from the stable…").clicked()) {
                self.stable =
                    notices.report(Stable::load(home)).map(|stable| (StablePicker::default(), stable));
            }
            for twin in &card.runners {
                if ui.button(&twin.name).clicked() {
                    other.clone_from(twin);
                }
            }
        });
        let pick = |(picker, stable): &mut (StablePicker, Stable)| {
            picker.show(ui, stable, book, card.rules, notices)
        };
        other = dialog::until_reply(&mut self.stable, pick).unwrap_or(other);
        widgets::section(ui, &format!("Changed build: {}", other.name));
        let in_her_gate = Entry { gate: card.runners[row].gate, ..other.clone() };
        let changed = race.setup.with_entry(row, in_her_gate, book).and_then(Runnable::new);
        let scope = Scope::of(changed.as_ref().unwrap_or(race), row, book);
        page::scroll(ui, "build", |ui| self.editor.show(ui, &mut other, scope));
        *self.other_build(&card.runners[row]) = other;
        self.choose_runner(&mut left, race);
    }

    fn ranking_controls(&mut self, ui: &mut Ui, race: &Runnable, book: &SkillBook) {
        let [mut left, mut right] = page::line(ui, 28.0);
        self.choose_runner(&mut left, race);
        if race.setup.card.rules == Rules::Classic {
            self.picker = None;
            return;
        }
        if book.listings().any(|listing| listing.cost.is_some()) {
            widgets::segmented(
                &mut right,
                &mut self.per_point,
                [(false, "By lengths"), (true, "Per skill point")],
            );
        } else {
            self.per_point = false;
            widgets::hint(&mut right, "Prices come with game data");
        }
        let count = self.shortlist.len();
        if left
            .button(if count == 0 { "Choose skills…".to_owned() } else { format!("{count} chosen…") })
            .clicked()
        {
            self.picker = Some(SkillPicker::default());
        }
        if count > 0 && left.button("All she could use").clicked() {
            self.shortlist.clear();
        }
        let Some(picker) = &mut self.picker else { return };
        match picker
            .show(ui, "Skills to rank", Scope::of(race, self.runner, book), |id| self.shortlist.contains(&id))
        {
            Reply::Given(id) => self.shortlist = &self.shortlist ^ &BTreeSet::from([id]),
            Reply::Waiting => {}
            Reply::Dismissed => self.picker = None,
        }
    }
}
