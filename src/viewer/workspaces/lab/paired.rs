//! One race of a comparison, run by both builds: their speed and HP, and where each skill fired.

use std::sync::Arc;

use egui::{Color32, Pos2, Rangef, Sense, Stroke, Ui, pos2, vec2};
use furlong_analysis::compare::Finding;
use furlong_analysis::odds::Batch;
use furlong_engine::{Frame, Timeline};
use strum::VariantArray;

use crate::study::inquiry::{Comparison, Pick};
use crate::viewer::widgets::chart::{Chart, FIGURES_WIDTH};
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::{Cell, Row};
use crate::viewer::widgets::{self, chart, font, icon, page, words};

/// Those of the first build and the second.
const COLOURS: [Color32; 2] = [GHOST, ACCENT];
const SKILL_ROW_HEIGHT: f32 = 18.0;

/// Which race of the batch is on show, by its gain.
#[derive(Clone, Copy, Default, PartialEq, strum::Display, VariantArray)]
pub enum Sample {
    Least,
    #[default]
    Median,
    Mean,
    Greatest,
}

impl Sample {
    pub fn gain(self, finding: &Finding) -> f64 {
        match self {
            Self::Least => finding.gain.extremes()[0],
            Self::Median => finding.gain.quantile(0.5),
            Self::Mean => finding.gain.moments.mean(),
            Self::Greatest => finding.gain.extremes()[1],
        }
    }
}

#[derive(Default)]
pub struct PairedRace {
    sample: Sample,
    /// The comparison and race that were last recorded, and both timelines.
    recorded: Option<(Arc<Comparison>, u64, [Timeline; 2])>,
}

impl PairedRace {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        comparison: &Arc<Comparison>,
        finding: &Finding,
        batch: Batch,
    ) -> Option<Pick> {
        let [mut left, mut right] = page::line(ui, 28.0);
        widgets::tabs(&mut left, &mut self.sample);
        let label = if self.sample == Sample::Median { "Watch a typical race" } else { "Watch this race" };
        let is_wanted = right.add(widgets::primary_button(format!("{} {label}", icon::PLAY))).clicked();
        // Half a hundredth keeps a gain that is exactly on one from falling below it.
        let race = finding.gain.example_near(self.sample.gain(finding) + 0.005)?;
        self.recorded.take_if(|(of, number, _)| !Arc::ptr_eq(of, comparison) || *number != race);
        let record = || [None, Some(finding.index)].map(|variant| comparison.record((variant, race), batch));
        let (.., timelines) = self.recorded.get_or_insert_with(|| (comparison.clone(), race, record()));
        let her = timelines[0].starters.iter().position(|starter| starter.entry == comparison.meeting.row)?;

        let [mut legend, _] = page::line(ui, 16.0);
        for ((timeline, colour), letter) in timelines.iter().zip(COLOURS).zip(["A", "B"]) {
            legend.label(
                widgets::bold(format!("{letter}  {}", timeline.starters[her].name)).size(12.0).color(colour),
            );
        }
        let skills = fired(timelines, her);
        let height = ((ui.available_height() - 40.0 - SKILL_ROW_HEIGHT * skills.len() as f32) / 2.0)
            .clamp(120.0, 240.0);
        page::scroll(ui, "paired", |ui| {
            lines(ui, height, timelines, her, ("Speed, m/s", |frame| frame.speed.to_num()));
            lines(ui, height, timelines, her, (words::hp(timelines[0].rules), |frame| frame.hp.to_num()));
            if !skills.is_empty() {
                widgets::section(ui, "Where each skill fired: A above, B below");
            }
            ui.spacing_mut().item_spacing.y = 1.0;
            skills.iter().for_each(|&skill| skill_row(ui, timelines, her, skill));
        });
        is_wanted.then_some((Some(finding.index), race))
    }
}

fn lines(
    ui: &mut Ui,
    height: f32,
    timelines: &[Timeline; 2],
    her: usize,
    (title, value): (&str, fn(&Frame) -> f32),
) {
    let course = &timelines[0].course;
    let length = course.distance_m as f32;
    let series: [Vec<Pos2>; 2] = timelines.each_ref().map(|timeline| {
        let points = timeline.frames_of(her).map(|frame| pos2(frame.distance.to_num(), value(frame)));
        points.filter(|point| point.x <= length).collect()
    });
    // The dash from the gate would flatten everything after it.
    let settled = series.iter().flatten().filter(|point| point.x > 0.05 * length);
    let up = chart::widened(Rangef::NOTHING, settled.map(|point| point.y));
    let chart = Chart::allocate(ui, height, Rangef::new(0.0, length), up.expand(0.3));
    chart.grid(ui);
    chart.course(ui, course, |metres| metres);
    chart.figures_across(ui, "m");
    for ((points, colour), width) in series.iter().zip(COLOURS).zip([1.0, 2.0]).rev() {
        chart.line(ui, points, Stroke::new(width, colour));
    }
    chart.title(ui, title);
}

/// The skills that she fired in either race, in the order in which they first did.
fn fired(timelines: &[Timeline; 2], her: usize) -> Vec<u32> {
    let mut all: Vec<_> =
        timelines.iter().flat_map(|it| &it.activations).filter(|it| usize::from(it.runner) == her).collect();
    all.sort_by_key(|activation| activation.tick);
    let mut seen = std::collections::BTreeSet::new();
    all.into_iter().map(|activation| activation.skill).filter(|&skill| seen.insert(skill)).collect()
}

/// The stretches over which one skill ran, on the charts' own scale.
fn skill_row(ui: &mut Ui, timelines: &[Timeline; 2], her: usize, skill: u32) {
    let name = timelines.iter().find_map(|it| it.skill_labels.get(&skill)).map_or("", |label| &label.name);
    let row = Row::new(ui, SKILL_ROW_HEIGHT, Sense::hover(), || format!("{name} fired"));
    let track = row.response.rect.with_min_x(row.response.rect.left() + FIGURES_WIDTH);
    row.painter.rect_filled(track, 3.0, CARD);
    let mut taken = Rangef::NOTHING;
    for ((timeline, colour), top) in timelines.iter().zip(COLOURS).zip([2.0, 10.0]) {
        let length_m = timeline.course.distance_m as f32;
        let axis = Chart::along(track.with_max_x(track.right() - 4.0), Rangef::new(0.0, length_m));
        let x = |tick: u32| axis.x(timeline.at(tick)[her].distance.to_num::<f32>().min(length_m));
        for fired in
            timeline.activations.iter().filter(|it| usize::from(it.runner) == her && it.skill == skill)
        {
            let from = x(fired.tick);
            let width = (x(fired.until.unwrap_or(fired.tick)) - from).max(4.0);
            row.painter.rect_filled(
                egui::Rect::from_min_size(pos2(from, track.top() + top), vec2(width, 6.0)),
                2.0,
                colour,
            );
            taken = chart::widened(taken, [from, from + width]);
        }
    }
    // The name goes on whichever side has more room.
    let cell = match taken.min - track.left() > track.right() - taken.max {
        true => Cell::new(&row.painter, track.with_max_x(taken.min - 6.0)).flush_right(),
        false => Cell::new(&row.painter, track.with_min_x(taken.max + 6.0)),
    };
    cell.write(name, font::text(11.0), TEXT_DIM);
}
