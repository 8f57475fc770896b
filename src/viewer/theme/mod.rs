//! The one look that every screen shares: palette, fonts, widgets, and each runner's colours.

mod colours;
pub mod course;
pub mod font;
pub mod icon;
pub mod page;
pub mod paint;
pub mod palette;
mod style;
mod widgets;
pub mod words;

pub use colours::{Colours, SilksPattern, bracket_colours};
pub use widgets::*;

/// Sets the fonts and style. Fonts take effect from the next pass, so call it before the first.
pub fn install(context: &egui::Context) {
    font::install(context);
    context.set_theme(egui::Theme::Dark);
    context.style_mut_of(egui::Theme::Dark, style::apply);
}
