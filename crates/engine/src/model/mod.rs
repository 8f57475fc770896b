//! What a race is before it is run. Every figure is a whole number.

/// Declares an enum that people write as a lower-case word, and that the game counts from 1.
macro_rules! word_enum {
    ($(#[$meta:meta])* $name:ident { $($variants:tt)* }) => {
        $(#[$meta])*
        #[derive(
            Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash,
            serde::Serialize, serde::Deserialize, strum::Display, strum::EnumString,
            strum::IntoStaticStr, strum::VariantArray, strum::FromRepr,
        )]
        #[serde(rename_all = "snake_case")]
        #[strum(serialize_all = "snake_case", ascii_case_insensitive)]
        #[repr(u16)]
        #[allow(missing_docs, reason = "each is the word that people write")]
        pub enum $name { $($variants)* }
    };
}
pub(crate) use word_enum;

mod conditions;
mod course;
mod horse;
mod locked;
mod runner;

pub use conditions::*;
pub use course::*;
pub use horse::*;
pub use locked::*;
pub use runner::*;
