//! The skills of a made-up runner: what a sensible player would give her, and the game would allow.

use std::sync::Arc;

use furlong_engine::skill::{Ability, Effect, Rarity, Skill, Target};
use furlong_engine::{Course, DistanceType, Phase, Prepared, Span, Stats, Style};
use furlong_track::Track;

use super::rivals::Dice;
use super::skills::{Range, for_sale, helps, in_range, is_inherited, is_inherited_from};
use crate::{Card, Entry, FIRST_GAME_SKILL, Listing, Result, SkillBook};

const STYLES: [Style; 4] = [Style::Front, Style::Pace, Style::Late, Style::End];
const MOST_INHERITED: usize = 2;

/// What a runner is built to do.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Win,
    Hinder,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Recovery,
    Acceleration,
    Debuff,
    Other,
}

struct Choice<'a> {
    listing: &'a Listing,
    kind: Kind,
    /// A rough guess, in metres. It only has to tell useful skills from idle ones.
    worth: f64,
}

/// The skills that can fire on one course and day, by style.
pub(super) struct Catalogue<'a> {
    learnt: Vec<Vec<Choice<'a>>>,
    uniques: Vec<Vec<u32>>,
    distance: DistanceType,
}

impl<'a> Catalogue<'a> {
    pub fn new(card: &Card, track: &Arc<Track>, range: Range, book: &'a SkillBook) -> Result<Self> {
        let probes = STYLES.map(|style| Entry::uma("", style, Stats::from_fn(|_| 900)));
        let card = Card { runners: [probes.clone(), probes].concat(), ..card.clone() };
        let race = Prepared::new(&card.lock_on(track.clone(), book)?.locked)?;
        let learnt = |row| {
            let choice =
                |(listing, skill)| Choice::of(listing, skill, &race.skill_reach(row, skill), &track.course);
            for_sale(book, range, card.era).filter_map(choice).collect()
        };
        let uniques = |row| {
            let fires = |(_, skill): &(_, &Skill)| {
                skill.rarity == Rarity::Unique && !race.skill_reach(row, skill).is_empty()
            };
            in_range(book, range, card.era).filter(fires).map(|(listing, _)| listing.id).collect()
        };
        let rows = 0..STYLES.len();
        let distance = track.course.distance_type();
        Ok(Self {
            learnt: rows.clone().map(learnt).collect(),
            uniques: rows.map(uniques).collect(),
            distance,
        })
    }

    /// Gives her a unique skill that none of `mates` has, and with it her character, and then others up to `count`.
    pub fn train(&self, entry: &mut Entry, (role, count): (Role, usize), mates: &[Entry], dice: &mut Dice) {
        let style = STYLES.iter().position(|&style| Some(style) == entry.style).unwrap_or(0);
        let is_free = |&id: &u32| {
            mates
                .iter()
                .all(|mate| character_of(id).is_none_or(|character| mate.character != Some(character)))
        };
        let uniques: Vec<u32> = self.uniques[style].iter().copied().filter(is_free).collect();
        let unique = (!uniques.is_empty()).then(|| *dice.pick(&uniques));
        if let Some(id) = unique {
            entry.add_skill(id, 3 + dice.below(3) as u8);
            entry.character = character_of(id);
        }
        let mut wanted: Vec<(f64, &Choice)> = (self.learnt[style].iter())
            .filter(|choice| unique.is_none_or(|own| !is_inherited_from(choice.listing.id, own)))
            .map(|choice| {
                let keenness =
                    if (choice.kind == Kind::Debuff) == (role == Role::Hinder) { 1.0 } else { 0.15 };
                (choice.worth.sqrt() * keenness * (1 + dice.below(100)) as f64, choice)
            })
            .collect();
        wanted.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut held: Vec<&Choice> = Vec::new();
        for (_, choice) in wanted {
            if entry.skills.len() < count && self.has_room(&held, choice, count) {
                entry.add_skill(choice.listing.id, 1);
                held.push(choice);
            }
        }
    }

    fn has_room(&self, held: &[&Choice], new: &Choice, count: usize) -> bool {
        let is_within = |most: usize, is_such: &dyn Fn(&Choice) -> bool| {
            !is_such(new) || held.iter().filter(|it| is_such(it)).count() < most
        };
        is_within(1, &|it| it.listing.form.group == new.listing.form.group)
            && is_within(count.div_ceil(3), &|it| it.listing.rarity == Rarity::Gold)
            && is_within(MOST_INHERITED, &|it| is_inherited(it.listing.id))
            && is_within(self.distance as usize - 1, &|it| it.kind == Kind::Recovery)
            && is_within(3, &|it| it.kind == Kind::Acceleration)
    }
}

/// Unique skill `1VCCC1` belongs to character `1CCC`.
fn character_of(unique: u32) -> Option<u32> {
    (unique >= FIRST_GAME_SKILL).then_some(1000 + unique / 10 % 1000)
}

impl<'a> Choice<'a> {
    /// `None` if it cannot fire, or may do her harm.
    fn of(listing: &'a Listing, skill: &Skill, reach: &[Span], course: &Course) -> Option<Self> {
        let form =
            skill.alternatives.first().filter(|form| !reach.is_empty() && form.effects.iter().all(helps))?;
        let seconds = f64::from(form.duration.max(0)) / 1e4 * f64::from(course.distance_m) / 1000.0;
        // Acceleration tells only as the spurt begins.
        let spurt = (course.phase_start(Phase::Late) * 100).to_num::<i32>();
        let is_timely = reach.iter().any(|span| (spurt - 5000..spurt + 10_000).contains(&span.start));
        let rate = |effect: &Effect| {
            let value = f64::from(effect.value) / 1e4;
            match effect.ability {
                _ if effect.target != Target::Herself => (Kind::Debuff, 1.0),
                Ability::TargetSpeed | Ability::CurrentSpeed | Ability::CurrentSpeedWithDecay => {
                    (Kind::Other, value * seconds)
                }
                Ability::Acceleration if is_timely => (Kind::Acceleration, 4.0 * value * seconds),
                Ability::Recovery => (Kind::Recovery, 60.0 * value),
                Ability::Speed => (Kind::Other, value / 30.0),
                Ability::Stamina | Ability::Power => (Kind::Other, value / 90.0),
                _ => (Kind::Other, 0.05),
            }
        };
        let kind = rate(form.effects.first()?).0;
        Some(Self { listing, kind, worth: form.effects.iter().map(|effect| rate(effect).1).sum() })
    }
}
