//! Power above 1200 charges a gauge early in the race, and is released as acceleration in the spurt.

use super::racer::Racer;
use super::{UmaPlan, stats, ticks};
use crate::maths::sqrt;
use crate::units::{Fixed, Metres, Seconds, StatPoints, Tick};
use crate::{DistanceType, Era, KeepMode, States};

const SECOND: Tick = ticks(fx!(1));
/// How long after a stop the gauge begins to count again.
const RECOVERY: Tick = ticks(fx!(1.5));
const SHORTEST_RELEASE: Seconds = fx!(0.2);

#[derive(Clone)]
pub struct ConservedPower {
    /// Her power above 1200, as it was at the gate.
    excess: StatPoints,
    gauge: Fixed,
    /// `Tick::MAX` while the gauge is stopped.
    pub next_charge: Tick,
    /// What a rush and a spot struggle have left of the release.
    activity: Fixed,
    pub release_until: Tick,
}

impl Default for ConservedPower {
    fn default() -> Self {
        let (excess, gauge) = (Fixed::ZERO, Fixed::ZERO);
        Self { excess, gauge, next_charge: Tick::MAX, activity: Fixed::ONE, release_until: 0 }
    }
}

impl ConservedPower {
    pub fn spill_in_rush(&mut self) {
        self.gauge *= fx!(0.8);
        self.activity *= fx!(0.8);
    }

    pub fn spill_in_struggle(&mut self) {
        self.gauge *= fx!(0.95);
        self.activity *= fx!(0.98);
    }
}

impl Racer {
    pub fn fix_conserved_power(&mut self, plan: &UmaPlan) {
        let excess =
            plan.builds[self.stall.entry].unhalved.power + self.modifiers.stats.power - stats::OVERCAP;
        if excess > 0 && plan.field.era != Era::EarlyGlobal {
            (self.power.excess, self.power.next_charge) = (excess, SECOND);
        }
    }

    pub fn conserve_power(&mut self, plan: &UmaPlan, distance: Metres, tick: Tick) {
        if self.power.excess.is_zero() {
            return;
        }
        let at_ease = matches!(self.keep.mode, KeepMode::Normal | KeepMode::PaceDown)
            && !self.is(States::RUSHED | States::SPOT_STRUGGLE);
        if !at_ease || distance >= plan.keep_until {
            self.power.next_charge = Tick::MAX;
        } else if self.power.next_charge == Tick::MAX {
            self.power.next_charge = tick + RECOVERY + SECOND - 1;
        } else if tick >= self.power.next_charge {
            self.power.next_charge = tick + SECOND;
            let gain = if self.keep.mode == KeepMode::PaceDown { fx!(6.7) } else { fx!(4.2) };
            self.power.gauge += gain * self.by_style(table![1, 0.75, 1, 0.7, 1]);
        }
    }

    pub fn release_power(&mut self, plan: &UmaPlan, tick: Tick) {
        let (by_style, by_distance) = match plan.course.distance_type() {
            DistanceType::Sprint => (table![1, 0.7, 0.75, 0.7, 1], fx!(0.45)),
            DistanceType::Mile => (table![1, 0.8, 0.7, 0.75, 1], fx!(1)),
            DistanceType::Medium => (table![1, 0.9, 0.875, 0.86, 1], fx!(0.875)),
            DistanceType::Long => (table![1, 0.9, 1, 0.9, 1], fx!(0.8)),
        };
        let duration = self.power.gauge * sqrt(plan.course.distance()) * by_distance / 1450;
        if duration <= SHORTEST_RELEASE {
            return;
        }
        self.release_acceleration =
            sqrt(self.power.excess * 130) / 1000 * self.by_style(by_style) * self.power.activity;
        self.power.release_until = tick + ticks(duration) + 1;
        self.set(States::POWER_RELEASE, true);
    }

    pub fn end_power_release(&mut self, tick: Tick) {
        if tick == self.power.release_until {
            self.set(States::POWER_RELEASE, false);
        }
    }
}
