//! A skill as a row: what it does, when, and where on the course it can fire.

use std::sync::Arc;

use egui::text::LayoutJob;
use egui::{Align2, Galley, Painter, Rect, Response, Stroke, TextFormat, Ui, pos2, vec2};
use furlong_analysis::words::{capitalised, outcome, trigger};
use furlong_engine::skill::{PASSIVE, Skill};
use furlong_engine::{Course, SKILL_LEVELS, Span};
use furlong_formats::{Entry, Listing, SkillRef};

use super::{Scope, SkillPicker, skill_sign};
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::table::{Cell, Highlight, Row};
use crate::viewer::widgets::{self, font, icon, page, paint};

pub const ROW_HEIGHT: f32 = 58.0;
/// What the level and the bin take of an owned skill's row.
const CONTROLS_WIDTH: f32 = 52.0;

/// Her skills, with the way to add more.
pub fn owned(ui: &mut Ui, entry: &mut Entry, scope: Scope, picker: &mut Option<SkillPicker>) {
    let [mut left, mut right] = page::line(ui, 26.0);
    widgets::section(&mut left, &format!("Skills · {}", entry.skills.len()));
    if right.button(format!("{} Add skills", icon::ADD)).clicked() {
        *picker = Some(SkillPicker::default());
    }
    if entry.skills.is_empty() {
        widgets::hint(ui, "She has no skills yet.");
    }
    let mut removed = None;
    ui.spacing_mut().item_spacing.y = 4.0;
    for (index, skill) in entry.skills.iter().enumerate() {
        let listing = scope.book.find(skill).ok().flatten();
        let rect = match listing {
            Some(listing) => row(ui, listing, scope, Highlight::Off, CONTROLS_WIDTH).rect,
            None => unknown(ui, skill),
        };
        let mut controls =
            page::within(ui, rect.with_min_x(rect.right() - CONTROLS_WIDTH).shrink2(vec2(4.0, 3.0)));
        controls.spacing_mut().item_spacing.y = 1.0;
        controls.spacing_mut().button_padding = vec2(4.0, 2.0);
        controls.vertical_centered(|ui| {
            if widgets::icon_button(ui, icon::CLOSE, "Remove skill").clicked() {
                removed = Some(index);
            }
            let mut level = entry.skill_levels.get(skill).copied().unwrap_or(1);
            ui.style_mut().drag_value_text_style = egui::TextStyle::Small;
            ui.spacing_mut().interact_size.y = 20.0;
            if ui
                .add(egui::DragValue::new(&mut level).range(SKILL_LEVELS).speed(0.05).prefix("Lv "))
                .changed()
            {
                entry.skill_levels.insert(skill.clone(), level);
            }
        });
    }
    if let Some(index) = removed {
        let skill = entry.skills.remove(index);
        if !entry.skills.contains(&skill) {
            entry.remove_skill(&skill);
        }
    }

    let as_written = |id| {
        let is_it =
            |skill: &&SkillRef| scope.book.find(skill).ok().flatten().is_some_and(|listing| listing.id == id);
        entry.skills.iter().find(is_it).cloned()
    };
    let title = format!("Skills for {}", entry.name);
    if let Some(id) = SkillPicker::toggled(picker, ui, &title, scope, |id| as_written(id).is_some()) {
        match as_written(id) {
            Some(skill) => entry.remove_skill(&skill),
            None => scope.book.give(entry, id),
        }
    }
}

fn unknown(ui: &mut Ui, skill: &SkillRef) -> Rect {
    let mut row = Row::button(ui, ROW_HEIGHT, &skill.to_string(), Highlight::Off);
    row.right(CONTROLS_WIDTH);
    row.rest().figure(format!("Skill {skill} is not in the data in use"), BAD);
    row.response.rect
}

/// Leaves `reserved` points free at the right.
pub fn row(ui: &mut Ui, listing: &Listing, scope: Scope, chosen: Highlight, reserved: f32) -> Response {
    // In a narrow row the strip shares the name's line, and the words get the whole width.
    let width = ui.available_width() - reserved - 20.0;
    let strip_width = (width * 0.26).clamp(70.0, 220.0);
    let is_wide = width > 600.0;
    let words = in_words(ui, listing, scope, width - if is_wide { strip_width + 14.0 } else { 0.0 });
    let height = (words.size().y + 31.0).ceil().max(ROW_HEIGHT);
    let response = Row::button(ui, height, &listing.name, chosen).response;
    if !ui.is_rect_visible(response.rect) {
        return response;
    }
    let painter = ui.painter();
    let rect = response.rect.with_max_x(response.rect.right() - reserved).shrink2(vec2(10.0, 5.0));
    skill_sign(painter, rect.left_top() + vec2(9.0, 9.0), listing, scope.era);
    let title = Rect::from_min_size(rect.min + vec2(24.0, 0.0), vec2(width - strip_width - 30.0, 18.0));
    let name = Cell::new(painter, title).name(&listing.name, of_rarity(listing.rarity));
    if let Some(cost) = scope.book.price(listing.id, &[], &Default::default()).filter(|_| is_wide) {
        Cell::new(painter, name).after(name.width() + 8.0).pill(&format!("{cost} pt"), TEXT_DIM);
    }
    painter.galley(rect.min + vec2(0.0, 21.0), words, TEXT);
    let Ok(skill) = listing.skill(scope.era) else { return response };
    let reach = scope.race.map(|(race, row)| race.skill_reach(row, skill));
    if let Some(reach) = &reach {
        let top = rect.top() + if is_wide { 10.0 } else { 3.0 };
        let strip = Rect::from_min_size(pos2(rect.right() - strip_width, top), vec2(strip_width, 12.0));
        if is_wide {
            let at = strip.center_bottom() + vec2(0.0, 12.0);
            let words = whereabouts(skill, reach, scope.course);
            let ink = if reach.is_empty() { BAD } else { TEXT_DIM };
            paint::fitted(painter, at, Align2::CENTER_CENTER, words, font::text(11.0), ink, strip_width);
        }
        if reach.is_empty() && !is_wide {
            paint::pill(painter, strip.right_center(), Align2::RIGHT_CENTER, "Cannot fire", BAD);
        } else {
            reach_strip(painter, strip, reach, scope.course);
        }
    }
    let place = reach.map(|reach| format!(" · {}", whereabouts(skill, &reach, scope.course)));
    response.on_hover_text(format!("{} · {}{}", listing.name, listing.id, place.unwrap_or_default()))
}

/// What each form of it does and when, wrapped to this width.
fn in_words(ui: &Ui, listing: &Listing, scope: Scope, width: f32) -> Arc<Galley> {
    let mut job = LayoutJob::default();
    job.wrap.max_width = width;
    let mut line = |text: String, ink| {
        let start = if job.is_empty() { "" } else { "\n" };
        job.append(&format!("{start}{text}"), 0.0, TextFormat::simple(font::text(12.0), ink));
    };
    match listing.skill(scope.era) {
        Err(reason) => line(format!("Cannot run: {reason}"), BAD),
        Ok(skill) => {
            for (form, opening) in skill.alternatives.iter().zip(["", "or else "]) {
                line(
                    capitalised(&format!("{opening}{}", outcome(form, Some(scope.course.distance_m)))),
                    TEXT,
                );
                line(capitalised(&trigger(form)), TEXT_DIM);
            }
        }
    }
    ui.painter().layout_job(job)
}

fn whereabouts(skill: &Skill, reach: &[Span], course: &Course) -> String {
    let end_cm = course.distance_m as i32 * 100;
    // The engine allows a stride past the end of a stretch, which rounding down to 5 m takes off.
    let metres = |span: &Span| {
        let start = (span.start.max(0) + 50) / 100;
        format!("{start}–{}", (span.end.min(end_cm) / 500 * 5).max(start))
    };
    match reach {
        [] => "Cannot fire in this race".to_owned(),
        _ if skill.alternatives.iter().all(|form| form.duration == PASSIVE) => "From the gate".to_owned(),
        [all] if all.start <= 0 && all.end >= end_cm => "Anywhere".to_owned(),
        _ => reach.iter().map(metres).collect::<Vec<_>>().join(", ") + " m",
    }
}

/// The course from left to right in its phases' colours, lit where the skill can fire, with corners marked under it.
fn reach_strip(painter: &Painter, strip: Rect, reach: &[Span], course: &Course) {
    let x = |metres: f32| strip.left() + strip.width() * (metres / course.distance_m as f32).clamp(0.0, 1.0);
    let band = strip.with_max_y(strip.bottom() - 4.0);
    let across = |from_m: f32, to_m: f32| {
        Rect::from_x_y_ranges(x(from_m)..=x(to_m).max(x(from_m) + 2.0), band.y_range())
    };
    for phase in widgets::course::phases(course) {
        let part = across(phase.from_m, phase.to_m);
        painter.rect_filled(part, 0.0, tint(phase.colour, 0.22));
        let lit = reach
            .iter()
            .map(|span| across(span.start as f32 / 100.0, span.end as f32 / 100.0).intersect(part));
        for lit in lit.filter(Rect::is_positive) {
            painter.rect_filled(lit, 0.0, phase.colour);
        }
    }
    for corner in widgets::course::corners(course) {
        painter.hline(x(corner.from_m)..=x(corner.to_m), strip.bottom() - 1.0, Stroke::new(2.0, TEXT_FAINT));
    }
}
