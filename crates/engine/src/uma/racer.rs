//! One runner's private state. Each mechanic's module holds the methods that change its part.

use super::before_spurt::BeforeSpurt;
use super::conserve_power::ConservedPower;
use super::lane::LanePlan;
use super::last_spurt::Spurt;
use super::position_keep::Keep;
use super::rushed::Rush;
use super::skills::Modifiers;
use super::slope::Downhill;
use super::speed::StatSpeeds;
use super::{Plan, start};
use crate::luck::{Dice, Purpose};
use crate::race::Stall;
use crate::target_speed::TargetSum;
use crate::units::{Fixed, Hp, MetresPerSecond, MetresPerSecondSquared, Seconds, StatPoints, Tick};
use crate::{Aptitudes, Phase, Seed, States, Stats, Style};

/// What is rolled for her before the start, as occasions of [`Purpose::Start`].
pub enum StartRoll {
    Delay,
    ForceIn,
    ExtraLane,
    Rushed,
    RushedSection,
    RushedStyle,
    LimitBreakRow,
    LimitBreakFactor,
}

#[derive(Clone)]
pub struct Racer {
    pub stall: Stall,
    pub style: Style,
    pub aptitudes: Aptitudes,
    /// Final stats, skills included, and what follows from them.
    pub stats: Stats<StatPoints>,
    pub speeds: StatSpeeds,
    pub modifiers: Modifiers,

    pub phase: Phase,
    pub section: u8,
    pub states: States,
    /// What she has accelerated to, before current-speed skills.
    pub speed: MetresPerSecond,
    /// What the runner in front holds her to, while there is one.
    pub speed_cap: MetresPerSecond,
    pub hp: Hp,
    pub max_hp: Hp,
    pub ran_out_of_hp: bool,
    pub start_delay: Seconds,

    /// The next tick on which any of her states can change by itself.
    pub due: Tick,
    /// Whether the figures below must be worked out again.
    pub stale: bool,
    pub target: TargetSum,
    /// The target speed in force: the sum within its bounds, or her minimum with no HP left.
    pub goal: MetresPerSecond,
    /// Whether her lane can add to that sum.
    pub has_lane_terms: bool,
    /// The most that one tick can add to her speed, and take from it.
    pub speed_gain: MetresPerSecond,
    pub speed_loss: MetresPerSecond,
    /// One tick's HP for each unit of squared effort.
    pub drain: Fixed,

    pub noise: MetresPerSecond,
    pub force_in: MetresPerSecond,
    pub limit_break: MetresPerSecond,
    pub release_acceleration: MetresPerSecondSquared,
    pub lane: LanePlan,
    pub keep: Keep,
    pub rush: Rush,
    pub downhill: Downhill,
    pub spurt: Spurt,
    pub power: ConservedPower,
    pub before_spurt: BeforeSpurt,

    start_dice: Dice,
    pub noise_dice: Dice,
}

impl Racer {
    pub fn new(plan: &Plan, seed: &Seed, stall: Stall) -> Self {
        let runner = &plan.field.runners[stall.entry];
        let dice = |purpose| Dice::new(seed, stall.gate, purpose);
        Self {
            stall,
            style: runner.style,
            aptitudes: runner.aptitudes,
            stats: plan.builds[stall.entry].with_skills(&Stats::default()),
            speeds: StatSpeeds::default(),
            modifiers: Modifiers::default(),
            phase: Phase::Early,
            section: 0,
            states: States::START_DASH,
            speed: start::SPEED,
            speed_cap: Fixed::ZERO,
            // Until the gate's skills have settled her stamina, HP is a share of the maximum.
            hp: Hp::ONE,
            max_hp: Hp::ONE,
            ran_out_of_hp: false,
            start_delay: Seconds::ZERO,
            due: 0,
            stale: true,
            goal: Fixed::ZERO,
            has_lane_terms: false,
            target: TargetSum::default(),
            speed_gain: Fixed::ZERO,
            speed_loss: Fixed::ZERO,
            drain: Fixed::ZERO,
            noise: Fixed::ZERO,
            force_in: Fixed::ZERO,
            limit_break: Fixed::ZERO,
            release_acceleration: Fixed::ZERO,
            lane: LanePlan::default(),
            keep: Keep::new(dice(Purpose::PositionKeep)),
            rush: Rush::new(dice(Purpose::Rushed)),
            downhill: Downhill::new(dice(Purpose::Downhill)),
            spurt: Spurt::new(dice(Purpose::LastSpurt)),
            power: ConservedPower::default(),
            before_spurt: BeforeSpurt::new(dice(Purpose::BeforeSpurt)),
            start_dice: dice(Purpose::Start),
            noise_dice: dice(Purpose::SectionNoise),
        }
    }

    pub fn roll(&mut self, occasion: StartRoll) -> Fixed {
        self.start_dice.roll(occasion as u32)
    }

    /// Whether she is in any of these states.
    pub fn is(&self, states: States) -> bool {
        self.states.intersects(states)
    }

    pub fn mark_stale(&mut self) {
        (self.stale, self.due) = (true, 0);
    }

    pub fn set(&mut self, state: States, on: bool) {
        self.states.set(state, on);
        self.mark_stale();
    }

    /// Looks up a table that runs front, pace, late, end, runaway.
    pub fn by_style<T: Copy>(&self, table: [T; 5]) -> T {
        table[self.style as usize - 1]
    }

    /// `value` while she is in `state`, and otherwise nothing.
    pub fn during(&self, state: States, value: Fixed) -> Fixed {
        if self.is(state) { value } else { Fixed::ZERO }
    }

    pub fn update_stats(&mut self, plan: &Plan) {
        self.stats = plan.builds[self.stall.entry].with_skills(&self.modifiers.stats);
        self.speeds = StatSpeeds::new(plan, self);
        self.mark_stale();
    }
}

impl Style {
    /// A runaway counts as a front runner in style counts and in position keeping.
    pub(super) fn group(self) -> Self {
        if self == Self::Runaway { Self::Front } else { self }
    }
}
