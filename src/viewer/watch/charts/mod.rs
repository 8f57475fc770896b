//! Charts along the race. They share one axis, one zoom and the play head.

mod axis;
mod bands;
mod lines;

use bevy::prelude::Resource;
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, PopupCloseBehavior, RichText, Ui};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

pub use axis::{multiples, round_step};
pub use bands::{Band, Layer};
pub use lines::Measure;
pub(super) use {bands::bands, lines::lines};

use super::Desk;
use crate::viewer::theme;

#[derive(Resource, Serialize, Deserialize)]
#[serde(default)]
pub struct ChartChoices {
    over_time: bool,
    /// Whether the rest of the field is drawn faintly behind.
    field: bool,
    layer: Layer,
    /// Bit `n` is set if runner `n` is drawn beside the subject.
    #[serde(skip)]
    pub compared: u32,
    /// The part of the axis on show, as shares of it.
    #[serde(skip)]
    zoom: Option<egui::Rangef>,
}

impl Default for ChartChoices {
    fn default() -> Self {
        Self { over_time: false, field: true, layer: Layer::States, compared: 0, zoom: None }
    }
}

impl ChartChoices {
    pub fn forget_race(&mut self) {
        (self.compared, self.zoom) = (0, None);
    }
}

fn axis_control(ui: &mut Ui, desk: &mut Desk) {
    theme::segmented(ui, &mut desk.charts.over_time, [(false, "Distance"), (true, "Time")]);
}

fn small_menu(text: String) -> MenuButton<'static> {
    MenuButton::from_button(
        Button::new(RichText::new(text).size(12.0)).small().min_size(egui::vec2(0.0, 20.0)),
    )
}

pub(super) fn line_controls(ui: &mut Ui, desk: &mut Desk) {
    axis_control(ui, desk);
    let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    small_menu("Compare".to_owned()).config(stays_open).ui(ui, |ui| {
        let (starters, charts) = (&desk.stage.timeline().starters, &mut *desk.charts);
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.checkbox(&mut charts.field, "The rest of the field, faintly");
        ui.separator();
        for (runner, starter) in starters.iter().enumerate() {
            ui.horizontal(|ui| {
                theme::chip(ui, starter.gate, starters.len());
                if ui.checkbox(&mut (charts.compared & 1 << runner != 0), &starter.name).changed() {
                    charts.compared ^= 1 << runner;
                }
            });
        }
    });
}

pub(super) fn band_controls(ui: &mut Ui, desk: &mut Desk) {
    axis_control(ui, desk);
    small_menu(desk.charts.layer.to_string()).ui(ui, |ui| {
        for &layer in Layer::VARIANTS {
            ui.selectable_value(&mut desk.charts.layer, layer, layer.to_string());
        }
    });
    small_menu("Key".to_owned()).ui(ui, |ui| {
        ui.set_max_width(260.0);
        bands::legend(ui, desk);
    });
}
