//! The theme's shapes, for code that lays itself out with a painter.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, pos2, vec2};

use super::{bracket_colours, font, palette};

/// A gate number on its bracket's colour.
pub fn chip(painter: &Painter, rect: Rect, gate: u8, field_size: usize) {
    let (fill, ink) = bracket_colours(gate, field_size);
    // The black bracket would vanish on a dark panel.
    let outline = if fill.intensity() < 0.2 { Stroke::new(1.0, palette::TEXT_FAINT) } else { Stroke::NONE };
    painter.rect(rect, rect.height() * 0.22, fill, outline, StrokeKind::Inside);
    // Sizes are stepped so that zooming does not fill the font atlas.
    painter.text(rect.center(), Align2::CENTER_CENTER, gate, font::bold((rect.height() * 0.64).round()), ink);
}

/// A bar filled to `share`, from 0 to 1.
pub fn bar(painter: &Painter, rect: Rect, share: f32, colour: Color32) {
    let radius = (rect.height() / 2.0).min(2.0);
    painter.rect_filled(rect, radius, palette::RAISED);
    if share > 0.0 {
        let width = (rect.width() * share.min(1.0)).max(2.0);
        painter.rect_filled(rect.with_max_x(rect.left() + width), radius, colour);
    }
}

/// One line of text, cut short with an ellipsis at `max_width`. Returns where it was drawn.
pub fn fitted(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    text: impl Into<String>,
    font: FontId,
    colour: Color32,
    max_width: f32,
) -> Rect {
    let mut job = LayoutJob::simple_singleline(text.into(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(max_width.max(0.0).floor());
    let galley = painter.layout_job(job);
    let rect = anchor.anchor_size(at, galley.size());
    painter.galley(rect.min, galley, colour);
    rect
}

/// A word on a patch of its own colour. Returns where it was drawn.
pub fn pill(painter: &Painter, at: Pos2, anchor: Align2, text: &str, colour: Color32) -> Rect {
    let galley = painter.layout_no_wrap(text.to_owned(), font::bold(10.0), colour);
    let rect = anchor.anchor_size(at, galley.size() + vec2(10.0, 4.0));
    painter.rect_filled(rect, 4.0, palette::tint(colour, 0.2));
    painter.galley(rect.center() - galley.size() / 2.0, galley, colour);
    rect
}

/// A plate that leans like the display font, for graphics over the picture.
pub fn slant(painter: &Painter, rect: Rect, fill: Color32) {
    let lean = rect.height() * 0.09;
    let corners = vec![
        pos2(rect.left() + lean, rect.top()),
        pos2(rect.right() + lean, rect.top()),
        pos2(rect.right() - lean, rect.bottom()),
        pos2(rect.left() - lean, rect.bottom()),
    ];
    painter.add(Shape::convex_polygon(corners, fill, Stroke::NONE));
}

/// Diagonal lines over numbers that may be wrong.
pub fn hatch(painter: &Painter, rect: Rect, colour: Color32) {
    const SPACING: f32 = 6.0;
    let painter = painter.with_clip_rect(rect.intersect(painter.clip_rect()));
    let seen = painter.clip_rect();
    for step in 0..((seen.width() + seen.height()).max(0.0) / SPACING) as u32 + 1 {
        let top = seen.left_top() + egui::vec2(step as f32 * SPACING, 0.0);
        painter.line_segment([top, top + egui::vec2(-seen.height(), seen.height())], (1.0, colour));
    }
}
