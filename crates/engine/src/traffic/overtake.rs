//! Whom a runner wants to pass, and the lane in which to do it.

use super::outlook::CATCH_UP_SECONDS;
use super::vision::sees;
use super::{Body, RunnerSet, Size, Traffic, lanes, reach};
use crate::units::{Fixed, Metres, Widths};

const NEAREST_TARGET: Metres = fx!(1);
const FURTHEST_TARGET: Metres = fx!(20);

/// How a runner weighs her ways past.
#[derive(Clone, Copy)]
pub struct Route {
    /// What a move towards the rail costs, where the same move outward costs 1.
    pub inward_weight: Fixed,
    /// Whether she also tries one lane further in, rather than straight on.
    pub seeks_rail: bool,
}

impl<S: Size> Traffic<S> {
    fn wants_to_pass(body: &Body, other: &Body) -> bool {
        let ahead = other.distance - body.distance;
        (other.target_speed < body.target_speed || other.front.is_some() && other.speed < body.target_speed)
            && (NEAREST_TARGET..=FURTHEST_TARGET).contains(&ahead)
            && sees::<S>(body, other)
            && ahead < (body.speed - other.speed) * CATCH_UP_SECONDS
    }

    #[inline(always)]
    pub fn overtake_targets(&self, runner: usize) -> RunnerSet {
        let body = &self[runner];
        let mut targets =
            body.front.map_or(RunnerSet::default(), |blocker| RunnerSet::of(blocker.runner.into()));
        for other in self.outlook.catching(runner, NEAREST_TARGET, FURTHEST_TARGET) {
            if Self::wants_to_pass(body, &self[other]) {
                targets.insert(other);
            }
        }
        targets
    }

    pub fn is_overtake_target(&self, runner: usize) -> bool {
        self.outlook.ahead(runner, -FURTHEST_TARGET, Metres::ZERO).map(|chaser| &self[chaser]).any(|chaser| {
            chaser.front.is_some_and(|blocker| usize::from(blocker.runner) == runner)
                || Self::wants_to_pass(chaser, &self[runner])
        })
    }

    /// The cheapest open lane past `targets`, of whom there is one at least, or her own if none is open.
    #[inline(never)]
    pub fn overtaking_lane(&self, runner: usize, targets: RunnerSet, route: Route) -> Widths {
        let body = &self[runner];
        let (nearest, furthest) = (targets.map(|target| self[target].distance))
            .fold((Metres::MAX, Metres::ZERO), |(nearest, furthest), at| (nearest.min(at), furthest.max(at)));

        let mut ahead = self.outlook.ahead(runner, Metres::ZERO, furthest + reach!(S, 3.5) - body.distance);
        ahead.remove(runner);

        let is_open = |lane: Widths, until: Metres| {
            let in_the_way = |other: &Body| {
                other.lane.dist(lane) <= lanes!(S, 0.8) && other.distance <= until && sees::<S>(body, other)
            };
            (Widths::ZERO..=body.stretch.widest_lane).contains(&lane)
                && self.has_room(runner, lane)
                && !ahead.into_iter().any(|other| in_the_way(&self[other]))
        };
        let cost = |lane: Widths| {
            if lane < body.lane { (body.lane - lane) * route.inward_weight } else { lane - body.lane }
        };

        let usual = if route.seeks_rail && body.lane >= S::LANE { body.lane - S::LANE } else { body.lane };
        let mut best = if is_open(usual, nearest + reach!(S, 3)) {
            (cost(usual), usual)
        } else {
            (Fixed::MAX, body.lane)
        };
        if best.0.is_zero() {
            return best.1;
        }
        for target in targets {
            let target = &self[target];
            let abreast = |&other: &usize| {
                (Metres::ZERO..=reach!(S, 3)).contains(&(self[other].distance - target.distance))
                    && sees::<S>(body, &self[other])
            };
            let crowd = ahead.filter(abreast).collect();
            for side in [-1, 1] {
                let edge = self.edge_of_crowd(target, side, crowd);
                let lane = edge.lane + S::LANE * side;
                if cost(lane) < best.0 && is_open(lane, edge.distance + reach!(S, 0.5)) {
                    best = (cost(lane), lane);
                }
            }
        }
        best.1
    }

    /// Steps from runner to runner of a crowd, inward (`side` -1) or outward (1), until there is a gap.
    #[inline(always)]
    fn edge_of_crowd<'a>(&'a self, mut edge: &'a Body, side: i64, crowd: RunnerSet) -> &'a Body {
        let next_to = |edge: &Body, other: &Body| {
            (Widths::DELTA..lanes!(S, 2)).contains(&((other.lane - edge.lane) * side))
        };
        while let Some(next) = crowd.map(|other| &self[other]).find(|other| next_to(edge, other)) {
            edge = next;
        }
        edge
    }
}
