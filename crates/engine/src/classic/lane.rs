//! Saving ground on the rail, and finding a way round.

use super::character::tries_kept;
use super::{Plan, Race, THINK_EVERY, Thoroughbred};
use crate::States;
use crate::traffic::{Route, Size};
use crate::units::{Fixed, Metres, MetresPerSecond};

/// Widths a second.
pub const SPEED: Fixed = fx!(0.075);
/// How often a jockey who wants to pass tries to, at each look, on a straight.
const TRY_CHANCE: Fixed = fx!(0.6);
/// Before its finishing run a horse sits behind another unless that costs it this much.
const PATIENCE: MetresPerSecond = fx!(0.15);
/// Horses keep straight for the first strides.
const STRAIGHT_START: Metres = fx!(40);

impl Race {
    pub(super) fn choose_lane(&mut self, plan: &Plan, runner: usize) {
        let (horse, body) = (&mut self.horses[runner], &self.traffic[runner]);
        if body.distance < STRAIGHT_START || !self.traffic.needs_new_lane(runner) {
            return;
        }
        let running = horse.is(States::SPURT);
        let targets = self.traffic.overtake_targets(runner);
        let lane = if !targets.is_empty()
            && (running || body.target_speed > body.speed + PATIENCE && body.front.is_some())
        {
            if !horse.lane_dice.passes(self.tick / THINK_EVERY, TRY_CHANCE * tries_kept(&body.stretch)) {
                return;
            }
            self.traffic.overtaking_lane(
                runner,
                targets,
                Route { inward_weight: Fixed::ONE, seeks_rail: false },
            )
        } else {
            let inside = (body.lane - Thoroughbred::LANE).max(Fixed::ZERO);
            let saves_ground = plan.course.distance() - body.distance > plan.character.home_straight;
            if saves_ground && body.inner.is_none() { inside } else { body.target_lane }
        };
        self.traffic[runner].aim_for(lane);
    }
}
