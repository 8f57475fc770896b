//! The user's pool of rivals, which plans and comparisons draw on. It is kept in the user's folder.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use bevy::prelude::*;
use furlong_engine::Seed;
use furlong_formats::Capture;
use furlong_formats::stable::Rivals;

use super::{JobSlot, Jobs, Library, Services, Step, choose_in_dialog};

const FILE: &str = "rivals.json";

pub(super) fn plugin(app: &mut App) {
    app.add_message::<ChangeRivals>()
        .add_message::<CompareBuilds>()
        .init_resource::<RivalPool>()
        .add_systems(Startup, load)
        .add_systems(Update, change.in_set(Step::Load));
}

/// Opens the comparison of two builds, on the current field.
#[derive(Message, Default)]
pub struct CompareBuilds {
    /// That of the link which the builds came from.
    pub seed: Option<Seed>,
}

#[derive(Message, Clone)]
pub enum ChangeRivals {
    /// Asks for files to read, in the system's dialog.
    ChooseFiles,
    ChooseFolder,
    /// Captures, folders of them, rosters, or files of rivals.
    Read(Vec<PathBuf>),
    Add(Vec<Arc<Capture>>),
    Clear,
}

#[derive(Resource, Default)]
pub struct RivalPool {
    /// `None` while it is empty.
    pub rivals: Option<Arc<Rivals>>,
    /// It gives the new pool, and what to tell the user. One runs at a time, so that none undoes another.
    job: JobSlot<Result<(Rivals, Vec<String>)>>,
    waiting: Vec<ChangeRivals>,
}

impl RivalPool {
    pub fn is_reading(&self) -> bool {
        self.job.is_busy()
    }
}

fn load(mut pool: ResMut<RivalPool>, library: Res<Library>, jobs: Res<Jobs>) {
    let file = library.home.join(FILE);
    if file.exists() {
        pool.job.start(&jobs, move || Ok((Rivals::load(&file)?, Vec::new())));
    }
}

fn change(mut asked: MessageReader<ChangeRivals>, mut pool: ResMut<RivalPool>, mut services: Services) {
    pool.waiting.extend(asked.read().cloned());
    if let Some((rivals, news)) = pool.job.finished().and_then(|result| services.notices.report(result)) {
        pool.rivals = (!rivals.is_empty()).then(|| rivals.into());
        news.into_iter().for_each(|sentence| services.notices.info(sentence));
    }
    if !pool.job.is_busy() && !pool.waiting.is_empty() {
        let request = pool.waiting.remove(0);
        let library = services.library.clone();
        pool.job.start(&services.jobs, move || apply(request, &library));
    }
}

fn apply(request: ChangeRivals, Library { skills, home }: &Library) -> Result<(Rivals, Vec<String>)> {
    let file = home.join(FILE);
    // A file that cannot be read is an error here, so that it is never written over.
    let mut rivals = Rivals::load(&file)?;
    let before = rivals.len();
    let mut left_out = Vec::new();
    let paths = match request {
        ChangeRivals::Clear => return Ok(Rivals::default().save(&file).map(|()| Default::default())?),
        ChangeRivals::ChooseFiles => choose_in_dialog(|dialog| dialog.set_title("Add rivals").pick_files())?,
        ChangeRivals::ChooseFolder => {
            choose_in_dialog(|dialog| dialog.set_title("Add rivals").pick_folders())?
        }
        ChangeRivals::Read(paths) => Some(paths),
        ChangeRivals::Add(captures) => {
            rivals.merge(Rivals::of_captures(&captures, skills));
            Some(Vec::new())
        }
    };
    let Some(paths) = paths else { return Ok((rivals, Vec::new())) };
    for path in paths {
        let (more, notes) = Rivals::read(&path, skills)?;
        rivals.merge(more);
        left_out.extend(notes);
    }
    let mut news = vec![format!("Added {} rivals to the pool.", rivals.len() - before)];
    news.extend(
        left_out.first().map(|first| format!("{} were left out. The first: {first}", left_out.len())),
    );
    let dropped = rivals.trim();
    news.extend(
        (dropped > 0).then(|| format!("The pool is full, so its {dropped} oldest runners made way.")),
    );
    rivals.save(&file)?;
    Ok((rivals, news))
}
