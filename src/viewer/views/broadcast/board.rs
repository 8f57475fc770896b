//! What goes up over the picture after the finish: the result board, and the photograph if one is called for.

use furlong_analysis::commentary::PHOTO_VERDICT_S;
use furlong_analysis::margins::{clock, is_photo_finish};

use super::{Canvas, MARGIN};
use crate::viewer::stage::Shown;
use crate::viewer::staging::graphics::BOARD_SIZE;
use crate::viewer::widgets::{font, palette};

const WIDTH: f32 = 330.0;
const ROW_HEIGHT: f32 = 27.0;
const PLACES: usize = 5;

/// When it went up, if it has. It waits for the placed runners, and for the judge.
pub(super) fn due_s(shown: &Shown) -> Option<f32> {
    let finishers = &shown.facts.finishers;
    let last_placed = finishers.get(PLACES.min(shown.stage.runner_count()) - 1)?;
    let due_s = (last_placed.time.max(finishers[0].time + PHOTO_VERDICT_S) + 0.2) as f32;
    (shown.head.time() >= due_s).then_some(due_s)
}

pub(super) fn is_due(shown: &Shown) -> bool {
    due_s(shown).is_some()
}

/// Her time, once the race has an outcome.
pub(super) fn race_time(shown: &Shown, runner: usize) -> String {
    let outcome = shown.stage.timeline().outcome.as_ref();
    outcome.map_or(String::new(), |outcome| clock(outcome.runners[runner].shown_time.to_num::<f64>(), 1))
}

pub(super) fn show(canvas: &Canvas, shown: &Shown) {
    let timeline = shown.stage.timeline();
    let finishers = &shown.facts.finishers;
    let left = MARGIN + 2.0;
    let mut top = MARGIN + 50.0;
    let title = if is_photo_finish(finishers) { "RESULT, AFTER A PHOTO" } else { "RESULT" };
    let face = canvas.font(font::display, 12.0);
    canvas.plate(left, top, canvas.width_of(title, &face) + 20.0, 18.0, palette::TEXT);
    canvas.write(left + 10.0, top + 9.0, title, face, palette::ON_ACCENT, WIDTH);
    top += 20.0;
    let fitting = ((canvas.size.y - top - 40.0) / ROW_HEIGHT) as usize;
    for (place, finisher) in (1..).zip(finishers).take(PLACES.min(fitting)) {
        let middle = top + (ROW_HEIGHT - 2.0) / 2.0;
        let (fill, ink, dim) = match place {
            1 => (palette::ACCENT, palette::ON_ACCENT, palette::ON_ACCENT),
            _ => (palette::GLASS, palette::TEXT, palette::TEXT_DIM),
        };
        canvas.plate(left, top, WIDTH, ROW_HEIGHT - 2.0, fill);
        canvas.write_to(left + 21.0, middle, place, canvas.font(font::display, 17.0), ink);
        canvas.chip(canvas.rect(left + 29.0, middle - 9.0, 21.0, 18.0), shown, finisher.runner);
        canvas.write(
            left + 57.0,
            middle,
            &timeline.starters[finisher.runner].name,
            canvas.font(font::bold, 14.0),
            ink,
            WIDTH - 180.0,
        );
        if let Some(margin) = finisher.margin {
            canvas.write_to(left + WIDTH - 64.0, middle, margin, canvas.font(font::text, 11.0), dim);
        } else if is_photo_finish(finishers) {
            canvas.write_to(left + WIDTH - 64.0, middle, "By a Nose", canvas.font(font::bold, 11.0), ink);
        }
        let time = race_time(shown, finisher.runner);
        canvas.write_to(left + WIDTH - 10.0, middle, time, canvas.font(font::display, 14.0), ink);
        top += ROW_HEIGHT;
    }
}

/// "Photo finish" while the judge looks, and then the photograph under the board.
pub(super) fn photograph(canvas: &Canvas, shown: &Shown) {
    let home = shown.facts.home_by(shown.head.time());
    if !is_photo_finish(home) {
        return;
    }
    // Under the board, which leaves the right of the picture to the winner.
    let top = MARGIN + 56.0 + BOARD_SIZE.y;
    let height = (canvas.size.y - top - 50.0).min(WIDTH * 0.58);
    let plate = canvas.rect(MARGIN, top, WIDTH, height);
    if f64::from(shown.head.time()) < home[0].time + PHOTO_VERDICT_S {
        let face = canvas.font(font::display, 22.0);
        let width = canvas.width_of("PHOTO FINISH", &face) + 32.0;
        let left = canvas.size.x - MARGIN - 6.0 - width;
        canvas.plate(left, MARGIN + 47.0, width, 36.0, palette::BAD);
        canvas.write(left + 16.0, MARGIN + 65.0, "PHOTO FINISH", face, palette::ON_ACCENT, width);
    } else if height > 90.0 && is_due(shown) {
        canvas.painter.rect_filled(plate, 4.0 * canvas.unit, palette::BACKDROP);
        super::paint_photo(canvas.painter, plate.shrink(6.0), shown);
    }
}
