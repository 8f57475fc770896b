//! Whom a runner wants to pass, and the lane in which to do it.

use fearless_simd::prelude::*;

use super::columns::{Across, Along, Column, across, along, for_blocks, within};
use super::{RunnerSet, Size, Traffic, lanes, reach};
use crate::MAX_RUNNERS;

/// Each runner's list of those whom she wants to pass.
#[derive(Clone, Default)]
pub struct Targets {
    /// For each runner, the set of them.
    pub lists: Column,
    /// Those whose list has anyone.
    pub chasers: RunnerSet,
    /// By runner and target: its rank in her list, among all that were ever added.
    added: [[u32; MAX_RUNNERS]; MAX_RUNNERS],
    additions: u32,
}

/// How a runner weighs her ways past.
#[derive(Clone, Copy)]
pub struct Route {
    /// What a move towards the rail costs, in percent of the same move outward.
    pub inward_percent: i64,
    /// Whether she also tries one lane further in, rather than straight on.
    pub seeks_rail: bool,
}

impl<S: Size> Traffic<S> {
    /// Brings the lists up to date. Of a runner in an earlier gate, who has moved already, she reads the
    /// `moved` pace and target pace.
    #[inline(always)]
    pub fn update_targets<V: Simd>(&mut self, simd: V, moved: [&Column; 2]) {
        let (scan, targets) = (&self.scan, &mut self.targets);
        // She wants to pass those who aim lower than she does, or are held below that.
        let [mut hindrance_before, mut hindrance_after] = [Column::default(); 2];
        for_blocks!(simd, self.field, |block| {
            let blocked = block.flags(scan.blocked_in_front);
            let (pace, target) = (block.get(&self.paces), block.get(&self.target_paces));
            block.put(&mut hindrance_before, blocked.select(pace.min(target), target));
            let (pace, target) = (block.get(moved[0]), block.get(moved[1]));
            block.put(&mut hindrance_after, blocked.select(pace.min(target), target));
            blocked
        });
        let (mut joining, mut chasers) = (Column::default(), RunnerSet::default());
        let with_newcomers = for_blocks!(simd, self.field, |block| {
            let (aim, mut slower, mut bit) = (block.get(&self.target_paces), block.all(0), block.all(1));
            for other in 0..self.order.len() {
                let has_not_moved = block.flags(RunnerSet::before(other));
                let hindrance = has_not_moved
                    .select(block.all(hindrance_before[other]), block.all(hindrance_after[other]));
                slower = hindrance.simd_lt(aim).select(slower | bit, slower);
                bit += bit;
            }
            let (qualified, listed) = (slower & block.get(&scan.catching), block.get(&targets.lists));
            block.put(&mut joining, qualified);
            chasers |= block.members((qualified & listed).simd_ne(0));
            let newcomers = (qualified & !listed).simd_ne(0) | block.flags(scan.blocked_in_front);
            block.put(&mut targets.lists, newcomers.select(listed, qualified & listed));
            newcomers
        });
        for runner in with_newcomers {
            let (listed, qualified) = (self.targets.lists.set_of(runner), joining.set_of(runner));
            let blocker = self.front_blocker(runner).map_or(RunnerSet::default(), RunnerSet::of);
            let kept = qualified & (listed | self.visible(simd, runner));
            // A blocker who does not qualify is dropped, and added again at the end.
            for target in (kept - listed).chain(blocker - kept) {
                self.targets.additions += 1;
                self.targets.added[runner][target] = self.targets.additions;
            }
            self.targets.lists[runner] = (kept | blocker).0.cast_signed();
            chasers.set(runner, !(kept | blocker).is_empty());
        }
        self.targets.chasers = chasers & self.field;
    }

    /// The cheapest open lane past her targets, or her own if none is open.
    #[inline(always)]
    pub fn overtaking_lane<V: Simd>(&self, simd: V, runner: usize, route: Route) -> Across {
        let (own, targets) = (self.lanes[runner], self.targets.lists.set_of(runner));
        let ([innermost, outermost], one_lane) = (self.room(runner), across(S::LANE));
        let visible = self.visible(simd, runner);
        let distances = &self.distances;
        let cost = |lane: Across| {
            let gap = i64::from(lane - own);
            if gap < 0 { -gap * route.inward_percent } else { gap * 100 }
        };

        // Of equal costs, the earliest in her list wins, and her usual lane comes last.
        let mut best = ((i64::MAX, u32::MAX), own);
        let usual = if route.seeks_rail && innermost < own && own > one_lane { own - one_lane } else { own };
        let nearest = targets.map(|target| distances[target] + along(reach!(S, 3))).min();
        if self.is_open(simd, visible, usual, nearest.unwrap_or(Along::MAX)) {
            if usual == own {
                return own;
            }
            best = ((cost(usual), u32::MAX), usual);
        }
        for target in targets {
            for side in [-1, 1] {
                // The crowd can only take the lane further from her target.
                let closest = self.lanes[target] + one_lane * side;
                let out_of_reach = if side < 0 { closest < innermost } else { closest > outermost };
                if out_of_reach || (closest - own) * side > 0 && cost(closest) > best.0.0 {
                    continue;
                }
                let edge = self.edge_of_crowd(simd, target, side);
                let lane = self.lanes[edge] + one_lane * side;
                let rank = (cost(lane), self.targets.added[runner][target]);
                if rank < best.0
                    && (innermost..=outermost).contains(&lane)
                    && self.is_open(simd, visible, lane, distances[edge] + along(reach!(S, 0.5)))
                {
                    best = (rank, lane);
                }
            }
        }
        best.1
    }

    /// Whether none of those whom she sees is in a lane, up to `until`.
    #[inline(always)]
    fn is_open<V: Simd>(&self, simd: V, visible: RunnerSet, lane: Across, until: Along) -> bool {
        let width = across(lanes!(S, 0.8));
        let in_the_way = for_blocks!(simd, self.field, |block| {
            let distance = block.get(&self.distances);
            (block.get(&self.lanes) - lane).abs().simd_le(width) & distance.simd_le(until)
        });
        (in_the_way & visible).is_empty()
    }

    /// Steps from runner to runner of a crowd, inward (`side` -1) or outward (1), until there is a gap.
    #[inline(always)]
    fn edge_of_crowd<V: Simd>(&self, simd: V, mut edge: usize, side: i32) -> usize {
        let reach = across(lanes!(S, 2)) - 1;
        let (low, high) = if side < 0 { (-reach, -1) } else { (1, reach) };
        loop {
            let next_to_it = for_blocks!(simd, self.field, |block| {
                within(block.get(&self.distances) - self.distances[edge], 0, along(reach!(S, 3)))
                    & within(block.get(&self.lanes) - self.lanes[edge], low, high)
            });
            match next_to_it.min_by_key(|&other| -self.lanes[other] * side) {
                Some(further) => edge = further,
                None => return edge,
            }
        }
    }
}
