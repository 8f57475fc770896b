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
use crate::traffic::{Size, Traffic};
use crate::units::{Fixed, Seconds, Tick, Widths};
use crate::{Era, Phase, Seed, States};

/// A little under a fifteenth of a second.
const TICK: Seconds = fx!(0.0666);

/// How many ticks it takes for a time to pass.
const fn ticks(time: Seconds) -> Tick {
    (time.to_bits() as u64).div_ceil(TICK.to_bits() as u64) as Tick
}

#[derive(Clone)]
struct Uma;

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
        race
    }

    /// Returns whether anyone is still racing.
    pub fn tick(&mut self, plan: &Plan) -> bool {
        self.tick += 1;
        self.expire_skills(plan);
        self.fire_skills(plan);
        self.traffic.find_blockers();
        for runner in 0..self.racers.len() {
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
    fn run(&mut self, plan: &Plan, runner: usize) {
        let moving_for = self.racers[runner].moving_time(self.tick);
        if moving_for == 0 {
            return;
        }
        if self.traffic[runner].follow(&plan.stretches) {
            self.enter_stretch(plan, runner);
        }
        self.update_states(plan, runner);
        self.update_lane(plan, runner);
        self.update_speed(plan, runner);

        // The phase follows where she stood before this tick's move, so it changes a tick late.
        let (racer, body) = (&mut self.racers[runner], &self.traffic[runner]);
        if racer.phase != body.stretch.phase {
            racer.phase = body.stretch.phase;
            racer.stale = true;
        }
        if !body.has_finished() {
            racer.spend_hp(plan);
        }
        self.traffic.advance(runner, self.tick, moving_for);
    }

    fn enter_stretch(&mut self, plan: &Plan, runner: usize) {
        let (racer, body) = (&mut self.racers[runner], &self.traffic[runner]);
        racer.enter_section(plan, body.stretch.section, self.tick);
        racer.enter_slope(body.stretch.gradient, self.tick);
        racer.set_extra_lane(body);
        racer.stale = true;
    }

    fn update_states(&mut self, plan: &Plan, runner: usize) {
        let racer = &mut self.racers[runner];
        racer.update_downhill(self.tick);
        if racer.phase >= Phase::Late {
            racer.update_last_spurt(plan, self.traffic[runner].distance, self.tick);
        } else {
            racer.update_rush(self.tick);
            racer.conserve_power(plan, &self.traffic[runner], self.tick);
            self.keep_position(plan, runner);
        }
        if plan.field.era == Era::Japan {
            self.update_before_spurt(plan, runner);
            let racer = &mut self.racers[runner];
            if racer.is(States::SPURT) {
                racer.reach_top_speed(plan, self.traffic[runner].distance);
            }
        }
    }
}
