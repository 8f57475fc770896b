//! The odds lab: thousands of runnings of the current field, streaming in.

mod charts;
mod findings;
mod inquiry;
mod odds;
mod run;
mod trials;

use bevy::prelude::*;
use egui::Ui;
use furlong_analysis::odds::Batch;
use furlong_engine::{Rules, Seed};
use furlong_formats::random_seed;
use strum::{EnumCount, VariantArray};

use self::inquiry::{Answer, Inquiry, Question, grouped};
use self::run::Run;
use self::trials::Bench;
use crate::viewer::setup::{Drafting, Ready};
use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{Jobs, Notices, SaveAs, ShowRace, Step, Workspace};
use crate::viewer::theme::{self, icon, page};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Lab {
        tab: Tab::Odds,
        size: 1,
        seed: 1.into(),
        bench: default(),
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

    fn question(self, bench: &mut Bench, race: &Ready) -> Question {
        let (row, card) = (bench.runner, &race.setup.card);
        match self {
            Self::Odds => Question::Odds,
            Self::Builds => Question::Builds(row, bench.other_build(&card.runners[row]).clone().into()),
            Self::Ranking if card.rules == Rules::Classic => Question::Ranking(row, default()),
            Self::Ranking => Question::Ranking(row, bench.shortlist.clone()),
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
    bench: Bench,
    /// Each tab keeps its own.
    inquiries: [Option<Inquiry>; Tab::COUNT],
}

/// What a full spurt and an empty tank are called.
fn stamina_words(rules: Rules) -> [&'static str; 2] {
    match rules {
        Rules::Uma => ["Full spurt", "Out of HP"],
        Rules::Classic => ["Full run", "Spent"],
    }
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
    let (Lab { tab, size, seed, bench, inquiries }, entered) = (&mut *lab, drafting.entered());
    let [mut left, mut right] = page::header(ui, "Odds lab");
    let (race, book) = match &entered.ready {
        Ok(race) => (race, &*entered.book),
        Err(error) => {
            return theme::empty(
                ui,
                "The field cannot be run: mend it under Set up",
                &error.cause().to_string(),
            );
        }
    };
    theme::segmented(&mut left, tab, Tab::VARIANTS.iter().map(|&tab| (tab, tab.to_string())));
    theme::segmented(&mut left, size, tab.sizes().map(grouped).into_iter().enumerate());
    if theme::icon_button(&mut left, icon::DICE, &format!("New luck (the seed is {seed})"), false).clicked() {
        *seed = random_seed();
    }
    bench.runner = bench.runner.min(race.setup.card.runners.len() - 1);

    // A changed question is put once the drag or the choosing of skills is over.
    let is_mid_edit = bench.is_picking() || ui.input(|input| input.pointer.any_down());
    let (question, batch) = (tab.question(bench, race), Batch { seed: *seed, races: tab.sizes()[*size] });
    let is_current = |inquiry: &Inquiry| {
        inquiry.race.setup.locked == race.setup.locked
            && (is_mid_edit || inquiry.question == question && inquiry.batch == batch)
    };
    let inquiry = inquiries[*tab as usize].take().filter(is_current).unwrap_or_else(|| {
        bench.finding = None;
        Inquiry::start(race.clone(), question, batch, book, &jobs)
    });
    let again = inquiry.controls(&mut right, &mut save_as);

    let found = match &inquiry.answer {
        Answer::Trial(_, run) => Ok(run.totals.as_ref()),
        Answer::Refused(error) => Err(error),
        Answer::Odds(_) => Ok(None),
    };
    let picked = match (*tab, &inquiry.answer) {
        (Tab::Odds, Answer::Odds(Run { totals: Some(odds), .. })) => {
            odds::show(ui, odds, &race.setup, &mut bench.runner).map(|race| (None, race))
        }
        (Tab::Odds, _) => None,
        (Tab::Builds, _) => bench.builds(ui, found, race, book, &mut notices),
        (Tab::Ranking, _) => bench.ranking(ui, found, race, book),
        (Tab::Stamina, _) => bench.stamina(ui, found, race),
    };
    races.write_batch(picked.map(|pick| inquiry.watch(pick, bench.runner)));
    if again || !bench.is_picking() && tab.question(bench, race) != inquiry.question {
        ui.ctx().request_repaint();
    }
    inquiries[*tab as usize] = (!again).then_some(inquiry);
}
