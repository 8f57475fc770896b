//! The Uma Musume race rules: one module for each mechanic, and here the order of a tick.

mod acceleration;
mod before_spurt;
mod conserve_power;
mod duel;
mod hp;
mod lane;
mod last_spurt;
mod limit_break;
mod pacemaker;
mod plan;
mod position_keep;
mod racer;
mod rebuild;
mod record;
mod rushed;
mod skills;
mod slope;
mod speed;
mod spot_struggle;
mod start;
mod stats;
mod stride;
#[cfg(test)]
mod tests;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
pub use plan::UmaPlan;
pub use rebuild::{Observed, ObservedFrame, ObservedResult, Rebuilt, Rerun, Sighting};

use self::racer::Racer;
use self::skills::Script;
use crate::luck::Luck;
use crate::race::Stall;
use crate::traffic::columns::{Column, for_blocks, widths};
use crate::traffic::{RunnerSet, Size, Traffic};
use crate::units::{Fixed, Metres, Seconds, Tick, Widths};
use crate::{Era, Phase, Seed, States};

/// A little under a fifteenth of a second.
const TICK: Seconds = fx!(0.0666);

/// How many ticks it takes for a time to pass.
const fn ticks(time: Seconds) -> Tick {
    (time.to_bits() as u64).div_ceil(TICK.to_bits() as u64) as Tick
}

/// A tick as a column holds it.
fn in_column(tick: Tick) -> i32 {
    i32::try_from(tick).unwrap_or(i32::MAX)
}

#[derive(Clone)]
pub(crate) struct Uma;

impl Size for Uma {
    const TICK: Seconds = TICK;
    /// An eighteenth, to the precision of a column, so that whole lanes add up exactly.
    const LANE: Widths = widths((1 << 20) / 18);
    const SIDE_REACH: Widths = Self::LANE.strict_mul_int(2);
    const LENGTH: Fixed = Fixed::ONE;
    const LANE_ACCELERATION: Fixed = fx!(0.03);
}

/// What a run is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Result,
    /// It also keeps what is needed to say why a skill never fired.
    Everything,
}

/// A race in progress. Runners are indexed in gate order.
#[derive(Clone)]
pub struct UmaRace {
    seed: Seed,
    tick: Tick,
    luck: Luck,
    traffic: Traffic<Uma>,
    racers: Vec<Racer>,
    strides: stride::Strides,
    steering: lane::Steering,
    skills: skills::Skills,
    pacemaker: pacemaker::Pacemaker,
    struggles: spot_struggle::Struggles,
    duels: duel::Duels,
    /// The next tick on which any of her states can change by itself.
    next_due: Column,
    /// Those whose states must be looked at on their next turn, whatever `next_due` says.
    due: RunnerSet,
    keepers: position_keep::Keepers,
    /// Those who began this tick on a stretch where the rules differ.
    entered_stretch: RunnerSet,
    /// Those who began this tick in a new phase.
    entering_phase: RunnerSet,
}

impl UmaRace {
    pub fn new(plan: &UmaPlan, seed: &Seed, stalls: &[Stall], detail: Detail) -> Self {
        let luck = Luck::new(seed, stalls.last().map_or(0, |stall| stall.gate));
        Self::with_luck(plan, seed, stalls, detail, luck, Script::default())
    }

    /// The skills that `script` names fire when it says, and not by their conditions.
    fn with_luck(
        plan: &UmaPlan,
        seed: &Seed,
        stalls: &[Stall],
        detail: Detail,
        mut luck: Luck,
        script: Script,
    ) -> Self {
        let lanes: Vec<_> = stalls
            .iter()
            .map(|stall| start::lane(stall.gate, stalls.len(), plan.course.gate_spacing))
            .collect();
        let traffic = Traffic::new(&lanes, start::SPEED, plan.stretches[0], plan.course.distance());
        let mut race = Self {
            seed: *seed,
            tick: 0,
            racers: stalls.iter().map(|&stall| Racer::new(plan, stall)).collect(),
            strides: stride::Strides::new(),
            steering: Default::default(),
            skills: skills::Skills::new(plan, &mut luck, stalls, detail, script),
            pacemaker: Default::default(),
            struggles: Default::default(),
            duels: Default::default(),
            next_due: Column::default(),
            due: traffic.field,
            keepers: Default::default(),
            entered_stretch: RunnerSet::default(),
            entering_phase: RunnerSet::default(),
            traffic,
            luck,
        };
        dispatch!(race.traffic.level, simd => race.traffic.scan_field(simd));
        race.skills.due = race.traffic.field;
        race.fire_skills(plan);
        race.leave_gates(plan);
        race.pick_first_pacemaker();
        race.struggles = spot_struggle::Struggles::among(&race.racers);
        race
    }

    /// Returns whether anyone is still racing.
    pub fn tick(&mut self, plan: &UmaPlan) -> bool {
        self.move_field(plan);
        self.end_tick(plan)
    }

    /// Every tick that is left. Picking the instructions once lets one tick's work overlap the next's.
    pub fn run_to_end(&mut self, plan: &UmaPlan) {
        dispatch!(self.traffic.level, simd => while !self.traffic.all_home() {
            self.move_field_with(simd, plan);
            self.end_tick_with(simd, plan);
        });
    }

    /// The tick up to where everyone has moved.
    fn move_field(&mut self, plan: &UmaPlan) {
        dispatch!(self.traffic.level, simd => self.move_field_with(simd, plan));
    }

    /// The rest of the tick. Returns whether anyone is still racing.
    fn end_tick(&mut self, plan: &UmaPlan) -> bool {
        dispatch!(self.traffic.level, simd => self.end_tick_with(simd, plan));
        !self.traffic.all_home()
    }

    #[inline(always)]
    fn move_field_with<V: Simd>(&mut self, simd: V, plan: &UmaPlan) {
        self.tick += 1;
        self.scan(simd, plan);
        self.expire_skills(plan);
        self.fire_skills(plan);
        self.take_turns(simd, plan);
        self.plan_strides_with(simd);
        self.steer(simd, plan);
        self.take_strides(simd, plan);
        self.traffic.part_neighbours(simd);
    }

    /// The part of each runner's turn that is hers alone, for those with anything to do in it.
    #[inline(always)]
    fn take_turns<V: Simd>(&mut self, simd: V, plan: &UmaPlan) {
        self.strides.unplanned = self.traffic.field;
        let held_back = self.traffic.scan.blocked_in_front | self.strides.capped;
        let near_an_end = self.near_end_of_mode(simd);
        for runner in self.due | near_an_end | held_back {
            if self.due.contains(runner) || near_an_end.contains(runner) && self.mode_is_over(plan, runner) {
                self.update_states(plan, runner);
            }
            if held_back.contains(runner) {
                self.hold_behind_blocker(runner);
            }
        }
    }

    #[inline(always)]
    fn end_tick_with<V: Simd>(&mut self, simd: V, plan: &UmaPlan) {
        self.note_stops();
        // The phase follows where she stood before this tick's move, so it changes a tick late.
        for runner in std::mem::take(&mut self.entering_phase) {
            let phase = self.traffic[runner].stretch.phase;
            self.racer_mut(runner).enter_phase(phase);
            self.skills.enter_phase(runner, phase);
        }
        self.update_spot_struggles(plan);
        self.update_duels();
        self.traffic.update_places(simd);
        self.update_histories(simd, plan);
        self.update_pacemaker(plan);
    }

    /// Looks around each runner, and finds whose states and skills fall due.
    #[inline(always)]
    fn scan<V: Simd>(&mut self, simd: V, plan: &UmaPlan) {
        let (traffic, tick) = (&self.traffic, in_column(self.tick));
        self.due |= for_blocks!(simd, traffic.field, |block| block.get(&self.next_due).simd_le(tick));
        self.skills.find_due(simd, traffic, tick);
        let past_stretch = for_blocks!(simd, traffic.field, |block| {
            block.get(&traffic.distances).simd_ge(block.get(&traffic.stretch_ends))
        });
        let on_straight =
            for_blocks!(simd, traffic.field, |block| block.get(&traffic.distances).simd_ge(plan.duels_from));
        if !on_straight.is_empty() {
            let close = traffic.neighbours(simd, duel::CLOSE_ALONG, duel::CLOSE_ACROSS);
            self.time_closeness(simd, &close, on_straight);
        }
        self.entered_stretch = RunnerSet::default();
        for runner in past_stretch {
            self.entered_stretch.set(runner, self.traffic.follow(runner, &plan.stretches));
            self.strides.set_widening(runner, self.traffic[runner].stretch.widening);
        }
        self.due |= self.entered_stretch;
        self.traffic.scan_field(simd);
    }

    /// For changing her from outside her own turn.
    fn racer_mut(&mut self, runner: usize) -> &mut Racer {
        self.due.insert(runner);
        &mut self.racers[runner]
    }

    /// The part of her turn that seldom has anything to do. Those after her in the gates see where it leaves her.
    #[inline(never)]
    fn update_states(&mut self, plan: &UmaPlan, runner: usize) {
        if !self.update_start(plan, runner) {
            return;
        }
        if self.entered_stretch.contains(runner) {
            self.enter_stretch(runner);
        }
        if self.racers[runner].phase >= Phase::Late {
            self.update_last_spurt(plan, runner);
        } else {
            self.keep_position(plan, runner);
            self.update_rush(runner);
            self.racers[runner].conserve_power(plan, self.traffic.distance(runner), self.tick);
        }
        self.racers[runner].update_downhill(&mut self.luck, self.tick);
        if plan.field.era == Era::Japan {
            self.update_before_spurt(plan, runner);
            self.reach_top_speed(plan, runner);
        }
        if self.racers[runner].stale {
            self.refresh(plan, runner);
        }
        let racer = &self.racers[runner];
        self.keepers.note(runner, &racer.keep);
        self.next_due[runner] = in_column(racer.next_due(plan, self.traffic.distance(runner), self.tick));
        self.due.remove(runner);
    }

    fn enter_stretch(&mut self, runner: usize) {
        let (racer, stretch) = (&mut self.racers[runner], &self.traffic[runner].stretch);
        racer.enter_section(&mut self.luck, stretch.section);
        racer.enter_slope(stretch.gradient, self.tick);
        racer.stale = true;
        self.entering_phase.set(runner, stretch.phase != racer.phase);
    }

    /// Works out again all that holds from one change of her states to the next.
    fn refresh(&mut self, plan: &UmaPlan, runner: usize) {
        self.refresh_stride(plan, runner);
        self.refresh_steering(plan, runner);
        self.racers[runner].stale = false;
    }

    /// Has the next tick work everything out afresh, which must change nothing.
    pub fn forget_shortcuts(&mut self) {
        for runner in self.traffic.field {
            self.racer_mut(runner).stale = true;
            self.skills.relist(runner);
        }
        self.duels.forget_shortcuts();
    }
}

impl Racer {
    /// The next tick on which [`UmaRace::update_states`] has work to do, unless she enters a new stretch,
    /// ends a position-keep mode or is changed first.
    fn next_due(&self, plan: &UmaPlan, distance: Metres, tick: Tick) -> Tick {
        if self.is(States::START_DASH) {
            return tick + 1;
        }
        let by_phase = if self.phase >= Phase::Late {
            self.spurt_due(distance, tick)
        } else {
            self.keep.next_check().min(self.rush.next_change()).min(self.power.next_charge)
        };
        let in_japan = if plan.field.era == Era::Japan {
            self.before_spurt_due().min(if self.may_reach_top_speed(plan) { tick + 1 } else { Tick::MAX })
        } else {
            Tick::MAX
        };
        by_phase.min(in_japan).min(self.downhill.next_roll)
    }
}
