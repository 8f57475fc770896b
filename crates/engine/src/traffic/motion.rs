//! Moving across the track and along it.

use super::{Body, Size, Traffic, lanes};
use crate::maths::{product, quotient};
use crate::terrain::Stretch;
use crate::units::{Fixed, Metres, Seconds, Tick, Widths};

/// Widths a second.
const MAX_LANE_SPEED: Fixed = fx!(0.6);

impl Body {
    /// Moves her on to the stretch that she has reached. Returns whether it is a new one.
    pub fn follow(&mut self, stretches: &[Stretch]) -> bool {
        let moved_on = self.distance >= self.stretch.end;
        while self.distance >= self.stretch.end {
            self.stretch_index += 1;
            self.stretch = stretches[self.stretch_index];
            self.target_lane = self.target_lane.min(self.stretch.widest_lane);
        }
        moved_on
    }

    pub fn is_blocked_towards(&self, lane: Widths) -> bool {
        if lane < self.lane { self.inner.is_some() } else { lane > self.lane && self.outer.is_some() }
    }

    /// A tick in which she is where she wants to be.
    pub fn hold_lane(&mut self) {
        (self.lane_speed, self.lane_step, self.bumped) = (Fixed::ZERO, Widths::ZERO, false);
    }

    pub fn aim_for(&mut self, lane: Widths) {
        self.target_lane = lane.max(Widths::ZERO).min(self.stretch.widest_lane);
        self.bumped = false;
    }
}

impl<S: Size> Traffic<S> {
    /// She picks a lane again when she is nearly in the last one, is kept from it, or was bumped.
    pub fn needs_new_lane(&self, runner: usize) -> bool {
        let body = &self[runner];
        body.target_lane == body.lane
            || body.target_lane.dist(body.lane) < lanes!(S, 0.5)
            || body.is_blocked_towards(body.target_lane)
            || body.bumped
    }

    /// One tick's move towards her target lane. `top_speed` and `bonus` are in widths a second.
    #[inline(always)]
    pub fn change_lane(&mut self, runner: usize, top_speed: impl FnOnce(&Body) -> Fixed, bonus: Fixed) {
        let body = &mut self[runner];
        let to_go = body.target_lane - body.lane;
        if to_go.is_zero() {
            (body.lane_speed, body.lane_step) = (Fixed::ZERO, Widths::ZERO);
            return;
        }
        // Lane speed builds up even while the way is blocked.
        body.lane_speed =
            (body.lane_speed + const { S::LANE_ACCELERATION.strict_mul(S::TICK) }).min(top_speed(body));
        if body.is_blocked_towards(body.target_lane) {
            body.lane_step = Widths::ZERO;
            return;
        }
        let stride = product((body.lane_speed + bonus).clamp(Fixed::ZERO, MAX_LANE_SPEED), S::TICK);
        body.lane_step = if to_go.is_positive() {
            to_go.min(stride)
        } else {
            to_go.max(-stride * (Fixed::ONE + body.lane))
        };
        body.lane += body.lane_step;
    }

    /// Runs on for the last `seconds` of a tick, and times her if she crosses the line.
    #[inline(always)]
    pub fn advance(&mut self, runner: usize, tick: Tick, seconds: Seconds) {
        let body = &mut self.bodies[runner];
        let run = product(body.speed, seconds);
        let mut gained = run;
        if body.stretch.widening.is_positive() && body.lane.is_positive() {
            let lost = ground_lost::<S>(run, body);
            (gained, body.ground_lost) = (run - lost, body.ground_lost + lost);
        }
        body.distance += gained;
        self.outlook.place(runner, body.distance, body.speed);
        if body.distance >= self.finish_line && !body.has_finished() {
            let overshoot = (body.distance - self.finish_line) / gained;
            body.finish_time = Some(S::TICK * i64::from(tick) - seconds * overshoot);
            body.finish_speed = body.speed;
            self.finishers += 1;
        }
    }
}

/// Course distance is measured along the rail, so running wide round a bend gains less than it covers.
fn ground_lost<S: Size>(run: Metres, body: &Body) -> Metres {
    let extra = product(body.stretch.widening, body.lane);
    product(quotient(product(run, extra), Fixed::ONE + extra), S::WIDE_CHARGE)
}
