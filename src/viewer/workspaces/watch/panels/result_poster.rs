//! The result as one picture to share.

use bevy::prelude::InMut;
use egui::{Sense, Ui};
use furlong_analysis::margins::{clock, is_photo_finish};

use crate::viewer::export::{Poster, share_buttons};
use crate::viewer::stage::Shown;
use crate::viewer::widgets::table::Row;
use crate::viewer::widgets::{font, palette, portrait, words};

/// Once the race is over.
pub fn share_result(InMut(ui): InMut<Ui>, shown: Shown) {
    if shown.stage.timeline().outcome.is_some() {
        share_buttons(ui, || poster(&shown));
    }
}

fn poster(shown: &Shown) -> Poster {
    let timeline = shown.stage.timeline();
    let finishers = &shown.facts.finishers;
    let rules = timeline.rules;
    let field_size = timeline.starters.len();
    let rows: Vec<_> = (finishers.iter())
        .map(|finisher| {
            let time = timeline.outcome.as_ref().map(|outcome| outcome.runners[finisher.runner].shown_time);
            let time = time.map(|time| clock(time.to_num::<f64>(), 1)).unwrap_or_default();
            let margin = finisher.margin.map(|margin| margin.to_string()).unwrap_or_default();
            (timeline.starters[finisher.runner].clone(), shown.looks[finisher.runner], time, margin)
        })
        .collect();
    let photo = if is_photo_finish(finishers) { "  ·  Won By a Nose" } else { "" };
    let subtitle = format!("{}{photo}", words::conditions(timeline));
    Poster::new(&timeline.course.name, subtitle, move |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        for (place, (starter, look, time, margin)) in (1..).zip(&rows) {
            let (height, size, fill) = match place {
                1 => (76.0, 26.0, palette::tint(palette::ACCENT, 0.22)),
                2 | 3 => (50.0, 19.0, palette::RAISED),
                _ => (30.0, 14.0, palette::CARD),
            };
            let mut row = Row::new(ui, height, Sense::hover(), || format!("{place}. {}", starter.name));
            row.fill(fill);
            let ink = if place <= 3 { palette::ACCENT } else { palette::TEXT_DIM };
            row.left(28.0).centred().write(place.to_string(), font::display(size), ink);
            let face =
                egui::Rect::from_center_size(row.left(68.0).rect.center(), egui::Vec2::splat(height - 8.0));
            portrait(&row.painter, face, look, rules);
            row.left(24.0).chip(starter.gate, field_size);
            row.right(if place == 1 { 92.0 } else { 72.0 }).write(
                time,
                font::display(size.min(24.0)),
                palette::TEXT,
            );
            if place > 1 {
                row.right(64.0).write(margin, font::text(13.0), palette::TEXT_DIM);
                row.right(86.0).write(
                    words::style(starter.style, rules),
                    font::text(12.0),
                    palette::TEXT_FAINT,
                );
            }
            row.rest().write(&starter.name, font::bold(size), palette::TEXT);
        }
    })
}
