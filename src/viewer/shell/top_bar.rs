//! The menus and the workspace tabs.

use bevy::prelude::*;
use egui::{Align, Key, KeyboardShortcut, Modifiers};
use strum::VariantArray;

use super::slots::{Menu, Slot, Slots, fill};
use crate::viewer::stage::Workspace;
use crate::viewer::widgets::{self, palette};

const HEIGHT: f32 = 34.0;
const MENU_WIDTH: f32 = 220.0;
const TAB_KEYS: [Key; 8] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8];
const _: () = assert!(Workspace::VARIANTS.len() <= TAB_KEYS.len(), "eight tabs are the most that fit");

pub(super) fn show(ui: &mut egui::Ui, world: &mut World) {
    egui::Panel::top("top bar").exact_size(HEIGHT).resizable(false).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = ui.available_height();
        egui::MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 8.0;
            ui.spacing_mut().item_spacing.x = 2.0;
            menus(ui, world);
            ui.add_space(18.0);
            tabs(ui, world);
            ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
                ui.set_clip_rect(ui.max_rect());
                ui.spacing_mut().item_spacing.x = 8.0;
                fill(Slot::Status, ui, world);
            });
        });
    });
}

fn menus(ui: &mut egui::Ui, world: &mut World) {
    for &menu in Menu::VARIANTS {
        if world.resource::<Slots>().is_filled(Slot::Menu(menu)) {
            ui.menu_button(menu.to_string(), |ui| {
                ui.set_min_width(MENU_WIDTH);
                fill(Slot::Menu(menu), ui, world);
            });
        }
    }
}

fn tabs(ui: &mut egui::Ui, world: &mut World) {
    let open = **world.resource::<State<Workspace>>();
    for (&workspace, key) in Workspace::VARIANTS.iter().zip(TAB_KEYS) {
        if !world.resource::<Slots>().is_filled(Slot::Workspace(workspace)) {
            continue;
        }
        let shortcut = KeyboardShortcut::new(Modifiers::COMMAND, key);
        let ink = if workspace == open { palette::TEXT } else { palette::TEXT_DIM };
        let text = widgets::bold(workspace.to_string()).color(ink);
        let tab = ui.button(text).on_hover_text(ui.ctx().format_shortcut(&shortcut));
        if workspace == open {
            let underline = egui::Stroke::new(2.0, palette::ACCENT);
            ui.painter().hline(tab.rect.x_range().shrink(6.0), tab.rect.bottom() - 1.0, underline);
        } else if tab.clicked() || ui.input_mut(|input| input.consume_shortcut(&shortcut)) {
            world.resource_mut::<NextState<Workspace>>().set(workspace);
        }
    }
}
