use egui::Ui;
use furlong_engine::{COURSE_DISTANCES_M, Course, Horse, RATINGS};
use furlong_formats::Entry;

use crate::viewer::widgets::controls::{STAT_COLOURS, Word, amount, choice, named, stat_tile, switch, tiles};
use crate::viewer::widgets::{self, palette, words};

pub fn show(ui: &mut Ui, entry: &mut Entry, course: &Course) {
    let finer = [entry.speed, entry.stamina, entry.burst].map(|stat| u16::from(stat.unwrap_or(1)));
    let rating = entry.rating.unwrap_or(((finer.iter().sum::<u16>() + 1) / 3) as u8);
    let usual = Horse::new("", rating, entry.tactic.unwrap_or_default());
    let ratings = u32::from(*RATINGS.start())..=u32::from(*RATINGS.end());
    let figures = [
        ("rating", &mut entry.rating, rating, ratings.clone(), palette::ACCENT),
        ("temperament", &mut entry.temperament, usual.temperament, 0..=100, STAT_COLOURS[3]),
        ("condition", &mut entry.condition, usual.condition, 0..=100, STAT_COLOURS[4]),
        ("speed", &mut entry.speed, rating, ratings.clone(), STAT_COLOURS[0]),
        ("stamina", &mut entry.stamina, rating, ratings.clone(), STAT_COLOURS[1]),
        ("burst", &mut entry.burst, rating, ratings.clone(), STAT_COLOURS[2]),
    ];
    let places = tiles::<3>(ui, 70.0).into_iter().chain(tiles::<3>(ui, 70.0));
    for (tile, (name, figure, usual, range, colour)) in places.zip(figures) {
        let points = stat_tile(ui, tile, name, figure.unwrap_or(usual).into(), range, colour);
        *figure = points.map(|points| points as u8).or(*figure);
    }

    ui.add_space(4.0);
    widgets::section(ui, "On the day");
    entry.tactic = choice(ui, "Tactic", usual.tactic).or(entry.tactic);
    entry.ride = choice(ui, "Ride", entry.ride).unwrap_or(entry.ride);
    entry.jockey = choice(ui, "Jockey", entry.jockey).unwrap_or(entry.jockey);
    switch(ui, "Physio", &mut entry.physio, ["None", "A session"]);
    switch(ui, "Shoes", &mut entry.soft_ground_shoes, ["Usual", "For soft ground"]);

    ui.add_space(4.0);
    widgets::section(ui, "Likes and career");
    liking(ui, "Going", &mut entry.going);
    liking(ui, "Surface", &mut entry.surface);
    named(ui, "Trip", |ui| {
        let choices = [(None, "Any"), (entry.trip.or(Some(course.distance_m)), "Best at")];
        widgets::segmented(ui, &mut entry.trip, choices);
        if let Some(trip) = &mut entry.trip {
            *trip = amount(ui, *trip, COURSE_DISTANCES_M, 10.0).unwrap_or(*trip);
            widgets::hint(ui, "m");
        }
    });
    entry.maturity = choice(ui, "Matures", entry.maturity).unwrap_or(entry.maturity);
    let runs = named(ui, "Runs", |ui| amount(ui, entry.career_runs, 0..=200, 0.1));
    entry.career_runs = runs.unwrap_or(entry.career_runs);
    named(ui, "Potential", |ui| {
        let choices = [(None, "No limit"), (entry.potential.or(Some(rating)), "Up to")];
        widgets::segmented(ui, &mut entry.potential, choices);
        if let Some(most) = &mut entry.potential {
            *most = amount(ui, (*most).into(), ratings, 0.1).map_or(*most, |most| most as u8);
        }
    });
}

fn liking<T: Word>(ui: &mut Ui, name: &str, value: &mut Option<T>) {
    let likes = T::VARIANTS.iter().map(|&like| (Some(like), words::label(like)));
    named(ui, name, |ui| widgets::segmented(ui, value, [(None, "Any".to_owned())].into_iter().chain(likes)));
}
