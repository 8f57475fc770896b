//! A question about a field, answered race by race, with the way back to any race of the answer.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::{Error, Result};
use furlong_analysis::compare::{Findings, Goal, LEADERS, Trial};
use furlong_analysis::odds::{Batch, Odds};
use furlong_formats::{Entry, Setup, SkillBook};

use super::{Meeting, Opposition, Races, Study};

/// A variant, or `None` for the runner as she stands, and a race of the batch.
pub type Pick = (Option<usize>, u64);

/// Each question but the first is about the runner in a row of the card.
#[derive(Clone, PartialEq)]
pub enum Question {
    Odds,
    /// With the row of the runner whom the other build began as, who then leaves the field.
    Builds(usize, Option<usize>, Box<Entry>),
    /// With no skills listed, every skill that she could use.
    Ranking(usize, BTreeSet<u32>, Ranked),
    Stamina(usize),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Ranked {
    #[default]
    ByLengths,
    PerPoint,
}

/// What a question is asked of. An answer stands only as long as all of it does.
#[derive(Clone)]
pub struct Premises {
    pub setup: Arc<Setup>,
    pub book: Arc<SkillBook>,
    /// The skills in use. Unlike `book`, it is the same from one lock of the card to the next.
    pub library: Arc<SkillBook>,
    pub opposition: Opposition,
}

impl PartialEq for Premises {
    fn eq(&self, other: &Self) -> bool {
        self.setup.locked == other.setup.locked
            && Arc::ptr_eq(&self.library, &other.library)
            && self.opposition == other.opposition
    }
}

/// A runner's races, and the variants of them that are on trial.
pub struct Comparison {
    pub meeting: Meeting,
    study: Study,
    trial: Trial,
}

#[derive(Clone)]
pub enum Answer {
    Odds(Arc<Meeting>, Box<Odds>),
    Trial(Arc<Comparison>, Box<Findings>),
}

pub type Answered = Result<Answer, Arc<Error>>;

impl Question {
    pub fn answer(
        &self,
        given: &Premises,
        batch: Batch,
        report: &mut dyn FnMut(&Answered) -> ControlFlow<()>,
    ) -> Result<Answer> {
        let Premises { setup, book, opposition, .. } = given;
        let meeting = match *self {
            Self::Odds => {
                let meeting = Arc::new(Meeting::new(setup.clone(), 0, opposition, book)?);
                let answer = |odds: &Odds| Answer::Odds(meeting.clone(), odds.clone().into());
                return Ok(answer(&Odds::stream(&meeting.fixture, batch, |odds| report(&Ok(answer(odds))))));
            }
            Self::Builds(row, Some(other), _) => Meeting::of_builds(setup, (row, other), opposition, book)?.0,
            Self::Builds(row, ..) | Self::Ranking(row, ..) | Self::Stamina(row) => {
                Meeting::about(setup.clone(), row, opposition, book)?
            }
        };
        let study = self.study(&meeting, book)?;
        let trial = study.trial_in(&meeting, Races::UpTo(batch.races))?;
        let comparison = Arc::new(Comparison { meeting, study, trial });
        let answer = |findings: &Findings| Answer::Trial(comparison.clone(), findings.clone().into());
        Ok(answer(&comparison.trial.stream(batch, |findings| report(&Ok(answer(findings))))))
    }

    fn study(&self, meeting: &Meeting, book: &SkillBook) -> Result<Study> {
        let base = meeting.setup.clone();
        let row = meeting.row;
        match self {
            Self::Builds(_, _, other) => Study::builds(base, row, &other.name, (**other).clone(), &[], book),
            Self::Ranking(_, ids, ranked) => {
                let listed = ids.iter().filter_map(|&id| book.get(id)).collect();
                let skills = if ids.is_empty() { meeting.usable_skills(book)? } else { listed };
                let study = Study::ranking(base, row, &skills, book)?;
                let is_per_point = *ranked == Ranked::PerPoint && study.has_prices();
                Ok(if is_per_point { study.aiming_at(Goal::BestPerPoint(LEADERS)) } else { study })
            }
            Self::Odds | Self::Stamina(_) => Study::stamina(base, row, &[], book),
        }
    }
}

impl Comparison {
    /// The whole race that the runner as she stands, or a variant, runs in this race of the batch.
    pub fn setup_of(&self, (variant, race): Pick, batch: Batch, book: &SkillBook) -> Result<Setup> {
        let drawn = self.trial.fixture(variant).race(&batch.seed_of(race));
        Ok(self.study.setup(variant).with_field(drawn.locked(), book)?)
    }

    /// The timeline of that race.
    pub fn record(&self, (variant, race): Pick, batch: Batch) -> furlong_engine::Timeline {
        let seed = batch.seed_of(race);
        self.trial.fixture(variant).race(&seed).record(&seed)
    }
}
