//! Whom each runner wants to pass, and the lane in which to do it.

use fearless_simd::prelude::*;

use super::columns::{Across, Along, Block, Column, Flags, Values, across, along, for_blocks, narrow};
use super::{RunnerSet, Size, Traffic, lanes, reach};
use crate::MAX_RUNNERS;
use crate::units::{Metres, Seconds, Widths};

const NEAREST_TARGET: Metres = fx!(1);
const FURTHEST_TARGET: Metres = fx!(20);
/// A runner goes for those whom she would catch within this time.
const CATCH_UP: Seconds = fx!(15);
/// Further than anyone runs.
const NOWHERE: Along = 1 << 30;

/// Each runner's list of those whom she wants to pass.
#[derive(Clone, Default)]
pub struct Targets {
    /// For each runner, the set of them.
    pub lists: Column,
    /// Those whose list has anyone.
    pub chasers: RunnerSet,
    /// By target, and then for each runner: its rank in her list, among all that were ever added.
    ranks: [Column; MAX_RUNNERS],
    additions: i32,
}

/// How each runner weighs her ways past.
#[derive(Clone)]
pub struct Routes {
    /// What a move towards the rail costs, where the same move outward costs [`Routes::EVEN`]; 100 times that at most.
    pub inward_weights: Column,
    /// Those who try one lane further in, rather than straight on.
    pub seek_rail: RunnerSet,
}

impl Routes {
    pub const EVEN: i32 = 20;
}

impl Default for Routes {
    fn default() -> Self {
        Self { inward_weights: Column::filled(Self::EVEN), seek_rail: RunnerSet::default() }
    }
}

impl<S: Size> Traffic<S> {
    /// Brings the lists up to date. Of a runner in an earlier gate, who has moved already, each reads the
    /// `moved` pace and target pace.
    #[inline(always)]
    pub fn update_targets<V: Simd>(&mut self, simd: V, moved: [&Column; 2]) {
        // She wants to pass those who aim lower than she does, or are held below that.
        let [mut hindrances_before, mut hindrances_after, mut soon] = [Column::default(); 3];
        for_blocks!(simd, self.field, |block| {
            let blocked = block.flags(self.scan.blocked_in_front);
            let (pace, target) = (block.get(&self.paces), block.get(&self.target_paces));
            let ticks = const { narrow(CATCH_UP.strict_div(S::TICK), 4) };
            block.put(&mut soon, block.get(&self.distances) + (((pace >> 10) * ticks) >> 2));
            block.put(&mut hindrances_before, blocked.select(pace.min(target), target));
            block.put(&mut hindrances_after, block.get(moved[1]));
            // Seldom needed, and the moved paces are the last thing to be ready.
            if !self.scan.blocked_in_front.is_empty() {
                let (pace, target) = (block.get(moved[0]), block.get(moved[1]));
                block.put(&mut hindrances_after, blocked.select(pace.min(target), target));
            }
            blocked
        });
        let (mut newcomers, mut chasers) = (Column::default(), RunnerSet::default());
        let with_newcomers = for_blocks!(simd, self.field, |block| {
            let (aim, distance, own_soon) =
                (block.get(&self.target_paces), block.get(&self.distances), block.get(&soon));
            let (mut qualified, mut bit) = (block.all(0), block.all(1));
            for other in 0..self.field_size() {
                let has_moved = bit.simd_lt(block.own_bits());
                let hindrance =
                    has_moved.select(block.all(hindrances_after[other]), block.all(hindrances_before[other]));
                let qualifies = block.within(
                    block.all(self.distances[other]) - distance,
                    along(NEAREST_TARGET),
                    along(FURTHEST_TARGET),
                ) & own_soon.simd_gt(soon[other])
                    & hindrance.simd_lt(aim);
                qualified |= block.only(qualifies, bit);
                bit += bit;
            }
            // She must see a runner to add her, but not to keep her.
            let listed = block.get(&self.targets.lists);
            let list = qualified & (listed | block.get(&self.scan.visible));
            block.put(&mut self.targets.lists, list);
            block.put(&mut newcomers, list & !listed);
            chasers |= block.members(list.simd_ne(0));
            (list & !listed).simd_ne(0)
        });
        self.targets.chasers = chasers & self.field | self.scan.blocked_in_front;
        for runner in with_newcomers | self.scan.blocked_in_front {
            // A blocker who does not qualify is dropped, and added again at the end.
            let blocker = self.front_blocker(runner).map_or(RunnerSet::default(), RunnerSet::of);
            for target in newcomers.set_of(runner).chain(blocker - self.targets.lists.set_of(runner)) {
                self.targets.additions += 1;
                self.targets.ranks[target][runner] = self.targets.additions;
            }
            self.targets.lists[runner] |= blocker.0.cast_signed();
        }
    }

    /// For each of the `choosers`, the cheapest open lane past her targets, or her own if none is open.
    #[inline(always)]
    pub fn overtaking_lanes<V: Simd>(
        &self,
        block: Block<V>,
        choosers: RunnerSet,
        routes: &Routes,
    ) -> Values<V> {
        let (own, [innermost, outermost], one_lane) =
            (block.get(&self.lanes), self.room(block), across(S::LANE));
        let (lists, visible) = (block.get(&self.targets.lists), block.get(&self.scan.visible));
        // One candidate is a lane further in, or else straight on. If straight on is open, nothing beats it.
        let moves_in = block.flags(routes.seek_rail) & innermost.simd_lt(own) & own.simd_gt(one_lane);
        let usual = moves_in.select(own - one_lane, own);
        let is_open = self.open_lanes(block, usual);
        let undecided =
            block.among(choosers) - block.members(is_open & !moves_in | innermost.simd_eq(outermost));

        let (mut best, mut least_cost, mut best_rank) = (own, block.all(i32::MAX), block.all(0));
        for target in self.targets.lists.union_of(undecided) {
            let (chases, rank) = ((lists & 1 << target).simd_ne(0), block.get(&self.targets.ranks[target]));
            for side in [-1, 1] {
                if side < 0 && self.lanes[target] < one_lane {
                    continue;
                }
                let edge = self.edge_of_crowd(block.simd(), target, side);
                let lane = self.lanes[edge] + one_lane * side;
                let in_the_way =
                    self.in_lane(block.simd(), lane, self.distances[edge] + along(reach!(S, 0.5)));
                let cost = cost(block, routes, block.all(lane) - own);
                // Of equal costs, the earliest in her list wins.
                let is_better = (cost.simd_lt(least_cost)
                    | cost.simd_eq(least_cost) & rank.simd_lt(best_rank))
                    & (chases & innermost.simd_le(lane) & outermost.simd_ge(lane))
                    & (visible & in_the_way.0.cast_signed()).simd_eq(0);
                best = is_better.select(block.all(lane), best);
                least_cost = is_better.select(cost, least_cost);
                best_rank = is_better.select(rank, best_rank);
            }
        }
        (is_open & cost(block, routes, usual - own).simd_lt(least_cost)).select(usual, best)
    }

    /// Those who are in a lane, up to a distance.
    #[inline(always)]
    fn in_lane<V: Simd>(&self, simd: V, lane: Across, until: Along) -> RunnerSet {
        for_blocks!(simd, self.field, |block| {
            (block.get(&self.lanes) - lane).abs().simd_le(across(Self::LANE_TAKEN))
                & block.get(&self.distances).simd_le(until)
        })
    }

    /// Whether each sees nobody in a lane of her own choice, until well past her nearest target.
    #[inline(always)]
    fn open_lanes<V: Simd>(&self, block: Block<V>, lanes: Values<V>) -> Flags<V> {
        let (visible, lists) = (block.get(&self.scan.visible), block.get(&self.targets.lists));
        let (mut first, mut nearest, mut bit) = (block.all(i32::MAX), block.all(NOWHERE), block.all(1));
        for other in 0..self.field_size() {
            let distance = block.all(self.distances[other]);
            let is_there = (visible & bit).simd_eq(bit)
                & (lanes - self.lanes[other]).abs().simd_lt(across(Self::LANE_TAKEN) + 1);
            first = is_there.select(first.min(distance), first);
            nearest = (lists & bit).simd_eq(bit).select(nearest.min(distance), nearest);
            bit += bit;
        }
        first.simd_gt(nearest + along(reach!(S, 3)))
    }

    /// A runner this near a lane is in it.
    const LANE_TAKEN: Widths = lanes!(S, 0.8);

    /// Steps from runner to runner of a crowd, inward (`side` -1) or outward (1), until there is a gap.
    #[inline(always)]
    fn edge_of_crowd<V: Simd>(&self, simd: V, mut edge: usize, side: i32) -> usize {
        let reach = across(lanes!(S, 2)) - 1;
        let (low, high) = if side < 0 { (-reach, -1) } else { (1, reach) };
        loop {
            let next_to_it = for_blocks!(simd, self.field, |block| {
                block.within(block.get(&self.distances) - self.distances[edge], 0, along(reach!(S, 3)))
                    & block.within(block.get(&self.lanes) - self.lanes[edge], low, high)
            });
            match next_to_it.min_by_key(|&other| -self.lanes[other] * side) {
                Some(further) => edge = further,
                None => return edge,
            }
        }
    }
}

/// Of a move, which is outward if positive. One of over a width inward counts as a width, so that it fits.
#[inline(always)]
fn cost<V: Simd>(block: Block<V>, routes: &Routes, step: Values<V>) -> Values<V> {
    let weight = step.simd_lt(0).select(block.get(&routes.inward_weights), block.all(Routes::EVEN));
    step.max(-across(Widths::ONE)).abs() * weight
}
