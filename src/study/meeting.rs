//! Whom a runner meets: the card's own field, or rivals drawn anew for each race.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use furlong_analysis::fixture::{Draw, Entrant, Fixture, Grouping, Moods, Pool, TEAM_SIZE};
use furlong_engine::{Field, Rules, Seed, Style};
use furlong_formats::stable::{Class, Registry, Rivals, add_rivals, usable_skills};
use furlong_formats::{Card, Entry, Error, Listing, MissingSkills, Setup, SkillBook};

/// The field of a Champions Meeting, and of any race whose size is not given.
pub const USUAL_FIELD: usize = 9;
const TRIALS_FIELD: usize = 12;
/// Some skills need a kind of opponent, so several drawn fields are asked which can fire.
const SAMPLE_FIELDS: u64 = 6;

/// The kind of race that is being planned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// Three teams of three.
    #[default]
    Champions,
    /// Two teams of three, among twelve.
    TeamTrials,
}

/// What the user has said about the opponents.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Opposition {
    /// Without a pool, any rivals that are needed are made up.
    pub rivals: Option<Arc<Rivals>>,
    /// The size of the field, if it is to be filled to one.
    pub size: Option<usize>,
    /// How the rivals are grouped.
    pub format: Format,
    /// For everyone.
    pub moods: Moods,
}

/// The runners who are in every race, and how each race is completed.
#[derive(Clone)]
pub struct Meeting {
    /// Only those who are always there.
    pub setup: Arc<Setup>,
    /// The row in it of the runner who was asked about.
    pub row: usize,
    /// The races themselves.
    pub fixture: Fixture,
    /// What the user should know of this field, in sentences.
    pub notes: Vec<String>,
}

impl Opposition {
    pub(super) fn usual_size(&self) -> usize {
        self.size.unwrap_or(if self.format == Format::TeamTrials { TRIALS_FIELD } else { USUAL_FIELD })
    }

    fn wants_rivals(&self) -> bool {
        self.rivals.is_some() || self.size.is_some() || self.format == Format::TeamTrials
    }

    /// The same, with a full field even if none was asked for.
    pub fn filled(&self) -> Self {
        Self { size: Some(self.usual_size()), ..self.clone() }
    }

    /// The draw of teams for the course and day of `setup`. `models` are the user's own runners.
    pub(super) fn draw(
        &self,
        setup: &Setup,
        (models, class): (&[Entry], Class),
        book: &SkillBook,
        notes: &mut Vec<String>,
    ) -> Result<Draw> {
        let card = Card { runners: models.to_vec(), ..setup.card.clone() };
        let made_up = || Rivals::made_up(&card, &setup.track, class, book);
        let mut rivals = match &self.rivals {
            Some(all) => all.for_course(&setup.track.course, models),
            None => made_up()?,
        };
        notes.push(match (&self.rivals, class) {
            (Some(all), _) => format!(
                "Rivals are drawn anew for each race, from {} of the pool's {} runners.",
                rivals.len(),
                all.len()
            ),
            (None, Class::Own) => {
                "The rivals are made up, of her own class, and drawn anew for each race.".to_owned()
            }
            (None, Class::Strong) => {
                "The rivals are made up, as strong teams for this course. Real ones give a truer win rate."
                    .to_owned()
            }
        });
        if self.format == Format::TeamTrials && rivals.extras.is_empty() {
            rivals.extras = made_up()?.extras;
        }
        Ok(Draw {
            pool: pool_of(&rivals, Registry::new(&card, setup.track.clone(), book), notes)?.into(),
            size: self.usual_size(),
            grouping: if self.format == Format::TeamTrials { Grouping::Trials } else { Grouping::Teams },
            moods: self.moods,
            own_strengths: Vec::new(),
        })
    }
}

fn pool_of(rivals: &Rivals, mut registry: Registry, notes: &mut Vec<String>) -> Result<Pool> {
    let mut refused = Vec::new();
    let mut lock = |entries: &[Entry]| -> Vec<Entrant> {
        let locked =
            entries.iter().filter_map(|entry| registry.lock(entry).map_err(|error| refused.push(error)).ok());
        locked.map(|(runner, strength)| Entrant { runner, strength }).collect()
    };
    let teams: Vec<_> =
        rivals.teams.iter().map(|team| lock(&team.runners)).filter(|it| !it.is_empty()).collect();
    let (singles, extras) = (lock(&rivals.singles), lock(&rivals.extras));
    if let Some(first) = refused.first() {
        ensure!(!(teams.is_empty() && singles.is_empty()), "none of the rivals can run: {first}");
        notes.push(format!("{} rivals were left out. The first: {first}", refused.len()));
    }
    note_missing("rivals", registry.missing, notes)?;
    Ok(Pool { teams, singles, extras, skills: registry.skills })
}

/// A few skills that the game data lacks are named. With no game data at all, no answer would be right.
pub(super) fn note_missing(whose: &str, missing: MissingSkills, notes: &mut Vec<String>) -> Result<()> {
    if !missing.skills.is_empty() {
        if missing.game_data.is_none() {
            bail!("the {whose} need game data: {}", Error::MissingSkills(missing));
        }
        notes.push(format!("The {whose} run without these: {}", missing.lines().join("; ")));
    }
    Ok(())
}

impl Meeting {
    /// The race of `setup`, about the runner in `row`.
    ///
    /// Rivals fill the places that the card leaves. If it leaves none and there is a pool, they take
    /// those of her opponents.
    pub fn new(setup: Arc<Setup>, row: usize, opposition: &Opposition, book: &SkillBook) -> Result<Self> {
        let models = setup.card.runners.clone();
        Self::among(setup, row, opposition, (&models, Class::Own), book)
    }

    /// For a question about one runner. Of a link's two builds, the other is no opponent of hers.
    pub fn about(setup: Arc<Setup>, row: usize, opposition: &Opposition, book: &SkillBook) -> Result<Self> {
        match other_build(&setup, row) {
            Some(other) => Ok(Self::of_builds(&setup, (row, other), opposition, book)?.0),
            None => Self::new(setup, row, opposition, book),
        }
    }

    /// For comparing her with the runner in row `other`, who leaves the field. If that leaves her
    /// alone, the field is filled with rivals of the class of both.
    pub fn of_builds(
        setup: &Setup,
        (row, other): (usize, usize),
        opposition: &Opposition,
        book: &SkillBook,
    ) -> Result<(Self, Entry)> {
        ensure!(other != row, "she cannot be compared with herself");
        let mut card = setup.draft();
        let build = card.withdraw(other);
        let opposition = if card.runners.len() == 1 { opposition.filled() } else { opposition.clone() };
        let rest = card.lock(book)?.into();
        let row = row - usize::from(other < row);
        Ok((Self::among(rest, row, &opposition, (&setup.card.runners, Class::Own), book)?, build))
    }

    pub(super) fn among(
        setup: Arc<Setup>,
        row: usize,
        opposition: &Opposition,
        models: (&[Entry], Class),
        book: &SkillBook,
    ) -> Result<Self> {
        let book = &book.with_locked(setup.skills());
        let mut card = setup.draft();
        let mut notes = Vec::new();
        let entered = card.runners.len();
        let size = opposition.usual_size();
        let is_short = opposition.wants_rivals() && entered < size;
        if card.rules == Rules::Classic {
            ensure!(
                *opposition == Opposition { size: opposition.size, ..Opposition::default() },
                "horses have no moods, teams or pool of rivals: only the size of their field can be set"
            );
            add_rivals(&mut card, &setup.track, if is_short { size } else { entered }, book, 1.into())?;
            return Self::fixed(card.lock(book)?.into(), row);
        }
        if !is_short && opposition.rivals.is_none() {
            let mut meeting = Self::fixed(setup, row)?;
            if opposition.moods != Moods::AsEntered {
                let pool = Arc::default();
                let moods = opposition.moods;
                let draw =
                    Draw { pool, size: entered, grouping: Grouping::Open, moods, own_strengths: Vec::new() };
                meeting.fixture = Fixture::drawn(&meeting.setup.locked, draw)?;
            }
            return Ok(meeting);
        }
        let row = if is_short { row } else { keep_her_side(&mut card, row, &mut notes) };
        let mut draw = opposition.draw(&setup, models, book, &mut notes)?;
        draw.size = opposition.size.unwrap_or(size.max(entered));
        if card.runners.iter().all(|entry| entry.team.unwrap_or(0) == 0) {
            let is_cup = opposition.rivals.is_some()
                || models.1 == Class::Strong
                || opposition.format == Format::TeamTrials;
            match is_cup && card.runners.len() <= TEAM_SIZE {
                true => card.runners.iter_mut().for_each(|entry| entry.team = Some(1)),
                false if is_cup => {}
                false => draw.grouping = Grouping::Open,
            }
        }
        let mut registry = Registry::new(&card, setup.track.clone(), book);
        for entry in &card.runners {
            draw.own_strengths.push(Some(registry.lock(entry)?.1).filter(|_| entry.popularity.is_none()));
        }
        let setup = Arc::new(card.lock(book)?);
        Ok(Self { fixture: Fixture::drawn(&setup.locked, draw)?, setup, row, notes })
    }

    /// The card's own field, as it stands.
    pub fn fixed(setup: Arc<Setup>, row: usize) -> Result<Self> {
        let leads = |style| matches!(style, Style::Front | Style::Runaway);
        let has_no_leader = matches!(&setup.locked.field, Field::Uma(field)
            if field.runners.len() > 1 && !field.runners.iter().any(|runner| leads(runner.style)));
        let note =
            "This field has no front runner, so the low gate sets the pace, and the draw counts for much.";
        let notes = has_no_leader.then(|| note.to_owned()).into_iter().collect();
        Ok(Self { fixture: Fixture::fixed(&setup.locked)?, setup, row, notes })
    }

    /// The skills that she could learn, and fire in some race of this meeting, by id.
    pub fn usable_skills<'a>(&self, book: &'a SkillBook) -> Result<Vec<&'a Listing>> {
        let mut usable = BTreeMap::new();
        for seed in 0..if self.fixture.draw().is_some() { SAMPLE_FIELDS } else { 1 } {
            let field = self.setup_on(&self.fixture, &seed.into(), book)?;
            usable.extend(
                usable_skills(&field, self.row, book)?.into_iter().map(|listing| (listing.id, listing)),
            );
        }
        Ok(usable.into_values().collect())
    }

    /// The whole race that its fixture, or a variant of that, runs on this seed.
    pub fn setup_on(&self, fixture: &Fixture, seed: &Seed, book: &SkillBook) -> Result<Setup> {
        Ok(self.setup.with_field(fixture.race(seed).locked(), book)?)
    }
}

/// The row of her other build, if the card is a link's two.
pub fn other_build(setup: &Setup, row: usize) -> Option<usize> {
    (setup.card.source.is_pair && setup.card.runners.len() == 2).then(|| 1 - row)
}

/// Takes her opponents off the card, and returns her new row.
fn keep_her_side(card: &mut Card, row: usize, notes: &mut Vec<String>) -> usize {
    let team = card.runners[row].team.filter(|&team| team != 0);
    let stays = |&(other, ref entry): &(usize, Entry)| other == row || team.is_some() && entry.team == team;
    let (rows, side): (Vec<usize>, _) = card.runners.drain(..).enumerate().filter(stays).unzip();
    card.runners = side;
    card.runners.iter_mut().for_each(|entry| entry.popularity = None);
    let names: Vec<&str> = card.runners.iter().map(|entry| entry.name.as_str()).collect();
    notes.push(format!("The card is full, so rivals take the place of everyone but {}.", names.join(", ")));
    rows.partition_point(|&other| other < row)
}
