//! Sections 11 to 15 in the Japanese era: compete before spurt, stamina keep and secure lead.

use std::ops::Range;

use super::racer::Racer;
use super::{Uma, UmaPlan, UmaRace, ticks};
use crate::luck::{Luck, Purpose};
use crate::maths::{pow, sqrt, tier};
use crate::traffic::lanes;
use crate::units::{Fixed, Hp, Metres, MetresPerSecond, StatPoints, Tick};
use crate::{Phase, States, Style};

/// Counted from 0.
const SECTIONS: Range<u8> = 10..15;
const CHECK_EVERY: Tick = ticks(fx!(2));
const BURST: Tick = ticks(fx!(2));
const REST: Tick = ticks(fx!(1));
/// A guess: the real chance is not known.
const COMPETE_CHANCE: Fixed = fx!(0.8);
const SECURE_LEAD_CHANCE: Fixed = fx!(0.2);
/// A front runner with none of her style this near gains more.
const ALONE_BEYOND: Metres = fx!(10);

/// Two seconds of extra speed, bought with HP.
#[derive(Clone, Default)]
pub struct Burst {
    pub speed: MetresPerSecond,
    until: Tick,
    next_check: Tick,
}

#[derive(Clone, Default)]
pub struct BeforeSpurt {
    pub compete: Burst,
    pub secure_lead: Burst,
    next_stamina_check: Tick,
}

/// The rolls of one check. Roll 0 of the stream is her stamina margin.
#[derive(Clone, Copy)]
enum Roll {
    Compete = 1,
    SecureLead,
    StaminaKeep,
}

/// Whether a check falls due, and if so when the next does.
fn due(next_check: &mut Tick, tick: Tick) -> bool {
    let due = tick >= *next_check;
    if due {
        *next_check = tick + CHECK_EVERY;
    }
    due
}

pub fn stamina_keep_chance(wit: StatPoints) -> Fixed {
    fx!(0.3) * (wit / 1000 + pow(wit, fx!(0.03)))
}

fn cost_by_distance(plan: &UmaPlan) -> Fixed {
    tier(plan.course.distance(), &table![1801, 2101, 2201, 2401, 2601], &table![0.3, 0.5, 0.8, 1, 1.1, 1.2])
}

/// The lead that one style wants over a later one, before the part that grows with the course.
fn desirable_lead(ahead: Style, behind: Style) -> Option<i32> {
    use Style::*;
    match (ahead, behind) {
        (Runaway, Front) => Some(2),
        (Runaway, Pace) => Some(7),
        (Runaway | Front, Late | End) => Some(8),
        (Front, Pace) => Some(4),
        (Pace, Late) => Some(5),
        (Pace, End) => Some(6),
        (Late, End) => Some(3),
        _ => None,
    }
}

impl Racer {
    pub fn before_spurt_due(&self) -> Tick {
        let BeforeSpurt { compete, secure_lead, next_stamina_check } = &self.before_spurt;
        let ends = |state, burst: &Burst| if self.is(state) { burst.until } else { Tick::MAX };
        let next_check = compete.next_check.min(secure_lead.next_check).min(*next_stamina_check);
        (if SECTIONS.contains(&self.section) { next_check } else { Tick::MAX })
            .min(ends(States::COMPETE_BEFORE_SPURT, compete))
            .min(ends(States::SECURE_LEAD, secure_lead))
    }

    fn passes(&self, luck: &mut Luck, roll: Roll, tick: Tick, chance: Fixed) -> bool {
        luck.passes(self.occasion(Purpose::BeforeSpurt, tick / CHECK_EVERY * 4 + roll as u32), chance)
    }

    fn begin_burst(&mut self, state: States, speed: MetresPerSecond, tick: Tick) {
        let BeforeSpurt { compete, secure_lead, .. } = &mut self.before_spurt;
        let burst = if state == States::SECURE_LEAD { secure_lead } else { compete };
        *burst = Burst { speed, until: tick + BURST, next_check: tick + BURST + REST };
        self.set(state, true);
    }

    fn keep_stamina(&mut self, plan: &UmaPlan, luck: &mut Luck, distance: Metres, hp: Hp, tick: Tick) {
        let late_start = plan.course.phase_start(Phase::Late);
        let needed = self.hp_per_metre(plan, Phase::Mid, self.style_speed(plan, Phase::Mid))
            * (late_start - distance)
            + self.hp_per_metre(plan, Phase::Late, self.top_spurt_speed(plan))
                * (plan.course.distance() - late_start);
        let margin = luck.roll(self.occasion(Purpose::BeforeSpurt, 0)).lerp(fx!(1.035), fx!(1.04));
        let chance = stamina_keep_chance(self.stats.wit);
        if hp < needed * margin && self.passes(luck, Roll::StaminaKeep, tick, chance) {
            self.set(States::STAMINA_KEEP, true);
        }
    }
}

impl UmaRace {
    pub(super) fn update_before_spurt(&mut self, plan: &UmaPlan, runner: usize) {
        let (racer, tick) = (&mut self.racers[runner], self.tick);
        if tick == racer.before_spurt.compete.until {
            racer.set(States::COMPETE_BEFORE_SPURT, false);
        }
        if tick == racer.before_spurt.secure_lead.until {
            racer.set(States::SECURE_LEAD, false);
        }
        if !SECTIONS.contains(&racer.section) {
            racer.states.remove(States::STAMINA_KEEP);
            return;
        }
        if due(&mut racer.before_spurt.next_stamina_check, tick) {
            racer.keep_stamina(
                plan,
                &mut self.luck,
                self.traffic.distance(runner),
                self.strides.hp(runner),
                tick,
            );
        }
        if due(&mut racer.before_spurt.compete.next_check, tick) && !racer.is(States::STAMINA_KEEP) {
            self.compete(plan, runner);
        }
        if due(&mut self.racers[runner].before_spurt.secure_lead.next_check, tick) {
            self.secure_lead(plan, runner);
        }
    }

    /// `factors` for her style if no other of it is near, and otherwise 1.
    fn when_alone(&self, runner: usize, factors: [Fixed; 5]) -> Fixed {
        let racer = &self.racers[runner];
        let company = |(other, ahead, _): (usize, Metres, _)| {
            self.racers[other].style == racer.style && ahead.abs() <= ALONE_BEYOND
        };
        if self.traffic.around(runner).any(company) { Fixed::ONE } else { racer.by_style(factors) }
    }

    fn compete(&mut self, plan: &UmaPlan, runner: usize) {
        let far = self.traffic.behind_leader(runner) > self.racers[runner].by_style(table![0, 2.5, 5, 10, 0]);
        let crowded = self
            .traffic
            .around(runner)
            .any(|(_, ahead, outside)| ahead.abs() < 3 && outside.abs() < lanes!(Uma, 3));
        let alone = self.when_alone(runner, table![1.1, 1, 1, 1, 2]);
        let racer = &mut self.racers[runner];
        if (far || crowded) && racer.passes(&mut self.luck, Roll::Compete, self.tick, COMPETE_CHANCE) {
            let strength = sqrt(racer.stats.power / 1500) * 2 + pow(racer.stats.guts / 3000, fx!(0.2));
            let speed = strength / 10 * racer.by_style(table![0.8, 1, 1, 1, 0.2]) * alone;
            let crowd_cost = if far { Fixed::ZERO } else { fx!(0.5) };
            let cost = (racer.by_style(table![1.2, 1, 1, 1, 1.5]) * cost_by_distance(plan) + crowd_cost) * 20;
            racer.begin_burst(States::COMPETE_BEFORE_SPURT, speed, self.tick);
            self.lose_hp(runner, cost);
        }
    }

    fn secure_lead(&mut self, plan: &UmaPlan, runner: usize) {
        let by_course = fx!(0.0003) * (plan.course.distance() + fx!(1000));
        let pressed = self.traffic.around(runner).any(|(other, ahead, _)| {
            desirable_lead(self.racers[runner].style, self.racers[other].style)
                .is_some_and(|lead| -ahead - by_course < lead)
        });
        let alone = self.when_alone(runner, table![2, 1, 1, 1, 7]);
        let racer = &mut self.racers[runner];
        if pressed && racer.passes(&mut self.luck, Roll::SecureLead, self.tick, SECURE_LEAD_CHANCE) {
            let speed =
                sqrt(racer.stats.guts / 2000) * fx!(0.3) * racer.by_style(table![1, 1, 0.8, 0, 0.2]) * alone;
            let cost = racer.by_style(table![1, 0.8, 0.8, 0, 1.2]) * cost_by_distance(plan) * 20;
            racer.begin_burst(States::SECURE_LEAD, speed, self.tick);
            self.lose_hp(runner, cost);
        }
    }
}
