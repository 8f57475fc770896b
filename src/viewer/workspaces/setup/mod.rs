//! Setting up a race without touching a file: the course and the day, the field, and each runner.

mod field;
mod history;
mod race_day;
mod saving;

use bevy::prelude::*;
use egui::{Button, TextEdit, Ui};
use furlong_engine::{MAX_RUNNERS, Rules, Seed};
use furlong_formats::stable::{Stable, add_rivals};
use furlong_formats::{Card, Error, random_seed};

use self::history::Steps;
use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{LockedDraft, Notices, Runnable, Services, ShowRace, Step, Workspace};
use crate::viewer::widgets::editor::{RunnerEditor, Scope};
use crate::viewer::widgets::table::Highlight;
use crate::viewer::widgets::{self, CourseCard, StablePicker, dialog, icon, page};

/// The field sizes that "Fill" offers.
const FIELD_SIZES: [usize; 5] = [6, 9, 12, 16, 18];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SetupState>()
        .add_plugins((history::plugin, saving::plugin))
        .add_systems(Update, look_again.run_if(state_changed::<Workspace>).in_set(Step::Load))
        .add_ui(Slot::Workspace(Workspace::Setup), show);
}

#[derive(Resource, Default)]
struct SetupState {
    /// The row of the runner being edited.
    chosen: usize,
    /// Empty for new luck each time.
    seed: String,
    editor: RunnerEditor,
    course: CourseCard,
    /// Read when it is first needed.
    stable: Option<Stable>,
    stable_picker: Option<StablePicker>,
}

/// Another workspace may have filled the stable.
fn look_again(mut state: ResMut<SetupState>) {
    state.stable = None;
}

fn show(
    InMut(ui): InMut<Ui>,
    mut state: ResMut<SetupState>,
    mut steps: ResMut<Steps>,
    mut services: Services,
) {
    let [mut left, mut right] = page::header(ui, "Set up a race");
    steps.buttons(&mut left, &mut services.draft);
    let state = &mut *state;
    let locked = services.locked_draft();
    let mut card = locked.card.clone();
    if state.stable.is_none() {
        state.stable = services.notices.report(Stable::load(&services.library.home));
    }

    let ready = locked.ready.as_ref().ok();
    if let Some(race) = run_controls(&mut right, ready, &mut state.seed) {
        services.show(race);
    }
    if right.add_enabled(ready.is_some(), Button::new(format!("{} Odds", icon::CHART))).clicked() {
        services.go_to(Workspace::Lab);
    }
    if right.button(format!("{} Save card…", icon::SAVE)).clicked() {
        let card = card.packed(&services.library.skills);
        services.save_as.ask("race.ron", move |path| Ok(card.save(path)?));
    }

    let [mut day, mut field, mut runner] = page::panes(ui, [1.12, 0.95, 1.6]);
    let other_rules = page::scroll(&mut day, "day", |ui| {
        race_day::show(ui, &mut state.course, &mut card, locked.track.as_deref(), &services.library.home)
    });
    field_pane(&mut field, state, &mut card, &locked, &mut services);
    runner_pane(&mut runner, state, &mut card, &locked, &mut services.notices);
    if let Some(rules) = other_rules {
        change_rules(&mut card, rules, &locked, &mut services.notices);
    }
    stable_dialog(ui, state, &mut card, &locked, &mut services.notices);
    if card != services.draft.0 {
        steps.is_edited = true;
        services.draft.0 = card;
        ui.ctx().request_repaint();
    }
}

fn change_rules(card: &mut Card, rules: Rules, locked: &LockedDraft, notices: &mut Notices) {
    let runners = Vec::new();
    let mut other =
        Card { rules, runners, career: false, handicap: false, plain_course: false, ..card.clone() };
    if fill(&mut other, card.runners.len(), locked, notices) {
        notices.info(format!(
            "The {rules} rules have their own kind of runner. Undo brings the other field back."
        ));
        *card = other;
    }
}

/// The button that runs the race, and the seed beside it.
fn run_controls(ui: &mut Ui, ready: Option<&Runnable>, seed: &mut String) -> Option<ShowRace> {
    let run =
        ui.add_enabled(ready.is_some(), widgets::primary_button(format!("{} Run the race", icon::PLAY)));
    let field =
        TextEdit::singleline(seed).hint_text("Seed: random").background_color(widgets::palette::PANEL);
    ui.add(field.margin(6).desired_width(110.0));
    let ready = ready.filter(|_| run.clicked())?;
    let Ok(typed) = seed.parse::<Seed>();
    Some(ShowRace::run(ready.setup.clone(), if seed.trim().is_empty() { random_seed() } else { typed }))
}

fn fill(card: &mut Card, size: usize, locked: &LockedDraft, notices: &mut Notices) -> bool {
    let Some(track) = &locked.track else { return false };
    notices.report(add_rivals(card, track, size, &locked.book, random_seed())).is_some()
}

fn field_pane(
    ui: &mut Ui,
    state: &mut SetupState,
    card: &mut Card,
    locked: &LockedDraft,
    services: &mut Services,
) {
    let size = card.runners.len();
    let [mut left, mut right] = page::line(ui, 28.0);
    widgets::section(&mut left, &format!("Field · {size}"));
    right.spacing_mut().item_spacing.x = 4.0;
    if right.button("Stable").on_hover_text("Enter a runner that you saved").clicked() {
        state.stable = None;
        state.stable_picker = Some(StablePicker::default());
    }
    if size >= MAX_RUNNERS {
        right.disable();
    }
    right.menu_button(format!("{} Fill", icon::DICE), |ui| {
        widgets::hint(ui, "With rivals of about this field's class");
        for size in FIELD_SIZES.into_iter().filter(|&larger| larger > size) {
            if ui.button(format!("Up to {size} runners")).clicked() {
                fill(card, size, locked, &mut services.notices);
            }
        }
    });
    if right.button(format!("{} Add", icon::ADD)).clicked()
        && fill(card, size + 1, locked, &mut services.notices)
    {
        state.chosen = size;
    }
    if let Err(error) = &locked.ready {
        page::problem(ui, error.cause());
        if let Error::MissingSkills(missing) = error.cause() {
            if ui.add(widgets::primary_button("Get game data…")).clicked() {
                services.ask_for_game_data();
            }
            if ui.button("Race without those skills").clicked() {
                card.drop_skills(missing);
            }
        }
    }
    let weights_lb = locked.ready.as_ref().ok().filter(|_| card.handicap).map(Runnable::weights_lb);
    field::list(ui, card, &locked.book, &weights_lb.unwrap_or_default(), &mut state.chosen);
}

fn runner_pane(
    ui: &mut Ui,
    state: &mut SetupState,
    card: &mut Card,
    locked: &LockedDraft,
    notices: &mut Notices,
) {
    let (Some(last), Some(track)) = (card.runners.len().checked_sub(1), &locked.track) else {
        return widgets::empty(ui, "No runner to edit", "Choose a course, and add a runner.");
    };
    state.chosen = state.chosen.min(last);
    let in_stable = state.stable.as_ref().is_some_and(|stable| stable.holds(&card.runners[state.chosen]));
    if field::head(ui, card, &mut state.chosen, Highlight::when(in_stable), locked, notices)
        && let Some(stable) = &mut state.stable
        && notices.report(stable.add(&card.runners[state.chosen])).is_some()
    {
        notices.info(format!("{} is in your stable.", card.runners[state.chosen].name));
    }
    let row = state.chosen;
    let ready = locked.ready.as_ref().ok().filter(|ready| row < ready.setup.card.runners.len());
    let race = ready.map(|ready| (&ready.prepared, row));
    let scope = Scope { race, ..Scope::on(card, &track.course, &locked.book) };
    page::scroll(ui, "runner", |ui| {
        field::standing(ui, card, row);
        state.editor.show(ui, &mut card.runners[row], scope);
    });
}

fn stable_dialog(
    ui: &Ui,
    state: &mut SetupState,
    card: &mut Card,
    locked: &LockedDraft,
    notices: &mut Notices,
) {
    let Some(stable) = &mut state.stable else { return };
    match dialog::until_reply(&mut state.stable_picker, |picker| {
        picker.show(ui, stable, &locked.book, card.rules, notices)
    }) {
        Some(_) if card.runners.len() >= MAX_RUNNERS => {
            notices.info("The field is full: remove a runner first.")
        }
        Some(runner) => state.chosen = field::enter(card, &runner),
        None => {}
    }
}
