//! The live figures under the plan.

use bevy::prelude::*;
use egui::Ui;

use super::{Panes, Session, pane};
use crate::viewer::stage::Draft;
use crate::viewer::widgets::palette::TEXT;
use crate::viewer::widgets::{self, page, words};

pub(super) fn show(InMut(ui): InMut<Ui>, panes: Res<Panes>, session: Res<Session>, draft: Res<Draft>) {
    let ui = &mut pane(ui, panes.readout);
    let figures = &session.built.figures;

    let steepest = match figures.steepest_percent {
        percent if percent.abs() < 0.05 => "Level".to_owned(),
        percent => format!("{percent:+.1} %"),
    };
    let is_roomy = ui.available_width() > 540.0;
    let weights = if is_roomy { [0.8, 1.0, 1.05, 1.0, 0.9] } else { [1.2, 1.05, 1.0, 1.1, 0.85] };
    let cells = [
        (["Lap", "Lap"], words::metres(figures.lap_m)),
        (["Home straight", "Straight"], format!("{} m", figures.home_straight_m)),
        (["Tightest radius", "Radius"], words::metres(figures.tightest_radius_m)),
        (["Steepest slope", "Slope"], steepest),
        (["Lost per lane", "Per lane"], format!("{:.1} m", figures.lost_per_lane_m(draft.rules))),
    ];
    for ((names, value), rect) in cells.into_iter().zip(page::split(ui.max_rect(), weights, 4.0)) {
        widgets::figure(&mut page::within(ui, rect), names[usize::from(!is_roomy)], value, TEXT);
    }
}
