//! Starting lanes, the start delay and the start dash.

use super::racer::{Racer, StartRoll};
use super::{Plan, Race, TICK, Uma, hp};
use crate::traffic::{Size, lanes};
use crate::units::{Fixed, MetresPerSecond, MetresPerSecondSquared, Seconds, Tick, Widths};
use crate::{GateSpacing, States};

pub const SPEED: MetresPerSecond = fx!(3);
pub const DASH_ACCELERATION: MetresPerSecondSquared = fx!(24);
/// The dash ends at this share of the base speed.
pub const DASH_END: Fixed = fx!(0.85);
const MAX_DELAY: Seconds = fx!(0.1);
pub const LATE_DELAY: Seconds = fx!(0.08);
pub const GOOD_DELAY: Seconds = fx!(0.05);
/// However skills stack, she leaves the gate.
const LONGEST_DELAY: Seconds = fx!(5);

pub fn lane(gate: u8, spacing: GateSpacing) -> Widths {
    let gap = match spacing {
        GateSpacing::AfterNinth if gate >= 10 => lanes!(Uma, 0.6),
        GateSpacing::AfterThirteenth if gate >= 14 => lanes!(Uma, 1.86),
        _ => Widths::ZERO,
    };
    Uma::LANE * i64::from(gate - 1) + gap
}

impl Racer {
    /// How much of this tick she runs for: the start delay takes its share of the first ones.
    pub fn moving_time(&self, tick: Tick) -> Seconds {
        if !self.is(States::START_DASH) {
            return TICK;
        }
        (TICK * i64::from(tick) - self.start_delay).clamp(Seconds::ZERO, TICK)
    }
}

impl Race {
    /// Settles what depends on the skills that fired at the gate.
    pub(super) fn leave_gate(&mut self, plan: &Plan, runner: usize) {
        let racer = &mut self.racers[runner];
        racer.update_stats(plan);
        racer.max_hp = hp::max_hp(racer, plan);
        racer.hp *= racer.max_hp;
        racer.force_in =
            racer.roll(StartRoll::ForceIn) * fx!(0.1) + racer.by_style(table![0.02, 0.01, 0.01, 0.03, 0.02]);
        racer.roll_noise(plan);
        racer.roll_rush();
        racer.keep.style = racer.style.group();

        let body = &mut self.traffic[runner];
        racer.enter_slope(body.stretch.gradient, 0);
        racer.set_extra_lane(body);
        racer.refresh(plan, body);
        body.target_speed = racer.target.total();

        let rolled = racer.roll(StartRoll::Delay) * MAX_DELAY * racer.modifiers.start_delay_factor;
        let delay = racer.modifiers.start_delay.unwrap_or(rolled);
        self.set_start_delay(runner, delay);
    }

    pub fn set_start_delay(&mut self, runner: usize, delay: Seconds) {
        let racer = &mut self.racers[runner];
        racer.start_delay = delay.clamp(Seconds::ZERO, LONGEST_DELAY);
        racer.set(States::LATE_START, delay > LATE_DELAY);
    }
}
