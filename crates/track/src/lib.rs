//! Furlong's racecourses. A [`Venue`] describes loops and chutes in whole numbers, and lays its
//! races out back from the winning post. A [`Track`] is one of those races: the
//! [`Course`](furlong_engine::Course) that the rules read, and its place in the world.
//!
//! The course comes from the venue by integer maths alone. Floats only draw the shape, check it,
//! and propose new whole numbers.
//!
//! World axes are metres with Y up. The winning post is at the origin, the home straight runs
//! along X, and the stand side is +Z on either hand.

#![warn(missing_docs)]

mod catalogue;
mod decimal;
mod design;
mod easing;
mod eras;
mod error;
mod export;
mod figures;
mod findings;
pub mod import;
mod japanese_names;
mod line;
mod marks;
mod plan;
mod route;
pub mod scenery;
mod soundness;
mod track;
mod venue;
mod venue_text;

pub use catalogue::{Catalogue, Entry, builtin};
pub use decimal::Decimal;
pub use design::{Design, Edit, Grip, LoopPlace, Template, Wish};
pub use error::TrackError;
pub use figures::Figures;
pub use findings::{Disagreement, Finding, MARK_TOLERANCE_M, Severity};
pub use marks::Marks;
pub use plan::{GroundPlan, Placement, RailPoint, Ribbon};
pub use track::{KEYFRAMES, Keyframe, Track};
pub use venue::*;
pub use venue_text::{MAX_VENUE_BYTES, VENUE_FORMAT_VERSION};
