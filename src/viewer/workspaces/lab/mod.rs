//! The odds lab: thousands of runnings of the current field, streaming in.

mod findings;
mod inquiry;
mod odds;
mod paired;
mod trials;

use bevy::prelude::*;
use egui::Ui;
use furlong_engine::{Rules, Seed};
use furlong_formats::random_seed;
use strum::{EnumCount, VariantArray};

use self::inquiry::Inquiry;
use self::trials::TrialPages;
use crate::study::inquiry::{Answer, Premises, Question};
use crate::study::{Opposition, Races, USUAL_FIELD};
use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{CompareBuilds, RivalPool, Runnable, Services, Step, Workspace};
use crate::viewer::widgets::{self, icon, page, words};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Lab>()
        .add_systems(Update, (take_news, open_builds).in_set(Step::Load))
        .add_ui(Slot::Workspace(Workspace::Lab), show);
}

#[derive(Clone, Copy, Default, PartialEq, strum::Display, VariantArray, EnumCount)]
enum Tab {
    #[default]
    Odds,
    #[strum(to_string = "Compare builds")]
    Builds,
    #[strum(to_string = "Rank changes")]
    Ranking,
    #[strum(to_string = "Stamina needed")]
    Stamina,
}

impl Tab {
    fn usual_races(self) -> u64 {
        let usual = if let Self::Odds | Self::Builds = self { Races::USUAL } else { Races::USUAL_FOR_MANY };
        usual.batch(None).races
    }

    fn question(self, pages: &mut TrialPages, race: &Runnable) -> Question {
        let row = pages.runner;
        match self {
            Self::Odds => Question::Odds,
            Self::Builds => {
                let other = pages.other_build(race);
                Question::Builds(row, other.row, other.entry.clone().into())
            }
            Self::Ranking if race.setup.card.rules == Rules::Classic => {
                Question::Ranking(row, default(), default())
            }
            Self::Ranking => Question::Ranking(row, pages.shortlist.clone(), pages.ranked),
            Self::Stamina => Question::Stamina(row),
        }
    }
}

/// How many races, beside a tab's usual number.
#[derive(Clone, Copy, Default, PartialEq, VariantArray)]
enum Size {
    Tenth,
    #[default]
    Usual,
    Tenfold,
}

impl Size {
    fn races(self, tab: Tab) -> u64 {
        tab.usual_races() / 10 * 10_u64.pow(self as u32)
    }
}

#[derive(Resource, Default)]
struct Lab {
    tab: Tab,
    size: Size,
    /// With none, the one that the command line would take.
    seed: Option<Seed>,
    draws_rivals: bool,
    pages: TrialPages,
    /// Each tab keeps its own.
    inquiries: [Option<Inquiry>; Tab::COUNT],
}

fn take_news(mut lab: ResMut<Lab>) {
    lab.inquiries.iter_mut().flatten().for_each(Inquiry::take_news);
}

fn open_builds(mut asked: MessageReader<CompareBuilds>, mut lab: ResMut<Lab>, mut services: Services) {
    if let Some(&CompareBuilds { seed }) = asked.read().last() {
        *lab = Lab { tab: Tab::Builds, size: lab.size, seed, ..default() };
        services.go_to(Workspace::Lab);
    }
}

impl Lab {
    /// The choices in the header. Returns whom the runners are to meet.
    fn choices(&mut self, ui: &mut Ui, race: &Runnable, pool: &RivalPool) -> Opposition {
        widgets::tabs(ui, &mut self.tab);
        let sizes = Size::VARIANTS.iter().map(|&size| (size, words::grouped(size.races(self.tab))));
        widgets::segmented(ui, &mut self.size, sizes);
        let seed = Races::USUAL.batch(self.seed).seed;
        if widgets::icon_button(ui, icon::DICE, &format!("New luck (the seed is {seed})")).clicked() {
            self.seed = Some(random_seed());
        }
        let card = &race.setup.card;
        let has_room = card.runners.len() < USUAL_FIELD;
        if card.rules != Rules::Uma || !has_room && pool.rivals.is_none() {
            return Opposition::default();
        }
        let why = "Draws her opponents anew for each race: from your pool of rivals, or else made up";
        ui.checkbox(&mut self.draws_rivals, "Draw rivals").on_hover_text(why);
        Opposition {
            rivals: pool.rivals.clone().filter(|_| self.draws_rivals),
            size: (self.draws_rivals && has_room).then_some(USUAL_FIELD),
            ..default()
        }
    }
}

fn show(InMut(ui): InMut<Ui>, mut lab: ResMut<Lab>, pool: Res<RivalPool>, mut services: Services) {
    let locked = services.locked_draft();
    let [mut left, mut right] = page::header(ui, "Compare");
    let race = match &locked.ready {
        Ok(race) => race,
        Err(error) => {
            let title = "The field cannot be run: mend it under Set up";
            return widgets::empty(ui, title, &error.cause().to_string());
        }
    };
    let opposition = lab.choices(&mut left, race, &pool);
    let Lab { tab, size, seed, pages, inquiries, .. } = &mut *lab;
    pages.runner = pages.runner.min(race.setup.card.runners.len() - 1);
    let library = services.library.skills.clone();
    let premises = Premises { setup: race.setup.clone(), book: locked.book.clone(), library, opposition };

    // A changed question is put once the drag or the choosing of skills is over.
    let is_mid_edit = pages.is_picking() || ui.input(|input| input.pointer.any_down());
    let question = tab.question(pages, race);
    let batch = Races::UpTo(size.races(*tab)).batch(*seed);
    let is_current = |inquiry: &Inquiry| {
        inquiry.premises == premises
            && (is_mid_edit || inquiry.question == question && inquiry.batch == batch)
    };
    let inquiry = inquiries[*tab as usize].take().filter(is_current).unwrap_or_else(|| {
        pages.finding = None;
        Inquiry::start(premises, question, batch, &services.jobs)
    });
    let again = inquiry.controls(&mut right, &mut services.save_as);

    let mut followed = pages.runner;
    let picked = match *tab {
        Tab::Odds => match inquiry.answer(ui) {
            Some(Answer::Odds(meeting, odds)) => {
                followed = followed.min(odds.runners.len() - 1);
                let picked = odds::show(ui, odds, meeting, &mut followed);
                pages.runner = followed;
                picked.map(|race| (None, race))
            }
            _ => None,
        },
        Tab::Builds => pages.builds(ui, &inquiry, race, &locked.book, &mut services.notices),
        Tab::Ranking => pages.ranking(ui, &inquiry, race, &locked.book),
        Tab::Stamina => pages.stamina(ui, &inquiry, race),
    };
    if let Some(race) = picked.and_then(|pick| inquiry.watch(pick, followed)) {
        services.try_show(race);
    }
    if again || !pages.is_picking() && tab.question(pages, race) != inquiry.question {
        ui.ctx().request_repaint();
    }
    inquiries[*tab as usize] = (!again).then_some(inquiry);
}
