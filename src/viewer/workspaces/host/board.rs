//! A cup's entrants, standings and races, for its host and for whoever verifies it.

use std::collections::BTreeSet;

use egui::{Sense, Ui};
use furlong_analysis::words::ordinal;
use furlong_formats::SkillBook;
use furlong_formats::cup::{Cup, EntrantResult, Format, Round, Standing};
use furlong_formats::verify::runner_words;

use super::parts::faces;
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::{Cell, Row};
use crate::viewer::widgets::{self, font, icon, page};

const ROW_HEIGHT: f32 = 40.0;
const MEDALS: [egui::Color32; 3] = [ACCENT, rgb(0xC9D3E6), rgb(0xD99A62)];

pub enum Pick {
    /// A round and one of its races, from 0.
    Race(usize, usize),
    Withdraw(String),
}

pub struct Board<'a> {
    pub cup: &'a Cup,
    pub book: &'a SkillBook,
    pub role: Role<'a>,
}

#[derive(Clone, Copy)]
pub enum Role<'a> {
    /// With any round that is off, and those of its races that have been shown.
    Host(Option<&'a Round>, &'a BTreeSet<usize>),
    Verifier,
}

/// A line of a round's list.
enum Line<'a> {
    Title(usize),
    Entrant(usize, &'a EntrantResult),
}

impl Board<'_> {
    fn running(&self) -> Option<&Round> {
        if let Role::Host(running, _) = self.role { running } else { None }
    }

    /// `tab` is the round on show, or else the table. `tools` fills the right end of the tabs' line.
    pub fn show(&self, ui: &mut Ui, tab: &mut Option<usize>, tools: impl FnOnce(&mut Ui)) -> Option<Pick> {
        let rounds: Vec<&Round> = self.cup.rounds.iter().chain(self.running()).collect();
        let first = match self.cup.rounds.is_empty() {
            true => format!("Entrants ({})", self.cup.entries.len()),
            false => "Standings".to_owned(),
        };
        let is_crowded = rounds.len() > 4;
        let names = self.cup.schedule().into_iter().take(rounds.len()).enumerate();
        let tabs = names.map(|(index, round)| {
            (Some(index), if is_crowded { (index + 1).to_string() } else { round.name })
        });
        let [mut left, mut right] = page::line(ui, 30.0);
        widgets::segmented(&mut left, tab, [(None, first)].into_iter().chain(tabs));
        tools(&mut right);
        ui.spacing_mut().item_spacing.y = 3.0;
        match tab.and_then(|index| Some((index, *rounds.get(index)?))) {
            Some((index, round)) => self.races(ui, index, round),
            None => self.table(ui),
        }
    }

    fn table(&self, ui: &mut Ui) -> Option<Pick> {
        let table = self.cup.standings();
        if table.is_empty() {
            let how = "Paste entry codes anywhere on this window, as many as you like, or drop files on it.";
            widgets::empty(
                ui,
                "Nobody has entered yet",
                if matches!(self.role, Role::Verifier) { "" } else { how },
            );
        }
        self.heads(ui);
        page::rows(ui, "table", ROW_HEIGHT, table.len(), |ui, rows| {
            rows.filter_map(|rank| self.standing(ui, rank, &table[rank])).last()
        })
    }

    /// The first rows of the table, for a picture.
    pub fn leaders(&self, ui: &mut Ui, most: usize) {
        let table = self.cup.standings();
        ui.spacing_mut().item_spacing.y = 3.0;
        self.heads(ui);
        table
            .iter()
            .take(most)
            .enumerate()
            .for_each(|(rank, standing)| _ = self.standing(ui, rank, standing));
        if table.len() > most {
            widgets::hint(ui, format!("And {} more", table.len() - most));
        }
    }

    /// Cuts a row's last cell, and one for each round.
    fn columns(&self, row: &mut Row) -> (Cell, Vec<Cell>) {
        let rounds = self.cup.rounds.len();
        let total = row.right(if self.cup.terms.format == Format::Trial { 150.0 } else { 116.0 });
        let width = (row.response.rect.width() * 0.3 / rounds as f32).min(46.0) - 6.0;
        let mut places: Vec<Cell> = (0..rounds).map(|_| row.right(width)).collect();
        places.reverse();
        (total, places)
    }

    fn heads(&self, ui: &mut Ui) {
        if self.cup.rounds.is_empty() {
            return;
        }
        let mut row = Row::heads(ui);
        row.rest = row.rest.shrink2(egui::vec2(4.0, 0.0));
        row.left(30.0);
        let (_, places) = self.columns(&mut row);
        for ((cell, round), number) in places.iter().zip(self.cup.schedule()).zip(1..) {
            cell.head(&if round.name.len() <= 5 { round.name } else { format!("R{number}") });
        }
        row.rest().head("Entrant");
    }

    fn standing(&self, ui: &mut Ui, rank: usize, standing: &Standing) -> Option<Pick> {
        let cup = self.cup;
        let entry = &self.cup.entries[standing.entrant];
        let mut row = Row::card(ui, ROW_HEIGHT);
        let is_ranked = !cup.rounds.is_empty();
        if is_ranked && rank == 0 {
            row.fill(tint(ACCENT, 0.2));
        }
        let ink = MEDALS.get(rank).copied().filter(|_| is_ranked).unwrap_or(TEXT_FAINT);
        row.left(30.0).centred().write((rank + 1).to_string(), font::display(17.0), ink);
        let mut pick = None;
        if is_ranked {
            let (total, places) = self.columns(&mut row);
            let words = cup.standing_words(&Standing { by_a_nose: 0, ..standing.clone() });
            total.name(words, if standing.is_out { TEXT_FAINT } else { TEXT });
            for (cell, &place) in places.iter().zip(&standing.places) {
                let word = if cell.rect.width() > 24.0 { ordinal(place as i64) } else { place.to_string() };
                cell.figure(word, if place == 1 { ACCENT } else { TEXT_DIM });
            }
            if standing.by_a_nose > 0 {
                row.right(64.0).pill("By a Nose", SPECIAL);
            }
        } else if cup.lock.is_none() && matches!(self.role, Role::Host(..)) {
            let corner = &mut page::within(ui, row.right(26.0).rect.shrink2(egui::vec2(0.0, 9.0)));
            let withdraw = widgets::quiet_button(corner, icon::BIN, &format!("Withdraw {}", entry.entrant));
            pick = withdraw.clicked().then(|| Pick::Withdraw(entry.entrant.clone()));
        }
        self.entrant(row, standing.entrant);
        pick
    }

    /// Fills the rest of a row with an entrant. Pointing at it tells all about her runners.
    fn entrant(&self, row: Row, entrant: usize) {
        let entry = &self.cup.entries[entrant];
        faces(&row.rest(), &entry.runners, self.book).name_over(&entry.entrant, &entry.runner_names());
        row.response.on_hover_ui(|ui| {
            for runner in &entry.runners {
                ui.label(widgets::bold(&runner.name));
                widgets::hint(ui, runner_words(runner, &self.cup.skills));
            }
        });
    }

    /// Whether a race's result may be shown.
    fn is_known(&self, round: usize, race: usize) -> bool {
        round < self.cup.rounds.len() || matches!(self.role, Role::Host(_, seen) if seen.contains(&race))
    }

    fn races(&self, ui: &mut Ui, index: usize, round: &Round) -> Option<Pick> {
        let mut lines = Vec::new();
        for (number, race) in round.races.iter().enumerate() {
            let mut results: Vec<_> = race.results.iter().collect();
            match self.is_known(index, number) {
                true => results.sort_by_key(|result| result.place),
                false => results.sort_by_key(|result| result.runners.iter().map(|runner| runner.gate).min()),
            }
            // A trial's run is one line, with its own button.
            lines.extend((self.cup.terms.format != Format::Trial).then_some(Line::Title(number)));
            lines.extend(results.into_iter().map(|result| Line::Entrant(number, result)));
        }
        page::rows(ui, &format!("round {index}"), ROW_HEIGHT, lines.len(), |ui, rows| {
            lines[rows].iter().filter_map(|line| self.line(ui, index, round, line)).last()
        })
    }

    fn line(&self, ui: &mut Ui, index: usize, round: &Round, line: &Line) -> Option<Pick> {
        let (Line::Title(race) | Line::Entrant(race, _)) = *line;
        let name = self.cup.race_name(index, race);
        let terms = &self.cup.terms;
        let mut row = match line {
            Line::Title(_) => Row::new(ui, ROW_HEIGHT, Sense::hover(), || name.clone()),
            Line::Entrant(..) => Row::card(ui, ROW_HEIGHT),
        };
        let mut is_picked = false;
        if matches!(line, Line::Title(_)) || terms.format == Format::Trial {
            let corner = &mut page::within(ui, row.right(26.0).rect.shrink2(egui::vec2(0.0, 7.0)));
            is_picked = widgets::icon_button(corner, icon::PLAY, &format!("Watch {name}")).clicked();
        }
        match line {
            Line::Title(_) => _ = row.rest().write(name, font::display(17.0), TEXT),
            Line::Entrant(_, result) => {
                let field_size =
                    round.races[race].results.len() * terms.limits.team_size + terms.rivals.len();
                result.runners.iter().for_each(|runner| _ = row.left(20.0).chip(runner.gate, field_size));
                if self.is_known(index, race) {
                    result_cells(&mut row, result, terms.format);
                }
                self.entrant(row, result.entrant);
            }
        }
        is_picked.then_some(Pick::Race(index, race))
    }
}

/// Her runners' places in their own race, which tell nothing of any other.
fn result_cells(row: &mut Row, result: &EntrantResult, format: Format) {
    let places: Vec<String> = result.runners.iter().map(|runner| ordinal(runner.place)).collect();
    let has_won = result.runners.iter().any(|runner| runner.place == 1);
    row.right(70.0).figure(format!("{:.3} s", result.time(format)), TEXT_DIM);
    row.right(34.0 * places.len() as f32).name(places.join("  "), if has_won { ACCENT } else { TEXT });
    if result.runners.iter().any(|runner| runner.by_a_nose) {
        row.right(64.0).pill("By a Nose", SPECIAL);
    }
}
