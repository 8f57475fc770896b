//! The race that each seed runs: always the same field, or one with its rivals and moods drawn anew.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use furlong_engine::skill::Skill;
use furlong_engine::{Field, LockedRace, MAX_RUNNERS, Mood, Prepared, RaceError, Runner, Seed, UmaField};
use strum::VariantArray;

/// How many runners a team has.
pub const TEAM_SIZE: usize = 3;

/// How often a draw is repeated to avoid a runner who is in the race already.
const REDRAWS: usize = 12;

/// A runner, with how the crowd rates her: the strongest of a field is its favourite.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entrant {
    /// Her build for this course.
    pub runner: Runner,
    /// In any unit, as long as the whole field shares it.
    pub strength: u32,
}

/// The opponents from whom a race draws.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pool {
    /// Real teams, which run together.
    pub teams: Vec<Vec<Entrant>>,
    /// Runners with no team, who are put into teams at random.
    pub singles: Vec<Entrant>,
    /// The game's extras, who make up the numbers in Team Trials.
    pub extras: Vec<Entrant>,
    /// The definition of every skill that any of them owns.
    pub skills: BTreeMap<u32, Skill>,
}

/// How the drawn runners are grouped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    /// Each runs for herself.
    Open,
    /// Teams of three.
    Teams,
    /// One team, and the rest extras.
    Trials,
}

/// The mood in which everyone runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Moods {
    /// Each as her card, roster or capture has it.
    #[default]
    AsEntered,
    /// Each runner's is drawn for each race, with the five equally likely.
    Random,
    /// The same for everyone.
    All(Mood),
}

/// How each race's field is completed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draw {
    /// Where the rivals come from.
    pub pool: Arc<Pool>,
    /// The size of the whole field.
    pub size: usize,
    /// Whether they come in teams.
    pub grouping: Grouping,
    /// For rivals and own runners alike.
    pub moods: Moods,
    /// The [`Entrant::strength`] of each runner who is always there. `None` keeps her popularity.
    pub own_strengths: Vec<Option<u32>>,
}

/// A race to run on many seeds. Its own runners keep their rows, and any rivals follow them.
#[derive(Clone)]
pub struct Fixture(Kind);

#[derive(Clone)]
enum Kind {
    Fixed(Prepared),
    Drawn(Arc<(LockedRace, Draw)>),
}

impl From<&Prepared> for Fixture {
    fn from(race: &Prepared) -> Self {
        Self(Kind::Fixed(race.clone()))
    }
}

impl From<&Self> for Fixture {
    fn from(fixture: &Self) -> Self {
        fixture.clone()
    }
}

impl Fixture {
    /// The same field in every race.
    pub fn fixed(race: &LockedRace) -> Result<Self, RaceError> {
        Ok(Self(Kind::Fixed(Prepared::new(race)?)))
    }

    /// `own` completed by `draw`. It refuses a pool with anyone whom the rules cannot run.
    pub fn drawn(own: &LockedRace, draw: Draw) -> Result<Self, RaceError> {
        let Pool { teams, singles, extras, .. } = &*draw.pool;
        draw.check(own, teams.iter().flatten().chain(singles).chain(extras))?;
        Self::of_checked(own.clone(), draw).with(own)
    }

    /// For runners who have passed [`Draw::check`]. Their skills may be left to the pool to define.
    pub(crate) fn of_checked(own: LockedRace, draw: Draw) -> Self {
        Self(Kind::Drawn(Arc::new((own, draw))))
    }

    /// A variant: other own runners, who meet the same rivals on each seed.
    pub fn with(&self, own: &LockedRace) -> Result<Self, RaceError> {
        let fixed = Self::fixed(own)?;
        Ok(self.draw().map_or(fixed, |draw| Self::of_checked(own.clone(), draw.clone())))
    }

    /// The race with only the runners who are always in it.
    pub fn own(&self) -> &LockedRace {
        match &self.0 {
            Kind::Fixed(race) => race.locked(),
            Kind::Drawn(drawn) => &drawn.0,
        }
    }

    /// How its field is completed, if it is.
    pub fn draw(&self) -> Option<&Draw> {
        match &self.0 {
            Kind::Fixed(_) => None,
            Kind::Drawn(drawn) => Some(&drawn.1),
        }
    }

    /// How many runners start.
    pub fn size(&self) -> usize {
        self.own().entries().len().max(self.draw().map_or(0, |draw| draw.size))
    }

    /// The race that this seed runs.
    pub fn race(&self, seed: &Seed) -> Prepared {
        match &self.0 {
            Kind::Fixed(race) => race.clone(),
            Kind::Drawn(drawn) => {
                Prepared::new(&drawn.1.complete(&drawn.0, seed)).expect("every runner was checked")
            }
        }
    }
}

impl Draw {
    /// Refuses any of these whom the rules cannot run on the course of `race`.
    pub(crate) fn check<'a>(
        &self,
        race: &LockedRace,
        entrants: impl Iterator<Item = &'a Entrant>,
    ) -> Result<(), RaceError> {
        let runners: Vec<&Runner> = entrants.map(|entrant| &entrant.runner).collect();
        runners.chunks(MAX_RUNNERS).try_for_each(|some| {
            let some = some.iter().map(|&runner| Runner { gate: None, ..runner.clone() }).collect();
            Prepared::new(&self.race_of(race, some)).map(drop)
        })
    }

    /// `race` with these runners in place of its own, and the definitions that they need.
    pub(crate) fn race_of(&self, race: &LockedRace, runners: Vec<Runner>) -> LockedRace {
        let Field::Uma(field) = &race.field else { return race.clone() };
        let ids: BTreeSet<u32> = runners.iter().flat_map(|it| &it.skills).map(|owned| owned.id).collect();
        let define = |id| field.skills.iter().find(|own| own.id == id).or_else(|| self.pool.skills.get(&id));
        let skills = ids.into_iter().filter_map(define).cloned().collect();
        let field = UmaField { runners, skills, era: field.era, career: field.career };
        LockedRace { course: race.course.clone(), conditions: race.conditions, field: Field::Uma(field) }
    }

    fn complete(&self, own: &LockedRace, seed: &Seed) -> LockedRace {
        let Field::Uma(field) = &own.field else { return own.clone() };
        let mut dice = Dice::new(seed);
        let mut runners = field.runners.clone();
        let mut strengths = self.own_strengths.clone();
        strengths.resize(runners.len(), None);
        for (rival, team) in self.rivals(&field.runners, &mut dice) {
            runners.push(Runner { gate: None, team, player: false, ..rival.runner.clone() });
            strengths.push(Some(rival.strength));
        }
        for runner in &mut runners {
            runner.mood = match self.moods {
                Moods::AsEntered => runner.mood,
                Moods::Random => Mood::VARIANTS[dice.below(Mood::VARIANTS.len())],
                Moods::All(mood) => mood,
            };
        }
        let (mut rated, stated): (Vec<usize>, Vec<usize>) =
            (0..runners.len()).partition(|&row| strengths[row].is_some());
        let taken: Vec<u8> = stated.iter().map(|&row| runners[row].popularity).collect();
        rated.sort_by_key(|&row| Reverse(strengths[row]));
        for (row, rank) in rated.into_iter().zip((1..).filter(|rank| !taken.contains(rank))) {
            runners[row].popularity = rank;
        }
        self.race_of(own, runners)
    }

    /// The runners who fill the field, each with her team.
    fn rivals(&self, own: &[Runner], dice: &mut Dice) -> Vec<(&Entrant, Option<u8>)> {
        let places = self.size.min(MAX_RUNNERS).saturating_sub(own.len());
        let mut free_numbers = (1..).filter(|&number| own.iter().all(|runner| runner.team != Some(number)));
        let mut drawn: Vec<(&Entrant, Option<u8>)> = Vec::new();
        while drawn.len() < places {
            let is_extra = self.grouping == Grouping::Trials && !drawn.is_empty();
            let is_new = |rival: &Entrant| drawn.iter().all(|(other, _)| !std::ptr::eq(*other, rival));
            let group = match &self.pool.extras {
                extras if is_extra && !extras.is_empty() => dice.pick(extras, is_new).into_iter().collect(),
                _ => self.pool.team(dice, is_new),
            };
            if group.is_empty() {
                break;
            }
            let team = free_numbers.next().filter(|_| !is_extra && self.grouping != Grouping::Open);
            drawn.extend(group.into_iter().map(|rival| (rival, team)));
        }
        drawn.truncate(places);
        drawn
    }
}

impl Pool {
    /// A real team, or singles of different characters. Every runner is as likely as any other.
    fn team(&self, dice: &mut Dice, is_new: impl Fn(&Entrant) -> bool) -> Vec<&Entrant> {
        let in_teams = TEAM_SIZE * self.teams.len();
        if dice.below(in_teams + self.singles.len()) < in_teams {
            return dice.pick(&self.teams, |team| team.iter().all(&is_new)).into_iter().flatten().collect();
        }
        let mut team: Vec<&Entrant> = Vec::new();
        for _ in 0..TEAM_SIZE {
            let fits = |rival: &Entrant| {
                is_new(rival) && team.iter().all(|mate| !is_same_character(&mate.runner, &rival.runner))
            };
            team.extend(dice.pick(&self.singles, fits));
        }
        team
    }
}

/// A team may hold one of each character. Where the game's id is missing, her name stands for it.
pub fn is_same_character(one: &Runner, other: &Runner) -> bool {
    one.character.zip(other.character).map_or(one.name == other.name, |(a, b)| a == b)
}

/// Choices that a seed settles, apart from the luck of any race on that seed.
pub(crate) struct Dice {
    seed: Seed,
    throws: u64,
}

impl Dice {
    pub fn new(seed: &Seed) -> Self {
        Self { seed: *seed, throws: 0 }
    }

    pub fn below(&mut self, sides: usize) -> usize {
        self.throws += 1;
        let [a, b, c, d, ..] = self.seed.nth(self.throws).0;
        u32::from_le_bytes([a, b, c, d]) as usize % sides.max(1)
    }

    /// One that fits, unless the pool is so small that someone must run twice.
    fn pick<'a, T>(&mut self, choices: &'a [T], fits: impl Fn(&T) -> bool) -> Option<&'a T> {
        let first = self.below(choices.len());
        let redrawn = std::iter::repeat_with(|| self.below(choices.len())).take(REDRAWS);
        let tries = [first].into_iter().chain(redrawn).chain(0..choices.len());
        tries.filter_map(|index| choices.get(index)).find(|choice| fits(choice)).or(choices.get(first))
    }
}
