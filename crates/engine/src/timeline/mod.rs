//! A race as it was run. Everything on screen is a pure function of one of these and a play head.

mod agreement;
mod events;
mod frame;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use agreement::*;
pub use events::*;
pub use frame::*;

use crate::maths::reading;
use crate::units::{Fixed, Hp, Seconds, Tick, Widths};
use crate::{Conditions, Course, Outcome, Rules, Style};

/// Runners are in gate order throughout, and named by that index.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timeline {
    /// The rule set that ran it.
    pub rules: Rules,
    /// The time between frames.
    pub tick_length: Seconds,
    /// Which of a frame's fields were recorded.
    pub channels: Channels,
    /// Where it was run.
    pub course: Course,
    /// The day on which it was run.
    pub conditions: Conditions,
    /// The course's own widest lane, or more where the classic rules widen it to fit the field.
    pub widest_lane: Widths,
    /// In gate order.
    pub starters: Vec<Starter>,
    /// Every runner at tick 0 (in the gate), then every runner at tick 1, and so on. Serde leaves
    /// them out: a file that holds them codes them more tightly.
    #[serde(skip)]
    pub frames: Vec<Frame>,
    /// In tick order.
    pub events: Vec<Event>,
    /// In tick order.
    pub activations: Vec<Activation>,
    /// Names for the skills that it mentions, by id.
    pub skill_labels: BTreeMap<u32, SkillLabel>,
    /// Filled when the race ends.
    pub misses: Vec<Miss>,
    /// `None` until the last runner is home.
    pub outcome: Option<Outcome>,
    /// Only a race rebuilt from a recording has one.
    #[serde(default)]
    pub agreement: Option<Agreement>,
}

bitflags::bitflags! {
    /// What was recorded besides distance, lane, speed, HP, place, phase and the front blocker.
    /// The fields of a missing channel hold defaults, which must not be shown as facts.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
    #[serde(transparent)]
    pub struct Channels: u32 {
        /// `target`, `speed_bonus` and `speed_cap`.
        const TARGET_SPEED = 1 << 0;
        /// `acceleration`.
        const ACCELERATION = 1 << 1;
        /// `keep_mode`, `keep_band` and the pacemaker.
        const POSITION_KEEP = 1 << 2;
        /// `lane_mode`, `target_lane`, `vision` and the side blockers.
        const LANE_PLAN = 1 << 3;
        /// `ground_lost`.
        const GROUND_LOST = 1 << 4;
        /// How long downhill mode and the contests last. Without it only their events are known.
        const CONTESTS = 1 << 5;
        /// Activations.
        const SKILLS = 1 << 6;
        /// Applied effects and misses.
        const SKILL_DETAIL = 1 << 7;
    }
}

/// A runner as she left the gate.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Starter {
    /// What she is called.
    pub name: String,
    /// From 1.
    pub gate: u8,
    /// Her row on the card, from 0.
    pub entry: usize,
    /// Front-running horses are `Front`, stalkers `Pace` and closers `End`.
    pub style: Style,
    /// Runners with the same number are teammates.
    pub team: Option<u8>,
    /// Whether she is one of the player's own.
    #[serde(default)]
    pub player: bool,
    /// Her HP in the gate.
    pub max_hp: Hp,
    /// What a horse carries in a handicap.
    pub weight_lb: Option<u32>,
    /// Whether a horse has begun to improve.
    pub improving: bool,
    /// How her card became the numbers that she ran on. Empty in a capture.
    pub sums: Vec<Sum>,
}

/// A figure and the steps that add up to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sum {
    /// What is being worked out.
    pub name: String,
    /// Each step's name, and what it adds.
    pub steps: Vec<(String, Fixed)>,
}

impl Sum {
    /// The name of the sum that is the fastest she can spurt, in m/s.
    pub const TOP_SPURT_SPEED: &str = "Top spurt speed";
    /// Its step for her speed stat and distance aptitude.
    pub const FROM_SPEED: &str = "Speed and distance aptitude";
    /// Its step for her guts.
    pub const FROM_GUTS: &str = "Guts";
    /// The name of the sum that is the HP she needs, as the late race begins, to spurt in full.
    pub const FULL_SPURT_HP: &str = "HP for a full spurt";

    /// Steps that add nothing are left out.
    pub(crate) fn of<'a>(name: &str, steps: impl IntoIterator<Item = (&'a str, Fixed)>) -> Self {
        let steps = steps.into_iter().filter(|step| step.1 != 0);
        Self { name: name.into(), steps: steps.map(|(name, value)| (name.into(), value)).collect() }
    }

    /// The sum of the steps.
    pub fn total(&self) -> Fixed {
        self.steps.iter().fold(Fixed::ZERO, |sum, step| sum.saturating_add(step.1))
    }
}

impl Timeline {
    /// A timeline with no frames yet.
    pub fn new(
        rules: Rules,
        tick_length: Seconds,
        channels: Channels,
        course: Course,
        conditions: Conditions,
        starters: Vec<Starter>,
    ) -> Self {
        Self {
            rules,
            tick_length,
            channels,
            widest_lane: course.widest_lane(),
            course,
            conditions,
            starters,
            frames: Vec::new(),
            events: Vec::new(),
            activations: Vec::new(),
            skill_labels: BTreeMap::new(),
            misses: Vec::new(),
            outcome: None,
            agreement: None,
        }
    }

    /// How many ticks have frames.
    pub fn tick_count(&self) -> Tick {
        self.frames.len().checked_div(self.starters.len()).unwrap_or(0) as Tick
    }

    /// The tick of its last frame.
    pub fn last_tick(&self) -> Tick {
        self.tick_count().saturating_sub(1)
    }

    /// The time since the start.
    pub fn time_of(&self, tick: Tick) -> Seconds {
        self.tick_length * i64::from(tick)
    }

    /// The field at a tick; past the end, at the last one.
    pub fn at(&self, tick: Tick) -> &[Frame] {
        let first = tick.min(self.last_tick()) as usize * self.starters.len();
        &self.frames[first..first + self.starters.len()]
    }

    /// One runner's frames, from tick 0.
    pub fn frames_of(
        &self,
        runner: usize,
    ) -> impl ExactSizeIterator<Item = &Frame> + DoubleEndedIterator + Clone {
        self.frames[runner..].iter().step_by(self.starters.len())
    }

    /// The skill effects that act on a runner at a tick, each with the activation behind it.
    pub fn effects_on(
        &self,
        runner: usize,
        tick: Tick,
    ) -> impl Iterator<Item = (&Activation, &AppliedEffect)> {
        (self.activations.iter().filter(move |activation| activation.is_active_at(tick)))
            .flat_map(|activation| activation.effects.iter().map(move |effect| (activation, effect)))
            .filter(move |(_, effect)| usize::from(effect.target) == runner && effect.tick <= tick)
    }

    /// Sets the last tick's accelerations from the change in each runner's own speed.
    pub(crate) fn derive_acceleration(&mut self) {
        let (field_size, per_second) = (self.starters.len(), reading(self.tick_length.recip()));
        let Some(first) = self.frames.len().checked_sub(2 * field_size) else { return };
        let (before, now) = self.frames[first..].split_at_mut(field_size);
        let own_speed = |frame: &Frame| frame.speed.saturating_sub(frame.speed_bonus);
        for (before, now) in before.iter().zip(now) {
            now.acceleration = own_speed(now).saturating_sub(own_speed(before)).saturating_mul(per_second);
        }
    }

    /// Appends one frame for each runner, and an event for each state or lead that begins with it.
    pub fn push_tick(&mut self, frames: impl IntoIterator<Item = Frame>) {
        let (tick, first, field_size) = (self.tick_count(), self.frames.len(), self.starters.len());
        self.frames.extend(frames);
        assert_eq!(self.frames.len(), first + field_size, "a tick has one frame for each runner");
        for runner in 0..field_size {
            let now = &self.frames[first + runner];
            let before = (first + runner).checked_sub(field_size).map(|index| &self.frames[index]);
            let begun = now.states - before.map_or(States::empty(), |frame| frame.states);
            let takes_lead = now.place == 1 && before.is_some_and(|frame| frame.place != 1);
            if begun.is_empty() && !takes_lead {
                continue;
            }
            let kinds = (STATE_EVENTS.iter().filter(|(state, _)| begun.contains(*state)))
                .map(|&(_, kind)| kind)
                .chain(takes_lead.then_some(EventKind::TakesLead));
            self.events.extend(kinds.map(|kind| Event { tick, runner: runner as u8, kind }));
        }
    }
}
