//! Running the engine along a recording: predicting each frame, and then correcting to it.

use std::sync::Arc;

use super::observed::{Observed, Sighting};
use crate::luck::{Knowledge, KnownRolls, Luck};
use crate::race::Stall;
use crate::traffic::FURTHEST;
use crate::traffic::columns::{Across, Along, across, along, pace};
use crate::uma::{Detail, Script, Uma, UmaPlan, UmaRace};
use crate::units::{COURSE_WIDTH, Fixed, Hp, Metres, MetresPerSecond, Tick, Widths};
use crate::{Matches, Seed, States};

/// What the recording rounds down to.
const LANE_STEP: Widths = fx!(0.0001);
const SPEED_STEP: MetresPerSecond = fx!(0.01);
const HP_STEP: Hp = fx!(1);
/// No error in a bend costs this much from one frame to the next.
const MOST_GROUND: Metres = fx!(0.5);
/// No course is wider.
const WIDEST: Across = across(fx!(4));

/// A field on its course, with the recording of its race.
#[derive(Clone)]
pub struct Subject {
    pub plan: Arc<UmaPlan>,
    pub stalls: Vec<Stall>,
    pub observed: Arc<Observed>,
}

/// How far a recorded frame lies from the engine's prediction of it.
#[derive(Clone, Copy, Default)]
pub struct Miss {
    pub distance: Metres,
    pub lane: Widths,
    pub speed: MetresPerSecond,
    pub hp: Hp,
    /// Whether she is rushed or spurting in the one and not in the other.
    pub in_wrong_state: bool,
    /// Whether it counts: she had not finished, and her stats are her own.
    pub counts: bool,
}

/// The least change that would have been recorded as the frame was.
#[derive(Clone, Copy, Default)]
pub struct Correction {
    pub distance: Metres,
    pub lane: Widths,
    pub speed: MetresPerSecond,
    pub hp: Hp,
    /// Whether her speed was predicted and she came near enough, so that the distance tells of the course's shape.
    pub is_of_ground_only: bool,
}

impl Miss {
    pub fn correction(&self) -> Correction {
        // One who is on the edge of a step stays there; any other is put a little inside it.
        let into_step = |miss: Fixed, step: Fixed| match step / 64 {
            edge if miss > edge => miss + edge,
            edge if miss + step < -edge => miss + step - edge,
            _ => Fixed::ZERO,
        };
        Correction {
            distance: self.distance,
            lane: into_step(self.lane, LANE_STEP),
            speed: into_step(self.speed, SPEED_STEP),
            hp: into_step(self.hp, HP_STEP),
            is_of_ground_only: self.matches().speed == 1 && self.distance.abs() < MOST_GROUND,
        }
    }

    pub fn matches(&self) -> Matches {
        let within = |miss: Fixed, tolerance: Fixed| u32::from(self.counts && miss.abs() <= tolerance);
        Matches {
            frames: self.counts.into(),
            speed: within(self.speed, fx!(0.02)),
            distance: within(self.distance, fx!(0.05)),
            hp: within(self.hp, fx!(1.5)),
            lane: within(self.lane * COURSE_WIDTH, fx!(0.1)),
        }
    }
}

impl UmaRace {
    fn miss(&self, runner: usize, seen: &Sighting, observed: &Observed) -> Miss {
        let (racer, result) = (&self.racers[runner], &observed.results[runner]);
        // She starts her spurt from where she stood before her move.
        let is_spurting = result.spurt_start.is_some_and(|start| seen.distance > start + fx!(0.5));
        Miss {
            distance: seen.distance - self.traffic.distance(runner),
            lane: seen.lane - self.traffic.lane(runner),
            speed: seen.speed - self.traffic.speed(runner),
            hp: seen.hp - self.strides.hp(runner),
            in_wrong_state: racer.is(States::RUSHED) != seen.rushed || racer.is(States::SPURT) != is_spurting,
            counts: !result.is_stand_in && !self.traffic.finished.contains(runner),
        }
    }

    /// Between the two halves of a tick.
    pub(super) fn correct(&mut self, runner: usize, by: Correction) {
        let traffic = &mut self.traffic;
        traffic.distances[runner] = (traffic.distances[runner] + along(by.distance)).clamp(0, FURTHEST);
        let lane = (traffic.lanes[runner] + across(by.lane)).clamp(0, WIDEST);
        if traffic.sideways.targets[runner] == traffic.lanes[runner] {
            traffic.sideways.targets[runner] = lane;
        }
        traffic.lanes[runner] = lane;
        let before = self.strides.own_paces[runner];
        self.strides.add_speed(runner, by.speed);
        traffic.paces[runner] += self.strides.own_paces[runner] - before;

        let hp = (self.strides.hp(runner) + by.hp).max(Hp::ZERO);
        self.strides.set_hp(runner, hp);
        if hp >= HP_STEP && self.racers[runner].is(States::OUT_OF_HP) {
            self.racer_mut(runner).set(States::OUT_OF_HP, false);
        }
        self.strides.stopped.insert(runner);
    }

    /// Puts those whose stats are unknown where the recording has them.
    pub(super) fn place_stand_ins(&mut self, observed: &Observed) {
        for runner in self.traffic.field.filter(|&runner| observed.results[runner].is_stand_in) {
            if let Some(seen) = observed.between_frames(runner, self.tick) {
                self.correct(runner, self.miss(runner, &seen, observed).correction());
                self.traffic.target_paces[runner] = pace::<Uma>(seen.speed.min(fx!(30)));
            }
        }
    }

    /// Each runner's distance and lane.
    pub(super) fn motion(&self) -> impl Iterator<Item = (Along, Across)> {
        self.traffic.field.map(|runner| (self.traffic.distances[runner], self.traffic.lanes[runner]))
    }
}

impl Subject {
    pub fn load(
        &self,
        seed: &Seed,
        rolls: &Arc<KnownRolls>,
        knowledge: Knowledge,
        script: &Script,
        detail: Detail,
    ) -> UmaRace {
        let mut luck = Luck::new(seed, self.stalls.last().map_or(0, |stall| stall.gate));
        luck.know(rolls.clone(), knowledge);
        UmaRace::with_luck(&self.plan, seed, &self.stalls, detail, luck, script.clone())
    }

    /// The index of the first frame after a tick.
    pub fn frame_after(&self, tick: Tick) -> usize {
        self.observed.frames.partition_point(|frame| frame.tick <= tick)
    }

    /// Corrects a race that has just moved, if it is at the frame with the index `next`, which then moves on.
    /// `see` is first told each runner's miss.
    #[inline(always)]
    pub fn hold_to_frames(&self, race: &mut UmaRace, next: &mut usize, mut see: impl FnMut(usize, Miss)) {
        if let Some(frame) = self.observed.frames.get(*next).filter(|frame| frame.tick == race.tick) {
            *next += 1;
            for (runner, seen) in frame.runners.iter().enumerate() {
                let miss = race.miss(runner, seen, &self.observed);
                see(runner, miss);
                race.correct(runner, miss.correction());
            }
        }
    }

    /// Runs on to a tick, or until everyone is home.
    pub fn follow(&self, race: &mut UmaRace, until: Tick, mut see: impl FnMut(usize, Miss)) {
        let mut next = self.frame_after(race.tick);
        while race.tick < until && !race.traffic.all_home() {
            race.move_field(&self.plan);
            race.place_stand_ins(&self.observed);
            self.hold_to_frames(race, &mut next, &mut see);
            race.end_tick(&self.plan);
        }
    }
}
