//! What tells one runner from another, in the picture and the panels alike.

use egui::Color32;
use furlong_engine::{MAX_RUNNERS, Timeline, bracket};

use super::palette::{ink_on, rgb};

/// White, black, red, blue, yellow, green, orange and pink.
const BRACKETS: [u32; 8] = [0xF7F7F2, 0x22242B, 0xE0353B, 0x2563D9, 0xFFDD33, 0x1E9650, 0xFF9326, 0xFF9CC4];

/// Kit, trim and hair. Kits are bright enough to draw a line with, and neighbours differ most.
const LOOKS: [[u32; 3]; MAX_RUNNERS] = [
    [0xFF5A5F, 0xFFFFFF, 0x5A3426],
    [0x3FA9FF, 0xFFFFFF, 0xE9EDF5],
    [0xFFD23F, 0x23284A, 0x2A2438],
    [0xB583FF, 0xFFE9A8, 0xD9C4F2],
    [0x2FE0B5, 0x16424A, 0xD9772E],
    [0xFF8FCB, 0xFFFFFF, 0xFFB3CF],
    [0xFF9636, 0x27305C, 0x8A4B2A],
    [0xF2F4FA, 0x2F5FD9, 0x27376E],
    [0xA8E34B, 0x26402B, 0xF5D478],
    [0x7481FF, 0xFFD23F, 0xB8402F],
    [0x6FE6FF, 0x1F3A78, 0x3B2A25],
    [0xE84FD0, 0x2A2438, 0xF7EBD0],
    [0xD9B382, 0x7A2434, 0x1F2029],
    [0x3DBF62, 0xFFFFFF, 0xA9683A],
    [0xFFB7A1, 0x5A2D6E, 0x6B3F94],
    [0x9FB2CC, 0xE0353B, 0x8FD3E8],
    [0xE0457B, 0xFFD23F, 0xA7ADBA],
    [0xF3F0A0, 0x1E9650, 0x2F7D6B],
];

/// Bay, chestnut, grey, dark bay, black and light chestnut, each with its mane.
const COATS: [[u32; 2]; 6] = [
    [0x8A4F2C, 0x231A17],
    [0xB5652F, 0x7A3D1B],
    [0xC9CBD1, 0x7C7F8A],
    [0x58362A, 0x1E1715],
    [0x34302F, 0x161415],
    [0xCB8A4A, 0xEBD5A8],
];

/// How the trim is laid on a jockey's silks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SilksPattern {
    Sleeves,
    Hoop,
    Stripe,
    Halves,
}

/// A runner's colours. All but the bracket follow her row on the card, so a new draw leaves them be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colours {
    /// Her bib, or the saddle cloth and cap.
    pub bracket: Color32,
    /// The number on it.
    pub on_bracket: Color32,
    /// Her outfit or the jockey's silks, and her line in a chart.
    pub kit: Color32,
    pub trim: Color32,
    pub pattern: SilksPattern,
    /// Hair, ears and tail.
    pub hair: Color32,
    /// A horse's.
    pub coat: Color32,
    pub mane: Color32,
}

impl Colours {
    pub fn of(timeline: &Timeline, runner: usize) -> Self {
        let starter = &timeline.starters[runner];
        Self::new(starter.entry, starter.gate, timeline.starters.len())
    }

    pub fn new(entry: usize, gate: u8, field_size: usize) -> Self {
        use SilksPattern::*;
        let (bracket, on_bracket) = bracket_colours(gate, field_size);
        let [kit, trim, hair] = LOOKS[entry % LOOKS.len()].map(rgb);
        let [coat, mane] = COATS[entry % COATS.len()].map(rgb);
        let pattern = [Sleeves, Hoop, Stripe, Halves][entry % 4];
        Self { bracket, on_bracket, kit, trim, pattern, hair, coat, mane }
    }
}

/// The colour of a gate's bracket, and of the number on it.
pub fn bracket_colours(gate: u8, field_size: usize) -> (Color32, Color32) {
    let fill = rgb(BRACKETS[usize::from(bracket(gate, field_size).clamp(1, 8)) - 1]);
    (fill, ink_on(fill))
}
