//! What conditions and scalings remember of a runner's race so far.

use super::comparison::Wait;
use crate::race::Stall;
use crate::skill::{DurationScaling, Keyword, RepeatOn, Skill, Term, ValueScaling};
use crate::traffic::{RunnerSet, Size, lanes};
use crate::uma::speed::HIGHEST_SPEED;
use crate::uma::{Plan, Race, Uma, ticks};
use crate::units::{Metres, Tick, Widths};
use crate::{MAX_RUNNERS, Phase};

/// Places count towards the `_continue` keywords from here on.
const SETTLED: Tick = ticks(fx!(5));
/// Overtakers settle exactly one lane over, and recorded races count that as near. This allows for their rounding.
const SAME_LANE: Widths = fx!(0.0001);
/// A pass of the same runner does not count again for this long.
const PASS_REST: Tick = ticks(fx!(6));

bitflags::bitflags! {
    /// Timers that cost something to keep, and so run only for one whose skills may read them.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Timers: u8 {
        const BLOCKED = 1 << 0;
        const NEAR_IN_FRONT = 1 << 1;
        const NEAR_BEHIND = 1 << 2;
        const LOOSELY_NEAR_BEHIND = 1 << 3;
        const CHASED = 1 << 4;
        const CHASING = 1 << 5;
        const LEAD = 1 << 6;
        /// Those that are counted tick by tick, and so only near where they are read.
        const COUNTED = Self::NEAR_IN_FRONT.bits() | Self::NEAR_BEHIND.bits() | Self::LOOSELY_NEAR_BEHIND.bits() | Self::LEAD.bits();
    }
}

impl Timers {
    /// The timer that a term reads, and how far before the term's place it must start.
    pub fn read_by(term: Term) -> Option<(Self, Metres)> {
        use Keyword::*;
        let timer = match term.keyword {
            BlockedFrontContinuetime | BlockedSideContinuetime | BlockedAllContinuetime => Self::BLOCKED,
            InfrontNearLaneTime => Self::NEAR_IN_FRONT,
            BehindNearLaneTime => Self::NEAR_BEHIND,
            BehindNearLaneTimeSet1 => Self::LOOSELY_NEAR_BEHIND,
            OvertakeTargetTime => Self::CHASED,
            OvertakeTargetNoOrderUpTime => Self::CHASING,
            _ => return None,
        };
        let seconds = if Self::COUNTED.contains(timer) { term.value.clamp(0, 1000) + 2 } else { 0 };
        Some((timer, HIGHEST_SPEED * i64::from(seconds)))
    }

    /// Those that must run all race for a skill's values and duration.
    pub fn scaling(skill: &Skill) -> Self {
        let mut timers = Self::empty();
        for form in &skill.alternatives {
            let scales_by = |scaling| form.effects.iter().any(|effect| effect.scaling == scaling);
            if scales_by(ValueScaling::MidRaceSideBlock)
                || form.duration_scaling == DurationScaling::MidRaceSideBlock
            {
                timers |= Self::BLOCKED;
            }
            if scales_by(ValueScaling::LargestLead) {
                timers |= Self::LEAD;
            }
        }
        timers
    }
}

/// Who is in some situation, and since which tick without a break.
#[derive(Clone, Default)]
pub struct Spell {
    in_it: RunnerSet,
    since: [Tick; MAX_RUNNERS],
}

impl Spell {
    #[inline(always)]
    fn update(&mut self, in_it: RunnerSet, tick: Tick) {
        for runner in in_it - std::mem::replace(&mut self.in_it, in_it) {
            self.since[runner] = tick;
        }
    }

    /// In ticks, up to the one before `tick`.
    pub fn length(&self, runner: usize, tick: Tick) -> Tick {
        if self.in_it.contains(runner) { tick.saturating_sub(self.since[runner]) } else { 0 }
    }
}

#[derive(Clone, Default)]
pub struct Spells {
    pub blocked_front: Spell,
    pub blocked_side: Spell,
    pub blocked_side_mid_race: Spell,
    pub chased: Spell,
    /// A pass starts it again.
    pub chasing: Spell,
    pub in_mid_race: RunnerSet,
    chasers: RunnerSet,
    /// Those whose skills read [`Timers::BLOCKED`], [`Timers::CHASED`] and [`Timers::CHASING`].
    readers: [RunnerSet; 3],
}

impl Spells {
    pub fn new(plan: &Plan, stalls: &[Stall]) -> Self {
        let readers = [Timers::BLOCKED, Timers::CHASED, Timers::CHASING].map(|timer| {
            let reads = |&runner: &usize| {
                plan.skills[stalls[runner].entry].iter().any(|skill| skill.timers.contains(timer))
            };
            (0..stalls.len()).filter(reads).collect()
        });
        Self { readers, ..Self::default() }
    }
}

/// Counts of ticks are unbroken runs that end now.
#[derive(Clone, Default)]
pub struct History {
    /// Of the spells that are over.
    pub longest_mid_side_block: Tick,
    pub near_in_front: Tick,
    pub near_behind: Tick,
    pub loosely_near_behind: Tick,
    pub largest_lead: Metres,

    /// Her best and worst place since [`SETTLED`].
    pub places: Option<(u8, u8)>,
    /// By runner: when a pass of her next counts.
    passable_from: [Tick; MAX_RUNNERS],
    pub passes_mid: u32,
    pub passes_late: u32,
    pub passes_from_final_corner: u32,
    pub passes_on_late_corners: u32,

    pub activations_by_phase: [u32; 4],
    pub activations_later_half: u32,
    pub recoveries: u32,
    pub green_skills: u32,
}

fn count(run: &mut Tick, holds: bool) {
    *run = if holds { *run + 1 } else { 0 };
}

impl Race {
    #[inline(always)]
    pub(in crate::uma) fn update_histories(&mut self, plan: &Plan) {
        self.update_spells();
        for runner in if self.tick == SETTLED { self.traffic.field } else { self.traffic.changed_places } {
            self.note_place(plan, runner);
        }
        for runner in self.skills.timed {
            self.run_timers(runner);
        }
    }

    #[inline(always)]
    fn update_spells(&mut self) {
        let (traffic, tick, skills) = (&self.traffic, self.tick, &mut self.skills);
        let chasers = traffic.targets.chasers;
        for runner in chasers ^ std::mem::replace(&mut skills.spells.chasers, chasers) {
            skills.retest(runner, Wait::Targets);
        }
        let spells = &mut skills.spells;
        let [read_blocked, read_chased, read_chasing] = spells.readers;
        let blocked_side = (traffic.scan.blocked_inside | traffic.scan.blocked_outside) & read_blocked;
        for runner in spells.blocked_side_mid_race.in_it - (blocked_side & spells.in_mid_race) {
            let longest = &mut skills.histories[runner].longest_mid_side_block;
            *longest = spells.blocked_side_mid_race.length(runner, tick).max(*longest);
        }
        spells.blocked_side_mid_race.update(blocked_side & spells.in_mid_race, tick);
        spells.blocked_side.update(blocked_side, tick);
        spells.blocked_front.update(traffic.scan.blocked_in_front & read_blocked, tick);
        spells.chasing.update(chasers & read_chasing, tick);
        if !read_chased.is_empty() {
            let chased =
                chasers.fold(RunnerSet::default(), |all, chaser| all | traffic.targets.lists.set_of(chaser));
            spells.chased.update(chased & read_chased, tick);
        }
    }

    fn note_place(&mut self, plan: &Plan, runner: usize) {
        self.skills.retest(runner, Wait::Place);
        let (body, history) = (&self.traffic[runner], &mut self.skills.histories[runner]);
        if self.tick >= SETTLED {
            let (best, worst) = history.places.unwrap_or((body.place, body.place));
            history.places = Some((best.min(body.place), worst.max(body.place)));
        }
        // However many places she gains in a tick, she has passed only the runner now behind her.
        let passed = self.traffic.in_place(body.place + 1).filter(|_| body.place < body.previous_place);
        let Some(passed) = passed.filter(|&passed| self.tick >= history.passable_from[passed]) else {
            return;
        };
        history.passable_from[passed] = self.tick + PASS_REST;

        let (phase, distance) = (self.racers[runner].phase, self.traffic.distance(runner));
        let on_corner = || plan.course.corners.iter().any(|corner| corner.metres().contains(&distance));
        history.passes_mid += u32::from(phase == Phase::Mid);
        history.passes_late += u32::from(phase >= Phase::Late);
        history.passes_from_final_corner += u32::from(body.stretch.final_corner);
        history.passes_on_late_corners += u32::from(phase >= Phase::Late && on_corner());
        self.skills.spells.chasing.since[runner] = self.tick + 1;
        self.repeat_effects(plan, runner, RepeatOn::Pass, usize::MAX);
        self.lengthen_skills(plan, runner);
    }

    fn run_timers(&mut self, runner: usize) {
        let (traffic, history) = (&self.traffic, &mut self.skills.histories[runner]);
        let (body, timers) = (&traffic[runner], self.skills.lists[runner].timers);
        let near = |place: u8, along: Metres, across: Widths| {
            body.place == body.previous_place
                && traffic.in_place(place).is_some_and(|other| {
                    traffic.distance(other).dist(traffic.distance(runner)) < along
                        && traffic.lane(other).dist(traffic.lane(runner)) <= across + SAME_LANE
                })
        };
        if timers.contains(Timers::NEAR_IN_FRONT) {
            count(&mut history.near_in_front, near(body.place - 1, fx!(2.5), Uma::LANE));
        }
        if timers.contains(Timers::NEAR_BEHIND) {
            count(&mut history.near_behind, near(body.place + 1, fx!(2.5), Uma::LANE));
        }
        if timers.contains(Timers::LOOSELY_NEAR_BEHIND) {
            count(&mut history.loosely_near_behind, near(body.place + 1, fx!(5), lanes!(Uma, 2.7)));
        }
        if timers.contains(Timers::LEAD) && body.place == 1 && self.racers[runner].phase <= Phase::Mid {
            let lead = traffic.in_place(2).map_or(Metres::ZERO, |second| traffic.behind_leader(second));
            history.largest_lead = history.largest_lead.max(lead);
        }
    }
}
