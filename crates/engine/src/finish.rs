//! From finish times to the scoreboard and the result hash.

use crate::luck::{Dice, Purpose};
use crate::units::{Fixed, Seconds, from_ten_thousandths};
use crate::{Course, Digest, Outcome, RULES_VERSION, RunnerOutcome, Seed};

/// The uma scoreboard stretches time, to look like a horse race's.
const SHOWN_TIME_FACTOR: Fixed = fx!(1.18);

/// Sets shown times: the winner's within a second of the course's bounds, and the rest by their gap to her.
pub fn post_shown_times(runners: &mut [RunnerOutcome], course: &Course, seed: &Seed) {
    let winning_time = runners.iter().map(|runner| runner.time).min().unwrap_or_default();
    let mut shown = winning_time * SHOWN_TIME_FACTOR;
    if let Some(bounds) = course.shown_time {
        let slack: Seconds = Dice::new(seed, 0, Purpose::Scoreboard).between(0, fx!(-1), fx!(1));
        let (min, max) = (from_ten_thousandths(bounds.min), from_ten_thousandths(bounds.max));
        if !(min..=max).contains(&shown) {
            shown = shown.max(min).min(max) + slack;
        }
    }
    for runner in runners {
        runner.shown_time = shown + (runner.time - winning_time) * SHOWN_TIME_FACTOR;
    }
}

/// Names, the hand and the order of the card are left out, as none of them decides a race.
pub fn shape_digest(course: &Course) -> Digest {
    let Course { distance_m, surface, lane_max, corners, straights, slopes, bends, .. } = course;
    Digest::of(&(distance_m, surface, lane_max, corners, straights, slopes, bends))
}

pub fn outcome(runners: Vec<RunnerOutcome>, shape: &Digest, seed: &Seed) -> Outcome {
    let finishers: Vec<_> = (runners.iter())
        .map(|runner| {
            (runner.gate, runner.place, [runner.time, runner.shown_time, runner.end_hp].map(Fixed::to_bits))
        })
        .collect();
    Outcome {
        hash: Some(Digest::of(&("furlong result", RULES_VERSION, seed.0, shape.0, finishers))),
        runners,
    }
}
