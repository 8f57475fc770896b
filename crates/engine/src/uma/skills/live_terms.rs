//! Terms about her own state and the field, which are tested tick by tick.

use super::comparison::place_at;
use super::history::Spell;
use super::random_terms::window_in;
use super::targets::is_helpful;
use crate::luck::Purpose;
use crate::skill::{Ability, Keyword, Term};
use crate::traffic::lanes;
use crate::uma::{TICK, Uma, UmaPlan, UmaRace, start, ticks};
use crate::units::{Fixed, Metres, Tick, Widths};
use crate::{Activation, States, Style};

/// A lane change counts once it has gone on this long.
const LANE_MOVE: i32 = ticks(fx!(1)) as i32;

fn whole(value: impl Into<i64>) -> Fixed {
    Fixed::from_bits(value.into() << 32)
}

fn seconds(ticks: Tick) -> Fixed {
    TICK * i64::from(ticks)
}

impl UmaRace {
    /// `None` where there is nothing to measure, which fails any comparison.
    #[inline(always)]
    pub(super) fn live_value(&self, plan: &UmaPlan, runner: usize, slot: usize, term: Term) -> Option<Fixed> {
        use Keyword::*;
        let (racer, body, history) =
            (&self.racers[runner], &self.traffic[runner], &self.skills.histories[runner]);
        let (traffic, spells) = (&self.traffic, &self.skills.spells);
        let spell = |spell: &Spell| seconds(spell.length(runner, self.tick));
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
                let (distance, gain) = (traffic.distances[runner], traffic.gains[runner].max(1));
                whole((distance - gain + 1..=distance).contains(&plan.duels_from))
            }

            HpPer => (self.strides.hp(runner) * 100 / racer.max_hp).floor(),
            IsHpEmptyOnetime => whole(racer.emptied_at.is_some_and(|tick| tick + 1 == self.tick)),
            IsBadstart => whole(delay()? > start::LATE_DELAY),
            IsGoodstart => whole(delay()? < start::GOOD_DELAY),
            IsLastspurt => whole(racer.is(States::SPURT)),
            Lastspurt => whole(racer.spurt.code()?),
            IsTemptation => whole(racer.is(States::RUSHED)),
            TemptationCount => whole(racer.rush.count),
            CompeteFightCount => whole(self.duels.entered_by(runner)),
            LaneType => {
                whole(table![0.2, 0.4, 0.6].iter().filter(|&&edge| traffic.lane(runner) > edge).count() as u8)
            }
            IsMoveLane if traffic.sideways.moving_ticks[runner] < LANE_MOVE => Fixed::ZERO,
            IsMoveLane => whole(1 + u8::from(traffic.sideways.headings[runner] > 0)),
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
                (self.traffic.behind_leader(runner) * 100).checked_div(spread).unwrap_or_default().floor()
            }
            BashinDiffInfront => {
                traffic.distance(traffic.in_place(body.place - 1)?) - traffic.distance(runner)
            }
            BashinDiffBehind => {
                traffic.distance(runner) - traffic.distance(traffic.in_place(body.place + 1)?)
            }
            IsBehindIn => whole(traffic.lane(traffic.in_place(body.place + 1)?) < traffic.lane(runner)),
            InfrontNearLaneTime => spell(&spells.near_in_front),
            BehindNearLaneTime => spell(&spells.near_behind),
            BehindNearLaneTimeSet1 => spell(&spells.loosely_near_behind),
            IsOvertake => whole(traffic.targets.chasers.contains(runner)),
            BlockedFront => whole(traffic.front_blocker(runner).is_some()),
            BlockedFrontContinuetime => spell(&spells.blocked_front),
            BlockedSideContinuetime => spell(&spells.blocked_side),
            BlockedAllContinuetime => spell(&spells.blocked_front).min(spell(&spells.blocked_side)),
            OvertakeTargetTime => spell(&spells.chased),
            OvertakeTargetNoOrderUpTime => spell(&spells.chasing),
            _ => self.scanned_value(plan, runner, slot, term)?,
        })
    }

    /// The keywords that search the field or the log of activations.
    #[inline(never)]
    fn scanned_value(&self, plan: &UmaPlan, runner: usize, slot: usize, term: Term) -> Option<Fixed> {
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
            let mut slots = plan.skills[racer.stall.entry].iter().zip(&self.skills.lists[runner].slots);
            whole(slots.any(|(planned, slot)| {
                i64::from(planned.id) == i64::from(term.value)
                    && (slot.fired[0] || slot.fired[1] && !first_only)
            }))
        };
        let helped = |by: &dyn Fn(usize) -> bool| {
            let fired = self.skills.just_fired(self.tick).filter(|it| {
                (1..self.tick).contains(&it.tick) && opponent(it.runner.into()) && by(it.runner.into())
            });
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
            Visiblehorse => whole(self.traffic.scan.visible.set_of(runner).count() as u8),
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
                plan.course.distance() - self.traffic.distance(player).floor()
            }
            RunAtFullSpeedRandom => {
                let stream =
                    plan.skills[racer.stall.entry][slot].stream(racer.stall.gate, Purpose::FullThrottle);
                let stretch = racer.spurt.full_throttle_from?..plan.course.distance();
                whole(
                    window_in(&stretch, |_| stream.roll_once(&self.seed))
                        .contains(&self.traffic.distance(runner)),
                )
            }
            ActivateCountAllTeam => {
                let team = (0..self.racers.len()).filter(|&other| !opponent(other));
                whole(team.flat_map(|member| self.skills.histories[member].activations_by_phase).sum::<u32>())
            }
            IsActivateAnySkill => whole(self.skills.just_fired(self.tick).any(|it| own(&it))),
            IsActivateHealSkill => {
                whole(self.skills.just_fired(self.tick).filter(own).any(Activation::recovers))
            }
            IsActivateOtherSkillDetail => whole(self.skills.lists[runner].slots[slot].times_fired > 0),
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
