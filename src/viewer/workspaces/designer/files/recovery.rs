//! Keeps unsaved work on disk, and brings it back after a crash.
//!
//! Each running copy of the app locks a slot of its own. A draft in a slot that nobody holds was
//! left by a copy that has gone.

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::{Context, Result};
use bevy::prelude::*;
use furlong_formats::{Home, read_text, read_venue, write_atomic};
use furlong_track::{Design, Venue};
use serde::{Deserialize, Serialize};

use super::Session;
use crate::viewer::shell::{self, AddUi};
use crate::viewer::stage::{Egui, Services, Settings, Step, Workspace};
use crate::viewer::widgets::{icon, list, palette};

const FORMAT_VERSION: u32 = 1;
const SLOTS: usize = 16;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Recovery>()
        .add_ui(shell::Slot::Resume, resume_row)
        .add_systems(Startup, recover.run_if(resource_equals(Settings::Saved)))
        .add_systems(Update, keep.after(Step::Ui).run_if(resource_equals(Settings::Saved)));
}

#[derive(Serialize, Deserialize)]
struct Kept {
    version: u32,
    file: Option<PathBuf>,
    venue: Venue,
}

#[derive(Resource, Default)]
struct Recovery {
    slot: Option<Slot>,
    /// What the slot holds.
    kept: Option<Venue>,
}

struct Slot {
    draft: PathBuf,
    _lock: File,
}

#[derive(Clone, Copy, PartialEq)]
enum Holding {
    Draft,
    Nothing,
}

impl Slot {
    /// The first slot that nobody holds, among those with a draft or those without.
    fn claim(home: &Home, wanted: Holding) -> Option<Self> {
        let drafts = (1..=SLOTS).map(|number| home.join("unsaved").join(format!("course-{number}.ron")));
        drafts.filter(|draft| draft.exists() == (wanted == Holding::Draft)).find_map(|draft| {
            fs::create_dir_all(draft.parent()?).ok()?;
            let lock = File::options()
                .append(true)
                .read(true)
                .create(true)
                .open(draft.with_extension("lock"))
                .ok()?;
            lock.try_lock().ok()?;
            Some(Self { draft, _lock: lock })
        })
    }

    fn read(&self) -> Result<Session> {
        let Kept { version, file, venue } = ron::from_str(&read_text(&self.draft)?)?;
        anyhow::ensure!(version <= FORMAT_VERSION, "a newer Furlong wrote it");
        let mut session = Session::new(Design::new(venue)?);
        session.saved = file.as_deref().and_then(|file| read_venue(file).ok());
        session.file = file;
        Ok(session)
    }
}

fn recover(mut recovery: ResMut<Recovery>, mut session: ResMut<Session>, mut services: Services) {
    let Services { library, notices, .. } = &mut services;
    let Some(slot) = Slot::claim(&library.home, Holding::Draft) else { return };
    let read =
        slot.read().with_context(|| format!("The unsaved course in {} cannot be read", slot.draft.display()));
    if let Some(recovered) = notices.report(read) {
        notices.info(format!("Your unsaved course {} is waiting in the Designer.", recovered.venue().name));
        *recovery = Recovery { slot: Some(slot), kept: Some(recovered.venue().clone()) };
        session.take_over(recovered);
    }
}

fn resume_row(InMut(ui): InMut<egui::Ui>, session: Res<Session>, mut services: Services) {
    if session.is_unsaved()
        && list::link(ui, icon::UNDO, palette::INFO, "Your unsaved course", &session.venue().name)
    {
        services.go_to(Workspace::Designer);
    }
}

fn keep(mut recovery: ResMut<Recovery>, session: Res<Session>, egui: Res<Egui>, mut services: Services) {
    let unsaved = session.is_unsaved().then(|| session.venue());
    // Waiting for the disk in the middle of a drag would make it stutter.
    if unsaved == recovery.kept.as_ref() || egui.input(|input| input.pointer.any_down()) {
        return;
    }
    recovery.kept = unsaved.cloned();
    if recovery.slot.is_none() {
        recovery.slot = Slot::claim(&services.library.home, Holding::Nothing);
    }
    let write = || {
        let slot = recovery.slot.as_ref().context("no file could be made in your folder")?;
        let Some(venue) = unsaved.cloned() else { return Ok(fs::remove_file(&slot.draft)?) };
        let kept = Kept { version: FORMAT_VERSION, file: session.file.clone(), venue };
        anyhow::Ok(write_atomic(&slot.draft, ron::to_string(&kept)?)?)
    };
    let written = write().context("Unsaved changes to this course will not survive a crash");
    if unsaved.is_some() {
        services.notices.report(written);
    }
}
