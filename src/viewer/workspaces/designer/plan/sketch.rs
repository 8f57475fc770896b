//! Drawing a loop from nothing, corner by corner.

use egui::{Align2, Button, CursorIcon, Key, Pos2, Rect, Response, Shape, Stroke, Ui, pos2, vec2};
use furlong_analysis::words::capitalised;
use furlong_track::{Design, TrackError, Venue};

use super::canvas::Canvas;
use crate::viewer::widgets::palette::*;
use crate::viewer::widgets::{self, page, paint};
use crate::viewer::workspaces::designer::Session;
use crate::viewer::workspaces::designer::files::{Files, Leaving};

/// The blank ground, in metres.
const FIELD_M: egui::Vec2 = vec2(1000.0, 600.0);
const MAX_POINTS: usize = 24;

pub fn show(ui: &mut Ui, response: &Response, session: &mut Session, files: &mut Files) {
    let Some(mut points) = session.sketch.take() else { return };
    let canvas = Canvas::fitting(response.rect, Rect::from_center_size(Pos2::ZERO, FIELD_M));
    let painter = ui.painter().clone();
    canvas.paint_grid(&painter);
    let mut corners: Vec<Pos2> = points.iter().map(|point| canvas.at(pos2(point.x, point.y))).collect();
    let design: Result<_, TrackError> = Venue::sketched(&points).and_then(Design::new);

    let mut is_done = ui.input(|input| input.key_pressed(Key::Enter));
    if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
        if corners.first().is_some_and(|first| first.distance(at) < 10.0) {
            is_done = true;
        } else if points.len() < MAX_POINTS {
            points.push(<[f32; 2]>::from(canvas.ground(at)).into());
            ui.request_repaint();
        }
    }
    if response.secondary_clicked() || ui.input(|input| input.key_pressed(Key::Backspace)) {
        points.pop();
    }

    let placed = corners.len();
    corners.extend(response.clone().on_hover_cursor(CursorIcon::Crosshair).hover_pos());
    for (side, index) in corners.windows(2).zip(0..) {
        painter.line_segment([side[0], side[1]], Stroke::new(3.0, if index == 0 { ACCENT } else { TURF }));
        let metres = side[0].distance(side[1]) / canvas.scale;
        if side[0].distance(side[1]) > 60.0 {
            let text = format!("{}{metres:.0} m", if index == 0 { "Home straight " } else { "" });
            paint::pill(&painter, side[0].lerp(side[1], 0.5), Align2::CENTER_CENTER, &text, TEXT);
        }
    }
    if let [first, _, .., last] = corners[..] {
        painter.extend(Shape::dashed_line(&[last, first], Stroke::new(1.5, TEXT_FAINT), 6.0, 5.0));
    }
    for &corner in &corners[..placed] {
        painter.circle(corner, 5.5, TEXT, Stroke::new(1.5, BACKDROP));
    }

    let (advice, colour) = match (&design, placed) {
        (_, 0 | 1) => ("Click the two ends of the home straight, in running order".to_owned(), TEXT_DIM),
        (_, 2) => ("Click each further corner of the loop".to_owned(), TEXT_DIM),
        (Err(TrackError::Broken { problem, .. }), _) => (capitalised(problem), WARNING),
        _ => ("Add corners, or finish. Backspace takes one back".to_owned(), TEXT_DIM),
    };
    super::advise(ui, response.rect, advice, colour);
    let [_, mut right] = page::line(ui, 28.0);
    is_done |= right.add_enabled(design.is_ok(), widgets::primary_button("Finish the loop")).clicked();
    let is_cancelled =
        right.add(Button::new("Cancel")).clicked() || ui.input(|input| input.key_pressed(Key::Escape));
    match design {
        Ok(design) if is_done => {
            let mut drawn = Session::new(design);
            drawn.saved = None;
            files.leaving = Some(Leaving::For(Box::new(drawn)));
            ui.request_repaint();
        }
        _ => session.sketch = (!is_cancelled).then_some(points),
    }
}
