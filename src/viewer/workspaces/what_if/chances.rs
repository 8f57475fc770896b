//! How she fares over many re-runs, and the changes with which she would probably have won.

use egui::{Label, RichText, Ui, vec2};
use furlong_analysis::odds::Rate;
use furlong_analysis::what_if::{Chances, Prospects};
use furlong_analysis::words::ordinal;
use furlong_formats::Change;

use super::question::Question;
use crate::study::{Suggestion, Suggestions, chances_in_words};
use crate::viewer::widgets::bars;
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::{Highlight, Row};
use crate::viewer::widgets::{self, font, page};

const CARD_HEIGHT: f32 = 30.0;
const CARDS_ACROSS: usize = 3;

fn whole_percent(rate: Rate) -> String {
    format!("{:.0} %", 100.0 * rate.share())
}

/// Returns the changes of one that was clicked.
pub fn suggestions(ui: &mut Ui, question: &Question) -> Option<Vec<Change>> {
    let job = question.suggestions.as_ref()?;
    let is_real = question.what_if.is_real();
    let none_yet = Suggestions::default();
    let Suggestions { unchanged, winning, nearest } = job.totals.as_ref().unwrap_or(&none_yet);
    let [mut left, mut right] = page::line(ui, 18.0);
    widgets::section(&mut left, if is_real { "Would probably have won" } else { "Would have won" });
    let status = match (job.is_running, winning.is_empty()) {
        (true, _) => "Trying stats, aptitudes, styles and skills…".to_owned(),
        (false, true) => "Nothing small is enough. This comes nearest.".to_owned(),
        (false, false) if is_real => {
            format!("As she is, she wins {} of re-runs", whole_percent(unchanged.wins()))
        }
        (false, false) => "Click one to try it".to_owned(),
    };
    right.label(RichText::new(status).size(12.0).color(TEXT_DIM));

    let offered: Vec<&Suggestion> =
        winning.iter().chain(nearest.iter().filter(|_| !job.is_running)).collect();
    let mut clicked = None;
    for line in offered.chunks(CARDS_ACROSS) {
        let (_, room) = ui.allocate_space(vec2(ui.available_width(), CARD_HEIGHT));
        let slots = page::split(room, [1.0; CARDS_ACROSS], 6.0);
        for (suggestion, slot) in line.iter().zip(slots) {
            let slot = if offered.len() == 1 { room } else { slot };
            let mut row =
                Row::button(&mut page::within(ui, slot), CARD_HEIGHT, &suggestion.label, Highlight::Off);
            let Prospects { place, .. } = &suggestion.prospects;
            let result = match is_real {
                true => whole_percent(suggestion.prospects.wins()),
                false => ordinal(place.mean().round() as i64),
            };
            row.right(38.0).name(result, if winning.is_empty() { TEXT_DIM } else { GOOD });
            row.rest().name(&suggestion.label, TEXT);
            if row.response.on_hover_text(format!("Try {}", suggestion.label)).clicked() {
                clicked = Some(suggestion.changes.clone());
            }
        }
    }
    ui.add_space(4.0);
    clicked
}

/// It keeps its height while the first figures are on their way.
pub fn show(ui: &mut Ui, chances: Option<&Chances>) {
    let (_, room) = ui.allocate_space(vec2(ui.available_width(), 112.0));
    ui.painter().rect_filled(room, 8.0, CARD);
    let [words, places] = page::split(room.shrink2(vec2(12.0, 8.0)), [1.0, 1.0], 14.0);
    let mut words = page::within(ui, words);
    let Some(chances) = chances.filter(|chances| chances.races > 0) else {
        widgets::hint(&mut words, "Running the race again…");
        return;
    };
    words.add(
        Label::new(RichText::new(chances_in_words(chances)).font(font::display(21.0)).color(ACCENT)).wrap(),
    );
    let [now, was] = [&chances.changed, &chances.unchanged].map(|side| side.place.mean());
    let gain = widgets::words::lengths(chances.gain.estimate());
    widgets::hint(&mut words, format!("Mean place {now:.1}, from {was:.1}. She gains {gain} lengths."));

    bars::place_shares(&mut page::within(ui, places), places.height(), &chances.changed.places, 1);
}
