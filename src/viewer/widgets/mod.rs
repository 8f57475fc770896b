//! The one look that every screen shares: palette, fonts, widgets, and each runner's colours.

pub mod bars;
mod basic;
mod character_picker;
pub mod chart;
mod colours;
pub mod controls;
pub mod course;
mod course_map;
mod course_picker;
pub mod dialog;
pub mod editor;
pub mod font;
pub mod icon;
pub mod list;
pub mod page;
pub mod paint;
pub mod palette;
mod portrait;
mod runner_row;
mod stable_picker;
mod style;
pub mod table;
pub mod undo;
pub mod words;

pub use basic::*;
pub use character_picker::CharacterPicker;
pub use colours::{Colours, bracket_colours, coat_colours, look_colour};
pub use course_map::{course_map, ground_bounds};
pub use course_picker::{CourseCard, CoursePicker};
pub use portrait::{add_portrait, portrait};
pub use runner_row::runner_row;
pub use stable_picker::StablePicker;

/// Sets the fonts and style. Fonts take effect from the next pass, so call it before the first.
pub fn install(context: &egui::Context) {
    font::install(context);
    context.set_theme(egui::Theme::Dark);
    context.style_mut_of(egui::Theme::Dark, style::apply);
}
