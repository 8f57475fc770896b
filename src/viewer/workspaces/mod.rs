//! One folder for each tab, and `open`, which takes files in. None imports another: they meet in the stage.

mod captures;
pub mod designer;
mod host;
mod lab;
mod open;
mod plan;
mod setup;
pub mod watch;
mod what_if;

use bevy::prelude::App;
use strum::VariantArray;

use super::stage::Workspace;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(open::plugin);
    for workspace in Workspace::VARIANTS {
        match workspace {
            Workspace::Watch => watch::plugin(app),
            Workspace::Captures => captures::plugin(app),
            Workspace::WhatIf => what_if::plugin(app),
            Workspace::Setup => setup::plugin(app),
            Workspace::Lab => lab::plugin(app),
            Workspace::Plan => plan::plugin(app),
            Workspace::Host => host::plugin(app),
            Workspace::Designer => designer::plugin(app),
        }
    }
}
