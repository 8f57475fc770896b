//! Choosing a target lane, in normal, overtake or fixed mode, and the speed of moving to it.

use super::racer::{Racer, StartRoll};
use super::{Plan, Race, Uma, ticks};
use crate::traffic::{Body, Route, lanes};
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
}

impl Race {
    pub(super) fn update_lane(&mut self, plan: &Plan, runner: usize) {
        if let Some(lane) = self.racers[runner].modifiers.fixed_lane {
            self.racers[runner].lane.mode = LaneMode::Fixed;
            let body = &mut self.traffic[runner];
            body.aim_for(if body.is_blocked_towards(lane) { body.lane } else { lane });
        } else if self.traffic.needs_new_lane(runner) {
            let lane = self.choose_lane(runner);
            self.traffic[runner].aim_for(lane);
        }
        let racer = &mut self.racers[runner];
        racer.lane.moved_last_tick = self.traffic[runner].lane_step != 0;
        self.traffic.change_lane(runner, |body| racer.top_lane_speed(plan, body), racer.modifiers.lane_speed);
    }

    fn choose_lane(&mut self, runner: usize) -> Widths {
        let (racer, body) = (&mut self.racers[runner], &self.traffic[runner]);
        if !body.stretch.settling {
            let targets = self.traffic.overtake_targets(runner);
            if !targets.is_empty() {
                racer.lane.overtaking_until = self.tick + LINGER;
            }
            if self.tick < racer.lane.overtaking_until {
                racer.lane.mode = LaneMode::Overtake;
                let inward_weight = table![100, 1, 1.15, 1.15][racer.phase as usize];
                let route = Route { inward_weight, seeks_rail: racer.phase <= Phase::Mid };
                let lane = self.traffic.overtaking_lane(runner, targets, route);
                return racer
                    .lane
                    .extra
                    .filter(|&extra| lane < extra && self.traffic.has_room(runner, extra))
                    .unwrap_or(lane);
            }
        }
        racer.lane.mode = LaneMode::Normal;
        self.normal_lane(runner)
    }

    fn normal_lane(&self, runner: usize) -> Widths {
        let (racer, body) = (&self.racers[runner], &self.traffic[runner]);
        if racer.is(States::OUT_OF_HP) {
            body.lane
        } else if racer.keep.mode == KeepMode::PaceDown {
            PACE_DOWN_LANE
        } else if let Some(extra) = racer.lane.extra {
            if body.outer.is_none() { extra.max(body.lane) } else { body.lane }
        } else if racer.phase <= Phase::Mid && body.inner.is_none() {
            body.lane - STEP_IN
        } else if racer.phase == Phase::Mid {
            let too_near = body.inner.filter(|inside| inside.gap < lanes!(Uma, 1.75));
            too_near.map_or(body.lane, |inside| body.lane - inside.gap + lanes!(Uma, 2))
        } else {
            body.lane
        }
    }
}
