//! How the runners on show look.

use bevy::prelude::*;
use furlong_formats::look::Appearance;

use super::{Library, Stage, Step};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Looks>().add_systems(Update, refresh.after(Step::Load).before(Step::Clock));
}

/// In gate order.
#[derive(Resource, Default, Deref)]
pub struct Looks(pub Vec<Appearance>);

fn refresh(stage: Res<Stage>, library: Res<Library>, mut looks: ResMut<Looks>, mut of: Local<Option<u64>>) {
    if of.replace(stage.generation()) != Some(stage.generation()) || library.is_changed() {
        looks.0 = stage.appearances(&library.skills);
    }
}
