//! The best teams, and what beats the chosen one.

use egui::Ui;
use furlong_analysis::odds::{STYLES, SideOdds};
use furlong_analysis::plan::team::{TeamOdds, Teams};
use furlong_engine::Rules;
use furlong_formats::SkillBook;

use crate::study::TeamPlan;
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::Column::{Left, Right};
use crate::viewer::widgets::table::{Cell, Highlight, Row, Table};
use crate::viewer::widgets::words::{self, percent};
use crate::viewer::widgets::{self, bars, font, page, portrait};

/// A win rate that rests on fewer races than this is left out of the table of styles.
const FEWEST_RACES: u64 = 20;

/// Returns the race of any bar that was clicked. `chosen` is a place in the list.
pub fn show(
    ui: &mut Ui,
    plan: &TeamPlan,
    found: &Teams,
    chosen: &mut usize,
    book: &SkillBook,
) -> Option<u64> {
    let odds = &found.best[*chosen].odds;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 28.0;
        widgets::figure(ui, "The team wins", words::rate(odds.side.wins.estimate()), ACCENT);
        widgets::figure(ui, "Mean lead, in lengths", words::signed(odds.side.lead.mean(), 1), TEXT);
        if let Some((_, gain)) = found.singly.as_ref().filter(|_| *chosen == 0) {
            widgets::figure(ui, "Over the best three singly", words::points(*gain), TEXT);
        }
    });
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.add_space(2.0);
    for (place, team) in found.best.iter().enumerate() {
        if row(ui, plan, (place, team), Highlight::when(place == *chosen), book) {
            *chosen = place;
        }
    }
    ui.add_space(8.0);
    let clicked = styles(ui, &odds.side);
    ui.add_space(4.0);
    let races = words::grouped(odds.races);
    widgets::hint(ui, format!("From {races} races that the search did not see. {}", plan.notes.join(" ")));
    clicked
}

fn row(
    ui: &mut Ui,
    plan: &TeamPlan,
    (place, team): (usize, &TeamOdds),
    lit: Highlight,
    book: &SkillBook,
) -> bool {
    let mut row = Row::button(ui, 50.0, &format!("Team {}", place + 1), lit);
    let wins = team.odds.side.wins.estimate();
    let rate = row.left(62.0).after(2.0);
    rate.lowered(-7.0).write(
        percent(wins.value),
        font::display(17.0),
        if place == 0 { ACCENT } else { TEXT },
    );
    rate.lowered(11.0).write(format!("± {:.1}", 100.0 * wins.margin()), font::text(11.0), TEXT_DIM);
    for (seat, rect) in page::split(row.rest, [1.0; 3], 6.0).into_iter().enumerate() {
        let (_, entry) = plan.member(team.members[seat]);
        let cell = Cell::new(ui.painter(), rect);
        portrait(ui.painter(), cell.part(0.0, 36.0).square(), &book.appearance(&entry), Rules::Uma);
        let style = words::style(entry.style.unwrap_or_default(), Rules::Uma);
        let adds = team.adds.map(|adds| format!(" · {}", words::signed(100.0 * adds[seat].value, 0)));
        cell.after(42.0).name_over(&entry.name, &format!("{style}{}", adds.unwrap_or_default()));
    }
    row.clicked()
}

fn styles(ui: &mut Ui, side: &SideOdds) -> Option<u64> {
    const TABLE: Table<6> = Table([
        Left("What beats them", 1.5),
        Left("Races lost to that style", 2.4),
        Right("Wins v none", 1.1),
        Right("v one", 0.8),
        Right("v two", 0.8),
        Right("v more", 0.8),
    ]);
    TABLE.heads(ui);
    let most = side.by_style.iter().map(|odds| odds.beat_her.estimate().high).fold(0.01, f64::max);
    let mut clicked = None;
    for (style, odds) in STYLES.into_iter().zip(&side.by_style) {
        let [name, lost, against @ ..] = TABLE.cells(&Row::card(ui, 25.0));
        let style = words::style(style, Rules::Uma);
        name.name(style, TEXT);
        clicked =
            clicked.or(bars::rate(ui, lost.rect, &format!("A rival {style} wins"), odds.beat_her, most, BAD));
        for (cell, wins) in against.iter().zip(odds.wins_against) {
            cell.figure(
                if wins.trials < FEWEST_RACES { "–".to_owned() } else { percent(wins.share()) },
                TEXT_DIM,
            );
        }
    }
    clicked
}
