//! "Was I unlucky?": each real result of a capture, against our own runnings of the same field.

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Arc;

use bevy::prelude::*;
use egui::{Align2, Color32, Painter, Rect, Ui, pos2, vec2};
use furlong_analysis::odds::{Batch, Odds, RunnerOdds};
use furlong_analysis::words::ordinal;
use furlong_engine::Prepared;
use furlong_engine::units::Fixed;
use furlong_formats::capture::RecordedResult;
use furlong_formats::{Capture, Error, Origin, Setup};

use super::Opener;

use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{Job, Jobs, ShowRace, Stage, Workspace};
use crate::viewer::widgets::{self, font, icon, page, page::footer, paint, palette::*};

const RACES: u64 = 2000;
const ROW_HEIGHT: f32 = 34.0;
const COLUMNS: [(&str, f32); 7] = [
    ("Runner", 2.0),
    ("Came", 0.55),
    ("Mean", 0.55),
    ("Wins", 0.6),
    ("Her places, first to last", 1.9),
    ("Her times, fast to slow", 1.9),
    ("Verdict", 2.3),
];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Luck>().add_ui(Slot::Status, button).add_ui(Slot::Floating, dialog);
}

/// The same every time, so that asking twice gives one answer.
fn batch() -> Batch {
    Batch { seed: 1.into(), races: RACES }
}

/// The study on show.
#[derive(Resource, Default)]
pub(super) struct Luck(pub Option<Study>);

pub(super) struct Study {
    capture: Arc<Capture>,
    setup: Arc<Setup>,
    /// How many skills the user chose to run without.
    skills_left_out: usize,
    job: Job<Odds>,
    odds: Option<Odds>,
}

impl Study {
    pub fn begin(
        capture: Arc<Capture>,
        setup: Setup,
        skills_left_out: usize,
        jobs: &Jobs,
    ) -> Result<Self, Error> {
        let race = Prepared::new(&setup.locked)?;
        let job = jobs.stream(move |reporter| {
            reporter.send(Odds::stream(&race, batch(), |odds| {
                reporter.send(odds.clone());
                if reporter.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            }));
        });
        Ok(Self { capture, setup: setup.into(), skills_left_out, job, odds: None })
    }
}

fn button(InMut(ui): InMut<Ui>, stage: Res<Stage>, mut opener: Opener) {
    let Some(race) = stage.race() else { return };
    let Origin::Capture(capture) = &race.origin else { return };
    ui.spacing_mut().interact_size.y = 24.0;
    let button =
        ui.add(widgets::primary_button(format!("{} Was I unlucky?", icon::DICE)).min_size(vec2(0.0, 24.0)));
    if button.on_hover_text("Run this field many times, and see where each real result falls").clicked() {
        opener.study(capture.clone(), race.track.clone());
    }
}

/// Where the user goes from the dialog.
enum Onward {
    To(Workspace),
    /// To "What if?", about the runner of this index in gate order if one was clicked.
    WhatIf(Option<usize>),
}

fn dialog(
    InMut(ui): InMut<Ui>,
    mut luck: ResMut<Luck>,
    mut races: MessageWriter<ShowRace>,
    mut workspace: ResMut<NextState<Workspace>>,
    mut wants_what_if: Local<bool>,
) {
    // A race that is loaded opens the Watch workspace, so this has waited a frame.
    if std::mem::take(&mut *wants_what_if) {
        workspace.set(Workspace::WhatIf);
    }
    let Some(study) = &mut luck.0 else { return };
    study.odds = study.job.latest().or(study.odds.take());
    let height = 128.0 + study.capture.runners.len() as f32 * (ROW_HEIGHT + 2.0);
    let onward = page::dialog(ui, "Was I unlucky?", vec2(1080.0, height), |ui| {
        study.preface(ui);
        ui.add_space(6.0);
        let table = ui.available_rect_before_wrap();
        let clicked = study.table(&mut page::within(ui, table.with_max_y(table.bottom() - 38.0)));
        let [mut left, mut right] = footer(ui);
        widgets::hint(&mut left, "Gold marks the real result. Click a runner to ask \"what if?\" about her.");
        let mut onward = clicked.map(|runner| Onward::WhatIf(Some(runner)));
        for (name, way) in [
            ("What if?", Onward::WhatIf(None)),
            ("Rank skills in the odds lab", Onward::To(Workspace::Lab)),
            ("Edit the field", Onward::To(Workspace::Setup)),
        ] {
            if right.button(name).clicked() {
                onward = Some(way);
            }
        }
        onward
    });
    match onward {
        Some(None) => return,
        Some(Some(Onward::To(next))) => workspace.set(next),
        Some(Some(Onward::WhatIf(runner))) => {
            races.write(study.running_like_the_real_one(runner));
            *wants_what_if = true;
        }
        None => {}
    }
    luck.0 = None;
    ui.ctx().request_repaint();
}

impl Study {
    /// One of our runnings in which this runner, or else the winner, placed as she really did.
    fn running_like_the_real_one(&self, runner: Option<usize>) -> ShowRace {
        let subject = runner.unwrap_or(self.capture.winner());
        let place = usize::from(self.capture.recording.results[subject].place);
        let example = self.odds.as_ref().and_then(|odds| odds.runners[subject].places[place - 1].example);
        let race = ShowRace::run(self.setup.clone(), batch().seed_of(example.unwrap_or(0)));
        runner.into_iter().fold(race, ShowRace::following)
    }

    fn preface(&self, ui: &mut Ui) {
        let races = self.odds.as_ref().map_or(0, |odds| odds.races);
        let count = if races < RACES { format!("{races} of {RACES}") } else { races.to_string() };
        let mut text = format!(
            "{count} runnings of this field at {}. These are Furlong's simulations, with our own luck: not the game's, and only as true as our rules.",
            self.setup.locked.course.name
        );
        if self.skills_left_out > 0 {
            text += &format!(
                " They ran without {} of the field's skills, so the verdicts may be far out.",
                self.skills_left_out
            );
        }
        ui.add(
            egui::Label::new(egui::RichText::new(text).size(12.0).color(if self.skills_left_out > 0 {
                WARNING
            } else {
                TEXT_DIM
            }))
            .wrap(),
        );
    }

    /// Gives the runner who was clicked.
    fn table(&self, ui: &mut Ui) -> Option<usize> {
        let Some(odds) = self.odds.as_ref().filter(|odds| odds.races > 0) else {
            widgets::empty(ui, "Running the field", "The first figures are on their way.");
            return None;
        };
        let cells =
            |row: Rect| page::split(row.shrink2(vec2(10.0, 0.0)), COLUMNS.map(|column| column.1), 14.0);
        let (_, heads) = ui.allocate_space(vec2(ui.available_width(), 16.0));
        for ((title, _), cell) in COLUMNS.into_iter().zip(cells(heads)) {
            paint::fitted(
                ui.painter(),
                cell.left_center(),
                Align2::LEFT_CENTER,
                title.to_uppercase(),
                font::bold(10.0),
                TEXT_FAINT,
                cell.width(),
            );
        }
        let results = &self.capture.recording.results;
        let order = self.capture.finishing_order();
        ui.spacing_mut().item_spacing.y = 2.0;
        page::scroll(ui, "luck", |ui| {
            let is_clicked = |&runner: &usize| {
                let (own, real) = (&odds.runners[runner], &results[runner]);
                let row = page::row(ui, ROW_HEIGHT, &own.name, false);
                paint_row(ui.painter(), cells(row.rect), own, real, runner as u8 + 1);
                row.on_hover_text(explanation(own, real)).clicked()
            };
            order.into_iter().filter(is_clicked).max()
        })
    }
}

/// The shares of our runnings in which she placed better than she really did, and worse.
fn better_and_worse(own: &RunnerOdds, real: &RecordedResult) -> (f64, f64) {
    let place = usize::from(real.place);
    let share =
        |places: &[furlong_analysis::odds::Rate]| places.iter().fold(0.0, |sum, rate| sum + rate.share());
    (share(&own.places[..place - 1]), share(&own.places[place..]))
}

/// It goes by places and not by times, since any bias in our times is shared by the whole field.
fn verdict(better: f64, worse: f64) -> (&'static str, Color32) {
    match (better, worse) {
        (0.9.., _) => ("Very unlucky", BAD),
        (0.7.., _) => ("Unlucky", WARNING),
        (_, 0.9..) => ("Very lucky", GOOD),
        (_, 0.7..) => ("Lucky", GOOD),
        _ => ("About right", TEXT_DIM),
    }
}

fn explanation(own: &RunnerOdds, real: &RecordedResult) -> String {
    let (better, worse) = better_and_worse(own, real);
    let faster = own.time.share_below(Fixed::from_num(real.time_s));
    format!(
        "{} came {} in {:.2} s.\nIn our runnings she places better in {:.0} % and worse in {:.0} %.\nShe is faster in {:.0} %, and her mean time is {:.2} s.",
        own.name,
        ordinal(real.place),
        real.time_s,
        100.0 * better,
        100.0 * worse,
        100.0 * faster,
        own.time.moments.mean(),
    )
}

fn paint_row(painter: &Painter, cells: [Rect; 7], own: &RunnerOdds, real: &RecordedResult, gate: u8) {
    let [runner, came, mean, wins, places, times, judgement] = cells;
    let text = |cell: Rect, text: &str, font, ink| {
        paint::fitted(painter, cell.left_center(), Align2::LEFT_CENTER, text, font, ink, cell.width())
    };
    paint::chip(
        painter,
        Rect::from_center_size(runner.left_center() + vec2(10.0, 0.0), vec2(20.0, 18.0)),
        gate,
        own.places.len(),
    );
    text(runner.with_min_x(runner.left() + 28.0), &own.name, font::bold(13.0), TEXT);
    text(came, &ordinal(real.place), font::bold(13.0), ACCENT);
    text(mean, &format!("{:.1}", own.place.mean()), font::text(13.0), TEXT);
    text(wins, &format!("{:.0} %", 100.0 * own.wins().share()), font::text(13.0), TEXT);

    let place = f64::from(real.place);
    let by_place = own
        .places
        .iter()
        .zip(0..)
        .map(|(rate, before)| (f64::from(before)..=f64::from(before + 1), rate.hits));
    histogram(painter, places, 0.0..=own.places.len() as f64, by_place.collect(), place - 0.5);
    let (bars, time) = (own.time.bars(28), f64::from(real.time_s));
    let span = bars
        .iter()
        .fold(time - 0.05..=time + 0.05, |span, bar| span.start().min(bar.from)..=span.end().max(bar.to));
    histogram(painter, times, span, bars.iter().map(|bar| (bar.from..=bar.to, bar.count)).collect(), time);

    let (better, worse) = better_and_worse(own, real);
    let (word, colour) = verdict(better, worse);
    paint::pill(painter, judgement.left_center(), Align2::LEFT_CENTER, word, colour);
    let (side, share) = if better >= worse { ("better", better) } else { ("worse", worse) };
    text(
        judgement.with_min_x(judgement.left() + 88.0),
        &format!("{side} in {:.0} % of runs", 100.0 * share),
        font::text(12.0),
        TEXT_DIM,
    );
}

/// Bars over `span`. The real value gets a pointer above it, and its bar is lit.
fn histogram(
    painter: &Painter,
    cell: Rect,
    span: RangeInclusive<f64>,
    bars: Vec<(RangeInclusive<f64>, u64)>,
    real: f64,
) {
    let (top, floor) = (cell.top() + 9.0, cell.bottom() - 4.0);
    let x = |value: f64| {
        egui::lerp(cell.x_range(), ((value - span.start()) / (span.end() - span.start())) as f32)
    };
    let tallest = bars.iter().map(|bar| bar.1).max().unwrap_or(1).max(1);
    painter.hline(cell.x_range(), floor + 0.5, (1.0, LINE));
    for (range, count) in bars.into_iter().filter(|bar| bar.1 > 0) {
        let height = ((floor - top) * count as f32 / tallest as f32).max(1.0);
        let (left, right) = (x(*range.start()), x(*range.end()));
        let bar = Rect::from_x_y_ranges(left..=(right - 1.0).max(left + 1.0), floor - height..=floor);
        painter.rect_filled(bar, 0.0, if range.contains(&real) { ACCENT } else { tint(INFO, 0.6) });
    }
    let tip = pos2(x(real), top - 1.0);
    painter.vline(tip.x, tip.y..=floor, (1.0, ACCENT));
    let pointer = vec![tip + vec2(-4.0, -5.0), tip + vec2(4.0, -5.0), tip];
    painter.add(egui::Shape::convex_polygon(pointer, ACCENT, egui::Stroke::NONE));
}
