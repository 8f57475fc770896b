//! The app. Each folder is one plugin; they meet in [`stage`] and draw through [`shell`].

pub mod cameras;
pub mod capture;
pub mod designer;
mod lab;
pub mod map;
pub mod open;
pub mod scene;
mod seal;
mod setup;
pub mod shell;
pub mod stage;
pub mod theme;
pub mod watch;
mod what_if;

use bevy::prelude::*;
use furlong_formats::{Card, Origin};

use stage::{Draft, Library, PlayHead, Settings, Stage};

/// What the app starts with.
#[derive(Clone)]
pub struct Launch {
    pub stage: Stage,
    pub library: Library,
    pub settings: Settings,
    pub opening: open::Opening,
}

/// Adds all of Furlong to an app that has Bevy's own plugins. Menu items appear in this order.
fn furlong(app: &mut App, Launch { stage, library, settings, opening }: Launch) {
    let card = match stage.origin() {
        Some(Origin::Simulation { setup, .. }) => setup.draft(),
        _ => Card::demo(),
    };
    app.insert_resource(Draft(card))
        .insert_resource(PlayHead::new(&stage))
        .insert_resource(stage)
        .insert_resource(library)
        .insert_resource(settings)
        .insert_resource(opening);
    app.add_plugins(stage::plugin);
    app.add_plugins(open::plugin);
    // What draws over the picture goes from the ground up: the map, name tags, then the broadcast.
    app.add_plugins(map::plugin);
    app.add_plugins((cameras::plugin, scene::plugin));
    app.add_plugins(watch::plugin);
    app.add_plugins((setup::plugin, lab::plugin, what_if::plugin, seal::plugin));
    app.add_plugins(designer::plugin);
    app.add_plugins(capture::plugin);
    app.add_plugins(shell::plugin);
}
