//! Furlong's race rules. A [`LockedRace`] and a [`Seed`] decide a race to the last bit, on any
//! machine: there is no float, clock, I/O or hash map in this crate.
//!
//! [`Prepared`] does the work that all seeds share. From it, [`Prepared::run`] gives the
//! [`Outcome`] alone and [`Prepared::record`] gives the whole [`Timeline`], through the same code.
//! [`Rebuilt`] runs that code along a race that the game recorded.
#![warn(missing_docs)]
#![deny(clippy::float_arithmetic, clippy::disallowed_types)]

#[macro_use]
pub mod units;

mod classic;
mod error;
mod finish;
mod luck;
mod maths;
mod model;
mod outcome;
mod race;
mod seed;
pub mod skill;
mod target_speed;
mod terrain;
mod timeline;
mod traffic;
mod uma;

pub use error::RaceError;
pub use model::*;
pub use outcome::{Fired, Outcome, RunnerOutcome};
pub use race::{LiveRace, Prepared};
pub use seed::{Digest, Seed};
pub use timeline::*;
pub use traffic::Zones;
pub use uma::{Observed, ObservedFrame, ObservedResult, Rebuilt, Rerun, Sighting};

/// Grows whenever a change to the rules alters any result. A replay re-runs only on its own version.
pub const RULES_VERSION: u32 = 2;
