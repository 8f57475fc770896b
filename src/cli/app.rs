//! What the commands that start the app have in common.

use std::sync::Arc;

use anyhow::Result;

use super::Context;
use crate::viewer::stage::Library;

pub fn library(context: &Context) -> Result<Library> {
    Ok(Library { skills: Arc::new(context.book()?.clone()), home: context.home()? })
}

/// Where nobody is logged in, as in a container, Mesa's device chooser prints errors that mean nothing.
/// This turns it off there. It must be the first thing that a command does.
pub fn quieten_driver() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread has started yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}
