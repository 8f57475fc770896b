//! The race as it is being watched, for whatever draws it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::{Facts, Looks, PlayHead, Stage, View};

/// What every panel and graphic works from.
#[derive(SystemParam)]
pub struct Shown<'w> {
    pub stage: Res<'w, Stage>,
    pub facts: Res<'w, Facts>,
    pub looks: Res<'w, Looks>,
    pub head: ResMut<'w, PlayHead>,
    pub view: ResMut<'w, View>,
}

impl Shown<'_> {
    /// The runner whom the panels are about.
    pub fn subject(&self) -> usize {
        self.view.subject(&self.stage, self.head.time())
    }

    /// A click follows a runner or lets her go; with Ctrl or Shift it adds her to the charts.
    pub fn pick(&mut self, ui: &egui::Ui, runner: usize) {
        if ui.input(|input| input.modifiers.command || input.modifiers.shift) {
            self.view.compared ^= 1 << runner;
        } else {
            self.view.followed = (self.view.followed != Some(runner)).then_some(runner);
        }
    }
}
