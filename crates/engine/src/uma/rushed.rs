//! Rushing: for a few seconds she burns HP and keeps position as a more forward style.

use super::racer::{Racer, StartRoll};
use super::ticks;
use crate::luck::Dice;
use crate::maths::log10;
use crate::units::{Fixed, Seconds, StatPoints, Tick};
use crate::{States, Style};

const CHECK_EVERY: Tick = ticks(fx!(3));
const CALMING_CHANCE: Fixed = fx!(0.55);
/// The fourth check, at 12 s, always ends it.
const MOST_CHECKS: u32 = 4;

/// In percent.
pub fn chance(wit: StatPoints) -> Fixed {
    let root = fx!(6.5) / log10(wit / 10 + Fixed::ONE);
    root * root
}

#[derive(Clone)]
pub struct Rush {
    section: Option<u8>,
    /// `Tick::MAX` while she is calm.
    next_check: Tick,
    checks: u32,
    pub count: u8,
    dice: Dice,
}

impl Rush {
    pub fn new(dice: Dice) -> Self {
        Self { section: None, next_check: Tick::MAX, checks: 0, count: 0, dice }
    }

    pub fn extend(&mut self, time: Seconds) {
        self.next_check = self.next_check.saturating_add(ticks(time.max(Seconds::ZERO)));
    }
}

impl Racer {
    pub fn roll_rush(&mut self) {
        if self.roll(StartRoll::Rushed) * 100 < chance(self.stats.wit) + self.modifiers.rushed_chance {
            // Sections 2 to 9, counted from 1.
            self.rush.section = Some(1 + (self.roll(StartRoll::RushedSection) * 8).to_num::<u8>());
        }
    }

    pub fn maybe_rush(&mut self, tick: Tick) {
        if self.rush.section != Some(self.section) {
            return;
        }
        self.rush.count += 1;
        self.rush.next_check = tick + CHECK_EVERY;
        self.set(States::RUSHED, true);
        self.power.spill_in_rush();
        self.end_keep_mode(tick);
        self.keep.check_now();
        let roll = self.roll(StartRoll::RushedStyle);
        self.keep.style = match self.style {
            Style::Late if roll >= fx!(0.75) => Style::Pace,
            Style::End if roll >= fx!(0.9) => Style::Late,
            Style::End if roll >= fx!(0.7) => Style::Pace,
            _ => Style::Front,
        };
    }

    pub fn update_rush(&mut self, tick: Tick) {
        let rush = &mut self.rush;
        if tick < rush.next_check {
            return;
        }
        rush.checks += 1;
        rush.next_check = tick + CHECK_EVERY;
        if rush.checks == MOST_CHECKS || rush.dice.passes(rush.checks, CALMING_CHANCE) {
            self.end_rush();
        }
    }

    pub fn end_rush(&mut self) {
        self.rush.next_check = Tick::MAX;
        self.keep.style = self.style.group();
        self.set(States::RUSHED, false);
    }
}
