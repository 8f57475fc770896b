//! What costs each of the player's runners most over a folder of races, and which skills seldom fire.

use std::path::Path;
use std::sync::Arc;

use egui::{Sense, Ui};
use furlong_analysis::causes::Summary;
use furlong_formats::SkillBook;

use crate::study::Season;
use crate::viewer::stage::{BatchJob, Jobs};
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::{Highlight, Row};
use crate::viewer::widgets::words::signed;
use crate::viewer::widgets::{self, font, page, words};

const RUNNER_HEIGHT: f32 = 40.0;
/// Causes that come to fewer lengths than this are not listed.
const TRACE: f64 = 0.05;

pub struct Costs {
    job: BatchJob<Season>,
    /// By her name and stats, since the order changes as races come in.
    chosen: Option<(String, String)>,
}

impl Costs {
    pub fn begin(folder: &Path, book: &Arc<SkillBook>, jobs: &Jobs) -> Self {
        let folder = folder.to_owned();
        let book = book.clone();
        // A folder that cannot be read says so in its list of races.
        let job = jobs.batch(move |report| {
            Season::stream(&folder, &book, |season, _, _| report(season)).unwrap_or_default()
        });
        Self { job, chosen: None }
    }

    pub fn show(&mut self, ui: &mut Ui, race_count: usize) {
        self.job.refresh();
        let [mut list, mut detail] = page::panes(ui, [1.0, 2.0]);
        let Some(season) = self.job.totals.as_ref().filter(|season| season.races > 0) else {
            let reason = self.job.totals.as_ref().and_then(|season| season.passed_over.first());
            let (title, reason) = match self.job.is_running {
                true => ("Rebuilding your races", "The first is on its way."),
                false => ("None of these races can be explained", reason.map_or("", String::as_str)),
            };
            return widgets::empty(&mut detail, title, reason);
        };
        let heading =
            widgets::section(&mut list, &format!("Your runners · {} of {race_count} races", season.races));
        if !season.passed_over.is_empty() {
            let first = &season.passed_over[..season.passed_over.len().min(10)];
            heading.on_hover_text(format!("Not counted:\n{}", first.join("\n")));
        }
        let keys: Vec<_> = season.runners.iter().map(|own| (own.name.clone(), own.stats_label())).collect();
        let chosen = keys.iter().position(|key| Some(key) == self.chosen.as_ref()).unwrap_or(0);
        page::rows(&mut list, "own runners", RUNNER_HEIGHT, keys.len(), |ui, rows| {
            for index in rows {
                let (name, stats) = &keys[index];
                let summary = &season.runners[index].summary;
                let mut row = Row::button(ui, RUNNER_HEIGHT, name, Highlight::when(index == chosen));
                row.right(90.0).figure(format!("won {} of {}", summary.wins, summary.starts), TEXT_DIM);
                row.rest().name_over(name, stats);
                if row.clicked() {
                    self.chosen = Some(keys[index].clone());
                }
            }
        });
        if let Some(own) = season.runners.get(chosen) {
            widgets::heading(&mut detail, &own.name);
            page::scroll(&mut detail, "costs", |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                costs(ui, &own.summary);
                ui.add_space(12.0);
                skills(ui, &own.summary);
            });
        }
    }
}

fn costs(ui: &mut Ui, summary: &Summary) {
    widgets::section(ui, "What costs her most, in lengths to the winner of a race that she loses");
    let mut costs = summary.costs();
    costs.retain(|cost| cost.lengths.abs() >= TRACE);
    if summary.wins == summary.starts {
        widgets::hint(ui, "She has not lost yet.");
    }
    let largest = costs.iter().fold(TRACE, |largest, cost| largest.max(cost.lengths.abs()));
    for cost in costs {
        let figure = signed(cost.lengths, 2);
        let colour = if cost.lengths > 0.0 { BAD } else { GOOD };
        let mut row = Row::new(ui, 20.0, Sense::hover(), || format!("{}: {figure} lengths", cost.label));
        row.right(row.rest.width() * 0.4).bar((cost.lengths.abs() / largest) as f32, colour);
        row.right(44.0).name(figure, colour);
        row.right(60.0).figure(cost.nature.map(|nature| nature.to_string()).unwrap_or_default(), TEXT_FAINT);
        row.rest().write(cost.label, font::text(13.0), TEXT);
    }
}

fn skills(ui: &mut Ui, summary: &Summary) {
    widgets::section(ui, "Skills that seldom fire");
    let skills = summary.seldom_fired();
    if skills.is_empty() {
        widgets::hint(ui, "Every skill of hers has fired in every race.");
    }
    for skill in skills {
        let mut row = Row::card(ui, 36.0);
        row.right(70.0).figure(format!("fired {:.0} %", 100.0 * skill.fire_rate), TEXT);
        row.rest().name_over(&skill.name, &words::capitalised(&skill.why));
    }
}
