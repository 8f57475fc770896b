//! What stands round the course.

use egui::Ui;
use strum::VariantArray;

use super::row;
use crate::viewer::widgets::{self, controls, words};
use crate::viewer::workspaces::designer::Session;

pub fn show(ui: &mut Ui, session: &mut Session) {
    let before = session.venue().scenery();
    let mut scenery = before;
    choose(ui, "Skyline", &mut scenery.skyline);
    choose(ui, "Landmark", &mut scenery.landmark);
    choose(ui, "Stand roof", &mut scenery.roof);
    choose(ui, "Paint", &mut scenery.paint);
    choose(ui, "Infield", &mut scenery.infield);
    choose(ui, "Trees", &mut scenery.trees);
    widgets::hint(ui, "Scenery changes no result.");
    if scenery != before {
        session.change("scenery", |venue| venue.scenery = Some(scenery));
        session.settle();
    }
}

fn choose<T: VariantArray + Copy + PartialEq + ToString>(ui: &mut Ui, name: &str, value: &mut T) {
    let chosen = row(ui, name, |ui| {
        controls::menu(ui, name, 130.0, *value, T::VARIANTS.iter().copied(), words::label)
    });
    *value = chosen.unwrap_or(*value);
}
