//! The table of a cup, from its rounds.

use std::cmp::Reverse;

use furlong_engine::units::Seconds;

use super::{Cup, Format};
use crate::Csv;

/// One entrant's row of the table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    /// Her index in the cup's entries.
    pub entrant: usize,
    /// Her points or her prize money.
    pub score: u64,
    /// Her place in each round that she ran.
    pub places: Vec<usize>,
    /// Her time in her last race under heats, and otherwise over all her races.
    pub time: Seconds,
    /// How many photo finishes her runners won.
    pub by_a_nose: usize,
    /// Under heats, whether she has gone out.
    pub is_out: bool,
}

impl Standing {
    /// How many rounds she won her race in.
    pub fn wins(&self) -> usize {
        self.places.iter().filter(|&&place| place == 1).count()
    }
}

impl Cup {
    /// The table after the rounds that it holds, leader first.
    pub fn standings(&self) -> Vec<Standing> {
        let format = self.terms.format;
        let schedule = self.schedule();
        let mut table: Vec<_> =
            (0..self.entries.len()).map(|entrant| Standing { entrant, ..Standing::default() }).collect();
        let mut last_rank = vec![0; table.len()];
        for (round, planned) in self.rounds.iter().zip(&schedule) {
            for (rank, result) in round.ranking().into_iter().enumerate() {
                let row = &mut table[result.entrant];
                row.score = row.score.saturating_add(result.score);
                row.places.push(result.place);
                row.time =
                    result.time(format) + if format == Format::Heats { Seconds::ZERO } else { row.time };
                row.by_a_nose += result.runners.iter().filter(|runner| runner.by_a_nose).count();
                row.is_out = planned.going_on.is_some_and(|going_on| rank >= going_on);
                last_rank[result.entrant] = rank;
            }
        }
        match format {
            Format::Heats => table.sort_by_key(|row| (Reverse(row.places.len()), last_rank[row.entrant])),
            Format::League => table.sort_by_key(|row| {
                (
                    Reverse((row.score, row.wins())),
                    row.places.iter().sum::<usize>(),
                    row.time,
                    last_rank[row.entrant],
                )
            }),
            Format::Trial => table.sort_by_key(|row| (row.time, last_rank[row.entrant])),
        }
        table
    }

    /// The table with a column for each round. Names stay text in a spreadsheet.
    pub fn standings_csv(&self) -> Csv {
        let score = self.terms.scoring.title().to_lowercase();
        let titles = ["rank", "entrant", "runners", &score, "time", "by_a_nose"].map(str::to_owned);
        let rounds = (1..=self.rounds.len()).map(|round| format!("round_{round}"));
        let mut csv = Csv::new(titles.into_iter().chain(rounds));
        for (row, rank) in self.standings().iter().zip(1..) {
            let entry = &self.entries[row.entrant];
            csv.number(rank).text(&entry.entrant).text(&entry.runner_names()).number(row.score);
            csv.optional((!row.places.is_empty()).then(|| format!("{:.3}", row.time))).number(row.by_a_nose);
            (0..self.rounds.len()).for_each(|round| _ = csv.optional(row.places.get(round)));
            csv.end_row();
        }
        csv
    }
}
