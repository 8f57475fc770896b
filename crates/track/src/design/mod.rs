//! Making and changing venues. Floats propose each change, and what they propose is rounded to
//! the whole numbers of the venue file before anything is raced on it.

mod edit;
mod follow;
mod history;
mod second_loop;
mod solver;
mod templates;

pub use edit::{Edit, Grip, Wish};
pub use history::Design;
pub use second_loop::LoopPlace;
pub(crate) use solver::close_by_angles;
pub use templates::Template;
