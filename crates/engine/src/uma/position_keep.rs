//! Position keeping: over the first ten sections each style seeks its place in the field.

use fearless_simd::prelude::*;

use super::racer::Racer;
use super::stride::LONGEST_STRIDE;
use super::{UmaPlan, UmaRace, ticks};
use crate::luck::Purpose;
use crate::traffic::RunnerSet;
use crate::traffic::columns::{Along, Column, along, for_blocks, metres};
use crate::units::{Fixed, Metres, Tick};
use crate::{Era, KeepMode, Phase, States, Style};

const CHECK_EVERY: Tick = ticks(fx!(2));
/// A second's rest after a mode, and then the usual wait.
const AFTER_A_MODE: Tick = ticks(fx!(3));

/// Checks are two seconds apart, so each has an occasion of its own, unless a rush brings one on.
pub fn check_number(tick: Tick) -> u32 {
    tick / CHECK_EVERY
}

#[derive(Clone, Default)]
pub struct Keep {
    pub mode: KeepMode,
    /// The share of her pace that the mode adds.
    pub extra_share: Fixed,
    /// The style that she keeps position as, which rushing changes.
    pub style: Style,
    next_check: Tick,
    /// The number of the check that began the mode, which is the occasion of its rolls.
    check: u32,
    ends_at: Metres,
    /// The lead, or the gap to the pacemaker, that ends the mode.
    exit_gap: Metres,
    /// What that gap was drawn between: first the one that ends the mode soonest.
    exit_range: [Metres; 2],
}

impl Keep {
    pub fn next_check(&self) -> Tick {
        if self.mode == KeepMode::Normal { self.next_check } else { Tick::MAX }
    }

    /// The nearest and furthest that she wants to be behind the pacemaker. Front runners have none.
    pub fn band(&self, plan: &UmaPlan) -> Option<[Metres; 2]> {
        let by_course = fx!(0.0008) * (plan.course.distance() - fx!(1000)).max(Metres::ZERO) + Fixed::ONE;
        match self.style {
            Style::Front | Style::Runaway => None,
            Style::Pace => Some([fx!(3), by_course * 5]),
            Style::Late => Some([by_course * fx!(6.5), by_course * 7]),
            Style::End => Some([by_course * fx!(7.5), by_course * 8]),
        }
    }
}

/// What is needed to tell quickly that a mode goes on.
#[derive(Clone, Default)]
pub struct Keepers {
    /// Those in any mode, and those who are pacing up or down.
    pub all: RunnerSet,
    following: RunnerSet,
    /// While her gap to the pacemaker lies between these and she is short of `ends_at`, she goes on pacing.
    least_gaps: Column,
    most_gaps: Column,
    ends_at: Column,
}

impl Keepers {
    pub fn note(&mut self, runner: usize, keep: &Keep) {
        self.all.set(runner, keep.mode != KeepMode::Normal);
        self.following.set(runner, matches!(keep.mode, KeepMode::PaceUp | KeepMode::PaceDown));
        if self.following.contains(runner) {
            let exit = along(keep.exit_gap);
            (self.least_gaps[runner], self.most_gaps[runner]) =
                if keep.mode == KeepMode::PaceUp { (exit, Along::MAX) } else { (Along::MIN, exit) };
            self.ends_at[runner] = along(keep.ends_at);
        }
    }
}

impl Racer {
    /// Clears her mode and its timers, so that she checks at once.
    pub fn keep_position_as(&mut self, style: Style) {
        (self.keep, self.stale) = (Keep { style, ..Keep::default() }, true);
    }
}

impl UmaRace {
    pub(super) fn keep_position(&mut self, plan: &UmaPlan, runner: usize) {
        let keep = &self.racers[runner].keep;
        if keep.mode != KeepMode::Normal {
            if self.mode_is_over(plan, runner) {
                let racer = &mut self.racers[runner];
                racer.keep_position_as(racer.keep.style);
                racer.keep.next_check = self.tick + AFTER_A_MODE;
            }
        } else if self.tick >= keep.next_check {
            self.check_position(plan, runner);
        }
    }

    fn check_position(&mut self, plan: &UmaPlan, runner: usize) {
        let (distance, keep) = (self.traffic.distance(runner), &mut self.racers[runner].keep);
        if distance >= plan.keep_until {
            keep.next_check = Tick::MAX;
            return;
        }
        (keep.check, keep.next_check) = (check_number(self.tick), self.tick + CHECK_EVERY);
        let wanted = match keep.band(plan) {
            None => self.front_mode(plan, runner),
            Some(band) => self.following_mode(plan, runner, band),
        };
        let Some((mode, exit_range @ [soonest, latest])) = wanted else { return };

        let is_gentle = self.paces_down_gently(plan, runner);
        let racer = &mut self.racers[runner];
        racer.keep.exit_gap = match mode {
            KeepMode::PaceUp | KeepMode::PaceDown => {
                soonest
                    + (latest - soonest) * self.luck.roll(racer.occasion(Purpose::KeepGap, racer.keep.check))
            }
            _ => soonest,
        };
        (racer.keep.mode, racer.keep.exit_range, racer.stale) = (mode, exit_range, true);
        racer.keep.ends_at = distance + plan.whole_section * racer.by_style([1, 1, 1, 1, 3]);
        racer.keep.extra_share = match mode {
            KeepMode::Normal => Fixed::ZERO,
            KeepMode::SpeedUp | KeepMode::PaceUp => fx!(0.04),
            KeepMode::Overtake => fx!(0.05),
            KeepMode::PaceDown if is_gentle => fx!(-0.055),
            KeepMode::PaceDown => fx!(-0.085),
            KeepMode::PaceUpEx => Fixed::ONE,
        };
    }

    /// The mode that one who keeps position in front enters now, if any, with the lead that ends it.
    fn front_mode(&mut self, plan: &UmaPlan, runner: usize) -> Option<(KeepMode, [Metres; 2])> {
        let racer = &self.racers[runner];
        let (is_rushed, is_runaway) = (racer.is(States::RUSHED), racer.style == Style::Runaway);
        if !is_rushed && plan.field.era != Era::EarlyGlobal && self.later_style_is_ahead(runner) {
            return Some((KeepMode::PaceUpEx, [Metres::ZERO; 2]));
        }
        let best_placed =
            self.traffic.order().find(|&other| self.racers[other].style.group() == Style::Front);
        if !is_rushed && best_placed != Some(runner) {
            let lead = if is_runaway { fx!(27.5) } else { fx!(10) };
            return self.notices(runner, fx!(0.2)).then_some((KeepMode::Overtake, [lead; 2]));
        }
        let lead = self.speed_up_lead(plan, runner);
        (self.lead(runner) < lead && self.notices(runner, fx!(0.2))).then_some((KeepMode::SpeedUp, [lead; 2]))
    }

    fn speed_up_lead(&self, plan: &UmaPlan, runner: usize) -> Metres {
        let style = self.racers[runner].style;
        let has_lone_front_runner =
            self.racers.iter().filter(|racer| racer.style == Style::Front).count() == 1;
        let sets_pace_for_her = runner == self.pacemaker.runner && style != Style::Front;
        match style {
            _ if has_lone_front_runner && !sets_pace_for_her && plan.field.era != Era::EarlyGlobal => {
                fx!(12.5)
            }
            Style::Runaway => fx!(17.5),
            _ => fx!(4.5),
        }
    }

    /// The mode that any other enters now, if any, with the range of gaps that may end it.
    fn following_mode(
        &mut self,
        plan: &UmaPlan,
        runner: usize,
        band: [Metres; 2],
    ) -> Option<(KeepMode, [Metres; 2])> {
        let ([nearest, furthest], gap) = (band, self.behind_pacemaker(runner));
        if plan.field.era != Era::EarlyGlobal
            && self.racers[self.pacemaker.runner].style.group() > self.racers[runner].keep.style
            && self.later_style_is_ahead(runner)
        {
            Some((KeepMode::PaceUpEx, band))
        } else if gap > furthest {
            self.notices(runner, fx!(0.15)).then_some((KeepMode::PaceUp, [furthest, nearest]))
        } else if gap < nearest
            && runner != self.pacemaker.runner
            && !self.racers[runner].modifiers.speeds_her_up()
        {
            let latest = if self.paces_down_gently(plan, runner) { nearest.mean(furthest) } else { furthest };
            Some((KeepMode::PaceDown, [nearest, latest]))
        } else {
            None
        }
    }

    fn paces_down_gently(&self, plan: &UmaPlan, runner: usize) -> bool {
        self.racers[runner].phase == Phase::Mid && plan.field.era != Era::EarlyGlobal
    }

    /// The wit check for entering a mode. A rushed runner always passes.
    fn notices(&mut self, runner: usize, rate: Fixed) -> bool {
        let racer = &self.racers[runner];
        racer.is(States::RUSHED)
            || self
                .luck
                .passes(racer.occasion(Purpose::PositionKeep, racer.keep.check), rate * racer.speeds.wit_log)
    }

    /// Those in a mode that may end on this tick. It may name too many, never too few.
    #[inline(always)]
    pub(super) fn near_end_of_mode<V: Simd>(&self, simd: V) -> RunnerSet {
        let (keepers, pacemaker) = (&self.keepers, self.pacemaker.runner);
        if keepers.following.is_empty() || self.luck.is_fitting() {
            return keepers.all;
        }
        let pacing_on = for_blocks!(simd, keepers.following - RunnerSet::of(pacemaker), |block| {
            let distance = block.get(&self.traffic.distances);
            let gap = block.all(self.traffic.distances[pacemaker]) - distance;
            // A pacemaker in an earlier gate is seen after her move.
            let unknown = block.only(block.own_bits().simd_gt(1 << pacemaker), block.all(LONGEST_STRIDE));
            gap.simd_gt(block.get(&keepers.least_gaps))
                & (gap + unknown).simd_lt(block.get(&keepers.most_gaps))
                & distance.simd_lt(block.get(&keepers.ends_at))
        });
        keepers.all - pacing_on
    }

    pub(super) fn mode_is_over(&mut self, plan: &UmaPlan, runner: usize) -> bool {
        let Keep { mode, ends_at, exit_gap, .. } = self.racers[runner].keep;
        self.traffic.distance(runner) >= ends_at
            || match mode {
                KeepMode::Normal => false,
                KeepMode::SpeedUp => self.lead(runner) >= exit_gap,
                KeepMode::Overtake => runner == self.traffic.leader() && self.lead(runner) >= exit_gap,
                KeepMode::PaceUp => self.gap_in_mode(runner) < exit_gap,
                KeepMode::PaceDown => {
                    self.racers[runner].modifiers.speeds_her_up()
                        || runner == self.pacemaker.runner && plan.field.era != Era::EarlyGlobal
                        || self.gap_in_mode(runner) > exit_gap
                }
                KeepMode::PaceUpEx => !self.later_style_is_ahead(runner),
            }
    }

    /// Her gap to the pacemaker, which her exit roll is held against.
    #[inline(always)]
    fn gap_in_mode(&mut self, runner: usize) -> Metres {
        let (gap, racer) = (self.behind_pacemaker(runner), &self.racers[runner]);
        let [soonest, latest] = racer.keep.exit_range;
        self.luck.note(racer.occasion(Purpose::KeepGap, racer.keep.check), || {
            (gap - soonest) / (latest - soonest)
        });
        gap
    }

    #[inline(always)]
    fn behind_pacemaker(&mut self, runner: usize) -> Metres {
        metres(self.distance_seen_by(runner, self.pacemaker.runner)) - self.traffic.distance(runner)
    }

    /// Over the runner one place behind her. With nobody there she has none.
    fn lead(&mut self, runner: usize) -> Metres {
        let behind = self.traffic.in_place(self.traffic[runner].place + 1);
        behind.map_or(Metres::ZERO, |other| {
            self.traffic.distance(runner) - metres(self.distance_seen_by(runner, other))
        })
    }

    /// Others count by their real style, whatever a rush lends them.
    fn later_style_is_ahead(&self, runner: usize) -> bool {
        let style = self.racers[runner].keep.style;
        self.traffic
            .order()
            .take_while(|&other| other != runner)
            .any(|other| self.racers[other].style.group() > style)
    }
}
