//! Quitting, which a workspace with unsaved work can hold up.

use bevy::prelude::*;
use bevy::window::WindowCloseRequested;

use crate::viewer::stage::Step;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Closing>()
        .add_systems(Update, (hear_window.before(Step::Ui), exit_unless_held.after(Step::Ui)));
}

/// The app exits after the first whole frame in which closing is requested and nobody holds it. So a
/// system in `Slot::Floating` calls [`Closing::hold`] every frame for as long as it is asking the user.
#[derive(Resource, Default)]
pub struct Closing {
    is_requested: bool,
    is_held: bool,
}

impl Closing {
    pub fn request(&mut self) {
        // Held for the rest of this frame, since some systems have already had their turn.
        *self = Self { is_requested: true, is_held: true };
    }

    pub fn is_requested(&self) -> bool {
        self.is_requested
    }

    pub fn hold(&mut self) {
        self.is_held = true;
    }

    pub fn cancel(&mut self) {
        self.is_requested = false;
    }
}

fn hear_window(mut requests: MessageReader<WindowCloseRequested>, mut closing: ResMut<Closing>) {
    if requests.read().count() > 0 {
        closing.is_requested = true;
    }
}

fn exit_unless_held(mut closing: ResMut<Closing>, mut exit: MessageWriter<AppExit>) {
    if !std::mem::take(&mut closing.is_held) && closing.is_requested {
        exit.write(AppExit::Success);
    }
}
