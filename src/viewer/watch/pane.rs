//! Everything that can be docked.

use egui::Ui;
use furlong_engine::Rules;
use serde::{Deserialize, Serialize};

use super::charts::{self, Measure};
use super::{Desk, panels};
use crate::viewer::theme::{self, palette, words};

/// In kebab case, these are the names by which `furlong capture` draws a panel alone.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Pane {
    Picture,
    Order,
    Result,
    Commentary,
    TargetSpeed,
    Stats,
    Skills,
    Speed,
    Hp,
    Gap,
    Lane,
    States,
    Sectionals,
    PhotoFinish,
}

impl Pane {
    pub fn title(self, rules: Rules) -> String {
        match self {
            Self::Hp => words::hp(rules).to_owned(),
            _ => words::label(<&str>::from(self).replace('-', " ")),
        }
    }

    pub(super) fn show(self, ui: &mut Ui, desk: &mut Desk) {
        match self {
            Self::Picture => {}
            Self::Order => panels::order(ui, desk),
            Self::Result => panels::result(ui, desk),
            Self::Commentary => panels::commentary(ui, desk),
            Self::TargetSpeed => panels::target_speed(ui, desk),
            Self::Stats => panels::stats(ui, desk),
            Self::Skills => panels::skills(ui, desk),
            Self::Speed => charts::lines(ui, desk, Measure::Speed),
            Self::Hp => charts::lines(ui, desk, Measure::Hp),
            Self::Gap => charts::lines(ui, desk, Measure::Gap),
            Self::Lane => charts::lines(ui, desk, Measure::Lane),
            Self::States => charts::bands(ui, desk),
            Self::Sectionals => panels::sectionals(ui, desk),
            Self::PhotoFinish => panels::photo_finish(ui, desk),
        }
    }

    /// Its controls, laid out from the right of its tab bar.
    pub(super) fn controls(self, ui: &mut Ui, desk: &mut Desk) {
        match self {
            Self::Speed | Self::Hp | Self::Gap | Self::Lane => charts::line_controls(ui, desk),
            Self::States => charts::band_controls(ui, desk),
            _ => {}
        }
    }

    /// The panel under a title, to stand alone as a picture.
    pub(super) fn sheet(self, ui: &mut Ui, desk: &mut Desk) {
        let timeline = desk.stage.timeline();
        ui.horizontal(|ui| {
            theme::heading(ui, self.title(timeline.rules));
            ui.colored_label(
                palette::TEXT_DIM,
                format!("{}  ·  {}", timeline.course.name, words::conditions(timeline)),
            );
        });
        ui.add_space(4.0);
        self.show(ui, desk);
    }
}
