use egui::{Align2, Color32, Popup, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};
use furlong_engine::{Aptitude, Course, RAW_STATS, Runner, Stat};
use furlong_formats::{AptitudeFor, CardAptitudes, Entry};
use strum::VariantArray;

use crate::viewer::widgets::controls::{STAT_COLOURS, amount, choice, named, stat_tile, tiles};
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::Cell;
use crate::viewer::widgets::{self, font, paint, words};

pub fn show(ui: &mut Ui, entry: &mut Entry, course: &Course) {
    let mut stats = entry.stats.unwrap_or_default();
    let range = u32::from(*RAW_STATS.start())..=u32::from(*RAW_STATS.end());
    for ((tile, &stat), colour) in tiles::<5>(ui, 70.0).into_iter().zip(Stat::VARIANTS).zip(STAT_COLOURS) {
        if let Some(points) = stat_tile(ui, tile, stat.into(), stats[stat].into(), range.clone(), colour) {
            stats[stat] = points as u16;
            entry.stats = Some(stats);
        }
    }

    let style = entry.style.unwrap_or_default();
    let letters = entry.aptitudes.in_race(course, style);
    let three = [
        (AptitudeFor::Distance, AptitudeFor::of_distance(course.distance_type()), letters.distance),
        (AptitudeFor::Surface, AptitudeFor::of_surface(course.surface), letters.surface),
        (AptitudeFor::Style, AptitudeFor::of_style(style), letters.style),
    ];
    for (tile, (any, exact, letter)) in tiles::<3>(ui, 32.0).into_iter().zip(three) {
        if let Some(letter) = aptitude_tile(ui, tile, exact, letter) {
            // A runner with a full sheet keeps her other letters for other races.
            let has_sheet = entry.aptitudes.get(any).is_none() && entry.aptitudes.get(exact).is_some();
            entry.aptitudes.0.insert(if has_sheet { exact } else { any }, letter);
        }
    }

    entry.style = choice(ui, "Style", style).or(entry.style);
    entry.mood = choice(ui, "Mood", entry.mood).unwrap_or(entry.mood);
}

/// What only a few skills test.
pub fn career(ui: &mut Ui, entry: &mut Entry) {
    let usual = Runner::new("", Default::default(), Default::default());
    named(ui, "Career", |ui| {
        entry.career_wins =
            amount(ui, entry.career_wins.unwrap_or(usual.career_wins), 0..=99, 0.1).or(entry.career_wins);
        widgets::hint(ui, "wins");
        entry.fans = amount(ui, entry.fans.unwrap_or(usual.fans), 0..=9_999_999, 500.0).or(entry.fans);
        widgets::hint(ui, "fans");
    });
}

fn aptitude_tile(ui: &mut Ui, tile: Rect, key: AptitudeFor, mut letter: Aptitude) -> Option<Aptitude> {
    let name = format!("{} aptitude", words::label(key));
    let response = ui.interact(tile, ui.id().with(&name), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, &name));
    let painter = ui.painter();
    painter.rect_filled(tile, 8.0, if response.hovered() { RAISED } else { CARD });
    let (left, right) = (tile.left_center() + vec2(10.0, 0.0), tile.right_center() - vec2(12.0, 0.0));
    let shown = if tile.width() > 140.0 { name } else { words::label(key) };
    paint::fitted(painter, left, Align2::LEFT_CENTER, shown, font::text(12.0), TEXT_DIM, tile.width() - 40.0);
    painter.text(right, Align2::RIGHT_CENTER, letter, font::display(19.0), colour_of(letter));
    let choices = Aptitude::VARIANTS.iter().rev().map(|&letter| (letter, letter.to_string()));
    let changed = Popup::menu(&response).show(|ui| widgets::segmented(ui, &mut letter, choices))?.inner;
    changed.then_some(letter)
}

/// Her ten letters across a cell, each under what it is for.
pub fn sheet(cell: &Cell, aptitudes: &CardAptitudes) {
    let width = cell.rect.width() / AptitudeFor::TEN.len() as f32;
    for (place, &key) in AptitudeFor::TEN.iter().enumerate() {
        let cell = cell.part(width * place as f32, width).centred();
        let name = if key == AptitudeFor::Medium { "Med.".to_owned() } else { words::label(key) };
        cell.lowered(-9.0).write(name, font::text(10.0), TEXT_FAINT);
        let (letter, ink) =
            aptitudes.get(key).map_or(("–".to_owned(), TEXT_FAINT), |it| (it.to_string(), colour_of(it)));
        cell.lowered(7.0).write(letter, font::display(15.0), ink);
    }
}

pub fn colour_of(letter: Aptitude) -> Color32 {
    match letter {
        Aptitude::S => ACCENT,
        Aptitude::A => GOOD,
        Aptitude::B | Aptitude::C => INFO,
        Aptitude::D | Aptitude::E => WARNING,
        Aptitude::F | Aptitude::G => BAD,
    }
}
