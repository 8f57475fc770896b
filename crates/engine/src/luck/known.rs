//! The luck of an uma race: drawn from its seed, but for the rolls that a recording has shown.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::{Dice, Occasion, Purpose};
use crate::Seed;
use crate::units::Fixed;

/// The purposes that a runner rolls for again and again, each of which keeps her page of rolls.
const FREQUENT: [Purpose; 4] =
    [Purpose::SectionNoise, Purpose::Downhill, Purpose::PositionKeep, Purpose::KeepGap];

pub const HIGHEST_ROLL: Fixed = Fixed::ONE.strict_sub(Fixed::DELTA);

/// What is known of a roll.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Known {
    pub value: Fixed,
    /// All the values that would have given the same race.
    pub range: Range<Fixed>,
}

impl Known {
    pub fn exactly(value: Fixed) -> Self {
        Self { value, range: value..value }
    }

    /// A value that nothing has narrowed yet.
    pub fn guess(value: Fixed) -> Self {
        Self { value, range: Fixed::ZERO..Fixed::ONE }
    }
}

pub type KnownRolls = BTreeMap<Occasion, Known>;

/// How the known rolls are used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Knowledge {
    /// Each has its value, and any other roll is as high as can be, so that nothing comes of it.
    /// Every roll is written down.
    Fitting,
    /// Each has its value, and the others are drawn.
    Exact,
    /// Each is drawn within its range.
    Ranges,
}

/// A roll that was made, and what it was compared with, if anything.
#[derive(Clone, Copy)]
pub struct Question {
    pub occasion: Occasion,
    pub threshold: Option<Fixed>,
}

#[derive(Clone)]
pub struct Luck {
    /// One for each gate and frequent purpose, and one that all the rest share.
    dice: Vec<Dice>,
    known: Option<(Arc<KnownRolls>, Knowledge)>,
    pub questions: Vec<Question>,
}

impl Luck {
    pub fn new(seed: &Seed, last_gate: u8) -> Self {
        let count = usize::from(last_gate) * FREQUENT.len() + 1;
        Self { dice: vec![Dice::new(seed, 0, Purpose::Start); count], known: None, questions: Vec::new() }
    }

    pub fn know(&mut self, rolls: Arc<KnownRolls>, knowledge: Knowledge) {
        self.known = Some((rolls, knowledge));
    }

    /// Uniform from 0 up to 1, and always the same for one occasion.
    pub fn roll(&mut self, occasion: Occasion) -> Fixed {
        let Some((rolls, knowledge)) = &self.known else { return self.draw(occasion) };
        match (rolls.get(&occasion).cloned(), *knowledge) {
            (known, Knowledge::Fitting) => {
                self.questions.push(Question { occasion, threshold: None });
                known.map_or(HIGHEST_ROLL, |known| known.value)
            }
            (Some(known), Knowledge::Exact) => known.value,
            (Some(Known { range, .. }), Knowledge::Ranges) => {
                self.draw(occasion).lerp(range.start, range.end)
            }
            (None, _) => self.draw(occasion),
        }
    }

    pub fn is_fitting(&self) -> bool {
        matches!(self.known, Some((_, Knowledge::Fitting)))
    }

    /// Tells a fit that the race would have gone otherwise with the roll on the other side of `threshold`.
    #[inline(always)]
    pub fn note(&mut self, occasion: Occasion, threshold: impl FnOnce() -> Fixed) {
        if self.is_fitting() {
            self.questions.push(Question { occasion, threshold: Some(threshold()) });
        }
    }

    pub fn passes(&mut self, occasion: Occasion, chance: Fixed) -> bool {
        self.tier(occasion, [chance]) == 0
    }

    /// How many of the rising `thresholds` the roll reaches.
    pub fn tier(&mut self, occasion: Occasion, thresholds: impl IntoIterator<Item = Fixed>) -> usize {
        let roll = self.roll(occasion);
        let reached = |&threshold: &Fixed| {
            self.note(occasion, || threshold);
            roll >= threshold
        };
        thresholds.into_iter().filter(reached).count()
    }

    /// An index below `count`.
    pub fn pick(&mut self, occasion: Occasion, count: usize) -> usize {
        self.tier(occasion, (1..count as i64).map(|index| Fixed::from_num(index) / count as i64))
    }

    fn draw(&mut self, Occasion { stream, number }: Occasion) -> Fixed {
        let frequent = FREQUENT.iter().position(|&purpose| purpose == stream.purpose);
        let dice =
            &mut self.dice[frequent.map_or(0, |index| usize::from(stream.gate) * FREQUENT.len() - index)];
        dice.switch_to(stream);
        dice.roll(number)
    }
}
