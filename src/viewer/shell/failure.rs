//! A graphics device that fails, as when its driver is reset: the app keeps the user's work and says why it quits.

use std::sync::{Arc, OnceLock};

use bevy::prelude::*;
use bevy::render::error_handler::{ErrorType, RenderError, RenderErrorHandler, RenderErrorPolicy};
use furlong_formats::replay;

use crate::viewer::stage::{Egui, Library, Stage};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Failure>().insert_resource(RenderErrorHandler(note)).add_systems(Update, quit);
}

/// What to tell the user. It outlives the app, which cannot draw it.
#[derive(Resource, Clone, Default)]
pub struct Failure(Arc<OnceLock<String>>);

impl Failure {
    pub fn message(&self) -> Option<&str> {
        self.0.get().map(String::as_str)
    }
}

/// Bevy's own handler exits at once, before the frame in which settings and drafts are saved.
fn note(error: &RenderError, world: &mut World, _: &mut World) -> RenderErrorPolicy {
    world.resource::<Failure>().0.get_or_init(|| {
        let what = match error.ty {
            ErrorType::DeviceLost => "the graphics device was lost, as when its driver is reset or updated",
            ErrorType::OutOfMemory => "the graphics device ran out of memory",
            ErrorType::Validation | ErrorType::Internal => "the graphics driver failed",
        };
        let race = keep_race(world).unwrap_or_default();
        format!(
            "Furlong had to close, because {what}. Your field, course and settings are kept.{race}\n{}",
            error.description
        )
    });
    world.resource::<Egui>().request_repaint();
    RenderErrorPolicy::StopRendering
}

/// Saves the race on show under a new name, and says where.
fn keep_race(world: &World) -> Option<String> {
    let folder = world.resource::<Library>().home.join("unsaved");
    let mut names = (1..).map(|number| folder.join(format!("race-{number}.{}", replay::EXTENSION)));
    let path = names.find(|path| !path.exists())?;
    replay::save(world.resource::<Stage>().race()?, &path).ok()?;
    Some(format!(" The race is saved as {}.", path.display()))
}

fn quit(failure: Res<Failure>, mut exit: MessageWriter<AppExit>) {
    if failure.message().is_some() {
        exit.write(AppExit::error());
    }
}
