//! Tests that drive the real app off screen.
#![cfg(feature = "viewer")]

pub mod harness;
#[path = "../../crates/formats/tests/formats/samples.rs"]
pub mod samples;

mod cameras;
mod designer;
mod lab;
mod opening;
mod scene;
mod setup;
mod stage;
mod watch;
