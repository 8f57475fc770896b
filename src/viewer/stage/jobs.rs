//! Work on other threads that wakes the idle app when it has something to show.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, mpsc};

use bevy::prelude::*;

use super::Egui;

/// Starts background jobs.
#[derive(Resource, Clone)]
pub struct Jobs {
    egui: egui::Context,
    running: Arc<AtomicUsize>,
}

impl FromWorld for Jobs {
    fn from_world(world: &mut World) -> Self {
        Self { egui: world.resource::<Egui>().0.clone(), running: Arc::default() }
    }
}

impl Jobs {
    /// Runs `work` for one result.
    pub fn spawn<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Job<T> {
        self.stream(|reporter| reporter.send(work()))
    }

    /// Runs `work`, which sends any number of results and should return soon after it is cancelled.
    pub fn stream<T: Send + 'static>(&self, work: impl FnOnce(&Reporter<T>) + Send + 'static) -> Job<T> {
        let (sender, receiver) = mpsc::channel();
        let flags = Arc::<Flags>::default();
        self.running.fetch_add(1, Ordering::SeqCst);
        let reporter = Reporter { sender, flags: flags.clone(), jobs: self.clone() };
        std::thread::spawn(move || work(&reporter));
        Job { receiver: Mutex::new(receiver), flags }
    }

    pub fn are_running(&self) -> bool {
        self.running.load(Ordering::SeqCst) > 0
    }
}

#[derive(Default)]
struct Flags {
    is_cancelled: AtomicBool,
    has_ended: AtomicBool,
}

/// The job's end of the line.
pub struct Reporter<T> {
    sender: mpsc::Sender<T>,
    flags: Arc<Flags>,
    jobs: Jobs,
}

impl<T> Drop for Reporter<T> {
    /// However the work ended, the app wakes to find it over.
    fn drop(&mut self) {
        self.flags.has_ended.store(true, Ordering::SeqCst);
        self.jobs.egui.request_repaint();
        self.jobs.running.fetch_sub(1, Ordering::SeqCst);
    }
}

impl<T> Reporter<T> {
    pub fn send(&self, result: T) {
        if self.sender.send(result).is_ok() {
            self.jobs.egui.request_repaint();
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.flags.is_cancelled.load(Ordering::SeqCst)
    }
}

/// The app's end of the line. Dropping it cancels the job.
pub struct Job<T> {
    receiver: Mutex<mpsc::Receiver<T>>,
    flags: Arc<Flags>,
}

impl<T> Job<T> {
    /// The oldest result not yet taken.
    pub fn poll(&self) -> Option<T> {
        self.receiver.lock().ok()?.try_recv().ok()
    }

    /// The newest result, dropping any before it.
    pub fn latest(&self) -> Option<T> {
        std::iter::from_fn(|| self.poll()).last()
    }

    /// Ask this before polling: results may still be waiting when it turns false.
    pub fn is_running(&self) -> bool {
        !self.flags.has_ended.load(Ordering::SeqCst)
    }

    /// Every result that is waiting. The jobs that have ended are dropped.
    pub fn poll_all(jobs: &mut Vec<Self>) -> Vec<T> {
        let mut results = Vec::new();
        jobs.retain(|job| {
            let is_running = job.is_running();
            results.extend(std::iter::from_fn(|| job.poll()));
            is_running
        });
        results
    }

    pub fn cancel(&self) {
        self.flags.is_cancelled.store(true, Ordering::SeqCst);
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

/// Room for one job of one result.
pub struct JobSlot<T>(Option<Job<T>>);

impl<T> Default for JobSlot<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> JobSlot<T> {
    /// The result of any job that was here is never heard.
    pub fn start(&mut self, jobs: &Jobs, work: impl FnOnce() -> T + Send + 'static) {
        self.0 = Some(jobs.spawn(work));
    }

    /// From the start until [`Self::finished`] has found the job over.
    pub fn is_busy(&self) -> bool {
        self.0.is_some()
    }

    /// The result, once.
    pub fn finished(&mut self) -> Option<T> {
        self.0.take_if(|job| !job.is_running())?.poll()
    }
}
