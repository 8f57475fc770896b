use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

const LOOK_EVERY: Duration = Duration::from_millis(250);

/// Wakes the idle app when a file changes. Its thread ends when it is dropped.
pub(super) struct Watcher {
    path: PathBuf,
    changed: Arc<AtomicBool>,
}

impl Watcher {
    pub fn new(path: PathBuf, egui: egui::Context) -> Self {
        let changed = Arc::new(AtomicBool::new(false));
        let flag = Arc::downgrade(&changed);
        let file = path.clone();
        let stamp = move || file.metadata().ok().map(|file| (file.modified().ok(), file.len()));
        let (mut reported, mut last) = (stamp(), stamp());
        std::thread::spawn(move || {
            while let Some(flag) = flag.upgrade() {
                // A change is reported once it has held for one look, so that a half-written file is not read.
                let now = stamp();
                if now == last && now != reported {
                    reported = now;
                    flag.store(true, Ordering::Relaxed);
                    egui.request_repaint();
                }
                last = now;
                drop(flag);
                std::thread::sleep(LOOK_EVERY);
            }
        });
        Self { path, changed }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the file has changed since this was last asked.
    pub fn take_change(&self) -> bool {
        self.changed.swap(false, Ordering::Relaxed)
    }
}
