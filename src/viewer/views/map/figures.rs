//! The sprites' drawings: a running girl and a galloping horse, upright and from the side.

use std::cell::RefCell;
use std::f32::consts::{PI, TAU};

use egui::epaint::PathStroke;
use egui::epaint::tessellator::Path;
use egui::{Color32, Mesh, Painter, Pos2, Vec2, vec2};
use furlong_formats::look::{Accessory, Appearance, Ears, HairStyle, Outfit, Silks};

use crate::viewer::staging::Presence;
use crate::viewer::widgets::palette::{self, rgb};
use crate::viewer::widgets::{coat_colours, look_colour};

const OUTLINE: Color32 = rgb(0x1A1F33);

/// Draws in a figure's own metres: x ahead of her nose, y up from the ground.
pub struct Pen<'a> {
    pub painter: &'a Painter,
    pub origin: Pos2,
    /// On the screen, one metre ahead and one metre up.
    axes: [Vec2; 2],
    pub presence: Presence,
    /// In points.
    pixel: f32,
    /// All that has been drawn. One mesh costs far less than a shape for each limb.
    mesh: RefCell<Mesh>,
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

/// Which side of her a limb is on.
#[derive(Clone, Copy)]
enum Side {
    Near,
    Far,
}

fn shaded(colour: Color32, side: Side) -> Color32 {
    match side {
        Side::Near => colour,
        Side::Far => colour.lerp_to_gamma(OUTLINE, 0.3),
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    Inked,
    Plain,
}

impl<'a> Pen<'a> {
    pub fn new(painter: &'a Painter, origin: Pos2, axes: [Vec2; 2], presence: Presence) -> Self {
        Self {
            painter,
            origin,
            axes,
            presence,
            pixel: painter.pixels_per_point().recip(),
            mesh: RefCell::default(),
        }
    }

    /// Paints what has been drawn so far.
    pub fn paint(&self) {
        self.painter.add(self.mesh.take());
    }

    pub fn at(&self, point: Vec2) -> Pos2 {
        self.origin + self.axes[0] * point.x + self.axes[1] * point.y
    }

    fn scale(&self) -> f32 {
        self.axes[0].length()
    }

    fn ink(&self, colour: Color32) -> Color32 {
        if self.presence == Presence::Ghost { palette::GHOST.gamma_multiply(0.35) } else { colour }
    }

    fn shape(&self, corners: impl IntoIterator<Item = Vec2>, fill: Color32, edge: Edge) {
        let width = if edge == Edge::Inked { (self.scale() * 0.025).max(0.7) } else { 0.0 };
        self.polygon(corners.into_iter().map(|corner| self.at(corner)).collect(), fill, width);
    }

    /// On the screen, with an outline this wide.
    fn polygon(&self, mut corners: Vec<Pos2>, fill: Color32, width: f32) {
        // egui feathers a polygon properly only if it runs clockwise.
        if (corners[1] - corners[0]).rot90().dot(corners[2] - corners[1]) > 0.0 {
            corners.reverse();
        }
        let ink = if self.presence == Presence::Ghost { palette::GHOST } else { OUTLINE };
        // An outline no wider than its feathering takes a third fewer triangles.
        let feathering = if width < 1.4 * self.pixel { self.pixel.max(width * 1.12) } else { self.pixel };
        let mut path = Path::default();
        path.add_line_loop(&corners);
        path.fill_and_stroke(
            feathering,
            self.ink(fill),
            &PathStroke::new(width, ink),
            &mut self.mesh.borrow_mut(),
        );
    }

    /// Points round an ellipse, as many as one this large on the screen needs.
    fn around(&self, radii: Vec2, radius_on_screen: f32) -> impl Iterator<Item = Vec2> + use<> {
        let sides = (4.0 * (radius_on_screen / self.pixel).sqrt()).clamp(5.0, 40.0) as usize;
        (0..sides).map(move |side| Vec2::angled(TAU * side as f32 / sides as f32) * radii)
    }

    pub fn oval(&self, centre: Vec2, radii: Vec2, fill: Color32, edge: Edge) {
        self.shape(self.around(radii, radii.max_elem() * self.scale()).map(|at| centre + at), fill, edge);
    }

    /// An outlined disc, placed and sized on the screen.
    pub fn badge(&self, centre: Pos2, radius: f32, fill: Color32) {
        self.polygon(
            self.around(Vec2::splat(radius), 1.2 * radius).map(|at| centre + at).collect(),
            fill,
            0.7,
        );
    }

    pub fn line(&self, joints: &[Vec2], width: f32, colour: Color32) {
        let mut path = Path::default();
        path.add_open_points(&Vec::from_iter(joints.iter().map(|&joint| self.at(joint))));
        let stroke = PathStroke::new(width * self.scale(), self.ink(colour));
        path.stroke_open(self.pixel, &stroke, &mut self.mesh.borrow_mut());
    }

    /// A limb that narrows from one end to the other.
    fn taper(&self, from: Vec2, to: Vec2, widths: [f32; 2], fill: Color32) {
        let [near, far] = widths.map(|width| (to - from).normalized().rot90() * width / 2.0);
        self.shape([from + near, to + far, to - far, from - near], fill, Edge::Inked);
    }

    /// A tail, an ear or a fall of hair: full in the middle, and pointed at its tip.
    fn leaf(&self, root: Vec2, reach: Vec2, width: f32, fill: Color32) {
        let outline = [(0.0, 0.0), (0.2, 0.42), (0.55, 0.5), (1.0, 0.0), (0.55, -0.5), (0.2, -0.42)];
        let across = reach.normalized().rot90() * width;
        self.shape(outline.map(|(along, out)| root + reach * along + across * out), fill, Edge::Inked);
    }

    pub fn girl(&self, look: &Appearance, Gait { stride, effort, lean }: Gait) {
        let [hair, main, trim, skin] = [look.hair, look.main, look.trim, look.skin].map(look_colour);
        let hip = vec2(-0.42 - lean, 0.6 + 0.05 * effort * (2.0 * stride).cos());
        let shoulder = hip + vec2(lean * 0.7, 0.4 - lean * 0.25);
        let head = shoulder + vec2(0.08 + lean * 0.3, 0.28 - lean * 0.1);
        let streaming = |lag: f32| -0.35 - effort * (0.95 + 0.14 * (2.0 * stride - lag).sin());
        let (sleeve, skirt, stocking) = match look.outfit {
            Outfit::Blazer => (main, main, OUTLINE),
            Outfit::Tailcoat => (main, trim, Color32::WHITE),
            Outfit::Frock => (skin, main, Color32::WHITE),
            Outfit::Stage => (trim, main, OUTLINE),
            Outfit::Sailor => (skin, main, skin),
            Outfit::Track => (main, main, skin),
        };
        let leg = |stride: f32, side| {
            let swing = effort * (0.25 + 0.85 * stride.sin());
            let knee = hip + bone(0.3, swing);
            let shin = bone(0.28, swing - effort * (0.95 + 0.8 * (stride + 0.5).cos()));
            self.line(&[hip, knee + shin * 0.1], 0.13, shaded(stocking, side));
            self.taper(knee, knee + shin, [0.12, 0.15], shaded(trim, side));
        };
        let arm = |stride: f32, side| {
            let root = shoulder - vec2(0.0, 0.06);
            let swing = effort * (0.95 * stride.sin() - 0.3);
            let elbow = root + bone(0.2, swing);
            self.line(
                &[root, elbow, elbow + bone(0.2, swing + 0.3 + 1.2 * effort)],
                0.09,
                shaded(sleeve, side),
            );
        };
        arm(stride + PI, Side::Far);
        leg(stride, Side::Far);
        self.leaf(hip + vec2(-0.12, 0.08), bone(0.62, streaming(2.0) - 0.1), 0.19, hair);
        let (root, length_m, width_m) = match look.hair_style {
            HairStyle::Long => (vec2(-0.12, 0.0), 0.85, 0.38),
            HairStyle::Bob | HairStyle::Spiky => (vec2(-0.1, 0.0), 0.4, 0.36),
            HairStyle::Ponytail => (vec2(-0.25, 0.16), 0.7, 0.22),
            HairStyle::Bunches => (vec2(-0.16, 0.12), 0.75, 0.3),
            HairStyle::Plait => (vec2(-0.2, -0.08), 0.72, 0.15),
            HairStyle::Buns => (vec2(-0.2, 0.16), 0.26, 0.26),
        };
        self.leaf(head + root, bone(length_m, streaming(1.0)), width_m, hair);
        leg(stride + PI, Side::Near);
        self.taper(hip, shoulder, [0.27, 0.25], main);
        let hem_m = if look.outfit == Outfit::Track { 0.3 } else { 0.5 };
        self.taper(hip + vec2(0.02, 0.1), hip - vec2(0.07 * effort, 0.13), [0.27, hem_m], skirt);
        arm(stride, Side::Near);
        self.head(look, head, effort);
    }

    fn head(&self, look: &Appearance, head: Vec2, effort: f32) {
        let [hair, main, trim, skin, eyes] =
            [look.hair, look.main, look.trim, look.skin, look.eyes].map(look_colour);
        let fur = if look.ears == Ears::Covers { main } else { hair };
        for (root_x, side) in [(0.07, Side::Far), (-0.09, Side::Near)] {
            self.leaf(head + vec2(root_x, 0.2), vec2(-0.09 * effort, 0.34), 0.14, shaded(fur, side));
        }
        self.oval(head, vec2(0.31, 0.29), hair, Edge::Inked);
        let spot = |x, y, radii, colour| self.oval(head + vec2(x, y), radii, colour, Edge::Plain);
        spot(0.115, -0.095, vec2(0.185, 0.165), skin);
        spot(0.08, 0.11, vec2(0.205, 0.115), hair);
        spot(0.17, -0.075, vec2(0.042, 0.066), eyes.lerp_to_gamma(OUTLINE, 0.45));
        if look.markings.on_face() {
            spot(0.22, 0.1, vec2(0.05, 0.08), Color32::WHITE);
        }
        if matches!(look.ears, Ears::LeftRibbon | Ears::RightRibbon) {
            spot(-0.1, 0.25, vec2(0.11, 0.06), main);
        }
        match look.accessory {
            Accessory::Band => spot(0.04, 0.15, vec2(0.035, 0.15), trim),
            Accessory::Hat => spot(0.12, 0.31, vec2(0.09, 0.08), main),
            Accessory::Crown => spot(0.1, 0.32, vec2(0.08, 0.07), palette::ACCENT),
            Accessory::Flower => spot(-0.02, 0.1, Vec2::splat(0.065), Color32::WHITE),
            Accessory::Clips => spot(0.06, 0.08, vec2(0.08, 0.03), main),
            Accessory::Nothing => {}
        }
    }

    pub fn horse(&self, look: &Appearance, bracket: Color32, Gait { stride, effort, lean }: Gait) {
        let [coat, mane] = coat_colours(look.coat);
        let sock = if look.markings.on_legs() { Color32::WHITE } else { mane };
        let rock = 0.06 * effort * stride.sin();
        let (chest, rump) = (vec2(-1.1, 1.18 + rock), vec2(-2.05, 1.2 - rock));
        let poll = chest + vec2(0.6 + lean * 0.3, 0.72 - 0.3 * effort - rock * 2.0);
        let legs = |side, lag: f32| {
            for (top, stride, fold) in [(chest, stride + lag, -0.75), (rump, stride + lag + 2.6, 0.5)] {
                let swing = effort * (0.8 * stride.sin() - 0.5 * fold);
                let knee = top + bone(0.62, swing);
                let cannon = bone(0.54, swing + effort * fold * (1.0 + stride.cos()));
                self.line(&[knee - cannon * 0.05, knee + cannon], 0.11, shaded(sock, side));
                self.taper(top, knee, [0.36, 0.12], shaded(coat, side));
            }
        };
        legs(Side::Far, 0.7);
        self.leaf(
            rump + vec2(-0.25, 0.2),
            bone(0.85, -0.3 - effort * (1.05 + 0.15 * stride.cos())),
            0.24,
            mane,
        );
        legs(Side::Near, 0.0);
        self.leaf(poll + vec2(0.0, 0.1), chest - poll + vec2(-0.3, 0.25), 0.3, mane);
        self.leaf(poll, vec2(-0.1, 0.3), 0.11, coat);
        self.taper(chest - vec2(0.1, 0.05), poll, [0.56, 0.27], coat);
        self.taper(poll - vec2(0.08, -0.04), vec2(-0.03, poll.y - 0.3 + 0.08 * effort), [0.32, 0.16], coat);
        let middle = (chest + rump) / 2.0;
        self.oval(middle, vec2(0.83, 0.35), coat, Edge::Inked);
        self.oval(poll + vec2(0.12, -0.01), Vec2::splat(0.035), OUTLINE, Edge::Plain);
        self.taper(middle + vec2(-0.08, 0.34), middle - vec2(0.08, 0.2), [0.62, 0.62], bracket);
        if look.markings.on_face() {
            self.line(&[poll + vec2(0.16, 0.09), poll + vec2(0.34, -0.04)], 0.06, Color32::WHITE);
        }
        self.jockey(look, bracket, middle, lean);
    }

    /// Over the middle of the horse.
    fn jockey(&self, look: &Appearance, bracket: Color32, middle: Vec2, lean: f32) {
        let [main, trim, skin] = [look.main, look.trim, look.skin].map(look_colour);
        let seat = middle + vec2(-0.12, 0.68);
        let neck = seat + vec2(0.52, 0.2 - lean * 0.4);
        self.line(&[seat, middle + vec2(0.3, 0.42)], 0.19, Color32::WHITE);
        self.line(&[middle + vec2(0.3, 0.46), middle + vec2(0.2, 0.14)], 0.12, OUTLINE);
        self.taper(seat, neck, [0.26, 0.3], main);
        let back = |share: f32| egui::lerp(seat..=neck, share);
        match look.silks {
            Silks::Plain | Silks::Sleeves => {}
            Silks::Hoop => self.line(&[back(0.35), back(0.6)], 0.26, trim),
            Silks::Stripe => self.line(&[seat, neck], 0.09, trim),
            Silks::Halves => self.line(&[seat, back(0.5)], 0.24, trim),
        }
        let sleeve = if look.silks == Silks::Sleeves { trim } else { main };
        self.line(&[back(0.85), neck + vec2(0.03, -0.26), neck + vec2(0.28, -0.3)], 0.1, sleeve);
        self.oval(neck + vec2(0.15, 0.06), Vec2::splat(0.12), skin, Edge::Plain);
        self.oval(neck + vec2(0.12, 0.15), vec2(0.16, 0.115), bracket, Edge::Inked);
    }
}
