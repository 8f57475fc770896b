//! The three pages about one runner: their controls, beside what has been found so far.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Button, Label, RichText, Ui};
use furlong_analysis::compare::Findings;
use furlong_engine::{Field, Rules};
use furlong_formats::stable::Stable;
use furlong_formats::{Entry, SkillBook};

use super::findings;
use super::inquiry::Inquiry;
use super::paired::PairedRace;
use crate::study::inquiry::{Answer, Comparison, Pick, Ranked};
use crate::viewer::export::share_buttons;
use crate::viewer::stage::{Notices, Runnable};
use crate::viewer::widgets::controls::menu;
use crate::viewer::widgets::dialog;
use crate::viewer::widgets::editor::{RunnerEditor, Scope, SkillPicker, skill_row};
use crate::viewer::widgets::table::Highlight;
use crate::viewer::widgets::{self, StablePicker, page};

#[derive(Default)]
pub struct TrialPages {
    /// The row of the runner under study.
    pub runner: usize,
    /// The field and her row when the other build was begun, and that build.
    builds: Option<(Vec<Entry>, usize, OtherBuild)>,
    editor: RunnerEditor,
    stable: Option<(StablePicker, Stable)>,
    paired: PairedRace,
    pub shortlist: BTreeSet<u32>,
    picker: Option<SkillPicker>,
    pub ranked: Ranked,
    /// The variant of a ranking that is shown in detail.
    pub finding: Option<usize>,
}

#[derive(Clone, PartialEq)]
pub struct OtherBuild {
    pub entry: Entry,
    /// The runner of the card whom it began as, if not herself. That one leaves the field.
    pub row: Option<usize>,
}

impl OtherBuild {
    /// Of two runners it is the other, as on the command line. Otherwise it starts as herself.
    fn first(runners: &[Entry], row: usize) -> Self {
        let other = (runners.len() == 2).then(|| 1 - row);
        Self { entry: runners[other.unwrap_or(row)].clone(), row: other }
    }
}

fn so_far<'a>(ui: &mut Ui, inquiry: &'a Inquiry) -> Option<(&'a Arc<Comparison>, &'a Findings)> {
    match inquiry.answer(ui)? {
        Answer::Trial(comparison, findings) => Some((comparison, findings)),
        Answer::Odds(..) => None,
    }
}

fn notes(ui: &mut Ui, comparison: &Comparison) {
    if !comparison.meeting.notes.is_empty() {
        widgets::hint(ui, comparison.meeting.notes.join(" "));
    }
}

impl TrialPages {
    pub fn is_picking(&self) -> bool {
        self.picker.is_some()
    }

    /// It outlasts changes to the rest of the field, but not to her or to the runner whom it began as.
    pub fn other_build(&mut self, race: &Runnable) -> &mut OtherBuild {
        let runners = &race.setup.card.runners;
        let row = self.runner;
        self.builds.take_if(|(field, began_at, other)| {
            *began_at != row
                || [row].into_iter().chain(other.row).any(|row| field.get(row) != runners.get(row))
        });
        &mut self.builds.get_or_insert_with(|| (runners.clone(), row, OtherBuild::first(runners, row))).2
    }

    pub fn builds(
        &mut self,
        ui: &mut Ui,
        inquiry: &Inquiry,
        race: &Runnable,
        book: &SkillBook,
        notices: &mut Notices,
    ) -> Option<Pick> {
        let [mut build, mut result, mut paired] = page::panes(ui, [1.05, 1.0, 1.1]);
        self.build_pane(&mut build, race, book, notices);
        let her = &race.setup.card.runners[self.runner];
        if self.other_build(race).entry == *her {
            let how = "Change her on the left, or swap in another runner. Both then run from the same gate, on the same luck.";
            widgets::empty(&mut result, "Both builds are the same", how);
            return None;
        }
        let (comparison, findings) = so_far(&mut result, inquiry)?;
        let finding = &findings.variants[0];
        notes(&mut result, comparison);
        let meeting = &comparison.meeting;
        share_buttons(&mut result, || findings::poster(&meeting.setup, meeting.row, findings));
        let from_bars = findings::pair(&mut result, findings, finding, race.setup.card.rules, ["A", "B"]);
        self.paired.show(&mut paired, comparison, finding, inquiry.batch).or(from_bars)
    }

    pub fn ranking(
        &mut self,
        ui: &mut Ui,
        inquiry: &Inquiry,
        race: &Runnable,
        book: &SkillBook,
    ) -> Option<Pick> {
        let [mut table, mut detail] = page::panes(ui, [1.7, 1.0]);
        let mut prices = self.ranking_controls(&mut table, race, book);
        let (comparison, findings) = so_far(&mut table, inquiry)?;
        if findings.variants.iter().any(|finding| finding.cost.is_some()) {
            let orders = [(Ranked::ByLengths, "By lengths"), (Ranked::PerPoint, "Per skill point")];
            widgets::segmented(&mut prices, &mut self.ranked, orders);
        } else if race.setup.card.rules == Rules::Uma {
            widgets::hint(&mut prices, "This game data has no prices");
        }
        notes(&mut table, comparison);
        let ranked =
            if self.ranked == Ranked::PerPoint { findings.ranked_per_point() } else { findings.ranked() };
        let from_table = findings::ranking(&mut table, &ranked, &mut self.finding, book);
        let finding =
            self.finding.and_then(|index| findings.variants.get(index)).or(ranked.first().copied())?;
        detail.add(Label::new(RichText::new(&finding.label).heading()).truncate());
        if let Some(listing) = finding.skill.and_then(|id| book.get(id)) {
            skill_row(&mut detail, listing, Scope::of(race, self.runner, book), Highlight::Off, 0.0);
        }
        findings::pair(&mut detail, findings, finding, race.setup.card.rules, ["As she stands", "Changed"])
            .or(from_table)
    }

    pub fn stamina(&mut self, ui: &mut Ui, inquiry: &Inquiry, race: &Runnable) -> Option<Pick> {
        let [mut pane] = page::panes(ui, [1.0]);
        self.choose_runner(&mut page::line(&mut pane, 28.0)[0], race);
        let stamina = match &race.setup.locked.field {
            Field::Uma(field) => field.runners[self.runner].stats.stamina,
            Field::Classic(field) => field.horses[self.runner].stamina.into(),
        };
        let (comparison, findings) = so_far(&mut pane, inquiry)?;
        notes(&mut pane, comparison);
        findings::ladder(&mut pane, findings, stamina, race.setup.card.rules)
    }

    fn choose_runner(&mut self, ui: &mut Ui, race: &Runnable) {
        let runners = &race.setup.card.runners;
        widgets::add_portrait(ui, 28.0, &race.setup.appearance(self.runner), race.setup.card.rules);
        let chosen =
            menu(ui, "runner", 150.0, self.runner, 0..runners.len(), |row| runners[row].name.clone());
        self.runner = chosen.unwrap_or(self.runner);
    }

    fn build_pane(&mut self, ui: &mut Ui, race: &Runnable, book: &SkillBook, notices: &mut Notices) {
        let card = &race.setup.card;
        let row = self.runner;
        let mut other = self.other_build(race).clone();
        let [mut left, mut right] = page::line(ui, 28.0);
        let first = OtherBuild::first(&card.runners, row);
        if right.add_enabled(other != first, Button::new("Reset")).clicked() {
            other = first;
        }
        right.menu_button("Swap in", |ui| {
            if let Some(home) = book.home().filter(|_| ui.button("A runner from the stable…").clicked()) {
                self.stable =
                    notices.report(Stable::load(home)).map(|stable| (StablePicker::default(), stable));
            }
            for (twin_row, twin) in card.runners.iter().enumerate() {
                if ui.button(&twin.name).clicked() {
                    other = OtherBuild { entry: twin.clone(), row: Some(twin_row).filter(|&it| it != row) };
                }
            }
        });
        let pick = |(picker, stable): &mut (StablePicker, Stable)| {
            picker.show(ui, stable, book, card.rules, notices)
        };
        other = dialog::until_reply(&mut self.stable, pick)
            .map_or(other, |entry| OtherBuild { entry, row: None });
        widgets::section(ui, &format!("Build B: {}", other.entry.name));
        let in_her_gate = Entry { gate: card.runners[row].gate, ..other.entry.clone() };
        let changed = race.setup.with_entry(row, in_her_gate, book).and_then(Runnable::new);
        let scope = Scope::of(changed.as_ref().unwrap_or(race), row, book);
        page::scroll(ui, "build", |ui| self.editor.show(ui, &mut other.entry, scope));
        self.builds = Some((card.runners.clone(), row, other));
        left.label(widgets::bold("A"));
        self.choose_runner(&mut left, race);
    }

    /// Returns the right end of its line, which is still free.
    fn ranking_controls(&mut self, ui: &mut Ui, race: &Runnable, book: &SkillBook) -> Ui {
        let [mut left, right] = page::line(ui, 28.0);
        self.choose_runner(&mut left, race);
        if race.setup.card.rules == Rules::Classic {
            self.picker = None;
            return right;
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
        let scope = Scope::of(race, self.runner, book);
        let is_listed = |id| self.shortlist.contains(&id);
        if let Some(id) = SkillPicker::toggled(&mut self.picker, ui, "Skills to rank", scope, is_listed) {
            self.shortlist = &self.shortlist ^ &BTreeSet::from([id]);
        }
        right
    }
}
