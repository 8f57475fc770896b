//! Asking for a file to be opened, from anywhere in the app.

use std::path::PathBuf;

use bevy::prelude::*;
use furlong_formats::cup::CupEntry;
use furlong_formats::verify::Verifiable;

use super::{JobSlot, Jobs, Notices, choose_in_dialog};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Open>()
        .add_message::<OpenCourse>()
        .add_message::<OpenFolder>()
        .add_message::<OpenEntries>()
        .add_message::<OpenToVerify>()
        .add_message::<OpenPanel>()
        .add_message::<AskGameData>()
        .init_resource::<AwaitsEntries>()
        .init_resource::<Browse>()
        .add_systems(Startup, begin)
        .add_systems(PreUpdate, open_chosen);
}

/// Opens anything that Furlong reads, as dropping it on the window does.
#[derive(Message, Clone, Debug)]
pub enum Open {
    /// Files or a folder. Game data among them is taken in first.
    Paths(Vec<PathBuf>),
    Text(String),
    /// One race, counted from 1, of a capture.
    Race {
        file: PathBuf,
        race: usize,
    },
}

/// What the command line leaves for the app to deal with.
#[derive(Resource, Clone, Default)]
pub struct Opening {
    pub request: Option<Open>,
    /// Why some of the user's skills or game data are not at hand.
    pub problems: Vec<String>,
    /// Whether no file was given, so that the app should say what it can do.
    pub is_fresh_start: bool,
    /// The file that was given, beside which there may be a shot list.
    pub race_file: Option<PathBuf>,
}

fn begin(mut opening: ResMut<Opening>, mut notices: ResMut<Notices>, mut open: MessageWriter<Open>) {
    opening.problems.drain(..).for_each(|problem| notices.error(problem));
    open.write_batch(opening.request.take());
}

/// Opens a course file in the designer.
#[derive(Message)]
pub struct OpenCourse(pub PathBuf);

/// Offers entries, and the errors of those that could not be read, to the cup that is being hosted.
#[derive(Message)]
pub struct OpenEntries(pub Vec<furlong_formats::Result<CupEntry>>);

/// Whether a cup on screen is taking entries, so that a dropped card, runner or folder is meant for it.
#[derive(Resource, Clone, Copy, Default)]
pub struct AwaitsEntries(pub bool);

/// Shows and checks a lock or a cup.
#[derive(Message)]
pub struct OpenToVerify(pub Verifiable);

/// Brings a panel of the Watch workspace to the front, by its name.
#[derive(Message)]
pub struct OpenPanel(pub &'static str);

/// Says which game data is in use, or where to get some.
#[derive(Message)]
pub struct AskGameData;

/// Lists a folder of races saved from the game.
#[derive(Message)]
pub struct OpenFolder(pub PathBuf);

/// The system's dialog for choosing what to open. Whatever is chosen is opened as if it were dropped.
#[derive(Resource)]
pub struct Browse {
    jobs: Jobs,
    choosing: JobSlot<anyhow::Result<Option<Vec<PathBuf>>>>,
}

impl FromWorld for Browse {
    fn from_world(world: &mut World) -> Self {
        Self { jobs: world.resource::<Jobs>().clone(), choosing: default() }
    }
}

impl Browse {
    pub fn files(&mut self) {
        self.ask(|dialog| dialog.set_title("Open").pick_files());
    }

    pub fn folder(&mut self) {
        self.ask(|dialog| {
            dialog.set_title("Open a folder of captures").pick_folder().map(|folder| vec![folder])
        });
    }

    pub fn game_data(&mut self) {
        self.ask(|dialog| {
            dialog
                .set_title("Choose game data")
                .add_filter("master.mdb or skills.json", &["mdb", "json"])
                .pick_file()
                .map(|file| vec![file])
        });
    }

    fn ask(&mut self, pick: fn(rfd::FileDialog) -> Option<Vec<PathBuf>>) {
        if !self.choosing.is_busy() {
            self.choosing.start(&self.jobs, move || choose_in_dialog(pick));
        }
    }
}

fn open_chosen(mut browse: ResMut<Browse>, mut notices: ResMut<Notices>, mut open: MessageWriter<Open>) {
    open.write_batch(browse.choosing.finished().and_then(|answer| notices.report(answer)?).map(Open::Paths));
}
