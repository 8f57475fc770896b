//! The one "Save as" dialog.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use furlong_formats::{Race, replay};

use super::{Job, Jobs, Notices, Step, choose_in_dialog};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SaveAs>().add_systems(Update, announce.in_set(Step::Load));
}

#[derive(Resource)]
pub struct SaveAs {
    jobs: Jobs,
    saving: Option<Job<anyhow::Result<Option<PathBuf>>>>,
}

impl FromWorld for SaveAs {
    fn from_world(world: &mut World) -> Self {
        Self { jobs: world.resource::<Jobs>().clone(), saving: None }
    }
}

impl SaveAs {
    pub fn replay(&mut self, race: &Race) {
        let race = race.clone();
        let name = format!("{}.{}", race.timeline.course.name, replay::EXTENSION);
        self.ask(&name, move |path| Ok(replay::save(&race, path)?));
    }

    /// Asks where to save, offering `name`, and calls `write` on another thread. A toast tells how it went.
    pub fn ask(&mut self, name: &str, write: impl FnOnce(&Path) -> anyhow::Result<()> + Send + 'static) {
        if self.saving.as_ref().is_some_and(Job::is_running) {
            return;
        }
        let name = name.replace(|sign: char| !sign.is_alphanumeric() && !" .-".contains(sign), "_");
        self.saving = Some(self.jobs.spawn(move || {
            let extension = name.rsplit('.').next().unwrap_or_default();
            let chosen = choose_in_dialog(|dialog| {
                dialog.add_filter(extension.to_uppercase(), &[extension]).set_file_name(&name).save_file()
            })?;
            chosen.map(|path| write(&path).map(|()| path)).transpose()
        }));
    }
}

fn announce(save_as: Res<SaveAs>, mut notices: ResMut<Notices>) {
    if let Some(result) = save_as.saving.as_ref().and_then(Job::poll)
        && let Some(path) = notices.report(result).flatten()
    {
        notices.info(format!("Saved {}", path.display()));
    }
}
