//! A question put to the lab, and the races that are answering it.

use std::collections::BTreeSet;

use anyhow::Result;
use egui::{Button, Ui};
use furlong_analysis::compare::Findings;
use furlong_analysis::odds::{Batch, Odds};
use furlong_formats::stable::usable_skills;
use furlong_formats::{Entry, SkillBook};

use super::findings::Pick;
use crate::study::{Study, save_rows};
use crate::viewer::stage::BatchJob;
use crate::viewer::stage::Runnable;
use crate::viewer::stage::{Jobs, SaveAs, ShowRace};
use crate::viewer::widgets::{self, icon, palette};

/// Each question but the first is about the runner in a row of the card.
#[derive(Clone, PartialEq)]
pub enum Question {
    Odds,
    Builds(usize, Box<Entry>),
    /// With no skills listed, every skill that she could use.
    Ranking(usize, BTreeSet<u32>),
    Stamina(usize),
}

#[expect(clippy::large_enum_variant, reason = "there is one for each tab")]
pub enum Answer {
    Odds(BatchJob<Odds>),
    Trial(Study, BatchJob<Findings>),
    Refused(anyhow::Error),
}

pub struct Inquiry {
    pub race: Runnable,
    pub question: Question,
    pub batch: Batch,
    pub answer: Answer,
}

impl Inquiry {
    pub fn start(race: Runnable, question: Question, batch: Batch, book: &SkillBook, jobs: &Jobs) -> Self {
        let answer = Self::answer(&race, &question, batch, book, jobs).unwrap_or_else(Answer::Refused);
        Self { race, question, batch, answer }
    }

    fn answer(
        race: &Runnable,
        question: &Question,
        batch: Batch,
        book: &SkillBook,
        jobs: &Jobs,
    ) -> Result<Answer> {
        let base = race.setup.clone();
        let study = match question {
            Question::Odds => {
                let race = race.prepared.clone();
                return Ok(Answer::Odds(jobs.batch(move |report| Odds::stream(&race, batch, report))));
            }
            Question::Builds(row, other) => {
                Study::builds(base, *row, &other.name, (**other).clone(), &[], book)?
            }
            Question::Ranking(row, ids) => {
                let listed = ids.iter().filter_map(|&id| book.get(id)).collect();
                let skills = if ids.is_empty() { usable_skills(&base, *row, book)? } else { listed };
                Study::ranking(base, *row, &skills, book)?
            }
            Question::Stamina(row) => Study::stamina(base, *row, &[], book)?,
        };
        let trial = study.trial()?;
        Ok(Answer::Trial(study, jobs.batch(move |report| trial.stream(batch, report))))
    }

    pub fn take_news(&mut self) {
        match &mut self.answer {
            Answer::Odds(run) => run.refresh(),
            Answer::Trial(_, run) => run.refresh(),
            Answer::Refused(_) => {}
        }
    }

    /// How far it has got, with the way to stop it and to export it. Returns whether to run it again.
    pub fn controls(&self, ui: &mut Ui, save_as: &mut SaveAs) -> bool {
        let (done, took, is_running, forms) = match &self.answer {
            Answer::Odds(run) => {
                (run.totals.as_ref().map_or(0, |odds| odds.races), run.took, run.is_running, 1)
            }
            Answer::Trial(study, run) => (
                run.totals.as_ref().map_or(0, |findings| findings.races),
                run.took,
                run.is_running,
                study.setups.len() + 1,
            ),
            Answer::Refused(_) => return false,
        };
        ui.menu_button(format!("{} Export", icon::SAVE), |ui| self.exports(ui, save_as));
        let is_whole = done == self.batch.races;
        let mut again = false;
        if is_running {
            if ui.button("Stop").clicked() {
                match &self.answer {
                    Answer::Odds(run) => run.stop(),
                    Answer::Trial(_, run) => run.stop(),
                    Answer::Refused(_) => {}
                }
            }
            widgets::bar(ui, 110.0, done as f32 / self.batch.races as f32, palette::ACCENT);
        } else if !is_whole {
            again = ui.add(Button::new("Run again")).clicked();
        }
        let races = if forms == 1 {
            format!("{} races", grouped(done))
        } else {
            format!("{} races, {forms} ways", grouped(done))
        };
        let state = match (is_whole, is_running) {
            (true, _) => format!("{races}, in {:.1} s", took.as_secs_f32()),
            (false, true) => races,
            (false, false) => format!("Stopped at {races}"),
        };
        ui.label(egui::RichText::new(state).size(12.0).color(palette::TEXT_DIM));
        again
    }

    fn exports(&self, ui: &mut Ui, save_as: &mut SaveAs) {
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
        match &self.answer {
            Answer::Odds(BatchJob { totals: Some(odds), .. }) => {
                offer("Odds", &|| serde_json::to_value(odds.runner_rows()));
                offer("Skills", &|| serde_json::to_value(odds.skill_rows()));
                offer("Times", &|| serde_json::to_value(odds.time_rows()));
            }
            Answer::Trial(_, BatchJob { totals: Some(findings), .. }) => {
                offer("Findings", &|| serde_json::to_value(findings.rows()))
            }
            _ => {}
        }
    }

    /// The race behind a bar, following the runner in this row. A variant has the base as its ghost.
    pub fn watch(&self, (variant, race): Pick, row: usize) -> ShowRace {
        let (seed, base) = (self.batch.seed_of(race), &self.race);
        let gates = base.prepared.gates(&seed);
        let show = match (&self.answer, variant) {
            (Answer::Trial(study, _), Some(index)) => {
                ShowRace::run(study.setups[index].clone(), seed).with_ghost(base.prepared.record(&seed))
            }
            _ => ShowRace::run(base.setup.clone(), seed),
        };
        show.following(gates.iter().filter(|&&gate| gate < gates[row]).count())
    }
}

/// A count with its thousands marked.
pub fn grouped(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}
