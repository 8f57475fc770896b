//! The spot struggle: front runners, or runaways, fight for the lead once in the early part.

use super::racer::Racer;
use super::stats::style_aptitude;
use super::{UmaPlan, UmaRace, ticks};
use crate::maths::{pow, sqrt};
use crate::traffic::RunnerSet;
use crate::units::{Metres, MetresPerSecond, Seconds, StatPoints, Tick, Widths};
use crate::{MAX_RUNNERS, States, Style};

const OPENS_AT: Metres = fx!(150);
/// Sections are counted from 0.
const CLOSES_AT_SECTION: u8 = 6;
const ENDS_AT_SECTION: u8 = 8;
const JOIN_WITHIN: (Metres, Widths) = (fx!(3.75), fx!(0.165));
const STAY_WITHIN: (Metres, Widths) = (fx!(5), fx!(0.416));

pub fn speed(guts: StatPoints) -> MetresPerSecond {
    pow(guts * 500, fx!(0.6)) / 10_000
}

pub fn duration(guts: StatPoints) -> Seconds {
    sqrt(guts * 700) * fx!(0.012)
}

#[derive(Clone, Default)]
pub struct Struggles {
    /// The styles that have two runners or more and have not struggled yet.
    waiting: Vec<Style>,
    /// Everyone who joined each struggle that is still on.
    groups: Vec<RunnerSet>,
    until: [Tick; MAX_RUNNERS],
}

impl Struggles {
    pub fn among(racers: &[Racer]) -> Self {
        let rivals = |&style: &Style| racers.iter().filter(|racer| racer.style == style).count() >= 2;
        Self {
            waiting: [Style::Front, Style::Runaway].into_iter().filter(rivals).collect(),
            ..Self::default()
        }
    }
}

impl UmaRace {
    #[inline(always)]
    pub(super) fn update_spot_struggles(&mut self, plan: &UmaPlan) {
        if !self.struggles.groups.is_empty() || !self.struggles.waiting.is_empty() {
            self.run_spot_struggles(plan);
        }
    }

    fn run_spot_struggles(&mut self, plan: &UmaPlan) {
        for index in (0..self.struggles.groups.len()).rev() {
            let group = self.struggles.groups[index];
            self.continue_struggle(group);
            if !group.into_iter().any(|runner| self.racers[runner].is(States::SPOT_STRUGGLE)) {
                self.struggles.groups.remove(index);
            }
        }
        for index in (0..self.struggles.waiting.len()).rev() {
            if self.traffic.distance(self.traffic.leader()) < OPENS_AT {
                return;
            }
            let group = self.begin_struggle(plan, self.struggles.waiting[index]);
            let closed = self
                .traffic
                .order()
                .last()
                .is_some_and(|last| self.racers[last].section >= CLOSES_AT_SECTION);
            if !group.is_empty() || closed {
                self.struggles.waiting.remove(index);
                self.struggles.groups.push(group);
            }
        }
    }

    fn near(&self, runner: usize, other: usize, (along, across): (Metres, Widths)) -> bool {
        let traffic = &self.traffic;
        traffic.distance(runner).dist(traffic.distance(other)) < along
            && traffic.lane(runner).dist(traffic.lane(other)) < across
    }

    fn begin_struggle(&mut self, plan: &UmaPlan, style: Style) -> RunnerSet {
        // The first of the group must lead every later style.
        let mut contenders = self
            .traffic
            .order()
            .skip_while(|&runner| style == Style::Front && self.racers[runner].style == Style::Runaway);
        let is_of_style = |&runner: &usize| self.racers[runner].style == style;
        let Some(first) = contenders.next().filter(is_of_style) else { return RunnerSet::default() };
        let within_reach =
            |&other: &usize| self.traffic.distance(first) - self.traffic.distance(other) < JOIN_WITHIN.0;
        let partners: RunnerSet = (contenders.take_while(within_reach).filter(is_of_style))
            .filter(|&other| self.near(first, other, JOIN_WITHIN))
            .collect();
        if partners.into_iter().all(|partner| self.racers[partner].section >= CLOSES_AT_SECTION) {
            return RunnerSet::default();
        }
        let group = partners | RunnerSet::of(first);
        for runner in group {
            let (tick, racer) = (self.tick, self.racer_mut(runner));
            let aptitude = style_aptitude(plan.field.runners[racer.stall.entry].aptitudes.style);
            racer.set(States::SPOT_STRUGGLE, true);
            racer.power.spill_in_struggle();
            // Its timer runs on this tick too.
            self.struggles.until[runner] = tick + ticks(duration(racer.stats.guts) * aptitude) - 1;
        }
        group
    }

    fn continue_struggle(&mut self, group: RunnerSet) {
        for runner in group {
            if !self.racers[runner].is(States::SPOT_STRUGGLE) {
                continue;
            }
            let too_late = group.into_iter().any(|member| self.racers[member].section >= ENDS_AT_SECTION);
            let in_touch =
                group.into_iter().any(|other| other != runner && self.near(runner, other, STAY_WITHIN));
            if too_late || !in_touch || self.tick >= self.struggles.until[runner] {
                self.racer_mut(runner).set(States::SPOT_STRUGGLE, false);
            }
        }
    }
}
