//! The sprites' drawings: a running girl and a galloping horse, upright and from the side.

use std::f32::consts::{PI, TAU};

use egui::{Color32, Painter, Pos2, Shape, Stroke, Vec2, vec2};

use crate::viewer::widgets::palette::{self, rgb};
use crate::viewer::widgets::{Colours, SilksPattern};

const SKIN: Color32 = rgb(0xFFDFC4);
pub const OUTLINE: Color32 = rgb(0x1A1F33);

/// Draws in a figure's own metres: x ahead of her nose, y up from the ground.
pub struct Pen<'a> {
    pub painter: &'a Painter,
    pub origin: Pos2,
    /// On the screen, one metre ahead and one metre up.
    pub axes: [Vec2; 2],
    pub is_ghost: bool,
}

/// How a figure is moving.
pub struct Gait {
    /// Radians through the stride.
    pub stride: f32,
    /// 0 standing, 1 at racing pace.
    pub effort: f32,
    /// Metres that her shoulders are thrown forward.
    pub lean: f32,
}

/// A bone of this length, swung forward from hanging straight down.
fn bone(length: f32, swing: f32) -> Vec2 {
    vec2(swing.sin(), -swing.cos()) * length
}

/// The limbs on the far side are in shade.
fn shaded(colour: Color32, is_far: bool) -> Color32 {
    colour.lerp_to_gamma(OUTLINE, if is_far { 0.3 } else { 0.0 })
}

impl Pen<'_> {
    pub fn at(&self, point: Vec2) -> Pos2 {
        self.origin + self.axes[0] * point.x + self.axes[1] * point.y
    }

    fn scale(&self) -> f32 {
        self.axes[0].length()
    }

    fn ink(&self, colour: Color32) -> Color32 {
        if self.is_ghost { palette::GHOST.gamma_multiply(0.35) } else { colour }
    }

    fn shape(&self, corners: impl IntoIterator<Item = Vec2>, fill: Color32, outlined: bool) {
        let mut corners: Vec<Pos2> = corners.into_iter().map(|corner| self.at(corner)).collect();
        // egui feathers a polygon properly only if it runs clockwise.
        if (corners[1] - corners[0]).rot90().dot(corners[2] - corners[1]) > 0.0 {
            corners.reverse();
        }
        let edge = if self.is_ghost { palette::GHOST } else { OUTLINE };
        let stroke = if outlined { Stroke::new((self.scale() * 0.025).max(0.7), edge) } else { Stroke::NONE };
        self.painter.add(Shape::convex_polygon(corners, self.ink(fill), stroke));
    }

    pub fn oval(&self, centre: Vec2, radii: Vec2, fill: Color32, outlined: bool) {
        let pixels = radii.max_elem() * self.scale() * self.painter.pixels_per_point();
        let sides = (4.0 * pixels.sqrt()).clamp(5.0, 40.0) as usize;
        let around = (0..sides).map(|side| centre + Vec2::angled(TAU * side as f32 / sides as f32) * radii);
        self.shape(around, fill, outlined);
    }

    pub fn line(&self, joints: &[Vec2], width: f32, colour: Color32) {
        let points = joints.iter().map(|&joint| self.at(joint)).collect();
        self.painter.add(Shape::line(points, Stroke::new(width * self.scale(), self.ink(colour))));
    }

    /// A limb that narrows from one end to the other.
    fn taper(&self, from: Vec2, to: Vec2, widths: [f32; 2], fill: Color32) {
        let [near, far] = widths.map(|width| (to - from).normalized().rot90() * width / 2.0);
        self.shape([from + near, to + far, to - far, from - near], fill, true);
    }

    /// A tail, an ear or a fall of hair: full in the middle, and pointed at its tip.
    fn leaf(&self, root: Vec2, reach: Vec2, width: f32, fill: Color32) {
        let outline = [(0.0, 0.0), (0.2, 0.42), (0.55, 0.5), (1.0, 0.0), (0.55, -0.5), (0.2, -0.42)];
        let across = reach.normalized().rot90() * width;
        self.shape(outline.map(|(along, out)| root + reach * along + across * out), fill, true);
    }

    /// `hair_length` is in metres.
    pub fn girl(&self, colours: &Colours, Gait { stride, effort, lean }: Gait, hair_length: f32) {
        let hip = vec2(-0.42 - lean, 0.6 + 0.05 * effort * (2.0 * stride).cos());
        let shoulder = hip + vec2(lean * 0.7, 0.4 - lean * 0.25);
        let head = shoulder + vec2(0.08 + lean * 0.3, 0.28 - lean * 0.1);
        let streaming = |lag: f32| -0.35 - effort * (0.95 + 0.14 * (2.0 * stride - lag).sin());
        let leg = |stride: f32, is_far: bool| {
            let swing = effort * (0.25 + 0.85 * stride.sin());
            let knee = hip + bone(0.3, swing);
            let shin = bone(0.28, swing - effort * (0.95 + 0.8 * (stride + 0.5).cos()));
            self.line(&[hip, knee + shin * 0.1], 0.13, shaded(SKIN, is_far));
            self.taper(knee, knee + shin, [0.12, 0.15], shaded(colours.trim, is_far));
        };
        let arm = |stride: f32, is_far: bool| {
            let (root, swing) = (shoulder - vec2(0.0, 0.06), effort * (0.95 * stride.sin() - 0.3));
            let elbow = root + bone(0.2, swing);
            self.line(
                &[root, elbow, elbow + bone(0.2, swing + 0.3 + 1.2 * effort)],
                0.09,
                shaded(SKIN, is_far),
            );
        };
        arm(stride + PI, true);
        leg(stride, true);
        self.leaf(hip + vec2(-0.12, 0.08), bone(0.62, streaming(2.0) - 0.1), 0.19, colours.hair);
        self.leaf(head - vec2(0.12, 0.0), bone(hair_length, streaming(1.0)), 0.36, colours.hair);
        leg(stride + PI, false);
        self.taper(hip, shoulder, [0.27, 0.25], colours.kit);
        self.taper(hip + vec2(0.02, 0.1), hip - vec2(0.07 * effort, 0.13), [0.27, 0.5], colours.kit);
        arm(stride, false);
        for (root_x, is_far) in [(0.07, true), (-0.09, false)] {
            self.leaf(
                head + vec2(root_x, 0.2),
                vec2(-0.09 * effort, 0.34),
                0.14,
                shaded(colours.hair, is_far),
            );
        }
        self.oval(head, vec2(0.31, 0.29), colours.hair, true);
        self.oval(head + vec2(0.115, -0.095), vec2(0.185, 0.165), SKIN, false);
        self.oval(head + vec2(0.08, 0.11), vec2(0.205, 0.115), colours.hair, false);
        self.oval(head + vec2(0.17, -0.075), vec2(0.036, 0.062), OUTLINE, false);
    }

    pub fn horse(&self, colours: &Colours, Gait { stride, effort, lean }: Gait) {
        let rock = 0.06 * effort * stride.sin();
        let (chest, rump) = (vec2(-1.1, 1.18 + rock), vec2(-2.05, 1.2 - rock));
        let poll = chest + vec2(0.6 + lean * 0.3, 0.72 - 0.3 * effort - rock * 2.0);
        let legs = |is_far: bool| {
            let lag = if is_far { 0.7 } else { 0.0 };
            for (top, stride, fold) in [(chest, stride + lag, -0.75), (rump, stride + lag + 2.6, 0.5)] {
                let swing = effort * (0.8 * stride.sin() - 0.5 * fold);
                let knee = top + bone(0.62, swing);
                let cannon = bone(0.54, swing + effort * fold * (1.0 + stride.cos()));
                self.line(&[knee - cannon * 0.05, knee + cannon], 0.11, shaded(colours.mane, is_far));
                self.taper(top, knee, [0.36, 0.12], shaded(colours.coat, is_far));
            }
        };
        legs(true);
        self.leaf(
            rump + vec2(-0.25, 0.2),
            bone(0.85, -0.3 - effort * (1.05 + 0.15 * stride.cos())),
            0.24,
            colours.mane,
        );
        legs(false);
        self.leaf(poll + vec2(0.0, 0.1), chest - poll + vec2(-0.3, 0.25), 0.3, colours.mane);
        self.leaf(poll, vec2(-0.1, 0.3), 0.11, colours.coat);
        self.taper(chest - vec2(0.1, 0.05), poll, [0.56, 0.27], colours.coat);
        self.taper(
            poll - vec2(0.08, -0.04),
            vec2(-0.03, poll.y - 0.3 + 0.08 * effort),
            [0.32, 0.16],
            colours.coat,
        );
        let middle = (chest + rump) / 2.0;
        self.oval(middle, vec2(0.83, 0.35), colours.coat, true);
        self.oval(poll + vec2(0.12, -0.01), Vec2::splat(0.035), OUTLINE, false);
        self.taper(middle + vec2(-0.08, 0.34), middle - vec2(0.08, 0.2), [0.62, 0.62], colours.bracket);

        let seat = middle + vec2(-0.12, 0.68);
        let neck = seat + vec2(0.52, 0.2 - lean * 0.4);
        self.line(&[seat, middle + vec2(0.3, 0.42)], 0.19, Color32::WHITE);
        self.line(&[middle + vec2(0.3, 0.46), middle + vec2(0.2, 0.14)], 0.12, OUTLINE);
        self.taper(seat, neck, [0.26, 0.3], colours.kit);
        let back = |share: f32| egui::lerp(seat..=neck, share);
        match colours.pattern {
            SilksPattern::Sleeves => {}
            SilksPattern::Hoop => self.line(&[back(0.35), back(0.6)], 0.26, colours.trim),
            SilksPattern::Stripe => self.line(&[seat, neck], 0.09, colours.trim),
            SilksPattern::Halves => self.line(&[seat, back(0.5)], 0.24, colours.trim),
        }
        let sleeve = if colours.pattern == SilksPattern::Sleeves { colours.trim } else { colours.kit };
        self.line(&[back(0.85), neck + vec2(0.03, -0.26), neck + vec2(0.28, -0.3)], 0.1, sleeve);
        self.oval(neck + vec2(0.15, 0.06), Vec2::splat(0.12), SKIN, false);
        self.oval(neck + vec2(0.12, 0.15), vec2(0.16, 0.115), colours.bracket, true);
    }
}
