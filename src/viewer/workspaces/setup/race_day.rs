//! The course, the rules and the conditions.

use egui::Ui;
use furlong_engine::Rules;
use furlong_formats::{Card, Home};
use furlong_track::Track;

use crate::viewer::widgets::CourseCard;
use crate::viewer::widgets::controls::{choice, named, switch, word_menu};

/// Returns any other rules that are asked for, which need another field.
pub fn show(
    ui: &mut Ui,
    course: &mut CourseCard,
    card: &mut Card,
    track: Option<&Track>,
    home: &Home,
) -> Option<Rules> {
    let map_height = ((ui.available_width() - 24.0) * 0.52).min(240.0);
    course.show(ui, &mut card.course, track, map_height, || home.catalogue(card.era));
    ui.add_space(2.0);
    let rules = choice(ui, "Rules", card.rules);
    card.ground = choice(ui, "Ground", card.ground).unwrap_or(card.ground);
    card.weather = choice(ui, "Weather", card.weather).unwrap_or(card.weather);
    card.time = choice(ui, "Time", card.time).unwrap_or(card.time);
    named(ui, "Season", |ui| word_menu(ui, "season", 110.0, &mut card.season));
    if card.rules == Rules::Classic {
        switch(ui, "Weights", &mut card.handicap, ["Level", "Handicap"]);
        switch(ui, "Course", &mut card.plain_course, ["Has character", "Favours nobody"]);
    } else {
        named(ui, "Grade", |ui| word_menu(ui, "grade", 110.0, &mut card.grade));
        card.era = choice(ui, "Server", card.era).unwrap_or(card.era);
        switch(ui, "Career", &mut card.career, ["No", "Yes: +400 to every stat"]);
    }
    let mut purse = card.purse.unwrap_or(0);
    let or_none = |amount: f64, _| if amount == 0.0 { "None".to_owned() } else { format!("{amount:.0}") };
    if named(ui, "Purse", |ui| ui.add(egui::DragValue::new(&mut purse).speed(100).custom_formatter(or_none)))
        .changed()
    {
        card.purse = Some(purse).filter(|&purse| purse > 0);
    }
    rules
}
