//! Skills as the game sells them: in groups, of which a runner holds one form.

use std::collections::BTreeMap;

use furlong_engine::Era;
use furlong_engine::skill::{Ability, Effect, Rarity, Skill, Target};

use super::{FIRST_GAME_SKILL, Listing, SkillBook};
use crate::{Entry, SkillRef};

/// The percentage that hint levels 0 to 5 take off a form's price.
const HINT_PERCENT: [u32; 6] = [0, 10, 20, 30, 35, 40];
const FAST_LEARNER_PERCENT: u32 = 10;
/// The highest level of a hint.
pub const MAX_HINT_LEVEL: u8 = HINT_PERCENT.len() as u8 - 1;

/// A skill's place among the forms of one skill, such as `○`, `◎` and the gold above them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SkillForm {
    /// The same for all the forms of a skill.
    pub group: u32,
    /// Higher is better. A handicap (`×`) is below 0.
    pub rank: i32,
}

impl SkillForm {
    /// Above any form that can be bought.
    pub(super) const EVOLVED_RANK: i32 = 9;

    /// For data that states no groups. The game numbers a skill's forms alike but for the last digit.
    pub(super) fn inferred(id: u32, name: &str, rarity: Rarity, skill: Option<&Skill>) -> Self {
        let effects = || skill.iter().flat_map(|skill| &skill.alternatives).flat_map(|one| &one.effects);
        let rank = match (rarity, name.trim_end().chars().last()) {
            _ if effects().next().is_some() && effects().all(harms_owner) => -1,
            (Rarity::White, Some('×')) => -1,
            (Rarity::White, Some('◎')) => 2,
            (Rarity::White, _) => 1,
            _ => 3,
        };
        // Our skills and the user's each stand alone, in groups below any of the game's.
        Self { group: if id < FIRST_GAME_SKILL { id } else { FIRST_GAME_SKILL + id / 10 }, rank }
    }

    /// From the database's `group_id` and `group_rate`.
    pub(super) fn stated(group_id: u32, rank: i32) -> Self {
        Self { group: FIRST_GAME_SKILL.saturating_add(group_id), rank }
    }
}

fn harms_owner(effect: &Effect) -> bool {
    match effect.ability {
        _ if effect.target != Target::Herself => false,
        Ability::StartDelayFactor => effect.value > 10_000,
        Ability::RushedChance | Ability::ExtendRush => effect.value > 0,
        _ => effect.value < 0,
    }
}

/// What lowers the prices that one runner pays.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Discounts {
    /// Hint levels, 1 to [`MAX_HINT_LEVEL`], by the id of the form that each is for.
    pub hints: BTreeMap<u32, u8>,
    /// Whether she has the Fast Learner condition.
    pub fast_learner: bool,
}

impl Discounts {
    /// What she pays for this form alone, rounded down.
    fn price(&self, form: &Listing) -> Option<u32> {
        let level = self.hints.get(&form.id).map_or(0, |&level| level.min(MAX_HINT_LEVEL));
        let off = HINT_PERCENT[usize::from(level)] + FAST_LEARNER_PERCENT * u32::from(self.fast_learner);
        Some((u64::from(form.cost?) * u64::from(100 - off) / 100) as u32)
    }
}

impl Listing {
    /// Whether this server has it, as far as the game data tells.
    pub fn is_on(&self, era: Era) -> bool {
        era == Era::Japan || !self.japan_only
    }

    /// Whether it is a `×` form or the like, which only harms its owner.
    pub fn is_handicap(&self) -> bool {
        self.form.rank < 0
    }

    /// Orders the forms of a group. Where the data ranks two alike, the dearer is the higher.
    fn standing(&self) -> (i32, Option<u32>) {
        (self.form.rank, self.cost)
    }
}

impl SkillBook {
    /// Every form of this skill, itself among them, lowest first.
    pub fn forms(&self, id: u32) -> Vec<&Listing> {
        let by_group = self.index.by_group.get_or_init(|| {
            let mut groups = BTreeMap::<u32, Vec<u32>>::new();
            self.listings()
                .for_each(|listing| groups.entry(listing.form.group).or_default().push(listing.id));
            groups
        });
        let ids = self.get(id).map_or(&[][..], |listing| &by_group[&listing.form.group]);
        let mut forms: Vec<&Listing> = ids.iter().filter_map(|&id| self.get(id)).collect();
        forms.sort_by_key(|form| form.standing());
        forms
    }

    /// The highest form of this skill that is among `owned`.
    pub fn held_form(&self, id: u32, owned: &[u32]) -> Option<&Listing> {
        self.forms(id).into_iter().rfind(|form| owned.contains(&form.id))
    }

    /// Whether a runner who has `owned` could go on to learn this: her server has it, it is no
    /// handicap, and she holds neither it nor a higher form.
    pub fn can_learn(&self, id: u32, owned: &[u32], era: Era) -> bool {
        self.get(id).is_some_and(|wanted| {
            let is_higher = self.held_form(id, owned).is_none_or(|held| held.standing() < wanted.standing());
            wanted.is_on(era) && !wanted.is_handicap() && is_higher
        })
    }

    /// The skill points that it costs a runner who has `owned`: every form up to it that she lacks,
    /// and being rid of a handicap that she holds. `None` where the data has no price for one of those.
    pub fn price(&self, id: u32, owned: &[u32], discounts: &Discounts) -> Option<u32> {
        let wanted = self.get(id)?;
        let held = self.held_form(id, owned);
        let is_due = |form: &&Listing| match form.is_handicap() {
            true => owned.contains(&form.id) != (form.id == id),
            false => {
                (form.id == id || form.standing() < wanted.standing())
                    && held.is_none_or(|held| held.standing() < form.standing())
            }
        };
        let prices = self.forms(id).into_iter().filter(is_due).map(|form| discounts.price(form));
        prices.reduce(|sum, price| Some(sum?.saturating_add(price?))).unwrap_or(Some(0))
    }

    /// Gives her a skill in place of any other form of it. A second copy of the same form is added.
    pub fn give(&self, entry: &mut Entry, id: u32) {
        let Some(group) = self.get(id).map(|listing| listing.form.group) else {
            return entry.skills.push(SkillRef::Id(id));
        };
        let is_other_form = |skill: &&SkillRef| matches!(self.find(skill), Ok(Some(held)) if held.form.group == group && held.id != id);
        for other in entry.skills.iter().filter(is_other_form).cloned().collect::<Vec<_>>() {
            entry.remove_skill(&other);
        }
        entry.skills.push(SkillRef::Id(id));
    }

    /// Makes a runner another character: she takes the model's name, style, aptitudes and skills, and gives up
    /// her own unique skill. Her stats, her other skills and her place in the race stay.
    pub fn recast(&self, entry: &mut Entry, model: Entry) {
        let is_unique = |skill: &&SkillRef| matches!(self.find(skill), Ok(Some(held)) if [Rarity::LowUnique, Rarity::UpgradedUnique, Rarity::Unique].contains(&held.rarity));
        for unique in entry.skills.iter().filter(is_unique).cloned().collect::<Vec<_>>() {
            entry.remove_skill(&unique);
        }
        model.skills.iter().for_each(|skill| entry.remove_skill(skill));
        entry.skills.splice(..0, model.skills);
        let Entry { name, style, aptitudes, character, .. } = model;
        *entry = Entry { name, style, aptitudes, character, ..entry.clone() };
    }
}
