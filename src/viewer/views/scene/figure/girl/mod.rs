//! A running girl with a horse's ears and tail.

mod face;
mod gait;
mod hair;
mod outfit;

use bevy::math::{Vec3, vec3};
use furlong_formats::look::Appearance;
pub use gait::pose;

use super::Bib;
use super::rig::Chain;
use crate::viewer::staging::colour::{Colour, hex};
use crate::viewer::views::scene::model::{Model, ring};

const HIPS: u8 = 1;
const CHEST: u8 = 2;
pub const HEAD: u8 = 3;
const SKIRT: u8 = 4;
const EYES_OPEN: u8 = 5;
const EYES_SHUT: u8 = 6;
const MOUTH_OPEN: u8 = 7;
const MOUTH_SHUT: u8 = 8;
/// The front of her skirt, which the higher knee lifts.
const LAP: u8 = 41;

const WAIST: Vec3 = vec3(0.0, 0.98, 0.0);
const NECK: Vec3 = vec3(0.0, 1.24, -0.005);
/// The middle of her head. The face and hair are modelled about it.
pub const SKULL: Vec3 = vec3(0.0, 1.425, 0.01);

const TAIL: Chain = Chain { first: 9, parent: HIPS, root: vec3(0.0, 0.95, -0.1), link_m: 0.22 };
const LOOSE_HAIR: Chain = Chain { first: 12, parent: HEAD, root: vec3(0.0, 1.41, -0.09), link_m: 0.17 };
const PONYTAIL: Chain = Chain { first: 15, parent: HEAD, root: vec3(0.0, 1.55, -0.165), link_m: 0.19 };
const CAPE: Chain = Chain { first: 18, parent: CHEST, root: vec3(0.0, 0.99, -0.075), link_m: 0.15 };

/// The bones and joints of one side of her.
#[derive(Clone, Copy)]
struct Side {
    /// 1 on her left, -1 on her right.
    sign: f32,
    upper_arm: u8,
    forearm: u8,
    thigh: u8,
    shin: u8,
    foot: u8,
    ear: u8,
    /// The skirt over her thigh.
    lap: u8,
    bunch: Chain,
}

const SIDES: [Side; 2] = [Side::new(1.0, 21), Side::new(-1.0, 31)];

impl Side {
    const fn new(sign: f32, first: u8) -> Self {
        Self {
            sign,
            upper_arm: first,
            forearm: first + 1,
            thigh: first + 2,
            shin: first + 3,
            foot: first + 4,
            ear: first + 5,
            lap: first + 9,
            bunch: Chain {
                first: first + 6,
                parent: HEAD,
                root: vec3(sign * 0.165, 1.51, -0.06),
                link_m: 0.18,
            },
        }
    }

    /// A point on the line of her arm, which hangs straight at rest.
    fn arm(self, height_m: f32) -> Vec3 {
        vec3(self.sign * 0.134, height_m, -0.005)
    }

    fn leg(self, height_m: f32) -> Vec3 {
        vec3(self.sign * 0.068, height_m, 0.0)
    }

    fn ear_root(self) -> Vec3 {
        vec3(self.sign * 0.082, 0.125, -0.015)
    }
}

const SHOULDER_M: f32 = 1.175;
const ELBOW_M: f32 = 0.97;
const HIP_M: f32 = 0.84;
const KNEE_M: f32 = 0.48;
const ANKLE_M: f32 = 0.09;

struct Paints {
    skin: Colour,
    hair: Colour,
    eyes: Colour,
    main: Colour,
    trim: Colour,
}

impl Paints {
    fn shaded_skin(&self) -> Colour {
        self.skin.tinted(vec3(0.95, 0.8, 0.8))
    }
}

fn bow(model: &mut Model, knot: Vec3, wing_m: f32, colour: Colour) {
    for sign in [-1.0, 1.0] {
        let wing = [(0.0, 0.12), (0.78, 0.5), (1.0, 0.0)];
        let rings = wing.map(|(out, height)| {
            ring(knot + Vec3::X * sign * out * wing_m, height * wing_m, height * wing_m * 0.5, colour)
        });
        model.outlined(0.6, |model| model.strand(&rings, Vec3::Y, 6));
    }
}

pub fn model(model: &mut Model, look: &Appearance, bib: &Bib) {
    let paints = Paints {
        skin: look.skin.into(),
        // The darkest hair is lifted a little, so that its shading and outline still show.
        hair: Colour::from(look.hair).mix(hex(0xb9a8c8), 0.08),
        eyes: look.eyes.into(),
        main: look.main.into(),
        trim: look.trim.into(),
    };
    face::add(model, &paints, look);
    hair::add(model, &paints, look);
    outfit::add(model, &paints, look, bib);
}
