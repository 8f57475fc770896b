//! What tells one runner from another, in the picture and the panels alike.

use egui::Color32;
use furlong_engine::{MAX_RUNNERS, Timeline, bracket};
use furlong_formats::look::{Coat, Rgb};

use super::palette::{ink_on, rgb};

/// White, black, red, blue, yellow, green, orange and pink.
const BRACKETS: [u32; 8] = [0xF7F7F2, 0x22242B, 0xE0353B, 0x2563D9, 0xFFDD33, 0x1E9650, 0xFF9326, 0xFF9CC4];

/// Bright enough to draw a line with, and neighbours differ most.
const LINES: [u32; MAX_RUNNERS] = [
    0xFF5A5F, 0x3FA9FF, 0xFFD23F, 0xB583FF, 0x2FE0B5, 0xFF8FCB, 0xFF9636, 0xF2F4FA, 0xA8E34B, 0x7481FF,
    0x6FE6FF, 0xE84FD0, 0xD9B382, 0x3DBF62, 0xFFB7A1, 0x9FB2CC, 0xE0457B, 0xF3F0A0,
];

/// The colours that a race gives a runner. Her own are in her look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colours {
    /// Her bib, or the saddle cloth and cap.
    pub bracket: Color32,
    /// The number on it.
    pub on_bracket: Color32,
    /// Her line in a chart. It follows her row on the card, since two runners may dress alike.
    pub line: Color32,
}

impl Colours {
    pub fn of(timeline: &Timeline, runner: usize) -> Self {
        let starter = &timeline.starters[runner];
        Self::new(starter.entry, starter.gate, timeline.starters.len())
    }

    pub fn new(entry: usize, gate: u8, field_size: usize) -> Self {
        let (bracket, on_bracket) = bracket_colours(gate, field_size);
        Self { bracket, on_bracket, line: rgb(LINES[entry % LINES.len()]) }
    }
}

/// One of a look's colours, to paint with.
pub fn look_colour(Rgb([red, green, blue]): Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// A horse's body, then its mane and tail.
pub fn coat_colours(coat: Coat) -> [Color32; 2] {
    match coat {
        Coat::Bay => [0x8A4F2C, 0x231A17],
        Coat::DarkBay => [0x58362A, 0x1E1715],
        Coat::Black => [0x34302F, 0x161415],
        Coat::Chestnut => [0xB5652F, 0x7A3D1B],
        Coat::Flaxen => [0xCB8A4A, 0xEBD5A8],
        Coat::Grey => [0xC9CBD1, 0x7C7F8A],
    }
    .map(rgb)
}

/// The colour of a gate's bracket, and of the number on it.
pub fn bracket_colours(gate: u8, field_size: usize) -> (Color32, Color32) {
    let fill = rgb(BRACKETS[usize::from(bracket(gate, field_size).clamp(1, 8)) - 1]);
    (fill, ink_on(fill))
}
