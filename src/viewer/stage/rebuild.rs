//! A capture plays at once, and gains its hidden numbers when a background job has rebuilt it.

use bevy::prelude::*;
use furlong_analysis::words::capitalised;
use furlong_formats::Race;

use super::{Job, Jobs, Library, Stage, Step};
use crate::study::needs_rebuilding;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Rebuilding>().add_systems(Update, rebuild.after(Step::Load).before(Step::Clock));
}

/// How the rebuilding of the race on show stands.
#[derive(Resource, Default)]
pub enum Rebuilding {
    /// It is done, or the race is not a capture.
    #[default]
    Idle,
    Running(Job<furlong_formats::Result<Race>>),
    /// Why not, as a sentence. The race plays as it was recorded.
    Failed(String),
}

fn rebuild(
    mut rebuilding: ResMut<Rebuilding>,
    mut stage: ResMut<Stage>,
    library: Res<Library>,
    jobs: Res<Jobs>,
    mut seen: Local<Option<u64>>,
) {
    if stage.is_preview() {
        return;
    }
    if seen.replace(stage.generation()) != Some(stage.generation()) || library.is_changed() {
        let capture = stage.is_real().then(|| stage.race()).flatten().filter(|race| needs_rebuilding(race));
        *rebuilding = capture.cloned().map_or(Rebuilding::Idle, |race| {
            let book = library.skills.clone();
            Rebuilding::Running(jobs.spawn(move || race.rebuilt(&book)))
        });
    }
    let Rebuilding::Running(job) = &*rebuilding else { return };
    let was_running = job.is_running();
    *rebuilding = match job.poll() {
        Some(Ok(race)) => {
            stage.load(Stage::new(race), None);
            *seen = Some(stage.generation());
            Rebuilding::Idle
        }
        Some(Err(error)) => Rebuilding::Failed(capitalised(&format!("{error:#}."))),
        None if was_running => return,
        None => Rebuilding::Failed("The engine stopped before it was done.".to_owned()),
    };
}
