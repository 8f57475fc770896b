//! A course's phases, corners and slopes as coloured, named stretches, for whatever draws along it.

use egui::{Align2, Color32, Painter, Rect, Shape, Stroke, vec2};
use furlong_engine::{Course, Phase, Span};
use strum::VariantArray;

use super::{font, palette, words};

/// Within the race.
pub struct Stretch {
    pub from_m: f32,
    pub to_m: f32,
    pub name: String,
    pub colour: Color32,
    /// Parts in a million. Only a slope has one.
    pub gradient: i32,
}

impl Stretch {
    fn of(course: &Course, span: Span, name: String, colour: Color32) -> Option<Self> {
        let [from_m, to_m] =
            [span.start, span.end].map(|cm| (cm as f32 / 100.0).clamp(0.0, course.distance_m as f32));
        (from_m < to_m).then_some(Self { from_m, to_m, name, colour, gradient: 0 })
    }

    /// Writes its name in `rect`, if it fits.
    pub fn label(&self, painter: &Painter, rect: Rect, anchor: Align2, ink: Color32) {
        let galley = painter.layout_no_wrap(self.name.to_uppercase(), font::bold(9.0), ink);
        let room = rect.shrink2(vec2(6.0, 0.0));
        if galley.size().x <= room.width() {
            painter.galley(anchor.align_size_within_rect(galley.size(), room).min, galley, ink);
        }
    }

    /// Draws a slope as a wedge that rises or falls.
    pub fn wedge(&self, painter: &Painter, rect: Rect) {
        let peak = if self.gradient > 0 { rect.right_top() } else { rect.left_top() };
        if rect.width() >= 2.0 {
            let corners = vec![peak, rect.right_bottom(), rect.left_bottom()];
            painter.add(Shape::convex_polygon(corners, self.colour.gamma_multiply(0.42), Stroke::NONE));
        }
    }
}

pub fn phases(course: &Course) -> impl Iterator<Item = Stretch> {
    Phase::VARIANTS.iter().enumerate().map(|(index, &phase)| Stretch {
        from_m: course.phase_start(phase).to_num(),
        to_m: Phase::VARIANTS
            .get(index + 1)
            .map_or(course.distance(), |&next| course.phase_start(next))
            .to_num(),
        name: words::phase(phase).to_owned(),
        colour: palette::PHASES[index],
        gradient: 0,
    })
}

pub fn corners(course: &Course) -> impl Iterator<Item = Stretch> {
    let name = |index| format!("Corner {}", course.corner_number(index));
    (course.corners.iter().enumerate())
        .filter_map(move |(index, &span)| Stretch::of(course, span, name(index), palette::CORNER))
}

pub fn slopes(course: &Course) -> impl Iterator<Item = Stretch> {
    course.slopes.iter().filter_map(|slope| {
        let (way, colour) =
            if slope.gradient > 0 { ("Uphill", palette::UPHILL) } else { ("Downhill", palette::DOWNHILL) };
        let name = format!("{way} {:.1} %", slope.gradient.abs() as f32 / 10_000.0);
        Some(Stretch { gradient: slope.gradient, ..Stretch::of(course, slope.span, name, colour)? })
    })
}
