//! What the host posts at each step. A verifier pastes these back: see [`crate::verify::Published::read`].

use std::collections::BTreeSet;

use furlong_engine::Era;

use super::{Cup, Format, MESSAGE_CHARACTERS, PlannedRound, Round, Scoring, Standing, Terms};

/// A message whose list is cut to fit. All of it is a code block, in which a name cannot call on anybody
/// or style the text.
fn message(head: &[String], list: impl ExactSizeIterator<Item = String>, foot: &[String]) -> String {
    let length = |text: &str| text.encode_utf16().count() + 1;
    let plain = |lines: &[String]| lines.join("\n").replace('`', "ˋ");
    let mut lines = head.to_vec();
    let count = list.len();
    let kept_back = length("```\n```\n\n... and 1000 more, in the cup's file");
    let mut room = MESSAGE_CHARACTERS.saturating_sub(length(&plain(head)) + length(&plain(foot)) + kept_back);
    let fits = |line: &String| room.checked_sub(length(line)).inspect(|&left| room = left).is_some();
    lines.extend(list.take_while(fits));
    let left_out = count + head.len() - lines.len();
    lines.extend((left_out > 0).then(|| format!("... and {left_out} more, in the cup's file")));
    // The hashes and the public value must stay as they are.
    format!("```\n{}\n\n{}\n```", plain(&lines), foot.join("\n"))
}

impl Terms {
    /// How the cup is run, in a sentence.
    pub fn words(&self) -> String {
        let format = match self.format {
            Format::Heats => format!("Heats into a final, with up to {} runners a race", self.field_size),
            Format::League => format!("A league, with up to {} runners a race", self.field_size),
            Format::Trial => {
                format!("A time trial against the same {} rivals, with the same luck", self.rivals.len())
            }
        };
        let server = match self.era {
            Era::Global => "",
            Era::Japan => " of the Japanese server",
            Era::EarlyGlobal => " of Global before July 2026",
        };
        let extras = [
            (self.career, ", as career races"),
            (self.handicap, ", as handicaps"),
            (self.plain_course, ", with no course character"),
        ];
        let extras: String = extras.iter().filter(|extra| extra.0).map(|extra| extra.1).collect();
        format!("{format}, under the {} rules{server}{extras}.", self.rules)
    }

    /// What is at stake, in a sentence.
    pub fn stakes(&self) -> String {
        let paid = match self.format {
            Format::Heats => "in the final",
            Format::League => "in each race",
            Format::Trial => "by time",
        };
        match &self.scoring {
            Scoring::Points(points) => {
                format!(
                    "Points {paid}: {}.",
                    points.iter().map(u32::to_string).collect::<Vec<_>>().join(", ")
                )
            }
            Scoring::Purse(purse) => format!("A purse of {purse} {paid}, shared by the first six."),
        }
    }
}

impl PlannedRound<'_> {
    /// As in "18 entrants in 2 races; 9 go on".
    pub fn words(&self) -> String {
        let races = match self.races {
            1 => "one race".to_owned(),
            races => format!("{races} races"),
        };
        let going_on = self.going_on.map(|going_on| format!("; {going_on} go on")).unwrap_or_default();
        format!("{} entrants in {races}{going_on}", self.entrants)
    }
}

impl Cup {
    /// The message for where it stands: the invitation, the lock, or the standings.
    pub fn message(&self) -> String {
        let terms = &self.terms;
        let schedule = self.schedule();
        let fingerprint = format!("Fingerprint {}", self.fingerprint);
        let Some(lock) = self.lock else {
            let head = [format!("{}: entries are open", terms.name), terms.words(), terms.stakes()];
            let courses = terms.fixtures.iter().map(|fixture| format!("Course: {}", fixture.words()));
            let list: Vec<_> = courses.chain([format!("Limits: {}.", terms.limits.words())]).collect();
            let how = "To enter, post your code: Host > Enter in Furlong, or furlong cup entry.".to_owned();
            return message(&head, list.into_iter(), &[how, fingerprint]);
        };
        let Some(last) = self.rounds.len().checked_sub(1) else {
            let title = format!("{}: entries are closed, with {} entrants", terms.name, self.entries.len());
            let rounds = schedule.iter().map(|round| format!("{}: {}", round.name, round.words()));
            let head: Vec<_> = [title].into_iter().chain(rounds).chain([String::new()]).collect();
            let entries =
                self.entries.iter().map(|entry| format!("- {}: {}", entry.entrant, entry.runner_names()));
            return message(&head, entries, &[fingerprint, format!("Lock {lock}")]);
        };
        let table = self.standings();
        let title = match (table.first(), schedule.get(last)) {
            (Some(winner), _) if self.is_over() => format!("{} wins", self.entries[winner.entrant].entrant),
            (_, round) => format!("standings after {}", round.map_or("", |round| &round.name).to_lowercase()),
        };
        let rows = table.iter().enumerate().map(|(index, row)| {
            let entry = &self.entries[row.entrant];
            format!(
                "{}. {} ({}): {}",
                index + 1,
                entry.entrant,
                entry.runner_names(),
                self.standing_words(row)
            )
        });
        let hash = format!("Round {} result hash {}", last + 1, self.result_hash(last + 1));
        message(&[format!("{}: {title}", terms.name), String::new()], rows, &[hash])
    }

    /// The draw of the round that is off, with nothing of its results.
    pub fn line_up_message(&self, round: &Round) -> String {
        let index = self.rounds.len();
        let schedule = self.schedule();
        let (name, course) = schedule.get(index).map(|round| (&*round.name, round.fixture.words())).unzip();
        let title = format!("{}: {}", self.terms.name, name.unwrap_or_default());
        let races = round.races.iter().enumerate().map(|(number, race)| {
            let mut drawn: Vec<_> = race.results.iter().collect();
            drawn.sort_by_key(|result| result.runners.iter().map(|runner| runner.gate).min());
            let names = drawn.iter().map(|result| self.entries[result.entrant].entrant.as_str());
            format!("{}: {}", self.race_name(index, number), names.collect::<Vec<_>>().join(", "))
        });
        let public = format!("Round {} public value {}", index + 1, round.public);
        message(&[title, format!("Course: {}", course.unwrap_or_default()), String::new()], races, &[public])
    }

    /// What a row of the table comes to, such as "16 points" or "through".
    pub fn standing_words(&self, row: &Standing) -> String {
        let score = match self.terms.scoring {
            Scoring::Points(_) if row.score == 1 => "1 point".to_owned(),
            Scoring::Points(_) => format!("{} points", row.score),
            Scoring::Purse(_) => format!("prize {}", row.score),
        };
        let words = match self.terms.format {
            _ if row.places.is_empty() => self.progress_words(row),
            Format::Heats if row.is_out || !self.is_over() => self.progress_words(row),
            Format::Trial if row.score == 0 => format!("{:.3} s", row.time),
            Format::Trial => format!("{:.3} s, {score}", row.time),
            Format::Heats | Format::League => score,
        };
        if row.by_a_nose > 0 { format!("{words}, By a Nose") } else { words }
    }

    /// The table as a broadcast may show it once these races of the running round have been seen: each
    /// entrant with her words, leader first. It gives away nothing of the other races.
    pub fn table_so_far(&self, round: &Round, seen: &BTreeSet<usize>) -> Vec<(usize, String)> {
        let mut cup = self.clone();
        let format = self.terms.format;
        let races = seen.iter().filter_map(|&race| round.races.get(race).cloned()).collect();
        cup.rounds.push(Round { races, ..round.clone() });
        let is_whole = format == Format::League || seen.len() == round.races.len();
        let rows = cup.standings().into_iter().filter(|row| is_whole || row.places.len() == cup.rounds.len());
        let round = self.rounds.len();
        let words = |row: &Standing| match (format, cup.races_of(row.entrant).next_back()) {
            _ if is_whole => cup.standing_words(row),
            (Format::Heats, Some((_, seen_race, result))) => {
                let race = seen.iter().nth(seen_race).copied().unwrap_or_default();
                format!("{}, place {}", self.race_name(round, race), result.place)
            }
            _ => format!("{:.3} s", row.time),
        };
        rows.map(|row| (row.entrant, words(&row))).collect()
    }

    /// Under heats, how far she has got.
    pub fn progress_words(&self, row: &Standing) -> String {
        let schedule = self.schedule();
        match row.places.len().checked_sub(1).and_then(|last| schedule.get(last)) {
            None => "entered".to_owned(),
            Some(round) if row.is_out => format!("out in {}", round.name.to_lowercase()),
            Some(round) if round.going_on.is_some() => "through".to_owned(),
            Some(_) => "finalist".to_owned(),
        }
    }
}
