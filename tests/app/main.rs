//! Tests that drive the real app off screen.
#![cfg(feature = "viewer")]

pub mod harness;
#[path = "../../crates/formats/tests/formats/samples.rs"]
pub mod samples;

mod cameras;
mod designer;
mod opening;
mod scene;
mod stage;
mod watch;
