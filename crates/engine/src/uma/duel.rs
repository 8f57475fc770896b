//! Duels: runners who stay side by side on the last straight spur each other on.

use super::Race;
use crate::maths::pow;
use crate::traffic::{Pair, RunnerSet};
use crate::units::{Fixed, Metres, MetresPerSecond, MetresPerSecondSquared, StatPoints, Tick, Widths};
use crate::{MAX_RUNNERS, States};

const CLOSE_ALONG: Metres = fx!(3);
const CLOSE_ACROSS: Widths = fx!(0.25);
const CLOSE_FOR: Tick = 31;
const SPEED_GAP: MetresPerSecond = fx!(0.6);
const HP_TO_ENTER: Fixed = fx!(0.15);
const HP_TO_STAY: Fixed = fx!(0.05);
const OUT_OF_TOUCH: Metres = fx!(5);

pub fn speed(guts: StatPoints) -> MetresPerSecond {
    pow(guts * 200, fx!(0.708)) / 10_000
}

pub fn acceleration(guts: StatPoints) -> MetresPerSecondSquared {
    pow(guts * 160, fx!(0.59)) / 10_000
}

/// The first and latest tick of a pair's unbroken closeness.
#[derive(Clone, Copy, Default)]
struct Closeness {
    since: Tick,
    latest: Tick,
}

#[derive(Clone, Default)]
pub struct Duels {
    /// By the lower index of the pair, then the higher.
    closeness: [[Closeness; MAX_RUNNERS]; MAX_RUNNERS],
    /// Present and former. A runner who has some and is not duelling never duels again.
    partners: [RunnerSet; MAX_RUNNERS],
    duelling: RunnerSet,
}

impl Duels {
    pub fn entered_by(&self, runner: usize) -> bool {
        !self.partners[runner].is_empty()
    }
}

impl Race {
    pub(super) fn update_duels(&mut self) {
        if !self.traffic[self.traffic.leader()].stretch.last_straight {
            return;
        }
        for runner in self.duels.duelling {
            let distance = self.traffic[runner].distance;
            let in_touch = self.duels.partners[runner]
                .into_iter()
                .any(|other| self.traffic[other].distance.dist(distance) <= OUT_OF_TOUCH);
            if !in_touch || !self.racers[runner].has_hp_share(HP_TO_STAY) {
                self.duels.duelling.remove(runner);
                self.racers[runner].set(States::DUEL, false);
            }
        }

        let (tick, duels, racers) = (self.tick, &mut self.duels, &mut self.racers);
        let top_half = racers.len().div_ceil(2) as u8;
        self.traffic.for_pairs_within(CLOSE_ALONG, CLOSE_ACROSS, |Pair { ahead, behind, .. }| {
            let (first, second) = (&self.traffic[ahead], &self.traffic[behind]);
            if !second.stretch.last_straight || first.has_finished() {
                return;
            }
            let closeness = &mut duels.closeness[ahead.min(behind)][ahead.max(behind)];
            if closeness.latest + 1 != tick {
                closeness.since = tick;
            }
            closeness.latest = tick;
            if tick + 1 < closeness.since + CLOSE_FOR || duels.partners[ahead].contains(behind) {
                return;
            }
            let able = |runner: usize| {
                (duels.duelling.contains(runner) || !duels.entered_by(runner))
                    && racers[runner].has_hp_share(HP_TO_ENTER)
            };
            if first.place <= top_half
                && first.speed.dist(second.speed) <= SPEED_GAP
                && able(ahead)
                && able(behind)
            {
                for (runner, partner) in [(ahead, behind), (behind, ahead)] {
                    duels.partners[runner].insert(partner);
                    duels.duelling.insert(runner);
                    racers[runner].set(States::DUEL, true);
                }
            }
        });
    }
}
