//! The corners, straights and slopes that the rules read: derived from the shape, or overridden.

use egui::Ui;
use furlong_engine::StraightKind;
use furlong_track::{Decimal, Figure, ToGo, VenueRace};

use super::field;
use crate::viewer::widgets::{self, controls, icon, page};
use crate::viewer::workspaces::designer::Session;

pub fn show(ui: &mut Ui, session: &mut Session) {
    let index = session.race().0;
    let before = session.race().1.clone();
    let Ok(derived) = session.venue().derived_marks(&before) else { return };
    let mut race = before.clone();
    let VenueRace { corners, straights, slopes, narrows, .. } = &mut race;
    widgets::hint(ui, "What the rules read, in metres to go.");
    ui.spacing_mut().item_spacing = egui::vec2(4.0, 2.0);
    (ui.spacing_mut().button_padding.x, ui.spacing_mut().interact_size.x) = (4.0, 66.0);
    let (start, end) = (Decimal(20_000), Decimal(10_000));
    list(ui, "corners", corners, derived.corners, (start, end), |ui, name, (start, end)| {
        span(ui, name, start, end)
    });
    let fresh = (start, end, StraightKind::Stand);
    list(ui, "straights", straights, derived.straights, fresh, |ui, name, (start, end, kind)| {
        span(ui, name, start, end);
        controls::word_menu(ui, name, 64.0, kind);
    });
    let fresh = (start, end, Decimal(10_000));
    list(ui, "slopes", slopes, derived.slopes, fresh, |ui, name, (start, end, gradient)| {
        span(ui, name, start, end);
        if let Some(percent) = field(ui, &format!("Gradient of {name}"), gradient.get(), 2, " %") {
            *gradient = Decimal::nearest(percent);
        }
    });
    narrowing(ui, narrows, before.distance);
    if race != before {
        let control = ui.ctx().dragged_id().or(ui.memory(|memory| memory.focused()));
        session.change(("marks", control), |venue| venue.races[index] = race);
    }
}

/// The stretch over which the widest lane shrinks, and the share of its width that it keeps.
fn narrowing(ui: &mut Ui, narrows: &mut Option<(ToGo, ToGo, Figure)>, distance_m: i32) {
    ui.add_space(6.0);
    let [mut left, mut right] = page::line(ui, 26.0);
    widgets::section(&mut left, "narrowing");
    if right.button(if narrows.is_some() { "Keep full width" } else { "Narrow the track" }).clicked() {
        let fresh = (Decimal(distance_m / 2 * 100), Decimal(distance_m / 4 * 100), Decimal(9_000));
        *narrows = narrows.is_none().then_some(fresh);
    }
    if let Some((start, end, share)) = narrows {
        let [mut line, _] = page::line(ui, 24.0);
        span(&mut line, "the narrowing", start, end);
        if let Some(percent) = field(&mut line, "Width kept", share.get() * 100.0, 0, " %") {
            *share = Decimal::nearest(percent.clamp(10.0, 100.0) / 100.0);
        }
    }
}

fn span(ui: &mut Ui, name: &str, start: &mut ToGo, end: &mut ToGo) {
    for (edge, which) in [(start, "Start"), (end, "End")] {
        if let Some(metres) = field(ui, &format!("{which} of {name}"), edge.get(), 0, " m") {
            *edge = Decimal::nearest(metres);
        }
    }
}

/// One kind of mark. Derived marks are shown, and stated ones can be changed, added and removed.
fn list<Mark: Clone>(
    ui: &mut Ui,
    kind: &str,
    stated: &mut Option<Vec<Mark>>,
    derived: Vec<Mark>,
    fresh: Mark,
    mut figures: impl FnMut(&mut Ui, &str, &mut Mark),
) {
    ui.add_space(6.0);
    let [mut left, mut right] = page::line(ui, 26.0);
    widgets::section(&mut left, kind);
    let mut is_stated = stated.is_some();
    let mut marks = stated.take().unwrap_or(derived);
    is_stated ^= right.button(format!("{} {kind}", if is_stated { "Derive" } else { "Override" })).clicked();
    if is_stated && widgets::icon_button(&mut right, icon::ADD, &format!("Add to the {kind}")).clicked() {
        marks.push(fresh);
    }
    if marks.is_empty() {
        widgets::hint(ui, "None");
    }
    let mut number = 0;
    marks.retain_mut(|mark| {
        number += 1;
        let name = format!("{} {number}", kind.trim_end_matches('s'));
        let [mut left, mut right] = page::line(ui, 24.0);
        left.add_enabled_ui(is_stated, |ui| figures(ui, &name, mark));
        !(is_stated && widgets::icon_button(&mut right, icon::CLOSE, &format!("Remove {name}")).clicked())
    });
    *stated = is_stated.then_some(marks);
}
