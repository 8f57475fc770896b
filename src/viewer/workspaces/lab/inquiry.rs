//! A question put to the lab, and the races that are answering it.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::{Error, Result};
use egui::{Button, Ui};
use furlong_analysis::compare::{Findings, Goal, LEADERS, Trial};
use furlong_analysis::odds::{Batch, Odds};
use furlong_formats::{Entry, Setup, SkillBook};

use super::findings::Pick;
use crate::study::{Meeting, Opposition, Races, Study, save_rows};
use crate::viewer::stage::{BatchJob, Jobs, SaveAs, ShowRace};
use crate::viewer::widgets::words::grouped;
use crate::viewer::widgets::{self, icon, palette};

/// Each question but the first is about the runner in a row of the card.
#[derive(Clone, PartialEq)]
pub enum Question {
    Odds,
    /// With the row of the runner whom the other build began as, who then leaves the field.
    Builds(usize, Option<usize>, Box<Entry>),
    /// With no skills listed, every skill that she could use.
    Ranking(usize, BTreeSet<u32>, Ranked),
    Stamina(usize),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Ranked {
    #[default]
    ByLengths,
    PerPoint,
}

/// What a question is asked of. An answer stands only as long as all of it does.
#[derive(Clone)]
pub struct Premises {
    pub setup: Arc<Setup>,
    pub book: Arc<SkillBook>,
    /// The skills in use. Unlike `book`, it is the same from one lock of the card to the next.
    pub library: Arc<SkillBook>,
    pub opposition: Opposition,
}

impl PartialEq for Premises {
    fn eq(&self, other: &Self) -> bool {
        self.setup.locked == other.setup.locked
            && Arc::ptr_eq(&self.library, &other.library)
            && self.opposition == other.opposition
    }
}

/// A runner's races, and the variants of them that are on trial.
pub struct Comparison {
    pub meeting: Meeting,
    study: Study,
    trial: Trial,
}

#[derive(Clone)]
pub enum Answer {
    Odds(Arc<Meeting>, Box<Odds>),
    Trial(Arc<Comparison>, Box<Findings>),
}

type Answered = Result<Answer, Arc<Error>>;

pub struct Inquiry {
    pub premises: Premises,
    pub question: Question,
    pub batch: Batch,
    job: BatchJob<Answered>,
}

impl Question {
    fn answer(
        &self,
        given: &Premises,
        batch: Batch,
        report: &mut dyn FnMut(&Answered) -> ControlFlow<()>,
    ) -> Result<Answer> {
        let Premises { setup, book, opposition, .. } = given;
        let meeting = match *self {
            Self::Odds => {
                let meeting = Arc::new(Meeting::new(setup.clone(), 0, opposition, book)?);
                let answer = |odds: &Odds| Answer::Odds(meeting.clone(), odds.clone().into());
                return Ok(answer(&Odds::stream(&meeting.fixture, batch, |odds| report(&Ok(answer(odds))))));
            }
            Self::Builds(row, Some(other), _) => Meeting::of_builds(setup, (row, other), opposition, book)?.0,
            Self::Builds(row, ..) | Self::Ranking(row, ..) | Self::Stamina(row) => {
                Meeting::about(setup.clone(), row, opposition, book)?
            }
        };
        let study = self.study(&meeting, book)?;
        let trial = study.trial_in(&meeting, Races::UpTo(batch.races))?;
        let comparison = Arc::new(Comparison { meeting, study, trial });
        let answer = |findings: &Findings| Answer::Trial(comparison.clone(), findings.clone().into());
        Ok(answer(&comparison.trial.stream(batch, |findings| report(&Ok(answer(findings))))))
    }

    fn study(&self, meeting: &Meeting, book: &SkillBook) -> Result<Study> {
        let (base, row) = (meeting.setup.clone(), meeting.row);
        match self {
            Self::Builds(_, _, other) => Study::builds(base, row, &other.name, (**other).clone(), &[], book),
            Self::Ranking(_, ids, ranked) => {
                let listed = ids.iter().filter_map(|&id| book.get(id)).collect();
                let skills = if ids.is_empty() { meeting.usable_skills(book)? } else { listed };
                let study = Study::ranking(base, row, &skills, book)?;
                let is_per_point = *ranked == Ranked::PerPoint && study.has_prices();
                Ok(if is_per_point { study.aiming_at(Goal::BestPerPoint(LEADERS)) } else { study })
            }
            Self::Odds | Self::Stamina(_) => Study::stamina(base, row, &[], book),
        }
    }
}

impl Comparison {
    /// The whole race that the runner as she stands, or a variant, runs in this race of the batch.
    pub fn setup_of(&self, (variant, race): Pick, batch: Batch, book: &SkillBook) -> Result<Setup> {
        let drawn = self.trial.fixture(variant).race(&batch.seed_of(race));
        Ok(self.study.setup(variant).with_field(drawn.locked(), book)?)
    }

    /// The timeline of that race.
    pub fn record(&self, (variant, race): Pick, batch: Batch) -> furlong_engine::Timeline {
        let seed = batch.seed_of(race);
        self.trial.fixture(variant).race(&seed).record(&seed)
    }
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
            if ui.button("Stop").clicked() {
                self.job.stop();
            }
            widgets::bar(ui, 70.0, share, palette::ACCENT);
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
        let (seed, book) = (self.batch.seed_of(race), &self.premises.book);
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
