//! Energy, counted in metres at cruising pace, and the finishing run that spends what is left.

use super::ClassicPlan;
use super::ability::AVERAGE;
use super::pace::Galloper;
use crate::maths::{pow, product, sqrt};
use crate::terrain::Stretch;
use crate::units::{Fixed, Hp, Metres, MetresPerSecond, StatPoints};
use crate::{Horse, Ride, SpeedTerm, States, Tactic};

/// What an average horse has beyond the distance itself.
const RESERVE: Hp = fx!(200);
/// At 1600 m the reserve doubles for this many points of stamina; further, for fewer.
const POINTS_TO_DOUBLE: i64 = 45;
/// A metre costs the effort (speed over cruising speed) to this power.
const EFFORT_POWER: i64 = 12;
/// In its finishing run a horse is always asked for this effort, whether it has it or not.
const LEAST_KICK: Fixed = fx!(1);
const MOST_KICK: Fixed = fx!(1.09);
/// Free speed in the finishing run, for each point of burst above the average.
const SPEED_PER_BURST: MetresPerSecond = fx!(0.007);
const EXHAUSTED_PACE: Fixed = fx!(0.92);
/// The jockey means to have this much left at the line, and stops thinking this far from it.
const KEPT_BACK: Hp = fx!(10);
const COMMITTED: Metres = fx!(40);

/// A front-runner does the work in the open, while a stalker settles best.
pub fn reserve(plan: &ClassicPlan, stamina: StatPoints, tactic: Tactic) -> Hp {
    let settling = match tactic {
        Tactic::Front => fx!(0.76),
        Tactic::Stalker => fx!(1.14),
        Tactic::Closer => fx!(1.1),
    };
    RESERVE
        * settling
        * pow(fx!(2), (stamina - AVERAGE) / POINTS_TO_DOUBLE * sqrt(plan.course.distance() / 1600))
}

/// Where a horse begins its finishing run. A closer's is the longest.
pub fn run_from(plan: &ClassicPlan, horse: &Horse) -> Metres {
    let length = match horse.tactic {
        Tactic::Front => fx!(350),
        Tactic::Stalker => fx!(440),
        Tactic::Closer => fx!(560),
    };
    let ride = match horse.ride {
        Ride::Conservative => fx!(0.85),
        Ride::Normal => Fixed::ONE,
        Ride::AllOut => fx!(1.15),
    };
    let line = plan.course.distance();
    line - length * ride * (line / 1000).min(Fixed::ONE)
}

impl Galloper {
    /// What it costs to cover `run` at its present speed.
    pub fn cost_of(&self, run: Metres) -> Hp {
        let effort = (self.speed - self.free_speed) * self.per_cruise;
        let squared = effort * effort;
        let fourth = product(squared, squared);
        product(product(run, self.ground_cost), product(product(fourth, fourth), fourth))
    }

    pub fn spend(&mut self, cost: Hp) {
        self.energy -= cost;
        if !self.energy.is_positive() {
            self.energy = Hp::ZERO;
            self.states |= States::OUT_OF_HP;
        }
    }

    /// Spreads the energy that is left over the ground that is left.
    pub fn judge_finishing_run(&mut self, plan: &ClassicPlan, distance: Metres, stretch: &Stretch) {
        let ability = &plan.abilities[self.stall.entry];
        let to_go = plan.course.distance() - distance;
        if !self.is(States::SPURT | States::OUT_OF_HP) && !stretch.last_straight {
            return;
        }
        let kick_cost = if self.is(States::SPURT) { plan.character.kick_cost() } else { Fixed::ONE };
        let straight_cost = plan.character.slope_cost(ability.stamina) * kick_cost;
        self.ground_cost = if stretch.last_straight { straight_cost } else { Fixed::ONE };

        if self.is(States::OUT_OF_HP) {
            self.target.set(SpeedTerm::Spurt, Fixed::ZERO);
            self.target.set(SpeedTerm::Exhaustion, self.cruise * (EXHAUSTED_PACE - Fixed::ONE));
        } else if self.is(States::SPURT) {
            let burst = (ability.burst - AVERAGE) * SPEED_PER_BURST;
            self.free_speed += burst;
            if to_go > COMMITTED {
                let on_straight = to_go.min(plan.character.home_straight);
                let cruising_cost = to_go - on_straight + on_straight * straight_cost;
                let plenty = ((self.energy - KEPT_BACK) / cruising_cost).max(LEAST_KICK);
                let effort = pow(plenty, const { Fixed::ONE.strict_div_int(EFFORT_POWER) }).min(MOST_KICK);
                self.target.set(SpeedTerm::Spurt, self.cruise * (effort - Fixed::ONE) + burst);
            }
        }
    }
}
