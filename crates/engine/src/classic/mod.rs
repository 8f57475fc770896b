//! The classic rules: thoroughbreds, on the same luck and traffic as the uma rules.

mod ability;
mod character;
mod close_finish;
mod energy;
mod lane;
mod pace;
mod photo_finish;
mod record;
#[cfg(test)]
mod tests;

use fearless_simd::dispatch;

use self::ability::Ability;
use self::character::Character;
use self::close_finish::Closeness;
use self::pace::Galloper;
use crate::race::Stall;
use crate::terrain::{Stretch, stretches};
use crate::traffic::columns::{Column, pace};
use crate::traffic::{Size, Traffic};
use crate::units::{COURSE_WIDTH, Fixed, MetresPerSecond, Seconds, Tick, Widths};
use crate::{ClassicField, Conditions, Course, RaceError, Rules, Seed};

const TICK: Seconds = fx!(0.05);
/// Jockeys look about them, and think again, twice a second.
const THINK_EVERY: Tick = 10;

#[derive(Clone)]
pub(crate) struct Thoroughbred;

impl Size for Thoroughbred {
    const TICK: Seconds = TICK;
    const LANE: Widths = Rules::Classic.lane_width().strict_div(COURSE_WIDTH);
    const SIDE_REACH: Widths = Self::LANE;
    const LENGTH: Fixed = fx!(2);
    const LANE_ACCELERATION: Fixed = fx!(0.12);
}

/// The work that all seeds of one race share.
pub struct ClassicPlan {
    course: Course,
    conditions: Conditions,
    field: ClassicField,
    /// The course's own, or more if the field needs it.
    widest_lane: Widths,
    stretches: Vec<Stretch>,
    base_speed: MetresPerSecond,
    character: Character,
    closeness: Closeness,
    /// By row of the card.
    abilities: Vec<Ability>,
}

impl ClassicPlan {
    pub fn new(course: &Course, conditions: Conditions, field: &ClassicField) -> Result<Self, RaceError> {
        field.horses.iter().try_for_each(ability::check_horse)?;
        let last_gate = field.horses.iter().filter_map(|horse| horse.gate).max().unwrap_or(0);
        let widest_lane =
            course.widest_lane().max(Thoroughbred::LANE * (field.horses.len() as i64).max(last_gate.into()));
        let plain = field.plain_course.then(|| character::without_character(course));
        let shape = plain.as_ref().unwrap_or(course);
        Ok(Self {
            course: course.clone(),
            conditions,
            field: field.clone(),
            widest_lane,
            stretches: stretches(shape, widest_lane),
            base_speed: pace::base_speed(course.distance()),
            character: Character::of(shape),
            closeness: Closeness::STANDARD,
            abilities: field
                .horses
                .iter()
                .map(|horse| Ability::new(horse, field, course, conditions))
                .collect(),
        })
    }
}

/// A race in progress. Horses are indexed in gate order.
#[derive(Clone)]
pub struct ClassicRace {
    tick: Tick,
    traffic: Traffic<Thoroughbred>,
    horses: Vec<Galloper>,
}

impl ClassicRace {
    pub fn new(plan: &ClassicPlan, seed: &Seed, stalls: &[Stall]) -> Self {
        let lanes: Vec<_> =
            stalls.iter().map(|stall| Thoroughbred::LANE * i64::from(stall.gate - 1)).collect();
        let mut race = Self {
            tick: 0,
            traffic: Traffic::new(&lanes, Fixed::ZERO, plan.stretches[0], plan.course.distance()),
            horses: stalls.iter().map(|&stall| Galloper::new(plan, seed, stall)).collect(),
        };
        for runner in 0..stalls.len() {
            race.set_start_delay(runner, race.horses[runner].start_delay);
        }
        race.traffic.sideways.top_paces = Column::filled(pace::<Thoroughbred>(lane::SPEED));
        race.think(plan);
        race
    }

    /// Returns whether any horse is still racing.
    pub fn tick(&mut self, plan: &ClassicPlan) -> bool {
        self.tick += 1;
        dispatch!(self.traffic.level, simd => {
            self.traffic.scan_field(simd);
            if self.tick.is_multiple_of(THINK_EVERY) {
                self.think(plan);
            }
            self.traffic.change_lanes(simd);
            for runner in 0..self.horses.len() {
                self.gallop(plan, runner);
            }
            self.traffic.part_all();
            self.traffic.update_places(simd);
        });
        !self.traffic.all_home()
    }

    /// Every jockey decides from the same picture of the race.
    #[inline(never)]
    fn think(&mut self, plan: &ClassicPlan) {
        for (runner, horse) in self.horses.iter_mut().enumerate() {
            horse.choose_pace(plan, self.traffic.distance(runner), &self.traffic[runner].stretch);
        }
        self.race_in_a_pack(plan);
        for runner in 0..self.horses.len() {
            self.battle(plan, runner);
            let horse = &mut self.horses[runner];
            horse.judge_finishing_run(plan, self.traffic.distance(runner), &self.traffic[runner].stretch);
            horse.plan_stride(TICK);
            self.traffic.target_paces[runner] = pace::<Thoroughbred>(horse.target.total());
        }
        dispatch!(self.traffic.level, simd => self.choose_lanes(simd, plan));
    }
}
