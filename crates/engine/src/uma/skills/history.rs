//! What conditions and scalings remember of a runner's race so far.

use crate::Phase;
use crate::skill::{DurationScaling, Keyword, RepeatOn, Skill, Term, ValueScaling};
use crate::traffic::{Blocker, Size, lanes};
use crate::uma::speed::HIGHEST_SPEED;
use crate::uma::{Plan, Race, Uma, ticks};
use crate::units::{Metres, Tick, Widths};

/// Places count towards the `_continue` keywords from here on.
const SETTLED: Tick = ticks(fx!(5));

bitflags::bitflags! {
    /// Timers that cost something to keep, and so run only while one of her skills may read them.
    #[derive(Clone, Copy, Default)]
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
        Some((timer, HIGHEST_SPEED * (i64::from(term.value.clamp(0, 1000)) + 1)))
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

/// Counts of ticks are unbroken runs that end now.
#[derive(Clone, Default)]
pub struct History {
    pub blocked_front: Tick,
    pub blocked_side: Tick,
    pub blocked_all: Tick,
    pub longest_mid_side_block: Tick,
    mid_side_block: Tick,
    pub near_in_front: Tick,
    pub near_behind: Tick,
    pub loosely_near_behind: Tick,
    pub chased: Tick,
    pub chasing: Tick,
    pub largest_lead: Metres,

    /// Her best and worst place since [`SETTLED`].
    pub places: Option<(u8, u8)>,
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
    pub(in crate::uma) fn update_histories(&mut self, plan: &Plan) {
        if self.traffic.places_changed || self.tick == SETTLED {
            for runner in 0..self.racers.len() {
                let body = &self.traffic[runner];
                if body.place != body.previous_place || self.tick == SETTLED {
                    self.note_place(plan, runner);
                }
            }
        }
        for runner in self.skills.timed {
            self.run_timers(runner);
        }
    }

    fn note_place(&mut self, plan: &Plan, runner: usize) {
        let (body, history) = (&self.traffic[runner], &mut self.skills.histories[runner]);
        self.skills.hands[runner].nudge();
        if self.tick >= SETTLED {
            let (best, worst) = history.places.unwrap_or((body.place, body.place));
            history.places = Some((best.min(body.place), worst.max(body.place)));
        }
        let passes = u32::from(body.previous_place.saturating_sub(body.place));
        if passes == 0 {
            return;
        }
        let phase = self.racers[runner].phase;
        let on_corner = || plan.course.corners.iter().any(|corner| corner.metres().contains(&body.distance));
        history.passes_mid += passes * u32::from(phase == Phase::Mid);
        history.passes_late += passes * u32::from(phase >= Phase::Late);
        history.passes_from_final_corner += passes * u32::from(body.stretch.final_corner);
        history.passes_on_late_corners += passes * u32::from(phase >= Phase::Late && on_corner());
        for _ in 0..passes {
            self.repeat_effects(plan, runner, RepeatOn::Pass, usize::MAX);
            self.lengthen_skills(plan, runner);
        }
    }

    fn run_timers(&mut self, runner: usize) {
        let (traffic, history) = (&self.traffic, &mut self.skills.histories[runner]);
        let (body, phase) = (&traffic[runner], self.racers[runner].phase);
        let timers = self.skills.hands[runner].timers;
        let runs = |timer| timers.contains(timer);

        if runs(Timers::BLOCKED) {
            let racing = |side: Option<Blocker>| {
                side.is_some_and(|blocker| !traffic[blocker.runner.into()].has_finished())
            };
            let (inner, outer) = (racing(body.inner), racing(body.outer));
            count(&mut history.blocked_front, body.front.is_some());
            count(&mut history.blocked_side, inner || outer);
            count(&mut history.blocked_all, body.front.is_some() && inner && outer);
            count(&mut history.mid_side_block, (inner || outer) && phase == Phase::Mid);
            history.longest_mid_side_block = history.longest_mid_side_block.max(history.mid_side_block);
        }

        let near = |place: u8, along: Metres, across: Widths| {
            let other = traffic.in_place(place).map(|other| &traffic[other]);
            body.place == body.previous_place
                && other.is_some_and(|other| {
                    other.distance.dist(body.distance) < along && other.lane.dist(body.lane) < across
                })
        };
        if runs(Timers::NEAR_IN_FRONT) {
            count(&mut history.near_in_front, near(body.place - 1, fx!(2.5), Uma::LANE));
        }
        if runs(Timers::NEAR_BEHIND) {
            count(&mut history.near_behind, near(body.place + 1, fx!(2.5), Uma::LANE));
        }
        if runs(Timers::LOOSELY_NEAR_BEHIND) {
            count(&mut history.loosely_near_behind, near(body.place + 1, fx!(5), lanes!(Uma, 2.7)));
        }
        if runs(Timers::CHASED) {
            count(&mut history.chased, traffic.is_overtake_target(runner));
        }
        if runs(Timers::CHASING) {
            count(
                &mut history.chasing,
                body.place >= body.previous_place && !traffic.overtake_targets(runner).is_empty(),
            );
        }
        if runs(Timers::LEAD) && body.place == 1 && phase <= Phase::Mid {
            let lead = traffic.in_place(2).map_or(Metres::ZERO, |second| traffic.behind_leader(second));
            history.largest_lead = history.largest_lead.max(lead);
        }
    }
}
