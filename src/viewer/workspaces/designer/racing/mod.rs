//! Runs the current field on the design, and on the design as it was before the last edit.

mod panel;

use std::ops::ControlFlow;
use std::sync::Arc;

use bevy::prelude::*;
use egui::Ui;
use furlong_analysis::odds::{Batch, Odds};

use furlong_engine::{Course, Prepared};
use furlong_formats::{Card, SkillBook};
use furlong_track::{Track, Venue};
use rayon::ThreadPool;
use serde::{Deserialize, Serialize};

use super::preview::is_in_motion;
use super::{Panes, Session, pane};
use crate::viewer::stage::{Draft, Job, Jobs, Library, Remember};
use crate::viewer::widgets::{self, page};

const BATCH_SIZES: [(u64, &str); 3] = [(200, "200"), (2000, "2,000"), (20_000, "20,000")];
/// Every batch has the same luck, so that what differs between two is the course.
const SEED: u64 = 1;
/// How many earlier courses keep their figures, for undo and redo.
const REMEMBERED: usize = 16;

pub(super) fn plugin(app: &mut App) {
    app.remember::<BatchSize>("designer-races");
}

/// How many races each shape is tried with.
#[derive(Resource, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct BatchSize(pub u64);

impl Default for BatchSize {
    fn default() -> Self {
        Self(BATCH_SIZES[1].0)
    }
}

struct Trial {
    course: Course,
    job: Job<Result<Odds, String>>,
    result: Option<Result<Odds, String>>,
}

#[derive(Default)]
pub(super) struct Trials {
    /// What every trial was run with.
    field: Option<(Card, Arc<SkillBook>, BatchSize)>,
    /// Oldest first.
    trials: Vec<Trial>,
    /// The venue and race before the last edit, and their track if it could be raced on.
    before: Option<(Venue, usize, Option<Arc<Track>>)>,
}

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    panes: Res<Panes>,
    session: Res<Session>,
    draft: Res<Draft>,
    library: Res<Library>,
    jobs: Res<Jobs>,
    mut size: ResMut<BatchSize>,
    mut trials: Local<Trials>,
) {
    let ui = &mut pane(ui, panes.racing);
    let [mut left, mut right] = page::line(ui, 24.0);
    widgets::section(&mut left, "How it races");
    let mut races = size.0;
    if widgets::segmented(&mut right, &mut races, BATCH_SIZES) {
        size.0 = races;
    }
    let is_same_field = |(card, book, known): &(Card, Arc<SkillBook>, BatchSize)| {
        *card == draft.0 && Arc::ptr_eq(book, &library.skills) && *known == *size
    };
    if !trials.field.as_ref().is_some_and(is_same_field) {
        (trials.field, trials.trials) = (Some((draft.0.clone(), library.skills.clone(), *size)), Vec::new());
    }
    if let Some(error) = session.built.error() {
        return widgets::empty(
            ui,
            "Not fit to race",
            &format!("{}. Checks says what to change.", error.title),
        );
    }

    let (now, before) = (session.track(), trials.track_before(&session));
    let wanted: Vec<_> = [now].into_iter().chain(&before).collect();
    trials.run(&wanted, &jobs, is_in_motion(ui));
    let result =
        |track: &Track| trials.trials.iter().find(|trial| trial.course == track.course)?.result.as_ref();
    let before = before.and_then(|track| result(&track)?.as_ref().ok());
    match result(now).map(Result::as_ref).transpose() {
        Ok(now) => page::scroll(ui, "racing", |ui| panel::show(ui, &draft, now, before)),
        Err(problem) => page::problem(ui, problem),
    }
}

impl Trials {
    fn track_before(&mut self, session: &Session) -> Option<Arc<Track>> {
        let (venue, race) = (session.design().previous()?, session.race().0);
        if self.before.as_ref().is_none_or(|before| (&before.0, before.1) != (venue, race)) {
            let track = venue.races.get(race).and_then(|race| venue.track(race).ok());
            self.before = Some((venue.clone(), race, track.map(Arc::new)));
        }
        self.before.as_ref()?.2.clone()
    }

    /// Stops the trials that are no longer wanted, and starts those that are, unless the shape is still moving.
    fn run(&mut self, wanted: &[&Arc<Track>], jobs: &Jobs, is_in_motion: bool) {
        self.trials.retain_mut(|trial| {
            let is_finished = !trial.job.is_running();
            trial.result = trial.job.latest().or(trial.result.take());
            is_finished || wanted.iter().any(|track| track.course == trial.course)
        });
        for &track in wanted.iter().filter(|_| !is_in_motion) {
            if self.trials.iter().all(|trial| trial.course != track.course) {
                self.trials.drain(..self.trials.len().saturating_sub(REMEMBERED));
                self.start(track.clone(), jobs);
            }
        }
    }

    fn start(&mut self, track: Arc<Track>, jobs: &Jobs) {
        let Some((mut card, book, BatchSize(races))) = self.field.clone() else { return };
        // Gates are drawn anew for each race, so that a gate's rate says nothing of who was in it.
        card.runners.iter_mut().for_each(|runner| runner.gate = None);

        let course = track.course.clone();
        let job = jobs.stream(move |reporter| {
            let prepared = || anyhow::Ok(Prepared::new(&card.lock_on(track, &book)?.locked)?);
            let race = match prepared() {
                Ok(race) => race,
                Err(error) => return reporter.send(Err(format!("{error:#}"))),
            };
            let report = |odds: &Odds| {
                reporter.send(Ok(odds.clone()));
                if reporter.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            spare_cores().install(|| Odds::stream(&race, Batch { seed: SEED.into(), races }, report));
        });
        self.trials.push(Trial { course, job, result: None });
    }
}

/// All the cores but the one that keeps a drag smooth. Each trial has a pool of its own, so that a
/// new shape's first figures never queue behind an old shape's batch.
fn spare_cores() -> ThreadPool {
    let threads = std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can be started")
}
