//! How many rounds a cup takes, who is in each, and who meets whom.

use furlong_engine::{Digest, Seed};

use super::{Cup, Fixture, Format, Terms};

/// One round as it can be known beforehand.
#[derive(Clone, Debug)]
pub struct PlannedRound<'a> {
    /// Such as "Heats", "Final" or "Round 2".
    pub name: String,
    /// Where it is run.
    pub fixture: &'a Fixture,
    /// How many take part.
    pub entrants: usize,
    /// How many races they are drawn into.
    pub races: usize,
    /// Under heats, how many go on to the next round.
    pub going_on: Option<usize>,
}

impl Terms {
    /// The rounds that this many entrants take.
    pub fn schedule(&self, entrants: usize) -> Vec<PlannedRound<'_>> {
        let room = self.entrants_a_race();
        let mut sizes = vec![entrants; if self.format == Format::Heats { 1 } else { self.fixtures.len() }];
        while let Some(&size) = sizes.last().filter(|&&size| self.format == Format::Heats && size > room) {
            let heats = size.div_ceil(room);
            sizes.push(if heats <= room { room.min(size.div_ceil(2)) } else { heats * (room / 3).max(1) });
        }
        let last = sizes.len() - 1;
        let last_fixture = self.fixtures.len() - 1;
        let planned = |(round, &entrants): (usize, &usize)| {
            let (name, fixture) = match self.format {
                Format::Heats if round == last => ("Final".to_owned(), last_fixture),
                Format::Heats => {
                    let name = match round {
                        0 => "Heats".to_owned(),
                        _ if round + 1 == last => "Semi-finals".to_owned(),
                        _ => format!("Round {}", round + 1),
                    };
                    (name, round.min(last_fixture.saturating_sub(1)))
                }
                Format::Trial if last == 0 => ("Time trial".to_owned(), round),
                Format::League | Format::Trial => (format!("Round {}", round + 1), round),
            };
            let going_on = sizes.get(round + 1).copied().filter(|_| self.format == Format::Heats);
            PlannedRound {
                name,
                fixture: &self.fixtures[fixture],
                entrants,
                races: entrants.div_ceil(room),
                going_on,
            }
        };
        sizes.iter().enumerate().map(planned).collect()
    }
}

impl Cup {
    /// Its rounds, for the entrants that it has.
    pub fn schedule(&self) -> Vec<PlannedRound<'_>> {
        self.terms.schedule(self.entries.len())
    }

    /// What a race is called, such as "Heat 3" or "Final". Both numbers count from 0.
    pub fn race_name(&self, round: usize, race: usize) -> String {
        let Some(planned) = self.schedule().into_iter().nth(round) else {
            return format!("Race {}", race + 1);
        };
        match (self.terms.format, planned.races) {
            (Format::Trial, _) => format!("Run {}", race + 1),
            (_, 1) => planned.name,
            (Format::Heats, _) if round == 0 => format!("Heat {}", race + 1),
            (Format::Heats, _) if planned.name == "Semi-finals" => format!("Semi-final {}", race + 1),
            _ => format!("{}, race {}", planned.name, race + 1),
        }
    }

    /// The entrants of the next round's races. Each is ranked by the SHA-256 of the round's seed and her
    /// number, and they are dealt out in that order.
    pub(super) fn draw(&self, planned: &PlannedRound, seed: &Seed) -> Vec<Vec<usize>> {
        let mut entrants: Vec<usize> = match self.rounds.last().filter(|_| self.terms.format == Format::Heats)
        {
            Some(round) => {
                round.ranking().iter().map(|result| result.entrant).take(planned.entrants).collect()
            }
            None => (0..self.entries.len()).collect(),
        };
        let lot =
            |entrant: &usize| Digest::of_bytes(format!("{} {}", Digest(seed.0), entrant + 1).as_bytes());
        entrants.sort_by_cached_key(lot);
        let deal = |race| entrants.iter().copied().skip(race).step_by(planned.races).collect();
        (0..planned.races).map(deal).collect()
    }
}
