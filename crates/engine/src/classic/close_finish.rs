//! The two things that keep evenly matched horses together: the pack, and the battle to the line.

use super::{ClassicPlan, ClassicRace};
use crate::units::{Fixed, Metres, MetresPerSecond};
use crate::{Rules, SpeedTerm, States};

/// The share of a slower horse's extra pace that the slipstream gives for nothing.
const SLIPSTREAM: Fixed = fx!(0.5);
const BATTLE_FROM: Metres = fx!(400);
const RUNS_DOWN: Metres = Rules::Classic.length().strict_mul(fx!(1.5));
const HOLDS_OFF: Metres = Rules::Classic.length();

/// How strongly each acts. Tests weaken them to measure what they do.
pub struct Closeness {
    /// How far a horse's pace is pulled towards the field's.
    pub pack_pull: Fixed,
    /// What any horse finds in a battle, and the most that composure and the day's fight add.
    pub battle: [MetresPerSecond; 3],
}

impl Closeness {
    pub const STANDARD: Self = Self { pack_pull: fx!(0.5), battle: table![0.15, 0.1, 0.15] };
}

impl ClassicRace {
    pub(super) fn race_in_a_pack(&mut self, plan: &ClassicPlan) {
        let field_pace =
            self.horses.iter().map(|horse| horse.own_pace).sum::<Fixed>() / self.horses.len() as i64;
        for horse in &mut self.horses {
            let in_pack = !horse.is(States::SPURT | States::OUT_OF_HP);
            let pull =
                if in_pack { (field_pace - horse.own_pace) * plan.closeness.pack_pull } else { Fixed::ZERO };
            horse.target.set(SpeedTerm::Pack, pull);
            horse.free_speed = pull.max(Fixed::ZERO) * SLIPSTREAM;
        }
    }

    pub(super) fn battle(&mut self, plan: &ClassicPlan, runner: usize) {
        let horse = &mut self.horses[runner];
        if !horse.is(States::SPURT) && plan.course.distance() - self.traffic.distance(runner) > BATTLE_FROM {
            return;
        }
        let battling = !self.traffic.finished.contains(runner)
            && self.traffic.around(runner).any(|(_, ahead, _)| (-HOLDS_OFF..=RUNS_DOWN).contains(&ahead));
        let [anyone, composure, fight] = plan.closeness.battle;
        let temperament = Fixed::from(plan.field.horses[horse.stall.entry].temperament) / 100;
        let found =
            if battling { anyone + composure * temperament + fight * horse.fight } else { Fixed::ZERO };
        horse.states.set(States::DUEL, battling);
        horse.target.set(SpeedTerm::Battle, found);
        horse.free_speed += found;
    }
}
