//! Runs the current field on the design, and on the design as it was before the last edit.

mod panel;

use std::sync::Arc;

use bevy::prelude::*;
use egui::Ui;
use furlong_analysis::odds::{Batch, Odds};

use furlong_engine::Course;
use furlong_formats::{Card, Error, SkillBook};
use furlong_track::{Track, Venue};

use serde::{Deserialize, Serialize};

use super::preview::is_in_motion;
use super::{Panes, Session, pane};
use crate::viewer::stage::{BatchJob, Jobs, Remember, Runnable, Services};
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
    odds: Result<BatchJob<Odds>, Error>,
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
    services: Services,
    mut size: ResMut<BatchSize>,
    mut trials: Local<Trials>,
) {
    let Services { draft, library, jobs, .. } = &services;
    let field = super::field(draft);
    let ui = &mut pane(ui, panes.racing);
    let [mut left, mut right] = page::line(ui, 24.0);
    widgets::section(&mut left, "How it races");
    let mut races = size.0;
    if widgets::segmented(&mut right, &mut races, BATCH_SIZES) {
        size.0 = races;
    }
    let is_same_field = |(card, book, known): &(Card, Arc<SkillBook>, BatchSize)| {
        card == field && Arc::ptr_eq(book, &library.skills) && *known == *size
    };
    if !trials.field.as_ref().is_some_and(is_same_field) {
        trials.field = Some((field.clone(), library.skills.clone(), *size));
        trials.trials = Vec::new();
    }
    if let Some(error) = session.built.error() {
        return widgets::empty(
            ui,
            "Not fit to race",
            &format!("{}. Checks says what to change.", error.title),
        );
    }

    let now = session.track();
    let before = trials.track_before(&session);
    let wanted: Vec<_> = [now].into_iter().chain(&before).collect();
    trials.keep_only(&wanted);
    if !is_in_motion(ui) {
        trials.start_missing(&wanted, jobs);
    }
    let odds =
        |track: &Track| Some(trials.trials.iter().find(|trial| trial.course == track.course)?.odds.as_ref());
    let before = before.and_then(|track| odds(&track)?.ok()?.totals.as_ref());
    match odds(now).transpose() {
        Ok(now) => page::scroll(ui, "racing", |ui| {
            panel::show(ui, field, now.and_then(|now| now.totals.as_ref()), before)
        }),
        Err(problem) => page::problem(ui, problem),
    }
}

impl Trials {
    fn track_before(&mut self, session: &Session) -> Option<Arc<Track>> {
        let venue = session.design().previous()?;
        let race = session.race().0;
        if self.before.as_ref().is_none_or(|before| (&before.0, before.1) != (venue, race)) {
            let track = venue.races.get(race).and_then(|race| venue.track(race).ok());
            self.before = Some((venue.clone(), race, track.map(Arc::new)));
        }
        self.before.as_ref()?.2.clone()
    }

    /// Stops the unfinished trials of other tracks.
    fn keep_only(&mut self, wanted: &[&Arc<Track>]) {
        self.trials.retain_mut(|trial| {
            let Ok(odds) = &mut trial.odds else { return true };
            odds.refresh();
            !odds.is_running || wanted.iter().any(|track| track.course == trial.course)
        });
    }

    fn start_missing(&mut self, wanted: &[&Arc<Track>], jobs: &Jobs) {
        for &track in wanted {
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
        let batch = Batch { seed: SEED.into(), races };
        let race = card.lock_on(track, &book).and_then(Runnable::new);
        let odds = race.map(|race| jobs.batch(move |report| Odds::stream(&race.prepared, batch, report)));
        self.trials.push(Trial { course, odds });
    }
}
