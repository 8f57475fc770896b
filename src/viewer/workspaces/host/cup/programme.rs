//! A cup's rounds in order, and its terms.

use egui::{Ui, vec2};
use furlong_formats::cup::{Format, HostedCup, Step};
use furlong_track::Track;

use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::{Cell, Row};
use crate::viewer::widgets::{self, course_map, font, page};

pub fn show(ui: &mut Ui, hosted: &HostedCup) {
    let (cup, step) = (hosted.cup(), hosted.step());
    widgets::section(ui, "Programme");
    page::scroll(ui, "programme", |ui| {
        let now = if step == Step::Entries { 0 } else { cup.rounds.len() + 1 };
        let state = if step == Step::Entries { "open" } else { "closed" };
        let entered = format!("{} entered; {state}", cup.entries.len());
        stage(ui, 0.cmp(&now), ["Entries", &entered, ""], None);
        for (round, number) in cup.schedule().iter().zip(1..) {
            let who = match cup.terms.format {
                _ if round.entrants < 2 => String::new(),
                Format::Trial => format!("{} runs", round.entrants),
                _ => round.words(),
            };
            let track = &round.fixture.track;
            stage(ui, usize::cmp(&number, &now), [&round.name, &track.course.name, &who], Some(track));
        }
        ui.add_space(6.0);
        widgets::section(ui, "Terms");
        for words in [cup.terms.words(), cup.terms.stakes(), format!("Limits: {}.", cup.terms.limits.words())]
        {
            widgets::hint(ui, words);
        }
    });
}

/// One stage, which is past, current or to come.
fn stage(ui: &mut Ui, when: std::cmp::Ordering, [name, first, second]: [&str; 3], track: Option<&Track>) {
    let mut row = Row::card(ui, if track.is_some() { 118.0 } else { 50.0 });
    let (sign, colour) = [("✓", GOOD), ("●", ACCENT), ("○", TEXT_FAINT)][(when as i8 + 1) as usize];
    if when.is_eq() {
        row.painter.rect_stroke(row.response.rect, 7.0, (1.5, ACCENT), egui::StrokeKind::Inside);
    }
    let top = row.rest.top() + 16.0;
    let line = |cell: &Cell, index: f32| {
        Cell::at(&cell.painter, egui::pos2(cell.rect.left(), top + 17.5 * index), cell.rect.width())
    };
    line(&row.left(14.0), 0.0).write(sign, font::bold(13.0), colour);
    let rest = row.rest();
    line(&rest, 0.0).write(name, font::display(16.0), if when.is_gt() { TEXT_DIM } else { TEXT });
    line(&rest, 1.0).figure(first, TEXT_DIM);
    line(&rest, 2.0).figure(second, TEXT_DIM);
    if let Some(track) = track {
        course_map(&row.painter, rest.rect.with_min_y(rest.rect.top() + 58.0).shrink2(vec2(8.0, 4.0)), track);
    }
}
