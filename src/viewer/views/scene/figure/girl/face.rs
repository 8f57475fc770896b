//! Her head, and the features drawn on it.

use bevy::math::{Affine3A, Vec2, Vec3, vec2};
use furlong_formats::look::HairStyle;

use super::*;
use crate::viewer::staging::colour::{INK, WHITE};
use crate::viewer::views::scene::model::{Detail, Skin, ring};

/// From the chin up: height, half width, half depth, and how far forward the section is.
const PROFILE: [[f32; 4]; 10] = [
    [-0.154, 0.0, 0.0, 0.08],
    [-0.147, 0.03, 0.036, 0.066],
    [-0.134, 0.062, 0.066, 0.047],
    [-0.115, 0.092, 0.095, 0.028],
    [-0.085, 0.118, 0.12, 0.011],
    [-0.04, 0.131, 0.131, 0.0],
    [0.02, 0.135, 0.134, 0.0],
    [0.034, 0.132, 0.131, 0.0],
    [0.09, 0.112, 0.112, 0.0],
    [0.14, 0.0, 0.0, 0.0],
];
pub const EYE_LINE_M: f32 = -0.036;
pub const MOUTH_LINE_M: f32 = -0.106;

/// The point of her face that is seen at `point` from the front, raised by a number of coats of paint.
fn on_face(point: Vec2, coat: u8) -> Vec3 {
    let above = PROFILE.iter().position(|section| section[0] > point.y).unwrap_or(1).max(1);
    let (low, high) = (PROFILE[above - 1], PROFILE[above]);
    let share = (point.y - low[0]) / (high[0] - low[0]);
    let [_, width, depth, forward] = std::array::from_fn(|part| low[part] + (high[part] - low[part]) * share);
    let across = (point.x / width).clamp(-1.0, 1.0);
    let outward = Vec3::new(across, 0.0, (1.0 - across * across).sqrt());
    point.extend(forward + depth * outward.z) + outward * (0.0012 + 0.0007 * f32::from(coat))
}

/// Paints on one half of the face, with x measured outwards from `origin`.
struct Brush<'a> {
    model: &'a mut Model,
    origin: Vec2,
    sign: f32,
}

impl Brush<'_> {
    fn fill(&mut self, outline: impl Iterator<Item = Vec2>, coat: u8, colour: Colour) {
        let outline: Vec<_> = outline.map(|point| (self.origin + point) * vec2(self.sign, 1.0)).collect();
        // A fan from the middle follows the curve of the face better than one from a corner.
        let middle = outline.iter().sum::<Vec2>() / outline.len() as f32;
        let corners = [middle].into_iter().chain(outline.iter().copied()).chain([outline[0]]);
        let corners: Vec<_> = corners.map(|point| on_face(point, coat)).collect();
        self.model.polygon(&corners, Vec3::Z, colour.glowing());
    }

    fn spot(&mut self, centre: [f32; 2], radii: [f32; 2], coat: u8, colour: Colour) {
        self.fill(Model::oval(centre.into(), radii.into(), self.model.sides(14).max(5)), coat, colour);
    }

    /// A line through points given as x, y and half its width there.
    fn line(&mut self, points: &[[f32; 3]], coat: u8, colour: Colour) {
        let place = |point: &[f32; 3]| (self.origin + vec2(point[0], point[1])) * vec2(self.sign, 1.0);
        let path: Vec<_> = points.iter().map(place).collect();
        self.model.stroke(&path, |index| points[index][2], colour.glowing(), |point| on_face(point, coat));
    }
}

pub fn add(model: &mut Model, paints: &Paints, look: &Appearance) {
    // From soft and drooping to sharp, to go with her hair.
    let slant = match look.hair_style {
        HairStyle::Buns | HairStyle::Plait => -0.004,
        HairStyle::Bob | HairStyle::Long => 0.0,
        HairStyle::Bunches | HairStyle::Ponytail => 0.003,
        HairStyle::Spiky => 0.007,
    };
    model.within(Affine3A::from_translation(SKULL), |model| {
        model.skin = Skin::of(HEAD);
        let sections = PROFILE.map(|[y, width, depth, z]| {
            // Her face takes no light or shade but the shadow of her fringe.
            ring(
                [0.0, y, z],
                width,
                depth,
                if y > 0.0 { paints.shaded_skin() } else { paints.skin }.glowing(),
            )
        });
        // Rounded off any further, the head would swell through the paint on it.
        let detail = model.detail;
        model.detail = detail.min(Detail::Fine);
        model.tube(&sections, 22);
        model.detail = detail;
        for side in SIDES {
            eye(&mut Brush { model, origin: vec2(0.061, EYE_LINE_M), sign: side.sign }, paints, slant);
        }
        if model.detail > Detail::Coarse {
            mouth(&mut Brush { model, origin: vec2(0.0, MOUTH_LINE_M), sign: 1.0 }, paints);
        }
    });
}

fn eye(brush: &mut Brush, paints: &Paints, slant: f32) {
    let lash = paints.hair.times(0.3).mix(INK, 0.6);
    let detail = brush.model.detail;
    brush.model.skin = Skin::of(EYES_OPEN);
    if detail == Detail::Coarse {
        return brush.spot([0.0, 0.0], [0.026, 0.034], 3, paints.eyes.times(0.5));
    }
    brush.spot([0.002, 0.0], [0.032, 0.032], 1, WHITE);
    brush.spot([-0.002, -0.001], [0.0225, 0.031], 2, paints.eyes.times(0.5));
    brush.spot([-0.002, -0.011], [0.0175, 0.019], 3, paints.eyes.mix(WHITE, 0.15));
    if detail >= Detail::Fine {
        brush.spot([-0.002, -0.02], [0.011, 0.008], 4, paints.eyes.mix(WHITE, 0.6));
        brush.spot([-0.002, 0.002], [0.009, 0.014], 5, paints.eyes.times(0.22));
        brush.spot([0.01 * -brush.sign - 0.002, -0.014], [0.0035, 0.0035], 6, WHITE);
    }
    brush.spot([0.009 * brush.sign - 0.002, 0.012], [0.0075, 0.008], 6, WHITE);
    let lid = [
        [-0.031, 0.013 - slant, 0.001],
        [-0.018, 0.027 - slant * 0.7, 0.0045],
        [0.002, 0.032, 0.006],
        [0.022, 0.027 + slant * 0.5, 0.0065],
        [0.035, 0.013 + slant, 0.0055],
        [0.035, -0.008 + slant, 0.0005],
    ];
    brush.line(&lid, 7, lash);

    brush.model.skin = Skin::of(EYES_SHUT);
    let shut = [
        [-0.028, -0.01, 0.001],
        [-0.014, 0.004, 0.004],
        [0.003, 0.009, 0.005],
        [0.02, 0.004, 0.005],
        [0.035, -0.01, 0.002],
    ];
    brush.line(&shut, 3, lash);

    brush.model.skin = Skin::of(HEAD);
    brush.spot([0.017, -0.046], [0.018, 0.008], 0, paints.skin.mix(hex(0xff7f8f), 0.38));
    let brow = [[-0.03, 0.047 - slant, 0.002], [-0.002, 0.056, 0.0028], [0.03, 0.055 + slant, 0.0006]];
    brush.line(&brow, 2, lash.mix(paints.hair, 0.4));
}

fn mouth(brush: &mut Brush, paints: &Paints) {
    let lip = hex(0x9c3545);
    brush.spot([0.0, 0.031], [0.003, 0.0035], 1, paints.skin.mix(lip, 0.35));
    brush.model.skin = Skin::of(MOUTH_SHUT);
    brush.line(
        &[[-0.018, 0.004, 0.001], [-0.007, -0.002, 0.002], [0.007, -0.002, 0.002], [0.018, 0.004, 0.001]],
        2,
        lip,
    );
    brush.model.skin = Skin::of(MOUTH_OPEN);
    let open = [
        [-0.02, 0.007],
        [0.0, 0.005],
        [0.02, 0.007],
        [0.017, -0.007],
        [0.008, -0.016],
        [-0.008, -0.016],
        [-0.017, -0.007],
    ];
    brush.fill(open.into_iter().map(Vec2::from), 2, lip);
    brush.spot([0.0, -0.009], [0.011, 0.0055], 4, hex(0xff8f9a));
}
