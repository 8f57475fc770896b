//! Power above 1200 charges a gauge early in the race, and is released as acceleration in the spurt.

use super::racer::Racer;
use super::{Plan, stats, ticks};
use crate::maths::sqrt;
use crate::traffic::Body;
use crate::units::{Fixed, Seconds, Tick};
use crate::{DistanceType, KeepMode, States};

const SECOND: Tick = ticks(fx!(1));
/// How long after a hindrance the gauge charges again.
const RECOVERY: Tick = ticks(fx!(2.5));
const SHORTEST_RELEASE: Seconds = fx!(0.2);

#[derive(Clone, Default)]
pub struct ConservedPower {
    gauge: Fixed,
    last_charge: Tick,
    hindered_until: Tick,
    rushed: bool,
    struggled: bool,
    pub release_until: Tick,
}

impl ConservedPower {
    pub fn hinder(&mut self, tick: Tick) {
        self.hindered_until = tick + RECOVERY;
    }

    pub fn next_charge(&self, plan: &Plan, body: &Body) -> Tick {
        if body.distance < plan.keep_until { self.last_charge + SECOND } else { Tick::MAX }
    }

    pub fn spill_in_rush(&mut self) {
        self.gauge *= fx!(0.8);
        self.rushed = true;
    }

    pub fn spill_in_struggle(&mut self) {
        self.gauge *= fx!(0.95);
        self.struggled = true;
    }
}

impl Racer {
    pub fn conserve_power(&mut self, plan: &Plan, body: &Body, tick: Tick) {
        if body.distance >= plan.keep_until {
            return;
        }
        if body.front.is_some() || self.is(States::RUSHED | States::SPOT_STRUGGLE) {
            self.power.hinder(tick);
        }
        if tick >= self.power.last_charge + SECOND {
            self.power.last_charge = tick;
            if tick >= self.power.hindered_until {
                let gain = if self.keep.mode == KeepMode::PaceDown { fx!(6.7) } else { fx!(4.2) };
                self.power.gauge += gain * self.by_style(table![1, 0.75, 1, 0.7, 1]);
            }
        }
    }

    pub fn release_power(&mut self, plan: &Plan, tick: Tick) {
        let excess =
            plan.builds[self.stall.entry].unhalved.power + self.modifiers.stats.power - stats::OVERCAP;
        let (by_style, by_distance) = match plan.course.distance_type() {
            DistanceType::Sprint => (table![1, 0.7, 0.75, 0.7, 1], fx!(0.45)),
            DistanceType::Mile => (table![1, 0.8, 0.7, 0.75, 1], fx!(1)),
            DistanceType::Medium => (table![1, 0.9, 0.875, 0.86, 1], fx!(0.875)),
            DistanceType::Long => (table![1, 0.9, 1, 0.9, 1], fx!(0.8)),
        };
        let duration = self.power.gauge * sqrt(plan.course.distance()) * by_distance / 1450;
        if excess <= 0 || duration <= SHORTEST_RELEASE {
            return;
        }
        let activity = match self.power {
            ConservedPower { rushed: true, .. } => fx!(0.8),
            ConservedPower { struggled: true, .. } => fx!(0.98),
            _ => Fixed::ONE,
        };
        self.release_acceleration = sqrt(excess * 130) / 1000 * self.by_style(by_style) * activity;
        self.power.release_until = tick + ticks(duration);
        self.set(States::POWER_RELEASE, true);
    }

    pub fn end_power_release(&mut self, tick: Tick) {
        if tick == self.power.release_until {
            self.set(States::POWER_RELEASE, false);
        }
    }
}
