//! The figures of the design, to type, and the checks on it.

mod course;
mod marks;
mod scenery;
mod shape;

use bevy::prelude::*;
use egui::{DragValue, RichText, Ui, WidgetInfo, WidgetType};
use furlong_analysis::words::capitalised;

use super::plan::severity_colour;
use super::{Panes, Session, pane};
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::{self, page};

#[derive(Clone, Copy, Default, PartialEq, strum::Display, strum::VariantArray)]
pub(super) enum Tab {
    #[default]
    Course,
    Shape,
    Marks,
    #[strum(to_string = "Scene")]
    Scenery,
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    panes: Res<Panes>,
    mut session: ResMut<Session>,
    mut tab: Local<Tab>,
) {
    let checks_height = (42.0 + 52.0 * session.built.findings.len() as f32).clamp(66.0, 180.0);
    let (figures, checks) = panes.inspector.split_top_bottom_at_y(panes.inspector.bottom() - checks_height);
    let inside = &mut pane(ui, figures.with_max_y(figures.bottom() - super::GAP));
    inside.horizontal(|ui| widgets::tabs(ui, &mut *tab));
    page::scroll(inside, "inspector", |ui| match *tab {
        Tab::Course => course::show(ui, &mut session),
        Tab::Shape => shape::show(ui, &mut session),
        Tab::Scenery => scenery::show(ui, &mut session),
        Tab::Marks => marks::show(ui, &mut session),
    });

    let inside = &mut pane(ui, checks);
    widgets::section(inside, "Checks");
    page::scroll(inside, "checks", |ui| {
        if session.built.findings.is_empty() {
            ui.label(RichText::new("Fit to race").color(GOOD));
        }
        for finding in &session.built.findings {
            widgets::note(ui, capitalised(&finding.message), severity_colour(finding.severity));
        }
    });
}

/// A figure to drag or type over. Gives the new value once it has changed.
pub(super) fn field(ui: &mut Ui, name: &str, value: f64, decimals: usize, unit: &str) -> Option<f64> {
    let mut typed = value;
    let speed = if decimals == 0 { 1.0 } else { 0.05 };
    let widget = DragValue::new(&mut typed)
        .speed(speed)
        .fixed_decimals(decimals)
        .suffix(unit)
        .update_while_editing(false);
    let response = ui.push_id(name, |ui| ui.add(widget)).inner;
    response.widget_info(|| WidgetInfo::labeled(WidgetType::DragValue, true, name));
    // Leaving a field as it was shown must not round what it holds.
    let is_new = format!("{typed:.decimals$}") != format!("{value:.decimals$}");
    (is_new && typed.is_finite()).then(|| typed.clamp(-20_000.0, 20_000.0))
}

/// A name, and beside it a control.
fn row<R>(ui: &mut Ui, name: &str, control: impl FnOnce(&mut Ui) -> R) -> R {
    let [mut left, mut right] = page::line(ui, 24.0);
    left.label(RichText::new(name).color(TEXT_DIM));
    control(&mut right)
}

/// A [`row`] of whole metres. `label` is the figure's full name.
fn metres_row(ui: &mut Ui, name: &str, label: &str, metres: i32) -> Option<i32> {
    row(ui, name, |ui| field(ui, label, metres.into(), 0, " m")).map(|metres| metres as i32)
}
