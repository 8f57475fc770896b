//! A runner's skills: those that fired, those that she received, and why the rest never fired.

use egui::{Rect, RichText, Sense, Ui};
use furlong_analysis::causes::{Unfired, skill_name, unfired};
use furlong_analysis::words as plain;
use furlong_engine::units::Tick;
use furlong_engine::{Activation, Channels, Miss, MissReason, Rules};

use super::{Row, not_recorded, scrolling, subject_header};
use crate::viewer::stage::Shown;
use crate::viewer::widgets::{self, font, icon, palette};

pub fn skills(ui: &mut Ui, shown: &mut Shown) {
    match shown.stage.timeline() {
        timeline if timeline.rules == Rules::Classic => {
            return widgets::empty(ui, "No skills", "Horses run on their stats, tactic and form alone.");
        }
        timeline if !timeline.channels.contains(Channels::SKILLS) => {
            return not_recorded(ui, "The use of skills");
        }
        _ => {}
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    let runner = subject_header(ui, shown);
    let timeline = shown.stage.timeline();
    let mut go_to = None;
    scrolling(ui, |ui| {
        let (own, others): (Vec<_>, Vec<_>) =
            timeline.activations.iter().partition(|fired| usize::from(fired.runner) == runner);
        let received: Vec<_> = others.into_iter().filter(|fired| fired.targets & 1 << runner != 0).collect();
        for (title, activations) in [("Fired", own), ("Received", received)] {
            title_line(ui, title, activations.len());
            for activation in activations {
                go_to = go_to.or(activation_entry(ui, shown, runner, activation));
            }
        }
        let misses = timeline.misses.iter().filter(|miss| usize::from(miss.runner) == runner);
        if !timeline.channels.contains(Channels::SKILL_DETAIL) {
            detail(ui, "Not recorded: what each skill did, and why others never fired.");
        } else if timeline.outcome.is_none() {
            detail(ui, "Skills that never fire are listed once the race is over.");
        } else {
            title_line(ui, "Never fired", misses.clone().count());
            let worded = unfired(timeline, runner);
            for miss in misses {
                go_to = go_to.or(miss_entry(ui, shown, miss, &worded));
            }
        }
    });
    if let Some(tick) = go_to {
        shown.head.seek(shown.stage.time_of(tick));
    }
}

fn title_line(ui: &mut Ui, title: &str, count: usize) {
    let row = Row::heads(ui);
    row.rest().head(&format!("{title}: {}", if count == 0 { "none".to_owned() } else { count.to_string() }));
    ui.add_space(2.0);
}

/// A wrapping line under a skill's name.
fn detail(ui: &mut Ui, text: impl Into<String>) {
    egui::Frame::new().inner_margin(egui::Margin { left: 22, right: 6, top: 0, bottom: 5 }).show(ui, |ui| {
        ui.add(egui::Label::new(RichText::new(text).size(11.0).color(palette::TEXT_DIM)).wrap());
    });
}

/// Returns the tick to go to, if it was clicked.
fn activation_entry(ui: &mut Ui, shown: &Shown, runner: usize, activation: &Activation) -> Option<Tick> {
    let timeline = shown.stage.timeline();
    let now = shown.stage.tick_at(shown.head.time());
    let skill = skill_name(timeline, activation.skill);
    let owner = usize::from(activation.runner);
    let rarity = timeline.skill_labels.get(&activation.skill).map(|label| label.rarity).unwrap_or_default();
    let when = match activation.tick {
        0 => "at the gate".to_owned(),
        tick => format!("{:.0} m · {:.1} s", timeline.at(tick)[runner].distance, shown.stage.time_of(tick)),
    };
    let how = if owner == runner { "fired" } else { "received" };
    let mut row = Row::new(ui, 19.0, Sense::CLICK, || format!("{skill} {how} {when}"));
    let colour = if owner == runner { palette::of_rarity(rarity) } else { palette::BAD };
    if let Some(until) = activation.until.filter(|_| activation.is_active_at(now)) {
        let rect = row.response.rect;
        let left = (until - now) as f32 / (until - activation.tick) as f32;
        let remaining = Rect::from_min_size(rect.min, rect.size() * egui::vec2(left, 1.0));
        row.painter.rect_filled(remaining, 4.0, palette::tint(colour, 0.28));
    }
    let cell = row.left(12.0);
    let is_past = activation.tick <= now;
    cell.centred().write(
        if owner == runner { icon::BOLT } else { "←" },
        font::bold(12.0),
        if is_past { colour } else { palette::TEXT_FAINT },
    );
    row.right(102.0).figure(when, palette::TEXT_DIM);
    row.rest().write(skill, font::bold(12.0), if is_past { colour } else { palette::tint(colour, 0.65) });
    let clicked = row.response.clicked();

    let text = plain::activation(timeline, activation, runner);
    if !text.is_empty() {
        detail(ui, plain::capitalised(&text));
    }
    clicked.then_some(activation.tick)
}

/// Returns the tick at which it came closest, if it was clicked.
fn miss_entry(ui: &mut Ui, shown: &Shown, miss: &Miss, worded: &[Unfired]) -> Option<Tick> {
    let (verdict, opening, term, closest) = match &miss.reason {
        MissReason::WitCheck { .. } => ("wit check", "she ", None, None),
        MissReason::Unexplained => ("unexplained", "", None, None),
        MissReason::Impossible { term } => ("impossible", "", Some(term), None),
        MissReason::Precondition { term, tick } => ("precondition", "it ", Some(term), Some(*tick)),
        MissReason::Condition { term, tick } => ("condition", "it ", Some(term), Some(*tick)),
    };
    let why = &worded.iter().find(|skill| skill.id == miss.skill)?.why;
    let why = format!("{opening}{why}{}.", term.map(|term| format!(" ({term})")).unwrap_or_default());
    let skill = skill_name(shown.stage.timeline(), miss.skill);
    let sense = if closest.is_some() { Sense::CLICK } else { Sense::hover() };
    let mut row = Row::new(ui, 19.0, sense, || format!("{skill} never fired: {verdict}"));
    row.left(12.0).centred().write(icon::CLOSE, font::text(11.0), palette::TEXT_FAINT);
    row.right(80.0).figure(verdict, palette::WARNING);
    row.rest().write(skill, font::bold(12.0), palette::TEXT_DIM);
    let clicked = row.response.clicked();
    let at = closest.map(|tick| format!(" It came closest at {:.1} s.", shown.stage.time_of(tick)));
    detail(ui, plain::capitalised(&why) + &at.unwrap_or_default());
    closest.filter(|_| clicked)
}
