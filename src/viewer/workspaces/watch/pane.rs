//! Everything that can be docked. To add a panel, name it in [`Pane`]; the compiler asks for the rest.

use bevy::prelude::{App, InMut, Res, World};
use egui::Ui;
use furlong_engine::Rules;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::charts::{self, Charted, Measure};
use super::{panels, why};
use crate::viewer::shell::{AddUi, Slot, fill};
use crate::viewer::stage::{Shown, Stage};
use crate::viewer::widgets::{self, palette, words};

pub(super) fn plugin(app: &mut App) {
    for pane in Pane::panels() {
        let name = pane.into();
        app.add_ui(Slot::Sheet(name), move |InMut(ui): InMut<Ui>, stage: Res<Stage>| {
            pane.heading(ui, &stage)
        });
        app.add_ui(Slot::Sheet(name), move |InMut(ui): InMut<Ui>, world: &mut World| {
            fill(Slot::Panel(name), ui, world);
        });
        pane.register(app);
    }
}

/// In kebab case, these are the names by which `furlong capture` draws a panel alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Pane {
    Picture,
    Order,
    Result,
    Commentary,
    Why,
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

/// The groups of tabs in the first layout.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Group {
    /// Beside the picture, above.
    Field,
    /// Beside the picture, below.
    Runner,
    /// Under the picture.
    Charts,
}

impl Pane {
    /// All but the picture.
    pub(super) fn panels() -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied().filter(|pane| pane.group().is_some())
    }

    pub fn title(self, rules: Rules) -> String {
        match self {
            Self::Hp => words::hp(rules).to_owned(),
            _ => words::label(<&str>::from(self).replace('-', " ")),
        }
    }

    pub(super) fn group(self) -> Option<Group> {
        use Pane::*;
        match self {
            Picture => None,
            Order | Result | Commentary | Why => Some(Group::Field),
            TargetSpeed | Stats | Skills => Some(Group::Runner),
            Speed | Hp | Gap | Lane | States | Sectionals | PhotoFinish => Some(Group::Charts),
        }
    }

    /// A panel is any system in its `Slot::Panel`, so it may take whatever resources it needs.
    fn register(self, app: &mut App) {
        let panel = Slot::Panel(self.into());
        let controls = Slot::PanelControls(self.into());
        let plain = |show: fn(&mut Ui, &mut Shown)| {
            move |InMut(ui): InMut<Ui>, mut shown: Shown| show(ui, &mut shown)
        };
        let lines = |measure| {
            move |InMut(ui): InMut<Ui>, mut charted: Charted| charts::lines(ui, &mut charted, measure)
        };
        let bands = |InMut(ui): InMut<Ui>, mut charted: Charted| charts::bands(ui, &mut charted);
        match self {
            Self::Picture => app,
            Self::Order => app.add_ui(panel, plain(panels::order)),
            Self::Result => app.add_ui(panel, plain(panels::result)).add_ui(controls, panels::share_result),
            Self::Commentary => app.add_ui(panel, plain(panels::commentary)),
            Self::Why => app.add_ui(panel, why::panel).add_ui(controls, why::share),
            Self::TargetSpeed => app.add_ui(panel, plain(panels::target_speed)),
            Self::Stats => app.add_ui(panel, plain(panels::stats)),
            Self::Skills => app.add_ui(panel, plain(panels::skills)),
            Self::Speed => app.add_ui(panel, lines(Measure::Speed)).add_ui(controls, charts::line_controls),
            Self::Hp => app.add_ui(panel, lines(Measure::Hp)).add_ui(controls, charts::line_controls),
            Self::Gap => app.add_ui(panel, lines(Measure::Gap)).add_ui(controls, charts::line_controls),
            Self::Lane => app.add_ui(panel, lines(Measure::Lane)).add_ui(controls, charts::line_controls),
            Self::States => app.add_ui(panel, bands).add_ui(controls, charts::band_controls),
            Self::Sectionals => app.add_ui(panel, plain(panels::sectionals)),
            Self::PhotoFinish => app.add_ui(panel, plain(panels::photo_finish)),
        };
    }

    /// What a panel needs over it to stand alone as a picture.
    fn heading(self, ui: &mut Ui, stage: &Stage) {
        let timeline = stage.timeline();
        ui.horizontal(|ui| {
            widgets::heading(ui, self.title(timeline.rules));
            let race = format!("{}  ·  {}", timeline.course.name, words::conditions(timeline));
            ui.colored_label(palette::TEXT_DIM, race);
        });
        ui.add_space(4.0);
    }
}
