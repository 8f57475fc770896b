//! The uphill loss, and downhill mode.

use super::racer::Racer;
use super::{TICK, ticks};
use crate::States;
use crate::luck::Dice;
use crate::units::{Fixed, MetresPerSecond, Tick};

const ENTRY_CHANCE_PER_WIT: Fixed = fx!(0.0004);
const EXIT_CHANCE: Fixed = fx!(0.2);

#[derive(Clone)]
pub struct Downhill {
    /// `Tick::MAX` off a descent.
    pub next_roll: Tick,
    gradient: Fixed,
    pub uphills_completed: u8,
    dice: Dice,
}

impl Downhill {
    pub fn new(dice: Dice) -> Self {
        Self { next_roll: Tick::MAX, gradient: Fixed::ZERO, uphills_completed: 0, dice }
    }
}

impl Racer {
    pub fn enter_slope(&mut self, gradient: Fixed, tick: Tick) {
        if gradient == self.downhill.gradient {
            return;
        }
        self.mark_stale();
        let downhill = &mut self.downhill;
        if std::mem::replace(&mut downhill.gradient, gradient) > 0 && gradient <= 0 {
            downhill.uphills_completed = downhill.uphills_completed.saturating_add(1);
        }
        if gradient >= 0 {
            downhill.next_roll = Tick::MAX;
            self.states.remove(States::DOWNHILL);
        } else if downhill.next_roll == Tick::MAX {
            downhill.next_roll = tick;
        }
    }

    pub fn update_downhill(&mut self, tick: Tick) {
        if tick < self.downhill.next_roll {
            return;
        }
        self.downhill.next_roll = tick + const { ticks(fx!(1)) };
        let roll = self.downhill.dice.roll((TICK * i64::from(tick)).to_num());
        let on = if self.is(States::DOWNHILL) {
            roll < Fixed::ONE - EXIT_CHANCE
        } else {
            roll < self.stats.wit * ENTRY_CHANCE_PER_WIT
        };
        self.set(States::DOWNHILL, on);
    }

    pub fn slope_speed(&self, gradient: Fixed) -> MetresPerSecond {
        if gradient > 0 {
            -gradient * 200 / self.stats.power
        } else {
            self.during(States::DOWNHILL, fx!(0.3) - gradient / 10)
        }
    }
}
