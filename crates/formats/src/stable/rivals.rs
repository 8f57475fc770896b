//! Made-up runners of about the field's own class.

use std::sync::Arc;

use furlong_engine::skill::{Ability, Effect, Rarity, Target};
use furlong_engine::{
    DistanceType, Field, MAX_RUNNERS, Maturity, Mood, Prepared, RATINGS, RAW_STATS, Rules, Seed, Stats,
    Style, Tactic,
};
use furlong_track::Track;

use crate::{Card, Entry, FIRST_GAME_SKILL, Listing, Result, Setup, SkillBook, SkillSource};

/// The make-up of an ordinary field, in the order in which places are filled.
const STYLES: [Style; 9] = {
    use Style::*;
    [Pace, Late, Front, End, Pace, Late, Front, Pace, End]
};
const TACTICS: [Tactic; 4] = [Tactic::Stalker, Tactic::Closer, Tactic::Front, Tactic::Stalker];
const USUAL_RATING: u32 = 90;
const USUAL_SKILL_COUNT: usize = 8;

const FIRST_NAMES: [&str; 24] = [
    "Amber", "Brisk", "Cinder", "Dapple", "Ember", "Fable", "Gilded", "Harbour", "Indigo", "Juniper",
    "Kestrel", "Lantern", "Meadow", "Northern", "Opal", "Paper", "Quiet", "Russet", "Saffron", "Thistle",
    "Umber", "Velvet", "Willow", "Zephyr",
];
const SECOND_NAMES: [&str; 23] = [
    "Anthem", "Ballad", "Comet", "Dancer", "Echo", "Fanfare", "Gambit", "Halo", "Island", "Jubilee", "Kite",
    "Lullaby", "Mirage", "Nocturne", "Overture", "Parade", "Quill", "Ribbon", "Sonnet", "Tempest", "Verse",
    "Waltz", "Yarn",
];

/// The skills that the runner in this row could learn and use: white or gold, not yet hers, no
/// handicap, and able to fire on this course and day. They are the game's if the field's are, or if
/// the field has none and there is game data; otherwise ours and the user's.
pub fn usable_skills<'a>(setup: &Setup, row: usize, book: &'a SkillBook) -> Result<Vec<&'a Listing>> {
    let Field::Uma(field) = &setup.locked.field else { return Ok(Vec::new()) };
    let race = Prepared::new(&setup.locked)?;
    let from_game = book.game_data().is_some()
        && (field.skills.is_empty() || field.skills.iter().any(|skill| skill.id >= FIRST_GAME_SKILL));
    // Where the data has costs, a skill without one cannot be bought.
    let has_costs =
        book.listings().any(|listing| listing.source == SkillSource::Game && listing.cost.is_some());
    let is_for_sale = |listing: &Listing| match listing.source {
        SkillSource::Game => from_game && (listing.cost.is_some() || !has_costs),
        _ => !from_game || listing.source == SkillSource::User,
    };
    let is_usable = |listing: &&Listing| {
        let Ok(skill) = listing.skill(field.era) else { return false };
        is_for_sale(listing)
            && matches!(skill.rarity, Rarity::White | Rarity::Gold)
            && field.runners[row].skills.iter().all(|owned| owned.id != skill.id)
            && skill.alternatives.iter().flat_map(|form| &form.effects).any(helps)
            && !race.skill_reach(row, skill).is_empty()
    };
    Ok(book.listings().filter(is_usable).collect())
}

fn helps(effect: &Effect) -> bool {
    match effect.ability {
        _ if effect.target != Target::Herself => true,
        Ability::StartDelayFactor => effect.value < 10_000,
        Ability::RushedChance => effect.value < 0,
        Ability::Runaway | Ability::CarnivalPoints | Ability::CarnivalStats | Ability::CarnivalMood => false,
        _ => effect.value > 0,
    }
}

/// Fills the field up to `size` runners, in the styles that it lacks. The same seed adds the same rivals.
pub fn add_rivals(
    card: &mut Card,
    track: &Arc<Track>,
    size: usize,
    book: &SkillBook,
    seed: Seed,
) -> Result<()> {
    let models = card.runners.clone();
    let mut filled = card.clone();
    let mut dice = Dice { seed, throws: 0 };
    while filled.runners.len() < size.min(MAX_RUNNERS) {
        let name =
            std::iter::repeat_with(|| format!("{} {}", dice.pick(&FIRST_NAMES), dice.pick(&SECOND_NAMES)))
                .find(|name| filled.runners.iter().all(|entry| !entry.name.starts_with(&name[..3])))
                .expect("there are more first names than runners");
        if card.rules == Rules::Classic {
            let tactic = most_wanted(&TACTICS, filled.runners.iter().filter_map(|entry| entry.tactic));
            filled.runners.push(horse(name, tactic, &models, track.course.distance_m, &mut dice));
            continue;
        }
        let style = most_wanted(&STYLES, filled.runners.iter().filter_map(|entry| entry.style));
        filled.runners.push(uma(name, style, &models, track.course.distance_type(), &mut dice));
        let row = filled.runners.len() - 1;
        let mut choice = usable_skills(&filled.lock_on(track.clone(), book)?, row, book)?;
        let skill_count = mean(models.iter().map(|entry| entry.skills.len() as u32));
        for _ in 0..skill_count.map_or(USUAL_SKILL_COUNT, |count| count as usize).min(choice.len()) {
            filled.runners[row].add_skill(choice.swap_remove(dice.below(choice.len())).id, 1);
        }
    }
    *card = filled;
    Ok(())
}

fn uma(name: String, style: Style, models: &[Entry], distance: DistanceType, dice: &mut Dice) -> Entry {
    let stamina = [450, 600, 850, 1050][distance as usize - 1];
    let usual = Stats { speed: 1050, stamina, power: 850, guts: 450, wit: 650 };
    let stats = Stats::from_fn(|stat| {
        let class =
            mean(models.iter().filter_map(|entry| Some(entry.stats?[stat].into()))).unwrap_or(usual[stat]);
        let points = class * (92 + dice.below(17) as u32) / 100;
        (points as u16).clamp(*RAW_STATS.start(), *RAW_STATS.end())
    });
    let mood = if models.is_empty() { Mood::Good } else { dice.pick(models).mood };
    Entry { mood, ..Entry::uma(name, style, stats) }
}

fn horse(name: String, tactic: Tactic, models: &[Entry], distance_m: u32, dice: &mut Dice) -> Entry {
    let class = mean(models.iter().filter_map(|entry| entry.rating.or(entry.speed).map(u32::from)));
    let mut near = |middle: u32, spread: u32| {
        let points = (middle + dice.below(2 * spread as usize + 1) as u32).saturating_sub(spread);
        points.clamp((*RATINGS.start()).into(), (*RATINGS.end()).into()) as u8
    };
    let rating = near(class.unwrap_or(USUAL_RATING), 5);
    let [speed, stamina, burst] = [(); 3].map(|()| Some(near(rating.into(), 4)));
    let temperament = Some(near(55, 25));
    let maturity = *dice.pick(&[Maturity::Early, Maturity::Normal, Maturity::Normal, Maturity::Late]);
    let trip = (distance_m + 200 * dice.below(3) as u32).saturating_sub(200).clamp(400, 6000);
    Entry {
        speed,
        stamina,
        burst,
        temperament,
        maturity,
        trip: Some(trip),
        ..Entry::horse(name, rating, tactic)
    }
}

/// The first place of the repeating pattern that no runner fills yet.
fn most_wanted<T: Copy + PartialEq>(pattern: &[T], field: impl Iterator<Item = T>) -> T {
    let mut field: Vec<T> = field.collect();
    let is_open = |wanted: &T| {
        field.iter().position(|has| has == wanted).map(|index| field.swap_remove(index)).is_none()
    };
    pattern.iter().copied().cycle().find(is_open).expect("the field runs out")
}

fn mean(values: impl Iterator<Item = u32>) -> Option<u32> {
    let (sum, count) = values.fold((0, 0), |(sum, count), value| (sum + value, count + 1));
    (sum + count / 2).checked_div(count)
}

struct Dice {
    seed: Seed,
    throws: u64,
}

impl Dice {
    fn below(&mut self, sides: usize) -> usize {
        self.throws += 1;
        let [a, b, c, d, ..] = self.seed.nth(self.throws).0;
        u32::from_le_bytes([a, b, c, d]) as usize % sides
    }

    fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }
}
