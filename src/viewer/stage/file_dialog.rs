//! The system's file dialogs.

use std::time::{Duration, Instant};

/// A dialog that cannot open answers as if it were cancelled, but sooner than a person could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(200);

/// Shows a dialog and waits for its answer, which is `None` if the user cancels.
pub fn choose_in_dialog<T>(show: impl FnOnce(rfd::FileDialog) -> Option<T>) -> anyhow::Result<Option<T>> {
    let began = Instant::now();
    let chosen = show(rfd::FileDialog::new());
    anyhow::ensure!(
        chosen.is_some() || began.elapsed() >= QUICKEST_CANCEL,
        "No file dialog could open. On Linux, install zenity or a desktop portal. \
         To open a file without one, drop it on the window or paste its path."
    );
    Ok(chosen)
}
