//! A thoroughbred and its jockey.

mod body;
mod gait;
mod jockey;

use bevy::math::{Vec3, vec3};
use furlong_formats::look::Appearance;
pub use gait::pose;

use super::Bib;
use super::rig::Chain;
use crate::viewer::views::scene::model::Model;

const BARREL: u8 = 1;
const QUARTERS: u8 = 2;
const NECK: u8 = 3;
const HEAD: u8 = 4;
const SEAT: u8 = 5;
const RIDER: u8 = 6;
const RIDER_HEAD: u8 = 7;
const WHIP_ARM: u8 = 8;
const TAIL: Chain = Chain { first: 9, parent: QUARTERS, root: vec3(0.0, 1.5, -0.9), link_m: 0.3 };

const MIDDLE: Vec3 = vec3(0.0, 1.3, -0.1);
const NECK_ROOT: Vec3 = vec3(0.0, 1.35, 0.5);
const POLL: Vec3 = vec3(0.0, 1.98, 1.12);
const MUZZLE: Vec3 = vec3(0.0, 1.58, 1.6);
const RIDER_KNEE: Vec3 = vec3(0.0, 1.68, 0.33);
const RIDER_HIP: Vec3 = vec3(0.0, 1.93, -0.04);
const RIDER_SHOULDER: Vec3 = vec3(0.0, 2.04, 0.38);

#[derive(Clone, Copy)]
struct Leg {
    /// The first of its three bones.
    first: u8,
    /// 1 on the left, -1 on the right.
    sign: f32,
    hind: bool,
}

const LEGS: [Leg; 4] = [
    Leg { first: 12, sign: 1.0, hind: true },
    Leg { first: 15, sign: -1.0, hind: true },
    Leg { first: 18, sign: 1.0, hind: false },
    Leg { first: 21, sign: -1.0, hind: false },
];

impl Leg {
    fn at(self, y: f32, z: f32) -> Vec3 {
        vec3(self.sign * (0.11 + 0.05 * y), y, z)
    }

    fn parent(self) -> u8 {
        if self.hind { QUARTERS } else { BARREL }
    }

    /// The hip or shoulder, the hock or knee, and the fetlock.
    fn joints(self) -> [Vec3; 3] {
        let joints = match self.hind {
            true => [(1.25, -0.6), (0.6, -0.8), (0.18, -0.77)],
            false => [(1.15, 0.5), (0.54, 0.5), (0.18, 0.5)],
        };
        joints.map(|(y, z)| self.at(y, z))
    }
}

pub fn model(model: &mut Model, look: &Appearance, bib: &Bib) {
    body::add(model, look, bib);
    jockey::add(model, look, bib.fill);
}
