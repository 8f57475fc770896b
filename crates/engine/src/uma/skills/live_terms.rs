//! Terms about her own state and the field, which are tested tick by tick.

use super::random_terms::window_in;
use super::targets::is_helpful;
use super::test::place_at;
use crate::luck::{Dice, Purpose};
use crate::skill::{Ability, Keyword, Term};
use crate::traffic::lanes;
use crate::uma::{Plan, Race, TICK, Uma, start};
use crate::units::{Fixed, Metres, Tick, Widths};
use crate::{Activation, States, Style};

fn whole(value: impl Into<i64>) -> Fixed {
    Fixed::from_bits(value.into() << 32)
}

fn seconds(ticks: Tick) -> Fixed {
    TICK * i64::from(ticks)
}

impl Race {
    /// `None` where there is nothing to measure, which fails any comparison.
    #[inline(always)]
    pub(super) fn live_value(&self, plan: &Plan, runner: usize, slot: usize, term: Term) -> Option<Fixed> {
        use Keyword::*;
        let (racer, body, history) =
            (&self.racers[runner], &self.traffic[runner], &self.skills.histories[runner]);
        let neighbour = |place| self.traffic.in_place(place).map(|other| &self.traffic[other]);
        let threshold = |percent| place_at(percent, self.racers.len());
        let stayed_in =
            |percent| whole(history.places.is_none_or(|(_, worst)| i64::from(worst) <= threshold(percent)));
        let stayed_out =
            |percent| whole(history.places.is_none_or(|(best, _)| i64::from(best) >= threshold(percent)));
        // The start delay is drawn after the gate's skills have fired.
        let delay = || (self.tick > 0).then_some(racer.start_delay);

        Some(match term.keyword {
            Accumulatetime => seconds(self.tick),
            Phase => whole(racer.phase as u8),
            IsLastStraightOnetime => {
                let on_it = plan.course.last_straight_start().is_some_and(|start| body.distance >= start);
                whole(on_it && (!body.stretch.last_straight || self.tick == 0))
            }

            HpPer => (racer.hp * 100 / racer.max_hp).floor(),
            IsHpEmptyOnetime => whole(racer.ran_out_of_hp),
            IsBadstart => whole(delay()? > start::LATE_DELAY),
            IsGoodstart => whole(delay()? <= start::GOOD_DELAY),
            IsLastspurt => whole(racer.is(States::SPURT)),
            Lastspurt => whole(racer.spurt_code(plan)),
            IsTemptation => whole(racer.is(States::RUSHED)),
            TemptationCount => whole(racer.rush.count),
            CompeteFightCount => whole(self.duels.entered_by(runner)),
            LaneType => whole(table![0.2, 0.4, 0.6].iter().filter(|&&edge| body.lane > edge).count() as u8),
            IsMoveLane => whole(u8::from(body.lane_step < 0) + 2 * u8::from(body.lane_step > 0)),
            ActivateCountAll => whole(history.activations_by_phase.iter().sum::<u32>()),
            ActivateCountStart => whole(history.activations_by_phase[0]),
            ActivateCountMiddle => whole(history.activations_by_phase[1]),
            ActivateCountEndAfter => whole(history.activations_by_phase[2] + history.activations_by_phase[3]),
            ActivateCountLaterHalf => whole(history.activations_later_half),
            ActivateCountHeal => whole(history.recoveries),

            Order | OrderRate => whole(body.place),
            OrderRateIn20Continue => stayed_in(20),
            OrderRateIn40Continue => stayed_in(40),
            OrderRateIn50Continue => stayed_in(50),
            OrderRateIn80Continue => stayed_in(80),
            OrderRateOut20Continue => stayed_out(20),
            OrderRateOut40Continue => stayed_out(40),
            OrderRateOut50Continue => stayed_out(50),
            OrderRateOut70Continue => stayed_out(70),
            ChangeOrderOnetime => whole(body.place) - whole(body.previous_place),
            ChangeOrderUpMiddle => whole(history.passes_mid),
            ChangeOrderUpEndAfter => whole(history.passes_late),
            ChangeOrderUpFinalcornerAfter => whole(history.passes_from_final_corner),
            DistanceDiffTop => self.traffic.behind_leader(runner).floor(),
            DistanceDiffTopFloat => (self.traffic.behind_leader(runner) * 10).floor(),
            DistanceDiffRate => {
                let spread = self.traffic.behind_leader(self.traffic.order().last()?);
                (self.traffic.behind_leader(runner) * 100).checked_div(spread).unwrap_or_default()
            }
            BashinDiffInfront => neighbour(body.place - 1)?.distance - body.distance,
            BashinDiffBehind => body.distance - neighbour(body.place + 1)?.distance,
            IsBehindIn => whole(neighbour(body.place + 1).is_some_and(|other| other.lane < body.lane)),
            InfrontNearLaneTime => seconds(history.near_in_front),
            BehindNearLaneTime => seconds(history.near_behind),
            BehindNearLaneTimeSet1 => seconds(history.loosely_near_behind),
            IsOvertake => whole(!self.traffic.overtake_targets(runner).is_empty()),
            BlockedFront => whole(body.front.is_some()),
            BlockedFrontContinuetime => seconds(history.blocked_front),
            BlockedSideContinuetime => seconds(history.blocked_side),
            BlockedAllContinuetime => seconds(history.blocked_all),
            OvertakeTargetTime => seconds(history.chased),
            OvertakeTargetNoOrderUpTime => seconds(history.chasing),
            _ => self.scanned_value(plan, runner, slot, term)?,
        })
    }

    /// The keywords that search the field or the log of activations.
    #[inline(never)]
    fn scanned_value(&self, plan: &Plan, runner: usize, slot: usize, term: Term) -> Option<Fixed> {
        use Keyword::*;
        let (racer, body) = (&self.racers[runner], &self.traffic[runner]);
        let around = |inside: fn(Metres, Widths) -> bool| {
            self.traffic.around(runner).filter(|&(_, ahead, outside)| inside(ahead, outside)).count() as u8
        };
        let rushed = |counts: &dyn Fn(usize) -> bool| {
            let all = 0..self.racers.len();
            whole(all.filter(|&other| self.racers[other].is(States::RUSHED) && counts(other)).count() as u8)
        };
        let ahead = |other: usize| self.traffic[other].place < body.place;
        let behind = |other: usize| self.traffic[other].place > body.place;
        let opponent = |other: usize| other != runner && !self.are_teammates(plan, runner, other);
        let of_style = |style: Style| rushed(&|other| self.racers[other].style.group() == style);
        let opponents_of_style =
            |style: Style| rushed(&|other| self.racers[other].style.group() == style && opponent(other));
        let own = |activation: &&Activation| usize::from(activation.runner) == runner;
        let used = |first_only: bool| {
            let mut slots = plan.skills[racer.stall.entry].iter().zip(&self.skills.hands[runner].slots);
            whole(slots.any(|(planned, slot)| {
                i64::from(plan.field.skills[planned.definition].id) == i64::from(term.value)
                    && (slot.fired[0] || slot.fired[1] && !first_only)
            }))
        };
        let helped = |by: &dyn Fn(usize) -> bool| {
            let fired = self
                .skills
                .just_fired(self.tick)
                .filter(|it| it.tick > 0 && !own(it) && by(it.runner.into()));
            let mut effects = fired
                .flat_map(|activation| &activation.effects)
                .filter(|effect| is_helpful(effect.ability, effect.value));
            whole(effects.any(|effect| term.value == -1 || effect.ability as i32 == term.value))
        };

        Some(match term.keyword {
            NearCount => {
                whole(around(|ahead, outside| ahead.abs() < fx!(3) && outside.abs() < lanes!(Uma, 3)))
            }
            NearInfrontCount => {
                whole(around(|ahead, outside| ahead > 0 && ahead < fx!(3) && outside.abs() < lanes!(Uma, 3)))
            }
            Visiblehorse => whole(self.traffic.visible(runner).count() as u8),
            IsSurrounded => whole(
                around(|ahead, outside| ahead.abs() < fx!(1.5) && outside > 0 && outside < lanes!(Uma, 3))
                    > 0
                    && around(|ahead, outside| {
                        ahead > 0 && ahead < fx!(3) && outside.abs() < lanes!(Uma, 1.5)
                    }) > 0
                    && around(|ahead, outside| {
                        ahead < 0 && ahead > fx!(-3) && outside.abs() < lanes!(Uma, 1.5)
                    }) > 0,
            ),
            TemptationCountInfront => rushed(&ahead),
            TemptationCountBehind => rushed(&behind),
            TemptationOpponentCountInfront => rushed(&|other| ahead(other) && opponent(other)),
            TemptationOpponentCountBehind => rushed(&|other| behind(other) && opponent(other)),
            RunningStyleTemptationCountNige => of_style(Style::Front),
            RunningStyleTemptationCountSenko => of_style(Style::Pace),
            RunningStyleTemptationCountSashi => of_style(Style::Late),
            RunningStyleTemptationCountOikomi => of_style(Style::End),
            RunningStyleTemptationOpponentCountNige => opponents_of_style(Style::Front),
            RunningStyleTemptationOpponentCountSenko => opponents_of_style(Style::Pace),
            RunningStyleTemptationOpponentCountSashi => opponents_of_style(Style::Late),
            RunningStyleTemptationOpponentCountOikomi => opponents_of_style(Style::End),
            RemainDistanceViewerId => {
                let player =
                    self.racers.iter().position(|other| plan.field.runners[other.stall.entry].player)?;
                plan.course.distance() - self.traffic[player].distance.floor()
            }
            RunAtFullSpeedRandom => {
                let planned = &plan.skills[racer.stall.entry][slot];
                let id = plan.field.skills[planned.definition].id;
                let stretch = racer.spurt.full_throttle_from?..plan.course.distance();
                let mut dice =
                    Dice::for_skill(&self.seed, racer.stall.gate, Purpose::FullThrottle, id, planned.copy);
                whole(window_in(&stretch, &mut dice, 0).contains(&body.distance))
            }
            ActivateCountAllTeam => {
                let team = (0..self.racers.len()).filter(|&other| !opponent(other));
                whole(team.flat_map(|member| self.skills.histories[member].activations_by_phase).sum::<u32>())
            }
            IsActivateAnySkill => whole(self.skills.just_fired(self.tick).any(|it| own(&it))),
            IsActivateHealSkill => {
                whole(self.skills.just_fired(self.tick).filter(own).any(Activation::recovers))
            }
            IsActivateOtherSkillDetail => whole(self.skills.hands[runner].slots[slot].times_fired > 0),
            IsUsedSkillId => used(false),
            IsUsedSkillIdWithDetailOne => used(true),
            IsOtherCharacterActivateAdvantageSkill => helped(&|_| true),
            IsPopularityTopCharacterActivateAdvantageSkill => {
                helped(&|other| self.racers[other].stall.entry == plan.favourite())
            }
            keyword => unreachable!("{keyword} is settled before the race"),
        })
    }
}

impl Activation {
    pub(super) fn recovers(&self) -> bool {
        self.effects.iter().any(|effect| effect.ability == Ability::Recovery && effect.value > 0)
    }
}
