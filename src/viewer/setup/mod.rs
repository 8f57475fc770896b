//! Setting up a race without touching a file: the course and the day, the field, and each runner.

mod course_map;
mod course_picker;
mod editor;
mod entered;
mod field;
mod history;
mod portrait;
mod race_day;
mod saving;
mod stable;

use bevy::prelude::*;
use egui::{Button, TextEdit, Ui};
use furlong_engine::{MAX_RUNNERS, Seed};
use furlong_formats::stable::{Stable, add_rivals};
use furlong_formats::{Card, Error, random_seed};

pub use self::course_map::course_map;
pub use self::course_picker::CoursePicker;
pub use self::editor::{RunnerEditor, Scope, SkillPicker, menu, skill_row};
pub use self::entered::{Drafting, Ready};
use self::entered::{Entered, LastEntered};
use self::history::History;
pub use self::portrait::portrait;
use self::race_day::Request;
pub use self::saving::save_replay;
pub use self::stable::StablePicker;
use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{Notices, SaveAs, ShowRace, Step, Workspace};
use crate::viewer::theme::{self, icon, page};

/// The field sizes that "Fill" offers.
const FIELD_SIZES: [usize; 5] = [6, 9, 12, 16, 18];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Desk>()
        .init_resource::<LastEntered>()
        .add_plugins((history::plugin, saving::plugin))
        .add_systems(Update, look_again.run_if(state_changed::<Workspace>).in_set(Step::Load))
        .add_ui(Slot::Workspace(Workspace::Setup), show);
}

#[derive(Resource, Default)]
struct Desk {
    /// The row of the runner being edited.
    chosen: usize,
    /// Empty for new luck each time.
    seed: String,
    editor: RunnerEditor,
    courses: Option<CoursePicker>,
    /// Read when it is first needed.
    stable: Option<Stable>,
    stable_picker: Option<StablePicker>,
}

/// Another workspace may have saved a course or filled the stable.
fn look_again(mut desk: ResMut<Desk>, mut last: ResMut<LastEntered>) {
    (desk.stable, last.0) = (None, None);
}

fn show(
    InMut(ui): InMut<Ui>,
    mut desk: ResMut<Desk>,
    mut drafting: Drafting,
    mut history: History,
    mut save_as: ResMut<SaveAs>,
    mut notices: ResMut<Notices>,
    mut races: MessageWriter<ShowRace>,
    mut workspace: ResMut<NextState<Workspace>>,
) {
    let [mut left, mut right] = page::header(ui, "Set up a race");
    history.buttons(&mut left, &mut drafting.draft);
    let (desk, entered) = (&mut *desk, drafting.entered());
    let (mut card, home) = (drafting.draft.0.clone(), &drafting.library.home);
    if desk.stable.is_none() {
        desk.stable = notices.report(Stable::load(home));
    }

    let ready = entered.ready.as_ref().ok();
    let run =
        right.add_enabled(ready.is_some(), theme::primary_button(format!("{} Run the race", icon::PLAY)));
    if let (true, Some(ready)) = (run.clicked(), ready) {
        let Ok(typed) = desk.seed.parse::<Seed>();
        races.write(ShowRace::run(
            ready.setup.clone(),
            if desk.seed.trim().is_empty() { random_seed() } else { typed },
        ));
    }
    right.add(
        TextEdit::singleline(&mut desk.seed)
            .hint_text("Seed: random")
            .background_color(theme::palette::PANEL)
            .margin(6)
            .desired_width(110.0),
    );
    if right.add_enabled(ready.is_some(), Button::new(format!("{} Odds", icon::CHART))).clicked() {
        workspace.set(Workspace::Lab);
    }
    if right.button(format!("{} Save card…", icon::SAVE)).clicked() {
        let (card, home) = (card.clone(), home.clone());
        save_as.ask("race.ron", move |path| saving::save_card(card, &home, path));
    }

    let [mut day, mut field, mut runner] = page::panes(ui, [1.12, 0.95, 1.6]);
    let request = page::scroll(&mut day, "day", |ui| race_day::show(ui, &mut card, entered.track.as_deref()));
    field_pane(&mut field, desk, &mut card, &entered, &mut notices);
    runner_pane(&mut runner, desk, &mut card, &entered, &mut notices);

    match request {
        Some(Request::ChooseCourse) => {
            desk.courses =
                notices.report(home.catalogue()).map(|all| CoursePicker::new(all, entered.track.as_deref()));
        }
        Some(Request::Rules(rules)) => {
            let mut other =
                Card { rules, career: false, handicap: false, runners: Vec::new(), ..card.clone() };
            if fill(&mut other, card.runners.len(), &entered, &mut notices) {
                notices.info(format!(
                    "The {rules} rules have their own kind of runner. Undo brings the other field back."
                ));
                card = other;
            }
        }
        None => {}
    }
    dialogs(ui, desk, &mut card, &entered, &mut notices);
    if card != drafting.draft.0 {
        history.edited();
        drafting.draft.0 = card;
        ui.ctx().request_repaint();
    }
}

fn fill(card: &mut Card, size: usize, entered: &Entered, notices: &mut Notices) -> bool {
    let Some(track) = &entered.track else { return false };
    notices.report(add_rivals(card, track, size, &entered.book, random_seed())).is_some()
}

fn field_pane(ui: &mut Ui, desk: &mut Desk, card: &mut Card, entered: &Entered, notices: &mut Notices) {
    let size = card.runners.len();
    let [mut left, mut right] = page::line(ui, 28.0);
    theme::section(&mut left, &format!("Field · {size}"));
    right.spacing_mut().item_spacing.x = 4.0;
    if right.button("Stable").on_hover_text("Enter a runner that you saved").clicked() {
        (desk.stable, desk.stable_picker) = (None, Some(StablePicker::default()));
    }
    if size >= MAX_RUNNERS {
        right.disable();
    }
    right.menu_button(format!("{} Fill", icon::DICE), |ui| {
        theme::hint(ui, "With rivals of about this field's class");
        for size in FIELD_SIZES.into_iter().filter(|&larger| larger > size) {
            if ui.button(format!("Up to {size} runners")).clicked() {
                fill(card, size, entered, notices);
            }
        }
    });
    if right.button(format!("{} Add", icon::ADD)).clicked() && fill(card, size + 1, entered, notices) {
        desk.chosen = size;
    }
    if let Err(error) = &entered.ready {
        page::problem(ui, error.cause());
        if let Error::MissingSkills(missing) = error.cause()
            && ui.button("Race without those skills").clicked()
        {
            card.drop_skills(missing);
        }
    }
    let handicap = entered.ready.as_ref().ok().filter(|_| card.handicap);
    field::list(ui, card, &handicap.map(Ready::weights_lb).unwrap_or_default(), &mut desk.chosen);
}

fn runner_pane(ui: &mut Ui, desk: &mut Desk, card: &mut Card, entered: &Entered, notices: &mut Notices) {
    let (Some(last), Some(track)) = (card.runners.len().checked_sub(1), &entered.track) else {
        return theme::empty(ui, "No runner to edit", "Choose a course, and add a runner.");
    };
    desk.chosen = desk.chosen.min(last);
    let in_stable = desk.stable.as_ref().is_some_and(|stable| stable.holds(&card.runners[desk.chosen]));
    if field::head(ui, card, &mut desk.chosen, in_stable, entered, notices)
        && let Some(stable) = &mut desk.stable
        && notices.report(stable.add(&card.runners[desk.chosen])).is_some()
    {
        notices.info(format!("{} is in your stable.", card.runners[desk.chosen].name));
    }
    let row = desk.chosen;
    let ready = entered.ready.as_ref().ok().filter(|ready| row < ready.setup.card.runners.len());
    let race = ready.map(|ready| (&ready.prepared, row));
    let scope = Scope { book: &entered.book, rules: card.rules, era: card.era, course: &track.course, race };
    page::scroll(ui, "runner", |ui| {
        field::standing(ui, card, row);
        desk.editor.show(ui, &mut card.runners[row], scope);
    });
}

fn dialogs(ui: &Ui, desk: &mut Desk, card: &mut Card, entered: &Entered, notices: &mut Notices) {
    if let Some(courses) = &mut desk.courses {
        match courses.show(ui, entered.track.as_ref().map_or("", |track| &track.course.id)) {
            Some(None) => {}
            Some(Some(id)) => (card.course, desk.courses) = (id, None),
            None => desk.courses = None,
        }
    }
    if let (Some(picker), Some(stable)) = (&mut desk.stable_picker, &mut desk.stable) {
        match picker.show(ui, stable, card.rules, notices) {
            Some(None) => {}
            Some(Some(_)) if card.runners.len() >= MAX_RUNNERS => {
                notices.info("The field is full: remove a runner first.")
            }
            Some(Some(runner)) => (desk.chosen, desk.stable_picker) = (field::enter(card, &runner), None),
            None => desk.stable_picker = None,
        }
    }
}
