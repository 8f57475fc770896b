//! The menu items that belong to no workspace.

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use egui::{Key, KeyboardShortcut, Modifiers};
use serde::{Deserialize, Serialize};

use super::{AddUi, Closing, Layout, Menu, Slot};
use crate::viewer::stage::{Egui, Library, Remember, Step};
use crate::viewer::widgets;

const QUIT_KEY: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Q);

pub(super) fn plugin(app: &mut App) {
    app.remember::<Zoom>("zoom")
        .init_resource::<About>()
        .add_systems(Startup, restore_zoom.run_if(resource_equals(Layout::App)))
        .add_systems(Update, note_zoom.after(Step::Ui))
        .add_ui(Slot::Menu(Menu::File), quit_item)
        .add_ui(Slot::Menu(Menu::View), zoom_items)
        .add_ui(Slot::Menu(Menu::Help), about_item)
        .add_ui(Slot::Floating, quit_key)
        .add_ui(Slot::Floating, about_dialog);
}

fn quit_item(InMut(ui): InMut<egui::Ui>, mut closing: ResMut<Closing>) {
    ui.separator();
    if widgets::menu_item(ui, "Quit", QUIT_KEY) {
        closing.request();
    }
}

fn quit_key(InMut(ui): InMut<egui::Ui>, mut closing: ResMut<Closing>) {
    if ui.input_mut(|input| input.consume_shortcut(&QUIT_KEY)) {
        closing.request();
    }
}

/// The size of text and controls, as a multiple of what the display asks for.
#[derive(Resource, PartialEq, Serialize, Deserialize)]
struct Zoom(f32);

impl Default for Zoom {
    fn default() -> Self {
        Self(1.0)
    }
}

fn restore_zoom(zoom: Res<Zoom>, egui: Res<Egui>) {
    if (0.2..=5.0).contains(&zoom.0) {
        egui.options_mut(|options| options.zoom_factor = zoom.0);
    }
}

fn note_zoom(mut zoom: ResMut<Zoom>, egui: Res<Egui>) {
    zoom.set_if_neq(Zoom(egui.zoom_factor()));
}

fn zoom_items(InMut(ui): InMut<egui::Ui>) {
    ui.menu_button("Size of text and controls", egui::gui_zoom::zoom_menu_buttons);
}

#[derive(Resource, Default)]
struct About {
    is_open: bool,
}

fn about_item(InMut(ui): InMut<egui::Ui>, mut about: ResMut<About>) {
    about.is_open |= ui.button("About Furlong").clicked();
}

fn about_dialog(
    InMut(ui): InMut<egui::Ui>,
    mut about: ResMut<About>,
    library: Res<Library>,
    adapter: Option<Res<RenderAdapterInfo>>,
) {
    if !about.is_open {
        return;
    }
    let title = concat!("Furlong ", env!("CARGO_PKG_VERSION"));
    about.is_open = widgets::dialog::tell(ui, title, egui::vec2(420.0, 180.0), |ui| {
        ui.label("An unofficial fan work, not affiliated with Cygames. Licensed under MIT or Apache-2.0.");
        widgets::section(ui, "Your files");
        ui.label(library.home.folder().display().to_string());
        if let Some(adapter) = adapter {
            widgets::section(ui, "Graphics");
            ui.label(format!("{} ({})", adapter.name, adapter.backend));
        }
    });
}
