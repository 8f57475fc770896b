//! What conditions and scalings remember of a runner's race so far.

use super::plan::SkillPlan;
use super::watch::Hand;
use crate::Phase;
use crate::skill::{Keyword, RepeatOn};
use crate::traffic::{Blocker, RunnerSet, Size, lanes};
use crate::uma::{Plan, Race, Uma, ticks};
use crate::units::{Metres, MetresPerSecond, Tick, Widths};

/// Places count towards the `_continue` keywords from here on.
const SETTLED: Tick = ticks(fx!(5));
/// No runner is faster, so a timer started this many metres early for each second is in time.
const SPEED_BOUND: MetresPerSecond = fx!(60);

/// Timers that cost something to keep, and so run only for a runner whose skills read them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Timers {
    Blocked,
    NearLane,
    Chased,
    Chasing,
    Lead,
}

impl Timers {
    fn read_by(keyword: Keyword) -> Option<Self> {
        use Keyword::*;
        match keyword {
            BlockedFrontContinuetime | BlockedSideContinuetime | BlockedAllContinuetime => {
                Some(Self::Blocked)
            }
            InfrontNearLaneTime | BehindNearLaneTime | BehindNearLaneTimeSet1 => Some(Self::NearLane),
            OvertakeTargetTime => Some(Self::Chased),
            OvertakeTargetNoOrderUpTime => Some(Self::Chasing),
            _ => None,
        }
    }
}

/// Counts of ticks are unbroken runs that end now.
#[derive(Clone, Default)]
pub struct History {
    /// From where each of [`Timers`] must run, and from where any must.
    timers_from: [Metres; 5],
    any_timer_from: Metres,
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

impl History {
    pub fn new(skills: &[SkillPlan], hand: &Hand) -> Self {
        let mut timers_from = [Metres::MAX; 5];
        let mut need = |timers: Timers, from: Metres| {
            timers_from[timers as usize] = timers_from[timers as usize].min(from);
        };
        for watch in &hand.watches {
            for test in &skills[watch.slot].clauses[watch.clause].tests {
                if let Some(timers) = Timers::read_by(test.term.keyword) {
                    let run_up = SPEED_BOUND * (i64::from(test.term.value.clamp(0, 1000)) + 1);
                    need(timers, watch.region.0[0].start - run_up);
                }
            }
        }
        for skill in skills {
            if skill.scales_by_side_block {
                need(Timers::Blocked, Metres::ZERO);
            }
            if skill.scales_by_lead {
                need(Timers::Lead, Metres::ZERO);
            }
        }
        Self {
            timers_from,
            any_timer_from: timers_from.into_iter().fold(Metres::MAX, Metres::min),
            ..Self::default()
        }
    }
}

fn count(run: &mut Tick, holds: bool) {
    *run = if holds { *run + 1 } else { 0 };
}

impl Race {
    pub(in crate::uma) fn update_histories(&mut self, plan: &Plan) {
        if self.traffic.places_changed || self.tick == SETTLED {
            for runner in 0..self.racers.len() {
                self.note_place(plan, runner);
            }
        }
        let timed = self.skills.histories.iter().zip(self.traffic.bodies()).enumerate();
        let timed: RunnerSet = timed
            .filter(|(_, (history, body))| body.distance >= history.any_timer_from)
            .map(|it| it.0)
            .collect();
        for runner in timed {
            self.run_timers(runner);
        }
    }

    fn note_place(&mut self, plan: &Plan, runner: usize) {
        let (body, history) = (&self.traffic[runner], &mut self.skills.histories[runner]);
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
        let timers_from = history.timers_from;
        let runs = |timers: Timers| body.distance >= timers_from[timers as usize];

        if runs(Timers::Blocked) {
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
        if runs(Timers::NearLane) {
            let near = |place: u8, along: Metres, across: Widths| {
                let other = traffic.in_place(place).map(|other| &traffic[other]);
                body.place == body.previous_place
                    && other.is_some_and(|other| {
                        other.distance.dist(body.distance) < along && other.lane.dist(body.lane) < across
                    })
            };
            count(&mut history.near_in_front, near(body.place - 1, fx!(2.5), Uma::LANE));
            count(&mut history.near_behind, near(body.place + 1, fx!(2.5), Uma::LANE));
            count(&mut history.loosely_near_behind, near(body.place + 1, fx!(5), lanes!(Uma, 2.7)));
        }
        if runs(Timers::Chased) {
            count(&mut history.chased, traffic.is_overtake_target(runner));
        }
        if runs(Timers::Chasing) {
            count(
                &mut history.chasing,
                body.place >= body.previous_place && !traffic.overtake_targets(runner).is_empty(),
            );
        }
        if runs(Timers::Lead) && body.place == 1 && phase <= Phase::Mid {
            let lead = traffic.in_place(2).map_or(Metres::ZERO, |second| traffic.behind_leader(second));
            history.largest_lead = history.largest_lead.max(lead);
        }
    }
}
