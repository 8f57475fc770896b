//! Ctrl-C, or the system's request to stop, turned into a chance to tidy up.

use std::sync::atomic::{AtomicU32, Ordering};

/// A terminal and a parent process may each pass on the same one, so it takes this many to insist.
const INSISTENT: u32 = 3;
const EXIT_INTERRUPTED: i32 = 130;

static COUNT: AtomicU32 = AtomicU32::new(0);

/// From now on an interrupt calls `wake`, and ends the process only if the user insists.
pub fn catch(wake: impl Fn() + Send + 'static) {
    // If this fails, an interrupt ends the process as it always did.
    _ = ctrlc::set_handler(move || {
        if COUNT.fetch_add(1, Ordering::Relaxed) + 1 >= INSISTENT {
            std::process::exit(EXIT_INTERRUPTED);
        }
        wake();
    });
}

pub fn has_come() -> bool {
    COUNT.load(Ordering::Relaxed) > 0
}
