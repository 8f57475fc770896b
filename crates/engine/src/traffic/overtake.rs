//! Whom a runner wants to pass, and the lane in which to do it.

use super::vision::in_cone;
use super::{Body, RunnerSet, Size, Traffic, lanes, reach};
use crate::units::{Fixed, Metres, Widths};

/// She goes for those whom she would catch within this many seconds.
const CATCH_UP_SECONDS: i64 = 15;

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
        (Metres::ONE..=fx!(20)).contains(&ahead)
            && ahead < (body.speed - other.speed) * CATCH_UP_SECONDS
            && (other.target_speed < body.target_speed
                || other.front.is_some() && other.speed < body.target_speed)
            && in_cone::<S>(body.vision, ahead, other.lane - body.lane)
    }

    pub fn overtake_targets(&self, runner: usize) -> RunnerSet {
        let body = &self[runner];
        let targets = self.bodies().iter().enumerate().filter(|(_, other)| Self::wants_to_pass(body, other));
        targets.map(|(other, _)| other).chain(body.front.map(|blocker| blocker.runner.into())).collect()
    }

    pub fn is_overtake_target(&self, runner: usize) -> bool {
        self.bodies().iter().any(|chaser| {
            chaser.front.is_some_and(|blocker| usize::from(blocker.runner) == runner)
                || Self::wants_to_pass(chaser, &self[runner])
        })
    }

    /// The cheapest open lane past `targets`, or her own if none is open.
    pub fn overtaking_lane(&self, runner: usize, targets: RunnerSet, route: Route) -> Widths {
        let body = &self[runner];
        let Some(nearest) = targets.map(|target| self[target].distance).min() else { return body.lane };
        let visible = self.visible(runner);
        let mut best = (Fixed::MAX, body.lane);
        let mut consider = |lane: Widths, clear_until: Metres| {
            let cost =
                if lane < body.lane { (body.lane - lane) * route.inward_weight } else { lane - body.lane };
            let in_the_way = |other: usize| {
                self[other].distance <= clear_until && self[other].lane.dist(lane) <= lanes!(S, 0.8)
            };
            if cost < best.0
                && (Widths::ZERO..=body.stretch.widest_lane).contains(&lane)
                && self.has_room(runner, lane)
                && !visible.into_iter().any(in_the_way)
            {
                best = (cost, lane);
            }
        };

        let inward = route.seeks_rail && body.lane >= S::LANE;
        consider(if inward { body.lane - S::LANE } else { body.lane }, nearest + reach!(S, 3));
        for target in targets {
            for side in [-1, 1] {
                let edge = self.edge_of_crowd(target, side, visible);
                consider(edge.lane + S::LANE * side, edge.distance + reach!(S, 0.5));
            }
        }
        best.1
    }

    /// The innermost (`side` -1) or outermost (1) of the runners who are abreast with `target`.
    fn edge_of_crowd(&self, target: usize, side: i64, visible: RunnerSet) -> &Body {
        let mut edge = &self[target];
        let joins = |edge: &Body, other: &Body| {
            (Metres::ZERO..=reach!(S, 3)).contains(&(other.distance - self[target].distance))
                && (Widths::DELTA..lanes!(S, 2)).contains(&((other.lane - edge.lane) * side))
        };
        while let Some(next) = visible.map(|other| &self[other]).find(|other| joins(edge, other)) {
            edge = next;
        }
        edge
    }
}
