//! Where the broadcast graphics lie on the picture, in units that grow with it.

use std::ops::RangeInclusive;

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Vec2, vec2};
use furlong_analysis::commentary::PHOTO_VERDICT_S;

use super::leader_pose;
use crate::viewer::stage::{Shown, Stage};
use crate::viewer::widgets::{font, paint, palette};

/// The picture in which a unit is one point.
const PLAIN_SIZE: Vec2 = vec2(720.0, 480.0);
pub const MARGIN: f32 = 12.0;
/// Of the strip along the bottom, which holds the field by gap and lane.
pub const STRIP_HEIGHT: f32 = 54.0;
/// Of the running order.
pub const LIST_WIDTH: f32 = 172.0;
/// How far down the running order reaches with five places on it.
pub const LIST_BOTTOM: f32 = MARGIN + 150.0;
/// Of the result board, with five places on it.
pub const BOARD_SIZE: Vec2 = vec2(334.0, 155.0);

/// The part of an upright picture, in shares of it, that a phone leaves clear of its own buttons and captions.
pub const UPRIGHT_SAFE: Rect = Rect { min: Pos2::new(0.06, 0.12), max: Pos2::new(0.87, 0.79) };
/// Of the caption or the result at the foot of that.
pub const UPRIGHT_CAPTION_HEIGHT: f32 = 87.0;
/// An upright picture is this many units wide.
const UPRIGHT_WIDTH: f32 = 360.0;

/// Whether a picture of this size has the upright layout.
pub fn is_upright(size: Vec2) -> bool {
    size.x < 0.7 * size.y
}

/// The part of a picture that nothing else is likely to cover or crop.
pub fn safe_area(picture: Rect) -> Rect {
    match is_upright(picture.size()) {
        true => Rect::from_min_max(
            picture.lerp_inside(UPRIGHT_SAFE.min.to_vec2()),
            picture.lerp_inside(UPRIGHT_SAFE.max.to_vec2()),
        ),
        false => picture.shrink(picture.size().min_elem() / 60.0),
    }
}

/// A painter whose positions and sizes are in units, from the picture's top left corner.
pub struct Canvas<'a> {
    pub painter: &'a Painter,
    origin: Pos2,
    pub unit: f32,
    /// Of the picture.
    pub size: Vec2,
}

/// The points in a unit. It is stepped, so that resizing the window does not fill the font atlas.
pub fn unit_of(picture: Rect) -> f32 {
    if is_upright(picture.size()) {
        return (picture.width() / UPRIGHT_WIDTH * 20.0).round().max(8.0) / 20.0;
    }
    ((picture.size() / PLAIN_SIZE).min_elem().powf(0.7) * 8.0).round().max(6.0) / 8.0
}

impl<'a> Canvas<'a> {
    /// The painter is clipped to the picture.
    pub fn over(painter: &'a Painter) -> Self {
        let picture = painter.clip_rect();
        let unit = unit_of(picture);
        Self { painter, origin: picture.min, unit, size: picture.size() / unit }
    }

    /// The safe area of an upright picture, as wide in units as the graphics of a small level one. Any other is
    /// left whole.
    pub fn kept_safe(self) -> Self {
        const WIDTH: f32 = 390.0;
        if !self.is_upright() {
            return self;
        }
        let safe = safe_area(self.painter.clip_rect());
        let unit = safe.width() / WIDTH;
        Self { origin: safe.min, unit, size: safe.size() / unit, ..self }
    }

    pub fn is_upright(&self) -> bool {
        is_upright(self.painter.clip_rect().size())
    }

    /// How many the running order lists. Beside the panels it need only give the first few.
    pub fn places_listed(&self) -> usize {
        if self.painter.clip_rect().width() >= self.painter.ctx().content_rect().width() - 1.0 {
            5
        } else {
            3
        }
    }

    pub fn at(&self, x: f32, y: f32) -> Pos2 {
        self.origin + vec2(x, y) * self.unit
    }

    pub fn rect(&self, x: f32, y: f32, width: f32, height: f32) -> Rect {
        Rect::from_min_max(self.at(x, y).round(), self.at(x + width, y + height).round())
    }

    pub fn font(&self, face: fn(f32) -> FontId, size: f32) -> FontId {
        face((size * self.unit).round())
    }

    pub fn width_of(&self, text: &str, font: &FontId) -> f32 {
        self.painter.layout_no_wrap(text.to_owned(), font.clone(), palette::TEXT).size().x / self.unit + 1.0
    }

    /// `y` is the middle of the line.
    pub fn write(&self, x: f32, y: f32, text: impl Into<String>, font: FontId, ink: Color32, room: f32) {
        paint::fitted(self.painter, self.at(x, y), Align2::LEFT_CENTER, text, font, ink, room * self.unit);
    }

    pub fn write_to(&self, right: f32, y: f32, text: impl ToString, font: FontId, ink: Color32) {
        self.painter.text(self.at(right, y), Align2::RIGHT_CENTER, text, font, ink);
    }

    /// The largest of these sizes of the display face at which the text fits, or else the smallest.
    pub fn fitting_font(&self, text: &str, sizes: RangeInclusive<f32>, room: f32) -> FontId {
        let (least, most) = sizes.into_inner();
        let fitting = most * room / self.width_of(text, &self.font(font::display, most));
        self.font(font::display, (fitting - 0.2).floor().clamp(least, most))
    }

    /// A plate that leans like the display face.
    pub fn plate(&self, x: f32, y: f32, width: f32, height: f32, fill: Color32) {
        paint::slant(self.painter, self.rect(x, y, width, height), fill);
    }

    pub fn chip(&self, rect: Rect, shown: &Shown, runner: usize) {
        let starters = &shown.stage.timeline().starters;
        paint::chip(self.painter, rect, starters[runner].gate, starters.len());
    }

    /// A chip, in a gold ring if she is followed.
    pub fn ringed_chip(&self, rect: Rect, shown: &Shown, runner: usize) {
        if shown.view.followed == Some(runner) {
            self.painter.rect_filled(rect.expand(2.5 * self.unit), 5.0 * self.unit, palette::ACCENT);
            self.painter.rect_filled(rect.expand(self.unit), 4.0 * self.unit, palette::BACKDROP);
        }
        self.chip(rect, shown, runner);
    }
}

/// Where the graphics lie on the picture that `painter` is clipped to, for name tags to keep clear of.
pub fn covered_by_graphics(painter: &Painter, stage: &Stage, time_s: f32) -> [Rect; 4] {
    let canvas = Canvas::over(painter);
    if canvas.is_upright() {
        let picture = painter.clip_rect();
        let safe = safe_area(painter.clip_rect());
        return [
            picture.with_max_y(safe.top() + 64.0 * canvas.unit),
            picture.with_min_y(safe.bottom() - UPRIGHT_CAPTION_HEIGHT * canvas.unit),
            picture.with_min_x(safe.right()),
            Rect::NOTHING,
        ];
    }
    let size = canvas.size;
    let foot = MARGIN + STRIP_HEIGHT + 32.0;
    let is_over =
        leader_pose(stage, time_s).past_line_s.is_some_and(|since_s| f64::from(since_s) > PHOTO_VERDICT_S);
    let list =
        if is_over { BOARD_SIZE } else { vec2(LIST_WIDTH, 21.0 + 20.0 * canvas.places_listed() as f32) };
    [
        canvas.rect(0.0, 0.0, 320.0, MARGIN + 42.0),
        canvas.rect(size.x - 150.0, 0.0, 150.0, MARGIN + 42.0),
        canvas.rect(0.0, 0.0, MARGIN + list.x, MARGIN + 50.0 + list.y),
        canvas.rect(0.0, size.y - foot, size.x, foot),
    ]
}
