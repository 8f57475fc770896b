//! The room that a runner takes up, and how she leans.

use bevy::math::{Vec2, Vec3};
use furlong_engine::Rules;

use crate::viewer::stage::Pose;

/// The room that a runner takes up. Her distance along the course is that of her nose.
#[derive(Clone, Copy)]
pub struct BodySize {
    pub height_m: f32,
    pub length_m: f32,
    pub width_m: f32,
}

impl BodySize {
    pub fn of(rules: Rules) -> Self {
        match rules {
            Rules::Uma => Self { height_m: 1.72, length_m: 1.1, width_m: 0.56 },
            Rules::Classic => Self { height_m: 2.45, length_m: 2.9, width_m: 0.8 },
        }
    }

    /// How many times a girl's height it is.
    pub fn scale(self) -> f32 {
        self.height_m / Self::of(Rules::Uma).height_m
    }

    /// The length and width that no other runner may enter. Tails and hair may brush.
    pub fn solid_m(rules: Rules) -> Vec2 {
        match rules {
            Rules::Uma => Vec2::new(0.85, 0.52),
            Rules::Classic => Vec2::new(2.6, 0.8),
        }
    }

    /// The point of the ground under the middle of her.
    pub fn foot(self, pose: &Pose) -> Vec3 {
        pose.placement.position - pose.placement.forward * self.length_m / 2.0
    }

    /// Roughly the top of her head.
    pub fn crown(self, pose: &Pose) -> Vec3 {
        let (inward, up) = lean_rad(pose).sin_cos();
        self.foot(pose)
            + (Vec3::Y * up - pose.placement.outward * inward) * self.height_m * 0.95
            + pose.placement.forward * 0.35
    }
}

/// How far she leans towards the inner rail. A true lean would have neighbours' heads touch.
pub fn lean_rad(pose: &Pose) -> f32 {
    ((pose.speed_mps.powi(2) * pose.placement.curvature / 9.81).atan() * 0.75).clamp(-0.35, 0.35)
}
