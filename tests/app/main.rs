//! Tests that drive the real app off screen.
#![cfg(feature = "viewer")]

pub mod harness;

mod designer;
mod stage;
mod watch;
