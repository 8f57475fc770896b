//! Made-up runners, with builds that the game would allow.

use std::sync::Arc;

use furlong_engine::{
    Aptitude, Aptitudes, DistanceType, MAX_RUNNERS, Maturity, Mood, RATINGS, Rules, Seed, Stat, Stats, Style,
    Tactic,
};
use furlong_track::Track;

use super::builds::{Catalogue, Role};
use super::skills::range_of;
use super::{RivalTeam, Rivals};
use crate::{Card, Entry, Result, SkillBook};

/// The make-up of an ordinary field, in the order in which places are filled.
const STYLES: [Style; 9] = {
    use Style::*;
    [Pace, Late, Front, End, Pace, Late, Front, Pace, End]
};
const TACTICS: [Tactic; 4] = [Tactic::Stalker, Tactic::Closer, Tactic::Front, Tactic::Stalker];
const USUAL_RATING: u32 = 90;

/// The kinds of team that a made-up pool holds. In the last two, the third runner is a debuffer.
const TEAMS: [[Style; 3]; 8] = {
    use Style::*;
    [
        [Front, Pace, Late],
        [Front, Pace, End],
        [Front, Front, Pace],
        [Pace, Pace, Late],
        [Front, Late, End],
        [Pace, Late, End],
        [Front, Pace, Late],
        [Pace, Late, End],
    ]
};
const TEAMS_WITH_NO_DEBUFFER: usize = 6;
const POOL_TEAMS: usize = 32;
const POOL_EXTRAS: usize = 18;

/// Where stats stopped when the game began. Later scenarios raise it.
const FIRST_STAT_CAP: u16 = 1200;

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

/// How good made-up runners are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// About the mean of the card's runners.
    Own,
    /// Built to win a cup on this course, by a player whose stats go as high as the card's do.
    Strong,
}

/// Makes runners for one card.
struct Maker<'a> {
    catalogue: Catalogue<'a>,
    models: &'a [Entry],
    class: Class,
    distance: DistanceType,
    dice: Dice,
}

impl<'a> Maker<'a> {
    fn new(
        card: &'a Card,
        track: &Arc<Track>,
        class: Class,
        book: &'a SkillBook,
        seed: Seed,
    ) -> Result<Self> {
        let skills = card.runners.iter().flat_map(|entry| &entry.skills);
        let range = range_of(skills.filter_map(|skill| Some(book.find(skill).ok()??.id)), book);
        Ok(Self {
            catalogue: Catalogue::new(card, track, range, book)?,
            models: &card.runners,
            class: if card.runners.is_empty() { Class::Strong } else { class },
            distance: track.course.distance_type(),
            dice: Dice { seed, throws: 0 },
        })
    }

    fn uma(&mut self, name: String, style: Style, role: Role, mates: &[Entry]) -> Entry {
        let stats = Stats::from_fn(|stat| self.stat(stat, role));
        let mood = if self.models.is_empty() { Mood::Good } else { self.dice.pick(self.models).mood };
        let mut entry = Entry { mood, ..Entry::uma(name, style, stats) };
        let count = match self.class {
            Class::Own => {
                mean(self.models.iter().map(|entry| entry.skills.len() as u32)).unwrap_or(0) as usize
            }
            Class::Strong => {
                let distance = *self.dice.pick(&[Aptitude::A, Aptitude::S]);
                entry.aptitudes = Aptitudes { distance, ..Aptitudes::default() }.into();
                11 + self.dice.below(5)
            }
        };
        self.catalogue.train(&mut entry, (role, count), mates, &mut self.dice);
        entry
    }

    fn stat(&mut self, stat: Stat, role: Role) -> u16 {
        let all = self.models.iter().filter_map(|entry| entry.stats);
        let cap = all.clone().flat_map(Stats::into_array).fold(FIRST_STAT_CAP, u16::max);
        let (usual, spread) = match (self.class, role) {
            (Class::Own, _) => (mean(all.map(|stats| stats[stat].into())).unwrap_or(1), 8),
            (Class::Strong, Role::Win) => {
                let stamina = [480, 620, 850, 1050][self.distance as usize - 1];
                let power = [1080, 1050, 930, 830][self.distance as usize - 1];
                let wit = [900, 800, 700, 600][self.distance as usize - 1];
                let more = u32::from(cap - FIRST_STAT_CAP);
                let usual = Stats {
                    speed: 1160 + more,
                    stamina: stamina + more / 4,
                    power: power + more / 2,
                    guts: 450 + more / 3,
                    wit: wit + more / 2,
                };
                (usual[stat], if stat == Stat::Speed { 6 } else { 14 })
            }
            (Class::Strong, Role::Hinder) => (if stat == Stat::Wit { 1100 } else { 650 }, 14),
        };
        let points = usual * (100 - spread + self.dice.below(2 * spread as usize + 1) as u32) / 100;
        points.clamp(1, cap.into()) as u16
    }
}

impl Rivals {
    /// A varied pool for the course and day of this card. It is the same each time.
    pub fn made_up(card: &Card, track: &Arc<Track>, class: Class, book: &SkillBook) -> Result<Self> {
        let mut maker = Maker::new(card, track, class, book, 1.into())?;
        let mut names = (0..).map(|n| {
            format!("{} {}", FIRST_NAMES[n % FIRST_NAMES.len()], SECOND_NAMES[n % SECOND_NAMES.len()])
        });
        let mut rivals = Self::default();
        for (kind, styles) in TEAMS.iter().enumerate().cycle().take(POOL_TEAMS) {
            let mut runners = Vec::new();
            for (&style, name) in styles.iter().zip(names.by_ref()) {
                let role = if kind >= TEAMS_WITH_NO_DEBUFFER && runners.len() == 2 {
                    Role::Hinder
                } else {
                    Role::Win
                };
                runners.push(maker.uma(name, style, role, &runners));
            }
            rivals.teams.push(RivalTeam { distance: None, runners });
        }
        for (&style, name) in STYLES.iter().cycle().zip(names).take(POOL_EXTRAS) {
            let mut extra = maker.uma(name, style, Role::Win, &[]);
            extra.stats = extra.stats.map(|stats| Stats::from_fn(|stat| (stats[stat] / 4 * 3).max(1)));
            rivals.extras.push(extra);
        }
        Ok(rivals)
    }
}

/// Fills the field up to `size` runners of its own class, in the styles that it lacks.
/// The same seed adds the same rivals.
pub fn add_rivals(
    card: &mut Card,
    track: &Arc<Track>,
    size: usize,
    book: &SkillBook,
    seed: Seed,
) -> Result<()> {
    let mut field = card.runners.clone();
    let mut maker = (card.rules == Rules::Uma)
        .then(|| Maker::new(card, track, Class::Own, book, seed.nth(0)))
        .transpose()?;
    let mut dice = Dice { seed, throws: 0 };
    while field.len() < size.min(MAX_RUNNERS) {
        let name =
            std::iter::repeat_with(|| format!("{} {}", dice.pick(&FIRST_NAMES), dice.pick(&SECOND_NAMES)))
                .find(|name| field.iter().all(|entry| !entry.name.starts_with(&name[..3])))
                .expect("there are more first names than runners");
        field.push(match &mut maker {
            Some(maker) => {
                let style = most_wanted(&STYLES, field.iter().filter_map(|entry| entry.style));
                maker.uma(name, style, Role::Win, &field)
            }
            None => {
                let tactic = most_wanted(&TACTICS, field.iter().filter_map(|entry| entry.tactic));
                horse(name, tactic, &card.runners, track.course.distance_m, &mut dice)
            }
        });
    }
    card.runners = field;
    Ok(())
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

pub(super) struct Dice {
    seed: Seed,
    throws: u64,
}

impl Dice {
    pub fn below(&mut self, sides: usize) -> usize {
        self.throws += 1;
        let [a, b, c, d, ..] = self.seed.nth(self.throws).0;
        u32::from_le_bytes([a, b, c, d]) as usize % sides
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }
}
