//! A runner's speed on every tick, split by cause.
//!
//! A shadow of her runs with the first cause alone, a second with the first two, and so on, each
//! chasing its own target within its own acceleration. What a cause is worth on a tick is how much
//! faster its shadow is than the one before. So a speed skill is worth nothing while she is still
//! accelerating, and an acceleration skill nothing once she is up to speed. The last shadow has every
//! cause and is never set right from her frames: what it misses stays unexplained.

use std::collections::BTreeMap;

use furlong_engine::Timeline;
use furlong_engine::skill::Ability;

use super::limits::Limits;
use super::pushes::{Build, Push, Pushes};
use super::stride::{Influence, Stride, strides};
use super::{Cause, hp};
use crate::agreement::is_unsure;

/// Less than this, in m/s, is rounding.
const NOTHING: f64 = 1e-6;

/// The ground that she covered on one tick.
pub(super) struct Leg {
    pub end_m: f64,
    /// Course metres a second.
    pub speed: f64,
    /// The parts of that speed.
    pub terms: Vec<(Cause, f64)>,
    pub is_unsure: bool,
}

pub(super) struct Ledger {
    /// The seconds that she stood in the gate, by cause.
    pub delays: Vec<(Cause, f64)>,
    pub legs: Vec<Leg>,
}

/// One runner's race, read and ready to be split.
pub(super) struct Run<'a> {
    race: &'a Timeline,
    runner: usize,
    start_delay: f64,
    influences: &'a [Influence],
    strides: Vec<Stride<'a>>,
    pub limits: Limits,
}

impl<'a> Run<'a> {
    pub fn of(race: &'a Timeline, runner: usize, influences: &'a [Influence]) -> Self {
        let start_delay = race.outcome.as_ref().map_or(0.0, |all| all.runners[runner].start_delay.to_num());
        let strides = strides(race, runner, start_delay, influences);
        Self { race, runner, start_delay, influences, limits: Limits::read(&strides), strides }
    }

    /// Acceleration up to `common_gain`, in m/s², is what any runner has. The rest is down to her power.
    pub fn ledger(&self, common_gain: f64) -> Ledger {
        let build = Build::of(self.race, self.runner, self.influences);
        let blame = hp::blame(&self.race.starters[self.runner], &self.strides, self.influences);
        let own_gain = self.limits.usual_gain();
        let common_share = if own_gain > 0.0 { common_gain / own_gain } else { 1.0 };
        let mut pushes = Pushes::from([(Cause::Blocking, Push::default())]);
        let mut shadows = Shadows::default();
        let leg = |stride: &Stride| {
            let speed = stride.metres() / stride.seconds;
            let mut terms = if stride.is_dash() {
                shadows = Shadows { speeds: BTreeMap::new(), first: stride.own_speed() };
                vec![(Cause::Start, speed)]
            } else {
                build.push(stride, &self.limits, common_share, &mut pushes);
                let lost =
                    stride.frame.ground_lost.to_num::<f64>() - stride.before.ground_lost.to_num::<f64>();
                let mut terms = shadows.run(stride, &self.limits, &pushes);
                terms.push((Cause::Wide, -lost / stride.seconds));
                terms
            };
            pass_on_blame(&mut terms, &blame);
            let is_unsure = is_unsure(self.race, self.runner, stride.tick);
            Leg { end_m: stride.frame.distance.to_num(), speed, terms, is_unsure }
        };
        Ledger { delays: self.delays(), legs: self.strides.iter().map(leg).collect() }
    }

    /// A skill that scales her delay is credited with the difference from the delay that she drew.
    fn delays(&self) -> Vec<(Cause, f64)> {
        let scaling = |influence: &&Influence| influence.ability == Ability::StartDelayFactor;
        match self.influences.iter().rfind(scaling).filter(|skill| skill.value > 0.0) {
            Some(skill) => {
                let drawn = self.start_delay / skill.value;
                vec![(Cause::Start, drawn), (skill.cause, self.start_delay - drawn)]
            }
            None => vec![(Cause::Start, self.start_delay)],
        }
    }
}

/// Moves a share of what she lost for want of HP to whatever drained it.
fn pass_on_blame(terms: &mut Vec<(Cause, f64)>, blame: &[(Cause, f64)]) {
    let blamed: f64 = blame.iter().map(|(_, share)| share).sum();
    let mut lost = 0.0;
    for (_, term) in terms.iter_mut().filter(|term| matches!(term.0, Cause::Spurt | Cause::OutOfHp)) {
        lost += *term;
        *term *= 1.0 - blamed;
    }
    if lost != 0.0 {
        terms.extend(blame.iter().map(|&(cause, share)| (cause, lost * share)));
    }
}

#[derive(Default)]
struct Shadows {
    /// The own speed of the shadow that has each cause and all before it.
    speeds: BTreeMap<Cause, f64>,
    /// Her speed as the dash ended.
    first: f64,
}

impl Shadows {
    /// Runs every shadow for one tick, and gives what each gained on the one before.
    fn run(&mut self, stride: &Stride, limits: &Limits, pushes: &Pushes) -> Vec<(Cause, f64)> {
        let loss = limits.loss_on(stride);
        let (mut sum, mut was, mut below) = (Push::default(), self.first, 0.0);
        let mut terms = Vec::new();
        for (&cause, push) in pushes {
            sum.target += push.target;
            sum.gain += push.gain;
            sum.bonus += push.bonus;
            sum.jolt += push.jolt;
            // A cause that is new to her starts level with the one before.
            let speed = self.speeds.entry(cause).or_insert(was);
            was = *speed;
            let from = was + sum.jolt;
            let reach = (from + sum.gain.max(0.0) * stride.seconds).min(sum.target);
            let floor = if stride.is_in_dash_state() { limits.floor.min(sum.target) } else { limits.floor };
            *speed = reach.max(from - loss * stride.seconds).max(floor);
            let mut over_ground = *speed + sum.bonus;
            if let (Cause::Blocking, Some(cap)) = (cause, stride.frame.speed_cap) {
                *speed = speed.min(cap.to_num());
                over_ground = (*speed + sum.bonus).min(cap.max(stride.frame.speed).to_num());
            }
            // No debuff takes her below her minimum speed.
            over_ground = over_ground.max(floor.min(stride.frame.speed.to_num()));
            if (over_ground - below).abs() > NOTHING {
                terms.push((cause, over_ground - below));
            }
            below = over_ground;
        }
        terms
    }
}
