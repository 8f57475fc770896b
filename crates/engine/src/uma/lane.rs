//! Choosing a target lane, in normal, overtake or fixed mode, and the speed of moving to it.

use super::racer::{Racer, StartRoll};
use super::{Plan, Uma, ticks};
use crate::traffic::{Body, Route, Traffic, lanes};
use crate::units::{Fixed, Tick, Widths};
use crate::{KeepMode, LaneMode, Phase, States};

/// How long overtake mode outlasts its targets.
const LINGER: Tick = ticks(fx!(1.5));
const PACE_DOWN_LANE: Widths = fx!(0.18);
const STEP_IN: Widths = fx!(0.05);

#[derive(Clone, Default)]
pub struct LanePlan {
    pub mode: LaneMode,
    overtaking_until: Tick,
    /// Where she fans out to from the final corner.
    extra: Option<Widths>,
    pub moved_last_tick: bool,
}

impl Racer {
    pub fn set_extra_lane(&mut self, body: &Body) {
        if body.stretch.final_corner && self.lane.extra.is_none() {
            let fan = (body.lane * 10).min(Widths::ONE) / 2;
            self.lane.extra = Some(fan + self.roll(StartRoll::ExtraLane) / 10);
        }
    }

    /// Widths a second.
    fn top_lane_speed(&self, plan: &Plan, body: &Body) -> Fixed {
        let speed = fx!(0.006) + fx!(0.00002) * self.stats.power;
        if self.phase >= Phase::Late {
            speed * (Fixed::ONE + fx!(0.01) * i64::from(body.place - 1))
        } else if body.stretch.before_lane_point {
            speed * (Fixed::ONE + body.lane * plan.per_widest_lane * fx!(0.05))
        } else {
            speed
        }
    }

    #[inline(always)]
    pub fn steer(&mut self, plan: &Plan, traffic: &mut Traffic<Uma>, runner: usize, tick: Tick) {
        self.lane.moved_last_tick = traffic[runner].lane_step != Widths::ZERO;
        if let Some(lane) = self.modifiers.fixed_lane {
            self.lane.mode = LaneMode::Fixed;
            let body = &mut traffic[runner];
            body.aim_for(if body.is_blocked_towards(lane) { body.lane } else { lane });
        } else if traffic.needs_new_lane(runner) {
            let lane = self.choose_lane(traffic, runner, tick);
            let body = &mut traffic[runner];
            if lane == body.lane && lane == body.target_lane {
                return body.hold_lane();
            }
            body.aim_for(lane);
        }
        traffic.change_lane(runner, |body| self.top_lane_speed(plan, body), self.modifiers.lane_speed);
    }

    #[inline(always)]
    fn choose_lane(&mut self, traffic: &Traffic<Uma>, runner: usize, tick: Tick) -> Widths {
        if !traffic[runner].stretch.settling {
            let targets = traffic.overtake_targets(runner);
            if !targets.is_empty() {
                self.lane.overtaking_until = tick + LINGER;
            }
            if tick < self.lane.overtaking_until {
                self.lane.mode = LaneMode::Overtake;
                let inward_weight = table![100, 1, 1.15, 1.15][self.phase as usize];
                let route = Route { inward_weight, seeks_rail: self.phase <= Phase::Mid };
                let lane = if targets.is_empty() {
                    traffic[runner].lane
                } else {
                    traffic.overtaking_lane(runner, targets, route)
                };
                return self
                    .lane
                    .extra
                    .filter(|&extra| lane < extra && traffic.has_room(runner, extra))
                    .unwrap_or(lane);
            }
        }
        self.lane.mode = LaneMode::Normal;
        self.normal_lane(&traffic[runner])
    }

    #[inline(always)]
    fn normal_lane(&self, body: &Body) -> Widths {
        if self.is(States::OUT_OF_HP) {
            return body.lane;
        }
        match (self.lane.extra, body.inner) {
            _ if self.keep.mode == KeepMode::PaceDown => PACE_DOWN_LANE,
            (Some(extra), _) if body.outer.is_none() => extra.max(body.lane),
            (None, None) if self.phase <= Phase::Mid => (body.lane - STEP_IN).max(Widths::ZERO),
            (None, Some(inside)) if self.phase == Phase::Mid && inside.gap < lanes!(Uma, 1.75) => {
                body.lane - inside.gap + lanes!(Uma, 2)
            }
            _ => body.lane,
        }
    }
}
