//! A runner's race as the ticks on which she moved, each with the skills that acted on her.

use furlong_engine::skill::Ability;
use furlong_engine::units::Tick;
use furlong_engine::{Activation, AppliedEffect, Frame, States, Timeline};

use super::Cause;

/// Nearer to her target than this, in m/s, she has reached it.
pub(super) const AT_TARGET: f64 = 0.01;

/// One effect of a skill on her.
#[derive(Clone, Copy)]
pub(super) struct Influence {
    pub cause: Cause,
    pub ability: Ability,
    pub value: f64,
    pub from: Tick,
    pub until: Tick,
}

/// Every effect that reached a runner.
pub(super) fn influences(race: &Timeline, runner: usize) -> Vec<Influence> {
    let influence = |activation: &Activation, effect: &AppliedEffect| Influence {
        cause: match usize::from(activation.runner) != runner && effect.value < 0 {
            true => Cause::Debuff(activation.skill),
            false => Cause::Skill(activation.skill),
        },
        ability: effect.ability,
        value: effect.value.to_num(),
        from: effect.tick,
        until: activation.until.unwrap_or(Tick::MAX),
    };
    (race.activations.iter())
        .flat_map(|activation| activation.effects.iter().map(move |effect| (activation, effect)))
        .filter(|(_, effect)| usize::from(effect.target) == runner)
        .map(|(activation, effect)| influence(activation, effect))
        .collect()
}

/// One tick of one runner.
pub(super) struct Stride<'a> {
    pub tick: Tick,
    pub before: &'a Frame,
    pub frame: &'a Frame,
    /// The tick's length, less any of her start delay.
    pub seconds: f64,
    influences: &'a [Influence],
}

/// From the tick on which she left the gate to the one on which she crossed the line.
pub(super) fn strides<'a>(
    race: &'a Timeline,
    runner: usize,
    start_delay: f64,
    influences: &'a [Influence],
) -> Vec<Stride<'a>> {
    let (tick_length, line) = (race.tick_length.to_num::<f64>(), race.course.distance_m);
    let pairs = race.frames_of(runner).zip(race.frames_of(runner).skip(1));
    let stride = |((before, frame), tick): ((&'a Frame, &'a Frame), Tick)| {
        let seconds = (f64::from(tick) * tick_length - start_delay).min(tick_length);
        Stride { tick, before, frame, seconds, influences }
    };
    (pairs.zip(1..).map(stride))
        .take_while(|stride| stride.before.distance < line)
        .filter(|stride| stride.seconds > 0.0 && stride.frame.distance > stride.before.distance)
        .collect()
}

fn own_speed(frame: &Frame) -> f64 {
    frame.speed.to_num::<f64>() - frame.speed_bonus.to_num::<f64>()
}

impl Stride<'_> {
    /// One who paces down from the gate can stay in the start dash long after she is up to her target.
    pub fn is_in_dash_state(&self) -> bool {
        self.before.states.contains(States::START_DASH)
    }

    /// Whether she is still bursting from the gate.
    pub fn is_dash(&self) -> bool {
        self.is_in_dash_state()
            && own_speed(self.before) < self.before.target.total().to_num::<f64>() - AT_TARGET
    }

    pub fn metres(&self) -> f64 {
        self.frame.distance.to_num::<f64>() - self.before.distance.to_num::<f64>()
    }

    pub fn target(&self) -> f64 {
        self.frame.target.total().to_num()
    }

    /// Without what skills add to it at once.
    pub fn own_speed(&self) -> f64 {
        own_speed(self.frame)
    }

    pub fn acceleration(&self) -> f64 {
        (self.own_speed() - own_speed(self.before)) / self.seconds
    }

    pub fn active(&self) -> impl Iterator<Item = &Influence> {
        self.influences.iter().filter(|influence| (influence.from..influence.until).contains(&self.tick))
    }

    /// The effects that ran out as this tick began.
    pub fn expired(&self) -> impl Iterator<Item = &Influence> {
        self.influences.iter().filter(|influence| influence.until == self.tick && influence.from < self.tick)
    }

    pub fn skill_acceleration(&self) -> f64 {
        let accelerating = self.active().filter(|influence| influence.ability == Ability::Acceleration);
        accelerating.map(|influence| influence.value).sum()
    }
}
