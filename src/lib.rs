//! Furlong: the command line, and behind the `viewer` feature the app.

pub mod cli;
pub mod study;
#[cfg(feature = "viewer")]
pub mod viewer;
