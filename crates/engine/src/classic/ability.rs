//! What a horse brings to this race: its stats, and the rating points that the day adds or takes.

use crate::luck::{Dice, Purpose};
use crate::units::{Fixed, StatPoints};
use crate::{
    ClassicField, Conditions, Course, Digest, Ground, Horse, Jockey, Maturity, RATINGS, RaceError, Seed, Sum,
};

/// The rating of the horse that the base speed describes.
pub const AVERAGE: StatPoints = fx!(80);
const TOP_WEIGHT_LB: u32 = 140;
const BOTTOM_WEIGHT_LB: u32 = 112;
/// An improver takes this many runs over its step up.
const IMPROVING_RUNS: u32 = 3;

pub fn check_horse(horse: &Horse) -> Result<(), RaceError> {
    let ratings = [
        ("rating", horse.rating),
        ("speed", horse.speed),
        ("stamina", horse.stamina),
        ("burst", horse.burst),
        ("potential", horse.potential.unwrap_or(horse.rating)),
    ];
    let shares = [("temperament", horse.temperament), ("condition", horse.condition)];
    let limits =
        ratings.map(|rating| (rating, RATINGS)).into_iter().chain(shares.map(|share| (share, 0..=100)));
    for ((name, value), range) in limits {
        if !range.contains(&value) {
            let problem = format!("{name} {value} is out of range: use {} to {}", range.start(), range.end());
            return Err(RaceError::Runner { runner: horse.name.clone(), problem });
        }
    }
    Ok(())
}

/// The points that an improver has gained so far, up to its potential. Its name alone decides whether and when.
pub fn improvement(horse: &Horse) -> StatPoints {
    let name = horse.name.trim().to_lowercase();
    let mut dice = Dice::new(&Seed(Digest::of(&("furlong improver", name)).0), 0, Purpose::Start);
    let chance = match horse.maturity {
        Maturity::Early => fx!(0.15),
        Maturity::Normal => fx!(0.2),
        Maturity::Late => fx!(0.3),
    };
    if !dice.passes(0, chance) {
        return StatPoints::ZERO;
    }
    let (after_runs, step) = (2 + dice.pick(1, 11) as u32, StatPoints::from_num(4 + dice.pick(2, 5)));
    let runs = horse.career_runs.saturating_sub(after_runs).min(IMPROVING_RUNS);
    let headroom = horse.potential.map_or(step, |potential| potential.saturating_sub(horse.rating).into());
    (step * i64::from(runs) / i64::from(IMPROVING_RUNS)).min(headroom)
}

pub struct Ability {
    pub speed: StatPoints,
    pub stamina: StatPoints,
    pub burst: StatPoints,
    pub weight_lb: Option<u32>,
    /// The part of each stat that is down to its weight.
    pub from_weight: StatPoints,
    pub improving: bool,
    /// Each is added to all three stats.
    adjustments: Vec<(&'static str, StatPoints)>,
}

impl Ability {
    pub fn new(horse: &Horse, field: &ClassicField, course: &Course, day: Conditions) -> Self {
        let top_rating = field.horses.iter().map(|horse| horse.rating).max().unwrap_or(horse.rating);
        let allowance_lb = u32::from(top_rating - horse.rating).min(TOP_WEIGHT_LB - BOTTOM_WEIGHT_LB);
        let weight_lb = field.handicap.then_some(TOP_WEIGHT_LB - allowance_lb);
        // Outside a handicap every horse carries 9st 0lb.
        let from_weight =
            weight_lb.map_or(StatPoints::ZERO, |weight| fx!(126) - StatPoints::from_num(weight));

        let points = |points: i32, applies: bool| StatPoints::from_num(if applies { points } else { 0 });
        let unfit = StatPoints::from_num(100 - horse.condition) / 5;
        let off_trip = |trip: u32| {
            (Fixed::from_num(trip.abs_diff(course.distance_m).min(6000)) / course.distance()).min(Fixed::ONE)
        };
        let off_going = |going: Ground| (going as i32 - day.ground as i32).abs();
        let improvement = improvement(horse);
        let adjustments = vec![
            ("Improvement", improvement),
            ("Condition", -unfit),
            ("Physio", if horse.physio { unfit / 2 + StatPoints::ONE } else { StatPoints::ZERO }),
            ("Trip", horse.trip_m.map_or(Fixed::ZERO, off_trip) * -20),
            ("Surface", points(-8, horse.surface.is_some_and(|surface| surface != course.surface))),
            ("Going", StatPoints::from_num(horse.going.map_or(0, off_going) * -3)),
            ("Soft-ground shoes", points(3, horse.soft_ground_shoes && day.ground >= Ground::Soft)),
            (
                "Jockey",
                points(1, horse.jockey == Jockey::Professional) + points(2, horse.jockey == Jockey::Champion),
            ),
            ("Weight", from_weight),
        ];
        let total: StatPoints = adjustments.iter().map(|adjustment| adjustment.1).sum();
        let adjusted = |stat: u8| StatPoints::from(stat) + total;
        Self {
            speed: adjusted(horse.speed),
            stamina: adjusted(horse.stamina),
            burst: adjusted(horse.burst),
            weight_lb,
            from_weight,
            improving: improvement > 0,
            adjustments,
        }
    }

    pub fn sums(&self, horse: &Horse) -> Vec<Sum> {
        let sum = |(name, stat): (&str, u8)| {
            let steps = [("On the card", stat.into())].into_iter().chain(self.adjustments.iter().copied());
            Sum::of(name, steps)
        };
        [("Speed", horse.speed), ("Stamina", horse.stamina), ("Burst", horse.burst)].map(sum).into()
    }
}
