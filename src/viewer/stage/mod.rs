//! What every part of the app shares: the race on show, the play head and the user's choice of view.
//! These are plain Rust inside, so drawing code takes `&Stage` and tests need no renderer.

mod batch;
mod clock;
mod draft;
mod facts;
mod file_dialog;
mod jobs;
mod launch;
mod looks;
mod notices;
mod opening;
mod play_head;
mod pose;
mod programme;
mod race;
mod rebuild;
mod remember;
mod rivals;
mod save_as;
mod services;
mod show;
mod shown;
mod view;

use std::sync::Arc;

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use furlong_formats::{Home, SkillBook};

pub use batch::BatchJob;
pub use draft::{Draft, LockedDraft, Runnable};
pub use facts::{Facts, Standing, tick_at_line};
pub use file_dialog::choose_in_dialog;
pub use jobs::{Job, JobSlot, Jobs, Reporter};
pub use launch::{Floors, Launch};
pub use looks::Looks;
pub use notices::{Notice, Notices, Severity};
pub use opening::{
    AskGameData, AwaitsEntries, Browse, Open, OpenCourse, OpenEntries, OpenFolder, OpenPanel, OpenToVerify,
    Opening,
};
pub use play_head::PlayHead;
pub use pose::Pose;
pub use programme::{LOADING_S, Part, Programme};
pub use race::Stage;
pub use rebuild::Rebuilding;
pub use remember::{Remember, Settings};
pub use rivals::{ChangeRivals, CompareBuilds, RivalPool};
pub use save_as::SaveAs;
pub use services::Services;
pub use show::ShowRace;
pub use shown::Shown;
pub use view::{CameraKind, MapFraming, Orbit, Overlays, Quality, View, ViewMode, Viewport};

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Workspace>()
        .init_resource::<Egui>()
        .init_resource::<Jobs>()
        .init_resource::<Notices>()
        .init_schedule(AimCameras)
        .configure_sets(Update, (Step::Load, Step::Clock, Step::Facts, Step::Ui, Step::Scene).chain())
        .add_plugins((
            remember::plugin,
            looks::plugin,
            rivals::plugin,
            save_as::plugin,
            show::plugin,
            clock::plugin,
            view::plugin,
        ))
        .add_plugins((draft::plugin, facts::plugin, opening::plugin, rebuild::plugin));
}

/// The order of a frame, within `Update`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// A newly asked-for race goes on the stage.
    Load,
    /// The play head moves, and a live race runs ahead if it must.
    Clock,
    /// [`Facts`] catch up with the timeline.
    Facts,
    /// The panels are laid out and may seek, then [`AimCameras`] runs, then the picture is drawn on.
    Ui,
    /// The 3D world is posed for the play head.
    Scene,
}

/// Runs once the panels have settled the play head and the [`Viewport`], and before anything is drawn
/// over the picture, so that name tags and the 3D picture never disagree.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct AimCameras;

/// The tabs, in order.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::VariantArray)]
pub enum Workspace {
    #[default]
    Watch,
    #[strum(to_string = "My races")]
    Captures,
    #[strum(to_string = "What if?")]
    WhatIf,
    #[strum(to_string = "Set up")]
    Setup,
    #[strum(to_string = "Compare")]
    Lab,
    #[strum(to_string = "Plan a cup")]
    Plan,
    Host,
    #[strum(to_string = "Design")]
    Designer,
}

/// The app's egui context. It exists from the start, so fonts and styles can be set in `Startup`.
#[derive(Resource, Clone, Default, Deref)]
pub struct Egui(pub egui::Context);

/// The skills in use, and the user's folder.
#[derive(Resource, Clone)]
pub struct Library {
    pub skills: Arc<SkillBook>,
    pub home: Home,
}
