//! The cup that is being planned, and its rivals.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::prelude::Resource;
use egui::{Button, Ui};
use furlong_analysis::fixture::Moods;
use furlong_engine::{Conditions, Era, Mood, Stats, Style};
use furlong_formats::{Card, Entry, OutputKind, ScheduledCup, SkillBook};
use furlong_track::Track;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::Planning;
use crate::study::Format;
use crate::viewer::stage::{ChangeRivals, Runnable};
use crate::viewer::widgets::controls::{menu, named};
use crate::viewer::widgets::{self, CourseCard, controls, dialog, icon, page};

/// Tokyo turf 2400.
const FIRST_COURSE: &str = "10606";

#[derive(Resource, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cup {
    /// Where it came from the game's schedule.
    pub name: Option<String>,
    pub course: String,
    pub era: Era,
    pub conditions: Conditions,
    pub format: Format,
    pub moods: Moods,
    /// Runners who must be in the team, and who must not, by their ids in the stable.
    pub pinned: BTreeSet<String>,
    pub barred: BTreeSet<String>,
}

impl Default for Cup {
    fn default() -> Self {
        Self {
            name: None,
            course: FIRST_COURSE.to_owned(),
            era: Era::default(),
            conditions: Conditions::default(),
            format: Format::default(),
            moods: Moods::Random,
            pinned: BTreeSet::new(),
            barred: BTreeSet::new(),
        }
    }
}

/// What the user has said of one runner's place in the team.
#[derive(Clone, Copy, PartialEq)]
pub enum Pick {
    Pinned,
    Barred,
}

impl Cup {
    pub fn card(&self, runners: Vec<Entry>) -> Card {
        let mut card = Card { era: self.era, ..Card::new(&self.course, runners) };
        card.set_conditions(self.conditions);
        card
    }

    /// Her race against one plain runner of each style, which tells where her skills can fire.
    pub fn trial_race(&self, entry: &Entry, track: &Arc<Track>, book: &SkillBook) -> Option<Runnable> {
        let others = [Style::Front, Style::Pace, Style::Late, Style::End];
        let others = others.map(|style| Entry::uma("", style, Stats::from_fn(|_| 1)));
        let her = Entry { gate: None, ..entry.clone() };
        self.card([her].into_iter().chain(others).collect())
            .lock_on(track.clone(), book)
            .and_then(Runnable::new)
            .ok()
    }

    pub fn pick_of(&self, id: &str) -> Option<Pick> {
        let pinned = self.pinned.contains(id).then_some(Pick::Pinned);
        pinned.or(self.barred.contains(id).then_some(Pick::Barred))
    }

    /// Buttons that pin or bar these runners, or free them again.
    pub fn pick_buttons(&mut self, ui: &mut Ui, ids: &[&str]) {
        for (pick, label, why) in
            [(Pick::Pinned, "Pin", "Put her in every team"), (Pick::Barred, "Bar", "Put her in no team")]
        {
            let is_on = ids.iter().all(|id| self.pick_of(id) == Some(pick));
            if ui.add(Button::new(label).selected(is_on)).on_hover_text(why).clicked() {
                for &id in ids {
                    self.pinned.remove(id);
                    self.barred.remove(id);
                    let set = if pick == Pick::Pinned { &mut self.pinned } else { &mut self.barred };
                    set.extend((!is_on).then(|| id.to_owned()));
                }
            }
        }
    }
}

#[derive(Default)]
pub struct CupPane {
    /// The course and era that were last looked up, and what came of it.
    found: Option<(String, Era, Option<Arc<Track>>)>,
    course: CourseCard,
    is_asking_to_clear: bool,
}

impl CupPane {
    pub fn track(&mut self, planning: &Planning) -> Option<Arc<Track>> {
        let cup = &planning.cup;
        self.found.take_if(|(course, era, _)| (&*course, *era) != (&cup.course, cup.era));
        let find =
            || (cup.course.clone(), cup.era, cup.card(Vec::new()).track(Some(&planning.library.home)).ok());
        self.found.get_or_insert_with(find).2.clone()
    }

    pub fn show(&mut self, ui: &mut Ui, planning: &mut Planning) {
        let before = planning.cup.clone();
        let mut cup = before.clone();
        let track = self.track(planning);
        page::scroll(ui, "cup", |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            self.course.show(ui, &mut cup.course, track.as_deref(), 70.0, || {
                planning.library.home.catalogue(cup.era)
            });
            day(ui, &mut cup);
            if (&cup.course, cup.conditions) != (&before.course, before.conditions) {
                cup.name = None;
            }
            schedule(ui, &mut cup, planning);
            ui.add_space(6.0);
            self.rivals(ui, planning);
        });
        if cup != before {
            *planning.cup = cup;
            ui.ctx().request_repaint();
        }
    }

    fn rivals(&mut self, ui: &mut Ui, planning: &mut Planning) {
        let rivals = planning.pool.rivals.clone();
        let [mut left, mut right] = page::line(ui, 24.0);
        widgets::section(&mut left, "Rivals");
        right.menu_button(format!("{} Add", icon::ADD), |ui| {
            if ui.button("Captures, a roster or a club's file…").clicked() {
                planning.rivals.write(ChangeRivals::ChooseFiles);
            }
            if ui.button("A folder of captures…").clicked() {
                planning.rivals.write(ChangeRivals::ChooseFolder);
            }
        });
        let Some(rivals) = rivals.filter(|_| !planning.pool.is_reading()) else {
            let none = "Made up: strong teams for this course. Drop captures here to race real ones.";
            widgets::hint(ui, if planning.pool.is_reading() { "Reading…" } else { none });
            return;
        };
        let (teams, singles) = (rivals.teams.len(), rivals.singles.len());
        widgets::hint(
            ui,
            format!(
                "{teams} real teams and {singles} other runners. Each race draws anew from those that suit the course."
            ),
        );
        self.is_asking_to_clear |= widgets::icon_button(&mut right, icon::BIN, "Empty the pool").clicked();
        if widgets::icon_button(&mut right, icon::SAVE, "Save the pool to share. It holds no player's name")
            .clicked()
        {
            planning.save_as.ask_for(OutputKind::Other, "rivals.json", move |path| Ok(rivals.save(path)?));
        }
        let question = "The files that it came from stay as they are.";
        if dialog::confirm(
            ui,
            &mut self.is_asking_to_clear,
            "Empty the pool?",
            question,
            ["Empty it", "Keep it"],
        ) {
            planning.rivals.write(ChangeRivals::Clear);
        }
    }
}

fn listed<T: Copy + PartialEq>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    all: &[T],
    label: impl Fn(T) -> String,
) {
    let chosen =
        named(ui, name, |ui| menu(ui, name, ui.available_width(), *value, all.iter().copied(), label));
    *value = chosen.unwrap_or(*value);
}

fn day(ui: &mut Ui, cup: &mut Cup) {
    fn any(ui: &mut Ui, name: &str, value: &mut impl controls::Word) {
        named(ui, name, |ui| controls::word_menu(ui, name, ui.available_width(), value));
    }
    any(ui, "Ground", &mut cup.conditions.ground);
    any(ui, "Weather", &mut cup.conditions.weather);
    any(ui, "Season", &mut cup.conditions.season);
    any(ui, "Server", &mut cup.era);
    let fixed = Mood::VARIANTS.iter().rev().map(|&mood| Moods::All(mood));
    let moods: Vec<Moods> = [Moods::Random, Moods::AsEntered].into_iter().chain(fixed).collect();
    listed(ui, "Moods", &mut cup.moods, &moods, |moods| match moods {
        Moods::Random => "Random".to_owned(),
        Moods::AsEntered => "Each her own".to_owned(),
        Moods::All(mood) => format!("All {mood}"),
    });
    listed(ui, "Field", &mut cup.format, &[Format::Champions, Format::TeamTrials], |format| {
        if format == Format::Champions { "Three teams of three" } else { "Team Trials: twelve" }.to_owned()
    });
}

/// Takes the course and the day from a cup of the game's, or from the current field.
fn schedule(ui: &mut Ui, cup: &mut Cup, planning: &Planning) {
    let cups: &[ScheduledCup] = planning.library.skills.game_data().map_or(&[], |game| &game.cups);
    let title = cup.name.clone().unwrap_or_else(|| "Choose a cup…".to_owned());
    let list = |ui: &mut Ui| {
        for scheduled in cups.iter().rev() {
            if ui.button(format!("{} · {}", scheduled.number, scheduled.name)).clicked() {
                cup.name = Some(scheduled.name.clone());
                cup.course = scheduled.course.to_string();
                cup.conditions = scheduled.conditions;
                cup.format = Format::Champions;
            }
        }
        if cups.is_empty() {
            ui.weak("The schedule comes from master.mdb");
        }
        if ui.button("As in the current field").clicked() {
            let field = &planning.draft;
            *cup = Cup {
                name: None,
                course: field.course.clone(),
                era: field.era,
                conditions: field.conditions(),
                ..cup.clone()
            };
        }
    };
    named(ui, "Cup", |ui| {
        egui::ComboBox::from_id_salt("cup")
            .width(ui.available_width())
            .height(400.0)
            .selected_text(title)
            .show_ui(ui, list)
    });
}
