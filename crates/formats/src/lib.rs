//! Furlong's own files, and the files of other tools.
//!
//! [`open`] reads anything that a user may have, and tells the kind by content. A [`Card`] and a
//! [`SkillBook`] lock into a [`Setup`]; a setup and a seed, or a [`Capture`], make a [`Race`] to watch.
//!
//! ```
//! use furlong_formats::{Card, SkillBook};
//!
//! let setup = Card::demo().lock(&SkillBook::builtin())?;
//! assert_eq!(setup.locked.entries().len(), 9);
//! # Ok::<(), furlong_formats::Error>(())
//! ```

#![warn(missing_docs)]

pub mod capture;
mod card;
mod codes;
pub mod cup;
mod error;
mod files;
pub mod forgiving;
mod home;
mod hosted;
pub mod import;
pub mod limits;
pub mod look;
mod message_pack;
mod open;
mod outputs;
mod race;
pub mod replay;
mod roster;
pub mod seal;
pub mod share;
mod sheet;
pub mod shots;
mod skills;
pub mod stable;
mod table;
pub mod umalator;
pub mod verify;

pub use capture::Capture;
pub use card::*;
pub use error::{Error, Place, Result};
pub use files::{
    PendingFile, gunzip, read_bytes, read_text, write_atomic, write_atomic_with, write_hand_written,
};
pub use home::{Courses, Home};
pub use hosted::Hosted;
pub use open::{Opened, OpenedCard, open, open_text};
pub use outputs::{OutputKind, Replace, check_outputs};
pub use race::{Origin, Race, other_rules, random_seed};
pub use roster::Roster;
pub use skills::*;
pub use table::Csv;
