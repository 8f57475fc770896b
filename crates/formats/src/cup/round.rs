//! Running one round, and what is kept of it.

use furlong_engine::units::Seconds;
use furlong_engine::{Digest, Outcome, Prepared, Rules, Seed};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::entry::renamed;
use super::schedule::PlannedRound;
use super::{Cup, Format, Scoring};
use crate::seal::{Proof, fingerprint};
use crate::{Entry, Error, Race, Result, Setup, SkillBook, limits};

/// A round that has been run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Round {
    /// Revealed with the results. Its hash was committed to at the opening.
    pub secret_seed: Digest,
    /// What nobody knew when entries closed.
    pub public: String,
    /// In running order.
    pub races: Vec<CupRace>,
}

/// One race of a round.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CupRace {
    /// The hash of its field and course, as `verify` gives it for its replay.
    pub lock: Digest,
    /// The same for its result.
    pub result_hash: Option<Digest>,
    /// In the order of the draw.
    pub results: Vec<EntrantResult>,
}

/// How one entrant did in one race.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EntrantResult {
    /// Her index in the cup's entries.
    pub entrant: usize,
    /// From 1: among the entrants of her race, by her best runner, or in a trial among them all, by time.
    pub place: usize,
    /// Her points or her prize.
    pub score: u64,
    /// In the order of her entry.
    pub runners: Vec<Finish>,
}

/// How one runner finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finish {
    /// From 1.
    pub gate: u8,
    /// Among all the runners of her race.
    pub place: u8,
    /// Raw seconds.
    pub time: Seconds,
    /// Whether she won a photo finish.
    pub by_a_nose: bool,
}

impl EntrantResult {
    /// Her time: that of her best runner, or in a trial the sum of her team's.
    pub fn time(&self, format: Format) -> Seconds {
        let times = self.runners.iter().map(|runner| runner.time);
        if format == Format::Trial { times.sum() } else { times.min().unwrap_or_default() }
    }
}

impl Round {
    /// Everybody in it, best first: the winners by their times, then the seconds, and so on.
    pub fn ranking(&self) -> Vec<&EntrantResult> {
        let mut results: Vec<_> = self.races.iter().flat_map(|race| &race.results).collect();
        results.sort_by_key(|result| (result.place, result.time(Format::Heats)));
        results
    }
}

impl Cup {
    /// Draws and runs the round after the last that it holds.
    pub(crate) fn run_round(&self, secret_seed: Digest, public: &str) -> Result<Round> {
        let planned = self.planned(self.rounds.len())?;
        let seed = self.round_seed(secret_seed, public)?;
        let book = self.book();
        let run = |(race, entrants): (usize, Vec<usize>)| {
            let setup = self.setup(&planned, &entrants, &book)?;
            let outcome = Prepared::new(&setup.locked)?.run(&self.race_seed(seed, race));
            let results = self.results(&entrants, &outcome, &planned);
            Ok(CupRace { lock: setup.locked.hash(), result_hash: outcome.hash, results })
        };
        let drawn = self.draw(&planned, &seed).into_par_iter().enumerate();
        let mut races: Vec<CupRace> =
            drawn.map(run).collect::<Vec<Result<_>>>().into_iter().collect::<Result<_>>()?;
        if self.terms.format == Format::Trial {
            // The sort is stable, so the draw parts equal times.
            let mut ranked: Vec<_> = races.iter_mut().flat_map(|race| &mut race.results).collect();
            ranked.sort_by_key(|result| result.time(Format::Trial));
            for (result, place) in ranked.into_iter().zip(1..) {
                result.place = place;
                result.score = self.terms.scoring.of_place(place);
            }
        }
        Ok(Round { secret_seed, public: public.to_owned(), races })
    }

    /// One race, recorded for watching. `round` is the round of that index, which may not be revealed yet.
    pub fn race(&self, index: usize, round: &Round, race: usize) -> Result<Race> {
        if let Some(reason) = self.other_rules() {
            return Err(Error::Invalid(reason));
        }
        let kept = round.races.get(race).ok_or_else(|| {
            Error::Invalid(format!("round {} has races 1 to {}", index + 1, round.races.len()))
        })?;
        let entrants: Vec<usize> = kept.results.iter().map(|result| result.entrant).collect();
        let setup = self.setup(&self.planned(index)?, &entrants, &self.book())?;
        let run = Race::run(setup, self.race_seed(self.round_seed(round.secret_seed, &round.public)?, race))?;
        if run.timeline.outcome.as_ref().and_then(|outcome| outcome.hash) != kept.result_hash {
            return Err(Error::invalid("this race does not end as the cup's file says: verify the cup"));
        }
        Ok(run)
    }

    /// Each revealed race of an entrant: its round, its number in that round, and how she did.
    pub fn races_of(
        &self,
        entrant: usize,
    ) -> impl DoubleEndedIterator<Item = (usize, usize, &EntrantResult)> {
        self.rounds.iter().enumerate().filter_map(move |(index, round)| {
            round.races.iter().enumerate().find_map(|(number, race)| {
                Some((index, number, race.results.iter().find(|result| result.entrant == entrant)?))
            })
        })
    }

    fn planned(&self, round: usize) -> Result<PlannedRound<'_>> {
        self.schedule().into_iter().nth(round).ok_or_else(|| Error::invalid("this cup is over"))
    }

    fn round_seed(&self, secret_seed: Digest, public: &str) -> Result<Seed> {
        let lock = self.lock.ok_or_else(|| Error::invalid("entries are still open: close them first"))?;
        Ok(Proof { fingerprint: fingerprint(&secret_seed), secret_seed, lock, public: public.into() }
            .race_seed())
    }

    /// In a trial every run has the same seed, and so the same gates and luck.
    fn race_seed(&self, round_seed: Seed, race: usize) -> Seed {
        if self.terms.format == Format::Trial { round_seed } else { round_seed.nth(race as u64) }
    }

    /// The cup's own skills, whatever game data is at hand.
    pub fn book(&self) -> SkillBook {
        SkillBook::builtin().with_locked(&self.skills)
    }

    fn is_paid(&self, planned: &PlannedRound) -> bool {
        self.terms.format != Format::Trial && planned.going_on.is_none()
    }

    /// The entrants' runners in the order given, and then any rivals.
    fn setup(&self, planned: &PlannedRound, entrants: &[usize], book: &SkillBook) -> Result<Setup> {
        let entries = || entrants.iter().map(|&entrant| &self.entries[entrant]);
        let all = || entries().flat_map(|entry| &entry.runners).chain(&self.terms.rivals);
        let is_uma = self.terms.rules == Rules::Uma;
        let mut runners = Vec::new();
        for (entry, team) in entries().zip(1..) {
            runners.extend(entry.runners.iter().map(|runner| {
                // A horse's name decides whether it improves, so it is never changed.
                let has_namesake = is_uma && all().filter(|other| other.name == runner.name).count() > 1;
                let name = Some(format!("{} ({})", runner.name, entry.entrant))
                    .filter(|name| has_namesake && name.chars().count() <= limits::NAME_CHARACTERS);
                let team = (is_uma && entry.runners.len() > 1).then_some(team);
                Entry { team, ..name.map_or_else(|| runner.clone(), |name| renamed(runner, name)) }
            }));
        }
        // In a trial she follows the whole field in popularity, so that it is the same for every entrant.
        if is_uma && self.terms.format == Format::Trial {
            let ranks = self.terms.rivals.len() as u8 + 1..;
            runners.iter_mut().zip(ranks).for_each(|(runner, rank)| runner.popularity = Some(rank));
        }
        runners.extend(self.terms.rivals.iter().cloned());
        let mut card = self.terms.card(planned.fixture, runners);
        if let (Scoring::Purse(purse), true) = (&self.terms.scoring, self.is_paid(planned)) {
            card.purse = Some(*purse);
        }
        card.lock_on(planned.fixture.track.clone(), book)
    }

    fn results(&self, entrants: &[usize], outcome: &Outcome, planned: &PlannedRound) -> Vec<EntrantResult> {
        let by_a_nose = outcome.photo_finish_winner().map(|runner| outcome.runners[runner].entry);
        let team_size = self.terms.limits.team_size;
        let finish = |row| {
            let runner = outcome.of_entry(row)?;
            let (gate, place, time) = (runner.gate, runner.place, runner.time);
            Some(Finish { gate, place, time, by_a_nose: by_a_nose == Some(row) })
        };
        let result = |(position, &entrant): (usize, &usize)| {
            let runners: Vec<_> = (position * team_size..).take(team_size).filter_map(finish).collect();
            let scores = runners.iter().map(|runner| self.terms.scoring.of_place(runner.place.into()));
            EntrantResult {
                entrant,
                place: 0,
                score: if self.is_paid(planned) { scores.sum() } else { 0 },
                runners,
            }
        };
        let mut results: Vec<_> = entrants.iter().enumerate().map(result).collect();
        let mut ranked: Vec<_> = results.iter_mut().collect();
        ranked.sort_by_key(|result| result.runners.iter().map(|runner| runner.place).min());
        ranked.into_iter().zip(1..).for_each(|(result, place)| result.place = place);
        results
    }
}
