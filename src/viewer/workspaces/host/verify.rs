//! Verifying a cup, a lock or the race on show, against whatever its host published.

use std::sync::Arc;

use bevy::prelude::*;
use egui::{Label, RichText, TextEdit, Ui};
use furlong_analysis::words::capitalised;
use furlong_formats::seal::Lock;
use furlong_formats::verify::{Check, Part, Published, Verdict, Verifiable, Verification, runner_words};

use super::board::{Board, Pick, Role};
use super::{Page, parts};
use crate::viewer::stage::{JobSlot, OpenToVerify, Services, ShowRace, Stage, Step, Workspace};
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::{self, font, icon, page, words};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Verifier>().add_systems(Update, take_file.in_set(Step::Load));
}

#[derive(Resource, Default)]
pub(super) struct Verifier {
    /// A cup or a lock that was opened. Without one, the race on show is verified.
    file: Option<Arc<Verifiable>>,
    /// The last lock that was opened, which a race is then held against.
    lock: Option<Lock>,
    tab: Option<usize>,
    /// What the host published, as it was pasted.
    pasted: String,
    job: JobSlot<Verification>,
    found: Option<Result<Verification, String>>,
    /// The stage's generation when the race on show was verified.
    generation: u64,
}

fn take_file(
    mut opened: ResMut<Messages<OpenToVerify>>,
    mut verifier: ResMut<Verifier>,
    mut page: ResMut<Page>,
    stage: Res<Stage>,
    mut services: Services,
) {
    let Some(OpenToVerify(file)) = opened.drain().last() else { return };
    let lock = if let Verifiable::Lock(lock) = &file { Some(Lock::clone(lock)) } else { None };
    *verifier = Verifier { file: Some(file.into()), lock, ..default() };
    verifier.start(&stage, &services);
    *page = Page::Verify;
    services.go_to(Workspace::Host);
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    mut verifier: ResMut<Verifier>,
    mut page: ResMut<Page>,
    stage: Res<Stage>,
    mut services: Services,
) {
    let verifier = &mut *verifier;
    verifier.catch_up(&stage);
    let file = verifier.file.clone();
    let title = match file.as_deref() {
        Some(Verifiable::Cup(cup)) => format!("Verify {}", cup.terms.name),
        Some(_) => "Verify a lock".to_owned(),
        None => "Verify".to_owned(),
    };
    let [_, mut right] = page.header(ui, &title);
    if right.button(format!("{} Open a cup, a lock or a replay…", icon::OPEN)).clicked() {
        services.browse.files();
    }
    if file.is_some() && right.button("The race on show").clicked() {
        *verifier = Verifier { lock: verifier.lock.take(), ..default() };
    }
    let [mut left, mut middle, mut right] = page::panes(ui, [1.9, 1.0, 1.4]);
    match file.as_deref() {
        Some(Verifiable::Cup(cup)) => {
            let terms = &cup.terms;
            widgets::hint(
                &mut left,
                format!("{} {} Limits: {}.", terms.words(), terms.stakes(), terms.limits.words()),
            );
            let board = Board { cup, book: &services.library.skills, role: Role::Verifier };
            let picked = board.show(&mut left, &mut verifier.tab, |ui| {
                parts::export_menu(ui, cup, board.book, &mut services.save_as)
            });
            if let Some(Pick::Race(round, race)) = picked {
                services.try_show(cup.race(round, &cup.rounds[round], race).map(ShowRace::recorded));
            }
        }
        Some(Verifiable::Lock(lock)) => field(&mut left, &lock.setup, &lock.words()),
        _ => match stage.setup() {
            Some(setup) => field(&mut left, setup, "The race on show"),
            None => widgets::empty(
                &mut left,
                "A race from the game",
                "Its luck is not ours, so it cannot be verified.",
            ),
        },
    }
    if verifier.ask(&mut middle, &stage) {
        verifier.start(&stage, &services);
    }
    page::scroll(&mut right, "verdict", |ui| verifier.verdict(ui));
}

impl Verifier {
    fn catch_up(&mut self, stage: &Stage) {
        if let Some(found) = self.job.finished() {
            self.found = Some(Ok(found));
        }
        if self.file.is_none() && self.generation != stage.generation() {
            self.forget();
        }
    }

    fn forget(&mut self) {
        self.found = None;
        self.job = default();
    }

    fn start(&mut self, stage: &Stage, services: &Services) {
        let on_show = || Some(Arc::new(Verifiable::Replay(stage.race()?.clone().into())));
        let Some(file) = self.file.clone().or_else(on_show) else { return };
        let lock = self.lock.clone().filter(|_| self.file.is_none());
        let published = Published::read(&self.pasted).and_then(|mut published| {
            lock.map_or(Ok(()), |lock| published.add_file(Verifiable::Lock(lock.into()))).map(|()| published)
        });
        self.generation = stage.generation();
        self.found = None;
        let book = services.library.skills.clone();
        match published {
            Ok(published) => self.job.start(&services.jobs, move || file.verify(&published, &book)),
            Err(error) => self.found = Some(Err(capitalised(&error.to_string()))),
        }
    }

    /// Takes what was published. Returns whether to verify now.
    fn ask(&mut self, ui: &mut Ui, stage: &Stage) -> bool {
        parts::title(ui, "What was posted");
        widgets::hint(
            ui,
            "Paste the host's messages as you saw them before the results, and your own entry code.",
        );
        let mut is_changed = false;
        if self.file.is_none() && self.lock.is_some() {
            is_changed = parts::side_button(ui, icon::CLOSE, "Against the lock that you opened");
            self.lock.take_if(|_| is_changed);
        }
        let hint = "Fingerprint …\nLock …\nPublic value …";
        let field = TextEdit::multiline(&mut self.pasted).font(font::text(11.0)).margin(8).hint_text(hint);
        if page::text_box(ui, field, 46.0).changed() || is_changed {
            self.forget();
        }
        let is_withheld = self.file.is_none() && stage.is_sealed();
        let name = if is_withheld { "Not until the finish" } else { "Check it" };
        ui.add_enabled_ui(!is_withheld && !self.job.is_busy(), |ui| {
            parts::main_button(ui, icon::SEARCH, name)
        })
        .inner
    }

    fn verdict(&self, ui: &mut Ui) {
        let found = match &self.found {
            Some(Ok(found)) => found,
            Some(Err(problem)) => return page::problem(ui, problem),
            None if self.job.is_busy() => return widgets::empty(ui, "Running every race again", ""),
            None => {
                return widgets::empty(
                    ui,
                    "Not checked yet",
                    "Every race is run again, and held against the file.",
                );
            }
        };
        let is_whole = !found.compared_with.is_empty() && found.not_compared_with.is_empty();
        let colour = match found.verified {
            true if is_whole && found.differences.is_empty() => GOOD,
            true => WARNING,
            false => BAD,
        };
        ui.label(RichText::new(found.headline()).font(font::display(28.0)).color(colour));
        ui.add(Label::new(format!("{}.", capitalised(&found.summary()))).wrap());
        found.differences.iter().for_each(|difference| page::problem(ui, capitalised(difference)));
        found.checks.iter().for_each(|check| check_card(ui, check));
    }
}

/// Everything that a card states of each runner.
fn field(ui: &mut Ui, setup: &furlong_formats::Setup, title: &str) {
    parts::title(ui, &setup.locked.course.name);
    widgets::hint(ui, title);
    page::scroll(ui, "field", |ui| {
        for runner in &setup.card.runners {
            widgets::card(ui, |ui| {
                ui.label(widgets::bold(&runner.name));
                widgets::hint(ui, runner_words(runner, setup.skills()));
            });
        }
    });
}

fn check_card(ui: &mut Ui, check: &Check) {
    let (word, colour) = match check.verdict {
        Verdict::Passed => ("Holds", GOOD),
        Verdict::Failed => ("Failed", BAD),
        Verdict::Unchecked => ("Not checked", WARNING),
        Verdict::NotSealed => ("Not sealed", TEXT_FAINT),
    };
    // A hash that holds is for those who point at it.
    let said = match (check.verdict, check.part) {
        (Verdict::Passed, Part::Fingerprint | Part::Lock | Part::Result)
            if check.detail.ends_with(", as published") =>
        {
            "As published".to_owned()
        }
        (Verdict::Passed, _) if check.detail.parse::<furlong_engine::Digest>().is_ok() => {
            "It agrees with the rest of the file".to_owned()
        }
        _ => capitalised(&check.detail),
    };
    let card = widgets::patch(tint(colour, 0.1)).inner_margin(egui::vec2(10.0, 6.0));
    let shown = card.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let [mut left, mut right] = page::line(ui, 18.0);
        left.label(widgets::bold(words::label(check.part)));
        widgets::pill(&mut right, word, colour);
        widgets::hint(ui, said);
    });
    shown.response.on_hover_text(&check.detail);
}
