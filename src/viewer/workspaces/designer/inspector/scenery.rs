//! What stands round the course.

use egui::Ui;

use super::row;
use crate::viewer::widgets::{self, controls};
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

fn choose(ui: &mut Ui, name: &str, value: &mut impl controls::Word) {
    row(ui, name, |ui| controls::word_menu(ui, name, 130.0, value));
}
