//! What the user is asked when a file does not settle everything.

use std::sync::Arc;

use bevy::prelude::*;
use egui::{Align2, Ui, vec2};
use furlong_analysis::margins::clock;
use furlong_formats::import::Imported;
use furlong_formats::{Capture, Card, MissingSkills, SkillBook};
use furlong_track::Entry;

use super::intake::Browse;
use super::{Opener, Purpose};
use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::theme::{self, font, icon, page, paint, palette::*, words};

const ROW_HEIGHT: f32 = 46.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Asking>().add_ui(Slot::Floating, ask);
}

#[derive(Resource, Default)]
pub(super) struct Asking(pub Option<Question>);

pub(super) enum Question {
    WhichRace(Vec<Arc<Capture>>),
    /// `fitting` are the courses of the capture's length.
    WhichCourse {
        capture: Arc<Capture>,
        reason: String,
        fitting: Vec<Entry>,
    },
    WithoutSkills {
        card: Box<Card>,
        missing: MissingSkills,
        purpose: Purpose,
    },
    /// An import has more to say than a toast can hold.
    Read(Imported),
}

fn ask(InMut(ui): InMut<Ui>, mut opener: Opener, mut browse: ResMut<Browse>) {
    let Some(question) = opener.asking.0.take() else { return };
    // Each dialog gives `None` when it is dismissed, and `Some(None)` while it waits.
    let is_waiting = match &question {
        Question::WhichRace(captures) => which_race(ui, captures, &opener.library.skills)
            .is_some_and(|picked| picked.map(|capture| opener.capture(capture.clone(), None)).is_none()),
        Question::WhichCourse { capture, reason, fitting } => which_course(ui, reason, fitting, &mut browse)
            .is_some_and(|picked| {
                let track = picked.and_then(|course| opener.notices.report(course.track()));
                track.map(|track| opener.capture(capture.clone(), Some(track.into()))).is_none()
            }),
        Question::WithoutSkills { card, missing, purpose } => without_skills(ui, missing, &mut browse)
            .is_some_and(|chosen| {
                if chosen {
                    let mut card = Card::clone(card);
                    card.drop_skills(missing);
                    opener.card(card, purpose.clone().without(missing.skills.len()));
                }
                !chosen
            }),
        Question::Read(imported) => notes(ui, imported) == Some(false),
    };
    if is_waiting {
        opener.asking.0 = Some(question);
    }
}

/// The height of a dialog that lists this many rows under `above` points of other things.
fn height_for(rows: usize, above: f32) -> f32 {
    above + rows.clamp(1, 9) as f32 * (ROW_HEIGHT + 4.0)
}

/// A row with a title over a detail, and something at its right end.
pub(super) fn choice(ui: &mut Ui, title: &str, detail: &str, end: &str) -> bool {
    let row = page::row(ui, ROW_HEIGHT, title, false);
    let (inside, painter) = (row.rect.shrink2(vec2(12.0, 0.0)), ui.painter());
    let end = painter.text(inside.right_center(), Align2::RIGHT_CENTER, end, font::bold(13.0), TEXT_DIM);
    let width = end.left() - inside.left() - 10.0;
    paint::fitted(
        painter,
        inside.left_center() - vec2(0.0, 9.0),
        Align2::LEFT_CENTER,
        title,
        font::bold(13.0),
        TEXT,
        width,
    );
    paint::fitted(
        painter,
        inside.left_center() + vec2(0.0, 9.0),
        Align2::LEFT_CENTER,
        detail,
        font::text(12.0),
        TEXT_DIM,
        width,
    );
    row.clicked()
}

/// Scrolls through rows of [`choice`], drawing only those in view. Gives the index of one that was clicked.
pub(super) fn choices(
    ui: &mut Ui,
    count: usize,
    mut row: impl FnMut(&mut Ui, usize) -> bool,
) -> Option<usize> {
    ui.spacing_mut().item_spacing.y = 4.0;
    let scroll = egui::ScrollArea::vertical().auto_shrink(false);
    scroll.show_rows(ui, ROW_HEIGHT, count, |ui, rows| rows.filter(|&index| row(ui, index)).max()).inner
}

fn which_race<'a>(
    ui: &Ui,
    captures: &'a [Arc<Capture>],
    book: &SkillBook,
) -> Option<Option<&'a Arc<Capture>>> {
    page::dialog(ui, "Which race?", vec2(520.0, height_for(captures.len(), 36.0)), |ui| {
        let picked = choices(ui, captures.len(), |ui, index| {
            let (capture, courses) = (&captures[index], furlong_track::Catalogue::builtin().entries());
            let id = capture.course(book).map(|id| id.to_string());
            let course = courses.iter().find(|course| Some(&course.id) == id.as_ref());
            let course =
                course.map_or_else(|| format!("{} m", capture.distance_m()), |course| course.name.clone());
            let (winner, ground) = (capture.winner(), words::label(capture.conditions.ground));
            let detail = format!(
                "{ground} ground · {} runners · won by {}",
                capture.runners.len(),
                capture.name(winner, book)
            );
            choice(
                ui,
                &format!("Race {}: {course}", index + 1),
                &detail,
                &clock(capture.recording.results[winner].shown_time_s, 1),
            )
        });
        picked.map(|index| &captures[index])
    })
}

fn which_course<'a>(
    ui: &Ui,
    reason: &str,
    fitting: &'a [Entry],
    browse: &mut Browse,
) -> Option<Option<&'a Entry>> {
    page::dialog(ui, "Which course?", vec2(560.0, height_for(fitting.len(), 116.0)), |ui| {
        theme::hint(ui, format!("{}.", furlong_analysis::words::capitalised(reason)));
        let [mut left, mut right] = page::line(ui, 30.0);
        theme::section(&mut left, "Courses of that length");
        if right.button(format!("{} Choose game data…", icon::OPEN)).clicked() {
            browse.game_data();
        }
        if fitting.is_empty() {
            theme::empty(
                ui,
                "There is none",
                "Drop a newer course_data.json on the window to add the game's courses.",
            );
        }
        let picked = choices(ui, fitting.len(), |ui, index| {
            let course = &fitting[index];
            choice(ui, &course.name, &format!("Course {}", course.id), &words::label(course.surface))
        });
        picked.map(|index| &fitting[index])
    })
}

/// Whether the user chose to run without them.
fn without_skills(ui: &Ui, missing: &MissingSkills, browse: &mut Browse) -> Option<bool> {
    let count = missing.skills.len();
    let title = if count == 1 {
        "This race needs a skill that Furlong lacks".to_owned()
    } else {
        format!("This race needs {count} skills that Furlong lacks")
    };
    page::dialog(ui, &title, vec2(600.0, 300.0), |ui| {
        lines(ui, missing.lines().iter().map(|line| furlong_analysis::words::capitalised(line)), 104.0);
        theme::hint(ui, missing.remedy().unwrap_or_default());
        let [mut left, mut right] = footer(ui);
        if right.add(theme::primary_button(format!("{} Choose game data…", icon::OPEN))).clicked() {
            browse.game_data();
        }
        let warning = "The result will not be what this field would really do";
        left.button("Run without these skills").on_hover_text(warning).clicked()
    })
}

/// Whether the user is done.
fn notes(ui: &Ui, imported: &Imported) -> Option<bool> {
    page::dialog(ui, "Imported", vec2(600.0, 340.0), |ui| {
        ui.label(&imported.summary);
        lines(ui, imported.notes.iter().cloned(), 44.0);
        footer(ui)[1].add(theme::primary_button("Done")).clicked()
    })
}

/// Text in a well that leaves `below` points under it.
pub(super) fn lines(ui: &mut Ui, lines: impl Iterator<Item = String>, below: f32) {
    let height = (ui.available_height() - below - 20.0).max(20.0);
    egui::Frame::new().fill(BACKDROP).corner_radius(7).inner_margin(10).show(ui, |ui| {
        egui::ScrollArea::vertical().max_height(height).auto_shrink(false).show(ui, |ui| {
            lines.for_each(|line| _ = ui.label(egui::RichText::new(line).size(12.0)));
        });
    });
}

/// The line of buttons at the foot of a dialog.
pub(super) fn footer(ui: &mut Ui) -> [Ui; 2] {
    ui.add_space((ui.available_height() - 30.0).max(0.0));
    page::line(ui, 30.0)
}
