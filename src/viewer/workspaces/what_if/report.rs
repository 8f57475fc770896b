//! Both runnings, side by side.

use egui::{Align2, Color32, Rangef, Rect, Stroke, Ui, pos2, vec2};

use furlong_analysis::sectionals::lap_ends_m;
use furlong_analysis::what_if::{Difference, Running};
use furlong_analysis::words::{capitalised, ordinal};
use furlong_engine::Timeline;

use crate::viewer::widgets::chart::Chart;
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::Cell;
use crate::viewer::widgets::{self, chart, font, page};

/// Differences of less than this, in seconds or lengths, show as none.
const TRACE: f64 = 0.005;

const CLOSING: &str = "LAST 600";

fn tone(gain: f64) -> Color32 {
    match gain {
        TRACE.. => GOOD,
        _ if gain <= -TRACE => BAD,
        _ => TEXT_DIM,
    }
}

/// `title` names the changed running. There is none until something has been changed.
pub fn show(ui: &mut Ui, difference: &Difference, race: &Timeline, title: Option<&str>) {
    let chart_height = (ui.available_height() - 372.0).clamp(110.0, 420.0);
    let (_, top) = ui.allocate_space(vec2(ui.available_width(), 226.0));
    let [was, now] = page::split(top, [1.0, 1.0], 10.0);
    running(ui, was, "As it was run", GHOST, &difference.original, difference.gate, race);
    running(ui, now, title.unwrap_or("With no change"), ACCENT, &difference.changed, difference.gate, race);

    let [mut left, mut right] = page::line(ui, 30.0);
    widgets::section(&mut left, "Lengths gained along the course");
    let gained = difference.lengths_gained();
    right.label(
        egui::RichText::new(format!("{} at the line", widgets::words::signed(gained, 2)))
            .font(font::display(18.0))
            .color(tone(gained)),
    );
    let parting = match difference.parting {
        Some(parting) => {
            format!("The races part at {:.1} s, after {:.0} m", parting.time, parting.distance_m)
        }
        None if title.is_some() => "Your change makes no difference in this race".to_owned(),
        None => "Change something on the left".to_owned(),
    };
    widgets::hint(&mut left, parting);
    gain_chart(ui, difference, race, chart_height);
    sectionals(ui, difference, race);
}

fn running(
    ui: &Ui,
    rect: Rect,
    title: &str,
    colour: Color32,
    running: &Running,
    her_gate: u8,
    race: &Timeline,
) {
    let painter = ui.painter();
    painter.rect_filled(rect, 8.0, CARD);
    let rect = rect.shrink(12.0);
    painter.text(rect.min, Align2::LEFT_TOP, title.to_uppercase(), font::bold(10.0), colour);
    let headline = Cell::new(painter, rect.with_min_y(rect.top() + 22.0).with_max_y(rect.top() + 62.0));
    let place = headline.write(ordinal(running.place), font::display(44.0), colour);
    let verdict = capitalised(&running.verdict(race.rules)).replace("Three-quarters", "3/4");
    headline.after(place.width() + 14.0).name_over(&verdict, &format!("{:.3} s raw", running.time));
    for (index, placing) in running.first_five.iter().enumerate() {
        let row =
            Rect::from_min_size(rect.min + vec2(0.0, 78.0 + 26.0 * index as f32), vec2(rect.width(), 24.0));
        if placing.gate == her_gate {
            painter.rect_filled(row.expand2(vec2(4.0, 0.0)), 5.0, SELECTED);
        }
        let margin = Cell::new(painter, row)
            .flush_right()
            .figure(placing.margin.as_deref().unwrap_or_default(), TEXT_DIM);
        let rest = Cell::new(painter, row.with_max_x(margin.left() - 8.0));
        rest.after(6.0).write((index + 1).to_string(), font::display(15.0), TEXT_DIM);
        rest.after(28.0).chip(placing.gate, race.starters.len()).name(&placing.name, TEXT);
    }
}

fn gain_chart(ui: &mut Ui, difference: &Difference, race: &Timeline, height: f32) {
    let gains: Vec<_> =
        difference.gain.iter().map(|gain| pos2(gain.distance_m as f32, gain.lengths as f32)).collect();
    let reach = chart::widened(Rangef::new(-0.25, 0.25), gains.iter().map(|gain| gain.y));
    let chart = Chart::allocate(ui, height, Rangef::new(0.0, race.course.distance_m as f32), reach);
    chart.course(ui, &race.course, |metres| metres);
    chart.figures_across(ui, "m");
    chart.grid(ui);
    chart.shade(ui, &gains, GOOD.gamma_multiply(0.22), BAD.gamma_multiply(0.22));
    chart.line(ui, &gains, Stroke::new(2.0, TEXT));
    if let Some(parting) = difference.parting {
        chart.marker(ui.painter(), chart.x(parting.distance_m as f32), ACCENT);
    }
}

/// Her laps in rows of as many as fit.
fn sectionals(ui: &mut Ui, difference: &Difference, race: &Timeline) {
    let (was, now) = (&difference.original.sectionals, &difference.changed.sectionals);
    let names = lap_ends_m(race.course.distance_m).into_iter().map(|end_m| end_m.to_string());
    let mut laps: Vec<_> = names.zip(was.laps.iter().copied().zip(now.laps.iter().copied())).collect();
    laps.extend(was.last_600.zip(now.last_600).map(|times| (CLOSING.to_owned(), times)));
    let room = ui.available_width() - 108.0;
    let per_row = laps.len().div_ceil(laps.len().div_ceil(((room / 46.0) as usize).max(1)).max(1)).max(1);
    for row in laps.chunks(per_row) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 92.0));
        let painter = ui.painter();
        painter.rect_filled(rect, 8.0, CARD);
        let y = |line: u8| rect.top() + 16.0 + 20.0 * f32::from(line);
        let titles = [("LAP TO", TEXT_FAINT), ("AS RUN", GHOST), ("CHANGED", ACCENT), ("GAP, S", TEXT_FAINT)];
        for (line, (title, ink)) in (0..).zip(titles) {
            Cell::at(painter, pos2(rect.left() + 12.0, y(line)), 96.0).write(title, font::bold(10.0), ink);
        }
        for (index, (name, (before, after))) in row.iter().enumerate() {
            let x = rect.left()
                + room / per_row as f32 * (index + 1) as f32
                + if name == CLOSING { 96.0 } else { 76.0 };
            let cell = |line, text: String, font, ink| {
                painter.text(pos2(x, y(line)), Align2::RIGHT_CENTER, text, font, ink)
            };
            cell(0, name.clone(), font::bold(10.0), TEXT_FAINT);
            cell(1, format!("{before:.2}"), font::text(12.0), TEXT_DIM);
            cell(2, format!("{after:.2}"), font::text(12.0), TEXT);
            if (after - before).abs() >= TRACE {
                cell(3, format!("{:+.2}", after - before), font::bold(12.0), tone(before - after));
            }
        }
    }
}
