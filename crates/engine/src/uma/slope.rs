//! The uphill loss, and downhill mode.

use super::racer::Racer;
use super::{TICK, ticks};
use crate::States;
use crate::luck::{Luck, Purpose};
use crate::units::{Fixed, MetresPerSecond, Tick};

const ENTRY_CHANCE_PER_WIT: Fixed = fx!(0.0004);
const EXIT_CHANCE: Fixed = fx!(0.2);
/// A second's timer runs out, and the roll is made on the tick after.
const TIMER: Tick = ticks(fx!(1));

#[derive(Clone)]
pub struct Downhill {
    /// `Tick::MAX` off a descent.
    pub next_roll: Tick,
    /// What the timer holds while she is off a descent.
    timer: Tick,
    pub gradient: Fixed,
    pub uphills_completed: u8,
}

impl Default for Downhill {
    fn default() -> Self {
        Self { next_roll: Tick::MAX, timer: 0, gradient: Fixed::ZERO, uphills_completed: 0 }
    }
}

impl Racer {
    pub fn enter_slope(&mut self, gradient: Fixed, tick: Tick) {
        let downhill = &mut self.downhill;
        let before = std::mem::replace(&mut downhill.gradient, gradient);
        self.stale |= gradient != before;
        if before > 0 && gradient <= 0 {
            downhill.uphills_completed = downhill.uphills_completed.saturating_add(1);
        }
        if before >= 0 && gradient < 0 {
            downhill.next_roll = tick + downhill.timer;
        } else if before < 0 && gradient >= 0 {
            let left = std::mem::replace(&mut downhill.next_roll, Tick::MAX).saturating_sub(tick);
            downhill.timer = if self.states.contains(States::DOWNHILL) { TIMER } else { left };
            self.states.remove(States::DOWNHILL);
        }
    }

    pub fn update_downhill(&mut self, luck: &mut Luck, tick: Tick) {
        if tick < self.downhill.next_roll {
            return;
        }
        self.downhill.next_roll = tick + TIMER + 1;
        let is_on = self.is(States::DOWNHILL);
        let chance = if is_on { EXIT_CHANCE } else { self.stats.wit * ENTRY_CHANCE_PER_WIT };
        // Each second has one roll for entering and one for leaving.
        let second: u32 = (TICK * i64::from(tick)).to_num();
        if luck.passes(self.occasion(Purpose::Downhill, 2 * second + u32::from(is_on)), chance) {
            self.set(States::DOWNHILL, !is_on);
        }
    }

    pub fn slope_speed(&self) -> MetresPerSecond {
        match self.downhill.gradient {
            gradient if gradient > 0 => -gradient * self.speeds.uphill_loss,
            gradient => self.during(States::DOWNHILL, fx!(0.3) - gradient * fx!(0.1)),
        }
    }
}
