//! Build against luck: the totals of each, the skills lost to wit checks, and the race with fresh luck.

use egui::{Sense, Ui};
use furlong_analysis::causes::{Explanation, Nature, Reason, Unfired};
use furlong_analysis::odds::{Odds, Rate};
use furlong_analysis::words::ordinal;
use furlong_engine::Timeline;
use strum::VariantArray;

use crate::viewer::widgets::bars;
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::Row;
use crate::viewer::widgets::words::signed;
use crate::viewer::widgets::{self, font, icon};

pub fn show(
    ui: &mut Ui,
    race: &Timeline,
    explanation: &Explanation,
    unfired: &[Unfired],
    odds: Option<&Odds>,
) {
    ui.add_space(6.0);
    ui.columns(Nature::VARIANTS.len(), |columns| {
        for (ui, &nature) in columns.iter_mut().zip(Nature::VARIANTS) {
            let lengths = explanation.lengths_by(nature);
            let colour = if lengths.abs() < 0.05 {
                TEXT_DIM
            } else if lengths > 0.0 {
                BAD
            } else {
                GOOD
            };
            widgets::figure(ui, &format!("Lost to {nature}"), signed(lengths, 1), colour);
        }
    });
    wit_checks(ui, unfired);
    if let Some(odds) = odds.filter(|odds| odds.races > 0) {
        fresh_luck(ui, race, explanation.runner, odds);
    }
}

fn wit_checks(ui: &mut Ui, unfired: &[Unfired]) {
    let mut lost = unfired.iter().filter(|skill| skill.reason == Reason::Wit).peekable();
    if lost.peek().is_some() {
        ui.add_space(6.0);
        widgets::section(ui, "Lost to a wit check, and its worth in lengths");
    }
    for skill in lost {
        let worth = skill.worth.map_or("…".to_owned(), |worth| signed(worth, 2));
        let mut row = Row::new(ui, 17.0, Sense::hover(), || format!("{} was worth {worth}", skill.name));
        row.left(10.0).write(icon::DICE, font::text(10.0), TEXT_DIM);
        row.right(40.0).figure(worth, TEXT);
        row.rest().write(&skill.name, font::text(12.0), TEXT);
        row.response.on_hover_text("What she gains when the race is run again with this check passed");
    }
}

/// It goes by places and not by times, since any bias in our times is shared by the whole field.
fn fresh_luck(ui: &mut Ui, race: &Timeline, runner: usize, odds: &Odds) {
    let Some(result) = race.outcome.as_ref().map(|outcome| &outcome.runners[runner]) else { return };
    let own = &odds.runners[result.entry];
    let place = usize::from(result.place);
    let percent = |places: &[Rate]| places.iter().fold(0.0, |sum, rate| sum + 100.0 * rate.share());
    let (better, worse) = (percent(&own.places[..place - 1]), percent(&own.places[place..]));
    ui.add_space(6.0);
    widgets::section(ui, &format!("The same field with fresh luck, {} times", odds.races));
    let wins = 100.0 * own.wins().share();
    let came = ordinal(result.place);
    widgets::hint(
        ui,
        format!("Wins {wins:.0} %. Better than {came} in {better:.0} %, and worse in {worse:.0} %."),
    );
    bars::place_shares(ui, 84.0, &own.places, result.place);
}
