//! What conditions and scalings remember of a runner's race so far.

use fearless_simd::Simd;

use super::comparison::Wait;
use super::plan::SkillPlan;
use crate::skill::{DurationScaling, Keyword, RepeatOn, Skill, Term, ValueScaling};
use crate::traffic::{RunnerSet, Side, Size, lanes};
use crate::uma::{Uma, UmaPlan, UmaRace, ticks};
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
    }
}

impl Timers {
    /// The timer that a term reads.
    pub fn read_by(term: Term) -> Option<Self> {
        use Keyword::*;
        Some(match term.keyword {
            BlockedFrontContinuetime | BlockedSideContinuetime | BlockedAllContinuetime => Self::BLOCKED,
            InfrontNearLaneTime => Self::NEAR_IN_FRONT,
            BehindNearLaneTime => Self::NEAR_BEHIND,
            BehindNearLaneTimeSet1 => Self::LOOSELY_NEAR_BEHIND,
            OvertakeTargetTime => Self::CHASED,
            OvertakeTargetNoOrderUpTime => Self::CHASING,
            _ => return None,
        })
    }

    /// Those that are read for a skill's values and duration.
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
    pub near_in_front: Spell,
    pub near_behind: Spell,
    pub loosely_near_behind: Spell,
    pub chased: Spell,
    /// A pass starts it again.
    pub chasing: Spell,
    pub in_mid_race: RunnerSet,
    chasers: RunnerSet,
    /// For each of the [`Timers`], those whose skills read it.
    readers: [RunnerSet; 7],
}

impl Spells {
    /// Has the timers that a runner's skills read run from now on.
    pub fn add_reader(&mut self, runner: usize, skills: &[SkillPlan]) {
        for (readers, timer) in self.readers.iter_mut().zip(Timers::all().iter()) {
            if skills.iter().any(|skill| skill.timers.contains(timer)) {
                readers.insert(runner);
            }
        }
    }

    fn readers(&self, timer: Timers) -> RunnerSet {
        self.readers[timer.bits().trailing_zeros() as usize]
    }
}

#[derive(Clone, Default)]
pub struct History {
    /// Of the spells that are over.
    pub longest_mid_side_block: Tick,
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

impl UmaRace {
    #[inline(always)]
    pub(in crate::uma) fn update_histories<V: Simd>(&mut self, simd: V, plan: &UmaPlan) {
        if plan.field.skills.is_empty() {
            return;
        }
        self.update_spells();
        self.update_near_spells(simd);
        for runner in if self.tick == SETTLED { self.traffic.field } else { self.traffic.changed_places } {
            self.note_place(plan, runner);
        }
        let leader = self.traffic.leader();
        if self.skills.spells.readers(Timers::LEAD).contains(leader)
            && self.racers[leader].phase <= Phase::Mid
        {
            let lead =
                self.traffic.in_place(2).map_or(Metres::ZERO, |second| self.traffic.behind_leader(second));
            let largest = &mut self.skills.histories[leader].largest_lead;
            *largest = lead.max(*largest);
        }
    }

    /// A change of her own place starts them again.
    #[inline(always)]
    fn update_near_spells<V: Simd>(&mut self, simd: V) {
        let (traffic, spells) = (&self.traffic, &mut self.skills.spells);
        let counted = |timer| spells.readers(timer) - traffic.changed_places;
        let [front, back, loose] =
            [Timers::NEAR_IN_FRONT, Timers::NEAR_BEHIND, Timers::LOOSELY_NEAR_BEHIND].map(counted);
        spells.near_in_front.update(
            traffic.near_in_order(simd, front, Side::Ahead, fx!(2.5), Uma::LANE + SAME_LANE),
            self.tick,
        );
        spells.near_behind.update(
            traffic.near_in_order(simd, back, Side::Behind, fx!(2.5), Uma::LANE + SAME_LANE),
            self.tick,
        );
        spells
            .loosely_near_behind
            .update(traffic.near_in_order(simd, loose, Side::Behind, fx!(5), lanes!(Uma, 2.7)), self.tick);
    }

    #[inline(always)]
    fn update_spells(&mut self) {
        let (traffic, tick, skills) = (&self.traffic, self.tick, &mut self.skills);
        let chasers = traffic.targets.chasers;
        for runner in chasers ^ std::mem::replace(&mut skills.spells.chasers, chasers) {
            skills.retest(runner, Wait::Targets);
        }
        let spells = &mut skills.spells;
        let (read_blocked, read_chased) = (spells.readers(Timers::BLOCKED), spells.readers(Timers::CHASED));
        let blocked_side = (traffic.scan.blocked_inside | traffic.scan.blocked_outside) & read_blocked;
        for runner in spells.blocked_side_mid_race.in_it - (blocked_side & spells.in_mid_race) {
            let longest = &mut skills.histories[runner].longest_mid_side_block;
            *longest = spells.blocked_side_mid_race.length(runner, tick).max(*longest);
        }
        spells.blocked_side_mid_race.update(blocked_side & spells.in_mid_race, tick);
        spells.blocked_side.update(blocked_side, tick);
        spells.blocked_front.update(traffic.scan.blocked_in_front & read_blocked, tick);
        spells.chasing.update(chasers & spells.readers(Timers::CHASING), tick);
        if !read_chased.is_empty() {
            let chased = traffic.targets.lists.union_of(chasers);
            spells.chased.update(chased & read_chased, tick);
        }
    }

    #[inline(never)]
    fn note_place(&mut self, plan: &UmaPlan, runner: usize) {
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
}
