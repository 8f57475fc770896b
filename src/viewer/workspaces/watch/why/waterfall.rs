//! The gap as a waterfall: each cause starts where the last ended, and the last ends at the gap.

use egui::{Color32, Rangef, Rect, Sense, Ui, vec2};
use furlong_analysis::causes::{Explanation, Loss, Moment, Nature, Whose};
use furlong_analysis::margins::clock;
use furlong_engine::Timeline;

use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::Row;
use crate::viewer::widgets::words::signed;
use crate::viewer::widgets::{self, font, icon};

/// However little room there is, this many causes get a row.
const FEWEST_ROWS: usize = 7;
const MOST_ROWS: usize = 18;
/// From this width the rows are roomier, and say what kind each cause is.
const WIDE: f32 = 460.0;

/// Whether the smaller causes share one row.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Detail {
    #[default]
    Largest,
    All,
}

/// Cuts rows for bars, and keeps the running total.
struct Falls {
    span: Rangef,
    total: f32,
    height: f32,
    is_wide: bool,
}

/// Returns the moment of a cause that was clicked.
pub fn show(ui: &mut Ui, race: &Timeline, explanation: &Explanation, detail: &mut Detail) -> Option<Moment> {
    let (remainder, named) = explanation.causes.split_last()?;
    let is_wide = ui.available_width() >= WIDE;
    let height = if is_wide { 23.0 } else { 17.0 };
    let room = (((ui.clip_rect().bottom() - ui.cursor().top()) / height) as usize).saturating_sub(4);
    let (large, small) =
        largest(named, if *detail == Detail::All { named.len() } else { room.clamp(FEWEST_ROWS, MOST_ROWS) });
    let smaller: f64 = small.iter().map(|loss| loss.lengths).sum();
    let steps = large.iter().map(|loss| loss.lengths).chain([smaller, remainder.lengths]);
    let mut falls = Falls { span: span(steps), total: 0.0, height, is_wide };

    let mut clicked = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut heads = Row::heads(ui);
        heads.right(80.0).head("Lengths lost");
        heads.rest().head("Click to see the moment");
        for loss in large {
            if falls.cause(ui, race, explanation, loss) {
                clicked = loss.moment;
            }
        }
        if !small.is_empty() || *detail == Detail::All {
            let label = if small.is_empty() {
                "Show fewer".to_owned()
            } else {
                format!("{} smaller causes", small.len())
            };
            let row = falls.step(ui, &label, smaller, Sense::CLICK, TEXT_FAINT);
            row.rest().write(label, font::text(12.0), INFO);
            if row.clicked() {
                *detail = if small.is_empty() { Detail::Largest } else { Detail::All };
            }
        }
        let row = falls.step(ui, &remainder.label, remainder.lengths, Sense::hover(), TEXT_FAINT);
        row.rest().write(&remainder.label, font::text(12.0), TEXT_FAINT);
        row.response.on_hover_text("What is left of the gap when every cause is counted");
        falls.total = 0.0;
        falls.step(ui, "The gap", explanation.lengths, Sense::hover(), ACCENT).rest().name("The gap", ACCENT);
    });
    clicked
}

/// The `count` largest either way, and the rest, each in their own order.
fn largest(causes: &[Loss], count: usize) -> (Vec<&Loss>, Vec<&Loss>) {
    let mut sizes: Vec<f64> = causes.iter().map(|loss| loss.lengths.abs()).collect();
    sizes.sort_by(|a, b| b.total_cmp(a));
    // One cause alone is not worth a row of its own kind.
    let bar = sizes.get(count).filter(|_| sizes.len() > count + 1).copied().unwrap_or(-1.0);
    causes.iter().partition(|loss| loss.lengths.abs() > bar)
}

/// All that a running total passes through.
fn span(steps: impl Iterator<Item = f64>) -> Rangef {
    let totals = steps.scan(0.0, |total, step| {
        *total += step as f32;
        Some(*total)
    });
    totals.fold(Rangef::new(0.0, 0.1), |span, total| Rangef::new(span.min.min(total), span.max.max(total)))
}

impl Falls {
    /// A row with its figure and its bar. The rest of it is for the label.
    fn step(&mut self, ui: &mut Ui, label: &str, lengths: f64, sense: Sense, colour: Color32) -> Row {
        let figure = signed(lengths, 2);
        let mut row = Row::new(ui, self.height, sense, || format!("{label}: {figure} lengths"));
        row.right(38.0).write(figure, font::bold(12.0), colour);
        let lane = row.right(row.rest.width() * if self.is_wide { 0.46 } else { 0.33 }).rect;
        let x = |total: f32| egui::remap(total, self.span, lane.x_range());
        let (from, to) = (x(self.total), x(self.total + lengths as f32));
        self.total += lengths as f32;
        row.painter.vline(x(0.0), lane.y_range(), (1.0, LINE));
        row.painter.vline(from, lane.top() - 3.0..=lane.center().y, (1.0, HOVERED));
        let size = vec2((to - from).abs().max(1.5), self.height - 6.0);
        row.painter.rect_filled(
            Rect::from_center_size(egui::pos2(from.midpoint(to), lane.center().y), size),
            2.0,
            colour,
        );
        row
    }

    /// Returns whether it was clicked.
    fn cause(&mut self, ui: &mut Ui, race: &Timeline, explanation: &Explanation, loss: &Loss) -> bool {
        let colour = if loss.lengths > 0.0 { BAD } else { GOOD };
        let mut row = self.step(ui, &loss.label, loss.lengths, Sense::CLICK, colour);
        let nature = loss.cause.nature();
        if self.is_wide {
            row.right(46.0).write(
                nature.map(|nature| nature.to_string()).unwrap_or_default(),
                font::text(11.0),
                TEXT_FAINT,
            );
        } else if nature == Some(Nature::Luck) {
            row.right(10.0).write(icon::DICE, font::text(10.0), TEXT_DIM);
        }
        if loss.is_unsure {
            row.right(if self.is_wide { 44.0 } else { 12.0 })
                .pill(if self.is_wide { "unsure" } else { "?" }, WARNING);
        }
        let owner = match loss.whose {
            Whose::Hers => Some(&race.starters[explanation.runner]),
            Whose::Rivals => Some(&race.starters[explanation.rival]),
            Whose::Both => None,
        };
        let label = owner.map_or(row.rest(), |owner| row.rest().chip(owner.gate, race.starters.len()));
        label.write(&loss.label, font::text(12.0), TEXT);
        let clicked = row.clicked();
        row.response.on_hover_ui(|ui| {
            ui.label(widgets::bold(&loss.label));
            let verb = if loss.lengths > 0.0 { "Cost" } else { "Gained" };
            ui.label(format!("{verb} {:.2} lengths, or {:.3} s", loss.lengths.abs(), loss.seconds.abs()));
            let whom = owner.map_or("The difference between the two".to_owned(), |owner| {
                format!("It acted on {}", owner.name)
            });
            let moment =
                loss.moment.map(|at| format!(", most from {:.0} m ({})", at.distance_m, clock(at.time, 1)));
            widgets::hint(ui, whom + &moment.unwrap_or_default());
            if loss.is_unsure {
                ui.colored_label(WARNING, "Much of it lies in a stretch that the engine could not reproduce");
            }
        });
        clicked
    }
}
