//! Runs the app's exports one at a time in the background, and shows how far they have got.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::{Cancelled, Export, Saved};
use crate::viewer::shell::{AddUi, Closing, Slot};
use crate::viewer::stage::{Floors, Job, Jobs, Services, Step};
use crate::viewer::widgets::{self, icon, palette};

/// Each report redraws the window, which takes the processor from the export.
const REPORT_EVERY: Duration = Duration::from_millis(1000);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Exports>()
        .add_systems(Update, run_exports.before(Step::Ui))
        .add_ui(Slot::Status, show_progress)
        .add_ui(Slot::Floating, hold_closing);
}

#[derive(Resource, Default)]
pub(super) struct Exports {
    waiting: VecDeque<Export>,
    running: Option<Running>,
}

struct Running {
    job: Job<Report>,
    path: PathBuf,
    progress: Progress,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    share: f32,
    left: Option<Duration>,
}

enum Report {
    Progress(Progress),
    Done(anyhow::Result<Saved>),
}

impl Exports {
    pub fn push(&mut self, export: Export) {
        self.waiting.push_back(export);
    }

    /// Whether an unfinished export is bound for this path.
    pub fn will_write(&self, path: &PathBuf) -> bool {
        let waiting = self.waiting.iter().map(|export| &export.output.path);
        waiting.chain(self.running.as_ref().map(|running| &running.path)).any(|bound_for| bound_for == path)
    }

    fn cancel(&mut self) {
        self.waiting.clear();
        self.running.iter().for_each(|running| running.job.cancel());
    }
}

impl Running {
    fn start(export: Export, floors: Floors, jobs: &Jobs) -> Self {
        let path = export.output.path.clone();
        let frames = export.reel.count();
        let job = jobs.stream(move |reporter| {
            let (mut first_frame_at, mut reported_at) = (None, Instant::now());
            let written = export.run(floors, |done| {
                let rendering_for = first_frame_at.get_or_insert_with(Instant::now).elapsed();
                if done > 1 && reported_at.elapsed() > REPORT_EVERY {
                    reported_at = Instant::now();
                    let left = Some(rendering_for / (done - 1) * (frames - done));
                    reporter.send(Report::Progress(Progress { share: done as f32 / frames as f32, left }));
                }
                if reporter.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            reporter.send(Report::Done(written));
        });
        Self { job, path, progress: default() }
    }
}

impl Drop for Running {
    /// However the app ends, the export gets to remove its temporary files.
    fn drop(&mut self) {
        self.job.cancel();
        while self.job.is_running() {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

fn run_exports(mut exports: ResMut<Exports>, floors: Res<Floors>, mut services: Services) {
    let Services { jobs, notices, .. } = &mut services;
    if let Some(running) = &mut exports.running {
        let is_alive = running.job.is_running();
        match running.job.latest() {
            Some(Report::Progress(progress)) => return running.progress = progress,
            Some(Report::Done(Ok(saved))) if saved.refused.is_some() => notices.error(saved),
            Some(Report::Done(Ok(saved))) => notices.info(saved.to_string()),
            Some(Report::Done(Err(error))) if error.is::<Cancelled>() => notices.info("Export cancelled"),
            Some(Report::Done(Err(error))) => notices.error(error),
            None if is_alive => return,
            None => notices.error("The export stopped unexpectedly, and nothing was written"),
        }
    }
    exports.running = exports.waiting.pop_front().map(|export| Running::start(export, *floors, jobs));
}

fn show_progress(InMut(ui): InMut<egui::Ui>, mut exports: ResMut<Exports>) {
    let Some(Running { progress, .. }) = exports.running else { return };
    if widgets::icon_button(ui, icon::CLOSE, "Cancel the export").clicked() {
        exports.cancel();
    }
    widgets::bar(ui, 90.0, progress.share, palette::ACCENT);
    ui.label(progress.words());
}

impl Progress {
    fn words(self) -> String {
        match self.left {
            _ if self.share == 1.0 => "Exporting, compressing".to_owned(),
            Some(left) => format!("Exporting, {:#} left", indicatif::HumanDuration(left)),
            None => "Exporting".to_owned(),
        }
    }
}

#[derive(Clone, Copy)]
enum AtClosing {
    Stay,
    Stop,
}

fn hold_closing(InMut(ui): InMut<egui::Ui>, mut exports: ResMut<Exports>, mut closing: ResMut<Closing>) {
    let Some(Running { progress, .. }) = exports.running else { return };
    if !closing.is_requested() {
        return;
    }
    closing.hold();
    let answers = [(AtClosing::Stay, "Do not quit"), (AtClosing::Stop, "Stop it and quit")];
    match widgets::dialog::ask(ui, "Furlong will quit when the export is done", &progress.words(), &answers)
        .given()
    {
        Some(AtClosing::Stay) => closing.cancel(),
        Some(AtClosing::Stop) => exports.cancel(),
        None => {}
    }
}
