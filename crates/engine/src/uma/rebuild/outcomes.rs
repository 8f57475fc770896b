//! The other outcomes that a roll can really have, as the questions that were asked of it show.

use std::collections::BTreeMap;

use super::follow::Miss;
use crate::luck::{HIGHEST_ROLL, Known, KnownRolls, Occasion, Purpose, Question, Stream};
use crate::uma::racer::StartRoll;
use crate::units::{Fixed, MetresPerSecond};

/// Of the exits from a mode, all in the last two legs are tried, and this many on each side of the present one.
const NEAREST_EXITS: usize = 3;
/// How many of her latest position checks are tried together with an earlier roll.
const LATEST_CHECKS: u32 = 3;

/// Another value for a roll, or for two.
#[derive(Clone, Copy)]
pub struct Change {
    pub roll: (Occasion, Fixed),
    pub later_roll: Option<(Occasion, Fixed)>,
    /// The leg in which the first is made.
    pub from: usize,
}

/// Where a roll was made and last compared, and with what.
struct Asked {
    made: usize,
    compared: usize,
    /// With the leg of each.
    thresholds: Vec<(Fixed, usize)>,
}

/// For how many legs after it was made or last mattered a roll can be the cause of a miss.
fn reach(occasion: Occasion) -> Option<usize> {
    Some(match occasion.stream.purpose {
        Purpose::Downhill | Purpose::SkillEffect | Purpose::BeforeSpurt => 2,
        Purpose::Rushed => 4,
        // While she is still gathering speed, a mode shows only in when she next checks.
        Purpose::PositionKeep | Purpose::KeepGap => 14,
        Purpose::SectionNoise => 8,
        Purpose::RushedStyle => 12,
        Purpose::Start if occasion == StartRoll::ForceIn.of(occasion.stream.gate) => 24,
        Purpose::LastSpurt | Purpose::ExtraLane => usize::MAX,
        _ => return None,
    })
}

/// One runner who has just missed a frame.
pub struct Trouble<'a> {
    pub gate: u8,
    pub miss: Miss,
    /// The whole field's, leg by leg up to that frame.
    pub questions: Vec<&'a [Question]>,
    pub rolls: &'a KnownRolls,
    pub base_speed: MetresPerSecond,
}

impl Trouble<'_> {
    /// Every other outcome of each of her rolls that can explain the miss.
    pub fn single_changes(&self) -> Vec<Change> {
        let mut asked: BTreeMap<Occasion, Asked> = BTreeMap::new();
        for (leg, questions) in self.questions.iter().enumerate() {
            for question in questions.iter().filter(|question| question.occasion.stream.gate == self.gate) {
                let blank = Asked { made: leg, compared: leg, thresholds: Vec::new() };
                let roll = asked.entry(question.occasion).or_insert(blank);
                roll.compared = leg;
                roll.thresholds.extend(question.threshold.map(|threshold| (threshold, leg)));
            }
        }
        let is_open = |(occasion, roll): &(Occasion, Asked)| {
            reach(*occasion).is_some_and(|reach| self.questions.len() - 1 - roll.compared <= reach)
                && self.rolls.get(occasion).is_none_or(|known| !known.range.is_empty())
        };
        let changes = |(occasion, roll): (Occasion, Asked)| {
            let values = self.other_values(occasion, &roll).into_iter();
            values.map(move |value| Change { roll: (occasion, value), later_roll: None, from: roll.made })
        };
        asked.into_iter().filter(is_open).flat_map(changes).collect()
    }

    /// A mode that is entered or left, or a rush that ends, moves all her later checks. These pair each such change
    /// with the other outcome of one of the checks that then end with `last_check`.
    pub fn paired_changes(&self, singles: &[Change], last_check: u32) -> Vec<Change> {
        let pairs = |&first: &Change| {
            let earliest = match first.roll.0.stream.purpose {
                Purpose::PositionKeep | Purpose::KeepGap => first.roll.0.number + 1,
                Purpose::Rushed => 0,
                _ => u32::MAX,
            };
            let numbers = earliest.max(last_check.saturating_sub(LATEST_CHECKS - 1))..=last_check;
            numbers.map(move |number| {
                let check = Stream::of(self.gate, Purpose::PositionKeep).at(number);
                let other = if self.value(check) == HIGHEST_ROLL { Fixed::ZERO } else { HIGHEST_ROLL };
                Change { later_roll: Some((check, other)), ..first }
            })
        };
        singles.iter().flat_map(pairs).collect()
    }

    fn value(&self, occasion: Occasion) -> Fixed {
        self.rolls.get(&occasion).map_or(HIGHEST_ROLL, |known| known.value)
    }

    fn other_values(&self, occasion: Occasion, roll: &Asked) -> Vec<Fixed> {
        // A roll that is simply added to something is moved by as much as would make up the miss.
        let (value, lane, speed) = (self.value(occasion), self.miss.lane, self.miss.speed + fx!(0.005));
        let mut values = match occasion.stream.purpose {
            Purpose::SectionNoise => vec![value + speed / (self.base_speed * fx!(0.0065))],
            Purpose::Start => vec![value + speed * 10],
            Purpose::ExtraLane if lane.abs() < fx!(0.002) => Vec::new(),
            Purpose::ExtraLane => vec![value + lane * 10, Fixed::ZERO, fx!(0.5), HIGHEST_ROLL],
            Purpose::KeepGap => {
                outcomes(value, roll, |leg, away| leg + 2 >= self.questions.len() || away <= NEAREST_EXITS)
            }
            _ => outcomes(value, roll, |_, _| true),
        };
        values.iter_mut().for_each(|other| *other = (*other).clamp(Fixed::ZERO, HIGHEST_ROLL));
        values.retain(|other| *other != value);
        values.dedup();
        values
    }
}

/// A value for each outcome that the thresholds part a roll into, but for the one that `value` gives. `wanted` is
/// given the leg of the threshold that ends an outcome, and how many outcomes lie between it and that one.
fn outcomes(value: Fixed, roll: &Asked, wanted: impl Fn(usize, usize) -> bool) -> Vec<Fixed> {
    // Only a threshold above all the earlier ones can be the first that the roll is under.
    let mut cells: Vec<(Fixed, Fixed, usize)> = Vec::new();
    for &(threshold, leg) in &roll.thresholds {
        let low = cells.last().map_or(Fixed::ZERO, |cell| cell.1);
        if threshold.min(Fixed::ONE) > low {
            cells.push((low, threshold.min(Fixed::ONE), leg));
        }
    }
    let (top, own) =
        (cells.last().map_or(Fixed::ZERO, |cell| cell.1), cells.partition_point(|cell| cell.1 <= value));
    let others =
        cells.iter().enumerate().filter(|&(index, cell)| index != own && wanted(cell.2, index.abs_diff(own)));
    let mut values: Vec<Fixed> = others.map(|(_, &(low, high, _))| low.mean(high)).collect();
    if own < cells.len() && top < 1 {
        // A gap that was left at once may have lasted a tick or a few more, or to the end.
        let step = cells.last().filter(|_| cells.len() > 1).map(|cell| cell.1 - cell.0);
        values.extend(step.into_iter().flat_map(|step| (0..3).map(move |more| top + step / 2 + step * more)));
        values.push(HIGHEST_ROLL);
    }
    values
}

/// Narrows each roll that is not known exactly to the values that answer every question as it did.
pub fn narrow_ranges(rolls: &mut KnownRolls, questions: &[Question]) {
    for &Question { occasion, threshold } in questions {
        let known = rolls.entry(occasion).or_insert(Known::guess(HIGHEST_ROLL));
        match (threshold, occasion.stream.purpose) {
            _ if known.range.is_empty() => {}
            (Some(threshold), _) if known.value < threshold => {
                known.range.end = known.range.end.min(threshold)
            }
            (Some(threshold), _) => known.range.start = known.range.start.max(threshold),
            (None, Purpose::SectionNoise | Purpose::ExtraLane) => *known = Known::exactly(known.value),
            (None, _) => {}
        }
    }
}
