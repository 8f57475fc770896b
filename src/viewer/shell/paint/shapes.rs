//! Recasts egui's shapes so that they look the same and cost a software renderer less.
//!
//! Such a renderer pays for a triangle by its length, however thin it is, and egui fills a box with slivers from
//! one corner and rings it with more. It also pays for each change between text and plain fills.

use std::f32::consts::FRAC_PI_2;

use egui::emath::GuiRounding;
use egui::epaint::{ClippedShape, PathShape, RectShape};
use egui::{Color32, Mesh, Pos2, Rect, Shape, Vec2};

/// A corner up to this radius in pixels is round enough in three steps.
const LARGEST_RADIUS_PX: f32 = 9.0;
/// No more texts than this are put off at once, which bounds the search.
const MOST_TEXTS_PUT_OFF: usize = 48;

pub(super) struct Recast;

impl egui::Plugin for Recast {
    fn debug_name(&self) -> &'static str {
        "recast shapes"
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        for ClippedShape { shape, clip_rect } in &mut output.shapes {
            recast(shape, *clip_rect, output.pixels_per_point);
        }
        output.shapes = text_last(std::mem::take(&mut output.shapes));
    }
}

fn recast(shape: &mut Shape, clip: Rect, pixels_per_point: f32) {
    match shape {
        Shape::Vec(shapes) => shapes.iter_mut().for_each(|shape| recast(shape, clip, pixels_per_point)),
        Shape::Rect(rect) if rect.rect.intersects(clip) => {
            if let Some(corners) = outline(rect, pixels_per_point) {
                *shape = fill(&corners, rect.fill, pixels_per_point).into();
            }
        }
        Shape::Path(PathShape { points, closed: true, fill: colour, stroke })
            if stroke.is_empty() && points.len() > 2 =>
        {
            *shape = fill(points, *colour, pixels_per_point).into();
        }
        _ => {}
    }
}

/// The corners of a plain box, on whole pixels as egui would put it.
fn outline(shape: &RectShape, pixels_per_point: f32) -> Option<Vec<Pos2>> {
    let rect = shape.rect.round_to_pixels(pixels_per_point);
    let radius = f32::from(shape.corner_radius.nw).min(rect.size().min_elem() / 2.0);
    let is_plain = shape.stroke.is_empty()
        && shape.blur_width == 0.0
        && shape.brush.is_none()
        && shape.angle == 0.0
        && shape.round_to_pixels != Some(false)
        && shape.corner_radius.is_same();
    let is_fit = rect.is_finite()
        && shape.rect.size().min_elem() * pixels_per_point >= 1.0
        && radius * pixels_per_point <= LARGEST_RADIUS_PX;
    let inner = rect.shrink(radius);
    let centres = [inner.right_bottom(), inner.left_bottom(), inner.left_top(), inner.right_top()];
    let steps = if radius > 0.0 { 4 } else { 1 };
    let corners = (0..4).flat_map(|corner| {
        (0..steps).map(move |step| {
            centres[corner] + radius * Vec2::angled(FRAC_PI_2 * (corner as f32 + step as f32 / 3.0))
        })
    });
    (is_plain && is_fit && shape.fill != Color32::TRANSPARENT).then(|| corners.collect())
}

/// A convex shape in upright slices. Only its edges that do not run between pixels are feathered.
fn fill(corners: &[Pos2], colour: Color32, pixels_per_point: f32) -> Mesh {
    let count = corners.len();
    let corner = |index: usize| corners[index % count];
    let turning: f32 = (0..count)
        .map(|index| (corner(index) - corners[0]).rot90().dot(corners[0] - corner(index + 1)))
        .sum();
    // Half a pixel outwards from each edge, unless it is crisp.
    let feather = |edge: usize| {
        let [from, to] = [corner(edge), corner(edge + 1)];
        let pixel = from.round_to_pixels(pixels_per_point);
        let is_crisp =
            (0..2).any(|axis| (from[axis] - pixel[axis]).abs().max((to[axis] - pixel[axis]).abs()) < 0.01);
        let outward = (to - from).normalized().rot90() * turning.signum() * 0.5 / pixels_per_point;
        (!is_crisp).then_some(outward)
    };
    let feathers: Vec<_> = (0..count).map(feather).collect();
    let mut mesh = Mesh::default();
    for index in 0..count {
        let before = index + count - 1;
        let along = |feather: Vec2, edge: usize| {
            let way = (corner(edge + 1) - corner(edge)).normalized();
            way * way.dot(feather)
        };
        let outward = match (feathers[before % count], feathers[index]) {
            (Some(before), Some(after)) => (before + after) / 2.0,
            (Some(feather), None) => along(feather, index),
            (None, Some(feather)) => along(feather, before),
            (None, None) => Vec2::ZERO,
        };
        mesh.colored_vertex(corners[index] - outward, colour);
        mesh.colored_vertex(corners[index] + outward, Color32::TRANSPARENT);
    }
    let inner = |index: usize| 2 * (index % count) as u32;
    let leftmost = (0..count).min_by(|&a, &b| corners[a].x.total_cmp(&corners[b].x)).unwrap_or(0);
    let [mut first, mut last] = [leftmost, leftmost + count - 1];
    while last - first > 1 {
        let next = if corner(first + 1).x <= corner(last - 1).x { first + 1 } else { last - 1 };
        mesh.add_triangle(inner(first), inner(next), inner(last));
        [first, last] = if next == first + 1 { [next, last] } else { [first, next] };
    }
    for edge in (0..count).filter(|&edge| feathers[edge].is_some()) {
        let [from, to] = [inner(edge), inner(edge + 1)];
        mesh.indices.extend([from, from + 1, to, to, from + 1, to + 1]);
    }
    mesh
}

/// Puts each text off until something would be drawn over it, so that texts come in runs.
fn text_last(shapes: Vec<ClippedShape>) -> Vec<ClippedShape> {
    let mut sorted = Vec::with_capacity(shapes.len());
    let mut texts: Vec<(Rect, ClippedShape)> = Vec::new();
    for clipped in shapes {
        let is_text = matches!(clipped.shape, Shape::Text(_));
        let bounds =
            if is_text || !texts.is_empty() { clipped.shape.visual_bounding_rect() } else { Rect::NOTHING };
        let must_go_first = |(rect, text): &(Rect, ClippedShape)| {
            text.clip_rect != clipped.clip_rect || (!is_text && rect.intersects(bounds))
        };
        if texts.len() == MOST_TEXTS_PUT_OFF || texts.iter().any(must_go_first) {
            sorted.extend(texts.drain(..).map(|(_, text)| text));
        }
        match is_text {
            true => texts.push((bounds, clipped)),
            false => sorted.push(clipped),
        }
    }
    sorted.extend(texts.into_iter().map(|(_, text)| text));
    sorted
}

#[cfg(test)]
mod tests {
    use egui::epaint::TextShape;
    use egui::{pos2, vec2};

    use super::*;

    /// The area that a shape covers, counting each part by how opaque it is.
    fn coverage(mut shape: Shape) -> f32 {
        recast(&mut shape, Rect::EVERYTHING, 1.0);
        let Shape::Mesh(mesh) = shape else { panic!("it was left as it was") };
        let of_triangle = |triangle: &[u32]| {
            let [a, b, c] = [0, 1, 2].map(|corner| mesh.vertices[triangle[corner] as usize]);
            let opacity = [a, b, c].iter().map(|corner| f32::from(corner.color.a()) / 765.0).sum::<f32>();
            (b.pos - a.pos).rot90().dot(c.pos - a.pos).abs() / 2.0 * opacity
        };
        mesh.indices.chunks(3).map(of_triangle).sum()
    }

    #[test]
    fn a_recast_shape_covers_its_own_area_once() {
        let rect = Rect::from_min_size(pos2(3.2, 4.9), vec2(40.0, 20.0));
        assert!((coverage(Shape::rect_filled(rect, 0.0, Color32::RED)) - 800.0).abs() < 0.01);
        // Three steps make each corner a quarter of a twelve-sided figure, whose area is three squares of its radius.
        assert!((coverage(Shape::rect_filled(rect, 6.0, Color32::RED)) - 764.0).abs() < 2.0);
        let mut slanted = vec![pos2(5.5, 0.0), pos2(45.5, 0.0), pos2(41.5, 20.0), pos2(1.5, 20.0)];
        for _ in 0..2 {
            let area = coverage(Shape::convex_polygon(slanted.clone(), Color32::RED, egui::Stroke::NONE));
            assert!((area - 800.0).abs() < 1.0, "{area}");
            slanted.reverse();
        }
    }

    #[test]
    fn text_is_put_off_past_all_but_what_covers_it() {
        let mut galley = None;
        let mut output = egui::Context::default().run_ui(Default::default(), |ui| {
            galley = Some(ui.painter().layout_no_wrap("Text".into(), Default::default(), Color32::WHITE));
        });
        output.textures_delta.clear();
        let text = Shape::Text(TextShape::new(Pos2::ZERO, galley.unwrap(), Color32::WHITE));
        let [apart, over] = [100.0, 5.0].map(|x| Shape::circle_filled(pos2(x, 5.0), 5.0, Color32::RED));
        let clipped = |shapes: [&Shape; 3]| {
            shapes.map(|shape| ClippedShape { clip_rect: Rect::EVERYTHING, shape: shape.clone() }).to_vec()
        };
        assert_eq!(text_last(clipped([&text, &apart, &over])), clipped([&apart, &text, &over]));
    }
}
