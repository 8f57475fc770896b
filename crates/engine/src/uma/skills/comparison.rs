//! Comparing a live term with its number, and knowing how long a failed one must go on failing.

use super::history::Timers;
use crate::skill::{Comparison, Keyword, Term};
use crate::uma::{UmaPlan, UmaRace, ticks};
use crate::units::{Fixed, Tick};
use crate::{Rules, States};

/// What must happen before a failed test can pass.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    /// Her place changes, or one of her skills fires.
    Place,
    /// Someone begins to rush.
    Rush,
    /// She gains her first overtake target, or loses her last.
    Targets,
    /// A count of seconds reaches the term's number.
    Seconds,
    NextTick,
}

impl Wait {
    fn of(term: Term) -> Self {
        use Keyword::*;
        match term.keyword {
            Order
            | OrderRate
            | ChangeOrderUpMiddle
            | ChangeOrderUpEndAfter
            | ChangeOrderUpFinalcornerAfter
            | OrderRateIn20Continue
            | OrderRateIn40Continue
            | OrderRateIn50Continue
            | OrderRateIn80Continue
            | OrderRateOut20Continue
            | OrderRateOut40Continue
            | OrderRateOut50Continue
            | OrderRateOut70Continue
            | ActivateCountAll
            | ActivateCountStart
            | ActivateCountMiddle
            | ActivateCountEndAfter
            | ActivateCountLaterHalf
            | ActivateCountHeal
            | IsUsedSkillId
            | IsUsedSkillIdWithDetailOne => Self::Place,
            ChangeOrderOnetime | IsActivateAnySkill | IsActivateHealSkill
                if !term.comparison.holds(0, term.value) =>
            {
                Self::Place
            }
            IsOvertake => Self::Targets,
            IsTemptation
            | TemptationCount
            | TemptationCountInfront
            | TemptationCountBehind
            | TemptationOpponentCountInfront
            | TemptationOpponentCountBehind
            | RunningStyleTemptationCountNige
            | RunningStyleTemptationCountSenko
            | RunningStyleTemptationCountSashi
            | RunningStyleTemptationCountOikomi
            | RunningStyleTemptationOpponentCountNige
            | RunningStyleTemptationOpponentCountSenko
            | RunningStyleTemptationOpponentCountSashi
            | RunningStyleTemptationOpponentCountOikomi => Self::Rush,
            keyword
                if matches!(term.comparison, Comparison::AtLeast | Comparison::Greater)
                    && (keyword == Accumulatetime || Timers::read_by(term).is_some()) =>
            {
                Self::Seconds
            }
            _ => Self::NextTick,
        }
    }
}

/// A term as a range of values that pass, or that fail.
pub struct LiveTerm {
    pub term: Term,
    lowest: Fixed,
    highest: Fixed,
    inside: bool,
    wait: Wait,
}

/// The place that a percentage of the field comes to, to the nearest.
pub fn place_at(percent: i64, field_size: usize) -> i64 {
    (field_size as i64 * percent + 50) / 100
}

impl LiveTerm {
    pub fn new(term: Term, field_size: usize) -> Self {
        use Keyword::*;
        let (comparison, value) = match term.keyword {
            OrderRate => (term.comparison, Fixed::from_num(place_at(term.value.into(), field_size))),
            BashinDiffInfront | BashinDiffBehind => {
                (term.comparison, Rules::Uma.length().saturating_mul_int(term.value.into()))
            }
            // Their number names a skill or an ability, and their value says whether it is so.
            IsUsedSkillId
            | IsUsedSkillIdWithDetailOne
            | IsOtherCharacterActivateAdvantageSkill
            | IsPopularityTopCharacterActivateAdvantageSkill => {
                (Comparison::Equal, Fixed::from_num(term.asks_for(true)))
            }
            _ => (term.comparison, Fixed::from_num(term.value)),
        };
        // Seconds are rounded down, so a number stands for the whole second that begins with it.
        let in_seconds = term.keyword == Accumulatetime || Timers::read_by(term).is_some();
        let top = if in_seconds { value.saturating_add(Fixed::ONE - Fixed::DELTA) } else { value };
        let (lowest, highest, inside) = match comparison {
            Comparison::Equal => (value, top, true),
            Comparison::NotEqual => (value, top, false),
            Comparison::AtMost => (Fixed::MIN, top, true),
            Comparison::Greater => (Fixed::MIN, top, false),
            Comparison::AtLeast => (value, Fixed::MAX, true),
            Comparison::Less => (value, Fixed::MAX, false),
        };
        Self { term, lowest, highest, inside, wait: Wait::of(term) }
    }

    /// Orders a clause's tests: first those that fail for long, and last those that scan the field.
    pub fn cost(&self) -> u8 {
        use Keyword::*;
        match self.term.keyword {
            NearCount | NearInfrontCount | Visiblehorse | IsSurrounded => 3,
            Phase | Accumulatetime => 2,
            _ => u8::from(self.wait == Wait::NextTick),
        }
    }
}

impl UmaRace {
    /// `None` if the test passes, or else the first tick on which it might, unless something happens first.
    #[inline(always)]
    pub(super) fn fails_until(
        &self,
        plan: &UmaPlan,
        runner: usize,
        slot: usize,
        test: &LiveTerm,
    ) -> Option<(Tick, Wait)> {
        let Some(value) = self.live_value(plan, runner, slot, test.term) else {
            return Some((self.tick + 1, Wait::NextTick));
        };
        if (test.lowest <= value && value <= test.highest) == test.inside {
            return None;
        }
        let until = match test.wait {
            Wait::Place | Wait::Targets => Tick::MAX,
            Wait::Rush if !self.racers.iter().any(|racer| racer.is(States::RUSHED)) => Tick::MAX,
            Wait::Seconds => {
                self.tick
                    + ticks((Fixed::from_num(test.term.value.min(1000)) - value).max(Fixed::ZERO)).max(1)
            }
            Wait::Rush | Wait::NextTick => self.tick + 1,
        };
        Some((until, test.wait))
    }
}
