//! Where plugins put their user interface.

use bevy::ecs::system::{RegisteredSystemError, SystemId};
use bevy::prelude::*;

use crate::viewer::stage::Workspace;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// Everything under the top bar, while this workspace is open. Filling it adds the tab.
    Workspace(Workspace),
    /// Items of a menu, in the order in which plugins were added.
    Menu(Menu),
    /// The right end of the top bar, laid out from the right.
    Status,
    /// Dialogs and shortcuts, in every workspace. It runs before the workspace, so it can take keys first.
    Floating,
    /// On the race's picture and clipped to it, after the cameras are aimed. Exports draw it too.
    Picture,
    /// Beside the race on the start page: rows that lead back to the user's last work.
    Resume,
    /// The start page's other rows: recent files and game data.
    Start,
    /// A panel of the dock, by name.
    Panel(&'static str),
    /// The right end of that panel's tab bar, laid out from the right.
    PanelControls(&'static str),
    /// A panel or chart that an export can draw alone, by this name.
    Sheet(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub enum Menu {
    File,
    View,
    Help,
}

pub trait AddUi {
    /// Adds a system of the form `fn(InMut(ui): InMut<egui::Ui>, ...)`.
    fn add_ui<M>(
        &mut self,
        slot: Slot,
        system: impl IntoSystem<InMut<'static, egui::Ui>, (), M> + 'static,
    ) -> &mut Self;
}

impl AddUi for App {
    fn add_ui<M>(
        &mut self,
        slot: Slot,
        system: impl IntoSystem<InMut<'static, egui::Ui>, (), M> + 'static,
    ) -> &mut Self {
        let system = self.world_mut().register_system(system);
        self.world_mut().get_resource_or_init::<Slots>().0.push((slot, system));
        self
    }
}

type UiSystem = SystemId<InMut<'static, egui::Ui>>;

#[derive(Resource, Default)]
pub struct Slots(Vec<(Slot, UiSystem)>);

impl Slots {
    pub fn is_filled(&self, slot: Slot) -> bool {
        self.0.iter().any(|(filled, _)| *filled == slot)
    }

    pub fn sheets(&self) -> impl Iterator<Item = &'static str> {
        let named = |(slot, _): &(Slot, _)| if let Slot::Sheet(name) = slot { Some(*name) } else { None };
        let mut names: Vec<_> = self.0.iter().filter_map(named).collect();
        names.dedup();
        names.into_iter()
    }
}

/// Runs the slot's systems on `ui`.
pub fn fill(slot: Slot, ui: &mut egui::Ui, world: &mut World) {
    let slots = &world.resource::<Slots>().0;
    let systems: Vec<UiSystem> = slots.iter().filter(|entry| entry.0 == slot).map(|entry| entry.1).collect();
    for system in systems {
        match world.run_system_with(system, ui) {
            Ok(()) | Err(RegisteredSystemError::Skipped(_)) => {}
            Err(error) => panic!("a system in {slot:?} cannot run: {error}"),
        }
    }
}
