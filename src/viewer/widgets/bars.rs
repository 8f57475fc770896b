//! Bars that lead to a race. Each function returns the race of the batch whose bar was clicked.

use egui::{Align2, Color32, CursorIcon, Rect, Sense, Stroke, Ui, WidgetInfo, WidgetType, pos2, vec2};
use furlong_analysis::compare::Finding;
use furlong_analysis::odds::{Distribution, Estimate, Rate};
use furlong_analysis::words::ordinal;

use super::words::percent;
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::{self, font, paint};

const AXIS_HEIGHT: f32 = 18.0;
/// Of a histogram, so that one of few values is no slab.
const WIDEST_BAR: f32 = 56.0;

#[derive(Default)]
pub struct Bar {
    /// Written under it, where there is room.
    pub tick: String,
    /// What it stands for, in full.
    pub name: String,
    pub share: f64,
    pub colour: Color32,
    pub example: Option<u64>,
}

/// Makes a bar clickable, and explains it. Returns whether it is hovered, and its race if it was clicked.
fn offer(
    ui: &Ui,
    area: Rect,
    name: &str,
    detail: impl FnOnce() -> String,
    example: Option<u64>,
) -> (bool, Option<u64>) {
    let response =
        ui.interact(area, ui.id().with((name, area.left() as i32, area.top() as i32)), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, example.is_some(), name));
    let response = response.on_hover_ui_at_pointer(|ui| {
        ui.label(widgets::bold(name));
        ui.label(detail());
        if example.is_some() {
            widgets::hint(ui, "Click to watch one of these races");
        }
    });
    if example.is_some() && response.hovered() {
        ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
    }
    (response.hovered(), example.filter(|_| response.clicked()))
}

/// Under this height a chart has no figures, so that it fits in a row of a table.
const LEAST_LABELLED_HEIGHT: f32 = 50.0;

/// Upright bars side by side, scaled to the tallest. The race comes after the index of its bar.
pub fn upright(ui: &mut Ui, height: f32, bars: &[Bar]) -> Option<(usize, u64)> {
    let plot = allocate_plot(ui, height, 0.0);
    paint_ticks(ui, plot, bars, (0..).zip(bars).map(|(index, bar)| (index, index as f32 + 0.5, bar)));
    paint_bars(ui, plot, bars)
}

/// How often a runner takes each place, from the first. `name` words a place, given as "3rd".
pub fn places(
    ui: &mut Ui,
    height: f32,
    rates: &[Rate],
    name: impl Fn(String) -> String,
    colour: impl Fn(u8) -> Color32,
) -> Option<u64> {
    let bar = |(place, rate): (u8, &Rate)| Bar {
        tick: place.to_string(),
        name: name(ordinal(place)),
        share: rate.share(),
        colour: colour(place),
        example: rate.example,
    };
    upright(ui, height, &(1..).zip(rates).map(bar).collect::<Vec<_>>()).map(|(_, race)| race)
}

/// As [`places`], of races that cannot be watched, with one place lit.
pub fn place_shares(ui: &mut Ui, height: f32, rates: &[Rate], lit: u8) {
    let rates: Vec<Rate> = rates.iter().map(|&rate| Rate { example: None, ..rate }).collect();
    places(ui, height, &rates, |place| place, |place| if place == lit { ACCENT } else { tint(INFO, 0.6) });
}

fn allocate_plot(ui: &mut Ui, height: f32, side_margin: f32) -> Rect {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
    if height < LEAST_LABELLED_HEIGHT {
        return rect.with_min_y(rect.top() + 9.0).with_max_y(rect.bottom() - 4.0);
    }
    rect.with_max_y(rect.bottom() - AXIS_HEIGHT).with_min_y(rect.top() + 14.0).shrink2(vec2(side_margin, 0.0))
}

fn is_labelled(plot: Rect) -> bool {
    plot.height() >= LEAST_LABELLED_HEIGHT - 13.0
}

/// Each tick has a number, so that the round ones are kept, and a place in bars from the left.
fn paint_ticks<'a>(ui: &Ui, plot: Rect, bars: &[Bar], ticks: impl Iterator<Item = (i64, f32, &'a Bar)>) {
    let width = plot.width() / bars.len().max(1) as f32;
    let longest_tick = bars.iter().map(|bar| bar.tick.len()).max().unwrap_or(0);
    let has_room = |&every: &i64| every as f32 * width >= longest_tick as f32 * 7.0 + 8.0;
    let every = [1, 2, 5, 10].into_iter().find(has_room).unwrap_or(20);
    for (_, place, bar) in ticks.filter(|(number, ..)| number % every == 0 && is_labelled(plot)) {
        let at = pos2(plot.left() + width * place, plot.bottom() + 4.0);
        ui.painter().text(at, Align2::CENTER_TOP, &bar.tick, font::text(11.0), TEXT_FAINT);
    }
}

fn paint_bars(ui: &Ui, plot: Rect, bars: &[Bar]) -> Option<(usize, u64)> {
    let width = plot.width() / bars.len().max(1) as f32;
    let tallest = bars.iter().map(|bar| bar.share).fold(f64::MIN_POSITIVE, f64::max);
    let painter = ui.painter();
    let mut clicked = None;
    painter.hline(plot.x_range(), plot.bottom() + 0.5, Stroke::new(1.0, HOVERED));
    for (index, bar) in bars.iter().enumerate().filter(|(_, bar)| bar.share > 0.0) {
        let slot =
            Rect::from_min_size(plot.min + vec2(width * index as f32, 0.0), vec2(width, plot.height()));
        let detail = || format!("{} of races", percent(bar.share));
        // A row of a table takes its own clicks.
        let (hovered, race) =
            if is_labelled(plot) { offer(ui, slot, &bar.name, detail, bar.example) } else { (false, None) };
        clicked = clicked.or(race.map(|race| (index, race)));
        let tall = ((bar.share / tallest) as f32 * plot.height()).max(2.0);
        let filled = slot.with_min_y(slot.bottom() - tall).shrink2(vec2((width * 0.08).clamp(0.5, 4.0), 0.0));
        let corners = egui::CornerRadius { nw: 3, ne: 3, sw: 0, se: 0 };
        painter.rect_filled(filled, corners, if hovered { TEXT } else { bar.colour });
        if width >= 28.0 && is_labelled(plot) {
            let label = format!("{:.*}%", usize::from(width >= 44.0), 100.0 * bar.share);
            painter.text(
                filled.center_top() - vec2(0.0, 2.0),
                Align2::CENTER_BOTTOM,
                label,
                font::text(10.0),
                TEXT_DIM,
            );
        }
    }
    clicked
}

/// A histogram of values in `unit`, whose `ties` at exactly zero get a grey bar of their own.
/// `colour` is given each bar's lower edge.
pub fn histogram(
    ui: &mut Ui,
    height: f32,
    values: &Distribution,
    unit: &str,
    ties: Rate,
    colour: impl Fn(f64) -> Color32,
) -> Option<u64> {
    let bars = values.bars(((ui.available_width() / 11.0) as usize).clamp(8, 60));
    let (first, last) = bars.first().zip(bars.last())?;
    let step = first.to - first.from;
    let races = bars.iter().map(|bar| bar.count).sum::<u64>();
    let decimals = if step < 0.099 { 2 } else { usize::from(step < 0.99) };
    let bar_at = |index: usize| {
        let from = first.from + step * index as f64;
        let bar = bars.iter().find(|bar| (bar.from - from).abs() < step / 2.0);
        // Adding a trace keeps a rounding error from showing as "-0.0".
        let edge = |value: f64| format!("{:.decimals$}", value + 1e-9);
        Bar {
            tick: edge(from),
            name: format!("{} to {} {unit}", edge(from), edge(from + step)),
            share: bar.map_or(0.0, |bar| bar.count as f64 / races as f64),
            colour: colour(from + 1e-9),
            example: bar.map(|bar| bar.example),
        }
    };
    let count = ((last.to - first.from) / step).round() as usize;
    let mut all: Vec<Bar> = (0..count).map(bar_at).collect();
    let first_number = (first.from / step).round() as i64;
    let tie_index = usize::try_from(-first_number).ok().filter(|&index| ties.hits > 0 && index < count);
    if let Some(index) = tie_index {
        let above = &mut all[index];
        above.share -= ties.hits as f64 / races as f64;
        above.example = [above.example, values.example_near(0.75 * step)]
            .into_iter()
            .find(|&race| race != ties.example)
            .flatten();
        let tick = std::mem::take(&mut above.tick);
        all.insert(
            index,
            Bar {
                tick,
                name: "No difference".to_owned(),
                share: ties.share(),
                colour: TEXT_FAINT,
                example: ties.example,
            },
        );
    }
    let spare = ui.available_width() - WIDEST_BAR * all.len() as f32;
    let plot = allocate_plot(ui, height, (spare / 2.0).max(16.0));
    // A tick is at its bar's lower edge, but under the middle of the ties.
    let ticks = all.iter().enumerate().map(|(index, bar)| match tie_index {
        Some(tie) if index == tie => (0, index as f32 + 0.5, bar),
        Some(tie) if index > tie => (first_number + index as i64 - 1, index as f32, bar),
        _ => (first_number + index as i64, index as f32, bar),
    });
    paint_ticks(ui, plot, &all, ticks);
    paint_bars(ui, plot, &all).map(|(_, race)| race)
}

/// A rate as a figure and a bar, with its confidence interval as a whisker. `full` is the rate that fills the cell.
pub fn rate(ui: &Ui, cell: Rect, name: &str, rate: Rate, full: f64, colour: Color32) -> Option<u64> {
    let estimate = rate.estimate();
    let [value, low, high] = [estimate.value, estimate.low, estimate.high].map(percent);
    let detail = || format!("{value}, and with 95 % confidence {low} to {high}");
    let (hovered, clicked) = offer(ui, cell, name, detail, rate.example);
    let painter = ui.painter();
    let ink = if rate.hits == 0 { TEXT_FAINT } else { TEXT };
    // A narrow cell has the figure over a thin bar.
    let is_narrow = cell.width() < 90.0;
    let (at, bar) = match is_narrow {
        true => (
            cell.right_center() - vec2(0.0, 3.0),
            Rect::from_min_size(cell.right_center() + vec2(-46.0, 6.0), vec2(46.0, 3.0)),
        ),
        false => (
            cell.left_center() + vec2(48.0, 0.0),
            Rect::from_min_max(cell.left_center() + vec2(55.0, -5.0), cell.right_center() + vec2(0.0, 5.0)),
        ),
    };
    painter.text(at, Align2::RIGHT_CENTER, value, font::bold(12.0), ink);
    paint::bar(painter, bar, (estimate.value / full) as f32, if hovered { TEXT } else { colour });
    if !is_narrow {
        let x = |share: f64| bar.left() + bar.width() * (share / full).min(1.0) as f32;
        whisker(painter, x(estimate.low), x(estimate.high), bar.center().y);
    }
    clicked
}

/// A gain or a loss in lengths, to either side of a zero line, on a scale from `least` to `most`.
pub fn gain(ui: &Ui, cell: Rect, finding: &Finding, [least, most]: [f64; 2], colour: Color32) -> Option<u64> {
    let Estimate { value, low, high } = finding.lengths();
    let detail = || format!("{value:+.2} lengths, and with 95 % confidence {low:+.2} to {high:+.2}");
    let (hovered, clicked) =
        offer(ui, cell, &format!("With {}", finding.label), detail, finding.gain.example_near(value));
    let painter = ui.painter();
    let at = pos2(cell.left() + 42.0, cell.center().y);
    painter.text(at, Align2::RIGHT_CENTER, format!("{value:+.2}"), font::bold(12.0), TEXT);
    let x = |lengths: f64| {
        egui::remap_clamp(lengths, least..=most, f64::from(cell.left() + 50.0)..=f64::from(cell.right()))
            as f32
    };
    let bar = Rect::from_two_pos(pos2(x(0.0), cell.center().y - 5.0), pos2(x(value), cell.center().y + 5.0));
    let colour = if value < 0.0 { BAD } else { colour };
    painter.rect_filled(bar, 2.0, if hovered { TEXT } else { colour });
    painter.vline(x(0.0), cell.y_range(), Stroke::new(1.0, HOVERED));
    whisker(painter, x(low), x(high), cell.center().y);
    clicked
}

fn whisker(painter: &egui::Painter, left: f32, right: f32, y: f32) {
    if right - left >= 2.0 {
        let stroke = Stroke::new(1.0, TEXT);
        painter.hline(left..=right, y, stroke);
        for x in [left, right] {
            painter.vline(x, y - 3.0..=y + 3.0, stroke);
        }
    }
}
