//! The odds lab: thousands of runnings of the current field, streaming in.

mod findings;
mod inquiry;
mod odds;
mod trials;

use bevy::prelude::*;
use egui::Ui;
use furlong_analysis::odds::Batch;
use furlong_engine::{Rules, Seed};
use furlong_formats::random_seed;
use strum::{EnumCount, VariantArray};

use self::inquiry::{Answer, Inquiry, Question, grouped};
use self::trials::TrialPages;
use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::BatchJob;
use crate::viewer::stage::Drafting;
use crate::viewer::stage::Runnable;
use crate::viewer::stage::{Jobs, Notices, SaveAs, ShowRace, Step, Workspace};
use crate::viewer::widgets::{self, icon, page};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Lab {
        tab: Tab::Odds,
        size: 1,
        seed: 1.into(),
        pages: default(),
        inquiries: default(),
    })
    .add_systems(Update, take_news.in_set(Step::Load))
    .add_ui(Slot::Workspace(Workspace::Lab), show);
}

#[derive(Clone, Copy, PartialEq, strum::Display, VariantArray, EnumCount)]
enum Tab {
    Odds,
    #[strum(to_string = "Compare builds")]
    Builds,
    #[strum(to_string = "Rank changes")]
    Ranking,
    #[strum(to_string = "Stamina needed")]
    Stamina,
}

impl Tab {
    /// The sizes of batch on offer. The middle one is the usual.
    fn sizes(self) -> [u64; 3] {
        match self {
            Self::Odds | Self::Builds => [1000, 10_000, 100_000],
            Self::Ranking | Self::Stamina => [100, 1000, 10_000],
        }
    }

    fn question(self, pages: &mut TrialPages, race: &Runnable) -> Question {
        let (row, card) = (pages.runner, &race.setup.card);
        match self {
            Self::Odds => Question::Odds,
            Self::Builds => Question::Builds(row, pages.other_build(&card.runners[row]).clone().into()),
            Self::Ranking if card.rules == Rules::Classic => Question::Ranking(row, default()),
            Self::Ranking => Question::Ranking(row, pages.shortlist.clone()),
            Self::Stamina => Question::Stamina(row),
        }
    }
}

#[derive(Resource)]
struct Lab {
    tab: Tab,
    /// An index into [`Tab::sizes`].
    size: usize,
    seed: Seed,
    pages: TrialPages,
    /// Each tab keeps its own.
    inquiries: [Option<Inquiry>; Tab::COUNT],
}

fn take_news(mut lab: ResMut<Lab>) {
    lab.inquiries.iter_mut().flatten().for_each(Inquiry::take_news);
}

fn show(
    InMut(ui): InMut<Ui>,
    mut lab: ResMut<Lab>,
    mut drafting: Drafting,
    jobs: Res<Jobs>,
    mut save_as: ResMut<SaveAs>,
    mut notices: ResMut<Notices>,
    mut races: MessageWriter<ShowRace>,
) {
    let (Lab { tab, size, seed, pages, inquiries }, locked) = (&mut *lab, drafting.locked());
    let [mut left, mut right] = page::header(ui, "Compare");
    let (race, book) = match &locked.ready {
        Ok(race) => (race, &*locked.book),
        Err(error) => {
            return widgets::empty(
                ui,
                "The field cannot be run: mend it under Set up",
                &error.cause().to_string(),
            );
        }
    };
    widgets::segmented(&mut left, tab, Tab::VARIANTS.iter().map(|&tab| (tab, tab.to_string())));
    widgets::segmented(&mut left, size, tab.sizes().map(grouped).into_iter().enumerate());
    if widgets::icon_button(&mut left, icon::DICE, &format!("New luck (the seed is {seed})")).clicked() {
        *seed = random_seed();
    }
    pages.runner = pages.runner.min(race.setup.card.runners.len() - 1);

    // A changed question is put once the drag or the choosing of skills is over.
    let is_mid_edit = pages.is_picking() || ui.input(|input| input.pointer.any_down());
    let (question, batch) = (tab.question(pages, race), Batch { seed: *seed, races: tab.sizes()[*size] });
    let is_current = |inquiry: &Inquiry| {
        inquiry.race.setup.locked == race.setup.locked
            && (is_mid_edit || inquiry.question == question && inquiry.batch == batch)
    };
    let inquiry = inquiries[*tab as usize].take().filter(is_current).unwrap_or_else(|| {
        pages.finding = None;
        Inquiry::start(race.clone(), question, batch, book, &jobs)
    });
    let again = inquiry.controls(&mut right, &mut save_as);

    let found = match &inquiry.answer {
        Answer::Trial(_, run) => Ok(run.totals.as_ref()),
        Answer::Refused(error) => Err(error),
        Answer::Odds(_) => Ok(None),
    };
    let picked = match (*tab, &inquiry.answer) {
        (Tab::Odds, Answer::Odds(BatchJob { totals: Some(odds), .. })) => {
            odds::show(ui, odds, &race.setup, &mut pages.runner).map(|race| (None, race))
        }
        (Tab::Odds, _) => None,
        (Tab::Builds, _) => pages.builds(ui, found, race, book, &mut notices),
        (Tab::Ranking, _) => pages.ranking(ui, found, race, book),
        (Tab::Stamina, _) => pages.stamina(ui, found, race),
    };
    races.write_batch(picked.map(|pick| inquiry.watch(pick, pages.runner)));
    if again || !pages.is_picking() && tab.question(pages, race) != inquiry.question {
        ui.ctx().request_repaint();
    }
    inquiries[*tab as usize] = (!again).then_some(inquiry);
}
