//! Tests that drive the real app off screen.
#![cfg(feature = "viewer")]

pub mod grounds;
mod harness;
#[path = "../../crates/formats/tests/formats/samples.rs"]
pub mod samples;

mod cameras;
mod capture;
mod ceremony;
mod cup;
mod designer;
mod director;
mod export;
mod floors;
mod frames;
mod journeys;
mod lab;
mod opening;
mod plan;
mod scene;
mod setup;
mod shaders;
mod shell;
mod shots;
mod sound;
mod stage;
mod start;
mod stored;
mod watch;
mod why;
mod window;
