//! Work on other threads that wakes the idle app when it has something to show.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::JoinHandle;

use bevy::prelude::*;

use super::Egui;

/// Starts background jobs.
#[derive(Resource, Clone)]
pub struct Jobs {
    egui: egui::Context,
    running: Arc<Running>,
}

/// Each running job holds a clone of the inner `Arc`. Clones of [`Jobs`] do not.
#[derive(Default)]
struct Running(Arc<()>);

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
        let cancelled = Arc::<AtomicBool>::default();
        let reporter = Reporter { sender, cancelled: cancelled.clone(), egui: self.egui.clone() };
        let running = self.running.0.clone();
        let thread = std::thread::spawn(move || {
            let _running = running;
            work(&reporter);
            reporter.egui.request_repaint();
        });
        Job { receiver: Mutex::new(receiver), cancelled, thread }
    }

    pub fn are_running(&self) -> bool {
        Arc::strong_count(&self.running.0) > 1
    }
}

/// The job's end of the line.
pub struct Reporter<T> {
    sender: mpsc::Sender<T>,
    cancelled: Arc<AtomicBool>,
    egui: egui::Context,
}

impl<T> Reporter<T> {
    pub fn send(&self, result: T) {
        if self.sender.send(result).is_ok() {
            self.egui.request_repaint();
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

/// The app's end of the line. Dropping it cancels the job.
pub struct Job<T> {
    receiver: Mutex<mpsc::Receiver<T>>,
    cancelled: Arc<AtomicBool>,
    thread: JoinHandle<()>,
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
        !self.thread.is_finished()
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}
