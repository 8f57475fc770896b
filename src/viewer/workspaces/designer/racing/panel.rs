//! The figures of a batch, each with its 95 % interval and beside its value before the edit.

use egui::{Align2, Color32, Painter, Pos2, Rect, Sense, Stroke, Ui, pos2, vec2};
use furlong_analysis::odds::{Estimate, Odds, Rate};
use furlong_engine::Style;
use furlong_formats::{Card, Entry};
use strum::VariantArray;

use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::{Cell, Row};
use crate::viewer::widgets::{self, font, paint, words};

const ROW_HEIGHT: f32 = 19.0;
const NAME_WIDTH: f32 = 88.0;
const NOW_WIDTH: f32 = 84.0;
const BEFORE_WIDTH: f32 = 50.0;

/// One figure, now and before the edit. Either is missing until its first races are in.
#[derive(Clone, Copy)]
struct Pair {
    now: Option<Estimate>,
    before: Option<Estimate>,
}

impl Pair {
    fn highest(&self) -> f64 {
        self.now.into_iter().chain(self.before).map(|estimate| estimate.high).fold(1.0, f64::max)
    }

    /// Lit where the two intervals have parted.
    fn colour(&self) -> Color32 {
        let has_moved = self.now.zip(self.before).is_some_and(|(now, before)| now.is_apart_from(&before));
        if has_moved { ACCENT } else { TEXT }
    }
}

fn style_of(entry: &Entry) -> Style {
    entry.style.unwrap_or(entry.tactic.unwrap_or_default().style())
}

fn percent(rate: Rate) -> Estimate {
    let Estimate { value, low, high } = rate.estimate();
    Estimate { value: value * 100.0, low: low * 100.0, high: high * 100.0 }
}

pub fn show(ui: &mut Ui, card: &Card, now: Option<&Odds>, before: Option<&Odds>) {
    let pair = |figure: &dyn Fn(&Odds) -> Estimate| Pair { now: now.map(figure), before: before.map(figure) };
    ui.spacing_mut().item_spacing.y = 1.0;
    // Clear of the scroll bar.
    ui.set_max_width(ui.available_width() - 5.0);
    heads(ui, "Wins per runner, %");
    let mut styles = Style::VARIANTS.to_vec();
    styles.rotate_right(1);
    styles.retain(|&style| card.runners.iter().any(|entry| style_of(entry) == style));
    let wins =
        |style: Style| pair(&|odds| percent(odds.wins_among(|row| style_of(&card.runners[row]) == style)));
    let top = styles.iter().map(|&style| wins(style).highest()).fold(1.0, f64::max);
    for style in styles {
        let bar = row(ui, words::style(style, card.rules), wins(style), 1);
        interval_bar(ui.painter(), wins(style), |value, across| {
            pos2(bar.left() + bar.width() * (value / top) as f32, bar.center().y + across * 4.0)
        });
    }
    ui.add_space(6.0);
    heads(ui, "On average");
    row(ui, "Winning time, s", pair(&|odds| odds.winning_time.moments.estimate()), 2);
    row(ui, "Field's time, s", pair(&|odds| odds.field_mean(|runner| runner.time.moments.estimate())), 2);
    let hp = pair(&|odds| odds.field_mean(|runner| runner.end_hp.estimate()));
    row(ui, &format!("{} left", words::hp(card.rules)), hp, 0);

    ui.add_space(8.0);
    widgets::section(ui, "Wins by gate, %");
    let gate = |gate: u8| pair(&|odds| percent(odds.gate_wins.get(&gate).copied().unwrap_or_default()));
    gates(ui, &(1..=card.runners.len() as u8).map(gate).collect::<Vec<_>>());
    ui.add_space(4.0);
    let races = now.map_or("Running".to_owned(), |odds| format!("{} races", odds.races));
    widgets::hint(
        ui,
        format!("{races}, 95 % intervals.{}", if before.is_some() { " Crossbars: before." } else { "" }),
    );
}

fn heads(ui: &mut Ui, title: &str) {
    let mut row = Row::heads(ui);
    row.rest = row.response.rect;
    row.right(BEFORE_WIDTH - 6.0).head("Before");
    row.rest().flush_right().head("Now");
    row.rest().head(title);
}

fn describe(estimate: Option<Estimate>, decimals: usize) -> String {
    let Some(estimate) = estimate else { return "…".to_owned() };
    // A margin rounded to nothing would claim certainty.
    let margin = estimate.margin().max(0.1f64.powi(decimals as i32));
    format!("{:.decimals$} ±{margin:.decimals$}", estimate.value)
}

/// Writes a figure's row, and gives the room that is left in the middle of it.
fn row(ui: &mut Ui, name: &str, pair: Pair, decimals: usize) -> Rect {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
    let painter = ui.painter();
    let now_at = rect.right_center() - vec2(BEFORE_WIDTH, 0.0);
    painter.text(rect.left_center(), Align2::LEFT_CENTER, name, font::text(12.0), TEXT_DIM);
    painter.text(now_at, Align2::RIGHT_CENTER, describe(pair.now, decimals), font::bold(12.0), pair.colour());
    if let Some(before) = pair.before {
        Cell::new(painter, rect).flush_right().figure(format!("{:.decimals$}", before.value), GHOST);
        response.on_hover_text(format!("Before the edit: {}", describe(pair.before, decimals)));
    }
    Rect::from_x_y_ranges(rect.left() + NAME_WIDTH..=now_at.x - NOW_WIDTH + 14.0, rect.y_range())
}

/// A bar with its interval, and a pale mark for before. `at` places a value, from -1 to 1 across the bar.
fn interval_bar(painter: &Painter, pair: Pair, at: impl Fn(f64, f32) -> Pos2) {
    if let Some(now) = pair.now {
        painter.rect_filled(Rect::from_two_pos(at(0.0, -1.0), at(now.value, 1.0)), 2.0, tint(INFO, 0.6));
        painter.line_segment([at(now.low, 0.0), at(now.high, 0.0)], Stroke::new(1.5, TEXT));
    }
    if let Some(before) = pair.before {
        painter.line_segment([at(before.value, -1.35), at(before.value, 1.35)], Stroke::new(1.5, GHOST));
    }
}

fn gates(ui: &mut Ui, gates: &[Pair]) {
    let height = (ui.clip_rect().bottom() - ui.cursor().top() - 44.0).clamp(76.0, 170.0);
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
    let top = gates.iter().map(Pair::highest).fold(1.0, f64::max);
    let width = rect.width() / gates.len() as f32;
    for (&pair, gate) in gates.iter().zip(1..) {
        let column =
            Rect::from_min_size(rect.min + vec2(width * f32::from(gate - 1), 0.0), vec2(width, height));
        let painter = ui.painter();
        let floor = column.bottom() - 18.0;
        let at = |value: f64, across: f32| {
            pos2(
                column.center().x + across * (width * 0.3).min(10.0),
                floor - (height - 34.0) * (value / top) as f32,
            )
        };
        interval_bar(painter, pair, at);
        if let Some(now) = pair.now {
            let text = format!("{:.*}", usize::from(width > 26.0), now.value);
            let above = pair.before.map_or(now.high, |before| before.value.max(now.high));
            painter.text(at(above, 0.0), Align2::CENTER_BOTTOM, text, font::text(10.0), pair.colour());
        }
        let chip = Rect::from_center_size(
            pos2(column.center().x, floor + 11.0),
            vec2((width - 2.0).min(18.0), 14.0),
        );
        paint::chip(painter, chip, gate, gates.len());
        let before = pair.before.map(|_| format!("\nBefore the edit: {} %", describe(pair.before, 1)));
        let tip = format!("Gate {gate}: {} %{}", describe(pair.now, 1), before.unwrap_or_default());
        ui.interact(column, ui.id().with(gate), Sense::hover()).on_hover_text(tip);
    }
}
