//! A search in the background, with the controls that both planners share.

use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::{Error, Result};
use egui::{RichText, Ui};
use furlong_analysis::plan::{Effort, USUAL_RACES};
use furlong_analysis::search::Progress;
use furlong_formats::SkillBook;
use furlong_formats::stable::Rivals;
use strum::VariantArray;

use super::cup::Cup;
use crate::study::{Opposition, Races};
use crate::viewer::stage::{BatchJob, Jobs};
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::{self, page, words};

/// What a search took as given.
#[derive(Clone)]
pub struct Basis {
    pub cup: Cup,
    pub book: Arc<SkillBook>,
    pub rivals: Option<Arc<Rivals>>,
}

impl PartialEq for Basis {
    fn eq(&self, other: &Self) -> bool {
        let pool = |basis: &Self| basis.rivals.as_ref().map(Arc::as_ptr);
        self.cup == other.cup && Arc::ptr_eq(&self.book, &other.book) && pool(self) == pool(other)
    }
}

impl Basis {
    pub fn opposition(&self) -> Opposition {
        Opposition { rivals: self.rivals.clone(), size: None, format: self.cup.format, moods: self.cup.moods }
    }
}

#[derive(Clone, Copy, Default, PartialEq, strum::Display, VariantArray)]
pub enum Depth {
    Quick,
    #[default]
    Usual,
    Thorough,
}

impl Depth {
    pub fn effort(self) -> Effort {
        let (percent, races) = match self {
            Self::Quick => (10, USUAL_RACES / 10),
            Self::Usual => (100, USUAL_RACES),
            Self::Thorough => (400, 4 * USUAL_RACES),
        };
        Effort { fresh: Races::Exactly(races).batch(None), percent }
    }
}

/// A plan of kind `P` being searched for an answer of kind `T`. Dropping it cancels the search.
pub struct Searching<P, T> {
    pub basis: Basis,
    job: BatchJob<Result<(Arc<P>, Progress<T>), Arc<Error>>>,
}

impl<P: Send + Sync + 'static, T: Clone + Send + 'static> Searching<P, T> {
    pub fn start(
        basis: Basis,
        jobs: &Jobs,
        prepare: impl FnOnce(&Basis) -> Result<P> + Send + 'static,
        search: impl FnOnce(&P, &mut dyn FnMut(&Progress<T>) -> ControlFlow<()>) -> Progress<T> + Send + 'static,
    ) -> Self {
        let given = basis.clone();
        let job = jobs.batch(move |report| {
            let plan = Arc::new(prepare(&given)?);
            let last = search(&plan, &mut |progress| report(&Ok((plan.clone(), progress.clone()))));
            Ok((plan, last))
        });
        Self { basis, job }
    }

    /// The plan and its best answer so far. Without one, it says why in `ui`.
    pub fn answer(&self, ui: &mut Ui) -> Option<(&P, &T)> {
        match &self.job.totals {
            Some(Ok((plan, Progress { answer: Some(answer), .. }))) => return Some((plan, answer)),
            Some(Err(error)) => page::problem(ui, words::capitalised(&format!("{error:#}"))),
            _ if self.job.is_running => widgets::empty(ui, "They're off", "The first answer is on its way."),
            _ => widgets::empty(ui, "Stopped before any answer", "Search again when you are ready."),
        }
        None
    }

    fn progress(&self) -> Option<&Progress<T>> {
        Some(&self.job.totals.as_ref()?.as_ref().ok()?.1)
    }

    /// Fills the right of the page's header. Returns whether a new search is wanted.
    pub fn controls(search: Option<&mut Self>, ui: &mut Ui, depth: &mut Depth, start: Option<&str>) -> bool {
        let search = search.map(|search| {
            search.job.refresh();
            &*search
        });
        let progress = search.and_then(Self::progress);
        let mut is_wanted = false;
        if let Some(running) = search.filter(|search| search.job.is_running) {
            let share = progress.map_or(0.0, |it| it.races_run as f32 / it.races_planned.max(1) as f32);
            widgets::progress(ui, &running.job, 130.0, share);
        } else if let Some(label) = start {
            is_wanted = ui.add(widgets::primary_button(label)).clicked();
            widgets::tabs(ui, depth);
        }
        if let Some((search, progress)) = search.zip(progress) {
            let races = format!("{} races", words::grouped(progress.races_run));
            let state = match (search.job.is_running, progress.is_finished) {
                (true, _) => format!("{}: {races}", progress.stage),
                (false, true) => format!("{races}, in {:.0} s", search.job.took.as_secs_f32()),
                (false, false) => format!("Stopped at {races}"),
            };
            ui.label(RichText::new(state).size(12.0).color(TEXT_DIM));
        }
        if is_wanted {
            ui.ctx().request_repaint();
        }
        is_wanted
    }
}

/// Says that an answer belongs to a question that has since changed.
pub fn out_of_date(ui: &mut Ui) {
    let text = "Something has changed since this search. Search again to take it in.";
    ui.label(RichText::new(text).size(12.0).color(WARNING));
}
