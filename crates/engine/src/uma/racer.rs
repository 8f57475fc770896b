//! One runner's private state. Each mechanic's module holds the methods that change its part.

use super::UmaPlan;
use super::before_spurt::BeforeSpurt;
use super::conserve_power::ConservedPower;
use super::last_spurt::Spurt;
use super::position_keep::Keep;
use super::rushed::Rush;
use super::skills::Modifiers;
use super::slope::Downhill;
use super::speed::{GateSpeeds, StatSpeeds};
use crate::luck::{Occasion, Purpose, Stream};
use crate::race::Stall;
use crate::target_speed::TargetSum;
use crate::units::{Fixed, Hp, MetresPerSecond, MetresPerSecondSquared, Seconds, StatPoints, Tick, Widths};
use crate::{Aptitudes, Phase, States, Stats, Style};

/// What is rolled for her once, as occasions of [`Purpose::Start`].
pub enum StartRoll {
    Delay,
    ForceIn,
    Rushed,
    RushedSection,
    LimitBreakRow,
    LimitBreakFactor,
}

impl StartRoll {
    pub fn of(self, gate: u8) -> Occasion {
        Stream::of(gate, Purpose::Start).at(self as u32)
    }
}

#[derive(Clone)]
pub struct Racer {
    pub stall: Stall,
    pub style: Style,
    pub aptitudes: Aptitudes,
    /// Final stats, skills included, and what follows from them.
    pub stats: Stats<StatPoints>,
    pub speeds: StatSpeeds,
    pub at_gate: GateSpeeds,
    pub modifiers: Modifiers,

    pub phase: Phase,
    pub section: u8,
    pub states: States,
    pub max_hp: Hp,
    /// The last tick on which her HP reached 0.
    pub emptied_at: Option<Tick>,
    pub start_delay: Seconds,

    /// Whether her columns and her target speed must be worked out again.
    pub stale: bool,
    /// Without the two terms that her lane gives.
    pub target: TargetSum,

    pub noise: MetresPerSecond,
    pub force_in: MetresPerSecond,
    pub limit_break: MetresPerSecond,
    pub release_acceleration: MetresPerSecondSquared,
    /// Where she fans out to from the final corner.
    pub extra_lane: Option<Widths>,
    pub keep: Keep,
    pub rush: Rush,
    pub downhill: Downhill,
    pub spurt: Spurt,
    pub power: ConservedPower,
    pub before_spurt: BeforeSpurt,
}

impl Racer {
    pub fn new(plan: &UmaPlan, stall: Stall) -> Self {
        let runner = &plan.field.runners[stall.entry];
        Self {
            stall,
            style: runner.style,
            aptitudes: runner.aptitudes,
            stats: plan.builds[stall.entry].with_skills(&Stats::default()),
            speeds: StatSpeeds::default(),
            at_gate: GateSpeeds::default(),
            modifiers: Modifiers::default(),
            phase: Phase::Early,
            section: 0,
            states: States::START_DASH,
            // Until the gate's skills have settled her stamina, HP is a share of the maximum.
            max_hp: Hp::ONE,
            emptied_at: None,
            start_delay: Seconds::ZERO,
            stale: true,
            target: TargetSum::default(),
            noise: Fixed::ZERO,
            force_in: Fixed::ZERO,
            limit_break: Fixed::ZERO,
            release_acceleration: Fixed::ZERO,
            extra_lane: None,
            keep: Keep::default(),
            rush: Rush::default(),
            downhill: Downhill::default(),
            spurt: Spurt::default(),
            power: ConservedPower::default(),
            before_spurt: BeforeSpurt::default(),
        }
    }

    pub fn occasion(&self, purpose: Purpose, number: u32) -> Occasion {
        Stream::of(self.stall.gate, purpose).at(number)
    }

    /// Whether she is in any of these states.
    pub fn is(&self, states: States) -> bool {
        self.states.intersects(states)
    }

    pub fn enter_phase(&mut self, phase: Phase) {
        (self.phase, self.stale) = (phase, true);
    }

    pub fn set(&mut self, state: States, on: bool) {
        self.stale |= self.is(state) != on;
        self.states.set(state, on);
    }

    /// Looks up a table that runs front, pace, late, end, runaway.
    pub fn by_style<T: Copy>(&self, table: [T; 5]) -> T {
        table[self.style as usize - 1]
    }

    /// `value` while she is in `state`, and otherwise nothing.
    pub fn during(&self, state: States, value: Fixed) -> Fixed {
        if self.is(state) { value } else { Fixed::ZERO }
    }

    pub fn update_stats(&mut self, plan: &UmaPlan) {
        self.stats = plan.builds[self.stall.entry].with_skills(&self.modifiers.stats);
        self.speeds = StatSpeeds::new(plan, self);
        self.stale = true;
    }
}

impl Style {
    /// A runaway counts as a front runner in style counts and in position keeping.
    pub(super) fn group(self) -> Self {
        if self == Self::Runaway { Self::Front } else { self }
    }
}
