//! Rain, snow, and petals or leaves on the wind.

use bevy::math::Vec3;

use super::Preset;
use super::translucent::Translucent;
use super::venue::Surroundings;
use crate::viewer::staging::Scatter;
use crate::viewer::staging::colour::{Colour, WHITE};
use crate::viewer::staging::{Precipitation, ease};

/// The air is one cube of particles, repeated through the world. Only the copy before the camera is drawn.
const CUBE_M: f32 = 18.0;

pub(super) fn add(translucent: &mut Translucent, day: &Surroundings, preset: Preset, time_s: f32) {
    let Some(Precipitation { count, velocity_mps: fall_mps, flake }) = Precipitation::of(day.conditions)
    else {
        return;
    };
    let corners = if day.conditions.weather == furlong_engine::Weather::Snowy { 6 } else { 4 };
    let lens = translucent.lens;
    let centre = lens.eye + lens.forward * CUBE_M * 0.55;
    let mut scatter = Scatter::new(13);
    for _ in 0..(count * preset.particles) as usize {
        let start = scatter.offset() * CUBE_M;
        let pace = scatter.between(0.75, 1.25);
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
                let width_m = translucent.pixel_m(point).max(0.007);
                let colour = day.light.haze.mix(WHITE, 0.7);
                translucent.streak([
                    (point, width_m, colour.alpha(0.6 * opacity)),
                    (point - fall_mps * 0.045, width_m, colour.alpha(0.0)),
                ]);
            }
            Some((radius_m, colour)) => {
                let spin = time_s * 2.0 * pace + start.x;
                let colour = Colour::from(colour).tinted(day.light.figure).alpha(0.92 * opacity);
                translucent.dot(point + Vec3::X * 0.15 * spin.sin(), radius_m * pace, corners, spin, colour);
            }
        }
    }
}
