//! Bars that lead to a race. Each function returns the race of the batch whose bar was clicked.

use egui::{Align2, Color32, CursorIcon, Rect, Sense, Stroke, Ui, WidgetInfo, WidgetType, pos2, vec2};
use furlong_analysis::odds::{Distribution, Rate};

use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::{self, font, paint};

const AXIS_HEIGHT: f32 = 18.0;

pub struct Column {
    /// Written under it, where there is room.
    pub tick: String,
    /// What it stands for, in full.
    pub name: String,
    pub share: f64,
    pub colour: Color32,
    pub example: Option<u64>,
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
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

/// Upright bars side by side, scaled to the tallest. `first_edge` is for a histogram: it numbers the
/// first bar from zero on the axis, and puts round ticks at the bars' left edges.
/// The race comes after the index of its column.
pub fn columns(
    ui: &mut Ui,
    height: f32,
    columns: &[Column],
    first_edge: Option<i64>,
) -> Option<(usize, u64)> {
    let on_edges = first_edge.is_some();
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
    let plot = rect
        .with_max_y(rect.bottom() - AXIS_HEIGHT)
        .with_min_y(rect.top() + 14.0)
        .shrink2(vec2(if on_edges { 16.0 } else { 0.0 }, 0.0));
    let width = plot.width() / columns.len().max(1) as f32;
    let tallest = columns.iter().map(|column| column.share).fold(f64::MIN_POSITIVE, f64::max);
    let longest_tick = columns.iter().map(|column| column.tick.len()).max().unwrap_or(0);
    let has_room = |&every: &i64| every as f32 * width >= longest_tick as f32 * 7.0 + 8.0;
    let tick_every = [1, 2, 5, 10].into_iter().find(has_room).unwrap_or(20);
    let (painter, mut clicked) = (ui.painter(), None);
    painter.hline(plot.x_range(), plot.bottom() + 0.5, Stroke::new(1.0, HOVERED));
    for (index, column) in columns.iter().enumerate() {
        let slot =
            Rect::from_min_size(plot.min + vec2(width * index as f32, 0.0), vec2(width, plot.height()));
        let (hovered, race) =
            offer(ui, slot, &column.name, || format!("{} of races", percent(column.share)), column.example);
        clicked = clicked.or(race.map(|race| (index, race)));
        let tall = ((column.share / tallest) as f32 * plot.height()).max(2.0);
        let bar = slot.with_min_y(slot.bottom() - tall).shrink2(vec2((width * 0.08).clamp(0.5, 4.0), 0.0));
        if column.share > 0.0 {
            let corners = egui::CornerRadius { nw: 3, ne: 3, sw: 0, se: 0 };
            painter.rect_filled(bar, corners, if hovered { TEXT } else { column.colour });
        }
        if width >= 28.0 && column.share > 0.0 {
            let label =
                if width >= 44.0 { percent(column.share) } else { format!("{:.0}%", 100.0 * column.share) };
            painter.text(
                bar.center_top() - vec2(0.0, 2.0),
                Align2::CENTER_BOTTOM,
                label,
                font::text(10.0),
                TEXT_DIM,
            );
        }
        if (first_edge.unwrap_or(0) + index as i64) % tick_every == 0 {
            let at = pos2(if on_edges { slot.left() } else { slot.center().x }, plot.bottom() + 4.0);
            painter.text(at, Align2::CENTER_TOP, &column.tick, font::text(11.0), TEXT_FAINT);
        }
    }
    clicked
}

/// A histogram of values in `unit`. `colour` is given each bar's lower edge.
pub fn histogram(
    ui: &mut Ui,
    height: f32,
    values: &Distribution,
    unit: &str,
    colour: impl Fn(f64) -> Color32,
) -> Option<u64> {
    let bars = values.bars(((ui.available_width() / 11.0) as usize).clamp(8, 60));
    let (first, last) = bars.first().zip(bars.last())?;
    let (step, races) = (first.to - first.from, bars.iter().map(|bar| bar.count).sum::<u64>());
    let decimals = if step < 0.099 { 2 } else { usize::from(step < 0.99) };
    let column = |index: usize| {
        let from = first.from + step * index as f64;
        let bar = bars.iter().find(|bar| (bar.from - from).abs() < step / 2.0);
        // Adding a trace keeps a rounding error from showing as "-0.0".
        let edge = |value: f64| format!("{:.decimals$}", value + 1e-9);
        Column {
            tick: edge(from),
            name: format!("{} to {} {unit}", edge(from), edge(from + step)),
            share: bar.map_or(0.0, |bar| bar.count as f64 / races as f64),
            colour: colour(from + 1e-9),
            example: bar.map(|bar| bar.example),
        }
    };
    let count = ((last.to - first.from) / step).round() as usize;
    columns(ui, height, &(0..count).map(column).collect::<Vec<_>>(), Some((first.from / step).round() as i64))
        .map(|(_, race)| race)
}

/// A rate as a figure and a bar, with its confidence interval as a whisker. `full` is the rate that fills the cell.
pub fn rate(ui: &Ui, cell: Rect, name: &str, rate: Rate, full: f64, colour: Color32) -> Option<u64> {
    let estimate = rate.estimate();
    let detail = || {
        format!(
            "{}, and with 95% confidence {} to {}",
            percent(estimate.value),
            percent(estimate.low),
            percent(estimate.high)
        )
    };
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
            cell.left_center() + vec2(46.0, 0.0),
            Rect::from_min_max(cell.left_center() + vec2(53.0, -5.0), cell.right_center() + vec2(0.0, 5.0)),
        ),
    };
    painter.text(at, Align2::RIGHT_CENTER, percent(estimate.value), font::bold(12.0), ink);
    paint::bar(painter, bar, (estimate.value / full) as f32, if hovered { TEXT } else { colour });
    if !is_narrow {
        let x = |share: f64| bar.left() + bar.width() * (share / full).min(1.0) as f32;
        whisker(painter, x(estimate.low), x(estimate.high), bar.center().y);
    }
    clicked
}

/// A gain or a loss in lengths, to either side of a zero line, on a scale from `least` to `most`.
pub fn gain(
    ui: &Ui,
    cell: Rect,
    name: &str,
    gains: &Distribution,
    [least, most]: [f64; 2],
    colour: Color32,
) -> Option<u64> {
    let estimate = gains.moments.estimate();
    let detail = || {
        format!(
            "{:+.2} lengths, and with 95% confidence {:+.2} to {:+.2}",
            estimate.value, estimate.low, estimate.high
        )
    };
    let (hovered, clicked) = offer(ui, cell, name, detail, gains.example_near(estimate.value));
    let painter = ui.painter();
    painter.text(
        pos2(cell.left() + 42.0, cell.center().y),
        Align2::RIGHT_CENTER,
        format!("{:+.2}", estimate.value),
        font::bold(12.0),
        TEXT,
    );
    let x = |lengths: f64| {
        egui::remap_clamp(lengths, least..=most, f64::from(cell.left() + 50.0)..=f64::from(cell.right()))
            as f32
    };
    let bar = Rect::from_two_pos(
        pos2(x(0.0), cell.center().y - 5.0),
        pos2(x(estimate.value), cell.center().y + 5.0),
    );
    painter.rect_filled(
        bar,
        2.0,
        if hovered {
            TEXT
        } else if estimate.value < 0.0 {
            BAD
        } else {
            colour
        },
    );
    painter.vline(x(0.0), cell.y_range(), Stroke::new(1.0, HOVERED));
    whisker(painter, x(estimate.low), x(estimate.high), cell.center().y);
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

/// The heads of a table's columns. A title that starts with `>` is set flush right.
pub fn heads<const N: usize>(ui: &mut Ui, weights: [f32; N], titles: [&str; N]) {
    let (_, line) = ui.allocate_space(vec2(ui.available_width(), 16.0));
    for (cell, title) in cells(line, weights).into_iter().zip(titles) {
        let (text, anchor) =
            title.strip_prefix('>').map_or((title, Align2::LEFT_CENTER), |text| (text, Align2::RIGHT_CENTER));
        paint::fitted(
            ui.painter(),
            anchor.pos_in_rect(&cell),
            anchor,
            text.to_uppercase(),
            font::bold(10.0),
            TEXT_FAINT,
            cell.width() + 8.0,
        );
    }
}

pub fn cells<const N: usize>(row: Rect, weights: [f32; N]) -> [Rect; N] {
    widgets::page::split(row.shrink2(vec2(8.0, 0.0)), weights, 12.0)
}

/// A figure, flush right in its cell.
pub fn figure(ui: &Ui, cell: Rect, text: String) {
    ui.painter().text(cell.right_center(), Align2::RIGHT_CENTER, text, font::text(12.0), TEXT_DIM);
}

pub fn name(ui: &Ui, cell: Rect, text: &str, colour: Color32) {
    paint::fitted(
        ui.painter(),
        cell.left_center(),
        Align2::LEFT_CENTER,
        text,
        font::bold(13.0),
        colour,
        cell.width(),
    );
}
