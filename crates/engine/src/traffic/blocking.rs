//! Front blocking, side blocking and overlapping.

use super::{Blocker, Pair, Size, Traffic, lanes, reach};
use crate::maths::product;
use crate::units::{Fixed, Metres, MetresPerSecond, Widths};

fn keep_nearer(slot: &mut Option<Blocker>, runner: usize, gap: Fixed) {
    if slot.is_none_or(|held| gap < held.gap) {
        *slot = Some(Blocker { runner: runner as u8, gap });
    }
}

impl<S: Size> Traffic<S> {
    pub fn find_blockers(&mut self) {
        for runner in std::mem::take(&mut self.blocked) {
            let body = &mut self.bodies[runner];
            (body.front, body.inner, body.outer) = (None, None, None);
        }
        let bodies = &mut self.bodies;
        for &Pair { ahead, behind, gap, outside } in &self.neighbours {
            let apart = outside.abs();
            self.blocked.insert(ahead);
            self.blocked.insert(behind);
            let taper = const { S::ZONES.front_narrowing.strict_div(S::ZONES.front_length) };
            if gap.is_positive() && apart <= S::ZONES.front_width - taper * gap {
                keep_nearer(&mut bodies[behind].front, ahead, gap);
            }
            if gap < S::ZONES.side_length && apart.is_positive() {
                let (inner, outer) = if outside.is_positive() { (behind, ahead) } else { (ahead, behind) };
                keep_nearer(&mut bodies[inner].outer, outer, apart);
                keep_nearer(&mut bodies[outer].inner, inner, apart);
            }
        }
    }

    /// The speed that the runner in front holds her to.
    pub fn speed_cap(&self, runner: usize) -> Option<MetresPerSecond> {
        let blocker = self[runner].front?;
        let easing = const { fx!(0.012).strict_div(S::ZONES.front_length) };
        Some(product(fx!(0.988) + product(easing, blocker.gap), self[blocker.runner.into()].speed))
    }

    /// Whether the runner beside her, if any, leaves her room to reach a lane.
    pub fn has_room(&self, runner: usize, lane: Widths) -> bool {
        let body = &self[runner];
        let beside = if lane < body.lane { body.inner } else { body.outer };
        beside.is_none_or(|blocker| lane.dist(body.lane) <= (blocker.gap - S::LANE).max(Widths::ZERO))
    }

    pub(super) fn overlap(gap: Metres, outside: Widths) -> bool {
        gap < reach!(S, 0.4) && outside.abs() < lanes!(S, 0.4)
    }

    #[inline(never)]
    pub(super) fn resolve_overlaps(&mut self) {
        for &Pair { ahead, behind, gap, .. } in &self.neighbours {
            // An earlier bump may have moved either of them.
            let outside = self.bodies[ahead].lane - self.bodies[behind].lane;
            if Self::overlap(gap, outside) {
                let outer = &mut self.bodies[if outside.is_positive() { ahead } else { behind }];
                outer.lane = (outer.lane + lanes!(S, 0.4)).min(outer.stretch.widest_lane);
                outer.bumped = true;
            }
        }
    }
}
