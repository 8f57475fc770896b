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
mod record;
mod rushed;
mod skills;
mod slope;
mod speed;
mod spot_struggle;
mod start;
mod stats;
#[cfg(test)]
mod worked_examples;

pub use plan::Plan;

use self::racer::Racer;
use crate::race::Stall;
use crate::traffic::{Body, Size, Traffic};
use crate::units::{Fixed, Seconds, Tick, Widths};
use crate::{Era, KeepMode, MAX_RUNNERS, Phase, Seed, States};

/// A little under a fifteenth of a second.
const TICK: Seconds = fx!(0.0666);

/// How many ticks it takes for a time to pass.
const fn ticks(time: Seconds) -> Tick {
    (time.to_bits() as u64).div_ceil(TICK.to_bits() as u64) as Tick
}

#[derive(Clone)]
pub(crate) struct Uma;

impl Size for Uma {
    const TICK: Seconds = TICK;
    const LANE: Widths = Widths::ONE.strict_div_int(18);
    const SIDE_REACH: Widths = Self::LANE.strict_mul_int(2);
    const LENGTH: Fixed = Fixed::ONE;
    const LANE_ACCELERATION: Fixed = fx!(0.03);
    /// The game shortens a step by the ratio of ground covered to distance run on the step before.
    /// A shortened step has a ratio of 1, so only every other step pays. This is the mean of the two.
    const WIDE_CHARGE: Fixed = fx!(0.5);
}

/// A race in progress. Runners are indexed in gate order.
#[derive(Clone)]
pub struct Race {
    seed: Seed,
    tick: Tick,
    traffic: Traffic<Uma>,
    racers: Vec<Racer>,
    skills: skills::Skills,
    pacemaker: pacemaker::Pacemaker,
    struggles: spot_struggle::Struggles,
    duels: duel::Duels,
}

impl Race {
    /// `explain` keeps what is needed to say why a skill never fired.
    pub fn new(plan: &Plan, seed: &Seed, stalls: &[Stall], explain: bool) -> Self {
        let lanes: Vec<_> =
            stalls.iter().map(|stall| start::lane(stall.gate, plan.course.gate_spacing)).collect();
        let mut race = Self {
            seed: *seed,
            tick: 0,
            traffic: Traffic::new(&lanes, start::SPEED, plan.stretches[0], plan.course.distance()),
            racers: stalls.iter().map(|&stall| Racer::new(plan, seed, stall)).collect(),
            skills: skills::Skills::new(plan, seed, stalls, explain),
            pacemaker: Default::default(),
            struggles: Default::default(),
            duels: Default::default(),
        };
        race.fire_skills(plan);
        for runner in 0..stalls.len() {
            race.leave_gate(plan, runner);
        }
        race.pick_pacemaker();
        race.struggles = spot_struggle::Struggles::among(&race.racers);
        race
    }

    /// Returns whether anyone is still racing.
    pub fn tick(&mut self, plan: &Plan) -> bool {
        self.tick += 1;
        self.expire_skills(plan);
        self.fire_skills(plan);
        self.traffic.find_blockers();
        for runner in 0..self.racers.len().min(MAX_RUNNERS) {
            self.run(plan, runner);
        }
        self.traffic.settle();
        self.update_pacemaker();
        self.update_spot_struggles(plan);
        self.update_duels();
        self.update_histories(plan);
        !self.traffic.all_home()
    }

    /// One runner's tick. Those after her in the gates see where it leaves her.
    #[inline(always)]
    fn run(&mut self, plan: &Plan, runner: usize) {
        let (tick, racer, body) = (self.tick, &self.racers[runner], &self.traffic[runner]);
        let mut moving_for = TICK;
        if tick >= racer.due
            || body.distance >= body.stretch.end
            || racer.keep.mode != KeepMode::Normal && self.mode_is_over(runner)
        {
            moving_for = self.racers[runner].moving_time(tick);
            if moving_for.is_zero() {
                return;
            }
            self.update_states(plan, runner);
        }
        self.racers[runner].stride(plan, &mut self.traffic, runner, tick, moving_for);
    }

    #[inline(never)]
    fn update_states(&mut self, plan: &Plan, runner: usize) {
        let (tick, racer, body) = (self.tick, &mut self.racers[runner], &mut self.traffic[runner]);
        if body.follow(&plan.stretches) {
            let was_rushed = racer.is(States::RUSHED);
            racer.enter_section(plan, body.stretch.section, tick);
            racer.enter_slope(body.stretch.gradient, tick);
            racer.set_extra_lane(body);
            if racer.is(States::RUSHED) && !was_rushed {
                self.skills.nudge_all();
            }
        }
        racer.update_downhill(tick);
        if racer.phase >= Phase::Late {
            racer.update_last_spurt(plan, body.distance, tick);
        } else {
            racer.update_rush(tick);
            racer.conserve_power(plan, body, tick);
            self.keep_position(plan, runner);
        }
        if plan.field.era == Era::Japan {
            self.update_before_spurt(plan, runner);
            self.racers[runner].reach_top_speed(plan, self.traffic[runner].distance);
        }

        let (racer, body) = (&mut self.racers[runner], &self.traffic[runner]);
        if racer.stale {
            racer.refresh(plan, body);
        }
        racer.due = racer.next_due(plan, body, tick);
    }
}

impl Racer {
    #[inline(always)]
    fn stride(
        &mut self,
        plan: &Plan,
        traffic: &mut Traffic<Uma>,
        runner: usize,
        tick: Tick,
        moving_for: Seconds,
    ) {
        self.steer(plan, traffic, runner, tick);
        let cap = traffic.speed_cap(runner);
        let body = &mut traffic[runner];
        self.update_speed(plan, body, cap, tick);
        // The phase follows where she stood before this tick's move, so it changes a tick late.
        if self.phase != body.stretch.phase {
            self.phase = body.stretch.phase;
            self.mark_stale();
        }
        if !body.has_finished() {
            self.spend_hp(plan);
        }
        traffic.advance(runner, tick, moving_for);
    }

    /// The next tick on which [`Race::update_states`] has work to do, unless she enters a new stretch,
    /// ends a position-keep mode or is marked stale first.
    fn next_due(&self, plan: &Plan, body: &Body, tick: Tick) -> Tick {
        let watched = self.is(States::START_DASH | States::RUSHED | States::SPOT_STRUGGLE)
            || plan.field.era == Era::Japan && (self.may_burst() || self.may_reach_top_speed());
        if watched {
            tick + 1
        } else if self.phase >= Phase::Late {
            self.downhill.next_roll.min(self.spurt_due(tick))
        } else {
            self.downhill.next_roll.min(self.keep.next_check()).min(self.power.next_charge(plan, body))
        }
    }
}
