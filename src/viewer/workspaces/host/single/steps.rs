//! The host's four steps, side by side.

use egui::{Align2, Button, Label, RichText, Ui, vec2};
use furlong_analysis::words::{capitalised, ordinal};
use furlong_formats::seal::{Day, DayRace, Lock};
use furlong_formats::{Card, Race, Setup};

use crate::viewer::stage::Runnable;
use crate::viewer::widgets::course_map;
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::portrait;
use crate::viewer::widgets::{self, font, icon, page};
use crate::viewer::workspaces::host::parts::{hash, public_line};

/// What the host asked for.
pub enum Action {
    OpenDay,
    DrawGates,
    Lock,
    SaveLock,
    Broadcast,
    Reveal,
    SaveReplay,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    Waiting,
    Next,
    Done,
}

/// Whether a race's broadcast is on the stage.
#[derive(Clone, Copy, PartialEq)]
pub enum Airing {
    Off,
    On,
}

/// A race that has been shown to its end.
pub struct Finished {
    pub race: Race,
    pub is_revealed: bool,
}

/// A step's number, name and purpose. Its emblem fills it while it waits.
pub fn title(ui: &mut Ui, number: usize, name: &str, emblem: &str, purpose: &str, progress: Progress) {
    if progress == Progress::Waiting {
        let centre = ui.max_rect().center() + vec2(0.0, 30.0);
        ui.painter().text(centre, Align2::CENTER_CENTER, emblem, font::text(110.0), tint(TEXT, 0.06));
    }
    let (_, line) = ui.allocate_space(vec2(ui.available_width(), 32.0));
    let (fill, ink) = match progress {
        Progress::Waiting => (RAISED, TEXT_FAINT),
        Progress::Next => (ACCENT, ON_ACCENT),
        Progress::Done => (GOOD, ON_ACCENT),
    };
    let painter = ui.painter();
    let badge = line.left_center() + vec2(15.0, 0.0);
    painter.circle_filled(badge, 15.0, fill);
    let sign = if progress == Progress::Done { "✓".to_owned() } else { number.to_string() };
    painter.text(badge, Align2::CENTER_CENTER, sign, font::bold(16.0), ink);
    let colour = if progress == Progress::Waiting { TEXT_FAINT } else { TEXT };
    painter.text(badge + vec2(25.0, 0.0), Align2::LEFT_CENTER, name, font::display(22.0), colour);
    widgets::hint(ui, purpose);
    ui.add_space(2.0);
}

fn wide(ui: &mut Ui, button: Button) -> bool {
    page::wide(ui, button).clicked()
}

pub fn open(ui: &mut Ui, race: Option<(&Day, &DayRace)>, race_count: &mut u32) -> Option<Action> {
    let Some((day, entry)) = race else {
        ui.horizontal(|ui| {
            ui.label("Races on the card");
            ui.add(egui::DragValue::new(race_count).range(1..=12).speed(0.05));
        });
        return wide(ui, widgets::primary_button(format!("{} Draw the secret", icon::DICE)))
            .then_some(Action::OpenDay);
    };
    hash(ui, "Fingerprint", entry.fingerprint);
    if day.races.len() > 1 && wide(ui, Button::new(format!("{} Copy the whole day's", icon::COPY))) {
        let lines = day.races.iter().map(|entry| format!("Race {}: {}\n", entry.number, entry.fingerprint));
        ui.ctx().copy_text(lines.collect());
    }
    widgets::hint(ui, "The secret stays in a file that only you can read.")
        .on_hover_text(day.secret_path().display().to_string());
    None
}

pub fn lock(ui: &mut Ui, lock: Option<&Lock>, field: Result<&Runnable, String>) -> Option<Action> {
    if let Some(lock) = lock {
        hash(ui, "Lock", lock.hash);
        field_summary(ui, &lock.setup);
        lock.other_rules().inspect(|reason| page::problem(ui, format!("{}.", capitalised(reason))));
        return wide(ui, Button::new(format!("{} Save the lock…", icon::SAVE))).then_some(Action::SaveLock);
    }
    let setup = &field.inspect_err(|error| page::problem(ui, error)).ok()?.setup;
    field_summary(ui, setup);
    if setup.card.runners.iter().any(|entry| entry.gate.is_some()) {
        page::problem(ui, "This field has preset gates. A sealed race draws them from the seed.");
        return wide(ui, Button::new("Leave the gates to the draw")).then_some(Action::DrawGates);
    }
    wide(ui, widgets::primary_button(format!("{} Lock this field", icon::LOCK))).then_some(Action::Lock)
}

fn field_summary(ui: &mut Ui, setup: &Setup) {
    widgets::card(ui, |ui| {
        ui.add(Label::new(widgets::bold(&setup.locked.course.name)).truncate());
        let (_, plan) = ui.allocate_space(vec2(ui.available_width(), 96.0));
        course_map(ui.painter(), plan, &setup.track);
        let (_, line) = ui.allocate_space(vec2(ui.available_width(), 24.0));
        let step = ((line.width() - 24.0) / (setup.card.runners.len().max(2) - 1) as f32).min(27.0);
        for row in 0..setup.card.runners.len() {
            let face = egui::Rect::from_min_size(line.min + vec2(step * row as f32, 0.0), vec2(24.0, 24.0));
            portrait(ui.painter(), face, &setup.appearance(row), setup.card.rules);
        }
        let Card { runners, ground, weather, purse, .. } = &setup.card;
        let purse = purse.map(|purse| format!(", for a purse of {purse}")).unwrap_or_default();
        widgets::hint(ui, format!("{} runners, {ground} ground, {weather}{purse}", runners.len()));
    });
}

pub fn run(ui: &mut Ui, fixed: Option<&str>, typed: &mut String, airing: Airing) -> Option<Action> {
    widgets::section(ui, "Public value");
    match fixed {
        Some(public) => _ = widgets::card(ui, |ui| ui.add(Label::new(widgets::bold(public)).wrap())),
        None => public_line(ui, typed),
    }
    let button = match (airing, fixed) {
        (Airing::On, _) => widgets::primary_button(format!("{} Back to the broadcast", icon::PLAY)),
        (Airing::Off, Some(_)) => Button::new(format!("{} Broadcast again", icon::PLAY)),
        (Airing::Off, None) => widgets::primary_button(format!("{} Start the broadcast", icon::PLAY)),
    };
    let has_value = fixed.is_some() || !typed.trim().is_empty();
    ui.add_enabled_ui(has_value, |ui| wide(ui, button)).inner.then_some(Action::Broadcast)
}

pub fn reveal(ui: &mut Ui, Finished { race, is_revealed }: &Finished) -> Option<Action> {
    if !is_revealed {
        return wide(ui, widgets::primary_button("Reveal the seed")).then_some(Action::Reveal);
    }
    let outcome = race.timeline.outcome.as_ref()?;
    let prizes = race.prizes();
    hash(ui, "Secret seed", race.proof()?.secret_seed);
    hash(ui, "Result hash", outcome.hash?);
    let save = wide(ui, widgets::primary_button(format!("{} Save the replay…", icon::SAVE)));
    ui.spacing_mut().item_spacing.y = 0.0;
    for (index, runner) in outcome.finishing_order().into_iter().enumerate().take(prizes.len().max(3)) {
        let [mut left, mut right] = page::line(ui, 19.0);
        right.label(RichText::new(prizes.get(index).map(u64::to_string).unwrap_or_default()).color(ACCENT));
        left.set_max_width(right.min_rect().left() - left.max_rect().left() - 8.0);
        left.add(
            Label::new(format!("{}  {}", ordinal(index as u8 + 1), race.timeline.starters[runner].name))
                .truncate(),
        );
    }
    save.then_some(Action::SaveReplay)
}
