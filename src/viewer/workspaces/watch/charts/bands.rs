//! What state each runner was in, as a row of bands.

use egui::{Color32, Rect, Sense, Ui, vec2};
use furlong_engine::units::Tick;
use furlong_engine::{Channels, Frame, KeepMode, LaneMode, Rules, States, Timeline};
use serde::{Deserialize, Serialize};

use super::Charted;
use super::axis::Axis;
use crate::viewer::widgets::chart::FIGURES_HEIGHT;
use crate::viewer::widgets::table::Cell;
use crate::viewer::widgets::{self, font, paint, palette, words};
use crate::viewer::workspaces::watch::panels;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
pub enum Layer {
    #[strum(to_string = "All states")]
    States,
    #[strum(to_string = "Position keep")]
    PositionKeep,
    #[strum(to_string = "Lane mode")]
    LaneMode,
}

pub struct Band {
    from: Tick,
    until: Tick,
    word: &'static str,
    colour: Color32,
}

impl Layer {
    fn channel(self) -> Channels {
        [Channels::empty(), Channels::POSITION_KEEP, Channels::LANE_PLAN][self as usize]
    }

    fn sign(self, frame: &Frame, rules: Rules) -> Option<(&'static str, Color32)> {
        let keep = (frame.keep_mode != KeepMode::Normal).then(|| words::keep_sign(frame.keep_mode));
        match (self, frame.lane_mode) {
            _ if frame.states.contains(States::FINISHED) => None,
            (Self::States, _) => words::signs(frame, rules).next().or(keep),
            (Self::PositionKeep, _) => {
                keep.or(frame.states.contains(States::PACEMAKER).then_some(("Pacemaker", palette::TEXT_DIM)))
            }
            (Self::LaneMode, LaneMode::Normal) => None,
            (Self::LaneMode, LaneMode::Overtake) => Some(("Overtaking", palette::INFO)),
            (Self::LaneMode, LaneMode::Fixed) => Some(("Fixed lane", palette::SPECIAL)),
        }
    }

    pub fn bands(self, timeline: &Timeline, runner: usize) -> Vec<Band> {
        let mut bands: Vec<Band> = Vec::new();
        for (tick, frame) in (0..).zip(timeline.frames_of(runner)) {
            match (self.sign(frame, timeline.rules), bands.last_mut()) {
                (Some((word, _)), Some(band)) if band.until == tick && band.word == word => band.until += 1,
                (Some((word, colour)), _) => bands.push(Band { from: tick, until: tick + 1, word, colour }),
                (None, _) => {}
            }
        }
        bands
    }
}

pub fn bands(ui: &mut Ui, charted: &mut Charted) {
    let layer = charted.choices.layer;
    let channels = charted.stage.timeline().channels;
    if !channels.contains(layer.channel()) {
        return match charted.stage.timeline().rules {
            Rules::Classic => {
                widgets::empty(ui, "No position keep", "Horses are held together by the pace of the pack.")
            }
            Rules::Uma => panels::not_recorded(ui, &layer.to_string()),
        };
    }
    if !channels.contains(Channels::CONTESTS) {
        widgets::hint(ui, "Not recorded: position keep, downhill mode, and how long each contest lasted.");
    }
    if ui.available_height() > 220.0 {
        legend(ui, charted);
    }
    let whole = ui.available_rect_before_wrap();
    let name_width = (whole.width() * 0.13).clamp(22.0, 150.0);
    let rect =
        Rect::from_min_max(whole.min + vec2(name_width, 0.0), whole.max - vec2(8.0, FIGURES_HEIGHT - 2.0));
    if rect.width() < 20.0 || rect.height() < 30.0 {
        return;
    }
    let axis = Axis::new(rect, charted);
    axis.paint(ui, charted);
    let count = charted.stage.runner_count();
    let room = rect.height() - 16.0;
    let row_height = (room / count as f32).floor().clamp(15.0, 40.0);
    egui::ScrollArea::vertical().auto_shrink(false).max_height(room).min_scrolled_height(0.0).show(
        ui,
        |ui| {
            let (rows, _) =
                ui.allocate_exact_size(vec2(whole.width(), row_height * count as f32), Sense::hover());
            let response = axis.interact(ui, charted, "State bands");
            // The followed runner goes first, so that she is never scrolled out of a short panel.
            let followed = charted.view.followed;
            let runners = followed.into_iter().chain((0..count).filter(|&runner| Some(runner) != followed));
            for (index, runner) in runners.enumerate() {
                let row = Rect::from_min_size(
                    rows.min + vec2(0.0, row_height * index as f32),
                    vec2(rows.width(), row_height),
                );
                if ui.is_rect_visible(row) {
                    paint_row(ui, charted, &axis, row, runner, &response);
                    if ui.interact(row.with_max_x(rect.left()), ui.id().with(runner), Sense::CLICK).clicked()
                    {
                        charted.pick(ui, runner);
                    }
                }
            }
        },
    );
    axis.marker(&ui.painter_at(rect), axis.head_x(charted, charted.subject()), palette::TEXT);
}

/// What a band says when its word does not fit.
fn mark(word: &'static str) -> &'static str {
    let marks = [
        (KeepMode::PaceUp, "↑"),
        (KeepMode::PaceUpEx, "↑↑"),
        (KeepMode::PaceDown, "↓"),
        (KeepMode::SpeedUp, "»"),
    ];
    marks.into_iter().find(|(mode, _)| words::keep_mode(*mode) == word).map_or(&word[..2], |(_, mark)| mark)
}

/// Each kind of band in this race, with its mark.
pub(super) fn legend(ui: &mut Ui, charted: &Charted) {
    let mut kinds: Vec<(&str, Color32)> = Vec::new();
    for band in charted.bands().iter().flatten() {
        if !kinds.contains(&(band.word, band.colour)) {
            kinds.push((band.word, band.colour));
        }
    }
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 12.0;
        ui.spacing_mut().item_spacing = vec2(4.0, 2.0);
        ui.horizontal_wrapped(|ui| {
            for (word, colour) in kinds {
                widgets::pill(ui, &format!("{} = {word}", mark(word)), colour);
            }
        });
    });
}

fn paint_row(ui: &Ui, charted: &Charted, axis: &Axis, row: Rect, runner: usize, response: &egui::Response) {
    let timeline = charted.stage.timeline();
    let starter = &timeline.starters[runner];
    let height = (row.height() - 2.0).min(20.0);
    let chip = Rect::from_center_size(row.left_center() + vec2(9.0, 0.0), vec2(18.0, height.min(17.0)));
    paint::chip(ui.painter(), chip, starter.gate, timeline.starters.len());
    let ink = if charted.view.followed == Some(runner) { palette::ACCENT } else { palette::TEXT_DIM };
    let name = row.with_min_x(chip.right() + 5.0).with_max_x(axis.rect.left() - 5.0);
    Cell::new(ui.painter(), name).write(&starter.name, font::text(11.0), ink);

    let painter = ui.painter_at(axis.rect);
    for band in &charted.bands()[runner] {
        let [left, right] = [band.from, band.until].map(|tick| axis.x_of(tick, &timeline.at(tick)[runner]));
        let rect = Rect::from_x_y_ranges(
            left..=right.max(left + 1.5),
            row.center().y - height / 2.0..=row.center().y + height / 2.0,
        );
        painter.rect_filled(rect, 0.0, palette::tint(band.colour, 0.75));
        let seen = rect.intersect(axis.rect);
        let fits = |text: &str| {
            let galley = painter.layout_no_wrap(text.to_owned(), font::bold(10.0), palette::ON_ACCENT);
            (galley.size().x + 2.0 <= seen.width()).then_some(galley)
        };
        if let Some(galley) =
            (seen.width() > 6.0).then(|| fits(band.word).or_else(|| fits(mark(band.word)))).flatten()
        {
            painter.galley(seen.center() - galley.size() / 2.0, galley, palette::ON_ACCENT);
        }
        if response.hover_pos().is_some_and(|pointer| rect.contains(pointer)) {
            let [from_s, until_s] = [band.from, band.until].map(|tick| charted.stage.time_of(tick));
            response.clone().on_hover_text_at_pointer(format!(
                "{}: {} from {from_s:.1} s to {until_s:.1} s",
                starter.name, band.word
            ));
        }
    }
    axis.hatch_unsure(ui, charted, runner, row);
}
