//! One runner, a change to her, and the background jobs that answer for it.

use std::sync::Arc;

use anyhow::Result;
use furlong_analysis::what_if::{Chances, Difference};
use furlong_formats::{Change, Entry, Race, SkillBook};

use crate::study::{Suggestions, WhatIf};
use crate::viewer::stage::{BatchJob, JobSlot, Jobs, Runnable};
use crate::viewer::widgets::editor::RunnerEditor;

pub struct Question {
    pub what_if: WhatIf,
    /// The library, with the skills of the race.
    pub book: Arc<SkillBook>,
    /// Her index in gate order.
    pub runner: usize,
    /// She, as she is being edited.
    pub entry: Entry,
    pub editor: RunnerEditor,
    /// The last that came in, which may be for the edit before.
    pub answer: Option<Result<Answer>>,
    /// For a real race, many re-runs of the answer's change.
    pub chances: Option<BatchJob<Chances>>,
    /// The winner has none.
    pub suggestions: Option<BatchJob<Suggestions>>,
    /// The entry of the newest answer asked for, and its job until it ends.
    asked: Option<Entry>,
    answering: JobSlot<Result<Answer>>,
}

pub struct Answer {
    pub ready: Runnable,
    pub race: Race,
    pub difference: Difference,
}

impl Question {
    pub fn new(what_if: WhatIf, runner: usize, library: &SkillBook, jobs: &Jobs) -> Self {
        let book = Arc::new(library.with_locked(what_if.setup.skills()));
        let has_lost = what_if.original.outcome.as_ref().is_some_and(|all| all.runners[runner].place > 1);
        let suggestions = has_lost.then(|| {
            let (what_if, book) = (what_if.clone(), book.clone());
            // A race that cannot be run shows that in its answer.
            jobs.batch(move |report| what_if.winning_changes(runner, &book, report).unwrap_or_default())
        });
        Self {
            entry: what_if.setup.card.runners[what_if.original.starters[runner].entry].clone(),
            what_if,
            book,
            runner,
            editor: RunnerEditor::default(),
            answer: None,
            chances: None,
            suggestions,
            asked: None,
            answering: JobSlot::default(),
        }
    }

    pub fn row(&self) -> usize {
        self.what_if.original.starters[self.runner].entry
    }

    pub fn as_run(&self) -> &Entry {
        &self.what_if.setup.card.runners[self.row()]
    }

    pub fn is_changed(&self) -> bool {
        self.entry != *self.as_run()
    }

    /// Puts these changes in place of any others.
    pub fn try_changes(&mut self, changes: &[Change]) -> Result<()> {
        let changed = self.what_if.setup.with_changes(self.row(), changes, &self.book)?;
        self.entry = changed.card.runners[self.row()].clone();
        Ok(())
    }

    /// Takes in what the jobs have found, and asks again if she has been edited. Call it once a frame.
    pub fn refresh(&mut self, jobs: &Jobs) {
        if let Some(answer) = self.answering.finished() {
            self.answer = Some(answer);
            self.chances = self.count_chances(jobs);
        }
        if !self.answering.is_busy() && self.asked.as_ref() != Some(&self.entry) {
            let (what_if, book, entry) = (self.what_if.clone(), self.book.clone(), self.entry.clone());
            let runner = self.runner;
            let row = self.row();
            self.asked = Some(entry.clone());
            self.chances = None;
            self.answering.start(jobs, move || {
                let changed = what_if.setup.with_entry(row, entry, &book)?;
                let (race, difference) = what_if.run(runner, changed.clone())?;
                Ok(Answer { ready: Runnable::new(changed)?, race, difference })
            });
        }
        self.chances.iter_mut().for_each(BatchJob::refresh);
        self.suggestions.iter_mut().for_each(BatchJob::refresh);
    }

    fn count_chances(&self, jobs: &Jobs) -> Option<BatchJob<Chances>> {
        let answer =
            self.answer.as_ref()?.as_ref().ok().filter(|_| self.what_if.is_real() && self.is_changed())?;
        let what_if = self.what_if.clone();
        let runner = self.runner;
        let changed = answer.ready.prepared.locked().clone();
        Some(jobs.batch(move |report| {
            what_if.chances(runner, &changed, WhatIf::RACES, report).unwrap_or_default()
        }))
    }
}
