//! What a workspace asks of the rest of the app, as one system parameter.

use std::fmt::Display;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::draft::LastLocked;
use super::{AskGameData, Browse, Draft, Jobs, Library, Notices, SaveAs, ShowRace, Workspace};

/// A system that takes this must not take any of its parts again.
#[derive(SystemParam)]
pub struct Services<'w> {
    pub library: ResMut<'w, Library>,
    pub draft: ResMut<'w, Draft>,
    pub jobs: Res<'w, Jobs>,
    pub notices: ResMut<'w, Notices>,
    pub browse: ResMut<'w, Browse>,
    pub save_as: ResMut<'w, SaveAs>,
    pub(super) last_locked: ResMut<'w, LastLocked>,
    workspace: ResMut<'w, NextState<Workspace>>,
    races: MessageWriter<'w, ShowRace>,
    game_data: MessageWriter<'w, AskGameData>,
}

impl Services<'_> {
    pub fn go_to(&mut self, workspace: Workspace) {
        self.workspace.set(workspace);
    }

    pub fn show(&mut self, race: ShowRace) {
        self.races.write(race);
    }

    /// Shows the race, or else the error.
    pub fn try_show(&mut self, race: Result<ShowRace, impl Display>) {
        self.races.write_batch(self.notices.report(race));
    }

    pub fn ask_for_game_data(&mut self) {
        self.game_data.write(AskGameData);
    }
}
