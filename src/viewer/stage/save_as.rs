//! The one "Save as" dialog.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use furlong_formats::{OutputKind, Race, Replace, check_outputs, replay};

use super::{JobSlot, Jobs, Notices, Step, choose_in_dialog};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SaveAs>().add_systems(Update, announce.in_set(Step::Load));
}

#[derive(Resource)]
pub struct SaveAs {
    jobs: Jobs,
    saving: JobSlot<anyhow::Result<Option<PathBuf>>>,
}

impl FromWorld for SaveAs {
    fn from_world(world: &mut World) -> Self {
        Self { jobs: world.resource::<Jobs>().clone(), saving: default() }
    }
}

impl SaveAs {
    pub fn replay(&mut self, race: &Race) {
        let race = race.clone();
        let name = format!("{}.{}", race.timeline.course.name, replay::EXTENSION);
        self.ask(&name, move |path| Ok(replay::save(&race, path)?));
    }

    /// Asks where to save, offering `name`, and calls `write` on another thread. A toast tells how it went.
    /// What may be replaced follows from the extension of `name`.
    pub fn ask(&mut self, name: &str, write: impl FnOnce(&Path) -> anyhow::Result<()> + Send + 'static) {
        self.ask_for(OutputKind::of_extension(extension_of(name)), name, write);
    }

    /// As [`Self::ask`], for a kind that its extension does not tell.
    pub fn ask_for(
        &mut self,
        kind: OutputKind,
        name: &str,
        write: impl FnOnce(&Path) -> anyhow::Result<()> + Send + 'static,
    ) {
        if self.saving.is_busy() {
            return;
        }
        let name = name.replace(|sign: char| !sign.is_alphanumeric() && !" .-".contains(sign), "_");
        self.saving.start(&self.jobs, move || {
            let extension = extension_of(&name);
            let chosen = choose_in_dialog(|dialog| {
                dialog.add_filter(extension.to_uppercase(), &[extension]).set_file_name(&name).save_file()
            })?;
            let Some(path) = chosen else { return Ok(None) };
            check_choice(&path, kind, extension)?;
            write(&path).map(|()| Some(path))
        });
    }
}

fn extension_of(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or_default()
}

/// The system's dialog has asked before replacing a file. That is enough only for one picture over another.
fn check_choice(path: &Path, kind: OutputKind, offered: &str) -> furlong_formats::Result<()> {
    let is_picture = ["png", "svg"].contains(&offered) && path.extension().is_some_and(|own| own == offered);
    check_outputs(&[], &[(path, kind)], if is_picture { Replace::Anything } else { Replace::OwnKind })
}

fn announce(mut save_as: ResMut<SaveAs>, mut notices: ResMut<Notices>) {
    if let Some(path) = save_as.saving.finished().and_then(|saved| notices.report(saved)?) {
        notices.info(format!("Saved {}", path.display()));
    }
}
