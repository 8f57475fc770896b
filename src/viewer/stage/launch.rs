//! What a copy of the app starts with.

use bevy::prelude::*;
use furlong_formats::{Card, Origin};

use super::{Draft, Library, Opening, PlayHead, Settings, Stage};

/// Adds every floor's plugins. It is handed down, since an export starts a second copy of the whole app.
#[derive(Resource, Clone, Copy)]
pub struct Floors(pub fn(&mut App));

#[derive(Clone)]
pub struct Launch {
    pub floors: Floors,
    pub stage: Stage,
    pub library: Library,
    pub settings: Settings,
    pub opening: Opening,
}

impl Launch {
    /// Adds all of Furlong to an app that has Bevy's own plugins.
    pub fn install(self, app: &mut App) {
        let card = match self.stage.origin() {
            Some(Origin::Simulation { setup, .. }) => setup.draft(),
            _ => Card::demo(),
        };
        app.insert_resource(Draft(card))
            .insert_resource(PlayHead::new(&self.stage))
            .insert_resource(self.floors)
            .insert_resource(self.stage)
            .insert_resource(self.library)
            .insert_resource(self.settings)
            .insert_resource(self.opening);
        self.floors.0(app);
    }
}
