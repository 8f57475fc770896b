//! Starting lanes, the start delay and the start dash.

use super::racer::{Racer, StartRoll};
use super::{TICK, Uma, UmaPlan, UmaRace, hp};
use crate::traffic::columns::pace;
use crate::traffic::{Size, lanes};
use crate::units::{Fixed, MetresPerSecond, MetresPerSecondSquared, Seconds, Tick, Widths};
use crate::{GateSpacing, States};

pub const SPEED: MetresPerSecond = fx!(3);
pub const DASH_ACCELERATION: MetresPerSecondSquared = fx!(24);
/// The dash ends at this share of the base speed.
pub const DASH_END: Fixed = fx!(0.85);
const MAX_DELAY: Seconds = fx!(0.1);
pub const LATE_DELAY: Seconds = fx!(0.08);
pub const GOOD_DELAY: Seconds = fx!(0.02);
/// However skills stack, she leaves the gate.
const LONGEST_DELAY: Seconds = fx!(5);

pub fn lane(gate: u8, field_size: usize, spacing: GateSpacing) -> Widths {
    let gap = match spacing {
        GateSpacing::AfterEighth if gate > 8 && field_size >= 10 => lanes!(Uma, 0.6),
        GateSpacing::AfterNinth if gate > 9 => lanes!(Uma, 0.6),
        GateSpacing::AfterThirteenth if gate > 13 => lanes!(Uma, 1.86),
        GateSpacing::AfterFourteenth if gate > 14 => lanes!(Uma, 1.86),
        _ => Widths::ZERO,
    };
    Uma::LANE * i64::from(gate - 1) + gap
}

impl Racer {
    /// What her roll is a share of.
    pub fn longest_start_delay(&self) -> Seconds {
        MAX_DELAY * self.modifiers.start_delay_factor
    }

    /// How much of this tick she runs for: the start delay takes its share of the first ones.
    fn moving_time(&self, tick: Tick) -> Seconds {
        (TICK * i64::from(tick) - self.start_delay).clamp(Seconds::ZERO, TICK)
    }
}

impl UmaRace {
    /// Settles what depends on the skills that fired at the gate.
    pub(super) fn leave_gates(&mut self, plan: &UmaPlan) {
        for runner in self.traffic.field {
            let (racer, luck) = (&mut self.racers[runner], &mut self.luck);
            let (gate, stretch) = (racer.stall.gate, self.traffic[runner].stretch);
            racer.update_stats(plan);
            racer.max_hp = hp::max_hp(racer, plan);
            self.strides.set_hp(runner, self.strides.hp(runner) * racer.max_hp);
            racer.force_in = luck.roll(StartRoll::ForceIn.of(gate)) * fx!(0.1)
                + racer.by_style(table![0.02, 0.01, 0.01, 0.03, 0.02]);
            let rolled = luck.roll(StartRoll::Delay.of(gate)) * racer.longest_start_delay();
            racer.roll_rush(luck);
            racer.fix_gate_speeds(plan, luck);
            racer.fix_conserved_power(plan);
            racer.keep.style = racer.style.group();
            racer.enter_slope(stretch.gradient, 0);
            self.strides.set_widening(runner, stretch.widening);

            let delay = racer.modifiers.start_delay.unwrap_or(rolled);
            self.set_start_delay(runner, delay);
            self.refresh(plan, runner);
        }
        self.plan_strides();
        self.traffic.target_paces = self.strides.next.targets;
    }

    pub fn set_start_delay(&mut self, runner: usize, delay: Seconds) {
        let racer = &mut self.racers[runner];
        racer.start_delay = delay.clamp(Seconds::ZERO, LONGEST_DELAY);
        racer.set(States::LATE_START, delay > LATE_DELAY);
    }

    /// Returns whether she has left the gate.
    pub(super) fn update_start(&mut self, plan: &UmaPlan, runner: usize) -> bool {
        let racer = &mut self.racers[runner];
        if !racer.is(States::START_DASH) {
            return true;
        }
        let moving_for = racer.moving_time(self.tick);
        self.strides.set_moving_time(runner, moving_for);
        if self.strides.own_paces[runner] >= pace::<Uma>(plan.base_speed * DASH_END) {
            racer.set(States::START_DASH | States::LATE_START, false);
        }
        self.steering.under_way.set(runner, moving_for > 0 && !plan.has_fixed_lanes);
        moving_for > 0
    }
}
