//! The next step: one message to post, and one button.

use egui::Ui;
use furlong_formats::cup::{Cup, Format, Step};

use super::Hosting;
use crate::viewer::stage::Stage;
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::{self, dialog, icon, page, words};
use crate::viewer::workspaces::host::board::Pick;
use crate::viewer::workspaces::host::parts::{self, main_button, side_button};

/// What the host asked for.
pub enum Action {
    AddFiles,
    Close,
    Start(String),
    BackToBroadcast,
    Reveal,
    Save,
    Verify,
    Board(Pick),
}

pub fn show(ui: &mut Ui, open: &mut Hosting, stage: &Stage) -> Option<Action> {
    page::scroll(ui, "step", |ui| {
        let (cup, step) = (open.hosted.cup(), open.hosted.step());
        let round =
            cup.schedule().into_iter().nth(cup.rounds.len()).map(|round| round.name).unwrap_or_default();
        let (title, post) = match step {
            Step::Entries => ("Entries are open".to_owned(), "Post the invitation"),
            Step::Run if cup.rounds.is_empty() => (format!("Next: {round}"), "Post the entrants first"),
            Step::Run => (format!("Next: {round}"), "Post the standings first"),
            Step::Reveal => (format!("{round}: the draw is made"), "Post the line-up"),
            Step::Over => (winner(cup), "Post the result, with the cup's file"),
        };
        parts::title(ui, &title);
        message(ui, post, &open.message);
        ui.add_space(8.0);
        let action = match (cup.other_rules(), step) {
            (Some(reason), _) => {
                page::problem(ui, words::capitalised(&reason));
                None
            }
            (_, Step::Entries) => entries(ui, open),
            (_, Step::Run) => public_value(ui, &mut open.public, &round),
            (_, Step::Reveal) => broadcasts(ui, open, stage),
            (_, Step::Over) => {
                let save = main_button(ui, icon::SAVE, "Save the cup's file…").then_some(Action::Save);
                save.or(side_button(ui, icon::SEARCH, "Verify it").then_some(Action::Verify))
            }
        };
        ui.add_space(4.0);
        ui.collapsing("Hashes", |ui| hashes(ui, open.hosted.cup()));
        action
    })
}

fn winner(cup: &Cup) -> String {
    cup.standings()
        .first()
        .map(|first| format!("{} wins", cup.entries[first.entrant].entrant))
        .unwrap_or_default()
}

/// The message in a well, with its hashes cut short. It is copied whole.
fn message(ui: &mut Ui, title: &str, message: &str) {
    let [mut left, mut right] = page::line(ui, 26.0);
    widgets::section(&mut left, title);
    if right.button(format!("{} Copy", icon::COPY)).clicked() {
        ui.ctx().copy_text(message.to_owned());
    }
    let shortened = |line: &str| match line.rsplit_once(' ') {
        Some((label, hash)) if hash.parse::<furlong_engine::Digest>().is_ok() => {
            format!("{label} {hash:.8}…")
        }
        _ => line.to_owned(),
    };
    let text = message.trim_matches(['`', '\n']).lines().map(shortened).collect::<Vec<_>>().join("\n");
    widgets::patch(BACKDROP).show(ui, |ui| {
        let area =
            egui::ScrollArea::vertical().id_salt("message").max_height(200.0).auto_shrink([false, true]);
        area.show(ui, |ui| widgets::note(ui, text, TEXT));
    });
}

fn entries(ui: &mut Ui, open: &mut Hosting) -> Option<Action> {
    widgets::hint(ui, "Paste codes anywhere on this window, or drop files on it. A whole chat will do.");
    let add = side_button(ui, icon::OPEN, "Add entries from files…").then_some(Action::AddFiles);
    let count = open.hosted.cup().entries.len();
    open.is_asking_to_close |=
        ui.add_enabled_ui(count >= 2, |ui| main_button(ui, icon::LOCK, "Close entries")).inner;
    if !open.refused.is_empty() {
        let [mut left, mut right] = page::line(ui, 24.0);
        widgets::section(&mut left, &format!("Refused ({})", open.refused.len()));
        if widgets::icon_button(&mut right, icon::COPY, "Copy the refusals").clicked() {
            ui.ctx().copy_text(format!("```\n{}\n```", open.refused.join("\n").replace('`', "'")));
        }
        open.refused.iter().take(50).for_each(|reason| page::problem(ui, reason));
    }

    let question =
        format!("The cup will be run with these {count}. Nobody can be added or withdrawn afterwards.");
    let is_sure = dialog::confirm(
        ui,
        &mut open.is_asking_to_close,
        "Close entries?",
        &question,
        ["Close them", "Not yet"],
    );
    is_sure.then_some(Action::Close).or(add)
}

fn public_value(ui: &mut Ui, typed: &mut String, round: &str) -> Option<Action> {
    widgets::section(ui, "Then draw a public value");
    widgets::hint(
        ui,
        "Something that nobody could know before, such as dice rolled on stream. It cannot be changed.",
    );
    parts::public_line(ui, typed);
    let button = |ui: &mut Ui| main_button(ui, icon::DICE, &format!("Draw: {round}"));
    ui.add_enabled_ui(!typed.trim().is_empty(), button).inner.then(|| Action::Start(typed.clone()))
}

fn broadcasts(ui: &mut Ui, open: &Hosting, stage: &Stage) -> Option<Action> {
    let cup = open.hosted.cup();
    let races = open.hosted.running()?.races.len();
    let Some(next) = open.next_unseen() else {
        return main_button(ui, icon::FLAG, "Reveal the results").then_some(Action::Reveal);
    };
    let round = cup.rounds.len();
    let action = match open.on_air(stage).filter(|_| stage.is_sealed()) {
        Some(_) => main_button(ui, icon::PLAY, "Back to the broadcast").then_some(Action::BackToBroadcast),
        None => main_button(ui, icon::VIDEO, &format!("Broadcast {}", cup.race_name(round, next)))
            .then_some(Action::Board(Pick::Race(round, next))),
    };
    let kind = if cup.terms.format == Format::Trial { "run" } else { "race" };
    let plural = if races == 1 { "" } else { "s" };
    widgets::hint(ui, format!("{} of {races} {kind}{plural} shown.", open.seen.len()));
    action.or(side_button(ui, icon::SKIP_ON, "Skip to the results").then_some(Action::Reveal))
}

fn hashes(ui: &mut Ui, cup: &Cup) {
    parts::hash(ui, "Fingerprint", cup.fingerprint);
    cup.lock.inspect(|&lock| parts::hash(ui, "Lock", lock));
    for (round, number) in cup.rounds.iter().zip(1..) {
        parts::hash(ui, &format!("Round {number} secret seed"), round.secret_seed);
        parts::hash(ui, &format!("Round {number} result hash"), cup.result_hash(number));
    }
}
