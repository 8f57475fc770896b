//! What each cause asks of a runner on one tick: a higher target, more acceleration, or speed at once.

use std::collections::BTreeMap;

use furlong_engine::skill::Ability;
use furlong_engine::{Phase, Rules, SpeedTerm, Starter, States, Sum, Timeline};
use strum::VariantArray;

use super::Cause;
use super::limits::Limits;
use super::stride::{Influence, Stride};

/// What one cause adds.
#[derive(Clone, Copy, Default)]
pub(super) struct Push {
    /// To her target, in m/s.
    pub target: f64,
    /// To her acceleration, in m/s².
    pub gain: f64,
    /// To her speed over the ground, while it lasts.
    pub bonus: f64,
    /// To her own speed, once.
    pub jolt: f64,
}

pub(super) type Pushes = BTreeMap<Cause, Push>;

/// What holds for one runner all race.
pub(super) struct Build {
    rules: Rules,
    /// Her top spurt speed, and the parts of it that come from speed and from guts.
    top_spurt: Option<[f64; 3]>,
    full_spurt: bool,
    /// The share of what speed gives her, and of what power gives her, that each passive skill brings.
    passives: Vec<(Cause, [f64; 2])>,
}

pub(super) fn sum_named<'a>(starter: &'a Starter, name: &str) -> Option<&'a Sum> {
    starter.sums.iter().find(|sum| sum.name == name)
}

fn top_spurt(starter: &Starter) -> Option<[f64; 3]> {
    let sum = sum_named(starter, Sum::TOP_SPURT_SPEED)?;
    let step = |name| sum.steps.iter().find(|step| step.0 == name).map_or(0.0, |step| step.1.to_num());
    Some([sum.total().to_num(), step(Sum::FROM_SPEED), step(Sum::FROM_GUTS)])
}

/// Both stats work through their square roots, so a skill's share is that of the root.
fn passive_shares(starter: &Starter, influences: &[Influence]) -> Vec<(Cause, [f64; 2])> {
    let passives = || influences.iter().filter(|influence| influence.from == 0);
    let share = |influence: &Influence, (name, stat): (&str, Ability)| {
        let raises = |other: &&Influence| [stat, Ability::AllStats].contains(&other.ability);
        let points = sum_named(starter, name).map_or(0.0, |sum| sum.total().to_num());
        if !raises(&influence) || points <= 0.0 {
            return 0.0;
        }
        let added: f64 = passives().filter(raises).map(|other| other.value).sum();
        influence.value / (points + (points * (points - added).max(0.0)).sqrt())
    };
    let stats = [("Speed", Ability::Speed), ("Power", Ability::Power)];
    (passives().map(|influence| (influence.cause, stats.map(|stat| share(influence, stat)))))
        .filter(|(_, shares)| *shares != [0.0; 2])
        .collect()
}

impl Build {
    pub fn of(race: &Timeline, runner: usize, influences: &[Influence]) -> Self {
        let starter = &race.starters[runner];
        Self {
            rules: race.rules,
            top_spurt: top_spurt(starter),
            full_spurt: race.outcome.as_ref().is_some_and(|outcome| outcome.runners[runner].full_spurt),
            passives: passive_shares(starter, influences),
        }
    }

    /// `common_share` is the part of her acceleration that she has in common with her rival.
    pub fn push(&self, stride: &Stride, limits: &Limits, common_share: f64, pushes: &mut Pushes) {
        pushes.values_mut().for_each(|push| *push = Push::default());
        for &term in SpeedTerm::VARIANTS.iter().filter(|&&term| stride.frame.target[term] != 0) {
            if let Some(cause) = self.cause_of(term, stride) {
                pushes.entry(cause).or_default().target += stride.frame.target[term].to_num::<f64>();
            }
        }
        self.split_spurt(stride, pushes);

        let [plain, boost] = limits.gain_on(stride);
        let boosted_by =
            if stride.frame.states.contains(States::POWER_RELEASE) { Cause::Reserves } else { Cause::Duel };
        pushes.entry(Cause::Start).or_default().gain += plain * common_share;
        pushes.entry(Cause::Power).or_default().gain += plain * (1.0 - common_share);
        pushes.entry(boosted_by).or_default().gain += boost;

        let from_speed = pushes.entry(Cause::Speed).or_default().target;
        for &(cause, [of_speed, of_power]) in &self.passives {
            pushes.entry(Cause::Speed).or_default().target -= from_speed * of_speed;
            pushes.entry(Cause::Power).or_default().gain -= plain * of_power;
            let push = pushes.entry(cause).or_default();
            push.target += from_speed * of_speed;
            push.gain += plain * of_power;
        }
        push_skills(stride, pushes);
    }

    /// Skills are pushed one by one, from their effects.
    fn cause_of(&self, term: SpeedTerm, stride: &Stride) -> Option<Cause> {
        Some(match term {
            SpeedTerm::Base | SpeedTerm::Going => Cause::Start,
            SpeedTerm::Style => Cause::Style,
            SpeedTerm::SpeedStat => Cause::Speed,
            SpeedTerm::Spurt if self.rules == Rules::Classic => Cause::FinishingRun,
            SpeedTerm::Spurt => Cause::Spurt,
            SpeedTerm::Noise => Cause::Wander,
            // Only position keeping asks for a target beyond the bounds.
            SpeedTerm::PositionKeep | SpeedTerm::Bounds => match stride.frame.states.contains(States::RUSHED)
            {
                true => Cause::Rushing,
                false => Cause::PositionKeep,
            },
            SpeedTerm::Slope if stride.frame.target[term] < 0 => Cause::Power,
            SpeedTerm::Slope => Cause::Downhill,
            SpeedTerm::ForceIn => Cause::CuttingIn,
            SpeedTerm::MoveLane => {
                let skill = stride.active().find(|influence| influence.ability == Ability::LaneSpeed);
                skill.map_or(Cause::CuttingIn, |influence| influence.cause)
            }
            SpeedTerm::Skills => return None,
            SpeedTerm::SpotStruggle => Cause::SpotStruggle,
            SpeedTerm::Duel | SpeedTerm::Battle => Cause::Duel,
            SpeedTerm::CompeteBeforeSpurt | SpeedTerm::SecureLead => Cause::Contests,
            SpeedTerm::LimitBreak => Cause::Reserves,
            SpeedTerm::Exhaustion => Cause::OutOfHp,
            SpeedTerm::Weight => Cause::Weight,
            SpeedTerm::Form => Cause::Form,
            SpeedTerm::Ride => Cause::Ride,
            SpeedTerm::Pack => Cause::Pack,
        })
    }

    /// Credits her build with a full spurt from the start of the late race, and leaves under
    /// [`Cause::Spurt`] only how far she fell short of it.
    fn split_spurt(&self, stride: &Stride, pushes: &mut Pushes) {
        let is_late = stride.before.phase >= Phase::Late || stride.frame.states.contains(States::SPURT);
        let Some([top, from_speed, from_guts]) = self.top_spurt.filter(|_| is_late) else { return };
        let term = |term| stride.frame.target[term].to_num::<f64>();
        let styled = term(SpeedTerm::Base) + term(SpeedTerm::Style);
        let shortfall = styled + term(SpeedTerm::SpeedStat) + term(SpeedTerm::Spurt) - top;
        // With a full spurt, any difference comes from a stat that changed in the race.
        let changed = if self.full_spurt { shortfall } else { 0.0 };
        pushes.entry(Cause::Style).or_default().target += top - from_speed - from_guts - styled;
        pushes.entry(Cause::Speed).or_default().target += from_speed - term(SpeedTerm::SpeedStat) + changed;
        pushes.entry(Cause::Guts).or_default().target += from_guts;
        pushes.entry(Cause::Spurt).or_default().target = shortfall - changed;
    }
}

fn push_skills(stride: &Stride, pushes: &mut Pushes) {
    for &Influence { cause, ability, value, .. } in stride.active() {
        match ability {
            Ability::TargetSpeed => pushes.entry(cause).or_default().target += value,
            Ability::Acceleration => pushes.entry(cause).or_default().gain += value,
            Ability::CurrentSpeed | Ability::CurrentSpeedWithDecay => {
                pushes.entry(cause).or_default().bonus += value
            }
            _ => {}
        }
    }
    for influence in stride.expired().filter(|influence| influence.ability == Ability::CurrentSpeedWithDecay)
    {
        pushes.entry(influence.cause).or_default().jolt += influence.value;
    }
}
