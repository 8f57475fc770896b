//! Charts along the race. They share one axis, one zoom and the play head.

mod axis;
mod bands;
mod lines;

use std::sync::OnceLock;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, PopupCloseBehavior, RichText, Ui};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

pub(super) use bands::bands;
use bands::{Band, Layer};
pub(super) use lines::{Measure, lines};

use crate::viewer::stage::{Facts, Remember, Shown, Stage, Step};
use crate::viewer::widgets;

pub(super) fn plugin(app: &mut App) {
    app.remember::<ChartChoices>("charts")
        .init_resource::<Bands>()
        .add_systems(Update, forget_old_race.after(Step::Facts).before(Step::Ui));
}

#[derive(Resource, Serialize, Deserialize)]
#[serde(default)]
pub struct ChartChoices {
    over_time: bool,
    /// Whether the rest of the field is drawn faintly behind.
    field: bool,
    layer: Layer,

    /// The part of the axis on show, as shares of it.
    #[serde(skip)]
    zoom: Option<egui::Rangef>,
}

impl Default for ChartChoices {
    fn default() -> Self {
        Self { over_time: false, field: true, layer: Layer::States, zoom: None }
    }
}

/// Each runner's bands in each layer, worked out when first drawn.
#[derive(Resource, Default)]
pub struct Bands([OnceLock<Vec<Vec<Band>>>; Layer::VARIANTS.len()]);

fn forget_old_race(
    stage: Res<Stage>,
    facts: Res<Facts>,
    mut choices: ResMut<ChartChoices>,
    mut bands: ResMut<Bands>,
    mut generation: Local<u64>,
) {
    if facts.is_changed() {
        *bands = Bands::default();
    }
    if !stage.is_preview() && std::mem::replace(&mut *generation, stage.generation()) != stage.generation() {
        choices.zoom = None;
    }
}

/// What every chart works from.
#[derive(SystemParam, Deref, DerefMut)]
pub struct Charted<'w> {
    #[deref]
    shown: Shown<'w>,
    choices: ResMut<'w, ChartChoices>,
    bands: Res<'w, Bands>,
}

impl Charted<'_> {
    fn bands(&self) -> &[Vec<Band>] {
        let timeline = self.stage.timeline();
        let layer = self.choices.layer;
        let runners = 0..timeline.starters.len();
        self.bands.0[layer as usize]
            .get_or_init(|| runners.map(|runner| layer.bands(timeline, runner)).collect())
    }
}

fn axis_control(ui: &mut Ui, charted: &mut Charted) {
    widgets::segmented(ui, &mut charted.choices.over_time, [(false, "Distance"), (true, "Time")]);
}

fn small_menu(text: String) -> MenuButton<'static> {
    MenuButton::from_button(
        Button::new(RichText::new(text).size(12.0)).small().min_size(egui::vec2(0.0, 20.0)),
    )
}

pub(super) fn line_controls(InMut(ui): InMut<Ui>, mut charted: Charted) {
    let charted = &mut charted;
    axis_control(ui, charted);
    let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    small_menu("Runners".to_owned()).config(stays_open).ui(ui, |ui| {
        let Charted { shown: Shown { stage, view, .. }, choices, .. } = charted;
        let starters = &stage.timeline().starters;
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.checkbox(&mut choices.field, "The rest of the field, faintly");
        ui.separator();
        for (runner, starter) in starters.iter().enumerate() {
            ui.horizontal(|ui| {
                widgets::chip(ui, starter.gate, starters.len());
                if ui.checkbox(&mut (view.compared & 1 << runner != 0), &starter.name).changed() {
                    view.compared ^= 1 << runner;
                }
            });
        }
    });
}

pub(super) fn band_controls(InMut(ui): InMut<Ui>, mut charted: Charted) {
    let charted = &mut charted;
    axis_control(ui, charted);
    small_menu(charted.choices.layer.to_string()).ui(ui, |ui| {
        for &layer in Layer::VARIANTS {
            ui.selectable_value(&mut charted.choices.layer, layer, layer.to_string());
        }
    });
    small_menu("Key".to_owned()).ui(ui, |ui| {
        ui.set_max_width(260.0);
        bands::legend(ui, charted);
    });
}
