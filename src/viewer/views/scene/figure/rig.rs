//! Bones. A model is made in its rest pose, and each bone is a transform from there.

use bevy::math::{Affine3A, Mat4, Quat, Vec3};

use crate::viewer::views::scene::model::Skin;
use crate::viewer::views::scene::render::Vertex;

const BONES: usize = 42;
/// The bone that never moves.
pub const GROUND: u8 = 0;

/// Three bones in a row that hang straight down at rest: hair, a tail or a cape.
#[derive(Clone, Copy)]
pub struct Chain {
    pub first: u8,
    pub parent: u8,
    pub root: Vec3,
    pub link_m: f32,
}

impl Chain {
    /// The bones to follow this far below the root.
    pub fn skin(&self, below_m: f32) -> Skin {
        let along = (below_m / self.link_m + 0.5).clamp(0.0, 2.999);
        match along as u8 {
            _ if below_m <= 0.0 => Skin::of(self.parent),
            0 => Skin::between(self.parent, self.first, (along - 0.5) * 2.0),
            link => Skin::between(self.first + link - 1, self.first + link, along.fract()),
        }
    }
}

pub struct Rig(pub [Affine3A; BONES]);

impl Default for Rig {
    fn default() -> Self {
        Self([Affine3A::IDENTITY; BONES])
    }
}

/// A turn that tips the top of a bone forwards, and so swings a hanging limb back.
pub fn pitch(degrees: f32) -> Quat {
    Quat::from_rotation_x(degrees.to_radians())
}

pub fn yaw(degrees: f32) -> Quat {
    Quat::from_rotation_y(degrees.to_radians())
}

/// A turn that swings a hanging limb to her left.
pub fn roll(degrees: f32) -> Quat {
    Quat::from_rotation_z(degrees.to_radians())
}

/// A smooth loop through evenly spaced keys, at a phase counted in cycles.
pub fn cycle(keys: &[f32], phase: f32) -> f32 {
    let at = phase.rem_euclid(1.0) * keys.len() as f32;
    let [a, b, c, d] = [keys.len() - 1, 0, 1, 2].map(|step| keys[(at as usize + step) % keys.len()]);
    let t = at.fract();
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}

/// A sine wave, at a phase counted in cycles.
pub fn wave(phase: f32) -> f32 {
    (phase.fract() * std::f32::consts::TAU).sin()
}

impl Rig {
    /// Where a point of the rest pose is now.
    pub fn point(&self, bone: u8, rest: Vec3) -> Vec3 {
        self.0[usize::from(bone)].transform_point3(rest)
    }

    /// How a vertex is moved by the two bones that it follows.
    pub fn skinning(&self, vertex: &Vertex) -> Mat4 {
        let [first, second, share, _] = vertex.skin;
        let [first, second] = [first, second].map(|bone| Mat4::from(self.0[usize::from(bone)]));
        first + (second - first) * (f32::from(share) / 255.0)
    }

    fn hinge(&mut self, bone: u8, parent: u8, pivot: Vec3, motion: Affine3A) {
        self.0[usize::from(bone)] = self.0[usize::from(parent)]
            * Affine3A::from_translation(pivot)
            * motion
            * Affine3A::from_translation(-pivot);
    }

    /// Turns a bone about its pivot, once its parent is posed.
    pub fn turn(&mut self, bone: u8, parent: u8, pivot: Vec3, rotation: Quat) {
        self.hinge(bone, parent, pivot, Affine3A::from_quat(rotation));
    }

    pub fn scale(&mut self, bone: u8, parent: u8, pivot: Vec3, scale: Vec3) {
        self.hinge(bone, parent, pivot, Affine3A::from_scale(scale));
    }

    /// Of two bones, keeps the first with their parent and shrinks the second out of sight.
    pub fn swap_in(&mut self, [shown, hidden]: [u8; 2], parent: u8, hiding_place: Vec3) {
        self.scale(shown, parent, hiding_place, Vec3::ONE);
        self.scale(hidden, parent, hiding_place, Vec3::splat(1e-3));
    }

    /// Poses a chain. Wind and gravity set each link's direction, whichever way its parent points.
    pub fn hang(&mut self, chain: Chain, direction: impl Fn(f32) -> Quat) {
        let mut above = chain.parent;
        for link in 0..3 {
            let pivot = chain.root - Vec3::Y * chain.link_m * f32::from(link);
            self.0[usize::from(chain.first + link)] =
                Affine3A::from_rotation_translation(direction(link.into()), self.point(above, pivot))
                    * Affine3A::from_translation(-pivot);
            above = chain.first + link;
        }
    }

    pub fn shift(&mut self, by: Vec3) {
        for bone in &mut self.0 {
            bone.translation += bevy::math::Vec3A::from(by);
        }
    }
}
