//! Which skills a runner could learn and use.

use furlong_engine::skill::{Ability, Effect, Rarity, Skill, Target};
use furlong_engine::{Era, Field, Prepared};

use crate::{FIRST_GAME_SKILL, Listing, Result, Setup, SkillBook, SkillSource};

/// What the game adds to a unique skill's id for the form that another runner inherits.
const INHERITED: u32 = 800_000;

/// The skills that the runner in this row could learn and use: white or gold, on her server, above
/// any form that she holds, and able to fire on this course and day. They are the game's if the field's
/// are, or if the field has none and there is game data; otherwise ours and the user's.
pub fn usable_skills<'a>(setup: &Setup, row: usize, book: &'a SkillBook) -> Result<Vec<&'a Listing>> {
    let Field::Uma(field) = &setup.locked.field else { return Ok(Vec::new()) };
    let race = Prepared::new(&setup.locked)?;
    let owned: Vec<u32> = field.runners[row].skills.iter().map(|owned| owned.id).collect();
    let range = range_of(field.skills.iter().map(|skill| skill.id), book);
    let is_usable = |(listing, skill): &(&Listing, &Skill)| {
        book.can_learn(listing.id, &owned, field.era)
            && !owned.iter().any(|&own| is_inherited_from(listing.id, own))
            && !race.skill_reach(row, skill).is_empty()
    };
    Ok(for_sale(book, range, field.era).filter(is_usable).map(|(listing, _)| listing).collect())
}

/// Which of the book's skills a field draws on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Range {
    Game,
    Ours,
}

pub(super) fn range_of(owned: impl Iterator<Item = u32>, book: &SkillBook) -> Range {
    let is_the_games = owned.max().is_none_or(|highest| highest >= FIRST_GAME_SKILL);
    if book.game_data().is_some() && is_the_games { Range::Game } else { Range::Ours }
}

/// The skills of a range that can run on this server, with their definitions.
pub(super) fn in_range(book: &SkillBook, range: Range, era: Era) -> impl Iterator<Item = (&Listing, &Skill)> {
    let is_in = move |listing: &&Listing| {
        listing.is_on(era)
            && (listing.source == SkillSource::User
                || (listing.id >= FIRST_GAME_SKILL) == (range == Range::Game))
    };
    book.listings().filter(is_in).filter_map(move |listing| Some((listing, listing.skill(era).ok()?)))
}

/// Those of them that can be bought, and do some good.
pub(super) fn for_sale(book: &SkillBook, range: Range, era: Era) -> impl Iterator<Item = (&Listing, &Skill)> {
    // Where the data has costs, a skill without one cannot be bought.
    let has_costs = book.listings().any(|listing| listing.id >= FIRST_GAME_SKILL && listing.cost.is_some());
    in_range(book, range, era).filter(move |(listing, skill)| {
        (listing.cost.is_some() || !has_costs || listing.id < FIRST_GAME_SKILL)
            && matches!(skill.rarity, Rarity::White | Rarity::Gold)
            && !listing.is_handicap()
            && skill.alternatives.iter().flat_map(|form| &form.effects).any(helps)
    })
}

/// Whether it is the weaker copy of a character's unique skill, which she passes on.
pub(super) fn is_inherited(id: u32) -> bool {
    (900_000..1_000_000).contains(&id)
}

/// Nobody inherits the skill that is her own. A low-star unique is numbered 90,000 below the full one.
pub(super) fn is_inherited_from(id: u32, unique: u32) -> bool {
    is_inherited(id) && [unique, unique.saturating_add(90_000)].contains(&(id - INHERITED))
}

pub(super) fn helps(effect: &Effect) -> bool {
    match effect.ability {
        _ if effect.target != Target::Herself => true,
        Ability::StartDelayFactor => effect.value < 10_000,
        Ability::RushedChance => effect.value < 0,
        Ability::Runaway | Ability::CarnivalPoints | Ability::CarnivalStats | Ability::CarnivalMood => false,
        _ => effect.value > 0,
    }
}
