//! Duels: runners who stay side by side on the last straight spur each other on.

use fearless_simd::prelude::*;

use super::{Uma, UmaRace, in_column, ticks};
use crate::maths::pow;
use crate::traffic::RunnerSet;
use crate::traffic::columns::{Column, for_blocks, pace};
use crate::units::{Fixed, Metres, MetresPerSecond, MetresPerSecondSquared, StatPoints, Tick, Widths};
use crate::{MAX_RUNNERS, States};

pub const CLOSE_ALONG: Metres = fx!(3);
pub const CLOSE_ACROSS: Widths = fx!(0.25);
/// Counted from the scan after the first.
const CLOSE_FOR: Tick = ticks(fx!(2));
const SPEED_GAP: MetresPerSecond = fx!(0.6);
const HP_TO_ENTER: Fixed = fx!(0.15);
const HP_TO_STAY: Fixed = fx!(0.05);
const OUT_OF_TOUCH: Metres = fx!(5);

pub fn speed(guts: StatPoints) -> MetresPerSecond {
    pow(guts * 200, fx!(0.708)) / 10_000
}

pub fn acceleration(guts: StatPoints) -> MetresPerSecondSquared {
    pow(guts * 160, fx!(0.59)) / 10_000
}

#[derive(Clone, Default)]
pub struct Duels {
    /// For each runner, those who were close to her at the last scan.
    close: Column,
    /// The tick on which the first of those will have been close for long enough.
    ripe_at: Column,
    /// By runner and partner: the first scan of their unbroken closeness.
    close_since: [[Tick; MAX_RUNNERS]; MAX_RUNNERS],
    /// For each runner, those who have been close for long enough and are at like speeds; and who has any.
    partners: [RunnerSet; MAX_RUNNERS],
    with_partners: RunnerSet,
    /// For each runner, everyone who has been in her duel. One who has left a duel never duels again.
    groups: [RunnerSet; MAX_RUNNERS],
    entered: RunnerSet,
    duelling: RunnerSet,
}

impl Duels {
    pub fn entered_by(&self, runner: usize) -> bool {
        self.entered.contains(runner)
    }

    pub fn forget_shortcuts(&mut self) {
        self.ripe_at = Column::default();
    }
}

impl UmaRace {
    /// `close` holds each runner's neighbours at this tick's scan.
    #[inline(always)]
    pub(super) fn time_closeness<V: Simd>(&mut self, simd: V, close: &Column, on_straight: RunnerSet) {
        let (duels, traffic) = (&mut self.duels, &self.traffic);
        let mut now = Column::default();
        let unsettled = for_blocks!(simd, traffic.field, |block| {
            let close = block.get(close);
            let counted = block.flags(on_straight).select(close, close & on_straight.0.cast_signed());
            block.put(&mut now, counted);
            counted.simd_ne(block.get(&duels.close)) | block.get(&duels.ripe_at).simd_le(in_column(self.tick))
        });
        duels.with_partners = RunnerSet::default();
        for runner in unsettled - duels.entered - traffic.finished {
            self.find_partners(runner, now.set_of(runner));
        }
    }

    fn find_partners(&mut self, runner: usize, close: RunnerSet) {
        let (duels, paces) = (&mut self.duels, &self.traffic.paces);
        for partner in close - duels.close.set_of(runner) {
            duels.close_since[runner][partner] = self.tick;
        }
        duels.close[runner] = close.0.cast_signed();
        let ripe_at = |partner: usize| duels.close_since[runner][partner] + CLOSE_FOR;
        let will_duel = |&partner: &usize| {
            self.tick >= ripe_at(partner)
                && (paces[runner] - paces[partner]).abs() <= const { pace::<Uma>(SPEED_GAP) }
        };
        duels.partners[runner] = close.filter(will_duel).collect();
        duels.ripe_at[runner] = in_column(close.map(ripe_at).min().unwrap_or(Tick::MAX));
        duels.with_partners.set(runner, !duels.partners[runner].is_empty());
    }

    #[inline(always)]
    pub(super) fn update_duels(&mut self) {
        for runner in self.duels.with_partners {
            self.enter_duel(runner);
        }
        for runner in self.duels.duelling - self.traffic.finished {
            let is_near = |other: usize| {
                self.traffic.distance(other).dist(self.traffic.distance(runner)) <= OUT_OF_TOUCH
            };
            let in_touch = (self.duels.groups[runner] - RunnerSet::of(runner)).any(is_near);
            if !in_touch || !self.has_hp_share(runner, HP_TO_STAY) {
                self.duels.duelling.remove(runner);
                self.racer_mut(runner).set(States::DUEL, false);
            }
        }
    }

    fn enter_duel(&mut self, runner: usize) {
        let top_half = self.racers.len().div_ceil(2) as u8;
        if self.duels.entered_by(runner) || !self.has_hp_share(runner, HP_TO_ENTER) {
            return;
        }
        let is_able = |&partner: &usize| {
            self.traffic[runner].place.min(self.traffic[partner].place) <= top_half
                && self.has_hp_share(partner, HP_TO_ENTER)
        };
        let longest = self.duels.partners[runner]
            .filter(is_able)
            .min_by_key(|&other| self.duels.close_since[runner][other]);
        let has_left = self.duels.entered - self.duels.duelling;
        let Some(partner) = longest.filter(|&partner| !has_left.contains(partner)) else { return };

        let pair = RunnerSet::of(runner) | RunnerSet::of(partner);
        let group = self.duels.groups[partner] | pair;
        for member in group {
            self.duels.groups[member] = group;
        }
        self.duels.entered |= pair;
        self.duels.duelling |= pair;
        for member in pair {
            self.racer_mut(member).set(States::DUEL, true);
        }
    }
}
