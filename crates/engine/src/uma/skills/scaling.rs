//! How level, value scaling and duration scaling change what a skill lists.

use crate::luck::Occasion;
use crate::maths::tier;
use crate::skill::{Ability, DurationScaling, ValueScaling};
use crate::uma::{TICK, UmaPlan, UmaRace};
use crate::units::{Fixed, Metres, Seconds};
use crate::{DistanceType, Stat};

const FIVE_TIERS: [Fixed; 5] = table![0.8, 0.9, 1, 1.1, 1.2];
/// A card does not say how a career scenario went, so those scalings take their top tier.
const TOP_SCENARIO_FACTOR: Fixed = fx!(1.2);
const TOP_FAN_LOVE_FACTOR: Fixed = fx!(3);
const FAR_BEHIND: Metres = fx!(20);
/// Nakayama's 2500 m, and the fans that its bonus asks for.
const GRAND_PRIX: (u32, u32, u32) = (10005, 2500, 146_738);

pub fn level_factor(ability: Ability, level: u8) -> Fixed {
    use Ability::*;
    let factors = match ability {
        TargetSpeed => table![1, 1.01, 1.04, 1.07, 1.1, 1.13, 1.16, 1.19, 1.22, 1.25],
        Acceleration => table![1, 1.02, 1.04, 1.06, 1.08, 1.1, 1.125, 1.15, 1.175, 1.2],
        Speed | Stamina | Power | Guts | Wit | AllStats => {
            table![1, 1.01, 1.02, 1.03, 1.04, 1.05, 1.06, 1.07, 1.08, 1.1]
        }
        FireGoldSkills | EvolvedDuration => return Fixed::ONE,
        _ => table![1, 1.02, 1.04, 1.06, 1.08, 1.1, 1.12, 1.14, 1.16, 1.18],
    };
    factors[usize::from(level) - 1]
}

impl UmaRace {
    pub(super) fn scaled_value(
        &mut self,
        plan: &UmaPlan,
        runner: usize,
        value: Fixed,
        scaling: ValueScaling,
        roll: Occasion,
    ) -> Fixed {
        use ValueScaling::*;
        let (racer, history) = (&self.racers[runner], &self.skills.histories[runner]);
        let (card, course) = (&plan.field.runners[racer.stall.entry], &plan.course);
        let count = |count: u32| Fixed::saturating_from_num(count);
        let team = |stat: Stat| {
            let members = (0..self.racers.len())
                .filter(|&other| other == runner || self.are_teammates(plan, runner, other));
            let total = members.map(|member| plan.builds[self.racers[member].stall.entry].base[stat]).sum();
            tier(total, &table![1200, 1800, 2600, 3600], &FIVE_TIERS)
        };
        let plus = |bonus: Fixed, earned: bool| if earned { value + bonus } else { value };
        let far_behind = self.traffic.behind_leader(runner) >= FAR_BEHIND;

        value
            * match scaling {
                Direct => Fixed::ONE,
                SkillCount => Fixed::ONE + count((card.skills.len() - 1).min(20) as u32) / 100,
                TeamSpeed => team(Stat::Speed),
                TeamStamina => team(Stat::Stamina),
                TeamPower => team(Stat::Power),
                TeamGuts => team(Stat::Guts),
                TeamWit => team(Stat::Wit),
                Random | RandomTwin => table![0, 0.02, 0.04][self.luck.tier(roll, table![0.61, 0.91])],
                CareerWins => tier(count(card.career_wins), &table![6, 14, 18, 25], &FIVE_TIERS),
                LateCornerPasses => {
                    tier(count(history.passes_on_late_corners), &table![2, 3, 4], &table![1, 1.1, 1.2, 1.25])
                }
                Fans => tier(count(card.fans), &table![20000, 50000, 100000, 160000], &FIVE_TIERS),
                HighestStat => {
                    let highest = card.stats.into_array().into_iter().max().unwrap_or_default();
                    tier(highest.into(), &table![600, 800, 1000, 1100], &FIVE_TIERS)
                }
                GreenSkills => tier(count(history.green_skills), &table![3, 5, 6], &table![0, 1, 2, 3]),
                MidRaceSideBlock => self.side_block_factor(runner),
                SpeedFrom1700 => {
                    tier(racer.stats.speed, &table![1700, 1800, 1900, 2000], &table![0, 1, 2, 3, 4])
                }
                SpeedFrom1400 => tier(racer.stats.speed, &table![1400, 1600], &table![1, 2, 3]),
                LargestLead => tier(history.largest_lead, &table![10, 25], &table![1, 1.4, 1.8]),
                OverseasAptitude | UafWins | CookingPoints | ResearchLevel | DevelopmentPoints | InnRank
                | TeamRank | ExcitementPoints => TOP_SCENARIO_FACTOR,
                FanLove => TOP_FAN_LOVE_FACTOR,
                BehindLeader => return plus(fx!(0.1), far_behind),
                FarBehindLeader => return plus(fx!(0.2), far_behind),
                MediumDistance => return plus(fx!(0.2), course.distance_type() == DistanceType::Medium),
                MileOrGrandPrix if course.distance_type() == DistanceType::Mile => return value + fx!(0.1),
                MileOrGrandPrix => {
                    return plus(
                        fx!(0.2),
                        (course.track_id, course.distance_m, card.fans.min(GRAND_PRIX.2)) == GRAND_PRIX,
                    );
                }
            }
    }

    /// Before the scaling by course distance. Passes add to a duration later, as they happen.
    pub(super) fn scaled_duration(
        &self,
        runner: usize,
        listed: Seconds,
        scaling: DurationScaling,
    ) -> Seconds {
        use DurationScaling::*;
        let racer = &self.racers[runner];
        listed
            * match scaling {
                Direct | Passes => Fixed::ONE,
                BehindLeader => (fx!(0.8) + self.traffic.behind_leader(runner) / fx!(62.5)).min(fx!(1.6)),
                HpFrom2000 => tier(
                    self.strides.hp(runner),
                    &table![2000, 2400, 2600, 2800, 3000, 3200, 3500],
                    &table![1, 1.5, 2, 2.2, 2.5, 3, 3.5, 4],
                ),
                HpFrom1500 => {
                    tier(self.strides.hp(runner), &table![1500, 1800, 2000, 2100], &table![1, 1.5, 2, 2.5, 3])
                }
                MidRaceSideBlock => self.side_block_factor(runner),
                Uphills => return listed + fx!(0.5) * i64::from(racer.downhill.uphills_completed.min(4)),
            }
    }

    fn side_block_factor(&self, runner: usize) -> Fixed {
        let ongoing = self.skills.spells.blocked_side_mid_race.length(runner, self.tick);
        let longest = TICK * i64::from(self.skills.histories[runner].longest_mid_side_block.max(ongoing));
        tier(longest, &table![2, 4, 6], &table![1, 2, 3, 4])
    }
}
