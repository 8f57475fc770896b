//! The search for the best skills to buy, and who it is for.

use std::sync::Arc;

use egui::{Ui, vec2};
use furlong_analysis::plan::shop::Purchase;
use furlong_engine::Rules;
use furlong_formats::Entry;
use furlong_track::Track;

use super::offers::{Buyer, OfferField, ShopList};
use super::searching::{Depth, Searching, out_of_date};
use super::{Planning, basket, runner, team};
use crate::study::SkillPlan;
use crate::viewer::widgets::editor::RunnerEditor;
use crate::viewer::widgets::{self, CharacterPicker, StablePicker, dialog, icon, page};

#[derive(Default)]
pub struct ShopPage {
    search: Option<Searching<SkillPlan, Purchase>>,
    /// The list that it was given.
    asked: ShopList,
    depth: Depth,
    field: OfferField,
    stable: Option<StablePicker>,
    character: Option<CharacterPicker>,
    editor: Option<RunnerEditor>,
}

impl ShopPage {
    pub fn show(&mut self, [header, side, main]: [&mut Ui; 3], track: &Arc<Track>, planning: &mut Planning) {
        let book = planning.book();
        let mut list = planning.list.clone();
        self.who(side, &mut list, track, planning);
        let her = list.team.get(list.row);
        let owned: Vec<u32> = her
            .iter()
            .flat_map(|her| &her.skills)
            .filter_map(|skill| Some(book.find(skill).ok()??.id))
            .collect();
        let start = her.map(|_| "Find the best skills");
        self.field.show(side, &mut list, Buyer { book: &book, era: planning.cup.era, owned: &owned });
        if Searching::controls(self.search.as_mut(), header, &mut self.depth, start) {
            self.start(list.clone(), planning);
        }
        if *planning.list != list {
            *planning.list = list;
        }
        let Some(search) = &self.search else {
            let how = "Choose a runner, and give her points and what is on offer. Whole baskets then race in this cup.";
            return widgets::empty(main, "Which skills should she buy?", how);
        };
        if search.basis != planning.basis() || self.asked != *planning.list {
            out_of_date(main);
        }
        if let Some((plan, found)) = search.answer(main) {
            let buyer = Buyer { book: &search.basis.book, era: search.basis.cup.era, owned: &[] };
            page::scroll(main, "basket", |ui| {
                basket::show(ui, plan, found, (self.asked.points, buyer));
                actions(ui, plan, found, buyer, planning);
            });
        }
    }

    fn start(&mut self, list: ShopList, planning: &Planning) {
        let effort = self.depth.effort();
        self.asked = list.clone();
        self.search = Some(Searching::start(
            planning.basis(),
            &planning.jobs,
            move |basis| {
                let setup = basis.cup.card(list.team.clone()).lock(&basis.book)?;
                SkillPlan::new(setup.into(), list.row, &list.purse(), &basis.opposition(), &basis.book)
            },
            move |plan, report| plan.shop.search(effort, report),
        ));
    }

    fn who(&mut self, ui: &mut Ui, list: &mut ShopList, track: &Arc<Track>, planning: &mut Planning) {
        let book = planning.book();
        widgets::card(ui, |ui| {
            let others = list.team.iter().enumerate().filter(|&(row, _)| row != list.row);
            let mates: Vec<&str> = others.map(|(_, mate)| mate.name.as_str()).collect();
            if let Some(her) = list.team.get(list.row) {
                team::profile(ui, her, "", &book);
            }
            if !mates.is_empty() {
                widgets::hint(ui, format!("In a team with {}", mates.join(" and ")));
            }
            let [mut left, mut right] = page::line(ui, 26.0);
            left.menu_button("Choose a runner", |ui| self.sources(ui, list, planning));
            if list.row < list.team.len() && right.button("Edit her").clicked() {
                self.editor = Some(RunnerEditor::default());
            }
        });
        let mut picked = dialog::until_reply(&mut self.character, |picker| picker.show(ui, &book));
        if picked.is_some() {
            self.editor = Some(RunnerEditor::default());
        }
        if let Some(stable) = &mut planning.stable.runners {
            let pick = |picker: &mut StablePicker| {
                picker.show(ui, stable, &book, Rules::Uma, &mut planning.services.notices)
            };
            picked = picked.or(dialog::until_reply(&mut self.stable, pick));
        }
        if let Some(entry) = picked {
            list.shop_for(vec![entry], 0);
        }
        if let Some((editor, her)) = self.editor.as_mut().zip(list.team.get_mut(list.row)) {
            let is_open = dialog::tell(ui, "As she is now", vec2(520.0, 620.0), |ui| {
                ui.add(widgets::editor::name_field(her, 20.0).desired_width(f32::INFINITY));
                page::scroll(ui, "her", |ui| runner::edit(ui, editor, her, (&planning.cup, track, &book)));
            });
            self.editor.take_if(|_| !is_open);
        }
    }

    fn sources(&mut self, ui: &mut Ui, list: &mut ShopList, planning: &Planning) {
        if ui.button("From the stable…").clicked() {
            self.stable = Some(StablePicker::default());
        }
        if ui.button("A character in training…").clicked() {
            self.character = Some(CharacterPicker::default());
        }
        let field = &planning.draft;
        widgets::section(ui, "From the current field");
        for her in field.runners.iter().filter(|_| field.rules == Rules::Uma) {
            if ui.button(&her.name).clicked() {
                let is_mate = |other: &&Entry| {
                    !std::ptr::eq(*other, her) && her.team.is_some() && other.team == her.team
                };
                list.shop_for(
                    [her].into_iter().chain(field.runners.iter().filter(is_mate)).cloned().collect(),
                    0,
                );
                list.has_every_skill |= list.offered.is_empty() && !field.source.hints.is_empty();
                field.source.hints.iter().for_each(|(&id, &level)| list.offer(id, level));
            }
        }
    }
}

fn actions(
    ui: &mut Ui,
    plan: &SkillPlan,
    found: &Purchase,
    Buyer { book, .. }: Buyer,
    planning: &mut Planning,
) {
    let basket = &found.gain.basket;
    let [mut left, _] = page::line(ui, 32.0);
    if left.button(format!("{} Watch her with them", icon::PLAY)).clicked() {
        let seed = found.odds.batch.seed_of(found.odds.side.wins.example.unwrap_or(0));
        planning.watch(
            plan.meeting.setup_on(&plan.shop.fixture(basket), &seed, book),
            seed,
            plan.meeting.row,
        );
    }
    if left.button(format!("{} Save her to the stable with them", icon::SAVE)).clicked() {
        let entry = plan.entry_with(basket, book);
        if planning.change_stable(|stable| stable.add(&entry)).is_some() {
            planning.notices.info(format!("{} is in the stable with her new skills.", entry.name));
        }
    }
    let races = widgets::words::grouped(found.odds.races);
    let chosen = format!(
        "Chosen by {} from {} offers. From {races} races that the search did not see.",
        found.measure,
        plan.shop.offers().len()
    );
    widgets::hint(ui, format!("{chosen} {}", plan.meeting.notes.join(" ")));
}
