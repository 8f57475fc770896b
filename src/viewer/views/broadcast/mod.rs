//! The television graphics over the picture.

mod board;
mod chiclets;
mod line_up;
mod moments;
mod photo;
mod plates;
mod upright;

use bevy::prelude::*;
use egui::{Color32, Ui};

pub use photo::paint_photo;

use super::map::{self, Ground};
use crate::viewer::shell::{AddUi, Slot};
use crate::viewer::stage::{Part, Shown, Step};
use crate::viewer::staging::graphics::{Canvas, MARGIN, STRIP_HEIGHT};
use crate::viewer::widgets::palette;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<line_up::Chances>()
        .add_systems(Update, line_up::work_out.after(Step::Clock).before(Step::Ui))
        .add_ui(Slot::Picture, show)
        .add_ui(Slot::Picture, ceremony);
}

/// What goes before the race and after it, and its great moments.
fn ceremony(InMut(ui): InMut<Ui>, mut shown: Shown, chances: Res<line_up::Chances>) {
    let canvas = Canvas::over(ui.painter()).kept_safe();
    let (part, through) = shown.head.part();
    if shown.view.graphics && canvas.size.x >= 380.0 && canvas.size.y >= 280.0 && !shown.stage.is_preview() {
        match (part, board::due_s(&shown)) {
            // Its own result names the winner.
            (Part::Race, Some(_)) if canvas.is_upright() => {}
            (Part::Race, Some(due_s)) => moments::winner(&canvas, &shown, due_s),
            (Part::Race, None) => moments::cut_in(&canvas, &shown),
            (Part::Venue, _) => heading(&canvas, &shown, None),
            (Part::LineUp, _) => {
                heading(&canvas, &shown, None);
                line_up::show(&canvas, &shown, &chances, through);
            }
            (Part::Loading, _) => heading(&canvas, &shown, Some(("LOADING", palette::TEXT))),
            (Part::Replay, _) => heading(&canvas, &shown, Some(("SLOW REPLAY", palette::ACCENT))),
        }
    }
    if part != Part::Race {
        moments::skip_button(ui, &mut shown);
    }
}

/// The course and the day, and any banner in the corner opposite.
fn heading(canvas: &Canvas, shown: &Shown, banner: Option<(&str, Color32)>) {
    let taken = banner.map_or(0.0, |(text, colour)| moments::banner(canvas, text, colour));
    plates::title(canvas, shown, taken);
}

fn show(InMut(ui): InMut<Ui>, mut shown: Shown, ground: Res<Ground>) {
    let canvas = Canvas::over(ui.painter());
    let unit = canvas.unit;
    if shown.head.part().0 != Part::Race {
        return;
    }
    if shown.view.graphics && canvas.is_upright() {
        return upright::show(&canvas, &shown);
    }
    if !shown.view.graphics || canvas.size.x < 380.0 || canvas.size.y < 150.0 {
        return;
    }
    plates::title(&canvas, &shown, plates::CLOCK_WIDTH);
    plates::distance_to_go(&canvas, &shown);
    board::photograph(&canvas, &shown);
    let mut picked = None;
    if board::is_due(&shown) {
        board::show(&canvas, &shown);
        plates::commentary(&canvas, &shown, canvas.size.y - MARGIN);
    } else {
        let strip_top = canvas.size.y - MARGIN - STRIP_HEIGHT;
        if canvas.size.y > 280.0 {
            picked = plates::running_order(ui, &canvas, &shown);
            plates::commentary(&canvas, &shown, strip_top - 6.0);
        }
        let map_width = (canvas.size.x * 0.16).min(124.0);
        let strip =
            canvas.rect(MARGIN, strip_top, canvas.size.x - 2.0 * MARGIN - map_width - 4.0, STRIP_HEIGHT);
        picked = picked.or(chiclets::show(ui, &canvas, strip, &shown));
        let plate = canvas.rect(canvas.size.x - MARGIN - map_width, strip_top, map_width, STRIP_HEIGHT);
        canvas.painter.rect_filled(plate, 4.0 * unit, palette::GLASS);
        map::minimap(
            canvas.painter,
            plate.shrink(6.0 * unit),
            &ground,
            &shown.stage,
            shown.head.time(),
            shown.view.followed,
        );
    }
    if let Some(runner) = picked {
        shown.pick(ui, runner);
    }
}
