//! The start page, beside the first race: what the app is for, and the way back to the user's last work.

use bevy::prelude::*;
use egui::{Color32, Ui, vec2};
use serde::{Deserialize, Serialize};

use crate::viewer::export::AskExport;
use crate::viewer::shell::{AddUi, Menu, Slot, fill};
use crate::viewer::stage::{CompareBuilds, OpenPanel, Opening, Remember, Services, Stage, Step, Workspace};
use crate::viewer::widgets::dialog::{self, Reply};
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::{self, icon, list, page};

const WIDTH: f32 = 350.0;

pub(super) fn plugin(app: &mut App) {
    app.remember::<Wanted>("start-page");
    let is_open = app.world().resource::<Opening>().is_fresh_start && app.world().resource::<Wanted>().0;
    app.insert_resource(StartPage { is_open, is_asking_for_a_race: false })
        .add_systems(Update, close_for_another_race.in_set(Step::Facts))
        .add_ui(Slot::Floating, ask_for_a_race)
        .add_ui(Slot::Menu(Menu::Help), menu_item);
}

/// Whether the page opens with the app.
#[derive(Resource, Serialize, Deserialize)]
struct Wanted(bool);

impl Default for Wanted {
    fn default() -> Self {
        Self(true)
    }
}

#[derive(Resource)]
pub(super) struct StartPage {
    pub is_open: bool,
    is_asking_for_a_race: bool,
}

#[derive(Clone, Copy)]
enum Task {
    ExplainLoss,
    Go(Workspace),
    CompareBuilds,
    MakeClip,
}

const TASKS: [(Task, &str, Color32, &str, &str); 6] = [
    (
        Task::ExplainLoss,
        icon::SEARCH,
        BAD,
        "See why I lost",
        "The causes of the gap, and what would have won",
    ),
    (Task::Go(Workspace::Plan), icon::FLAG, ACCENT, "Plan a cup", "Your best three, and the skills to buy"),
    (Task::CompareBuilds, icon::CHART, GOOD, "Compare two builds", "Thousands of races on the same luck"),
    (
        Task::Go(Workspace::Host),
        icon::LOCK,
        INFO,
        "Host a cup",
        "Entries, rounds and results that anyone can check",
    ),
    (
        Task::Go(Workspace::Designer),
        icon::LAYERS,
        TURF,
        "Design a course",
        "Shape it, race on it and share it",
    ),
    (Task::MakeClip, icon::VIDEO, SPECIAL, "Make a clip", "A video of this race, sized for posting"),
];

/// Takes the right side of `ui`.
pub(super) fn show(ui: &mut Ui, world: &mut World) {
    let frame = egui::Frame::new().fill(PANEL).inner_margin(egui::Margin::symmetric(14, 10));
    egui::Panel::right("start page").exact_size(WIDTH).resizable(false).frame(frame).show(ui, |ui| {
        let [mut left, mut right] = page::line(ui, 28.0);
        widgets::heading(&mut left, "Start here");
        let panels = right.button(format!("{} Study this race", icon::PANELS));
        if panels.on_hover_text("Closes this page, for the panels and charts").clicked() {
            world.resource_mut::<StartPage>().is_open = false;
        }
        page::scroll(ui, "start", |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            for (task, sign, colour, title, detail) in TASKS {
                if list::link(ui, sign, colour, title, detail) {
                    begin(task, world);
                }
            }
            ui.add_space(6.0);
            widgets::section(ui, "Your runners and races");
            fill(Slot::Start, ui, world);
            fill(Slot::Resume, ui, world);
            let mut is_wanted = world.resource::<Wanted>().0;
            if ui.checkbox(&mut is_wanted, "Show this page when Furlong starts").changed() {
                world.insert_resource(Wanted(is_wanted));
            }
        });
    });
}

fn begin(task: Task, world: &mut World) {
    match task {
        Task::ExplainLoss => world.resource_mut::<StartPage>().is_asking_for_a_race = true,
        Task::Go(workspace) => world.resource_mut::<NextState<Workspace>>().set(workspace),
        Task::CompareBuilds => _ = world.write_message(CompareBuilds::default()),
        Task::MakeClip => _ = world.write_message(AskExport::Dialog),
    }
}

#[derive(Clone, Copy)]
enum LostRace {
    File,
    Folder,
    OnShow,
}

fn ask_for_a_race(
    InMut(ui): InMut<Ui>,
    mut start: ResMut<StartPage>,

    mut stage: ResMut<Stage>,
    mut panels: MessageWriter<OpenPanel>,
    mut services: Services,
) {
    if !start.is_asking_for_a_race {
        return;
    }
    let reply = dialog::show(ui, "Which race did you lose?", vec2(500.0, 230.0), |ui| {
        widgets::hint(
            ui,
            "Furlong reads captures: the .json files that a tool such as horseACT saves from the PC game. It works out every hidden number of the race from one.",
        );
        let choices = [
            (LostRace::File, icon::OPEN, "Open a capture…", "Or drop one on the window"),
            (
                LostRace::Folder,
                icon::LAYERS,
                "Go through a folder of them",
                "What costs each of your runners most",
            ),
            (
                LostRace::OnShow,
                icon::PLAY,
                "Try it on this race",
                "No file is needed. It gives the result away.",
            ),
        ];
        let clicked = choices
            .map(|(race, sign, title, detail)| list::link(ui, sign, ACCENT, title, detail).then_some(race));
        clicked.into_iter().flatten().next()
    });
    start.is_asking_for_a_race = reply.is_waiting();
    match reply {
        Reply::Given(LostRace::File) => services.browse.files(),
        Reply::Given(LostRace::Folder) => services.go_to(Workspace::Captures),
        Reply::Given(LostRace::OnShow) => {
            stage.run_ahead(f32::INFINITY);
            panels.write(OpenPanel("why"));
        }
        Reply::Waiting | Reply::Dismissed => {}
    }
}

fn close_for_another_race(stage: Res<Stage>, mut start: ResMut<StartPage>, mut generation: Local<u64>) {
    if std::mem::replace(&mut *generation, stage.generation()) != stage.generation() {
        start.is_open = false;
    }
}

fn menu_item(InMut(ui): InMut<Ui>, mut start: ResMut<StartPage>, mut services: Services) {
    if ui.button("Start page").clicked() {
        start.is_open = true;
        services.go_to(Workspace::Watch);
    }
}
