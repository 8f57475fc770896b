//! The sound of a race. Nothing is recorded: a [`Bank`] synthesises every footfall, crowd and bar of music.
//!
//! A [`Soundscape`] is what can be heard around one moment, as a pure function of a timeline, a play head and
//! a camera. A [`Mixer`] follows one after another and plays them from the bank, to a device or into a file.
#![warn(missing_docs)]

mod bank;
mod dsp;
mod mixer;
mod soundscape;

pub use bank::Bank;
pub use dsp::Sample;
pub use mixer::{Jumps, Mixer};
pub use soundscape::{Ear, Listener, Soundscape, Volumes, music_points_m};
