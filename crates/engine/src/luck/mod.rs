//! All of a race's luck. Each gate has one ChaCha stream for each purpose, read by occasion and
//! never by draw order, so that changing one thing leaves every other roll as it was.

mod known;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

pub use self::known::{HIGHEST_ROLL, Knowledge, Known, KnownRolls, Luck, Question};
use crate::Seed;
use crate::units::Fixed;

/// The discriminants key the streams: changing one changes results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    GateDraw = 0,
    Scoreboard = 1,
    /// What is rolled once before the start.
    Start = 2,
    SectionNoise = 3,
    Downhill = 4,
    PositionKeep = 5,
    Rushed = 6,
    LastSpurt = 7,
    BeforeSpurt = 8,
    Skill = 9,
    SkillEffect = 10,
    FullThrottle = 11,
    SwitchOut = 12,
    /// The gap at which pacing up or down ends.
    KeepGap = 13,
    ExtraLane = 14,
    RushedStyle = 15,
}

/// The rolls of one gate for one purpose. Gate 0 holds the luck that belongs to no runner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stream {
    pub gate: u8,
    pub purpose: Purpose,
    /// With `copy`, which of her skills the rolls are for, or 0.
    pub skill: u32,
    pub copy: u8,
}

/// One roll of a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occasion {
    pub stream: Stream,
    pub number: u32,
}

impl Occasion {
    /// What the seed alone makes of it.
    pub fn roll(self, seed: &Seed) -> Fixed {
        let mut dice = Dice::new(seed, self.stream.gate, self.stream.purpose);
        dice.switch_to(self.stream);
        dice.roll(self.number)
    }
}

impl Stream {
    pub fn of(gate: u8, purpose: Purpose) -> Self {
        Self { gate, purpose, skill: 0, copy: 0 }
    }

    pub fn at(self, number: u32) -> Occasion {
        Occasion { stream: self, number }
    }

    /// Its first roll, for a stream that no recording can show.
    pub fn roll_once(self, seed: &Seed) -> Fixed {
        self.at(0).roll(seed)
    }

    fn key(self) -> u64 {
        u64::from_le_bytes([0, 0, 0, 0, self.copy, self.purpose as u8, self.gate, 0]) | u64::from(self.skill)
    }
}

/// As many words as the generator makes at once.
const PAGE: usize = 64;

#[derive(Clone)]
pub struct Dice {
    seed: Seed,
    stream: u64,
    page_number: u32,
    page: [u32; PAGE],
}

impl Dice {
    pub fn new(seed: &Seed, gate: u8, purpose: Purpose) -> Self {
        Self { seed: *seed, stream: Stream::of(gate, purpose).key(), page_number: u32::MAX, page: [0; PAGE] }
    }

    fn switch_to(&mut self, stream: Stream) {
        if self.stream != stream.key() {
            (self.stream, self.page_number) = (stream.key(), u32::MAX);
        }
    }

    /// Uniform from 0 up to 1, and always the same for one occasion.
    pub fn roll(&mut self, occasion: u32) -> Fixed {
        let page_number = occasion / PAGE as u32;
        if page_number != self.page_number {
            self.turn_to(page_number);
        }
        Fixed::from_bits(self.page[occasion as usize % PAGE].into())
    }

    pub fn passes(&mut self, occasion: u32, chance: Fixed) -> bool {
        self.roll(occasion) < chance
    }

    pub fn between(&mut self, occasion: u32, low: Fixed, high: Fixed) -> Fixed {
        low + (high - low) * self.roll(occasion)
    }

    /// An index below `count`.
    pub fn pick(&mut self, occasion: u32, count: usize) -> usize {
        (self.roll(occasion) * count as i64).to_num()
    }

    #[inline(never)]
    fn turn_to(&mut self, page_number: u32) {
        let mut generator = ChaCha8Rng::from_seed(self.seed.0);
        generator.set_stream(self.stream);
        generator.set_word_pos(u128::from(page_number) * PAGE as u128);
        let mut bytes = [[0; 4]; PAGE];
        generator.fill_bytes(bytes.as_flattened_mut());
        self.page = bytes.map(u32::from_le_bytes);
        self.page_number = page_number;
    }
}

/// Gives the runners without a gate the lowest free ones, in an order that the seed draws.
pub fn draw_gates(presets: &[Option<u8>], seed: &Seed) -> Vec<u8> {
    let mut dice = Dice::new(seed, 0, Purpose::GateDraw);
    let mut waiting: Vec<usize> = (0..presets.len()).filter(|&entry| presets[entry].is_none()).collect();
    waiting.sort_by_key(|&entry| dice.roll(entry as u32));
    let mut gates: Vec<u8> = presets.iter().map(|gate| gate.unwrap_or(0)).collect();
    let free = (1..).filter(|&gate| !presets.contains(&Some(gate)));
    for (entry, gate) in waiting.into_iter().zip(free) {
        gates[entry] = gate;
    }
    gates
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_roll_depends_on_its_occasion_and_not_on_what_was_drawn_before() {
        let dice = || Dice::new(&7.into(), 3, Purpose::Downhill);
        let mut used = dice();
        let forwards: Vec<_> = (0..200).map(|occasion| used.roll(occasion)).collect();
        for occasion in [199, 64, 63, 0] {
            assert_eq!(dice().roll(occasion), forwards[occasion as usize]);
        }
        assert_ne!(forwards[0], forwards[64]);
        assert_ne!(Dice::new(&7.into(), 4, Purpose::Downhill).roll(0), forwards[0]);
        assert_ne!(Dice::new(&7.into(), 3, Purpose::Rushed).roll(0), forwards[0]);
    }
}
