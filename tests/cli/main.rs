//! Tests that run the real `furlong` command, each in a folder of its own.

#[path = "../../crates/formats/tests/formats/samples.rs"]
pub mod samples;
pub mod sandbox;
mod seals;

mod courses;
mod cups;
mod docs;
mod explain;
mod files;
mod importing;
mod odds;
mod plan;
mod replays;
mod run;
