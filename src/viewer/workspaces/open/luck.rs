//! "Was I unlucky?": each real result of a capture, against our own runnings of the same field.

use std::sync::Arc;

use bevy::prelude::*;
use egui::{Color32, Ui, vec2};
use furlong_analysis::odds::{Batch, Odds, Rate, RunnerOdds};
use furlong_analysis::words::ordinal;
use furlong_engine::Prepared;
use furlong_engine::units::Fixed;
use furlong_formats::capture::RecordedResult;
use furlong_formats::{Capture, Error, Origin, Setup};

use super::Opener;

use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{BatchJob, Jobs, ShowRace, Stage, Workspace};
use crate::viewer::widgets::bars::{self, Bar};
use crate::viewer::widgets::dialog::{self, Reply, footer};
use crate::viewer::widgets::table::Column::Left;
use crate::viewer::widgets::table::{Cell, Highlight, Row, Table};
use crate::viewer::widgets::{self, icon, page, palette::*};

const RACES: u64 = 2000;
const ROW_HEIGHT: f32 = 34.0;
const TABLE: Table<7> = Table([
    Left("Runner", 2.0),
    Left("Came", 0.55),
    Left("Mean", 0.55),
    Left("Wins", 0.6),
    Left("Her places, first to last", 1.9),
    Left("Her times, fast to slow", 1.9),
    Left("Verdict", 2.3),
]);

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
    odds: BatchJob<Odds>,
}

impl Study {
    pub fn begin(
        capture: Arc<Capture>,
        setup: Setup,
        skills_left_out: usize,
        jobs: &Jobs,
    ) -> Result<Self, Error> {
        let race = Prepared::new(&setup.locked)?;
        let odds = jobs.batch(move |report| Odds::stream(&race, batch(), report));
        Ok(Self { capture, setup: setup.into(), skills_left_out, odds })
    }
}

fn button(InMut(ui): InMut<Ui>, stage: Res<Stage>, mut opener: Opener) {
    let Some(Origin::Capture(capture)) = stage.origin() else { return };
    ui.spacing_mut().interact_size.y = 24.0;
    let button =
        ui.add(widgets::primary_button(format!("{} Was I unlucky?", icon::DICE)).min_size(vec2(0.0, 24.0)));
    if button.on_hover_text("Run this field many times, and see where each real result falls").clicked() {
        opener.study(capture.clone(), stage.track().clone());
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
    study.odds.refresh();
    let height = 128.0 + study.capture.runners.len() as f32 * (ROW_HEIGHT + 2.0);
    let onward = dialog::show(ui, "Was I unlucky?", vec2(1080.0, height), |ui| {
        study.preface(ui);
        ui.add_space(6.0);
        let table = ui.available_rect_before_wrap();
        let clicked = study.table(&mut page::within(ui, table.with_max_y(table.bottom() - 38.0)));
        let [mut left, mut right] = footer(ui);
        widgets::hint(&mut left, "Gold marks the real result. Click a runner to ask \"what if?\" about her.");
        let mut onward = clicked.map(|runner| Onward::WhatIf(Some(runner)));
        for (name, way) in [
            ("What if?", Onward::WhatIf(None)),
            ("Rank skills", Onward::To(Workspace::Lab)),
            ("Edit the field", Onward::To(Workspace::Setup)),
        ] {
            if right.button(name).clicked() {
                onward = Some(way);
            }
        }
        onward
    });
    match onward {
        Reply::Waiting => return,
        Reply::Given(Onward::To(next)) => workspace.set(next),
        Reply::Given(Onward::WhatIf(runner)) => {
            races.write(study.running_like_the_real_one(runner));
            *wants_what_if = true;
        }
        Reply::Dismissed => {}
    }
    luck.0 = None;
    ui.ctx().request_repaint();
}

impl Study {
    /// One of our runnings in which this runner, or else the winner, placed as she really did.
    fn running_like_the_real_one(&self, runner: Option<usize>) -> ShowRace {
        let subject = runner.unwrap_or(self.capture.winner());
        let place = usize::from(self.capture.recording.results[subject].place);
        let example =
            self.odds.totals.as_ref().and_then(|odds| odds.runners[subject].places[place - 1].example);
        let race = ShowRace::run(self.setup.clone(), batch().seed_of(example.unwrap_or(0)));
        runner.into_iter().fold(race, ShowRace::following)
    }

    fn preface(&self, ui: &mut Ui) {
        let races = self.odds.totals.as_ref().map_or(0, |odds| odds.races);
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
        let Some(odds) = self.odds.totals.as_ref().filter(|odds| odds.races > 0) else {
            widgets::empty(ui, "Running the field", "The first figures are on their way.");
            return None;
        };
        TABLE.heads(ui);
        let results = &self.capture.recording.results;
        let order = self.capture.finishing_order();
        ui.spacing_mut().item_spacing.y = 2.0;
        page::scroll(ui, "luck", |ui| {
            let is_clicked = |&runner: &usize| {
                let (own, real) = (&odds.runners[runner], &results[runner]);
                let row = Row::button(ui, ROW_HEIGHT, &own.name, Highlight::Off);
                paint_row(ui, TABLE.cells(&row), own, real, runner as u8 + 1);
                row.response.on_hover_text(explanation(own, real)).clicked()
            };
            order.into_iter().filter(is_clicked).max()
        })
    }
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
    let (better, worse) = own.better_and_worse(real.place.into());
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

fn paint_row(ui: &mut Ui, cells: [Cell; 7], own: &RunnerOdds, real: &RecordedResult, gate: u8) {
    let [runner, came, mean, wins, places, times, judgement] = cells;
    runner.chip(gate, own.places.len()).name(&own.name, TEXT);
    came.name(ordinal(real.place), ACCENT);
    mean.figure(format!("{:.1}", own.place.mean()), TEXT);
    wins.figure(format!("{:.0} %", 100.0 * own.wins().share()), TEXT);
    let bar = |(rate, place): (&Rate, u8)| Bar {
        share: rate.share(),
        colour: if place == real.place { ACCENT } else { tint(INFO, 0.6) },
        ..default()
    };
    let by_place: Vec<Bar> = own.places.iter().zip(1..).map(bar).collect();
    bars::upright(&mut page::within(ui, places.rect), ROW_HEIGHT, &by_place);
    let time = Some(real.time_s.into());
    bars::histogram(&mut page::within(ui, times.rect), ROW_HEIGHT, &own.time, "s", time, |_| tint(INFO, 0.6));

    let (better, worse) = own.better_and_worse(real.place.into());
    let (word, colour) = verdict(better, worse);
    judgement.pill(word, colour);
    let (side, share) = if better >= worse { ("better", better) } else { ("worse", worse) };
    judgement.after(88.0).figure(format!("{side} in {:.0} % of runs", 100.0 * share), TEXT_DIM);
}
