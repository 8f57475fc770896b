//! The whole field's odds, and one runner's in detail.

use std::cmp::Reverse;

use egui::{Ui, vec2};
use furlong_analysis::odds::{Odds, Rate, RunnerOdds};
use furlong_formats::Setup;

use crate::study::Meeting;
use crate::viewer::widgets::bars;
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::portrait;
use crate::viewer::widgets::table::Column::{Left, Right};
use crate::viewer::widgets::table::{Cell, Highlight, Row, Table};
use crate::viewer::widgets::words::{self, FIRST_THREE, WINS};
use crate::viewer::widgets::{self, Colours, page};

/// Returns the race of any bar that was clicked. `chosen` is then its runner.
pub fn show(ui: &mut Ui, odds: &Odds, meeting: &Meeting, chosen: &mut usize) -> Option<u64> {
    let [mut table, mut detail] = page::panes(ui, [1.7, 1.0]);
    let setup = &*meeting.setup;
    let from_teams = teams(&mut table, odds, setup);
    if !meeting.notes.is_empty() {
        widgets::hint(&mut table, meeting.notes.join(" "));
    }
    let from_table = field(&mut table, odds, setup, chosen);
    page::scroll(&mut detail, "detail", |ui| runner(ui, &odds.runners[*chosen], *chosen, setup))
        .or(from_table)
        .or(from_teams)
}

fn teams(ui: &mut Ui, odds: &Odds, setup: &Setup) -> Option<u64> {
    const TABLE: Table<3> = Table([Left("Team", 0.7), Left("The team wins", 2.6), Left("", 4.0)]);
    let most = odds.teams.values().map(|wins| wins.estimate().high).reduce(f64::max)?;
    TABLE.heads(ui);
    ui.spacing_mut().item_spacing.y = 3.0;
    let mut clicked = None;
    for (&team, &wins) in &odds.teams {
        let [number, rate, who] = TABLE.cells(&Row::card(ui, 26.0));
        number.team(team);
        clicked =
            clicked.or(bars::rate(ui, rate.rect, &format!("Team {team} wins"), wins, most, of_team(team)));
        let members = setup.card.runners.iter().filter(|entry| entry.team == Some(team));
        let names = members.map(|entry| entry.name.as_str()).collect::<Vec<_>>().join(", ");
        who.figure(if names.is_empty() { "Drawn for each race" } else { &names }, TEXT_DIM);
    }
    clicked
}

fn field(ui: &mut Ui, odds: &Odds, setup: &Setup, chosen: &mut usize) -> Option<u64> {
    let rules = setup.card.rules;
    let [spurt, spent] = [words::full_spurt(rules), words::out_of_hp(rules)];
    let table = Table([
        Left("Runner", 2.8),
        Left(WINS, 2.5),
        Left(FIRST_THREE, 2.0),
        Right("Place", 0.6),
        Right("Raw time", 1.0),
        Right(spurt, 1.0),
        Right(spent, 1.0),
    ]);
    table.heads(ui);
    let mut order: Vec<usize> = (0..odds.runners.len()).collect();
    order.sort_by_key(|&row| Reverse((odds.runners[row].wins().hits, odds.runners[row].top_three.hits)));
    let best = odds.runners[order[0]].wins().estimate().high;
    let height = ((ui.available_height() - 26.0) / order.len() as f32 - 3.0).clamp(26.0, 56.0).floor();
    let mut clicked = None;
    page::scroll(ui, "odds", |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        for row in order {
            let runner = &odds.runners[row];
            let line = Row::button(ui, height, &runner.name, Highlight::when(row == *chosen));
            let [who, wins, top_three, place, time, full_spurt, ran_out] = table.cells(&line);
            let side = (height - 6.0).min(38.0);
            portrait(ui.painter(), who.part(-2.0, side).square(), &setup.appearance(row), rules);
            who.after(side + 7.0).before_team(setup.card.runners[row].team).name(&runner.name, TEXT);
            place.figure(format!("{:.1}", runner.place.mean()), TEXT_DIM);
            time.figure(format!("{:.2}", runner.time.moments.mean()), TEXT_DIM);
            let rates = [
                (wins, "wins", runner.wins(), best, ACCENT),
                (top_three, "is in the first three", runner.top_three, 1.0, INFO),
                (full_spurt, "spurts in full", runner.full_spurt, 1.0, GOOD),
                (ran_out, "runs out", runner.out_of_hp, 1.0, BAD),
            ];
            let race = rates.map(|(cell, what, rate, full, colour)| {
                bars::rate(ui, cell.rect, &format!("{} {what}", runner.name), rate, full, colour)
            });
            let race = race.into_iter().flatten().next();
            if line.clicked() || race.is_some() {
                *chosen = row;
                clicked = race;
            }
        }
        ui.add_space(3.0);
        widgets::hint(ui, "Whiskers are 95% confidence intervals. Click any bar to watch a race from it.");
    });
    clicked
}

fn runner(ui: &mut Ui, odds: &RunnerOdds, row: usize, setup: &Setup) -> Option<u64> {
    let rules = setup.card.rules;
    let colour = Colours::new(row, 1, 1).line;
    ui.add(egui::Label::new(egui::RichText::new(&odds.name).heading()).truncate());
    let wins = odds.wins().estimate();
    let left = format!("{} left", words::hp(rules));
    widgets::figures(
        ui,
        22.0,
        [
            (WINS, words::rate(wins), ACCENT),
            ("Spread", format!("{:.2} s", odds.time.moments.deviation()), TEXT),
            (&left, format!("{:.0}", odds.end_hp.mean()), TEXT),
        ],
    );
    let height =
        ((ui.available_height() - 76.0 - 21.0 * odds.skills.len() as f32) / 1.85).clamp(100.0, 320.0);
    ui.add_space(2.0);
    widgets::section(ui, "Finish time, in raw seconds");
    let by_time = bars::histogram(ui, height, &odds.time, "s", Rate::default(), |_| colour);
    widgets::section(ui, "Finishing place");
    let name = |place| format!("{} finishes {place}", odds.name);
    let colour = |place| match place {
        1 => ACCENT,
        2 | 3 => INFO,
        _ => TEXT_FAINT,
    };
    let mut clicked = bars::places(ui, height * 0.85, &odds.places, name, colour).or(by_time);
    if !odds.skills.is_empty() {
        widgets::section(ui, "How often each skill fires");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    for skill in &odds.skills {
        let rarity =
            setup.skills().iter().find(|defined| defined.id == skill.id).map(|defined| defined.rarity);
        let colour = of_rarity(rarity.unwrap_or_default());
        let [name, bar] =
            page::split(ui.allocate_space(vec2(ui.available_width() - 6.0, 21.0)).1, [1.0, 1.1], 6.0);
        Cell::new(ui.painter(), name).name(&skill.name, colour);
        clicked = bars::rate(ui, bar, &format!("{} fires", skill.name), skill.fired, 1.0, tint(colour, 0.75))
            .or(clicked);
    }
    clicked
}
