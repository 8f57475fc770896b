//! Starting without a console, and saying what went wrong where there is none.

use std::fmt::Display;

/// Closes a console that Windows opened for the app alone, as on a double click. A terminal is left as it is.
/// Returns whether the app now has nowhere to print.
#[cfg(windows)]
pub fn leave_own() -> bool {
    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};

    let mut processes = [0; 2];
    // SAFETY: the list has the length that is given.
    let sharing = unsafe { GetConsoleProcessList(processes.as_mut_ptr(), 2) };
    if sharing == 1 {
        // SAFETY: it takes nothing, and the standard library drops what is printed without a console.
        unsafe { FreeConsole() };
    }
    sharing <= 1
}

#[cfg(not(windows))]
pub fn leave_own() -> bool {
    false
}

/// Shows an error in the system's own dialog, which needs no graphics driver.
pub fn alert(error: impl Display) {
    let text = furlong_analysis::words::capitalised(&format!("{error:#}"));
    rfd::MessageDialog::new()
        .set_level(rfd::MessageLevel::Error)
        .set_title("Furlong")
        .set_description(text)
        .show();
}
