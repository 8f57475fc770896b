//! The course, the rules and the conditions.

use egui::{Button, Ui};
use furlong_engine::{Grade, Rules, Season};
use furlong_formats::Card;
use furlong_track::Track;
use strum::VariantArray;

use crate::viewer::widgets::controls::{choice, menu, named};
use crate::viewer::widgets::{self, course_summary, words};

/// What the pane cannot do by itself.
pub enum Request {
    ChooseCourse,
    Rules(Rules),
}

pub fn show(ui: &mut Ui, card: &mut Card, track: Option<&Track>) -> Option<Request> {
    let mut request = None;
    widgets::card(ui, |ui| {
        match track {
            Some(track) => course_summary(ui, track, (ui.available_width() * 0.52).min(240.0)),
            None => _ = ui.label(widgets::bold(&card.course)),
        }
        if widgets::page::wide(ui, Button::new("Change course")).clicked() {
            request = Some(Request::ChooseCourse);
        }
    });
    ui.add_space(2.0);
    let rules = choice(ui, "Rules", card.rules).map(Request::Rules);
    card.ground = choice(ui, "Ground", card.ground).unwrap_or(card.ground);
    card.weather = choice(ui, "Weather", card.weather).unwrap_or(card.weather);
    card.time = choice(ui, "Time", card.time).unwrap_or(card.time);
    let season = named(ui, "Season", |ui| {
        menu(ui, "season", 110.0, card.season, Season::VARIANTS.iter().copied(), words::label)
    });
    card.season = season.unwrap_or(card.season);
    if card.rules == Rules::Classic {
        named(ui, "Weights", |ui| {
            widgets::segmented(ui, &mut card.handicap, [(false, "Level"), (true, "Handicap")])
        });
        named(ui, "Course", |ui| {
            widgets::segmented(
                ui,
                &mut card.plain_course,
                [(false, "Has character"), (true, "Favours nobody")],
            )
        });
    } else {
        let grade = named(ui, "Grade", |ui| {
            menu(ui, "grade", 110.0, card.grade, Grade::VARIANTS.iter().copied(), words::label)
        });
        card.grade = grade.unwrap_or(card.grade);
        card.era = choice(ui, "Server", card.era).unwrap_or(card.era);
        named(ui, "Career", |ui| {
            widgets::segmented(ui, &mut card.career, [(false, "No"), (true, "Yes: +400 to every stat")])
        });
    }
    let mut purse = card.purse.unwrap_or(0);
    let or_none = |amount: f64, _| if amount == 0.0 { "None".to_owned() } else { format!("{amount:.0}") };
    if named(ui, "Purse", |ui| ui.add(egui::DragValue::new(&mut purse).speed(100).custom_formatter(or_none)))
        .changed()
    {
        card.purse = Some(purse).filter(|&purse| purse > 0);
    }
    request.or(rules)
}
