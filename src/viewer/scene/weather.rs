//! Rain, snow, and petals or leaves on the wind.

use bevy::math::{Vec3, vec3};
use furlong_engine::{Conditions, Season, Weather};

use super::Preset;
use super::colour::{Colour, WHITE, hex};
use super::dice::Dice;
use super::glaze::Glaze;
use super::venue::Kit;
use crate::viewer::cameras::ease;

/// The air is one cube of particles, repeated through the world. Only the copy before the camera is drawn.
const CUBE_M: f32 = 18.0;

/// What falls through the air.
pub struct Fall {
    /// How many there are in the cube.
    pub count: f32,
    pub velocity_mps: Vec3,
    /// The radius in metres and the colour of each, unless they are raindrops.
    pub flake: Option<(f32, Colour)>,
}

impl Fall {
    pub fn of(conditions: Conditions) -> Option<Self> {
        let (count, velocity_mps, flake) = match (conditions.weather, conditions.season) {
            (Weather::Rainy, _) => (2600.0, vec3(1.5, -11.0, 0.8), None),
            (Weather::Snowy, _) => (3400.0, vec3(0.5, -1.3, 0.3), Some((0.022, WHITE))),
            (_, Season::Blossom) => (800.0, vec3(1.2, -0.7, 0.5), Some((0.026, hex(0xffc9dc)))),
            (_, Season::Autumn) => (160.0, vec3(1.4, -0.9, 0.5), Some((0.036, hex(0xf09a3a)))),
            _ => return None,
        };
        Some(Self { count, velocity_mps, flake })
    }
}

pub(super) fn add(glaze: &mut Glaze, kit: &Kit, preset: Preset, time_s: f32) {
    let Some(Fall { count, velocity_mps: fall_mps, flake }) = Fall::of(kit.conditions) else { return };
    let lens = glaze.lens;
    let centre = lens.eye + lens.forward * CUBE_M * 0.55;
    let mut dice = Dice::new(13);
    for _ in 0..(count * preset.particles) as usize {
        let (start, pace) = (dice.offset() * CUBE_M, dice.between(0.75, 1.25));
        let offset = (start + fall_mps * pace * time_s - centre + CUBE_M / 2.0)
            .rem_euclid(Vec3::splat(CUBE_M))
            - CUBE_M / 2.0;
        let point = centre + offset;
        if !lens.sees(point, 0.3) {
            continue;
        }
        // They fade out at the cube's faces, and before they would fill the lens.
        let opacity =
            ease(0.5, 0.42, offset.abs().max_element() / CUBE_M) * ease(1.5, 3.0, point.distance(lens.eye));
        match flake {
            None => {
                let (width_m, colour) = (glaze.pixel_m(point).max(0.007), kit.light.haze.mix(WHITE, 0.7));
                glaze.streak([
                    (point, width_m, colour.alpha(0.6 * opacity)),
                    (point - fall_mps * 0.045, width_m, colour.alpha(0.0)),
                ]);
            }
            Some((radius_m, colour)) => {
                let spin = time_s * 2.0 * pace + start.x;
                let colour = colour.tinted(kit.light.figure).alpha(0.92 * opacity);
                glaze.dot(
                    point + Vec3::X * 0.15 * spin.sin(),
                    radius_m * pace,
                    if colour.is_light() { 6 } else { 4 },
                    spin,
                    colour,
                );
            }
        }
    }
}
