//! From the world to the screen.

use bevy::math::{Mat4, Vec2, Vec3, vec2};
use bevy::prelude::Resource;

/// Where a camera is and what it takes in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    pub eye: Vec3,
    pub target: Vec3,
    pub up: Vec3,
    /// Half the height of the picture, a metre from the eye.
    pub spread: f32,
}

/// This frame's camera, on the rectangle of the screen that shows it.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    pub eye: Vec3,
    pub target: Vec3,
    pub forward: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    pub rect: egui::Rect,
    /// Half the width and height of the picture, a metre from the eye.
    pub spread: Vec2,
}

impl Default for Lens {
    fn default() -> Self {
        let shot = Shot { eye: Vec3::ZERO, target: Vec3::NEG_Z, up: Vec3::Y, spread: 1.0 };
        Self::new(shot, egui::Rect::from_min_size(egui::Pos2::ZERO, egui::Vec2::splat(1.0)))
    }
}

impl Lens {
    pub fn new(Shot { eye, target, up, spread }: Shot, rect: egui::Rect) -> Self {
        let forward = (target - eye).normalize_or(Vec3::NEG_Z);
        let right = forward.cross(up).normalize_or(Vec3::X);
        let spread = vec2(spread * rect.aspect_ratio(), spread);
        Self { eye, target, forward, right, up: right.cross(forward), rect, spread }
    }

    /// Nothing nearer is drawn. The further off it is, the finer depth is told apart.
    fn near_m(&self) -> f32 {
        (self.eye.distance(self.target) * 0.05).max(0.1)
    }

    pub fn clip_from_world(&self) -> Mat4 {
        let height = 2.0 * self.spread.y.atan();
        let aspect = self.spread.x / self.spread.y;
        Mat4::perspective_infinite_reverse_rh(height, aspect, self.near_m())
            * Mat4::look_to_rh(self.eye, self.forward, self.up)
    }

    /// A point as metres right of, above and ahead of the eye.
    pub fn relative(&self, point: Vec3) -> Vec3 {
        let ray = point - self.eye;
        Vec3::new(ray.dot(self.right), ray.dot(self.up), ray.dot(self.forward))
    }

    /// Where a point falls on the screen, inside [`Self::rect`] or not; `None` behind the camera.
    pub fn project(&self, point: Vec3) -> Option<egui::Pos2> {
        let relative = self.relative(point);
        let at = relative.truncate() / (self.spread * relative.z);
        (relative.z > self.near_m())
            .then(|| self.rect.center() + egui::vec2(at.x, -at.y) * self.rect.size() / 2.0)
    }

    /// Whether any of a ball may be in the picture.
    pub fn sees(&self, centre: Vec3, radius_m: f32) -> bool {
        let relative = self.relative(centre);
        let outside = relative.truncate().abs() - self.spread * relative.z;
        outside.cmplt(radius_m * (1.0 + self.spread * self.spread * 0.5)).all() && relative.z > -radius_m
    }

    /// How much of the picture's height something of this size at this point takes up.
    pub fn share_of_height(&self, point: Vec3, size_m: f32) -> f32 {
        size_m / (2.0 * self.spread.y * point.distance(self.eye).max(0.01))
    }
}
