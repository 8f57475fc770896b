//! Both runnings, side by side.

use egui::{Align2, Color32, Rect, Stroke, Ui, pos2, vec2};
use egui_plot::{Line, PlotPoints, uniform_grid_spacer};
use furlong_analysis::sectionals::lap_ends_m;
use furlong_analysis::what_if::{Difference, Running};
use furlong_analysis::words::{capitalised, ordinal};
use furlong_engine::Timeline;

use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::{self, font, page, paint};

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

pub fn show(ui: &mut Ui, difference: &Difference, race: &Timeline, is_changed: bool) {
    let chart_height = (ui.available_height() - 372.0).clamp(110.0, 420.0);
    let (_, top) = ui.allocate_space(vec2(ui.available_width(), 226.0));
    let [was, now] = page::split(top, [1.0, 1.0], 10.0);
    running(ui, was, "As it was run", GHOST, &difference.original, difference.gate, race);
    running(ui, now, "With your change", ACCENT, &difference.changed, difference.gate, race);

    let [mut left, mut right] = page::line(ui, 30.0);
    widgets::section(&mut left, "Lengths gained along the course");
    let gained = difference.lengths_gained();
    right.label(
        egui::RichText::new(format!("{gained:+.2} at the line"))
            .font(font::display(18.0))
            .color(tone(gained)),
    );
    let parting = match difference.parting {
        Some(parting) => {
            format!("The races part at {:.1} s, after {:.0} m", parting.time, parting.distance_m)
        }
        None if is_changed => "Your change makes no difference in this race".to_owned(),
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
    let place = painter.text(
        rect.min + vec2(0.0, 42.0),
        Align2::LEFT_CENTER,
        ordinal(running.place),
        font::display(44.0),
        colour,
    );
    let (x, width) = (place.right() + 14.0, rect.right() - place.right() - 14.0);
    let verdict = capitalised(&running.verdict(race.rules)).replace("Three-quarters", "3/4");
    paint::fitted(
        painter,
        pos2(x, rect.top() + 34.0),
        Align2::LEFT_CENTER,
        verdict,
        font::bold(13.0),
        TEXT,
        width,
    );
    painter.text(
        pos2(x, rect.top() + 52.0),
        Align2::LEFT_CENTER,
        format!("{:.3} s raw", running.time),
        font::text(12.0),
        TEXT_DIM,
    );
    for (index, placing) in running.first_five.iter().enumerate() {
        let row = Rect::from_min_size(
            rect.min + vec2(-4.0, 78.0 + 26.0 * index as f32),
            vec2(rect.width() + 8.0, 24.0),
        );
        if placing.gate == her_gate {
            painter.rect_filled(row, 5.0, SELECTED);
        }
        let at = |x: f32| row.left_center() + vec2(x, 0.0);
        painter.text(at(14.0), Align2::CENTER_CENTER, index + 1, font::display(15.0), TEXT_DIM);
        paint::chip(
            painter,
            Rect::from_center_size(at(42.0), vec2(20.0, 18.0)),
            placing.gate,
            race.starters.len(),
        );
        paint::fitted(
            painter,
            at(60.0),
            Align2::LEFT_CENTER,
            &placing.name,
            font::bold(13.0),
            TEXT,
            row.width() - 140.0,
        );
        painter.text(
            at(row.width() - 8.0),
            Align2::RIGHT_CENTER,
            placing.margin.as_deref().unwrap_or_default(),
            font::text(12.0),
            TEXT_DIM,
        );
    }
}

fn gain_chart(ui: &mut Ui, difference: &Difference, race: &Timeline, height: f32) {
    let reach = difference
        .gain
        .iter()
        .fold([-0.25_f64, 0.25], |[low, high], gain| [low.min(gain.lengths), high.max(gain.lengths)]);
    let step = [0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 50.0]
        .into_iter()
        .find(|step| reach[1] - reach[0] <= 4.0 * step)
        .unwrap_or(200.0);
    let room = (reach[1] - reach[0]) * 0.14;
    let chart = (widgets::chart("gain").height(height).show_x(false).show_y(false))
        .default_x_bounds(0.0, race.course.distance_m.into())
        .default_y_bounds(reach[0] - room, reach[1] + room)
        .x_grid_spacer(uniform_grid_spacer(|_| [400.0, 2000.0, 10_000.0]))
        .y_grid_spacer(uniform_grid_spacer(move |_| [step, 10.0 * step, 100.0 * step]))
        .x_axis_formatter(|mark, _| format!("{} m", mark.value));
    let shown = chart.show(ui, |plot| {
        plot.set_plot_bounds_y(reach[0] - room..=reach[1] + room);
        for (colour, part) in [(GOOD, f64::max as fn(f64, f64) -> f64), (BAD, f64::min)] {
            let points: PlotPoints =
                difference.gain.iter().map(|gain| [gain.distance_m, part(gain.lengths, 0.0)]).collect();
            plot.line(Line::new("", points).color(colour).width(0.0).fill(0.0).fill_alpha(0.22));
        }
        let points: PlotPoints = difference.gain.iter().map(|gain| [gain.distance_m, gain.lengths]).collect();
        plot.line(Line::new("", points).color(TEXT).width(2.0));
    });
    let (frame, painter) = (*shown.transform.frame(), ui.painter());
    let x = |metres: f32| shown.transform.position_from_point_x(metres.into());
    for phase in widgets::course::phases(&race.course) {
        let band = Rect::from_x_y_ranges(x(phase.from_m)..=x(phase.to_m), frame.top()..=frame.top() + 14.0);
        painter.rect_filled(band, 0.0, tint(phase.colour, 0.3));
        phase.label(painter, band, Align2::LEFT_CENTER, TEXT_DIM);
    }
    if let Some(parting) = difference.parting {
        painter.vline(
            x(parting.distance_m as f32),
            frame.top() + 14.0..=frame.bottom(),
            Stroke::new(1.0, ACCENT),
        );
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
        for (line, (title, ink)) in (0..).zip([
            ("LAP TO", TEXT_FAINT),
            ("AS RUN", GHOST),
            ("CHANGED", ACCENT),
            ("GAP, S", TEXT_FAINT),
        ]) {
            painter.text(
                pos2(rect.left() + 12.0, y(line)),
                Align2::LEFT_CENTER,
                title,
                font::bold(10.0),
                ink,
            );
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
