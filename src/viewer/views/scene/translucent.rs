//! Translucent marks that face the camera or lie on the ground.

use std::f32::consts::TAU;

use bevy::math::{Vec2, Vec3};

use super::model::{Model, Skin};
use super::render::{Layer, Picture};
use crate::viewer::staging::cameras::Lens;
use crate::viewer::staging::colour::Colour;

/// Marks on the ground lie this far over it, above the shadows.
pub const OVER_GROUND: Vec3 = Vec3::new(0.0, 0.04, 0.0);

pub struct Translucent<'a> {
    pub lens: &'a Lens,
    height_px: f32,
    model: Model,
}

impl<'a> Translucent<'a> {
    pub fn new(lens: &'a Lens, height_px: f32) -> Self {
        Self { lens, height_px, model: Model::default() }
    }

    pub fn draw(self, picture: &mut Picture) {
        picture.draw_in_place(Layer::Translucent, &self.model.finish());
    }

    /// Adds marks that add light instead of covering what is behind them.
    pub fn shining(&mut self, add: impl FnOnce(&mut Self)) {
        self.model.skin = Skin::SHINING;
        add(self);
        self.model.skin = Skin::default();
    }

    /// The size of one pixel at a point.
    pub fn pixel_m(&self, point: Vec3) -> f32 {
        1.0 / (self.lens.share_of_height(point, 1.0) * self.height_px)
    }

    pub fn patch(&mut self, corners: [Vec3; 4], colour: Colour) {
        self.model.wash(corners.map(|corner| (corner, colour)));
    }

    /// The corners of a regular shape that faces the camera.
    fn facing(
        &self,
        centre: Vec3,
        turn: f32,
        corners: u8,
        radius_m: impl Fn(u8) -> f32,
    ) -> impl Iterator<Item = Vec3> {
        let (right, up) = (self.lens.right, self.lens.up);
        (0..=corners).map(move |corner| {
            let at = Vec2::from_angle(turn + f32::from(corner) * TAU / f32::from(corners)) * radius_m(corner);
            centre + right * at.x + up * at.y
        })
    }

    pub fn dot(&mut self, centre: Vec3, radius_m: f32, corners: u8, turn: f32, colour: Colour) {
        let outline: Vec<_> = self.facing(centre, turn, corners, |_| radius_m).take(corners.into()).collect();
        self.model.wash(outline.into_iter().map(|corner| (corner, colour)));
    }

    /// A disc that fades to nothing at its edge.
    pub fn glow(&mut self, centre: Vec3, radius_m: f32, colour: Colour) {
        let edge: Vec<_> =
            self.facing(centre, 0.0, 10, |_| radius_m).map(|corner| (corner, colour.alpha(0.0))).collect();
        self.model.wash([(centre, colour)].into_iter().chain(edge));
    }

    /// A four-pointed star.
    pub fn sparkle(&mut self, centre: Vec3, radius_m: f32, colour: Colour) {
        let edge: Vec<_> =
            self.facing(centre, 0.0, 8, |corner| radius_m * [1.0, 0.26][usize::from(corner % 2)]).collect();
        self.model.wash([centre].into_iter().chain(edge).map(|corner| (corner, colour)));
    }

    /// A line with its own width and colour at each end.
    pub fn streak(&mut self, ends: [(Vec3, f32, Colour); 2]) {
        let [(from, from_m, start), (to, to_m, end)] = ends;
        let across = (to - from).cross(from - self.lens.eye).normalize_or_zero() / 2.0;
        self.model.wash([
            (from - across * from_m, start),
            (from + across * from_m, start),
            (to + across * to_m, end),
            (to - across * to_m, end),
        ]);
    }

    /// A band between two level circles, each given by its centre, radius and colour.
    pub fn hoop(&mut self, circles: [(Vec3, f32, Colour); 2]) {
        const STEPS: u8 = 24;
        let corner = |step: u8, (centre, radius_m, colour): (Vec3, f32, Colour)| {
            let at = Vec2::from_angle(f32::from(step) * TAU / f32::from(STEPS)) * radius_m;
            (centre + Vec3::new(at.x, 0.0, at.y), colour)
        };
        for step in 0..STEPS {
            self.model.wash([
                corner(step, circles[0]),
                corner(step + 1, circles[0]),
                corner(step + 1, circles[1]),
                corner(step, circles[1]),
            ]);
        }
    }
}
