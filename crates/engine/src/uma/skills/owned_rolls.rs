//! The rolls that each owned skill takes before the gate, beside what a recording shows of it.

use std::ops::Range;

use super::plan::first_occasion;
use super::random_terms::{Choice, Lottery, WINDOW};
use super::watch::{WIT_CHECK, wit_check_chance};
use crate::Firing;
use crate::luck::{Known, KnownRolls, Occasion, Purpose, Stream};
use crate::skill::{Ability, Skill, Term};
use crate::uma::{UmaPlan, UmaRace};
use crate::units::{Fixed, Metres};

/// How far outside a window a firing may seem to be, for where she was between two frames.
const SLACK: Metres = fx!(0.5);

/// One copy of a skill that a runner owns.
pub struct OwnedRolls {
    pub runner: usize,
    pub id: u32,
    pub has_wit_check: bool,
    pub wit_chance: Fixed,
    stream: Stream,
    /// Its random terms in the game's order. A lot has no lottery.
    terms: Vec<Option<Lottery>>,
    /// Whether it fired by its own condition, and whether another skill fired it.
    has_fired: bool,
    was_forced: bool,
    /// Where she was at each firing that needed a window.
    in_windows: Vec<Metres>,
}

impl UmaRace {
    /// Every skill of the field, in the game's order. `whereabouts` is where the runner of a firing was.
    pub fn owned_rolls(
        &self,
        plan: &UmaPlan,
        firings: &[Firing],
        whereabouts: impl Fn(&Firing) -> Metres,
    ) -> Vec<OwnedRolls> {
        let mut all = Vec::new();
        for (runner, racer) in self.racers.iter().enumerate() {
            let (entry, own) =
                (racer.stall.entry, firings.iter().filter(|it| usize::from(it.runner) == runner));
            let forces = |firing: &&Firing| {
                plan.field.skills.iter().any(|it| it.id == firing.skill && it.fires_gold_skills())
            };
            let forcing: Vec<_> = own.clone().filter(forces).collect();
            for planned in &plan.skills[entry] {
                let skill = &plan.field.skills[planned.definition];
                // Of two copies, there is no telling which fired.
                let is_alone = plan.skills[entry].iter().filter(|other| other.id == skill.id).count() == 1;
                let is_forced = |firing: &&Firing| {
                    skill.can_be_forced()
                        && forcing.iter().any(|it| it.tick + 1 == firing.tick && it.skill != skill.id)
                };
                let (forced, fired): (Vec<_>, Vec<_>) =
                    own.clone().filter(|it| it.skill == skill.id && is_alone).partition(is_forced);
                let has_window =
                    |terms: &Vec<Term>| terms.iter().any(|&term| Lottery::of(term, &plan.course).is_some());
                let needs_window = |firing: &&&Firing| {
                    let alternative = skill.alternatives.get(usize::from(firing.alternative));
                    alternative.is_some_and(|it| it.condition.clauses.iter().all(has_window))
                };
                let conditions =
                    skill.alternatives.iter().flat_map(|it| it.precondition.iter().chain([&it.condition]));
                let terms = conditions
                    .flat_map(|it| it.clauses.iter().flatten())
                    .filter(|it| it.is_random(&plan.course));
                all.push(OwnedRolls {
                    runner,
                    id: skill.id,
                    has_wit_check: skill.wit_check,
                    wit_chance: wit_check_chance(plan.builds[entry].base.wit),
                    stream: planned.stream(racer.stall.gate, Purpose::Skill),
                    terms: terms.map(|&term| Lottery::of(term, &plan.course)).collect(),
                    has_fired: !fired.is_empty(),
                    was_forced: !forced.is_empty(),
                    in_windows: fired.iter().filter(needs_window).map(|firing| whereabouts(firing)).collect(),
                });
            }
        }
        all
    }
}

impl Skill {
    fn fires_gold_skills(&self) -> bool {
        self.alternatives
            .iter()
            .flat_map(|it| &it.effects)
            .any(|effect| effect.ability == Ability::FireGoldSkills)
    }
}

impl OwnedRolls {
    pub fn wit_check(&self) -> Occasion {
        self.stream.at(WIT_CHECK)
    }

    pub fn passed_wit_check(&self) -> bool {
        self.has_fired
    }

    pub fn fired_in_window(&self) -> bool {
        !self.in_windows.is_empty()
    }

    /// The roll that was lowest, if another skill picked this one to fire.
    pub fn forced_pick(&self) -> Option<Occasion> {
        self.was_forced.then(|| Stream { purpose: Purpose::SkillEffect, ..self.stream }.at(0))
    }

    /// Makes its terms' rolls in the game's order. Returns whether it then fired inside its windows.
    pub fn draw_terms(&self, mut roll: impl FnMut(Occasion) -> Fixed) -> bool {
        let mut windows = Vec::new();
        for (index, lottery) in self.terms.iter().enumerate() {
            let mut roll = |number| roll(self.stream.at(first_occasion(index) + number));
            match lottery {
                Some(lottery) => windows.extend(lottery.draw(|number, _| roll(number)).0),
                None => drop(roll(0)),
            }
        }
        self.in_windows
            .iter()
            .all(|at| windows.iter().any(|it| (it.start - SLACK..it.end + SLACK).contains(at)))
    }

    /// Adds rolls that put a window where it fired each time. Nothing is known of one that never fired.
    pub fn infer_terms(&self, rolls: &mut KnownRolls) {
        for (index, lottery) in self.terms.iter().enumerate() {
            let mut settle = |number, roll: Option<Fixed>| {
                let known = roll.map_or(Known::guess(fx!(0.5)), |roll| {
                    Known::exactly(roll.clamp(Fixed::ZERO, fx!(0.999999)))
                });
                rolls.entry(self.stream.at(first_occasion(index) + number)).insert_entry(known).get().value
            };
            match lottery {
                Some(lottery) => {
                    let at = |number: u32| self.in_windows.get(number as usize / 2).copied();
                    lottery
                        .draw(|number, choice| settle(number, at(number).and_then(|at| choice.roll_for(at))));
                }
                None => drop(settle(0, Some(Fixed::from(!self.has_fired)))),
            }
        }
    }
}

impl Choice<'_> {
    /// The roll that leads to a window which she enters just before this distance, if any does.
    fn roll_for(&self, at: Metres) -> Option<Fixed> {
        let holding = |stretches: &[Range<Metres>]| {
            stretches.iter().position(|it| (it.start..it.end + WINDOW).contains(&at))
        };
        let length = |stretch: &Range<Metres>| stretch.end - stretch.start;
        match self {
            Self::Stretch(all) => Some((Fixed::from_num(holding(all)?) + fx!(0.5)) / all.len() as i64),
            Self::StretchByLength(all) => {
                let index = holding(all)?;
                Some(
                    (all[..index].iter().map(length).sum::<Metres>() + length(&all[index]) / 2)
                        / all.iter().map(length).sum::<Metres>(),
                )
            }
            Self::Start(starts) => (at - SLACK - starts.start).checked_div(length(starts)),
        }
    }
}
