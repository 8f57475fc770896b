//! A question put to the lab, and the races that are answering it.

use anyhow::Result;
use egui::{Button, Ui};
use furlong_analysis::odds::Batch;

use crate::study::inquiry::{Answer, Answered, Pick, Premises, Question};
use crate::study::save_rows;
use crate::viewer::stage::{BatchJob, Jobs, SaveAs, ShowRace};
use crate::viewer::widgets::words::grouped;
use crate::viewer::widgets::{self, icon, palette};

pub struct Inquiry {
    pub premises: Premises,
    pub question: Question,
    pub batch: Batch,
    job: BatchJob<Answered>,
}

impl Inquiry {
    pub fn start(premises: Premises, question: Question, batch: Batch, jobs: &Jobs) -> Self {
        let (asked, given) = (question.clone(), premises.clone());
        let job = jobs.batch(move |report| Ok(asked.answer(&given, batch, report)?));
        Self { premises, question, batch, job }
    }

    pub fn take_news(&mut self) {
        self.job.refresh();
    }

    /// The answer so far. Without one, it says why in `ui`.
    pub fn answer(&self, ui: &mut Ui) -> Option<&Answer> {
        match &self.job.totals {
            Some(Ok(answer)) => return Some(answer),
            Some(Err(error)) => widgets::page::problem(ui, format!("{error:#}")),
            None => widgets::empty(ui, "They're off", "The first figures are on their way."),
        }
        None
    }

    /// How far it has got, with the way to stop it and to export it. Returns whether to run it again.
    pub fn controls(&self, ui: &mut Ui, save_as: &mut SaveAs) -> bool {
        let answer = self.job.totals.as_ref().and_then(|totals| totals.as_ref().ok());
        let (done, share, ways) = match answer {
            None if !self.job.is_running => return false,
            None => (0, 0.0, String::new()),
            Some(Answer::Odds(_, odds)) => {
                (odds.races, odds.races as f32 / self.batch.races as f32, String::new())
            }
            Some(Answer::Trial(_, found)) => {
                let share = found.races_run() as f32 / found.races_planned(self.batch) as f32;
                (found.races, share, format!(", {} ways", found.variants.len() + 1))
            }
        };
        ui.menu_button(format!("{} Export", icon::SAVE), |ui| answer.inspect(|it| exports(ui, it, save_as)));
        let is_whole = done == self.batch.races;
        let mut again = false;
        if self.job.is_running {
            widgets::progress(ui, &self.job, 70.0, share);
        } else if !is_whole {
            again = ui.add(Button::new("Run again")).clicked();
        }
        let races = format!("{} races{ways}", grouped(done));
        let state = match (is_whole, self.job.is_running) {
            (true, _) => format!("{races}, in {:.1} s", self.job.took.as_secs_f32()),
            (false, true) => races,
            (false, false) => format!("Stopped at {races}"),
        };
        ui.label(egui::RichText::new(state).size(12.0).color(palette::TEXT_DIM));
        again
    }

    /// The race behind a bar. Of the odds it follows the runner in `row`. A variant has the base as its ghost.
    pub fn watch(&self, (variant, race): Pick, row: usize) -> Option<Result<ShowRace>> {
        let seed = self.batch.seed_of(race);
        let book = &self.premises.book;
        Some(match self.job.totals.as_ref()?.as_ref().ok()? {
            Answer::Odds(meeting, _) => meeting
                .setup_on(&meeting.fixture, &seed, book)
                .map(|setup| ShowRace::run(setup, seed).following_row(row)),
            Answer::Trial(comparison, _) => {
                comparison.setup_of((variant, race), self.batch, book).map(|setup| {
                    let show = ShowRace::run(setup, seed).following_row(comparison.meeting.row);
                    if variant.is_some() {
                        show.with_ghost(comparison.record((None, race), self.batch))
                    } else {
                        show
                    }
                })
            }
        })
    }
}

fn exports(ui: &mut Ui, answer: &Answer, save_as: &mut SaveAs) {
    let mut offer = |table: &str, rows: &dyn Fn() -> serde_json::Result<serde_json::Value>| {
        for extension in ["csv", "json"] {
            if ui.button(format!("{table} as {}…", extension.to_uppercase())).clicked() {
                let rows = rows().and_then(serde_json::from_value::<Vec<serde_json::Value>>);
                save_as.ask(&format!("{}.{extension}", table.to_lowercase()), move |path| {
                    save_rows(&rows?, path)
                });
            }
        }
    };
    match answer {
        Answer::Odds(_, odds) => {
            offer("Odds", &|| serde_json::to_value(odds.runner_rows()));
            offer("Skills", &|| serde_json::to_value(odds.skill_rows()));
            offer("Times", &|| serde_json::to_value(odds.time_rows()));
        }
        Answer::Trial(_, findings) => offer("Findings", &|| serde_json::to_value(findings.rows())),
    }
}
